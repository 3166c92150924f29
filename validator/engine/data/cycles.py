"""Finds the cycles among references."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

Point = TypeVar("Point", bound=Hashable)


class Edge(NamedTuple, Generic[Point]):
    start: Point
    end: Point
    number: int  # for the caller, to find the reference again


def cycles_among(edges: Iterable[Edge[Point]]) -> Iterator[list[Edge[Point]]]:
    """No two share an edge, so one wrong reference is in one cycle, however many ways lead back to it.

    It takes time in proportion to the edges, and uses no recursion.
    """
    unused: dict[Point, list[Edge[Point]]] = {}
    for edge in edges:
        unused.setdefault(edge.start, []).append(edge)
    for some in unused.values():
        some.reverse()
    for first in unused:
        trail: list[Edge[Point]] = []
        depths = {first: 0}  # of each point on the trail
        here = first
        while unused.get(here) or trail:
            if not unused.get(here):
                del depths[here]
                here = trail.pop().start
                continue
            trail.append(unused[here].pop())
            here = trail[-1].end
            depth = depths.setdefault(here, len(trail))
            if depth < len(trail):
                yield trail[depth:]
                for edge in trail[depth + 1 :]:
                    del depths[edge.start]
                del trail[depth:]
