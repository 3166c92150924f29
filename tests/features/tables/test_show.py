import csv
import io
import re

import pytest
from composing import RAT, game, mod
from helpers import fields, id_of, in_terminal, load, posix_only, rows, set_value, write, write_game
from workbooks import MARKS, look


@pytest.fixture(autouse=True)
def settings():
    write(".", {"gamedata.toml": 'data = "data"'})


def test_the_tables_a_table_and_an_entry(data, gamedata, snapshot):
    shown = "\n".join(gamedata("show", *place).out for place in ([], ["enemies"], ["items[tide_crystal]"]))
    assert shown.replace("\\", "/") == snapshot


def test_where_columns_and_sort(data, report):
    shown = report("show items --where category=gear --where gear.power>2 --columns gear --sort -gear.power").json
    assert [tuple(row.values()) for row in shown] == [
        ("copper_blade", "weapon", 9),
        ("crystal_mail", "armor", 6),
        ("stone_club", "weapon", 4),
    ]
    assert [row["id"] for row in report("show enemies --where too-many-hits>=11").json] == ["bulwark"]
    assert [row["id"] for row in report("show lands --where guardArchetypesByBand.deep=rusher").json] == ["kelp_shoal"]


def test_a_gate_that_measures_each_attack_shows_the_worst_for_its_enemy(data, report):
    assert report("show enemies --columns too-few-hits").json[2] == {"id": "bulwark", "too-few-hits": 4}
    assert [row["too-few-hits"] for row in report("show enemies[bulwark].attacks").json] == [8, 4]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("enemis", "did you mean `enemies`"),
        ("enemies[bulwork]", "did you mean `bulwark`"),
        ("enemies[rusher].maxHP", "did you mean `maxHp`"),
        ("enemies --where teir=2", "did you mean `tier`"),
        ("enemies --where tier", "KEY=VALUE"),
        ("enemies --sort hp", "there is no column"),
        ("enemies[rusher", "is not a place"),
    ],
)
def test_what_matches_nothing_is_named(data, gamedata, line, cause):
    result = gamedata("show", *line.split())
    assert result.code == 2 and cause in result.err


def test_text_stays_text(data, gamedata):
    names = ["=1+1", "-2+3", " @SUM(A1)", "[red]x\x1b[2J", 'a,\n"b"']
    for position, name in enumerate(names):
        set_value("data/items.json", f"/items/{position}/displayName", name)
    set_value("data/home-island.json", "/homeSpawn/x", -3)
    shown = list(csv.DictReader(io.StringIO(gamedata("show", "items", "--format", "csv").out, newline="")))
    assert [row["displayName"] for row in shown[:5]] == ["'=1+1", "'-2+3", "' @SUM(A1)", *names[3:]]
    assert ",-3," in gamedata("show", "homeSpawn", "--format", "csv").out
    assert "[red]x\\u001b[2J" in gamedata("show", "items").out


@posix_only
def test_it_fits_the_terminal_and_keeps_the_gates(data):
    shown = re.sub(r"\x1b\[[0-9;]*m", "", in_terminal(["show", "enemies"], COLUMNS="70"))
    assert max(map(len, shown.splitlines())) <= 70
    assert "too-few-hits" in shown.partition("No room")[0] and "No room for" in shown


def test_an_entry_says_who_wrote_each_value(report):
    game(RAT, {"id": "pup", "like": "rat"})
    mod("a", {"id": "rat", "hp": 50})
    writers = {row["key"]: row.get("from") for row in report("show mobs[pup] --mod a").json}
    assert (writers["hp"], writers["speed"], writers["id"]) == ("rat, in the mod a", "rat", None)


def test_ids_that_are_keys_or_paths(report):
    files = {"map.json": {"propertyNames": id_of("a")}, "b/*.json": fields()}
    write_game(files, '[tables.b]\npath = "b/{name}.json"')
    write("data", {"map.json": {"x.y": 1, "z": {"id": 5}}, "b/one.json": {"hp": 1}})
    assert report("show a").json == [{"id": "x.y", "value": 1}, {"id": "z", "value": {"id": 5}}]
    assert report("show b").json == [{"id": "one", "hp": 1}]
    assert report("show map.json:x.y").json[0]["value"] == 1


def test_the_columns_are_those_of_a_workbook(gamedata, sheet):
    keys = {f"k{n}": n for n in range(25)}
    write_game({"a.json": rows(id=id_of("t"), named=fields(**{key: {} for key in keys}), unused={"type": "string"})})
    write("data", {"a.json": [{"id": "a", "named": keys, "map": keys}]})
    sheet("export")
    header = gamedata("show", "t", "--format", "csv").out.splitlines()[0].split(",")
    assert [*header, MARKS] == look("t").headers and {"named.k3", "map", "unused"} <= set(header)
    assert "unused" not in gamedata("show", "t").out
    assert gamedata("show", "t", "--where", "map.k3=3", "--columns", "map.k4", "--format", "csv").out.split() == [
        "id,map.k4",
        "a,4",
    ]


@pytest.mark.parametrize(
    ("where", "chosen"),
    [
        ("tier=2", ["shove", "slam"]),
        ("id=rusher", ["lunge"]),
        ("too-few-hits<5", ["slam"]),
        ("knockback.distance>2", ["slam"]),
    ],
)
def test_where_means_the_same_in_show_and_edit(data, report, gamedata, where, chosen):
    assert [row["attackId"] for row in report(f"show enemies.attacks --where {where}").json] == chosen
    assert gamedata("edit", "set", "enemies[*].attacks[*].activeMs", "123", "--where", where, "--force").code == 0
    attacks = [attack for enemy in load("data/enemies.json")["enemies"] for attack in enemy["attacks"]]
    assert [attack["attackId"] for attack in attacks if attack["activeMs"] == 123] == chosen


def test_two_columns_of_one_name_are_both_shown(report):
    write_game({"a.json": rows(id=id_of("t"))})
    write("data", {"a.json": [{"id": "a", "a.b": 1, "a": {"b": 2}}]})
    assert report("show t").json == [{"id": "a", "a.b": 1, "a.b (2)": 2}]


def test_a_key_called_value_is_not_hidden_by_the_column_of_that_name(gamedata):
    write_game({"a.json": rows(id=id_of("t"))})
    write("data", {"a.json": [{"id": "a", "n": 1, "value": 2}, {"id": "b", "n": 2, "value": 1}]})
    assert gamedata("edit", "set", "t[*].n", "9", "--where", "value=2").code == 0
    assert [entry["n"] for entry in load("data/a.json")] == [9, 2]
