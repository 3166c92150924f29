"""Compares the arguments that a translation uses with those that its source text supplies."""

import re
from collections.abc import Sequence

from validator.engine.model.wording import code, listed
from validator.engine.texts.mistake import Correction, Mistake
from validator.engine.texts.placeholders.syntax import Placeholder, Reading, Syntax

_MOST_NAMED = 4


class Arguments:
    """Of one syntax."""

    def __init__(self, syntax: Syntax, wordings: Sequence[str], readings: Sequence[Reading], source: Reading) -> None:
        self._wordings = wordings
        self._hint = next((reading.hint for reading in readings if reading.hint), None)
        self._used = [(form, one) for form, reading in enumerate(readings) for one in reading.placeholders]
        self._supplied: dict[str, list[Placeholder]] = {}
        for placeholder in source.placeholders:
            self._supplied.setdefault(placeholder.argument, []).append(placeholder)
        self._last_number = max(map(_number, self._supplied), default=-1)
        arguments = {placeholder.argument for _, placeholder in self._used}
        shown = {one.argument: one for one in source.placeholders if one.is_shown}
        self._lacking = [one for argument, one in shown.items() if argument not in arguments]
        self._forgiven = {name.lower() for name in self._supplied} if syntax.ignores_case_in_some_games else set()
        self.can_be_compared = not any(reading.flaw and reading.flaw.hides_others for reading in (source, *readings))

    def mismatch(self) -> Mistake | None:
        if unknown := [(form, one) for form, one in self._used if not self._is_supplied(one)]:
            return self._unknown(unknown)
        for form, one in self._used:
            others = self._supplied.get(one.argument, [])
            kinds = [other for other in others if other.kind]
            if one.kind and kinds and one.kind not in (other.kind for other in kinds):
                return self._other_kind(form, one, kinds[0])
        return None

    def dropped(self) -> Mistake | None:
        if not self._lacking:
            return None
        names = _named(self._lacking)
        mistake = Mistake(
            "placeholder-dropped",
            message=f"this translation leaves out {names}",
            help=self._hint
            or f"put {'it' if len(self._lacking) == 1 else 'them'} in, or players will not see the value",
            value=" ".join(sorted(one.argument for one in self._lacking)),
        )
        strangers = [(form, one) for form, one in self._used if one.argument not in self._supplied and one.is_shown]
        for form, one in strangers:
            if meant := self._meant(one, len(strangers)):
                help = f"did you mean {code(meant.written)}, in place of {code(one.written)}?"
                return mistake._replace(help=help, form=form, part=one.span, correction=self._swap(form, one, meant))
        return mistake

    def _is_supplied(self, placeholder: Placeholder) -> bool:
        """A source text that uses the third argument is given the first two as well."""
        argument = placeholder.argument
        is_known = argument in self._supplied or argument.lower() in self._forgiven
        return is_known or placeholder.is_free or 0 <= _number(argument) < self._last_number

    def _unknown(self, unknown: list[tuple[int, Placeholder]]) -> Mistake:
        form, first = unknown[0]
        distinct = list({one.argument: one for _, one in unknown}.values())
        meant = self._meant(first, len(distinct))
        if meant:
            help = f"did you mean {code(meant.written)}? A placeholder is never translated"
        elif _is_in_sequence(first) and self._supplied:
            help = "remove it; to repeat an argument, number them all, as in `%1$s`"
        elif self._supplied:
            help = f"use only {_named([some[0] for some in self._supplied.values()])}"
        else:
            help = "remove it: the source text has no placeholder"
        return Mistake(
            "placeholder-mismatch",
            message=f"the source text supplies no value for {_named(distinct, 'or')}",
            help=help,
            form=form,
            part=first.span,
            value=" ".join(sorted(one.argument for one in distinct)),
            correction=self._swap(form, first, meant) if meant else None,
        )

    def _other_kind(self, form: int, one: Placeholder, supplied: Placeholder) -> Mistake:
        help = f"write {code(supplied.written)}"
        if _is_in_sequence(one) and len(self._supplied) > 1:
            help += "; to change the order, number them all, as in `%2$d` and `%1$s`"
        return Mistake(
            "placeholder-mismatch",
            message=f"{code(one.written)} takes {one.kind}, but the source text supplies {supplied.kind} there",
            help=help,
            form=form,
            part=one.span,
            value=one.argument,
        )

    def _meant(self, stranger: Placeholder, strangers: int) -> Placeholder | None:
        recased = [one for one in self._lacking if one.argument.lower() == stranger.argument.lower()]
        candidates = recased or (self._lacking if strangers == 1 else [])
        return candidates[0] if len(candidates) == 1 else None

    def _swap(self, form: int, stranger: Placeholder, meant: Placeholder) -> Correction | None:
        text, (start, end) = self._wordings[form], stranger.span
        if stranger.argument not in text[start:end]:
            return None
        swapped = text[:start] + text[start:end].replace(stranger.argument, meant.argument, 1) + text[end:]
        # A free name may be another value that the game has.
        return Correction(swapped, is_safe=stranger.argument.lower() == meant.argument.lower() and not stranger.is_free)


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
