"""A generated loader finishes the entries that inherit exactly as the validator does."""

import json
import random

import pytest
from agreement import assert_agreement
from compilers import GENERATE, build_with_roslyn, debians_newtonsoft, printed_by, round_trips
from helpers import fields, id_of, record, ref, write, write_game

INTEGER, TEXT = {"type": "integer"}, {"type": "string"}
INHERIT = 'wire-tables = ["mobs"]\n[tables.mobs]\ninherit = "like"\nabstract = "template"\n'
TRAITS = {
    "kind": {"enum": ["beast", "ghost"]},
    "hp": INTEGER,
    "was": {"type": "array", "items": {"type": "string", "x-alias": "mobs"}},
    "ally": ref("mobs"),
    "stats": fields(str=INTEGER, deep={}),
    "flags": {"type": "array", "items": {"type": ["string", "null"]}},
}
UNNAMED = record(**TRAITS) | {"required": ["kind", "hp"]}
MOB = record(id=id_of("mobs"), **TRAITS) | {"required": ["id", "kind", "hp"]}
NOTE = record(kind={"const": "note"}, like=TEXT)
DATA_SETS, MOBS_PER_SET = 25, 10


def list_of(schema):
    return {"type": "array", "items": schema}


def of_kind(kind, **more):
    return MOB | {"properties": MOB["properties"] | {"kind": {"const": kind}} | more}


def named(mobs):
    """An abstract one may have its name in place of `true`, and then needs no id."""
    return [mob if mob.get("template") == id else {"id": id} | mob for id, mob in mobs.items()]


# For each: the schemas, more settings, and the files that hold some entries.
LAYOUTS = {
    "lists in a glob": (
        {"mobs/*.json": list_of(MOB)},
        "",
        lambda mobs: {"mobs/b.json": named(mobs)[:4], "mobs/a.json": named(mobs)[4:]},
    ),
    "a file each": (
        {"mobs/*.json": MOB},
        "",
        lambda mobs: {f"mobs/{number}.json": mob for number, mob in enumerate(named(mobs))},
    ),
    "by path": (
        {"mobs/*.json": UNNAMED},
        'path = "mobs/{name}.json"',
        lambda mobs: {f"mobs/{id}.json": mob for id, mob in mobs.items()},
    ),
    "by key": (
        {"a.json": record(all={"type": "object", "propertyNames": {"x-id": "mobs"}, "additionalProperties": UNNAMED})},
        "",
        lambda mobs: {"a.json": {"all": mobs}},
    ),
    "variants among other things, deep in a file": (
        {
            "a.json": {
                "type": "object",
                "additionalProperties": {
                    "anyOf": [TEXT, list_of({"oneOf": [of_kind("beast", like=ref("mobs")), of_kind("ghost"), NOTE]})]
                },
            }
        },
        "",
        lambda mobs: {"a.json": {"x": "", "y": [{"kind": "note", "like": "nothing"}, *named(mobs)]}},
    ),
}


def random_mobs(rng):
    """Valid once they are finished. A parent may come after its child, and be named in any way."""
    mobs, names = {}, []
    for number in range(MOBS_PER_SET):
        id = f"Mob{number}"
        mob = {"like": rng.choice(names)} if names and rng.random() < 0.8 else {"kind": "ghost", "hp": 1}
        erased = [None] if "like" in mob else []
        values = {
            "kind": ["beast", "ghost"],
            "hp": [2, 3],
            "was": [[f"old{number}"]],
            "template": [True, id, False, 0, "", 1],
            "ally": ["mob0", "core:MOB0", *erased],
            "stats": [{}, {"str": number}, {"deep": {"a": None, f"k{number}": {"b": 1}}}, {"deep": [None]}, *erased],
            "flags": [[], ["flies", None], *erased],
        }
        mob |= {key: rng.choice(some) for key, some in values.items() if rng.random() < 0.45}
        mobs[id] = mob if number else mob | {"template": False}
        names += [id, id.upper(), f"core:{id}", *mob.get("was", ())]
    return dict(rng.sample(list(mobs.items()), len(mobs)))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_random_families(layout, gamedata, newtonsoft, dotnet):
    schemas, settings, files_for = LAYOUTS[layout]
    write_game(schemas, f'{INHERIT}ignore-case = true\nnamespace = "core"\n{settings}')
    folders = [f"data{seed}" for seed in range(DATA_SETS)]
    for seed, folder in enumerate(folders):
        write(folder, files_for(random_mobs(random.Random(seed))))
        assert (result := gamedata("check", folder)).code == 0, result.out
    assert gamedata(*GENERATE).code == 0
    assert_agreement(newtonsoft, folders)
    assert_agreement(debians_newtonsoft(), folders[:3])
    build_with_roslyn(newtonsoft, dotnet)


def test_finished_entries_as_a_programmer_uses_them(gamedata, newtonsoft):
    like = {"like": ref("mobs", ref_none=["none"]), "id": id_of("mobs") | {"default": "blob"}}
    mob = MOB | {"properties": MOB["properties"] | like, "required": ["hp"]}
    write_game({"mobs.json": list_of(mob), "boss.json": record(first={"$ref": "0.json#/items"})}, INHERIT)
    mobs = [
        {"id": "pup", "like": "rat", "stats": {"deep": None}},
        {"template": "small", "like": "none", "stats": {"str": 2, "deep": 1}},
        {"id": "rat", "like": "small", "hp": 5},
        {"like": "king"},
    ]
    write("data", {"mobs.json": mobs, "boss.json": {"first": {"id": "king", "like": "pup", "hp": 50}}})
    assert gamedata("check").code == 0
    assert "an abstract entry of `mobs` cannot be left out" in gamedata(*GENERATE).out
    assert_agreement(newtonsoft, ["data"])
    statements = """
        Mob pup = data.Mobs["pup"];
        Say(string.Join(",", data.Mobs.Ids), data.MobsFile.Count, data.Mobs.ContainsId("small"), data.Mobs["blob"].Hp);
        Say(pup.Hp, pup.Stats.Str, pup.Stats.Deep, pup.Like.Entry.Stats.Deep, pup.Like.Entry.Like.HasEntry);
    """
    assert printed_by(statements, newtonsoft) == ["pup,rat,blob,king 3 False 50", "5 2 null 1 False"]


