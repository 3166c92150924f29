from collections.abc import Iterator

from validator.rules import Game, Problem, rule


@rule(stage="crafting")
def no_such_station(game: Game) -> Iterator[Problem]:
    """A recipe needs a higher tier of station than any structure has.

    Players would see the recipe and never be able to make it.

    Bad:
        crafting.json /recipes/4/stationTier = 3
    Good:
        crafting.json /recipes/4/stationTier = 1
    """
    best = max(structure.value.get("stationTier", 0) for structure in game.entries("structures"))
    for recipe in game["crafting.json"]["recipes"]:
        if (tier := recipe.value["stationTier"]) > best:
            yield Problem(
                recipe["stationTier"],
                f"`{recipe.value['id']}` needs a station of tier {tier}, but "
                + (f"the best is tier {best}" if best else "there is no station"),
                help=f"use {f'{best} or less' if best else '0'}, or add a station of tier {tier}",
            )
