"""`gamedata build`, and the same finished data in boot's document."""

import json
import os
from pathlib import Path

import pytest
from helpers import id_of, record, replace, rows, spawn, write, write_game

BUILD = ("build", "--output", "out")
MOBS = rows("id", "hp", id=id_of("mobs"), hp={"type": "integer"})
FAMILIES = """wire-tables = ["mobs"]
[json]
comments = true
[mods]
same-id = "merge"
about = { file = "mod.json", id = "/id" }
[tables.mobs]
inherit = "like"
abstract = "template"
"""


def built():
    return {path.relative_to("out").as_posix(): json.loads(path.read_bytes()) for path in Path("out").rglob("*.json")}


def boot(*more):
    return spawn("gamedata-boot", "data", "--contract", "schemas", *more).json


@pytest.fixture
def game():
    write_game({"mobs/*.json": MOBS}, FAMILIES)
    family = '[{"id": "vermin", "template": true, "hp": 5}, // a parent\n{"id": "rat", "like": "vermin"}]'
    write("data/mobs", {"a.json": family, "b.json": '[{"id": "bat", "hp": 2}] // plain'})
    write("mod", {"mod.json": {"id": "m"}, "mobs/x.json": [{"id": "vermin", "hp": 99}, {"id": "elk", "hp": 1}]})


def test_mods_and_parents_are_applied(game, gamedata, report):
    assert gamedata(*BUILD, "--mod", "mod").code == 0
    changed = {"mobs/a.json": [{"id": "rat", "hp": 99}], "mobs/x.json": [{"id": "elk", "hp": 1}]}
    assert built() == changed | {"mobs/b.json": [{"id": "bat", "hp": 2}]}
    again = report("check out")
    assert (again.rules, again.json["dataHash"]) == ([], report("check --mod mod").json["dataHash"])
    assert {name: json.loads(text) for name, text in boot("--mod", "mod")["finished"].items()} == changed


def test_driftlands_keeps_its_values(data, gamedata, report):
    assert gamedata(*BUILD, "data").code == 0
    assert report("check out").json["contentHash"] == report("check data").json["contentHash"]


def test_an_error_builds_nothing(game, gamedata):
    replace("data/mobs/b.json", "2", '"two"')
    assert gamedata(*BUILD).code == 1 and not os.path.exists("out")
    assert boot()["finished"] == {}


def test_only_what_was_built_is_replaced_or_removed(game, gamedata):
    write("out", {"mine.json": [1], "mobs/b.json": [2]})
    assert "in the way" in gamedata(*BUILD).err and built() == {"mine.json": [1], "mobs/b.json": [2]}
    os.remove("out/mobs/b.json")
    gamedata(*BUILD, "--mod", "mod")
    assert "1 written, 1 removed" in gamedata(*BUILD).out
    assert built().keys() == {"mine.json", "mobs/a.json", "mobs/b.json"}
    replace("out/mobs/a.json", "5", "6")
    assert "was edited" in gamedata(*BUILD).err and built()["mobs/a.json"][0]["hp"] == 6


@pytest.mark.parametrize("listing", ["[", "[]", '{"../data/mobs/b.json": ""}'])
def test_a_damaged_list_is_refused(game, gamedata, listing):
    write("out", {".gamedata-build": listing})
    result = gamedata(*BUILD)
    assert result.code == 2 and ("damaged" in result.err or "leads out" in result.err) and built() == {}


@pytest.mark.parametrize("folder", [".", "data", "data/out", "schemas", "mod", "gamedata.toml"])
def test_an_input_is_no_output(game, gamedata, folder):
    before = set(Path().rglob("*"))
    assert gamedata("build", "--output", folder, "--mod", "mod").code == 2
    assert set(Path().rglob("*")) == before


def test_files_that_are_entries_and_their_manifest(gamedata, report):
    mob = {"type": "object", "properties": MOBS["items"]["properties"]}
    manifest = '[manifest]\nfile = "list.json"\nfiles = "/files"\n'
    write_game({"list.json": record(files={"type": "array"}), "mobs/*.json": mob}, FAMILIES + manifest)
    write("data", {"list.json": {"files": ["mobs/base.json", "mobs/a.json"]}})
    write("data/mobs", {"base.json": {"id": "v", "template": True, "hp": 5}, "a.json": {"id": "rat", "like": "v"}})
    write("mod/mobs", {"a.json": {"id": "elk", "hp": 1}})
    assert gamedata(*BUILD, "--mod", "mod").code == 0
    assert built() == {
        "list.json": {"files": ["mobs/a.json", "mobs/a.mod1.json"]},
        "mobs/a.json": {"id": "rat", "hp": 5},
        "mobs/a.mod1.json": {"id": "elk", "hp": 1},
    }
    assert report("check out").json["dataHash"] == report("check --mod mod").json["dataHash"]
    assert boot()["dropped"] == ["mobs/base.json"]


