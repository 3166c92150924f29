"""Which files `init` takes for data, how it reads them, which share a schema, and how they reach it."""

import json
import os
import tomllib
from pathlib import Path

import pytest
from helpers import in_terminal, posix_only, replace, set_value, write
from inferring import ITEMS, NAMES, entries, infer, rules

from validator.engine.files.globs import GlobSet
from validator.features.init.files import not_data
from validator.features.init.files.globs import file_patterns

OTHER = {"**/*.json": "other.schema.json"}


def own_schemas(inferred):
    return sorted(inferred.schemas.keys() - {"other"})


# What shares a schema


def regions():
    files = {}
    for region, names in (("cave", NAMES[:7]), ("town", NAMES[7:14]), ("moor", NAMES[14:])):
        files[f"monsters_{region}.json"] = [{"id": f"{n}_npc", "icon": 1, "hp": 5, "talk": f"{n}_talk"} for n in names]
        files[f"dialogue_{region}.json"] = [{"id": f"{name}_talk", "message": f"Hello, {name}."} for name in names]
        files[f"loot_{region}.json"] = entries(names, icon=1, price=2)
    return files


def test_files_named_by_kind_and_region(gamedata):
    inferred = infer(gamedata, regions())
    kinds = ["dialogue", "loot", "monsters"]
    assert inferred.tables == kinds
    assert inferred.files == {f"{kind}_*.json": f"{kind}.schema.json" for kind in kinds} | OTHER


def test_like_records_share_a_schema_whatever_their_files_are_called(gamedata):
    stats = {"hp": 1, "speed": 2, "armor": 3}
    files = {"cave.json": entries(NAMES, **stats), "extra/town.json": entries(ITEMS, **stats)}
    assert len(infer(gamedata, files).tables) == 1


@pytest.mark.parametrize(
    "files",
    [
        {"skills.json": entries(NAMES, a=1, b=1, c=1), "stats.json": entries(ITEMS, a=1, b=1, c=1)},
        {"weapon.json": entries(range(9), a=1, b=1, c=1), "armor.json": entries(range(7), a=1, b=1, c=1)},
        {"cave_loot.json": entries(NAMES, price=1), "cave_talk.json": entries(ITEMS, text="")},
        {f"{kind}/{kind[0]}{n}.json": dict.fromkeys("abcd", n) for kind in ("enemy", "boss") for n in range(3)},
    ],
    ids=["named after two kinds", "the same ids", "only a name in common", "a folder for each kind"],
)
def test_what_stays_apart(gamedata, files):
    assert len(own_schemas(infer(gamedata, files))) == 2


def test_one_entity_a_file_shares_a_schema_and_a_glob(gamedata):
    files = {f"items/{name}.json": {"id": name, "price": 1} for name in ITEMS} | {"items/odd.json": {"note": ""}}
    files |= {f"recipes/{n % 2}/r{n}.json": {"id": f"r{n}", "uses": ITEMS[n : n + 2], "time": 1.5} for n in range(4)}
    expected = {"items/*.json": "items.schema.json", "recipes/**/*.json": "recipes.schema.json"}
    assert infer(gamedata, files).files == expected | OTHER


def test_many_files_that_share_a_few_ids_share_a_schema(gamedata):
    def level(n):
        ids = ["start", *(f"room_{n}_{room}" for room in range(2)), "end"]
        return {"nodes": [{"id": id, "next": ids[at - 1]} for at, id in enumerate(ids)]}

    inferred = infer(gamedata, {f"levels/{n}.json": level(n) for n in range(12)})
    assert (own_schemas(inferred), inferred.settings["local-tables"]) == (["levels"], ["nodes"])


def test_a_folder_of_many_unlike_files_has_one_schema(gamedata):
    files = {f"lore/{name}.json": [{name: 1, f"{name}_note": ""}] for name in NAMES}
    assert own_schemas(infer(gamedata, files)) == ["lore"]


