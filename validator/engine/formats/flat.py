"""What the formats share in which every key and value is text, written in one stretch of the file."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property

from validator.engine.formats.format import Fault, Parsed
from validator.engine.model.edits import Edit, RenameKey, SetValue, Splice
from validator.engine.model.text import SourceText, Span
from validator.engine.model.values import Steps
from validator.engine.model.wording import code

CONTEXT_MARK = " ?context="  # in a file's data, it joins a key to its context: together they name one text


class FlatLayout(ABC):
    """It can set a value and rename a key. A span is all of what is written, even over several lines."""

    def __init__(self, characters: str) -> None:
        self.text = SourceText(characters)

    @abstractmethod
    def span(self, steps: Steps, is_key: bool = False) -> Span:
        """Raises LookupError if the steps lead to nothing."""

    @abstractmethod
    def written(self, text: str, old: Span, is_key: bool) -> str:
        """The characters for a new text in the place of an old one. Raises ValueError if the format cannot hold it."""

    def splices(self, edits: Sequence[Edit]) -> list[Splice]:
        return list(dict.fromkeys(map(self._splice, edits)))  # the columns of a table share one key

    def _splice(self, edit: Edit) -> Splice:
        if isinstance(edit, Splice):
            return edit
        if isinstance(edit, RenameKey):
            old = self.span(edit.steps, is_key=True)
            return Splice(old.start, old.end, self.written(edit.key, old, is_key=True))
        if isinstance(edit, SetValue) and isinstance(edit.value, str):
            old = self.span(edit.steps)
            return Splice(old.start, old.end, self.written(edit.value, old, is_key=False))
        raise ValueError("in this kind of file, only a text or a key can be changed")


def repeated_key(key: str, steps: Steps, span: Span, earlier: Span, has_same_value: bool) -> Fault:
    return Fault(
        "duplicate-key",
        message=f"{code(key)} occurs twice in this file",
        help="keep one of them: the game reads only the last",
        span=span,
        steps=steps,
        earlier=earlier,
        has_same_value=has_same_value,
    )


class PairLayout(FlatLayout):
    """Of a file of `key=value` lines. Their places are worked out only when one is needed."""

    pair: re.Pattern[str]  # its two groups are a key and its value; a match with neither, such as a comment, is skipped

    @abstractmethod
    def meaning(self, written: str) -> str:
        """Of a key or value that has a backslash."""

    def parsed(self) -> Parsed:
        """The last of two equal keys wins."""
        pairs = [pair for pair in self.pair.findall(self.text.characters) if pair != ("", "")]
        if "\\" in self.text.characters:
            pairs = [(self._read(key), self._read(value)) for key, value in pairs]
        values = dict(pairs)
        repeats = tuple(self._repeats()) if len(values) < len(pairs) else ()
        return Parsed(layout=self, data=values, has_data=True, tolerated=repeats)

    def span(self, steps: Steps, is_key: bool = False) -> Span:
        return Span(*self._last_lines[str(steps[0])].span("key" if is_key else "value")) if steps else Span(0, 0)

    def _read(self, written: str) -> str:
        return self.meaning(written) if "\\" in written else written

    def _lines(self) -> Iterator[tuple[str, re.Match[str]]]:
        lines = self.pair.finditer(self.text.characters)
        return ((self._read(line["key"]), line) for line in lines if line["key"] or line["value"])

    @cached_property
    def _last_lines(self) -> dict[str, re.Match[str]]:
        return dict(self._lines())

    def _repeats(self) -> Iterator[Fault]:
        first_seen: dict[str, re.Match[str]] = {}
        for key, line in self._lines():
            if (first := first_seen.setdefault(key, line)) is not line:
                is_same = self._read(first["value"]) == self._read(line["value"])
                yield repeated_key(key, (key,), Span(*line.span("key")), Span(*first.span("key")), is_same)
