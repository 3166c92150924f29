import json
import os
import subprocess
from pathlib import Path

import pytest
from helpers import commit, fields, git, id_of, parse, replace, rows, set_value, write, write_game
from hypothesis import given
from hypothesis import strategies as st
from identities import SCHEMAS, random_case

from validator.changes.merging import Labels
from validator.engine.contract.load import load_contract
from validator.engine.formats.json.dialect import Dialect
from validator.features.merge.data_files import merge_data
from validator.features.merge.markers import sides_of, with_markers
from validator.features.merge.stored_files import merge_stored
from validator.project.snapshot import FORM
from validator.project.stored import stored_text

RECIPE = {"stationTier": 0, "inputs": [{"item": "kelp", "count": 9}], "output": {"item": "rope", "count": 1}}


def wave(mob, count=1, delay=5):
    return {"mob": mob, "count": count, "delay": delay}


def conflict(ours, theirs, command="merge"):
    git("switch", "--quiet", "--create", "theirs")
    theirs()
    commit()
    git("switch", "--quiet", "main")
    ours()
    commit()
    with pytest.raises(subprocess.CalledProcessError):
        git(*command.split(), "theirs")


def unmerged():
    return git("diff", "--name-only", "--diff-filter=U").split()


def load(name):
    return parse(Path("data", name).read_bytes(), Dialect(comments=True)).data


def add_recipe(id, above=""):
    text = Path("data/crafting.json").read_bytes().decode()
    newline = "\r\n" if "\r\n" in text else "\n"
    head, _, tail = text.rpartition("    }")
    lines = [*above.splitlines(), *json.dumps({"id": id} | RECIPE, indent=2).splitlines()]
    write("data", {"crafting.json": head + "    }," + "".join(f"{newline}    {line}" for line in lines) + tail})


def tune(old, new):
    return lambda: replace("data/enemies.json", old, new)


@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick"])
@pytest.mark.parametrize("setting", ["merge.conflictStyle=merge", "merge.conflictStyle=diff3", "core.autocrlf=true"])
def test_two_new_recipes_are_both_kept_with_their_comments(repository, gamedata, command, setting):
    git("config", *setting.split("="))
    conflict(lambda: add_recipe("ours", "// mine"), lambda: add_recipe("theirs", "// hers"), command)
    result = gamedata("merge")
    assert (result.code, unmerged()) == (0, []), result.out
    assert {recipe["id"] for recipe in load("crafting.json")["recipes"][-2:]} == {"ours", "theirs"}
    raw = Path("data/crafting.json").read_bytes()
    assert b"// mine" in raw and b"// hers" in raw and raw.count(b"\r") in (0, raw.count(b"\n"))


def test_neighbouring_fields_merge_and_no_other_byte_changes(repository, gamedata):
    before = Path("data/enemies.json").read_text()
    conflict(tune('"maxHp": 110', '"maxHp": 100'), tune('"moveSpeed": 2.0', '"moveSpeed": 2.50'))
    assert gamedata("merge").code == 0
    assert Path("data/enemies.json").read_text() == before.replace("110", "100").replace('Speed": 2.0', 'Speed": 2.50')


def test_only_a_true_conflict_stays_marked_and_handwork_survives_another_run(repository, gamedata):
    def side(hp, damage, neighbour):
        return lambda: [step() for step in (tune("110", hp), tune('"damage": 14', f'"damage": {damage}'), neighbour)]

    conflict(side("94", 15, tune('Hp": 30', 'Hp": 31')), side("96", 16, tune('Speed": 4.5', 'Speed": 4.0')))
    result = gamedata("merge")
    assert result.code == 1 and "`enemies[bulwark].maxHp`: HEAD has 94 HP, and theirs has 96 HP" in result.out
    text = Path("data/enemies.json").read_text()
    assert text.count("<<<<<<<") == 2 and unmerged() == ["data/enemies.json"]
    start, end = text.index("<<<<<<<"), text.index(">>>>>>> theirs\n") + len(">>>>>>> theirs\n")
    by_hand = f'{text[:start]}      "maxHp": 95,\n{text[end:]}'
    write("data", {"enemies.json": by_hand})
    again = gamedata("merge")
    assert "maxHp" not in again.out and Path("data/enemies.json").read_text() == by_hand
    write("data", {"enemies.json": sides_of(by_hand)[1]})
    assert "resolved by hand" in gamedata("merge").out
    rusher, _, bulwark = load("enemies.json")["enemies"]
    assert (rusher["maxHp"], rusher["moveSpeed"], bulwark["maxHp"]) == (31, 4.0, 95)


