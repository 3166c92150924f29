"""Ids, references and tables. Nothing else in the generator reads their keywords or settings."""

from collections.abc import Iterable, Iterator
from operator import and_, or_

from validator.contract.contract import Contract
from validator.documents import naming
from validator.generate.formula import AnyOf, Formula, conjuncts, fold, nodes_in
from validator.generate.limits import values_of
from validator.generate.model import (
    Definition,
    Identifier,
    MapOf,
    Nullable,
    Record,
    Reference,
    Scalar,
    Table,
    Type,
    parts_of,
)
from validator.model.wording import code, listed
from validator.schema.node import Node

_INTEGERS = (Scalar.INT32, Scalar.INT64, Scalar.UINT64)


class Links:
    """Marks types as ids and references, and notes those that only a value could settle."""

    def __init__(self, contract: Contract, left_out: Iterable[str] = ()) -> None:
        self._contract = contract
        self._left_out = frozenset([*left_out, *contract.texts])  # references to these tables stay plain ids
        self.incomplete: dict[str, str] = {}  # tables with ids that the loader would miss, and where one is
        self.unresolved: dict[str, None] = {}  # where a reference stays a plain id, though its tables exist

    def identifier(self, formula: Formula, type: Type) -> Type:
        """`formula` is for the value where it is text or a number."""
        sure = tables_defined_by(formula)
        for node in _nodes_with(formula, naming.ID):
            if node.keywords[naming.ID] not in sure:
                self.incomplete.setdefault(node.keywords[naming.ID], node.address.where())
        return Identifier(type, sure) if sure else type

    def reference(self, formula: Formula, id: Scalar) -> Reference | None:
        nodes = _nodes_with(formula, naming.REFERENCE)
        if id is not Scalar.TEXT and not is_surely_a_name(formula):
            nodes = [node for node in nodes if node.types]  # as `naming.naming_nodes` has it
        if not nodes:
            return None
        tables = naming.tables_named_by(nodes[0])
        if any(naming.tables_named_by(node) != tables for node in nodes):
            self.unresolved[nodes[0].address.where()] = None
            return None
        if not self._left_out.isdisjoint(tables):
            return None
        values = [*(value for node in nodes for value in naming.no_target_values(node)), *_set_apart(formula)]
        return Reference(id, tuple(tables), tuple(dict.fromkeys(v for v in values if type(v) in (str, int))))

    def hide(self, formula: Formula) -> None:
        """For a value that stays untyped, so that the loader does not look inside it."""
        for node in nodes_in(formula):
            for table in sorted(self._contract.schemas.reach.names([node], naming.ID)):
                self.incomplete.setdefault(table, node.address.where())

    def tables(self, roots: list[Type], definitions: list[Definition]) -> dict[str, Table]:
        sites: dict[str, list[tuple[Scalar, Type | None]]] = {name: [] for name in self._contract.tables}
        for type in (*(root for root in roots if not isinstance(root, Definition)), *definitions):
            for identifier, entry in _sites_in(type):
                for name in identifier.tables:
                    sites[name].append((_id_type(identifier.inner), entry))
        tables = {}
        for name, settings in self._contract.tables.items():
            if name not in self.incomplete and not settings.has_texts:
                id = _common_id({id for id, _ in sites[name]})
                entries = tuple(dict.fromkeys(entry or id for _, entry in sites[name]))
                tables[name] = Table(
                    name=name, id=id, entries=entries, is_wire=settings.is_wire, is_local=settings.is_local
                )
        return tables

    def remarks(self) -> Iterator[str]:
        for name, where in self.incomplete.items():
            lost = ["the table", "the references to it"]
            if name in self._contract.wire_tables:
                lost.append("the data hash")
            yield (
                f"{where}: the loader cannot tell which values here are ids of {code(name)}, so {listed(lost)} "
                "are left out; give the value a `type`, or let one key with a `const` choose its branch"
            )
        for where in self.unresolved:
            yield f"{where}: the loader cannot tell which table this names, so it stays a plain id"


def is_surely_a_name(formula: Formula) -> bool:
    return fold(formula, lambda node: not node.keywords.keys().isdisjoint(naming.KEYWORDS), or_, and_, False)


def tables_defined_by(formula: Formula) -> tuple[str, ...]:
    """Those of which the value is an id in every branch."""

    def of_node(node: Node) -> frozenset[str]:
        return frozenset([node.keywords[naming.ID]] if naming.ID in node.keywords else [])

    return tuple(sorted(fold(formula, of_node, or_, and_, frozenset[str]())))


def identifier_in(type: Type) -> Identifier | None:
    inner = type.inner if isinstance(type, Nullable) else type
    return inner if isinstance(inner, Identifier) else None


def _nodes_with(formula: Formula, keyword: str) -> list[Node]:
    return [node for node in nodes_in(formula) if keyword in node.keywords]


def _set_apart(formula: Formula) -> Iterator[object]:
    """The values that have a branch of their own beside a reference, as "none" may."""
    for union in conjuncts(formula):
        if isinstance(union, AnyOf) and _nodes_with(union, naming.REFERENCE):
            for branch in union.parts:
                if not _nodes_with(branch, naming.REFERENCE):
                    yield from values_of(branch) or ()


def _sites_in(type: Type) -> Iterator[tuple[Identifier, Type | None]]:
    """Each id with the type of its entry: the record that has it, the value under it, or none for the id itself."""
    parts = parts_of(type)
    if isinstance(type, Identifier):
        yield type, None
    elif isinstance(type, MapOf) and isinstance(type.key, Identifier):
        yield type.key, type.value
        parts = [type.value]
    elif isinstance(type, Record) and not type.is_tuple:
        identifiers = list(filter(None, map(identifier_in, parts)))
        yield from ((identifier, type) for identifier in identifiers)
        parts = [identifier.inner if (identifier := identifier_in(part)) else part for part in parts]
    for part in parts:
        if not isinstance(part, Definition):
            yield from _sites_in(part)


def _id_type(type: Type) -> Scalar:
    id = type.id if isinstance(type, Reference) else type
    return id if isinstance(id, Scalar) and id in _INTEGERS else Scalar.TEXT


def _common_id(ids: set[Scalar]) -> Scalar:
    """Where they differ, an integer counts as its digits."""
    if ids == {Scalar.INT32, Scalar.INT64}:
        return Scalar.INT64
    return ids.pop() if len(ids) == 1 else Scalar.TEXT
