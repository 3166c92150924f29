import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import BIN, contract_toml, in_terminal, posix_only, replace, set_value, spawn, write

from validator import __version__


@pytest.fixture
def broken(data):
    replace(data / "enemies.json", "450", "350")
    replace(
        data / "items.json",
        '"Stone", "category": "material", "maxStack": 50',
        '"石🔥", "category": "material", "maxStack": 0',
    )
    replace(data / "tide.json", "720.0", "7,5")
    write("overrides", {"movement.json": (data / "movement.json").read_text().replace("moveSpeed", "moveSped")})
    return ["check", "data", "--overrides", "overrides"]


@pytest.mark.parametrize("format", ["text", "concise"])
def test_errors(gamedata, broken, format, snapshot):
    result = gamedata(*broken, "--format", format)
    assert result.code == 1
    assert result.out == snapshot


def test_a_breach(gamedata, data, snapshot):
    replace(data / "structures.json", '"copper_ore"', '"copper_ingot"')
    result = gamedata("check", data)
    assert result.code == 1
    assert result.out == snapshot


def test_the_same_input_gives_the_same_bytes(broken):
    runs = {spawn("gamedata", *broken, "--format", "json", env={"PYTHONHASHSEED": str(seed)}) for seed in range(3)}
    assert len(runs) == 1


@posix_only
def test_colour_only_on_a_terminal(broken):
    assert "\x1b[1;31m" in in_terminal(broken)
    assert "\x1b" not in in_terminal(broken, NO_COLOR="1")
    assert "\x1b" not in spawn("gamedata", *broken).out


@posix_only
def test_a_narrow_terminal(broken):
    lines = in_terminal(broken, NO_COLOR="1", COLUMNS="40").splitlines()
    assert max(map(len, lines)) <= 40
    assert any(
        "350" in line and lines[at + 1].index("^") == line.index("350") for at, line in enumerate(lines) if "|" in line
    )


@posix_only
def test_slow_work_shows_progress_on_a_terminal(check_one):
    slow = (
        "import time\nfrom validator.rules import *\n@rule(stage='main')\ndef a(game):\n    return time.sleep(%s) or []"
    )
    write("contract", {"rules.py": slow % 0})
    check_one({}, {}, 'rules = "rules"')
    write("contract", {"rules.py": slow % 1.5})
    arguments = ["check", "data", "--contract", "contract"]
    assert "\rChecking... 1 s" in in_terminal(arguments)
    assert spawn("gamedata", *arguments).err == ""


@posix_only
def test_a_terminal_that_is_not_utf8(broken):
    assert "\\u77f3" in in_terminal(broken, PYTHONIOENCODING="cp437")


def test_json_is_utf8_whatever_the_code_page(broken):
    legacy = {"PYTHONIOENCODING": "cp437"}
    set_value("data/combat.json", "/石", 1)
    assert "unknown-key combat.json#/石" in spawn("gamedata", *broken, "--format", "json", env=legacy).labels


@pytest.mark.parametrize("format", ["text", "json"])
def test_a_closed_pipe_keeps_the_verdict(broken, format):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([BIN / "gamedata", *broken, "--format", format], stdout=writer, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"")


def test_settings_are_found_upwards(gamedata, data, monkeypatch):
    write(".", {"gamedata.toml": 'data = "data"\n[facts]\nfixedDeltaTime = 0.01\n', "deep/er/file": ""})
    monkeypatch.chdir("deep/er")
    assert "tick-rate-mismatch" in gamedata("check").out
    assert gamedata("check", "--fact", "fixedDeltaTime=0.02").code == 0


def test_a_contract_in_the_data_folder_is_never_loaded(gamedata, data):
    write(data, {"gamedata.toml": 'contract = "."', "contract.toml": contract_toml({"x.json": "x"})})
    assert gamedata("check", data, "--format", "json").json["contract"] == "Driftlands"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "name the data folder"),
        (["nowhere"], "does not exist"),
        (["data/tide.json"], "is not a folder"),
        (["data", "--overrides", "nowhere"], "overrides folder"),
        (["data", "--contract", "data"], "no contract"),
        (["data", "--fact", "fixedDeltaTim=1"], "did you mean `fixedDeltaTime`"),
        (["data", "--fact", "fixedDeltaTime=NaN"], "must be a JSON number"),
        (["data", "--fact", "fixedDeltaTime=0,02"], "must be a JSON number"),
        (["data", "--fact", "fixedDeltaTime"], "NAME=VALUE"),
        (["data", "--format", "yaml"], "yaml"),
    ],
)
def test_wrong_usage_is_exit_2(gamedata, data, arguments, words):
    result = gamedata("check", *arguments)
    assert (result.code, result.out) == (2, "")
    assert words in result.err


def test_a_misspelt_setting_is_exit_2(gamedata, data):
    write(".", {"gamedata.toml": 'contrct = "mine"'})
    assert "did you mean `contract`" in gamedata("check", data).err


def test_output_goes_to_a_file(gamedata, data):
    assert gamedata("check", data, "--output", "out/report.txt").out == ""
    assert Path("out/report.txt").read_text() == gamedata("check", data).out


def test_version_and_module():
    done = subprocess.run([sys.executable, "-m", "validator", "--version"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, f"gamedata {__version__}\n")


def test_help_has_the_commands_in_groups_with_their_whole_summaries(gamedata):
    shown = gamedata("--help").out
    assert "See and change it:\n  show " in shown and "Review a change:\n  diff " in shown
    assert not [line for line in shown.splitlines()[1:] if line.endswith("...")]
