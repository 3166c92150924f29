"""Plans the fixes that have exactly one right answer. It writes nothing."""

from collections.abc import Hashable
from typing import NamedTuple

from validator.engine.data.index import Index
from validator.engine.data.table_settings import can_be_id
from validator.engine.formats.json.parser import JsonFormat
from validator.engine.formats.json.syntax import misquoted_from
from validator.engine.formats.source import SourceFile
from validator.engine.model.edits import Edit, Insert, RenameKey, Splice
from validator.engine.model.findings import Finding, Location
from validator.engine.model.text import Span
from validator.project.project import Project
from validator.project.setup import file_identity


class AppliedFix(NamedTuple):
    at: Location
    text: str  # what stands there now


class Repair(NamedTuple):
    before: SourceFile
    after: SourceFile
    corrections: list[AppliedFix]


def plan_repairs(project: Project) -> list[Repair]:
    """One fix can uncover another, as in a file that did not parse, so this repeats until none is left."""
    repairs: dict[Hashable, Repair] = {}  # by the file's identity
    seen: set[tuple[Hashable, str | None]] = set()  # two schemas could pull one value to and fro
    is_done = False
    while not is_done:
        is_done = True
        fixed = project.with_files({repair.after.path: repair.after for repair in repairs.values()})
        for file, (old, edits) in _safe_edits(fixed).items():
            seen.add((file, old.sha256))
            new, corrections = _apply(old, edits)
            if (file, new.sha256) not in seen:
                earlier = repairs.get(file, Repair(before=old, after=old, corrections=[]))
                repairs[file] = earlier._replace(after=new, corrections=earlier.corrections + corrections)
                is_done = False
    return list(repairs.values())


def may_fix_unasked(finding: Finding, project: Project) -> bool:
    """Whether its first fix is the only right one, and ours to make."""
    if not (finding.fixes and finding.fixes[0].is_safe):
        return False
    # Shipped data must not be bent to fit an id that only a later layer has.
    follows_a_later_layer = any(other.layer > finding.at.layer for other in finding.related)
    return not follows_a_later_layer and project.may_change(finding.at.path)


def _safe_edits(project: Project) -> dict[Hashable, tuple[SourceFile, list[Edit]]]:
    """By the file's identity. One with two names gets those of the first now, and any others in the next round."""
    validation = project.validate_without_rules()
    by_path: dict[str, dict[object, Edit]] = {}
    findings = (*validation.report.findings, *validation.report.upcoming)
    fixable = [finding for finding in findings if may_fix_unasked(finding, project)]
    for finding in _parents_first(fixable, validation.index):
        edit = finding.fixes[0].edit
        place = edit.start if isinstance(edit, Splice) else (type(edit), edit.steps)
        by_path.setdefault(finding.at.path, {}).setdefault(place, edit)
    read = validation.dataset.sources
    sources = {source.path: source for source in (*read.text_files, *read.files)}
    by_file: dict[Hashable, tuple[SourceFile, list[Edit]]] = {}
    for path, edits in by_path.items():
        by_file.setdefault(file_identity(path), (sources[path], list(edits.values())))
    return by_file


def _parents_first(fixable: list[Finding], index: Index) -> list[Finding]:
    """A child waits for the defaults that its parent gets, so that it inherits them and has no copy of its own."""
    gaining = {one.at.subject.nearest_entry for one in fixable if isinstance(one.fixes[0].edit, Insert)}

    def waits(finding: Finding) -> bool:
        key = finding.at.subject.nearest_entry
        if key is None or not isinstance(finding.fixes[0].edit, Insert):
            return False
        entry, parent_key = index.get(key), index.settings[key.table].parent_key
        if entry is None or parent_key is None or not isinstance(entry.record.value, dict):
            return False
        parent = index.resolve(entry.record[parent_key]) if can_be_id(entry.record.value.get(parent_key)) else None
        return parent is not None and parent.key != key and parent.key in gaining

    return [finding for finding in fixable if not waits(finding)]


def _apply(source: SourceFile, edits: list[Edit]) -> tuple[SourceFile, list[AppliedFix]]:
    if isinstance(first := edits[0], Splice) and isinstance(source.format, JsonFormat):
        # Wrong quotes, at the first of which the parser stopped.
        edits = [*misquoted_from(source.text.characters, first.start, source.format.dialect)] or edits
    edits = _without_clashes(edits)
    splices = source.layout.splices(edits)
    fixed = source.edited(splices)
    if fixed.faults and not source.faults:
        return source, []
    if any(isinstance(edit, Insert) for edit in edits):  # the comma before a new member is no fix of its own
        splices = [one for one in splices if one.start != one.end or one.text.strip() != ","]
    return fixed, [AppliedFix(source.locate_span(Span(start, end)), text) for start, end, text in splices]


def _without_clashes(edits: list[Edit]) -> list[Edit]:
    """Of two keys that would become the same one, only a person can say which to keep."""
    by_target: dict[object, list[Edit]] = {}
    for index, edit in enumerate(edits):
        target = (edit.steps[:-1], edit.key) if isinstance(edit, RenameKey) else index
        by_target.setdefault(target, []).append(edit)
    return [some[0] for some in by_target.values() if len(some) == 1]
