"""Makes one entry of two: as RFC 7396 does, or by the contract's own `@combine`."""

import math
from collections.abc import Mapping

from validator.engine.contract.contract import Contract
from validator.engine.contract.plugins import describe_crash
from validator.engine.contract.rule import Combiner
from validator.engine.data.document import Unfinished
from validator.engine.data.records import Record
from validator.engine.data.value import Value
from validator.engine.formats.format import MAX_DEPTH
from validator.engine.loading.pieces import Assembled, Composed, Computed, Patched, Piece, Taken, Traces
from validator.engine.model.errors import ToolError
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import Json
from validator.engine.model.wording import code


class Combining:
    """What the laying of mods and the applying of parents share."""

    def __init__(self, contract: Contract) -> None:
        self._contract = contract
        self.traces: Traces = {}
        # By id, as mods merge; and what a withheld `@combine` leaves. A lacking parent is noted by place instead.
        self.unfinished: dict[EntryKey, Unfinished] = {}

    def has_own_way(self, table: str) -> bool:
        return table in self._contract.combiners

    def without_parent(self, table: str) -> Unfinished:
        return Unfinished.NOT_COMBINED if self.has_own_way(table) else Unfinished.NO_PARENT

    def inherit(self, parent: Piece, child: Record, is_partial: bool) -> Piece:
        return self._combine(parent, child.data, child, child.form.own_keys, is_partial)

    def patch(self, earlier: Piece, later: Record, is_partial: bool = False) -> Piece:
        """That it names itself as its parent has done its work here, so that key goes."""
        data = _without(later.data, {later.form.table.parent_key}) if later.builds_on_itself else later.data
        return self._combine(earlier, data, later, frozenset(), is_partial)

    def _combine(
        self, earlier: Piece, data: Json, record: Record, left_behind: frozenset[str], is_partial: bool
    ) -> Piece:
        later = Taken(record.document, record.steps, data)
        combiner = self._contract.combiners.get(record.key.table)
        if combiner is None or type(earlier.data) is not dict or type(data) is not dict:
            return Patched(earlier, later, left_behind)
        if combiner.function is None:
            self.unfinished[record.key] = Unfinished.NOT_COMBINED
            return Patched(earlier, later, left_behind)
        try:
            return self._run(combiner, earlier, later, record, left_behind)
        except (KeyboardInterrupt, MemoryError):
            raise
        except BaseException as error:  # even `sys.exit(0)` must not look like a pass
            # If it was given only a part of an entry, that is no fault of its own.
            if is_partial or record.key in self.unfinished:
                return Patched(earlier, later, left_behind)
            at, crash = record.value.locate(), describe_crash(error, self._contract.folder)
            where = f"{code(record.key.id)} ({at.path}:{at.line})"
            raise ToolError(f"the `@combine` of {code(combiner.table)} crashed on {where}: {crash}") from None

    def _run(
        self, combiner: Combiner, earlier: Piece, later: Piece, record: Record, left_behind: frozenset[str]
    ) -> Piece:
        assert combiner.function
        whole = Composed(record.document, earlier, self.traces, record.form.slot)
        pieces = Taken(whole, (), _without(earlier.data, left_behind)), later
        first, second = (Value.root(Composed(record.document, one, self.traces, record.form.slot)) for one in pieces)
        result = combiner.function(first, second)
        if isinstance(result, Value):
            result = dict(result.items())
        if not isinstance(result, Mapping):
            raise TypeError(f"it must return a dict, and not {type(result).__name__}")
        # Whatever it does, the entry stays the one that it was.
        own = {key: value for one in (first, second) for key, value in one.items() if key in record.form.own_keys}
        return _piece_of({**result, **own}, [second, first], second, depth=0)


def _without(data: Json, keys: frozenset[str] | set[str | None]) -> Json:
    return {key: value for key, value in data.items() if key not in keys}


def _taken(value: Value) -> Piece:
    return Taken(value.document, value.steps, value.value)


def _piece_of(made: object, alike: list[Value], nearest: Value, depth: int) -> Piece:
    """`alike` are the values at the same place in the later and the earlier entry. `nearest` is in the later one."""
    if isinstance(made, Value):
        return Computed(made.value, _taken(made)) if made.is_key else _taken(made)
    for value in alike:
        if value.value is made or (
            type(made) in (str, int, float) and type(value.value) is type(made) and value.value == made
        ):
            return _taken(value)
    if depth > MAX_DEPTH:
        raise ValueError(f"it returned something that nests more than {MAX_DEPTH} deep")
    if isinstance(made, Mapping) and all(type(key) is str for key in made):
        members = {
            key: _piece_of(member, _members_at(alike, key), _nearest_to(key, nearest), depth + 1)
            for key, member in made.items()
        }
        return Assembled(members, _taken(nearest))
    if isinstance(made, list | tuple):
        return Assembled([_piece_of(element, [], nearest, depth + 1) for element in made], _taken(nearest))
    if made is None or type(made) in (str, int, bool) or (type(made) is float and math.isfinite(made)):
        return Computed(made, _taken(nearest))
    raise TypeError(f"it returned {made!r:.40}, which is not JSON")


def _members_at(values: list[Value], key: str) -> list[Value]:
    return [value[key] for value in values if type(value.value) is dict and key in value.value]


def _nearest_to(key: str, later: Value) -> Value:
    """`hp` itself if the later entry has it; or else `relative.hp` or the like, from which it was worked out."""
    if type(later.value) is not dict:
        return later
    if key in later.value:
        return later[key]
    holder = next((name for name, member in later.value.items() if type(member) is dict and key in member), None)
    return later if holder is None else later[holder][key]
