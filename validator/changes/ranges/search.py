"""Searches outwards from a number's value, because a rule need not be monotonic.

Each search is a generator that pauses after every try, so that the editor can attend to other things, or give up.
"""

import math
import re
import time
from collections.abc import Callable, Generator, Hashable
from itertools import pairwise
from typing import NamedTuple, TypeVar

from validator.changes.ranges.outcome import Failure, failures_of
from validator.changes.ranges.scale import DOWN, UP, Options, scale_of
from validator.changes.trial import Rewrite, with_rewrites
from validator.engine.data.value import Value
from validator.engine.keywords.stored import SAVES, directions_of, is_inside_stored
from validator.engine.loading.sources import Sources
from validator.engine.model.findings import Location
from validator.engine.model.report import Report
from validator.engine.model.wording import code
from validator.project.project import Project
from validator.report.number_range import End, Nearest, NumberRange

T = TypeVar("T")
Search = Generator[None, None, T]
Rewriter = Callable[[float], list[Rewrite]]  # gives the files with this number in place of today's
_Judge = Callable[[list[Failure]], list[Failure]]  # picks the failures that matter to a search

_MOST_TRIES = 120  # for the ends; a search usually takes about 20
# On small data, further tries go into the widest gaps between the values tried, since a rule may forbid only a few.
_MOST_THOROUGH_TRIES = 200
_THOROUGH_BYTES = 300_000  # the size of the data, times the tries
_SLOWER = 20  # a try that takes this many times the usual shows a rule whose work grows with the number
_SLOW_SECONDS = 0.5
_HUGE_TIMES = 1000  # times today's value. Nearer than that, a slow try is only the machine's doing.
_NUMBER = r"-?\d{1,15}(?:\.\d{1,15})?"


class _OutOfTries(Exception):
    pass


def to_the_end(search: Search[T]) -> T:
    try:
        while True:
            next(search)
    except StopIteration as stop:
        result: T = stop.value
        return result


def range_of(
    value: Value, project: Project, sources: Sources, rewriter: Rewriter, today: Report | None = None
) -> Search[NumberRange]:
    """`today` is the report on the data as it is, if the rules have been run on that."""
    unknown = NumberRange(value.value, value.unit, _how_saves_depend_on(value), proviso=_proviso(project, sources))
    if reason := _why_rules_would_not_run(project):
        return unknown._replace(unknown_because=reason)
    tries = _Tries(value, project, sources, rewriter, failures_of(project, today))
    try:
        found = yield from _range_or_nearest(tries, value.locate(), unknown)
    except _OutOfTries:
        found = unknown._replace(unknown_because=f"{len(tries.outcomes)} tries did not settle it")
    return found._replace(tries=len(tries.outcomes))


def _how_saves_depend_on(value: Value) -> str | None:
    """A stored list may grow at its end, but the numbers in it must stay as they are."""
    directions = directions_of(value)
    if is_inside_stored(value) or len(directions) > 1:
        return SAVES[True]
    return SAVES[directions.pop()] if directions else None


def _proviso(project: Project, sources: Sources) -> str | None:
    if any(layer.is_override and files for layer, files in sources.layers):
        return "That is as if the overrides were shipped; CI does not read them."
    if project.snapshot.source is None:
        return "CI also needs a snapshot, and there is none yet; `gamedata ci` says how to create it."
    return None


def _why_rules_would_not_run(project: Project) -> str | None:
    if project.contract.withheld is not None:
        return "the contract's Python is not trusted"
    if (name := project.absent_fact) is not None:
        return f"the fact {code(name)} is not given"
    return None


class _Stretch(NamedTuple):
    last: int  # a position
    beyond: int | None  # the next one, which differs; none if `last` is only the furthest that was tried


