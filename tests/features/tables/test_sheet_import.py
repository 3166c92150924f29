"""What designers do to a workbook of Driftlands."""

import datetime
import os
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
from helpers import ROOT, load, posix_only, replace, set_value, write
from openpyxl.chart import BarChart
from workbooks import BOOK, MARKS, Tab, change, files, imported, look, opened, refused

from validator.features.tables.sheet import xlsx
from validator.features.tables.sheet.cells import without_noise
from validator.project import writing

CRAB = {"id": "crab", "tier": 1, "moveSpeed": 2, "patrolSpeed": 1, "preferredRange": 0}
CRAB |= {"backpedalsWhenClosed": False, "interruptible": True}


@pytest.fixture(autouse=True)
def exported(data, sheet):
    """The files as they were."""
    assert sheet("export").code == 0
    return files()


def edited(before, name, *replacements):
    """The files, with only these texts replaced in one."""
    content = before[f"data/{name}"]
    for old, new in replacements:
        assert old.encode() in content
        content = content.replace(old.encode(), new.encode(), 1)
    return before | {f"data/{name}": content}


def enemies():
    return {enemy["id"]: enemy for enemy in load("data/enemies.json")["enemies"]}


def cells(land=0):
    return [(cell["x"], cell["y"]) for cell in load("data/lands.json")["templates"][land]["candidateCells"]]


