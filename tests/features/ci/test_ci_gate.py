import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from helpers import ROOT, clone, commit, git, linux_only, posix_only, replace, set_value, write

SNAPSHOT = Path("snapshots/warnings.json")


def differences(result):
    return [finding["rule"] for finding in result.json["findings"] if finding["stage"] is None]


def test_the_life_of_a_warning(gamedata, repository):
    assert gamedata("ci").code == 0

    replace("data/enemies.json", '"maxHp": 30', '"maxHp": 55')
    commit("a tougher rusher")
    failed = gamedata("ci")
    assert failed.code == 1
    assert "`outside-band` on `enemies[rusher].maxHp` is new" in failed.out
    preview = gamedata("check")
    assert preview.code == 0 and "The game boots, but CI will fail" in preview.out

    command = failed.out.split("To accept that, run `")[1].split("`")[0]
    assert gamedata(*shlex.split(command.replace("WHY", "élite"))[1:]).code == 0
    commit("accept it")
    assert gamedata("ci").code == 0
    assert "(accepted: élite)" in gamedata("check", "--verbose").out

    replace("data/enemies.json", '"maxHp": 55', '"maxHp": 60')
    assert differences(gamedata("ci", "--format", "json")) == ["warning-changed"]
    assert "`enemies[rusher].maxHp` was given for another value" in gamedata("ci", "--update-snapshot").err
    assert '"value": 60, "reason": "élite"}' in SNAPSHOT.read_text(encoding="utf-8")

    replace("data/enemies.json", '"maxHp": 60', '"maxHp": 30')
    commit("fix it")
    resolved = gamedata("ci", "--format", "json")
    assert (resolved.code, differences(resolved)) == (1, ["warning-resolved"])
    assert (resolved.json["findings"][-1]["path"], resolved.json["findings"][-1]["line"]) == (SNAPSHOT.as_posix(), 5)
    assert gamedata("ci", "--update-snapshot").code == gamedata("ci").code == 0
    assert git("diff", "HEAD~3", "--", str(SNAPSHOT)) == ""


def test_branches_merge_cleanly(gamedata, repository):
    git("checkout", "-q", "-b", "other")
    write("data", {"extra.json": {}})
    gamedata("ci", "--update-snapshot")
    commit()
    git("checkout", "-q", "main")
    set_value("data/enemy-ai.json", "/aggroRadius", 10)
    set_value("data/enemy-ai.json", "/leashRadius", 10)
    gamedata("ci", "--update-snapshot")
    commit()
    git("merge", "-q", "other", "-m", "merge")
    assert gamedata("ci", "--format", "json").json["counts"] == {"errors": 0, "breaches": 0, "warnings": 4}


def test_reformatting_and_reordering_leave_the_snapshot_alone(gamedata, repository):
    set_value("data/enemy-ai.json", "/aggroRadius", 10)
    set_value("data/enemy-ai.json", "/leashRadius", 10)
    gamedata("ci", "--update-snapshot")
    before = SNAPSHOT.read_bytes()
    set_value("data/enemy-ai.json", "/leashRadius", 10.0)
    for name, key in (("enemies", "enemies"), ("lands", "templates")):
        entries = json.loads(Path(f"data/{name}.json").read_bytes())[key]
        write("data", {f"{name}.json": json.dumps({key: entries[::-1]}, sort_keys=True)})
    assert gamedata("ci").code == gamedata("ci", "--update-snapshot").code == 0
    assert SNAPSHOT.read_bytes() == before


def test_updating_clears_no_error_and_no_breach(gamedata, repository):
    before = SNAPSHOT.read_bytes()
    set_value("data/combat.json", "/baseDamage", 0)
    refused = gamedata("ci", "--update-snapshot", "--format", "json")
    assert (refused.code, refused.json["snapshot"]["status"], SNAPSHOT.read_bytes()) == (1, "not-compared", before)
    set_value("data/combat.json", "/baseDamage", 9)
    assert gamedata("ci", "--update-snapshot").code == gamedata("ci").code == 1


def test_a_rule_that_did_not_run_resolves_nothing(gamedata, check_one):
    rule = (
        "@rule(stage='main', severity='warning', facts=['n'])\ndef odd(game):\n    yield Problem(game['a.json'], 'x')"
    )
    write("contract", {"rules.py": f"from validator.rules import *\n{rule}"})
    check_one({}, {}, 'rules = "rules"\nfacts.n = { type = "number", optional = true }')
    ci = ["ci", "data", "--contract", "contract"]
    gamedata(*ci, "--fact", "n=1", "--update-snapshot")
    assert gamedata(*ci).code == gamedata(*ci, "--update-snapshot").code == gamedata(*ci, "--fact", "n=1").code == 0


@linux_only
def test_a_file_name_that_is_not_unicode_can_be_accepted(gamedata, repository):
    Path(os.fsdecode(b"data/\xff.json")).write_text("{}")
    assert gamedata("ci", "--update-snapshot").code == gamedata("ci", "--format", "sarif").code == 0
    assert gamedata("ci", "--output", SNAPSHOT).code == 2


def test_a_missing_snapshot_fails(gamedata, repository):
    SNAPSHOT.unlink()
    result = gamedata("ci", "--format", "json")
    assert (result.code, differences(result)) == (1, ["missing-snapshot"])


