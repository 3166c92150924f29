"""The C# launcher under Mono, against the real command and the real bundle."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from helpers import BIN, ROOT, id_of, replace, write, write_game
from under_mono import CORE, ask, assert_fatal_screen, compile_csharp

BUNDLE = ROOT / "dist/gamedata-boot"
AWKWARD = "sp ace \"q\" 'r' $x \\ é石"
runners = pytest.mark.parametrize("runner", ["managed", "posix"])


@pytest.fixture(scope="session")
def game(tmp_path_factory, newtonsoft):
    harness = tmp_path_factory.mktemp("mono") / "harness.exe"
    compile_csharp(harness, newtonsoft, *CORE, Path(__file__).with_name("Harness.cs"))
    return lambda **request: ask(harness, {"data": "data", "timeout": 30} | request)


def fake_validator(script):
    """It has `report`, the real validator's passing report for `data`."""
    real = f"subprocess.run([{str(BIN / 'gamedata-boot')!r}, 'data'], capture_output=True).stdout.decode()"
    write(".", {"fake": f"#!{sys.executable}\nimport json, os, subprocess, sys, time\nreport = {real}\n{script}\n"})
    os.chmod("fake", 0o755)
    return "fake"


def assert_fatal(answer, words):
    assert (answer["result"]["CanBoot"], answer["texts"]) == (False, "The game's data did not pass validation.")
    assert_fatal_screen(answer["result"]["Screen"], words)


@runners
@pytest.mark.parametrize("validator", ["installed", "bundle"])
def test_boot_override_and_fatal_screen(game, runner, validator):
    home = Path(AWKWARD)
    data = shutil.copytree(ROOT / "streamingassets/data", home / "data")
    executable = BIN / "gamedata-boot"
    if validator == "bundle":
        executable = Path(shutil.copytree(BUNDLE, "My Game é石/gamedata-boot", symlinks=True), "gamedata-boot")
    files_before = set(Path().rglob("*"))
    options = {"runner": runner, "executable": executable, "data": data, "overrides": home / "overrides"}

    good = game(**options)
    assert (good["result"]["CanBoot"], good["result"]["Overrides"]) == (True, [])
    assert good["texts"] == good["eachText"] == {path.name: path.read_text() for path in data.iterdir()}
    assert set(Path().rglob("*")) == files_before
    tables = [json.loads(good["texts"][f"{name}.json"])[name] for name in ("items", "structures", "enemies")]
    assert game(hash=[[entry["id"] for entry in table] for table in tables]) == good["result"]["DataHash"]

    override = (ROOT / "overrides/movement.json").read_text()
    write(home / "overrides", {"movement.json": override.encode("utf-16")})
    overridden = game(**options)
    assert (overridden["result"]["Overrides"], overridden["texts"]["movement.json"]) == (["movement.json"], override)
    assert "movement.json" in overridden["result"]["DebugLine"]

    replace(data / "enemies.json", '"telegraphMs": 450', '"telegraphMs": 350')
    assert_fatal(game(**options), "'telegraphMs' is 350 ms, below the minimum of 400 ms")
    replace(data / "tide.json", ",", "")
    assert_fatal(game(**options), "a comma is missing")


@runners
@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("os.abort()", "no usable report"),
        ("print(report, flush=True); os.abort()", "no usable report"),
        ("print(report); sys.exit(1)", "ended with code 1"),
        ("print('<b>\\x1b[2J' * 9999, file=sys.stderr)", "no usable report"),
        ("print('garbage')", "no usable report"),
        ("sys.stdout.buffer.write(b'\\xff\\xfe')", "no usable report"),
        ("print('[' * 100000)", "no usable report"),
        ("print(report[:-20])", "no usable report"),
        ("print(report + report)", "no usable report"),
        ("print(json.dumps(json.loads(report) | {'format': 2}))", "format 2"),
        ("print(json.dumps(json.loads(report) | {'canBoot': 'true'}))", "no usable report"),
        ("print(json.dumps(json.loads(report) | {'canBoot': False}))", "no usable report"),
        ("print(json.dumps(json.loads(report) | {'files': []}))", "no usable report"),
        ("open('data/tide.json', 'a').write(' '); print(report)", "changed after it was checked"),
    ],
)
def test_it_fails_closed(game, data, runner, script, words):
    assert_fatal(game(runner=runner, executable=fake_validator(script)), words)


