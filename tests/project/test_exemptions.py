"""Whatever excuses one thing excuses no other."""

import copy
import json
import random
import shutil
from pathlib import Path

import pytest
from helpers import commit, contract_toml, git, id_of, ref, replace, rows, set_value, spawn, write, write_game

MOBS = rows(
    "id",
    "hp",
    id=id_of("mobs"),
    hp={"type": "integer", "minimum": 1},
    name={"type": "string", "maxLength": 8},
    drop=ref("mobs"),
    odds={"type": "array", "items": {"type": "integer"}, "x-sum": {"equals": 10}},
)
RULES = """
@gate(stage="main", bound="max")
def too_tough(game):
    for mob in game.entries("mobs"):
        yield Measurement(mob["hp"], mob.value["hp"], limit=500)

@rule(stage="main", severity=Severity.WARNING)
def weaker_than_its_drop(game):
    for file in game.files("*.json"):
        for mob in file:
            drop = game.target(mob["drop"]) if mob.value.get("drop", "").startswith("mob") else mob
            if "drop" in mob and drop["hp"].value > 9 * mob["hp"].value:
                yield Problem(mob["hp"], "it is far weaker than what it drops")
"""
PARENTS = '[mods]\nsame-id = "merge"\n[tables.mobs]\ninherit = "like"\nabstract = "template"\n'
BAT = {"id": "bat", "hp": 5}


@pytest.fixture
def adopt(gamedata):
    def start(mobs, settings=PARENTS, rules=RULES, schema=MOBS):
        write_game({"*.json": schema}, settings, rules)
        write("data", {"a.json": mobs})
        accepted = gamedata("accept", "--errors", "--reason", "old")
        assert accepted.code == 0, accepted.err

    return start


def test_rules_see_all_of_an_entry_but_its_known_error(adopt, report):
    adopt([{"id": "rat", "hp": 5, "name": "Far too long"}, BAT])
    set_value("data/a.json", "/0/hp", 6)
    assert report("ci").code == 0
    set_value("data/a.json", "/1", {"id": "king", "like": "rat", "hp": 999})
    assert report("ci").places == ["too-tough data/a.json#/1/hp"]


def test_an_entry_that_a_rule_cannot_get_past_may_not_change_unseen(adopt, report, gamedata):
    adopt([{"id": "rat", "hp": "lots"}, BAT])
    set_value("data/a.json", "/1/hp", 6)
    assert report("ci").code == 0
    replace("data/a.json", '"lots"', '"lots", "name": "Rat"')
    gamedata("ci", "--update-snapshot")
    assert report("ci").places == ["check-lost data/a.json#/0"]
    assert "CI will fail" in gamedata("check").out
    assert gamedata("accept", "--only", "mobs[rat]", "--reason", "only a name").code == 0


@pytest.mark.parametrize(("odds", "rules"), [([6, 5], []), ([50, 6], ["check-lost"])])
def test_a_known_wrong_sum_excuses_no_other_wrong_term(adopt, report, odds, rules):
    adopt([BAT | {"odds": [5, 6]}, {"id": "king", "like": "bat"}])
    set_value("data/a.json", "/0/odds", odds)
    assert report("ci").rules == rules


def test_a_blind_spot_is_told_once_however_many_rules_and_load_orders_have_it(adopt, report, gamedata):
    write(".", {"dlc/x.json": [{"id": "rat", "name": "Modded"}]})
    adopt([{"id": "rat", "hp": "lots", "drop": "bat"}, BAT])
    replace("gamedata.toml", "\n", '\nmods = ["dlc"]\n')
    assert gamedata("accept", "--reason", "a mod").code == 0
    set_value("data/a.json", "/0/drop", "rat")
    [lost] = report("ci").json["findings"][1:]
    assert "`too-tough` and `weaker-than-its-drop` on `mobs[rat]` cannot be checked" in lost["message"]
    assert "--only '[rat]'" in lost["help"].replace('"', "'")
    assert gamedata("accept", "--only", "[rat]", "--reason", "it drops itself").code == 0
    set_value("data/a.json", "/0/hp", 5)
    assert report("ci").rules == ["error-resolved"]


