import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from helpers import BIN, ROOT, contract_toml, linux_only, replace, set_value, spawn, write

from validator.report.page import cells

SCHEMA = jsonschema.Draft202012Validator(json.loads((ROOT / "docs/report.schema.json").read_bytes()))


def boot(*arguments, **options):
    result = spawn("gamedata-boot", *arguments, **options)
    SCHEMA.validate(result.json)
    assert result.json["canBoot"] == (result.code == 0) == (result.json["screen"] is None)
    lines = (result.json["screen"] or "").splitlines()
    assert len(lines) <= 40 and all(cells(line) <= 80 for line in lines)
    for line in (*lines, result.json["debugLine"], *result.json["log"]):
        assert line.isprintable() and "<" not in line
    return result


def test_it_is_the_same_validation_as_check(gamedata, data):
    set_value(data / "combat.json", "/baseDamage", 9)
    write("overrides", {"movement.json": (ROOT / "overrides/movement.json").read_bytes()})
    arguments = ["data", "--overrides", "overrides", "--fact", "fixedDeltaTime=0.02"]
    document = boot(*arguments).json
    assert (document.pop("screen"), document.pop("finished"), document.pop("dropped")) == (None, {}, [])
    assert document.pop("debugLine") == "config v1 | data 6f826f04f17acf16 | 2 warnings | OVERRIDES: movement.json"
    log = "\n".join(document.pop("log"))
    assert all(words in log for words in ("OVERRIDE ACTIVE", "breach[too-many-hits]", "warning[shallow-guards]"))
    assert document == gamedata("check", *arguments, "--format", "json").json


def test_the_screen(gamedata, data, snapshot):
    replace(data / "enemies.json", "450", "350")
    write("overrides", {"tide.json": "{"})
    screen = boot("data", "--overrides", "overrides").json["screen"]
    assert screen == snapshot
    assert gamedata("check", "data", "--overrides", "overrides", "--format", "screen").out == screen + "\n"


def test_an_override_that_breaks_another_file_leads_the_screen(data, snapshot):
    write("overrides", {"items.json": (data / "items.json").read_text().replace('"copper_ore"', '"ore"')})
    write("overrides", {"tide.json": (data / "tide.json").read_bytes(), "tide.json.txt": "{}"})
    document = boot("data", "--overrides", "overrides").json
    assert document["screen"] == snapshot
    assert document["debugLine"].endswith("items.json (lacks items[copper_ore]), tide.json | IGNORED: tide.json.txt")
    assert "OVERRIDE ACTIVE: overrides/items.json replaces items.json, and lacks items[copper_ore]" in document["log"]


def test_only_overrides_that_could_be_the_cause_are_named(data):
    write("o", {"tide.json": "{", "movement.json": (data / "movement.json").read_bytes()})
    write("o", {"combat.json": (data / "combat.json").read_text().replace('"tier": 2', '"tier": 3')})
    advice = boot("data", "--overrides", "o").json["screen"].partition("remove:")[2].partition("\n\n")[0]
    assert re.findall(r"\w+\.json", advice) == ["tide.json", "combat.json"]


@linux_only
@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full", ">&-"])
def test_broken_streams_change_no_verdict(data, redirection):
    for command, code in (
        ("gamedata-boot data", 0),
        ("gamedata-boot gone", 2),
        ("gamedata check data", 0),
        ("gamedata check gone", 2),
    ):
        done = subprocess.run(f"'{BIN}'/{command} {redirection}", shell=True, capture_output=True, text=True)
        assert done.returncode == code and "Traceback" not in done.stderr
        assert "boot " not in command or redirection == ">&-" or json.loads(done.stdout)["canBoot"] == (code == 0)


def test_a_flood_of_awkward_errors_fits_the_screen(data):
    folder = "石" * 60
    for name in ("tide", "items", "combat", "movement", "gates"):
        write(folder, {f"{name}.json": {f"<b>{'石' * 300}\x1b{number}": 1 for number in range(20)}})
    document = boot("data", "--overrides", folder).json
    shown = len(re.findall(r"^\d+\. ", document["screen"], re.M))
    assert shown and f"and {document['counts']['errors'] - shown} more errors" in document["screen"]
    assert "To use the shipped data, remove" in document["screen"] and "Stages not checked" in document["screen"]


def test_no_overrides_folder_and_no_settings_file(data):
    write(".", {"gamedata.toml": "broken"})
    assert boot("data", "--overrides", "nowhere").code == 0


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["--help"],
        ["nowhere"],
        ["data", "data"],
        ["data", "--fact=x=1"],
        ["data", "--contract", "data"],
        ["data", "-x"],
    ],
)
def test_exit_2_still_has_a_screen(data, arguments):
    result = boot(*arguments)
    assert result.code == 2 and "could not be checked" in result.json["screen"]
    assert result.err.startswith("gamedata-boot: error: ")


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("print('a'); os.write(1, b'b'); os.system('echo c'); sys.__stdout__.write('d'); atexit.register(print)", 0),
        ("sys.exit(0)", 2),
        ("raise KeyboardInterrupt", 2),
        ("noisy.check(game)", 2),
    ],
)
def test_a_rule_cannot_spoil_the_document_and_nothing_is_written(body, code):
    rules = "import atexit, os, sys\nfrom validator.rules import *\n@rule(stage='main')\ndef noisy(game):\n"
    write("c", {"contract.toml": contract_toml({"a.json": "s.json"}, 'rules = "rules"'), "s.json": {}})
    write(".", {"c/rules/some.py": f"{rules}    {body}\n    return []", "data/a.json": {}})
    before = set(Path().rglob("*"))
    assert boot("data", "--contract", "c").code == code
    assert set(Path().rglob("*")) == before


def test_an_absent_asset_folder_is_not_checked_at_boot(check_one):
    assert check_one({"x-path": {"root": "../art"}}, '"a.png"').code == 2
    assert [gap["rule"] for gap in boot("data", "--contract", "contract").json["notChecked"]] == ["missing-asset"]


def test_boot_imports_nothing_slow(data):
    command = [sys.executable, "-X", "importtime", "-m", "validator.boot", "data"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    names = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "jsonschema_rs" in names
    assert not names & {"typer", "rich", "jsonschema", "pygls", "yaml", "orjson", "dataclasses", "argparse"}


def test_boot_imports_few_modules_of_ours(data):
    """Each costs a player about a quarter of a millisecond."""
    command = [sys.executable, "-v", "-m", "validator.boot", "data"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert 50 < sum(line.startswith("import 'validator.") for line in imports.splitlines()) <= 110
