"""Other people's games. The expected faults are model-labelled, from the data and its schemas."""

import json
import os
import shutil
from pathlib import Path

from helpers import GRASS, contract_toml, replace, shared, write, written_contract

DANGLING_ITEMS = [
    *(f"unknown-id cassette_sets.json#/1/hidden_cache_items/{at}" for at in (1, 2)),
    "unknown-id damaged_map_zones.json#/1/revealed_items/1",
    "unknown-id radio_distress_signals.json#/0/revealed_items/2",
    *(
        f"unknown-id relic_recipes.json#/{a}/required_components/{b}"
        for a, b in ((0, 1), (0, 2), (1, 0), (1, 2), (2, 2))
    ),
]


def test_minecraft(gamedata):
    contract = written_contract("minecraft")

    def found(version):
        return gamedata("check", shared(f"real/minecraft/{version}"), "--contract", contract, "--format", "json").labels

    assert found("1.21.1") == GRASS
    stale = [f"stale-food-id foods.json#/{row}/id" for row in range(41)]
    assert found("1.21.4") == [*GRASS, *stale, "bad-count tints.json#/constant/data"]
    write(contract, {"contract.toml": contract_toml({"effects.json": "effects.json"}, 'draft = "7"')})
    assert found("1.16.1") == ["duplicate-id effects.json#/30/name", "duplicate-id effects.json#/32/id"]


def test_a_schema_that_needs_another_draft(gamedata):
    arguments = [
        "--schema",
        shared("real/minecraft/schemas/recipes_schema.json"),
        shared("real/minecraft/1.21.4/recipes.json"),
    ]
    refused = gamedata("check", *arguments)
    assert refused.code == 2 and "--draft" in refused.err
    assert gamedata("check", *arguments, "--draft", "7").code == 0


def test_ashfall(gamedata):
    result = gamedata(
        "check", shared("real/ashfall/data"), "--contract", written_contract("ashfall"), "--format", "json"
    )
    assert result.labels == [
        *(f"duplicate-id black_flotilla_items.json#/{at}/id" for at in (8, 9, 13)),
        *DANGLING_ITEMS,
    ]


def test_the_diff_of_two_minecraft_versions_fits_one_screen(gamedata):
    schema = {"items": {"properties": {"name": {"x-id": "items"}, "id": {"x-stored": True}}}}
    write("c", {"contract.toml": contract_toml({"items.json": "s.json"}), "s.json": schema})
    arguments = ["diff", shared("real/minecraft/1.21.1"), shared("real/minecraft/1.21.4"), "--contract", "c"]
    diff = gamedata(*arguments, "--format", "json").json
    assert sum(change["kind"] == "added" for change in diff["changes"]) == 52
    assert sum(change["subject"].endswith("].id") for change in diff["changes"]) == len(diff["findings"]) == 1290
    out = gamedata(*arguments).out
    assert len(out.splitlines()) <= 24 and "52 added" in out and "1,290 changed" in out


def test_farmers_delight(report):
    shutil.copytree(shared("real/farmersdelight/data"), "data", copy_function=shutil.copyfile)
    command = f"check data --contract {written_contract('farmersdelight')}"
    assert report(command).rules == []
    os.remove("data/farmersdelight/recipes/cooking/beef_stew.json")
    replace("data/forge/tags/items/vegetables.json", "#forge:vegetables/onion", "#farmersdelight:onion")
    write("data", {"forge/tags/items/vegetables/carrot.json": {"values": ["#forge:vegetables"]}})
    assert report(command).rules == ["reference-cycle", "unknown-id", "unknown-id", "unknown-id"]


def test_dimensionfall(report):
    shutil.copytree(shared("real/dimensionfall"), "mods", copy_function=shutil.copyfile)
    command = f"check mods/Core --contract {written_contract('dimensionfall')}"
    result = report(f"{command} --mod mods/Dimensionfall --mod mods/Backrooms --mod mods/Test")
    assert (result.rules, result.json["mods"]) == ([], ["Dimensionfall", "Backrooms", "Test"])
    [item] = json.loads(Path("mods/Test/Items/Items.json").read_bytes())[:1]
    write("mods", {"Test/Items/Items.json": [item | {"id": "plank_2x4"}]})
    assert set(report(f"{command} --mod mods/Dimensionfall --mod mods/Test").rules) == {"mod-conflict", "unknown-id"}


def test_arcana(report):
    shutil.copytree(shared("real/arcana/data"), "data", copy_function=shutil.copyfile)
    contract = written_contract("arcana")
    shutil.copyfile(f"{contract}/base.txt", "base.txt")
    findings = report(f"check data --contract {contract}").json["findings"]
    assert [found["message"] for found in findings] == [
        'there is no "BGSS_CF_1_STORY4" in `topics`',  # the mod's own story has only three parts
        "`TALK_BLOOD_MAGE_SHRIKE_ROGUE_LANIUS` is already an id in `topics`",  # with two different lines
        'there is no "TALK_HERMIT_BOOK_HUNTER_EXCUSES" in `topics`',
        "`TALK_RANCH_CROP_OVERSEER_CF_REP_MISSION_4` is already an id in `topics`",  # for two different people
    ]
