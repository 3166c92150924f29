"""Reads a contract from its folder. A broken one is refused with all its faults at once."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

import validator
from validator.engine.contract.contract import CONTRACT_FILE, Contract, Fact, Manifest, Schemas
from validator.engine.contract.facts import FACT_TYPES
from validator.engine.contract.file_kinds import FileKind, FileKinds
from validator.engine.contract.plugins import combiners_in_source, load_rules, rules_in_source
from validator.engine.contract.rule import Combiner, Rule
from validator.engine.contract.schemas import faults_in, load_schemas
from validator.engine.contract.sections import FileLine, read_mods, read_stages
from validator.engine.contract.tables import TABLE_LISTS, all_tables, declared_tables
from validator.engine.data import naming
from validator.engine.data.table_settings import TableSettings
from validator.engine.files.disk import DISK, FileTree, path_in
from validator.engine.files.globs import is_glob, matches, overlaps, problem_with_pattern
from validator.engine.formats.format import Fault
from validator.engine.formats.json.dialect import Dialect
from validator.engine.formats.json.parser import JsonFormat
from validator.engine.model.errors import ContractError, ContractFault, ToolError, broken_contract
from validator.engine.model.similar import hint
from validator.engine.model.toml import Section, parse_toml
from validator.engine.model.wording import code, listed
from validator.engine.schema import drafts

_SETTINGS = (
    "name",
    "rules",
    "draft",
    "json",
    "manifest",
    "facts",
    "stages",
    "tables",
    "mods",
    "texts",
    "ignore",
    "halts-boot",
    *TABLE_LISTS,
)


def bundled_folder() -> str:
    """In a wheel the contract is inside the package; in a checkout it is `schemas/`, beside it."""
    package = os.path.dirname(os.path.abspath(validator.__file__))
    inside = os.path.join(package, "bundled")
    return inside if os.path.isdir(inside) else os.path.join(os.path.dirname(package), "schemas")


def has_python(folder: str) -> bool:
    try:
        return "rules" in _read_toml(os.path.join(folder, CONTRACT_FILE), DISK)
    except ToolError:
        return False  # loading it fails the same way, before any Python could run


def load_contract(
    folder: str | None,
    with_python: bool = True,
    reserved_names: Callable[[], Collection[str]] = set,
    history: FileTree | None = None,
    schemas: Schemas | None = None,
) -> Contract:
    """With no folder, the bundled contract. One from `history` is not linted, and none of its Python is run.

    `schemas` are from an earlier load, if they have not changed since.
    """
    tree = history or DISK
    path = path_in(bundled_folder() if folder is None else folder, CONTRACT_FILE)
    contract_folder = os.path.dirname(path) or "."
    faults: list[ContractFault] = []
    settings = Section(
        _read_toml(path, tree), path, lambda where, problem: faults.append(ContractFault(where, problem))
    )
    name = settings.allow(*_SETTINGS).require("name", str)
    json = settings.section("json").allow("strict-integers", *(name.replace("_", "-") for name in Dialect._fields))
    stages, lines = read_stages(settings)
    schema_paths = [path_in(contract_folder, line.schema_file) for line in lines]
    declared = declared_tables(settings)
    strictness = json.flag("strict-integers")
    schemas = schemas or load_schemas(
        contract_folder, schema_paths, _draft(settings), strictness, tree, _implied_keywords(declared)
    )
    schema_faults = schemas.library.faults + ([] if history else list(faults_in(schemas, contract_folder)))
    faults += schema_faults
    files = _file_kinds(lines, schema_paths, schemas, declared)
    tables = all_tables(settings, declared, files, are_schemas_whole=not schema_faults)
    facts = _facts(settings.section("facts"))
    package = None if history else settings.get("rules", str)
    python: Sequence[Rule | Combiner] = ()
    if package:
        try:
            python = (load_rules if with_python else combiners_in_source)(os.path.join(contract_folder, package))
        except ContractError as error:
            faults += error.faults
    rules = [rule for rule in python if isinstance(rule, Rule)]
    if rules:
        for taken in sorted({rule.name for rule in rules}.intersection(reserved_names())):
            settings.complain(f"the rule {code(taken)} has the name of one of gamedata's own; rename its function")
    contract = Contract(
        name=name,
        folder=contract_folder,
        stages=tuple(stages),
        files=files,
        schemas=schemas,
        format=JsonFormat(Dialect(**{name: json.flag(name.replace("_", "-")) for name in Dialect._fields})),
        tables=tables,
        facts=facts,
        wire_tables=settings.names("wire-tables"),
        asset_roots=tuple(sorted(schemas.reach.names(schemas.library.roots.values(), "x-path"))),
        manifest=_manifest(settings, files),
        combiners=_combiners(settings, [found for found in python if isinstance(found, Combiner)], tables),
        mods=read_mods(settings) if "mods" in settings.values else None,
        not_data=_not_data(settings, files),
        withheld=rules_in_source(os.path.join(contract_folder, package)) if package and not with_python else None,
        halts_boot=settings.flag("halts-boot"),
        is_bundled=folder is None,
    )
    if settings.values.get("texts"):
        contract = _with_texts(contract, settings)
    contract = contract._replace(
        rules=_in_stage_order(settings, rules, [stage.name for stage in contract.stages], facts)
    )
    if faults:
        raise ContractError(faults)
    return contract


def _read_toml(path: str, tree: FileTree) -> dict[str, object]:
    if not tree.is_file(path):
        raise ToolError(f"there is no contract at {path}; --contract names the folder that holds {CONTRACT_FILE}")
    raw = tree.read(path)
    if isinstance(raw, Fault):
        raise broken_contract(path, raw.message)
    try:
        return parse_toml(raw)
    except ValueError as error:
        raise broken_contract(path, str(error)) from None


def _draft(settings: Section) -> str:
    draft = drafts.draft_called(str(settings.values.get("draft", drafts.DEFAULT_DRAFT)))
    if draft is None:
        settings.complain(f"`draft` must be {listed(list(drafts.META_SCHEMAS), 'or')}")
    return draft or drafts.DEFAULT_DRAFT


def _file_kinds(
    lines: list[FileLine], schema_paths: list[str], schemas: Schemas, declared: dict[str, TableSettings]
) -> FileKinds:
    kinds = []
    paths = {name: table.path.glob for name, table in declared.items() if table.path}
    path_tables, overlapping = list(paths), overlaps([line.pattern for line in lines], list(paths.values()))
    earlier_globs: set[str] = set()  # a table with one of these as its path has no file left for a later glob
    for rank, (line, path) in enumerate(zip(lines, schema_paths, strict=True)):
        schema = schemas.library.roots[path]
        by_path = [path_tables[index] for index in overlapping[rank]]
        if is_glob(line.pattern):
            by_path = [name for name in by_path if paths[name].replace("**/*", "**") not in earlier_globs]
            earlier_globs.add(line.pattern.replace("**/*", "**"))
        kind = FileKind(
            rank=rank,
            pattern=line.pattern,
            stage=line.stage,
            schema=schema,
            by_id=frozenset(schemas.reach.names([schema], naming.ID)),
            by_path=tuple(by_path),
            has_aliases_in=frozenset(schemas.reach.names([schema], naming.ALIAS)),
            refers_to=frozenset(schemas.reach.names([schema], naming.REFERENCE)),
        )
        kinds.append(kind)
    return FileKinds(kinds)


def _implied_keywords(declared: dict[str, TableSettings]) -> Iterator[str]:
    """A path is an id, and a parent is a reference, though no keyword says so."""
    if any(table.path for table in declared.values()):
        yield naming.ID
    if any(table.parent_key for table in declared.values()):
        yield from (naming.REFERENCE, "x-acyclic")


def _combiners(settings: Section, found: list[Combiner], tables: dict[str, TableSettings]) -> dict[str, Combiner]:
    combiners: dict[str, Combiner] = {}
    for combiner in found:
        start = f"there is a `@combine` for {code(combiner.table)}"
        if combiner.function is None:  # it was only guessed from the text
            combiners[combiner.table] = combiner
            continue
        if combiner.table not in tables:
            settings.complain(f"{start}, which is no table{hint(combiner.table, tables)}")
        elif combiner.table in combiners:
            settings.complain(f"{start} twice")
        elif not tables[combiner.table].parent_key and "mods" not in settings.values:
            settings.complain(f"{start}, but with neither its `inherit` nor `[mods]` it would never run")
        combiners[combiner.table] = combiner
    return combiners


def _with_texts(contract: Contract, settings: Section) -> Contract:
    from validator.engine.texts.contract import read_texts  # noqa: PLC0415  1 ms, which a game with no texts never pays

    defined = {name for kind in contract.files for name in kind.defines}
    texts = read_texts(settings, contract.stages, contract.tables, defined, contract.format.dialect)
    return contract._replace(stages=(*contract.stages, texts.stage), texts=texts.tables, texts_stage=texts.stage)


def _not_data(settings: Section, files: FileKinds) -> tuple[str, ...]:
    patterns = settings.names("ignore")
    for pattern in patterns:
        if problem := problem_with_pattern(pattern):
            settings.complain(f"in `ignore`, {problem}")
            return ()
        for name in filter(partial(matches, pattern), files.required):
            settings.complain(f"`ignore` has {code(pattern)}, but a stage requires {code(name)}")
    return patterns


def _manifest(settings: Section, kinds: FileKinds) -> Manifest | None:
    if "manifest" not in settings.values:
        return None
    section = settings.section("manifest").allow("file", "files", "version")
    file, files, version = section.require("file", str), section.get("files", str), section.get("version", str)
    if files is None or files[:1] not in ("", "/") or (version is not None and not version.startswith("/")):
        section.complain('`files` and `version` are JSON Pointers into the manifest, such as "/files"')
    if (kind := kinds.of(file)) and kind.stage.number != 0:
        settings.complain("the manifest must belong to the first stage")
    return Manifest(file=file, files=files or "", version=version)


def _facts(section: Section) -> dict[str, Fact]:
    facts = {}
    for name, declared in section.values.items():
        if isinstance(declared, dict):
            details = section.section(name).allow("type", "optional")
            facts[name] = Fact(type=details.require("type", str), is_optional=details.flag("optional"))
        else:
            facts[name] = Fact(type=section.require(name, str), is_optional=False)
        if facts[name].type and facts[name].type not in FACT_TYPES:
            section.complain(f"the type of {code(name)} must be {listed(list(FACT_TYPES), 'or')}")
    return facts


def _in_stage_order(
    settings: Section, rules: list[Rule], stages: list[str], facts: Collection[str]
) -> tuple[Rule, ...]:
    numbers = {name: number for number, name in enumerate(stages)}
    seen = set()
    for rule in rules:
        if rule.name in seen:
            settings.complain(f"two rules are named {code(rule.name)}; rename one of their functions")
        seen.add(rule.name)
        if rule.stage not in numbers:
            problem = f"the rule {code(rule.name)} is for stage {code(rule.stage)}, which does not exist"
            settings.complain(problem + hint(rule.stage, stages))
        for fact in rule.facts:
            if fact not in facts:
                problem = f"the rule {code(rule.name)} needs the fact {code(fact)}, which is not in [facts]"
                settings.complain(problem + hint(fact, facts))
    return tuple(sorted(rules, key=lambda rule: numbers.get(rule.stage, 0)))
