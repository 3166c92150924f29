"""Turns edits into splices of a JSON text. Comments stay, unless they are inside a value that goes."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from validator.engine.formats.json.dialect import COMMENT
from validator.engine.formats.json.json5 import Translation
from validator.engine.formats.json.spans import JsonSpans
from validator.engine.formats.json.style import Style
from validator.engine.model.edits import Edit, Insert, Remove, RenameKey, SetValue, Splice
from validator.engine.model.values import Step, Steps, is_scalar

_UP_TO_COMMA = re.compile(rf"(?:\s++|{COMMENT})*+,")
_REST_OF_LINE = re.compile(rf"(?:[ \t]*+(?:{COMMENT}))*+[ \t]*+(?=[\r\n])")
_SPACES = re.compile(r"[ \t]*")


def splices_for(spans: JsonSpans, edits: Sequence[Edit], translation: Translation | None) -> list[Splice]:
    """Raises LookupError for an edit whose steps lead to nothing."""

    def in_file(splice: Splice) -> Splice:
        return translation.original_splice(splice) if translation else splice

    def replacing(start: int, text: str) -> Splice:
        return in_file(Splice(start, spans.end_of(start), text))

    style = Style(spans, translation)
    splices: list[Splice] = []
    by_container: dict[Steps, list[Insert | Remove]] = {}
    for edit in edits:
        if isinstance(edit, Splice):
            splices.append(edit)
        elif isinstance(edit, RenameKey):
            start = spans.member_at(edit.steps).key_start
            splices.append(replacing(start, style.key(edit.key, like=start)))
            if edit.value is not None:
                splices.append(replacing(spans.member_at(edit.steps).start, edit.value.text))
        elif isinstance(edit, SetValue):
            start = spans.member_at(edit.steps).start
            indent = "" if is_scalar(edit.value) else style.line_indent(start)
            splices.append(replacing(start, style.value(edit.value, start, indent)))
        else:
            by_container.setdefault(edit.steps[:-1], []).append(edit)
    for steps, its_edits in by_container.items():
        splices += map(in_file, _Container(spans, style, spans.member_at(steps).start).splices(its_edits))
    return splices


class _MemberExtent(NamedTuple):
    step: Step
    start: int  # of its key, if it has one
    value_start: int
    end: int
    comma: int | None  # the offset of the comma after it

    @property
    def end_with_comma(self) -> int:
        return self.end if self.comma is None else self.comma + 1


class _Container:
    """An array or object that gains or loses members, which is where commas and line ends need care."""

    def __init__(self, spans: JsonSpans, style: Style, start: int) -> None:
        if spans.plain[start] not in "[{":
            raise LookupError("this is no list or object")
        self.spans = spans
        self.style = style
        self.start = start
        self.text = spans.text.characters
        self.members = []
        for member in spans.members(start):
            end = spans.end_of(member.start)
            gap = _UP_TO_COMMA.match(self.text, end)
            comma = gap.end() - 1 if gap else None
            self.members.append(
                _MemberExtent(step=member.step, start=member.key_start, value_start=member.start, end=end, comma=comma)
            )
        self.has_trailing_comma = bool(self.members) and self.members[-1].comma is not None

    def splices(self, edits: list[Insert | Remove]) -> Iterator[Splice]:
        removed = {edit.steps[-1] for edit in edits if isinstance(edit, Remove)}
        inserts = [edit for edit in edits if isinstance(edit, Insert)]
        self._require_places(removed, inserts)
        kept = [member for member in self.members if member.step not in removed]
        if not kept:
            yield from self._refill(inserts)
            return
        yield from self._remove(removed)
        waiting: dict[Step, list[Insert]] = {}
        for insert in inserts:
            waiting.setdefault(insert.steps[-1], []).append(insert)
        due: list[Insert] = []
        for member in self.members:
            if isinstance(member.step, int):
                due += waiting.pop(member.step, [])
            if member.step not in removed:
                yield from (self._insert_before(member, insert) for insert in due)
                due = []
        yield from self._finish(kept[-1], due + [insert for some in waiting.values() for insert in some])

    def _require_places(self, removed: set[Step], inserts: list[Insert]) -> None:
        steps = {member.step for member in self.members}
        is_object = self.text[self.start] == "{"
        if absent := removed - steps:
            raise LookupError(absent.pop())
        for step in (insert.steps[-1] for insert in inserts):
            is_free_key = isinstance(step, str) and (step not in steps or step in removed)
            is_index = isinstance(step, int) and 0 <= step <= len(self.members)
            if not (is_free_key if is_object else is_index):
                raise LookupError(step)

    def _remove(self, removed: set[Step]) -> Iterator[Splice]:
        """Neighbours go together, unless a comment stands between them."""
        runs: list[list[_MemberExtent]] = []
        for member in self.members:
            if member.step not in removed:
                continue
            if runs and self.text[runs[-1][-1].end : member.start].strip() in ("", ","):
                runs[-1].append(member)
            else:
                runs.append([member])
        for run in runs:
            yield from self._remove_run(run)

    def _remove_run(self, run: list[_MemberExtent]) -> Iterator[Splice]:
        start, end, comma = run[0].start, run[-1].end, run[-1].comma
        if comma is not None and self.text[end:comma].strip():
            yield Splice(comma, comma + 1, "")
        elif comma is not None:
            end = comma + 1
        after_spaces = self._skip_spaces(end)
        leads = run[0] is self.members[0] or self.style.begins_a_line(start)
        if leads and self.text[after_spaces] not in "\r\n":
            end = after_spaces  # what follows takes its place on the line
        else:
            while self.text[start - 1].isspace():
                start -= 1
        yield Splice(start, end, "")

    def _insert_before(self, member: _MemberExtent, insert: Insert) -> Splice:
        text = self._written(insert, member) + "," + self._separator(member)
        start = member.start
        if self.style.begins_a_line(start):
            start = self._above_its_comments(start)
        return Splice(start, start, text)

    def _above_its_comments(self, start: int) -> int:
        """Comments on the lines above a member are about that member, so a new one does not come between them."""
        line_end = _REST_OF_LINE.match(self.text, self.spans.gap_before(start), start)
        if line_end is None:
            return start
        return start - len(self.text[line_end.end() : start].lstrip())

    def _finish(self, last: _MemberExtent, appended: list[Insert]) -> Iterator[Splice]:
        """Appends after the last member that stays, and leaves the last comma as the container had it."""
        if not appended:
            if last.comma is not None and not self.has_trailing_comma:
                yield Splice(last.comma, last.comma + 1, "")
            return
        if last.comma is None:
            yield Splice(last.end, last.end, ",")
        separator = self._separator(last)
        text = ",".join(separator + self._written(insert, last) for insert in appended)
        if self.has_trailing_comma:
            text += ","
        offset = last.end_with_comma
        if self.style.begins_a_line(last.start) and (line_end := _REST_OF_LINE.match(self.text, offset)):
            offset = line_end.end()  # a comment at the end of the line stays with its member
        yield Splice(offset, offset, text)

    def _refill(self, inserts: list[Insert]) -> Iterator[Splice]:
        """For a container that keeps none of its members."""
        inside, closing = self.start + 1, self.spans.end_of(self.start) - 1
        if self.members and inserts:
            first = self.members[0]
            text = f",{self._separator(first)}".join(self._written(insert, first) for insert in inserts)
            yield Splice(first.start, first.end, text)
            if first.comma is not None and not self.has_trailing_comma:
                yield Splice(first.comma, first.comma + 1, "")
            yield from self._remove({member.step for member in self.members[1:]})
        elif not self._has_comments(inside, closing):
            yield Splice(inside, closing, self._first_members(inserts))
        elif inserts:
            yield Splice(inside, inside, self._first_members(inserts))
        else:
            yield from self._remove({member.step for member in self.members})

    def _first_members(self, inserts: list[Insert]) -> str:
        style, indent = self.style, self.style.line_indent(self.start)
        if not style.takes_lines([insert.value for insert in inserts]):
            members = (style.member(insert.steps[-1], insert.value, None, indent) for insert in inserts)
            return f",{style.after_comma}".join(members)
        inner = indent + style.indent_step
        lines = (style.newline + inner + style.member(new.steps[-1], new.value, None, inner) for new in inserts)
        return ",".join(lines) + style.newline + indent

    def _has_comments(self, inside: int, closing: int) -> bool:
        starts = [inside, *(member.end for member in self.members)]
        ends = [*(member.start for member in self.members), closing]
        return any("/" in self.text[start:end] for start, end in zip(starts, ends, strict=True))

    def _written(self, insert: Insert, neighbour: _MemberExtent) -> str:
        indent = self.style.line_indent(neighbour.start)
        return self.style.member(insert.steps[-1], insert.value, neighbour.value_start, indent)

    def _separator(self, neighbour: _MemberExtent) -> str:
        if self.style.begins_a_line(neighbour.start):
            return self.style.newline + self.style.line_indent(neighbour.start)
        return self.style.after_comma

    def _skip_spaces(self, offset: int) -> int:
        spaces = _SPACES.match(self.text, offset)
        assert spaces
        return spaces.end()
