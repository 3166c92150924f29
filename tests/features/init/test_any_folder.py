"""`init` takes any folder of JSON."""

import json
import os
import random

import pytest
from helpers import write
from inferring import contents

SEEDS = range(int(os.environ.get("INIT_SEEDS", "60")))
FOLDERS = [
    "",
    "",
    "items/",
    "items/rare/",
    "levels/a/",
    "levels/b/",
    "mods/x/",
    "mods/y/",
    "lang/",
    "ns/recipes/",
    "[é] 1/",
]
STEMS = [
    "items",
    "items_cave",
    "mobs_cave",
    "mobs_town",
    "Map1",
    "Map2",
    "mod",
    "en",
    "de",
    "axe",
    "other",
    "1",
    "a.b",
    "{x}",
]
KEYS = [
    "id",
    "name",
    "type",
    "itemId",
    "item",
    "copy-from",
    "min",
    "max",
    "index",
    "code",
    "1",
    "$ref",
    "x-id",
    "",
    "é/~",
    "//",
]
WORDS = [
    "axe",
    "iron_bar",
    "Iron_Bar",
    "iron_bra",
    "oak_log",
    "ns:axe",
    "#axe",
    "item",
    "x",
    "",
    "1",
    "a b",
    "[axe] {0}",
]
LEAVES = [*WORDS, None, True, 0, 1, 2, -1, 1.5, 2.0, 10**20]


def any_value(rng, depth):
    form = rng.random() if depth else 1
    if form < 0.2:
        return [any_value(rng, depth - 1) for _ in range(rng.randrange(4))]
    if form < 0.4:
        return {rng.choice(KEYS + WORDS): any_value(rng, depth - 1) for _ in range(rng.randrange(4))}
    return rng.choice(LEAVES)


def any_kind(rng):
    """Makes records that are alike, since only those lead to tables and references."""
    fields = {key: rng.choice(["id", "id", "number", "word", "any"]) for key in rng.sample(KEYS, rng.randint(1, 5))}
    if rng.random() < 0.6:
        fields["id"] = rng.choice(["id", "id", "number"])

    def record(number):
        values = {"id": f"thing_{chr(ord('a') + number)}", "number": number, "word": rng.choice(WORDS[:4])}
        own = {key: values.get(sort) for key, sort in fields.items()}
        return {key: any_value(rng, 3) if value is None or rng.random() < 0.02 else value for key, value in own.items()}

    return record


def any_file(rng, kinds):
    record, start = rng.choice(kinds), rng.choice([0, 0, 1, 13])
    records = [record(start + n) for n in range(rng.choice([1, 2, 5, 24]))]
    keyed = {f"thing_{chr(ord('a') + start + n)}": one for n, one in enumerate(records)}
    texts = {word: rng.choice(WORDS) for word in WORDS[: len(records)]}
    data = rng.choice(
        [records, records, [None, *records], records[0], keyed, {"rows": records}, texts, any_value(rng, 4)]
    )
    text = json.dumps(data)
    return rng.choice([text] * 20 + [f"// note\n{text}", text[:-1], f"{text[:-1]},{text[-1]}"])


@pytest.mark.parametrize("seed", SEEDS)
def test_any_folder_gets_a_contract_that_an_update_leaves_alone(gamedata, seed):
    rng = random.Random(seed)
    kinds, folders = [any_kind(rng) for _ in range(3)], rng.sample(FOLDERS, rng.randint(1, 4))
    names = [f"{rng.choice(folders)}{rng.choice(STEMS)}.json" for _ in range(rng.randint(1, 10))]
    write("data", {name: any_file(rng, kinds) for name in ["first.json", *names]})
    made = gamedata("init", "data", *(["--strict"] if seed % 4 == 0 else []))
    assert (made.code, made.err) == (0, "")
    checked = gamedata("check", "--format", "json")
    assert checked.code in (0, 1) and checked.err == ""
    before = contents(".")
    updated = gamedata("init", "--update")
    assert (updated.code, updated.err) == (0, "")
    assert contents(".") == before, updated.out


def any_typed_record(rng):
    keys = rng.sample(["id", "copy-from", "abstract", "item", "kind", "use"], rng.randrange(5))
    values = {key: any_value(rng, 2 if key in ("item", "use") else 0) for key in keys}
    values = {key: value for key, value in values.items() if "iron_bra" not in str(value)}  # a slip is a finding
    names = {key: rng.choice(["iron_bar", "Iron_Bar", "oak_log", "ns:axe"]) for key in keys if rng.random() < 0.7}
    return {"type": rng.choice(["item", "spell"])} | values | names


@pytest.mark.parametrize("seed", SEEDS)
def test_parents_and_mods_never_make_a_wrong_shape_or_a_fix(gamedata, seed):
    rng = random.Random(seed)
    names = rng.sample(["a.json", "items/b.json", "mods/x/a.json", "mods/y/c.json"], rng.randint(1, 4))
    write("data", {name: [any_typed_record(rng) for _ in range(rng.randint(1, 8))] for name in names})
    assert gamedata("init", "data", *(["--table-by", "type"] if seed % 2 else [])).err == ""
    checked = gamedata("check", "--format", "json")
    assert checked.err == "" and set(checked.rules) <= {"duplicate-id", "reference-cycle"}
    before = contents("data")
    gamedata("check", "--fix")
    assert contents("data") == before
