"""The layout of a JSON file that parsed."""

from collections.abc import Callable, Sequence
from functools import cached_property

from validator.engine.formats.json.spans import JsonSpans
from validator.engine.model.edits import Edit, Splice
from validator.engine.model.text import SourceText, Span
from validator.engine.model.values import Steps


class JsonLayout:
    def __init__(self, find_spans: Callable[[], JsonSpans]) -> None:
        self._find_spans = find_spans

    @cached_property
    def spans(self) -> JsonSpans:
        return self._find_spans()

    @property
    def text(self) -> SourceText:
        return self.spans.text

    def span(self, steps: Steps, is_key: bool = False) -> Span:
        return self.spans.marked(steps, is_key)

    def splices(self, edits: Sequence[Edit]) -> list[Splice]:
        from validator.engine.formats.json.editing import splices_for  # noqa: PLC0415  1 ms, and boot never edits

        return splices_for(self.spans, edits)
