"""Reads `contract.toml`."""

import os
from collections.abc import Iterable
from typing import NoReturn

from validator.contract import globs, lint, marks
from validator.contract.facts import FACT_TYPES
from validator.contract.library import Library
from validator.contract.model import Contract, Fact, Manifest, Stage
from validator.contract.plugins import load_rules
from validator.contract.rule import Rule
from validator.formats.json.dialect import Dialect
from validator.model.errors import ContractError, ToolError
from validator.model.toml import Table
from validator.model.wording import code, listed
from validator.schema import drafts

CONTRACT_FILE = "contract.toml"
_TABLE_LISTS = ("wire-tables", "saved-tables", "must-use", "local-tables")


def bundled_folder() -> str:
    """In a wheel the contract is inside the package; in a checkout it is `schemas/`, beside it."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    inside = os.path.join(package, "bundled")
    return inside if os.path.isdir(inside) else os.path.join(os.path.dirname(package), "schemas")


def load_contract(folder: str | None) -> Contract:
    """With no folder, the bundled contract."""
    path = os.path.join(bundled_folder() if folder is None else folder, CONTRACT_FILE)
    if not os.path.isfile(path):
        raise ToolError(f"there is no contract at {path}; --contract names the folder that holds {CONTRACT_FILE}")
    settings = Table.read(path, ContractError)
    settings.allow("name", "rules", "draft", "json", "manifest", "facts", "stages", *_TABLE_LISTS)
    library = Library(os.path.dirname(path) or ".", _draft(settings))
    contract = Contract(settings.require("name", str), library, _stages(settings, library), _dialect(settings))
    contract.is_bundled = folder is None
    library.finish([owner.schema for owner in contract.owners])
    lint.check_keywords(library)
    marks.spread(library.nodes.values(), contract.dialect.strict_integers)
    lint.check_placement(library)
    contract.idle_constraints = tuple(lint.idle_constraints(library))
    contract.manifest = _manifest(settings)
    if contract.manifest and contract.stage_of(contract.manifest.file) != 0:
        settings.fail("the manifest must belong to the first stage")
    contract.facts = _facts(settings.table("facts"))
    _add_tables(settings, contract)
    if rules := settings.get("rules", str):
        contract.rules = _checked_rules(settings, contract, load_rules(os.path.join(library.folder, rules)))
    return contract


def _unknown(settings: Table, problem: str, name: str, known: Iterable[str]) -> NoReturn:
    from validator.model.similar import hint

    settings.fail(problem + hint(name, known))


def _draft(settings: Table) -> str:
    name = str(settings.values.get("draft", drafts.DEFAULT_DRAFT))
    return drafts.draft_called(name) or settings.fail(f"`draft` must be {listed(list(drafts.META_SCHEMAS), 'or')}")


def _dialect(settings: Table) -> Dialect:
    options = ("comments", "trailing-commas", "strict-integers")
    table = settings.table("json").allow(*options)
    return Dialect(*(bool(table.get(option, bool)) for option in options))


def _stages(settings: Table, library: Library) -> list[Stage]:
    stages: dict[str, Stage] = {}
    claimed: set[str] = set()
    for number, table in enumerate(settings.tables("stages")):
        name = table.allow("name", "needs", "files").require("name", str)
        if name in stages:
            table.fail(f"two stages are named {code(name)}")
        for need in table.names("needs"):
            if need not in stages:
                _unknown(table, f"{code(name)} needs {code(need)}, which is not an earlier stage", need, stages)
        needs = [stages[need] for need in table.names("needs")]
        files = table.table("files")
        for pattern, schema in files.values.items():
            if isinstance(schema, dict):
                files.fail(f'put each file\'s name in quotes, as in "{pattern}.json" = "{pattern}.schema.json"')
            if pattern in claimed:
                files.fail(f"{code(pattern)} already belongs to an earlier stage")
            if "\\" in pattern or {"", ".", ".."}.intersection(pattern.split("/")):
                files.fail(f"{code(pattern)} must be a plain path inside the data folder, written with `/`")
            if problem := globs.problem_with(pattern):
                files.fail(f"{code(pattern)} is not a valid glob: {problem}")
            claimed.add(pattern)
        schemas = {key: library.load(os.path.join(library.folder, files.require(key, str))) for key in files.values}
        sees = frozenset([number]).union(*(need.sees for need in needs))
        stages[name] = Stage(number, name, tuple(need.number for need in needs), sees, schemas)
    if not claimed:
        settings.fail("no stage has `files`, so nothing would be checked")
    return list(stages.values())


def _manifest(settings: Table) -> Manifest | None:
    if "manifest" not in settings.values:
        return None
    table = settings.table("manifest").allow("file", "files", "version")
    files, version = table.get("files", str), table.get("version", str)
    if files is None or files[:1] not in ("", "/") or (version is not None and not version.startswith("/")):
        table.fail('`files` and `version` are JSON Pointers into the manifest, such as "/files"')
    return Manifest(table.require("file", str), files, version)


def _facts(table: Table) -> dict[str, Fact]:
    facts = {}
    for name, declared in table.values.items():
        if isinstance(declared, dict):
            details = table.table(name).allow("type", "optional")
            facts[name] = Fact(details.require("type", str), bool(details.get("optional", bool)))
        else:
            facts[name] = Fact(table.require(name, str), False)
        if facts[name].type not in FACT_TYPES:
            table.fail(f"the type of {code(name)} must be {listed(list(FACT_TYPES), 'or')}")
    return facts


def _add_tables(settings: Table, contract: Contract) -> None:
    defined = contract.tables("x-id")
    for setting in _TABLE_LISTS:
        for name in settings.names(setting):
            if name not in defined:
                _unknown(settings, f"{code(setting)} names {code(name)}, which no `x-id` defines", name, defined)
    lists = [settings.names(setting) for setting in _TABLE_LISTS]
    contract.wire_tables, contract.saved_tables, contract.must_use, contract.local_tables = lists
    for name in set(contract.wire_tables).intersection(contract.local_tables):
        settings.fail(f"{code(name)} cannot be both a wire table and a local table")
    for owner in contract.owners:
        visible = set().union(*(contract.stages[number].tables("x-id") for number in owner.stage.sees))
        for name in sorted(marks.reached([owner.schema], "x-ref")):
            problem = f"{contract.library.where(owner.schema)} refers to the table {code(name)}"
            if name not in defined:
                _unknown(settings, f"{problem}, which no `x-id` defines", name, defined)
            if name in contract.local_tables and ("x-id", name) not in owner.schema.reach:
                settings.fail(f"{problem}, which is local and not defined in that schema")
            if name not in visible:
                definer = next(stage.name for stage in contract.stages if name in stage.tables("x-id"))
                settings.fail(f"{problem} of stage {code(definer)}, which stage {code(owner.stage.name)} does not need")


def _checked_rules(settings: Table, contract: Contract, rules: list[Rule]) -> tuple[Rule, ...]:
    stages = [stage.name for stage in contract.stages]
    seen = set()
    for rule in rules:
        if rule.name in seen:
            settings.fail(f"two rules are named {code(rule.name)}")
        seen.add(rule.name)
        if rule.stage not in stages:
            problem = f"the rule {code(rule.name)} is for stage {code(rule.stage)}, which does not exist"
            _unknown(settings, problem, rule.stage, stages)
        for fact in rule.facts:
            if fact not in contract.facts:
                problem = f"the rule {code(rule.name)} needs the fact {code(fact)}, which is not in [facts]"
                _unknown(settings, problem, fact, contract.facts)
    return tuple(sorted(rules, key=lambda rule: stages.index(rule.stage)))