def test_a_missing_fact_and_overrides_are_exit_2(gamedata, data):
    assert "fixedDeltaTime" in gamedata("ci", data).err
    assert (
        gamedata("ci", data).code == gamedata("ci", data, "--fact=fixedDeltaTime=0.02", "--overrides", data).code == 2
    )


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('{"format": 1, "warnings": [\n<<<<<<< HEAD\n=======\n>>>>>>> b\n]}', "merge conflict"),
        ('{"format": 4, "warnings": []}', "`format` is 4"),
        ('{"format": true, "warnings": []}', "`format` is true"),
        ("[]", "must have the form"),
        ("", "empty"),
        ('{"format": 1, "warnings": [7]}', "must be an object"),
        ('{"format": 1, "warnings": [\n{"rule": "a", "file": "b"}]}', "line 2: add `subject`"),
        ('{"format": 1, "warnings": [{"rule": "a", "file": "b", "subject": "", "reson": ""}]}', "`reson`"),
        ('{"format": 1, "warnings": [{"rule": "a", "file": "b", "subject": "", "value": []}]}', "`value` must be"),
    ],
)
def test_a_broken_snapshot_is_exit_2_and_is_left_alone(gamedata, repository, content, words):
    SNAPSHOT.write_text(content)
    result = gamedata("ci", "--update-snapshot")
    assert (result.code, SNAPSHOT.read_text()) == (2, content)
    assert words in result.err


def test_the_second_opinion_counts(gamedata, check_one, monkeypatch):
    check_one({"title": 5}, {})
    monkeypatch.setattr("validator.engine.schema.files._first_error", lambda _: None)
    monkeypatch.setattr("validator.engine.schema.compiler.Compiler.test_at", lambda *_: lambda _: True)
    assert "jsonschema library rejects" in gamedata("ci", "data", "--contract", "contract").err


@posix_only
def test_the_action(repository):
    step = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-1]
    inputs = dict.fromkeys(step["env"], "") | {"PYTHON": sys.executable, "FACTS": "fixedDeltaTime=0.02\n"}
    env = os.environ | inputs | {"GITHUB_STEP_SUMMARY": "summary.md"}

    def run():
        return subprocess.run(["bash", "-eo", "pipefail", "-c", step["run"]], env=env, capture_output=True, text=True)

    env["BASE"] = git("rev-parse", "HEAD").strip()
    assert run().returncode == 0
    replace("data/structures.json", '"chest"', '"crate"')
    commit()
    clone("shallow", "--depth=1")
    os.chdir("shallow")
    assert "title=removed-id" in run().stdout and "Likely renamed" in Path("summary.md").read_text(encoding="utf-8")
    replace("data/enemies.json", "450", "350")
    done = run()
    assert done.returncode == 1
    assert done.stdout.startswith("::error file=data/enemies.json,line=15,col=26,endColumn=29,")
    assert "The game will not boot" in Path("summary.md").read_text(encoding="utf-8")


@posix_only
def test_the_action_compares_with_the_merge_commit_s_first_parent(repository):
    """Since the event's base, someone else raised the version. That must not waive this pull request's breach."""
    stale = git("rev-parse", "HEAD").strip()
    git("checkout", "-q", "-b", "mine")
    replace("data/structures.json", '"chest"', '"crate"')
    commit()
    head = git("rev-parse", "HEAD").strip()
    git("checkout", "-q", "main")
    set_value("data/manifest.json", "/configVersion", 2)
    commit()
    git("checkout", "-q", "-b", "merged")
    git("merge", "-q", "--no-ff", "mine", "-m", "parent of nothing")
    clone("runner", "--depth=1")
    step = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-1]
    inputs = {"PYTHON": sys.executable, "BASE": stale, "EVENT_BASE": stale, "EVENT_HEAD": head}
    env = os.environ | dict.fromkeys(step["env"], "") | inputs | {"GITHUB_STEP_SUMMARY": "summary.md"}
    command = ["bash", "-eo", "pipefail", "-c", step["run"]]
    done = subprocess.run(command, cwd="runner", env=env, capture_output=True, text=True)
    assert done.returncode == 1 and "title=removed-id" in done.stdout and "no merge base" not in done.stdout


def test_an_accepted_warning_on_a_list_cannot_get_worse_unseen(repository, report):
    set_value("data/lands.json", "/templates/0/spawnPoints/1/band", "shore")
    [changed] = [found for found in report("ci").json["findings"] if found["rule"] == "warning-changed"]
    assert '"1 deep, 1 shore", but is now "1 deep, 2 shore"' in changed["message"]


def test_an_entry_with_no_value_matches_until_it_is_updated(repository, gamedata):
    replace("snapshots/warnings.json", ', "value": "1 deep, 1 shore"', "")
    assert gamedata("ci").code == 0
    gamedata("ci", "--update-snapshot")
    assert "1 deep, 1 shore" in Path("snapshots/warnings.json").read_text()


def test_a_needless_new_version_fails_until_it_is_accepted(repository, report, gamedata):
    set_value("data/manifest.json", "/configVersion", 2)
    assert report("ci --base main").rules == ["needless-bump"]
    assert gamedata("accept", "--base", "main", "--reason", "saves now hold the weather").code == 0
    assert report("ci --base main").code == 0