def test_an_empty_file_joins_only_files_of_its_own_type(gamedata):
    inferred = infer(gamedata, regions() | {"loot_sea.json": [], "loot_index.json": {}})
    assert inferred.files["**/loot_index.json"] != inferred.files["loot_*.json"] == "loot.schema.json"


@pytest.mark.parametrize(
    "files",
    [
        {"a/one.json": [{"id": "rat", "hp": 1}], "b/two.json": [{"id": "bat", "wings": 2}]},
        {"a/one.json": {"id": "rat", "hp": 1}, "b/two.json": {"id": "bat", "wings": 2}},
        {"a/one.json": {"id": "rat", "hp": 1}, "b/two.json": [{"id": "bat", "wings": 2}]},
        {"a/one.json": {"rat": {"hp": 1}}, "b/two.json": {"bat": {"wings": 2}}},
        {"a/one.json": {"beasts": [{"id": "rat", "hp": 1}]}, "b/two.json": {"beasts": [{"id": "bat", "wings": 2}]}},
    ],
    ids=["lists", "records", "both", "maps", "wrapped"],
)
def test_a_person_can_say_which_files_are_one_table(gamedata, files):
    inferred = infer(gamedata, files, "--table", "mobs=a/*.json", "--table", "mobs=b/two.json")
    assert inferred.tables == ["mobs"] and "mobs: 2 ids" in inferred.out


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["data", "--table", "mobs"], "--table takes a name and a glob"),
        (["data", "--table", "../mobs=*.json"], "--table takes a name and a glob"),
        (["data", "--table", "mobs=../*.json"], "in --table, `../*.json` must be a plain path"),
        (["data", "--table", "mobs=mobs/*.json"], "no file of data is left for `mobs/*.json`"),
        (["data", "--table", "mobs=*.json", "--update"], "--table is for a first contract"),
        (["data", "--table-by", "sort"], "no record has the key `sort`"),
        (["data", "--exclude", "../up"], "in --exclude, `../up` must be a plain path"),
        (["data", "--exclude", "**"], "there is no .json file in data"),
        (["data", "--update"], "there is no contract in schemas to update"),
        (["data", "--contract", "data/schemas"], "is inside data"),
        ([".", "--contract", "."], "is inside ."),
        ([], "name the folder"),
    ],
)
def test_refusals_write_nothing(gamedata, arguments, complaint):
    write("data", {"a.json": [{"id": "a"}]})
    result = gamedata("init", *arguments)
    assert result.code == 2 and complaint in result.err and os.listdir() == ["data"]


def test_a_type_does_not_choose_the_table_where_the_files_already_do(gamedata):
    weapons = entries(NAMES[:9], type="sword", damage=1) + entries(NAMES[9:], type="axe", damage=2)
    beasts = entries(ITEMS[:3], type="undead", hp=1) + entries(ITEMS[3:], type="bird", hp=2)
    assert infer(gamedata, {"weapons.json": weapons, "beasts.json": beasts}).tables == ["beasts", "weapons"]


def test_table_by_overrules_the_guess(gamedata):
    rows = [{"sort": "ore" if n % 2 else "gem", "id": name} for n, name in enumerate(NAMES)]
    assert infer(gamedata, {"things.json": rows}, "--table-by", "sort").tables == ["gem", "ore"]


# Routes


@pytest.mark.parametrize(
    ("kinds", "expected"),
    [
        ({f"Map{n}.json": "map" for n in range(9)} | {"Items.json": "item"}, ["Map[0-9]*.json", "**/Items.json"]),
        (
            {f"levels/{name}/spawns.json": "s" for name in "ab"} | {"levels/a/x.json": "x"},
            ["levels/*/spawns.json", "**/levels/a/x.json"],
        ),
        ({"a_items.json": "item", "b_items.json": "item"}, ["*_items.json"]),
        ({"a.json": "outer", "deep/a.json": "inner"}, ["**/deep/a.json", "**/a.json"]),
        ({"b [1].json": "b"}, ["**/b [[]1].json"]),
    ],
)
def test_patterns(kinds, expected):
    patterns = file_patterns(kinds, {}, optional=kinds)
    assert list(patterns) == expected
    assert {name: patterns[expected[GlobSet(expected).first_match(name)]] for name in kinds} == kinds


