"""Marks types as ids and references, and makes the tables."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import and_, or_

from validator.engine.contract.contract import Contract
from validator.engine.data import naming
from validator.engine.data.table_settings import TableSettings, as_id, can_be_id
from validator.engine.model.values import Id
from validator.engine.model.wording import code, listed
from validator.engine.schema.node import Node
from validator.features.csharp.formula import AnyOf, Formula, certain_nodes, conjuncts, fold, nodes_in
from validator.features.csharp.limits import LARGEST_EXACT_INTEGER, Kind, kinds_of, values_of
from validator.features.csharp.model import (
    DataFile,
    Definition,
    Identifier,
    MapOf,
    RecordField,
    RecordType,
    ReferenceType,
    Remarks,
    Scalar,
    TableModel,
    Type,
    identifier_in,
    parts_of,
)

_INTEGERS = (Scalar.INT32, Scalar.INT64, Scalar.UINT64)
_UNCLEAR_NAMES = (
    "the loader cannot tell which values here are its ids or aliases; give the value a `type`, or let one key with a "
    "`const` choose its branch"
)
_UNCLEAR_DEFAULT = (
    "the loader cannot tell when the `default` here is an id; give one, of the id's own type, in no branch of the id's "
    "schema, and in a record with no other id"
)
_UNCLEAR_TABLE = "the loader cannot tell which table is named here, so the value stays a plain id"


class Linker:
    def __init__(self, contract: Contract, left_out: Iterable[str] = ()) -> None:
        self._contract = contract
        # All the ids of any other table are outside the data, so there is no entry to give.
        self._in_data = [name for name in contract.tables if contract.files.defining(name)]
        self._left_out = frozenset(left_out)  # references to these tables stay plain ids
        self.incomplete: set[str] = set()  # the tables that the loader would get wrong
        self.remarks: Remarks = defaultdict(list)

    def leave_out(self, table: str, why: str, where: str) -> None:
        if table not in self.incomplete:
            self.incomplete.add(table)
            lost = [f"the table {code(table)}", "the references to it"]
            if table in self._contract.wire_tables:
                lost.append("the data hash")
            self.remarks[f"{listed(lost)} are left out, because {why}"].append(where)

    def identifier(self, formula: Formula, type: Type) -> Type:
        """`formula` is for the value where it is text or a number."""
        sure = {keyword: tables_defined_by(formula, keyword) for keyword in (naming.ID, naming.ALIAS)}
        for keyword, tables in sure.items():
            for node in nodes_with(formula, keyword):
                if node.keywords[keyword] not in tables:
                    self.leave_out(node.keywords[keyword], _UNCLEAR_NAMES, node.address.where())
        return Identifier(type, tables=sure[naming.ID], alias_in=sure[naming.ALIAS]) if any(sure.values()) else type

    def default_id(self, formula: Formula) -> Id | None:
        """For an optional key: the id of a record that lacks it."""
        tables = [self._contract.tables[node.keywords[naming.ID]] for node in nodes_with(formula, naming.ID)]
        nodes = nodes_with(formula, "default")
        defaults = [node.keywords["default"] for node in nodes]
        if not tables or not any(map(can_be_id, defaults)):
            return None
        if set(nodes) <= set(certain_nodes(formula)) and all(map(can_be_id, defaults)):
            # The index, and so the data hash, has a default in its canonical spelling.
            id, *others = {table.canonical(as_id(default, is_key=False)) for table in tables for default in defaults}
            if not others and _fits(id, formula):
                return id
        for table in tables:
            self.leave_out(table.name, _UNCLEAR_DEFAULT, nodes[0].address.where())
        return None

    def check_defaults(self, fields: Iterable[RecordField], where: str) -> None:
        """A default counts only in a record that has no id at all, which the loader does not work out."""
        ids = [field for field in fields if nodes_with(field.formula, naming.ID)]
        if len(ids) < 2:
            return
        for field in ids:
            if field.default_id is not None and (identifier := identifier_in(field.type)):
                for table in identifier.tables:
                    self.leave_out(table, _UNCLEAR_DEFAULT, where)

    def reference(self, formula: Formula, id: Scalar, takes_integers: bool = False) -> ReferenceType | None:
        nodes = nodes_with(formula, naming.REFERENCE)
        if id is not Scalar.TEXT and not is_surely_a_name(formula):
            nodes = [node for node in nodes if node.types]  # as `naming.naming_nodes` has it
        with_ids_inside = [node for node in nodes if naming.REFERENCE_PATTERN in node.keywords]
        if len(with_ids_inside) == len(nodes):  # such a text is not itself an id
            return None
        named = naming.tables_named_by(nodes[0])
        if with_ids_inside or any(naming.tables_named_by(node) != named for node in nodes):
            self.remarks[_UNCLEAR_TABLE].append(nodes[0].address.where())
            return None
        tables = tuple(name for name in named if name in self._in_data)
        if not tables or not self._left_out.isdisjoint(tables):
            return None
        values = [*(value for node in nodes for value in naming.no_target_values(node)), *_set_apart(formula)]
        has_further_ids = len(tables) < len(named) or any(has_outside_ids(self._contract.tables[t]) for t in tables)
        return ReferenceType(
            id=id,
            takes_integers=takes_integers,
            tables=tables,
            no_targets=tuple(dict.fromkeys(value for value in values if type(value) in (str, int))),
            may_be_outside=has_further_ids or is_open(nodes),
        )

    def hide(self, formula: Formula) -> None:
        """For a value that stays untyped, so that the loader does not look inside it."""
        reach = self._contract.schemas.reach
        for node in nodes_in(formula):
            for table in sorted(reach.names([node], naming.ID) | reach.names([node], naming.ALIAS)):
                self.leave_out(table, _UNCLEAR_NAMES, node.address.where())

    def tables(self, files: list[DataFile], definitions: list[Definition]) -> dict[str, TableModel]:
        """The incomplete ones too."""
        sites: dict[str, list[tuple[Scalar, Type | None]]] = {name: [] for name in self._in_data}
        for file in files:
            for name in file.entry_of:
                sites[name].append((Scalar.TEXT, file.type))
        for type in (*(file.type for file in files if not isinstance(file.type, Definition)), *definitions):
            for identifier, entry in _sites_in(type):
                for name in identifier.tables:
                    sites[name].append((_id_type(identifier.inner), entry))
        tables = {}
        for name, some in sites.items():
            id = _common_id({id for id, _ in some})
            entries = tuple(dict.fromkeys(entry or id for _, entry in some))
            tables[name] = TableModel(settings=self._contract.tables[name], id=id, entries=entries)
        return tables


def has_outside_ids(table: TableSettings) -> bool:
    return bool(table.known or table.known_from or table.has_external_ids)


def is_surely_a_name(formula: Formula) -> bool:
    return fold(formula, lambda node: not node.keywords.keys().isdisjoint(naming.KEYWORDS), or_, and_, False)


def is_open(nodes: Iterable[Node]) -> bool:
    return any(naming.OPEN in node.keywords and naming.REFERENCE in node.keywords for node in nodes)


def _fits(id: Id, formula: Formula) -> bool:
    if isinstance(id, str):
        return Kind.STRING in kinds_of(formula)
    return Kind.INTEGER in kinds_of(formula) and abs(id) <= LARGEST_EXACT_INTEGER


def tables_defined_by(formula: Formula, keyword: str = naming.ID) -> tuple[str, ...]:
    """Those of which the value is an id, or an alias, in every branch."""

    def of_node(node: Node) -> frozenset[str]:
        return frozenset([node.keywords[keyword]] if keyword in node.keywords else [])

    return tuple(sorted(fold(formula, of_node, or_, and_, frozenset[str]())))


def nodes_with(formula: Formula, keyword: str) -> list[Node]:
    return [node for node in nodes_in(formula) if keyword in node.keywords]


def _set_apart(formula: Formula) -> Iterator[object]:
    """The values that have a branch of their own beside a reference, as "none" may."""
    for union in conjuncts(formula):
        if isinstance(union, AnyOf) and nodes_with(union, naming.REFERENCE):
            for branch in union.parts:
                if not nodes_with(branch, naming.REFERENCE):
                    yield from values_of(branch) or ()


def _sites_in(type: Type) -> Iterator[tuple[Identifier, Type | None]]:
    """Each id with the type of its entry: the record that has it, the value under it, or none for the id itself."""
    parts = parts_of(type)
    if isinstance(type, Identifier):
        yield type, None
    elif isinstance(type, MapOf) and isinstance(type.key, Identifier):
        yield type.key, type.value
        parts = [type.value]
    elif isinstance(type, RecordType) and not type.is_tuple:
        identifiers = list(filter(None, map(identifier_in, parts)))
        yield from ((identifier, type) for identifier in identifiers)
        parts = [identifier.inner if (identifier := identifier_in(part)) else part for part in parts]
    for part in parts:
        if not isinstance(part, Definition):
            yield from _sites_in(part)


def _id_type(type: Type) -> Scalar:
    id = type.id if isinstance(type, ReferenceType) else type
    return id if isinstance(id, Scalar) and id in _INTEGERS else Scalar.TEXT


def _common_id(ids: set[Scalar]) -> Scalar:
    """Where they differ, an integer counts as its digits."""
    if ids == {Scalar.INT32, Scalar.INT64}:
        return Scalar.INT64
    return ids.pop() if len(ids) == 1 else Scalar.TEXT
