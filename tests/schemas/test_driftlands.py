import json

import jsonschema
import pytest
from helpers import ROOT, SAMPLE, labels, set_value, write

from validator.engine.check.hashes import fnv1a, wire_order
from validator.engine.files.folder import DiskFolder
from validator.features.cases.runner import CaseRunner
from validator.report.json_report import render

CASES = [case for file in sorted((ROOT / "schemas/cases").glob("*.json")) for case in json.loads(file.read_bytes())]
REPORT_SCHEMA = jsonschema.Draft202012Validator(json.loads((ROOT / "docs/report.schema.json").read_bytes()))


@pytest.fixture(scope="module")
def runner(driftlands):
    return CaseRunner(driftlands, DiskFolder(str(SAMPLE)))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(runner, case):
    assert runner.differences(case) == []
    REPORT_SCHEMA.validate(json.loads(render(runner.run(case))))


def test_the_shipped_data_and_the_example_override_boot(gamedata, monkeypatch):
    monkeypatch.chdir(ROOT)
    result = gamedata("check", "--overrides", "overrides", "--format", "json")
    assert result.code == 0
    assert [file["name"] for file in result.json["files"] if file["override"]] == ["movement.json"]


def test_every_field_has_a_description_and_every_number_a_unit(driftlands):
    for node in driftlands.schemas.library.nodes:
        is_field = node.address.pointer.split("/")[-2:-1] == ["properties"] and "/allOf/" not in node.address.pointer
        assert not is_field or node.keywords["description"], node.address.pointer
        assert not {"integer", "number"} & set(node.types) or node.keywords["x-unit"], node.address.pointer


def test_the_engine_names_nothing_of_driftlands(driftlands):
    words = ["driftlands", "telegraph", "tickrate", *(rule.name for rule in driftlands.rules)]
    for file in (ROOT / "validator").rglob("[!.]*.*"):
        if file.suffix != ".pyc":
            assert not [word for word in words if word in file.read_text(encoding="utf-8").lower()], file


def test_hash_vectors():
    assert (fnv1a(b"a"), fnv1a(b"foobar")) == (0xAF63DC4C8601EC8C, 0x85944171F73967E8)
    assert wire_order(["\uff5e", "\U0001f525", "b"]) == ["b", "\U0001f525", "\uff5e"]


def test_a_long_crafting_chain_names_its_root(gamedata, data):
    items, crafting = (json.loads((data / name).read_bytes()) for name in ("items.json", "crafting.json"))
    for step in range(3000):
        items["items"].append({"id": f"i{step}", "displayName": "I", "category": "material", "maxStack": 1})
        stacks = {"inputs": [{"item": f"i{step - 1}", "count": 1}], "output": {"item": f"i{step}", "count": 1}}
        crafting["recipes"] += [{"id": f"r{step}", "stationTier": 0, **stacks}] if step else []
    write(data, {"items.json": items, "crafting.json": crafting})
    report = gamedata("check", data, "--format", "json").json
    assert report["counts"]["breaches"] == 3000
    assert report["findings"][-1]["message"].endswith("further on, no placed node or recipe gives `i0`")
    set_value(data / "crafting.json", "/recipes/7/inputs/0/item", "stone")
    assert gamedata("check", data, "--format", "json").json["counts"]["breaches"] == 1


def test_extreme_weights_are_a_breach_and_no_crash(runner):
    edits = [
        {"file": "lands.json", "set": "/templates/0/poolWeight", "to": 1e308},
        {"file": "lands.json", "set": "/templates/2/poolWeight", "to": 5e-324},
    ]
    assert "material-too-rare items.json#/items/4/id" in labels(runner.run({"edits": edits}))
