"""The names and globs with which a stage picks its files."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from validator.engine.model.wording import code

_WILDCARD = r"\*\*/|\*\*|\*|\?|\[[^\]/]+\]"
_MEANINGS = {"**/": "(?:[^/]+/)*", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_REPEATS = ("*", "**")
_SKIPS = {"*": (1,), "**": (1,), "**/": (1, 3)}  # how many of `_steps` a match may go on without taking a character
_ASCII = "".join(map(chr, range(ord(" "), ord("~") + 1)))
_FEW = 16  # up to this many globs, trying each is quicker than any look-up


def is_glob(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern or "[" in pattern


def matches(pattern: str, name: str) -> bool:
    return pattern == name or (is_glob(pattern) and _compiled(pattern).fullmatch(name) is not None)


def problem_with_outside_files(pattern: str) -> str | None:
    """For a name or glob that is relative to the data folder, and may lead out of it."""
    inside = without_way_out(pattern)
    if _is_plain_path(inside):
        return problem_with_pattern(inside)
    return f"{code(pattern)} must be a path from the data folder, written with `/`, and with `../` only at its start"


def problem_with_pattern(pattern: str) -> str | None:
    if not _is_plain_path(pattern):
        return f"{code(pattern)} must be a plain path inside the data folder, written with `/`"
    try:
        matches(pattern, "")
    except re.error as error:
        return f"{code(pattern)} is not a valid glob: {error.msg}"
    return None


def _is_plain_path(pattern: str) -> bool:
    return "\\" not in pattern and {"", ".", ".."}.isdisjoint(pattern.split("/"))


def literal(name: str) -> str:
    """A pattern for exactly this name."""
    return re.sub(r"([*?\[])", r"[\1]", name)


def without_way_out(pattern: str) -> str:
    """Without the `../` that it begins with."""
    while pattern.startswith("../"):
        pattern = pattern.removeprefix("../")
    return pattern


def split(pattern: str) -> list[str]:
    """Plain text and wildcards in turn, beginning and ending with text, which may be empty."""
    return re.split(f"({_WILDCARD})", pattern)


def can_overlap(one: str, other: str) -> bool:
    """Whether some name matches both."""
    texts, others = split(one), split(other)
    can_start_alike = texts[0].startswith(others[0]) or others[0].startswith(texts[0])
    can_end_alike = texts[-1].endswith(others[-1]) or others[-1].endswith(texts[-1])
    if not (can_start_alike and can_end_alike):
        return False  # most pairs, and far quicker to tell
    left, right = _steps(one), _steps(other)
    seen, pending = set(), [(0, 0)]
    while pending:
        at_left, at_right = state = pending.pop()
        if state in seen:
            continue
        seen.add(state)
        step, its_step = left[at_left], right[at_right]
        if step in _SKIPS:
            pending += [(at_left + skip, at_right) for skip in _SKIPS[step]]
        if its_step in _SKIPS:
            pending += [(at_left, at_right + skip) for skip in _SKIPS[its_step]]
        if _share_a_character(step, its_step):
            pending.append((at_left + (0 if step in _REPEATS else 1), at_right + (0 if its_step in _REPEATS else 1)))
    return (len(left) - 1, len(right) - 1) in seen


def _steps(pattern: str) -> list[str]:
    """Its characters and wildcards, and "" for its end. `**/` is nothing, or else the `**` and `/` put after it."""
    steps: list[str] = []
    for step in re.findall(f"(?s){_WILDCARD}|.", pattern):
        steps += [step, "**", "/"] if step == "**/" else [step]
    return [*steps, ""]


@cache
def _share_a_character(step: str, other: str) -> bool:
    characters = step + other + (_ASCII if is_glob(step) and is_glob(other) else "")
    return any(matches(step, character) and matches(other, character) for character in characters)


def overlaps(patterns: Sequence[str], others: Sequence[str]) -> list[list[int]]:
    """For each pattern, the indexes of the others that can overlap it. Two in different folders are not compared."""
    exactly_in: dict[tuple[str, ...], list[int]] = {}
    anywhere_in: dict[tuple[str, ...], list[int]] = {}
    for index, folder in enumerate(map(_plain_folder, others)):
        exactly_in.setdefault(folder, []).append(index)
        for depth in range(len(folder) + 1):
            anywhere_in.setdefault(folder[:depth], []).append(index)
    found = []
    for pattern in patterns:
        folder = _plain_folder(pattern) if others else ()
        outer = [index for depth in range(len(folder)) for index in exactly_in.get(folder[:depth], ())]
        found.append(sorted(i for i in (*outer, *anywhere_in.get(folder, ())) if can_overlap(pattern, others[i])))
    return found


def _plain_folder(pattern: str) -> tuple[str, ...]:
    """The folders that it names before its first wildcard."""
    return tuple(split(pattern)[0].split("/")[:-1])


class GlobSet:
    """Finds the first of many globs that matches a name, without trying them all.

    Each glob is filed under its rarest piece of plain text, and is tried only on the names that contain that piece.
    """

    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = patterns
        pieces = [split(pattern)[::2] for pattern in patterns] if len(patterns) > _FEW else []
        frequency = Counter(piece for some in pieces for piece in set(some))
        self._by_piece: dict[str, list[int]] = {}
        for index, some in enumerate(pieces):
            rarest = min(some, key=lambda piece: (not piece, frequency[piece]))
            self._by_piece.setdefault(rarest, []).append(index)
        self._lengths = set(map(len, self._by_piece))
        self._endings = tuple({some[-1][-len(".json") :] for some in pieces})

    def first_match(self, name: str) -> int | None:
        """The glob's index."""
        return next((index for index in self._candidates(name) if matches(self._patterns[index], name)), None)

    def all_matches(self, name: str) -> list[int]:
        return [index for index in self._candidates(name) if matches(self._patterns[index], name)]

    def _candidates(self, name: str) -> Sequence[int]:
        if not self._by_piece:
            return range(len(self._patterns))
        if not name.endswith(self._endings):  # thousands of images and sounds are turned away here
            return []
        if len(self._by_piece) < len(self._lengths) * len(name):  # fewer pieces to look for than parts to look up
            return sorted(index for piece, indexes in self._by_piece.items() if piece in name for index in indexes)
        parts = {name[start : start + length] for length in self._lengths for start in range(len(name) - length + 1)}
        return sorted(index for part in parts for index in self._by_piece.get(part, ()))


def as_regex(pattern: str) -> str:
    return "".join(_wildcard(part) if index % 2 else re.escape(part) for index, part in enumerate(split(pattern)))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(as_regex(pattern), re.S)


def _wildcard(part: str) -> str:
    if part in _MEANINGS:
        return _MEANINGS[part]
    letters, negation = part[1:-1], ""
    if letters.startswith("!") and len(letters) > 1:
        letters, negation = letters[1:], "^/"
    return f"[{negation}{'-'.join(map(re.escape, letters.split('-')))}]"
