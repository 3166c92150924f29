"""Infers a whole contract, and makes it agree with the data, so that a wrong guess never becomes an error."""

import os
from typing import NamedTuple

from validator.engine.contract.contract import CONTRACT_FILE
from validator.engine.files.disk import path_in
from validator.engine.loading.reader import Folders
from validator.engine.model.errors import ToolError
from validator.engine.model.findings import Finding
from validator.engine.model.values import Id, descend, from_pointer
from validator.engine.model.wording import code
from validator.features.init.analysis import describe, hints_for, routes_for_contract, schemas_of, text_tables
from validator.features.init.files.globs import OTHER_FILE
from validator.features.init.files.grouping import Group, group_files
from validator.features.init.files.inventory import InitRequest, Inventory, take_inventory
from validator.features.init.files.survey import Survey
from validator.features.init.gaps import Gap, Lack, find_gaps
from validator.features.init.layering import mod_settings, why_mods_merge, without_alternatives
from validator.features.init.links.assets import Assets
from validator.features.init.links.linking import Links, Surroundings, link
from validator.features.init.links.repeats import allowed_repeats, may_repeat
from validator.features.init.links.unresolved import Allowance, allowances
from validator.features.init.shapes.places import Place
from validator.features.init.trial import Attempt, ContractTrial
from validator.features.init.words import NamePool, stem
from validator.features.init.writing.schemas import UNREADABLE, UNREADABLE_FILE, Schema, as_text
from validator.features.init.writing.settings import Plan, contract_text, settings_of, settings_of_texts

_MOST_ROUNDS = 4  # each closes the gaps that the last one uncovered, one level further in


class LearntContract(NamedTuple):
    """A contract, with all that is needed to explain it."""

    folder: str
    files: dict[str, bytes]  # by path
    inventory: Inventory
    roots: dict[Place, Group]
    links: Links
    merge_reason: str | None
    repeats: dict[str, list[Id]]  # by table, the ids that may be defined more than once
    allowances: dict[str, Allowance]  # by table
    findings: tuple[Finding, ...]  # of the first check


def infer_contract(name: str, request: InitRequest) -> LearntContract:
    inventory = take_inventory(request)
    survey = Survey(document.data for document in inventory.documents)
    if request.table_key is not None and request.table_key not in survey.keys:
        raise ToolError(f"no record has the key {code(request.table_key)}, so it cannot choose a table")
    names = NamePool(stem(stem(file)) for file in (UNREADABLE_FILE, OTHER_FILE))
    groups = group_files(inventory.documents, survey, request.table_key, names, request.tables)
    routes = routes_for_contract(inventory, groups, survey.texts, request.is_strict)
    around = Surroundings(survey, Assets(inventory.assets), routes.paths, inventory.absent_base)
    hints = hints_for(groups, around, request.table_key, text_tables(inventory.translations))
    hints = hints._replace(is_strict=request.is_strict)
    trial = ContractTrial(request.contract, inventory.layout.folders())

    def draft_with(assets: Assets) -> _Drafting:
        for composes in (True, False):  # if finished entries cannot be made to pass, the guesses that finish them go
            roots = describe(groups, hints)
            surroundings = around._replace(assets=assets, with_parents=composes)
            links = link(roots, surroundings, text_tables(inventory.translations))
            drafting = _Drafting(request, trial, _plan(name, inventory, links, routes.files, composes), roots, links)
            if drafting.fit_to_data():
                break
        return drafting

    drafting, layout = draft_with(around.assets), inventory.layout
    for _ in range(_MOST_ROUNDS if layout.mods and not request.mods else 0):
        fewer = without_alternatives(layout, drafting.attempt.findings)
        if fewer.mods == layout.mods:
            break
        layout, trial.folders = fewer, fewer.folders()
        drafting = draft_with(_assets_in(trial.folders))  # the files of a mod that is not loaded are not at hand
    return LearntContract(
        folder=request.contract,
        files=drafting.files,
        inventory=inventory._replace(layout=layout),
        roots=drafting.roots,
        links=drafting.links,
        merge_reason=drafting.plan.merge_reason,
        repeats=drafting.repeats,
        allowances=drafting.allowances,
        findings=drafting.attempt.findings,
    )


