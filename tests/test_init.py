import json
import os
import shutil
import tomllib
from pathlib import Path

import pytest
from helpers import replace, write
from hypothesis import given, settings
from hypothesis import strategies as st

ITEMS = ["iron_bar", "oak_log", "wool", "clay", "rope", "salt"]


@pytest.fixture
def infer(gamedata):
    def call(files, expected=()):
        write("data", files)
        result = gamedata("init", "data")
        assert result.code == 0, result.err
        assert gamedata("check", "--format", "json").labels == list(expected)
        schemas = {path.name.split(".")[0]: json.loads(path.read_bytes()) for path in Path("schemas").glob("*.json")}
        return tomllib.loads(Path("schemas/contract.toml").read_text(encoding="utf-8")), schemas, result.out

    return call


def test_driftlands(gamedata, data, snapshot):
    assert gamedata("init", "data").out.replace(Path.cwd().name, "game") == snapshot
    assert gamedata("check").code == 0
    text = "".join(path.read_text() for path in Path("schemas").iterdir())
    assert "minimum" not in text and "maximum" not in text and "enum" not in text
    replace(data / "crafting.json", '"kelp"', '"klep"')
    replace(data / "movement.json", "moveSpeed", "moveSped")
    replace(data / "tide.json", "45.0", '"45"')
    assert len(gamedata("check", "--format", "json").labels) == 3


def test_one_entity_a_file_shares_a_schema_and_a_glob(infer):
    files = {
        f"items/{name}.json": {"id": name, "price": 1} | ({"rare": True} if name == "salt" else {}) for name in ITEMS
    }
    files |= {f"recipes/{n % 2}/r{n}.json": {"id": f"r{n}", "uses": ITEMS[n : n + 2], "time": 1.5} for n in range(4)}
    contract, schemas, _ = infer(files)
    assert contract["stages"][0]["files"] == {
        "items/*.json": "items.schema.json",
        "recipes/**/*.json": "recipes.schema.json",
    }
    assert schemas["items"]["required"] == ["id", "price"] and schemas["items"]["additionalProperties"] is False
    assert schemas["recipes"]["properties"]["uses"]["items"]["x-ref"] == "items"


def test_maps_keyed_by_id_are_told_from_records(infer):
    files = {
        "items.json": {name: {"price": 1, "weight": 2} for name in ITEMS},
        "start.json": {"bag": {"wool": 1, "clay": 2, "rope": 3}, "stats": {"hp": 1, "mana": 2, "luck": 3}},
    }
    _, schemas, _ = infer(files)
    assert schemas["items"]["propertyNames"] == {"x-id": "items"}
    assert schemas["start"]["properties"]["bag"]["propertyNames"] == {"x-ref": "items"}
    assert schemas["start"]["properties"]["stats"]["required"] == ["hp", "mana", "luck"]


def test_integer_ids_need_a_name_to_go_by(infer):
    quests = [{"id": n, "itemId": n % 5, "count": n % 5 + 1} for n in range(1, 21)] + [
        {"id": 21, "itemId": 99, "count": 1}
    ]
    files = {"items.json": [{"id": n, "price": 1.5} for n in range(1, 9)], "quests.json": quests}
    _, schemas, _ = infer(files, ["unknown-id quests.json#/20/itemId"])
    fields = schemas["quests"]["items"]["properties"]
    assert (fields["itemId"]["x-ref-none"], fields["count"]) == ([0], {"type": "integer"})


def test_ids_that_repeat_in_every_file_are_local(infer):
    lines = [{"id": "start", "next": "ask"}, {"id": "ask", "next": "end"}, {"id": "end", "next": "start"}]
    contract, _, _ = infer({f"talks/{name}.json": {"lines": lines} for name in "abc"})
    assert contract["local-tables"] == ["lines"]


