"""Changes to a file, said in terms of its values. The file's format decides which characters that takes.

The steps of every edit lead into the file as it is before any of them is applied.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from validator.engine.model.values import Json, Steps


class Verbatim:
    """A value that is written exactly as this text, so that `6.50` or a comment inside it survives."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Verbatim) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)


class SetValue(NamedTuple):
    steps: Steps
    value: Json


class RenameKey(NamedTuple):
    steps: Steps
    key: str
    value: Verbatim | None = None  # if that changes with it


class Insert(NamedTuple):
    """The last step is the new key, which goes at the end; or the index of the element to go in front of."""

    steps: Steps
    value: Json


class Remove(NamedTuple):
    steps: Steps


class Splice(NamedTuple):
    """New characters for old ones. Every edit comes down to these, and text that does not parse takes no other."""

    start: int
    end: int
    text: str


Edit: TypeAlias = SetValue | RenameKey | Insert | Remove | Splice


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Splices at one offset keep their order. Raises ValueError if two of them overlap."""
    pieces, done = [], 0
    for splice in sorted(splices, key=lambda splice: (splice.start, splice.end)):
        if splice.start < done:
            raise ValueError("two edits change the same text")
        pieces += [text[done : splice.start], splice.text]
        done = splice.end
    return "".join([*pieces, text[done:]])
