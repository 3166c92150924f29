"""Builds the model of a game's data from its contract. No data is read."""

import sys
from collections import Counter

from validator.engine.contract.contract import Contract
from validator.engine.contract.file_kinds import FileKind
from validator.engine.files.globs import is_glob
from validator.engine.model.wording import singular
from validator.features.csharp import labels
from validator.features.csharp.ancestry import ancestries_of
from validator.features.csharp.builder import TypeBuilder
from validator.features.csharp.formula import formula_of
from validator.features.csharp.labels import TypeUse
from validator.features.csharp.links import Linker
from validator.features.csharp.model import DataFile, Definition, GameModel, RecordType, types_in
from validator.features.csharp.registry import MOST_TYPES

_CALLS_PER_TYPE = 20  # a type is built inside the one that first uses it, and schemas may form one long chain
_NEEDS_BUILD = (
    "the loader applies no mods or parents, and reads only JSON with comments and trailing commas; give it what "
    "`gamedata build` writes, or boot's finished texts"
)


def game_of(contract: Contract) -> GameModel:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + MOST_TYPES * _CALLS_PER_TYPE)
    try:
        links = Linker(contract)
        game = _build(contract, links)
        # Only now is it known which tables cannot be made, and so which references cannot be resolved.
        return _build(contract, Linker(contract, left_out=links.incomplete)) if links.incomplete else game
    finally:
        sys.setrecursionlimit(limit)


def _build(contract: Contract, links: Linker) -> GameModel:
    builder = TypeBuilder(links)
    uses = Counter(kind.schema for kind in contract.files)
    by_path = _tables_by_path(contract)
    files = [
        _file(kind, builder, is_schema_shared=uses[kind.schema] > 1, entry_of=by_path[kind.pattern])
        for kind in contract.files
    ]
    definitions = [type for type in types_in(file.type for file in files) if isinstance(type, Definition)]
    tables = links.tables(files, definitions)
    ancestries = ancestries_of(tables, links)
    remarks = builder.remarks | links.remarks
    if contract.mods or ancestries or contract.format.dialect.is_unusual:
        remarks[_NEEDS_BUILD] = []
    return GameModel(
        contract=contract,
        files=files,
        definitions=[type for type in definitions if not (isinstance(type, RecordType) and type.base)],
        tables={name: table for name, table in tables.items() if name not in links.incomplete},
        has_data_hash=links.incomplete.isdisjoint(contract.wire_tables),
        ancestries=ancestries,
        remarks=remarks,
    )


def _tables_by_path(contract: Contract) -> dict[str, tuple[str, ...]]:
    """For each name and glob, the tables of which one of its files may be an entry."""
    found = {kind.pattern: kind.by_path for kind in contract.files.globs}
    return found | {name: tuple(key.table for key in contract.keys_of(name)) for name in contract.files.required}


def _file(kind: FileKind, builder: TypeBuilder, is_schema_shared: bool, entry_of: tuple[str, ...]) -> DataFile:
    of_schema = labels.phrase_for_schema(kind.schema)
    phrase = labels.phrase_for_files(kind.pattern) or of_schema
    noun = f"{of_schema if is_schema_shared else phrase} file"
    if len(entry_of) == 1 and not is_schema_shared:
        noun = singular(entry_of[0])
    formula = formula_of(kind.schema)
    return DataFile(
        pattern=kind.pattern,
        is_glob=is_glob(kind.pattern),
        phrase=phrase,
        type=builder.type_of(formula, TypeUse(noun=noun, is_file=True)),
        notes=labels.notes_on_value(formula),
        entry_of=entry_of,
    )
