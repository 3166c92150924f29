"""A unified diff of a file before and after its edits."""

import re
from codecs import BOM_UTF8
from difflib import SequenceMatcher
from typing import NamedTuple

from validator.engine.files.disk import with_slashes
from validator.engine.formats.source import SourceFile
from validator.engine.model.sequences import common_ends, common_head
from validator.engine.model.wording import inert, printable

_CONTEXT = 2  # lines
_LONGEST_LINE = 2000  # a longer one, as in a minified file, is cut to this much on either side of its first change:
_AROUND_A_CHANGE = 60
_MOST_TO_ALIGN = 4000  # lines; aligning takes quadratic time, so a longer stretch is shown as replaced whole


class _ChangedLines(NamedTuple):
    old: range
    new: range


def patch(before: SourceFile, after: SourceFile) -> str:
    old, new = _lines(before), _lines(after)
    name = printable(with_slashes(before.path))
    hunks: list[list[_ChangedLines]] = []
    for replacement in _replacements(old, new):
        if hunks and replacement.old.start - hunks[-1][-1].old.stop <= 2 * _CONTEXT:
            hunks[-1].append(replacement)
        else:
            hunks.append([replacement])
    return "".join([f"--- {name}\n", f"+++ {name}\n", *(_hunk(hunk, old, new) for hunk in hunks)])


def _lines(source: SourceFile) -> list[str]:
    mark = "\ufeff" if (source.raw or b"").startswith(BOM_UTF8) else ""
    return re.findall(r"[^\n]*\n|[^\n]+", mark + source.text.characters)


def _replacements(old: list[str], new: list[str]) -> list[_ChangedLines]:
    if len(old) == len(new):
        changed = (index for index in range(len(old)) if old[index] != new[index])
        return [_ChangedLines(range(index, index + 1), range(index, index + 1)) for index in changed]
    head, tail = common_ends(old, new)
    old_middle, new_middle = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(old_middle) + len(new_middle) > _MOST_TO_ALIGN:
        return [_ChangedLines(range(head, len(old) - tail), range(head, len(new) - tail))]
    return [
        _ChangedLines(range(head + old_start, head + old_stop), range(head + new_start, head + new_stop))
        for tag, old_start, old_stop, new_start, new_stop in SequenceMatcher(None, old_middle, new_middle).get_opcodes()
        if tag != "equal"
    ]


def _hunk(replacements: list[_ChangedLines], old: list[str], new: list[str]) -> str:
    first, last = replacements[0], replacements[-1]
    start, stop = max(first.old.start - _CONTEXT, 0), min(last.old.stop + _CONTEXT, len(old))
    new_start = first.new.start - (first.old.start - start)
    new_length = last.new.stop + (stop - last.old.stop) - new_start
    lines = [f"@@ -{start + 1 if old else 0},{stop - start} +{new_start + 1 if new else 0},{new_length} @@\n"]
    done = start
    for gone, came in replacements:
        lines += [_line(" ", line) for line in old[done : gone.start]]
        focus = common_head(old[gone.start], new[came.start]) if gone and came else 0
        lines += [_line("-", old[index], focus) for index in gone]
        lines += [_line("+", new[index], focus) for index in came]
        done = gone.stop
    return "".join([*lines, *(_line(" ", line) for line in old[done:stop])])


def _line(sign: str, line: str, focus: int = 0) -> str:
    body = line.removesuffix("\n").removesuffix("\r") if line.endswith("\n") else line
    ending = line[len(body) :] or "\n\\ No newline at end of file\n"
    if len(body) > _LONGEST_LINE:
        near = body[max(focus - _AROUND_A_CHANGE, 0) : focus + _AROUND_A_CHANGE]
        body = f"...{near}... (a long line, cut to its first change)"
    if body.startswith("\ufeff"):
        sign, body = sign + body[0], body[1:]
    return inert(sign + "\t".join(map(printable, body.split("\t")))) + ending
