"""Works out what each file on which git stopped should hold. It writes nothing."""

import os
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from validator.changes.equality import is_same
from validator.changes.merging import Merge
from validator.engine.data.value import Value
from validator.engine.files.disk import DISK
from validator.engine.files.folder import name_within
from validator.engine.formats.decoding import encode_like
from validator.engine.formats.format import FileFormat
from validator.engine.formats.json.copying import comments_in
from validator.engine.formats.json.parser import STRICT_JSON
from validator.engine.formats.source import SourceFile
from validator.engine.model.wording import code
from validator.features.merge.markers import has_markers, sides_of, with_markers
from validator.features.merge.records import merged_entries
from validator.features.merge.unmerged import Unmerged, Versions
from validator.project import snapshot
from validator.project.outputs import file_identity
from validator.project.project import Project
from validator.project.stored import CHANGES_FORM, StoredForm, check_stored, stored_text


class Resolution(NamedTuple):
    file: Unmerged
    before: bytes | None = None
    content: bytes | None = None  # none if it stays as it is
    settled: SourceFile | None = None  # with anything that is left settled our way, so that the rest can be checked
    left: tuple[str, ...] = ()  # to people
    is_done_by_hand: bool = False


class _Merged(NamedTuple):
    ours: SourceFile  # with each conflict settled our way
    theirs: SourceFile  # and their way
    conflicts: list[str]
    can_be_marked: bool  # markers between the two would show the conflicts, and nothing that only one side changed
    lost_comments: list[str]  # new ones, which neither result has


class _CannotMerge(Exception):
    """Why a whole file is left to people."""


def resolve(file: Unmerged, project: Project) -> Resolution:
    merge, content = _merger_for(file.path, project), DISK.read(file.path)
    if not file.is_on_both_sides:
        return Resolution(file, left=("one side removed or renamed this file, and the other changed it",))
    if merge is None or not isinstance(content, bytes):
        return Resolution(file, left=("it is none of the game's data files",))
    versions = file.versions()
    is_untouched = file.is_as_git_left_it(content, versions)
    if not is_untouched and not has_markers(content):
        return Resolution(file, is_done_by_hand=True)
    try:
        merged = _from_both(merge, versions, content) if is_untouched else _from_markers(merge, versions, content)
    except _CannotMerge as cause:
        return Resolution(file, left=(str(cause),))
    for comment in merged.lost_comments:
        loss = f"the new comment {code(comment)} would be lost; move it out of the conflict, and run this again"
        return Resolution(file, left=(*merged.conflicts, loss))
    raw = merged.ours.raw or b""
    if merged.conflicts and not merged.can_be_marked:
        return Resolution(file, settled=merged.ours, left=tuple(merged.conflicts))
    if merged.conflicts:
        raw = encode_like(raw, with_markers(merged.ours.text.characters, merged.theirs.text.characters))
    return Resolution(file, before=content, content=raw, settled=merged.ours, left=tuple(merged.conflicts))


def _from_markers(merge: Callable[[Versions], _Merged], versions: Versions, content: bytes) -> _Merged:
    """What stands outside the markers is in both sides, so what someone has resolved by hand is kept."""
    try:
        return merge(Versions(versions.base, *sides_of(content)))
    except _CannotMerge as cause:
        raise _CannotMerge(f"someone has begun to resolve it by hand, and {cause}") from None


def _from_both(merge: Callable[[Versions], _Merged], versions: Versions, content: bytes) -> _Merged:
    """Git's own result also has their comments and layout, so that is the better start if it gives the same values."""
    exact = merge(versions)
    try:
        by_lines = _from_markers(merge, versions, content) if has_markers(content) else exact
    except _CannotMerge:
        return exact
    agree = is_same(by_lines.ours.data, exact.ours.data) and is_same(by_lines.theirs.data, exact.theirs.data)
    return by_lines if agree else exact


def _merger_for(path: str, project: Project) -> Callable[[Versions], _Merged] | None:
    setup = project.setup
    for stored, form in ((setup.snapshot_file, snapshot.FORM), (setup.accepted_file, CHANGES_FORM)):
        if file_identity(stored) == file_identity(path):
            return partial(_merge_stored, path, form)
    real = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
    for folder in (*project.mod_folders, setup.data_folder):
        name = name_within(os.path.realpath(folder), real)
        if name and (project.contract.files.of(name) or name.endswith(".json")):
            return partial(_merge_data, name, path, project)
    return None


def _parsed(versions: Versions, name: str, path: str, format: FileFormat) -> list[SourceFile | None]:
    sources = [None if raw is None else SourceFile(name, path, format, raw) for raw in versions]
    for side, source in zip(("the common ancestor's", "our", "their"), sources, strict=True):
        if source and source.faults:
            raise _CannotMerge(f"{side} side cannot be read: {source.faults[0].message}")
    return sources


def _merge_data(name: str, path: str, project: Project, versions: Versions) -> _Merged:
    base, ours, theirs = _parsed(versions, name, path, project.contract.format)
    assert ours and theirs
    if not project.contract.format.dialect.control_characters:  # with those, a line end may be a part of a text
        theirs = _with_line_ends_of(ours, theirs)
    own, other = (Value.root(project.contract.document_of(source)) for source in (ours, theirs))
    merge = Merge(Value.root(project.contract.document_of(base)) if base else None, own, other)
    our_way = ours.edited(merge.edits)
    for_theirs = [conflict.for_theirs for conflict in merge.conflicts]
    their_way = ours.edited([*merge.edits, *for_theirs]) if for_theirs else our_way
    written = (Counter(comments_in(ours)) | Counter(comments_in(theirs))) - Counter(comments_in(base) if base else ())
    lost = written - (Counter(comments_in(our_way)) | Counter(comments_in(their_way)))
    return _Merged(
        our_way,
        their_way,
        [conflict.message for conflict in merge.conflicts],
        can_be_marked=not any(conflict.is_whole for conflict in merge.conflicts),
        lost_comments=list(lost),
    )


def _with_line_ends_of(ours: SourceFile, theirs: SourceFile) -> SourceFile:
    text = theirs.text.characters.replace("\r\n", "\n")
    text = text.replace("\n", "\r\n") if "\r\n" in ours.text.characters else text
    return SourceFile(theirs.name, theirs.path, theirs.format, text.encode())


def _merge_stored(path: str, form: StoredForm, versions: Versions) -> _Merged:
    base, ours, theirs = sources = _parsed(versions, os.path.basename(path), path, STRICT_JSON)
    assert ours and theirs
    try:
        for source in filter(None, sources):
            check_stored(source, form)
    except ValueError as error:
        raise _CannotMerge(f"one side cannot be used: {error}") from None
    conflicts: list[str] = []
    lists = {}
    for key in form.lists:
        before = base.data.get(key, []) if base else []
        lists[key] = merged_entries(before, ours.data.get(key, []), theirs.data.get(key, []), conflicts)
    merged = SourceFile(os.path.basename(path), path, STRICT_JSON, stored_text(form, lists, like=ours))
    return _Merged(merged, merged, conflicts, can_be_marked=False, lost_comments=[])
