"""How values and names from users' files appear in messages."""

import json
import re
from collections.abc import Sequence
from itertools import islice

from validator.engine.model.sequences import common_head
from validator.engine.model.values import Json

LONGEST_QUOTE = 80
TRUTH_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_LEAD_IN = 20  # characters before the first difference between two long texts
# More of a value than this never fits in a quote.
_DEPTH_SHOWN, _ELEMENTS_SHOWN, _KEYS_SHOWN = 3, 30, 12
_LONGEST_SYMBOL = 3  # a unit such as `ms` or `pts` has no singular
# The first that matches counts. Generated C# types are named by these, so a change here renames classes in games.
_SINGULAR_ENDINGS = {
    r"(?<=series)|(?<=species)": "",
    r"(?:(?<=zomb)|(?<=cook)|(?<=mov))ies": "ie",
    r"(?<=..)ies": "y",
    r"(?:(?<=ss)|(?<=sh)|(?<=[^a]ch)|(?<=[^a]x)|(?<=atus)|(?<=onus)|(?<=alias)|(?<=hero))es": "",
    r"(?<=[^sui])s": "",
}

_encode = json.JSONEncoder(ensure_ascii=False).encode
_encode_anything = json.JSONEncoder(ensure_ascii=False, default=str).encode  # a rule may show what is no JSON


def printable(text: str) -> str:
    """Escapes whatever could move a cursor, break a line, reorder text or hide in it."""
    if text.isprintable():
        return text
    return "".join([char if char.isprintable() else json.dumps(char)[1:-1] for char in text]).replace("\x7f", r"\u007f")


def inert(line: str) -> str:
    """A CI runner obeys a log line that starts with `::` or holds `##[`."""
    line = line.replace("##[", "##\\u005b").replace("##vso[", "##vso\\u005b")
    return line.replace("::", "\\u003a:", 1) if line.lstrip().startswith("::") else line


def shorten(text: str, longest: int = LONGEST_QUOTE) -> str:
    return text if len(text) <= longest else text[: longest - 3] + "..."


def code(name: object) -> str:
    return f"`{printable(shorten(str(name)))}`"


def as_json(value: Json) -> str:
    """A value whole, as it is written into a file."""
    return _encode(value)


def show(value: Json, unit: str | None = None) -> str:
    """A value as JSON, cut to a readable length, with its unit if it is a number."""
    text = (
        shorten(str(value)) if type(value) is int else printable(shorten(_encode_anything(_head(value, _DEPTH_SHOWN))))
    )
    if not unit or type(value) not in (int, float):
        return text
    is_word = unit.isalpha() and len(unit) > _LONGEST_SYMBOL
    return f"{text} {singular(unit) if value == 1 and is_word else unit}"


def contrast(old: Json, new: Json, unit: str | None = None) -> tuple[str, str]:
    """Two values as `show` gives them, except that two long texts are cut to where they differ."""
    if not (isinstance(old, str) and isinstance(new, str)) or max(len(old), len(new)) < LONGEST_QUOTE - 2:
        return show(old, unit), show(new, unit)
    start = common_head(old, new) - _LEAD_IN
    if start <= 0:
        return show(old), show(new)
    return show("..." + old[start:]), show("..." + new[start:])


def _head(value: Json, depth: int) -> Json:
    """As much of a value as could be shown, so that showing a huge one costs nothing."""
    if isinstance(value, str):
        return value[:LONGEST_QUOTE]
    if isinstance(value, list):
        return [_head(element, depth - 1) for element in value[:_ELEMENTS_SHOWN]] if depth else ["..."]
    if isinstance(value, dict):
        members = islice(value.items(), _KEYS_SHOWN)
        return {_head(key, 0): _head(member, depth - 1) for key, member in members} if depth else {"...": "..."}
    return value


def singular(noun: str) -> str:
    """Of an English plural, or of a name that ends in one. Any other word stays as it is."""
    for ending, replacement in _SINGULAR_ENDINGS.items():
        if match := re.search(f"(?:{ending})$", noun):
            return noun[: match.start()] + replacement
    return noun


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(words: Sequence[str], conjunction: str = "and", most: int = 12) -> str:
    if len(words) > most:
        return f"{', '.join(words[:most])} {conjunction} {len(words) - most:,} more"
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"
