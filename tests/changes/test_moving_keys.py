"""`x-was`, `edit rename` of a key, and `default` in `--fix`."""

import json
import subprocess
from pathlib import Path

import pytest
from helpers import commit, git, id_of, record, ref, replace, set_value, write, write_game
from workbooks import change

INTEGER = {"type": "integer"}
SECONDS = {"type": "number", "x-was": {"key": "ms", "times": 0.001}}


def mobs(settings="", rules="", **keys):
    write_game({"a.json": {"type": "array", "items": record(id=id_of("mobs"), **keys)}}, settings, rules)


def rat(**keys):
    write("data", {"a.json": [{"id": "rat", **keys}]})


def loaded(path="data/a.json"):
    return json.loads(Path(path).read_text())


def rules_of(result):
    return [finding["rule"] for finding in json.loads(result.out)["findings"]]


def release(gamedata):
    git("init", "--quiet", "--initial-branch", "main")
    assert gamedata("ci", "--update-snapshot").code == 0
    commit()


@pytest.mark.parametrize(
    ("was", "old", "new"),
    [
        ("ms", "6.50", "6.50"),
        ({"key": "ms", "times": 0.001}, "1100", "1.1"),
        ({"key": "ms", "times": 100}, "0.07", "7"),
        ([{"key": "ticks", "times": 0.02}, {"key": "ms", "times": 0.05}], "300", "0.3"),
    ],
)
def test_a_former_key_is_one_error_with_an_exact_fix(gamedata, report, was, old, new):
    mobs(secs={"type": "number", "x-was": was, "default": 1})
    write("data", {"a.json": f'[{{"ms": {old}, "id": "rat"}}]'})
    assert rules_of(report()) == ["renamed-key"]
    assert gamedata("check", "--fix").code == 0
    assert Path("data/a.json").read_text() == f'[{{"secs": {new}, "id": "rat"}}]'


@pytest.mark.parametrize("keys", [{"ms": 5, "secs": 1}, {"ms": "5"}])
def test_what_a_person_must_decide_is_not_fixed(gamedata, report, keys):
    mobs(secs=SECONDS)
    rat(**keys)
    assert gamedata("check", "--fix").code == 1 and loaded() == [{"id": "rat", **keys}]
    assert rules_of(report()) == ["renamed-key"]


def test_a_former_key_inside_another_is_fixed_even_in_open_objects(gamedata):
    write_game({"a.json": {"properties": {"rest": {"x-was": "nap", "properties": {"secs": SECONDS}}}}})
    write("data", {"a.json": {"nap": {"ms": 500}}})
    assert gamedata("check", "--fix").code == 0 and loaded() == {"rest": {"secs": 0.5}}


def test_a_former_key_in_a_mods_patch_is_fixed(gamedata, report):
    mobs('[mods]\nsame-id = "merge"', secs=SECONDS)
    rat(secs=1)
    write("mod", {"a.json": [{"id": "rat", "ms": 2500}]})
    assert rules_of(report("check --mod mod")) == ["renamed-key"]
    assert gamedata("check", "--mod", "mod", "--fix").code == 0
    assert loaded("mod/a.json") == [{"id": "rat", "secs": 2.5}]


def test_a_former_key_cannot_still_be_a_key(gamedata):
    mobs(secs=SECONDS, ms=INTEGER)
    rat(secs=1, ms=1)
    result = gamedata("check")
    assert result.code == 2 and "still a key" in result.err


def test_a_default_is_written_unless_a_stray_key_may_hold_the_value(gamedata):
    mobs(armor=INTEGER | {"default": 0})
    write("data", {"a.json": [{"id": "rat"}, {"id": "bat", "defence": 3}]})
    gamedata("check", "--fix")
    assert loaded() == [{"id": "rat", "armor": 0}, {"id": "bat", "defence": 3}]


def test_the_save_gate_follows_a_value_whose_new_key_is_not_stored(gamedata, report):
    mobs(ms=INTEGER | {"x-stored": "grows"})
    rat(ms=600)
    release(gamedata)
    mobs(secs=SECONDS)
    rat(secs=0.6)
    assert gamedata("ci", "--base", "main").code == 0
    rat(secs=0.3)
    assert rules_of(report("ci --base main")) == ["stored-value-changed"]
    assert [(one["old"], one["new"]) for one in json.loads(report("diff main").out)["changes"]] == [(0.6, 0.3)]


