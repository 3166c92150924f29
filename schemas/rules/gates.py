from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from validator.rules import Game, Measurement, gate

from .lands import spawn_points_by_band
from .progression import Progression, items_from


def _divide_up(amount: int, each: int) -> int:
    return -(-amount // each)


@gate(stage="gates")
def unobtainable_item(game: Game) -> Iterator[Measurement]:
    """A new player can never get an item.

    Nodes at home or on a land give their item. A structure can be built once its cost can be had. A recipe gives
    its output once its inputs can be had and its tier is 0, or a station of that tier or higher can be built.
    The measurement is 1 for an item that is out of reach, and 0 for the others.

    Bad:
        structures.json /structures/4/cost/2/item = "copper_ingot"
    Good:
        structures.json /structures/4/cost/2/item = "plank"
    """
    progression = Progression(game)
    for item in game["items.json"]["items"]:
        id = item["id"]
        if progression.can_get(id.value):
            yield Measurement(id, 0, 0)
        else:
            message = f"a new player can never get `{id.value}`: {progression.why_not(id.value)}"
            yield Measurement(id, 1, 0, message, help="place a node or change a recipe or cost, to break that chain")


@gate(stage="gates", unit="slots")
def cost_exceeds_bag(game: Game) -> Iterator[Measurement]:
    """A structure's cost or a recipe's inputs take more slots than a bag has.

    A player could never carry it all at once. Each item takes its `count` divided by its `maxStack`, rounded up.

    Bad:
        crafting.json /recipes/6/inputs/0/count = 81
    Good:
        crafting.json /recipes/6/inputs/0/count = 80
    """
    bag = game["inventory.json"]["bagSlots"]
    max_stack = {item["id"]: item["maxStack"] for item in game["items.json"].value["items"]}
    for table, key in (("structures", "cost"), ("recipes", "inputs")):
        for entry in game.entries(table):
            slots = sum(_divide_up(stack["count"], max_stack[stack["item"]]) for stack in entry.value[key])
            message = f"what `{entry.value['id']}` needs fills {slots} slots, but a bag has {bag.value}"
            yield Measurement(entry[key], slots, bag, message, help="lower a count, or raise an item's `maxStack`")


@gate(stage="gates", unit="enemies")
def too_many_enemies(game: Game) -> Iterator[Measurement]:
    """A land can spawn more enemies than `maxEnemiesAlive`.

    The AI is timed for 20 enemies; with more, the host misses ticks. The worst case is every spawn point at its
    band's density `max`, in every socket.

    Bad:
        enemy-ai.json /guardDensityByBand/deep/max = 8
    Good:
        enemy-ai.json /guardDensityByBand/deep/max = 7
    """
    limit, density = game["gates.json"]["maxEnemiesAlive"], game["enemy-ai.json"].value["guardDensityByBand"]
    sockets = game["tide.json"].value["socketCount"]
    for land in game.entries("lands"):
        most = sockets * sum(points * density[band]["max"] for band, points in spawn_points_by_band(land).items())
        message = f"`{land.value['id']}` can spawn {most} enemies, above the limit of {limit.value}"
        yield Measurement(land["spawnPoints"], most, limit, message, help="remove a spawn point, or lower a density")


@gate(stage="gates", unit="dockings")
def material_too_rare(game: Game) -> Iterator[Measurement]:
    """Players wait too many dockings for a material that only lands give.

    Progress stalls until the right land comes. The average wait is the sum of every `poolWeight`, divided by that
    of the lands that give the item. An item that can be crafted without its own nodes is not measured.

    Bad:
        lands.json /templates/2/poolWeight = 0.5
    Good:
        lands.json /templates/2/poolWeight = 0.75
    """
    limit = game["gates.json"]["maxDockingsPerMaterial"]
    at_home = items_from(game, game["home-island.json"].value["nodes"])
    total = Fraction()
    weights: dict[str, Fraction] = defaultdict(Fraction)
    for land in game.entries("lands"):
        weight = land["poolWeight"].exact
        total += weight
        for given in items_from(game, land.value["nodes"]) - at_home:
            weights[given] += weight
    for crafted in _craftable_without_their_nodes(game, set(weights)):
        del weights[crafted]
    for item in game["items.json"]["items"]:
        if (id := item.value["id"]) in weights:
            wait = total / weights[id]
            # Rounded up, so that a breach never reads as equal to the limit.
            whole, hundredths = divmod(_divide_up(100 * wait.numerator, wait.denominator), 100)
            shown = f"{whole}.{hundredths:02}".rstrip("0").rstrip(".")
            message = f"`{id}` comes once in {shown} dockings, above the limit of {limit.value}"
            yield Measurement(item["id"], wait, limit, message, help="raise the `poolWeight` of a land that gives it")


def _craftable_without_their_nodes(game: Game, items: set[str]) -> set[str]:
    """A recipe is no other source of an item if it needs that item first, as salvage does."""
    doubtful = items & {recipe["output"]["item"] for recipe in game["crafting.json"].value["recipes"]}
    if not doubtful:
        return set()
    without_any = Progression(game, unharvested=doubtful)
    return {item for item in doubtful if without_any.can_get(item) or Progression(game, {item}).can_get(item)}


@gate(stage="gates", unit="hits")
def too_many_hits(game: Game) -> Iterator[Measurement]:
    """An enemy takes more than `maxHitsToKill` unarmed hits.

    Fights drag for a player who has no weapon yet. Where `maxHp` is absent, the band's `hp.max` counts.

    Bad:
        combat.json /baseDamage = 9
    Good:
        combat.json /baseDamage = 11
    """
    limit, combat = game["gates.json"]["maxHitsToKill"], game["combat.json"].value
    band_hp = {band["tier"]: band["hp"]["max"] for band in combat["bands"]}
    for enemy in game["enemies.json"]["enemies"]:
        hp, damage = enemy.value.get("maxHp", band_hp[enemy.value["tier"]]), combat["baseDamage"]
        hits = _divide_up(hp, damage)
        if hits <= limit.value:
            yield Measurement(enemy["id"], hits, limit)
            continue
        message = (
            f"`{enemy.value['id']}` has {hp} HP and takes {hits} hits of {damage}, above the limit of {limit.value}"
        )
        help = f"give it {limit.value * damage} HP or less, or raise `baseDamage`"
        yield Measurement(enemy["id"], hits, limit, message, help)


@gate(stage="gates", bound="min", unit="hits")
def too_few_hits(game: Game) -> Iterator[Measurement]:
    """An attack downs a player in fewer than `minHitsToDownPlayer` hits.

    A player would go from full health to the ground with no chance to learn the attack.

    Bad:
        combat.json /playerMaxHp = 60
    Good:
        combat.json /playerMaxHp = 61
    """
    limit, hp = game["gates.json"]["minHitsToDownPlayer"], game["combat.json"].value["playerMaxHp"]
    most_damage = (hp - 1) // max(limit.value - 1, 1)
    help = f"use {most_damage} or less, or raise `playerMaxHp`" if most_damage else "raise `playerMaxHp`"
    for enemy in game["enemies.json"]["enemies"]:
        for attack in enemy["attacks"]:
            damage = attack["damage"]
            hits = _divide_up(hp, damage.value)
            if hits >= limit.value:
                yield Measurement(damage, hits, limit)
                continue
            message = (
                f"{damage.value} damage downs a player of {hp} HP in {hits}, below the minimum of {limit.value} hits"
            )
            yield Measurement(damage, hits, limit, message, help)
