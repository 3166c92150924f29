"""`x-was`: the keys that a property had before, and the units that it had under them."""

import math
from collections.abc import Collection, Iterable, Iterator
from decimal import Context, Decimal
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from validator.engine.data.column import ShapedColumn
from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.keywords.keyword import Check, Inspection, Keyword, is_list_of, is_name
from validator.engine.keywords.ledger import RENAMED_KEY
from validator.engine.model.edits import RenameKey, Verbatim
from validator.engine.model.errors import ContractFault
from validator.engine.model.findings import Fix
from validator.engine.model.values import Json, is_number
from validator.engine.model.wording import code
from validator.engine.schema.node import Node
from validator.engine.schema.shape import Shape

WAS = "x-was"
_EXACT = Context(prec=400)  # more digits than a chain of doubles has


class Move(NamedTuple):
    """What has become of a former key."""

    key: str
    times: Decimal


def converted(number: float, times: Decimal) -> str:
    """As JSON. It is worked out in decimals, so that 1100 times 0.001 is 1.1."""
    return format(_EXACT.multiply(Decimal(repr(number)), times).normalize(_EXACT), "f")


def _links(setting: Json) -> list[dict[str, Json]]:
    links = setting if isinstance(setting, list) else [setting]
    return [{"key": link} if isinstance(link, str) else link for link in links]


def split_chain(setting: Json) -> tuple[list[str], list[dict[str, Json]]]:
    """The former keys that had today's unit, and the links from the last change of unit on."""
    links = _links(setting)
    keys = [link["key"] for link in takewhile(lambda link: link.get("times", 1) == 1, links)]
    return keys, links[len(keys) :]


def _is_link(link: Json) -> bool:
    if not isinstance(link, dict):
        return is_name(link)
    times = link.get("times", 1)
    return link.keys() <= {"key", "times"} and is_name(link.get("key")) and is_number(times) and times > 0


def _is_well_formed(setting: Json) -> bool:
    return _is_link(setting) or is_list_of(setting, _is_link)


def _moves_in(records: Iterable[Node]) -> Iterator[tuple[str, Move]]:
    for record in records:
        for key, field in record.properties.items():
            for node in field.unconditional:
                if _is_well_formed(node.keywords.get(WAS)):
                    times = Decimal(1)
                    for link in _links(node.keywords[WAS]):
                        times = _EXACT.multiply(times, Decimal(repr(link.get("times", 1))))
                        yield link["key"], Move(key, times)


def every_former_key(nodes: Iterable[Node]) -> set[str]:
    return {former for former, _ in _moves_in(nodes)}


@lru_cache(maxsize=1024)
def former_keys(shape: Shape) -> dict[str, Move]:
    """The key that chooses a union's branch may be a former one too, so the open branches count where they agree."""
    open_branches = [node for union in shape.undecided for branch in union.branches for node in branch.possible]
    nodes = [*shape.nodes, *open_branches]
    declared = {key for node in nodes for key in node.usable_keys}
    moves: dict[str, set[Move]] = {}
    for former, move in _moves_in(nodes):
        moves.setdefault(former, set()).add(move)
    return {former: some.pop() for former, some in moves.items() if len(some) == 1 and former not in declared}


def is_disputed(former: str, branches: Collection[Node]) -> bool:
    """Whether one of them still has this key, or they differ on what became of it."""
    is_declared = any(former in node.usable_keys for node in branches)
    return is_declared or len({move for key, move in _moves_in(branches) if key == former}) > 1


def former_keys_in(shaped: ShapedColumn) -> Iterator[Value]:
    shape, column = shaped
    if dict in column.types and (moves := former_keys(shape)):
        yield from column.only(dict).keys().among(moves).places()


def lacks_tested_key(value: Value) -> bool:
    """As a child or a mod's patch may, which inherits the key that chooses its branch."""
    tests = [test for node in value.shape.nodes if node.condition for test in node.condition.possible]
    tested = {name for test in tests for name in (*test.properties, *test.keywords.get("required", ()))}
    return isinstance(value.value, dict) and not tested <= value.value.keys()