def shop():
    return regions() | {
        "sounds.json": entries(["bell", "wind"], volume=1),
        "mods/hard/sounds.json": entries(["gong"], volume=2),
    }


HONEST_WORK = {
    "beside its like": lambda: write("data", {"loot_sea.json": entries(["net"], icon=1, price=2)}),
    "an unknown kind": lambda: write("data", {"weather.json": {"rain": 1}}),
    "a new folder": lambda: write("data", {"maps/north/one.json": [[1, 2]]}),
    "renamed": lambda: os.rename("data/sounds.json", "data/noises.json"),
    "deleted": lambda: os.remove("data/sounds.json"),
    "a new mod": lambda: write("data", {"mods/easy/sounds.json": [{"id": "bell"}]}),
}


@pytest.mark.parametrize("work", HONEST_WORK)
def test_honest_work_with_files_passes(gamedata, work):
    infer(gamedata, shop())
    HONEST_WORK[work]()
    assert rules(gamedata) == []
    assert gamedata("init", "--update").code == 0 and rules(gamedata) == []
    files = tomllib.loads(Path("schemas/contract.toml").read_text())["stages"][0]["files"]
    assert all("*" in pattern and "easy" not in pattern for pattern in files)
    assert next(iter(files)) == "mods/**/*.json"


@pytest.mark.parametrize(
    ("work", "rule"),
    [("an unknown kind", "unchecked-file"), ("deleted", "missing-file"), ("a new mod", "unchecked-file")],
)
def test_a_strict_contract_knows_every_file(gamedata, work, rule):
    assert "other" not in infer(gamedata, shop(), "--strict").schemas
    HONEST_WORK[work]()
    assert rules(gamedata) == [rule]


def test_a_file_of_an_unknown_kind_has_its_syntax_checked_and_is_listed(gamedata):
    infer(gamedata, regions())
    assert "ot checked" not in gamedata("check").out
    write("data", {"weather.json": {"rain": 1}})
    assert "only the syntax of weather.json is checked" in gamedata("check").out
    write("data", {"weather.json": '{"rain": 1,}'})
    assert rules(gamedata) == ["invalid-json"]


def test_a_file_that_falls_out_of_its_table_fails_while_its_entries_are_used(gamedata):
    infer(gamedata, regions())
    os.rename("data/dialogue_cave.json", "data/talk_cave.json")
    assert set(rules(gamedata)) == {"unknown-id"}


def test_so_does_the_last_file_of_a_table_whose_references_are_open(gamedata):
    built_in = ["copper", "lead", "graphite", "silicon", "thorium", "titanium", "sand", "coal", "scrap"]
    blocks = [{"id": f"block{n}", "item": name} for n, name in enumerate(NAMES + built_in)]
    inferred = infer(gamedata, {"items.json": entries(NAMES), "blocks.json": blocks})
    assert inferred.schemas["blocks"]["items"]["properties"]["item"]["x-open"]
    os.rename("data/items.json", "data/gear.json")
    assert set(rules(gamedata)) == {"unknown-id"}


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("monstres_sea.json", ["likely-typo"]),
        ("recipse/tea.json", ["likely-typo"]),
        ("sound.json", []),
        ("weather.json", []),
    ],
)
def test_a_new_file_is_a_slip_if_one_letter_would_give_it_a_schema(gamedata, name, found):
    infer(gamedata, regions() | {"sounds.json": entries(ITEMS)} | {f"recipes/{n}.json": {"secs": 1} for n in ITEMS})
    write("data", {name: []})
    assert rules(gamedata) == found
    gamedata("init", "--update")
    assert rules(gamedata) == found


