"""Words for a value that has the wrong type, or is out of range, or is not one of those allowed."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from validator.contract.rule import Problem
from validator.contract.value import Value
from validator.model.findings import Fix
from validator.model.similar import Names
from validator.model.values import TYPE_NAMES, Json, is_number
from validator.model.wording import as_json, code, count, listed, show
from validator.schema.node import Node

_TYPE_WORDS = {
    "integer": "a whole number",
    "number": "a number",
    "string": "text",
    "boolean": "true or false",
    "array": "a list",
    "object": "an object",
    "null": "null",
}
_MOST_OPTIONS = 12
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,17})?")


def name_of(at: Value) -> str:
    if at.is_key:
        return "the key"
    if at.parent is None:
        return "the file's content"
    if isinstance(at.step, str):
        return code(at.step)
    return "this entry" if at.parent.parent is None else f"this entry of {code(_nearest_key(at.parent))}"


def _nearest_key(at: Value) -> str:
    return next((step for step in reversed(at.steps) if isinstance(step, str)), at.file)


def problem(at: Value, message: str, help: str | None = None, fixes: tuple[Fix, ...] = ()) -> Problem:
    """The field's description is the note: it says why the limit is there."""
    field = at
    while field.parent is not None and isinstance(field.step, int) and not field.keyword("description"):
        field = field.parent
    return Problem(at, message, help=help, note=field.keyword("description"), fixes=fixes)


def suggest(written: str, names: Names) -> tuple[list[str], tuple[Fix, ...]]:
    """The closest names, and a fix for each. Only a difference in letter case has exactly one right answer."""
    if recased := names.other_case(written):
        return [recased], (Fix(as_json(recased), is_safe=True),)
    closest = names.closest(written)
    return closest, tuple(Fix(as_json(name), is_safe=False) for name in closest)


def wrong_type(at: Value, types: Sequence[str]) -> Problem:
    data = at.value
    wanted = listed([_TYPE_WORDS[name] for name in dict.fromkeys(types)], "or")
    found = _as_written(at)
    message = f"{name_of(at)} is {found}, but must be {wanted}"
    right = None if at.is_key else _same_value_as(at, types)
    if right is not None:
        return problem(at, message, f"write {right}", (Fix(right, is_safe=True),))
    if "integer" in types and type(data) is float:
        return problem(at, message, *_rounding_help(at))
    if "string" in types and is_number(data):
        return problem(at, message, "put it in double quotes")
    if "array" in types and data is not None:
        return problem(at, message, "if this is the only entry, put it in `[` and `]`")
    return problem(at, message)


def _as_written(at: Value) -> str:
    if isinstance(at.value, str):
        return f"the text {at}"
    if not is_number(at.value):
        return _TYPE_WORDS[TYPE_NAMES[type(at.value)]] if isinstance(at.value, dict | list) else str(at)
    source = at.document.source
    start, end = source.span(at.steps)
    return source.text[start:end] if end - start <= 40 else show(at.value)


def _same_value_as(at: Value, types: Sequence[str]) -> str | None:
    """The same value in the right type, where there is no doubt what it is."""
    data = at.value
    if isinstance(data, str) and data in ("true", "false") and "boolean" in types:
        return data
    if isinstance(data, str) and _NUMBER.fullmatch(data) and ("number" in types or "integer" in types):
        whole, _, fraction = data.partition(".")
        if (len(fraction) == 3 and whole.lstrip("-") != "0") or (fraction and at.unit == "ms" and 0 < float(data) < 10):
            return None  # "1.000" may be a thousand, and "1.0" a second
        return data if "number" in types else None if fraction.strip("0") else whole
    if type(data) is float and data.is_integer() and abs(data) < 2**53 and "integer" in types:
        is_exactly_whole = Decimal(_as_written(at)) == int(data)
        return str(int(data)) if is_exactly_whole and not _looks_like_seconds(at) else None
    return None


def _looks_like_seconds(at: Value) -> bool:
    return at.unit == "ms" and 0 < at.value < 10