@pytest.mark.parametrize(
    ("schema", "versions"), [({}, ("fbfe", "bwfe", "fabfe")), ({"uniqueItems": True}, ("ab", "xby", ""))]
)
def test_another_run_does_not_guess_at_what_the_first_one_left(gamedata, schema, versions):
    def version(letters):
        return lambda: write("data", {"a.json": json.dumps(list(letters), indent=1)})

    base, ours, theirs = map(version, versions)
    write_game({"a.json": schema})
    git("init", "--quiet", "--initial-branch", "main")
    write(".", {".gitattributes": "*.json -merge"})
    base()
    commit()
    conflict(ours, theirs)
    assert gamedata("merge").code == 1
    marked = Path("data/a.json").read_text()
    assert (gamedata("merge").code, Path("data/a.json").read_text(), unmerged()) == (1, marked, ["data/a.json"])


def append_node(x):
    return lambda: replace(
        "data/home-island.json", "-12 } }", f'-12 }} }},\n    {{ "node": "boulder", "cell": {{ "x": {x}, "y": 0 }} }}'
    )


def drop_last_recipe():
    text = Path("data/crafting.json").read_text()
    write("data", {"crafting.json": text[: text.rindex(",\n    {")] + "\n  ]\n}\n"})


@pytest.mark.parametrize(
    ("ours", "theirs", "cause"),
    [
        (append_node(1), append_node(2), "`nodes`: saves depend on its order"),
        (drop_last_recipe, lambda: replace("data/crafting.json", '"count": 6', '"count": 5'), "HEAD removed it"),
        (
            lambda: add_recipe("new"),
            lambda: [add_recipe("new"), replace("data/crafting.json", ": 9", ": 8")],
            "both sides added",
        ),
        (tune('"spacer"', '"lobber"'), tune('"spacer"', '"thrower"'), "`enemies[spacer]`: HEAD renamed it to `lobber`"),
        (tune("110", "100"), lambda: Path("data/enemies.json").unlink(), "one side removed"),
        (tune("110", "100"), tune("110", "oops"), "from theirs cannot be read"),
        (tune("110", "100"), tune('Speed": 2.0,', 'Speed": /* slow */ 2.5,'), "`/* slow */` would be lost"),
        (lambda: write(".", {"notes.txt": "a"}), lambda: write(".", {"notes.txt": "b"}), "none of the game's data"),
    ],
)
def test_what_is_left_to_people(repository, gamedata, ours, theirs, cause):
    conflict(ours, theirs)
    result = gamedata("merge")
    assert result.code == 1 and cause in result.out and len(unmerged()) == 1


def test_a_merge_that_has_errors_is_not_staged(repository, gamedata):
    def ours():
        add_recipe("ours")
        for name in ("items", "crafting", "structures"):
            write("data", {f"{name}.json": Path(f"data/{name}.json").read_text().replace('"rope"', '"cord"')})

    conflict(ours, lambda: add_recipe("theirs"))
    result = gamedata("merge")
    assert result.code == 1 and 'there is no "rope"' in result.out and unmerged() == ["data/crafting.json"]


def test_the_snapshot_keeps_both_sides_reasons(repository, gamedata):
    def side(old, new, reason):
        return lambda: [tune(old, new)(), gamedata("accept", "--reason", reason)]

    conflict(side('Hp": 30', 'Hp": 60', "a tough start"), side('Hp": 24', 'Hp": 70', "a sturdy spacer"))
    assert gamedata("merge").code == gamedata("ci").code == 0
    assert all(reason in Path("snapshots/warnings.json").read_text() for reason in ("a tough start", "a sturdy spacer"))


