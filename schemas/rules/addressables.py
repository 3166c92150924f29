"""Whether a build of the game can load each land."""

from collections.abc import Iterator

from validator.rules import Game, Problem, rule

# For each cause that the fact `addressablesLeftOut` gives: what is wrong with the group, and what to do to it.
CAUSES = {
    "excluded": ("is left out of the build", "tick Include in Build"),
    "no-schema": (
        "is left out of the build, because it has no enabled schema that builds it",
        "add or enable the schema Content Packing & Loading",
    ),
    "not-in-catalog": ("has its addresses left out of the build", "tick Include Addresses in Catalog"),
}


@rule(stage="lands", facts=["addressablesLeftOut"])
def land_not_in_build(game: Game) -> Iterator[Problem]:
    """A land's Addressables group, `Land_<id>`, is left out of the build.

    The Editor can load the land straight from the project, but in a built game it would fail to load when it docks.
    Without the fact `addressablesLeftOut`, which `--unity-project` gives, this is not checked.

    Bad:
        fact addressablesLeftOut = {"Land_copper_crag": "excluded"}
    Good:
        fact addressablesLeftOut = {"Sketches": "excluded"}
    """
    left_out = game.fact("addressablesLeftOut")
    for land in game.entries("lands"):
        group = f"Land_{land.value['id']}"
        if group in left_out:
            fault, remedy = CAUSES.get(str(left_out[group]), CAUSES["excluded"])
            yield Problem(
                land["addressableKey"],
                f"the land's Addressables group `{group}` {fault}",
                note="the land may load in the Editor, but a built game could not load it",
                help=f"in Unity, select the group `{group}` and {remedy}",
            )
