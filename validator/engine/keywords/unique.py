"""`x-unique`: no two elements have the same value for a key."""

from collections.abc import Iterator

from validator.engine.data.naming import UNIQUE
from validator.engine.data.problem import Problem
from validator.engine.keywords.keyword import Check, Inspection, Keyword, is_name, undeclared_key
from validator.engine.keywords.ledger import DUPLICATE_ITEM
from validator.engine.model.values import Json, repeats
from validator.engine.model.wording import code, show
from validator.engine.schema.node import Node


def _misuse(node: Node) -> str | None:
    if node.items is None:
        return None
    if not node.items.may_be("object"):
        return "`x-unique` does nothing unless the elements are objects; use `uniqueItems`"
    return undeclared_key(node.items, [node.keywords[UNIQUE]])


def _repeated_names(inspection: Inspection) -> Iterator[Problem]:
    for node, column in inspection.columns(UNIQUE):
        key, arrays = node.keywords[UNIQUE], column.only(list)
        for index, array in enumerate(arrays.values):
            if not _may_repeat(array, key):
                continue
            names = {at: element[key] for at, element in enumerate(array) if type(element) is dict and key in element}
            for earlier, later in repeats(names.items()):
                first, second = arrays.at(index)[earlier], arrays.at(index)[later]
                if not inspection.ledger.has_failed(first[key]) and not inspection.ledger.has_failed(second[key]):
                    message = f"two entries of this list have {show(second.value[key])} as their {code(key)}"
                    yield Problem(second, message, related=[first], help="merge them, or change one")


def _may_repeat(array: list[Json], key: str) -> bool:
    """Clears nearly every list in half the time of the full search."""
    try:
        return len(array) > 1 and len({element[key] for element in array}) < len(array)
    except (KeyError, TypeError):
        return True


KEYWORD = Keyword(
    example='"item"',
    says="No two elements have the same value for that key. It also names each element in subjects and diffs.",
    is_well_formed=is_name,
    types=("array",),
    misuse=_misuse,
    checks=(Check(DUPLICATE_ITEM, _repeated_names),),
)