def test_a_file_that_git_takes_for_binary(repository, gamedata):
    def in_utf16(pointer, value):
        def change():
            write("data", {"tide.json": json.dumps(json.loads(Path("data/tide.json").read_bytes()))})
            set_value("data/tide.json", pointer, value)
            write("data", {"tide.json": Path("data/tide.json").read_text().encode("utf-16")})

        return change

    conflict(in_utf16("/windowSecs", 700), in_utf16("/graceSecs", 40))
    assert gamedata("merge").code == 0
    assert (load("tide.json")["windowSecs"], load("tide.json")["graceSecs"]) == (700, 40)


def test_an_index_that_another_program_holds_is_named_as_the_cause(repository, gamedata):
    conflict(lambda: add_recipe("ours"), lambda: add_recipe("theirs"))
    write(".git", {"index.lock": ""})
    result = gamedata("merge")
    assert result.code == 3 and "could not stage" in result.err and "`git add` data/crafting.json" in result.err


def test_with_no_conflict(repository, gamedata):
    result = gamedata("merge")
    assert result.code == 0 and "nothing to merge" in result.out


def test_errors_fail_it_even_with_no_conflict(repository, gamedata):
    tune('"maxHp": 110', '"maxHp": "lots"')()
    result = gamedata("merge")
    assert result.code == 1 and "but the data has 1 error" in result.out


def test_a_rebase_has_gits_own_labels(repository, gamedata):
    conflict(tune("110", "94"), tune("110", "96"), "rebase")
    labels = [line for line in Path("data/enemies.json").read_text().splitlines() if line[:3] in ("<<<", ">>>")]
    said = gamedata("merge").out
    assert f"HEAD has 96 HP, and {labels[1][8:]} has 94 HP" in said
    assert (
        f'{labels[0]}\n      "maxHp": 96,\n=======\n      "maxHp": 94,\n{labels[1]}'
        in Path("data/enemies.json").read_text()
    )


@pytest.mark.parametrize("command", ["merge", "merge -s recursive", "rebase --apply"])
@pytest.mark.parametrize("attribute", ["-merge", "binary", "text"])
def test_a_file_that_nobody_touched_is_merged(repository, gamedata, command, attribute):
    write(".", {".gitattributes": f"*.json {attribute}\n"})
    commit()
    conflict(lambda: add_recipe("ours"), lambda: add_recipe("theirs"), command)
    assert gamedata("merge").code == 0
    assert {recipe["id"] for recipe in load("crafting.json")["recipes"][-2:]} == {"ours", "theirs"}


def test_a_choice_of_our_side_is_handwork(repository, gamedata):
    conflict(lambda: add_recipe("ours"), lambda: add_recipe("theirs"), "merge -s recursive")
    git("checkout", "--ours", "data/crafting.json")
    assert "resolved by hand" in gamedata("merge").out and load("crafting.json")["recipes"][-1]["id"] == "ours"


@pytest.mark.skipif(os.name == "nt" and "WINEPREFIX" in os.environ, reason="the git built for Wine has no iconv")
def test_markers_in_a_utf16_work_tree(repository, gamedata):
    def in_utf16(old, new):
        return lambda: write("data", {"tide.json": text.replace(old, new).encode("utf-16")})

    text = Path("data/tide.json").read_text()
    write(".", {".gitattributes": "data/tide.json working-tree-encoding=UTF-16\n"})
    in_utf16("", "")()
    commit()
    conflict(in_utf16('"windowSecs": ', '"windowSecs": 1'), in_utf16('"windowSecs": ', '"windowSecs": 2'))
    write("data", {"tide.json": ("// mine\n" + Path("data/tide.json").read_text("utf-16")).encode("utf-16")})
    result = gamedata("merge")
    assert result.code == 1 and "`windowSecs`: HEAD has" in result.out
    assert Path("data/tide.json").read_text("utf-16").startswith("// mine")


