from collections.abc import Iterator

from validator.rules import Game, Problem, rule


@rule(stage="movement", facts=["layers"])
def unknown_layer(game: Game) -> Iterator[Problem]:
    """One of `blockerLayers` is not a layer of the Unity project.

    Unity leaves an unknown name out of a layer mask without a word, so players would walk through those blockers.
    Without the fact `layers`, which `--unity-project` gives, this is not checked.

    Bad:
        fact layers = ["Default", "Structure", "Terrain"]
    Good:
        fact layers = ["Default", "Structure", "Terrain", "WorldBounds"]
    """
    for layer in game["movement.json"]["blockerLayers"]:
        if layer.value not in game.fact("layers"):
            yield Problem(
                layer,
                f"the Unity project has no layer {layer}",
                help="add it, spelt exactly so, under Project Settings > Tags and Layers",
            )
