from collections.abc import Iterator

from validator.rules import Game, Problem, Severity, rule

from .loops import Recipe, gainful_loops

_MOST_NAMES = 6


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


@rule(stage="crafting", severity=Severity.WARNING)
def something_from_nothing(game: Game) -> Iterator[Problem]:
    """A recipe, or a loop of recipes, gives back more than it takes.

    A player who has the inputs once has as many as they like, and never needs to harvest them again. The finding is
    on the loop's last recipe in the file.

    Bad:
        crafting.json /recipes/- = {"id": "split_plank", "stationTier": 0,
            "inputs": [{"item": "plank", "count": 1}], "output": {"item": "driftwood", "count": 1}}
    Good:
        crafting.json /recipes/- = {"id": "split_plank", "stationTier": 0,
            "inputs": [{"item": "plank", "count": 2}], "output": {"item": "driftwood", "count": 1}}
    """
    entries = game["crafting.json"]["recipes"]
    recipes = [
        Recipe(
            position=position,
            inputs={stack["item"]: stack["count"] for stack in recipe["inputs"]},
            output=recipe["output"]["item"],
            amount=recipe["output"]["count"],
        )
        for position, recipe in enumerate(entries.value)
    ]
    for *others, last in gainful_loops(recipes):
        partners = [entries[other.position] for other in others[:_MOST_NAMES]]
        names = ", ".join(f"`{partner.value['id']}`" for partner in partners)
        company = f", with {names}{' and more' if len(others) > _MOST_NAMES else ''}," if others else ""
        yield Problem(
            entries[last.position],
            f"`{entries.value[last.position]['id']}`{company} makes `{last.output}` from nothing",
            related=partners,
            help="raise the `count` of an input, or lower that of the output, until nothing is gained",
            value=f"{sum(last.inputs.values())} for {last.amount}",
        )