def merge_texts(schema, *texts):
    write_game({"a.json": schema}, "[json]\ncomments = true")
    contract = load_contract("schemas")
    return merge_data(contract, *(parse(text, contract.format.dialect) for text in texts), Labels())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"b": 6,', '"b": 6.0,'),
        ("  // about b\n", ""),
        (" // after b", ""),
        (" // after b", " // reworded"),
        ("// header\n", ""),
        ("{ // opening", "{"),
        ('"c": 1\n', '"c": 1\n  // closing\n'),
        ('  // about b\n  "b": 6, // after b\n', ""),
        ('"c": 1\n', '"c": 1,\n  // about d\n  "d": 1 // after d\n'),
    ],
)
def test_one_sides_spelling_and_comments_are_kept(old, new):
    base = '// header\n{ // opening\n  "a": 1,\n  // about b\n  "b": 6, // after b\n  "c": 1\n}\n'
    tuned, retouched = base.replace('"a": 1', '"a": 2'), base.replace(old, new)
    for sides in ((tuned, retouched), (retouched, tuned)):
        assert merge_texts({}, base, *sides).ours.text.characters == tuned.replace(old, new)


def test_comments_follow_elements_that_are_added_and_moved_inside_a_list_that_shifts():
    def version(before, letters):
        lines = "".join(f'   // on {one}\n   "{one}", // after {one}\n' for one in letters)
        return f'[\n{before} {{"id": "z", "l": [\n{lines}   "end"\n ]}}\n]'

    first, second = ' {"id": "x"},\n', ' {"id": "y"},\n {"id": "w"},\n'
    versions = version(first, "abc"), version(first, "oabc"), version(second, "bcat")
    result = merge_texts(rows(id=id_of("m"), l={"uniqueItems": True}), *versions)
    assert (result.conflicts, result.ours.text.characters) == ([], version(second, "obcat"))


@pytest.mark.parametrize("kind", ["list", "map"])
def test_a_rename_that_meets_a_change_is_called_one_and_each_half_is_that_sides(kind):
    def version(id, stack):
        entries = {"rope": {"mass": 1}, id: {"kind": "plant", "mass": 2, "stack": stack}}
        return entries if kind == "map" else [{"id": id} | rest for id, rest in entries.items()]

    schema = rows(id=id_of("items")) if kind == "list" else {"propertyNames": id_of("items")}
    versions = version("kelp", 50), version("kelp", 60), version("weed", 50)
    result = merge_texts(schema, *map(json.dumps, versions))
    assert ["theirs renamed it to `weed`" in message for message in result.conflicts] == [True]
    assert (result.ours.data, result.theirs.data) == versions[1:]


def test_a_table_that_they_sorted_keeps_our_tuning():
    def table(order, hp=1):
        return json.dumps([{"id": id, "hp": hp} for id in order])

    assert (
        merge_texts(rows(id=id_of("m")), table("cab"), table("cab", 2), table("abc")).ours.raw
        == table("abc", 2).encode()
    )


def test_a_stored_order_leaves_only_itself_in_conflict():
    schema = rows(id=id_of("m")) | {"x-stored": True}
    a, b, c, tuned = {"id": "a", "hp": 1}, {"id": "b"}, {"id": "c"}, {"id": "a", "hp": 2}
    result = merge_texts(schema, *map(json.dumps, ([a], [a, b], [tuned, c])))
    assert (len(result.conflicts), result.ours.data, result.theirs.data) == (1, [tuned, b], [tuned, c])


@pytest.mark.parametrize(
    ("schema", "base", "ours", "theirs"),
    [
        ({}, {}, ["north", "east"], ["south", "west"]),
        ({}, {}, ["north", "east"], ["east", "north"]),
        ({}, {"l": []}, ["north", "east"], ["east", "north"]),
        ({}, {"l": []}, [1, 2], [2, 1]),
        (rows(id=id_of("m")) | {"x-stored": True}, {"l": []}, [{"id": "a"}, {"id": "b"}], [{"id": "b"}, {"id": "a"}]),
    ],
)
def test_two_orders_of_new_elements_are_a_conflict_with_each_in_its_half(schema, base, ours, theirs):
    result = merge_texts(fields(l=schema), *map(json.dumps, (base, {"l": ours}, {"l": theirs})))
    assert (len(result.conflicts), result.ours.data["l"], result.theirs.data["l"]) == (1, ours, theirs)


