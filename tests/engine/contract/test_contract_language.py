import json
import os

import pytest
from helpers import contract_toml, posix_only, record, write

STRICT = "[json]\nstrict-integers = true"
ID, REF = {"x-id": "t"}, {"x-ref": "t"}


def found(result):
    assert result.code in (0, 1), result.err
    return [label.replace(" a.json#", " ").strip() for label in result.labels]


@pytest.fixture
def check_many(gamedata):
    def call(schemas, files, settings=""):
        names = {pattern: f"{index}.json" for index, pattern in enumerate(schemas)}
        write("c", {"contract.toml": contract_toml(names, settings), **{names[key]: schemas[key] for key in schemas}})
        write("data", files)
        return gamedata("check", "data", "--contract", "c", "--format", "json")

    return call


def test_globs_other_suffixes_and_a_table_across_files(check_many):
    schemas = {"items/**/*.item": record(id=ID), "items/special.item": {"type": "array"}, "shop.json": {"items": REF}}
    files = {"items/a.item": {"id": "a"}, "items/x/y/b.item": {"id": "b"}, "items/z.item": {"id": "a"}}
    result = check_many(
        schemas, files | {"items/special.item": [], "shop.json": ["b", "c"], "other.json": "{", "a.txt": ""}
    )
    assert result.labels == ["duplicate-id items/z.item#/id", "unchecked-file other.json#", "unknown-id shop.json#/1"]
    assert result.json["findings"][0]["related"][0]["file"] == "items/a.item"


def test_a_glob_that_matches_nothing_is_listed(check_many):
    assert (
        "mods/*.json" in check_many({"a.json": {}, "mods/*.json": {}}, {"a.json": {}}).json["notChecked"][0]["reason"]
    )


def test_a_field_chooses_the_table(check_many):
    entity = {
        "properties": {"type": {"enum": ["item", "spell"]}, "needs": {"x-ref": "items"}},
        "if": {"properties": {"type": {"const": "item"}}},
        "then": {"properties": {"id": {"x-id": "items"}}},
        "else": {"properties": {"id": {"x-id": "spells"}}},
    }
    files = {"a.json": {"type": "item", "id": "fire"}, "b.json": {"type": "spell", "id": "fire", "needs": "fire"}}
    files["c.json"] = {"type": "spell", "id": "ice", "needs": "ice"}
    assert check_many({"*.json": entity}, files).labels == ["unknown-id c.json#/needs"]
    files["a.json"]["type"] = "itme"
    assert "unknown-id b.json#/needs" not in check_many({"*.json": entity}, files).labels


def test_local_tables(check_many):
    schema = {"items": {"properties": {"id": ID, "next": REF}}}
    files = {"a.json": [{"id": 1, "next": 2}, {"id": 2}], "b.json": [{"id": 1, "next": 2}], "c.json": "{"}
    result = check_many({"*.json": schema}, files, 'local-tables = ["t"]')
    assert result.labels == ["unknown-id b.json#/0/next", "invalid-json c.json#"]


@pytest.mark.parametrize(
    ("ids", "references", "expected"),
    [
        ([7], [7, 7.0, None, 0, -1], []),
        ([7], {"7": 1, "0": 1}, []),
        ({"7": 1}, [7, "7"], []),
        (["7"], {"7": 1}, []),
        ([7], ["7", 8, 7.5, True], ["unknown-id /to/0", "unknown-id /to/1", "wrong-type /to/2", "wrong-type /to/3"]),
        ([7], {"07": 1}, ["unknown-id /to/07"]),
        ([1, 1.0], [], ["duplicate-id /ids/1"]),
    ],
)
def test_integer_ids_and_ids_as_keys(check_one, ids, references, expected):
    reference = REF | {"x-ref-none": [0, -1]}
    schema = record(ids={"items": ID, "propertyNames": ID}, to={"items": reference, "propertyNames": reference})
    assert found(check_one(schema, {"ids": ids, "to": references})) == expected


def test_a_reference_into_any_of_several_tables(check_one):
    schema = record(a={"x-id": "a"}, b={"x-id": "b"}, to={"items": {"x-ref": ["a", "b"]}})
    assert found(check_one(schema, {"a": "x", "b": "y", "to": ["x", "y", "z"]})) == ["unknown-id /to/2"]


