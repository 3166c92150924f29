import json
import os
import shutil
import tomllib
from pathlib import Path

import pytest
from helpers import in_terminal, posix_only, replace, set_value, write
from hypothesis import given, settings
from hypothesis import strategies as st
from inferring import ITEMS, NAMES, contents, infer


def test_driftlands(gamedata, data, snapshot):
    assert gamedata("init", "data").out.replace(Path.cwd().name, "game") == snapshot
    assert gamedata("check").code == 0
    text = "".join(path.read_text() for path in Path("schemas").glob("*.json"))
    assert "minimum" not in text and "maximum" not in text
    replace(data / "crafting.json", '"kelp"', '"klep"')
    replace(data / "movement.json", "moveSpeed", "moveSped")
    replace(data / "tide.json", "45.0", '"45"')
    assert len(gamedata("check", "--format", "json").labels) == 3


def test_one_entity_a_file_shares_a_schema_and_a_glob(gamedata):
    files = {
        f"items/{name}.json": {"id": name, "price": 1} | ({"rare": True} if name == "salt" else {}) for name in ITEMS
    }
    files |= {f"recipes/{n % 2}/r{n}.json": {"id": f"r{n}", "uses": ITEMS[n : n + 2], "time": 1.5} for n in range(4)}
    contract, schemas, _, _ = infer(gamedata, files)
    assert contract["stages"][0]["files"] == {
        "items/*.json": "items.schema.json",
        "recipes/**/*.json": "recipes.schema.json",
    }
    assert schemas["items"]["required"] == ["id"]
    assert schemas["recipes"]["properties"]["uses"]["items"]["x-ref"] == "items"


def test_integer_ids_need_a_name_to_go_by(gamedata):
    quests = [{"id": n, "itemId": n % 5, "count": n % 5 + 1} for n in range(1, 21)] + [
        {"id": 21, "itemId": 99, "count": 1}
    ]
    files = {"items.json": [{"id": n, "price": 1.5} for n in range(1, 9)], "quests.json": quests}
    contract, schemas, _, _ = infer(gamedata, files)
    assert contract["tables"] == {"items": {"known": [99]}}
    fields = schemas["quests"]["items"]["properties"]
    assert (fields["itemId"]["x-ref-none"], fields["count"]) == ([0], {"type": "number"})


def test_ids_that_repeat_in_every_file_are_local(gamedata):
    lines = [{"id": "start", "next": "ask"}, {"id": "ask", "next": "end"}, {"id": "end", "next": "start"}]
    contract, _, _, _ = infer(gamedata, {f"talks/{name}.json": {"lines": lines} for name in "abc"})
    assert contract["local-tables"] == ["lines"]


def test_the_dialect_and_files_that_do_not_parse(gamedata):
    files = {"a.json": "// c\n[1]".encode("utf-16"), "b [1].json": '{"a": 1}', "c.json": "{"}
    contract, _, out, _ = infer(gamedata, files, findings=["invalid-json c.json#"])
    assert (contract["json"]["comments"], contract["json"]["trailing-commas"]) == (True, False)
    assert "c.json does not parse" in out
    write("data", {"c.json": "{}"})
    assert gamedata("check").code == 1


def test_it_overwrites_nothing(gamedata, data):
    write(".", {"schemas/tide.schema.json": "mine", "gamedata.toml": "# mine"})
    assert gamedata("init", "data").code == gamedata("init", ".").code == 2
    assert os.listdir("schemas") == ["tide.schema.json"]
    assert "gamedata check data --contract other" in gamedata("init", "data", "--contract", "other").out
    assert Path("gamedata.toml").read_text() == "# mine"


KEYS = st.sampled_from(["id", "name", "itemId", "items", "1", "2", "$ref", "x-id", "", "é/~"])
LEAVES = st.sampled_from([None, True, 0, 1, 2, 1.5, "", "1", "iron_bar", "oak_log", "a b"])
DATA = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=5) | st.dictionaries(KEYS, inner), max_leaves=25)


