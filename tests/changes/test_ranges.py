"""A number's range, as `gamedata show` gives it."""

import itertools
import textwrap
from types import SimpleNamespace

import pytest
from helpers import fields, id_of, rows, set_value, write, write_game

from validator.project.project import Project

BULWARK = "enemies[bulwark].maxHp"


def one_number(value, schema, forbidden):
    rules = f'''
        @rule(stage="main")
        def forbidden(game):
            """A value that the game cannot take."""
            number = game["a.json"]["n"]
            n = number.value
            if {forbidden}:
                yield Problem(number, "not this one")
    '''
    write_game({"a.json": fields(n=schema)}, rules=textwrap.dedent(rules))
    write("data", {"a.json": {"n": value}})


def ends(row):
    return [end and (end["value"], end["rule"]) for end in row["range"].values()]


@pytest.mark.parametrize("place", [BULWARK, "baseDamage", "enemies[rusher].attacks[lunge].telegraphMs"])
def test_ci_turns_at_each_end(repository, gamedata, report, place):
    found = report(f"show {place}").json[0]["range"]
    for end, step in ((found["low"], -1), (found["high"], 1)):
        gamedata("edit", "set", place, end["value"], "--force")
        assert gamedata("ci").code == 0
        gamedata("edit", "set", place, end["value"] + step, "--force")
        beyond = gamedata("ci")
        assert beyond.code == 1 and end["rule"] in beyond.out


def test_how_it_reads(repository, gamedata, snapshot):
    shown = [gamedata("show", place).out for place in (BULWARK, "items[plank].maxStack")]
    gamedata("edit", "set", BULWARK, "5000")
    assert "\n".join([*shown, gamedata("show", BULWARK).out]).replace("\\", "/") == snapshot


@pytest.mark.parametrize(
    ("value", "schema", "forbidden", "expected"),
    [
        (7, {"type": "integer"}, "False", [None, None]),
        (7, {}, "n < -3 or n > 123456789", [(-3, "forbidden"), (123456789, "forbidden")]),
        (-7, {"type": "integer", "maximum": 2**40}, "False", [None, (2**40, "out-of-range")]),
        (100, {"type": "integer", "minimum": 1}, "n in (83, 137)", [(84, "forbidden"), (136, "forbidden")]),
        (4, {"type": "integer"}, "n % 2", [(4, "forbidden"), (4, "forbidden")]),
        (20, {"multipleOf": 5, "minimum": 3}, "n > 44", [(5, "out-of-range"), (40, "forbidden")]),
        (0.25, {"exclusiveMinimum": 0}, "n * 3 > 2", [(0.001, "out-of-range"), (0.666, "forbidden")]),
        (0.123456, {"minimum": 0.1234}, "n > 0.1235", [(0.123456, "out-of-range"), (0.123456, "forbidden")]),
        (0, {"type": "number", "minimum": 0}, "n > 2.5", [(0, "out-of-range"), (2.5, "forbidden")]),
        (50, {"type": "integer"}, "100 / n > 1000", [(1, "forbidden"), None]),
        (4, {"enum": [1, 2, 4, 8, 16]}, "n > 8", [(1, "not-allowed"), (8, "forbidden")]),
        (0.5, {"enum": [1, "auto", 0.25, 0.5]}, "False", [(0.25, "not-allowed"), (1, "not-allowed")]),
        (6, {"type": "integer", "multipleOf": 1.5}, "n > 20", [None, (18, "forbidden")]),
        (5.5, {"minimum": -3.4e38, "maximum": 3.4e38}, "False", [(-3.4e38, "out-of-range"), (3.4e38, "out-of-range")]),
        (5, {"type": "number", "maximum": 1e308}, "False", [None, (1e308, "out-of-range")]),
        (1.7e308, {}, "n < 1e308", [(1e308, "forbidden"), None]),
    ],
)
def test_any_contract(report, value, schema, forbidden, expected):
    one_number(value, schema, forbidden)
    assert ends(report("show n").json[0]) == expected


def test_each_end_says_what_happens_beyond_it(repository, report):
    beyond = report("show enemies[rusher].attacks[lunge].telegraphMs").json[0]["beyond"]
    assert [end["effect"] for end in beyond.values()] == ["stops-boot", "warning"]
    assert report("show baseDamage").json[0]["beyond"]["low"]["entry"] == "bulwark"


def test_an_accepted_warning_holds_its_value(repository, report):
    assert ends(report("show enemies[bulwark].attacks[slam].damage").json[0]) == [(30, "outside-band")] * 2


@pytest.mark.parametrize(("value", "nearest"), [(126, 120), (5000, 120), (3, 50), (0, 50), (-40, 50)])
def test_the_nearest_value_that_clears_a_finding(repository, gamedata, report, value, nearest):
    gamedata("edit", "set", BULWARK, value, "--force")
    [row] = report(f"show {BULWARK}").json
    assert row["range"] is None and row["nearest"] == {"value": nearest, "passes": True}


def test_the_nearest_value_clears_what_it_causes_elsewhere(repository, gamedata, report):
    gamedata("edit", "set", "baseDamage", "5")
    assert report("show baseDamage").json[0]["nearest"] == {"value": 10, "passes": True}


@pytest.mark.parametrize(
    ("value", "schema", "nearest"),
    [(5.4, {"type": "integer"}, "5"), (100, {"enum": [1, 8, 160]}, "160"), (-9, {"enum": [1, 8]}, "1")],
)
def test_the_nearest_value_is_one_that_the_schema_takes(gamedata, value, schema, nearest):
    one_number(value, schema, "False")
    assert f"clears it is {nearest}," in gamedata("show", "n").out


