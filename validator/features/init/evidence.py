"""Explains a drafted contract: briefly for the screen, and in full for the evidence file."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from validator.engine.model.findings import Finding
from validator.engine.model.values import Id
from validator.engine.model.wording import code, count, listed, printable, show
from validator.features.init.draft import LearntContract
from validator.features.init.files.inventory import FolderLayout, schemas_beside
from validator.features.init.files.not_data import SCHEMA_REASON
from validator.features.init.links.allowances import Allowance, UnknownId
from validator.features.init.links.linking import Links
from validator.features.init.links.overlap import LearntReference
from validator.features.init.links.tables import LearntTable
from validator.features.init.slips import slips_in_shapes
from validator.features.init.translations.finding import Translations, passed_over
from validator.project.setup import relative

EVIDENCE_FILE = "evidence.txt"
TO_REVIEW = "To review (allowed because the data has them, but one may be a mistake)"
_EXAMPLES = 3


class Line(NamedTuple):
    text: str
    details: tuple[str, ...] = ()  # only for the file


Sections = dict[str, list[Line]]


def explain(draft: LearntContract) -> Sections:
    findings = draft.attempt.validation.report.findings
    return {
        "Read": list(_read(draft)),
        "Tables": table_lines(draft.links),
        "Texts": [*text_lines(draft.inventory.translations), *_texts_left_out(draft)],
        "References": link_lines(draft.links),
        TO_REVIEW: [
            *allowed_lines(draft.allowances, draft.repeats, draft.links),
            *(Line(f"{root.group}: {slip}") for root in draft.roots for slip in slips_in_shapes(root)),
        ],
        "Likely mistakes (check reports these)": finding_lines(findings, draft.allowances),
    }


def evidence_text(sections: Sections, introduction: str) -> str:
    lines = [introduction]
    for heading, some in sections.items():
        lines += ["", heading] if some else []
        for line in some:
            lines += [f"  {line.text}", *(f"      {detail}" for detail in line.details)]
    return "".join(f"{printable(line)}\n" for line in lines)


def _read(draft: LearntContract) -> Iterator[Line]:
    inventory, groups = draft.inventory, draft.roots.values()
    extras = listed([name.replace("_", " ") for name in inventory.dialect_reasons])
    total = len(inventory.documents) + len(inventory.unreadable)
    data = f"{count(total, 'file')} in {count(len(groups), 'shape')}" if total else "only texts"
    yield Line(
        f"{data}; {f'JSON with {extras}' if extras else 'plain JSON'}",
        (
            *(f"{name.replace('_', ' ')}: {reason}" for name, reason in inventory.dialect_reasons.items()),
            *(f"{g.name}: {count(len(g.documents), 'file')}; {g.reason}" for g in groups if g.reason),
            *(f"{g.name} names no ids of the other sets of data beside {g.version}" for g in groups if g.version),
            *(f"{place} {reason}" for root in draft.roots for place in root.walk() for reason in place.reasons),
        ),
    )
    yield from _mods(inventory.layout, draft.merge_reason)
    if inventory.absent_base:
        yield Line(f"the game's own data seems to be elsewhere: {inventory.absent_base}")
    for reason, files in inventory.left_out.items():
        patterns = listed([pattern for pattern, why in inventory.ignored.items() if why == reason], most=_EXAMPLES)
        yield Line(f"left out {count(len(files), 'file')} ({reason}): {patterns}", tuple(f.path for f in files))
    if schemas := [file.path for file in inventory.left_out.get(SCHEMA_REASON, ())] + schemas_beside(draft.request):
        example = relative(os.path.realpath(schemas[0]), os.path.realpath(draft.request.contract))
        yield Line(
            f"the game has {count(len(schemas), 'JSON Schema')}; to use one, add "
            f'"$ref": {show(example)} to the inferred schema of its files',
            ("Both then hold. `gamedata check --schema SCHEMA FILE` tries one by itself.", *schemas),
        )
    yield from (Line(f"{file.path} does not parse, so nothing was learnt from it") for file in inventory.unreadable)


def _mods(layout: FolderLayout, merge_reason: str | None) -> Iterator[Line]:
    if layout.mods:
        details = [f"{mod.folder} is a mod, because {mod.reason}" for mod in layout.mods]
        details += [f"{layout.data} is the game's own data, because {layout.base_reason}"] if layout.base else []
        details += [f"entries of one id are merged, because {merge_reason}"] if merge_reason else []
        names = listed([mod.id for mod in layout.mods], most=_EXAMPLES)
        yield Line(f"{count(len(layout.mods), 'mod')} over {layout.data}, in this order: {names}", tuple(details))
    if layout.unloaded:
        yield Line(
            f"{count(len(layout.unloaded), 'more mod')} would clash with those; name each with check --mod",
            tuple(f"{path}: {reason}" for path, reason in layout.unloaded.items()),
        )


def table_lines(links: Links) -> list[Line]:
    tables = [table for table in links.tables if not table.is_declared]
    return [_table_line(table) for table in sorted(tables, key=lambda t: (not t.is_used, -len(t.ids), t.name))]


def _table_line(table: LearntTable) -> Line:
    sources = [table.path.path] if table.path else list(map(str, table.fields))
    text = f"{table.name}: {count(len(table.ids), 'id')} from {listed(sources, most=_EXAMPLES)}"
    if table.is_local:
        text += "; each counts only in its own file"
    if table.parent_key:
        text += f"; inherits by {code(table.parent_key)}"
    return Line(text, (table.reason,))


def text_lines(translations: list[Translations]) -> list[Line]:
    lines = []
    for table, reasons in translations:
        settings = table.settings
        size = f"{count(len(table.definers), 'key')} in {count(len(table.by_language), 'language')}"
        parts = [f"{settings.name}: {size} from {settings.files}"]
        if syntaxes := [*settings.placeholders, *filter(None, [settings.markup])]:
            parts.append(f"with {listed(syntaxes)}")
        if table.lack:
            parts.append("its source cannot be read, so no placeholders were learnt")
        if settings.ignored:
            parts.append(f"left out {listed(settings.ignored, most=_EXAMPLES)}")
        lines.append(Line("; ".join(parts), tuple(reasons)))
    return lines


def _texts_left_out(draft: LearntContract) -> Iterator[Line]:
    if paths := passed_over(draft.inventory.assets, draft.inventory.translations):
        left_out = f"not checked as texts: {listed(paths, most=1)}"
        yield Line(f"{left_out}; for that, add a `[texts.NAME]` to the contract", tuple(paths))


def link_lines(links: Links) -> list[Line]:
    lines = [(len(reference.overlap.found), _reference_line(reference)) for reference in links.references]
    for asset in links.assets:
        evidence = _evidence(asset.found, [*asset.slips, *asset.absent])
        folders = listed(asset.root.folders, "or", most=_EXAMPLES)
        lines.append((asset.found, Line(f"{asset.field} -> files in {folders}: {evidence}", (asset.reason,))))
    return [line for _, line in sorted(lines, key=lambda pair: -pair[0])]


def _reference_line(reference: LearntReference) -> Line:
    overlap = reference.overlap
    field = f"{overlap.field} where {reference.condition}" if reference.condition else str(overlap.field)
    tables = listed([table.name for table in overlap.tables], "or")
    openness = f"open, because {reference.open_reason}" if reference.open_reason else "an unknown id is an error"
    return Line(f"{field} -> {tables}: {_evidence(len(overlap.found), overlap.missing)}", (reference.reason, openness))


def _evidence(found: int, missing: Sequence[Id]) -> str:
    exceptions = f", not {listed([show(id) for id in missing], 'or', most=_EXAMPLES)}" if missing else ""
    return f"{found:,} of {count(found + len(missing), 'distinct value')} found{exceptions}"


def allowed_lines(allowances: Mapping[str, Allowance], repeats: Mapping[str, list[Id]], links: Links) -> Iterator[Line]:
    """A table with few such ids goes first, since they are the likeliest to be mistakes."""
    for name, allowance in sorted(allowances.items(), key=lambda pair: (len(pair[1].known), pair[0])):
        if known := allowance.known:
            ids = listed([show(unknown.id) for unknown in known], most=_EXAMPLES)
            yield Line(f"{name}: no entry has {ids}, now under `known`", tuple(map(_unknown, known)))
    for name, ids_again in repeats.items():
        shown = [show(id) for id in ids_again]
        examples = listed(shown, most=_EXAMPLES)
        yield Line(f"{name}: defined more than once, which `may-repeat` allows: {examples}", tuple(shown))
    for asset in (asset for asset in links.assets if asset.absent):
        shown = [show(path) for path in asset.absent]
        yield Line(f"{asset.field}: there is no file {listed(shown, 'or', most=_EXAMPLES)}", tuple(shown))
    for name, allowance in allowances.items():
        if allowance.external:
            yield Line(f"{name}: {listed(allowance.external, most=_EXAMPLES)} taken as `external`, and not checked")
        if allowance.ignores_case:
            yield Line(f"{name}: some references differ from an id in letter case, so case is ignored")
    yield from map(Line, links.doubts)
    places = (reference.overlap.field.place for reference in links.references)
    nones = Counter(show(none) for place in places for none in place.keywords.get("x-ref-none", ()))
    if nones:
        yield Line(f"taken to name nothing: {listed([none for none, _ in nones.most_common()])}")


def finding_lines(findings: Sequence[Finding], allowances: Mapping[str, Allowance] = {}) -> list[Line]:
    reasons = {}
    for unknown, reason in (slip for allowance in allowances.values() for slip in allowance.slips):
        at = unknown.at.locate()
        reasons[at.path, at.steps] = (reason,)
    return [
        Line(f"{found.at.path}:{found.at.line}: {found.message}", reasons.get((found.at.path, found.at.steps), ()))
        for found in sorted(findings, key=lambda found: found.severity != "error")
    ]


def _unknown(unknown: UnknownId) -> str:
    at = unknown.at.locate()
    elsewhere = "; a mod, another table or an abstract entry has it" if unknown.is_id_elsewhere else ""
    return f"{show(unknown.id)}: {count(unknown.uses, 'use')}, the first at {at.path}:{at.line}{elsewhere}"
