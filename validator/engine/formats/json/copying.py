"""Takes a value's own text out of a JSON file, so that a copy keeps its comments, layout and spelling."""

import re

from validator.engine.formats.json.dialect import COMMENT, STRING
from validator.engine.formats.json.parser import JsonLayout
from validator.engine.formats.json.spans import JsonSpans
from validator.engine.formats.source import SourceFile
from validator.engine.model.values import Steps


def text_of(source: SourceFile, steps: Steps, with_comments_above: bool = False) -> str:
    spans = _spans_of(source)
    member = spans.member_at(steps)
    start = member.start
    if with_comments_above and member.key_start == start:
        gap = len(spans.plain[:start].rstrip())
        if above := re.compile(r"[\r\n][ \t]*+(?=/)").search(spans.text.characters, gap, start):
            start = above.end()
    return spans.text.characters[start : spans.end_of(member.start)]


def comments_in(source: SourceFile) -> list[str]:
    text = source.text.characters
    found = re.findall(f"{STRING}|({COMMENT})", text) if "/" in text else []
    return [" ".join(comment.split()) for comment in found if comment]


def _spans_of(source: SourceFile) -> JsonSpans:
    assert isinstance(source.layout, JsonLayout)
    return source.layout.spans