TOTAL = """
@rule(stage="main")
def too_much(game):
    if sum(mob["hp"].value for mob in %s) > 100:
        yield Problem(game["a.json"], "together they are too tough")
"""
SAME_NAME = """
@rule(stage="main")
def same_name(game):
    seen = set()
    for mob in game.entries("mobs"):
        if (name := mob["name"].value[:3]) in seen:
            yield Problem(mob["name"], "another name begins alike")
        seen.add(name)
"""


@pytest.mark.parametrize("mobs", ['game.entries("mobs")', 'game["a.json"]'])
@pytest.mark.parametrize("rat", [{"hp": "60"}, {"hp": 60.5}, {"hp": -60}, {}, {"like": "nobody"}])
def test_a_sum_that_lacks_an_entry_may_not_change_unseen(adopt, report, rat, mobs):
    adopt([{"id": "rat"} | rat, BAT | {"hp": 30}], rules=TOTAL % mobs)
    set_value("data/a.json", "/1/name", "Bat")
    assert report("ci").code == 0
    set_value("data/a.json", "/1/hp", 50)
    assert report("ci").rules == ["check-lost"]


@pytest.mark.parametrize("mobs", ['game.entries("mobs")', '(one for file in game.files("*.json") for one in file)'])
@pytest.mark.parametrize("text", ['[{"id": "elk", "hp": 60,}]', '{"id": "elk", "hp": 60}'])
def test_nor_one_that_lacks_a_file(adopt, report, mobs, text):
    write("data", {"b.json": text})
    adopt([BAT | {"hp": 30}], rules=TOTAL % mobs)
    set_value("data/a.json", "/0/hp", 50)
    assert report("ci").rules == ["check-lost"]


@pytest.mark.parametrize("at", [0, 2])
@pytest.mark.parametrize(("name", "rules"), [("Owl", []), ("Far", ["check-lost"])])
def test_a_name_that_is_too_long_is_still_compared(adopt, report, name, rules, at):
    rat = {"id": "rat", "hp": 5, "name": "Far too long"}
    adopt([BAT | {"name": "Bat"}, rat, {"id": "elk", "hp": 5, "name": "Elk"}], rules=SAME_NAME)
    set_value("data/a.json", f"/{at}/name", name)
    assert report("ci").rules == rules


@pytest.mark.parametrize(("file", "pointer"), [("a.json", "/1/hp"), ("limits.txt", "/least")])
def test_what_an_entry_that_is_left_out_is_judged_against_may_not_change_unseen(gamedata, report, file, pointer):
    rule = """
@rule(stage="main")
def weak(game):
    least = game["limits.txt"]["least"].value
    for mob in game.entries("mobs"):
        if "name" in mob and mob["name"].value.strip():
            if mob["hp"].value < max(least, game.target(mob["drop"])["hp"].value):
                yield Problem(mob, "it is too weak")
"""
    write_game({"a.json": MOBS, "limits.txt": {}}, rules=rule)
    rat = {"id": "rat", "hp": 9, "name": 7, "drop": "bat"}
    write("data", {"a.json": [rat, BAT, {"id": "elk", "hp": 5}], "limits.txt": {"least": 1}})
    assert gamedata("accept", "--errors", "--reason", "old").code == 0
    set_value("data/a.json", "/2/hp", 50)
    assert report("ci").code == 0
    set_value(f"data/{file}", pointer, 50)
    assert report("ci").rules == ["check-lost"]


@pytest.mark.parametrize(("key", "worse"), [("hp", 5000), ("odds", [1, 1, 8])])
def test_a_known_error_at_a_whole_list_or_entry_may_not_get_worse_unseen(adopt, report, key, worse):
    rule = '@rule(stage="main")\ndef tough(game):\n    for mob in game.entries("mobs"):\n'
    rule += "        yield Problem(mob, f\"it has {mob.get('hp')}\")"
    schema = rows(id=id_of("mobs"), odds={"maxItems": 1})
    adopt([BAT | {"odds": [5, 5]}], rules=rule, schema=schema)
    set_value("data/a.json", "/0/odds", [4, 6])
    assert report("ci").code == 0
    set_value("data/a.json", f"/0/{key}", worse)
    assert report("ci").rules == ["check-lost"]


