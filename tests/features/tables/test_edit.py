import json
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest
from composing import EXTENDING, RAT, game, mod
from helpers import fields, id_of, load, parse, posix_only, ref, replace, rows, set_value, write, write_game
from hypothesis import given, settings
from hypothesis import strategies as st

from validator.engine.formats.json.dialect import Dialect
from validator.engine.model.sequences import common_head


@pytest.fixture
def edit(gamedata):
    if not os.path.exists("gamedata.toml"):
        write(".", {"gamedata.toml": 'data = "data"'})
    return lambda line: gamedata("edit", *shlex.split(line))


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_the_number_changes(data, edit, encoding):
    text = (data / "enemies.json").read_text().replace("110,", "110, // tuned by ear").replace("\n", "\r\n")
    write(data, {"enemies.json": text.encode(encoding)})
    result = edit("scale enemies[*].maxHp 1.05 --where tier=2")
    assert (data / "enemies.json").read_bytes() == text.replace("110,", "116,").encode(encoding)
    assert result.code == 0 and "110 -> 116 HP" in result.out and "enemies.json" in result.err


@pytest.mark.parametrize(
    ("schema", "before", "factor", "after"),
    [
        ({"type": "integer"}, "5", "0.5", "3"),
        ({"type": "integer"}, "30", "+15%", "35"),
        ({"type": "number"}, "6", "115%", "6.9"),
        ({"type": "number"}, "6", "2", "12"),
        ({"type": "number"}, "4.5", "2", "9.0"),
        ({"type": "number"}, "0.1", "3", "0.3"),
        ({"type": "number"}, "1.50", "-10%", "1.35"),
        ({"type": "number"}, "1.50", "1", "1.50"),
        ({"type": "integer"}, "9007199254740993", "2", "18014398509481986"),
    ],
)
def test_scaling_is_exact(edit, schema, before, factor, after):
    write_game({"a.json": fields(n=schema)})
    write("data", {"a.json": f'{{"n": {before}}}'})
    assert edit(f"scale n {factor}").code == 0
    assert Path("data/a.json").read_text() == f'{{"n": {after}}}'


@pytest.mark.parametrize(
    ("schema", "typed", "written"),
    [
        ({"type": "string"}, "007", '"007"'),
        ({"type": "string"}, "true", '"true"'),
        ({"type": "string"}, "'\"a b\"'", '"a b"'),
        ({"type": ["string", "null"]}, "null", "null"),
        ({"type": "number"}, "-7.50", "-7.50"),
        ({"type": "array"}, "[1,2]", "[1, 2]"),
    ],
)
def test_a_value_is_read_by_its_field(edit, schema, typed, written):
    write_game({"a.json": fields(a={}, n=schema)})
    write("data", {"a.json": '{"a": 1}'})
    assert edit(f"set n {typed}").code == 0
    assert Path("data/a.json").read_text() == f'{{"a": 1, "n": {written}}}'


@pytest.mark.parametrize(
    ("line", "code", "cause"),
    [
        ("set enemies[rusher].attacks[lunge].telegraphMs 100", 1, "below the minimum"),
        ("set enemies[rusher].maxHp NaN", 1, "must be a whole number"),
        ("remove items[stone]", 1, 'there is no "stone"'),
        ("rename items[stone] rope", 1, "already an id"),
        ("copy items[stone] rope", 1, "already an id"),
        ("copy items[stone] 'Big Rock'", 1, "big_rock"),
        ("set configVersion 2 --overrides mine", 1, "cannot be overridden"),
        ("set enemies[crab].maxHp 1", 2, "matches nothing"),
        ("set enemies[*].maxHP 1", 2, "did you mean `maxHp`"),
        ("scale enemies[*].maxHp 2 --where tier=9", 2, "matches nothing"),
        ("set items[rope].displayName --dif", 2, "there is no option `--dif`"),
        ("copy enemies[rusher] crab --set maxHP=3", 2, "did you mean `maxHp`"),
        ("scale enemies[*].id 2", 2, "no number"),
        ("scale enemies[*].maxHp lots", 2, "no factor"),
        ("rename enemies[*] crab", 2, "not one entry"),
    ],
)
def test_a_change_that_cannot_be_right_writes_nothing(data, edit, line, code, cause):
    before = everything()
    result = edit(line)
    assert result.code == code and cause in result.out + result.err
    assert everything() == before


