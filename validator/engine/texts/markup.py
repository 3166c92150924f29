"""Rich-text tags. Many may be left open, so only those that the source text closes are held to that."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from validator.engine.model.text import Span

# Those of Godot's that look like a `[name]` placeholder.
_BARE_BBCODE = re.compile(
    r"\[(?:b|i|u|s|p|br|hr|lb|rb|code|center|left|right|fill|indent|url|img|ul|ol|cell|wave|shake|tornado|rainbow|fade"
    r"|pulse|lrm|rlm|lre|rle|lro|rlo|pdf|alm|lri|rli|fsi|pdi|zwj|zwnj|wj|shy)\]"
)


class Tag(NamedTuple):
    name: str
    is_closing: bool
    span: Span


class Markup(NamedTuple):
    opening: str
    closing: str
    verbatim: str  # the tag inside which no other counts
    ignores_case: bool

    @property
    def marks(self) -> str:
        start, end = re.escape(self.opening), re.escape(self.closing)
        return f"{start}[^{start}{end}]*+{end}"

    def is_a_tag(self, written: str) -> bool:
        return self.opening == "[" and _BARE_BBCODE.fullmatch(written) is not None

    def closer(self, name: str) -> str:
        return f"{self.opening}/{name}{self.closing}"

    def tags_in(self, text: str) -> Iterator[Tag]:
        is_verbatim = False
        for found in re.finditer(self.marks, text):
            parts = re.fullmatch(r"/([A-Za-z][\w-]*) *|(#\w+|[A-Za-z][\w-]*)(?:[= ].*)?(?<!/)", found[0][1:-1], re.S)
            if parts is None:
                continue
            name = parts[1] or ("color" if parts[2].startswith("#") else parts[2])  # `<#f00>` ends with `</color>`
            tag = Tag(name.lower() if self.ignores_case else name, is_closing=bool(parts[1]), span=Span(*found.span()))
            if tag.name == self.verbatim:
                is_verbatim = not tag.is_closing
            if tag.name == self.verbatim or not is_verbatim:
                yield tag

    def unpaired(self, text: str) -> list[Tag]:
        """In the order of the text."""
        waiting: dict[str, list[Tag]] = {}
        unopened = []
        for tag in self.tags_in(text):
            if not tag.is_closing:
                waiting.setdefault(tag.name, []).append(tag)
            elif waiting.get(tag.name):
                waiting[tag.name].pop()
            else:
                unopened.append(tag)
        return sorted([*unopened, *(tag for tags in waiting.values() for tag in tags)], key=lambda tag: tag.span)

    def closed_in(self, text: str) -> set[str]:
        """The names of the tags that a text closes each time that it opens them."""
        return {tag.name for tag in self.tags_in(text)} - {tag.name for tag in self.unpaired(text)}


MARKUPS = {
    "unity": Markup(opening="<", closing=">", verbatim="noparse", ignores_case=True),
    "bbcode": Markup(opening="[", closing="]", verbatim="code", ignores_case=False),
}