def _knows_its_branch(value: Value) -> bool:
    if value.shape.undecided or lacks_tested_key(value):
        return False
    return value.parent is None or _knows_its_branch(value.parent)


def repair_of(key: Value) -> RenameKey | None:
    """The edit of the file that wrote a former key. There is none where a person must decide."""
    assert key.parent is not None
    moves, written = former_keys(key.parent.shape), key.origin
    if not key.is_written or written.parent is None:
        return None
    move, record = moves[key.value], written.parent.value
    if former_keys(written.parent.shape).get(key.value) != move and _knows_its_branch(written.parent):
        return None  # it is right where it stands, and only an heir is in another branch
    if move.key in record or sum(other in record for other in moves if moves[other].key == move.key) > 1:
        return None
    tests = [test for node in key.parent.shape.nodes if node.condition for test in node.condition.possible]
    selectors = [old for old in record if old in moves and any(moves[old].key in test.properties for test in tests)]
    if selectors and key.value not in selectors:
        return None  # the branch is not known until those are renamed
    value = record[key.value]
    if move.times == 1 or value is None:
        return RenameKey(written.steps, move.key)
    if not is_number(value) or not math.isfinite(float(converted(value, move.times))):
        return None
    return RenameKey(written.steps, move.key, Verbatim(converted(value, move.times)))


def renamed(key: Value) -> Problem:
    assert key.parent is not None
    move, repair = former_keys(key.parent.shape)[key.value], repair_of(key)
    message = f"{code(key.value)} is now called {code(move.key)}"
    if move.times != 1:
        message += f", and its value is multiplied by {converted(1, move.times)}"
    if repair is None:
        return Problem(key, message, help=f"keep one value, under {code(move.key)}")
    help = f"write {code(move.key)}" + (f" with the value {repair.value.text}" if repair.value else "")
    return Problem(key, message, help=help, fixes=(Fix(repair, is_safe=True),))


def _renamed_keys(inspection: Inspection) -> Iterator[Problem]:
    for site in inspection.sites:
        yield from map(renamed, former_keys_in(ShapedColumn(site.shape, site.column)))
        if dict in site.column.types and former_keys(site.shape):
            for record in site.column.only(dict).places():
                if record.document.is_composed and record.is_written:
                    yield from map(renamed, _former_keys_removed_by(record.origin, former_keys(site.shape)))


def _former_keys_removed_by(patch: Value, moves: dict[str, Move]) -> Iterator[Value]:
    """Such a `null` leaves no trace in the finished data, and no longer removes anything."""
    for key, move in former_keys(patch.shape).items():
        if key in patch.value and patch.value[key] is None and moves.get(key) == move:
            yield patch.key(key)


def _misuse(node: Node) -> str | None:
    has_factor = any("times" in link for link in _links(node.keywords[WAS]))
    return "`times` converts only numbers" if has_factor and not node.may_be("number", "integer") else None


def unclear_moves(nodes: list[Node]) -> Iterator[ContractFault]:
    """Data does not say how old it is, so a key must have one meaning for good."""
    fields = {part for node in nodes for field in node.properties.values() for part in field.unconditional}
    for node in nodes:
        if WAS in node.keywords and node not in fields:
            yield ContractFault(node.address.where(WAS), "`x-was` does nothing here; put it on one of `properties`")
        declared = {key for part in node.unconditional for key in part.usable_keys}
        seen: dict[str, Move] = {}
        for former, move in _moves_in(node.unconditional):
            if former in declared:
                problem = f"{code(move.key)} was {code(former)}, which is still a key here; give that another name"
                yield ContractFault(node.address.where(), problem)
            elif seen.setdefault(former, move) != move:
                yield ContractFault(node.address.where(), f"`x-was` names {code(former)} twice")


KEYWORD = Keyword(
    example='"maxHp"',
    says=(
        'A property\'s former key. `{"key": "restMs", "times": 0.001}` also changes its unit, '
        "and a list gives several former keys, the latest first."
    ),
    is_well_formed=_is_well_formed,
    misuse=_misuse,
    checks=(Check(RENAMED_KEY, _renamed_keys),),
)
