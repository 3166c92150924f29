from collections.abc import Iterator
from itertools import pairwise

from validator.rules import Game, Problem, Severity, Value, rule

BANDS = ("shore", "mid", "deep")


@rule(stage="enemies")
def density_not_monotonic(game: Game) -> Iterator[Problem]:
    """A band has fewer guards than the one nearer the shore.

    Danger must grow from shore to mid to deep, in both `min` and `max`, or the best loot is the least guarded.

    Bad:
        enemy-ai.json /guardDensityByBand/deep = {"min": 0, "max": 1}
    Good:
        enemy-ai.json /guardDensityByBand/deep = {"min": 1, "max": 2}
    """
    density = game["enemy-ai.json"]["guardDensityByBand"]
    for outer, inner in pairwise(BANDS):
        near, far = density.value[outer], density.value[inner]
        if far["min"] < near["min"] or far["max"] < near["max"]:
            yield Problem(
                density[inner],
                f"{inner} has {far['min']} to {far['max']} guards, fewer than {outer}'s {near['min']} to {near['max']}",
                related=[density[outer]],
                help=f"use a `min` of {near['min']} or more and a `max` of {near['max']} or more",
            )


@rule(stage="enemies", severity=Severity.WARNING)
def leash_inside_aggro(game: Game) -> Iterator[Problem]:
    """Enemies notice players at least as far away as they may chase them.

    An enemy would start a chase and give it up at once, over and over.

    Bad:
        enemy-ai.json /aggroRadius = 10
        enemy-ai.json /leashRadius = 10
    Good:
        enemy-ai.json /aggroRadius = 10
        enemy-ai.json /leashRadius = 12
    """
    ai = game["enemy-ai.json"]
    leash, aggro = ai["leashRadius"], ai["aggroRadius"]
    if leash.value <= aggro.value:
        yield Problem(
            leash,
            f"enemies give up at {leash}, but notice players from {aggro}",
            related=[aggro],
            help=f"use more than {aggro}",
        )


@rule(stage="enemies", severity=Severity.WARNING)
def outside_band(game: Game) -> Iterator[Problem]:
    """An enemy's health, or an attack's damage, is outside the band of its tier.

    The enemy is tougher or weaker than players expect of its tier. That may be meant, so it is only a warning.

    Bad:
        enemies.json /enemies/0/maxHp = 51
    Good:
        enemies.json /enemies/0/maxHp = 50
    """
    bands = {band.value["tier"]: band for band in game.entries("tiers")}
    for enemy in game["enemies.json"]["enemies"]:
        band = bands[enemy.value["tier"]]
        hp, damage = band.value["hp"], band.value["damage"]
        if not hp["min"] <= enemy.value.get("maxHp", hp["min"]) <= hp["max"]:
            yield _outside(enemy["maxHp"], band, "hp")
        for index, attack in enumerate(enemy.value["attacks"]):
            if not damage["min"] <= attack["damage"] <= damage["max"]:
                yield _outside(enemy["attacks"][index]["damage"], band, "damage")


def _outside(found: Value, band: Value, kind: str) -> Problem:
    low, high = band[kind]["min"], band[kind]["max"]
    return Problem(
        found,
        f"`{found.step}` is {found}, outside tier {band.value['tier']}'s band of {low.value} to {high}",
        related=[band[kind]],
        help="bring it into the band, or change the enemy's tier",
    )


@rule(stage="enemies", severity=Severity.WARNING)
def instant_knockback(game: Game) -> Iterator[Problem]:
    """A knockback has a distance, but takes no time.

    The player would jump there in one step, which other players see as lag, or would not be moved at all.

    Bad:
        enemies.json /enemies/0/attacks/0/knockback/secs = 0
    Good:
        enemies.json /enemies/0/attacks/0/knockback = {"distance": 0, "secs": 0}
    """
    enemies = game["enemies.json"]["enemies"]
    for index, enemy in enumerate(enemies.value):
        for position, attack in enumerate(enemy["attacks"]):
            if attack["knockback"]["distance"] and not attack["knockback"]["secs"]:
                knockback = enemies[index]["attacks"][position]["knockback"]
                yield Problem(
                    knockback["secs"],
                    f"this knockback pushes a player {knockback['distance']} in no time",
                    help="give it a time, such as 0.15, or make `distance` 0 too",
                    value=knockback["distance"].value,
                )


@rule(stage="enemies", severity=Severity.WARNING)
def range_beyond_leash(game: Game) -> Iterator[Problem]:
    """An enemy's `preferredRange` is beyond the `leashRadius`.

    It would back away until it gives up the chase, and never attack.

    Bad:
        enemies.json /enemies/1/preferredRange = 15
    Good:
        enemies.json /enemies/1/preferredRange = 14
    """
    enemies, leash = game["enemies.json"]["enemies"], game["enemy-ai.json"]["leashRadius"]
    for index, enemy in enumerate(enemies.value):
        if enemy["preferredRange"] > leash.value:
            distance = enemies[index]["preferredRange"]
            message = f"`{enemy['id']}` tries to keep {distance} away, but enemies give up at {leash}"
            yield Problem(distance, message, related=[leash], help=f"use {leash.value} or less")


@rule(stage="enemies", severity=Severity.WARNING)
def health_on_some_enemies(game: Game) -> Iterator[Problem]:
    """Some enemies have a `maxHp`, and others do not.

    The key is optional so that health can be kept elsewhere for all enemies. On only some, it was probably lost or
    forgotten. The finding is on the smaller group.

    Bad:
        enemies.json /enemies/0 = {"id": "rusher", "tier": 1, "moveSpeed": 4.5, "patrolSpeed": 1.5,
            "preferredRange": 0, "backpedalsWhenClosed": false, "interruptible": true, "attacks": [{"attackId": "a",
            "telegraphMs": 450, "activeMs": 120, "recoveryMs": 600, "shape": "arc", "damage": 10,
            "knockback": {"distance": 0, "secs": 0}, "lungeDistance": 2, "uninterruptible": false}]}
    Good:
        enemies.json /enemies/0/maxHp = 30
    """
    enemies = game["enemies.json"]["enemies"]
    lacking = [index for index, enemy in enumerate(enemies.value) if "maxHp" not in enemy]
    having = len(enemies) - len(lacking)
    if len(lacking) <= having:
        for enemy in (enemies[index] for index in lacking):
            hp = game.target(enemy["tier"]).value["hp"]
            message = f"`{enemy.value['id']}` has no `maxHp`, though other enemies do"
            yield Problem(enemy, message, help=f"add one, from {hp['min']} to {hp['max']} for its tier")
    elif having:
        for enemy in (enemy for enemy in enemies if "maxHp" in enemy):
            message = f"`{enemy.value['id']}` has a `maxHp`, though most enemies do not"
            yield Problem(enemy, message, help="give the others one too, or remove this one")
