"""A validator for a game's JSON data. Contracts import from `validator.rules`; the rest is internal."""

__version__ = "0.3.0"
