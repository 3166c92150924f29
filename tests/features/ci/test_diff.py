import json
import os
import shutil
from pathlib import Path

import pytest
from helpers import contract_toml, fields, record, replace, set_value, write, write_game
from hypothesis import given
from hypothesis import strategies as st

from validator.engine.model.values import identity


@pytest.fixture
def diff(gamedata, data):
    shutil.copytree(data, "old")
    return lambda *options, format="json": gamedata("diff", "old", "data", "--format", format, *options)


def changes(result):
    return [(change["kind"], change["impact"], change["subject"]) for change in result.json["changes"]]


def findings(result):
    return [(finding["rule"], finding["subject"]) for finding in result.json["findings"]]


def edit(name, change):
    document = json.loads(Path("data", name).read_bytes())
    change(document)
    write("data", {name: document})


def test_tuning(diff):
    set_value("data/enemies.json", "/enemies/2/maxHp", 99)
    result = diff()
    assert (result.code, result.json["impact"], result.json["findings"]) == (0, "tuning", [])
    assert result.json["changes"] == [
        {"kind": "changed", "impact": "tuning", "file": "enemies.json", "subject": "enemies[bulwark].maxHp"}
        | {
            "entry": "enemies[bulwark]",
            "old": 110,
            "new": 99,
            "percent": -10,
            "usedBy": ["lands[copper_crag]", "lands[crystal_reef]"],
        }
    ]
    assert result.json["gates"] == [
        {"rule": "too-many-hits", "subject": "enemies[bulwark].id", "old": 11, "new": 10, "limit": 12}
    ]


def test_layout_and_the_order_of_entries_and_sets_are_no_change(diff):
    for name, key in (
        ("items", "items"),
        ("enemies", "enemies"),
        ("lands", "templates"),
        ("movement", "blockerLayers"),
    ):
        edit(f"{name}.json", lambda document, key=key: document[key].reverse())
    edit("crafting.json", lambda document: document["recipes"][2]["inputs"].reverse())
    for path in Path("data").iterdir():
        text = json.dumps(json.loads(path.read_bytes()), sort_keys=True).replace(".0,", ",")
        path.write_bytes(f"// a comment\n{text}".encode("utf-16"))
    result = diff("--parity")
    assert (result.code, result.json["verdict"], result.json["gates"]) == (0, "No changes.", [])


def test_an_added_id_shifts_the_wire(diff):
    edit("items.json", lambda document: document["items"].append(document["items"][0] | {"id": "reed"}))
    result = diff()
    assert changes(result) == [("added", "wire", "items[reed]")]
    assert result.json["wire"][0]["shifts"] == [
        {"first": "rope", "last": "tide_crystal", "old": 8, "new": 9, "entries": 4}
    ]
    assert [(gate["rule"], gate["old"]) for gate in result.json["gates"]] == [("unobtainable-item", None)]


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_a_mixed_change_as_a_reviewer_sees_it(diff, format, snapshot, posix_quotes):
    replace("data/structures.json", '"chest"', '"trunk"')
    replace("data/enemies.json", '"damage": 10', '"damage": 16')
    replace("data/enemies.json", '"damage": 30', '"damage": 25')
    replace("data/lands.json", '"mid": ["rusher"]', '"mid": ["rusher", "spacer"]')
    replace("data/items.json", '"Stone"', '"<b>@all|"')
    edit("home-island.json", lambda document: document["nodes"].reverse())
    assert diff(format=format).out.replace("data\\", "data/") == snapshot