def test_a_files_name_does_not_claim_a_new_entry_of_a_folder(gamedata):
    infer(gamedata, {"items.json": entries(ITEMS)} | {f"recipes/{name}.json": {"secs": 1} for name in ITEMS})
    write("data", {"recipes/items.json": {"secs": 2}})
    assert rules(gamedata) == []
    assert {row["table"]: row["files"] for row in json.loads(gamedata("show", "--format", "json").out)} == {
        "items": ["**/items.json"],
        "recipes": ["recipes/*.json"],
    }


# The data folder


@pytest.mark.parametrize(
    ("options", "contract"),
    [([], ".gamedata/schemas"), (["--contract", ".contract"], ".contract"), (["--contract", "rules"], "rules")],
)
def test_a_repository_that_is_only_data(gamedata, options, contract):
    write(".", {"items.json": entries(NAMES)})
    assert gamedata("init", ".", *options).code == 0
    assert tomllib.loads(Path("gamedata.toml").read_text()) == {"data": ".", "contract": contract}
    replace("items.json", NAMES[1], NAMES[0])
    assert gamedata("accept", "--errors", "--reason", "old").code == 0
    assert "Added" not in gamedata("init", "--update").out
    assert gamedata("ci").code == 0 and "only the syntax" not in gamedata("check").out
    assert {name for name in os.listdir() if name[0] != "."} <= {"items.json", "gamedata.toml", contract}


def test_it_overwrites_nothing(gamedata, data):
    write(".", {"schemas/tide.schema.json": "mine", "gamedata.toml": "# mine"})
    assert gamedata("init", "data").code == 2
    assert os.listdir("schemas") == ["tide.schema.json"]
    assert "gamedata check data --contract other" in gamedata("init", "data", "--contract", "other").out
    assert Path("gamedata.toml").read_text() == "# mine"


def test_what_is_not_data():
    schema = {"type": "object", "properties": {"a": {}}}
    assert not_data.why_is_schema("a.json", schema) and not not_data.why_is_schema("door.json", schema | {"width": 2})
    assert not not_data.why_is_schema("a.json", {"$schema": "https://json-schema.org/schema", "lines": []})
    assert not_data.why_is_tools_file("web/tsconfig.app.json") and not not_data.why_is_tools_file("packages.json")
    assert not_data.why_is_exported({"frames": [], "meta": {"app": "x"}})
    assert not not_data.why_is_exported({"frames": [], "meta": {"loops": True}})


@pytest.mark.parametrize(("users", "is_left_out"), [(("mobs", "shops"), True), (("needs", "gives"), False)])
def test_an_index_beside_each_kind_is_left_out(gamedata, users, is_left_out):
    files = {}
    for kind in ("items", "mobs", "shops"):
        files[f"{kind}/{kind}.json"] = entries([f"{kind}_one"])
        files[f"{kind}/links.json"] = {f"{kind}_one": {user: ["something"] for user in users}}
    assert (infer(gamedata, files).settings.get("ignore") == ["**/links.json"]) is is_left_out


def test_what_is_not_data_is_left_out_and_named(gamedata):
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "type": "array"}
    files = {"items.json": entries(["wool"]), "meta/items.json": schema, "package.json": {}}
    files |= {"node_modules/a/b.json": "{", "old/items.json": [], "a.bak.json": []}
    inferred = infer(gamedata, files, "--exclude", "old", "--exclude", "*.bak.json")
    assert inferred.settings["ignore"] == ["old/**", "*.bak.json", "meta/**", "node_modules/**", "package.json"]
    assert inferred.files == {"**/items.json": "items.schema.json"} | OTHER
    assert '"$ref": "../data/meta/items.json"' in inferred.out
    set_value("schemas/items.schema.json", "/$ref", "../data/meta/items.json")
    assert gamedata("check").code == 0


# The dialect