def test_force_and_diff(data, edit):
    before = everything()
    shown = edit("set moveSpeed 70 --diff")
    assert (shown.code, everything()) == (1, before) and '+  "moveSpeed": 70,' in shown.out
    assert edit("set moveSpeed 70 --force").code == 0 and load("data/movement.json")["moveSpeed"] == 70


def test_an_error_that_is_there_already_stops_no_other_change_and_hides_no_new_one(data, edit):
    set_value("data/items.json", "/items/0/maxStack", 0)
    assert edit("set moveSpeed 7").code == edit("rename items[driftwood] wood").code == 0
    assert edit("set recipes[saw_plank].stationTier 9").code == 1
    assert edit("set items[wood].maxStack 50").code == 0


def test_copy_rename_and_remove_undo_each_other(data, edit):
    replace("data/enemies.json", "110,", "110, // tuned by ear")
    before = everything()
    assert edit("copy enemies[bulwark] crab --set maxHp=99").code == 0
    assert '"maxHp": 99, // tuned by ear' in Path("data/enemies.json").read_text()
    for line in ("rename items[stone] rock", "rename items[rock] stone", "remove enemies[crab]"):
        assert edit(line).code == 0
    assert everything() == before


def test_a_copy_can_be_given_values_at_any_depth(data, edit):
    assert (
        edit("copy enemies[bulwark] crab --set attacks[slam].damage=20 --set attacks[*].knockback.secs=0.3").code == 0
    )
    attacks = load("data/enemies.json")["enemies"][3]["attacks"]
    assert [(attack["damage"], attack["knockback"]["secs"]) for attack in attacks] == [(14, 0.3), (20, 0.3)]
    assert (
        edit(
            "copy items[rope] whip --set category=gear --set maxStack=1 --set gear.slot=weapon --set gear.power=2"
        ).code
        == 0
    )
    assert load("data/items.json")["items"][-1]["gear"] == {"slot": "weapon", "power": 2}


def test_a_key_can_be_added_if_the_schema_or_a_neighbour_has_it(edit):
    write_game({"a.json": rows(id=id_of("t"), size=fields(code={"type": "string"}))})
    write("data", {"a.json": [{"id": "a", "weight": 1}, {"id": "b"}]})
    assert [edit(f"set t[b].{key} 7").code for key in ("weight", "size.code", "wieght", "size.c")] == [0, 0, 2, 2]
    assert load("data/a.json")[1] == {"id": "b", "weight": 7, "size": {"code": "7"}}


def test_several_elements_of_an_inherited_list_are_removed(edit):
    game(RAT | {"odds": [1, 1, 2], "drops": [{"n": 1}, {"n": 2}, {"n": 3}]}, {"id": "pup", "like": "rat"})
    assert edit("remove mobs[pup].odds[0]").code == edit("remove mobs[pup].drops[*] --where n<3").code == 0
    assert load("data/mobs/all.json")[1] == {"id": "pup", "like": "rat", "odds": [1, 2], "drops": [{"n": 3}]}


@pytest.mark.parametrize(("same_id", "patch"), [("merge", {"a": 5}), ("replace", {"a": 5, "b": 2})])
def test_a_modder_s_change_to_a_file_of_settings_goes_into_the_mod(edit, same_id, patch):
    write_game({"a.json": fields(a={}, b={})}, f'[mods]\nsame-id = "{same_id}"')
    write("data", {"a.json": {"a": 1, "b": 2}})
    os.mkdir("mine")
    assert edit("set a 5 --mod mine --mods-only").code == 0
    assert (load("data/a.json"), load("mine/a.json")) == ({"a": 1, "b": 2}, patch)


