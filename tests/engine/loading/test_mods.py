import json
import os
import shutil
from pathlib import Path

import pytest
from composing import ABOUT, EXTENDING, MEASURE_HP, MOBS, RAT, game, healths, mod
from helpers import commit, fields, git, id_of, posix_only, rows, spawn, write, write_game
from hypothesis import given
from hypothesis import strategies as st

from validator.engine.model.values import descend, from_pointer


@pytest.mark.parametrize("file", ["all", "other"])
def test_a_patch_is_blamed_for_its_own_values_and_reaches_children(report, file):
    game(RAT, {"id": "pup", "like": "rat"}, rules=MEASURE_HP)
    mod("a", {"id": "rat", "hp": 50}, {"id": "cat", "hp": 9, "ally": "rat"}, file=file)
    assert healths(report("check --mod a")) == {"rat": 50, "pup": 50, "cat": 9}
    mod("a", {"id": "rat", "speed": 20}, file=file)
    [finding] = report("check --mod a").json["findings"]
    assert (finding["mod"], Path(finding["path"]), finding["pointer"]) == ("a", Path(f"a/mobs/{file}.json"), "/0/speed")


@pytest.mark.parametrize(
    ("same_id", "patch", "expected"),
    [
        ("replace", {"speed": 3}, ["missing-key a/mobs/all.json#/0"]),
        ("replace", {"like": "rat", "speed": 3}, []),
        ("error", {"hp": 3}, ["duplicate-id a/mobs/all.json#/0/id"]),
        ("error", {"like": "rat"}, []),
        ("merge", {"hp": None}, ["missing-key a/mobs/all.json#/0"]),
        ("merge", {"id": "yak", "like": "yak"}, ["unknown-id a/mobs/all.json#/0/like"]),
    ],
)
def test_an_id_that_is_defined_again(report, same_id, patch, expected):
    game(RAT, same_id=same_id)
    mod("a", {"id": "rat"} | patch)
    assert report("check --mod a").places == expected


def test_a_table_s_own_way_wins_and_a_mod_may_not_repeat_itself(report):
    game(RAT, same_id="error", table='same-id = "merge"')
    mod("a", {"id": "rat", "hp": 1}, {"id": "rat", "hp": 2})
    assert report("check --mod a").places == ["duplicate-id a/mobs/all.json#/1/id"]


def test_a_mod_adds_to_what_an_entry_has_from_its_parent(report):
    game(RAT, {"id": "pup", "like": "rat"}, same_id="replace", rules=EXTENDING + MEASURE_HP)
    mod("a", {"id": "pup", "like": "pup", "relative": {"hp": 2}, "extend": {"flags": ["flies"]}})
    mod("b", {"id": "pup", "like": "pup", "relative": {"hp": 3}, "extend": {"flags": ["swims"]}})
    result = report("check --mod a --mod b")
    assert (result.rules, healths(result)) == ([], {"rat": 5, "pup": 10})


def test_files_of_one_name_join_around_their_entries(report):
    schema = fields(rules=fields(cap={"maximum": 9}, floor={}) | {"required": ["floor"]}, mobs=MOBS | {"minItems": 1})
    write_game({"*.json": schema | {"required": ["mobs"]}}, '[mods]\nsame-id = "merge"', MEASURE_HP)
    write("data", {"a.json": {"rules": {"cap": 1, "floor": 0}, "mobs": [RAT]}})
    write("m", {"a.json": {"rules": {"cap": 2}, "mobs": [RAT | {"id": "cat"}]}, "b.json": {"mobs": [RAT | {"hp": 7}]}})
    assert healths(report("check --mod m")) == {"rat": 7, "cat": 5}
    write("m", {"a.json": {"rules": {"cap": 20}}})
    assert report("check --mod m").places == ["out-of-range m/a.json#/rules/cap"]


def test_no_entry_is_lost_to_a_file_of_the_same_name_and_another_form(report):
    write_game({"*.json": {"anyOf": [MOBS, MOBS["items"]]}}, "[mods]", MEASURE_HP)
    write(".", {"data/a.json": [RAT], "m/a.json": RAT | {"id": "cat"}, "n/a.json": RAT | {"id": "owl", "hp": 500}})
    result = report("check --mod m --mod n")
    assert len(result.json["gates"]) == 3 and result.places == ["too-tough n/a.json#/hp"]


