"""Workbooks of other kinds of table: ids as keys and paths, nested lists, parents, mods and overrides."""

import os
from pathlib import Path

import pytest
from composing import EXTENDING, RAT, game, mod
from helpers import fields, id_of, load, ref, rows, write, write_game
from workbooks import change, files, imported, look, opened, refused

NUMBER = {"type": "number"}


def start(sheet, schemas, data, settings="", options=""):
    write_game(schemas, settings)
    write("data", data)
    result = sheet(f"export {options}")
    assert result.code == 0, result.err
    return result


def test_entries_that_are_keys(sheet):
    schemas = {"a.json": {"propertyNames": id_of("t"), "additionalProperties": fields(to=ref("t"))}}
    start(sheet, schemas, {"a.json": '{"a": {"n": 1.50, "to": "b"}, "b": {"n": 2}, "c": {"n": 3}}'})
    with opened("t") as tab:
        tab.set("b", {"id": "bee", "n": 4})
        tab.delete("c")
        tab.type_row({"id": "d", "n": 5, "to": "b"})
    imported(sheet)
    expected = '{"a": {"n": 1.50, "to": "bee"}, "bee": {"n": 4}, "d": {"n": 5, "to": "bee"}}'
    assert Path("data/a.json").read_text() == expected


def test_keys_with_plain_values_and_bare_ids(sheet):
    schemas = {"a.json": fields(prices={"propertyNames": id_of("prices")}, tags={"items": id_of("tags")})}
    start(sheet, schemas, {"a.json": {"prices": {"7": 1, "b": 2}, "tags": ["hot", "wet"]}})
    with opened("prices", "tags") as (prices, tags):
        prices.set("7", {"id": "8", "value": 3})
        prices.type_row({"id": "c", "value": 4})
        tags.set("hot", {"id": "warm"})
        tags.delete("wet")
        tags.type_row({"id": "dry"})
    imported(sheet)
    assert load("data/a.json") == {"prices": {"8": 3, "b": 2, "c": 4}, "tags": ["warm", "dry"]}


def test_entries_that_are_files(sheet):
    data = {"p/a.json": '{\r\n\t"to": "a"\r\n}\r\n', "p/a.json.meta": "", "p/b.json": '{\r\n\t"to": "a"\r\n}\r\n'}
    data |= {"f/ox.json": '{"id": "ox", "n": 1}', "f/yak.json": '{"id": "yak", "n": 2}'}
    schemas = {"p/*.json": fields(to=ref("p"), n=NUMBER), "f/*.json": fields(id=id_of("f"))}
    start(sheet, schemas, data, '[tables.p]\npath = "p/{name}.json"')
    with opened("p", "f") as (paths, named):
        paths.set("a", {"id": "c", "n": 1})
        paths.delete("b")
        paths.type_row({"id": "d", "to": "a"})
        named.copy("ox", {"id": "elk"})
    imported(sheet)
    assert {path: raw.decode() for path, raw in files().items()} == {
        "data/p/c.json": '{\r\n\t"to": "c",\r\n\t"n": 1\r\n}\r\n',
        "data/p/c.json.meta": "",
        "data/p/d.json": '{\r\n\t"to": "c"\r\n}\r\n',
        "data/f/ox.json": '{"id": "ox", "n": 1}',
        "data/f/yak.json": '{"id": "yak", "n": 2}',
        "data/f/elk.json": '{"id": "elk", "n": 1}',
    }
    with opened("p") as paths:
        paths.type_row({"id": "../../out", "to": "c"})
    refused(sheet, "p!A4: this entry is a file of its own, and no file")


@pytest.mark.parametrize("local", ["", 'local-tables = ["t"]'])
def test_a_table_in_several_files(sheet, local):
    start(sheet, {"*.json": rows(id=id_of("t"))}, {"a.json": [{"id": "a"}], "b.json": [{"id": "b"}]}, local)
    with opened("t") as tab:
        tab.type_row({"id": "under_a"}, at=3)
        tab.type_row({"id": "under_b"})
        tab.type_row({"id": "b" if local else "chosen", "(file)": "a.json"})
    imported(sheet)
    ids = [[entry["id"] for entry in load(f"data/{name}.json")] for name in "ab"]
    assert ids == [["a", "under_a", "b" if local else "chosen"], ["b", "under_b"]]
    change("t", "a", {"(file)": "b.json"})
    refused(sheet, "t!B2: an entry can be moved to another file only by hand")