@pytest.mark.parametrize(
    ("name", "change", "expected_changes", "expected_findings"),
    [
        (
            "structures.json",
            lambda document: document["structures"].pop(2),
            [("removed", "save", "structures[chest]")],
            [("removed-id", "structures[chest].id")],
        ),
        (
            "crafting.json",
            lambda document: document["recipes"][2].update(id="club"),
            [("removed", "tuning", "recipes[make_stone_club]"), ("added", "tuning", "recipes[club]")],
            [],
        ),
        (
            "lands.json",
            lambda document: document["templates"][0]["nodes"].reverse(),
            [("reordered", "save", "templates[kelp_shoal].nodes")],
            [("stored-value-changed", "templates[kelp_shoal].nodes")],
        ),
        (
            "lands.json",
            lambda document: document["templates"][0]["candidateCells"].insert(0, {"x": 1, "y": 1}),
            [("added", "save", "templates[kelp_shoal].candidateCells[#0]")],
            [("stored-value-changed", "templates[kelp_shoal].candidateCells")],
        ),
        (
            "home-island.json",
            lambda document: document["nodes"][1]["cell"].update(x=1, y=1),
            [("changed", "save", "nodes[#1].cell.x"), ("changed", "save", "nodes[#1].cell.y")],
            [("stored-value-changed", "nodes")],
        ),
        (
            "lands.json",
            lambda document: document["templates"].append(
                document["templates"][1] | {"id": "a", "addressableKey": "land/a"}
            ),
            [("added", "tuning", "templates[a]")],
            [],
        ),
    ],
)
def test_saves(diff, name, change, expected_changes, expected_findings):
    edit(name, change)
    result = diff()
    assert (changes(result), findings(result), result.code) == (
        expected_changes,
        expected_findings,
        len(expected_findings),
    )
    set_value("data/manifest.json", "/configVersion", 2)
    bumped = diff()
    needless = [] if expected_findings else [("needless-bump", "configVersion")]
    assert (bumped.code, findings(bumped)) == (len(needless), needless)


def test_accepting_a_change(diff):
    replace("data/structures.json", '"chest"', '"crate"')
    write(".", {"gamedata.toml": 'accepted = "accepted.json"'})
    entry = {"rule": "removed-id", "subject": "structures[chest].id"}
    for broken in (entry, entry | {"reason": " "}):
        write(".", {"accepted.json": {"format": 1, "accepted": [broken]}})
        assert diff().code == 2 and "add" in diff().err and "`reason`" in diff().err
    write(".", {"accepted.json": {"format": 1, "accepted": [entry | {"reason": "never shipped"}]}})
    result = diff()
    assert (result.code, findings(result), result.json["accepted"][0]["reason"]) == (0, [], "never shipped")
    assert result.json["renames"] == [{"table": "structures", "old": "chest", "new": "crate"}]
    assert {rule for rule, _ in findings(diff("--parity"))} == {"unaccepted-difference"}


def test_old_data_that_the_contract_rejects_is_still_compared(diff):
    replace("old/manifest.json", '"configVersion": 1,', '"configVersion": 1, "legacy": true,')
    replace("old/enemies.json", "450", "300")
    write("old", {"items.json": "{"})
    os.remove("old/gates.json")
    result = diff()
    assert changes(result) == [
        ("changed", "tuning", "enemies[rusher].attacks[lunge].telegraphMs"),
        ("added", "tuning", "gates.json"),
        ("removed", "tuning", "legacy"),
    ]
    assert result.json["verdict"].startswith("Saves may be affected") and findings(result) == [
        ("not-compared", "items.json")
    ]
    assert result.json["notCompared"][0].startswith("items.json, because in old")
    assert ("unaccepted-difference", "items.json") in findings(diff("--parity"))


def test_a_broken_new_file_removes_no_ids(diff):
    write("data", {"items.json": "{"})
    os.remove("data/structures.json")
    result = diff()
    assert (changes(result), result.json["new"]["errors"]) == ([], 2)
    assert findings(result) == [("not-compared", "items.json"), ("not-compared", "structures.json")]


def test_overrides_against_the_shipped_data(gamedata, data):
    write("over", {"movement.json": (data / "movement.json").read_bytes()})
    set_value(data / "movement.json", "/moveSpeed", 7.5)
    out = gamedata("diff", "--data", data, "--overrides", "over").out
    assert "moveSpeed: 7.5 -> 6.0 units/s (-20%)" in out and "From the shipped data to the overridden data" in out


def test_thousands_of_like_changes_are_summarised(diff):
    edit(
        "enemies.json",
        lambda document: document["enemies"].extend(document["enemies"][0] | {"id": f"e{n}"} for n in range(2000)),
    )
    shutil.copy("data/enemies.json", "old")
    edit("enemies.json", lambda document: [enemy.update(moveSpeed=9) for enemy in document["enemies"]])
    assert len(diff().json["changes"]) == 2003
    assert all(
        "2,003 changed" in out and len(out.splitlines()) < 15
        for out in (diff(format=f).out for f in ("text", "markdown"))
    )


