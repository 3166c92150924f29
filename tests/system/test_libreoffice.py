"""Workbooks that LibreOffice has opened and saved again."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import ROOT, SAMPLE, id_of, load, rows, shared, write, write_game
from workbooks import BOOK, Tab, change, files, imported, opened, refused

from validator.engine.model.values import is_number

GAMES = {"minecraft": "real/minecraft/1.21.1", "ashfall": "real/ashfall/data", "arcana": "real/arcana/data"}
GAMES |= {"farmersdelight": "real/farmersdelight/data", "dimensionfall": "real/dimensionfall/Dimensionfall"}


def save_again():
    """With a profile of its own, so that tests can run side by side."""
    profile = Path(f"{os.getcwd()}-profile").as_uri()
    command = ["soffice", f"-env:UserInstallation={profile}", "--headless", "--convert-to", "xlsx", "--outdir", "out"]
    subprocess.run([*command, BOOK], check=True, capture_output=True, timeout=300)
    os.replace(f"out/{BOOK}", BOOK)


def set_up(game):
    shutil.copytree(SAMPLE if game == "driftlands" else shared(GAMES[game]), "data", copy_function=shutil.copyfile)
    if game == "driftlands":
        return
    shutil.copytree(ROOT / "tests/contracts" / game, "schemas")
    write(".", {"gamedata.toml": 'data = "data"\ncontract = "schemas"'})
    if game == "minecraft":
        shutil.copytree(shared("real/minecraft/schemas"), "schemas/upstream", copy_function=shutil.copyfile)
    if game == "arcana":
        shutil.copyfile("schemas/base.txt", "base.txt")


@pytest.mark.parametrize("game", ["driftlands", *GAMES])
def test_a_round_trip_changes_no_byte(sheet, game):
    set_up(game)
    before = files()
    assert sheet("export").code == 0
    save_again()
    result = sheet("import")
    assert (result.code, result.err) == (0, "Nothing was changed: the data is like that already.\n")
    assert files() == before
    assert sheet("export").code == 0


@pytest.mark.parametrize(
    ("game", "name", "key"),
    [("driftlands", "enemies", "patrolSpeed"), ("minecraft", "blocks", "resistance"), ("ashfall", "items", "weight")],
)
def test_a_formula_changes_one_line(sheet, game, name, key):
    set_up(game)
    before = files()
    sheet("export")
    with opened(name) as tab:
        assert is_number(tab.cell(3, key).value)
        tab.set(3, {key: "=1.1*3"})
    save_again()
    imported(sheet)
    changed = [
        new.strip()
        for path, content in files().items()
        for old, new in zip(before[path].splitlines(), content.splitlines(), strict=True)
        if old != new
    ]
    assert changed == [f'"{key}": 3.3,'.encode()]


def test_values_that_a_spreadsheet_would_spoil(sheet):
    texts = ["007", "1-2", "=A1", "a\r\nb", "a\nb", " a ", "", "\x01", "_x000D_", "a_xD_", "TRUE", "😀", "x" * 40_000]
    numbers = [0.1 + 0.2, 0.10000000149011612, 1 / 3, 2**53 + 1, 10**30, 1e300, 5e-324, -0.0, 123456789012.125]
    values = [*texts, *numbers, True, None, [], {}, [1.0, "a"]]
    records = [{"id": str(n), "any": value} for n, value in enumerate(values)]
    for key, some in (("text", texts), ("number", numbers), ("truth", [True, False])):
        for record, value in zip(records, some, strict=False):
            record[key] = value
    write_game({"a.json": rows(id=id_of("t"))})
    write("data", {"a.json": records})
    sheet("export")
    save_again()
    with opened("t") as tab:
        for number in range(2, len(records) + 2):
            tab.set(number, {"id": f"e{number}"})
    imported(sheet)
    assert load("data/a.json") == [record | {"id": f"e{number}"} for number, record in enumerate(records, 2)]


def test_an_error_value_names_its_cell_and_the_guides_survive(data, sheet):
    sheet("export")
    change("enemies", "bulwark", {"maxHp": "=1/0"})
    save_again()
    refused(sheet, "enemies!D4: this is the error #DIV/0!")
    with opened() as book:
        attacks = Tab(book["enemies.attacks"])
        assert "Unit: ms" in attacks.page["C1"].comment.text
        assert {rule.type for rule in attacks.page.data_validations.dataValidation} >= {"list", "whole", "decimal"}


def test_a_formula_can_use_a_setting(sheet):
    set_up("driftlands")
    sheet("export")
    with opened("enemies", "combat") as (enemies, combat):
        enemies.set("bulwark", {"maxHp": "=baseDamage*9"})
        combat.set("baseDamage", {"combat.json": 11})
        combat.set("dashDuration", {"combat.json": "=4.35-4.25"})
    save_again()
    imported(sheet)
    assert load("data/enemies.json")["enemies"][2]["maxHp"] == 99
    assert [load("data/combat.json")[key] for key in ("baseDamage", "dashDuration")] == [11, 0.1]