@settings(max_examples=150)
@given(st.lists(DATA | st.lists(st.fixed_dictionaries({"id": LEAVES, "itemId": DATA})), min_size=1, max_size=3))
def test_any_data_passes_its_inferred_shapes(gamedata, documents):
    for folder in ("data", "schemas"):
        shutil.rmtree(folder, ignore_errors=True)
    write(
        "data", {f"{name}.json": json.dumps(data) for name, data in zip(("items", "b", "c"), documents, strict=False)}
    )
    assert gamedata("init", "data").err == ""
    result = gamedata("check", "--format", "json")
    assert result.err == ""
    assert {label.split()[0] for label in result.labels} <= {"unknown-id", "duplicate-id"}
    assert "nothing to add" in gamedata("init", "--update").out


WORDS = st.sampled_from(["iron_bar", "Iron_Bar", "oak_log", "a:b", "#oak_log", "item", "spell", "", None, 1, 2])
NESTED = st.recursive(
    WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["id", "type", "and", "//"]), inner),
    max_leaves=6,
)
TYPED = st.lists(
    st.fixed_dictionaries(
        {"type": st.sampled_from(["item", "spell"])},
        optional={"id": WORDS, "copy-from": WORDS, "abstract": WORDS, "item": NESTED, "kind": WORDS, "use": NESTED},
    ),
    max_size=8,
)


@settings(max_examples=150)
@given(
    st.dictionaries(st.sampled_from(["a.json", "items/b.json", "mods/x/a.json", "mods/y/c.json"]), TYPED, min_size=1),
    st.booleans(),
)
def test_parents_and_mods_never_make_a_wrong_shape_or_a_fix(gamedata, files, is_by_type):
    for path in ("data", "schemas"):
        shutil.rmtree(path, ignore_errors=True)
    Path("gamedata.toml").unlink(missing_ok=True)
    write("data", files)
    assert gamedata("init", "data", *(["--table-by", "type"] if is_by_type and any(files.values()) else [])).err == ""
    result = gamedata("check", "--format", "json")
    assert result.err == "" and set(result.rules) <= {"duplicate-id", "reference-cycle"}
    before = contents("data")
    gamedata("check", "--fix")
    assert contents("data") == before


def test_a_duplicate_id_or_a_comment_does_not_cost_the_table(gamedata):
    items = [{"_comment": "metals"}, *({"id": name, "icon": name, "price": 1} for name in (*ITEMS, "wool"))]
    items[1]["icon"], items[2]["price"] = "ruby", "5"
    expected = ["duplicate-id items.json#/7/id", "unknown-id shop.json#/sells/2"]
    _, _, out, _ = infer(
        gamedata, {"items.json": items, "shop.json": {"sells": ["clay", "rope", "slat", "wool"]}}, findings=expected
    )
    assert '"5" (' in out


def test_like_files_that_keys_are_named_after_are_two_tables(gamedata):
    rows = [None, *({"id": n, "price": 1} for n in range(1, 6))]
    actors = [{"id": n, "weaponId": n, "armorId": 5 - n, "maxWeapons": n} for n in range(1, 4)]
    _, schemas, _, _ = infer(gamedata, {"Weapons.json": rows, "Armors.json": rows, "Actors.json": actors})
    fields = schemas["Actors"]["items"]["properties"]
    assert [fields[key].get("x-ref") for key in ("weaponId", "armorId", "maxWeapons")] == ["Weapons", "Armors", None]


def test_records_of_unlike_types_become_a_tagged_union(gamedata):
    rows = [{"type": "item", "id": name, "weight": 1, "made_of": "wool"} for name in ITEMS]
    rows += [{"type": "recipe", "result": name, "time": 1, "skill": 2} for name in ITEMS]
    _, schemas, _, _ = infer(gamedata, {"pack.json": rows})
    item, recipe = schemas["pack"]["items"]["then"]["oneOf"]
    assert (item["properties"]["id"]["x-id"], recipe["properties"]["result"]["x-ref"]) == ("pack", "pack")


def test_many_files_that_share_a_few_ids_share_a_schema(gamedata):
    def level(n):
        ids = ["start", *(f"room_{n}_{room}" for room in range(4)), "end"]
        return {"nodes": [{"id": id, "next": ids[at - 1]} for at, id in enumerate(ids)]}

    contract, schemas, _, _ = infer(gamedata, {f"levels/{n}.json": level(n) for n in range(12)})
    assert (list(schemas), contract["local-tables"]) == (["levels"], ["nodes"])


