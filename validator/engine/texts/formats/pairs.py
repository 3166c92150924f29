"""What the formats of `key=value` lines share."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property

from validator.engine.formats.flat import FlatLayout, repeated_key
from validator.engine.formats.format import Fault, Parsed
from validator.engine.model.text import Span
from validator.engine.model.values import Steps

LINE_END = r"(?:\r\n?|\n)"


class PairLayout(FlatLayout):
    """The lines' places are worked out only when one is needed."""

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
