"""Merges three versions of one data file into our text, keeping each side's comments and spelling."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from validator.changes.merging import Add, Change, Counterparts, Drop, Labels, Merged, has_same_value, merge
from validator.engine.contract.contract import Contract
from validator.engine.data.value import Value
from validator.engine.formats.json.copying import comments_in, is_written_alike, room_for_comments, text_of
from validator.engine.formats.source import SourceFile
from validator.engine.model.edits import Edit, Insert, Remove, SetValue, Splice, Verbatim
from validator.engine.model.text import Span
from validator.engine.model.values import is_scalar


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
    edits: list[Edit] = list(_respellings(shared))
    old_comments, our_comments, their_comments = (_count_comments(source) for source in (base, ours, theirs))
    if old_comments or their_comments:
        edits += [*_their_comments(shared), *_comments_that_go(merged, old_comments - their_comments)]
    start = ours.edited(edits) if edits else ours

    our_way = start.edited(_edits(merged.changes))
    for_theirs = [change for conflict in merged.conflicts for change in conflict.for_theirs]
    their_way = start.edited(_edits([*merged.changes, *for_theirs])) if for_theirs else our_way
    wanted = (our_comments & their_comments) | ((our_comments | their_comments) - old_comments)
    lost = wanted.keys() - _count_comments(our_way).keys() - _count_comments(their_way).keys()
    return MergedFile(our_way, their_way, [conflict.message for conflict in merged.conflicts], sorted(lost))


def _with_line_ends_of(ours: SourceFile, theirs: SourceFile) -> SourceFile:
    text = theirs.text.characters.replace("\r\n", "\n")
    text = text.replace("\n", "\r\n") if "\r\n" in ours.text.characters else text
    return SourceFile(theirs.name, theirs.path, theirs.format, text.encode())


def _text(value: Value, with_comments_above: bool = False) -> str:
    return text_of(value.document.source, value.steps, with_comments_above)


def _is_unchanged(one: Value, other: Value) -> bool:
    return has_same_value(one, other) and is_written_alike(_text(one), _text(other))


def _edits(changes: Iterable[Change]) -> list[Edit]:
    edits: list[Edit] = []
    for change in changes:
        if isinstance(change, Drop):
            edits.append(Remove(change.at.steps))
        elif isinstance(change, Add):
            text = _text(change.value, with_comments_above=True)
            edits.append(Insert((*change.container.steps, change.step), Verbatim(text)))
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


def _comments_around(value: Value) -> dict[str, tuple[Span, str]]:
    source = value.document.source
    room = room_for_comments(source, value.steps)
    return {place: (span, source.text.characters[span.start : span.end]) for place, span in room.items()}


def _their_comments(shared: list[Counterparts]) -> Iterator[Splice]:
    """Wherever only they added, changed or removed one."""
    for versions in shared:
        old, own, other = map(_comments_around, versions)
        for place in own.keys() & other.keys():
            (span, ours), (_, theirs) = own[place], other[place]
            before = comments_in(old[place][1]) if place in old else []
            if comments_in(ours) == before != comments_in(theirs):
                yield Splice(*span, theirs)


def _comments_that_go(merged: Merged, removed: Counter[str]) -> Iterator[Splice]:
    """Those about a member that they removed together with it, or moved."""
    added = {
        comment for edit in merged.changes if isinstance(edit, Add) for comment in comments_in(_text(edit.value, True))
    }
    for change in merged.changes:
        if not isinstance(change, Drop):
            continue
        around = _comments_around(change.at)
        for span, text in (around[place] for place in ("above", "after") if place in around):
            comments = comments_in(text)
            if comments and all(comment in removed or comment in added for comment in comments):
                last_line = text[len(text.rstrip()) :]  # the line end and indentation before the member
                yield Splice(*span, last_line)
