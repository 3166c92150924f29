"""Works out what each file on which git stopped should hold. It writes nothing."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from validator.changes.equality import is_same
from validator.changes.merging import Labels
from validator.changes.upgrading import upgraded, with_upgraded_files
from validator.engine.files.disk import DISK
from validator.engine.files.folder import name_within
from validator.engine.formats.decoding import decode, encode_like
from validator.engine.formats.format import FileFormat
from validator.engine.formats.json.parser import STRICT_JSON
from validator.engine.formats.names import is_json_name
from validator.engine.formats.source import SourceFile
from validator.engine.keywords.was import WAS, every_former_key
from validator.engine.model.wording import as_json, code
from validator.features.merge.data_files import MergedFile, merge_data
from validator.features.merge.markers import has_markers, sides_of, with_markers
from validator.features.merge.stored_files import merge_stored
from validator.features.merge.unmerged import Unmerged, Versions, text_in
from validator.project import snapshot
from validator.project.project import Project
from validator.project.setup import file_identity
from validator.project.stored import CHANGES_FORM


class Resolution(NamedTuple):
    file: Unmerged
    before: bytes | None = None
    content: bytes | None = None  # none if it stays as it is
    settled: SourceFile | None = None  # with anything that is left settled our way, so that the rest can be checked
    left: tuple[str, ...] = ()  # to people
    is_done_by_hand: bool = False


# Takes the base, our version and theirs.
_Merger = Callable[[SourceFile | None, SourceFile, SourceFile, Labels], MergedFile]


class _CannotMerge(Exception):
    """Its arguments say why a whole file is left to people."""


def resolve_all(files: list[Unmerged], project: Project) -> list[Resolution]:
    project = project.with_files({})  # so that no other file is parsed twice
    in_data = [file for file in files if file.is_on_both_sides and _data_name(file.path, project)]
    return [_resolve(file, _merging_of(file.path, project, in_data)) for file in files]


def _resolve(file: Unmerged, merging: "_Merging | None") -> Resolution:
    content = DISK.read(file.path)
    if not file.is_on_both_sides:
        return Resolution(file, left=("one side removed or renamed this file, and the other changed it",))
    if merging is None or not isinstance(content, bytes):
        return Resolution(file, left=("it is none of the game's data files",))
    versions, labels = file.versions, file.labels(content)
    is_untouched = file.is_as_git_left_it(content)
    if not is_untouched and not has_markers(text_in(content)):
        return Resolution(file, is_done_by_hand=True)
    try:
        if is_untouched:
            merged = merging.from_both(versions, content, labels)
        else:
            merging.require_faithful_markers(versions, file.merged_by_lines(), labels)
            merged = merging.from_markers(versions, content, labels)
    except _CannotMerge as cause:
        return Resolution(file, left=cause.args)
    if merged.lost_comments:
        comment = code(merged.lost_comments[0])
        loss = f"the comment {comment} would be lost; move it out of the conflict, and run this again"
        return Resolution(file, left=(*merged.conflicts, loss))
    raw = merged.ours.raw or b""
    if merged.conflicts and merged.theirs.raw == raw:  # markers would show nothing
        return Resolution(file, settled=merged.ours, left=tuple(merged.conflicts))
    if merged.conflicts:
        raw = encode_like(raw, with_markers(merged.ours.text.characters, merged.theirs.text.characters, labels))
    return Resolution(file, before=content, content=raw, settled=merged.ours, left=tuple(merged.conflicts))


class _Merging(NamedTuple):
    """How one file is read and merged."""

    name: str
    path: str
    format: FileFormat
    merger: _Merger

    def from_both(self, versions: Versions, content: bytes, labels: Labels) -> MergedFile:
        """Git's own result also has their layout, so that is the better start if it gives the same values."""
        exact = self._merge(versions, labels)
        if not has_markers(text_in(content)):
            return exact
        try:
            by_lines = self.from_markers(versions, content, labels)
        except _CannotMerge:
            return exact
        is_as_good = _agree(by_lines, exact) and not by_lines.lost_comments
        return by_lines._replace(conflicts=exact.conflicts) if is_as_good else exact

    def require_faithful_markers(self, versions: Versions, by_git: bytes, labels: Labels) -> None:
        """Between markers, each side also has some of the other's changes, and that can pair elements differently.

        So they are trusted only if, before anyone touched them, both git's and ours would give what the versions give.
        """
        try:
            exact = self._merge(versions, labels)
        except _CannotMerge:
            return  # someone may have mended by hand what could not be read
        by_us = with_markers(exact.ours.text.characters, exact.theirs.text.characters, labels).encode()
        for content in (by_git, by_us):
            try:
                is_faithful = _agree(self.from_markers(versions, content, labels), exact)
            except _CannotMerge:
                continue
            if not is_faithful:
                raise _CannotMerge(*exact.conflicts, "whatever is still marked can only be resolved by hand")

    def from_markers(self, versions: Versions, content: bytes, labels: Labels) -> MergedFile:
        """What stands outside the markers is in both sides, so what someone has resolved by hand is kept."""
        text = decode(content)
        if not isinstance(text, str):
            raise _CannotMerge(text.faults[0].message)
        ours, theirs = (encode_like(content, side) for side in sides_of(text))
        try:
            return self._merge(Versions(versions.base, ours, theirs), labels)
        except _CannotMerge as cause:
            raise _CannotMerge(f"someone has begun to resolve it by hand, and {cause}") from None

    def _merge(self, versions: Versions, labels: Labels) -> MergedFile:
        base = None if versions.base is None else self._parse(versions.base, "the common ancestor")
        ours, theirs = self._parse(versions.ours, labels.ours), self._parse(versions.theirs, labels.theirs)
        try:
            return self.merger(base, ours, theirs, labels)
        except ValueError as error:
            raise _CannotMerge(f"one side cannot be used: {error}") from None

    def _parse(self, raw: bytes, side: str) -> SourceFile:
        source = SourceFile(self.name, self.path, self.format, raw)
        if source.faults:
            raise _CannotMerge(f"the version from {side} cannot be read: {source.faults[0].message}")
        return source


