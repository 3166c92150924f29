"""A generated loader loads the finished data of whatever passes the check, and refuses data that is not finished."""

import json
import random

import pytest
from agreement import assert_agreement
from compilers import GENERATE, build_with_roslyn, debians_newtonsoft, printed_by, round_trips, texts_in
from helpers import fields, id_of, record, ref, spawn, write, write_game

INTEGER, TEXT = {"type": "integer"}, {"type": "string"}
INHERIT = 'wire-tables = ["mobs"]\n[tables.mobs]\ninherit = "like"\nabstract = "template"\n'
TRAITS = {
    "kind": {"enum": ["beast", "ghost"]},
    "hp": INTEGER,
    "was": {"type": "array", "items": {"type": "string", "x-alias": "mobs"}},
    "ally": ref("mobs"),
    "stats": fields(str=INTEGER, deep={}),
    "bite": record(reach=INTEGER, force={"type": "integer", "format": "uint64"}),
    "flags": {"type": "array", "items": {"type": ["string", "null"]}},
}
UNNAMED = record(**TRAITS) | {"required": ["kind", "hp"]}
MOB = record(id=id_of("mobs"), **TRAITS) | {"required": ["id", "kind", "hp"]}
NOTE = record(kind={"const": "note"}, like=TEXT)
LITTER = ["~$a.json", "mobs/~$b.json", "mobs/.c.json"]
DATA_SETS, MOBS_PER_SET = 12, 10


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
        if number and rng.random() < 0.2:
            mob = {"like": "wolf", "bite": rng.choice([{"reach": 1}, {"force": None}])}
        erased = [None] if "like" in mob else []
        values = {
            "kind": ["beast", "ghost"],
            "hp": [2, 2**63 - 1, -(2**63), 2**64 - 1],
            "bite": [{"reach": 2, "force": 2**64 - 1}, *erased],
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
def test_whatever_passes_loads_with_the_checked_ids_and_hash(layout, gamedata, report, newtonsoft, dotnet):
    schemas, settings, files_for = LAYOUTS[layout]
    spellings = 'ignore-case = true\nnamespace = "core"\nknown = ["wolf"]'
    write_game(schemas, f'{INHERIT}{spellings}\n{settings}\n[mods]\nsame-id = "merge"')
    hashes = {}
    for seed in range(DATA_SETS):
        rng = random.Random(seed)
        mobs = random_mobs(rng)
        patches = {id: {"kind": "ghost", "hp": rng.randrange(100, 200)} for id in rng.sample(sorted(mobs), 3)}
        write(f"data{seed}", files_for(mobs) | dict.fromkeys(LITTER, "not JSON"))
        write(f"mod{seed}", files_for(patches | {"Added": {"like": rng.choice(sorted(mobs))}}))
        inputs = f"data{seed} --mod mod{seed}" if seed % 3 else f"data{seed}"
        if (checked := report(f"check {inputs}").json)["canBoot"]:
            hashes[f"out{seed}"] = checked["dataHash"]
            result = gamedata("build", *inputs.split(), "--output", f"out{seed}")
            assert result.code == 0, result
    assert len(hashes) > DATA_SETS / 2
    assert gamedata(*GENERATE).code == 0
    answers = assert_agreement(newtonsoft, list(hashes))
    assert [answer["hash"] for answer in answers] == list(hashes.values())
    boot = spawn("gamedata-boot", "data1", "--mod", "mod1", "--contract", "schemas").json
    on_disk = {name: text for name, text in texts_in("data1").items() if name not in boot["dropped"]}
    [booted] = round_trips(newtonsoft, [("Game", on_disk | boot["finished"])])
    assert (booted.get("error"), booted["hash"], booted["files"]) == (None, boot["dataHash"], answers[1]["files"])
    # Newtonsoft 6 reads an integer beyond a long, but cannot write it again.
    smaller = {name: text.replace(str(2**64 - 1), "1") for name, text in texts_in("out1").items()}
    assert round_trips(debians_newtonsoft(), [("Game", smaller)])[0]["hash"] == boot["dataHash"]
    build_with_roslyn(newtonsoft, dotnet)


def build_in_place(gamedata, files):
    """So that `data` holds the finished data."""
    write("source", files)
    assert gamedata("build", "source", "--output", "built").code == gamedata(*GENERATE).code == 0
    write("data", texts_in("built"))


def test_an_entry_with_an_outside_ancestor_as_a_programmer_uses_it(gamedata, newtonsoft):
    write_game({"a.json": list_of(MOB)}, f'{INHERIT}known = ["wolf"]')
    mobs = [
        {"template": "dog", "like": "wolf", "hp": 3, "bite": {"reach": 1}, "stats": None},
        {"id": "pup", "like": "dog"},
        {"id": "cub", "like": "dog", "stats": {"str": 1}},
        {"id": "rat", "kind": "beast", "hp": 1},
    ]
    build_in_place(gamedata, {"a.json": mobs})
    statements = """
        Mob pup = data.Mobs["pup"];
        Say(string.Join(",", data.Mobs.Ids), data.Mobs.ParentOf("pup"), data.Mobs.ParentOf("rat"));
        Say(pup.Hp, pup.Bite.Reach, pup.Stats, pup.ToJson()["stats"].Type);
        Fails(() => pup.Kind);
        Fails(() => pup.Bite.Force);
        Say(data.Mobs.ParentOf("cub"), data.Mobs.TryGetAbstract("dog", out var dog), dog.Hp, data.Mobs.ParentOf("dog"));
    """
    assert printed_by(statements, newtonsoft) == [
        "pup,cub,rat wolf null",
        "3 1 null Null",
        "DataException a.json#/1: `kind` is not given: the entry has a parent or is abstract",
        "DataException a.json#/1/bite: `force` is not given: the entry has a parent or is abstract",
        "dog True 3 wolf",
    ]


def test_an_entry_may_leave_its_tag_to_an_outside_parent(gamedata, newtonsoft):
    branches = [record(kind={"const": "beast"}, fur=TEXT), record(kind={"const": "ghost"}, glow=TEXT)]
    open_branches = [branch | {"additionalProperties": True} for branch in branches]
    schemas = {
        "a.json": list_of(fields(id=id_of("mobs")) | {"oneOf": open_branches}),
        "b.json": list_of({"oneOf": [of_kind("beast", fur=TEXT), of_kind("ghost")]}),
        "c.json": list_of({"oneOf": [of_kind("beast"), of_kind("ghost"), NOTE]}),
    }
    write_game(schemas, f'{INHERIT}known = ["wolf"]')
    build_in_place(gamedata, {f"{id}.json": [{"id": id, "like": "wolf"}] for id in "abc"})
    assert assert_agreement(newtonsoft, ["data"])[0]["tables"]["mobs"]["ids"] == ["a", "b", "c"]


def test_an_entry_with_no_tag_is_of_the_only_variant_with_an_id(gamedata, newtonsoft):
    write_game({"a.json": list_of({"oneOf": [of_kind("beast"), NOTE]})}, f'{INHERIT}known = ["wolf"]')
    build_in_place(gamedata, {"a.json": [{"id": "pup", "like": "wolf", "hp": 2}]})
    assert printed_by('Say(data.Mobs["pup"].Hp);', newtonsoft) == ["2"]


def test_abstract_entries_that_must_stay_load(gamedata, newtonsoft):
    index = {"n": {"type": "integer", "x-index": True}}
    pet = record(id=id_of("pets"), hp=INTEGER)
    schemas = {"a.json": list_of(MOB | {"properties": MOB["properties"] | index}), "pet.json": pet}
    write_game(schemas, f'{INHERIT}[tables.pets]\nabstract = "template"')
    mobs = [{"template": "small", "n": 0, "hp": 2}, {"id": "rat", "n": 1, "like": "small", "kind": "beast"}]
    build_in_place(gamedata, {"a.json": mobs, "pet.json": {"template": "any"}})
    assert_agreement(newtonsoft, ["data"])
    assert printed_by("Say(data.Mobs.Count, data.A[1].Hp, data.Pets.Count);", newtonsoft) == ["1 2 0"]


@pytest.mark.parametrize("outside", ["", 'known = ["wolf"]'])
def test_data_that_is_not_finished_is_sent_to_build(gamedata, newtonsoft, outside):
    write_game({"a.json": list_of(MOB)}, INHERIT + outside)
    assert gamedata(*GENERATE).code == 0
    rat = {"id": "rat", "kind": "beast", "hp": 1, "was": ["mouse"]}
    loop = [{"id": "a", "like": "b"}, {"id": "b", "like": "a"}]
    families = [[{"id": "pup", "like": "rat"}, rat], [{"id": "pup", "like": "mouse"}, rat], loop, [{"template": "a"}]]
    answers = round_trips(newtonsoft, [("Game", {"a.json": json.dumps(mobs)}) for mobs in families])
    problems = [*["like: this entry still has a parent"] * 3, "template: this entry is abstract"]
    advice = "load the finished data, which `gamedata build` writes"
    assert [answer["error"] for answer in answers] == [f"a.json#/0/{problem}; {advice}" for problem in problems]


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
    build_in_place(gamedata, {"a.json": things})
    [answer] = round_trips(newtonsoft, [("Game", texts_in("data"))])
    assert [pet["hp"] for pet in answer["tables"]["pets"]["entries"]] == [1, 1, 2]
    assert answer["tables"]["numbers"]["ids"] == [1, 2] and answer["hash"] == report("check source").json["dataHash"]
