"""`gamedata generate csharp` and the folder that it writes to. tests/system compiles and runs the code."""

import os
import shutil
from pathlib import Path

import pytest
from helpers import fields, id_of, record, replace, spawn, write, write_game

GENERATE = ("generate", "csharp", "--output", "code")
TEXT = {"type": "string"}


def contents(folder="code"):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def test_the_code_is_the_same_on_every_run_and_in_every_place():
    for seed in "12":
        assert spawn("gamedata", "generate", "csharp", "--output", seed, env={"PYTHONHASHSEED": seed}).code == 0
    assert contents("1") == contents("2")
    assert b"namespace DriftlandsData\n" in contents("1")["Enemy.g.cs"]


def test_check_names_what_is_stale_missing_or_left_over_and_writes_nothing(gamedata):
    assert gamedata(*GENERATE, "--check").code == 1 and not Path("code").exists()
    assert gamedata(*GENERATE).code == 0
    fresh = contents()
    assert gamedata(*GENERATE, "--check").code == 0
    assert gamedata(*GENERATE, "--check", "--namespace", "Other").code == 1
    replace("code/Enemy.g.cs", "MaxHp", "Health")
    os.rename("code/Item.g.cs", "code/Old.g.cs")
    before, result = contents(), gamedata(*GENERATE, "--check")
    assert (result.code, contents()) == (1, before)
    assert result.out.splitlines() == [
        "code/Enemy.g.cs is stale",
        "code/Item.g.cs is missing",
        "code/Old.g.cs is left over",
        "",
        "The code in code is out of date. Run: gamedata generate csharp --output code",
    ]
    assert "2 written, 1 removed" in gamedata(*GENERATE).out and contents() == fresh


def test_a_windows_checkout_is_up_to_date_and_is_left_as_it_is(gamedata):
    gamedata(*GENERATE)
    checkout = {name: b"\xef\xbb\xbf" + raw.replace(b"\n", b"\r\n") for name, raw in contents().items()}
    write("code", checkout)
    assert gamedata(*GENERATE, "--check").code == gamedata(*GENERATE).code == 0
    assert contents() == checkout


def test_only_its_own_files_are_touched(gamedata):
    gamedata(*GENERATE)
    generated = contents()["Enemy.g.cs"]
    others = {"Enemy.cs": b"partial class Enemy {}", "Enemy.g.cs.meta": b"guid: 1", "Enemy.g.cs.orig": generated}
    write("code", others | {"inner/Enemy.g.cs": generated})
    write_game({"a.json": TEXT})
    assert gamedata(*GENERATE).code == gamedata(*GENERATE, "--check").code == 0
    assert "Enemy.g.cs" not in contents() and others.items() <= contents().items()
    assert contents("code/inner") == {"Enemy.g.cs": generated}


@pytest.mark.parametrize("name", ["Tier.g.cs", "TIER.g.cs", "Tier.g.cs/inside"])
@pytest.mark.parametrize("flags", [[], ["--check"]])
def test_a_file_that_it_did_not_write_stops_it(gamedata, name, flags):
    write("code", {name: "class Mine {}"})
    result = gamedata(*GENERATE, *flags)
    assert result.code == 2 and "was not generated" in result.err
    assert len(os.listdir("code")) == 1 and Path("code", name).read_text() == "class Mine {}"


def test_one_read_only_file_leaves_all_as_they_were(gamedata):
    gamedata(*GENERATE)
    before = contents()
    os.chmod("code/Tier.g.cs", 0o444)
    assert gamedata(*GENERATE, "--namespace", "Other").code == 2 and contents() == before


def test_a_class_that_changes_only_its_letter_case_keeps_its_file(gamedata):
    for title in ("HitPoint", "Hitpoint"):
        write_game({"a.json": record(a=TEXT) | {"title": title}})
        assert gamedata(*GENERATE).code == gamedata(*GENERATE, "--check").code == 0
    assert b"class Hitpoint" in contents()["HitPoint.g.cs"] and "Hitpoint.g.cs" not in contents()


@pytest.mark.parametrize("name", ["", "My Game", "Game.", "1Game", "Game.class", "A{}", "Game\n", "System.Game", "😀"])
def test_a_bad_namespace(gamedata, name):
    result = gamedata(*GENERATE, "--namespace", name)
    assert result.code == 2 and "namespace" in result.err and not Path("code").exists()