def rewrite(part, old, new):
    with zipfile.ZipFile(BOOK) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old in parts[part]
    with zipfile.ZipFile(BOOK, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (parts | {part: parts[part].replace(old, new)}).items():
            archive.writestr(name, content)


def with_own_things(tab):
    tab.page.insert_cols(2)
    tab.page.cell(1, 2, "my notes")
    tab.page.cell(2, 2, "=1/0")
    tab.page.append(["// to do", 1, 2])
    tab.page.parent.create_sheet().append(["id", "maxHp"])


def with_title(tab):
    tab.page.insert_rows(3)
    tab.page.insert_rows(1, 2)
    tab.page.insert_cols(1)
    tab.page["A1"] = "Balance, week 3"
    tab.page.merge_cells("A1:D1")


def with_columns_reversed(tab):
    for row in tab.page.iter_rows():
        for cell, value in zip(row, [cell.value for cell in row][::-1], strict=True):
            cell.value = value


def filtered(tab):
    tab.page.row_dimensions[2].hidden = tab.page.column_dimensions["C"].hidden = True


def retyped(tab):
    for row in tab.page.iter_rows():
        for cell in row[:-1]:
            cell.value = f" {cell.value.upper()} " if cell.row == 1 else None if cell.value is None else str(cell.value)


HABITS = {
    "sorted": lambda tab: tab.reorder(reversed),
    "sorted without the hidden column": lambda tab: tab.reorder(reversed, with_marks=False),
    "filtered": filtered,
    "columns moved": with_columns_reversed,
    "a title and blank rows": with_title,
    "own things": with_own_things,
    "the hidden column deleted": lambda tab: tab.page.delete_cols(tab.column(MARKS)),
    "the first column deleted": lambda tab: tab.page.delete_cols(1),
    "a column deleted": lambda tab: tab.page.delete_cols(2),
    "the header repeated": lambda tab: tab.page.append(tab.headers),
    "the sheet renamed": lambda tab: setattr(tab.page, "title", f"my {tab.page.title}"),
    "all typed as text": retyped,
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_changes_nothing_and_hides_no_change(sheet, exported, habit):
    with opened() as book:
        del book["home-island.nodes"]  # to reverse its few rows is to swap two, which is refused
        Tab(book["enemies"]).set("bulwark", {"maxHp": 99})
        Tab(book["enemies.attacks"]).set(("bulwark", "slam"), {"knockback.distance": 3})
        Tab(book["lands.candidateCells"]).set(3, {"y": 18})
        for page in [page for page in book if page.sheet_state == "visible"]:
            is_of_settings = MARKS not in Tab(page).headers
            if not (is_of_settings and habit in ("the hidden column deleted", "the first column deleted")):
                HABITS[habit](Tab(page))
    imported(sheet)
    expected = edited(exported, "enemies.json", ("110", "99"), ('"distance": 2.5', '"distance": 3.0'))
    assert files() == edited(expected, "lands.json", ('"y": 17', '"y": 18'))


def test_a_copy_of_a_row_that_begins_with_slashes_is_a_note(sheet, exported):
    with opened("enemies") as tab:
        tab.copy("bulwark", {"id": "// bulwark"})
    imported(sheet)
    assert files() == exported


def test_a_deleted_sheet_removes_nothing(sheet, exported):
    with opened() as book:
        del book["enemies"], book["recipes.inputs"]
        book.create_sheet("empty")
        book.create_chartsheet("a chart").add_chart(BarChart())
        Tab(book["enemies.attacks"]).set(("rusher", "lunge"), {"damage": 11})
    assert "The sheet enemies is gone" in imported(sheet).err
    assert files() == edited(exported, "enemies.json", ('"damage": 10', '"damage": 11'))


@pytest.mark.parametrize(
    ("formula", "stored", "meant"),
    [
        ("4.35-4.25", 0.0999999999999996, 0.1),
        ("100000.35-100000.25", 0.100000000005821, 0.1),
        ("(0.1+0.2-0.3)*1", 5.55111512312578e-17, 0),
        ("1/3", 0.333333333333333, 0.333333333333333),
        ("1000000000+0.5", 1000000000.5, 1000000000.5),
        ("2*1E-20", 2e-20, 2e-20),
    ],
)
def test_a_formula_loses_its_noise_and_keeps_its_digits(formula, stored, meant):
    assert without_noise(stored, formula) == meant


@pytest.mark.parametrize("stale", [b"110", b"115"])
def test_a_value_under_manual_calculation_is_refused(sheet, exported, stale):
    with opened() as book:
        book.calculation.calcMode = "manual"
        Tab(book["enemies"]).set("bulwark", {"maxHp": 4242})
    rewrite("xl/worksheets/sheet1.xml", b"<v>4242</v>", b"<f>100+20</f><v>" + stale + b"</v>")
    refused(sheet, "enemies!D4: calculation is set to manual")
    change("enemies", "bulwark", {"maxHp": 120})
    imported(sheet)
    assert enemies()["bulwark"]["maxHp"] == 120


def test_a_formula_gives_its_stored_value(sheet, exported):
    change("enemies", "bulwark", {"maxHp": "=100*1.15", "interruptible": "=TRUE()"})
    refused(sheet, "enemies!D4: this formula has no stored value")
    with zipfile.ZipFile(BOOK) as archive:
        empty = b"<v />" if b"<v />" in archive.read("xl/worksheets/sheet1.xml") else b"<v></v>"
    rewrite("xl/worksheets/sheet1.xml", b"1.15</f>" + empty, b"1.15</f><v>114.99999999999999</v>")
    imported(sheet)
    assert (enemies()["bulwark"]["maxHp"], enemies()["bulwark"]["interruptible"]) == (115, True)
    assert "the formula in enemies!D4" in sheet("export").err


def test_cleared_and_filled_cells_remove_and_add_keys(sheet, exported):
    change("enemies", "spacer", {"maxHp": None})
    with opened("items") as items:
        items.set("stone_club", {"category": "material", "gear.slot": None, "gear.power": " "})
        items.set("rope", {"category": "gear ", "maxStack": 1, "gear.slot": "armor", "gear.power": 1})
    change("lands", "kelp_shoal", {"guardArchetypesByBand.deep": "bulwark,rusher, spacer"})
    imported(sheet)
    expected = edited(exported, "enemies.json", ('      "maxHp": 24,\n', ""))
    expected = edited(expected, "lands.json", ('"deep": ["rusher"', '"deep": ["bulwark", "rusher"'))
    assert files() == edited(
        expected,
        "items.json",
        ('"gear", "maxStack": 1, "gear": { "slot": "weapon", "power": 4 }', '"material", "maxStack": 1'),
        ('"material", "maxStack": 20', '"gear", "maxStack": 1, "gear": { "slot": "armor", "power": 1 }'),
    )


@pytest.mark.parametrize("at", [None, 2, 4])
def test_a_copied_row_is_a_new_entry_with_the_original_s_lists(sheet, at):
    before = enemies()
    with opened("enemies") as tab:
        tab.copy("bulwark", {"id": "crab", "maxHp": 90}, at)
    assert "so it has those of `bulwark`" in imported(sheet).err
    assert list(enemies().values()) == [*before.values(), before["bulwark"] | {"id": "crab", "maxHp": 90}]


def test_a_typed_row_is_a_new_entry_with_the_rows_that_name_it(sheet):
    with opened("enemies") as tab:
        tab.type_row(CRAB)
    refused(sheet, "enemies!A5", "those of `crab` in enemies.attacks")
    with opened("enemies.attacks") as attacks:
        attacks.copy(("rusher", "lunge"), {"enemies.id": "crab", "damage": 7})
    imported(sheet)
    assert enemies()["crab"] == CRAB | {"attacks": [enemies()["rusher"]["attacks"][0] | {"damage": 7}]}
    assert '      "id": "crab",\n      "tier": 1,\n      "moveSpeed": 2.0,\n' in Path("data/enemies.json").read_text()


@pytest.mark.parametrize("way", ["deleted", "cleared", "with its attacks"])
def test_a_deleted_row_removes_the_entry(sheet, way):
    with opened("enemies", "enemies.attacks", "lands") as (tab, attacks, lands):
        if way == "cleared":
            tab.set("spacer", dict.fromkeys(tab.headers[:-1]))
        else:
            tab.delete("spacer")
        if way == "with its attacks":
            attacks.delete("spacer")
        for row in lands.page.iter_rows(min_row=2):
            for cell in (cell for cell in row if "spacer" in str(cell.value)):
                cell.value = "rusher"
    imported(sheet)
    assert list(enemies()) == ["rusher", "bulwark"]


def test_rows_of_a_list_are_deleted_inserted_and_moved_to_another_entry(sheet):
    first, second = cells(0), cells(1)
    with opened("lands.candidateCells") as tab:
        tab.set(3, {"lands.id": "copper_crag"})
        tab.delete(2)
        tab.type_row({"lands.id": "kelp_shoal", "x": 2, "y": 2}, at=4)
        tab.type_row({"lands.id": "kelp_shoal", "x": 3, "y": 3})
    imported(sheet)
    assert (cells(0), cells(1)) == ([first[2], (2, 2), *first[3:], (3, 3)], [first[1], *second])


def test_visible_cells_that_are_deleted_and_shifted_up(sheet, exported):
    with opened("lands.candidateCells") as tab:
        tab.reorder(lambda rows: [*rows[1:], [None] * len(rows[0])], with_marks=False)
    imported(sheet)
    assert files() == edited(exported, "lands.json", ('{ "x": 4, "y": 5 }, ', ""))


def test_changed_ids_are_renames_whichever_name_other_changes_use(sheet, exported):
    with opened("items", "recipes.inputs", "enemies", "enemies.attacks") as (items, inputs, tab, attacks):
        items.set("stone", {"id": "rock", "maxStack": 60})
        items.set("kelp", {"id": "weed "})
        inputs.type_row({"recipes.id": "twist_rope", "item": "stone", "count": 1})
        inputs.type_row({"recipes.id": "smelt_copper", "item": "weed", "count": 1})
        tab.set("bulwark", {"id": "crab"})
        attacks.set(("bulwark", "slam"), {"enemies.id": "crab", "attackId": "pinch"})
    imported(sheet)
    assert not any(old in text for old in (b'"stone"', b'"kelp"', b'"bulwark"') for text in files().values())
    recipes = load("data/crafting.json")["recipes"]
    assert [recipes[at]["inputs"][-1]["item"] for at in (1, 4)] == ["rock", "weed"]
    assert [attack["attackId"] for attack in enemies()["crab"]["attacks"]] == ["shove", "pinch"]
    assert load("data/items.json")["items"][1]["maxStack"] == 60


def swap_ids(tab):
    tab.set(2, {"id": "spacer"})
    tab.set(3, {"id": "rusher"})


def rename_original_and_copy(tab):
    tab.copy("bulwark", {"id": "lobster"})
    tab.set("bulwark", {"id": "crab"})


def rename_without_marks(tab):
    tab.page.delete_cols(tab.column(MARKS))
    tab.set("bulwark", {"id": "crab"})


def comment_out_without_marks(tab):
    tab.page.delete_cols(tab.column(MARKS))
    tab.set("spacer", {"id": "// spacer"})


def sort_and_change_without_marks(tab):
    tab.set(2, {"y": 1})
    tab.set(3, {"y": 2})
    tab.reorder(reversed, with_marks=False)


def rename_header(tab):
    tab.set("bulwark", {"maxHp": 99})
    tab.set(1, {"maxHp": "Health"})


def sort_last_two(tab):
    tab.reorder(lambda rows: [*rows[:-2], rows[-1], rows[-2]], with_marks=False)


def sort_header_down(tab):
    tab.page.append(tab.headers)
    tab.page.delete_rows(1)


@pytest.mark.parametrize(
    ("name", "work", "words"),
    [
        ("enemies", swap_ids, 'enemies!A2: this row was "rusher", and "spacer" was another'),
        ("enemies", rename_original_and_copy, 'enemies!A5: this row and enemies!A4 were both "bulwark"'),
        ("enemies", rename_without_marks, 'enemies!A4: "crab" may be new, or "bulwark" renamed'),
        ("enemies", rename_header, "enemies!D1: this looks like the column `maxHp`"),
        ("enemies", sort_header_down, "enemies!A1: this row is above the header"),
        ("enemies", lambda tab: tab.page.delete_rows(1), "enemies: no row has the headers"),
        ("enemies", lambda tab: tab.page.cell(1, 20, "maxHp"), "enemies!T1: enemies!D1 has the header `maxHp` too"),
        ("enemies", lambda tab: tab.copy("rusher", {}), 'enemies!A5: the id "rusher" is in enemies!A2 too'),
        ("enemies", lambda tab: [tab.type_row(CRAB) for _ in "12"], 'enemies!A6: the id "crab" is in enemies!A5'),
        ("enemies", lambda tab: tab.set(3, {"id": "rusher"}), 'enemies!A3: the id "rusher" is in enemies!A2'),
        ("enemies", lambda tab: tab.set(3, {"id": "// spacer"}), "enemies!A3: this row was exported, so //"),
        ("enemies", comment_out_without_marks, "enemies!A3: this row was exported, so //"),
        ("enemies.attacks", lambda tab: tab.set(3, {"attackId": "//x"}), "attacks!A3: this row was exported, so //"),
        ("lands.candidateCells", sort_and_change_without_marks, "this list was sorted without its hidden cells"),
        ("enemies", lambda tab: tab.set(3, {"id": None}), "enemies!A3: this row has no `id`"),
        ("enemies", lambda tab: tab.set(3, {"id": "Big Crab"}), 'enemies!A3: "Big Crab" is not valid'),
        ("enemies", lambda tab: tab.type_row({"id": "Total", "maxHp": 164}), "enemies!A5: this row looks like a total"),
        ("enemies", lambda tab: tab.type_row({"id": "all", "maxHp": "=SUM(D2:D4)"}), "A5: this row looks like a total"),
        ("enemies", lambda tab: tab.type_row({"maxHp": "HP"}, at=2), "enemies!A2: this row has no `id`; if it is"),
        ("enemies.attacks", sort_last_two, "enemies.attacks!B4: this row and enemies.attacks!B5 have traded places"),
        ("enemies", lambda tab: tab.page.merge_cells("D2:D3"), "enemies!D3: this cell is merged"),
        ("enemies", lambda tab: tab.set(4, {"maxHp": "1,200"}), 'enemies!D4: this is text, "1,200", but must be'),
        ("enemies", lambda tab: tab.set(4, {"maxHp": "#REF!"}), "enemies!D4: this is the error #REF!"),
        ("enemies", lambda tab: tab.set(4, {"maxHp": 10**17}), "enemies!D4: a spreadsheet keeps only 15 digits"),
        ("enemies", lambda tab: tab.set(4, {"moveSpeed": datetime.date(2026, 5, 4)}), "E4: the spreadsheet made this"),
        ("enemies", lambda tab: tab.set(4, {"maxHp": 115.5}), "enemies!D4: `maxHp`"),
        ("enemies", lambda tab: tab.set(4, {"moveSpeed": None}), "enemies!E4: "),
        ("enemies.attacks", lambda tab: tab.set(5, {"telegraphMs": 100}), "enemies.attacks!C5: "),
        ("enemies.attacks", lambda tab: tab.set(5, {"enemies.id": "bulwrak"}), "A5: enemies has no row `bulwrak`; did"),
        ("enemies.attacks", lambda tab: tab.set(5, {"enemies.id": None}), "enemies.attacks!A5: this is empty"),
        ("enemies.attacks", lambda tab: tab.delete(2), "enemies!A2: "),
        ("items", lambda tab: tab.delete("rope"), 'recipes!C3: there is no "rope"'),
    ],
)
def test_a_doubt_or_a_mistake_names_its_cell(sheet, name, work, words):
    change("nodes", "boulder", {"swingsTotal": 6})
    with opened(name) as tab:
        work(tab)
    refused(sheet, words)


def test_a_changed_row_of_a_deleted_entry_is_not_dropped(sheet):
    with opened("recipes", "recipes.inputs") as (recipes, inputs):
        recipes.delete("make_kelp_vest")
        inputs.set("make_kelp_vest", {"count": 9})
    refused(sheet, "recipes.inputs!A6: this row is changed or new, but `make_kelp_vest` is deleted")


def test_a_measurement_that_is_typed_over_is_named(sheet, exported):
    change("enemies", "bulwark", {"too-many-hits\n(hits, as of export)": 5})
    assert "Not imported: the read-only enemies!B4" in imported(sheet).err and files() == exported


def test_force_and_diff(sheet, exported):
    change("enemies", "bulwark", {"maxHp": 0})
    assert '+ "maxHp": 0,' in refused(sheet, "enemies!D4", options="--diff")
    assert sheet("import --force").code == 0 and enemies()["bulwark"]["maxHp"] == 0


# The data has changed too


def test_a_colleague_s_changes_survive(sheet):
    with opened("enemies", "enemies.attacks", "lands.candidateCells") as (tab, attacks, places):
        tab.set("bulwark", {"maxHp": 99, "moveSpeed": 2.5})
        attacks.set(("bulwark", "slam"), {"damage": 22})
        places.set(3, {"y": 18})
    theirs = load("data/enemies.json")
    theirs["enemies"].reverse()
    theirs["enemies"][0] |= {"moveSpeed": 2.5, "patrolSpeed": 0.7}
    theirs["enemies"][0]["attacks"].reverse()
    theirs["enemies"][0]["attacks"][0]["activeMs"] = 170
    write("data", {"enemies.json": theirs})
    replace("data/lands.json", '{ "x": 4, "y": 5 }', '{ "x": 1, "y": 1 }, { "x": 4, "y": 5 }')
    before = files()
    imported(sheet)
    expected = edited(before, "enemies.json", ("110", "99"), ('"damage": 30', '"damage": 22'))
    assert files() == edited(expected, "lands.json", ('"y": 17', '"y": 18'))


@pytest.mark.parametrize(("side", "health"), [("workbook", 99), ("data", 105)])
def test_a_field_that_both_changed_is_a_conflict(sheet, side, health):
    change("enemies", "bulwark", {"maxHp": 99, "tier": 1})
    replace("data/enemies.json", "110", "105")
    refused(sheet, "enemies!D4: `enemies[bulwark].maxHp` was 110, and is now 99 here but 105 in the data")
    refused(sheet, "1 conflict", options="--force")
    imported(sheet, f"--prefer {side}")
    assert (enemies()["bulwark"]["maxHp"], enemies()["bulwark"]["tier"]) == (health, 1)


@pytest.mark.parametrize(
    ("name", "ours", "theirs", "words"),
    [
        ("recipes", lambda tab: tab.delete(5), "set recipes[make_kelp_vest].inputs[kelp].count 9", "is deleted, but"),
        ("recipes", lambda tab: tab.set(5, {"stationTier": 2}), "remove recipes[make_kelp_vest]", "A5: `make_kelp"),
        ("recipes.inputs", lambda tab: tab.set(3, {"count": 2}), "rename recipes[twist_rope] braid", "no longer in"),
        ("lands.candidateCells", lambda tab: tab.delete(4), "remove lands[kelp_shoal].candidateCells[0]", "saves dep"),
        ("items", lambda tab: tab.copy(2, {"id": "log"}), "copy items[rope] log", "A14: this row is new, but the data"),
        ("items", lambda tab: tab.set(2, {"id": "log"}), "copy items[rope] log", 'A2: "log" is already an id'),
        (
            "lands.blockers",
            lambda tab: tab.delete(3),
            "set lands[copper_crag].blockers[0].w 1",
            "the workbook removed it",
        ),
        (
            "lands.blockers",
            lambda tab: tab.set(3, {"h": 7}),
            "remove lands[copper_crag].blockers[0]",
            "lands.blockers!E3: `",
        ),
    ],
)
def test_other_conflicts(sheet, gamedata, name, ours, theirs, words):
    with opened(name) as tab:
        ours(tab)
    assert gamedata("edit", *theirs.split()).code == 0
    refused(sheet, words)


# Importing again


def test_a_designer_goes_on_working_in_one_workbook(sheet):
    with opened("enemies", "items", "lands.candidateCells") as (tab, items, places):
        tab.set("bulwark", {"maxHp": 99})
        tab.copy("rusher", {"id": "crab"})
        items.set("stone", {"id": "rock"})
        places.type_row({"lands.id": "kelp_shoal", "x": 2, "y": 2})
    imported(sheet)
    set_value("data/tide.json", "/" + next(iter(load("data/tide.json"))), next(iter(load("data/tide.json").values())))
    with opened("enemies", "items", "recipes.inputs", "lands.candidateCells") as (tab, items, inputs, places):
        tab.set("bulwark", {"maxHp": 95})
        tab.set("crab", {"maxHp": 40})
        items.set("rock", {"id": "flint"})
        inputs.set(("make_stone_club", "stone"), {"count": 5})
        places.set(places.page.max_row, {"x": 3})
    imported(sheet)
    assert [enemy["maxHp"] for enemy in enemies().values()] == [30, 24, 95, 40] and cells()[-2:] == [(29, 19), (3, 2)]
    assert load("data/crafting.json")["recipes"][2]["inputs"][1] == {"item": "flint", "count": 5}


def test_an_import_that_was_undone_is_made_again(sheet, exported):
    change("enemies", "bulwark", {"maxHp": 99})
    imported(sheet)
    write(".", exported)
    assert sheet("export").code == 1
    imported(sheet)
    assert enemies()["bulwark"]["maxHp"] == 99


@pytest.mark.parametrize(
    ("name", "work"),
    [
        ("enemies", lambda tab: tab.set("bulwark", {"maxHp": 99})),
        ("enemies", lambda tab: tab.set("bulwark", {"id": "crab"})),
        ("enemies", lambda tab: tab.copy("bulwark", {"id": "crab"})),
        ("recipes", lambda tab: tab.delete("make_kelp_vest")),
        ("lands.candidateCells", lambda tab: tab.delete(2)),
    ],
)
def test_another_copy_in_the_same_place_does_not_undo_an_import_unasked(sheet, name, work):
    def values():
        return [sorted(map(str, load(f"data/{file}.json")[key])) for file, key in lists], sorted(cells())

    lists = [("enemies", "enemies"), ("crafting", "recipes")]
    before = values()
    shutil.copyfile(BOOK, "other.xlsx")
    with opened(name) as tab:
        work(tab)
    imported(sheet)
    shutil.copyfile("other.xlsx", BOOK)
    refused(sheet, "an earlier import")
    assert sheet("import --prefer workbook").code == 0 and values() == before


def test_two_designers_copies_are_both_imported(sheet, gamedata):
    shutil.copyfile(BOOK, "other.xlsx")
    change("enemies", "bulwark", {"maxHp": 99})
    with opened("enemies", path="other.xlsx") as tab:
        tab.set("rusher", {"maxHp": 33})
    imported(sheet)
    assert gamedata("sheet", "import", "other.xlsx").code == 0
    assert [enemy["maxHp"] for enemy in enemies().values()] == [33, 24, 99]


# Bad input


def without_memory():
    with opened() as book:
        del book["(gamedata)"]


def with_cell(name, row, column, value):
    with opened() as book:
        book[name].cell(row, column, value)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda: os.remove(BOOK), "does not exist"),
        (lambda: Path(BOOK).write_bytes(b""), "is not an .xlsx workbook"),
        (lambda: Path(BOOK).write_bytes(b"id,maxHp\n"), "is not an .xlsx workbook"),
        (lambda: Path(BOOK).write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600)), "has a password"),
        (lambda: Path(BOOK).write_bytes(Path(BOOK).read_bytes()[:9000]), "is damaged"),
        (lambda: zipfile.ZipFile(BOOK, "w").close(), "is not an .xlsx workbook"),
        (lambda: openpyxl.Workbook().save(BOOK), "was not made by `gamedata sheet export`"),
        (without_memory, "has lost its hidden sheet"),
        (lambda: with_cell("(gamedata)", 2, 1, "AAAA"), "was changed"),
        (lambda: with_cell("(gamedata)", 1, 1, "gamedata workbook, format 3"), "a later gamedata"),
        (lambda: with_cell("items", 1_048_576, 16_384, "x"), "too many cells"),
        (lambda: rewrite("xl/worksheets/sheet1.xml", b"</sheetData>", b"<row><c"), "is damaged"),
        (lambda: rewrite("xl/workbook.xml", b"</sheets>", b""), "is damaged"),
        (lambda: replace("data/items.json", "{", "{{"), "items.json cannot be read"),
    ],
)
def test_bad_input(sheet, damage, cause):
    damage()
    refused(sheet, cause, code=2)