def test_a_branch_from_before_is_merged_in_todays_unit(gamedata):
    mobs(ms=INTEGER)
    rat(ms=600)
    release(gamedata)
    git("checkout", "-b", "theirs")
    rat(ms=900)
    commit()
    git("checkout", "main")
    mobs(secs=SECONDS)
    rat(secs=0.6)
    commit()
    with pytest.raises(subprocess.CalledProcessError):
        git("merge", "theirs")
    assert gamedata("merge").code == 0 and loaded() == [{"id": "rat", "secs": 0.9}]


def test_a_workbook_from_before_is_imported_twice_in_todays_unit(gamedata, sheet):
    mobs(ms=INTEGER, naps={"type": "array", "items": record(name={"type": "string"}, ms=INTEGER)})
    rat(ms=600, naps=[{"name": "noon", "ms": 100}])
    assert sheet("export").code == 0
    mobs(secs=SECONDS, rests={"type": "array", "x-was": "naps", "items": record(name={"type": "string"}, secs=SECONDS)})
    assert gamedata("check", "--fix").code == 0
    for ms in (1100, 2500):
        change("mobs", "rat", {"ms": ms})
        change("mobs.naps", 2, {"ms": ms + 100})
        assert sheet("import").code == 2
        result = sheet("import --changed-contract")
        assert result.code == 0, result.err
        assert loaded() == [{"id": "rat", "secs": ms / 1000, "rests": [{"name": "noon", "secs": (ms + 100) / 1000}]}]


def test_cases_from_before_still_hold(gamedata):
    mobs(secs=SECONDS | {"maximum": 2})
    rat(secs=1)
    cases = [
        {"name": name, "edits": [{"file": "a.json", "set": "/0/ms", "to": ms}], "expect": expect}
        for name, ms, expect in (("short", 1500, []), ("long", 2500, ["out-of-range a.json#/0/ms"]))
    ]
    write("schemas", {"cases.json": cases})
    result = gamedata("test")
    assert result.code == 0, result.out + result.err


def test_a_key_is_renamed_twice(gamedata):
    mobs(hp=INTEGER)
    rat(hp=5)
    write("mine", {"a.json": [{"id": "rat", "hp": 7}]})
    assert gamedata("edit", "rename", "mobs[*].hp", "health").code == 0
    assert gamedata("edit", "rename", "mobs[*].health", "life").code == 0
    assert loaded() == [{"id": "rat", "life": 5}]
    assert loaded("schemas/0.json")["items"] == record(id=id_of("mobs"), life=INTEGER | {"x-was": ["health", "hp"]})
    assert gamedata("check", "--overrides", "mine", "--fix").code == 0
    assert loaded("mine/a.json") == [{"id": "rat", "life": 7}]


def test_a_rename_of_the_id_key_changes_nothing_in_the_diff(gamedata, report):
    mobs('saved-tables = ["mobs"]', eats=ref("mobs"), hp=INTEGER | {"x-stored": "grows"})
    rat(eats="rat", hp=5)
    release(gamedata)
    assert gamedata("edit", "rename", "mobs[*].id", "name").code == 0
    assert gamedata("ci", "--base", "main").code == 0
    assert json.loads(report("diff main").out)["changes"] == []
    set_value("data/a.json", "/0/hp", 1)
    assert rules_of(report("ci --base main")) == ["stored-value-changed"]
    write("data", {"a.json": [{"name": "bat", "eats": "bat", "hp": 5}]})
    assert len(rules_of(report("ci --base main"))) == 1


def test_a_rename_reaches_conditions_and_relations(gamedata):
    item = record(id=id_of("mobs"), low=INTEGER, high=INTEGER) | {"x-order": [["low", "high"]]}
    item |= {"if": {"properties": {"low": {"const": 0}}}, "then": {"properties": {"high": {"const": 0}}}}
    write_game({"a.json": {"type": "array", "items": item, "x-unique": "low"}})
    rat(low=1, high=2)
    assert gamedata("edit", "rename", "mobs[*].low", "least").code == 0
    replace("schemas/0.json", '"x-was": "low"', '"x-was": "former"')
    assert '"low"' not in Path("schemas/0.json").read_text() and gamedata("check").code == 0


@pytest.mark.parametrize("name", ["id", "hp", ""])
def test_a_rename_to_a_taken_name_is_refused(gamedata, name):
    mobs(hp=INTEGER)
    rat(hp=5)
    assert gamedata("edit", "rename", "mobs[*].hp", name).code == 1 and loaded() == [{"id": "rat", "hp": 5}]