def _rounding_help(at: Value) -> tuple[str | None, tuple[Fix, ...]]:
    if _looks_like_seconds(at):
        millis = str(round(at.exact * 1000))
        plain = f"; if not, write {int(at.value)}" if at.value.is_integer() else ""
        return f"the unit is ms: if you meant {show(at.value)} seconds, write {millis}{plain}", (Fix(millis, False),)
    if at.value.is_integer():
        return "write it with no point or exponent", ()
    nearest = [near for near in (math.floor(at.value), math.ceil(at.value)) if all(n.accepts(near) for n in at.nodes)]
    return f"use {listed(list(map(str, nearest)), 'or')}" if nearest else None, ()


def not_allowed(at: Value, options: list[Json]) -> Problem:
    shown = [show(option, at.unit) for option in options[:_MOST_OPTIONS]]
    allowed = listed(shown + [""] * (len(options) - len(shown)), "or", _MOST_OPTIONS) or "absent"
    message = f"{name_of(at)} is {at}, but must be {allowed}"
    if not isinstance(at.value, str):
        return problem(at, message)
    if quoted := [show(option) for option in options if not isinstance(option, str) and show(option) == at.value]:
        return problem(at, message, f"write {quoted[0]}", () if at.is_key else (Fix(quoted[0], is_safe=True),))
    closest, fixes = suggest(at.value, _names_of(tuple([option for option in options if type(option) is str])))
    help = f"did you mean {listed([show(name) for name in closest], 'or')}?" if closest else None
    return problem(at, message, help, fixes)


@lru_cache(maxsize=8)
def _names_of(options: tuple[str, ...]) -> Names:
    return Names(options)


def out_of_range(at: Value, node: Node, keyword: str) -> Problem:
    bound = node.keywords[keyword]
    limit, plain = show(bound, at.unit), show(bound)
    is_low = keyword.lower().endswith("minimum")
    is_exclusive = keyword.startswith("exclusive") or node.keywords.get("exclusive" + keyword.title()) is True
    start = f"{name_of(at)} is {at}"
    if is_exclusive:
        side = "above" if is_low else "below"
        return problem(at, f"{start}, but must be {side} {limit}", f"use {'more' if is_low else 'less'} than {plain}")
    message = f"{start}, {'below the minimum' if is_low else 'above the maximum'} of {limit}"
    low, high = at.keyword("minimum"), at.keyword("maximum")
    if low == high:
        return problem(at, message, f"use {plain}")
    # The limits of a 32-bit or 64-bit type are nothing that a designer should aim at.
    if low is not None and high is not None and high < 2**31 - 1 and not at.keyword("exclusiveMinimum"):
        return problem(at, message, f"use a value from {show(low)} to {show(high)}")
    return problem(at, message, f"use {plain} or {'more' if is_low else 'less'}")


def bad_text(at: Value, keyword: str, wanted: Json) -> Problem:
    start = f"{name_of(at)} is {at}"
    if keyword == "pattern":
        return problem(at, f"{start}, which does not match the pattern {code(wanted)}")
    if keyword == "format":
        return problem(at, f"{start}, which is not a valid {code(wanted)}")
    if not at.value:
        return problem(at, f"{name_of(at)} is empty, but needs at least {count(int(wanted), 'character')}")
    limit = f"at {'least' if keyword == 'minLength' else 'most'} {int(wanted):,}"
    return problem(at, f"{name_of(at)} has {count(len(at.value), 'character')}, but must have {limit}")


def bad_count(at: Value, least: int | None, most: int | None) -> Problem:
    nouns = ("entry", "entries") if isinstance(at.value, list) else ("key", "keys")
    limit = f"at least {least:,}" if least is not None else f"at most {most:,}"
    help = f"add {least - len(at):,}" if least is not None else f"remove {len(at) - (most or 0):,}"
    return problem(at, f"{name_of(at)} has {count(len(at), *nouns)}, but must have {limit}", help)
