"""Findings about how mods go together: their order, and the values that two of them give."""

from collections.abc import Iterator, Sequence

from validator.engine.check.progress import Progress
from validator.engine.contract.contract import Contract
from validator.engine.data.entry import entry_at
from validator.engine.data.index import Index
from validator.engine.data.problem import Problem, to_finding
from validator.engine.data.value import Value
from validator.engine.loading.dataset import Dataset, ModOverlap
from validator.engine.loading.picking import id_in, value_in
from validator.engine.model.findings import Finding, Severity
from validator.engine.model.layers import Layer
from validator.engine.model.similar import Names, did_you_mean
from validator.engine.model.values import identity, is_scalar, steps_to
from validator.engine.model.wording import code, listed, show

_MOST_LOSERS = 3


def check_mods(progress: Progress) -> None:
    order = _ModOrder(progress.contract, progress.dataset)
    progress.lacking_mods = order.lacking
    progress.add([*order.findings, *_clashes(progress.contract, progress.dataset, progress.index, order)])


class _ModOrder:
    """Which mod needs which."""

    def __init__(self, contract: Contract, dataset: Dataset) -> None:
        assert contract.mods
        self._positions = {layer.name: layer.position for layer, _ in dataset.sources.mods}
        self._base = {contract.mods.base, id_in(contract, dataset.sources.layers[0].files), dataset.sources.base_name}
        self._needed = [0] * len(self._positions)  # for each mod, one bit for each that it needs, directly or not
        self._misordered: set[tuple[int, int]] = set()  # the positions of a mod, and of a later one that it needs
        self.findings: list[Finding] = []
        self.lacking: set[Layer] = set()  # the mods that need one which is absent
        about = contract.mods.about
        if about and about.needs:
            for document in dataset.written:
                is_about_a_mod = document.name == about.file and document.layer.is_mod and not document.source.faults
                if is_about_a_mod and value_in(document.source, about.needs) is not None:
                    self._read_needs(Value.root(document).descend(steps_to(document.data, about.needs)))

    def are_related(self, later: Layer, earlier: Layer) -> bool:
        """Whether one needs the other. If it is the earlier that does, their order is the one mistake."""
        is_needed = bool(self._needed[later.position] >> earlier.position & 1)
        return is_needed or (earlier.position, later.position) in self._misordered

    def _read_needs(self, needs: Value) -> None:
        layer = needs.document.layer
        named = [needs] if is_scalar(needs.value) else list(needs)
        for need in named:
            name = str(need.value)
            position = self._positions.get(name, layer.position)
            if position < layer.position:
                self._needed[layer.position] |= self._needed[position] | 1 << position
            elif name not in self._base and name != layer.name:
                self.findings.append(to_finding(self._unmet(need, layer), "mod-order", Severity.ERROR, stage=0))

    def _unmet(self, need: Value, layer: Layer) -> Problem:
        start = f"the mod {code(layer.name)} needs {show(need.value)}"
        if str(need.value) in self._positions:
            self._misordered.add((layer.position, self._positions[str(need.value)]))
            return Problem(need, f"{start}, which loads after it", help=f"put it before {code(layer.name)}")
        self.lacking.add(layer)
        guess = did_you_mean(Names(self._positions).closest(str(need.value)))
        help = "add it, earlier in the load order; if it is the game itself, give that name as `base` under `[mods]`"
        return Problem(need, f"{start}, which is not loaded", help=guess or help)


def _clashes(contract: Contract, dataset: Dataset, index: Index, order: _ModOrder) -> Iterator[Finding]:
    for first, again in dataset.repeats:
        entry, earlier = entry_at(again), entry_at(first)
        at, other = entry.definition if entry else again, earlier.definition if earlier else first
        message = f"{show(at.value)} is already defined in {first.document.layer.title}"
        problem = Problem(at, message, related=[other], help="give this one another id, or remove it")
        yield to_finding(problem, "duplicate-id", Severity.ERROR, contract.stage_of(again.file).number)
    for overlap in dataset.overlaps:
        replaced, merged = overlap.values[: overlap.start], overlap.values[overlap.start :]
        lost = _lost_in_merge(merged, _outcome_of(overlap, contract, index), overlap.ignored, order)
        for problem in (*_replaced(merged[0], replaced, order), *lost):
            yield to_finding(problem, "mod-conflict", Severity.WARNING, contract.stage_of(problem.at.file).number)


def _outcome_of(overlap: ModOverlap, contract: Contract, index: Index) -> Value | None:
    """The finished entry, if the game has a way of its own, by which both mods' values may have counted."""
    has_own_way = overlap.key is not None and overlap.key.table in contract.combiners
    entry = index.get(overlap.key, may_be_abstract=True) if overlap.key and has_own_way else None
    return entry.record if entry else None


def _lost_in_merge(
    values: Sequence[Value], outcome: Value | None, ignored: frozenset[str], order: _ModOrder
) -> Iterator[Problem]:
    """Objects merge, so only the values in them can be lost; any other value replaces all that came before."""
    if type(values[-1].value) is not dict:
        if outcome is None or identity(outcome.value) == identity(values[-1].value):
            yield from _replaced(values[-1], values[:-1], order)
        return
    first_merged = max((at + 1 for at, value in enumerate(values) if type(value.value) is not dict), default=0)
    yield from _replaced(values[-1], values[:first_merged], order)
    by_key: dict[str, list[Value]] = {}
    for value in values[first_merged:]:
        for key, member in value.items():
            by_key.setdefault(key, []).append(member)
    for key, members in by_key.items():
        is_kept = outcome is None or (type(outcome.value) is dict and key in outcome.value)
        if len(members) > 1 and key not in ignored and is_kept:
            yield from _lost_in_merge(members, None if outcome is None else outcome[key], frozenset(), order)


def _replaced(winner: Value, earlier: Sequence[Value], order: _ModOrder) -> Iterator[Problem]:
    layer, wins = winner.document.layer, identity(winner.value)
    of_other_mods = [value for value in earlier if value.document.layer.is_mod and value.document.layer != layer]
    unrelated = [value for value in of_other_mods if not order.are_related(layer, value.document.layer)]
    losers = [value for value in reversed(unrelated) if identity(value.value) != wins]  # the latest first
    if not losers:
        return
    names = listed([code(loser.document.layer.name) for loser in losers], most=_MOST_LOSERS)
    what = code(winner.subject.standalone(winner.file))
    message = f"the mod {code(layer.name)} replaces the {what} of {names}"
    if is_scalar(winner.value):
        message = f"the mod {code(layer.name)} sets {what} to {winner}, in place of {losers[0]} from {names}"
    help = "if that is meant, let this mod need the other; otherwise give the value in only one of them"
    yield Problem(winner, message, related=losers[:_MOST_LOSERS], help=help)