ITEM = record(id={"x-id": "t"}, n={})


@pytest.fixture
def diff_any(gamedata):
    def call(schema, old, new):
        for folder in ("old", "new"):
            shutil.rmtree(folder, ignore_errors=True)
        write("c", {"contract.toml": contract_toml({"*.json": "s.json"}, 'saved-tables = ["t"]'), "s.json": schema})
        write("old", {name: json.dumps(content) for name, content in old.items()})
        write("new", {name: json.dumps(content) for name, content in new.items()})
        return gamedata("diff", "old", "new", "--contract", "c", "--format", "json")

    return call


A, B = {"id": "a", "n": 1}, {"id": "b", "n": 2}


@pytest.mark.parametrize(
    ("schema", "old", "new", "expected"),
    [
        ({"items": ITEM}, {"1.json": [A, B]}, {"1.json": [A], "2.json": [B]}, []),
        ({"items": ITEM}, {"1.json": [A, B]}, {"2.json": [B | {"n": 3}, A]}, [("changed", "tuning", "[b].n")]),
        ({"items": ITEM}, {"1.json": [A]}, {"1.json": [A | {"n": True}]}, [("changed", "tuning", "[a].n")]),
        (ITEM, {"1.json": A, "2.json": B}, {"1.json": B, "3.json": A}, []),
        (
            ITEM,
            {"1.json": A, "2.json": B},
            {"1.json": A | {"n": 5}},
            [("changed", "tuning", "t[a].n"), ("removed", "save", "t[b]")],
        ),
        (
            {"propertyNames": {"x-id": "t"}},
            {"1.json": {"a": 1, "b": 2}},
            {"1.json": {}, "2.json": {"a": 1}},
            [("removed", "save", "b")],
        ),
        (
            {"additionalProperties": {"items": ITEM}},
            {"1.json": {"x": [A, B], "y": []}},
            {"1.json": {"x": [A], "y": [B]}},
            [("changed", "tuning", "y[b]")],
        ),
        (
            {"items": record(id={"x-id": "u"}, parts={"items": ITEM})},
            {"1.json": [{"id": "p", "parts": [A]}]},
            {"1.json": []},
            [("removed", "save", "[p]")],
        ),
    ],
)
def test_entries_are_matched_by_id_wherever_they_are(diff_any, schema, old, new, expected):
    result = diff_any(schema, old, new)
    assert changes(result) == expected
    assert len(findings(result)) == sum(impact == "save" for _, impact, _ in expected)


STORED = {"x-stored": True}
QUEST = {"properties": {"id": {"x-id": "t"}, "bit": STORED}}


@pytest.mark.parametrize(
    ("schema", "old", "new", "breaches"),
    [
        ({"properties": {"layout": {"properties": {"cells": STORED}}}}, {"layout": {"cells": [1]}}, {}, 1),
        (
            {"properties": {"layout": {"properties": {"cells": STORED}}}},
            {"layout": {"cells": [1]}},
            {"layout": None},
            1,
        ),
        ({"items": STORED}, [1, 2], [9], 2),
        ({"items": STORED}, [1, 2], [1, 2, 3], 0),
        ({"items": {"properties": {"k": STORED}}}, [{"k": 1}, {"k": 2}], [{"k": 0}, {"k": 1}, {"k": 2}], 2),
        ({"propertyNames": {"x-id": "t"}, "additionalProperties": STORED}, {"a": 1}, {"a": 1, "b": 2}, 0),
        ({"items": QUEST}, [{"bit": 0}, {"id": "a", "bit": 1}], [{"id": "a", "bit": 0}, {"bit": 0}], 1),
        (
            {"items": record(id={"x-id": "chapters"}, quests={"items": QUEST})},
            [{"id": "one", "quests": [{"id": "q", "bit": 1}]}],
            [{"id": "two", "quests": [{"id": "q", "bit": 7}]}],
            1,
        ),
    ],
)
def test_a_stored_value_is_found_wherever_it_is(diff_any, schema, old, new, breaches):
    result = diff_any(schema | {"allOf": [{"properties": {"unused": {"x-id": "t"}}}]}, {"1.json": old}, {"1.json": new})
    assert [rule for rule, _ in findings(result)] == ["stored-value-changed"] * breaches


