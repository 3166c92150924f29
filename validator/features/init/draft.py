"""Infers a whole contract, and makes it agree with the data, so that a wrong guess never becomes an error."""

import os

from validator.engine.contract.contract import CONTRACT_FILE, Contract, Schemas
from validator.engine.contract.unwritten import load_unwritten
from validator.engine.files.disk import path_in
from validator.engine.loading.reader import Folders, Parser, read
from validator.engine.model.errors import ToolError
from validator.engine.model.values import Id, descend, from_pointer
from validator.engine.model.wording import code
from validator.features.init.analysis import Routes, describe, routes_for_contract, schemas_of, text_tables
from validator.features.init.describing import Hints
from validator.features.init.files.globs import OTHER_FILE
from validator.features.init.files.grouping import Group, group_files
from validator.features.init.files.inventory import FolderLayout, InitRequest, Inventory, take_inventory
from validator.features.init.files.reading import LenientParser
from validator.features.init.files.survey import Survey
from validator.features.init.gaps import Gap, Lack, find_gaps
from validator.features.init.layering import mod_settings, why_mods_merge, without_alternatives
from validator.features.init.links.allowances import Allowance, allowances, allowed_repeats, may_repeat
from validator.features.init.links.assets import Assets
from validator.features.init.links.linking import Links, Surroundings, link
from validator.features.init.shapes.places import Place
from validator.features.init.trial import Attempt
from validator.features.init.words import NamePool, stem
from validator.features.init.writing.schemas import UNREADABLE, UNREADABLE_FILE, Schema, as_text
from validator.features.init.writing.settings import contract_text, settings_of

_MOST_ROUNDS = 4  # each closes the gaps that the last one uncovered, one level further in


class LearntContract:
    """A contract as it stands, with all that is needed to explain it, and the data's latest trial against it."""

    attempt: Attempt

    def __init__(
        self,
        request: InitRequest,
        inventory: Inventory,
        routes: Routes,
        roots: dict[Place, Group],
        links: Links,
        parser: Parser,
    ) -> None:
        self.request = request
        self.inventory = inventory
        self.roots = roots
        self.links = links
        self.files: dict[str, bytes] = {}  # by path
        self.merge_reason: str | None = None  # why a mod's entry is merged into the earlier one of its id
        self.repeats: dict[str, list[Id]] = {}  # by table, the ids that may be defined more than once
        self.allowances: dict[str, Allowance] = {}  # by table
        self._routes = routes
        self._parser = parser
        self._schemas = schemas_of(roots)
        if UNREADABLE_FILE in routes.files.values():
            self._schemas[UNREADABLE_FILE] = UNREADABLE
        if OTHER_FILE in routes.files.values():
            self._schemas[OTHER_FILE] = {}

    def fit_shapes(self) -> bool:
        """Returns whether they could be made to fit the finished entries."""
        self._try_new_schemas()
        self.repeats = allowed_repeats(self.attempt, self.links.tables)
        if self.repeats and self.attempt.dataset.repeats:
            self._try_new_settings()  # an entry that a mod repeats is laid otherwise now
        gaps = find_gaps(self.attempt.dataset)
        for _ in range(_MOST_ROUNDS):
            if not gaps:
                break
            # The innermost first, and last those that leave nothing of a schema for the others to change.
            for gap in sorted(
                gaps, key=lambda gap: (-len(gap.node.address.pointer), gap.lack in (Lack.TYPE, Lack.TAG))
            ):
                _close(gap, self._schemas)
            self._try_new_schemas()
            gaps = find_gaps(self.attempt.dataset)
        return not gaps

    def allow_unknown_ids(self) -> None:
        """But for those that look like slips."""
        self.allowances = allowances(self.attempt)
        if self.repeats or any(allowance.settings for allowance in self.allowances.values()):
            self._try_new_settings()

    def _try_new_schemas(self) -> None:
        for name, schema in self._schemas.items():
            self.files[path_in(self.request.contract, name)] = f"{as_text(schema)}\n".encode()
        self._try(self._load())

    def _try_new_settings(self) -> None:
        """The schemas keep their validators, and the ways that they have found through the data."""
        before = self.attempt.contract
        contract = self._load(before.schemas)._replace(files=before.files)
        if contract.texts == before.texts:
            self.attempt = Attempt(contract, self.attempt.dataset.sources)
        else:
            self._try(contract)

    def _try(self, contract: Contract) -> None:
        self.attempt = Attempt(contract, read(contract, self.inventory.layout.folders(), self._parser))

    def _load(self, unchanged: Schemas | None = None) -> Contract:
        tables = {table.name: settings_of(table) for table in self.links.tables}
        for name, ids in self.repeats.items():
            tables[name]["may-repeat"] = may_repeat(ids, self.request.is_strict)
        for name, allowance in self.allowances.items():
            tables.setdefault(name, {}).update(allowance.settings)
        text = contract_text(
            self.inventory,
            local_tables=[table.name for table in self.links.tables if table.is_local],
            mods=mod_settings(self.inventory.layout, merges=self.merge_reason is not None),
            tables=tables,
            files=self._routes.files,
        )
        self.files[path_in(self.request.contract, CONTRACT_FILE)] = text.encode()
        return load_unwritten(self.request.contract, self.files, unchanged)


def infer_contract(request: InitRequest) -> LearntContract:
    parser = LenientParser()
    inventory = take_inventory(request, parser)
    survey = Survey(document.data for document in inventory.documents)
    if request.table_key is not None and request.table_key not in survey.keys:
        raise ToolError(f"no record has the key {code(request.table_key)}, so it cannot choose a table")
    names = NamePool(stem(stem(file)) for file in (UNREADABLE_FILE, OTHER_FILE))
    groups = group_files(inventory.documents, survey, request.table_key, names, request.tables)
    routes = routes_for_contract(inventory, groups, survey.texts, request.is_strict)
    around = Surroundings(survey, Assets(inventory.assets), routes.paths, inventory.absent_base)
    hints = Hints(request.table_key, is_strict=request.is_strict)

    def draft_with(layout: FolderLayout, assets: Assets) -> LearntContract:
        for composes in (True, False):  # if finished entries cannot be made to pass, the guesses that finish them go
            roots = describe(groups, around, hints, text_tables(inventory.translations))
            surroundings = around._replace(assets=assets, with_parents=composes)
            links = link(roots, surroundings, text_tables(inventory.translations))
            draft = LearntContract(request, inventory._replace(layout=layout), routes, roots, links, parser.parse_as)
            if composes and layout.mods:
                draft.merge_reason = why_mods_merge(links.tables)
            if draft.fit_shapes():
                break
        return draft

    draft = draft_with(inventory.layout, around.assets)
    for _ in range(_MOST_ROUNDS):
        layout = draft.inventory.layout
        if request.mods or not layout.mods:
            break
        fewer = without_alternatives(layout, draft.attempt.validation.report.findings)
        if fewer.mods == layout.mods:
            break
        draft = draft_with(fewer, _assets_in(fewer.folders(), inventory))
    draft.allow_unknown_ids()
    return draft


def _assets_in(folders: Folders, inventory: Inventory) -> Assets:
    """The files of a mod that is not loaded are not at hand."""
    layers = [folders.data, *(mod.folder for mod in folders.mods)]
    beside = [path for path in inventory.assets if path.startswith("../")]
    return Assets(sorted([*beside, *(name for folder in layers for name in folder.assets(".") or ())]))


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
