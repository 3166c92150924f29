"""Merges three versions of one data file into our text, keeping each side's comments and spelling."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from validator.changes.merging import Add, Change, Counterparts, Drop, Labels, has_same_value, merge
from validator.changes.upgrading import upgraded
from validator.engine.contract.contract import Contract
from validator.engine.data.value import Value
from validator.engine.formats.json.copying import comments_in, is_written_alike, room_for_comments, text_of
from validator.engine.formats.source import SourceFile
from validator.engine.model.edits import Edit, Insert, Remove, SetValue, Splice, Verbatim
from validator.engine.model.text import Span
from validator.engine.model.values import Step, Steps, is_scalar


class MergedFile(NamedTuple):
    ours: SourceFile  # with each conflict settled our way
    theirs: SourceFile  # and their way
    conflicts: list[str]
    lost_comments: list[str]  # those that should have stayed, and that neither result has


def merge_data(
    contract: Contract, base: SourceFile | None, ours: SourceFile, theirs: SourceFile, labels: Labels
) -> MergedFile:
    base = upgraded(contract, base) if base else None
    ours, theirs = upgraded(contract, ours), upgraded(contract, theirs)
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

    def ours_with(changes: list[Change]) -> SourceFile:
        if not has_comments:
            return _edited(_edited(ours, retouches), _edits(changes))
        start = _edited(ours, [*retouches, *_comments_that_go(changes, removed=old_comments - their_comments)])
        changed = _edited(start, _edits(changes))
        return _edited(changed, list(_comments_that_come(changes, changed)))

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


def _edits(changes: Iterable[Change]) -> list[Edit]:
    edits: list[Edit] = []
    for change in changes:
        if isinstance(change, Drop):
            edits.append(Remove(change.at.steps))
        elif isinstance(change, Add):
            edits.append(Insert((*change.container.steps, change.step), Verbatim(_text(change.value))))
        else:
            edits.append(SetValue(change.at.steps, Verbatim(_text(change.value))))
    return edits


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


def _comments_that_come(changes: list[Change], changed: SourceFile) -> Iterator[Splice]:
    """Those about each added member, into the file that has it now."""
    for addition, steps in _places_of_additions(changes):
        for place, (_, text) in _comments_beside(addition.value).items():
            span, there = _comments_around(changed, steps).get(place, (None, ""))
            if span and not comments_in(there):
                yield Splice(*span, text)


def _places_of_additions(changes: list[Change]) -> Iterator[tuple[Add, Steps]]:
    """Where each stands once all the changes are made."""
    added: dict[Steps, list[Add]] = {}  # by their container
    dropped: dict[Steps, list[Step]] = {}
    for change in changes:
        if isinstance(change, Add):
            added.setdefault(change.container.steps, []).append(change)
        elif isinstance(change, Drop):
            dropped.setdefault(change.at.steps[:-1], []).append(change.at.steps[-1])
    step_of = attrgetter("step")
    for additions in added.values():
        additions.sort(key=step_of)
    for steps in dropped.values():
        steps.sort()

    def shifted(container: Steps, step: Step, added_before: int) -> Step:
        return step if isinstance(step, str) else step + added_before - bisect_left(dropped.get(container, []), step)

    for container, additions in added.items():
        way = []
        for depth, step in enumerate(container):
            outer = container[:depth]
            way.append(shifted(outer, step, added_before=bisect_right(added.get(outer, []), step, key=step_of)))
        for number, addition in enumerate(additions):
            yield addition, (*way, shifted(container, addition.step, added_before=number))
