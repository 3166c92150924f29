"""Takes a value's own text out of a JSON file, and its comments, so that a copy keeps them all."""

import re

from validator.engine.formats.json.dialect import COMMENT, STRING_OF_ANY_DIALECT
from validator.engine.formats.json.parser import JsonLayout
from validator.engine.formats.source import SourceFile
from validator.engine.model.text import Span
from validator.engine.model.values import Steps

_TOKEN = re.compile(rf"{STRING_OF_ANY_DIALECT}|{COMMENT}|[^\s,]")
_END_OF_LINE = re.compile(rf"(?:[ \t]*+,)?((?:[ \t]*+(?:{COMMENT}))*+[ \t]*+)(?=[\r\n])")


def text_of(source: SourceFile, steps: Steps) -> str:
    layout = _layout_of(source)
    start = layout.spans.member_at(steps).start
    span = layout.in_file(Span(start, layout.spans.end_of(start)))
    return source.text.characters[span.start : span.end]


def comments_in(text: str) -> list[str]:
    found = re.findall(f"{STRING_OF_ANY_DIALECT}|({COMMENT})", text) if "/" in text else []
    return [" ".join(comment.split()) for comment in found if comment]


def is_written_alike(one: str, other: str) -> bool:
    """Whether two texts differ only in their layout."""
    return one == other or _TOKEN.findall(one) == _TOKEN.findall(other)


def room_for_comments(source: SourceFile, steps: Steps) -> dict[str, Span]:
    """The stretches in which comments about a value stand or could stand, each under a name for its place."""
    layout = _layout_of(source)
    spans = layout.spans
    text, member = spans.text.characters, spans.member_at(steps)
    end = spans.end_of(member.start)

    def after(offset: int) -> Span | None:
        found = _END_OF_LINE.match(text, offset)
        return Span(*found.span(1)) if found else None

    def above(offset: int) -> Span | None:
        line_before = after(spans.gap_before(offset))
        return Span(line_before.end, offset) if line_before else None

    room: dict[str, Span | None] = {"above": Span(0, member.start), "after": Span(end, len(text))}
    if steps:
        room = {"above": above(member.key_start), "after": after(end)}
    if spans.plain[member.start] in "[{":
        room |= {"at its start": after(member.start + 1), "at its end": above(end - 1)}
    return {place: layout.in_file(span) for place, span in room.items() if span}


def _layout_of(source: SourceFile) -> JsonLayout:
    assert isinstance(source.layout, JsonLayout)
    return source.layout
