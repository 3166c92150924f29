"""`gamedata init`."""

import os
from typing import Annotated

from typer import Argument, Option

from validator.cli import options
from validator.cli.opening import open_project
from validator.cli.output import emit_page, progress
from validator.engine.contract.contract import CONTRACT_FILE
from validator.engine.files.disk import path_in, with_slashes
from validator.engine.files.folder import DiskFolder, is_ignored
from validator.engine.files.globs import literal, problem_with_pattern
from validator.engine.model.errors import ToolError
from validator.engine.model.wording import code, count
from validator.features.init.draft import infer_contract
from validator.features.init.evidence import EVIDENCE_FILE, evidence_text, explain
from validator.features.init.files.inventory import FolderLayout, InitRequest, exclusion_patterns
from validator.features.init.screen import one_screen
from validator.features.init.updating.learnt import LearntRecord
from validator.features.init.words import as_identifier
from validator.features.init.writing.settings import assignment
from validator.project.commands import suggested
from validator.project.project import wait_for_writes
from validator.project.setup import HIDDEN_FOLDER, SETTINGS_FILE, Choices, Settings, Setup, find_settings, relative
from validator.project.writing import FileChange, write_together

_DEFAULT_CONTRACT = "schemas"
_INTRODUCTION = (
    "What `gamedata init` guessed, and why. Nothing reads this file, so delete it when you have reviewed it."
)


def init(
    data: Annotated[
        str | None, Argument(metavar="[DIR]", help="The folder of JSON to learn from. Default: gamedata.toml's.")
    ] = None,
    contract: Annotated[
        str | None, Option(metavar="DIR", help=f"Where to write the contract. Default: {_DEFAULT_CONTRACT}.")
    ] = None,
    mods: options.Mods = None,
    exclude: Annotated[
        list[str] | None, Option(metavar="GLOB", help="Files or a folder in DIR that are not data. May be repeated.")
    ] = None,
    table: Annotated[
        list[str] | None, Option(metavar="NAME=GLOB", help="These files in DIR are one table. May be repeated.")
    ] = None,
    table_by: Annotated[
        str | None, Option(metavar="KEY", help="The key whose value says which table a record is in.")
    ] = None,
    strict: Annotated[
        bool, Option("--strict", help="Write closed sets: any key, word or file that the data lacks today is an error.")
    ] = False,
    update: Annotated[bool, Option("--update", help="Take in what is new in the data, and what was accepted.")] = False,
) -> None:
    """Write a first contract from existing data.

    Infers shapes, id tables and references. Overwrites nothing, unless --update asks it to add to a contract.
    """
    settings = find_settings()
    data = data or settings.data
    if data is None:
        raise ToolError("name the folder of JSON to learn from, as in `gamedata init data`")
    is_only_data = _is_same(data, os.curdir)
    default = path_in(HIDDEN_FOLDER, _DEFAULT_CONTRACT) if is_only_data else _DEFAULT_CONTRACT
    contract = contract or (settings.contract if update else None) or default
    if table and update:
        raise ToolError("--table is for a first contract; add the files to the table's stage in contract.toml")
    is_the_projects = _is_same(data, settings.data) and _is_same(contract, settings.contract)
    request = InitRequest(
        data=data,
        contract=contract,
        mods=tuple(mods or (settings.mods if _is_same(data, settings.data) else ())),
        excluded=tuple(exclude or ()),
        table_key=table_by,
        tables=_tables(table or []),
        own_files=_own_files(contract, settings) if is_only_data else (),
        is_strict=strict,
        may_find_mods=not is_the_projects,
    )
    for folder in (data, *request.mods):
        inside = DiskFolder(folder).name_of(os.path.realpath(contract))
        if inside == "" or (inside and not (is_only_data and folder == data)):
            raise ToolError(
                f"{contract} is inside {folder}, and nothing is written there; run this from a folder above"
            )
    for pattern in exclusion_patterns(request):
        if problem := problem_with_pattern(pattern):
            raise ToolError(f"in --exclude, {problem}")
    wait_for_writes([data, *request.mods, contract, os.curdir])
    if update:
        _update(request, settings)
    else:
        _create(request, settings)


