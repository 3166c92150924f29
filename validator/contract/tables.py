"""Reads what `contract.toml` says about tables, and proves that every reference can reach its table."""

from validator.contract.file_kinds import FileKinds
from validator.documents.tables import TableSettings
from validator.model.similar import hint
from validator.model.toml import Section
from validator.model.wording import code

TABLE_LISTS = ("wire-tables", "saved-tables", "must-use", "local-tables")


def read_tables(settings: Section, files: FileKinds, are_schemas_whole: bool) -> dict[str, TableSettings]:
    """While a schema is broken, a table that seems undefined may be defined there, so that is not reported."""
    defined = sorted({table for kind in files for table in kind.defines})
    lists = {setting: set(settings.names(setting)) for setting in TABLE_LISTS}
    tables = {
        name: TableSettings(
            name=name,
            is_saved=name in lists["saved-tables"],
            is_wire=name in lists["wire-tables"],
            is_local=name in lists["local-tables"],
            must_be_used=name in lists["must-use"],
        )
        for name in defined
    }
    for name in sorted(lists["wire-tables"] & lists["local-tables"]):
        settings.complain(f"{code(name)} cannot be both a wire table and a local table")
    if are_schemas_whole:
        for setting, names in lists.items():
            for name in sorted(names - tables.keys()):
                settings.complain(f"{code(setting)} names {code(name)}, which no `x-id` defines{hint(name, tables)}")
        _check_references(settings, files, tables)
    return tables


def _check_references(settings: Section, files: FileKinds, tables: dict[str, TableSettings]) -> None:
    for kind in files:
        for name in sorted(kind.refers_to):
            problem = f"{kind.schema.address.where()} refers to the table {code(name)}"
            if name not in tables:
                settings.complain(f"{problem}, which no `x-id` defines{hint(name, tables)}")
            elif tables[name].is_local and name not in kind.defines:
                settings.complain(f"{problem}, which is local and not defined in that schema")
            elif not any(kind.stage.sees(other.stage) for other in files.defining(name)):
                definer = files.defining(name)[0].stage.name
                settings.complain(
                    f"{problem} of stage {code(definer)}, which stage {code(kind.stage.name)} does not need"
                )
