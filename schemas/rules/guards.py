from collections.abc import Iterator

from validator.rules import Game, Problem, Severity, Value, rule

from .enemies import BANDS
from .lands import spawn_points_by_band


@rule(stage="lands", severity=Severity.WARNING)
def no_guards_at_all(game: Game) -> Iterator[Problem]:
    """No guard can appear on any land.

    Either no land has a spawn point, or every band that has one has a density of 0.

    Bad:
        enemy-ai.json /guardDensityByBand = {"shore": {"min": 0, "max": 0}, "mid": {"min": 0, "max": 0},
            "deep": {"min": 0, "max": 0}}
    Good:
        enemy-ai.json /guardDensityByBand/shore = {"min": 0, "max": 0}
    """
    lands = game["lands.json"]["templates"]
    if any(_guarded_bands(game, land) for land in lands):
        return
    if any(land["spawnPoints"] for land in lands.value):
        density = game["enemy-ai.json"]["guardDensityByBand"]
        message = "no guard can ever appear, because each band that has a spawn point has a `max` of 0"
        yield Problem(density, message, help="raise the `max` of the deep band, at least")
    else:
        yield Problem(lands, "no guard can ever appear, because no land has a spawn point", help="add some")


@rule(stage="lands", severity=Severity.WARNING)
def enemy_never_spawns(game: Game) -> Iterator[Problem]:
    """An enemy is listed only in bands where no guard appears.

    Players never meet it. A band has guards only if its land has a spawn point there, and its density is above 0.

    Bad:
        lands.json /templates/1/guardArchetypesByBand/deep = ["spacer"]
        lands.json /templates/2/guardArchetypesByBand = {"shore": ["bulwark"], "mid": ["spacer"], "deep": ["spacer"]}
        lands.json /templates/2/spawnPoints/0/band = "mid"
    Good:
        lands.json /templates/2/spawnPoints/0/band = "mid"
    """
    spawning: set[str] = set()
    idle: dict[str, Value] = {}  # the first place at which each is listed in vain
    for land in game.entries("lands"):
        guarded = _guarded_bands(game, land)
        for band in BANDS:
            enemies = land["guardArchetypesByBand"][band]
            if band in guarded:
                spawning.update(enemies.value)
            else:
                for enemy in enemies:
                    idle.setdefault(enemy.value, enemy)
    for id, listing in idle.items():
        if spawning and id not in spawning:  # with no guards at all, that is the one mistake
            yield Problem(
                listing,
                f"`{id}` never appears, because it is listed only in bands with no spawn point or a density of 0",
                help="add a spawn point to this band, or list the enemy in a band that has guards",
            )


def _guarded_bands(game: Game, land: Value) -> set[str]:
    density = game["enemy-ai.json"].value["guardDensityByBand"]
    return {band for band in spawn_points_by_band(land) if density[band]["max"] > 0}
