"""Reads what `contract.toml` says about tables, and proves that every reference can reach its table."""

import re
from collections.abc import Collection
from typing import get_args

from validator.engine.contract.file_kinds import FileKinds
from validator.engine.data import table_settings
from validator.engine.data.table_settings import IdSource, PathTemplate, SameId, TableSettings
from validator.engine.files import globs
from validator.engine.files.globs import problem_with_outside_files, problem_with_pattern
from validator.engine.keywords.keyword import problem_with_id_pattern
from validator.engine.model.similar import hint
from validator.engine.model.toml import Section
from validator.engine.model.values import Id
from validator.engine.model.wording import code, listed, show

TABLE_LISTS = ("wire-tables", "saved-tables", "must-use", "local-tables")
_TABLE_SETTINGS = (
    *("path", "id", "namespace", "ignore-case", "known", "known-from", "external", "open", "starts"),
    *("inherit", "abstract", "same-id", "may-repeat", "used-from"),
)


def declared_tables(settings: Section) -> dict[str, TableSettings]:
    """Those under `[tables]` and `[texts]`."""
    tables = settings.section("tables")
    declared = {name: _table(name, tables.section(name).allow(*_TABLE_SETTINGS)) for name in tables.values}
    texts = settings.section("texts").values
    return declared | {name: declared.get(name, TableSettings(name))._replace(has_texts=True) for name in texts}


def all_tables(
    settings: Section, declared: dict[str, TableSettings], files: FileKinds, are_schemas_whole: bool
) -> dict[str, TableSettings]:
    """While a schema is broken, a table that seems undefined may be defined there, so that is not reported."""
    defined = {table for kind in files for table in kind.defines}
    lists = {setting: set(settings.names(setting)) for setting in TABLE_LISTS}
    tables = {
        name: declared.get(name, TableSettings(name))._replace(
            is_saved=name in lists["saved-tables"],
            is_wire=name in lists["wire-tables"],
            is_local=name in lists["local-tables"],
            must_be_used=name in lists["must-use"],
        )
        for name in sorted(defined | declared.keys())
    }
    for name in sorted(lists["wire-tables"] & lists["local-tables"]):
        settings.complain(f"{code(name)} cannot be both a wire table and a local table")
    if are_schemas_whole:
        for setting, names in lists.items():
            for name in sorted(names - tables.keys()):
                settings.complain(f"{code(setting)} names {code(name)}, which no `x-id` defines{hint(name, tables)}")
        for name in declared:
            _check_declaration(settings.section("tables").section(name), tables[name], files, defined)
        _check_references(settings, files, tables)
    return tables


def same_id_in(section: Section) -> SameId | None:
    written = section.get("same-id", str)
    choices: tuple[SameId, ...] = get_args(SameId)
    if written is not None and written not in choices:
        section.complain(f"`same-id` must be {listed([show(choice) for choice in choices], 'or')}")
    return next((choice for choice in choices if choice == written), None)


def _table(name: str, section: Section) -> TableSettings:
    is_for_all_ids = isinstance(section.values.get("may-repeat"), bool)
    return TableSettings(
        name=name,
        path=_path(section),
        namespace=section.get("namespace", str) or None,
        ignores_case=section.flag("ignore-case"),
        known=_ids(section, "known"),
        known_from=tuple(map(_id_source, section.sections("known-from"))),
        used_from=tuple(_id_source(source, is_of_uses=True) for source in section.sections("used-from")),
        external=section.names("external"),
        is_open=section.flag("open"),
        starts=_ids(section, "starts") if "starts" in section.values else None,
        parent_key=section.get("inherit", str) or None,
        abstract_key=section.get("abstract", str) or None,
        same_id=same_id_in(section),
        repeatable=section.flag("may-repeat") if is_for_all_ids else _ids(section, "may-repeat"),
    )


def _path(section: Section) -> PathTemplate | None:
    path, id = section.get("path", str), section.get("id", str)
    if path is None:
        if id is not None:
            section.complain("`id` does nothing without `path`")
        return None
    parts = table_settings.parts_of(path)
    template = PathTemplate(path=path, id=id or (f"{{{parts[0]}}}" if len(parts) == 1 else ""))
    if problem := table_settings.problem_with(template) or problem_with_pattern(template.glob):
        section.complain(problem)
        return None
    return template


def _ids(section: Section, key: str) -> tuple[Id, ...]:
    ids = section.get(key, list) or []
    if not all(type(id) in (str, int) for id in ids):
        section.complain(f"{code(key)} must be a list of ids: text in quotes, or whole numbers")
        return ()
    return tuple(ids)


def _id_source(section: Section, is_of_uses: bool = False) -> IdSource:
    files, pattern = section.allow("files", "pattern").require("files", str), section.get("pattern", str)
    if files and (problem := problem_with_outside_files(files)):
        section.complain(problem)
    if pattern is not None and (problem := problem_with_id_pattern(pattern)):
        section.complain(f"`pattern` {problem}")
    elif pattern and is_of_uses and re.compile(pattern).groups > 1:
        section.complain("an id in a second group would go unchecked; write `(?:` there, or add another `pattern`")
    return IdSource(files=files, pattern=pattern)


def _check_declaration(section: Section, table: TableSettings, files: FileKinds, defined: Collection[str]) -> None:
    if table.path and not any(globs.can_overlap(kind.pattern, table.path.glob) for kind in files.defining(table.name)):
        section.complain(f"no stage can have a file like {code(table.path.path)}; add it to a stage's `files`")
    elif table.path and table.is_local:
        section.complain("a table whose ids are paths cannot be local")
    elif table.used_from and table.is_local:
        section.complain("a local table cannot have `used-from`, since code does not say which file's id it means")
    elif table.name not in defined and "path" not in section.values:
        is_outside = table.known or table.known_from or table.external or table.has_texts
        if not is_outside or table.has_ancestry or table.starts is not None:
            section.complain(f"no `x-id` or `path` defines {code(table.name)}{hint(table.name, defined)}")


def _check_references(settings: Section, files: FileKinds, tables: dict[str, TableSettings]) -> None:
    for kind in files:
        where = kind.schema.address.where()
        for name in sorted(kind.has_aliases_in - kind.defines):
            settings.complain(f"{where} has an `x-alias` of {code(name)}, but no entry of that table to put it in")
        for name in sorted(kind.refers_to):
            problem = f"{where} refers to the table {code(name)}"
            if name not in tables:
                settings.complain(f"{problem}, which no `x-id` defines{hint(name, tables)}")
            elif tables[name].is_local and name not in kind.defines:
                settings.complain(f"{problem}, which is local and not defined in that schema")
            elif (definers := files.defining(name)) and not any(kind.stage.sees(other.stage) for other in definers):
                definer, here = definers[0].stage.name, kind.stage.name
                settings.complain(f"{problem} of stage {code(definer)}, which stage {code(here)} does not need")