@pytest.mark.parametrize(("used", "rules"), [("Bat", ["likely-typo"]), ("plan", ["unknown-id"]), ("dragon", [])])
def test_external_covers_no_slip_in_code_either(report, used, rules):
    write("src", {"ids.txt": used})
    settings = 'external = ["*"]\nused-from = [{ files = "../src/ids.txt" }]'
    write_game({"*.json": MOBS}, PARENTS + settings)
    write("data", {"a.json": [BAT, {"id": "plan", "template": True}]})
    assert report().rules == rules


def test_a_build_has_the_projects_mods_in_it_and_tells_of_a_breach(adopt, gamedata, report):
    adopt(
        [{"id": "plan", "template": True, "hp": 5}, {"id": "rat", "like": "plan"}], 'wire-tables = ["mobs"]\n' + PARENTS
    )
    replace("gamedata.toml", "\n", '\nmods = ["dlc"]\n')
    write("dlc", {"x.json": [{"id": "plan", "hp": 999}]})
    built = gamedata("build", "--output", "out")
    assert built.code == 0 and "CI will fail: 1 breach" in built.err
    assert report("check out").json["dataHash"] == report().json["dataHash"]


def test_a_finding_at_an_entry_that_is_watched_can_be_accepted(adopt, report):
    rule = '@rule(stage="main", severity=Severity.WARNING)\ndef unnamed(game):\n    for mob in game.entries("mobs"):\n'
    rule += '        if "name" not in mob:\n            yield Problem(mob, f"{mob.entry_key.id} has no name")'
    adopt([BAT], rules=rule)
    assert report("ci").code == 0


def test_a_total_is_not_too_low_for_want_of_an_entry_with_a_known_error(adopt, report):
    rule = '@gate(stage="main", bound="min")\ndef enough(game):\n'
    rule += '    yield Measurement(game["a.json"], sum(mob["hp"].value for mob in game.entries("mobs")), limit=50)'
    adopt([{"id": "rat", "hp": "60"}, BAT | {"hp": 30}], rules=rule)
    assert report("ci").code == 0
    set_value("data/a.json", "/1/hp", 29)
    assert report("ci").rules == ["check-lost"]


OVER_ALL = """
from statistics import mean, median

@rule(stage="main")
def odd(game):
    mobs = list(%s)
    hp = [mob["hp"].exact for mob in mobs]
    if %s:
        yield Problem(%s, "that is odd")
"""


@pytest.mark.parametrize("mobs", ['game.entries("mobs")', 'game["a.json"]'])
@pytest.mark.parametrize(
    ("is_odd", "at"),
    [
        ("sum(hp) / len(hp) > 100", 'game["a.json"]'),
        ("mean(hp) < 10", 'game["a.json"]'),
        ("median(hp) > 100", "mobs[0]"),
        ("max(hp) > 5 * min(hp)", 'game["a.json"]'),
        ("hp[0] < mean(hp) / 3", "mobs[0]"),
        ('mean(mob["name"].value == "Boss" for mob in mobs) > 0.6', 'game["a.json"]'),
    ],
)
def test_nor_an_average(adopt, report, mobs, is_odd, at):
    others = [BAT | {"hp": 30, "name": "Boss"}, {"id": "elk", "hp": 40, "name": "Elk"}]
    adopt([*others, {"id": "rat", "hp": "200"}], rules=OVER_ALL % (mobs, is_odd, at))
    set_value("data/a.json", "/0/drop", "elk")
    assert report("ci").code == 0
    set_value("data/a.json", "/1/hp", 70)
    assert report("ci").rules == ["check-lost"]


def test_nor_the_average_of_a_long_table(adopt, report):
    others = [{"id": f"mob{number}", "hp": 30} for number in range(300)]
    rule = OVER_ALL % ('game.entries("mobs")', "mean(hp) > 100", 'game["a.json"]')
    adopt([*others, {"id": "rat", "hp": "9000"}], rules=rule)
    set_value("data/a.json", "/299/hp", 20000)
    assert report("ci").rules == ["check-lost"]


EACH_MOB = """
from statistics import mean

@rule(stage="main")
def odd(game):
    mobs = list(game.entries("mobs"))
    for mob in mobs:
%s
"""
TRIO = [{"id": id, "hp": hp, "name": id, "drop": "rope"} for id, hp in [("bat", 30), ("elk", 40), ("owl", 50)]]


