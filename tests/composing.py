"""A small game with parents and mods, for the tests of both."""

from helpers import id_of, ref, rows, write, write_game

MOBS = rows(
    "id",
    "hp",
    id=id_of("mobs"),
    hp={"type": "integer", "minimum": 1},
    speed={"maximum": 9},
    ally=ref("mobs"),
    flags={"items": {"enum": ["flies", "swims"]}},
    stats={"type": "object", "required": ["str"], "additionalProperties": {"maximum": 9}},
)
INHERIT = '[tables.mobs]\ninherit = "like"\nabstract = "template"\n'
ABOUT = 'about = { file = "mod.json", id = "/id", needs = "/needs" }\n'
RAT = {"id": "rat", "hp": 5, "speed": 2}
MEASURE_HP = """
@gate(stage="main", bound="max")
def too_tough(game):
    for mob in game.entries("mobs"):
        yield Measurement(mob["hp"], mob["hp"].value, 99)
"""
EXTENDING = """
@combine(table="mobs")
def extending(earlier, later):
    merged = dict(earlier.items()) | dict(later.items())
    for key, more in merged.pop("extend", {}).items():
        merged[key] = [*merged.get(key, ()), *more]
    for key, more in merged.pop("relative", {}).items():
        merged[key] = merged[key].value + more.value
    return merged
"""


def game(*mobs, same_id="merge", table="", mods="", rules="", schema=MOBS, top=""):
    write_game({"mobs/*.json": schema}, f'{top}\n{INHERIT}{table}\n[mods]\nsame-id = "{same_id}"\n{mods}', rules)
    write("data", {"mobs/all.json": list(mobs)})


def mod(name, *mobs, needs=None, file="all"):
    write(
        name, {f"mobs/{file}.json": list(mobs)} | ({} if needs is None else {"mod.json": {"id": name, "needs": needs}})
    )


def healths(result):
    return {gate["subject"].removesuffix("].hp").rpartition("[")[2]: gate["value"] for gate in result.json["gates"]}