@runners
def test_a_missing_or_unrunnable_executable(game, data, runner):
    assert_fatal(game(runner=runner, executable="gone"), "is missing")
    assert_fatal(game(runner=runner, executable="data/tide.json"), "could not be run")


@runners
@pytest.mark.parametrize("then", ["", "os.close(1); os.close(2); "])
def test_a_timeout_kills_it(game, data, runner, then):
    script = f"open('pid', 'w').write(str(os.getpid())); print(report, flush=True); {then}time.sleep(100)"
    assert_fatal(game(runner=runner, executable=fake_validator(script), timeout=3), "did not finish")
    status = Path(f"/proc/{Path('pid').read_text()}/status")
    assert not status.exists() or "zombie" in status.read_text()


@runners
def test_full_pipes_do_not_deadlock(game, data, runner):
    script = "sys.stdin.read(); sys.stderr.write('e' * 3_000_000); print(' ' * 3_000_000 + report)"
    assert game(runner=runner, executable=fake_validator(script))["result"]["CanBoot"]


def test_the_hash_orders_ids_as_csharp_does(game, gamedata):
    tables = [["\uff5e", "\U0001f525", "b", "B", "_"], []]
    schema = {"items": {"x-id": "first"}}, {"items": {"x-id": "second"}}
    write_game({"a.json": schema[0], "b.json": schema[1]}, 'wire-tables = ["first", "second"]')
    write("ids", {"a.json": tables[0], "b.json": tables[1]})
    assert game(hash=tables) == gamedata("check", "ids", "--contract", "schemas", "--format", "json").json["dataHash"]


def test_windows_quoting(game):
    words = ["C:\\My Game\\", 'say "hi"', 'a\\"b', "", "x\\\\"]
    assert game(quote=words) == '"C:\\My Game\\\\" "say \\"hi\\"" "a\\\\\\"b" "" "x\\\\\\\\"'
    assert shlex.split(game(quote=words)) == words


@pytest.mark.parametrize("symbols", ["UNITY_EDITOR", "ENABLE_IL2CPP;UNITY_STANDALONE_LINUX"])
def test_il2cpp_gets_no_managed_process(newtonsoft, symbols):
    compile_csharp("core.dll", newtonsoft, "-target:library", f"-define:{symbols}", *CORE)
    assert (b"ProcessStartInfo" in Path("core.dll").read_bytes()) == (symbols == "UNITY_EDITOR")


def test_unity_has_a_meta_file_for_everything():
    assets = [path for path in (ROOT / "unity").rglob("*") if path.suffix != ".meta"]
    assert [path for path in assets if not Path(f"{path}.meta").exists()] == []


def test_the_texts_are_finished_with_mods_and_parents(game):
    mob = {"type": "object", "properties": {"id": id_of("mobs")}}
    write_game({"*.json": mob}, '[mods]\nsame-id = "merge"\n[tables.mobs]\ninherit = "like"\nabstract = "template"')
    write("data", {"base.json": {"id": "v", "template": True, "hp": 5}, "rat.json": {"id": "rat", "like": "v"}})
    write("data", {"bat.json": {"id": "bat"}})
    write("mod", {"patch.json": {"id": "v", "hp": 99}, "elk.json": {"id": "elk"}})
    texts = game(executable=BIN / "gamedata-boot", mods=["mod"])["texts"]
    assert {name: json.loads(text) for name, text in texts.items()} == {
        "bat.json": {"id": "bat"},
        "elk.json": {"id": "elk"},
        "rat.json": {"id": "rat", "hp": 99},
    }


def test_mods_that_cannot_be_finished_give_no_texts(game):
    write_game({"a.json": {"type": "object", "properties": {"id": id_of("mobs")}}}, "[mods]")
    write("data", {"a.json": {"id": "rat"}})
    write("mod", {"a.json": {"id": "elk"}})
    assert_fatal(game(executable=BIN / "gamedata-boot", mods=["mod"]), "cannot be joined")