def test_nor_an_average_when_the_faulty_entry_is_first_and_half_read(adopt, report):
    body = """
        hp = [one["hp"].value for one in mobs if one["hp"].value and one["name"].value]
        if mob["hp"].value < mean(hp) / 3:
            yield Problem(mob, "it is weak")"""
    adopt([{"id": "rat", "hp": 200, "name": 7}, *TRIO, {"id": "rope", "hp": 30, "name": "x"}], rules=EACH_MOB % body)
    set_value("data/a.json", "/2/hp", 70)
    assert report("ci").rules == ["check-lost"]


@pytest.mark.parametrize("item", ['game.target(mob["drop"])', 'game.entry("items", "rope")'])
@pytest.mark.parametrize(("limit", "rules"), [("mean(one['hp'].value for one in mobs)", ["check-lost"]), ("40", [])])
def test_nor_an_average_in_a_rule_that_also_follows_references(gamedata, report, item, limit, rules):
    body = f"""
        if mob["hp"].value < {limit} / 3 or {item}["price"].value > mob["hp"].value:
            yield Problem(mob, "it is weak")"""
    schemas = {"a.json": rows(id=id_of("mobs"), hp={"type": "integer"}, name={}, drop=ref("items"))}
    write_game(schemas | {"b.json": rows(id=id_of("items"), price={"type": "integer"})}, "", EACH_MOB % body)
    write("data", {"a.json": [*TRIO, {"id": "rat", "hp": "200"}], "b.json": [{"id": "rope", "price": 5}]})
    assert gamedata("accept", "--errors", "--reason", "old").code == 0
    set_value("data/a.json", "/1/hp", 70)
    assert report("ci").rules == rules


@pytest.mark.parametrize(
    "body",
    [
        """
        left = mob["hp"].value
        while left > 0:
            left -= 60 - mob["hp"].value""",
        """
        link = mob
        while link["drop"].value != link["name"].value:
            link = game.target(link["drop"])""",
    ],
)
def test_a_trial_whose_values_send_a_rule_round_for_ever_is_given_up(adopt, report, body):
    mobs = [*TRIO, {"id": "rope", "hp": 5, "name": "rope", "drop": "rope"}, {"id": "rat", "hp": "x", "drop": 7}]
    adopt(mobs, rules=EACH_MOB % (body + "\n    yield from ()"))
    set_value("data/a.json", "/1/hp", 41)
    assert report("ci").code == 0


def test_rules_that_judge_each_entry_alone_lose_nothing(adopt, report):
    others = [BAT | {"drop": "mob_elk"}, {"id": "mob_elk", "hp": 6, "drop": "bat"}, {"id": "owl", "like": "bat"}]
    adopt([{"id": "rat", "hp": "lots", "drop": "bat"}, *others])
    set_value("data/a.json", "/1/hp", 7)
    assert report("ci").code == 0


def test_check_fails_a_mod_that_the_games_own_error_keeps_from_a_rule(gamedata, report):
    write_game({"*.json": MOBS}, PARENTS, RULES)
    write(".", {"data/a.json": [{"id": "rat", "hp": "lots"}, BAT], "mod/x.json": [{"id": "bat", "hp": 6}]})
    assert report("check --mod mod --mods-only").code == 0
    write("mod", {"x.json": [{"id": "rat", "drop": "bat"}]})
    lost = report("check --mod mod --mods-only")
    assert (lost.code, lost.rules) == (1, ["check-lost"])
    assert gamedata("accept", "--mod", "mod", "--mods-only", "--reason", "only a drop").code == 0
    assert report("check --mod mod --mods-only").code == 0


TEXTS = '[texts.ui]\nfiles = "../lang/{language}.json"\nsource = "en"\nplaceholders = ["printf"]\n'


@pytest.mark.parametrize(("key", "text", "rules"), [("/hit", "%s hits", ["check-lost"]), ("/hello", "Hi", [])])
def test_the_placeholders_that_a_broken_translation_must_have_may_not_change_unseen(adopt, report, key, text, rules):
    write("lang", {"en.json": {"hit": "%d hits", "hello": "Hello"}, "fr.json": '{"hit": "%d", "hello": "Salut",,}'})
    adopt([BAT], TEXTS)
    set_value("lang/en.json", key, text)
    assert report("ci").rules == rules


