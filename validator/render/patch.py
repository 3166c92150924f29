"""A unified diff of two texts that have the same lines but for changes within them."""

import os
import re

from validator.model.wording import inert, printable

_CONTEXT = 2
_LONGEST = 2000


def patch(path: str, before: str, after: str) -> str:
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (before, after))
    hunks: list[range] = []
    for at in (at for at, (a, b) in enumerate(zip(old, new, strict=True)) if a != b):
        start = hunks.pop().start if hunks and hunks[-1].stop >= at - _CONTEXT else max(at - _CONTEXT, 0)
        hunks.append(range(start, min(at + _CONTEXT + 1, len(old))))
    name = printable(path.replace(os.sep, "/"))
    lines = [f"--- {name}\n", f"+++ {name}\n"]
    for hunk in hunks:
        lines.append(f"@@ -{hunk.start + 1},{len(hunk)} +{hunk.start + 1},{len(hunk)} @@\n")
        for at in hunk:
            if old[at] == new[at]:
                lines.append(_line(" ", old[at], 0))
            else:
                same = next((column for column, (a, b) in enumerate(zip(old[at], new[at], strict=False)) if a != b), 0)
                lines += [_line("-", old[at], same), _line("+", new[at], same)]
    return "".join(lines)


def _line(sign: str, line: str, focus: int) -> str:
    body = line.removesuffix("\n").removesuffix("\r") if line.endswith("\n") else line
    ending = line[len(body) :] or "\n\\ No newline at end of file\n"
    if len(body) > _LONGEST:
        body = f"...{body[max(focus - 60, 0) : focus + 60]}... (a long line, cut to its first change)"
    if body.startswith("\ufeff"):
        sign, body = sign + body[0], body[1:]
    return inert(sign + "\t".join(map(printable, body.split("\t")))) + ending
