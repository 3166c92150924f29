"""Keeps one named type for all the places that have the same schema, and ends the types that contain themselves."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import TypeVar

from validator.engine.model.errors import ToolError
from validator.features.csharp.formula import Formula, nodes_in
from validator.features.csharp.model import Definition, Either, RecordType, Type

# Recursive schemas that overlap can give a new formula at every depth. This many inside each other end the search.
_MOST_NESTED_ALIKE = 3
# Far more than a game has. Only schemas that combine in ever new ways get here, and would otherwise take hours.
MOST_TYPES = 5000

Composite = TypeVar("Composite", RecordType, Either)


class Registry:
    def __init__(self, untyped: Callable[[Formula, str], Type]) -> None:
        self._untyped = untyped  # gives the type of a value that stays JSON, for a reason
        self._by_signature: dict[Hashable, Definition] = {}
        self._by_content: dict[Hashable, Definition] = {}
        self._reused: set[Definition] = set()
        self._open: Counter[Hashable] = Counter()  # the sets of nodes whose types are being filled
        self._containers: list[Hashable] = []  # those of the lists and maps being built since the last named type

    def composite(
        self, new: Composite, formula: Formula, signature: Hashable, fill: Callable[[Composite], Hashable]
    ) -> Type:
        """One type for all formulas with the same signature, and for those for which `fill` gives the same content.

        The type is known before it is filled, so that it can contain itself.
        """
        if signature in self._by_signature:
            self._reused.add(self._by_signature[signature])
            return self._by_signature[signature]
        nodes = frozenset(nodes_in(formula))
        if self._open[nodes] >= _MOST_NESTED_ALIKE:
            return self._untyped(formula, "its schemas combine in a new way at every depth")
        if len(self._by_signature) >= MOST_TYPES:
            raise ToolError(f"the schemas combine into more than {MOST_TYPES:,} classes, which is too many to generate")
        self._by_signature[signature] = new
        self._open[nodes] += 1
        outer, self._containers = self._containers, []
        content = fill(new)
        self._containers = outer
        self._open[nodes] -= 1
        known = self._by_content.setdefault(content, new)
        if new not in self._reused:  # otherwise its own parts already refer to it
            self._by_signature[signature] = known
        return self._by_signature[signature]

    def container(self, formula: Formula, build: Callable[[], Type]) -> Type:
        """A list or a map has no name by which it could refer to itself."""
        nodes = frozenset(nodes_in(formula))
        if nodes in self._containers:
            return self._untyped(formula, "it is a list or a map of itself")
        self._containers.append(nodes)
        type = build()
        self._containers.pop()
        return type