def test_nor_a_text_that_an_entry_which_is_left_out_names(adopt, report):
    rule = '@rule(stage="texts")\ndef wordy(game):\n    for mob in game.entries("mobs"):\n'
    rule += '        if len(game.target(mob["cry"])["en"].value) > mob["hp"].value:\n'
    rule += '            yield Problem(mob, "it says too much")'
    write("lang", {"en.json": {"eek": "Eek"}})
    adopt(
        [{"id": "rat", "hp": "5", "cry": "eek"}],
        TEXTS,
        rule,
        rows(id=id_of("mobs"), hp={"type": "integer"}, cry=ref("ui")),
    )
    set_value("lang/en.json", "/eek", "Eeeeeeek")
    assert report("ci").rules == ["check-lost"]


@pytest.mark.parametrize(
    ("file", "pointer", "value", "rules"),
    [
        ("data/a.json", "/0/hp", 1, ["check-lost"]),
        ("lang/en.json", "/eek", "E", ["check-lost"]),
        ("lang/en.json", "/new", "Newer", []),
        ("data/a.json", "/0/name", "Rat", []),
    ],
)
def test_nor_what_a_rule_would_hold_a_broken_translation_against(adopt, report, file, pointer, value, rules):
    rule = """
@rule(stage="texts")
def wordy(game):
    for mob in game.entries("mobs"):
        cry = game.target(mob["cry"])
        for language, text in cry.items():
            if language != "en" and len(text) > len(cry["en"]) + mob["hp"].value:
                yield Problem(text, "it is too long")
"""
    write("lang", {"en.json": {"eek": "Eeek", "new": "New"}, "fr.json": '{"eek": "Hiiiiiii",,}'})
    adopt([{"id": "rat", "hp": 5, "cry": "eek"}], TEXTS, rule, rows(id=id_of("mobs"), cry=ref("ui")))
    set_value(file, pointer, value)
    assert report("ci").rules == rules


def test_a_known_error_is_not_also_a_breach(adopt, report):
    adopt([{"id": "rat", "hp": 9999.5}, BAT])
    assert report("ci").code == 0


def test_a_record_without_an_id_hides_no_reference(adopt, report, gamedata):
    adopt([{"hp": 1, "name": "rat"}, {"id": "rat", "hp": 5}, BAT | {"drop": "rat"}])
    assert gamedata("edit", "remove", "mobs[rat]").code == 1
    set_value("data/a.json", "/2/drop", "nonsense")
    assert report("ci").rules == ["unknown-id"]


@pytest.mark.parametrize("record", [{"hp": 1}, {"id": None, "hp": 1}, {"id": 1.5, "hp": 1}])
def test_a_record_without_an_id_may_not_change_unseen_by_the_rules(adopt, report, record):
    adopt([record, BAT])
    set_value("data/a.json", "/1/hp", 6)
    assert report("ci").code == 0
    set_value("data/a.json", "/0/hp", 9999)
    assert report("ci").rules == ["check-lost"]


@pytest.mark.parametrize(
    ("file", "old", "new", "rules"),
    [
        ("b", "\n", "\n\n    ", []),
        ("b", '"bat"', '"nonsense"', ["check-lost"]),
        ("a", '"id": "bat"', '"id": "owl"', ["check-lost"]),
        ("a", '"hp": 6', '"hp": 6, "drop": "rat"', []),
        ("a", '"hp": 6', '"hp": 6, "drop": "elk"', ["check-lost"]),
        ("a", '"hp": 6', '"hp": 6, "drop": "nonsense"', ["unknown-id"]),
    ],
)
def test_beside_a_file_that_cannot_be_read(adopt, report, file, old, new, rules):
    write("data", {"b.json": '[{"id": "elk", "hp": .5},\n {"id": "rat", "hp": 5, "drop": "bat"}]'})
    adopt([BAT | {"drop": "rat"}, {"id": "cat", "hp": 6}])
    replace(f"data/{file}.json", old, new)
    assert report("ci").rules == rules


