"""The Python interface."""

import os
import re
from pathlib import Path

import pytest
from helpers import ROOT, commit, fields, git, id_of, replace, rows, set_value, write, write_game

from validator.api import ToolError, open_project

RULES = """
open({marker!r}, "w").close()
print("loaded")

@rule(stage="main", severity=Severity.WARNING)
def named(game):
    from . import words
    print("ran")
    for entry in game.entries("mobs"):
        yield Problem(entry, words.WORD)
"""


def game_with_python(name, monkeypatch):
    os.mkdir(name)
    with monkeypatch.context() as patch:
        patch.chdir(name)
        write_game({"a.json": rows(id=id_of("mobs"))}, 'rules = "rules"')
        rules = "from validator.rules import *\n" + RULES.format(marker=os.path.abspath("ran"))
        write(".", {"data/a.json": [{"id": name}], "schemas/rules/some.py": rules})
        write(".", {"schemas/rules/words.py": f"WORD = {name!r}"})
    return name


def test_the_manual_s_example(repository, capfd):
    replace("data/enemies.json", '"maxHp": 110', '"maxHp": 121')
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/programmers/api.md").read_text(encoding="utf-8"), re.S)
    exec(example.replace("path/to/game", "."))
    assert capfd.readouterr() == ("".join(re.findall(r"^# (.*\n)", example, re.M)), "")


def test_it_reports_what_the_command_does_from_any_folder(repository, report, tmp_path_factory, monkeypatch):
    set_value("data/combat.json", "/dashDuration", 180)
    write("over", {"tide.json": Path("data/tide.json").read_text().replace("{", '{"odd": 1,', 1)})
    project, overridden = open_project("data"), open_project(Path(), overrides="over")
    expected = [report(line) for line in ("check", "check --overrides over", "diff main")]
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    write(".", {"main/a.json": {}, "over/a.json": {}, "gamedata.toml": "broken ="})
    for result, command in zip((project.check(), overridden.check()), expected, strict=False):
        assert result.passed == (command.code == 0) and result.data_hash == command.json["dataHash"]
        assert [(f.rule, f.line, f.accepted, f.message) for f in result.findings] == [
            (f["rule"], f["line"], f["accepted"], f["message"]) for f in command.json["findings"]
        ]
    changes = [(change["subject"], change["old"], change["new"]) for change in expected[2].json["changes"]]
    assert [(change.subject, change.old, change.new) for change in project.diff("main").changes] == changes != []


def test_a_revision_is_the_project_s_even_from_inside_its_submodule(monkeypatch):
    write_game({"a.json": fields()})
    for folder in ("data", "."):
        write("data", {"a.json": {"hp": 1}})
        git("init", "--quiet", cwd=folder)
        commit(cwd=folder)
    git("tag", "shipped")
    write("data", {"a.json": {"hp": 2}})
    project = open_project(".")
    monkeypatch.chdir("data")
    assert [(change.old, change.new) for change in project.diff("shipped").changes] == [(1, 2)]


def test_each_call_sees_the_files_as_they_are_and_returns_copies():
    write_game({"*.json": rows(id=id_of("mobs"))}, '[mods]\n[tables.mobs]\ninherit = "parent"')
    write(".", {"data/a.json": [{"id": "rat", "tags": ["a"]}], "mod/m.json": [{"id": "elf", "parent": "rat"}]})
    project = open_project(".", mods=["mod"])
    table = project.table("mobs")
    table["rat"]["tags"].append("spoilt")
    assert table["elf"]["tags"] == project.table("mobs")["rat"]["tags"] == ["a"]
    replace("data/a.json", '"a"', '"b"')
    assert project.table("mobs")["elf"]["tags"] == ["b"]


def test_untrusted_python_is_not_run_and_nothing_passes(monkeypatch, gamedata):
    result = open_project(game_with_python("one", monkeypatch)).check()
    assert (result.passed, [finding.rule for finding in result.findings]) == (False, ["untrusted-contract"])
    assert not Path("one/ran").exists()
    monkeypatch.chdir("one")
    gamedata("trust")
    assert open_project(".").check().passed and Path("ran").exists()


def test_a_no_holds_against_a_scripts_trust(monkeypatch, gamedata):
    monkeypatch.chdir(game_with_python("one", monkeypatch))
    gamedata("trust", "--revoke")
    assert not open_project(".", trust=True).check().passed and not Path("ran").exists()


def test_two_contracts_with_modules_of_one_name_print_nothing_and_keep_apart(monkeypatch, capfd):
    monkeypatch.setattr("validator.project.overlay._CLOCK_TICK_NS", 0)  # so that a contract is kept between calls
    one, two = (open_project(game_with_python(name, monkeypatch), trust=True) for name in ("one", "two"))
    assert [project.check().findings[0].message for project in (one, two, one, one)] == ["one", "two", "one", "one"]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("files", "name", "says"),
    [
        ({}, "enemy", "no table"),
        ({"enemies.json": "["}, "enemies", "enemies.json"),
        ({"manifest.json": {}}, "items", "manifest"),
    ],
)
def test_a_table_is_whole_or_refused(data, files, name, says):
    write(".", {"gamedata.toml": 'data = "data"'})
    write(data, files)
    with pytest.raises(ToolError, match=says):
        open_project(".").table(name)


def test_what_cannot_be_opened_or_checked_raises():
    with pytest.raises(ToolError, match=r"no gamedata\.toml"):
        open_project(".")
    write_game({"a.json": fields()})
    write("data", {"a.json": {}})
    for arguments in ({"path": "absent"}, {"path": ".", "overrides": "absent"}):
        with pytest.raises(ToolError, match="absent does not exist"):
            open_project(**arguments)
    project = open_project(".")
    write("data", {".gamedata-journal/journal": "{}"})
    with pytest.raises(ToolError, match="gamedata recover"):
        project.check()


def test_a_table_with_one_id_twice_is_refused():
    write_game({"a.json": rows(id=id_of("mobs"))})
    write("data", {"a.json": [{"id": "rat", "hp": 1}, {"id": "rat", "hp": 2}]})
    with pytest.raises(ToolError, match="two entries with the id `rat`"):
        open_project(".").table("mobs")
