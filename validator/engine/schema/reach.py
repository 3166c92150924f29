"""Which of our keywords each node can lead to, so that a walk over the data skips everything else."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from validator.engine.schema.node import Node


class Mark(NamedTuple):
    keyword: str
    name: str  # the table or folder that it names, if it names one


class Reach:
    def __init__(self, nodes: Iterable[Node], marks_on: Callable[[Node], list[Mark]]) -> None:
        self._parents: dict[Node, list[Node]] = {}
        self._marked: dict[Mark, list[Node]] = {}
        for node in nodes:
            for child in (*node.in_place(), *node.below()):
                self._parents.setdefault(child, []).append(node)
            for mark in marks_on(node):
                self._marked.setdefault(mark, []).append(node)
        self._marks: dict[Node, set[Mark]] = {}
        for mark, marked in self._marked.items():
            for node in self.leading_to(marked):
                self._marks.setdefault(node, set()).add(mark)
        self._on_the_way: dict[frozenset[str], frozenset[Node]] = {}

    def marks(self, nodes: Iterable[Node]) -> set[Mark]:
        """Those at or below these nodes."""
        return {mark for node in nodes for mark in self._marks.get(node, ())}

    def names(self, nodes: Iterable[Node], keyword: str) -> set[str]:
        """The tables or folders that this keyword names at or below these nodes."""
        return {mark.name for mark in self.marks(nodes) if mark.keyword == keyword}

    def on_the_way_to(self, *keywords: str) -> frozenset[Node]:
        """Every node that has one of these keywords at or below it."""
        wanted = frozenset(keywords)
        if wanted not in self._on_the_way:
            marked = [node for mark, nodes in self._marked.items() if mark.keyword in wanted for node in nodes]
            self._on_the_way[wanted] = frozenset(self.leading_to(marked))
        return self._on_the_way[wanted]

    def on_the_way_to_names(self, keyword: str, names: Iterable[str]) -> set[Node]:
        """The same, where the keyword names one of these tables."""
        return self.leading_to(node for name in names for node in self._marked.get(Mark(keyword, name), ()))

    def leading_to(self, targets: Iterable[Node]) -> set[Node]:
        """These, and every node that has one of them below it."""
        found = set(targets)
        pending = list(found)
        while pending:
            for parent in self._parents.get(pending.pop(), ()):
                if parent not in found:
                    found.add(parent)
                    pending.append(parent)
        return found