def test_an_id_that_the_data_has_twice(sheet):
    twins = [{"id": "a", "n": n, "drops": [{"n": 1}]} for n in (1, 2)]
    start(sheet, {"a.json": rows(id=id_of("t"))}, {"a.json": twins})
    with opened("t", "t.drops") as (tab, drops):
        tab.set(3, {"n": 5})
        drops.set(3, {"n": 7})
        tab.reorder(reversed)
    imported(sheet)
    change("t", 2, {"id": "b"})
    assert sheet("import").code == 0
    assert load("data/a.json") == [twins[0], {"id": "b", "n": 5, "drops": [{"n": 7}]}]


@pytest.mark.parametrize("key", ["mob", "id"])
def test_an_edit_never_lands_on_the_element_that_took_its_place(sheet, key):
    def wave(name, count=1, delay=5):
        return {key: "same" if key == "id" else name, "name": name, "count": count, "delay": delay}

    def data(*waves):
        return {"a.json": list(waves) if key == "id" else [{"id": "cave", "waves": list(waves)}]}

    start(sheet, {"a.json": rows(id=id_of("t"))}, data(wave("rat"), wave("bat")))
    change("t" if key == "id" else "t.waves", 3, {"delay": 60})
    write("data", ours := data(wave("bat", 3), wave("orc")))
    expected = ours if sheet("import").code == 1 else data(wave("bat", 3, 60), wave("orc"))
    assert load("data/a.json") == expected["a.json"]


def test_what_no_cell_shows_is_neither_a_change_nor_lost(sheet):
    drops = [{"n": 1, "gear": None, "tags": []}, {"n": 1, "w": 2.0}, {"n": 2, "gear": {"a": 1}, "tags": [{"x": 1}]}]
    drops += [{"n": 3, "gear": {}, "w": 2, "lore": "x" * 40_000}]
    start(sheet, {"a.json": rows(id=id_of("t"))}, {"a.json": [{"id": id, "drops": drops} for id in "ab"]})
    with opened("t", "t.drops") as (tab, elements):
        tab.delete("b")
        elements.copy(2, {"(#)": 5, "n": 7})
        elements.copy(5, {"(#)": 6, "n": 8})
        elements.set(2, {"gear.a": 4})
    imported(sheet)
    expected = [drops[0] | {"gear": {"a": 4}}, *drops[1:], drops[0] | {"n": 7}, drops[3] | {"n": 8}]
    assert load("data/a.json") == [{"id": "a", "drops": expected}]


def test_a_placeholder_is_never_written(sheet):
    start(sheet, {"a.json": rows(id=id_of("t"))}, {"a.json": [{"id": "a", "drops": [{"n": 1, "lore": "x" * 40_000}]}]})
    change("t.drops", 2, {"n": 2})
    write("data", {"a.json": [{"id": "a", "drops": []}]})
    refused(sheet, "t.drops!B2: this has a text that is too long", options="--prefer workbook")


def test_a_record_with_two_ids_has_one_sheet_and_both_can_be_renamed(sheet):
    schemas = {
        "a.json": rows(number={"x-id": "numbers"}, name=id_of("names")),
        "b.json": fields(n={"x-ref": "numbers"}, say=ref("names", ref_pattern=r"\[(.+?)\]")),
    }
    data = {"a.json": [{"number": 1, "name": "a"}, {"number": 2, "name": "b"}], "b.json": {"n": 2, "say": "[a] [b]"}}
    assert "`numbers` are the rows of names" in start(sheet, schemas, data).err
    with opened("names") as tab:
        tab.set("a", {"name": "axe"})
        tab.set("b", {"name": "bow", "number": 3})
    imported(sheet)
    assert load("data/b.json") == {"n": 3, "say": "[axe] [bow]"}


def test_a_table_inside_another(sheet):
    lines = {"propertyNames": id_of("lines")}
    start(sheet, {"a.json": rows(id=id_of("talks"), lines=lines)}, {"a.json": [{"id": "t", "lines": {"a": {"n": 1}}}]})
    change("talks", "t", {"lines.a.n": 2})
    change("lines", "a", {"n": 3})
    refused(sheet, "changes the same data")
    change("talks", "t", {"lines.a.n": 1})
    imported(sheet)
    assert load("data/a.json") == [{"id": "t", "lines": {"a": {"n": 3}}}]