def test_the_key_that_chooses_a_branch_is_renamed(gamedata, report):
    write_game(
        {
            "a.json": {
                "type": "array",
                "items": {
                    "oneOf": [
                        record(id=id_of("mobs"), kind={"const": "walks"}, legs=INTEGER),
                        record(id=id_of("mobs"), kind={"const": "flies"}, wings=INTEGER),
                    ]
                },
            }
        }
    )
    rat(kind="walks", legs=4)
    write("mine", {"a.json": [{"id": "rat", "kind": "flies", "wings": 2}]})
    assert gamedata("edit", "rename", "mobs[*].kind", "gait").code == 0
    assert loaded() == [{"id": "rat", "gait": "walks", "legs": 4}]
    assert rules_of(report("check --overrides mine")) == ["renamed-key"]


def test_an_inherited_value_is_converted_once(gamedata, report):
    mobs('[tables.mobs]\ninherit = "like"', secs=SECONDS)
    write("data", {"a.json": [{"id": "rat", "ms": 500}, {"id": "bat", "like": "rat"}]})
    assert rules_of(report()) == ["renamed-key"]
    assert gamedata("check", "--fix").code == 0
    assert loaded() == [{"id": "rat", "secs": 0.5}, {"id": "bat", "like": "rat"}]


def test_a_child_inherits_the_default_that_its_parent_gets(gamedata):
    mobs('[tables.mobs]\ninherit = "like"', armor=INTEGER | {"default": 0})
    write("data", {"a.json": [{"id": "rat"}, {"id": "bat", "like": "rat"}]})
    assert gamedata("check", "--fix").code == 0
    assert loaded() == [{"id": "rat", "armor": 0}, {"id": "bat", "like": "rat"}]


def test_the_save_gate_does_not_take_another_value_for_a_stored_one(gamedata, report):
    mobs(ms=INTEGER | {"x-stored": True}, secs=INTEGER, hp=INTEGER)
    rat(ms=500, secs=9, hp=1)
    release(gamedata)
    mobs(secs=SECONDS, health=INTEGER | {"x-was": "hp"})
    rat(secs=9, health=1)
    assert rules_of(report("ci --base main")) == ["stored-value-changed"]


def test_a_default_is_not_written_beside_a_stray_key_of_an_open_object(gamedata):
    item = {"x-open": True, "required": ["secs"], "properties": {"secs": SECONDS | {"default": 1}}}
    write_game({"a.json": {"type": "array", "items": item}})
    write("data", {"a.json": [{}, {"ms": 500}, {"delay": 7}]})
    assert gamedata("check", "--fix").code == 1
    assert loaded() == [{"secs": 1}, {"secs": 0.5}, {"delay": 7}]


def test_an_error_that_was_there_does_not_stop_a_rename(gamedata):
    mobs(hp=INTEGER | {"maximum": 3})
    rat(hp=5)
    accept = ("accept", "--errors", "--reason", "shipped")
    assert gamedata(*accept).code == 0
    assert gamedata("edit", "rename", "mobs[*].hp", "health").code == 0
    assert loaded() == [{"id": "rat", "health": 5}]
    assert gamedata("check").code == 0
    assert gamedata(*accept).code == 0 and gamedata("ci").code == 0


def test_a_default_is_told_as_one_fix(gamedata):
    mobs(armor=INTEGER | {"default": 0})
    rat()
    said = gamedata("check", "--fix").err
    assert 'added `"armor": 0`' in said and "Made 1 fix " in said


@pytest.mark.parametrize("is_nested", [False, True])
def test_a_child_is_not_converted_by_a_branch_that_it_is_not_in(gamedata, is_nested):
    def branch(**keys):
        return {"properties": {"rest": {"properties": keys}} if is_nested else keys}

    def resting(ms):
        return {"rest": {"ms": ms}} if is_nested else {"ms": ms}

    item = {"properties": {"id": id_of("mobs"), "kind": {}}, "if": {"properties": {"kind": {"const": "new"}}}}
    item |= {"then": branch(secs=SECONDS), "else": branch(ms=INTEGER)}
    write_game({"a.json": {"type": "array", "items": item}}, '[tables.mobs]\ninherit = "like"')
    write("data", {"a.json": [{"id": "rat", "kind": "old", **resting(5)}, {"id": "bat", "like": "rat", **resting(7)}]})
    assert gamedata("edit", "rename", "mobs[*].id", "name").code == 0
    assert loaded()[1] == {"name": "bat", "like": "rat", **resting(7)}


