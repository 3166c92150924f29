import json
import os
import shutil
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
