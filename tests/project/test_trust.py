from pathlib import Path

import pytest
from helpers import in_terminal, posix_only, spawn, write, write_game

pytestmark = posix_only


@pytest.fixture(autouse=True)
def downloaded():
    write_game({"a.json": {}}, rules="open('ran', 'w')\n@rule(stage='main')\ndef my_rule(game):\n    yield from ()")
    write("data", {"a.json": {}})


@pytest.mark.parametrize(
    "command", ["check", "check --fix", "ci", "explain", "test", "diff data data", "accept --reason x"]
)
def test_no_command_runs_the_python_after_a_no(command):
    shown = in_terminal(command.split(), typed=b"n\n", NO_COLOR="1", COLUMNS="200")
    assert "Do you trust it" in shown and "not trusted" in shown and "The game boots" not in shown
    assert not Path("ran").exists()


def test_the_question_is_asked_once():
    assert "Do you trust it" in in_terminal(["check"], typed=b"\n")
    assert "Not checked: my-rule" in in_terminal(["check"], typed=b"no\n", NO_COLOR="1")
    assert "Do you trust it" not in in_terminal(["check"]) and not Path("ran").exists()
    spawn("gamedata", "trust")
    assert "The game boots" in in_terminal(["check"]) and Path("ran").exists()


def test_a_yes_holds_for_that_folder_only():
    assert "The game boots" in in_terminal(["check"], typed=b"y\n")
    assert "Do you trust it" not in in_terminal(["check"])
    Path("schemas").rename("other")
    write(".", {"gamedata.toml": 'data = "data"\ncontract = "other"'})
    assert "Do you trust it" in in_terminal(["check"], typed=b"\n")


def test_a_script_and_a_named_contract_are_not_asked():
    assert spawn("gamedata", "check").code == 0
    assert "The game boots" in in_terminal(["check", "--contract", "schemas"])
