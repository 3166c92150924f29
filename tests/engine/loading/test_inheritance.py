import json
from pathlib import Path

import pytest
from composing import EXTENDING, INHERIT, MEASURE_HP, MOBS, RAT, game, healths
from helpers import fields, id_of, in_terminal, posix_only, record, ref, rows, write, write_game


def test_rules_see_finished_entries_and_no_abstract_one(report):
    in_file = """
@rule(stage="main")
def too_much_in_all(game):
    if sum(mob["hp"].value for mob in game["mobs/all.json"]) != 50:
        yield Problem(game["mobs/all.json"], "not the sum of the three")
"""
    beast = {"template": "beast", "speed": 1}
    game({"id": "pup", "like": "rat"}, RAT, beast, {"id": "ox", "like": "beast", "hp": 40}, rules=MEASURE_HP + in_file)
    assert (report().rules, healths(report())) == ([], {"pup": 5, "rat": 5, "ox": 40})


def test_objects_merge_null_removes_and_a_missing_key_is_the_last_writer_s(report):
    rat = RAT | {"stats": {"str": 1, "dex": 20}}
    game(rat, {"id": "a", "like": "rat", "stats": {"dex": 2}}, {"id": "b", "like": "a", "stats": {"str": None}})
    assert report().labels == ["out-of-range mobs/all.json#/0/stats/dex", "missing-key mobs/all.json#/2/stats"]


def test_a_parent_s_mistake_is_one_finding_for_keywords_rules_and_the_fix(report, gamedata):
    children = [{"id": f"rat{n}", "like": "rat"} for n in range(5)]
    game(*children, RAT | {"hp": 500, "ally": "Rat"}, rules=MEASURE_HP)
    assert report().labels == ["unknown-id mobs/all.json#/5/ally"]
    assert "Made 1 fix" in gamedata("check", "--fix").err
    assert report().labels == ["too-tough mobs/all.json#/5/hp"]


def test_an_abstract_entry_s_own_values_are_checked_and_nothing_may_refer_to_it(report):
    game({"id": "beast", "template": True, "speed": 20, "stats": {}}, RAT | {"ally": "beast"})
    result = report()
    assert result.rules == ["out-of-range", "unknown-id"] and "abstract" in result.json["findings"][1]["help"]


@pytest.mark.parametrize("parent", ["rta", "pup", "pupp", ["rat"], True])
def test_a_bad_parent_is_one_finding_and_never_offers_the_child(report, parent):
    game(RAT, {"id": "pup", "like": parent}, {"id": "runt", "like": "pup"})
    [finding] = report().json["findings"]
    assert finding["pointer"] == "/1/like" and "pup" not in finding["help"]


def test_a_parent_from_outside_is_said_to_leave_a_gap(report):
    game(
        {"id": "pup", "like": "base_dog", "speed": 20}, {"id": "runt", "like": "pup"}, RAT, table='known = ["base_dog"]'
    )
    assert report().labels == ["out-of-range mobs/all.json#/0/speed"]
    game(
        {"id": "pup", "like": "base_dog"},
        {"id": "runt", "like": "pup"},
        RAT,
        table='external = ["base_*"]',
        rules=MEASURE_HP,
    )
    result = report()
    assert healths(result) == {"rat": 5} and "2 entries of `mobs`" in str(result.json["notChecked"])


def test_a_rule_that_follows_a_reference_to_such_an_entry_is_not_checked(report):
    rule = """
@rule(stage="main")
def allies(game):
    yield Problem(game.target(game.entry("mobs", "rat")["ally"])["hp"], "an ally's health")
"""
    game({"id": "pup", "like": "dog"}, RAT | {"ally": "pup"}, table='known = ["dog"]', rules=rule)
    assert "allies" in [gap["rule"] for gap in report().json["notChecked"]]


def test_a_loop_of_parents_is_one_finding(report):
    game({"id": "chick", "like": "hen"}, {"id": "hen", "like": "egg"}, {"id": "egg", "like": "hen"})
    assert [found["message"] for found in report().json["findings"]] == [
        "`hen` inherits from itself: `hen` -> `egg` -> `hen`"
    ]