def test_an_override_starts_as_a_copy_and_the_shipped_file_stays(data, edit):
    before = everything()
    assert edit("set movement.json:moveSpeed 7.5 --overrides mine").code == 0
    assert (
        edit("rename items[kelp_vest] vest --overrides mine").code
        == edit("set accelTime 0.01 --overrides mine").code
        == 0
    )
    assert load("mine/movement.json") == load("data/movement.json") | {"moveSpeed": 7.5, "accelTime": 0.01}
    assert sorted(os.listdir("mine")) == ["crafting.json", "items.json", "movement.json"]
    assert everything().items() >= before.items()


@posix_only
def test_one_read_only_file_leaves_all_as_they_were(data, edit):
    before = everything()
    os.chmod("data/structures.json", 0o444)
    assert edit("rename items[stone] rock").code == 2 and everything() == before


def test_entries_that_are_files_or_keys(edit, report):
    files = {
        "map.json": {"propertyNames": id_of("keys")},
        "p/*.json": fields(to=ref("p")),
        "f/*.json": fields(id=id_of("f")),
    }
    write_game(files, '[tables.p]\npath = "p/{name}.json"')
    write(
        "data",
        {"map.json": '{"a": [1.0]}', "p/a.json": '{"to": "a"}', "p/a.json.meta": "", "f/mob_a.json": '{"id": "mob_a"}'},
    )
    for line in ("copy keys[a] b", "copy p[a] b", "rename p[a] c", "copy f[mob_a] ox", "remove f[mob_a]"):
        assert edit(line).code == 0, line
    assert {path.as_posix(): raw.decode() for path, raw in everything().items() if path.parts[0] == "data"} == {
        "data/map.json": '{"a": [1.0], "b": [1.0]}',
        "data/p/b.json": '{"to": "c"}',
        "data/p/c.json": '{"to": "c"}',
        "data/p/c.json.meta": "",
        "data/f/ox.json": '{"id": "ox"}',
    }
    assert edit("copy p[b] ../../out").code == edit("copy f[ox] ../out").code == 1


def test_an_inherited_value_becomes_the_child_s_own(edit):
    rat = RAT | {"stats": {"str": 1, "dex": 2}, "flags": ["flies", "flies"]}
    game(rat, {"id": "pup", "like": "rat"}, {"id": "runt", "like": "rat"})
    assert "had `stats` from `rat`" in edit("set mobs[pup].stats.dex 3").err
    for line in ("set mobs[pup].flags[*] swims", "remove mobs[pup].speed", "scale mobs[*].hp 2"):
        assert edit(line).code == 0
    pup = {"id": "pup", "like": "rat", "stats": {"dex": 3}, "flags": ["swims", "swims"], "speed": None}
    assert load("data/mobs/all.json") == [rat | {"hp": 10}, pup, {"id": "runt", "like": "rat"}]


def test_a_change_that_a_combine_would_undo_is_refused(edit):
    game(RAT, {"id": "pup", "like": "rat", "relative": {"hp": 1}}, rules=EXTENDING)
    assert "would still decide `[pup].hp`" in edit("set mobs[pup].hp 9").err


def test_a_value_changes_in_the_layer_that_wrote_it(edit):
    game(RAT)
    mod("a", {"id": "rat", "hp": 7})
    for line in ("set mobs[rat].hp 8", "set mobs[rat].speed 3", "copy mobs[rat] ox"):
        assert edit(f"{line} --mod a").code == 0
    assert load("a/mobs/all.json") == [{"id": "rat", "hp": 8}, ox := {"id": "ox", "hp": 8, "speed": 3}]
    assert load("data/mobs/all.json") == [RAT | {"speed": 3}]
    assert edit("remove mobs[rat] --mod a").code == 0 and load("a/mobs/all.json") == [ox]


