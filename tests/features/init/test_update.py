"""`gamedata init --update`, on contracts that are closed: from `--strict`, from 0.2 or written by hand."""

import json
import os
import tomllib
from pathlib import Path

import pytest
from helpers import fields, id_of, record, replace, rows, set_value, write
from inferring import ITEMS, NAMES, contents, infer


@pytest.fixture
def game(gamedata):
    items = [{"id": name, "price": 5, "slot": ["head", "hand"][n % 2]} for n, name in enumerate(NAMES)]
    infer(gamedata, {"items.json": items}, "--strict")


@pytest.fixture
def update(gamedata):
    def call(*options, findings=()):
        result = gamedata("init", "--update", *options)
        assert result.code == 0, result.err
        assert gamedata("check", "--format", "json").labels == list(findings)
        return result.out

    return call


def schema(name):
    return json.loads(Path(f"schemas/{name}.schema.json").read_bytes())


def test_a_key_and_a_word_are_added_and_every_other_byte_stays(game, update):
    replace("schemas/items.schema.json", '"price": {"type": "integer"}', '// ours\n\t"price" : {"minimum":1.50}')
    before = Path("schemas/items.schema.json").read_text()
    for n, name in enumerate(NAMES[:4]):
        set_value("data/items.json", f"/{n}/partOf", name)
    set_value("data/items.json", "/0/slot", "feet")
    out = update()
    added = ',\n      "partOf": {"type": "string", "x-ref": "items"}'
    assert Path("schemas/items.schema.json").read_text().replace(added, "").replace(', "feet"', "") == before
    assert "the key `partOf` (data/items.json:6)" in out and 'the value "feet"' in out
    assert "nothing to add" in update()


@pytest.mark.parametrize(
    ("pointer", "value"), [("/0/prise", 1), ("/0/Price", 1), ("/0/slot", "haed"), ("/0/slot", "Head")]
)
def test_a_near_miss_is_not_adopted(game, gamedata, pointer, value):
    before = contents("schemas")
    set_value("data/items.json", pointer, value)
    assert "it may be a misspelt" in gamedata("init", "--update").out
    assert contents("schemas") == before and gamedata("check").code == 1


def test_of_two_new_spellings_only_the_commoner_is_adopted(game, update):
    for n, key in enumerate(["wieght", "weight", "weight"]):
        set_value("data/items.json", f"/{n}/{key}", 1)
    update(findings=["unknown-key items.json#/0/wieght"])


def test_limits_types_and_dangling_references_stay_findings(game, update):
    write("data", {"shop.json": {"items": NAMES}})
    update()
    set_value("data/items.json", "/0/price", 1.5)
    set_value("data/shop.json", "/items/0", "gone_for_good")
    out = update(findings=["wrong-type items.json#/0/price", "unknown-id shop.json#/items/0"])
    assert "Still reported by check" in out


def test_new_files_join_a_schema_or_get_their_own(game, update, gamedata):
    replace("schemas/contract.toml", "[stages.files]\n", "[stages.files]  # ours\n")
    before = Path("schemas/contract.toml").read_text().splitlines()
    files = {"rare_items.json": [{"id": name, "price": 9, "slot": "head", "glows": True} for name in ITEMS]}
    files |= {f"shops/{name}.json": {"sells": [*NAMES, "wool", "Anything"], "rent": 1} for name in ("north", "south")}
    write("data", files | {"package.json": {}, "old/a.json": []})
    update("--exclude", "old")
    text = Path("schemas/contract.toml").read_text()
    assert [line for line in text.splitlines() if line in before and line] == list(filter(None, before))
    settings = tomllib.loads(text)
    assert settings["ignore"] == ["old/**", "package.json"]
    assert settings["tables"] == {"shops": {"path": "shops/{name}.json"}, "items": {"known": ["Anything"]}}
    assert settings["stages"][0]["files"]["rare_items.json"] == "items.schema.json"
    replace("data/shops/north.json", "wool", "wol")
    assert gamedata("check", "--format", "json").rules == ["unknown-id"]


