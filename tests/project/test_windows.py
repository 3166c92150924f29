"""What Windows does differently. Each test runs on every platform, and means most on that one."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import BIN, ROOT, commit, fields, git, link_folder, replace, set_value, spawn, write, write_game

from validator.engine.files.folder import is_plain_name
from validator.project.commands import quote_for_windows, suggested
from validator.project.setup import Choices

LITTER = {"Thumbs.db": b"\xd0\xcf\x11", "desktop.ini": "[x]", "art/Desktop.ini": "[x]", "~$a.json": "x", "a~R1.TMP": ""}
OLD_CODE_PAGE = {"PYTHONIOENCODING": "cp1252"}  # what Windows gives a file or a pipe
# None is the system's own: cmd.exe or sh. Windows PowerShell 5 is left out, since it drops an argument's quotes.
SHELLS = [None, "pwsh"] if os.name == "nt" and shutil.which("pwsh") else [None]


def in_shell(shell, line):
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    command = [shell, "-NoProfile", "-Command", line] if shell else line
    return subprocess.run(command, shell=not shell, env=environment, capture_output=True, timeout=120)


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        ("origin/main", "origin/main"),
        ("--base", "--base"),
        ("HEAD~1", "HEAD~1"),
        ("C:/游戏/data", "C:/游戏/data"),
        ("HEAD^", '"HEAD^"'),
        ("@{upstream}", '"@{upstream}"'),
        ("My Game", '"My Game"'),
        ("Bob's", '"Bob\'s"'),
        ("R&D,(old)", '"R&D,(old)"'),
        ("//studio/d$/data", '"//studio/d$/data"'),
        ('layers=["A B"]', '"layers=[""A B""]"'),
        ("Bob's $tuff", "'Bob''s $tuff'"),
        ("$(calc)’", "'$(calc)’’'"),
        ("", '""'),
    ],
)
def test_quoting_for_windows(word, quoted):
    assert quote_for_windows(word) == quoted


@pytest.mark.parametrize("shell", SHELLS)
def test_the_shell_reads_each_word_of_a_suggestion_as_it_was_meant(shell):
    write(".", {"words.py": "import json, sys; print(json.dumps(sys.argv[1:]))"})
    words = ["HEAD^", "@{upstream}", "Bob's 石", "R&D,(old);1|2>3", "100%", "#1", "1e3", "-a.b", "d$/x"]
    like = Choices(data=os.path.join("My Game", ""), facts=('layers=["A & B", "C"]',))
    done = in_shell(shell, suggested(*words, like=like).replace("gamedata", "python words.py", 1))
    assert json.loads(done.stdout) == [*words, "My Game/", "--fact", 'layers=["A & B", "C"]']


def test_a_suggested_acceptance_works_when_it_is_pasted(gamedata, repository):
    os.rename("data", "R&D data")
    commit()
    replace("R&D data/structures.json", '"chest"', '"crate"')
    commit()
    gate = ["ci", "R&D data", "--base", "HEAD^", "--format", "json"]
    helps = " ".join(finding["help"] or "" for finding in gamedata(*gate).json["findings"])
    assert in_shell(None, re.search("`(gamedata accept .*?)`", helps)[1].replace("WHY", "renamed")).returncode == 0
    assert gamedata(*gate).code == 0


def test_the_command_that_init_suggests_works_when_it_is_pasted(gamedata):
    write(".", {"gamedata.toml": "", "My Game/a.json": {"hp": 1}})
    command = gamedata("init", "My Game", "--contract", "my rules").out.partition("Next: ")[2].strip()
    assert in_shell(None, command).returncode == 0


def test_a_pattern_that_the_shell_left_alone_is_expanded(gamedata):
    write(".", {"s.json": {"type": "object"}, "d/a.json": "1", "d/b.json": "{}", "d/[b].json": "1"})

    def faulty(word):
        return gamedata("check", "--schema", "s.json", word, "--format", "json").places

    assert faulty(os.path.join("d", "*.json")) == ["wrong-type d/[b].json#", "wrong-type d/a.json#"]
    assert faulty("d/[b].json") == ["wrong-type d/[b].json#"]
    nothing = gamedata("check", "--schema", "s.json", "d/a.json", "e/*.json")
    assert nothing.code == 2 and "e/*.json does not exist" in nothing.err


@pytest.mark.parametrize("folder", ["data", "overrides", "mod"])
def test_what_explorer_and_office_leave_behind_is_not_data(report, folder):
    write_game({"**": fields()}, '[mods]\nsame-id = "replace"')
    write(".", {"data/a.json": {}, "overrides/a.json": {}, "mod/b.json": {}})
    clean = report("check --overrides overrides --mod mod").json
    write(folder, LITTER)
    assert report("check --overrides overrides --mod mod").json == clean


def test_nor_is_it_an_override_at_boot_or_a_difference(gamedata, repository):
    write("overrides", LITTER)
    boot = spawn("gamedata-boot", "data", "--overrides", "overrides")
    assert "OVERRIDES" not in boot.json["debugLine"] and "unused-override" not in boot.rules
    write("data", LITTER)
    commit()
    assert gamedata("diff", "HEAD~1", "HEAD", "--parity").code == 0


@pytest.mark.parametrize("name", ["con.json", "Aux.json", "a/nul/b.json", "COM1.x.json", "lpt².json", "a./b", "a /b"])
def test_no_new_file_gets_a_name_that_windows_reserves(name):
    assert not is_plain_name(name)


@pytest.mark.parametrize("name", ["cone.json", "bacon.json", "com10.json", "aux_gun.json", "a.con.json", "a b/c.json"])
def test_names_that_only_look_reserved(name):
    assert is_plain_name(name)


def test_redirected_output_is_what_output_would_write(data):
    set_value("data/combat.json", "/石", 1)
    for command in (["check", "data"], ["show", "enemies", "--data", "data", "--format", "csv"]):
        spawn("gamedata", *command, "--output", "written", env=OLD_CODE_PAGE)
        assert spawn("gamedata", *command, env=OLD_CODE_PAGE).out == Path("written").read_bytes().decode()
    assert "`石`" in spawn("gamedata", "check", "data", env=OLD_CODE_PAGE).out


@pytest.mark.parametrize("command", [["gamedata", "check"], ["gamedata-boot"]])
def test_redirected_complaints_are_utf8_too(command):
    assert "the data folder 石é does not exist" in spawn(*command, "石é", env=OLD_CODE_PAGE).err


@pytest.mark.parametrize(
    "format", ["text", "concise", "json", "sarif", "github", "gitlab", "junit", "markdown", "html"]
)
def test_paths_are_shown_with_slashes(gamedata, data, format):
    shutil.move("data", os.path.join("game", "data"))
    set_value("game/data/tide.json", "/graceSecs", "x")
    shown = gamedata("check", os.path.join("game", "data"), "--format", format).out
    assert "game/data/tide.json" in shown and "game\\" not in shown


def test_a_checkout_with_crlf_differs_in_nothing(gamedata, repository):
    shutil.copytree(ROOT / "schemas", "schemas", ignore=shutil.ignore_patterns("cases", "__pycache__"))
    replace("gamedata.toml", "[facts]", 'contract = "schemas"\n[facts]')
    commit()
    content_hash = gamedata("check", "--format", "json").json["contentHash"]
    git("config", "core.autocrlf", "true")
    git("rm", "-r", "--quiet", ".")
    git("reset", "--quiet", "--hard")
    assert all(b"\r\n" in Path(name).read_bytes() for name in ("data/tide.json", "snapshots/warnings.json"))
    assert gamedata("check", "--format", "json").json["contentHash"] == content_hash
    assert gamedata("diff", "HEAD", "--parity").code == gamedata("ci", "--base", "HEAD").code == 0
    assert gamedata("ci", "--update-snapshot").code == gamedata("edit", "set", "tide.json:graceSecs", "50").code == 0
    assert git("diff", "--numstat").split() == ["1", "1", "data/tide.json"]
    edited = Path("data/tide.json").read_bytes()
    assert edited.count(b"\n") == edited.count(b"\r\n")


def test_a_folder_that_is_named_in_other_case_is_still_compared(gamedata, repository):
    if not os.path.exists("DATA"):
        os.symlink("data", "DATA")  # as near as Linux comes to it
    replace("gamedata.toml", '"data"', '"DATA"')
    git("add", "gamedata.toml")
    git("-c", "user.name=T", "-c", "user.email=t@example.invalid", "commit", "-m", "as Windows lets one write it")
    replace("data/structures.json", '"chest"', '"crate"')
    assert "removed-id" in gamedata("ci", "--base", "HEAD", "--format", "json").rules


def test_a_junction_that_loops_is_not_followed(report):
    write_game({"**/*.json": fields()})
    write("data", {"inner/a.json": {}})
    link_folder("data/inner/again", to="data")
    assert [file["name"] for file in report().json["files"]] == ["inner/a.json"]


def test_a_git_that_lies_among_the_users_files_is_not_run(repository):
    shutil.copy(BIN / ("gamedata.exe" if sys.platform == "win32" else "gamedata"), "git.exe")
    assert spawn("gamedata", "diff", "HEAD").code == 0


@pytest.mark.parametrize("command", ["check {}", "ci {} --base main", "diff main --data {}", "merge {}", "init {}"])
def test_a_drive_that_is_not_there(gamedata, command):
    write(".", {"gamedata.toml": "[facts]\nfixedDeltaTime = 0.02"})
    drive = next(f"{letter}:" for letter in "QRST" if not os.path.exists(f"{letter}:/"))
    result = gamedata(*command.format(os.path.join(f"{drive}{os.sep}", "data")).split())
    assert result.code == 2 and drive in result.err