def test_one_id_or_an_empty_list(gamedata):
    drops = [{"item": name} for name in ITEMS] + [{"item": []}]
    _, schemas, _, _ = infer(gamedata, {"items.json": [{"id": name} for name in ITEMS], "drops.json": drops})
    assert schemas["drops"]["items"]["properties"]["item"]["items"] == {"x-ref": "items"}


def test_what_names_nothing_is_a_finding_only_if_it_looks_like_a_slip(gamedata):
    wanted = [*NAMES, "Anything", "Anything", "none", "gold_coin", "iron_ring2", "Bone_Axe", "moss_rign"]
    files = {"items.json": [{"id": name} for name in NAMES], "quests.json": [{"item": name} for name in wanted]}
    inferred = infer(gamedata, files, findings=["unknown-id quests.json#/26/item"])
    assert inferred.settings["tables"]["items"]["known"] == ["Anything", "Bone_Axe", "gold_coin", "iron_ring2"]
    assert inferred.schemas["quests"]["items"]["properties"]["item"]["x-ref-none"] == ["none"]
    assert '"Anything": 2 uses, the first at' in inferred.evidence and '"Anything"' in inferred.out


@pytest.mark.parametrize("recased", [1, 3])
def test_a_reference_in_other_letter_case_is_never_rewritten(gamedata, recased):
    wanted = [*NAMES, *(name.upper() for name in NAMES[:recased])]
    inferred = infer(gamedata, {"items.json": [{"id": name} for name in NAMES], "shop.json": {"items": wanted}})
    assert inferred.settings["tables"]["items"] == ({"ignore-case": True} if recased > 1 else {"known": ["IRON_AXE"]})
    before = contents("data")
    assert gamedata("check", "--fix").code == 0 and contents("data") == before


def test_an_id_that_another_file_defines_again_is_listed_and_allowed(gamedata):
    files = {"items.json": [{"id": name} for name in NAMES], "rare_items.json": [{"id": n} for n in (*ITEMS, NAMES[0])]}
    inferred = infer(gamedata, files | {"shop.json": {"items": NAMES}})
    assert inferred.tables == ["items"] and 'defined more than once, now under `known`: "iron_axe"' in inferred.out
    set_value("data/rare_items.json", "/0/id", NAMES[1])
    assert gamedata("check", "--format", "json").rules == ["duplicate-id"]


def test_a_sibling_chooses_the_table(gamedata):
    rewards = [{"kind": "item", "what": name} for name in NAMES] + [{"kind": "spell", "what": name} for name in ITEMS]
    rewards += [{"kind": "text", "what": "Well done"}]
    files = {
        "items.json": [{"id": n} for n in NAMES],
        "spells.json": [{"id": n} for n in ITEMS],
        "rewards.json": rewards,
    }
    infer(gamedata, files)
    set_value("data/rewards.json", "/0/what", "wool")
    assert gamedata("check", "--format", "json").labels == ["unknown-id rewards.json#/0/what"]


def test_a_child_may_have_its_parents_keys_from_another_branch(gamedata):
    uses = [{"type": "heal", "amount": 1, "over": 2}, {"type": "throw", "range": 3, "arc": 1}]
    items = [{"id": name, "price": 1, "use": uses[n % 2]} for n, name in enumerate(NAMES)]
    inferred = infer(gamedata, {"items.json": [*items, {"id": "odd", "extends": NAMES[0], "use": uses[1]}]})
    assert inferred.settings["tables"]["items"] == {"inherit": "extends"}


def test_a_parent_in_a_loop_is_only_a_reference(gamedata):
    rows = [{"id": name, "hp": 1} for name in ITEMS] + [{"id": "ping", "base": "pong"}, {"id": "pong", "base": "ping"}]
    assert "tables" not in infer(gamedata, {"units.json": rows}).settings