@pytest.mark.parametrize("rules", ["", EXTENDING])
def test_a_chain_of_thousands(report, rules):
    game(*({"id": f"m{n}", "like": f"m{n + 1}"} for n in range(3000)), RAT | {"id": "m3000", "speed": 20}, rules=rules)
    assert report().labels == ["out-of-range mobs/all.json#/3000/speed"]


def test_a_closed_schema_need_not_list_the_keys_that_the_table_names(report):
    schema = {"items": record(id=id_of("mobs"), hp={})}
    game(
        {"template": "base", "hp": 1},
        {"id": "rat", "like": "base"},
        {"id": "ox", "lik": "base", "hp": 1},
        schema=schema,
    )
    assert report().labels == ["unknown-key mobs/all.json#/2/lik"]


def test_a_child_may_fit_no_branch_until_it_is_whole(report):
    forms = [record(id=id_of("mobs"), like=ref("mobs"), **{key: {"maximum": 9}}) for key in ("hp", "armour")]
    for form in forms:
        form["required"].remove("like")
    game({"id": "rat", "hp": 5}, {"id": "pup", "like": "rat"}, schema={"items": {"anyOf": forms}})
    assert report().rules == []


def test_ids_as_keys_and_as_paths(report):
    mob = fields(hp={"minimum": 1}) | {"required": ["hp"]}
    files = {"map.json": {"propertyNames": id_of("a"), "additionalProperties": mob}, "mobs/*.json": mob}
    write_game(files, '[tables.a]\ninherit = "like"\n[tables.b]\npath = "mobs/{name}.json"\ninherit = "like"')
    write("data", {"map.json": {"pup": {"like": "rat"}, "rat": {"hp": 0}}})
    write("data", {"mobs/pup.json": {"like": "rat"}, "mobs/rat.json": {"hp": 0}})
    assert report().labels == ["out-of-range map.json#/rat/hp", "out-of-range mobs/rat.json#/hp"]


def test_ids_and_aliases_inside_a_parent_are_not_defined_again(report):
    mobs = rows(id=id_of("mobs"), was={"x-alias": "mobs"}, attacks=rows(id=id_of("attacks")))
    game({"id": "rat", "was": "mouse", "attacks": [{"id": "bite"}]}, {"id": "pup", "like": "mouse"}, schema=mobs)
    assert report().rules == []


def test_a_parent_may_be_of_a_table_that_the_schema_names(report):
    tools = rows("hp", id=id_of("tools"), like={"x-ref": "mobs", "x-ref-none": [""]})
    write_game({"a.json": MOBS, "b.json": tools}, INHERIT + '[tables.tools]\ninherit = "like"')
    write("data", {"a.json": [RAT], "b.json": [{"id": "saw", "like": "rat"}, {"id": "axe", "like": ""}]})
    assert report().labels == ["missing-key b.json#/1"]


def test_a_game_s_own_way_keeps_origins_and_never_fixes_what_it_worked_out(report, gamedata):
    bat = {"id": "bat", "like": "rat", "extend": {"flags": ["flys"]}, "relative": {"hp": 1.0}}
    game(RAT | {"flags": ["Swims"]}, bat, rules=EXTENDING, top="json.strict-integers = true")
    assert report().labels == [
        "not-allowed mobs/all.json#/0/flags/0",
        "not-allowed mobs/all.json#/1/extend/flags/0",
        "wrong-type mobs/all.json#/1/relative/hp",
    ]
    is_explained = ["from what is marked here" in (finding["note"] or "") for finding in report().json["findings"]]
    assert is_explained == [False, False, True]
    before = Path("data/mobs/all.json").read_text()
    gamedata("check", "--fix")
    assert Path("data/mobs/all.json").read_text() == before.replace("Swims", "swims")


