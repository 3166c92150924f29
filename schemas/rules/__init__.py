"""Driftlands' rules. A docstring is the rule's manual page, and its examples are run."""
