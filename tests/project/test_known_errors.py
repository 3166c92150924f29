import json
from pathlib import Path

import pytest
from helpers import commit, git, id_of, ref, rows, set_value, spawn, write, write_game

RULES = """
@rule(stage="main")
def too_dear(game):
    for item in game.entries("items"):
        if item["price"].value > 99:
            yield Problem(item["price"], "too dear")
"""
IN_ALL = """
@rule(stage="main")
def too_dear_in_all(game):
    if sum(item["price"].value for item in game["a.json"]) > 999:
        yield Problem(game["a.json"], "too dear in all")
"""
ITEMS = rows("price", "name", id=id_of("items"), price={"type": "integer"}, parts={"items": ref("items", acyclic=True)})
AXE, NET = {"id": "axe", "name": "Axe", "price": "lots"}, {"id": "net", "name": "Net", "price": 5}
BOW = {"id": "bow", "name": "Bow", "price": 5, "parts": ["gone"]}


@pytest.fixture
def legacy(gamedata):
    def start(*items, rules=RULES, **other_files):
        write_game({"*.json": ITEMS}, 'saved-tables = ["items"]', rules)
        write(
            "data",
            {"a.json": list(items or (AXE, BOW, NET))} | {f"{name}.json": text for name, text in other_files.items()},
        )
        accepted = gamedata("accept", "--errors", "--reason", "from before the gate")
        assert accepted.code == 0, accepted.err
        git("init", "--quiet", "--initial-branch", "main")
        commit()

    return start


def test_known_errors_pass_take_one_line_and_block_nothing(legacy, gamedata, report):
    legacy()
    shown = gamedata("check")
    assert (shown.code, gamedata("ci", "--base", "main").code) == (0, 0)
    assert "2 known errors" in shown.out and "lots" not in shown.out and "will not boot" not in shown.out
    document = report().json
    assert [(found["accepted"], found["reason"]) for found in document["findings"]] == [
        (True, "from before the gate")
    ] * 2
    assert (document["entriesLeftOut"], document["stages"][0]["status"]) == (1, "passed")
    set_value("data/a.json", "/2/price", 500)
    assert report().places == ["too-dear data/a.json#/2/price"]


@pytest.mark.parametrize("format", ["github", "junit", "sarif", "gitlab"])
def test_no_platform_takes_a_known_error_for_a_failure(legacy, gamedata, format):
    legacy()
    shown = gamedata("ci", "--format", format).out
    assert not any(word in shown for word in ("::error", "<failure", '"ruleId"', "blocker"))


def test_an_error_is_the_same_one_after_lines_elements_and_entries_move(legacy, gamedata):
    loop = [NET | {"id": one, "parts": [other]} for one, other in ("ab", "bc", "ca")]
    legacy(AXE, BOW, NET, *loop, {"price": 1}, broken='[\n{"a": oops}]', rules="")
    write(
        "data",
        {
            "a.json": [{"name": "", "price": 1}, {"price": 1}, *reversed(loop), NET],
            "broken.json": '\n\n[\n{"a": oops}]',
        },
    )
    write("data", {"b.json": [BOW | {"parts": ["net", "gone"]}, AXE]})
    assert gamedata("ci").code == 0


@pytest.mark.parametrize(
    ("pointer", "value", "rule"),
    [
        ("/1/parts", ["gone", "gone"], "unknown-id"),
        ("/1/parts", ["lost"], "unknown-id"),
        ("/2/parts", ["gone"], "unknown-id"),
        ("/0/price", "more", "wrong-type"),
        ("/3", {"id": "map", "name": "Map"}, "missing-key"),
    ],
)
def test_an_error_like_a_known_one_is_new_and_updating_does_not_clear_it(
    legacy, report, gamedata, pointer, value, rule
):
    legacy(AXE, BOW, NET, {"id": "map", "price": 1})
    set_value("data/a.json", pointer, value)
    gamedata("ci", "--update-snapshot")
    assert gamedata("accept", "--reason", "no errors, though").code == 1
    assert report("ci").rules == [rule]


def test_a_fixed_error_fails_until_it_is_removed_and_then_cannot_come_back(legacy, report, gamedata):
    legacy(AXE, NET)
    assert json.loads(Path("snapshots/warnings.json").read_bytes())["format"] == 3
    write("data", {"a.json": [AXE | {"price": 1}, NET]})
    assert report("ci").rules == ["error-resolved"] and "CI will fail" in gamedata("check").out
    assert gamedata("ci", "--update-snapshot").code == 0
    assert json.loads(Path("snapshots/warnings.json").read_bytes()) == {"format": 1, "warnings": []}
    write("data", {"a.json": [AXE, NET]})
    assert report("ci").rules == ["wrong-type"]


def test_a_rule_that_a_known_error_stops_is_listed_and_may_not_join_that_list_unannounced(legacy, report, gamedata):
    legacy()
    write("schemas", {"rules.py": f"from validator.rules import *\n{RULES}{IN_ALL}"})
    assert [gap["rule"] for gap in report().json["notChecked"]] == ["too-dear", "too-dear-in-all"]
    gamedata("ci", "--update-snapshot")
    assert report("ci").places == ["check-lost data/a.json#/0", "check-lost schemas/contract.toml#"]
    assert gamedata("accept", "--reason", "until the axe has a price").code == 0
    set_value("data/a.json", "/0/price", 1)
    assert report("ci").rules == ["error-resolved"]


def test_a_rule_that_crashes_on_good_data_is_still_no_verdict(legacy, gamedata):
    legacy()
    write("schemas", {"rules.py": f"from validator.rules import *\n{RULES.replace('.value', '.valeu')}"})
    assert gamedata("check").code == 2


def test_the_save_gate_works_beside_known_errors(legacy, report):
    legacy(broken="[")
    assert report("ci --base main").code == 0
    write("data", {"a.json": [AXE, BOW]})
    assert report("ci --base main").rules == ["removed-id"]


def test_boot_knows_no_known_errors(legacy):
    legacy()
    assert spawn("gamedata-boot", "data", "--contract", "schemas").code == 1


def test_only_a_game_that_halts_is_told_that_it_will_not_boot(repository, gamedata):
    set_value("data/movement.json", "/moveSpeed", 70)
    refused = gamedata("accept", "--errors", "--reason", "later")
    assert refused.code == 2 and "none can be accepted" in refused.err
    known = {"rule": "out-of-range", "file": "movement.json", "subject": "moveSpeed", "value": 70}
    write("snapshots", {"warnings.json": {"format": 2, "warnings": [], "errors": [known]}})
    assert gamedata("ci").code == 1 and "The game will not boot" in gamedata("check").out


def test_check_says_that_ci_fails_while_there_is_no_snapshot(gamedata):
    write_game({"a.json": ITEMS})
    write("data", {"a.json": [NET]})
    shown = gamedata("check")
    assert shown.code == 0 and "`gamedata ci` fails until" in shown.out and gamedata("ci").code == 1
    assert "gamedata ci --update-snapshot" in shown.out and gamedata("ci", "--update-snapshot").code == 0
    assert "snapshot" not in gamedata("check").out