PLAIN = {f"items/{name}.json": {"price": 1} for name in NAMES}
COMMA, COMMENT, JSON5 = '{"price": 1,}', '{"price": 1} // cheap', "{price: .5}"


@pytest.mark.parametrize(
    ("texts", "accepted"),
    [
        ([COMMA, COMMA], ["trailing-commas"]),
        (['{"price": 1, "a": [1,], "b": [2,],}'], ["trailing-commas"]),
        (['// one\n// two\n{"price": 1} // three'], ["comments"]),
        ([COMMENT, COMMENT], ["comments", "trailing-commas"]),
        ([JSON5, JSON5], ["comments", "trailing-commas", "json5"]),
        (["{price: 1, 'a': 'x', b: 2}"], ["comments", "trailing-commas", "json5"]),
    ],
)
def test_a_habit_shows_what_the_reader_accepts(gamedata, texts, accepted):
    settings = infer(gamedata, PLAIN | {f"items/{n}.json": text for n, text in enumerate(texts)}).settings
    assert [name for name, is_on in settings["json"].items() if is_on] == accepted


@pytest.mark.parametrize("text", [COMMA, COMMENT, JSON5, '{"price": 1\n"a": 2}', '{"price": "a\nb"}', "{"])
def test_one_broken_file_makes_nothing_lenient(gamedata, text):
    inferred = infer(gamedata, PLAIN | {"items/odd.json": text}, findings=["invalid-json items/odd.json#"])
    assert not any(inferred.settings["json"].values()) and "odd.json does not parse" in inferred.out


def test_a_lenient_game_is_not_made_more_so_by_a_lost_comma(gamedata):
    files = {f"items/{n}.json": f"{COMMA} // {n}" for n in range(5)} | {"items/odd.json": '{"price": 1\n"a": 2}'}
    infer(gamedata, files, findings=["invalid-json items/odd.json#"])


def test_godot_takes_trailing_commas(gamedata):
    write(".", {"project.godot": ""})
    assert infer(gamedata, PLAIN).settings["json"]["trailing-commas"]


def test_files_named_for_json5(gamedata):
    inferred = infer(gamedata, {"items.json5": "[{id: 'axe'}]"})
    assert inferred.settings["json"]["json5"] and inferred.files["**/*.json5"] == "other.schema.json"


@pytest.mark.parametrize(("options", "once_mended"), [([], 0), (["--strict"], 1)])
def test_a_file_that_does_not_parse(gamedata, options, once_mended):
    files = {"a.json": "// c\n[1]".encode("utf-16"), "c.json": "{"}
    infer(gamedata, files, *options, findings=["invalid-json c.json#"])
    write("data", {"c.json": "{}"})
    assert gamedata("check").code == once_mended


# Mods


def two_mods(**hp):
    files = {f"{mod}/mod.json": {"id": mod} for mod in ("core", *hp)} | {"core/units.json": entries(ITEMS, hp=1)}
    return files | {f"{mod}/units.json": [{"id": "wool", "hp": hp[mod]}] for mod in hp}


def test_mods_that_clash_are_not_loaded_together(gamedata):
    inferred = infer(gamedata, two_mods(easy=0, hard=9))
    settings = tomllib.loads(Path("gamedata.toml").read_text())
    assert settings == {"data": "data/core", "contract": "schemas", "mods": ["data/easy"]}
    assert "1 more mod would clash" in inferred.out and gamedata("check", "--mod", "data/hard").code == 0


def test_an_update_leaves_the_texts_of_a_mod_that_is_not_loaded(gamedata):
    texts = {f"hard/lang/{language}.json": {"hello": language} for language in ("en", "de")}
    files = two_mods(easy=0, hard=9) | {f"easy/more{n}.json": [n] for n in range(3)}
    assert "1 more mod would clash" in infer(gamedata, files | texts).out
    assert "nothing to add" in gamedata("init", "--update").out