def test_a_required_file_that_is_misnamed_stays_a_finding(game, gamedata):
    before = contents("schemas")
    os.rename("data/items.json", "data/itmes.json")
    assert gamedata("init", "--update").code == 0 and contents("schemas") == before


def test_a_new_tag_gets_a_branch_and_a_table(gamedata, update):
    things = [{"type": "item", "id": name, "price": 1} for name in NAMES]
    infer(
        gamedata,
        {"a.json": things + [{"type": "spell", "id": n, "mana": 1} for n in ITEMS]},
        "--table-by",
        "type",
        "--strict",
    )
    beasts = [{"type": "beast", "id": name, "drop": NAMES[n]} for n, name in enumerate(ITEMS)]
    write("data", {"b.json": [*beasts, {"type": "spel", "id": "x", "mana": 1}]})
    update(findings=["not-allowed b.json#/6/type"])
    beast = schema("entries")["$defs"]["beast"]["properties"]
    assert (beast["id"]["x-id"], beast["drop"]["x-ref"]) == ("beast", "item")


def test_a_file_that_now_parses_gets_a_schema(gamedata, update):
    infer(gamedata, {"a.json": [1], "b.json": "{"}, "--strict", findings=["invalid-json b.json#"])
    write("data", {"b.json": {"speed": 1}})
    update()
    assert schema("b")["required"] == ["speed"]


WRITTEN = """name = "Ours"\r
draft = "7"\r
[[stages]]\r
name = "items"\r
files = { "items.json" = "items.json" }  # {first}\r
[[stages]]\r
name = "settings"\r
files."tuning.json" = "../shared/tuning.json"\r
files."camera.json" = "camera.json"\r
"""


def test_a_written_contract_with_stages_and_an_older_draft(update):
    write(".", {"gamedata.toml": 'data = "data"\ncontract = "ours"\n', "shared/tuning.json": record(speed={})})
    items = rows(id=id_of("items"))
    write("ours", {"contract.toml": WRITTEN, "items.json": items, "camera.json": {"additionalProperties": False}})
    camera = {"follows": NAMES[0], "pairs": [["a", 1], ["b", 2]]}
    files = {
        "items.json": [{"id": n} for n in NAMES],
        "more_items.json": [{"id": "wool"}],
        "shop.json": {"items": NAMES},
    }
    write("data", files | {"tuning.json": {"speed": 1, "jump": 2}, "camera.json": camera})
    assert "outside the contract's folder" in update(findings=["unknown-key tuning.json#/jump"])
    raw = Path("ours/contract.toml").read_bytes()
    assert b'"more_items.json" = "items.json"}  # {first}\r\n' in raw and raw.count(b"\n") == raw.count(b"\r\n")
    assert tomllib.loads(raw.decode())["stages"][2]["needs"] == ["items", "settings"]
    assert (
        json.loads(Path("ours/camera.json").read_bytes())["properties"]
        == fields(follows={"type": "string"}, pairs={"type": "array"})["properties"]
    )


def test_nothing_is_written_if_one_file_cannot_be(game, gamedata):
    set_value("data/items.json", "/0/weight", 1)
    write("data", {"shop.json": {"items": NAMES}})
    os.chmod("schemas/contract.toml", 0o444)
    before = contents("schemas")
    assert "read-only" in gamedata("init", "--update").err and contents("schemas") == before


def test_what_does_not_fit_the_screen_is_added_to_the_evidence(game, update):
    before = Path("schemas/evidence.txt").read_text()
    for n in range(30):
        set_value("data/items.json", f"/0/{chr(ord('a') + n % 26) * (4 + n // 26 * 4)}", 1)
    assert len(update().splitlines()) < 24
    assert Path("schemas/evidence.txt").read_text().removeprefix(before).count("the key") == 30
