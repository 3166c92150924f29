"""Which revision the GitHub Action compares with, in the checkouts that a runner makes."""

import os
import subprocess
import sys

import pytest
import yaml
from helpers import ROOT, clone, commit, git, id_of, posix_only, rows, write, write_game

pytestmark = posix_only
SHALLOW = ["--depth=1", "--no-tags"]


def commit_mobs(*ids):
    write("data", {"a.json": [{"id": id} for id in ids]})
    commit()


@pytest.fixture(autouse=True)
def released(gamedata):
    """`v1` has a bat and a rat. `main` has since gained an elk, and the branch `mine` is from before that."""
    write_game({"a.json": rows(id=id_of("mobs"))}, 'saved-tables = ["mobs"]')
    write("data", {"a.json": []})
    gamedata("ci", "--update-snapshot")
    git("init", "-q", "-b", "main")
    commit_mobs("bat", "rat")
    git("tag", "-a", "v1", "-m", "released")
    git("branch", "mine")
    for _ in range(3):
        commit_mobs("bat", "rat", "elk")
    git("checkout", "-q", "mine")


def run_action(base, **event):
    step = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-1]
    inputs = {"PYTHON": sys.executable, "BASE": base, "GITHUB_STEP_SUMMARY": os.devnull}
    env = os.environ | dict.fromkeys(step["env"], "") | inputs | event
    command = ["bash", "-eo", "pipefail", "-c", step["run"]]
    return subprocess.run(command, cwd="runner", env=env, capture_output=True, text=True)


@pytest.mark.parametrize("options", [["--no-tags"], SHALLOW], ids=["whole", "shallow"])
@pytest.mark.parametrize("base", ["v1", "refs/tags/v1", "main", "origin/main", "HEAD~3"])
def test_a_named_base_is_found_and_kept_though_head_is_a_merge(base, options):
    commit_mobs("bat")
    git("checkout", "-q", "-b", "docs")
    commit("docs")
    git("checkout", "-q", "mine")
    commit()
    git("merge", "-q", "--no-ff", "docs", "-m", "merge")
    clone("runner", *options)
    done = run_action(base)
    assert (done.returncode, done.stdout.count("title=removed-id")) == (1, 1), done.stderr
    assert "rat" in done.stdout and "elk" not in done.stdout
    if options != SHALLOW:
        assert git("rev-parse", "--is-shallow-repository", cwd="runner").strip() == "false"


def test_a_pull_request_keeps_a_base_that_is_not_its_own():
    commit()
    git("checkout", "-q", "main")
    commit_mobs("bat", "elk")
    event = {"EVENT_BASE": git("rev-parse", "main").strip(), "EVENT_HEAD": git("rev-parse", "mine").strip()}
    git("merge", "-q", "--no-ff", "mine", "-m", "merge")
    clone("runner", *SHALLOW)
    assert run_action(event["EVENT_BASE"], **event).returncode == 0
    assert "title=removed-id" in run_action("v1", **event).stdout


def test_a_base_that_does_not_exist_is_no_pass():
    clone("runner", *SHALLOW)
    done = run_action("v2")
    assert done.returncode == 2 and "v2" in done.stderr
