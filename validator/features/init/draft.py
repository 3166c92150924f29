"""Infers a whole contract, and settles it against the data."""

from typing import NamedTuple

from validator.engine.contract.contract import CONTRACT_FILE
from validator.engine.files.disk import path_in
from validator.engine.model.errors import ToolError
from validator.engine.model.findings import Finding
from validator.engine.model.values import Id
from validator.engine.model.wording import code
from validator.features.init.analysis import describe, hints_for, routes_for_contract, schemas_of, text_tables
from validator.features.init.files.globs import OTHER_FILE
from validator.features.init.files.grouping import Group, group_files
from validator.features.init.files.inventory import InitRequest, Inventory, take_inventory
from validator.features.init.files.survey import Survey
from validator.features.init.gaps import find_gaps
from validator.features.init.layering import mod_settings, without_alternatives
from validator.features.init.links.assets import Assets
from validator.features.init.links.linking import Links, Surroundings, link
from validator.features.init.links.parents import why_name_says_inherits
from validator.features.init.links.unresolved import Verdict
from validator.features.init.settling import allow_repeats, allowing, close_gaps, repeated_ids, verdicts_on_strays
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
    repeats: dict[str, list[Id]]  # by table, the ids that may be defined more than once
    verdicts: dict[str, Verdict]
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
    for composes in (True, False):  # if finished entries cannot be made to pass, the guesses that finish them go
        roots = describe(groups, hints)
        links = link(roots, around._replace(with_parents=composes), text_tables(inventory.translations))
        plan = Plan(
            name=name,
            ignored=inventory.ignored,
            local_tables=[table.name for table in links.tables if table.is_local],
            dialect=inventory.dialect,
            mods=mod_settings(inventory, links.tables, may_merge=composes),
            tables={table.name: settings_of(table) for table in links.tables},
            texts={
                texts.name: settings_of_texts(texts) for texts in (one.table.settings for one in inventory.translations)
            },
            files=routes.files,
        )
        drafting = _Drafting(request.contract, trial, plan, roots, links)
        if drafting.settle():
            break
    for _ in range(_MOST_ROUNDS if inventory.layout.mods and not request.mods else 0):
        layout = without_alternatives(inventory.layout, drafting.attempt.findings)
        if layout.mods == inventory.layout.mods:
            break
        inventory, trial.folders = inventory._replace(layout=layout), layout.folders()
        drafting.settle_again()
    return LearntContract(
        folder=request.contract,
        files=drafting.files,
        inventory=inventory,
        roots=roots,
        links=links,
        repeats=drafting.repeats,
        verdicts=drafting.verdicts,
        findings=drafting.attempt.findings,
    )


class _Drafting:
    """The contract as it stands, and the data's latest trial against it."""

    def __init__(self, folder: str, trial: ContractTrial, plan: Plan, roots: dict[Place, Group], links: Links) -> None:
        self._folder = folder
        self._trial = trial
        self._plan = plan
        self._roots = roots
        self._links = links
        self._schemas: dict[str, Schema] = {}
        self.files: dict[str, bytes] = {}
        self.repeats: dict[str, list[Id]] = {}
        self.verdicts: dict[str, Verdict] = {}
        self.attempt = self._try(with_new_schemas=True)

    def settle(self) -> bool:
        """Whether nothing is left that only a wrong guess about parents or mods can explain."""
        self._allow_repeats()
        has_right_shapes = self._close_gaps()
        self._allow_strays()
        if not has_right_shapes:
            return False
        loops = [found for found in self.attempt.findings if found.rule == "reference-cycle"]
        is_guessed = any(t.parent_key and not why_name_says_inherits(t.parent_key) for t in self._links.tables)
        return not (loops and is_guessed)

    def settle_again(self) -> None:
        """With other mods."""
        self.attempt = self._try()
        self._close_gaps()
        self._allow_strays()

    def _allow_repeats(self) -> None:
        for _ in range(_MOST_ROUNDS):
            allowed = allow_repeats(self._links.tables, repeated_ids(self.attempt))
            if allowed.items() <= self.repeats.items():
                return
            self.repeats |= allowed
            for name, ids in allowed.items():
                self._plan.tables[name]["known"] = list(ids)
            self.attempt = self._try(with_new_schemas=True)

    def _close_gaps(self) -> bool:
        for _ in range(_MOST_ROUNDS):
            if not (gaps := find_gaps(self.attempt.dataset)):
                return True
            close_gaps(gaps, self._schemas)
            self.attempt = self._try()
        return False

    def _allow_strays(self) -> None:
        verdicts = verdicts_on_strays(self.attempt)
        for name, verdict in verdicts.items():
            settings = self._plan.tables.setdefault(name, {})
            for key, value in allowing(verdict).items():
                settings[key] = [*settings.pop(key, ()), *value] if isinstance(value, list) else value
            self.verdicts[name] = verdict.after(self.verdicts.get(name))
        if any(map(allowing, verdicts.values())):
            self.attempt = self._try()

    def _try(self, with_new_schemas: bool = False) -> Attempt:
        if with_new_schemas:
            self._schemas = schemas_of(self._roots)
            if UNREADABLE_FILE in self._plan.files.values():
                self._schemas[UNREADABLE_FILE] = UNREADABLE
            if OTHER_FILE in self._plan.files.values():
                self._schemas[OTHER_FILE] = {}
        texts = {name: as_text(schema) + "\n" for name, schema in self._schemas.items()}
        texts[CONTRACT_FILE] = contract_text(self._plan)
        self.files = {path_in(self._folder, name): text.encode() for name, text in texts.items()}
        return self._trial.attempt(self.files)
