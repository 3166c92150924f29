from collections import Counter
from collections.abc import Iterator

from validator.rules import Game, Problem, Severity, Value, rule

from .enemies import BANDS


@rule(stage="lands")
def wrong_addressable_key(game: Game) -> Iterator[Problem]:
    """A land's `addressableKey` is not `land/` followed by its id.

    The game would fail to load the land's content when it docks.

    Bad:
        lands.json /templates/1/addressableKey = "lands/copper_crag"
    Good:
        lands.json /templates/1/addressableKey = "land/copper_crag"
    """
    for land in game.entries("lands"):
        key, right = land["addressableKey"], _address_of(land)
        if key.value != right:
            yield Problem(key, f'`addressableKey` is {key}, but must be "{right}"', help=f'write "{right}"')


@rule(stage="lands", facts=["addressables"])
def missing_addressable(game: Game) -> Iterator[Problem]:
    """A land's `addressableKey` is not an address in the Addressables group `Land_<id>`.

    The land's content would fail to load when it docks, or would be loaded and unloaded with another land's. Without
    the fact `addressables`, which `--unity-project` gives, this is not checked.

    Bad:
        fact addressables = {"Land_kelp_shoal": ["land/kelp_shoal", "land/copper_crag", "land/crystal_reef"]}
    Good:
        fact addressables = {"Land_kelp_shoal": ["land/kelp_shoal"],
            "Land_copper_crag": ["land/copper_crag"], "Land_crystal_reef": ["land/crystal_reef"]}
    """
    groups = game.fact("addressables")
    homes = {address: group for group, addresses in groups.items() for address in addresses}
    for land in game.entries("lands"):
        key, group = land["addressableKey"], f"Land_{land.value['id']}"
        if key.value != _address_of(land) or key.value in groups.get(group, ()):
            continue  # a wrong key is reported by its own rule
        if key.value in homes:
            yield Problem(key, f"{key} is in the group `{homes[key.value]}`", help=f"in Unity, move it to `{group}`")
        elif group in groups:
            yield Problem(key, f"the group `{group}` has no address {key}", help="in Unity, give the land that address")
        else:
            yield Problem(
                key,
                f"the Unity project has no Addressables group `{group}`",
                note="a group's file counts only if `m_GroupAssets` in the Addressables settings lists it",
                help=f"in Unity's Addressables Groups window, add the group, and the land with the address {key}",
            )


@rule(stage="lands")
def outside_land(game: Game) -> Iterator[Problem]:
    """A candidate cell or a spawn point lies outside its land's `size`.

    A node or a guard would appear in the sea. Cells count from 0, so the last column is `w` - 1.

    Bad:
        lands.json /templates/0/candidateCells/0/x = 32
    Good:
        lands.json /templates/0/candidateCells/0/x = 31
    """
    for land in game.entries("lands"):
        width, height = land.value["size"]["w"], land.value["size"]["h"]
        for cell in (*land["candidateCells"], *(point["cell"] for point in land["spawnPoints"])):
            x, y = cell.value["x"], cell.value["y"]
            if not (0 <= x < width and 0 <= y < height):
                yield Problem(
                    cell,
                    f"the cell ({x}, {y}) is outside `{land.value['id']}`, which is {width} by {height} cells",
                    related=[land["size"]],
                    help=f"keep x from 0 to {width - 1}, and y from 0 to {height - 1}",
                )


@rule(stage="lands")
def too_few_cells(game: Game) -> Iterator[Problem]:
    """A land has more nodes to place than `candidateCells` to put them on.

    Each node takes a cell of its own, so the land could not be generated.

    Bad:
        lands.json /templates/2/nodes/0/count = 5
    Good:
        lands.json /templates/2/nodes/0/count = 4
    """
    for land in game.entries("lands"):
        cells, needed = land["candidateCells"], sum(node["count"] for node in land.value["nodes"])
        if needed > len(cells):
            yield Problem(
                cells,
                f"`{land.value['id']}` needs a cell for each of its nodes, {needed} in all, but has {len(cells)}",
                related=[land["nodes"]],
                help="undo the last change to this list or to the counts: saves depend on both. "
                f"Only on a land that has not shipped, you may add {needed - len(cells)} here, or lower the counts",
            )


@rule(stage="lands")
def no_guards_for_band(game: Game) -> Iterator[Problem]:
    """A band has a spawn point that may get guards, but no enemy to draw them from.

    The game would have to pick from an empty list when the land docks.

    Bad:
        lands.json /templates/1/guardArchetypesByBand/mid = []
    Good:
        lands.json /templates/1/guardArchetypesByBand/mid = ["spacer"]
    """
    density = game["enemy-ai.json"]["guardDensityByBand"]
    for land in game.entries("lands"):
        points = spawn_points_by_band(land)
        for band in BANDS:
            guards, most = land["guardArchetypesByBand"][band], density[band]["max"]
            if points[band] and most.value > 0 and not guards:
                yield Problem(
                    guards,
                    f"`{land.value['id']}` has a {band} spawn point for up to {most}, but names no {band} enemy",
                    related=[most],
                    help="name an enemy here, or remove the band's spawn points",
                )


@rule(stage="lands")
def blocker_too_thin(game: Game) -> Iterator[Problem]:
    """A blocker is thinner than the player's `skinWidth`.

    Players would slip through it.

    Bad:
        lands.json /templates/1/blockers/0/w = 0.009
    Good:
        lands.json /templates/1/blockers/0/w = 0.01
    """
    skin = game["movement.json"]["skinWidth"]
    for land in game.entries("lands"):
        for blocker in land["blockers"]:
            if min(blocker.value["w"], blocker.value["h"]) < skin.value:
                yield Problem(
                    blocker,
                    f"this blocker is {blocker.value['w']} by {blocker['h']}, thinner than the skin width of {skin}",
                    related=[skin],
                    help=f"make `w` and `h` {skin.value} or more",
                )


@rule(stage="lands", severity=Severity.WARNING)
def shallow_guards(game: Game) -> Iterator[Problem]:
    """A land has no more deep spawn points than shore ones.

    Going inland is then no more dangerous than landing. That may be meant for an easy land.

    Bad:
        lands.json /templates/1/spawnPoints/1/band = "shore"
    Good:
        lands.json /templates/1/spawnPoints/1/band = "deep"
    """
    for land in game.entries("lands"):
        points = spawn_points_by_band(land)
        if points["deep"] <= points["shore"]:
            yield Problem(
                land["spawnPoints"],
                f"`{land.value['id']}` has no more deep spawn points ({points['deep']}) "
                f"than shore ones ({points['shore']})",
                help="add a deep spawn point, or move one inland",
                value=f"{points['deep']} deep, {points['shore']} shore",
            )


def _address_of(land: Value) -> str:
    return f"land/{land.value['id']}"


def spawn_points_by_band(land: Value) -> Counter[str]:
    return Counter(point["band"] for point in land.value["spawnPoints"])
