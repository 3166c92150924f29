"""Plans the fixes that have exactly one right answer. It writes nothing."""

from typing import NamedTuple

from validator.engine.files.folder import Folder
from validator.engine.formats.format import FileFormat
from validator.engine.formats.json.syntax import misquoted_from
from validator.engine.formats.source import SourceFile
from validator.engine.loading.reader import parse_afresh
from validator.engine.model.edits import Edit, RenameKey, Splice
from validator.engine.model.findings import Finding, Location
from validator.engine.model.text import Span
from validator.project.project import Project


class AppliedFix(NamedTuple):
    at: Location
    text: str  # what stands there now


class Repair(NamedTuple):
    before: SourceFile
    after: SourceFile
    corrections: list[AppliedFix]


def plan_repairs(project: Project) -> list[Repair]:
    """One fix can uncover another, as in a file that did not parse, so this repeats until none is left."""
    files: dict[str, SourceFile] = {}  # by path, as they are with the fixes so far

    def parse_once(folder: Folder, name: str, format: FileFormat) -> SourceFile:
        path = folder.path(name)
        if path not in files:
            files[path] = parse_afresh(folder, name, format)
        return files[path]

    repairs: dict[str, Repair] = {}
    seen: set[tuple[str, str | None]] = set()  # two schemas could pull one value to and fro
    is_done = False
    while not is_done:
        is_done = True
        report = project.validate_without_rules(project.read(parse_once)).report
        for path, edits in _safe_edits([*report.findings, *report.upcoming]).items():
            old = files[path]
            seen.add((path, old.sha256))
            new, corrections = _apply(old, edits)
            if (path, new.sha256) not in seen:
                earlier = repairs.get(path, Repair(before=old, after=old, corrections=[]))
                repairs[path] = earlier._replace(after=new, corrections=earlier.corrections + corrections)
                files[path], is_done = new, False
    return list(repairs.values())


def _safe_edits(findings: list[Finding]) -> dict[str, list[Edit]]:
    edits: dict[str, dict[object, Edit]] = {}
    for finding in findings:
        # Shipped data must not be bent to fit an id that only a later layer has.
        follows_a_later_layer = any(other.layer > finding.at.layer for other in finding.related)
        if finding.fixes and finding.fixes[0].is_safe and not follows_a_later_layer:
            edit = finding.fixes[0].edit
            place = edit.start if isinstance(edit, Splice) else (type(edit), edit.steps)
            edits.setdefault(finding.at.path, {}).setdefault(place, edit)
    return {path: list(by_place.values()) for path, by_place in edits.items()}


def _apply(source: SourceFile, edits: list[Edit]) -> tuple[SourceFile, list[AppliedFix]]:
    if isinstance(first := edits[0], Splice):  # wrong quotes, at the first of which the parser stopped
        edits = [*misquoted_from(source.text.characters, first.start)] or edits
    edits = _without_clashes(edits)
    splices = source.layout.splices(edits)
    fixed = source.edited(splices)
    if fixed.faults and not source.faults:
        return source, []
    return fixed, [AppliedFix(source.locate_span(Span(start, end)), text) for start, end, text in splices]


def _without_clashes(edits: list[Edit]) -> list[Edit]:
    """Of two keys that would become the same one, only a person can say which to keep."""
    by_target: dict[object, list[Edit]] = {}
    for index, edit in enumerate(edits):
        target = (edit.steps[:-1], edit.key) if isinstance(edit, RenameKey) else index
        by_target.setdefault(target, []).append(edit)
    return [some[0] for some in by_target.values() if len(some) == 1]