def _create(request: InitRequest, settings: Settings) -> None:
    _refuse_to_overwrite([path_in(request.contract, CONTRACT_FILE)], "add to it with --update, or choose")
    with progress("Learning from the data"):
        draft = infer_contract(request)
        sections = explain(draft)
    evidence = path_in(request.contract, EVIDENCE_FILE)
    files = draft.files | {evidence: evidence_text(sections, _INTRODUCTION).encode()}
    if not request.is_strict:
        record = LearntRecord.of_new(draft)
        files[record.path] = record.content()
    _refuse_to_overwrite(list(files), "choose")
    written = f"Wrote {count(len(files), 'file')} to {request.contract}"
    layout = draft.inventory.layout
    is_below_data = bool(DiskFolder(request.data).name_of(os.path.realpath(os.curdir)))
    if settings.file is None and not is_below_data:
        files[SETTINGS_FILE] = _settings_text(layout, request.contract).encode()
        closing = f"{written}, and {SETTINGS_FILE}. Next: gamedata check"
    else:
        closing = f"{written}. Next: {_check_command(layout, request.contract)}"
    changes = [FileChange(path, before=None, after=content) for path, content in files.items()]
    write_together(changes, Setup(Choices(contract=request.contract)))
    emit_page(lambda width: one_screen(sections, evidence, closing, width))


def _update(request: InitRequest, settings: Settings) -> None:
    from validator.features.init.updating.command import update_project  # noqa: PLC0415  a first contract never pays

    if not os.path.isfile(path_in(request.contract, CONTRACT_FILE)):
        raise ToolError(f"there is no contract in {request.contract} to update; leave out --update to write one")
    # A contract that only gamedata.toml names is opened as such, so that its Python is not run unasked.
    is_found = _is_same(request.contract, settings.contract)
    choices = Choices(request.data, None if is_found else request.contract, mods=request.mods)
    is_as_in_ci = is_found and _is_same(request.data, settings.data) and request.mods == tuple(settings.mods)
    project = open_project(Choices() if is_as_in_ci else choices)
    with progress("Learning from the data"):
        page = update_project(request, project)
    emit_page(page)


def _tables(choices: list[str]) -> dict[str, list[str]]:
    tables: dict[str, list[str]] = {}
    for choice in choices:
        name, _, glob = choice.partition("=")
        if not glob or as_identifier(name) != name:
            raise ToolError(f"--table takes a name and a glob, as in `mobs=mobs/*.json`, and not {code(choice)}")
        glob = with_slashes(glob).removeprefix("./")
        if problem := problem_with_pattern(glob):
            raise ToolError(f"in --table, {problem}")
        tables.setdefault(name, []).append(glob)
    return tables


def _own_files(contract: str, settings: Settings) -> tuple[str, ...]:
    """Patterns for what we keep in the current folder, where that is the data. A hidden folder needs none."""
    setup = Setup(Choices(), settings._replace(data=os.curdir))
    patterns = []
    for path, rest in ((contract, "/**"), (setup.snapshot_file, ""), (setup.accepted_file, "")):
        name = DiskFolder(os.curdir).name_of(os.path.realpath(path))
        if name and not is_ignored(name):
            patterns.append(literal(name) + rest)
    return tuple(patterns)


def _refuse_to_overwrite(paths: list[str], remedy: str) -> None:
    for path in paths:
        if os.path.lexists(path):
            raise ToolError(f"{path} exists, and init overwrites nothing; {remedy} another folder with --contract")


def _is_same(path: str, other: str | None) -> bool:
    return other is not None and os.path.realpath(path) == os.path.realpath(other)


def _settings_text(layout: FolderLayout, contract: str) -> str:
    lines = [assignment("data", relative(layout.data)), assignment("contract", relative(contract))]
    if layout.mods:
        lines.append(assignment("mods", [relative(mod.folder) for mod in layout.mods]))
    return "".join(f"{line}\n" for line in lines)


def _check_command(layout: FolderLayout, contract: str) -> str:
    mods = tuple(mod.folder for mod in layout.mods)
    return suggested("check", like=Choices(data=layout.data, contract=contract, mods=mods))
