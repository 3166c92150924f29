from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

from validator.rules import Game, Problem, Severity, Value, rule

_TO_THE_MIDDLE = 0.5  # of a cell, from its corner


@rule(stage="lands", severity=Severity.WARNING)
def blocker_outside_land(game: Game) -> Iterator[Problem]:
    """A blocker does not touch its land.

    It stops nobody, so the place that it was meant to close is open.

    Bad:
        lands.json /templates/1/blockers/0/x = 160
    Good:
        lands.json /templates/1/blockers/0/x = 39.75
    """
    for land in game.entries("lands"):
        for blocker in land["blockers"]:
            for start, length, extent in (("x", "w", "wide"), ("y", "h", "high")):
                size = land["size"][length]
                if not -blocker[length].value <= blocker[start].value <= size.value:
                    yield Problem(
                        blocker[start],
                        f"this blocker starts at {start} = {blocker[start].value}, outside `{land.value['id']}`, "
                        f"which is {size} {extent}",
                        related=[size],
                        help=f"keep `{start}` from 0 to {size.value}",
                    )


@rule(stage="lands", severity=Severity.WARNING)
def cell_inside_blocker(game: Game) -> Iterator[Problem]:
    """The middle of a spawn point or of a candidate cell is inside a blocker.

    A guard would be stuck there, or a node out of reach.

    Bad:
        lands.json /templates/0/spawnPoints/1/cell = {"x": 13, "y": 14}
    Good:
        lands.json /templates/0/spawnPoints/1/cell = {"x": 13, "y": 15}
    """
    for land in game.entries("lands"):
        if not land.value["blockers"]:
            continue
        grid = _Grid([*land["candidateCells"], *(point["cell"] for point in land["spawnPoints"])])
        for blocker in land["blockers"]:
            cells = grid.take_inside(blocker.value)
            names = [f"({cell.value['x']}, {cell.value['y']})" for cell in cells]
            if len(cells) == 1:
                help = "move the blocker, or move the cell if this land has not shipped yet"
                is_spawn_point = cells[0].step == "cell"
                yield Problem(
                    cells[0],
                    f"the cell {names[0]} is inside a blocker",
                    related=[blocker],
                    help="move the spawn point, or the blocker" if is_spawn_point else help,
                    value=names[0],
                )
            elif cells:
                message = f"this blocker covers {len(cells)} spawn points or candidate cells, such as {names[0]}"
                yield Problem(blocker, message, related=cells[:3], help="move it, or make it smaller", value=len(cells))


class _Grid:
    """Cells in sorted columns, so that a blocker looks only at those under it."""

    def __init__(self, cells: list[Value]) -> None:
        self._columns: dict[int, list[Value]] = defaultdict(list)
        for cell in sorted(cells, key=_row_of):
            self._columns[cell.value["x"]].append(cell)
        self._xs = sorted(self._columns)

    def take_inside(self, box: dict[str, float]) -> list[Value]:
        """Each cell is given only once."""
        left, bottom = box["x"] - _TO_THE_MIDDLE, box["y"] - _TO_THE_MIDDLE
        taken = []
        for x in self._xs[bisect_left(self._xs, left) : bisect_right(self._xs, left + box["w"])]:
            column = self._columns[x]
            rows = slice(bisect_left(column, bottom, key=_row_of), bisect_right(column, bottom + box["h"], key=_row_of))
            taken += column[rows]
            del column[rows]
        return taken


def _row_of(cell: Value) -> int:
    return int(cell.value["y"])