def test_null_removes_an_entry_whose_id_is_a_key(report):
    write_game(
        {"a.json": {"propertyNames": id_of("t"), "additionalProperties": fields(to={"x-ref": "t"})}},
        'mods.same-id = "merge"',
    )
    write(".", {"data/a.json": {"x": {"to": "y"}, "y": {}}, "m/a.json": {"y": None}})
    assert report("check --mod m").places == ["unknown-id data/a.json#/x/to"]


def test_tags_add_up_over_packs(report):
    rules = """
@combine(table="tags")
def tags(earlier, later):
    return {"values": [*earlier["values"], *later["values"]]}
"""
    write_game(
        {"tags/*.json": fields(values={"maxItems": 3})},
        '[tables.tags]\npath = "tags/{name}.json"\n[mods]\nsame-id = "merge"',
        rules,
    )
    write(".", {f"{layer}/tags/logs.json": {"values": [layer]} for layer in ("data", "a", "b", "c")})
    assert report("check --mod a --mod b").rules == []
    assert report("check --mod a --mod b --mod c").rules == ["bad-count"]


@pytest.mark.parametrize(
    ("patches", "expected"),
    [
        ([({"hp": 7}, []), ({"hp": 8}, [])], ["mod-conflict b/mobs/all.json#/0/hp"]),
        ([({"hp": 7}, []), ({"hp": 8}, ["a"])], []),
        ([({"hp": 7}, []), ({"hp": 7.0}, [])], []),
        ([({"hp": 7}, []), ({}, ["a"]), ({"hp": 8}, ["b"])], []),
        ([({"hp": 7}, []), ({"hp": 8}, []), ({"hp": 9}, ["a", "b"])], []),
        ([({"hp": 7}, []), ({"hp": 8}, []), ({"hp": 9}, [])], ["mod-conflict c/mobs/all.json#/0/hp"]),
        ([({"stats": {"str": 1}}, []), ({"stats": {"str": 1, "dex": 2}}, [])], []),
        ([({"stats": {"str": 1}}, []), ({"stats": None}, [])], ["mod-conflict b/mobs/all.json#/0/stats"]),
        ([({}, ["b"]), ({}, ["data"])], ["mod-order a/mod.json#/needs/0"]),
        ([({"hp": 7}, ["b"]), ({"hp": 8}, [])], ["mod-order a/mod.json#/needs/0"]),
        ([({"ally": "from_c"}, ["c"])], ["mod-order a/mod.json#/needs/0"]),
    ],
)
def test_mods_together(report, patches, expected):
    game(RAT, mods=ABOUT)
    for name, (patch, needs) in zip("abc", patches, strict=False):
        mod(name, {"id": "rat"} | patch, needs=needs)
    assert report("check " + " ".join(f"--mod {name}" for name in "abc"[: len(patches)])).places == expected


def test_under_replace_the_conflict_is_over_the_entry(report):
    game(RAT, same_id="replace")
    mod("a", RAT | {"hp": 7})
    mod("b", RAT | {"speed": 3})
    [finding] = report("check --mod a --mod b").json["findings"]
    assert (finding["mod"], finding["pointer"], finding["related"][0]["mod"]) == ("b", "/0", "a")


def test_a_broken_file_brings_no_findings_in_what_builds_on_it(report):
    game(RAT)
    write("a", {"mobs/all.json": "[{"})
    mod("b", {"id": "cat", "speed": 1, "ally": "owl"})
    assert report("check --mod a --mod b").places == ["invalid-json a/mobs/all.json#"]