@pytest.mark.parametrize(
    ("lookup", "rules"),
    [
        ('game.target(mob["drop"])', ["too-tough"]),
        ('game.entry("mobs", mob["drop"].value)', ["too-tough"]),
        ('game.entry("mobs", "elk")', ["check-lost"]),
    ],
)
def test_a_rule_may_look_for_an_entry_of_a_file_that_cannot_be_read(adopt, report, lookup, rules):
    rule = '@gate(stage="main", bound="max")\ndef too_tough(game):\n    for mob in game.entries("mobs"):\n'
    rule += f'        yield Measurement(mob, {lookup}["hp"], limit=500)'
    write("data", {"b.json": '[{"id": "elk", "hp": .5}]'})
    adopt([BAT | {"drop": "elk"}, {"id": "rat", "hp": 5, "drop": "rat"}], rules=rule)
    assert report("ci").code == 0
    set_value("data/a.json", "/1/hp", 999)
    assert report("ci").rules == rules


def test_a_rule_that_cannot_run_at_all_stops_every_change(adopt, report):
    rule = '@rule(stage="main")\ndef boss(game):\n    if game.entry("mobs", "rat")["hp"].value < 0:\n        yield'
    adopt([{"id": "rat", "hp": "lots"}, BAT], rules=rule)
    assert report("ci").code == 0
    set_value("data/a.json", "/1/hp", 6)
    assert report("ci").rules == ["check-lost"]


def test_a_snapshot_of_format_2_still_says_that_a_rule_cannot_run(adopt, report):
    rule = '@rule(stage="main")\ndef boss(game):\n    if game["b.json"][0]["hp"].value < 0:\n        yield'
    write("data", {"b.json": [{"id": "elk", "like": "moose"}]})
    adopt([BAT], PARENTS + 'external = ["*"]', rule)
    stored = json.loads(Path("snapshots/warnings.json").read_bytes())
    assert (stored["format"], stored["notChecked"], report("ci").code) == (2, [{"rule": "boss", "reason": "old"}], 0)


def test_rules_see_what_a_child_of_an_outside_parent_says_itself(adopt, report):
    adopt([{"id": "rat", "like": "vermin"}, {"id": "elk", "like": "beast", "hp": 5}], PARENTS + 'external = ["*"]')
    set_value("data/a.json", "/1/hp", 999)
    assert report("ci").places == ["too-tough data/a.json#/1/hp"]


def test_a_rule_concludes_nothing_from_a_key_that_an_outside_parent_may_give(adopt, report):
    rule = '@rule(stage="main")\ndef unnamed(game):\n    for mob in game.entries("mobs"):\n'
    rule += '        if "name" not in mob.value:\n            yield Problem(mob, "it has no name")'
    adopt([{"id": "rat", "like": "vermin"}], PARENTS + 'external = ["*"]', rule)
    assert report().rules == [] and spawn("gamedata-boot", "data", "--contract", "schemas").code == 0


@pytest.mark.parametrize(
    ("mob", "rules"),
    [
        ({"hp": 5, "drop": "Bat"}, ["likely-typo"]),
        ({"hp": 5, "drop": "plan"}, ["unknown-id"]),
        ({"like": "vermni"}, ["likely-typo"]),
        ({"hp": 5, "drop": "cat"}, []),
        ({"hp": 5, "drop": "vermin2"}, []),
    ],
)
def test_external_covers_no_slip_of_the_datas_own_ids(adopt, report, mob, rules):
    adopt([BAT, {"id": "vermin", "hp": 5}, {"id": "plan", "template": True}], PARENTS + 'external = ["*"]')
    write("data", {"b.json": [{"id": "rat"} | mob]})
    assert report().rules == rules


@pytest.mark.parametrize("broken", ["data/a.json", "one/x.json"])
def test_a_mod_hides_no_error_in_what_it_patches(adopt, report, broken):
    write(".", {"one/x.json": [{"id": "bat", "hp": 6}], "two/x.json": [{"id": "bat", "hp": 7}]})
    adopt([BAT])
    replace("gamedata.toml", "\n", '\nmods = ["one", "two"]\n')
    set_value(broken, "/0/hp", "lots")
    assert f"wrong-type {broken}#/0/hp" in report().places
    assert spawn("gamedata-boot", "data", "--contract", "schemas", "--mod", "one", "--mod", "two").code == 0


