"""Brings a contract up to date with its data."""

import os
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from validator.engine.contract.contract import CONTRACT_FILE, Contract
from validator.engine.contract.file_kinds import FileKind
from validator.engine.data.document import Document
from validator.engine.files.disk import with_slashes
from validator.engine.files.globs import GlobSet
from validator.engine.formats.json.parser import JSON_WITH_COMMENTS
from validator.engine.formats.source import SourceFile
from validator.engine.loading.reader import Folders
from validator.engine.model.values import Id
from validator.engine.model.wording import listed
from validator.features.init.analysis import describe, find_routes, hints_for, schemas_of
from validator.features.init.describing import Hints
from validator.features.init.evidence import (
    TO_REVIEW,
    Line,
    Sections,
    allowed_lines,
    finding_lines,
    link_lines,
    table_lines,
    text_lines,
)
from validator.features.init.files.globs import covering, pattern_for
from validator.features.init.files.grouping import Group, group_files
from validator.features.init.files.inventory import InitRequest, exclusion_patterns, take_inventory
from validator.features.init.files.survey import Survey
from validator.features.init.gaps import find_gaps
from validator.features.init.links.assets import Assets
from validator.features.init.links.linking import Links, Surroundings, link
from validator.features.init.links.tables import Catalog, Table
from validator.features.init.links.unresolved import FEWEST_OUTSIDE, Strays, Verdict, judge, strays_by_table
from validator.features.init.settling import allow_repeats, allowing, repeated_ids
from validator.features.init.trial import Attempt, ContractTrial
from validator.features.init.updating.schema_edits import Addition, Refusal, edits_for, sort_out, table_key_of
from validator.features.init.updating.settings_file import SettingsFile
from validator.features.init.words import NamePool, stem
from validator.features.init.writing.schemas import UNREADABLE_FILE, as_text
from validator.features.init.writing.settings import settings_of, settings_of_texts
from validator.project.writing import FileChange

_MOST_ROUNDS = 4  # a new tag may lead to a branch that lacks a key
_EXAMPLES = 3


class Update(NamedTuple):
    changes: list[FileChange]
    sections: Sections


def update_contract(request: InitRequest, contract: Contract, folders: Folders) -> Update:
    return _Updating(request, contract, folders).run()