def test_an_entry_inside_another_of_its_table_is_a_part_of_that_one_s_row(sheet):
    schema = rows(id=id_of("t"), parts={"$ref": "#"})
    start(sheet, {"a.json": schema}, {"a.json": [{"id": "a", "parts": [{"id": "b", "n": 1}]}]})
    assert [row[0] for row in look("t").rows] == ["a"]
    change("t.parts", ("a", "b"), {"id": "c", "n": 2})
    imported(sheet)
    assert load("data/a.json") == [{"id": "a", "parts": [{"id": "c", "n": 2}]}]


def test_lists_in_lists(sheet):
    pools = [{"rolls": 1, "items": [{"n": 1}, {"n": 2}]}, {"rolls": 1, "items": [{"n": 3}]}]
    start(sheet, {"a.json": rows(id=id_of("t"))}, {"a.json": [{"id": "a", "pools": pools}]})
    assert [row[:2] for row in look("t.pools.items").rows] == [["a / 1", 1], ["a / 1", 2], ["a / 2", 3]]
    with opened("t", "t.pools", "t.pools.items") as (tab, outer, inner):
        tab.set("a", {"id": "b"})
        outer.delete(2)
        outer.copy(2, {"rolls": 5})
        inner.set(4, {"n": 4})
    refused(sheet, "t.pools!B3: t.pools!B2 is 2 too")
    with opened("t.pools", "t.pools.items") as (outer, inner):
        outer.set(3, {"(#)": 3})
        inner.type_row({"(t.pools)": "b / 3", "n": 9})
    imported(sheet)
    expected = [{"rolls": 1, "items": [{"n": 4}]}, {"rolls": 5, "items": [{"n": 9}]}]
    assert load("data/a.json") == [{"id": "b", "pools": expected}]


def test_an_optional_list_goes_with_its_last_row_if_it_may_not_be_empty(sheet):
    schema = rows(id=id_of("t"), drops=rows(n=NUMBER) | {"minItems": 1}, tags=rows(n=NUMBER))
    start(sheet, {"a.json": schema}, {"a.json": [{"id": "a", "drops": [{"n": 1}], "tags": [{"n": 1}]}]})
    with opened("t.drops", "t.tags") as tabs:
        for tab in tabs:
            tab.delete(2)
    imported(sheet)
    assert load("data/a.json") == [{"id": "a", "tags": []}]


@pytest.mark.parametrize(("typed", "levels"), [("3, 4", [3, 4]), (7, [7]), ("[1, 5]", [1, 5])])
def test_a_list_of_whole_numbers_is_written_with_commas(sheet, typed, levels):
    start(sheet, {"a.json": rows(id=id_of("t"))}, {"a.json": [{"id": "a", "levels": [1, 2]}]})
    assert look("t").cell("a", "levels").value == "1, 2"
    change("t", "a", {"levels": typed})
    imported(sheet)
    assert load("data/a.json") == [{"id": "a", "levels": levels}]


def test_json_in_a_cell_changes_only_where_it_differs(sheet):
    text = '[{"id": "a", "grid": [[1.50, /* kept */ 2], [3]]}]'
    start(sheet, {"a.json": rows(id=id_of("t"))}, {"a.json": text}, "json.comments = true")
    change("t", "a", {"grid": "[[1.5, 2], [3"})
    refused(sheet, "t!B2: this is not valid JSON")
    change("t", "a", {"grid": "[[1.5, 2], [0, 3]]"})
    imported(sheet)
    assert Path("data/a.json").read_text() == text.replace("[3]", "[0, 3]")


def test_a_text_that_became_a_number_and_one_that_is_too_long(sheet):
    record = {"id": "a", "code": "007", "lore": "x" * 40_000}
    start(sheet, {"a.json": rows(id=id_of("t"))}, {"a.json": [record]})
    change("t", "a", {"code": 7})
    refused(sheet, 't!B2: the spreadsheet made the number 7 of "007"')
    with opened("t") as tab:
        tab.set("a", {"code": 8})
        tab.copy("a", {"id": "b"})
    imported(sheet)
    assert load("data/a.json") == [record | {"code": "8"}, record | {"id": "b", "code": "8"}]
    change("t", "a", {"lore": "short"})
    refused(sheet, "t!C2: this is too long for a cell")


