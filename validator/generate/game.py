"""Builds the model of a game's data from its contract. No data is read."""

import sys
from collections import Counter

from validator.contract.contract import Contract
from validator.contract.file_kinds import FileKind
from validator.contract.globs import is_glob
from validator.generate import labels
from validator.generate.builder import TypeBuilder
from validator.generate.formula import formula_of
from validator.generate.labels import Place
from validator.generate.limits import Kind
from validator.generate.links import Links
from validator.generate.model import DataFile, Game, Record, definitions_under
from validator.generate.registry import MOST_TYPES
from validator.model.wording import code, listed

_CALLS_PER_TYPE = 20  # a type is built inside the one that first uses it, and schemas may form one long chain


def game_of(contract: Contract) -> Game:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + MOST_TYPES * _CALLS_PER_TYPE)
    try:
        links = Links(contract)
        game = _build(contract, links)
        # Only now is it known which tables cannot be made, and so which references cannot be resolved.
        return _build(contract, Links(contract, left_out=links.incomplete)) if links.incomplete else game
    finally:
        sys.setrecursionlimit(limit)


def _build(contract: Contract, links: Links) -> Game:
    builder = TypeBuilder(links)
    uses = Counter(kind.schema for kind in contract.files)
    files = [_file(kind, builder, is_schema_shared=uses[kind.schema] > 1) for kind in contract.files]
    roots = [file.type for file in files]
    definitions = definitions_under(roots)
    tables = links.tables(roots, definitions)
    assumptions = [
        f"{where}: this has no `type`, and is read as {listed([code(kind) for kind in Kind if kind in kinds], 'or')}; "
        "add the `type`, so that no other value passes the check and then fails to load"
        for where, kinds in builder.assumed.items()
    ]
    return Game(
        name=contract.name,
        files=files,
        definitions=[type for type in definitions if not (isinstance(type, Record) and type.base)],
        tables=tables,
        wire_tables=contract.wire_tables if tables.keys() >= set(contract.wire_tables) else None,
        manifest=contract.manifest,
        allows_duplicate_keys=contract.format.dialect.duplicate_keys,
        remarks=[*links.remarks(), *assumptions],
    )


def _file(kind: FileKind, builder: TypeBuilder, is_schema_shared: bool) -> DataFile:
    of_schema = labels.phrase_for_schema(kind.schema)
    phrase = labels.phrase_for_files(kind.pattern) or of_schema
    noun = of_schema if is_schema_shared else phrase
    formula = formula_of(kind.schema)
    return DataFile(
        pattern=kind.pattern,
        is_glob=is_glob(kind.pattern),
        phrase=phrase,
        type=builder.type_of(formula, Place(noun=f"{noun} file", is_file=True)),
        notes=labels.notes_on_value(formula),
    )
