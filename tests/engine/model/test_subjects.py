"""Driftlands keeps the table `lands` under the key `templates`."""

from pathlib import Path

import pytest
from helpers import fields, id_of, rows, set_value, write, write_game

TYPED, STORED = "lands[copper_crag].spawnPoints", "templates[copper_crag].spawnPoints"


@pytest.mark.parametrize("place", [TYPED, STORED, "lands[copper_crag]", f"lands.json:{STORED}"])
def test_people_see_the_table_and_files_keep_the_key(repository, gamedata, report, place):
    set_value("data/lands.json", "/templates/1/spawnPoints/1/band", "shore")
    said = gamedata("ci").out
    assert TYPED in said and "templates[" not in said
    assert STORED in [finding["subject"] for finding in report("check").json["findings"]]
    gamedata("accept", "--only", place, "--reason", "gentle")
    assert STORED in Path("snapshots/warnings.json").read_text()
    assert "warning-added" not in report("ci").rules


@pytest.mark.parametrize("list_key", ["lands", "templates"])
def test_an_acceptance_written_by_hand_may_have_either_name(repository, report, list_key):
    set_value("data/lands.json", "/templates/0/candidateCells/0/x", 5)
    assert "stored-value-changed" in report("ci --base main").rules
    entry = {"rule": "stored-value-changed", "subject": f"{list_key}[kelp_shoal].candidateCells", "reason": "new"}
    write("snapshots", {"accepted.json": {"format": 1, "accepted": [entry]}})
    assert "stored-value-changed" not in report("ci --base main").rules


def test_only_the_outermost_entry_is_named_by_its_table(gamedata):
    land = fields(spots=rows(id=id_of("cells"), x={"type": "integer"}))
    write_game({"a.json": fields(world=fields(byName={"propertyNames": id_of("lands"), "additionalProperties": land}))})
    write("data", {"a.json": {"world": {"byName": {"reef": {"spots": [{"id": "top", "x": "far"}]}}}}})
    assert "lands[reef].spots[top].x" in gamedata("check").out
    assert gamedata("edit", "set", "lands[reef].spots[top].x", 1).code == 0