DOG = {"id": "dog", "like": "wolf", "template": True, "fur": None, "stats": {"a": 1, "b": None}}
OUTSIDE = FAMILIES + 'known = ["wolf"]\n'
ADDING = "combine(table='mobs')(lambda parent, child: dict(parent.items()) | dict(child.items()))"


def test_a_child_of_an_outside_ancestor_names_only_that_one(gamedata):
    write_game({"a.json": MOBS}, OUTSIDE)
    write("data", {"a.json": [{"id": "pup", "like": "dog", "stats": {"a": None, "c": 3}}, DOG]})
    assert gamedata(*BUILD).code == 0
    assert built() == {"a.json": [{"id": "pup", "like": "wolf", "fur": None, "stats": {"a": None, "b": None, "c": 3}}]}


@pytest.mark.parametrize(("own", "rules"), [({"fur": {"length": 1}}, ""), ({"hp": 1}, ADDING)])
def test_a_parent_stays_where_applying_it_could_change_the_meaning(gamedata, own, rules):
    write_game({"a.json": MOBS}, OUTSIDE, rules)
    family = [DOG, {"id": "pup", "like": "dog"} | own]
    write("data", {"a.json": family})
    write("mod", {"a.json": [added := {"id": "cub", "like": "pup"}]})
    assert gamedata(*BUILD, "--mod", "mod").code == 0 and built() == {"a.json": [*family, added]}


@pytest.mark.parametrize("rules", ["", ADDING])
def test_an_entry_does_not_lose_the_tag_of_a_parent_that_stays(gamedata, rules):
    kinds = [record(id=id_of("mobs"), kind={"const": kind}) | {"additionalProperties": True} for kind in "ab"]
    write_game({"a.json": {"type": "array", "items": {"oneOf": kinds}}}, OUTSIDE, rules)
    pup = {"id": "pup", "like": "dog", "fur": {"length": 1}}
    write("data", {"a.json": [DOG | {"kind": "a"}, pup]})
    assert gamedata(*BUILD).code == 0
    assert built()["a.json"][1] == (pup if rules else pup | {"kind": "a"})


@pytest.mark.parametrize(
    ("own", "found"),
    [
        ({"hp": 1, "fur": "red", "bite": {}}, []),
        ({"hp": "x"}, ["wrong-type"]),
        ({"fur": 1}, ["wrong-type"]),
        ({"bite": {"reach": "x"}}, ["wrong-type"]),
        ({"wings": 2}, ["unknown-key"]),
        ({"id": "rat"}, ["duplicate-id"]),
    ],
)
def test_an_entry_that_leaves_its_tag_to_an_outside_parent_is_checked(report, own, found):
    shared = {"id": id_of("mobs"), "hp": {"type": "integer"}, "bite": record(reach={"type": "integer"})}
    kinds = [record(kind={"const": "a"}, **shared), record(kind={"const": "b"}, fur={"type": "string"}, **shared)]
    write_game({"a.json": {"type": "array", "items": {"oneOf": kinds}}}, OUTSIDE)
    rat = {"id": "rat", "kind": "a", "hp": 1, "bite": {"reach": 1}}
    write("data", {"a.json": [rat, {"id": "pup", "like": "wolf"} | own]})
    result = report("check")
    assert result.rules == found
    assert any("chooses the branch" in gap["reason"] for gap in result.json["notChecked"])


def test_a_mods_combine_that_needs_an_outside_parent_is_not_guessed(gamedata):
    write_game({"a.json": MOBS}, OUTSIDE, ADDING)
    write(".", {"data/a.json": [{"id": "dog", "like": "wolf"}], "mod/a.json": [{"id": "dog", "hp": 1}]})
    assert "cannot hold that change" in gamedata(*BUILD, "--mod", "mod").err and not os.path.exists("out")


def test_each_definition_of_a_repeated_id_has_its_own_parent(gamedata):
    write_game({"a.json": MOBS}, OUTSIDE + "may-repeat = true")
    outside = {"id": "dog", "like": "wolf"}
    write("data", {"a.json": [{"id": "v", "template": True, "hp": 1}, outside, {"id": "dog", "like": "v"}]})
    assert gamedata(*BUILD).code == 0 and built() == {"a.json": [outside, {"id": "dog", "hp": 1}]}


@pytest.mark.parametrize("excused", [{"like": "wolf"}, {"template": True}])
def test_one_definition_of_an_id_does_not_excuse_another(report, excused):
    write_game({"a.json": MOBS}, OUTSIDE + "may-repeat = true")
    write("data", {"a.json": [{"id": "dog"} | excused, {"id": "dog"}, {"id": "pup", "like": "dog"}]})
    assert report("check").rules == ["missing-key"] * (1 if "like" in excused else 2)


