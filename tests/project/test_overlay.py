"""The data as it would be."""

import pytest
from helpers import id_of, labels, record, ref, write, write_game

from validator.cli.opening import open_project
from validator.engine.formats.json.parser import JsonFormat
from validator.project.setup import Choices


@pytest.fixture
def project():
    write_game({"*.json": record(id=id_of("mobs"), foe=ref("mobs"))})
    write("data", {"a.json": {"id": "a", "foe": "b"}, "b.json": {"id": "b", "foe": "a"}})
    return open_project(Choices())


def test_files_are_replaced_added_and_removed_and_the_project_itself_stays(project):
    removed = project.with_files({"data/b.json": None})
    added = removed.with_files({"data/c.json": b'{"id": "b", "foe": "x"}'})
    replaced = project.with_files({"./data/../data/b.json": b'{"id": "b"}'})
    assert [labels(one.validate().report) for one in (removed, added, replaced, project)] == [
        ["unknown-id a.json#/foe"],
        ["unknown-id c.json#/foe"],
        ["missing-key b.json#"],
        [],
    ]


def test_trying_many_values_parses_each_text_once(project, monkeypatch):
    parsed, parse = [], JsonFormat.parse
    monkeypatch.setattr(JsonFormat, "parse", lambda format, raw: parsed.append(raw) or parse(format, raw))
    for number in range(20):
        project.with_files({"data/a.json": b'{"id": "a", "foe": %d}' % number}).validate()
        project.validate()
    assert len(parsed) == len(set(parsed)) == 22
