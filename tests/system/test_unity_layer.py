"""The package's Unity layer under Mono, with stand-ins for Unity and the real command."""

import json
import os
import re
import shlex
import shutil
import sys
from functools import cache
from pathlib import Path

import pytest
from helpers import BIN, ROOT, SAMPLE, replace, spawn, write, write_game
from under_mono import CORE, ask, assert_fatal_screen, compile_csharp

from validator.report.boot_log import FAILED_BOOT

HERE = Path(__file__).parent
LAYER = ROOT / "unity/Runtime/Unity"
[HAS_PACKAGE] = [one["define"] for one in json.loads((LAYER / "GameData.Unity.asmdef").read_bytes())["versionDefines"]]
OLD_INPUT, NEW_INPUT = "ENABLE_LEGACY_INPUT_MANAGER", f"ENABLE_INPUT_SYSTEM;{HAS_PACKAGE}"
INPUTS = [OLD_INPUT, f"{OLD_INPUT};{HAS_PACKAGE}", NEW_INPUT, f"{OLD_INPUT};{NEW_INPUT}"]
NO_INPUT = "ENABLE_INPUT_SYSTEM"  # chosen in the Player settings, without its package

DATA, OVERRIDES = "game/Data/StreamingAssets/data", "home/Driftlands/data-overrides"
DRIFTLANDS = {"overridesFolder": "Driftlands/data-overrides"}  # all that the manual tells that game to set


@pytest.fixture(scope="session")
def play(tmp_path_factory, newtonsoft):
    @cache
    def build(symbols, game):
        """With the package's two assemblies apart, as Unity has them."""
        folder, references = tmp_path_factory.mktemp("player"), []
        assemblies = {
            "UnityEngine.dll": [HERE / "UnityStandIns.cs"],
            "GameData.Core.dll": CORE,
            "GameData.Unity.dll": LAYER.glob("*.cs"),
        }
        for name, sources in assemblies.items():
            compile_csharp(folder / name, newtonsoft, "-target:library", f"-define:{symbols}", *references, *sources)
            references.append(f"-r:{folder / name}")
        compile_csharp(folder / "player.exe", newtonsoft, f"-define:{symbols}", *references, HERE / "Player.cs", *game)
        return folder / "player.exe"

    def run(symbols=OLD_INPUT, game=(), target="UNITY_STANDALONE", **request):
        return ask(build(f"{target};{symbols}", game), request)

    return run


@pytest.fixture
def installed():
    shutil.copytree(SAMPLE, DATA)
    os.mkdir("game/gamedata-boot")
    os.symlink(BIN / "gamedata-boot", "game/gamedata-boot/gamedata-boot")


def assert_halted(game, words):
    assert_fatal_screen(game["screen"], words)
    assert game["screen"] in game["log"] and game["screen"] in game["labels"]
    assert FAILED_BOOT in game["log"]
    assert not game["isRunning"] and game["hasCursor"]


@pytest.mark.parametrize("symbols", [f"UNITY_EDITOR;{OLD_INPUT}", OLD_INPUT, f"ENABLE_IL2CPP;{NEW_INPUT}"])
def test_driftlands_has_its_overrides_and_its_timestep_check(play, installed, symbols):
    write(OVERRIDES, {"netcode.json": (SAMPLE / "netcode.json").read_text() + "\n// mine"})
    game = play(symbols, settings=DRIFTLANDS)
    assert (game["screen"], game["labels"], game["exitCode"]) == (None, [], None)
    assert game["isRunning"] and game["isAlwaysLinked"]
    assert game["texts"].keys() == set(os.listdir(DATA)) and game["texts"]["netcode.json"].endswith("// mine")

    replace(f"{OVERRIDES}/netcode.json", '"tickRate": 50', '"tickRate": 60')
    game = play(symbols, settings=DRIFTLANDS)
    assert_halted(game, "Fix: set 'tickRate' to 50 in this override")
    assert "To use the shipped data, remove:" in game["screen"]
    assert play(symbols, settings=DRIFTLANDS | {"allowOverrides": False})["isRunning"]


def test_nothing_happens_where_no_process_can_start(play):
    game = play(target="UNITY_IOS")
    assert (game["screen"], game["texts"], game["log"], game["isRunning"]) == (None, None, [], True)


GAME_AROUND_EXAMPLE = """
class GameData { }  // as many games have

static partial class Player
{
    static partial void StartGame()
    {
        dynamic joinRequest = new System.Dynamic.ExpandoObject(), menu = new System.Dynamic.ExpandoObject();
        menu.debugLabel = new System.Dynamic.ExpandoObject();
        EXAMPLE
        World.Log.Add($"{bulwarkHp} | {joinRequest.dataHash} | {menu.debugLabel.text}");
    }
}"""


def test_the_example_in_the_manual(play, installed, gamedata):
    manual = (ROOT / "docs/programmers/boot.md").read_text(encoding="utf-8")
    [command] = re.findall(r"gamedata (generate csharp .*)", manual)
    [example] = [block for block in re.findall(r"```csharp\n(.*?)```", manual, re.S) if "Data.Load" in block]
    assert gamedata(*shlex.split(command)).code == 0
    write("Assets", {"Example.cs": GAME_AROUND_EXAMPLE.replace("EXAMPLE", example)})
    sources = ("-r:Microsoft.CSharp", *sorted(Path("Assets").resolve().rglob("*.cs")))
    write(OVERRIDES, {"enemies.json": (SAMPLE / "enemies.json").read_text().replace('"maxHp": 110', '"maxHp": 111')})
    report = spawn("gamedata-boot", DATA, "--overrides", OVERRIDES, "--fact=fixedDeltaTime=0.02").json
    assert play(game=sources, settings=DRIFTLANDS)["log"][-1] == f"111 | {report['dataHash']} | {report['debugLine']}"

    replace(f"{OVERRIDES}/enemies.json", "111", '"111"')
    assert_halted(play(game=sources, settings=DRIFTLANDS), "maxHp")


