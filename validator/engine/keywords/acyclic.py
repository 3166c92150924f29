"""`x-acyclic`: these references never lead back to where they start. Nor do those to parents."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from validator.engine.data.entry import entry_around
from validator.engine.data.ids import Link
from validator.engine.data.index import Index
from validator.engine.data.naming import REFERENCE
from validator.engine.data.problem import Problem
from validator.engine.keywords.keyword import Check, Inspection, Keyword, no_marks
from validator.engine.keywords.ledger import EnginePage, KeywordRule, Precedence
from validator.engine.model.subjects import EntryKey
from validator.engine.model.wording import code

ACYCLIC = "x-acyclic"
_ENDS_SHOWN = 4  # of a long chain, this many links at either end
REFERENCE_CYCLE = KeywordRule(
    "reference-cycle",
    Precedence.RELATION,
    EnginePage(
        group="Links",
        finds="References with `x-acyclic`, or references to parents, lead back to the entry that they start from.",
        why="Each entry of the cycle waits for another, so a player can get none of them, or loading never ends.",
        schema='{"items": {"properties": {"id": {"x-id": "t"}, "needs": {"x-ref": "t", "x-acyclic": true}}}}',
        bad='[{"id": "ore", "needs": "pick"}, {"id": "pick", "needs": "ore"}]',
        good='[{"id": "ore", "needs": "pick"}, {"id": "pick"}]',
    ),
    spans_files=True,
)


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


def _cycles(inspection: Inspection) -> Iterator[Problem]:
    links = inspection.index.links_in(inspection.stage)
    marked = [link for link in links if link.references.node and link.references.node.keywords.get(ACYCLIC)]
    yield from _cycles_in(marked, inspection.index, "leads back to itself")
    yield from _cycles_in(
        [link for link in links if link.references.children], inspection.index, "inherits from itself"
    )


def _cycles_in(links: list[Link], index: Index, verb: str) -> Iterator[Problem]:
    edges: list[Edge[EntryKey]] = []
    places: list[tuple[Link, int]] = []
    tables = {table for link in links for table in link.references.tables}
    targets = [list(index.targets(link)) for link in links]
    named = {end.id for some in targets for _, end in some}
    for link, ends in zip(links, targets, strict=True):
        children, table = link.references.children, index.settings[link.references.tables[0]]
        for position, end in ends:
            if children and children[position] not in named:
                continue  # most children are nobody's parent, and so are in no cycle
            if children:
                start = table.key(children[position], link.group.scope)
            elif user := entry_around(link.references.column.at(position), tables):
                start = user.key
            else:
                continue
            if not children or start != end:  # an entry that names itself as its parent has its own finding
                edges.append(Edge(start, end, number=len(places)))
                places.append((link, position))
    edges.sort(key=lambda edge: (str(edge.start), str(edge.end)))  # so that moving an entry moves no finding
    for cycle in cycles_among(edges):
        chain = [cycle[-1], *cycle[:-1]]  # from the reference that closes it
        closing, *others = (link.use(at) for link, at in (places[edge.number] for edge in chain[:_ENDS_SHOWN]))
        names = [code(key.id) for key in (chain[0].start, *(edge.end for edge in chain))]
        if len(names) > 2 * _ENDS_SHOWN + 1:
            names[_ENDS_SHOWN:-_ENDS_SHOWN] = [f"{len(names) - 2 * _ENDS_SHOWN:,} more"]
        yield Problem(
            closing.at,
            f"{names[0]} {verb}: {' -> '.join(names)}",
            related=[other.at for other in others],
            help="remove one reference of this chain",
            part=closing.part,
        )


KEYWORD = Keyword(
    example="true",
    says="No chain of the references that have this keyword leads back to where it starts.",
    is_well_formed=lambda setting: isinstance(setting, bool),
    beside=REFERENCE,
    checks=(Check(REFERENCE_CYCLE, _cycles),),
    marks=no_marks,
)