def test_a_workbook_that_unpacks_to_too_much(sheet, monkeypatch):
    monkeypatch.setattr(xlsx, "MOST_BYTES", 2**20)
    rewrite("xl/sharedStrings.xml", b"</sst>", b" " * 2**20 + b"</sst>")
    assert os.path.getsize(BOOK) < 2**17
    refused(sheet, "unpacks to more than 1 MiB", code=2)


@pytest.mark.parametrize("part", ["xl/sharedStrings.xml", "xl/worksheets/sheet1.xml"])
def test_a_part_that_is_larger_than_it_states(sheet, part):
    with zipfile.ZipFile(BOOK, "a") as archive:
        archive.getinfo(part).file_size = 100
        archive.comment = b"so that the list of parts is written again"
    refused(sheet, "is damaged", part, code=2)


def test_a_contract_that_has_changed(sheet):
    shutil.copytree(ROOT / "schemas", "schemas")
    replace("schemas/enemies.schema.json", "Its full health.", "Its health.")
    change("enemies", "bulwark", {"maxHp": 99})
    assert sheet("import --contract schemas --diff").code == 0
    replace("schemas/enemies.schema.json", '"x-unit": "ms"', '"x-unit": "ticks"')
    refused(sheet, "the contract has changed since", code=2, options="--contract schemas")
    imported(sheet, "--contract schemas --changed-contract")
    assert enemies()["bulwark"]["maxHp"] == 99


def test_a_failure_midway_leaves_every_file_as_it_was(sheet, monkeypatch):
    change("items", "stone", {"id": "rock"})
    write_one = writing.make_change

    def fail_on_one(file, write_id):
        if file.path.endswith("structures.json"):
            raise OSError(28, "No space left on device")
        write_one(file, write_id)

    monkeypatch.setattr(writing, "make_change", fail_on_one)
    refused(sheet, "No space left", code=2)


@posix_only
def test_the_workbook_is_only_read(sheet):
    change("enemies", "bulwark", {"maxHp": 99})
    os.chmod(BOOK, 0o444)
    before = Path(BOOK).read_bytes()
    imported(sheet)
    assert Path(BOOK).read_bytes() == before and look("enemies").cell("bulwark", "maxHp").value == 99
