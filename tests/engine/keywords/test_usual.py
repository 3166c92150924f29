import json
from pathlib import Path

import pytest
from helpers import fields, write, write_game


def usual(low, high, unit=None, **more):
    return fields(n={"type": "number", "x-usual": [low, high]} | ({"x-unit": unit} if unit else {}) | more)


def test_the_ends_are_usual_and_beyond_them_is_a_warning(check_one):
    result = check_one({"items": {"x-usual": [1, 5]}}, [1, 5, 0.9, 6, "text", None])
    assert result.code == 0
    assert result.labels == ["unusual-value a.json#/2", "unusual-value a.json#/3"]


@pytest.mark.parametrize(
    ("schema", "value", "advice"),
    [
        (usual(0.05, 1, "s"), 180, "if you meant 180 ms, write 0.18"),
        (usual(120, 3600, "s"), 20, "if you meant 20 minutes, write 1200"),
        (usual(100, 3000, "ms"), 0.45, "if you meant 0.45 seconds, write 450"),
        (usual(0, 1), 25, "if you meant 25 percent, write 0.25"),
        (usual(5, 100, "%"), 0.25, "write 25"),
        (usual(0.001, 1, "s"), 1.5, "look for a slip"),
        (usual(0.05, 1, "s"), 10**30, "look for a slip"),
        (usual(0, 5, "s", type="integer"), 1500, "look for a slip"),
        (usual(0, 0.05, "s", minimum=0, maximum=0.08), 40, "if you meant 40 ms, write 0.04"),
    ],
)
def test_the_hint_names_another_unit_only_where_that_gives_a_good_value(check_one, schema, value, advice):
    [finding] = check_one(schema, {"n": value}).json["findings"]
    assert advice in finding["help"]


def test_a_guess_is_never_applied_by_fix(gamedata):
    write_game({"a.json": usual(0.05, 1, "s")})
    write("data", {"a.json": {"n": 180}})
    assert "Nothing was fixed" in gamedata("check", "--fix").err
    assert json.loads(Path("data/a.json").read_bytes()) == {"n": 180}


def test_a_rule_that_points_at_the_same_value_says_it_better(report):
    rules = '@rule(stage="main")\ndef too_long(game):\n    yield Problem(game["a.json"]["n"], "too long")\n'
    write_game({"a.json": usual(0, 1)}, rules=rules)
    write("data", {"a.json": {"n": 180}})
    assert report().rules == ["too-long"]


@pytest.mark.parametrize("schema", [{"x-usual": [2, 1]}, {"x-usual": 5}, {"x-usual": [1, 2], "type": "string"}])
def test_a_range_that_cannot_work_is_a_broken_contract(check_one, schema):
    result = check_one(schema, 1)
    assert result.code == 2 and "a.schema.json" in result.err