def branched_mobs(**then):
    item = {"properties": {"id": id_of("mobs"), "kind": {}}, "if": {"properties": {"kind": {"const": "new"}}}}
    item |= {"then": {"properties": then}, "else": {"properties": {"ms": INTEGER}}}
    write_game(
        {"*.json": {"type": "array", "items": item}}, '[mods]\nsame-id = "merge"\n[tables.mobs]\ninherit = "like"'
    )


def test_older_data_is_converted_by_the_branch_that_it_inherits(gamedata):
    branched_mobs(ms=INTEGER)
    parents = [{"id": "rat", "kind": "new"}, {"id": "elk", "kind": "old"}]
    write("data", {"a.json": [{"id": "bat", "like": "rat", "ms": 7}, {"id": "ox", "like": "elk", "ms": 7}]})
    write("data", {"b.json": parents})
    git("init", "--quiet", "--initial-branch", "main")
    commit()
    branched_mobs(secs=SECONDS)
    assert gamedata("check", "--fix").code == 0
    assert loaded() == [{"id": "bat", "like": "rat", "secs": 0.007}, {"id": "ox", "like": "elk", "ms": 7}]
    assert "bat" not in gamedata("diff", "main").out


@pytest.mark.parametrize("heir", [{"id": "bat", "like": "rat"}, {"id": "rat"}])
def test_a_key_that_is_right_where_it_stands_is_not_converted_for_an_heir(gamedata, heir):
    branched_mobs(secs=SECONDS)
    rat(kind="old", ms=5)
    write("mod", {"a.json": [heir | {"kind": "new"}]})
    assert gamedata("check", "--fix", "--mod", "mod").code == 1
    assert loaded() == [{"id": "rat", "kind": "old", "ms": 5}]


@pytest.mark.parametrize("heir", [{"id": "bat", "like": "rat"}, {"id": "rat"}])
def test_a_former_key_that_a_patch_or_a_child_removes_is_renamed(gamedata, report, heir):
    branched_mobs(secs=SECONDS)
    rat(kind="new", secs=5)
    write("mod", {"a.json": [heir | {"ms": None}]})
    assert report("check --mod mod").places == ["renamed-key mod/a.json#/0/ms"]
    assert gamedata("check", "--fix", "--mod", "mod", "--mods-only").code == 0
    assert json.loads(Path("mod/a.json").read_text()) == [heir | {"secs": None}]


def rename(gamedata, old="hp", new="health"):
    result = gamedata("edit", "rename", f"mobs[*].{old}", new)
    assert result.code == 0, result.out + result.err


def test_a_key_is_renamed_back_unless_its_unit_changed(gamedata):
    mobs(hp=INTEGER, secs=SECONDS)
    rat(hp=5, secs=1)
    rename(gamedata, "hp", "helth")
    rename(gamedata, "helth", "hp")
    assert loaded() == [{"id": "rat", "hp": 5, "secs": 1}]
    assert loaded("schemas/0.json")["items"]["properties"]["hp"]["x-was"] == "helth"
    assert gamedata("edit", "rename", "mobs[*].secs", "ms").code == 1


def test_a_workbook_needs_no_option_after_a_rename_alone(gamedata, sheet):
    mobs(hp=INTEGER, ink={"type": "string"})
    rat(hp=5, ink="red")
    assert sheet("export").code == 0
    rename(gamedata, "hp", "life")
    change("mobs", "rat", {"hp": 7})
    assert sheet("import").code == 0 and loaded() == [{"id": "rat", "life": 7, "ink": "red"}]
    replace("schemas/0.json", '"integer"', '"number"')
    assert sheet("import").code == 2