def test_paths(check_one):
    write("art", {"ui/sword.png": "", "axe.jpg": ""})
    schema = {"items": {"x-path": {"root": "../art", "suffix": ".png"}}}
    result = check_one(schema, ["ui/sword", "./ui/sword", "UI/Sword", "ui\\sword", "axe", "../data/a"])
    assert found(result) == [f"missing-asset /{at}" for at in (2, 3, 4, 5)]
    assert [finding["help"] for finding in result.json["findings"][:2]] == ["did you mean `ui/sword`?"] * 2


def test_paths_with_a_prefix(check_one):
    write("art", {"ui/sword.png": ""})
    schema = {"items": {"x-path": {"root": "../art", "prefix": "res://"}}}
    result = check_one(schema, ["res://ui/sword.png", "ui/sword.png", "res://ui/swrod.png", "rse://ui/sword.png"])
    assert found(result) == ["missing-asset /2", "missing-asset /3"]
    assert result.json["findings"][0]["help"] == "did you mean `res://ui/sword.png`?"


BY_KIND = {
    "required": ["kind"],
    "properties": {"kind": {"enum": ["item", "spell"]}, "id": ID},
    "if": {"properties": {"kind": {"const": "item"}}},
    "then": {"required": ["weight"]},
    "else": {"required": ["mana"], "properties": {"to": REF}},
}
SWORD = record(kind={"const": "sword"}, id=ID | {"type": "string"}, edge={"type": "integer"})
BOW = record(kind={"const": "bow"}, id=ID | {"type": "string"}, ammo=REF)


@pytest.mark.parametrize("keyword", ["oneOf", "anyOf"])
@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ({"kind": "sword", "id": "a", "edge": 1}, ["unknown-id /2/ammo"]),
        ({"kind": "sword", "id": "a", "edge": "1"}, ["wrong-type /0/edge", "unknown-id /2/ammo"]),
        ({"kind": "sword", "id": "a", "edge": 1.0}, ["wrong-type /0/edge", "unknown-id /2/ammo"]),
        ({"kind": "swrod", "id": "a", "edge": 1}, ["not-allowed /0/kind"]),
        ({"knid": "sword", "id": "a", "edge": 1}, ["unknown-key /0/knid"]),
        ({"id": "a", "edge": 1}, ["missing-key /0"]),
        ("a", ["wrong-type /0"]),
    ],
)
def test_a_tagged_union_reports_only_the_chosen_branch(check_one, keyword, first, expected):
    schema = {"items": {keyword: [{"$ref": "#/$defs/sword"}, BOW]}, "$defs": {"sword": SWORD}}
    bows = [{"kind": "bow", "id": "b", "ammo": "a"}, {"kind": "bow", "id": "c", "ammo": "gone"}]
    assert found(check_one(schema, [first, *bows], STRICT)) == expected


