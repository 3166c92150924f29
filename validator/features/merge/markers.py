"""Git's conflict markers: reading each side out of a text that has them, and writing a text with fewer."""

import re
from difflib import SequenceMatcher

from validator.changes.merging import Labels
from validator.engine.model.sequences import common_ends

_CONFLICT = re.compile(
    r"^<{7,} ?(?P<our_label>[^\r\n]*)\r?\n(?P<ours>.*?)"
    r"(?:^\|{7,}[^\n]*\n.*?)?"  # the ancestor's lines, in the `diff3` style
    r"^={7,}\r?\n(?P<theirs>.*?)^>{7,} ?(?P<their_label>[^\r\n]*)\r?\n?",
    re.M | re.S,
)
_MOST_TO_ALIGN = 20_000  # lines; beyond it, all between the first conflict and the last is one


def has_markers(text: str) -> bool:
    return re.search(r"^(?:<{7,}|>{7,})(?!\S)", text, re.M) is not None


def labels_in(text: str) -> Labels | None:
    found = _CONFLICT.search(text)
    has_both = found and found["our_label"] and found["their_label"]
    return Labels(found["our_label"], found["their_label"]) if found and has_both else None


def sides_of(text: str) -> tuple[str, str]:
    """The file with every conflict settled our way, and their way. Both have all that is outside the conflicts."""
    return _CONFLICT.sub(r"\g<ours>", text), _CONFLICT.sub(r"\g<theirs>", text)


def with_markers(ours: str, theirs: str, labels: Labels) -> str:
    newline = "\r\n" if "\r\n" in ours else "\n"
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (ours, theirs))
    head, tail = common_ends(old, new)
    own, other = old[head : len(old) - tail], new[head : len(new) - tail]
    blocks = [("replace", 0, len(own), 0, len(other))]
    if len(own) + len(other) <= _MOST_TO_ALIGN:
        blocks = list(SequenceMatcher(None, own, other).get_opcodes())
    parts = old[:head]
    for tag, start, stop, other_start, other_stop in blocks:
        if tag == "equal":
            parts += own[start:stop]
            continue
        first, second = (_ended("".join(lines), newline) for lines in (own[start:stop], other[other_start:other_stop]))
        parts += [f"<<<<<<< {labels.ours}{newline}", first, f"======={newline}"]
        parts += [second, f">>>>>>> {labels.theirs}{newline}"]
    return "".join([*parts, *old[len(old) - tail :]])


def _ended(lines: str, newline: str) -> str:
    return lines if lines.endswith("\n") or not lines else lines + newline
