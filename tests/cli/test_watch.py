import json
import os
import queue
import re
import shutil
import signal
import subprocess
import threading
from pathlib import Path

import pytest
from helpers import BIN, ROOT, SAMPLE, posix_only, replace, write
from hypothesis import given, settings
from hypothesis import strategies as st

from validator.project import overlay
from validator.project.project import Project
from validator.project.session import Session
from validator.project.setup import Choices, Setup


@posix_only
def test_watching(data):
    shutil.copytree(ROOT / "schemas", "schemas", ignore=shutil.ignore_patterns("cases", "__pycache__"))
    os.mkdir("over")
    write(".", {"gamedata.toml": 'data = "data"\ncontract = "schemas"'})
    task = json.loads((ROOT / ".vscode/tasks.json").read_bytes())["tasks"][0]
    command = [BIN / "gamedata", *task["args"], "--overrides", "over"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    lines = queue.Queue()
    threading.Thread(target=lambda: [lines.put(line) for line in process.stdout], daemon=True).start()

    def run_that_says(words):
        run = ""
        while words not in run:
            run = lines.get(timeout=30)
            assert task["problemMatcher"]["background"]["beginsPattern"] in run
            while task["problemMatcher"]["background"]["endsPattern"] not in run:
                run += lines.get(timeout=30)
        return run

    try:
        first = run_that_says("The game boots")
        assert re.match(task["problemMatcher"]["pattern"]["regexp"], first.splitlines()[1])[5] == "outside-band"
        good = (data / "enemies.json").read_text()
        write(data, {"enemies.json.tmp": good.replace("450", "350")})
        os.replace(data / "enemies.json.tmp", data / "enemies.json")
        assert "Fixed" not in run_that_says("New: out-of-range in enemies.json")
        write(data, {"enemies.json": good[:99]})
        assert "Fixed" not in run_that_says("New: invalid-json")
        write(data, {"enemies.json": good})
        assert "New" not in run_that_says("Fixed: out-of-range")
        write("over", {"tide.json": "[]"})
        run_that_says("New: wrong-type")
        os.remove("over/tide.json")
        replace("schemas/rules/tide.py", "def tide", "def (tide")
        run_that_says("Nothing was checked: broken contract")
        replace("schemas/rules/tide.py", "def (tide", "def tide")
        replace("schemas/rules/tide.py", "window.exact > room", "window.exact < room")
        run_that_says("New: tide-overruns-cycle")
        os.rename(data / "gates.json", "gates.json")
        os.symlink("../gates.json", data / "gates.json")
        run_that_says("tide-overruns-cycle")
        replace("gates.json", "{", "[")
        run_that_says("New: invalid-json in gates.json")
        shutil.rmtree(data)
        run_that_says("does not exist")
        shutil.copytree(SAMPLE, data)
        run_that_says("tide-overruns-cycle")
        replace(data / "combat.json", ": 10,", ": 0,")
        run_that_says("New: out-of-range in combat.json")
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=30) == 0
    finally:
        process.kill()
    assert "Traceback" not in "".join(lines.queue)


NAMES = st.sampled_from(["items.json", "harvest.json", "manifest.json", "crafting.json", "Items.json", "new.json"])
SWAPS = st.sampled_from(
    [("stone", "stoen"), ("stoen", "stone"), ("50", "00"), ("50", "51"), ("[", "{"), ("tide", "new")]
)
STEPS = st.tuples(st.sampled_from(["save", "type", "close", "delete", "rename", "override"]), NAMES, NAMES, SWAPS)


@pytest.mark.parametrize("clock_tick", [0, overlay._CLOCK_TICK_NS])
@settings(max_examples=25)
@given(st.lists(STEPS, max_size=8))
def test_a_warm_result_equals_a_cold_one(monkeypatch, clock_tick, steps):
    monkeypatch.setattr(overlay, "_CLOCK_TICK_NS", clock_tick)  # with 0, every file's stamp is trusted
    for folder in ("data", "over"):
        shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(SAMPLE, "data")
    os.mkdir("over")
    session = Session(Choices("data", overrides="over"), may_run_python=lambda _: True)
    session.project().validate()
    for action, name, other, swap in steps:
        path = Path("data", name)
        edited = (path.read_text() if path.exists() else "{}").replace(*swap, 1).encode()
        if action in ("save", "override"):
            write("data" if action == "save" else "over", {name: edited})
        elif action == "type":
            session.unsaved[os.path.realpath(path)] = edited
        elif action == "close":
            session.unsaved.pop(os.path.realpath(path), None)
        elif path.exists():
            path.unlink() if action == "delete" else path.replace(Path("data", other))
        warm = session.project().validate().report
        session.tidy()
        with monkeypatch.context() as patch:
            shutil.rmtree("cold", ignore_errors=True)
            for folder in ("data", "over"):
                shutil.copytree(folder, f"cold/{folder}")
            write("cold/data", {os.path.basename(path): text for path, text in session.unsaved.items()})
            patch.chdir("cold")
            assert warm == Project(Setup(session.choices), session.project().contract).validate().report