@pytest.mark.parametrize(
    ("schema", "one", "other"), [({"uniqueItems": True}, "a", "b"), (rows(id=id_of("m")), {"id": "a"}, {"id": "b"})]
)
def test_a_set_or_a_table_that_both_sides_began_is_joined(schema, one, other):
    result = merge_texts(fields(l=schema), *map(json.dumps, ({}, {"l": [one]}, {"l": [other]})))
    assert (result.conflicts, result.ours.data) == ([], {"l": [one, other]})


def test_a_long_list_of_repeats_is_merged_where_it_is_clear():
    base = [wave("rat", n % 7) for n in range(5000)]
    ours, theirs = [wave("bat"), *base], [*base[:-1], wave("rat", 1, 60)]
    assert merge_texts({}, *map(json.dumps, (base, ours, theirs))).ours.data == [wave("bat"), *theirs]


@pytest.mark.parametrize(
    ("kind", "most_needless"), [("records", 0.15), ("repeated records", 0.25), ("duplicate ids", 0.25), ("texts", 0.5)]
)
def test_a_merge_is_right_or_a_conflict(kind, most_needless):
    write_game({"a.json": SCHEMAS[kind]})
    contract, mergeable, needless = load_contract("schemas"), 0, 0
    for case in (random_case(kind, seed) for seed in range(300)):
        result = merge_data(contract, *(parse(json.dumps(one), Dialect()) for one in case.lists), Labels())
        assert result.conflicts or case.is_right(result.ours.data), case
        mergeable += case.right is not None
        needless += case.right is not None and bool(result.conflicts)
    assert needless < most_needless * mergeable


@pytest.fixture
def merged():
    write("c", {"contract.toml": 'name = "T"\n[[stages]]\nname = "s"\nfiles."a.json" = "s.json"'})
    write("c", {"s.json": fields(mobs=rows(id=id_of("mobs")))})
    contract = load_contract("c")

    def merge(*versions):
        sources = [parse(json.dumps(version, indent=1), Dialect()) for version in versions]
        result = merge_data(contract, *sources, Labels())
        return None if result.conflicts else result.ours.data

    return merge


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "expected"),
    [
        (["a"], ["a", "b"], ["c", "a", "d"], ["c", "a", "b", "d"]),
        (["a", "b"], ["b"], ["a", "b", "c"], ["b", "c"]),
        (["a"], ["b"], ["c"], None),
        (["a", "b"], ["a", "b", "c"], ["b", "a"], ["b", "a", "c"]),
        (["a", "b", "c"], ["b", "a", "c"], ["a", "c", "b"], None),
        (["rat", "bat", "orc"], ["elk", "bat", "orc"], ["rat", "elk", "orc"], ["elk", "elk", "orc"]),
        (["a", "b"], ["a", "b", "c"], ["a", "b", "c", "d"], ["a", "b", "c", "d"]),
        (["a", "a"], ["a"], ["a", "b"], None),
        (
            [wave("rat"), wave("bat")],
            [wave("bat", 3), wave("orc")],
            [wave("rat"), wave("bat", 1, 60)],
            [wave("bat", 3, 60), wave("orc")],
        ),
        ([wave("rat"), wave("bat")], [wave("bat", 3), wave("orc")], [wave("rat", 1, 60), wave("bat")], None),
        ([wave("rat"), wave("bat")], [wave("rat"), wave("bat", 2), wave("orc")], [wave("rat")], None),
        ([wave("rat")], [wave("orc")], [wave("rat", 2)], None),
        ([wave("rat", 1), wave("rat", 2)], [wave("rat", 2), wave("rat", 3)], [wave("rat", 1), wave("rat", 2, 9)], None),
        (["a", "b"], ["b", "a"], ["a", "b", "c"], ["b", "a", "c"]),
        ([1, 2], [5, 2], [1, 6], [5, 6]),
        ([1, 2], [5, 2], [6, 2], None),
        ([1, 2], [1, 2, 3], [1, 2, 4], None),
        ([{"x": 1}], [{"x": 1}, {"x": 2}], [{"x": 1}, {"x": 3}], [{"x": 1}, {"x": 2}, {"x": 3}]),
        (
            [{"x": 1}, {"x": 2}],
            [{"x": 0}, {"x": 1}, {"x": 2}],
            [{"x": 1}, {"x": 2, "y": 1}],
            [{"x": 0}, {"x": 1}, {"x": 2, "y": 1}],
        ),
        ([{"x": 1}, {"x": 2}], [{"x": 2}], [{"x": 1, "y": 1}, {"x": 2}], None),
    ],
)
def test_lists_without_ids(merged, base, ours, theirs, expected):
    assert merged({"l": base}, {"l": ours}, {"l": theirs}) == (expected and {"l": expected})