class _Updating:
    def __init__(self, request: InitRequest, contract: Contract, folders: Folders) -> None:
        self._request = request
        self._contract = contract
        self._trial = ContractTrial(contract.folder, folders, contract.combiners)
        self._settings_path = os.path.join(contract.folder, CONTRACT_FILE)
        self._before = {self._settings_path: Path(self._settings_path).read_bytes()}
        self._settings = SettingsFile(self._settings_path, self._before[self._settings_path])
        self._schemas: dict[str, bytes] = {}  # those that are new or changed, by path
        unwanted = (*request.excluded, *contract.not_data, *contract.outside_files)
        self._inventory = take_inventory(request._replace(excluded=unwanted, may_find_mods=False, updated=contract))
        survey = Survey(document.data for document in self._inventory.documents)
        self._around = Surroundings(
            survey, Assets(self._inventory.assets), {}, self._inventory.absent_base, with_parents=False
        )
        self._added: list[Line] = []
        self._links = Links([], [], [])
        self._repeats: dict[str, list[Id]] = {}

    def run(self) -> Update:
        self._leave_out()
        for found in self._inventory.translations:
            self._settings.add(["texts", found.table.settings.name], settings_of_texts(found.table.settings))
        new_groups = self._place_new_files()
        # What the contract's own references cannot find is the data's fault. What new guesses cannot find is ours.
        attempt = self._attempt()
        own_strays = {name: {stray.id for stray in found.strays} for name, found in _strays(attempt).items()}
        if new_groups:
            self._add_groups(new_groups, attempt)
        refusals = self._add_keys_and_values()
        verdicts = self._allow_strays(own_strays)
        refused = {_spot(refusal.addition) for refusal in refusals}
        findings = [found for found in self._attempt().findings if (found.at.path, found.at.line) not in refused]
        sections = {
            "Added": self._added,
            "New tables": table_lines(self._links),
            "New texts": text_lines(self._inventory.translations),
            "New references": link_lines(self._links),
            TO_REVIEW: list(allowed_lines(verdicts, self._repeats, self._links)),
            "Not added (correct the data, or add it to the schema yourself)": list(map(_refusal_line, refusals)),
            "Still reported by check": finding_lines(tuple(findings), verdicts),
        }
        changes = [FileChange(path, self._before.get(path), after) for path, after in self._files().items()]
        return Update([change for change in changes if change.before != change.after], sections)

    def _files(self) -> dict[str, bytes]:
        return self._schemas | {self._settings_path: self._settings.content}

    def _attempt(self) -> Attempt:
        return self._trial.attempt(self._files())

    def _leave_out(self) -> None:
        contract, inventory = self._contract, self._inventory
        patterns = {
            glob: "--exclude names it" for glob in exclusion_patterns(self._request) if glob not in contract.not_data
        }
        settled = GlobSet([*patterns, *contract.not_data, *contract.outside_files])
        kept = [document.name for document in inventory.documents] + [file.name for file in inventory.unreadable]
        kept += [file.name for files in inventory.left_out.values() for file in files if contract.files.of(file.name)]
        for reason, files in inventory.left_out.items():
            names = [f.name for f in files if settled.first_match(f.name) is None and not contract.files.of(f.name)]
            patterns |= dict.fromkeys(covering(names, kept), reason)
        if patterns:
            self._settings.add([], {"ignore": list(patterns)})
        self._added += [Line(f"{glob} to `ignore` ({reason})") for glob, reason in patterns.items()]

    def _kind_of(self, document: Document) -> FileKind | None:
        """None for a file that still needs a schema."""
        kind = self._contract.files.of(document.name)
        return None if kind is None or os.path.basename(kind.schema.address.path) == UNREADABLE_FILE else kind

    def _place_new_files(self) -> list[Group]:
        """A file that is like others gets their schema. Returns the groups of those that are like none."""
        contract, documents = self._contract, self._inventory.documents
        about = contract.mods.about.file if contract.mods and contract.mods.about else None
        new = {document for document in documents if self._kind_of(document) is None and document.name != about}
        if contract.manifest:  # the game loads only the files that this lists
            listed_files = {
                issue.name for issue in self._attempt().dataset.sources.issues if issue.rule == "unchecked-file"
            }
            new = {document for document in new if document.name in listed_files}
        for document in new:
            if placeholder := contract.files.of(document.name):
                self._settings.remove_file(placeholder.stage.number, placeholder.pattern)
        groups = []
        names = NamePool(stem(stem(name)) for name in os.listdir(contract.folder))
        table_key = self._request.table_key or table_key_of(contract)
        for group in group_files(documents, self._around.survey, table_key, NamePool()) if new else ():
            fresh = [document for document in group.documents if document in new]
            kinds = Counter(filter(None, map(self._kind_of, group.documents)))
            if fresh and kinds:
                self._join(fresh, kinds.most_common(1)[0][0])
            elif fresh:
                groups.append(
                    group._replace(name=names.take(group.name, f"{group.folder}_{group.name}"), documents=fresh)
                )
        return groups

    def _join(self, documents: list[Document], kind: FileKind) -> None:
        schema = with_slashes(os.path.relpath(kind.schema.address.path, self._contract.folder))
        shipped = {document.name for document in documents if not document.layer.is_mod}
        files = {pattern_for(document.name, document.name not in shipped): schema for document in documents}
        self._settings.add_files(kind.stage.number, files)
        self._added.append(Line(f"{listed(list(files), most=_EXAMPLES)}, with {schema}", tuple(files)))

    def _add_groups(self, groups: list[Group], attempt: Attempt) -> None:
        routes = find_routes(groups, {}, self._around.survey.texts)
        old = [document.name for document in self._inventory.documents if self._kind_of(document)]
        paths = {name: path for name, path in routes.paths.items() if not any(map(path.id_of, old))}
        around = self._around._replace(paths=paths)
        roots = describe(groups, hints_for(groups, around, self._request.table_key, _tables_in(attempt)))
        links = link(roots, around, _tables_in(attempt))
        self._take(links)
        stages = self._contract.stages
        if all(map(stages[-1].sees, stages)):
            self._settings.add_files(stages[-1].number, routes.files)
        else:
            name = NamePool(stage.name for stage in stages).take("more")
            self._settings.add_stage(name, [stage.name for stage in stages], routes.files)
        self._added += [Line(f"{pattern}, with the new {schema}") for pattern, schema in routes.files.items()]

        def write() -> None:
            for name, schema in schemas_of(roots).items():
                self._schemas[os.path.join(self._contract.folder, name)] = f"{as_text(schema)}\n".encode()

        write()
        new_tables = [table for table in links.tables if not table.is_declared]
        self._repeats = allow_repeats(new_tables, repeated_ids(self._attempt()))
        for name, ids in self._repeats.items():
            self._settings.add(["tables", name], {"known": ids})
        write()

    def _take(self, links: Links) -> None:
        for table in (table for table in links.tables if not table.is_declared):
            self._settings.add(["tables", table.name], settings_of(table))
            if table.is_local:
                self._settings.add([], {"local-tables": [table.name]})
        self._links = Links(
            tables=self._links.tables + links.tables,
            references=self._links.references + links.references,
            assets=self._links.assets + links.assets,
        )

    def _add_keys_and_values(self) -> list[Refusal]:
        refusals: list[Refusal] = []
        for _ in range(_MOST_ROUNDS):
            attempt = self._attempt()
            if not (gaps := find_gaps(attempt.dataset)):
                return []
            known = _tables_in(attempt)
            hints = Hints(self._around.survey, are_ids=Catalog(known).are_ids)
            additions, refusals = sort_out(gaps, self._contract.folder, hints)
            if not additions:
                break
            self._link_additions(additions, attempt)
            by_file: dict[str, list[Addition]] = {}
            for addition in additions:
                by_file.setdefault(addition.node.address.path, []).append(addition)
            for path, some in by_file.items():
                self._edit(path, some)
        return refusals

    def _link_additions(self, additions: list[Addition], attempt: Attempt) -> None:
        """A schema may name only the tables that every stage which uses it can see, and so may what is added to it."""
        contract = attempt.contract
        users = {contract.stage_of(addition.at.file) for addition in additions}
        users |= {kind.stage for kind in contract.files if len(contract.stages) > 1 and _has_any(kind, additions)}

        def is_seen(table: Table) -> bool:
            definers = contract.files.defining(table.name)
            return not definers or all(any(stage.sees(kind.stage) for kind in definers) for stage in users)

        known = _tables_in(attempt)
        for table in known:
            table.ids = table.ids if is_seen(table) else set()
        groups = {one.place: one.group for one in additions if one.place and one.group}
        loose = [one.place for one in additions if one.place and not one.group]
        self._take(link(groups, self._around, known, loose))

    def _edit(self, path: str, additions: list[Addition]) -> None:
        if path not in self._schemas:
            self._schemas[path] = self._before[path] = Path(path).read_bytes()
        source = SourceFile(os.path.basename(path), path, JSON_WITH_COMMENTS, self._schemas[path])
        self._schemas[path] = source.edited(edits_for(additions, source.data)).raw or b""
        for addition in additions:
            file, line = _spot(addition)
            self._added.append(Line(f"{addition.what} ({file}:{line}), to {os.path.basename(path)}"))

    def _allow_strays(self, own_strays: dict[str, set[Id]]) -> dict[str, Verdict]:
        attempt = self._attempt()
        verdicts = {}
        for name, strays in _strays(attempt).items():
            verdict, own = judge(strays), own_strays.get(name, set())
            # A table with a long `known` leans on a game that is not here, and will go on naming more of it.
            is_open = len(attempt.contract.tables[name].known) >= FEWEST_OUTSIDE
            known = [s for s in verdict.known if s.id not in own or (is_open and not strays.names.closest(str(s.id)))]
            if name in self._contract.tables:  # how its references are read was settled by people
                judged = {stray.id for stray in (*verdict.known, *(slip for slip, _ in verdict.slips))}
                new = [s for s in strays.strays if s.id not in own and s.id not in judged]
                verdict = verdict._replace(external=[], ignores_case=False)
                known += new
            verdicts[name] = verdict._replace(known=known)
            self._settings.add(["tables", name], allowing(verdicts[name]))
        return verdicts


def _strays(attempt: Attempt) -> dict[str, Strays]:
    return strays_by_table(attempt.index, attempt.contract.stages)


def _has_any(kind: FileKind, additions: list[Addition]) -> bool:
    wanted, seen, pending = {addition.node for addition in additions}, set(), [kind.schema]
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            pending += [*node.in_place(), *node.below()]
    return not wanted.isdisjoint(seen)


def _tables_in(attempt: Attempt) -> list[Table]:
    """A local table keeps its name from being taken, and offers no ids."""
    tables = []
    for name, settings in attempt.contract.tables.items():
        ids = [] if settings.is_local else attempt.index.nameable(name, "")
        tables.append(table := Table(name, ids, reason=""))
        table.is_declared, table.path, table.has_texts = True, settings.path, settings.has_texts
    return tables


def _spot(addition: Addition) -> tuple[str, int]:
    at = addition.at.locate()
    return at.path, at.line


def _refusal_line(refusal: Refusal) -> Line:
    file, line = _spot(refusal.addition)
    return Line(f"{refusal.addition.what} ({file}:{line}): {refusal.reason}")