def test_assets_inside_and_beside_the_data(gamedata):
    write(".", {f"art/icons/{name}.png": "" for name in NAMES})
    rows = [{"id": name, "icon": name, "sound": f"{name}.ogg"} for name in NAMES]
    rows[0] |= {"icon": "", "sound": "IRON_AXE.ogg"}
    rows[1] |= {"icon": "iron_rnig", "sound": "built_in.ogg"}
    files = {"items.json": rows} | {f"sounds/{name}.ogg": "" for name in NAMES}
    fields = infer(gamedata, files, findings=["missing-asset items.json#/1/icon"]).schemas["items"]["items"][
        "properties"
    ]
    assert fields["icon"]["then"] == {"x-path": {"root": "../art/icons", "suffix": ".png"}}
    assert fields["sound"]["then"] == {"x-path": {"root": "sounds", "ignore-case": True}}


def test_assets_beside_each_file(gamedata):
    files = {f"heroes/{name}/hero.json": {"hp": 1, "portrait": f"art/{name}.png"} for name in ITEMS}
    inferred = infer(gamedata, files | {f"heroes/{name}/art/{name}.png": "" for name in ITEMS})
    assert inferred.schemas["hero"]["properties"]["portrait"]["x-path"] == {"root": ".", "relative-to": "file"}


def test_what_is_not_data_is_left_out_and_named(gamedata):
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "type": "array"}
    files = {
        "items.json": [{"id": "wool"}],
        "meta/items.json": schema,
        "package.json": {},
        "node_modules/a/b.json": "{",
    }
    inferred = infer(
        gamedata, files | {"old/items.json": [], "a.bak.json": []}, "--exclude", "old", "--exclude", "*.bak.json"
    )
    assert inferred.settings["ignore"] == ["old/**", "*.bak.json", "meta/**", "node_modules/**", "package.json"]
    assert inferred.files == {"items.json": "items.schema.json"}
    assert '"$ref": "../data/meta/items.json"' in inferred.out
    set_value("schemas/items.schema.json", "/$ref", "../data/meta/items.json")
    assert gamedata("check").code == 0


def test_table_by_overrules_the_guess(gamedata):
    rows = [{"sort": "ore" if n % 2 else "gem", "id": name} for n, name in enumerate(NAMES)]
    assert infer(gamedata, {"things.json": rows}, "--table-by", "sort").tables == ["gem", "ore"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["data", "--table-by", "sort"], "no record has the key `sort`"),
        (["data", "--exclude", "../up"], "in --exclude, `../up` must be a plain path"),
        (["data", "--exclude", "**"], "there is no .json file in data"),
        (["data", "--update"], "there is no contract in schemas to update"),
        ([], "name the folder"),
    ],
)
def test_refusals_write_nothing(gamedata, arguments, complaint):
    write("data", {"a.json": [{"id": "a"}]})
    result = gamedata("init", *arguments)
    assert result.code == 2 and complaint in result.err and os.listdir() == ["data"]


def two_mods(**hp):
    files = {f"{mod}/mod.json": {"id": mod} for mod in ("core", *hp)} | {
        "core/units.json": [{"id": n, "hp": 1} for n in ITEMS]
    }
    return files | {f"{mod}/units.json": [{"id": "wool", "hp": hp[mod]}] for mod in hp}


def test_mods_that_clash_are_not_loaded_together(gamedata):
    inferred = infer(gamedata, two_mods(easy=0, hard=9))
    assert tomllib.loads(Path("gamedata.toml").read_text()) == {
        "data": "data/core",
        "contract": "schemas",
        "mods": ["data/easy"],
    }
    assert "1 more mod would clash" in inferred.out and gamedata("check", "--mod", "data/hard").code == 0


def test_a_folder_that_the_settings_name_whole_is_not_split_into_mods(gamedata):
    write(".", {"gamedata.toml": 'data = "data"\ncontract = "schemas"\n'})
    assert "mods" not in infer(gamedata, two_mods(easy=0, hard=9)).settings


def test_named_mods_are_learnt_from_too(gamedata):
    write("extra", {"units.json": [{"id": "wool", "hp": 2, "flies": True}], "spells.json": [{"id": "zap"}]})
    inferred = infer(gamedata, {"units.json": [{"id": name, "hp": 1} for name in ITEMS]}, "--mod", "extra")
    assert inferred.files == {"**/spells.json": "spells.schema.json", "units.json": "units.schema.json"}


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
