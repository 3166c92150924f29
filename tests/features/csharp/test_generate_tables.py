"""What `gamedata generate csharp` leaves out, rather than write a loader that disagrees with the check."""

from pathlib import Path

import pytest
from helpers import fields, id_of, record, ref, rows, write_game

GENERATE = ("generate", "csharp", "--output", "code")
TEXT = {"type": "string"}
MOB = record(id=id_of("mobs"))
INHERIT = 'tables.mobs.inherit = "like"\n'


def list_of(schema):
    return {"type": "array", "items": schema}


def code_of(name):
    return Path(f"code/{name}.g.cs").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("mob", "settings"),
    [
        (record(id=id_of("mobs"), moves=rows(id=id_of("other"))), INHERIT),
        (record(id=id_of("other"), was={"anyOf": [TEXT | {"x-alias": "other"}, TEXT]}), ""),
        (fields(id=id_of("other") | {"default": 5}), ""),
        (fields(id={"anyOf": [id_of("other") | {"default": "a"}, {"type": "null"}]}), ""),
        (fields(id=id_of("other") | {"default": "a"}, name=id_of("mobs")), ""),
    ],
)
def test_a_table_that_could_have_other_ids_is_left_out_with_the_hash(gamedata, mob, settings):
    write_game({"a.json": list_of(mob), "b.json": ref("other")}, f'wire-tables = ["other"]\n{settings}')
    assert "the table `other`, the references to it and the data hash are left out" in gamedata(*GENERATE).out
    assert "DataHash" not in code_of("Data") and '"other")' not in code_of("Data")


def test_a_text_with_references_inside_is_only_text(gamedata):
    inside = ref("mobs", ref_pattern="^#(.+)")
    write_game({"a.json": record(id=id_of("mobs"), tag=inside, either={"anyOf": [inside, ref("mobs")]})})
    assert "the value stays a plain id\n      schemas/0.json#/properties/either" in gamedata(*GENERATE).out.replace(
        "\\", "/"
    )
    assert "string Tag " in code_of("Mob") and "string Either " in code_of("Mob")


def test_a_contract_that_inherits_is_sent_to_build_and_its_python_is_not_run(gamedata):
    write_game({"a.json": list_of(MOB)}, INHERIT, "raise SystemExit('it ran')")
    result = gamedata(*GENERATE)
    assert result.code == 0 and "`gamedata build`" in " ".join(result.out.split())