def test_a_renamed_file_is_followed_and_a_renamed_key_is_owned_up_to(diff):
    os.rename("old/lands.json", "old/isles.json")
    replace("old/manifest.json", "lands.json", "isles.json")
    edit("lands.json", lambda document: document["templates"][0]["candidateCells"].reverse())
    assert findings(diff()) == [("stored-value-changed", "templates[kelp_shoal].candidateCells")]
    replace("old/structures.json", '"structures"', '"buildings"')
    assert "structures.json buildings" in diff().json["notCompared"][0]


LEAVES = st.sampled_from([0, 1, 1.0, True, None, "1", 2**70])
VALUES = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("ab"), inner), max_leaves=6
)


@given(VALUES, VALUES, st.booleans())
def test_any_difference_is_found_and_nothing_else(diff_any, old, new, is_stored):
    schema = {"items": record(id={"x-id": "t"}, n={"x-stored": is_stored})}
    result = diff_any(schema, {"1.json": [A | {"n": old}]}, {"1.json": [A | {"n": new}]})
    differs = identity(old) != identity(new)
    assert (bool(changes(result)), len(findings(result))) == (differs, differs and is_stored)


@pytest.mark.parametrize(
    ("file", "pointer", "safe", "breaking"),
    [
        ("inventory", "/bagSlots", 12, 8),
        ("inventory", "/storageSlots", 30, 6),
        ("items", "/items/0/maxStack", 60, 40),
        ("items", "/items/8/gear/slot", "weapon", "armor"),
        ("structures", "/structures/2/category", "storage", "wall"),
        ("structures", "/structures/4/footprint/w", 1, 3),
        ("home-island", "/placeable/minY", -30, -14),
        ("home-island", "/placeable/maxX", 30, 20),
        ("tide", "/cycleSecs", 1200, 1300),
    ],
)
def test_what_driftlands_saves_depend_on(diff, file, pointer, safe, breaking):
    set_value(f"data/{file}.json", pointer, safe)
    assert diff().rules == [] and diff().json["impact"] in (None, "tuning")
    set_value(f"data/{file}.json", pointer, breaking)
    assert (diff().rules, diff().json["impact"]) == (["stored-value-changed"], "save")


@pytest.mark.parametrize(
    ("direction", "new", "breaks"),
    [
        ("grows", [1, 2, 3], False),
        ("grows", [0, 1, 2], True),
        ("grows", [1], True),
        ("grows", [1, 5, 3], True),
        ("grows", 7, True),
        ("shrinks", [1], False),
        ("shrinks", [2], True),
        ("shrinks", [1, 2, 3], True),
    ],
)
def test_a_stored_list_changes_only_at_its_end(report, direction, new, breaks):
    write_game({"a.json": fields(list={"x-stored": direction})})
    write(".", {"old/a.json": {"list": [1, 2]}, "data/a.json": {"list": new}})
    assert report("diff old").rules == (["stored-value-changed"] if breaks else [])


def test_text_has_no_direction(check_one):
    assert "only a number or a list" in check_one({"type": "string", "x-stored": "grows"}, '"a"').err


def test_a_removed_structure_is_told_with_what_the_game_does_and_what_a_new_version_costs(diff):
    edit("structures.json", lambda document: document["structures"].pop(0))
    [finding] = diff().json["findings"]
    assert "relic" in finding["note"] and "cost every player their save" in finding["help"]


def test_a_new_gate_breach_fails_the_diff_and_an_old_one_does_not(diff):
    set_value("data/enemies.json", "/enemies/2/maxHp", 127)
    result = diff()
    assert (result.code, [found["rule"] for found in result.json["newBreaches"]]) == (1, ["too-many-hits"])
    assert all("give it 120 HP or less" in diff(format=format).out for format in ("text", "markdown", "html"))
    set_value("old/enemies.json", "/enemies/2/maxHp", 126)
    assert diff().code == 0
