"""Words for a value that has the wrong type, or is out of range, or is not one of those allowed."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache

from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.keywords.messages import in_another_unit, name_of, suggest, with_note
from validator.engine.model.edits import Verbatim
from validator.engine.model.findings import Fix
from validator.engine.model.similar import Names
from validator.engine.model.values import TYPE_NAMES, Json, is_number
from validator.engine.model.wording import TRUTH_WORDS, code, count, listed, show
from validator.engine.schema.node import Node

_LONGEST_NAME = 200
_MOST_WORDS_IN_A_NAME = 4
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
_LONGEST_NUMBER = 40  # characters; a longer one is shown cut short
_NUMBER = r"-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,17})?"
_LARGEST_EXACT_FLOAT = 2**53
_LARGEST_INT32 = 2**31 - 1  # the limit of a type is nothing that a designer should aim at
_MOST_SECONDS_AS_MS = 10  # nothing in a game takes under 10 ms, so such a number was probably meant in seconds


def _write(at: Value, text: str, is_safe: bool) -> tuple[Fix, ...]:
    return at.fixes_to(Verbatim(text), is_safe)


def wrong_type(at: Value, types: Sequence[str]) -> Problem:
    data = at.value
    wanted = listed([_TYPE_WORDS[name] for name in dict.fromkeys(types)], "or")
    found = _as_written(at)
    message = f"{name_of(at)} is {found}, but must be {wanted}"
    right = None if at.is_key else _same_value_as(at, types)
    if right is not None:
        return with_note(at, message, f"write {right}", _write(at, right, is_safe=True))
    if "boolean" in types and not at.is_key and (truth := _as_truth(data)) is not None:
        return with_note(at, message, f"write {show(truth)}, with no quotes", _write(at, show(truth), is_safe=False))
    if "integer" in types and type(data) is float:
        return with_note(at, message, *_rounding_help(at))
    if "string" in types and is_number(data):
        return with_note(at, message, "put it in double quotes")
    if "array" in types and data is not None:
        return with_note(at, message, "if this is the only entry, put it in `[` and `]`")
    return with_note(at, message)


def _as_truth(data: Json) -> bool | None:
    if type(data) is int and data in (0, 1):
        return bool(data)
    return TRUTH_WORDS.get(data.lower()) if isinstance(data, str) else None


def _as_written(at: Value) -> str:
    if isinstance(at.value, str):
        return f"the text {at}"
    if not is_number(at.value):
        return _TYPE_WORDS[TYPE_NAMES[type(at.value)]] if isinstance(at.value, dict | list) else str(at)
    if not at.is_written:
        return show(at.value)
    where = at.locate()
    start, end = where.span
    return where.text.characters[start:end] if where.text and end - start <= _LONGEST_NUMBER else show(at.value)


def _same_value_as(at: Value, types: Sequence[str]) -> str | None:
    """The same value in the right type, where there is no doubt what it is."""
    data = at.value
    if isinstance(data, str) and data in ("true", "false") and "boolean" in types:
        return data
    if isinstance(data, str) and re.fullmatch(_NUMBER, data) and ("number" in types or "integer" in types):
        whole, _, fraction = data.partition(".")
        may_be_thousands = len(fraction) == len("000") and whole.lstrip("-") != "0"
        if may_be_thousands or (fraction and _looks_like_seconds(at)):
            return None
        if "number" in types:
            return data
        return None if fraction.strip("0") else whole
    if type(data) is float and data.is_integer() and abs(data) < _LARGEST_EXACT_FLOAT and "integer" in types:
        is_exactly_whole = Decimal(_as_written(at)) == int(data)
        return str(int(data)) if is_exactly_whole and not _looks_like_seconds(at) else None
    return None


def _looks_like_seconds(at: Value) -> bool:
    return at.unit == "ms" and 0 < float(at.value) < _MOST_SECONDS_AS_MS


def _rounding_help(at: Value) -> tuple[str | None, tuple[Fix, ...]]:
    if _looks_like_seconds(at):
        millis = str(round(at.exact * 1000))
        plain = f"; if not, write {int(at.value)}" if at.value.is_integer() else ""
        help = f"the unit is ms: if you meant {show(at.value)} seconds, write {millis}{plain}"
        return help, _write(at, millis, is_safe=False)
    if at.value.is_integer():
        return "write it with no point or exponent", ()
    rounded = (math.floor(at.value), math.ceil(at.value))
    nearest = [whole for whole in rounded if at.shape.accepts(whole)]
    return f"use {listed(list(map(str, nearest)), 'or')}" if nearest else None, ()


def not_allowed(at: Value, options: list[Json]) -> Problem:
    shown = [show(option, at.unit) for option in options[:_MOST_OPTIONS]]
    only_counted = [""] * (len(options) - len(shown))
    allowed = listed(shown + only_counted, "or", _MOST_OPTIONS) or "absent"
    message = f"{name_of(at)} is {at}, but must be {allowed}"
    if not isinstance(at.value, str):
        return with_note(at, message)
    if quoted := [show(option) for option in options if not isinstance(option, str) and show(option) == at.value]:
        return with_note(at, message, f"write {quoted[0]}", () if at.is_key else _write(at, quoted[0], is_safe=True))
    closest, fixes = suggest(at, _names_of(tuple([option for option in options if type(option) is str])))
    help = f"did you mean {listed([show(name) for name in closest], 'or')}?" if closest else None
    return with_note(at, message, help, fixes)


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
        return with_note(at, f"{start}, but must be {side} {limit}", f"use {'more' if is_low else 'less'} than {plain}")
    message = f"{start}, {'below the minimum' if is_low else 'above the maximum'} of {limit}"
    low, high = at.keyword("minimum"), at.keyword("maximum")
    usual = at.keyword("x-usual")
    if usual and all(map(at.shape.accepts, usual)):
        low, high = usual  # advice that ends in a warning is poor advice
    if is_number(low) and is_number(high) and (problem := in_another_unit(at, message, low, high)):
        return problem
    if low == high:
        return with_note(at, message, f"use {plain}")
    if low is not None and high is not None and high < _LARGEST_INT32 and not at.keyword("exclusiveMinimum"):
        return with_note(at, message, f"use a value from {show(low)} to {show(high)}")
    return with_note(at, message, f"use {plain} or {'more' if is_low else 'less'}")


def bad_text(at: Value, node: Node, keyword: str) -> Problem:
    wanted = node.keywords[keyword]
    start = f"{name_of(at)} is {at}"
    if keyword == "pattern" and (meant := _respelt(at)):
        fixes = at.fixes_to(meant, is_safe=False)
        return with_note(at, f"{start}, which is not spelt as the game needs it", f"write {show(meant)}", fixes)
    if keyword == "pattern":
        return with_note(at, f"{start}, which does not match the pattern {code(node.pattern)}")
    if keyword == "format":
        return with_note(at, f"{start}, which is not a valid {code(wanted)}")
    if not at.value:
        return with_note(at, f"{name_of(at)} is empty, but needs at least {count(int(wanted), 'character')}")
    limit = f"at {'least' if keyword == 'minLength' else 'most'} {int(wanted):,}"
    return with_note(at, f"{name_of(at)} has {count(len(at.value), 'character')}, but must have {limit}")


def _respelt(at: Value) -> str | None:
    """The first spelling that the whole schema allows, such as `big_crab` for "Big Crab". Prose keeps its words."""
    if len(at.value) > _LONGEST_NAME:
        return None
    fits, words = at.shape.accepts, at.value.split()
    tidy = " ".join(words)
    if fits(tidy):
        return tidy
    is_prose = len(words) > _MOST_WORDS_IN_A_NAME or (len(words) > 1 and re.search(r"[,.;!?](\s|$)", tidy))
    if not is_prose and (slug := next(filter(fits, _slugs(tidy)), None)):
        middle = len(slug) // 2
        takes_prose = fits(f"{slug} {slug}") or fits(f"{slug[:middle]} {slug[middle + 1 :]}")
        if not takes_prose:
            return slug
    return next(filter(fits, (tidy[:1].upper() + tidy[1:], tidy.lower())), None)


def _slugs(text: str) -> Iterator[str]:
    unaccented = re.sub(r"[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text))
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", unaccented))
    # Dropping a slash or a dot, as from a path, would give text that matches and means something else.
    if not words or re.search(r"[^\w\s-]", unaccented):
        yield from (text.lower(), text.lower().replace(" ", "_"))
        return
    lower, capitalised = [word.lower() for word in words], [word.capitalize() for word in words]
    yield from ("_".join(lower), "-".join(lower), "".join([lower[0], *capitalised[1:]]), "".join(capitalised))
    yield from ("_".join(lower).upper(), "".join(lower))


def too_few(at: Value, least: int) -> Problem:
    return with_note(at, f"{_size_of(at)}, but must have at least {least:,}", f"add {least - len(at):,}")


def too_many(at: Value, most: int) -> Problem:
    return with_note(at, f"{_size_of(at)}, but must have at most {most:,}", f"remove {len(at) - most:,}")


def _size_of(at: Value) -> str:
    size = count(len(at), "entry", "entries") if isinstance(at.value, list) else count(len(at), "key")
    return f"{name_of(at)} has {size}"