class _Tries:
    def __init__(
        self, value: Value, project: Project, sources: Sources, rewriter: Rewriter, today: list[Failure]
    ) -> None:
        self.scale = scale_of(value)
        self.value = value.value
        self.outcomes: dict[int, list[Failure]] = {}  # by position
        size = sum(len(source.raw or b"") for source in (*sources.files, *sources.text_files))
        self.thorough_tries = min(_MOST_THOROUGH_TRIES, _THOROUGH_BYTES // size)
        self._project = project
        self._rewriter = rewriter
        self.today = today
        self._usual_seconds: list[float] = []  # of each try near today's value in which all the checks ran
        self._slow_positions: set[int] = set()

    def at(self, position: int) -> Search[list[Failure]]:
        if position not in self.outcomes:
            if len(self.outcomes) == self.thorough_tries + _MOST_TRIES:
                raise _OutOfTries
            yield
            started = time.process_time()
            rewrites = self._rewriter(self.scale.number(position))
            self.outcomes[position] = failures_of(with_rewrites(self._project, rewrites))
            self._note_time(position, time.process_time() - started)
        return self.outcomes[position]

    def _note_time(self, position: int, seconds: float) -> None:
        if abs(self.scale.number(position)) > _HUGE_TIMES * max(abs(self.value), 1):
            if seconds > max(_SLOWER * max(self._usual_seconds, default=math.inf), _SLOW_SECONDS):
                self._slow_positions.add(position)
        elif not any(failure.hides_others for failure in self.outcomes[position]):
            self._usual_seconds.append(seconds)

    def stretch(
        self, start: int, direction: int, judge: _Judge, like: list[Failure], likely_limits: set[int]
    ) -> Search[_Stretch]:
        """How far the failures stay `like` those at the start."""
        marks = _marks(like)
        alike, unlike = start, None
        for position in self.scale.outwards(start, direction, likely_limits):
            if _marks(judge((yield from self.at(position)))) != marks:
                unlike = position
                break
            alike = position
            if position in self._slow_positions:
                break
        if unlike is None:
            return _Stretch(alike, beyond=None)
        while abs(unlike - alike) > 1:
            middle = (alike + unlike) // 2
            if self.scale.number(middle) in (self.scale.number(alike), self.scale.number(unlike)):
                break  # no float lies between them
            if _marks(judge((yield from self.at(middle)))) == marks:
                alike = middle
            else:
                unlike = middle
        return _Stretch(alike, beyond=unlike)


def _marks(failures: list[Failure]) -> set[Hashable]:
    return {failure.mark for failure in failures}


def _range_or_nearest(tries: _Tries, at: Location, unknown: NumberRange) -> Search[NumberRange]:
    placed = [failure for failure in tries.today if failure.places]
    here = [failure for failure in placed if _spot(at) in map(_spot, failure.places)]
    # The number may be the cause of what is reported elsewhere, so clearing everything is tried first.
    for to_clear in (placed, here):
        if to_clear and (nearest := (yield from _nearest(tries, to_clear, at))):
            return unknown._replace(to_clear=to_clear[0].obstacle, nearest=nearest)
    if here:
        return unknown._replace(to_clear=here[0].obstacle)
    if any(failure.hides_others for failure in tries.today):
        return unknown._replace(unknown_because="an error elsewhere stops some checks; `gamedata check` shows it")
    ends = yield from _ends(tries)
    found = unknown._replace(ends=ends, fails_elsewhere=bool(tries.today))
    if isinstance(tries.scale, Options):
        return found._replace(is_a_choice=True)
    return found._replace(multiple_of=tries.scale.multiple_of)


def _spot(place: Location) -> Hashable:
    return place.path, place.steps


def _ends(tries: _Tries) -> Search[tuple[End, End]]:
    known, scale = _marks(tries.today), tries.scale

    def new_among(failures: list[Failure]) -> list[Failure]:
        return [failure for failure in failures if failure.mark not in known]

    def as_end(stretch: _Stretch, direction: int) -> End:
        value = tries.value if stretch.last == scale.start(direction) else scale.number(stretch.last)
        if stretch.beyond is None:
            return End(value)
        return End(value, scale.number(stretch.beyond), new_among(tries.outcomes[stretch.beyond])[0].obstacle)

    while True:
        tried = set(tries.outcomes)
        low = yield from tries.stretch(scale.start(DOWN), DOWN, new_among, like=[], likely_limits=tried)
        high = yield from tries.stretch(scale.start(UP), UP, new_among, like=[], likely_limits=tried)
        while len(tries.outcomes) < tries.thorough_tries and (untried := _in_widest_gap(tries, low, high)) is not None:
            if new_among((yield from tries.at(untried))):
                break  # an end is nearer than it seemed
        else:
            return as_end(low, DOWN), as_end(high, UP)


def _in_widest_gap(tries: _Tries, low: _Stretch, high: _Stretch) -> int | None:
    """A gap far from today's value counts for less."""
    start = tries.scale.start(UP)
    positions = sorted({start, *(one for one in tries.outcomes if low.last <= one <= high.last)})
    weights = {
        (below + above) // 2: (above - below) / (abs(start) + max(abs(below - start), abs(above - start))) ** 2
        for below, above in pairwise(positions)
        if above - below > 1
    }
    return max(weights, key=weights.__getitem__, default=None)


def _nearest(tries: _Tries, to_clear: list[Failure], at: Location) -> Search[Nearest | None]:
    spots = {_spot(at), *(_spot(failure.places[0]) for failure in to_clear)}
    had_errors = any(failure.hides_others for failure in tries.today)

    def remaining(failures: list[Failure]) -> list[Failure]:
        """A new error anywhere counts too, since the findings may then only be hidden."""
        return [
            failure
            for failure in failures
            if not spots.isdisjoint(map(_spot, failure.places))
            or (failure.hides_others and not (had_errors and failure.places))
        ]

    found = []
    for direction in (DOWN, UP):
        if (position := (yield from _first_clear(tries, direction, remaining))) is not None:
            found.append(Nearest(tries.scale.number(position), passes=not tries.outcomes[position]))
    return min(found, key=lambda nearest: abs(nearest.value - tries.value), default=None)


def _first_clear(tries: _Tries, direction: int, judge: _Judge) -> Search[int | None]:
    """It goes from each change in the findings to the next, for as long as they get no worse."""
    position, failures = tries.scale.start(direction), judge(tries.today)
    while failures:
        # What is clear may be narrow, with the same finding on both sides. A message often names such a band.
        named = (float(number) for failure in failures[:1] for number in re.findall(_NUMBER, failure.obstacle.message))
        likely_limits = tries.scale.positions_around(named)
        _, beyond = yield from tries.stretch(position, direction, judge, failures, likely_limits)
        if beyond is None:
            return None
        position, earlier = beyond, failures
        failures = judge(tries.outcomes[position])
        if _marks(failures) > _marks(earlier) or (failures and failures[0].hides_others > earlier[0].hides_others):
            return None
    return position
