import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from composing import RAT, game
from helpers import fields, id_of, load, posix_only, ref, replace, rows, set_value, write, write_game
from openpyxl.chart import BarChart
from openpyxl.comments import Comment
from workbooks import BOOK, change, files, imported, look, opened

from validator.features.tables.sheet.xlsx import Book


def visible():
    return [page.title for page in openpyxl.load_workbook(BOOK) if page.sheet_state == "visible"]


def rule_at(tab, header):
    cell = tab.page.cell(2, tab.column(header)).coordinate
    [rule] = [rule for rule in tab.page.data_validations.dataValidation if cell in rule.sqref]
    return rule


def choices(tab, header):
    title, cells = rule_at(tab, header).formula1.rsplit("!", 1)
    found = tab.page.parent[title.strip("'")][cells.replace("$", "")]
    return [cell for [cell] in found if cell.value is not None]


def test_a_sheet_for_each_table_and_each_list_of_records(data, sheet):
    assert sheet("export recipes enemies").code == 0
    assert visible() == ["recipes", "recipes.inputs", "enemies", "enemies.attacks"]
    assert look("recipes").headers[:4] == ["id", "stationTier", "output.item", "output.count"]
    assert look("recipes.inputs").rows[2][:3] == ["make_stone_club", "plank", 2]


def test_what_helps_a_designer(data, sheet):
    set_value("data/enemies.json", "/enemies/2/maxHp", 900)
    sheet("export")
    enemies, attacks = look("enemies"), look("enemies.attacks")
    assert (enemies.page.freeze_panes, attacks.page.freeze_panes) == ("B2", "C2")
    note = enemies.page.cell(1, enemies.column("maxHp")).comment.text
    assert "Its full health." in note and "Unit: HP" in note
    assert enemies.page.cell(1, enemies.column("maxHp")).number_format == '@" (HP)"'
    limit = rule_at(attacks, "telegraphMs")
    assert (limit.type, limit.formula1) == ("whole", "400")
    assert rule_at(enemies, "moveSpeed").operator == "greaterThan"
    assert [cell.value for cell in choices(attacks, "shape")] == ["arc", "thrown-point", "slam-circle"]
    assert [cell.value for cell in choices(look("nodes"), "item")] == [row[0] for row in look("items").rows]
    gate = "too-many-hits\n(hits, as of export)"
    assert enemies.cell("bulwark", gate).value == 90 and rule_at(enemies, gate).formula1 == "FALSE"
    assert enemies.cell("bulwark", gate).font.color.rgb != enemies.cell("rusher", gate).font.color.rgb
    last = enemies.page.cell(1, enemies.page.max_column).column_letter
    assert enemies.page.column_dimensions[last].hidden and enemies.page.auto_filter.ref == f"A1:{last}4"


def test_text_stays_text_in_cells_headers_notes_and_drop_downs(sheet):
    texts = ["=1+1", "+A1", "@SUM(1)", "a,b", "007", "http://example.invalid", "{=A1}"]
    kind = {"enum": texts, "description": "<r>=1+1\x07</r>"}
    write_game({"a.json": rows(id=id_of("t"), to=ref("t"), **{"=A2": kind})})
    write("data", {"a.json": [{"id": text, "to": text, "=A2": text} for text in texts]})
    sheet("export")
    tab = look("t")
    assert [row[:3] for row in tab.rows] == [[text] * 3 for text in texts]
    assert [cell.value for cell in choices(tab, "=A2")] == texts
    cells = [cell for page in tab.page.parent for row in page for cell in row if cell.value is not None]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}
    assert tab.page["C1"].comment.text.startswith("<r >=1+1\\u0007") and tab.page["A2"].number_format == "@"


def test_a_long_integer_is_text(sheet):
    write_game({"a.json": rows(id=id_of("t"), seed={"type": "integer"})})
    write("data", {"a.json": [{"id": "a", "seed": 9007199254740993}]})
    sheet("export")
    assert look("t").cell("a", "seed").value == "9007199254740993"
    assert look("t").page.column_dimensions["B"].number_format == "@"
    change("t", "a", {"seed": "9007199254740995"})
    imported(sheet)
    assert load("data/a.json")[0]["seed"] == 9007199254740995


def test_keys_and_lists_that_no_entry_has_yet_can_be_filled_in(sheet):
    schema = rows(id=id_of("t"), size=fields(w={"type": "number"}), drops=rows(item={"type": "string"}))
    write_game({"a.json": fields(all=schema)})
    write("data", {"a.json": {"all": []}})
    sheet("export")
    with opened("t", "t.drops") as (table, drops):
        table.type_row({"id": "a", "size.w": 2})
        drops.type_row({"t.id": "a", "item": "gem"})
    imported(sheet)
    assert load("data/a.json") == {"all": [{"id": "a", "size": {"w": 2}, "drops": [{"item": "gem"}]}]}