def test_a_rename_rewrites_the_cases(gamedata):
    def cases(key):
        bat, wrong = {"id": "bat", key: 10}, f"out-of-range a.json#/0/{key}"
        return [
            {"name": name, "edits": [{"file": "a.json", **edit}], **rest}
            for name, edit, rest in (
                ("set", {"set": f"/0/{key}", "to": 10}, {"expect": [wrong], "subject": f"[rat].{key}"}),
                ("add", {"set": "/-", "to": bat}, {"expect": [wrong.replace("0", "1")]}),
                ("write", {"write": json.dumps([bat])}, {"expect": [wrong]}),
                ("replace", {"replace": f'"{key}": 5', "with": f'"{key}": 10'}, {"expect": [wrong]}),
                ("remove", {"remove": f"/0/{key}"}, {"expect": ["missing-key a.json#/0"], "says": [key]}),
            )
        ]

    mobs(hp=INTEGER | {"maximum": 9})
    rat(hp=5)
    write("schemas", {"cases.json": cases("hp"), "cases/data/a.json": loaded()})
    rename(gamedata)
    assert loaded("schemas/cases.json") == cases("health") and loaded("schemas/cases/data/a.json") == loaded()
    assert gamedata("test").code == 0


READS_SIZE = """
@rule(stage="main")
def huge(game):
    '''Too large.'''
    for mob in game["a.json"]:
        if mob["size"].value > 9:
            yield Problem(mob["size"], "too large")
"""


@pytest.mark.parametrize("is_changed", [False, True])
def test_what_the_snapshot_accepts_follows_a_rename(gamedata, report, is_changed):
    mobs(rules=READS_SIZE, hp=INTEGER | {"maximum": 99, "x-usual": [1, 9]}, size=INTEGER)
    rows = [{"hp": 100, "size": 1}, {"hp": 50, "size": 1}, {"size": 1}, {"hp": 1, "size": "big"}, {"hp": [], "size": 1}]
    write("data", {"a.json": [{"id": f"m{at}", **row} for at, row in enumerate(rows)]})
    assert gamedata("accept", "--errors", "--reason", "old").code == 0
    if is_changed:
        replace("data/a.json", '"hp": 1,', '"hp": 2,')
    before = rules_of(report("ci"))
    rename(gamedata)
    assert rules_of(report("ci")) == before and ("check-lost" in before) == is_changed
    assert gamedata("ci").code == is_changed


def test_an_accepted_change_follows_a_rename_and_clears_no_more(gamedata):
    mobs(hp=INTEGER | {"x-stored": "grows"})
    rat(hp=6)
    release(gamedata)
    rat(hp=5)
    assert gamedata("accept", "--base", "main", "--reason", "safe").code == 0
    rename(gamedata)
    assert gamedata("ci", "--base", "main").code == 0
    rat(health=4)
    assert gamedata("ci", "--base", "main").code == 1


def test_a_copy_cannot_be_given_two_ids(gamedata):
    mobs()
    rat()
    assert gamedata("edit", "copy", "mobs[rat]", "a", "--set", "id=b").code == 2 and len(loaded()) == 1
    assert gamedata("edit", "copy", "mobs[rat]", "a", "--set", "id=a").code == 0


def test_known_errors_of_parents_and_mods_follow_a_rename(gamedata):
    settings = '[mods]\nsame-id = "merge"\n[tables.mobs]\ninherit = "parent"'
    fields = record(id=id_of("mobs"), hp=INTEGER | {"maximum": 9})
    fields["properties"]["parent"] = {"type": "string"}
    write_game({"a.json": {"type": "array", "items": fields}}, settings)
    write("data", {"a.json": [{"id": "rat", "hp": 10}, {"id": "pup", "parent": "rat"}, {"id": "bat", "hp": 1}]})
    write("mod", {"a.json": [{"id": "bat", "hp": 11}, {"id": "elf", "hp": 12}]})
    assert gamedata("accept", "--errors", "--reason", "old", "--mod", "mod").code == 0
    assert gamedata("ci", "--mod", "mod").code == 0
    assert gamedata("edit", "rename", "mobs[*].hp", "health", "--mod", "mod").code == 0
    assert gamedata("ci", "--mod", "mod").code == 0


@pytest.mark.parametrize("has_two_conflicts", [False, True])
@pytest.mark.parametrize(
    ("path", "heir"), [("data/a.json", {"id": "bat", "like": "rat"}), ("mod/b.json", {"id": "rat"})]
)
def test_a_merge_converts_by_the_branch_that_comes_from_another_file(gamedata, path, heir, has_two_conflicts):
    def version(keys, added=None):
        parents = [{"id": "rat", "kind": "new"}, {"id": "elk", "kind": "old"}]
        parents += [{"id": added, "kind": "old"}] if added and has_two_conflicts else []
        write(".", {"data/b.json": parents, path: [heir | keys, ox], "mod/readme.txt": ""})
        commit()

    ox = {"id": "ox", "like": "elk", "ms": 7}
    git("init", "--quiet", "--initial-branch", "main")
    branched_mobs(ms=INTEGER)
    version({"ms": 600})
    git("checkout", "-b", "theirs")
    version({"ms": 900}, added="gnu")
    git("checkout", "main")
    branched_mobs(secs=SECONDS)
    version({"secs": 0.6}, added="yak")
    with pytest.raises(subprocess.CalledProcessError):
        git("merge", "theirs")
    result = gamedata("merge", "--mod", "mod")
    assert (result.code, loaded(path)) == (0, [heir | {"secs": 0.9}, ox]), result.out


