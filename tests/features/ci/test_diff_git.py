import os
import shutil
from pathlib import Path

import pytest
from helpers import ROOT, clone, commit, git, posix_only, replace, set_value, write


def subjects(result):
    return [change["subject"] for change in result.json["changes"]]


def test_revisions_are_read_without_touching_anything(gamedata, repository, monkeypatch):
    set_value("data/tide.json", "/graceSecs", 50)
    commit()
    set_value("data/combat.json", "/dashSpeed", 20)
    git("add", "data")
    set_value("data/gates.json", "/maxHitsToKill", 13)
    before = {path: path.read_bytes() for path in Path().absolute().rglob("*") if path.is_file()}
    monkeypatch.chdir("snapshots")
    assert subjects(gamedata("diff", "HEAD~1", "main", "--format", "json")) == ["graceSecs"]
    assert subjects(gamedata("diff", "HEAD", "--format", "json")) == ["dashSpeed", "maxHitsToKill"]
    assert {path: path.read_bytes() for path in Path("..").resolve().rglob("*") if path.is_file()} == before


def test_no_python_of_the_old_revision_runs_but_its_wire_order_counts(gamedata, repository):
    shutil.copytree(ROOT / "schemas", "schemas", ignore=shutil.ignore_patterns("cases", "__pycache__"))
    replace("gamedata.toml", "[facts]", 'contract = "schemas"\n[facts]')
    write("schemas/rules", {"old.py": "open('ran', 'w')"})
    replace("schemas/contract.toml", '["items", "structures", "enemies"]', '["items", "structures"]')
    commit()
    os.remove("schemas/rules/old.py")
    replace("schemas/contract.toml", '["items", "structures"]', '["items", "structures", "enemies"]')
    appended = gamedata("diff", "HEAD", "--format", "json")
    assert (appended.code, appended.json["impact"]) == (0, "wire")
    replace("schemas/contract.toml", '["items", "structures", "enemies"]', '["structures", "items"]')
    [finding] = gamedata("diff", "HEAD", "--format", "json").json["findings"]
    assert (finding["rule"], finding["line"], Path("ran").exists()) == ("wire-order-changed", 4, False)


def test_before_the_data_existed_everything_is_added(gamedata, data):
    git("init", "--quiet")
    git("-c", "user.name=T", "-c", "user.email=t@example.invalid", "commit", "--allow-empty", "-m", "empty")
    result = gamedata("diff", "HEAD", "--data", "data", "--format", "json")
    assert (result.code, result.json["notCompared"], len(result.json["warnings"]["added"])) == (0, [], 2)
    assert {change["kind"] for change in result.json["changes"]} == {"added"} and "items[stone]" in subjects(result)


def test_data_that_moved_is_followed(gamedata, repository):
    os.rename("data", "moved é")
    replace("gamedata.toml", '"data"', '"moved é"')
    replace("moved é/structures.json", '"chest"', '"crate"')
    assert subjects(gamedata("diff", "HEAD", "--format", "json")) == ["structures[chest]", "structures[crate]"]
    commit()
    assert subjects(gamedata("diff", "HEAD", "--format", "json")) == []


def test_a_project_that_moved_is_followed(gamedata, repository, monkeypatch):
    os.mkdir("game")
    git("mv", "data", "snapshots", "gamedata.toml", "game")
    monkeypatch.chdir("game")
    replace("data/structures.json", '"chest"', '"crate"')
    assert "removed-id" in gamedata("ci", "--base", "HEAD").out


def test_data_in_a_submodule(gamedata, data):
    write(".", {"gamedata.toml": 'data = "data"'})
    for folder in ("data", "."):
        git("init", "--quiet", cwd=folder)
        commit(cwd=folder)
    base = git("rev-parse", "HEAD").strip()
    set_value("data/tide.json", "/graceSecs", 50)
    commit(cwd="data")
    assert subjects(gamedata("diff", base, "--format", "json")) == ["graceSecs"]


@posix_only
def test_a_link_in_a_revision(gamedata, repository):
    os.rename("data/tide.json", "tide.json")
    os.symlink("../tide.json", "data/tide.json")
    os.remove("data/gates.json")
    os.symlink("/dev/zero", "data/gates.json")
    commit()
    result = gamedata("diff", "HEAD", "HEAD~1", "--format", "json")
    assert subjects(result) == [] and result.json["notCompared"][0].startswith("gates.json")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["diff"], "name the folder or git revision"),
        (["diff", "nope"], "neither a folder nor a git revision"),
        (["diff", "--", "--output=written"], "none begins with `-`"),
        (["ci", "--base=--output=written"], "none begins with `-`"),
        (["diff", "data"], "both a folder and a git revision"),
        (["diff", "snapshots"], "none of the contract's files"),
    ],
)
def test_a_bad_side_is_exit_2(gamedata, repository, arguments, words):
    git("branch", "data")
    result = gamedata(*arguments)
    assert result.code == 2 and words in result.err and not list(Path().rglob("written"))
    assert gamedata("diff", "./data").code == gamedata("diff", "data~0").code == 0


def test_a_shallow_clone_no_git_and_no_repository(gamedata, repository, monkeypatch):
    commit()
    clone("shallow", "--depth=1")
    shutil.rmtree(".git", ignore_errors=True)
    assert "compare two folders" in gamedata("diff", "HEAD").err
    monkeypatch.chdir("shallow")
    assert "git fetch --unshallow" in gamedata("diff", "HEAD~1").err
    monkeypatch.setenv("PATH", "")
    assert "git is not on the PATH" in gamedata("diff", "HEAD").err
    assert gamedata("diff", "../data").code == 0


@pytest.mark.parametrize(
    "format", ["text", "concise", "json", "sarif", "github", "gitlab", "junit", "markdown", "html"]
)
def test_the_gate_with_a_base(gamedata, repository, format):
    replace("data/structures.json", '"chest"', '"crate"')
    result = gamedata("ci", "--base", "main", "--format", format)
    assert (
        result.code == 1
        and "removed-id" in result.out
        and "data/structures.json" in result.out.replace("\\\\", "/").replace("\\", "/")
    )


def test_the_diff_s_findings_never_enter_the_snapshot(gamedata, repository):
    set_value("data/manifest.json", "/configVersion", 2)
    result = gamedata("ci", "--base", "main", "--update-snapshot")
    assert result.code == 1 and "needless-bump" in result.out
    assert git("status", "--short", "snapshots") == ""
    set_value("data/tide.json", "/graceSecs", -1)
    assert "was not compared with main" in gamedata("ci", "--base", "main").out
