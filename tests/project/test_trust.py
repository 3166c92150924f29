import os
import select
import subprocess
from pathlib import Path

import pytest
from helpers import BIN, in_terminal, posix_only, spawn, write, write_game

from validator.project.trust import answers_file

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


@pytest.mark.parametrize(
    "command", ["check", "ci", "test", "diff data data", "accept --reason x", "check --contract ./schemas/"]
)
def test_a_no_holds_without_a_terminal(gamedata, command):
    gamedata("trust", "--revoke")
    result = gamedata(*command.split())
    assert "not trusted" in result.out + result.err and not Path("ran").exists()


def test_a_no_is_not_about_another_folder_or_boot(gamedata):
    gamedata("trust", "--revoke")
    assert spawn("gamedata-boot", "data", "--contract", "schemas").code == 0 and Path("ran").exists()
    Path("schemas").rename("other")
    assert gamedata("ci", "--contract", "other", "--update-snapshot").code == 0


def asked_with_piped_output(typed, ci):
    """What the terminal shows, when it is only the input."""
    import pty

    main, side = pty.openpty()
    os.write(main, typed)
    done = subprocess.run([BIN / "gamedata", "check"], stdin=side, capture_output=True, env=os.environ | {"CI": ci})
    shown = b""
    while select.select([main], [], [], 0.2)[0]:
        shown += os.read(main, 65536)
    os.close(main)
    os.close(side)
    assert b"Do you trust it" not in done.stdout + done.stderr
    return b"Do you trust it" in shown


@pytest.mark.parametrize(("typed", "runs"), [(b"y\n", True), (b"n\n", False), (b"\n", False)])
def test_a_person_is_asked_though_both_streams_are_piped(typed, runs):
    assert asked_with_piped_output(typed, ci="")
    assert Path("ran").exists() == runs


def test_ci_is_not_asked_though_its_input_is_a_terminal():
    assert not asked_with_piped_output(b"n\n", ci="true")
    assert Path("ran").exists()


@pytest.mark.parametrize("damage", ["", '{"a": fal', "[]", '{"a": "no"}'])
@pytest.mark.parametrize("command", ["check", "check --contract schemas", "trust"])
def test_damaged_answers_run_nothing_and_are_not_overwritten(gamedata, damage, command):
    gamedata("trust", "--revoke")
    answers_file().write_text(damage)
    result = gamedata(*command.split())
    assert result.code == 2 and "trust.json" in result.err
    assert not Path("ran").exists() and answers_file().read_text() == damage


def test_with_no_home_folder_a_check_runs_and_no_answer_is_kept(gamedata, monkeypatch):
    monkeypatch.delenv("XDG_CONFIG_HOME")
    monkeypatch.setenv("HOME", "here")
    refused = gamedata("trust")
    assert refused.code == 2 and "no home folder" in refused.err and not Path("here").exists()
    assert gamedata("check").code == 0