def test_a_deleted_row_whose_entry_has_a_new_key_is_a_conflict(sheet):
    start(sheet, {"a.json": rows(id=id_of("t"))}, {"a.json": [{"id": "a"}, {"id": "b"}]})
    with opened("t") as tab:
        tab.delete("b")
    write("data", {"a.json": [{"id": "a"}, {"id": "b", "lore": "new"}]})
    refused(sheet, "is deleted, but the data has changed")


def test_parents(sheet):
    rat = RAT | {"flags": ["flies", "swims"], "drops": [{"n": 1}, {"n": 2}, {"n": 3}]}
    game(rat, {"id": "pup", "like": "rat"}, {"id": "runt", "like": "rat"})
    sheet("export")
    with opened("mobs", "mobs.drops") as (tab, drops):
        tab.set("rat", {"hp": 6, "id": "mouse"})
        tab.set("pup", {"speed": None, "flags": "swims"})
        tab.copy("runt", {"id": "twin", "speed": 3})
        tab.type_row({"id": "typed", "like": "rat"})
        drops.set(("pup", 3), {"n": 4})
        drops.delete(("pup", 1))
    imported(sheet)
    assert load("data/mobs/all.json") == [
        rat | {"id": "mouse", "hp": 6},
        {"id": "pup", "like": "mouse", "speed": None, "flags": ["swims"], "drops": [{"n": 2}, {"n": 4}]},
        {"id": "runt", "like": "mouse"},
        {"id": "twin", "like": "mouse", "speed": 3},
        {"id": "typed", "like": "mouse"},
    ]


def test_a_change_that_a_combine_would_undo_names_its_cell(sheet):
    pups = [{"id": "pup", "like": "rat", "relative": {"hp": 1}}, {"id": "runt", "like": "rat"}]
    game(RAT | {"drops": [{"n": 1}]}, *pups, rules=EXTENDING)
    sheet("export")
    change("mobs.drops", "runt", {"n": 2})
    imported(sheet)
    assert load("data/mobs/all.json")[2] == {"id": "runt", "like": "rat", "drops": [{"n": 2}]}
    change("mobs", "pup", {"hp": 9})
    refused(sheet, "would still decide `[pup].hp` (mobs!")


@pytest.mark.parametrize("only", ["", "--mods-only"])
def test_mods(sheet, only):
    game(RAT)
    mod("a", {"id": "rat", "hp": 7})
    sheet("export --mod a")
    with opened("mobs") as tab:
        tab.set("rat", {"hp": 8, "speed": 3})
        tab.type_row({"id": "ox", "hp": 9})
    refused(sheet, "exported with the mods a", code=2)
    imported(sheet, f"--mod a {only}")
    ox = {"id": "ox", "hp": 9}
    assert load("data/mobs/all.json") == ([RAT] if only else [RAT | {"speed": 3}, ox])
    assert load("a/mobs/all.json") == ([{"id": "rat", "hp": 8, "speed": 3}, ox] if only else [{"id": "rat", "hp": 8}])


def test_a_copy_of_a_mod_s_row_goes_into_that_mod(sheet):
    game(RAT)
    mod("a", imp := RAT | {"id": "imp", "hp": 7})
    sheet("export --mod a")
    with opened("mobs") as mobs:
        mobs.copy("imp", {"id": "ox"})
    imported(sheet, "--mod a")
    assert (load("data/mobs/all.json"), load("a/mobs/all.json")) == ([RAT], [imp, imp | {"id": "ox"}])


def test_copies_in_a_mod_each_get_their_own_position(sheet):
    game({"id": "rat", "at": 0}, schema=rows("id", id=id_of("mobs"), at={"type": "integer", "x-index": True}))
    mod("a", {"id": "imp", "at": 1})
    sheet("export --mod a")
    with opened("mobs") as mobs:
        mobs.copy("imp", {"id": "ox"})
        mobs.copy("imp", {"id": "elk"})
    imported(sheet, "--mod a")
    assert [mob["at"] for mob in load("a/mobs/all.json")] == [1, 2, 3]


def test_a_modder_s_workbook_renames_nothing_in_another_mod(sheet):
    game(RAT)
    mod("theirs", RAT | {"id": "orc"})
    mod("mine", RAT | {"id": "elf"})
    sheet("export --mod theirs --mod mine")
    change("mobs", "orc", {"id": "goblin"})
    refused(sheet, "mobs!A3: the mod `theirs` has", options="--mod theirs --mod mine --mods-only")
    assert load("theirs/mobs/all.json") == [RAT | {"id": "orc"}]


