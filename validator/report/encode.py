"""Writes the JSON that programs read."""

import re
from collections.abc import Callable

from validator.engine.model.values import Json


def to_json(value: Json) -> bytes:
    import orjson  # noqa: PLC0415  it would add an eighth to the time of a boot, which does not need it

    option = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    try:
        text = orjson.dumps(value, option=option)
    except TypeError:
        text = orjson.dumps(_writable(value, orjson.Fragment), option=option)
    if text.isascii() and b"\x7f" not in text:
        return text
    # JSON lets these controls through raw, and a terminal would obey them.
    controls = "[\x7f-\x9f\u2028-\u202e\u2066-\u2069]"
    return re.sub(controls, lambda match: f"\\u{ord(match[0]):04x}", text.decode()).encode()


def _writable(value: Json, verbatim: Callable[[str], object]) -> Json:
    """orjson refuses integers beyond 64 bits, and file names that are not Unicode."""
    if isinstance(value, dict):
        return {_writable(key, verbatim): _writable(member, verbatim) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [_writable(element, verbatim) for element in value]
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()
    return verbatim(str(value)) if type(value) is int else value
