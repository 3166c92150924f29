"""There is one answer to "which entry is this?", for rules and for the diff."""

import json

import pytest
from helpers import fields, id_of, ref, rows, write, write_game

LIST_IDS = """
@rule(stage="main")
def listing(game):
    yield Problem(game["a.json"], " ".join(entry["id"].value for entry in game.entries("t")))
"""
ID = {"$ref": "#/$defs/id"}
BRANCHES = {"oneOf": [fields(kind={"const": kind}, id=ID) for kind in "ab"]}


@pytest.mark.parametrize("entry", [BRANCHES, BRANCHES | fields(id=ID), {"allOf": [fields(id=id_of("t")), BRANCHES]}])
def test_entries_come_once_and_in_reading_order(report, entry):
    write_game({"a.json": {"$defs": {"id": id_of("t")}, "additionalProperties": {"items": entry}}}, rules=LIST_IDS)
    kinds = {"z": [("a", "one"), ("b", "two")], "a": [("b", "three"), ("a", "four")]}
    write("data", {"a.json": {key: [{"kind": k, "id": id} for k, id in some] for key, some in kinds.items()}})
    assert [finding["message"] for finding in report().json["findings"]] == ["one two three four"]


def test_a_rule_and_the_diff_find_a_numeric_key(report):
    rules = """
@rule(stage="main")
def lost(game):
    for id in ("7", 7):
        if game.entry("t", id) is None:
            yield Problem(game["a.json"], "lost")
"""
    schema = fields(items={"propertyNames": {"x-id": "t"}}, mobs=rows(id=id_of("mobs"), drop=ref("t")))
    write_game({"a.json": schema}, rules=rules)
    for folder, price in (("old", 5), ("data", 6)):
        write(folder, {"a.json": {"items": {"7": {"price": price}}, "mobs": [{"id": "rat", "drop": "7"}]}})
    assert report().rules == []
    assert report("diff old data").json["users"] == {"t[7]": ["mobs[rat]"]}


@pytest.mark.parametrize("order", [("number", "name"), ("name", "number")])
def test_a_record_with_two_ids_is_matched_by_its_saved_one(report, order):
    ids = {"number": {"type": "integer", "x-id": "numbers"}, "name": id_of("names")}
    write_game({"a.json": rows(**{key: ids[key] for key in order}, bit={"x-stored": True})}, 'saved-tables = ["names"]')
    write("old", {"a.json": [{"number": 1, "name": "a", "bit": 1}]})
    write("data", {"a.json": [{"number": 2, "name": "a", "bit": 2}]})
    diff = report("diff old data")
    assert diff.rules == ["stored-value-changed"]
    assert [(change["kind"], change["impact"]) for change in diff.json["changes"]] == [
        ("changed", "tuning"),
        ("changed", "save"),
    ]


def test_like_subjects_in_two_files_are_two_measurements(report):
    gate = """
@gate(stage="main")
def too_strong(game):
    for enemy in game.entries("enemies"):
        yield Measurement(enemy["attacks"][0]["damage"], enemy["attacks"][0]["damage"].value, 10)
"""
    write_game({"*.json": fields(id=id_of("enemies"), attacks={"x-unique": "name"})}, rules=gate)

    def enemy(name, damage):
        return {"id": name, "attacks": [{"name": "bite", "damage": damage}]}

    write("old", {"rat.json": enemy("rat", 2), "wolf.json": enemy("wolf", 9)})
    write("data", {"moved.json": enemy("rat", 9), "wolf.json": enemy("wolf", 9)})
    assert [(gate["old"], gate["new"]) for gate in report("diff old data").json["gates"]] == [(2, 9)]


