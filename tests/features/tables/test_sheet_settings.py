"""Files of settings in a workbook."""

import os

import openpyxl
import pytest
from helpers import fields, id_of, load, rows, set_value, write, write_game
from workbooks import BOOK, change, files, imported, look, opened, refused

NUMBER = {"type": "number", "maximum": 100}
RULES = fields(
    speed=NUMBER, jump=fields(height=NUMBER), waves=rows(size=NUMBER), mobs=rows(id=id_of("mobs")), luck=NUMBER
)
DATA = {"speed": 2, "jump": {"height": 3}, "waves": [{"size": 1}], "mobs": [{"id": "rat"}]}
FILE = "rules.json"


@pytest.fixture
def rules():
    write_game({FILE: RULES}, '[mods]\nsame-id = "merge"')
    write("data", {FILE: DATA})


def test_settings_change_beside_the_table_in_their_file(rules, sheet):
    sheet("export")
    assert look("rules").rows == [["speed", 2], ["jump.height", 3], ["luck", None]]
    with opened("rules", "rules.waves", "mobs") as (settings, waves, mobs):
        settings.set("jump.height", {FILE: 4})
        settings.set("luck", {FILE: 7})
        waves.type_row({"(file)": FILE, "size": 5})
        mobs.type_row({"id": "bat"})
    set_value(f"data/{FILE}", "/speed", 9)
    imported(sheet)
    lists = {"waves": [{"size": 1}, {"size": 5}], "mobs": [{"id": "rat"}, {"id": "bat"}]}
    assert load(f"data/{FILE}") == {"speed": 9, "jump": {"height": 4}, "luck": 7} | lists
    assert sheet("export").code == 0


def test_a_mistake_or_a_conflict_names_its_cell(rules, sheet):
    sheet("export")
    change("rules", "jump.height", {FILE: "high"})
    refused(sheet, "rules!B3: this is text")
    change("rules", "jump.height", {FILE: 101})
    refused(sheet, "rules!B3:", "100")
    change("rules", "jump.height", {FILE: 5})
    set_value(f"data/{FILE}", "/jump/height", 6)
    refused(sheet, "rules!B3:", "was 3, and is now 5 here but 6 in the data")
    imported(sheet, "--prefer workbook")
    assert load(f"data/{FILE}")["jump"] == {"height": 5}


def test_rows_can_be_sorted_and_deleted_and_added_to(rules, sheet):
    sheet("export")
    with opened("rules") as tab:
        tab.reorder(lambda rows: rows[::-1])
        tab.delete("jump.height")
        tab.set("speed", {FILE: 8})
        tab.page["C3"] = "was too slow"
        tab.page.append([])
        tab.page["A9"], tab.page["B9"] = "myFactor", 1.5
    assert "your own row `myFactor`" in imported(sheet).err
    assert load(f"data/{FILE}") == DATA | {"speed": 8}
    assert "column C of rules" in sheet("export").err


def test_the_values_must_be_under_the_name_of_their_file(rules, sheet):
    sheet("export")
    with opened("rules") as tab:
        tab.page["C1"] = FILE
    refused(sheet, "just one column")


def test_an_override_takes_the_change(rules, sheet):
    write("mine", {FILE: DATA | {"speed": 5}})
    before = files()
    sheet("export --overrides mine")
    change("rules", "jump.height", {FILE: 4})
    imported(sheet, "--overrides mine")
    assert load(f"mine/{FILE}") == DATA | {"speed": 5, "jump": {"height": 4}} and files() == before


def test_a_mod_takes_the_change(rules, sheet):
    write("fast", {FILE: {"speed": 5}})
    before = files()
    sheet("export --mod fast")
    assert look("rules").cell("speed", FILE).value == 5
    change("rules", "speed", {FILE: 6})
    imported(sheet, "--mod fast")
    assert load(f"fast/{FILE}") == {"speed": 6} and files() == before


def test_a_workbook_from_before_a_change_of_unit(sheet):
    write_game({FILE: fields(restMs={"type": "number"})})
    write("data", {FILE: {"restMs": 500}})
    sheet("export")
    change("rules", "restMs", {FILE: 250})
    write_game({FILE: fields(rest={"type": "number", "x-was": {"key": "restMs", "times": 0.001}})})
    write("data", {FILE: {"rest": 0.75}})
    refused(sheet, "the contract has changed", code=2)
    refused(sheet, "was 0.5, and is now 0.25 here but 0.75 in the data", options="--changed-contract")
    write("data", {FILE: {"rest": 0.5}})
    imported(sheet, "--changed-contract")
    assert load(f"data/{FILE}") == {"rest": 0.25}


def test_a_change_to_a_file_that_is_gone_is_a_conflict_that_only_the_data_can_win(sheet):
    write_game({"*.json": fields()})
    write("data", {"a.json": {"size": 1}, "b.json": {"size": 2}})
    sheet("export a.json")
    change("a", "size", {"a.json": 3})
    os.remove("data/a.json")
    refused(sheet, "a.json is gone", "that it cannot win", options="--prefer workbook")
    assert sheet("import --prefer data").code == 0 and list(files()) == ["data/b.json"]


def test_a_cell_has_a_name_that_is_valid_and_its_own(sheet):
    write_game({"a.json": fields(), "b.json": fields()})
    write("data", {"a.json": {"speed": 1, "range": 1, "hp2": 1, "size": {"w": 1}, "50%": 1}, "b.json": {"Range": 2}})
    sheet("export")
    names = {name: one.attr_text.replace("'", "") for name, one in openpyxl.load_workbook(BOOK).defined_names.items()}
    assert names == {"speed": "a!$B$2", "a_range": "a!$B$3", "a_hp2": "a!$B$4", "size_w": "a!$B$5", "b_Range": "b!$B$2"}


def test_files_that_share_a_schema_are_exported_only_by_name(sheet):
    write_game({"levels/*.json": fields()})
    write("data", {"levels/one.json": {"size": 1}, "levels/two.json": {"size": 2}})
    assert "has no tables or settings" in sheet("export").err
    sheet("export levels/two.json")
    change("two", "size", {"levels/two.json": 3})
    imported(sheet)
    assert load("data/levels/two.json") == {"size": 3}


def test_an_import_that_had_nothing_to_write_is_remembered(rules, sheet):
    sheet("export")
    change("rules", "speed", {FILE: 9})
    set_value(f"data/{FILE}", "/speed", 9)
    assert "like that already" in sheet("import").err
    change("rules", "speed", {FILE: 2})
    refused(sheet, "rules!B2:", "an earlier import changed this")
