from collections.abc import Iterator

from validator.rules import Game, Problem, Severity, rule


@rule(stage="structures")
def outside_island(game: Game) -> Iterator[Problem]:
    """The spawn, the deposit point or a home node is outside the island's `placeable` area.

    Players or goods would appear in the sea, and a node there cannot be reached. Sockets may lie outside.

    Bad:
        home-island.json /homeSpawn/x = 25
    Good:
        home-island.json /homeSpawn/x = 24
    """
    island = game["home-island.json"]
    area = island["placeable"]
    left, right, bottom, top = (area.value[key] for key in ("minX", "maxX", "minY", "maxY"))
    for cell in (island["homeSpawn"], island["depositPoint"], *(node["cell"] for node in island["nodes"])):
        x, y = cell.value["x"], cell.value["y"]
        if not (left <= x <= right and bottom <= y <= top):
            yield Problem(
                cell,
                f"the cell ({x}, {y}) is outside the island",
                related=[area],
                help=f"keep x from {left} to {right}, and y from {bottom} to {top}",
            )


@rule(stage="structures")
def too_few_sockets(game: Game) -> Iterator[Problem]:
    """The island has fewer `sockets` than the tide's `socketCount`.

    A land would arrive with nowhere to dock.

    Bad:
        home-island.json /sockets = []
    Good:
        home-island.json /sockets = [{"x": -25, "y": 0}]
    """
    sockets, needed = game["home-island.json"]["sockets"], game["tide.json"]["socketCount"]
    if len(sockets) < needed.value:
        yield Problem(
            sockets,
            f"the tide needs {needed}, but the island has {len(sockets)}",
            related=[needed],
            help="add a cell for each socket",
        )


@rule(stage="structures", severity=Severity.WARNING)
def structure_too_large(game: Game) -> Iterator[Problem]:
    """A structure's footprint is wider or taller than the island's `placeable` area.

    Players could pay for it, and never place it.

    Bad:
        structures.json /structures/0/footprint/h = 34
    Good:
        structures.json /structures/0/footprint/h = 4
    """
    area = game["home-island.json"]["placeable"]
    width, height = (area.value[f"max{axis}"] - area.value[f"min{axis}"] + 1 for axis in "XY")
    for structure in game.entries("structures"):
        for side, room, extent in (("w", width, "wide"), ("h", height, "high")):
            if (length := structure.value["footprint"][side]) > room:
                message = f"`{structure.value['id']}` is {length} cells {extent}, but the island is only {room}"
                yield Problem(structure["footprint"][side], message, related=[area], help=f"use far less than {room}")
