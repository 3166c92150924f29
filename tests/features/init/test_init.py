import json
import os
import shutil
from pathlib import Path

from helpers import in_terminal, posix_only, replace, write
from hypothesis import given, settings
from hypothesis import strategies as st
from inferring import ITEMS, NAMES, contents, infer


def test_driftlands(gamedata, data, snapshot):
    assert gamedata("init", "data").out.replace(Path.cwd().name, "game") == snapshot
    assert gamedata("check").code == 0
    text = "".join(path.read_text() for path in Path("schemas").glob("*.json"))
    assert "minimum" not in text and "maximum" not in text
    replace(data / "crafting.json", '"kelp"', '"klep"')
    replace(data / "movement.json", "moveSpeed", "moveSped")
    replace(data / "tide.json", "45.0", '"45"')
    assert len(gamedata("check", "--format", "json").labels) == 3


KEYS = st.sampled_from(["id", "name", "itemId", "items", "1", "2", "$ref", "x-id", "", "é/~"])
LEAVES = st.sampled_from([None, True, 0, 1, 2, 1.5, "", "1", "iron_bar", "oak_log", "a b"])
DATA = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=5) | st.dictionaries(KEYS, inner), max_leaves=25)


@settings(max_examples=150)
@given(st.lists(DATA | st.lists(st.fixed_dictionaries({"id": LEAVES, "itemId": DATA})), min_size=1, max_size=3))
def test_any_data_passes_its_inferred_shapes(gamedata, documents):
    for folder in ("data", "schemas"):
        shutil.rmtree(folder, ignore_errors=True)
    write(
        "data", {f"{name}.json": json.dumps(data) for name, data in zip(("items", "b", "c"), documents, strict=False)}
    )
    assert gamedata("init", "data").err == ""
    result = gamedata("check", "--format", "json")
    assert result.err == ""
    assert {label.split()[0] for label in result.labels} <= {"unknown-id", "duplicate-id"}
    assert "nothing to add" in gamedata("init", "--update").out


WORDS = st.sampled_from(["iron_bar", "Iron_Bar", "oak_log", "a:b", "#oak_log", "item", "spell", "", None, 1, 2])
NESTED = st.recursive(
    WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["id", "type", "and", "//"]), inner),
    max_leaves=6,
)
TYPED = st.lists(
    st.fixed_dictionaries(
        {"type": st.sampled_from(["item", "spell"])},
        optional={"id": WORDS, "copy-from": WORDS, "abstract": WORDS, "item": NESTED, "kind": WORDS, "use": NESTED},
    ),
    max_size=8,
)


@settings(max_examples=150)
@given(
    st.dictionaries(st.sampled_from(["a.json", "items/b.json", "mods/x/a.json", "mods/y/c.json"]), TYPED, min_size=1),
    st.booleans(),
)
def test_parents_and_mods_never_make_a_wrong_shape_or_a_fix(gamedata, files, is_by_type):
    for path in ("data", "schemas"):
        shutil.rmtree(path, ignore_errors=True)
    Path("gamedata.toml").unlink(missing_ok=True)
    write("data", files)
    assert gamedata("init", "data", *(["--table-by", "type"] if is_by_type and any(files.values()) else [])).err == ""
    result = gamedata("check", "--format", "json")
    assert result.err == "" and set(result.rules) <= {"duplicate-id", "reference-cycle"}
    before = contents("data")
    gamedata("check", "--fix")
    assert contents("data") == before


def test_records_of_unlike_types_become_a_tagged_union(gamedata):
    rows = [{"type": "item", "id": name, "weight": 1, "made_of": "wool"} for name in ITEMS]
    rows += [{"type": "recipe", "result": name, "time": 1, "skill": 2} for name in ITEMS]
    _, schemas, _, _ = infer(gamedata, {"pack.json": rows})
    item, recipe = schemas["pack"]["items"]["then"]["oneOf"]
    assert (item["properties"]["id"]["x-id"], recipe["properties"]["result"]["x-ref"]) == ("pack", "pack")


@posix_only
def test_the_output_fits_one_screen_and_keeps_text_inert(gamedata):
    files = {
        f"kind{letter}s.json": [{"id": f"{letter}_{name}", letter: name} for name in NAMES]
        for letter in "abcdefghijklmnopq"
    }
    write("data", files | {"items.json": [{"id": name} for name in NAMES], "\x1b[2J.json": "{"})
    lines = in_terminal(["init", "data"], NO_COLOR="1", COLUMNS="80").splitlines()
    assert len(lines) < 24 and max(map(len, lines)) <= 80 and "\x1b" not in "".join(lines)
    assert Path("schemas/evidence.txt").read_text().count(" -> items") == 17


def test_check_points_to_init_when_the_data_is_another_games(gamedata, data):
    write("other", {"items.json": [], "manifest.json": {"name": "Other"}, "spells.json": []})
    result = gamedata("check", "other")
    assert result.code == 2 and "run `gamedata init other`" in result.err
    os.remove(data / "manifest.json")
    assert gamedata("check", "data", "--format", "json").labels == ["missing-file manifest.json#"]