@pytest.mark.parametrize("element", [{"x-stored": True}, {"x-stored": True, "x-id": "t"}])
def test_stored_elements_keep_their_order_under_unique_items(report, element):
    write_game({"a.json": {"uniqueItems": True, "items": element}})
    write(".", {"old/a.json": ["a", "b", "c"], "data/a.json": ["b", "a", "c"]})
    diff = report("diff old data")
    assert (diff.code, [(change["kind"], change["impact"]) for change in diff.json["changes"]]) == (
        1,
        [("reordered", "save")],
    )


@pytest.mark.parametrize(("leaf", "expected"), [({"id": "leaf"}, []), ({"id": 5}, ["wrong-type"])])
def test_a_value_that_two_subschemas_describe_is_visited_once(report, leaf, expected):
    """At this depth, anything that doubled at each level would never end."""
    twice = fields(id=id_of("t"), child={"$ref": "#"}) | {
        "if": {"required": ["id"]},
        "then": fields(child={"$ref": "#"}),
    }
    write_game({"a.json": twice})
    for depth in range(60):
        leaf = {"id": f"n{depth}", "child": leaf}
    write("data", {"a.json": json.dumps(leaf)})
    assert report().rules == expected


def loot(*pairs):
    return [{"item": item, "chance": chance} for item, chance in pairs]


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (loot(("map", 7), ("nail", 50), ("rope", 30), ("gem", 2)), [("added", "[#0]"), ("changed", "[#3].chance")]),
        (loot(("nail", 50), ("gem", 1)), [("removed", "[#1]")]),
        (loot(("nail", 50), ("gem", 1), ("map", 9)), [("removed", "[#1]"), ("added", "[#2]")]),
        (loot(("nail", 50), ("cord", 9), ("gem", 1)), [("changed", "[#1].item"), ("changed", "[#1].chance")]),
        (loot(("gem", 1), ("nail", 50), ("rope", 30)), [("reordered", "a.json")]),
        (
            loot(("nail", 40), ("map", 30), ("rope", 20), ("gem", 2)),
            [("changed", "[#0].chance"), ("added", "[#1]"), ("changed", "[#2].chance"), ("changed", "[#3].chance")],
        ),
    ],
)
def test_a_list_without_ids_is_lined_up(report, new, expected):
    write_game({"a.json": {"type": "array"}})
    write(".", {"old/a.json": loot(("nail", 50), ("rope", 30), ("gem", 1)), "data/a.json": new})
    assert [(change["kind"], change["subject"]) for change in report("diff old data").json["changes"]] == expected


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_two_long_texts_are_shown_where_they_differ(gamedata, format):
    write_game({"a.json": {}})
    for folder, word in (("old", "north"), ("data", "south")):
        write(folder, {"a.json": {"story": "The road goes on. " * 12 + f"Turn {word}." + " And on." * 20}})
    out = gamedata("diff", "old", "data", "--format", format).out
    assert "north" in out and "south" in out


def test_the_diff_calls_the_version_what_the_contract_does(gamedata):
    manifest = 'manifest = { file = "m.json", files = "/files", version = "/save/epoch" }\nsaved-tables = ["t"]'
    write_game({"a.json": {"items": id_of("t")}}, manifest)
    for folder, ids, epoch in (("old", ["a", "b"], 2), ("data", ["a"], 1)):
        write(folder, {"a.json": ids, "m.json": {"files": ["a.json"], "save": {"epoch": epoch}}})
    out = gamedata("diff", "old", "data").out
    assert "`epoch` must be raised" in out and "`epoch` went from 2 to 1" in out and "configVersion" not in out


def test_an_entry_s_users_are_listed_once(report):
    write_game({"a.json": rows(id=id_of("t"), likes=ref("t"))})
    for folder, price in (("old", 1), ("data", 2)):
        star = {"id": "star", "low": price, "high": price}
        write(folder, {"a.json": [star, *({"id": f"fan{n}", "likes": "star"} for n in range(30))]})
    diff = report("diff old data").json
    assert [(change["entry"], len(change["usedBy"])) for change in diff["changes"]] == [("t[star]", 10)] * 2
    assert len(diff["users"]["t[star]"]) == 30
