import pytest
from helpers import id_of, rows, write, write_game

TOPICS = [{"id": "hello", "cost": "free"}, {"id": "hello", "cost": "dear"}, {"id": "bye"}, {"id": "bye"}]


@pytest.mark.parametrize("folder", ["data", "extra"])
@pytest.mark.parametrize(("setting", "duplicates"), [("true", 0), ('["hello"]', 1)])
def test_each_definition_is_allowed_and_checked(gamedata, folder, setting, duplicates):
    schema = rows(id=id_of("topics"), cost={"type": "integer"})
    write_game({"a.json": schema}, f"[mods]\n[tables.topics]\nmay-repeat = {setting}")
    write(".", {"data/a.json": [], "extra/a.json": []} | {f"{folder}/a.json": TOPICS})
    rules = gamedata("check", "--mod", "extra", "--format", "json").rules
    assert sorted(rules) == ["duplicate-id"] * duplicates + ["wrong-type"] * 2