def test_names_that_a_sheet_or_a_header_cannot_have(sheet):
    long = "a_table_whose_name_is_longer_than_a_sheet_allows"
    write_game({f"{n}.json": rows(id=id_of(name)) for n, name in enumerate([long, "History"])})
    record = {"id": "a", "a.b": 1, "a": {"b": 2}, "A.B": 3, "": 4, "(row)": 5, "x/y": [{"n": 1}], "x?y": [{"n": 2}]}
    write("data", {"0.json": [{"id": "a"}], "1.json": [record]})
    sheet("export")
    assert visible() == ["History~2", "History.x_y", "History.x_y~2", "a_table_wh~_than_a_sheet_allows"]
    with opened("History~2") as tab:
        tab.set("a", dict.fromkeys(tab.headers[1:-1], 9))
    imported(sheet)
    assert load("data/1.json") == [record | {"a.b": 9, "a": {"b": 9}, "A.B": 9, "": 9, "(row)": 9}]


def test_an_inherited_value_is_grey(sheet):
    game(RAT, {"id": "pup", "like": "rat", "hp": 1})
    sheet("export")
    assert [look("mobs").cell("pup", key).font.i for key in ("hp", "speed")] == [False, True]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["book.xlsx", "enemy"], "there are enemies, items"),
        (["enemies"], "does not end in .xlsx"),
        (["data/book.xlsx"], "is among the data"),
        (["budget.xlsx"], "was left alone"),
    ],
)
def test_an_export_that_cannot_be_right_writes_nothing(data, gamedata, arguments, cause):
    openpyxl.Workbook().save("budget.xlsx")
    before = files(".")
    result = gamedata("sheet", "export", *arguments, "--data", "data")
    assert result.code == 2 and cause in result.err and files(".") == before


@posix_only
def test_not_even_force_writes_over_an_input(data, sheet):
    before = files()
    os.symlink("data/items.json", BOOK)
    assert sheet("export --force").code == 2 and files() == before


def test_a_table_with_a_broken_file_is_not_exported(data, sheet):
    replace("data/items.json", "{", "{{")
    assert "items.json cannot be read" in sheet("export").err and not os.path.exists(BOOK)


@pytest.mark.parametrize(
    ("work", "loss"),
    [
        (lambda book: book["items"].cell(2, 1, "wood"), "changes that are not in the data"),
        (lambda book: book["enemies.attacks"].delete_rows(5), "changes that are not in the data"),
        (lambda book: book["enemies"].cell(2, 4, "many"), "changes that are not in the data"),
        (lambda book: book["items"].cell(2, 20, "too cheap"), "the column T of items"),
        (lambda book: book.create_sheet("plans").append([1]), "the sheet plans"),
        (lambda book: book["items"].add_chart(BarChart()), "the chart, picture or text box on items"),
        (lambda book: setattr(book["items"]["A1"], "comment", Comment("ask Ana", "")), "the note on items!A1"),
        (lambda book: setattr(book["items"]["B3"], "comment", Comment("why?", "")), "the note on items!B3"),
    ],
)
def test_an_export_does_not_replace_work(data, sheet, work, loss):
    sheet("export")
    with opened() as book:
        work(book)
    before = Path(BOOK).read_bytes()
    result = sheet("export")
    assert result.code == 1 and loss in result.err and Path(BOOK).read_bytes() == before
    assert sheet("export --force").code == 0 and Path(BOOK).read_bytes() != before


def test_a_text_box_is_a_drawing_and_a_note_is_not():
    with xlsxwriter.Workbook(BOOK) as book:
        book.add_worksheet("boxed").insert_textbox("B2", "Too cheap")
        book.add_worksheet("noted").write_comment("A1", "The price")
    assert [Book(BOOK).has_drawings(title) for title in ("boxed", "noted")] == [True, False]


def test_an_export_replaces_a_workbook_that_is_untouched_or_imported(data, sheet):
    sheet("export")
    set_value("data/enemies.json", "/enemies/0/maxHp", 31)
    assert sheet("export").code == 0
    with opened("items", "enemies") as (items, enemies):
        items.set("stone", {"id": "rock"})
        enemies.copy("bulwark", {"id": "crab"})
    imported(sheet)
    assert sheet("export").code == 0
    assert look("enemies").cell("rusher", "maxHp").value == 31 and look("nodes").cell("boulder", "item").value == "rock"


@pytest.mark.parametrize("command", ["cli.app import run; run(['check', 'data'])", "boot import main; main()"])
def test_check_and_boot_import_no_spreadsheet_library(data, command):
    arguments = [sys.executable, "-X", "importtime", "-c", f"from validator.{command}", "data"]
    modules = subprocess.run(arguments, capture_output=True, text=True).stderr
    assert "validator.engine.check.run" in modules
    assert not any(name in modules for name in ("xlsxwriter", "calamine", "openpyxl", "tables.sheet"))