def test_a_mod_that_replaces_whole_entries(sheet):
    write_game({"a.json": rows(id=id_of("t"))}, '[mods]\nsame-id = "replace"')
    write("data", {"a.json": [{"id": "a", "n": 1, "m": 2}]})
    os.mkdir("mine")
    sheet("export --mod mine")
    change("t", "a", {"n": None, "m": 3})
    before = files()
    imported(sheet, "--mod mine --mods-only")
    assert (files(), load("mine/a.json")) == (before, [{"id": "a", "m": 3}])


def test_overrides(data, sheet):
    sheet("export")
    change("items", "kelp_vest", {"id": "vest", "gear.power": 3})
    before = files()
    imported(sheet, "--overrides mine")
    assert files() == before and sorted(os.listdir("mine")) == ["crafting.json", "items.json"]
    vest = load("mine/items.json")["items"][10]
    assert (vest["id"], vest["gear"]["power"]) == ("vest", 3)


def test_a_new_entry_does_not_take_the_key_of_another(sheet, gamedata):
    start(sheet, {"a.json": {"additionalProperties": fields(id=id_of("t"))}}, {"a.json": {"boss": {"id": "ox"}}})
    before = files()
    with opened("t") as tab:
        tab.type_row({"id": "boss"})
    refused(sheet, 't!A3: `a.json` already has the key "boss"')
    assert gamedata("edit", "copy", "t[ox]", "boss").code == 1 and files() == before


@pytest.mark.parametrize("same_id", ["merge", "replace", "error"])
@pytest.mark.parametrize("only", [[], ["--mods-only"]])
def test_a_new_key_goes_beside_the_shipped_ones_or_alone_into_the_mod(sheet, gamedata, same_id, only):
    write("m", {"a.json": {"t": {"b": {"n": 2}}}})
    schemas, settings = {"a.json": fields(t={"propertyNames": id_of("t")})}, f'[mods]\nsame-id = "{same_id}"'
    start(sheet, schemas, {"a.json": {"t": {"a": {"n": 1}}}}, settings, "--mod m")
    write("empty", {"readme.txt": ""})
    assert gamedata("edit", "copy", "t[a]", "c", "--mod", "empty", "--mods-only").code == 0
    assert load("empty/a.json") == {"t": {"c": {"n": 1}}}
    with opened("t") as tab:
        tab.type_row({"id": "d", "n": 4})
    imported(sheet, " ".join(["--mod m", *only]))
    keys = [list(load(f"{folder}/a.json")["t"]) for folder in ("data", "m")]
    assert keys == ([["a"], ["b", "d"]] if only else [["a", "d"], ["b"]])


def test_two_new_entries_do_not_share_a_file(sheet):
    start(sheet, {"*.json": fields(id=id_of("t"))}, {"a.json": {"id": "a"}, "big_b.json": {"id": "b"}})
    with opened("t") as tab:
        tab.copy("a", {"id": "big_c"})
        tab.copy("b", {"id": "c"})
    refused(sheet, "t!A5: another new entry goes into", "big_c.json too")


def test_false_is_not_an_unchanged_zero(sheet):
    start(sheet, {"a.json": rows(id=id_of("t"))}, {"a.json": [{"id": "a", "v": 0}, {"id": "b", "v": True}]})
    change("t", "a", {"v": False})
    imported(sheet)
    assert load("data/a.json")[0]["v"] is False


@pytest.mark.parametrize("work", [lambda tab: tab.delete("rat"), lambda tab: tab.set("rat", {"hp": 6})])
def test_a_row_whose_entry_a_colleague_renamed_is_a_conflict(sheet, gamedata, work):
    game(RAT, {"id": "ox", "hp": 9})
    sheet("export")
    assert gamedata("edit", "rename", "mobs[rat]", "mouse").code == 0
    with opened("mobs") as tab:
        work(tab)
    refused(sheet, "`rat` is no longer in the data, where it seems to be renamed to `mouse`")
    assert sheet("import --prefer data").code == 0


@pytest.mark.parametrize("hp", [2, 3])
def test_a_new_row_is_not_taken_for_an_abstract_entry(sheet, hp):
    game({"id": "base", "template": True, "hp": 2}, RAT)
    sheet("export")
    with opened("mobs") as tab:
        tab.type_row({"id": "base", "hp": hp})
    refused(sheet, 'mobs!A3: "base" is the id of an abstract entry', options="--prefer workbook")