@pytest.mark.parametrize(
    ("output", "words"), [("data/code", "among the data"), ("file", "not a folder"), ("", "empty")]
)
def test_a_bad_output_folder(gamedata, output, words):
    write_game({"a.json": TEXT})
    write(".", {"data/a.json": '""', "file": ""})
    result = gamedata("generate", "csharp", "--output", output)
    assert result.code == 2 and words in result.err


def test_it_needs_no_data_and_runs_no_python(gamedata):
    write_game({"a.json": TEXT}, rules="raise SystemExit('it ran')")
    assert gamedata(*GENERATE).code == 0
    shutil.move("schemas", "elsewhere")
    assert gamedata(*GENERATE, "--check", "--contract", "elsewhere").code == 0


def test_it_lists_what_it_could_not_type(gamedata):
    hidden = {"anyOf": [id_of("spells"), {"type": "string", "pattern": "^#"}]}
    schema = record(
        free={},
        bag={"type": "array"},
        loose={"properties": {"x": TEXT}},
        id=hidden,
        spell={"type": "string", "x-ref": "spells"},
    )
    write_game({"hero.json": schema}, 'wire-tables = ["spells"]')
    assert gamedata(*GENERATE).out.splitlines()[:-1] == [
        "Left as JToken",
        "  - because the schema allows a value of any type",
        "      HeroFile.Free (schemas/0.json#/properties/free)",
        "      HeroFile.Bag[*]",
        "      HeroLoose.OtherKeys[*]",
        "",
        "Assumed or left out",
        "  - a schema with no `type` is read as the one shown; add the `type`, so that no other value passes the check "
        "and then fails to load",
        "      schemas/0.json#/properties/loose: `object`",
        "  - the table `spells`, the references to it and the data hash are left out, because the loader cannot tell "
        "which values here are its ids or aliases; give the value a `type`, or let one key with a `const` choose its "
        "branch",
        "      schemas/0.json#/properties/id/anyOf/0",
        "",
    ]
    assert b"DataHash" not in contents()["Data.g.cs"] and b"public string Spell " in contents()["HeroFile.g.cs"]


INTEGER = {"type": "integer"}
GOLD, ITEM = fields(gold=TEXT) | {"required": ["gold"]}, fields(item=TEXT) | {"required": ["item"]}


def one_of(*branches):
    return {"type": "object", "oneOf": list(branches)}


@pytest.mark.parametrize(
    ("schema", "value", "words"),
    [
        (INTEGER, 2**63, "an integer with no limit"),
        (INTEGER | {"maximum": 9}, -(2**64), "an integer with no limit"),
        ({"x-id": "mobs"}, 1e30, "an integer with no limit"),
        ({"type": "number", "x-id": "mobs", "minimum": 0, "maximum": 9}, 1.5, "may be any number"),
        ({"items": TEXT}, "none", "a schema with no `type`"),
        (one_of(GOLD, ITEM), {"gold": "a", "item": 5}, "told apart by their keys"),
        (one_of({"required": ["a", "b"]}, {"required": ["c"]}), {"a": 1, "c": 1}, "told apart by their keys"),
    ],
)
def test_it_names_each_place_where_the_check_passes_more_than_the_type_holds(gamedata, schema, value, words):
    write_game({"a.json": record(it=schema)})
    write("data", {"a.json": {"it": value}})
    assert gamedata("check").code == 0
    heading, remark, place = gamedata(*GENERATE).out.splitlines()[-5:-2]
    assert heading == "Assumed or left out" and words in remark and "0.json#/properties/it" in place


@pytest.mark.parametrize(
    "schema",
    [
        INTEGER | {"format": "int64"},
        INTEGER | {"format": "uint64"},
        INTEGER | {"minimum": 0, "maximum": 2**40},
        {"type": "number", "format": "int32", "x-id": "mobs"},
        one_of(record(gold=TEXT), record(item=TEXT)),
        one_of(GOLD | {"not": {"required": ["item"]}}, ITEM | {"not": {"required": ["gold"]}}),
        one_of({"required": ["gold"]}, {"required": ["item"]}),
    ],
)
def test_it_has_no_remark_where_the_type_holds_all_that_passes(gamedata, schema):
    write_game({"a.json": record(it=schema)})
    result = gamedata(*GENERATE)
    assert result.code == 0 and "Assumed" not in result.out