TABLES = st.dictionaries(st.sampled_from("abc"), st.dictionaries(st.sampled_from("xy"), st.integers(0, 2)))


@given(TABLES, TABLES, TABLES)
def test_a_merge_loses_neither_side_s_change(merged, base, ours, theirs):
    def flat(table):
        return {(id, key): value for id, fields in table.items() for key, value in (fields | {"id": id}).items()}

    result = merged(*({"mobs": [{"id": id} | table[id] for id in sorted(table)]} for table in (base, ours, theirs)))
    if result is not None:
        old, got = flat(base), flat({mob["id"]: mob for mob in result["mobs"]})
        for place in flat(ours) | flat(theirs) | old:
            changed = {side.get(place) for side in (flat(ours), flat(theirs))} - {old.get(place)}
            assert {got.get(place)} == (changed or {old.get(place)})


@given(st.lists(st.sampled_from(["a\n", "b\n", "c\n"])), st.lists(st.sampled_from(["a\n", "b\n", "c\n"])))
def test_markers_hold_both_sides(ours, theirs):
    texts = "".join(ours), "".join(theirs)
    assert sides_of(with_markers(*texts, Labels())) == texts


def test_json5_keeps_each_side_s_spelling_and_comments():
    write_game({"a.json": rows(id=id_of("items"))}, "[json]\njson5 = true")
    contract = load_contract("schemas")
    base = "[\n  {id: 'axe', url: 'http://a', n: .5},\n  {id: 'bow', n: 0x10},\n]\n"
    ours = base.replace("'http://a'", "'http://b'")
    theirs = base.replace("n: .5},", "n: +.75}, // it's more").replace("]\n", "  // new\n  {id: 'c d', n: 1.},\n]\n")
    versions = (parse(text, contract.format.dialect) for text in (base, ours, theirs))
    merged = merge_data(contract, *versions, Labels("ours", "theirs"))
    assert (merged.conflicts, merged.lost_comments) == ([], [])
    assert merged.ours.raw.decode() == theirs.replace("'http://a'", "'http://b'")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_heading_under_which_both_sides_added_stands_once(newline):
    def version(*names):
        lines = "".join(f'  // on {name}\n  {{"id": "{name}"}},\n' for name in names)
        return f'[\n  // weapons\n{lines}  {{"id": "axe"}}\n]\n'.replace("\n", newline)

    result = merge_texts(rows(id=id_of("items")), version(), version("bow"), version("club"))
    assert (result.conflicts, result.lost_comments, result.ours.raw.decode()) == ([], [], version("bow", "club"))


@pytest.mark.parametrize(
    ("ours", "theirs", "merged"),
    [
        ((2, "old"), (1, "new"), (2, "new")),
        ((1, "mine"), (1, "hers"), (1, "mine; hers")),
        ((1, "new"), (2, "old"), (2, "new")),
        (None, (2, "old"), (2, "old")),
        ((2, "old"), None, (2, "old")),
        ((1, "old"), None, None),
        ((2, "old"), (3, "old"), "a conflict"),
    ],
)
def test_an_entry_of_the_snapshot_is_merged_with_its_reason(ours, theirs, merged):
    def version(entry):
        entries = (
            [{"rule": "r", "file": "a.json", "subject": "s", "value": entry[0], "reason": entry[1]}] if entry else []
        )
        return parse(stored_text(FORM, {key: [] for key in FORM.lists} | {"warnings": entries}, like=None), Dialect())

    result = merge_stored(FORM, version((1, "old")), version(ours), version(theirs), Labels())
    assert len(result.conflicts) == (merged == "a conflict")
    expected = (ours, theirs) if result.conflicts else (merged, merged)
    assert [result.ours.data, result.theirs.data] == [version(entry).data for entry in expected]
