"""Today's Python stands in for a revision's only where the two are the same."""

import pytest
from helpers import commit, git, id_of, replace, rows, write, write_game

from validator.engine.contract.load import load_contract
from validator.engine.files.disk import DISK
from validator.features.ci.diff.old_python import python_files, with_todays_python

PACKAGE = {
    "joining.py": '''
from validator.rules import combine as joins
from .numbers import BONUS
from . import tables

def add(a, b):
    return a + b + BONUS + tables.EXTRA["hp"]

@joins(table="mobs")
def join(parent, child):
    """Adds."""
    return {"hp": add(parent["hp"].value, child["hp"].value)}
''',
    "numbers.py": "from .deep import *\nBONUS = BASE + 1\nLIMIT = 500\n",
    "deep.py": "BASE = 7\nSPARE = 9\n",
    "tables.py": 'EXTRA = {"hp": 2}\n',
    "checks.py": '''
from validator.rules import Measurement, gate
from .numbers import LIMIT
BONUS = 40

@gate(stage="main")
def too_tough(game):
    """Too tough."""
    for mob in game.entries("mobs"):
        yield Measurement(mob["hp"], mob["hp"].value, LIMIT)
''',
}


def stand_in(then):
    today = load_contract("schemas")
    own = load_contract("schemas", history=DISK)
    found = with_todays_python(own, then, today, python_files("schemas/rules", DISK))
    return bool(found.contract.combiners["mobs"].function), found.changed_rules


@pytest.fixture
def then():
    write_game({"a.json": rows(id=id_of("mobs"))}, 'rules = "rules"\n[tables.mobs]\ninherit = "like"')
    write("schemas/rules", PACKAGE)
    return python_files("schemas/rules", DISK)


@pytest.mark.parametrize(
    ("file", "old", "new", "is_combined", "changed_rules"),
    [
        ("joining.py", '"""Adds."""', '"""Sums."""  # both', True, []),
        ("joining.py", "def join(", "def sums(", True, []),
        ("checks.py", "Measurement, gate", "Measurement, gate, rule", True, []),
        ("checks.py", "BONUS = 40", "BONUS = 41", True, []),
        ("deep.py", "SPARE = 9", "SPARE = 8", True, []),
        ("numbers.py", "500", "600", True, ["too-tough"]),
        ("checks.py", 'stage="main"', 'stage="main", bound="min"', True, ["too-tough"]),
        ("joining.py", "a + b", "a - b", False, []),
        ("deep.py", "BASE = 7", "BASE = 8", False, []),
        ("tables.py", "2", "3", False, []),
        ("checks.py", "BONUS = 40", 'from .tables import EXTRA\nEXTRA["hp"] = 5', False, ["too-tough"]),
        ("joining.py", '@joins(table="mobs")', "", False, []),
    ],
)
def test_what_counts_as_a_change(then, file, old, new, is_combined, changed_rules):
    replace(f"schemas/rules/{file}", old, new)
    assert stand_in(then) == (is_combined, changed_rules)


def test_python_that_cannot_be_parsed_may_have_held_anything(then):
    assert stand_in(then | {"joining.py": b"def ("}) == (False, ["joining.py"])


def test_a_combine_that_a_loop_declares(then):
    replace("schemas/rules/joining.py", '@joins(table="mobs")', "")
    write("schemas/rules", {"loop.py": "from .joining import *\nfor name in ['mobs']:\n    joins(table=name)(join)"})
    then = python_files("schemas/rules", DISK)
    replace("schemas/rules/checks.py", ".value, LIMIT", ".value * 2, LIMIT")
    assert stand_in(then) == (True, ["too-tough"])
    replace("schemas/rules/joining.py", "a + b", "a - b")
    assert not stand_in(then)[0]


@pytest.mark.parametrize(
    ("file", "on_import", "limit"),
    [
        ("schemas/limit.txt", "", 'int(Path("schemas", "limit.txt").read_text())'),
        ("design/hp.txt", 'LIMIT = int(open("./design/hp.txt").read())', "LIMIT"),
        ("schemas/limits/hp.txt", "", 'int(next(Path("schemas", "limits").iterdir()).read_text())'),
    ],
)
def test_a_file_that_a_rule_opens_is_a_part_of_it(gamedata, file, on_import, limit):
    rules = f"""
from pathlib import Path
{on_import}

@gate(stage="main")
def too_tough(game):
    yield Measurement(game["a.json"], game["a.json"]["hp"], {limit})

@gate(stage="main")
def too_fast(game):
    yield Measurement(game["a.json"], 1, 2)
"""
    write_game({"a.json": {}}, rules=rules)
    write(".", {"data/a.json": {"hp": 50}, file: "100"})
    git("init", "--quiet", "--initial-branch", "main")
    commit()
    write("data", {"a.json": {"hp": 60}})
    assert "too-tough` finds" not in gamedata("diff", "main").out
    write(".", {file: "10"})
    changed = gamedata("diff", "main")
    assert changed.code == 1 and "too-tough` finds" in changed.out and "too-fast" not in changed.out