@pytest.mark.parametrize(("same_id", "start"), [("merge", {}), ("replace", {"like": "rat"})])
def test_a_modder_s_change_goes_into_the_mod(edit, same_id, start):
    game(RAT, same_id=same_id)
    os.mkdir("a")
    for line in ("set mobs[rat].hp 8", "set mobs[rat].speed 3", "copy mobs[rat] ox"):
        assert edit(f"{line} --mod a --mods-only").code == 0
    assert edit("remove mobs[rat] --mod a --mods-only").code == 1
    assert load("data/mobs/all.json") == [RAT]
    assert load("a/mobs/all.json") == [{"id": "rat", **start, "hp": 8, "speed": 3}, {"id": "ox", "hp": 8, "speed": 3}]


START = """// mobs\r
[\r
\t{ "id": "m0", "hp": 10, "pace": 1.50, /* kept */ "to": "m1" },\r
\t// the second\r
\t{\r
\t\t"id": "m1",\r
\t\t"hp": 20, // tuned\r
\t\t"pace": 2e0,\r
\t\t"to": "m1",\r
\t},\r
]\r
"""
STEPS = st.lists(
    st.tuples(st.sampled_from(["set", "scale", "copy", "rename", "remove"]), st.integers(0, 9)), max_size=6
)


@settings(max_examples=60)
@given(STEPS)
def test_any_series_of_edits_gives_the_intended_values_and_changes_no_other_byte(edit, steps):
    shutil.rmtree("data", ignore_errors=True)
    write_game(
        {"a.json": rows(id=id_of("mobs"), hp={"type": "integer"}, to=ref("mobs"))},
        "json = { comments = true, trailing-commas = true }",
    )
    write("data", {"a.json": START})
    dialect = Dialect(comments=True, trailing_commas=True)
    model = parse(START, dialect).data
    for turn, (verb, number) in enumerate(steps):
        mob, name = model[number % len(model)], f"m{turn + 2}"
        place, before = f"mobs[{mob['id']}]", Path("data/a.json").read_bytes().decode()
        if verb == "remove" and (mob in model[:2] or any(other["to"] == mob["id"] for other in model)):
            continue
        arguments = {"set": f"{place}.hp {number}", "scale": "mobs[*].hp 1.5", "remove": place}.get(
            verb, f"{place} {name}"
        )
        assert edit(f"{verb} {arguments}").code == 0
        if verb == "set":
            mob["hp"] = number
        elif verb == "scale":
            model = [other | {"hp": (other["hp"] * 3 + 1) // 2} for other in model]
        elif verb == "rename":
            model = json.loads(json.dumps(model).replace(json.dumps(mob["id"]), json.dumps(name)))
        else:
            model = [*model, mob | {"id": name}] if verb == "copy" else [other for other in model if other is not mob]
        after = Path("data/a.json").read_bytes().decode()
        assert parse(after, dialect).data == model
        shorter, longer = sorted((re.sub(r'"hp": \d+|"m\d+"', "?", text) for text in (before, after)), key=len)
        head = common_head(shorter, longer)
        assert longer.endswith(shorter[head:]) and (shorter == longer or verb in ("copy", "remove"))


@pytest.mark.parametrize(
    ("numbers", "factor"),
    [([600, 900, 1200], "0.001"), ([900, 1200], "0.001"), ([1, 50], "0.4"), ([1, 50], "0.5"), ([2, 3], "+5%")],
)
def test_rounding_does_not_replace_the_factor(edit, numbers, factor):
    write_game({"a.json": fields(n={"items": {"type": "integer"}})})
    write("data", {"a.json": {"n": numbers}})
    result = edit(f"scale n[*] {factor}")
    assert result.code == 1 and "Nothing was changed" in result.err and load("data/a.json") == {"n": numbers}


@pytest.mark.parametrize("line", ["set t[b].n 2", "scale t[*].n 2", "remove t[b]", "copy t[b] c", "set speed 2"])
def test_a_file_that_cannot_be_read_is_named(edit, line):
    write_game({"*.json": rows(id=id_of("t"), n={"type": "integer"})})
    write("data", {"a.json": [{"id": "a", "n": 1}], "b.json": '[{"id": "b" "n": 1}]'})
    result = edit(line)
    assert result.code == 2 and "b.json" in result.err and "cannot be read" in result.err
    assert edit("set t[a].n 2").code == 0


@pytest.mark.parametrize(("id", "written"), [("#1", "#1"), ("*", '"*"'), ("a]b", '"a]b"'), ("#0", '"#0"')])
@pytest.mark.parametrize("start", ["t", "a.json:"])
def test_any_id_can_be_named(edit, start, id, written):
    write_game({"a.json": rows(id=id_of("t"), n={"type": "integer"})})
    write("data", {"a.json": [{"id": "a"}, {"id": "b"}, {"id": id}]})
    assert edit(f"set '{start}[{written}].n' 2").code == 0
    assert load("data/a.json") == [{"id": "a"}, {"id": "b"}, {"id": id, "n": 2}]


@pytest.mark.parametrize(("shipped", "own"), [("\n", "\r\n"), ("\r\n", "\n"), ("\r\n", None)])
def test_a_copy_and_a_patch_have_the_line_ends_of_their_file(edit, shipped, own):
    game()
    write("data", {"mobs/all.json": json.dumps([RAT], indent=2).replace("\n", shipped).encode()})
    os.mkdir("a")
    if own:
        write("a", {"mobs/all.json": json.dumps([RAT | {"id": "elk"}], indent=2).replace("\n", own).encode()})
    for line in ("copy mobs[rat] ox", "set mobs[rat].hp 8"):
        assert edit(f"{line} --mod a --mods-only").code == 0
    assert set(re.findall(r"\r?\n", Path("a/mobs/all.json").read_bytes().decode())) == {own or shipped}


def test_a_modder_renames_only_what_is_all_in_their_own_mod(edit):
    game(RAT)
    mod("theirs", RAT | {"id": "orc", "ally": "imp"})
    mod("mine", RAT | {"id": "elf"}, RAT | {"id": "imp", "ally": "elf"})
    before = everything()
    for id in ("orc", "imp"):
        result = edit(f"rename mobs[{id}] new --mod theirs --mod mine --mods-only")
        assert result.code == 1 and "the mod `theirs` has" in result.err and everything() == before
    assert edit("rename mobs[elf] new --mod theirs --mod mine --mods-only").code == 0
    assert load("mine/mobs/all.json") == [RAT | {"id": "new"}, RAT | {"id": "imp", "ally": "new"}]


def test_a_modder_does_not_move_the_game_s_files(edit):
    write_game({"p/*.json": fields()}, '[tables.p]\npath = "p/{name}.json"\n[mods]')
    write(".", {"data/p/a.json": {}, "mine/p/b.json": {}})
    assert edit("rename p[a] c --mod mine --mods-only").code == 1 and os.listdir("data/p") == ["a.json"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [("scale t[a].n 10", "too large"), ("copy t[a] ''", "not a valid id"), ("copy t[a] 'x\ny'", "not a valid id")],
)
def test_a_number_or_an_id_that_cannot_be_written_is_refused(edit, line, cause):
    write_game({"a.json": rows(id=id_of("t"))})
    write("data", {"a.json": [{"id": "a", "n": 1e308}]})
    result = edit(line)
    assert result.code == 1 and cause in result.err and load("data/a.json") == [{"id": "a", "n": 1e308}]


def test_a_change_can_be_tried(repository, gamedata):
    tried = gamedata("edit", "set", "enemies[bulwark].maxHp", "126", "--diff")
    assert tried.code == 0 and tried.out.startswith("---") and "too-many-hits" not in tried.out
    assert "too-many-hits enemies[bulwark].id: 11 -> 13 hits" in tried.err
    assert tried.err.splitlines()[-1].startswith("With this change: The game boots, but CI will fail")
    assert gamedata("ci").code == 0


def test_an_element_is_copied_under_a_name_of_its_own(data, edit):
    assert edit("copy enemies[rusher].attacks[lunge] pounce --set damage=11").code == 0
    lunge, pounce = load("data/enemies.json")["enemies"][0]["attacks"]
    assert pounce == lunge | {"attackId": "pounce", "damage": 11}
    assert "already an id" in edit("copy enemies[rusher].attacks[lunge] pounce").err
    assert "give the copy's" in edit("copy enemies[rusher].attacks[lunge]").err
    assert edit("copy enemies[rusher].maxHp more").code == 2


def test_an_element_with_no_id_is_copied_into_the_child_that_inherits_it(edit):
    game(RAT | {"drops": [{"n": 1}]}, {"id": "pup", "like": "rat"})
    assert "has no id" in edit("copy mobs[pup].drops[#0] two").err
    assert edit("copy mobs[pup].drops[#0] --set n=2").code == 0
    assert [mob["drops"] for mob in load("data/mobs/all.json")] == [[{"n": 1}], [{"n": 1}, {"n": 2}]]


@pytest.mark.parametrize("same_id", ["merge", "replace"])
@pytest.mark.parametrize("only", ["", "--mods-only"])
@pytest.mark.parametrize("patch", [{}, {"waves": [{"size": 5}]}])
def test_a_list_of_settings_gains_its_element_in_the_layer_that_counts(edit, gamedata, same_id, only, patch):
    shipped = {"waves": [{"size": 1}, {"size": 2}]}
    write_game({"a.json": fields(waves=rows(size={}))}, f'[mods]\nsame-id = "{same_id}"')
    write("data", {"a.json": shipped})
    write("m", {"a.json": patch} if patch else {"readme.txt": ""})
    assert edit(f"copy a.json:waves[#0] --set size=9 --mod m {only}").code == 0
    longer = {"waves": [*(patch or shipped)["waves"], {"size": 9}]}
    assert load("m/a.json" if patch or only else "data/a.json") == longer
    assert load("data/a.json") == (shipped if patch or only else longer)


@pytest.mark.parametrize(("same_id", "start"), [("merge", {}), ("replace", {"like": "rat"})])
@pytest.mark.parametrize("only", ["", "--mods-only"])
def test_a_removed_key_does_not_come_back_from_an_earlier_layer(edit, same_id, start, only):
    game(RAT, same_id=same_id)
    mod("a", {"id": "rat", **start, "speed": 7, "mass": 1})
    assert (
        edit(f"remove mobs[rat].speed --mod a {only}").code == edit(f"remove mobs[rat].mass --mod a {only}").code == 0
    )
    assert (load("data/mobs/all.json"), load("a/mobs/all.json")) == ([RAT], [{"id": "rat", **start, "speed": None}])


@pytest.mark.parametrize(("same_id", "code", "left"), [("merge", 0, {"speed": None}), ("replace", 1, {"speed": 2})])
def test_a_removed_setting_is_gone_or_refused(edit, same_id, code, left):
    write_game({"a.json": fields(mobs=rows(id=id_of("mobs")))}, f'[mods]\nsame-id = "{same_id}"')
    write("data", {"a.json": {"speed": 1, "mobs": [{"id": "rat"}]}})
    write("m", {"a.json": {"speed": 2}})
    assert (edit("remove a.json:speed --mod m").code, load("m/a.json")) == (code, left)


def test_accepted_warnings_follow_a_renamed_id(repository, edit, gamedata):
    assert edit("set enemies[rusher].maxHp 60").code == gamedata("accept", "--reason", "a tough start").code == 0
    for rename in ("enemies[rusher] runner", "items[kelp] weed"):
        result = edit(f"rename {rename}")
        assert result.code == gamedata("ci").code == 0
        assert result.err.splitlines()[-1] == gamedata("check").out.splitlines()[-1]
    assert "a tough start" in Path("snapshots/warnings.json").read_text()


@pytest.mark.parametrize("kind", ["list", "map", "files"])
def test_known_errors_follow_a_renamed_id_and_excuse_no_more(edit, gamedata, kind):
    mob = fields(hp={"maximum": 9, "x-usual": [2, 9]})
    mobs = {"rat": {"hp": 10}, "bat": {"hp": 1}, "ox": {"hp": 1}}
    if kind == "files":
        write_game({"p/*.json": mob}, '[tables.mobs]\npath = "p/{name}.json"')
        write("data", {f"p/{id}.json": one for id, one in mobs.items()})
    elif kind == "map":
        write_game({"a.json": {"propertyNames": id_of("mobs"), "additionalProperties": mob}})
        write("data", {"a.json": mobs})
    else:
        write_game({"a.json": rows(id=id_of("mobs"), **mob["properties"])})
        write("data", {"a.json": [{"id": id} | one for id, one in mobs.items()]})
    assert gamedata("accept", "--errors", "--reason", "old").code == 0
    assert edit("rename mobs[rat] mouse").code == edit("rename mobs[bat] owl").code == gamedata("ci").code == 0
    assert edit("set mobs[ox].hp 0").code == edit("rename mobs[ox] yak").code == 0
    assert gamedata("ci").code == 1


def test_a_patch_cannot_remove_what_its_entry_only_inherits(edit):
    game(RAT, {"id": "pup", "like": "rat"})
    os.mkdir("a")
    result = edit("remove mobs[pup].speed --mod a --mods-only")
    assert result.code == 1 and "would still decide `[pup].speed`" in result.err and os.listdir("a") == []


@pytest.mark.parametrize("own", [{}, {"a.json": {"mobs": []}}])
@pytest.mark.parametrize(
    ("line", "patch"),
    [
        ("set jump.h 5", {"jump": {"h": 5, "w": 2}}),
        ("remove jump.h", {"jump": {"w": 2}}),
        ("set speed 5", {"speed": 5}),
    ],
)
def test_a_mod_replaces_a_setting_beside_a_table_and_no_more_or_less(edit, own, line, patch):
    write_game({"a.json": {"properties": {"mobs": rows(id=id_of("mobs"))}}}, "[mods]")
    write("data", {"a.json": {"mobs": [{"id": "rat"}], "speed": 3, "jump": {"h": 1, "w": 2}}})
    write("mod", {"readme.txt": ""} | own)
    assert edit(f"{line} --mod mod --mods-only").code == 0
    assert load("mod/a.json") == own.get("a.json", {}) | patch


@pytest.mark.parametrize("line", ["set mobs[rat].hp 5", "rename mobs[rat] elk", "remove mobs[rat]"])
def test_a_change_to_the_overrides_never_goes_into_a_mod(edit, line):
    write_game({"a.json": rows(id=id_of("mobs"))}, "[mods]")
    write(".", {"data/a.json": [{"id": "rat", "hp": 1}], "mod/a.json": [{"id": "rat", "hp": 2}]})
    before, result = everything(), edit(f"{line} --mod mod --overrides mine")
    assert result.code == 1 and "mod/a.json would have to change" in result.err and everything() == before


def test_setting_one_key_does_not_bring_back_others_that_a_child_removed(edit):
    size = {"properties": {"w": {"type": "integer"}}}
    write_game({"a.json": rows(id=id_of("mobs"), size=size)}, '[tables.mobs]\ninherit = "like"')
    write("data", {"a.json": [{"id": "rat", "size": {"w": 1, "h": 2}}, {"id": "bat", "like": "rat", "size": None}]})
    before, result = everything(), edit("set mobs[bat].size.w 4")
    assert result.code == 1 and "a parent would still decide" in result.err and everything() == before


@pytest.mark.parametrize("line", ["copy p[a] c", "rename p[a] c", "remove p[a]"])
@pytest.mark.parametrize("overrides", [{}, {"mine/p/a.json": {}}])
def test_an_override_makes_moves_and_removes_no_file(edit, line, overrides):
    write_game({"p/*.json": fields()}, '[tables.p]\npath = "p/{name}.json"')
    write(".", {"data/p/a.json": {}, "data/p/a.json.meta": "", "data/p/b.json": {}} | overrides)
    before, result = everything(), edit(f"{line} --overrides mine")
    assert result.code == 1 and "can only replace a file" in result.err and everything() == before


@pytest.mark.parametrize("file", ["all", "other"])
@pytest.mark.parametrize(
    ("record", "copy"),
    [
        ({"id": "rat", "speed": None}, {"hp": 5, "stats": {"str": 1}}),
        ({"id": "rat", "stats": {"dex": 2}}, {"hp": 5, "speed": 2, "stats": {"str": 1, "dex": 2}}),
        ({"id": "imp", "hp": 3}, {"hp": 3}),
    ],
)
def test_a_copy_of_what_a_mod_wrote_goes_into_that_mod(edit, file, record, copy):
    game(rat := RAT | {"stats": {"str": 1}})
    mod("a", record, file=file)
    mod("b")
    assert edit(f"copy mobs[{record['id']}] ox --mod a --mod b").code == 0
    assert load(f"a/mobs/{file}.json") == [record, {"id": "ox", **copy}]
    assert (load("data/mobs/all.json"), load("b/mobs/all.json")) == ([rat], [])


def test_a_copy_in_an_object_goes_to_the_layer_of_its_original(edit):
    write_game({"a.json": {"propertyNames": id_of("t")}}, '[mods]\nsame-id = "merge"')
    write(".", {"data/a.json": {"a": {"n": 1}, "b": {"n": 1}}, "m/a.json": {"a": {"n": 2}}})
    assert edit("copy t[a] c --mod m").code == edit("copy t[b] d --mod m").code == 0
    assert (list(load("data/a.json")), load("m/a.json")) == (["a", "b", "d"], {"a": {"n": 2}, "c": {"n": 2}})


@pytest.mark.parametrize(
    ("line", "odds"), [("copy mobs[pup].odds[#0]", [7, 8, 7]), ("set mobs[pup].odds[#0] 1", [1, 8])]
)
def test_a_list_that_a_shipped_child_inherits_from_a_mod_is_changed_in_a_mod(edit, line, odds):
    game(*(shipped := [RAT, {"id": "pup", "like": "rat"}]))
    mod("a", patch := {"id": "rat", "odds": [7, 8]})
    assert edit(f"{line} --mod a").code == 0
    assert (load("data/mobs/all.json"), load("a/mobs/all.json")) == (shipped, [patch, {"id": "pup", "odds": odds}])


@pytest.mark.parametrize(
    ("same_id", "patch"),
    [("merge", {"id": "pup", "ally": "rat"}), ("replace", {"id": "pup", "like": "pup", "ally": "rat"})],
)
def test_a_copy_of_a_patched_child_inherits_what_its_original_does(edit, same_id, patch):
    pup = {"id": "pup", "like": "rat", "speed": None, "stats": {"dex": 2}}
    game(rat := RAT | {"stats": {"str": 1}}, pup, same_id=same_id)
    mod("a", patch)
    mod("b", rat | {"hp": 77, "stats": {"str": 7}})
    assert edit("copy mobs[pup] ox --mod a --mod b").code == 0
    assert load("a/mobs/all.json") == [patch, pup | {"id": "ox", "ally": "rat"}]


@pytest.mark.parametrize(
    ("patch", "copy"),
    [
        ({"stats": {"dex": 2}, "speed": 3}, {"stats": {"str": 1, "dex": 2}, "speed": 3}),
        ({"stats": {"str": 2}, "speed": None}, {"stats": {"str": 2}}),
    ],
)
def test_a_patch_that_names_every_key_is_still_not_the_whole_entry(edit, patch, copy):
    game(RAT | {"stats": {"str": 1}})
    mod("a", {"id": "rat", "hp": 6} | patch)
    assert edit("copy mobs[rat] ox --mod a").code == 0
    assert load("a/mobs/all.json")[1] == {"id": "ox", "hp": 6} | copy
