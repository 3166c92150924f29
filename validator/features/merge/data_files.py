"""Merges three versions of one data file into our text, keeping each side's comments and spelling."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from uuid import uuid4

from validator.changes.likeness import leaves
from validator.changes.merging import Add, Change, Counterparts, Drop, Labels, has_same_value, merge
from validator.engine.contract.contract import Contract
from validator.engine.data.value import Value
from validator.engine.formats.json.copying import comments_in, is_written_alike, room_for_comments, text_of
from validator.engine.formats.json.dialect import COMMENT, STRING_OF_ANY_DIALECT
from validator.engine.formats.source import SourceFile
from validator.engine.model.edits import Edit, Insert, Remove, SetValue, Splice, Verbatim
from validator.engine.model.text import Span
from validator.engine.model.values import Steps, is_scalar
from validator.engine.model.wording import as_json


class MergedFile(NamedTuple):
    ours: SourceFile  # with each conflict settled our way
    theirs: SourceFile  # and their way
    conflicts: list[str]
    lost_comments: list[str]  # those that should have stayed, and that neither result has


def merge_data(
    contract: Contract, base: SourceFile | None, ours: SourceFile, theirs: SourceFile, labels: Labels
) -> MergedFile:
    if not contract.format.dialect.control_characters:  # with those, a line end may be a part of a text
        theirs = _with_line_ends_of(ours, theirs)
    old = Value.root(contract.document_of(base)) if base else None
    own, other = (Value.root(contract.document_of(source)) for source in (ours, theirs))
    merged = merge(old, own, other, labels, is_unchanged=_is_unchanged)

    # Neither comments nor spelling move a value, so the changes that follow still find theirs.
    shared = merged.shared if old is None else [Counterparts(old, own, other), *merged.shared]
    retouches: list[Edit] = list(_respellings(shared))
    old_comments, our_comments, their_comments = (_count_comments(source) for source in (base, ours, theirs))
    has_comments = bool(old_comments or our_comments or their_comments)
    if has_comments:
        retouches += _their_comments(shared)
    single = {one for one in old_comments if old_comments[one] == our_comments[one] == their_comments[one] == 1}

    def ours_with(changes: list[Change]) -> SourceFile:
        edits = list(map(_edit, changes))
        if not has_comments:
            return _edited(_edited(ours, retouches), edits)
        start = _edited(ours, [*retouches, *_comments_that_go(changes, removed=old_comments - their_comments)])
        changed = _edited(start, edits)
        changed = _edited(changed, list(_comments_that_come(changes, start, changed)))
        return _edited(changed, list(_repeats(changed, single)))

    our_way = ours_with(merged.changes)
    for_theirs = [change for conflict in merged.conflicts for change in conflict.for_theirs]
    their_way = ours_with([*merged.changes, *for_theirs]) if for_theirs else our_way
    wanted = (our_comments & their_comments) | ((our_comments | their_comments) - old_comments)
    lost = wanted.keys() - _count_comments(our_way).keys() - _count_comments(their_way).keys()
    return MergedFile(our_way, their_way, [conflict.message for conflict in merged.conflicts], sorted(lost))


def _with_line_ends_of(ours: SourceFile, theirs: SourceFile) -> SourceFile:
    text = theirs.text.characters.replace("\r\n", "\n")
    text = text.replace("\n", "\r\n") if "\r\n" in ours.text.characters else text
    return SourceFile(theirs.name, theirs.path, theirs.format, text.encode())


def _edited(source: SourceFile, edits: Sequence[Edit]) -> SourceFile:
    return source.edited(edits) if edits else source


def _text(value: Value) -> str:
    return text_of(value.document.source, value.steps)


def _is_unchanged(one: Value, other: Value) -> bool:
    return has_same_value(one, other) and is_written_alike(_text(one), _text(other))


def _edit(change: Change, text: str | None = None) -> Edit:
    if isinstance(change, Drop):
        return Remove(change.at.steps)
    value = Verbatim(text or _text(change.value))
    if isinstance(change, Add):
        return Insert((*change.container.steps, change.step), value)
    return SetValue(change.at.steps, value)


def _respellings(shared: list[Counterparts]) -> Iterator[Edit]:
    """As when they wrote `6.0` for `6`."""
    for old, own, other in shared:
        if is_scalar(old.value) and has_same_value(old, other) and _text(own) == _text(old) != _text(other):
            yield SetValue(own.steps, Verbatim(_text(other)))


def _count_comments(source: SourceFile | None) -> Counter[str]:
    return Counter(comments_in(source.text.characters) if source else ())


def _comments_around(source: SourceFile, steps: Steps) -> dict[str, tuple[Span, str]]:
    room = room_for_comments(source, steps)
    return {place: (span, source.text.characters[span.start : span.end]) for place, span in room.items()}


def _their_comments(shared: list[Counterparts]) -> Iterator[Splice]:
    """Wherever only they added, changed or removed one."""
    for versions in shared:
        old, own, other = (_comments_around(value.document.source, value.steps) for value in versions)
        for place in own.keys() & other.keys():
            (span, ours), (_, theirs) = own[place], other[place]
            before = comments_in(old[place][1]) if place in old else []
            if comments_in(ours) == before != comments_in(theirs):
                yield Splice(*span, theirs)


def _comments_beside(member: Value) -> dict[str, tuple[Span, str]]:
    """Those that are about a member, but outside its own text."""
    around = _comments_around(member.document.source, member.steps)
    return {place: around[place] for place in ("above", "after") if place in around and comments_in(around[place][1])}


def _comments_that_go(changes: list[Change], removed: Counter[str]) -> Iterator[Splice]:
    """Those about a member that they removed together with it, or moved."""
    going = set(removed)
    for change in changes:
        if isinstance(change, Add):
            going.update(*(comments_in(text) for _, text in _comments_beside(change.value).values()))
    for change in changes:
        if isinstance(change, Drop):
            for span, text in _comments_beside(change.at).values():
                if going.issuperset(comments_in(text)):
                    last_line = text[len(text.rstrip()) :]  # the line end and indentation before the member
                    yield Splice(*span, last_line)


def _comments_that_come(changes: list[Change], start: SourceFile, changed: SourceFile) -> Iterator[Splice]:
    """Those about each added member. To find where those stand now, the changes are made again with stand-ins."""
    stand_ins = {uuid4().hex: one for one in changes if isinstance(one, Add) and _comments_beside(one.value)}
    if not stand_ins:
        return
    texts = {id(addition): as_json(name) for name, addition in stand_ins.items()}
    marked = start.edited([_edit(change, texts.get(id(change))) for change in changes])
    for steps, leaf in leaves(marked.data):
        if isinstance(leaf, str) and leaf in stand_ins:
            for place, (_, text) in _comments_beside(stand_ins[leaf].value).items():
                span, there = _comments_around(changed, steps).get(place, (None, ""))
                if span and not comments_in(there):
                    yield Splice(*span, text)


def _repeats(source: SourceFile, single: set[str]) -> Iterator[Splice]:
    """Removes the later copies of these comments, as of a heading under which both sides added something."""
    text, seen = source.text.characters, set()
    for found in re.finditer(rf"{STRING_OF_ANY_DIALECT}|(?:\r?\n)?(?P<comment>[ \t]*+(?:{COMMENT}))", text):
        for comment in single.intersection(comments_in(found["comment"] or "")):
            ends_its_line = text.startswith(("\r", "\n"), found.end())
            if comment in seen:
                yield Splice(found.start() if ends_its_line else found.start("comment"), found.end(), "")
            seen.add(comment)
