"""Makes a `pattern` mean in jsonschema-rs what it means in JavaScript, whose dialect JSON Schema prescribes."""

import re

from validator.engine.model.wording import code

_TOKEN = re.compile(r"\\.|.", re.S)
_KNOWN_LETTERS = "bBcdDfknpPrsStuvwWx"
_WORD = "[0-9A-Za-z_]"  # Rust's word boundaries also count letters such as é
_BOUNDARIES = {
    r"\b": f"(?:(?<={_WORD})(?!{_WORD})|(?<!{_WORD})(?={_WORD}))",
    r"\B": f"(?:(?<={_WORD})(?={_WORD})|(?<!{_WORD})(?!{_WORD}))",
}
_ANCHORS = {r"\A": "^", r"\z": "$", r"\Z": "$"}


def for_rust(pattern: str) -> str:
    """Raises ValueError for an escape that is only a letter in JavaScript, and something else in other dialects."""
    if "\\" not in pattern:
        return pattern
    tokens, is_in_class = [], False
    for token in _TOKEN.findall(pattern):
        letter = token[1:]
        if letter.isalpha() and letter not in _KNOWN_LETTERS:
            remedy = f"write {code(_ANCHORS[token])}" if token in _ANCHORS else "spell out what it should match"
            raise ValueError(
                f"the pattern {code(pattern)} has {code(token)}, which JSON Schema does not know; {remedy}"
            )
        if token in ("[", "]"):
            is_in_class = token == "["
        if letter in ("<", ">"):  # word boundaries in Rust
            token = letter
        elif not is_in_class:
            token = _BOUNDARIES.get(token, token)
        tokens.append(token)
    return "".join(tokens)