def test_plain_values_from_a_combine_are_traced_by_their_keys(report):
    rules = '@combine(table="mobs")\ndef plain(earlier, later):\n    return {**earlier.value, **later.value}'
    game(RAT | {"speed": 20}, {"id": "pup", "like": "rat", "hp": 0}, rules=rules)
    assert report().labels == ["out-of-range mobs/all.json#/0/speed", "out-of-range mobs/all.json#/1/hp"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("raise KeyError('x')", "crashed on `pup` (data"),
        ("import sys; sys.exit(0)", "SystemExit"),
        ("return None", "must return a dict"),
        ("return {'hp': {1}}", "not JSON"),
        ("return {'hp': float('nan')}", "not JSON"),
        ("loop = []; loop.append(loop); return {'a': loop}", "nests more than"),
    ],
)
def test_a_combine_that_fails_is_no_verdict(gamedata, body, cause):
    game(RAT, {"id": "pup", "like": "rat"}, rules=f'@combine(table="mobs")\ndef broken(earlier, later):\n    {body}')
    result = gamedata("check")
    assert result.code == 2 and cause in result.err


def test_a_combine_for_no_table_is_a_broken_contract(gamedata):
    game(RAT, rules=EXTENDING.replace('"mobs"', '"mob"'))
    result = gamedata("check")
    assert result.code == 2 and "did you mean `mobs`" in result.err


@posix_only
def test_an_untrusted_combine_gives_no_false_errors():
    schema = {"items": record(id=id_of("mobs"), flags={})}
    game(
        {"id": "rat", "flags": []},
        {"id": "bat", "like": "rat", "extend": {"flags": [1]}},
        schema=schema,
        rules=EXTENDING,
    )
    shown = in_terminal(["check"], b"n\n", NO_COLOR="1")
    assert "untrusted-contract" in shown and "unknown-key" not in shown


def test_the_diff_tells_a_parent_s_change_once(report, gamedata):
    schema = rows(id=id_of("mobs"), hp={"x-stored": True})
    others = [{"id": "pup", "like": "rat"}, {"id": "runt", "like": "pup"}, {"id": "big", "like": "rat", "hp": 9}]
    game(*others, RAT | {"hp": 6}, schema=schema)
    write("old", {"mobs/all.json": [*others, RAT]})
    result = report("diff old")
    assert [(change["subject"], change["reaches"]) for change in result.json["changes"]] == [
        ("[rat].hp", ["[pup]", "[runt]"])
    ]
    assert result.rules == ["stored-value-changed"] and "also reaches [pup] and [runt]" in gamedata("diff", "old").out


@pytest.mark.parametrize("first", [{"id": "pup", "hp": 1}, {"id": "pup", "like": "base_dog"}])
def test_a_repeated_id_s_own_record_is_sealed_when_a_known_error_hides_its_parent(gamedata, report, first):
    table = 'external = ["base_*"]\nmay-repeat = true'
    game(first, {"id": "pup", "like": "gone", "hp": 2}, table=table)
    assert gamedata("accept", "--errors", "--reason", "old").code == 0 and report("ci").code == 0
    game(first, {"id": "pup", "like": "gone"}, table=table)
    assert report("ci").rules == ["check-lost"]


def test_a_child_whose_outside_parent_chooses_its_branch_can_be_renamed(gamedata, report):
    branch = {"required": ["kind", "id"], "additionalProperties": False}
    forms = [
        fields(kind={"const": kind}, id=id_of("mobs"), like=ref("mobs"), ally=ref("mobs")) | branch for kind in "ab"
    ]
    rat, pup = {"id": "rat", "kind": "a", "ally": "pup"}, {"id": "pup", "like": "base_dog"}
    game(rat, pup, schema={"items": {"oneOf": forms}}, table='external = ["base_*"]')
    assert gamedata("edit", "rename", "mobs[pup]", "whelp").code == 0 and report().rules == []
    assert json.loads(Path("data/mobs/all.json").read_text()) == [rat | {"ally": "whelp"}, pup | {"id": "whelp"}]
