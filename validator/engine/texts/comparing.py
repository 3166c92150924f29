"""Compares the placeholders and tags of one translation with those of its source text."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from validator.engine.model.wording import code
from validator.engine.texts.arguments import Arguments
from validator.engine.texts.markup import MARKUPS
from validator.engine.texts.mistake import Mistake
from validator.engine.texts.placeholders import dotnet, icu, named, printf
from validator.engine.texts.placeholders.syntax import Placeholder, Reading
from validator.engine.texts.settings import TextSettings

SYNTAXES = {"printf": printf.SYNTAX, "dotnet": dotnet.SYNTAX, "icu": icu.SYNTAX}


class Original(NamedTuple):
    """A source text, with all its wordings together."""

    readings: list[Reading]  # one for each syntax
    closed_tags: set[str]

    @property
    def is_plain(self) -> bool:
        """Whether its marks say all about it. A translation that has the same is then surely right."""
        return not any(reading.flaw or reading.is_a_guess for reading in self.readings)


class Comparer:
    def __init__(self, settings: TextSettings) -> None:
        self._markup = markup = MARKUPS[settings.markup] if settings.markup else None
        is_a_tag = markup.is_a_tag if markup else lambda _: False
        # The named ones go first, since `{{name}}` and `%name%` would be mistakes to the others.
        self._syntaxes = [named.syntax_like(name, is_a_tag) for name in settings.placeholders if name not in SYNTAXES]
        self._named = len(self._syntaxes)
        self._syntaxes += [SYNTAXES[name] for name in settings.placeholders if name in SYNTAXES]
        marks = [syntax.marks for syntax in self._syntaxes] + ([markup.marks] if markup else [])
        self.marks_in = re.compile("|".join(marks) or r"\A(?!)").findall

    def original(self, wordings: Sequence[str]) -> Original:
        by_syntax = zip(*(self._read(text, None) for text in wordings), strict=True)
        closed = [self._markup.closed_in(text) for text in wordings] if self._markup else []
        left_open = {tag.name for text in wordings for tag in self._markup.unpaired(text)} if self._markup else set()
        return Original(readings=list(map(_together, by_syntax)), closed_tags=set().union(*closed) - left_open)

    def mistakes_in_source(self, wordings: Sequence[str]) -> Iterator[Mistake]:
        for form, text in enumerate(wordings):
            for flaw in [reading.flaw for reading in self._read(text, None) if reading.flaw][:1]:
                yield Mistake("bad-placeholder", message=flaw.message, help=flaw.help, form=form, part=flaw.span)

    def mistakes(self, wordings: Sequence[str], original: Original) -> Iterator[Mistake]:
        """Of a translation's placeholders, only the worst: one slip often causes the others."""
        by_syntax = list(zip(*(self._read(text, original) for text in wordings), strict=True))
        sides = list(zip(self._syntaxes, by_syntax, original.readings, strict=True))
        found = [_malformed(readings, source) for _, readings, source in sides]
        if not any(found):
            pairs = [Arguments(syntax, wordings, readings, source) for syntax, readings, source in sides]
            pairs = [pair for pair in pairs if pair.can_be_compared]
            found = [pair.mismatch() for pair in pairs] + [pair.dropped() for pair in pairs]
        yield from [mistake for mistake in found if mistake][:1]
        if original.closed_tags:
            yield from list(self._unbalanced(wordings, original.closed_tags))[:1]

    def _read(self, text: str, original: Original | None) -> list[Reading]:
        readings = []
        for number, syntax in enumerate(self._syntaxes):
            readings.append(syntax.read(text, original.readings[number] if original else None))
            if number < self._named and number + 1 < len(self._syntaxes):
                text = _without(text, readings[-1].placeholders)
        return readings

    def _unbalanced(self, wordings: Sequence[str], closed_tags: set[str]) -> Iterator[Mistake]:
        assert self._markup
        for form, text in enumerate(wordings):
            for tag in self._markup.unpaired(text):
                if tag.name not in closed_tags:
                    continue
                written = code(text[tag.span.start : tag.span.end])
                if tag.is_closing:
                    message, help = f"{written} closes a tag that is not open", "remove it, or open the tag before it"
                else:
                    closer = code(self._markup.closer(tag.name))
                    message, help = f"{written} is never closed", f"end it with {closer}, as the source text does"
                yield Mistake("unbalanced-markup", message=message, help=help, form=form, part=tag.span, value=tag.name)


def _without(text: str, placeholders: Sequence[Placeholder]) -> str:
    characters = list(text)
    for start, end in (placeholder.span for placeholder in placeholders):
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def _together(readings: Sequence[Reading]) -> Reading:
    if len(readings) == 1:
        return readings[0]
    return Reading(
        placeholders=[placeholder for reading in readings for placeholder in reading.placeholders],
        flaw=next((reading.flaw for reading in readings if reading.flaw), None),
        has_literal_marks=any(reading.has_literal_marks for reading in readings),
        is_a_guess=any(reading.is_a_guess for reading in readings),
    )


def _malformed(readings: Sequence[Reading], source: Reading) -> Mistake | None:
    """A flaw that was copied from the source text is reported there."""
    for form, flaw in enumerate(reading.flaw for reading in readings):
        if flaw and not (source.flaw and source.flaw.message == flaw.message):
            return Mistake("bad-placeholder", message=flaw.message, help=flaw.help, form=form, part=flaw.span)
    return None