def test_the_manual_gives_driftlands_that_setting():
    assert f"`{DRIFTLANDS['overridesFolder']}`" in (ROOT / "docs/programmers/boot.md").read_text()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (None, "Assets > Create > Game Data Settings"),
        ({}, "Fill in Overrides Folder"),
        ({"overridesFolder": " "}, "Fill in Overrides Folder"),
        (DRIFTLANDS | {"executable": "tools/boot"}, "The validator is missing"),
        (DRIFTLANDS | {"dataFolder": "tuning"}, "tuning does not exist"),
        (DRIFTLANDS | {"facts": [{"name": "layer", "value": "[]"}]}, "Correct its Facts"),
        (DRIFTLANDS | {"facts": [{"name": "layers", "value": '["Terrain"]'}]}, "[unknown-layer]"),
        (DRIFTLANDS | {"ticksPerSecond": "40"}, "built for 40 Hz"),
        (DRIFTLANDS | {"ticksPerSecond": "<b>"}, "The settings could not be applied. FormatException"),
    ],
)
def test_settings_that_stop_the_game(play, installed, settings, words):
    assert_halted(play(settings=settings), words)


@pytest.mark.parametrize(("is_mac", "home"), [(False, "game"), (True, "game/Data/Resources")])
def test_another_game_with_its_own_paths_and_facts(play, is_mac, home):
    rules = """
@rule(stage="main", facts=["store"])
def wrong_store(game):
    if game["shop.json"]["store"].value != game.fact("store"):
        yield Problem(game["shop.json"]["store"], "another store")
"""
    write_game({"shop.json": {}}, '[facts]\nstore = "string"', rules)
    command = [str(BIN / "gamedata-boot"), "--contract=schemas"]
    write(
        home, {"tools/check": f"#!{sys.executable}\nimport os, sys\nos.execv({command[0]!r}, {command} + sys.argv[1:])"}
    )
    os.chmod(f"{home}/tools/check", 0o755)
    write(
        ".", {"game/Data/StreamingAssets/a/b/shop.json": {"store": "x"}, "home/my/mods/shop.json": {"store": "a = b"}}
    )
    settings = {
        "dataFolder": "a\\b",
        "overridesFolder": " my\\mods ",
        "executable": "tools/check.exe",
        "facts": [{"name": "store", "value": "a = b"}],
    }
    assert_halted(play(settings=settings, mac=is_mac), "Untick Pass Fixed Delta Time")
    settings["passFixedDeltaTime"] = False
    assert json.loads(play(settings=settings, mac=is_mac)["texts"]["shop.json"]) == {"store": "a = b"}
    assert_halted(play(settings=settings | {"allowOverrides": False}, mac=is_mac), "another store")


@pytest.mark.parametrize("telegraph", ["450", "350"])
def test_each_line_reaches_the_player_log_unchanged(play, installed, telegraph):
    overrides = os.path.abspath("home/{0} {é石} 100%")
    write(overrides, {"enemies.json": (SAMPLE / "enemies.json").read_text().replace("450", telegraph)})
    report = spawn("gamedata-boot", os.path.abspath(DATA), "--overrides", overrides, "--fact=fixedDeltaTime=0.02").json
    assert any(overrides in line for line in report["log"])
    log = play(settings={"overridesFolder": os.path.basename(overrides)})["log"]
    screen = [report["screen"]] if report["screen"] else []
    assert log == [f"Data overrides are read from {overrides}", *report["log"], report["debugLine"], *screen]


def test_two_player_logs_can_be_compared(play, installed):
    write(".", {"host.log": "\n".join(play(settings=DRIFTLANDS)["log"])})
    write(OVERRIDES, {"movement.json": (ROOT / "overrides/movement.json").read_text()})
    write(".", {"guest.log": "\n".join(play(settings=DRIFTLANDS)["log"])})
    compared = spawn("gamedata", "diff", "host.log", "guest.log")
    assert "movement.json" in compared.out and "enemies.json" not in compared.out, compared


@pytest.mark.parametrize("symbols", INPUTS)
@pytest.mark.parametrize("press", ["escape", "gamepad", "joystick", "mouse"])
def test_each_way_out_of_the_fatal_screen(play, symbols, press):
    game = play(symbols, press=press, at=2)
    assert game["exitCode"] == 1 and game["seconds"] == pytest.approx(2, abs=0.2)
    assert re.search(r"Esc .* quits in 4:58", game["labels"][-1])


@pytest.mark.parametrize("symbols", [*INPUTS, NO_INPUT])
@pytest.mark.parametrize("stray", [{}, {"press": "gamepad", "at": 0.25}, {"press": "mouse", "at": 2, "miss": True}])
def test_without_input_it_quits_after_five_minutes(play, symbols, stray):
    game = play(symbols, **stray)
    assert game["exitCode"] == 1 and game["seconds"] == pytest.approx(300, abs=0.5)


def test_a_server_quits_at_once(play):
    game = play(batch=True)
    assert (game["exitCode"], game["seconds"]) == (1, 0) and game["screen"] in game["log"]


@pytest.mark.parametrize("inputs", [OLD_INPUT, NEW_INPUT])
def test_the_editor_leaves_play_mode_only_when_asked(play, inputs):
    symbols = f"UNITY_EDITOR;{inputs}"
    assert play(symbols, press="mouse", at=2)["exitCode"] == 0
    waiting = play(symbols, batch=True)
    assert waiting["exitCode"] is None and "quits" not in waiting["labels"][-1]
