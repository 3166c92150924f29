"""Applies the fixes that have exactly one right answer, and changes no other byte."""

import codecs
from collections.abc import Iterable
from typing import NamedTuple

from validator.formats.document import Document
from validator.formats.json.dialect import Dialect
from validator.formats.json.parser import parse
from validator.formats.json.quotes import misquoted_from
from validator.model.findings import Finding, Location
from validator.model.values import to_pointer
from validator.project.project import Project
from validator.sources.dataset import Dataset

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_CODECS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Repair(NamedTuple):
    before: Document
    after: Document
    changes: list[tuple[Location, str]]


def plan_repairs(project: Project) -> list[Repair]:
    """Works in memory. One fix can uncover another, such as in a stage that was skipped, so it repeats until done."""
    dataset = project.dataset
    repairs: dict[str, Repair] = {}
    seen: set[tuple[str, str | None]] = set()  # two schemas could pull one value to and fro
    while True:
        fixable: dict[str, list[Finding]] = {}
        for finding in project.check(dataset, with_hashes=False).findings:
            if finding.fixes and finding.fixes[0].is_safe and not _follows_an_override(finding, dataset):
                fixable.setdefault(finding.at.file, []).append(finding)
        fixed = {}
        for name, findings in fixable.items():
            old = dataset.documents[name]
            new, changes = _fix(old, findings, project.contract.dialect)
            seen.add((name, old.sha256))
            if (name, new.sha256) not in seen:
                earlier = repairs.get(name, Repair(old, old, []))
                fixed[name], repairs[name] = new, Repair(earlier.before, new, earlier.changes + changes)
        if not fixed:
            break
        if project.contract.manifest and project.contract.manifest.file in fixed:
            dataset = project.read(edited=fixed)  # the other files may now be read for the first time
        dataset = dataset._replace(documents=dataset.documents | {name: done.after for name, done in repairs.items()})
    return list(repairs.values())


def _follows_an_override(finding: Finding, dataset: Dataset) -> bool:
    """Shipped data must not be bent to fit an id that only one person's override has."""
    return finding.at.file not in dataset.overridden and any(at.file in dataset.overridden for at in finding.related)


def _fix(document: Document, findings: list[Finding], dialect: Dialect) -> tuple[Document, list[tuple[Location, str]]]:
    edits = [Edit(*finding.at.span, finding.fixes[0].text) for finding in findings]
    if findings[0].rule == "invalid-json":  # the parser stops at the first of them
        edits = [Edit(*edit) for edit in misquoted_from(document.source.text, edits[0].start)] or edits
    fixed = parse(document.name, document.path, _edited(document, edits), dialect)
    # Two keys that would both become the same one: only a person can say which to keep.
    clashes = {to_pointer(fault.steps).lower() for fault in fixed.faults if fault.rule == "duplicate-key"}
    if clashes and not document.faults:
        findings = [found for found in findings if found.at.pointer.lower() not in clashes]
        edits = [Edit(*finding.at.span, finding.fixes[0].text) for finding in findings]
        fixed = parse(document.name, document.path, _edited(document, edits), dialect)
    if fixed.faults and not document.faults:
        return document, []
    return fixed, [(document.locate((edit.start, edit.end)), edit.text) for edit in edits]


def _edited(document: Document, edits: Iterable[Edit]) -> bytes:
    assert document.raw is not None
    text, pieces, done = document.source.text, [], 0
    for edit in sorted(edits):
        pieces += [text[done : edit.start], edit.text]
        done = edit.end
    codec = next((codec for codec in _CODECS if document.raw.startswith(codecs.encode("\ufeff", codec))), None)
    return "".join(["\ufeff" if codec else "", *pieces, text[done:]]).encode(codec or "utf-8")