def test_a_mod_with_a_former_key_is_built_once_it_is_fixed(game, gamedata):
    assert gamedata("edit", "rename", "mobs[bat].hp", "health").code == 0
    refused = gamedata(*BUILD, "--mod", "mod")
    assert refused.code == 1 and "`hp` is now called `health`" in refused.out
    assert gamedata("check", "--fix", "--mod", "mod").code == gamedata(*BUILD, "--mod", "mod").code == 0
    assert built()["mobs/a.json"] == [{"id": "rat", "health": 99}]


def test_boot_finishes_only_the_files_that_need_an_unusual_reader():
    write_game({"*.json": MOBS}, "[json]\njson5 = true")
    write("data", {"a.json": "[{id: 'rat', hp: 0x10}]", "b.json": '[{"id": "bat", "hp": 1},] // usual'})
    assert boot()["finished"] == {"a.json": '[{"id": "rat", "hp": 16}]\n'}


def test_a_plain_game_imports_nothing_for_it(data):
    result = spawn("gamedata-boot", "data", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "loading.compose" in result.err and "finishing" not in result.err and "pieces" not in result.err


def test_an_abstract_entry_that_holds_other_ids_stays(gamedata):
    schema = rows("id", id=id_of("mobs"), moves=rows(id=id_of("moves")))
    write_game({"a.json": schema}, FAMILIES.replace('["mobs"]', '["mobs", "moves"]'))
    entries = [{"id": "v", "template": True, "moves": [{"id": "bite"}]}, {"id": "rat"}]
    write("data", {"a.json": entries})
    assert gamedata(*BUILD).code == 0 and built() == {"a.json": entries}
    assert boot()["finished"] == {}


def test_a_result_that_would_differ_is_not_written(gamedata):
    write_game({"a.json": rows("id", id=id_of("mobs"), moves=rows(id=id_of("moves")))}, FAMILIES)
    write("data", {"a.json": [{"id": "v", "moves": [{"id": "bite"}]}, {"id": "rat", "like": "v"}]})
    assert "ids of another table" in gamedata(*BUILD).err and not os.path.exists("out")


def test_a_required_parent_key_names_no_parent(gamedata):
    write_game({"a.json": rows("id", "like", id=id_of("mobs"))}, FAMILIES)
    write("data", {"a.json": [{"id": "v", "like": None, "template": True, "hp": 1}, {"id": "rat", "like": "v"}]})
    assert gamedata(*BUILD).code == 0 and built() == {"a.json": [{"id": "rat", "like": None, "hp": 1}]}


def test_a_game_boots_even_if_a_mods_file_can_have_no_name(gamedata):
    write_game({"a.json": {"type": "object", "properties": {"id": id_of("mobs")}}}, FAMILIES)
    write("data", {"a.json": {"id": "rat"}})
    write("mod", {"a.json": {"id": "elk"}})
    result = spawn("gamedata-boot", "data", "--contract", "schemas", "--mod", "mod")
    assert (result.code, result.json["canBoot"], result.json["finished"]) == (0, True, None)
    assert "no other name" in result.json["log"][0]
    assert gamedata(*BUILD, "--mod", "mod").code == 2 and not os.path.exists("out")


def test_an_abstract_entry_keeps_its_place_in_a_numbered_list(gamedata):
    write_game({"a.json": rows("id", id=id_of("mobs"), n={"type": "integer", "x-index": True})}, FAMILIES)
    parent = {"id": "v", "n": 0, "template": True, "hp": 1}
    write("data", {"a.json": [parent, {"id": "rat", "n": 1, "like": "v"}]})
    finished = [parent, {"id": "rat", "n": 1, "hp": 1}]
    assert json.loads(boot()["finished"]["a.json"]) == finished
    assert gamedata(*BUILD).code == 0 and built() == {"a.json": finished}


def test_a_required_file_stays_even_if_it_is_abstract(gamedata, report):
    mob = {"type": "object", "properties": {"id": id_of("mobs")}}
    write_game({"a.json": mob, "b.json": mob}, FAMILIES)
    write("data", {"a.json": {"id": "v", "template": True, "hp": 1}, "b.json": {"id": "rat", "like": "v"}})
    assert gamedata(*BUILD).code == 0 and report("check out").rules == []


def test_names_that_differ_only_in_case_are_refused(game, gamedata):
    write("mod/mobs", {"B.json": [{"id": "owl", "hp": 1}]})
    assert "would be one file" in gamedata(*BUILD, "--mod", "mod").err and not os.path.exists("out")