def test_enums_need_thick_evidence_and_slips_are_pointed_out(infer):
    rows = [{"slot": ["head", "hand"][n % 2], "tag": "ab"[n % 2] if n else "c", "damage": ["x", 1]} for n in range(40)]
    rows[7]["damgae"] = rows[7].pop("damage")
    _, schemas, out = infer({"gear.json": rows})
    fields = schemas["gear"]["items"]["properties"]
    assert (fields["slot"]["enum"], fields["tag"]) == (["hand", "head"], {"type": "string"})
    assert [position["type"] for position in fields["damage"]["prefixItems"]] == ["string", "integer"]
    assert "`damgae`" in out


def test_the_dialect_and_files_that_do_not_parse(infer, gamedata):
    files = {"a.json": "// c\n[1]".encode("utf-16"), "b [1].json": '{"a": 1}', "c.json": "{"}
    contract, _, out = infer(files, ["invalid-json c.json#"])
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


def test_a_duplicate_id_or_a_comment_does_not_cost_the_table(infer):
    items = [{"_comment": "metals"}, *({"id": name, "icon": name, "price": 1} for name in (*ITEMS, "wool"))]
    items[1]["icon"], items[2]["price"] = "ruby", "5"
    expected = ["duplicate-id items.json#/7/id", "unknown-id shop.json#/sells/2"]
    _, _, out = infer({"items.json": items, "shop.json": {"sells": ["clay", "rope", "slat", "wool"]}}, expected)
    assert '"5" (' in out


def test_like_files_that_keys_are_named_after_are_two_tables(infer):
    rows = [None, *({"id": n, "price": 1} for n in range(1, 6))]
    actors = [{"id": n, "weaponId": n, "armorId": 5 - n, "maxWeapons": n} for n in range(1, 4)]
    _, schemas, _ = infer({"Weapons.json": rows, "Armors.json": rows, "Actors.json": actors})
    fields = schemas["Actors"]["items"]["properties"]
    assert [fields[key].get("x-ref") for key in ("weaponId", "armorId", "maxWeapons")] == ["Weapons", "Armors", None]


def test_records_of_unlike_types_become_a_tagged_union(infer):
    rows = [{"type": "item", "id": name, "weight": 1, "made_of": "wool"} for name in ITEMS]
    rows += [{"type": "recipe", "result": name, "time": 1, "skill": 2} for name in ITEMS]
    _, schemas, _ = infer({"pack.json": rows})
    item, recipe = sorted(schemas["pack"]["items"]["oneOf"], key=lambda branch: branch["title"])
    assert (item["properties"]["id"]["x-id"], recipe["properties"]["result"]["x-ref"]) == ("item", "item")


def test_languages(infer, gamedata):
    texts = {f"item.{name}": "Some words" for name in ITEMS}
    infer(
        {
            "items.json": [{"id": name, "text": f"item.{name}"} for name in ITEMS],
            **{f"lang/{code}.json": texts for code in ("de", "en", "fr", "it")},
        }
    )
    replace("data/items.json", "item.wool", "item.wol")
    replace("data/lang/fr.json", "item.clay", "item.cley")
    assert gamedata("check", "--format", "json").labels == [
        "unknown-id items.json#/2/text",
        "unknown-id lang/fr.json#/item.cley",
    ]


def test_many_files_that_share_a_few_ids_share_a_schema(infer):
    def level(n):
        ids = ["start", *(f"room_{n}_{room}" for room in range(4)), "end"]
        return {"nodes": [{"id": id, "next": ids[at - 1]} for at, id in enumerate(ids)]}

    contract, schemas, _ = infer({f"levels/{n}.json": level(n) for n in range(12)})
    assert (list(schemas), contract["local-tables"]) == (["levels"], ["nodes"])


def test_one_id_or_an_empty_list(infer):
    drops = [{"item": name} for name in ITEMS] + [{"item": []}]
    _, schemas, _ = infer({"items.json": [{"id": name} for name in ITEMS], "drops.json": drops})
    assert schemas["drops"]["items"]["properties"]["item"]["items"] == {"x-ref": "items"}
