"""A file's settings, which are its keys outside any table; and the names by which formulas can use them."""

import re
from collections import Counter

from validator.engine.check.run import Validation
from validator.engine.contract.contract import Contract
from validator.engine.data import naming
from validator.engine.data.value import Value
from validator.engine.model.values import value_at
from validator.features.tables.columns import KeyColumn, key_columns, nodes_of, samples_of
from validator.features.tables.sheet.baseline import subschemas
from validator.features.tables.sheet.layout import BaseSheet

# Spreadsheets take these for a cell, in either notation, or keep them for themselves.
_is_reserved = re.compile(r"(?:[a-z]{1,3}\d+|r|c|rc|true|false)$|rc?\d|c\d|_xl", re.I).match
_is_word = re.compile(r"[A-Za-z_]\w{0,254}", re.A).fullmatch


def files_with_own_schema(contract: Contract, validation: Validation) -> list[str]:
    """Files that share a schema, as levels do, may be thousands, and get a sheet only if they are asked for."""
    kinds = {name: contract.files.of(name) for name in validation.dataset.documents}
    files_of = Counter(kind.pattern for kind in kinds.values() if kind)
    manifest = contract.manifest.file if contract.manifest else None
    return [
        name
        for name, kind in kinds.items()
        if kind and files_of[kind.pattern] == 1 and not kind.is_only_for_syntax and name != manifest
    ]


def settings_in(root: Value) -> list[KeyColumn]:
    if root.document.source.faults or not isinstance(root.value, dict) or root.own_ids:
        return []
    return [column for column in key_columns(samples_of([root])) if column.keys and not _is_of_a_table(root, column)]


def _is_of_a_table(root: Value, column: KeyColumn) -> bool:
    """Whether it is inside an entry, or may hold entries."""
    nodes = [inner for node in nodes_of(column.samples) for inner in subschemas(node, {})]
    for length in range(len(column.keys)):
        if isinstance(value_at(root.value, column.keys[:length]), dict):
            outer = root.descend(column.keys[:length])
            if outer.own_ids:
                return True
            nodes += nodes_of([outer.shape.key_slot])
    return any(naming.ID in node.keywords for node in nodes)


def formula_names(sheets: list[BaseSheet]) -> dict[tuple[str, int], str]:
    """By a sheet's name and a column: the key, or else the sheet's name and the key, if that is valid and unique."""
    choices = {}
    for sheet in (sheet for sheet in sheets if sheet.layout.is_turned):
        for at, column in sheet.fields:
            key = "_".join(column.keys)
            choices[sheet.layout.name, at] = [re.sub(r"[-. ]", "_", one) for one in (key, f"{sheet.layout.name}_{key}")]
    uses = Counter(name.casefold() for names in choices.values() for name in names)

    def is_good(name: str) -> bool:
        return uses[name.casefold()] == 1 and bool(_is_word(name)) and not _is_reserved(name)

    return {place: name for place, names in choices.items() if (name := next(filter(is_good, names), None))}