def _plan(name: str, inventory: Inventory, links: Links, files: dict[str, str], may_merge: bool) -> Plan:
    texts = [translations.table.settings for translations in inventory.translations]
    merge_reason = why_mods_merge(links.tables) if may_merge and inventory.layout.mods else None
    return Plan(
        name=name,
        ignored=inventory.ignored,
        local_tables=[table.name for table in links.tables if table.is_local],
        dialect=inventory.dialect,
        mods=mod_settings(inventory, merges=merge_reason is not None),
        merge_reason=merge_reason,
        tables={table.name: settings_of(table) for table in links.tables},
        texts={settings.name: settings_of_texts(settings) for settings in texts},
        files=files,
    )


def _assets_in(folders: Folders) -> Assets:
    layers = [folders.data, *(mod.folder for mod in folders.mods)]
    return Assets(sorted(name for folder in layers for name in folder.assets(".") or ()))


class _Drafting:
    """The contract as it stands, and the data's latest trial against it."""

    attempt: Attempt

    def __init__(
        self, request: InitRequest, trial: ContractTrial, plan: Plan, roots: dict[Place, Group], links: Links
    ) -> None:
        self._request = request
        self._trial = trial
        self.plan = plan
        self.roots = roots
        self.links = links
        self._schemas = schemas_of(roots)
        if UNREADABLE_FILE in plan.files.values():
            self._schemas[UNREADABLE_FILE] = UNREADABLE
        if OTHER_FILE in plan.files.values():
            self._schemas[OTHER_FILE] = {}
        self.files: dict[str, bytes] = {}
        self.repeats: dict[str, list[Id]] = {}
        self.allowances: dict[str, Allowance] = {}

    def fit_to_data(self) -> bool:
        """Allows what does not look like a slip. Returns whether the shapes could be made to fit."""
        self._try()
        self.repeats = allowed_repeats(self.attempt, self.links.tables)
        if self.repeats:
            self._try()  # an entry that a mod repeats is laid otherwise now
        gaps = find_gaps(self.attempt.dataset)
        for _ in range(_MOST_ROUNDS):
            if not gaps:
                break
            for gap in gaps:
                _close(gap, self._schemas)
            self._try()
            gaps = find_gaps(self.attempt.dataset)
        self.allowances = allowances(self.attempt)
        if self.allowances:
            self._try()
        return not gaps

    def _try(self) -> None:
        tables = {name: dict(settings) for name, settings in self.plan.tables.items()}
        for name, ids in self.repeats.items():
            tables[name]["may-repeat"] = may_repeat(ids, self._request.is_strict)
        for name, allowance in self.allowances.items():
            tables.setdefault(name, {}).update(allowance.settings)
        texts = {name: as_text(schema) + "\n" for name, schema in self._schemas.items()}
        texts[CONTRACT_FILE] = contract_text(self.plan._replace(tables=tables))
        self.files = {path_in(self._request.contract, name): text.encode() for name, text in texts.items()}
        self.attempt = self._trial.attempt(self.files)


def _close(gap: Gap, schemas: dict[str, Schema]) -> None:
    """Widens a schema. Its shapes were learnt from the entries as they are written, and a finished entry may have more,
    from its parent or from a mod, or less."""
    address = gap.node.address
    schema = descend(schemas[os.path.basename(address.path)], from_pointer(address.pointer))
    if gap.lack is Lack.KEY:
        schema["properties"][gap.what] = {}  # it is checked in the entry that wrote it
    elif gap.lack is Lack.REQUIRED_KEY:
        if "required" in schema:
            schema["required"] = [key for key in schema["required"] if key != gap.what]
        for key, companions in list(schema.get("dependentRequired", {}).items()):
            if gap.what in companions:
                del schema["dependentRequired"][key]
    elif gap.lack is Lack.WORD:
        schema["enum"] = [*([schema.pop("const")] if "const" in schema else schema["enum"]), gap.what]
    else:
        schema.clear()  # a finished entry has something else altogether here