def test_a_mod_hides_no_missing_asset(gamedata):
    schema = rows(id=id_of("mobs"), icon={"type": "string", "x-path": {"root": "art"}})
    write("schemas", {"s.json": schema, "contract.toml": contract_toml({"*.json": "s.json"}, "[mods]")})
    write("data", {"a.json": [{"id": "rat", "icon": "rat.png"}], "art/bat.png": "x"})
    write("mod", {"b.json": [{"id": "elk", "icon": "rat.png"}], "art/rat.png": "x"})
    result = gamedata("check", "data", "--contract", "schemas", "--mod", "mod", "--format", "json")
    assert result.places == ["missing-asset data/a.json#/0/icon"]


def test_nor_one_of_an_earlier_mod(report):
    write_game({"*.json": rows(id=id_of("mobs"), icon={"type": "string", "x-path": {"root": "art"}})}, PARENTS)
    replace("gamedata.toml", "\n", '\nmods = ["one", "two"]\n')
    write("data", {"a.json": [{"id": "rat", "icon": "rat.png"}], "art/rat.png": "x"})
    write("one", {"b.json": [{"id": "elk", "icon": "elk.png"}, {"id": "owl", "icon": "owl.png"}], "art/owl.png": "x"})
    write("two", {"c.json": [{"id": "elk", "icon": "elk.png"}], "art/elk.png": "x"})
    assert report().places == ["missing-asset one/b.json#/0/icon"]


@pytest.mark.parametrize(
    "reading",
    [
        '"hp" in mob',
        'mob.get("hp")',
        'mob.value.get("hp", 5)',
        'game["a.json"].value[0].get("hp")',
        "mob.get(HP)",
        "HP in mob",
    ],
)
def test_a_rule_may_not_ask_for_a_key_that_cannot_be_there(gamedata, reading):
    def check(key):
        schema = rows(id=id_of("mobs"), **{key: {"type": "integer"}})
        schema["items"]["additionalProperties"] = False
        rule = 'HP = "hp"\n@rule(stage="main")\ndef tough(game):\n    for mob in game.entries("mobs"):\n'
        rule += f"        {reading}\n    yield from ()"
        write_game({"a.json": schema}, rules=rule)
        write("data", {"a.json": [{"id": "rat"}]})
        return gamedata("check")

    assert check("hp").code == 0
    renamed = check("health")
    assert renamed.code == 2 and "`tough`: it asks `[rat]` for `hp`" in renamed.err


@pytest.mark.parametrize("reading", ['mob.get("hp")', '[mob.value.get(key) for key in ("id", "hp")]'])
def test_a_rule_may_not_ask_an_open_object_for_a_former_key(gamedata, reading):
    rule = f'@rule(stage="main")\ndef tough(game):\n    mob = game["a.json"][0]\n    {reading}\n    yield from ()'
    write_game({"a.json": rows(id=id_of("mobs"), health={"type": "integer", "x-was": "hp"})}, rules=rule)
    write("data", {"a.json": [{"id": "rat", "health": 5}]})
    result = gamedata("check")
    assert result.code == 2 and "`tough`: it asks `[rat]` for `hp`" in result.err


def test_a_watched_rule_sees_all_of_a_long_list(report):
    rule = """
@rule(stage="main")
def tough(game):
    mobs = game["a.json"]
    assert len(mobs) == len(mobs.value) == 600 and mobs[-1]["hp"].value == mobs.value[599]["hp"] == 599
    yield from (Problem(mob["hp"], "too tough") for mob in mobs if mob.value.get("hp") in (499, 500, 599))
"""
    write_game({"a.json": rows(hp={"type": "integer"})}, rules=rule)
    write("data", {"a.json": [{"hp": hp} for hp in range(600)]})
    assert report().labels == [f"tough a.json#/{at}/hp" for at in (499, 500, 599)]


def test_one_finding_is_accepted_alone_and_each_suggests_its_own(repository, gamedata, report):
    set_value("data/combat.json", "/dashDuration", 180)
    replace("data/enemies.json", '"maxHp": 30', '"maxHp": 55')
    said = gamedata("ci").out
    assert "--only dashDuration --reason" in said and "--update-snapshot" not in said
    assert gamedata("accept", "--only", "enemies[rushr]", "--reason", "a slip").code == 2
    assert gamedata("accept", "--only", "enemies[rusher]", "--reason", "a tougher start").code == 1
    assert report("ci").places == [
        "unusual-value data/combat.json#/dashDuration",
        "warning-added data/combat.json#/dashDuration",
    ]


