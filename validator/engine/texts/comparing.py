"""Compares the placeholders and tags of one translation with those of its source text."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from validator.engine.model.wording import code, listed
from validator.engine.texts.placeholders import named
from validator.engine.texts.placeholders.syntax import Flaw, ParsedText, Placeholder, Syntax, Usage
from validator.engine.texts.settings import NAMED_TEMPLATE, PERCENT_SYNTAXES, TextSettings

if TYPE_CHECKING:
    from validator.engine.texts.markup import Markup, SourceTags

_MISMATCH = "placeholder-mismatch"
_MOST_NAMED = 4
_POSITION = re.compile(r"^%(?:\d+\$|<(?!PRI))?")


class Arguments:
    """Of one syntax."""

    def __init__(
        self, syntax: Syntax, wordings: Sequence[str], readings: Sequence[ParsedText], source: ParsedText
    ) -> None:
        self._wordings, self._readings, self._source = wordings, readings, source
        self._has_positions = syntax.has_positions
        self._used = [(form, one) for form, reading in enumerate(readings) for one in reading.placeholders]
        self._supplied: dict[str, list[Placeholder]] = {}
        for placeholder in source.placeholders:
            self._supplied.setdefault(placeholder.argument, []).append(placeholder)
        self._last_number = max(map(_number, self._supplied), default=-1)
        arguments = {placeholder.argument for _, placeholder in self._used if placeholder.is_shown}
        shown = {one.argument: one for one in source.placeholders if one.is_shown}
        self._lacking = [one for argument, one in shown.items() if argument not in arguments]
        self._forgiven = {name.lower() for name in self._supplied} if syntax.ignores_case_in_some_games else set()

    def mismatch(self) -> Flaw | None:
        if unknown := [(form, one) for form, one in self._used if not self._is_supplied(one)]:
            return self._unknown(unknown)
        for form, one in self._used:
            kinds = [other for other in self._supplied.get(one.argument, []) if other.kind]
            if one.kind and kinds and not any(other.kind in (one.kind, *one.also_takes) for other in kinds):
                return self._other_kind(form, one, kinds[0])
        for form, reading in enumerate(self._readings):
            if left_over := self._source.placeholders[len(reading.placeholders) : self._source.required]:
                message = f"this translation leaves out {_named(left_over)}, so formatting it fails"
                help = "use every placeholder of the source text, in its order"
                return Flaw(message, help, None, _MISMATCH, form=form, value=left_over[0].argument)
        return None

    def dropped(self) -> Flaw | None:
        if not self._lacking:
            return None
        message = f"this translation leaves out {_named(self._lacking)}"
        help = f"put {'it' if len(self._lacking) == 1 else 'them'} in, or players will not see the value"
        flaw = Flaw(message, help, None, "placeholder-dropped", is_warning=True, value=_arguments(self._lacking))
        unsupplied = [(form, one) for form, one in self._used if one.argument not in self._supplied and one.is_shown]
        for form, one in unsupplied:
            if meant := self._meant(one, len(unsupplied)):
                help = f"did you mean {code(meant.written)}, in place of {code(one.written)}?"
                return self._corrected(flaw._replace(help=help, form=form, span=one.span), one, meant)
        return flaw

    def _is_supplied(self, placeholder: Placeholder) -> bool:
        """A source text that uses the third argument is given the first two as well."""
        argument = placeholder.argument
        is_known = argument in self._supplied or argument.lower() in self._forgiven
        return is_known or placeholder.is_free or 0 <= _number(argument) < self._last_number

    def _unknown(self, unknown: list[tuple[int, Placeholder]]) -> Flaw:
        form, first = unknown[0]
        distinct = list({one.argument: one for _, one in unknown}.values())
        meant = self._meant(first, len(distinct))
        if meant:
            help = f"did you mean {code(meant.written)}? A placeholder is never translated"
        elif _is_in_sequence(first) and "1" in self._supplied:
            repeating = "to repeat an argument, number them all, as in `%1$s`"
            help = f"remove it; {repeating if self._has_positions else 'this formatter uses each argument once'}"
        elif self._supplied:
            help = f"use only {_named([some[0] for some in self._supplied.values()])}"
        else:
            help = "remove it: the source text has no placeholder"
        message = f"the source text supplies no value for {_named(distinct, 'or')}"
        flaw = Flaw(message, help, first.span, _MISMATCH, form=form, value=_arguments(distinct))
        return self._corrected(flaw, first, meant) if meant else flaw

    def _other_kind(self, form: int, one: Placeholder, supplied: Placeholder) -> Flaw:
        position = "".join(_POSITION.findall(one.written))  # the translation keeps its own
        help = f"write {code(_POSITION.sub(position, supplied.written))}"
        if _is_in_sequence(one) and len(self._supplied) > 1:
            reordering = "to change the order, number them all, as in `%2$d` and `%1$s`"
            help += f"; {reordering if self._has_positions else 'this formatter cannot change the order'}"
        message = f"{code(one.written)} takes {one.kind}, but the source text supplies {supplied.kind} there"
        return Flaw(message, help, one.span, _MISMATCH, form=form, value=one.argument)

    def _meant(self, unsupplied: Placeholder, total_unsupplied: int) -> Placeholder | None:
        recased = [one for one in self._lacking if one.argument.lower() == unsupplied.argument.lower()]
        candidates = recased or (self._lacking if total_unsupplied == 1 else [])
        if len(candidates) != 1 or _is_in_sequence(candidates[0]) or _is_in_sequence(unsupplied):
            return None
        return candidates[0] if unsupplied.kind in (None, candidates[0].kind) else None

    def _corrected(self, flaw: Flaw, unsupplied: Placeholder, meant: Placeholder) -> Flaw:
        text, (start, end) = self._wordings[flaw.form], unsupplied.span
        if unsupplied.argument not in text[start:end]:
            return flaw
        swapped = text[:start] + text[start:end].replace(unsupplied.argument, meant.argument, 1) + text[end:]
        # A free name may be another value that the game has.
        is_safe = unsupplied.argument.lower() == meant.argument.lower() and not unsupplied.is_free
        return flaw._replace(correction=swapped, is_safe_to_correct=is_safe)


def _arguments(placeholders: Sequence[Placeholder]) -> str:
    return " ".join(sorted(one.argument for one in placeholders))


def _number(argument: str) -> int:
    """Or -1, for a name."""
    return int(argument) if re.fullmatch(r"[0-9]{1,9}", argument) else -1


def _is_in_sequence(placeholder: Placeholder) -> bool:
    """Its argument is given only by its turn, as that of `%s` is."""
    return placeholder.written.startswith("%") and not re.search(r"[$({]|.%", placeholder.written)


def _named(placeholders: Sequence[Placeholder], conjunction: str = "and") -> str:
    names = [
        code(one.written) + (f" (argument {one.argument})" if _is_in_sequence(one) else "") for one in placeholders
    ]
    return listed(list(dict.fromkeys(names)), conjunction, most=_MOST_NAMED)


def _syntax(name: str) -> Syntax:
    """Each of these modules takes 2 ms to compile its patterns, and a game needs one or two."""
    if name in PERCENT_SYNTAXES:
        from validator.engine.texts.placeholders.percent import SYNTAXES  # noqa: PLC0415
    elif name in ("dotnet", "smart"):
        from validator.engine.texts.placeholders.dotnet import SYNTAXES  # noqa: PLC0415
    elif name == "python-brace":  # only a flag in a `.po` chooses it
        from validator.engine.texts.placeholders.python_braces import SYNTAXES  # noqa: PLC0415
    else:
        from validator.engine.texts.placeholders.messageformat import SYNTAXES  # noqa: PLC0415
    return SYNTAXES[name]


def _markup(name: str) -> "Markup":
    from validator.engine.texts.markup import MARKUPS  # noqa: PLC0415  2 ms too

    return MARKUPS[name]


_UNKNOWN_USAGE = Usage()


class Original(NamedTuple):
    """A source text, with all its wordings together."""

    readings: list[ParsedText]  # one for each syntax
    flaws: set[str]  # as `_identity` gives them
    tags: "SourceTags | None"

    @property
    def is_plain(self) -> bool:
        """Whether its marks say all about it. A translation that has the same is then surely right."""
        return not self.flaws and not any(reading.needs_a_look for reading in self.readings)


class TextComparer:
    def __init__(self, settings: TextSettings) -> None:
        self._markup = markup = _markup(settings.markup) if settings.markup else None
        is_a_tag = markup.is_a_tag if markup else lambda _: False
        # The named ones go first, since `{{name}}` and `%name%` would be mistakes to the others.
        templates = [name for name in settings.placeholders if NAMED_TEMPLATE.fullmatch(name)]
        self._syntaxes = [named.syntax_like(template, is_a_tag) for template in templates]
        self._named = len(templates)
        self._syntaxes += [_syntax(name) for name in settings.placeholders if name not in templates]
        marks = [syntax.marks for syntax in self._syntaxes] + ([markup.marks] if markup else [])
        self.marks_in = re.compile("|".join(marks) or r"\A(?!)").findall

    def original(self, wordings: Sequence[str], usage: Usage = _UNKNOWN_USAGE) -> Original:
        by_wording = {text: self._read(text, None, usage) for text in wordings}
        flaws = {_identity(one.flaw, text) for text, readings in by_wording.items() for one in readings if one.flaw}
        by_syntax = zip(*by_wording.values(), strict=True)
        tags = self._markup.source_tags(wordings) if self._markup else None
        return Original(readings=list(map(_together, by_syntax)), flaws=flaws, tags=tags)

    def mistakes_in_source(self, wordings: Sequence[str], usage: Usage = _UNKNOWN_USAGE) -> Iterator[Flaw]:
        for form, text in enumerate(wordings):
            if flaw := next((reading.flaw for reading in self._read(text, None, usage) if reading.flaw), None):
                yield flaw._replace(form=form)

    def mistakes(self, wordings: Sequence[str], original: Original, usage: Usage = _UNKNOWN_USAGE) -> Iterator[Flaw]:
        """Of a translation's placeholders, only the worst: one slip often causes the others."""
        by_wording = [self._read(text, original, usage) for text in wordings]
        malformed = [  # a flaw that was copied from the source text is reported there
            reading.flaw._replace(form=form)
            for form, readings in enumerate(by_wording)
            for reading in readings
            if reading.flaw and _identity(reading.flaw, wordings[form]) not in original.flaws
        ]
        sides = zip(self._syntaxes, zip(*by_wording, strict=True), original.readings, strict=True)
        pairs = [Arguments(syntax, wordings, readings, source) for syntax, readings, source in sides]
        errors = [mistake for mistake in malformed if not mistake.is_warning]
        found = [*errors, *map(Arguments.mismatch, pairs), *map(Arguments.dropped, pairs), *malformed]
        if worst := next(filter(None, found), None):
            yield worst
        if self._markup and original.tags:
            for form, text in enumerate(wordings):
                if flaw := next(self._markup.mistakes(text, original.tags), None):
                    yield flaw._replace(form=form)
                    return

    def _read(self, text: str, original: Original | None, usage: Usage) -> list[ParsedText]:
        readings = []
        for number, syntax in enumerate(self._syntaxes):
            readings.append(syntax.read(text, original.readings[number] if original else None, usage))
            if number < self._named and number + 1 < len(self._syntaxes):
                text = _without(text, readings[-1].placeholders)
        return readings


def _without(text: str, placeholders: Sequence[Placeholder]) -> str:
    characters = list(text)
    for start, end in (placeholder.span for placeholder in placeholders):
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def _together(readings: Sequence[ParsedText]) -> ParsedText:
    return ParsedText(
        placeholders=[placeholder for reading in readings for placeholder in reading.placeholders],
        required=min(reading.required for reading in readings),
        has_literal_marks=any(reading.has_literal_marks for reading in readings),
        needs_a_look=any(reading.needs_a_look for reading in readings),
        is_extended=any(reading.is_extended for reading in readings),
    )


def _identity(flaw: Flaw, text: str) -> str:
    """What a copy of a flaw has too: its message, and the name at its mark."""
    name = re.compile(r"\{*+\w*+").match(text, flaw.span.start if flaw.span else 0)
    return f"{flaw.message} {name and name[0]}"