def test_a_modder_sees_only_what_the_mod_causes(report, gamedata):
    game(
        RAT | {"ally": "gone", "hp": "Five"},
        {"id": "ox", "hp": 500, "ally": "cat"},
        RAT | {"id": "cat"},
        rules=MEASURE_HP,
    )
    mod("a", {"id": "owl", "hp": 200})
    result = report("check --mod a --mods-only")
    assert (result.places, result.json["baseFindings"]) == (["too-tough a/mobs/all.json#/0/hp"], 3)
    mod("a", {"id": "cat", "template": True})
    assert report("check --mod a --mods-only").places == ["unknown-id data/mobs/all.json#/1/ally"]
    mod("a")
    write(".", {"gamedata.toml": 'data = "data"\ncontract = "schemas"\nmods = ["a"]\nmods-only = true'})
    shown = gamedata("check")
    assert shown.code == 0 and "Not shown: 3 findings" in shown.out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--mod nowhere", "the mod folder nowhere does not exist"),
        ("--mod a --mod ./a/", "given twice"),
        ("--mod a --mod copy", "the mod `a` is given twice"),
        ("--mod data", "as the data folder"),
        ("--mods-only", "would check nothing"),
        ("--mod a --output a/report.txt", "among the data"),
    ],
)
def test_bad_usage(gamedata, line, cause):
    game(RAT, mods=ABOUT)
    mod("a", needs=[])
    shutil.copytree("a", "copy")
    result = gamedata("check", *line.split())
    assert result.code == 2 and cause in result.err


def test_a_repository_that_is_just_a_mod_keeps_its_snapshot_out_of_the_game(gamedata, monkeypatch):
    game(RAT, mods=ABOUT)
    mod("a", {"id": "rat", "hp": 7}, needs=[])
    settings = Path("gamedata.toml").read_text().replace('= "', '= "../')
    write("a", {"gamedata.toml": settings + '\nmods = ["."]\nmods-only = true'})
    monkeypatch.chdir("a")
    assert gamedata("ci", "--update-snapshot").code == 0
    assert Path(".gamedata/warnings.json").is_file()
    monkeypatch.chdir("mobs")
    assert gamedata("ci", "--format", "json").json["snapshot"]["status"] == "matches"


def test_a_game_without_mods_refuses_one(data, gamedata):
    write("a", {"tide.json": {}})
    result = gamedata("check", "data", "--mod", "a")
    assert result.code == 2 and "has no mods" in result.err


@posix_only
@pytest.mark.parametrize(("link", "target"), [("a/mobs/x.json", "secret/x.json"), ("a/mobs", "secret")])
def test_a_link_out_of_a_mod_is_never_read(gamedata, link, target):
    game(RAT)
    write(".", {"secret/x.json": "password", "a/rules.py": "open('ran', 'w')", "a/contract.toml": 'rules = "rules"'})
    os.makedirs(os.path.dirname(link), exist_ok=True)
    os.symlink(os.path.abspath(target), link)
    result = gamedata("check", "--mod", "a")
    assert result.code == 1 and "link out of its mod" in result.out
    assert "password" not in result.out and not os.path.exists("ran")


def test_a_mod_inside_the_data_folder_is_not_also_data(report):
    write_game({"**/*.json": MOBS}, "[mods]")
    write("data", {"a.json": [RAT], "mods/m/a.json": [RAT]})
    assert report("check --mod data/mods/m").rules == []


def test_boot_and_its_hashes(gamedata):
    game(RAT, top='wire-tables = ["mobs"]')
    mod("a", RAT | {"id": "cat"})
    mod("b", {"id": "rat", "hp": 9})

    def booted(name, *mods):
        document = spawn("gamedata-boot", "data", "--contract", "schemas", *(f"--mod={one}" for one in mods)).json
        write(".", {name: "\n".join(document["log"])})
        return document

    alone, one, two = booted("0.log"), booted("1.log", "a"), booted("2.log", "b", "a")
    assert alone["dataHash"] != one["dataHash"] == two["dataHash"] and one["contentHash"] != two["contentHash"]
    assert two["debugLine"].endswith("MODS: b, a")
    assert "Only 2.log has `b:mobs/all.json`" in gamedata("diff", "1.log", "2.log").out


def test_the_diff_of_a_mod_against_its_game_and_against_its_own_past(report):
    game(RAT, top='saved-tables = ["mobs"]')
    mod("work/a", {"id": "rat", "hp": 7}, RAT | {"id": "cat"})
    assert [change["subject"] for change in report("diff --mod work/a").json["changes"]] == ["[rat].hp", "[cat]"]
    git("init", "--quiet", cwd="work")
    commit(cwd="work")
    mod("work/a", {"id": "rat", "hp": 7})
    assert report("diff HEAD --mod work/a").rules == ["removed-id"]