# Each takes the game's entries and one of them, and spoils that in a way which has to be excused.
OLD_ERRORS = {
    "long name": lambda mobs, mob: mob.update(name="Far too long"),
    "hp as text": lambda mobs, mob: mob.update(hp="lots"),
    "no hp": lambda mobs, mob: mob.pop("hp", None),
    "dangling drop": lambda mobs, mob: mob.update(drop="mob_gone"),
    "dangling parent": lambda mobs, mob: mob.update(like="nobody"),
    "bad odds": lambda mobs, mob: mob.update(odds=["5", 5]),
    "no id": lambda mobs, mob: mobs.append({"hp": 1}),
    "same id": lambda mobs, mob: mobs.append({"id": mob["id"], "hp": 50}),
}
MISTAKES = {
    "too tough": {"hp": 9999},
    "too weak": {"hp": 1},
    "wrong type": {"name": 7},
    "slip": {"drop": "mob_Aa"},
    "wrong sum": {"odds": [5, 6]},
}


@pytest.mark.parametrize("seed", [*range(40), 134])
def test_a_mistake_that_fails_without_exemptions_fails_with_them(gamedata, monkeypatch, tmp_path, seed):
    chance = random.Random(seed)
    ids = [f"mob_{letter * 2}" for letter in "abcdef"]
    clean = [{"id": id, "hp": 50, "drop": chance.choice(ids), "odds": [5, 5]} for id in ids[:4]]
    clean += [{"id": id, "like": chance.choice(ids[:4])} for id in ids[4:]]
    spoilt = copy.deepcopy(clean)
    for name in chance.sample(sorted(OLD_ERRORS), chance.randint(0, 3)):
        OLD_ERRORS[name](spoilt, chance.choice(spoilt[:6]))
    has_broken_file, is_mods_only = chance.random() < 0.3, chance.random() < 0.4
    outside = chance.choice(
        ["", 'external = ["mob_A*", "mob_a*", "mob_b*"]', f'known = ["{chance.choice(ids)}", "built_in"]']
    )
    patched = chance.randrange(len(ids))

    def start(folder, mobs, is_excused):
        (tmp_path / folder).mkdir()
        monkeypatch.chdir(tmp_path / folder)
        write_game({"*.json": MOBS}, PARENTS + (outside if is_excused else ""), RULES)
        only = "mods-only = true\n" if is_excused and is_mods_only else ""
        replace("gamedata.toml", "\n", f'\nmods = ["dlc"]\n{only}')
        write(".", {"data/a.json": mobs, "dlc/x.json": [{"id": ids[patched], "name": "Modded"}]})
        if is_excused and has_broken_file:
            write("data", {"b.json": f'[{{"id": "elk", "hp": .5, "drop": "{ids[0]}"}}]'})
        assert gamedata("accept", "--errors", "--reason", "old").code == 0
        git("init", "--quiet", "--initial-branch", "main")
        commit()

    def fails(folder, file, index, change):
        monkeypatch.chdir(tmp_path / folder)
        shutil.copy(file, "before")
        mobs = json.loads(Path(file).read_bytes())
        if change is None:
            del mobs[index]
        else:
            mobs[index] |= change
        write(".", {file: mobs})
        verdict = gamedata("ci", *(("--base", "main") if change is None else ()))
        shutil.move("before", file)
        assert verdict.code in (0, 1) or "not a reference with a target" in verdict.err
        return verdict.code != 0

    start("plain", clean, is_excused=False)
    start("excused", spoilt, is_excused=True)
    assert not fails("excused", "dlc/x.json", 0, {})
    for change in [*MISTAKES.values(), None]:
        is_in_mod = is_mods_only or chance.random() < 0.3  # what the game itself does is not a modder's mistake
        place = ("dlc/x.json", 0) if is_in_mod else ("data/a.json", chance.randrange(len(ids)))
        if change is None and not any(ids[place[1]] in (mob.get("drop"), mob.get("like")) for mob in spoilt):
            continue  # an old error may have taken the place of the only reference to it
        assert fails("excused", *place, change) or not fails("plain", *place, change), (place, change)