@pytest.mark.parametrize(
    ("schema", "value", "expected"),
    [
        ({"anyOf": [{"type": "null"}, record(n={"minimum": 1})]}, {"n": 0}, ["out-of-range /n"]),
        ({"anyOf": [{"type": "integer"}, {"type": "number"}]}, 5.0, []),
        ({"anyOf": [{"type": "integer"}, {"type": "string"}]}, 5.0, ["wrong-type"]),
        ({"oneOf": [{"const": "a"}, {"const": "b"}]}, "c", ["not-allowed"]),
        ({"oneOf": [record(a={}), record(b={})]}, {"c": 1}, ["schema-mismatch"]),
        ({"oneOf": [{"minimum": 1}, {"minimum": 2}]}, 3, ["schema-mismatch"]),
        ({"not": {"type": "string"}}, "a", ["schema-mismatch"]),
        ({"contains": {"const": 1}}, [2], ["schema-mismatch"]),
        ({"dependentRequired": {"a": ["b"]}}, {"a": 1}, ["missing-key"]),
        (
            {"dependentSchemas": {"a": {"properties": {"b": {"type": "integer"}}}}},
            {"a": 1, "b": 1.0},
            ["wrong-type /b"],
        ),
        ({"prefixItems": [{}, {"type": "integer"}], "items": False}, [1.0, 1.0, 1], ["bad-count", "wrong-type /1"]),
        ({"prefixItems": [{}], "items": {"type": "integer"}}, [1.0, 1.0], ["wrong-type /1"]),
        ({"patternProperties": {"^n": {"type": "integer"}}}, {"a": 1.0, "n": 1.0}, ["wrong-type /n"]),
        ({"propertyNames": {"pattern": "^a"}}, {"a": 1, "b": 1}, ["bad-format /b"]),
        (
            {"allOf": [{"properties": {"a": {"minimum": 1}}}], "unevaluatedProperties": False},
            {"a": 0, "zzz": 0},
            ["out-of-range /a", "unknown-key /zzz"],
        ),
        ({"unevaluatedProperties": {"type": "integer"}}, {"a": 1.0}, ["wrong-type /a"]),
        (
            {"properties": {"n": {"type": "integer"}, "kids": {"items": {"$ref": "#"}}}},
            {"kids": [{"kids": [{"n": 1.0}]}]},
            ["wrong-type /kids/0/kids/0/n"],
        ),
        ({"required": ["speed"]}, {"sped": 1}, ["unknown-key /sped"]),
        ({"properties": {"id": ID, "to": {"anyOf": [REF, {"const": "none"}]}}}, {"to": "none"}, []),
        ({"properties": {"id": ID, "to": REF}}, {"to": ["a"]}, ["wrong-type /to"]),
        (record(ids={"minItems": 1, "items": ID}, to=REF), {"ids": [], "to": "a"}, ["bad-count /ids"]),
        (BY_KIND, {"kind": "itme", "id": "a", "weight": 1, "to": "b"}, ["not-allowed /kind"]),
        (BY_KIND, {"id": "a", "mana": 1, "to": "b"}, ["missing-key"]),
        (BY_KIND, {"kind": "spell", "id": "a", "to": "b"}, ["missing-key", "unknown-id /to"]),
        (
            {"anyOf": [{"properties": {"id": ID}}, {"properties": {"to": REF}}]},
            {"id": "a", "to": "b"},
            ["unknown-id /to"],
        ),
        (
            {"oneOf": [{"oneOf": [SWORD, BOW]}, record(kind={"const": "hat"})]},
            {"kind": "sword", "id": "a", "edge": "1"},
            ["wrong-type /edge"],
        ),
        ({"oneOf": [SWORD, BOW], "unevaluatedProperties": False}, {"kind": "x", "id": "a"}, ["not-allowed /kind"]),
        (
            {"oneOf": [record(slot={"enum": [slot]}, kind={"const": kind}) for slot, kind in ("ab", "cd")]},
            {"slot": "c", "kind": "b"},
            ["not-allowed /slot"],
        ),
        ({"multipleOf": 0.1}, 0.3, []),
        ({"uniqueItems": True}, [1, True, 1.0], ["duplicate-item /2"]),
        ({"uniqueItems": True, "items": record(id=ID)}, [{"id": "a"}, {"id": "a"}], ["duplicate-item /1"]),
        ({"x-order": [["a", "b", "c"]]}, {"a": 2, "c": 1}, ["out-of-order /c"]),
    ],
)
def test_one_mistake_is_one_finding(check_one, schema, value, expected):
    assert found(check_one(schema, json.dumps(value), STRICT)) == expected


@pytest.mark.parametrize("draft", ["4", "6", "7", "2019-09", "2020-12"])
def test_every_draft_with_formats_and_a_ref_to_another_file(check_one, draft):
    write("contract", {"parts/common.json": {"definitions": {"guid": {"format": "uuid", "x-id": "t"}}}})
    above_one = {"minimum": 1, "exclusiveMinimum": True} if draft == "4" else {"exclusiveMinimum": 1}
    schema = record(id={"$ref": "parts/common.json#/definitions/guid"}, to=REF, n=above_one)
    result = check_one(schema, {"id": "x", "to": "x", "n": 1}, f'draft = "{draft}"')
    assert found(result) == ["bad-format /id", "out-of-range /n"]
    assert "must be above 1" in result.json["findings"][1]["message"]