def test_a_tag_chooses_the_table_and_a_parent_may_be_in_another(gamedata, report, newtonsoft):
    thing = fields(type=TEXT, hp=INTEGER, number={"type": "integer", "x-id": "numbers"}) | {
        "required": ["id", "hp"],
        "if": {"required": ["type"], "properties": {"type": {"const": "mob"}}},
        "then": {"properties": {"id": id_of("mobs")}},
        "else": {"properties": {"id": id_of("pets"), "base": ref("mobs")}},
    }
    settings = 'wire-tables = ["mobs", "pets", "numbers"]\ntables.mobs.inherit = "like"\ntables.pets.inherit = "base"'
    write_game({"a.json": list_of(thing)}, settings)
    things = [
        {"id": "rat", "hp": 1, "number": 1},
        {"type": "mob", "id": "rat", "hp": 2, "number": 2},
        {"type": "mob", "id": "wolf", "like": "rat", "speed": 3},
        {"id": "mouse", "base": "rat"},
        {"type": "pet", "id": "dog", "base": "wolf", "like": "bones"},
    ]
    write("data", {"a.json": things})
    assert gamedata("check").code == 0 and "left out" not in gamedata(*GENERATE).out
    [answer] = round_trips(newtonsoft, [("Game", {"a.json": json.dumps(things)})])
    assert [pet["hp"] for pet in answer["tables"]["pets"]["entries"]] == [1, 1, 2]
    assert answer["tables"]["numbers"]["ids"] == [1, 2] and answer["hash"] == report().json["dataHash"]


def test_in_a_local_table_a_parent_is_in_the_same_file(gamedata, newtonsoft):
    write_game({"*.json": list_of(MOB)}, 'local-tables = ["mobs"]\ntables.mobs.inherit = "like"')
    pup = {"id": "pup", "like": "rat"}
    write("data", {f"{hp}.json": [pup, {"id": "rat", "kind": "beast", "hp": hp}] for hp in (1, 2)})
    assert gamedata("check").code == gamedata(*GENERATE).code == 0
    assert printed_by('Say(data.Mobs["1.json"]["pup"].Hp, data.Mobs["2.json"]["pup"].Hp);', newtonsoft) == ["1 2"]


def test_a_long_chain_loads_and_a_broken_one_does_not(gamedata, newtonsoft):
    write_game({"a.json": list_of(MOB)}, INHERIT)
    assert gamedata(*GENERATE).code == 0
    chain = [{"id": f"m{at}", "like": f"m{at + 1}"} for at in range(10_000)]
    families = [
        [*chain, {"id": "m10000", "kind": "beast", "hp": 7}],
        chain[:2],
        [*chain[:2], {"id": "m2", "like": "m1"}],
        [{"id": "m0", "like": "m0"}],
        [{"id": "m0", "like": []}],
    ]
    long, *broken = round_trips(newtonsoft, [("Game", {"a.json": json.dumps(mobs)}) for mobs in families])
    assert {mob["hp"] for mob in long["tables"]["mobs"]["entries"]} == {7}
    assert [answer["error"] for answer in broken] == [
        'a.json#/1/like: there is no "m2" in `mobs` to inherit from',
        "a.json#/1/like: this entry is its own ancestor",
        "a.json#/0/like: this entry is its own ancestor",
        "a.json#/0/like: this must be text or an integer, but is a list",
    ]


def test_a_parent_outside_the_data_passes_nothing_on(gamedata, newtonsoft):
    write_game({"a.json": list_of(MOB)}, f'{INHERIT}known = ["bat", "rat"]')
    whole = {"kind": "beast", "hp": 1, "ally": None}
    write("data", {"a.json": [{"id": "rat", "like": "rat"} | whole, {"id": "imp", "like": "bat"} | whole]})
    assert gamedata("check").code == 0
    assert "a parent that is not in the data passes nothing on" in gamedata(*GENERATE).out
    assert_agreement(newtonsoft, ["data"])
    [answer] = round_trips(newtonsoft, [("Game", {"a.json": '[{"id": "imp", "like": "bat"}]'})])
    assert answer["error"] == "a.json#/0: the key `kind` is missing"


def test_the_game_gives_the_combiner(gamedata, newtonsoft):
    rules = "combine(table='mobs')(lambda parent, child: {'kind': 'ghost', 'hp': 2 * parent['hp'].value})"
    write_game({"a.json": list_of(MOB)}, INHERIT, rules)
    mobs = [{"id": "c", "like": "b"}, {"id": "b", "like": "a"}, {"template": "a", "hp": 3}]
    write("data", {"a.json": mobs})
    assert "the `@combine` of `mobs` is Python" in gamedata(*GENERATE).out
    combiner = """
        using Newtonsoft.Json.Linq;
        static class Combiner {
            public static JObject Combine(string table, JObject parent, JObject child) =>
                new JObject { ["kind"] = "ghost", ["hp"] = parent["id"] == null ? 2f * (int)parent["hp"] : 0 };
        }"""
    write("code", {"Combiner.cs": combiner})
    [answer] = assert_agreement(newtonsoft, ["data"])
    assert [mob["hp"] for mob in answer["tables"]["mobs"]["entries"]] == [12, 6]
