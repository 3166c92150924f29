"""What a number can be, as trying other values showed; and that in words, and as JSON."""

from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from validator.engine.model.values import Json
from validator.engine.model.wording import code, count, show

_BAR_CELLS = 20


class Effect(StrEnum):
    """Of a value with which `ci` fails. The worst comes first."""

    CRASH = "crash"
    STOPS_BOOT = "stops-boot"
    ERROR = "error"
    BREACH = "breach"
    UNCHECKED = "unchecked"
    WARNING = "warning"
    RESOLVES = "resolves"


_EFFECT_WORDS = {
    Effect.CRASH: "the check cannot finish",
    Effect.STOPS_BOOT: "the game will not boot",
    Effect.ERROR: "there is an error",
    Effect.BREACH: "a gate is breached",
    Effect.UNCHECKED: "a known error hides the change from a rule, so it must be accepted",
    Effect.WARNING: "there is only a warning to accept",
    Effect.RESOLVES: "the snapshot only needs an update",
}


class Obstacle(NamedTuple):
    """One reason for `ci` to fail."""

    effect: Effect
    rule: str
    subject: str
    entry: str | None  # the id of the one that it hurts
    message: str


class End(NamedTuple):
    value: float  # the last that passes
    next_value: float | None = None
    obstacle: Obstacle | None = None  # none if nothing ended it: then `value` is the furthest that was tried


class Nearest(NamedTuple):
    value: float
    passes: bool  # all of `ci` does, and not only this place


class NumberRange(NamedTuple):
    """It has ends, or findings to clear, or a reason why it has neither."""

    value: float
    unit: str | None
    saves: str | None  # how they depend on it
    proviso: str | None = None  # a sentence on how `ci` differs from what was tried
    tries: int = 0
    ends: tuple[End, End] | None = None
    multiple_of: float | None = None
    is_a_choice: bool = False  # only the numbers of its `enum` were tried
    fails_elsewhere: bool = False
    to_clear: Obstacle | None = None  # the worst of the findings at this place
    nearest: Nearest | None = None
    unknown_because: str | None = None


def bar(found: NumberRange) -> str | None:
    """Such as `too-weak (rat) 60 ├──────[110]──┤ 120 too-tough (rat)`."""
    if found.ends is None:
        return None
    low, high = (_label(end.obstacle) if end.obstacle else None for end in found.ends)
    return " ".join(filter(None, (low, short_bar(found), high)))


def short_bar(found: NumberRange) -> str | None:
    """Without the rules' names, for a narrow place."""
    if found.ends is None:
        return None
    low, high = found.ends
    if low.obstacle and high.obstacle and low.value < high.value:
        before = round(
            _BAR_CELLS * (Fraction(found.value) - Fraction(low.value)) / (Fraction(high.value) - Fraction(low.value))
        )
    else:
        before = _BAR_CELLS // 2
    left = f"{show(low.value)} ├" if low.obstacle else "no limit ←"
    right = f"┤ {show(high.value)}" if high.obstacle else "→ no limit"
    return f"{left}{'─' * before}[{show(found.value)}]{'─' * (_BAR_CELLS - before)}{right}"


def _label(obstacle: Obstacle) -> str:
    return f"{obstacle.rule} ({obstacle.entry})" if obstacle.entry else obstacle.rule


def sentences(found: NumberRange) -> list[str]:
    if found.ends:
        lines = _on_ends(found, *found.ends)
    elif found.to_clear:
        lines = [f"As it is, {_cause(found.to_clear)}.", _on_nearest(found)]
    else:
        lines = [f"Its range is not known, because {found.unknown_because}."]
    if found.proviso and (found.ends or found.nearest):
        lines.append(found.proviso)
    return [*lines, f"Saves {found.saves or 'do not depend on it, as far as the contract says'}."]


def as_members(found: NumberRange) -> dict[str, Json]:
    """What the number's row gains."""
    members: dict[str, Json] = {"range": None, "saves": found.saves, "tries": found.tries}
    if found.ends:
        members |= {"range": {}, "beyond": {}, "failsElsewhere": found.fails_elsewhere}
        for side, end in zip(("low", "high"), found.ends, strict=True):
            members["range"][side] = {"value": end.value, "rule": end.obstacle.rule} if end.obstacle else None
            members["beyond"][side] = {"value": end.next_value, **end.obstacle._asdict()} if end.obstacle else None
    if found.nearest:
        members["nearest"] = found.nearest._asdict()
    return members


def _on_ends(found: NumberRange, low: End, high: End) -> list[str]:
    lead = "CI fails already, for something else. Nothing new fails" if found.fails_elsewhere else "CI passes"
    steps = f", in steps of {show(found.multiple_of)}" if found.multiple_of else ""
    if found.is_a_choice:
        steps = ", at the values that its schema lists"
    if low.value == high.value:
        lines = [f"{lead} at {show(found.value, found.unit)}, and no range lies around it."]
    else:
        lines = [f"{lead} {_extent(low, high, found.unit)}{steps} ({count(found.tries, 'value')} tried)."]
    for side, end in (("below", low), ("above", high)):
        if end.obstacle:
            lines.append(f"At {show(end.next_value)}, {_cause(end.obstacle)}.")
        else:
            lines.append(f"No limit was found {side} it, as far as {end.value:.3g}.")
    return lines


def _extent(low: End, high: End, unit: str | None) -> str:
    if low.obstacle and high.obstacle:
        return f"from {show(low.value)} to {show(high.value, unit)}"
    if low.obstacle:
        return f"from {show(low.value, unit)} up"
    return f"up to {show(high.value, unit)}" if high.obstacle else "with no limit"


def _on_nearest(found: NumberRange) -> str:
    if found.nearest is None:
        return f"None of the {count(found.tries, 'value')} tried clears that."
    outcome = "and CI then passes" if found.nearest.passes else "though CI then still fails elsewhere"
    return f"The nearest value found that clears it is {show(found.nearest.value, found.unit)}, {outcome}."


def _cause(obstacle: Obstacle) -> str:
    where = f", for {code(obstacle.entry)}" if obstacle.entry and code(obstacle.entry) not in obstacle.message else ""
    return f"{_EFFECT_WORDS[obstacle.effect]} ({obstacle.rule}{where}): {obstacle.message}"
