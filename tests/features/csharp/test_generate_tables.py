"""What `gamedata generate csharp` leaves out or refuses, rather than write a loader that disagrees with the check."""

from pathlib import Path

import pytest
from helpers import fields, id_of, record, ref, rows, write_game

GENERATE = ("generate", "csharp", "--output", "code")
TEXT = {"type": "string"}
MOB = record(id=id_of("mobs"))
INHERIT, ABSTRACT = 'tables.mobs.inherit = "like"\n', 'tables.mobs.abstract = "template"\n'


def list_of(schema):
    return {"type": "array", "items": schema}


def code_of(name):
    return Path(f"code/{name}.g.cs").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        (record(id=id_of("mobs"), minions=list_of({"$ref": "#"})), "may hold, or also be, another"),
        (record(mobs=list_of(MOB), groups=list_of({"$ref": "#"})), "may stand at any depth"),
        (list_of(id_of("mobs")), "bare ids or in a tuple"),
        ({"type": "array", "prefixItems": [MOB], "items": False}, "bare ids or in a tuple"),
        (fields(name=TEXT) | {"additionalProperties": MOB}, "under the further keys"),
        (list_of({"oneOf": [MOB, record(comment=TEXT)]}), "no key tells which"),
        (rows(id={"anyOf": [id_of("mobs"), TEXT]}), "cannot tell which values here are its ids"),
    ],
)
def test_entries_that_the_loader_could_not_finish_are_refused(gamedata, schema, cause):
    write_game({"a.json": schema}, INHERIT)
    result = gamedata(*GENERATE)
    assert result.code == 2 and not Path("code").exists()
    assert "`inherit` or `abstract` of `mobs`" in result.err and cause in result.err


def test_entries_in_too_many_places_are_refused_at_once(gamedata):
    levels = {f"n{at}": record(**{key: {"$ref": f"#/$defs/n{at + 1}"} for key in "ab"}) for at in range(12)}
    write_game({"a.json": {"$ref": "#/$defs/n0", "$defs": levels | {"n12": MOB}}}, INHERIT)
    assert "more than 1,000 places" in gamedata(*GENERATE).err


@pytest.mark.parametrize(
    ("mob", "settings"),
    [
        (record(id=id_of("mobs"), moves=rows(id=id_of("other"))), INHERIT),
        (record(id=id_of("mobs"), name=id_of("other")), ABSTRACT),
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


def test_only_a_contract_that_inherits_gets_the_code_for_that(gamedata):
    for settings in (INHERIT, ""):
        write_game({"a.json": list_of(MOB)}, settings)
        assert gamedata(*GENERATE).code == 0 and Path("code/DataFamily.g.cs").exists() == bool(settings)


def test_a_combine_is_found_however_it_is_declared(gamedata):
    write_game({"a.json": list_of(MOB)}, INHERIT, "for name in ['mobs']:\n    combine(table=name)(max)")
    assert "the `@combine` of `mobs` is Python" in gamedata(*GENERATE).out
    assert "DataCombiner combine) =>" in code_of("Data")


def test_python_that_is_not_trusted_could_hide_a_combine(gamedata, monkeypatch):
    write_game({"a.json": list_of(MOB)}, INHERIT, "raise SystemExit('it ran')")
    monkeypatch.setattr("validator.cli.opening.may_run_python", lambda _: False)
    result = gamedata(*GENERATE)
    assert result.code == 2 and "gamedata trust" in result.err and not Path("code").exists()