def _agree(one: MergedFile, other: MergedFile) -> bool:
    have_same_values = is_same(one.ours.data, other.ours.data) and is_same(one.theirs.data, other.theirs.data)
    return have_same_values and bool(one.conflicts) == bool(other.conflicts)


def _merging_of(path: str, project: Project, in_data: list[Unmerged]) -> _Merging | None:
    setup, contract = project.setup, project.contract
    for stored, form in ((setup.snapshot_file, snapshot.FORM), (setup.accepted_file, CHANGES_FORM)):
        if file_identity(stored) == file_identity(path):
            return _Merging(os.path.basename(path), path, STRICT_JSON, partial(merge_stored, form))
    if name := _data_name(path, project):
        return _Merging(name, path, contract.format, partial(_merge_with_todays_keys, project, in_data))
    return None


def _data_name(path: str, project: Project) -> str | None:
    real = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
    for folder in (*project.mod_folders, project.setup.data_folder):
        name = name_within(os.path.realpath(folder), real)
        if name and (project.contract.files.of(name) or is_json_name(name)):
            return name
    return None


def _merge_with_todays_keys(
    project: Project,
    unmerged: list[Unmerged],
    base: SourceFile | None,
    ours: SourceFile,
    theirs: SourceFile,
    labels: Labels,
) -> MergedFile:
    if WAS in project.contract.schemas.keywords:
        if base:
            base = _upgraded(base, project, {file.path: file.versions.base for file in unmerged})
        ours = _upgraded(ours, project, {file.path: file.versions.ours for file in unmerged})
        theirs = _upgraded(theirs, project, {file.path: file.versions.theirs for file in unmerged})
    return merge_data(project.contract, base, ours, theirs, labels)


def _upgraded(source: SourceFile, project: Project, its_side: Mapping[str, bytes | None]) -> SourceFile:
    """A child or a patch may have the key that chooses its branch from another file, on which git stopped too."""
    contract = project.contract
    alone = upgraded(contract, source)
    text = as_json(alone.data)
    if not any(as_json(key) in text for key in every_former_key(contract.schemas.library.nodes)):
        return alone  # to read all the data for each of 40 files took ten times as long
    sources = project.with_files({**its_side, source.path: source}).read(needs_outside=False)
    for after in with_upgraded_files(contract, sources).files:
        if file_identity(after.path) == file_identity(source.path):
            return after
    return alone  # that side's manifest does not list it
