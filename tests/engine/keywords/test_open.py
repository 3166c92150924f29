import json
from pathlib import Path

import pytest
from helpers import write, write_game

WORD = {"type": "string", "examples": ["Blunt", "Pierce"], "x-open": True}
RECORD = {"properties": {"reload": {}, "hp": {}, "_comment": {}}, "x-open": True}


@pytest.mark.parametrize(
    ("schema", "data", "place", "word", "meant"),
    [
        (RECORD, {"relaod": 1}, "/relaod", "relaod", "reload"),
        (RECORD, {"Reload": 1}, "/Reload", "Reload", "reload"),
        (RECORD, {"reload": 1, "relaod": 1}, "/relaod", "relaod", "reload"),
        ({"allOf": [RECORD, {"x-open": True, "properties": {"a": {}}}]}, {"relod": 1}, "/relod", "relod", "reload"),
        ({"items": WORD}, ["Blunt", "Fire", "Peirce"], "/2", "Peirce", "Pierce"),
        ({"propertyNames": WORD}, {"Fire": 1, "Peirce": 2}, "/Peirce", "Peirce", "Pierce"),
    ],
)
def test_a_near_miss_is_one_warning(gamedata, report, schema, data, place, word, meant):
    write_game({"a.json": schema})
    write("data", {"a.json": data})
    assert report().labels == [f"likely-typo a.json#{place}"]
    [finding] = report().json["findings"]
    assert f"did you mean `{meant}`?" in finding["help"]
    assert gamedata("accept", "--reason", "meant").code == gamedata("ci").code == 0
    assert f'"{word}"' in next(Path().glob("snapshots/*")).read_text()


@pytest.mark.parametrize(
    ("schema", "data"),
    [
        (RECORD, {"twoHanded": True, "mp": 1, "reload2": 1, "comment": "", "//reload": "", "_coment": ""}),
        (RECORD | {"patternProperties": {"^reloads$": {}}}, {"reloads": 1}),
        (RECORD | {"if": {"required": ["hp"]}, "then": {"properties": {"reloads": {}}}}, {"hp": 1, "reloads": 1}),
        ({"items": {"anyOf": [WORD, {"enum": ["Pierced"]}, {"type": "integer"}]}}, ["Pierced", "Fire", "", 3]),
        ({"properties": {"reload": {"examples": ["Pierce"]}}}, {"reload": "Peirce", "relaod": 1}),
    ],
)
def test_what_is_merely_new_passes(check_one, schema, data):
    assert check_one(schema, data).labels == []


@pytest.mark.parametrize(("typed", "rule"), [("relaod", "unknown-key"), ("hpp", "missing-key")])
def test_a_misspelt_required_key_stays_one_error(check_one, typed, rule):
    data = {key: 1 for key in ("reload", "hp") if key[0] != typed[0]} | {typed: 1}
    assert check_one(RECORD | {"required": ["reload", "hp"]}, data).rules == [rule]


def test_a_guess_is_never_applied_by_fix(gamedata):
    write_game({"a.json": RECORD})
    write("data", {"a.json": {"relaod": 1}})
    assert "Nothing was fixed" in gamedata("check", "--fix").err
    assert json.loads(Path("data/a.json").read_bytes()) == {"relaod": 1}


@pytest.mark.parametrize(
    "schema",
    [
        {"x-open": True},
        RECORD | {"x-open": "yes"},
        RECORD | {"additionalProperties": False},
        WORD | {"enum": ["Blunt"]},
        WORD | {"type": "array"},
        WORD | {"examples": [1]},
        {"x-order": True, "type": "object"},
        {"x-order": True, "items": {"type": "string"}},
        {"x-order": [["a", "b"]], "type": "array"},
    ],
)
def test_a_keyword_that_would_do_nothing_is_a_broken_contract(check_one, schema):
    result = check_one(schema, 1)
    assert result.code == 2 and "a.schema.json" in result.err


def items(**fields):
    return {"items": {"properties": {"id": {"x-id": "items"}, **fields}}}


OPEN_TABLE = '[tables.items]\nopen = true\nknown = ["graphite"]\n'
REFERENCE = {"type": "string", "x-ref": "items"}
OPEN_REFERENCE = REFERENCE | {"x-open": True}


def test_an_open_table_has_further_ids(report):
    write_game({"a.json": items(of={"items": REFERENCE})}, OPEN_TABLE)
    write("data", {"a.json": [{"id": "copper", "of": ["gold", "coper", "grahpite", "graphite"]}]})
    assert report().labels == ["likely-typo a.json#/0/of/1", "likely-typo a.json#/0/of/2"]


def test_an_open_field_opens_no_other(report):
    text = OPEN_REFERENCE | {"x-ref-pattern": r"\[(.+?)\]"}
    write_game({"a.json": items(open=OPEN_REFERENCE, shut=REFERENCE, text=text)})
    write("data", {"a.json": [{"id": "copper", "open": "gold", "shut": "gold", "text": "[gold] or [coper]"}]})
    assert sorted(report().labels) == ["likely-typo a.json#/0/text", "unknown-id a.json#/0/shut"]


@pytest.mark.parametrize(("setting", "parent"), [("open = true", {}), ("", OPEN_REFERENCE)])
def test_a_parent_may_be_a_further_id(report, setting, parent):
    schema = items(base=parent)
    schema["items"]["required"] = ["hp"]
    write_game({"a.json": schema}, f'[tables.items]\ninherit = "base"\n{setting}')
    entries = [{"id": "copper", "hp": 1}, {"id": "wire", "base": "gold"}, {"id": "pipe", "base": "coper"}]
    write("data", {"a.json": entries})
    assert report().labels == ["likely-typo a.json#/2/base"]


def test_a_list_of_numbers_never_falls(check_one):
    result = check_one({"items": {"x-order": True}}, [[1, 1, 2.5], [], [9, 2], [1, 100, 3, 4], [2, None, 1], "text"])
    assert result.labels == [f"out-of-order a.json#{place}" for place in ("/2/1", "/3/2", "/4/2")]


def test_a_key_names_the_one_that_it_needs(check_one):
    [finding] = check_one({"dependentRequired": {"charges": ["ammo"]}}, {"charges": 3}).json["findings"]
    assert finding["message"] == "`charges` needs `ammo`, which is missing"
    assert finding["help"] == 'add "ammo" and its value, or remove `charges`'
