"""No command loses a file."""

import os
from pathlib import Path

import pytest
from helpers import fields, posix_only, write, write_game

from validator.engine.model.errors import ToolError
from validator.project import replacing
from validator.project.setup import Choices, Setup, find_settings
from validator.project.writing import FileChange, write_together


@pytest.fixture
def game():
    rules = "@rule(stage='main')\ndef none(game):\n    yield from ()"
    write_game({"**/*.json": fields(count={"type": "integer"}, other={"$ref": "../common.json"})}, rules=rules)
    write(".", {"data/a.json": '{"count": "5"}', "common.json": {}, "elsewhere/b.json": {}, "linked/c.json": {}})
    write(".", {"schemas/cases/some.json": [], "snapshots/accepted.json": {"format": 1, "accepted": []}})


each_command = pytest.mark.parametrize("command", ["check", "ci", "diff data data", "explain"])


def assert_refused(gamedata, command, target):
    before = Path(target).read_bytes()
    assert (gamedata(*command.split(), "--output", target).code, Path(target).read_bytes()) == (2, before)


@each_command
@pytest.mark.parametrize(
    "target",
    [
        *("schemas/0.json", "schemas/contract.toml", "schemas/rules.py", "schemas/cases/some.json", "common.json"),
        *("gamedata.toml", "snapshots/accepted.json", "data/a.json"),
    ],
)
def test_output_never_replaces_an_input(gamedata, game, command, target):
    assert_refused(gamedata, command, target)
    if os.path.exists(target.upper()):  # on Windows and macOS
        assert_refused(gamedata, command, target.upper())


@posix_only
@each_command
@pytest.mark.parametrize("target", ["elsewhere/b.json", "linked/c.json", "hard.json", "soft.json"])
def test_nor_an_input_by_way_of_a_link(gamedata, game, command, target):
    os.symlink("../elsewhere/b.json", "data/b.json")
    os.symlink("../linked", "data/more")
    os.link("data/a.json", "hard.json")
    os.symlink("schemas/0.json", "soft.json")
    assert_refused(gamedata, command, target)


def test_a_report_may_be_written_again(gamedata, game):
    assert [gamedata("check", "--format", "json", "--output", "report.json").code for _ in range(2)] == [1, 1]


def test_a_read_only_file_is_left_alone(gamedata, game):
    os.chmod("data/a.json", 0o444)
    result = gamedata("check", "--fix")
    assert result.code == 1 and "read-only" in result.err
    assert (Path("data/a.json").read_text(), os.listdir("data")) == ('{"count": "5"}', ["a.json"])


def test_a_file_that_a_scanner_holds_for_a_moment_is_written(monkeypatch):
    write(".", {"a": "old"})
    with open("a") as held:
        monkeypatch.setattr(replacing.time, "sleep", lambda _: held.close())
        replacing.write_atomically("a", b"new")
    assert (Path("a").read_text(), os.listdir()) == ("new", ["a"])


def test_a_file_that_another_program_keeps_open(gamedata, game):
    with open("data/a.json"):
        result = gamedata("check", "--fix")
    assert os.listdir("data") == ["a.json"]
    if os.name == "nt":
        assert result.code == 2 and "may have it open: close it there" in result.err
    assert Path("data/a.json").read_text() == ('{"count": "5"}' if os.name == "nt" else '{"count": 5}')


@posix_only
def test_a_hard_link_stays_one(gamedata, game):
    os.link("data/a.json", "twin.json")
    assert gamedata("check", "--fix").code == 0
    assert Path("twin.json").read_text() == '{"count": 5}' and os.path.samefile("twin.json", "data/a.json")


@posix_only
def test_a_file_keeps_its_owner(gamedata, game):
    owner = (1234, 1234) if os.geteuid() == 0 else (os.geteuid(), os.getgroups()[-1])
    os.chown("data/a.json", *owner)
    assert gamedata("check", "--fix").code == 0
    assert (os.stat("data/a.json").st_uid, os.stat("data/a.json").st_gid) == owner


def test_a_failure_midway_leaves_every_file_as_it_was(monkeypatch):
    def replace_all_but_the_last(source, target, replace=os.replace):
        if target.endswith("c"):
            raise OSError(28, "No space left on device")
        replace(source, target)

    write(".", {"a": "old", "b": "old", "c": "old"})
    monkeypatch.setattr(os, "replace", replace_all_but_the_last)
    changes = [("a", b"old", b"new"), ("b", b"old", None), ("d", None, b"new"), ("c", b"old", b"new")]
    with pytest.raises(ToolError, match="c cannot be written: No space"):
        write_together([FileChange(*change) for change in changes], Setup(Choices(), find_settings()))
    assert {path.name: path.read_text() for path in Path().iterdir()} == dict.fromkeys("abc", "old")
