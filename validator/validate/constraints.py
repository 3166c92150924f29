"""The keywords that need only the values at hand: strict integers, order, uniqueness, forbidden keys and paths."""

import posixpath
from collections.abc import Hashable, Iterator
from itertools import pairwise

from validator.contract.rule import Problem
from validator.contract.value import Value
from validator.model.values import TYPE_NAMES, identity, is_number
from validator.model.wording import code, show
from validator.schema.node import Node
from validator.validate.columns import Column
from validator.validate.ledger import Ledger


def check_strict_integers(node: Node, column: Column, ledger: Ledger) -> None:
    if "integer" in node.types and "number" not in node.types and float in column.types:
        from validator.validate.scalars import wrong_type

        for place in column.only(float).places():
            ledger.add("wrong-type", wrong_type(place, node.types))


def check_id_types(node: Node, column: Column, ledger: Ledger) -> None:
    """A schema with no `type` lets through values that can be no id, and nothing would look at them."""
    if not column.types & {bool, float, list, dict}:
        return
    from validator.validate.scalars import wrong_type

    allowed = {identity(none) for none in node.keywords.get("x-ref-none", ())}
    for place in column.only(bool, float, list, dict).places():
        is_fine = place.value.is_integer() if type(place.value) is float else _is_expected(place)
        if not is_fine and identity(place.value) not in allowed:
            ledger.add("wrong-type", wrong_type(place, ("string", "integer")))


def _is_expected(place: Value) -> bool:
    kind = TYPE_NAMES[type(place.value)]
    return any(kind in node.types or (kind != "boolean" and any(node.below())) for node in place.nodes)


def check_unique(key: str, column: Column, ledger: Ledger) -> None:
    arrays = column.only(list)
    for at, array in enumerate(arrays.values):
        if len(array) < 2:
            continue
        seen: dict[Hashable, int] = {}
        for index, element in enumerate(array):
            if type(element) is not dict or key not in element:
                continue
            name = element[key]
            if (earlier := seen.setdefault(name if type(name) is str else identity(name), index)) != index:
                first, later = arrays.at(at)[earlier], arrays.at(at)[index]
                if not ledger.has_failed(later[key]) and not ledger.has_failed(first[key]):
                    message = f"two entries of this list have {show(name)} as their {code(key)}"
                    ledger.add("duplicate-item", Problem(later, message, [first], "merge them, or change one"))


def check_order(orders: list[list[str]], column: Column, ledger: Ledger) -> None:
    objects = column.only(dict)
    for keys in orders:
        for at, record in enumerate(objects.values):
            for low, high in pairwise([key for key in keys if record.get(key) is not None]):
                a, b = record[low], record[high]
                if ((is_number(a) and is_number(b)) or type(a) is type(b) is str) and a > b:
                    _out_of_order(objects.at(at)[low], objects.at(at)[high], ledger)


def _out_of_order(low: Value, high: Value, ledger: Ledger) -> None:
    if not ledger.has_failed(low):
        message = f"{code(high.step)} is {high}, below {code(low.step)}, which is {low}"
        help = f"use {show(low.value)} or more, or lower {code(low.step)}"
        ledger.add("out-of-order", Problem(high, message, [low], help))


def check_forbidden_keys(words: list[str], column: Column, ledger: Ledger) -> None:
    folded = {word.casefold(): word for word in words}
    for keys in _keys_at_every_depth(column):
        guilty = {key: word for key in set(keys.values) for part, word in folded.items() if part in key.casefold()}
        for key in keys.among(guilty).places() if guilty else ():
            message = f"the key {code(key.value)} is forbidden here, because it contains {code(guilty[key.value])}"
            ledger.add("forbidden-key", Problem(key, message, help="remove it", note=_reason_for_ban(key)))


def _keys_at_every_depth(column: Column) -> Iterator[Column]:
    pending = [column]
    while pending:
        column = pending.pop()
        if dict in column.types:
            objects = column.only(dict)
            keys = objects.keys()
            yield keys
            pending.append(objects.members(keys))
        if list in column.types:
            pending.append(column.only(list).elements())


def _reason_for_ban(at: Value) -> str | None:
    while at.parent is not None and not at.keyword("x-forbid-keys"):
        at = at.parent
    description: str | None = at.keyword("description")
    return description


def check_paths(setting: dict[str, str], files: frozenset[str] | None, column: Column, ledger: Ledger) -> None:
    root, suffix = setting["root"], setting.get("suffix", "")
    paths = column.only(str)
    if files is None:
        return
    if absent := {path for path in set(paths.values) if posixpath.normpath(path + suffix) not in files}:
        from validator.model.similar import Names, did_you_mean
        from validator.validate.scalars import suggest

        names = Names(file.removesuffix(suffix) for file in files if file.endswith(suffix))
        for place in paths.among(absent).places():
            closest, fixes = suggest(place.value, names)
            closest = closest or names.closest(place.value.replace("\\", "/").removesuffix(suffix))
            message = f"there is no file {code(place.value + suffix)} in {code(root)}"
            ledger.add("missing-asset", Problem(place, message, help=did_you_mean(closest), fixes=fixes))
