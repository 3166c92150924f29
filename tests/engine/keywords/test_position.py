import json

import pytest
from helpers import load, write, write_game
from workbooks import BOOK, opened

from validator.changes.merging import Labels
from validator.engine.contract.load import load_contract
from validator.engine.formats.source import SourceFile
from validator.features.merge.data_files import merge_data

INDEX = {"type": "integer", "x-index": True}
BY_NUMBER = {"id": INDEX | {"x-id": "items"}, "name": {"type": "string"}}
BY_NAME = {"id": INDEX, "name": {"type": "string", "x-id": "items"}}


def schema(fields=BY_NUMBER, types=("object", "null")):
    return {"type": "array", "items": {"type": list(types), "properties": fields}}


def records(*ids):
    return [None if id is None else {"id": id, "name": f"n{id}"} for id in ids]


def game(items, *arguments):
    write_game({"a.json": schema(*arguments)})
    write("data", {"a.json": items})


def ids():
    return [record and record["id"] for record in load("data/a.json")]


@pytest.mark.parametrize(
    ("numbers", "wrong"),
    [
        ([None, 1, None, 3], []),
        ([None, 2, 3, None, 5], [1]),
        ([None, 2, 3, 9, 5, 7], [1, 3, 5]),
        ([0, 2, 2, 4], [1, 3]),
    ],
)
def test_a_shift_is_one_mistake(check_one, numbers, wrong):
    result = check_one(schema({"id": INDEX}), records(*numbers))
    assert result.labels == [f"wrong-index a.json#/{position}/id" for position in wrong]


def test_outside_a_list_it_is_listed_as_not_checked(check_one):
    assert "x-index" in json.dumps(check_one({"properties": {"id": INDEX}}, {"id": 3}).json["notChecked"])


@pytest.mark.parametrize(
    ("fields", "place"), [(BY_NUMBER, "items[2]"), (BY_NAME, "items[n2]"), ({"id": INDEX}, "a.json:[#2]")]
)
def test_a_removed_record_leaves_null(gamedata, fields, place):
    game(records(None, 1, 2, 3), fields)
    assert gamedata("edit", "remove", place).code == 0
    assert ids() == [None, 1, None, 3]


@pytest.mark.parametrize("command", ["remove items[1]", "rename items[1] 7", "set items[1].id 7", "copy items[1] 7"])
def test_an_edit_that_would_break_a_position_is_refused(gamedata, command):
    game(records(0, 1, 2), BY_NUMBER, ["object"])
    assert gamedata("edit", *command.split()).code == 1
    assert ids() == [0, 1, 2]


@pytest.mark.parametrize(("fields", "entry", "id"), [(BY_NUMBER, "items[1]", "3"), (BY_NAME, "items[n1]", "new")])
def test_a_copy_gets_the_next_position(gamedata, fields, entry, id):
    game(records(None, 1, 2), fields)
    assert gamedata("edit", "copy", entry, id).code == 0
    assert ids() == [None, 1, 2, 3]


@pytest.mark.parametrize(
    ("fields", "first", "rows"),
    [(BY_NUMBER, 1, [{"id": 4, "name": "a"}, {"id": 5, "name": "b"}]), (BY_NAME, "n1", [{"name": "a"}, {"name": "b"}])],
)
def test_a_workbook_keeps_positions(gamedata, fields, first, rows):
    game(records(None, 1, 2, 3), fields)
    assert gamedata("sheet", "export", BOOK).code == 0
    with opened("items") as tab:
        tab.delete((first,))
        for row in rows:
            tab.type_row(row)
    for _ in range(2):
        result = gamedata("sheet", "import", BOOK)
        assert result.code == 0, result.out + result.err
        assert ids() == [None, None, 2, 3, 4, 5]


def merged(base, ours, theirs, fields):
    game(base, fields)
    contract = load_contract("schemas")
    files = (
        SourceFile("a.json", "a.json", contract.format, json.dumps(side).encode()) for side in (base, ours, theirs)
    )
    return merge_data(contract, *files, Labels())


@pytest.mark.parametrize("fields", [BY_NUMBER, BY_NAME, {"id": INDEX}])
@pytest.mark.parametrize(
    ("ours", "theirs", "result"),
    [
        ([None, None, 2, 3], [None, 1, None, 3], [None, None, None, 3]),
        ([None, None, 2, 3], [None, 1, 2, 3, 4], [None, None, 2, 3, 4]),
        ([None, 1, 2, 3, 4], [None, 1, None, 3, 4, 5], [None, 1, None, 3, 4, 5]),
        ([None, 1, 2], [None, 1, 2, 3, 4], None),
        ([None, 1, 2, 3, 4], [None, 1, 2], None),
    ],
)
def test_a_merge_shifts_no_record(fields, ours, theirs, result):
    merge = merged(records(None, 1, 2, 3), records(*ours), records(*theirs), fields)
    assert bool(merge.conflicts) == (result is None)
    assert merge.ours.data == records(*(result or ours))


@pytest.mark.parametrize("fields", [BY_NUMBER, BY_NAME, {"id": INDEX}])
def test_two_new_records_cannot_have_one_position(fields):
    base = records(None, 1)
    merge = merged(base, [*base, {"id": 2, "name": "ours"}], [*base, {"id": 2, "name": "theirs"}], fields)
    assert len(merge.conflicts) == 1 and len(merge.ours.data) == len(merge.theirs.data) == 3


def test_a_change_follows_a_record_that_was_numbered_anew():
    base = records(0, 1)
    merge = merged(base, [{"id": 0, "name": "n1"}], [base[0], base[1] | {"hp": 5}], BY_NAME)
    assert (merge.conflicts, merge.ours.data) == ([], [{"id": 0, "name": "n1", "hp": 5}])