@pytest.mark.parametrize(
    ("holder", "key"),
    [
        ('KEY = "hp"', "KEY"),
        ('KEYS = ["hp"]', "KEYS[0]"),
        ('LIMITS = {"hp": 9}', "next(iter(LIMITS))"),
        ('class Keys:\n    HP = "hp"', "Keys.HP"),
        ('import enum\nclass Keys(enum.Enum):\n    HP = "hp"', "Keys.HP.value"),
        ('class Limit:\n    def __init__(self, key): self.key = key\nLIMIT = Limit("hp")', "LIMIT.key"),
        ('def key(name="hp"): return name', "key()"),
        ('key = (lambda name: lambda: name)("hp")', "key()"),
        ('import functools\n@functools.cache\ndef key(): return "hp"', "key()"),
        ('import re\nmatch, KEY = re.compile(".+").match, "hp"', "match(KEY)[0]"),
    ],
)
def test_a_rename_names_a_rule_that_holds_the_key_in_a_variable(gamedata, holder, key):
    weak = READS_SIZE.replace("huge", "weak").replace('"size"', key)
    mobs(rules=holder + weak + READS_SIZE, hp=INTEGER, size=INTEGER)
    rat(hp=5, size=1)
    said = gamedata("edit", "rename", "mobs[*].hp", "health").err
    assert "The rule `weak` still mentions `hp`" in said and "huge" not in said


def test_a_file_that_both_sides_added_is_merged_in_todays_unit(gamedata):
    branched_mobs(secs=SECONDS)
    rat(kind="new")
    release(gamedata)
    git("checkout", "-b", "theirs")
    write("data", {"b.json": [{"id": "bat", "like": "rat", "ms": 500}]})
    commit()
    git("checkout", "main")
    write("data", {"b.json": [{"id": "ox", "like": "rat", "secs": 2}]})
    commit()
    with pytest.raises(subprocess.CalledProcessError):
        git("merge", "theirs")
    assert gamedata("merge").code == 0 and [mob["secs"] for mob in loaded("data/b.json")] == [2, 0.5]


@pytest.mark.parametrize(
    "wrong",
    [
        {"x-order": [["hp", "top"]]},
        {"dependentRequired": {"hp": ["mass"]}},
        {"dependentRequired": {"top": ["hp", "mass"]}},
        {"maxProperties": 1},
        {"not": {"required": ["hp"]}},
        {"anyOf": [{"required": ["hp", "mass"]}, {"required": ["hp", "size"]}]},
    ],
)
def test_no_kind_of_error_that_was_there_stops_a_keys_rename(gamedata, wrong):
    write_game({"a.json": {"items": {"properties": {"id": id_of("mobs"), "hp": INTEGER, "top": INTEGER}} | wrong}})
    rat(hp=5, top=1)
    assert gamedata("check").code == 1
    rename(gamedata)


def test_a_key_of_the_bundled_contract_cannot_be_renamed(gamedata, data):
    result = gamedata("edit", "rename", "enemies[*].maxHp", "health", "--data", str(data))
    assert result.code == 1 and "name your own with --contract" in result.err


def test_a_merge_reads_the_other_files_only_for_a_key_that_needs_them(gamedata, monkeypatch):
    mobs(secs=SECONDS, hp=INTEGER)
    rat(ms=600, hp=1)
    git("init", "--quiet", "--initial-branch", "main")
    commit()
    git("checkout", "-b", "theirs")
    rat(ms=900, hp=1)
    commit()
    git("checkout", "main")
    rat(secs=0.6, hp=2)
    commit()
    with pytest.raises(subprocess.CalledProcessError):
        git("merge", "theirs")
    monkeypatch.delattr("validator.features.merge.resolving.with_upgraded_files")
    assert gamedata("merge").code == 0 and loaded() == [{"id": "rat", "secs": 0.9, "hp": 2}]