def test_a_mod_that_leaves_the_list_takes_its_saved_ids_along(report):
    game(RAT, top='saved-tables = ["mobs"]')
    mod("a", RAT | {"id": "cat"})
    settings = Path("gamedata.toml").read_text()
    write(".", {"gamedata.toml": settings + 'mods = ["a"]'})
    git("init", "--quiet")
    commit()
    assert report("diff HEAD").json["changes"] == []
    write(".", {"gamedata.toml": settings})
    assert report("diff HEAD").rules == ["removed-id"]


def test_a_case_may_write_a_mod(gamedata):
    game(RAT)
    edits = [
        {"mod": name, "file": "mobs/x.json", "write": json.dumps([RAT | {"hp": len(name)}])} for name in ("a", "bb")
    ]
    write("schemas", {"cases.json": [{"name": "two", "edits": edits, "expect": ["mod-conflict mobs/x.json#/0/hp"]}]})
    assert "1 passed" in gamedata("test").out


IDS = ["a", "b", "c", "d"]
VALUES = st.fixed_dictionaries(
    {},
    optional={
        "hp": st.sampled_from([0, 1, 2, None]),
        "speed": st.sampled_from([1, 20, 30, None]),
        "ally": st.sampled_from([*IDS, "nobody", None]),
        "flags": st.lists(st.sampled_from(["flies", "digs"]), max_size=2),
        "stats": st.dictionaries(st.sampled_from(["str", "dex"]), st.sampled_from([1, 40, 50, None]), max_size=2),
    },
)


def patched(earlier, later):
    """RFC 7396, as its text has it."""
    if not isinstance(later, dict):
        return later
    merged = dict(earlier) if isinstance(earlier, dict) else {}
    for key, value in later.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = patched(merged.get(key), value)
    return merged


def written_out(layers, same_id):
    laid = {}
    for entry in (entry for layer in layers for entry in layer):
        laid[entry["id"]] = patched(laid[entry["id"]], entry) if same_id == "merge" and entry["id"] in laid else entry
    finished = {}
    for id in sorted(laid):  # a parent's id sorts before its child's
        finished[id] = patched(finished[laid[id]["like"]], laid[id]) if "like" in laid[id] else laid[id]
    return [{key: value for key, value in entry.items() if key != "like"} for entry in finished.values()]


@st.composite
def layers(draw):
    def entry(id):
        parents = IDS[: IDS.index(id)]
        return (
            {"id": id}
            | draw(VALUES)
            | ({"like": draw(st.sampled_from(parents))} if parents and draw(st.booleans()) else {})
        )

    mods = draw(st.lists(st.lists(st.sampled_from(IDS), unique=True), max_size=3))
    return [[entry(id) for id in ids] for ids in (draw(st.permutations(IDS)), *mods)]


def told(result):
    """Each finding's rule and message, with the value that stands where it points."""
    for found in result.json["findings"]:
        held = descend(json.loads(Path(found["path"]).read_bytes()), from_pointer(found["pointer"]))
        if found["rule"] != "mod-conflict" and "hides this" not in (found["note"] or ""):
            yield found["rule"], found["message"], None if isinstance(held, dict) else json.dumps(held)


@given(layers(), st.sampled_from(["merge", "replace"]), st.booleans())
def test_composing_gives_the_findings_of_the_data_written_out(report, layers, same_id, has_one_name):
    for name in ("m0", "m1", "m2"):
        shutil.rmtree(name, ignore_errors=True)
    base, *mods = layers
    game(*base, same_id=same_id)
    for number, entries in enumerate(mods):
        mod(f"m{number}", *entries, file="all" if has_one_name else f"of{number}")
    result = report("check " + " ".join(f"--mod m{number}" for number in range(len(mods))))
    composed = set(told(result))
    places = [(found["path"], found["pointer"], found["message"]) for found in result.json["findings"]]
    assert len(places) == len(set(places))
    game(*written_out(layers, same_id), schema=rows("id", "hp", **MOBS["items"]["properties"]))
    assert composed == set(told(report()))
