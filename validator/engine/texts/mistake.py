"""What is wrong with one text, before it has a place in a file."""

from typing import NamedTuple

from validator.engine.model.text import Span


class Correction(NamedTuple):
    text: str  # all of it
    is_safe: bool


class Mistake(NamedTuple):
    rule: str
    message: str
    help: str
    form: int = 0  # which of the text's wordings it is in
    part: Span | None = None
    value: str | None = None  # what tells it from another mistake of its rule in this text
    correction: Correction | None = None