@pytest.mark.parametrize("folder", ["mods/{}", "{}/content"])
def test_mods_without_an_id_go_by_the_engines_name_for_them(gamedata, folder):
    files = {"units.json": entries(ITEMS, hp=1)}
    for hp, mod in enumerate(("easy", "hard"), 2):
        files[f"{folder.format(mod)}/mod.json"] = {"author": "Us"}
        files[f"{folder.format(mod)}/units.json"] = entries(["wool"], hp=hp)
    infer(gamedata, files)
    assert tomllib.loads(Path("gamedata.toml").read_text())["mods"] == [f"data/{folder.format('easy')}"]


def test_a_folder_that_the_settings_name_whole_is_not_split_into_mods(gamedata):
    write(".", {"gamedata.toml": 'data = "data"\ncontract = "schemas"\n'})
    assert "mods" not in infer(gamedata, two_mods(easy=0, hard=9)).settings


@pytest.mark.parametrize(("options", "units"), [([], "**/units.json"), (["--strict"], "units.json")])
def test_named_mods_are_learnt_from_too(gamedata, options, units):
    write("extra", {"units.json": [{"id": "wool", "hp": 2, "flies": True}], "spells.json": [{"id": "zap"}]})
    inferred = infer(gamedata, {"units.json": entries(ITEMS, hp=1)}, "--mod", "extra", *options)
    assert inferred.files.items() >= {"**/spells.json": "spells.schema.json", units: "units.schema.json"}.items()


def test_driftlands(gamedata, data, snapshot):
    assert gamedata("init", "data").out.replace(Path.cwd().name, "game") == snapshot
    assert gamedata("check").code == 0
    text = "".join(path.read_text() for path in Path("schemas").glob("*.json"))
    assert "minimum" not in text and "maximum" not in text
    replace(data / "crafting.json", '"kelp"', '"klep"')
    replace(data / "movement.json", "moveSpeed", "moveSped")
    replace(data / "tide.json", "45.0", '"45"')
    assert len(gamedata("check", "--format", "json").labels) == 3


@posix_only
def test_the_output_fits_one_screen_and_keeps_text_inert(gamedata):
    files = {
        f"kind{letter}s.json": [{"id": f"{letter}_{name}", letter: name} for name in NAMES]
        for letter in "abcdefghijklmnopq"
    }
    write("data", files | {"items.json": [{"id": name} for name in NAMES], "\x1b[2J.json": "{"})
    lines = in_terminal(["init", "data"], NO_COLOR="1", COLUMNS="80").splitlines()
    assert len(lines) < 24 and max(map(len, lines)) <= 80 and "\x1b" not in "".join(lines)
    assert Path("schemas/evidence.txt").read_text().count(" -> items") == 17


def test_check_points_to_init_when_the_data_is_another_games(gamedata, data):
    write("other", {"items.json": [], "manifest.json": {"name": "Other"}, "spells.json": []})
    result = gamedata("check", "other")
    assert result.code == 2 and "run `gamedata init other`" in result.err
    os.remove(data / "manifest.json")
    assert gamedata("check", "data", "--format", "json").labels == ["missing-file manifest.json#"]


def test_the_evidence_says_why_mods_merge_and_why_a_file_is_no_translation(gamedata):
    files = {
        "units.json": entries(NAMES, hp=1, speed=2, size=3, cost=4),
        "mods/hard/units.json": entries(NAMES[:2], hp=9),
        "lang/en.json": {"greeting": "Hello"},
        "lang/credits.json": {"art": "Us"},
    }
    evidence = infer(gamedata, files).evidence
    assert "are merged, because most entries that a mod defines again have only a few keys" in evidence
    assert "credits is left out, because it does not have the source's keys" in evidence


def test_a_mods_file_that_does_not_parse_is_named_with_its_folder(gamedata):
    write("data", {"units.json": entries(NAMES), "mods/hard/units.json": "["})
    assert "data/mods/hard/units.json does not parse" in gamedata("init", "data").out