def test_it_says_when_ci_has_no_snapshot(gamedata):
    one_number(5, {"type": "integer"}, "False")
    assert gamedata("ci").code == 1 and "needs a snapshot" in gamedata("show", "n").out
    gamedata("ci", "--update-snapshot")
    assert "snapshot" not in gamedata("show", "n").out


def test_known_errors_are_not_called_gates(gamedata, report):
    one_number(0, {"type": "integer", "minimum": 1}, 'n > game["a.json"]["m"].value')
    write("data", {"a.json": {"n": 0, "m": 5}})
    gamedata("accept", "--errors", "--reason", "old")
    assert "the known error on `n` is fixed" in gamedata("show", "n").out
    assert report("show a.json:m").json[0]["beyond"]["high"]["effect"] == "unchecked"


def test_an_id_has_no_range(report):
    one_number(5, {"type": "integer", "x-id": "things"}, "False")
    assert "range" not in report("show a.json:n").json[0]


def test_no_value_clears_it(gamedata):
    one_number(5, {"type": "integer"}, "True")
    assert "tried clears that" in gamedata("show", "n").out


def test_no_range_is_claimed_while_checks_do_not_run(repository, gamedata, report):
    set_value("data/tide.json", "/surprise", 1)
    assert report(f"show {BULWARK}").json[0]["range"] is None
    assert "an error elsewhere" in gamedata("show", BULWARK).out


def test_a_new_warning_elsewhere_is_named(repository, gamedata):
    gamedata("edit", "set", "dashDuration", "2")
    assert "CI fails already, for something else. Nothing new fails from 50 to 120" in gamedata("show", BULWARK).out


def test_a_parent_s_number_is_limited_by_its_child_and_not_the_other_way(report):
    rules = '''
@rule(stage="main")
def too_fast(game):
    """It outruns its size."""
    for mob in game.entries("mobs"):
        if mob["speed"].value > mob["size"].value:
            yield Problem(mob["id"], "too fast")
'''
    number = {"type": "integer"}
    schema = rows(id=id_of("mobs"), speed=number, size=number)
    write_game({"a.json": schema}, '[tables.mobs]\ninherit = "like"', rules)
    mobs = [{"id": "rat", "speed": 2, "size": 5}, {"id": "mouse", "like": "rat", "size": 3}]
    write("data", {"a.json": [*mobs, {"id": "dog", "like": "rat", "size": 9}]})
    assert ends(report("show mobs[rat].speed").json[0]) == [None, (3, "too-fast")]
    assert ends(report("show mobs[dog].speed").json[0]) == [None, (9, "too-fast")]


def test_large_data_gets_few_tries(report):
    one_number(100, {"type": "integer", "minimum": 1}, "n > 700")
    write("data", {"a.json": {"n": 100, "rest": "x" * 500_000}})
    [row] = report("show n").json
    assert ends(row) == [(1, "out-of-range"), (700, "forbidden")] and row["tries"] < 30


@pytest.mark.parametrize(("limit", "expected"), [(5000, (5000, "forbidden")), (10**9, None)])
def test_slow_tries_end_a_search_only_far_from_the_value(report, monkeypatch, limit, expected):
    seconds = (10**power for power in itertools.count())  # each try is far slower than the last
    monkeypatch.setattr("validator.changes.ranges.search.time", SimpleNamespace(process_time=lambda: next(seconds)))
    one_number(100, {"type": "integer", "minimum": 1}, f"n > {limit}")
    assert ends(report("show n").json[0]) == [(1, "out-of-range"), expected]


@pytest.mark.parametrize(
    ("outer", "own", "saves"),
    [
        (False, {"x-stored": "grows"}, "survive only if it grows"),
        (True, {"x-stored": "grows"}, "depend on it as it is"),
        ("grows", {}, "depend on it as it is"),
        (False, {"x-stored": "grows", "allOf": [{"x-stored": "shrinks"}]}, "depend on it as it is"),
        (False, {"x-stored": False, "allOf": [{"x-stored": True}]}, "depend on it as it is"),
    ],
)
def test_the_range_and_the_gate_agree_on_saves_in_a_nested_entry(gamedata, outer, own, saves):
    moves = rows(id=id_of("moves"), n={"type": "integer"} | own) | {"x-stored": outer}
    write_game({"a.json": rows(id=id_of("mobs"), moves=moves)})
    for folder, number in (("data", 5), ("raised", 6)):
        write(folder, {"a.json": [{"id": "rat", "moves": [{"id": "bite", "n": number}]}]})
    assert saves in gamedata("show", "moves[bite].n").out
    assert ("stored-value-changed" in gamedata("diff", "data", "raised").out) == ("as it is" in saves)


def test_todays_data_is_validated_once(report, monkeypatch):
    calls, validate = [], Project.validate
    monkeypatch.setattr(Project, "validate", lambda *given, **named: calls.append(1) or validate(*given, **named))
    one_number(4, {"enum": [2, 4, 8]}, "False")
    assert report("show n").json[0]["tries"] + 1 == len(calls)


def test_the_nearest_value_is_the_same_with_an_overrides_folder(report):
    one_number(100, {"type": "integer", "x-usual": [1, 8]}, "False")
    write("mine", {"readme.txt": ""})
    assert report("show n --overrides mine").json[0]["nearest"]["value"] == 8
