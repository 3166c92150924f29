"""What a new player can get, and what stands in the way of the rest."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Set
from typing import Any, NamedTuple

from validator.rules import Game

STEPS_SHOWN = 6


class Thing(NamedTuple):
    kind: str  # item or structure
    id: str


class Way(NamedTuple):
    """A recipe that gives an item, or the cost that gives a structure."""

    name: str
    gives: Thing
    inputs: list[Thing]
    tier: int


def items_from(game: Game, placements: list[dict[str, Any]]) -> set[str]:
    nodes = (game.entry("nodes", placement["node"]) for placement in placements)
    return {node.value["item"] for node in nodes if node}


def _inputs(stacks: list[dict[str, Any]]) -> list[Thing]:
    return [Thing("item", stack["item"]) for stack in stacks]


class Progression:
    def __init__(self, game: Game, unharvested: Set[str] = frozenset()) -> None:
        """`unharvested` are items whose nodes do not count."""
        structures = game["structures.json"].value["structures"]
        ways = [Way(s["id"], Thing("structure", s["id"]), _inputs(s["cost"]), 0) for s in structures]
        for recipe in game["crafting.json"].value["recipes"]:
            output = Thing("item", recipe["output"]["item"])
            ways.append(Way(recipe["id"], output, _inputs(recipe["inputs"]), recipe["stationTier"]))
        self._first_way = {way.gives: way for way in reversed(ways)}
        self._stations = sorted((s["stationTier"], s["id"]) for s in structures if "stationTier" in s)
        self._roots: dict[Thing, Thing] = {}
        placed = [node for land in game["lands.json"].value["templates"] for node in land["nodes"]]
        harvest = items_from(game, game["home-island.json"].value["nodes"] + placed) - unharvested
        self._had = self._spread([Thing("item", item) for item in harvest], ways)

    def can_get(self, item: str) -> bool:
        return Thing("item", item) in self._had

    def why_not(self, item: str) -> str:
        steps: list[str] = []
        seen: set[Thing] = set()
        thing: Thing | None = Thing("item", item)
        while thing and thing not in seen and len(steps) < STEPS_SHOWN:
            seen.add(thing)
            step, thing = self._obstacle(thing)
            steps.append(step)
        if thing in seen:
            return "; ".join(steps) + ", which closes a circle"
        if thing:
            step, beyond = self._obstacle(self._root_of(thing))
            steps.append(f"and further on, {step}{', as part of a circle' if beyond else ''}")
        return "; ".join(steps)

    def _spread(self, fresh: list[Thing], ways: list[Way]) -> set[Thing]:
        """Each way counts down what it still lacks, so that a chain of any length is followed once."""
        lacking = [len(way.inputs) + (way.tier > 0) for way in ways]
        users = defaultdict(list)
        for index, way in enumerate(ways):
            for needed in way.inputs:
                users[needed].append(index)
        need_station = sorted(((way.tier, index) for index, way in enumerate(ways) if way.tier), reverse=True)
        tiers = {Thing("structure", id): tier for tier, id in self._stations}
        had = set(fresh)
        while fresh:
            thing = fresh.pop()
            helped = users.pop(thing, [])
            while need_station and need_station[-1][0] <= tiers.get(thing, 0):
                helped.append(need_station.pop()[1])
            for index in helped:
                lacking[index] -= 1
                if not lacking[index] and ways[index].gives not in had:
                    had.add(ways[index].gives)
                    fresh.append(ways[index].gives)
        return had

    def _obstacle(self, thing: Thing) -> tuple[str, Thing | None]:
        way = self._first_way.get(thing)
        if way is None:
            return f"no placed node or recipe gives `{thing.id}`", None
        lacked = next((needed for needed in way.inputs if needed not in self._had), None)
        if lacked and thing.kind == "structure":
            return f"`{thing.id}` costs `{lacked.id}`", lacked
        if lacked:
            return f"`{way.name}` needs `{lacked.id}`", lacked
        _, station = self._stations[bisect_left(self._stations, (way.tier, ""))]
        return f"`{way.name}` needs the station `{station}`", Thing("structure", station)

    def _root_of(self, thing: Thing) -> Thing:
        """Where the chain of obstacles ends, or turns back on itself."""
        trail: dict[Thing, None] = {}
        while thing not in self._roots and thing not in trail:
            trail[thing] = None
            thing = self._obstacle(thing)[1] or thing
        root = self._roots.get(thing, thing)
        self._roots.update(dict.fromkeys(trail, root))
        return root
