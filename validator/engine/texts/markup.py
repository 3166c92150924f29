"""Rich-text tags. Many may be left open, so only those that the source text closes are held to that."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from validator.engine.model.text import Span
from validator.engine.model.wording import code
from validator.engine.texts.placeholders.syntax import Flaw

# Those of Godot's that look like a `[name]` placeholder.
_BARE_BBCODE = re.compile(
    r"\[(?:b|i|u|s|p|br|hr|lb|rb|code|center|left|right|fill|indent|url|img|ul|ol|cell|wave|shake|tornado|rainbow|fade"
    r"|pulse|lrm|rlm|lre|rle|lro|rlo|pdf|alm|lri|rli|fsi|pdi|zwj|zwnj|wj|shy)\]"
)
_COLOUR = re.compile(
    r"""=?(["']?)(?:#?(?:[0-9a-f]{3,4}){1,2}|[a-z_]*(?:aqua|black|blue|brown|crimson|cyan|fuchsia|gold|gr[ae]y|green"""
    r"|lime|magenta|maroon|navy|olive|orange|pink|purple|red|silver|teal|violet|white|yellow))\1",
    re.I,
)
_NUMBER = re.compile(r"""=(["']?)[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:%|px|em)?\1""")
# No space stands beside a `=`, and quotes are straight and in pairs.
_ANY_VALUE = re.compile(r"""(?:"[^"]*+"|=(?![ “”„«»])|[^"= ]| ++(?!=))*+""")


class Tag(NamedTuple):
    name: str
    is_closing: bool
    span: Span
    written: str
    value: str  # all that follows its name

    def flaw(self, message: str, help: str) -> Flaw:
        return Flaw(message, help, self.span, "unbalanced-markup", is_warning=True, value=self.name)


class SourceTags(NamedTuple):
    closed: set[str]  # the names of those that are closed each time that they are opened
    values: dict[str, list[str]]  # by name
    are_crossed: bool  # then the game takes that, as TextMesh Pro does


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
            value = "" if parts[1] else parts[0].removeprefix(name).rstrip()
            name = name.lower() if self.ignores_case else name
            tag = Tag(name, is_closing=bool(parts[1]), span=Span(*found.span()), written=found[0], value=value)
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

    def source_tags(self, wordings: Sequence[str]) -> SourceTags:
        tags = [tag for text in wordings for tag in self.tags_in(text)]
        closed = {tag.name for tag in tags} - {tag.name for text in wordings for tag in self.unpaired(text)}
        values: dict[str, list[str]] = {}
        for tag in tags:
            if tag.value:
                values.setdefault(tag.name, []).append(tag.value)
        return SourceTags(closed, values, are_crossed=any(any(self._crossed(text, closed)) for text in wordings))

    def mistakes(self, text: str, source: SourceTags) -> Iterator[Flaw]:
        """Of a translation, the worst first. One often causes the others."""
        for tag in self.unpaired(text):
            if tag.name in source.closed and tag.is_closing:
                help = "remove it, or open the tag before it"
                yield tag.flaw(f"{code(tag.written)} closes a tag that is not open", help)
            elif tag.name in source.closed:
                help = f"end it with {code(self.closer(tag.name))}, as the source text does"
                yield tag.flaw(f"{code(tag.written)} is never closed", help)
        if not source.are_crossed:
            yield from self._crossed(text, source.closed)
        for tag in self.tags_in(text):
            if not tag.is_closing and _is_damaged(tag, values := source.values.get(tag.name, [])):
                name = "" if values[0].startswith("#") else tag.name
                help = f"write {code(self.opening + name + values[0] + self.closing)}, as the source text does"
                yield tag.flaw(f"the value in {code(tag.written)} is damaged, or was translated", help)

    def _crossed(self, text: str, names: set[str]) -> Iterator[Flaw]:
        still_open: list[Tag] = []
        for tag in self.tags_in(text):
            if tag.name in names and not tag.is_closing:
                still_open.append(tag)
            elif tag.name in names and still_open and (inner := still_open.pop()).name != tag.name:
                message = f"{code(tag.written)} comes while {code(inner.written)}, which is inside it, is still open"
                yield tag.flaw(message, f"put {code(self.closer(inner.name))} before it")


def _is_damaged(tag: Tag, source_values: list[str]) -> bool:
    """A translation may choose another colour, size, font or link, if it writes that as the source text does."""
    if not source_values or tag.value in source_values:
        return False
    kinds = (_COLOUR, _NUMBER, _ANY_VALUE) if tag.name.endswith(("color", "mark")) else (_NUMBER, _ANY_VALUE)
    kind = next((kind for kind in kinds if all(map(kind.fullmatch, source_values))), None)
    return kind is not None and not kind.fullmatch(tag.value)


MARKUPS = {
    "unity": Markup(opening="<", closing=">", verbatim="noparse", ignores_case=True),
    "bbcode": Markup(opening="[", closing="]", verbatim="code", ignores_case=False),
}