@pytest.mark.parametrize("reference", ["https://example.invalid/s/other", "other", "deep/file.json"])
def test_a_ref_by_id_finds_the_local_file(check_one, reference):
    write("contract", {"deep/file.json": {"$id": "https://example.invalid/s/other", "type": "integer"}})
    schema = {"$id": "https://example.invalid/s/main", "items": {"$ref": reference}}
    assert found(check_one(schema, [1.0, "a"], STRICT)) == ["wrong-type /0", "wrong-type /1"]


def test_relative_refs_go_on_from_a_root_with_a_web_id(check_one):
    write("contract", {"o.json": {"$ref": "p.json"}, "p.json": {"type": "string"}})
    assert found(check_one({"$id": "https://example.invalid/s.json", "$ref": "o.json"}, "1")) == ["wrong-type"]
    write("contract", {"p.json": {"$id": "https://example.invalid/s.json"}})
    assert "is also that of" in check_one({"$id": "https://example.invalid/s.json", "$ref": "o.json"}, "1").err


RUNAWAY = r"^(a+)+\1b$"


@pytest.mark.parametrize(
    "schema",
    [
        {"additionalProperties": {"pattern": RUNAWAY}},
        {"propertyNames": {"not": {"pattern": RUNAWAY}}},
        {"patternProperties": {RUNAWAY: False}},
    ],
)
def test_a_runaway_pattern_is_exit_2(check_one, schema):
    result = check_one(schema, {"a" * length: "a" * length for length in range(50, 2000)})
    assert result.code == 2 and "backtracks without end" in result.err


def test_patterns_that_end(check_one):
    assert found(check_one({"items": {"pattern": "^(?!b)"}}, ["a", "b", 1])) == ["bad-format /1"]
    assert found(check_one({"pattern": "^(a+)+$"}, json.dumps("a" * 5000 + "!"))) == ["bad-format"]


def test_hints_in_a_large_table(check_one):
    ids = [f"thing_{number:05}_of_{word}" for number, word in enumerate(["oak", "ash", "elm"] * 1000)]
    typos = ["thnig_01500_of_oak", "thing_01500_of_oakk", "thing_01500_oof_ok", "nothing_like_it"]
    result = check_one(record(ids={"items": ID}, to={"items": REF}), {"ids": ids, "to": typos})
    assert ["`thing_01500_of_oak`" in finding["help"] for finding in result.json["findings"]] == [
        True,
        True,
        True,
        False,
    ]


def test_a_plain_schema_is_exactly_the_standard(gamedata):
    schema = {"items": {"type": "integer", "x-ref": {}, "minimun": 5, "x-unit": 1}, "x-unique": [], "format": "email"}
    write(
        ".",
        {
            "s.json": schema,
            "a.json": "[1.0]",
            "b.txt": '"no address"',
            "c.json": '[1, "x", // c\n]',
            "gamedata.toml": "?",
        },
    )
    assert gamedata("check", "--schema", "s.json", "a.json", "b.txt").out == "Valid: 2 files.\n"
    assert gamedata("check", "--schema", "s.json", "c.json", "--format", "json").labels == ["invalid-json c.json#"]
    lenient = gamedata("check", "--schema", "s.json", "a.json", "c.json", "--jsonc")
    assert lenient.code == 1 and lenient.out.endswith("Not valid: 1 error in 1 of 2 files.\n")
    for wrong in (
        [],
        ["gone.json"],
        ["a.json", "--draft", "9"],
        ["a.json", "--contract", "c"],
        ["a.json", "--output", "a.json"],
    ):
        assert gamedata("check", "--schema", "s.json", *wrong).code == 2


def test_what_cannot_be_checked_is_listed(check_many):
    settings = 'manifest = { file = "m.json", files = "/files", version = "/verison" }'
    result = check_many(
        {"a.json": {"type": "array", "minLength": 1}}, {"a.json": [], "m.json": {"files": ["a.json"]}}, settings
    )
    assert [gap["rule"] for gap in result.json["notChecked"]] == ["schema", "version"]


@posix_only
def test_a_linked_folder_inside_the_data_and_a_glob_in_other_case(check_many):
    write("data", {"shared/a.enemy": [], "b.Enemy": []})
    os.symlink("shared", "data/enemies")
    result = check_many({"enemies/*.enemy": {"type": "object"}, "*.enemy": {}}, {})
    assert result.labels == ["unchecked-file b.Enemy#", "wrong-type enemies/a.enemy#"]
