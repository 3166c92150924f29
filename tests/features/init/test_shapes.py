"""The shapes that `init` learns let honest work through, and stop slips."""

import json
from itertools import product
from pathlib import Path

import pytest
from helpers import write
from inferring import ITEMS, NAMES, infer

from validator.features.init.shapes.structure import Objects, why_is_map

DAMAGE = ["Blunt", "Pierce", "Fire"]
GONE = ...  # it reads the same in every process, as the name of a test must


@pytest.fixture
def after(gamedata):
    """The rules that are broken by one more record in a file. The file is put back afterwards."""

    def call(file, record, **changes):
        path = Path("data", f"{file}.json")
        before = path.read_bytes()
        record = {key: value for key, value in (record | changes).items() if value is not GONE}
        path.write_text(json.dumps([*json.loads(before), record]))
        rules = gamedata("check", "--format", "json").rules
        path.write_bytes(before)
        return rules

    return call


def weapon(n, name):
    keys = {"id": name, "reload": n + 1, "quick": DAMAGE[n % 2], "heavy": DAMAGE[n % 3], "spread": [n, n + 4]}
    return keys | {"minLevel": 1, "maxLevel": n + 1} | ({"charges": 3, "ammo": "oil"} if n % 5 else {})


WEAPONS = [weapon(n, name) for n, name in enumerate([*NAMES, *ITEMS])]
NEW = weapon(1, "new")


@pytest.mark.parametrize(
    ("changes", "rules"),
    [
        ({"reload": 2.5, "twoHanded": True, "heavy": "Lightning", "quick": "Fire"}, []),
        ({"charges": GONE, "ammo": GONE, "spread": [4, 4]}, []),
        ({"relaod": 2}, ["likely-typo"]),
        ({"heavy": "Peirce"}, ["likely-typo"]),
        ({"quick": "Frie"}, ["likely-typo"]),
        ({"reload": "2"}, ["wrong-type"]),
        ({"reload": GONE}, ["missing-key"]),
        ({"ammo": GONE}, ["missing-key"]),
        ({"charges": GONE}, ["missing-key"]),
        ({"spread": [9, 2]}, ["out-of-order"]),
        ({"minLevel": 9}, ["out-of-order"]),
    ],
    ids=str,
)
def test_what_is_new_passes_and_a_slip_does_not(gamedata, after, changes, rules):
    infer(gamedata, {"weapons.json": WEAPONS})
    assert after("weapons", NEW, **changes) == rules


def test_strict_closes_the_sets(gamedata, after):
    infer(gamedata, {"weapons.json": WEAPONS, "sounds.json": [{"id": id, "loop": True} for id in "abc"]}, "--strict")
    assert "a new word is unlikely" in Path("schemas/evidence.txt").read_text()
    assert after("weapons", NEW, quick="Fire") == []
    assert after("weapons", NEW, twoHanded=True) == ["unknown-key"]
    assert after("weapons", NEW, heavy="Lightning") == ["not-allowed"]
    assert after("weapons", NEW, reload=2.5) == ["wrong-type"]
    assert after("sounds", {"id": "d"}) == ["missing-key"]


def test_few_entries_require_only_their_id(gamedata, after):
    infer(gamedata, {"sounds.json": [{"id": n, "loop": True} for n in range(1, 20)]})
    assert after("sounds", {"id": 40}) == []
    assert after("sounds", {"loop": True}) == ["missing-key"]
    assert after("sounds", {"id": 40.5}) == ["wrong-type"]


def test_fields_share_one_list_of_words(gamedata):
    inferred = infer(gamedata, {"weapons.json": WEAPONS})
    schema = inferred.schemas["weapons"]
    assert schema["$defs"] == {"heavy_words": {"x-open": True, "examples": sorted(DAMAGE)}}
    assert schema["items"]["properties"]["quick"]["$ref"] == "#/$defs/heavy_words"
    assert "[].heavy holds words: 3 different ones in 52 values" in inferred.evidence


def test_names_amounts_and_sentences_are_no_words(gamedata, after):
    rows = [{"label": name, "weight": "5 kg", "hint": "It is said to be old"} for name in NAMES]
    infer(gamedata, {"relics.json": rows})
    assert after("relics", {"label": "iron_axes", "weight": "5 kgs", "hint": "It is said to be odl"}) == []


def test_a_union_is_open(gamedata, after):
    rows = [{"type": "potion", "id": name, "weight": 1, "effects": 2} for name in NAMES]
    rows += [{"type": "recipe", "result": name, "time": 1, "effect": 2} for name in NAMES[:5]]
    infer(gamedata, {"pack.json": rows})
    potion = rows[0] | {"id": "new"}
    assert after("pack", {"type": "shrine", "weight": "heavy"}) == []
    assert after("pack", potion, effect=1) == after("pack", rows[-1], time=GONE) == []
    assert after("pack", potion, type="potoin") == after("pack", {"type": "shrine", "wieght": 1}) == ["likely-typo"]
    assert after("pack", potion, weight=GONE) == after("pack", potion, type=GONE) == ["missing-key"]
    assert after("pack", rows[-1], result="iron_aex") == ["unknown-id"]


def test_siblings_are_those_of_one_type(gamedata, after):
    rows = [{"type": "gun", "price": 1, "mass": 1, "clip": 6}] * 20 + [{"type": "club", "price": 1, "mass": 1}] * 3
    infer(gamedata, {"arms.json": rows})
    assert after("arms", rows[0], clip=GONE) == after("arms", rows[-1], price=GONE) == ["missing-key"]
    assert after("arms", rows[-1]) == after("arms", {"type": "fist"}) == []


def test_a_child_need_not_have_what_the_others_all_have(gamedata, after):
    rows = [{"id": name, "hp": 1} for name in NAMES] + [{"id": "pup", "copy-from": NAMES[0]}]
    infer(gamedata, {"units.json": rows})
    assert after("units", rows[-1], id="cub") == []
    assert after("units", {"id": "cub"}) == ["missing-key"]


@pytest.mark.parametrize(
    ("lamps", "with_only_fuel", "is_needed"), [(20, 35, True), (10, 2, True), (10, 35, False), (9, 0, False)]
)
def test_a_key_needs_only_a_companion_that_is_no_chance(gamedata, after, lamps, with_only_fuel, is_needed):
    rows = [{"light": 1, "fuel": 1}] * lamps + [{"fuel": 1}] * with_only_fuel + [{"price": 1}] * 15
    infer(gamedata, {"tools.json": rows})
    assert after("tools", {"light": 1}) == (["missing-key"] if is_needed else [])
    assert after("tools", {"fuel": 1}) == []


def test_a_tag_names_the_key_that_it_needs(gamedata, after):
    infer(gamedata, {"charges.json": [{"type": "trap", "trap": "pit"}, {"type": "field", "field": "fire"}]})
    assert after("charges", {"type": "field", "trap": "fire"}) == ["missing-key"]
    assert after("charges", {"type": "solar"}) == []


def test_a_few_sentences_among_empty_texts_are_no_words(gamedata, after):
    infer(gamedata, {"skills.json": [{"help": ""}] * 30 + [{"help": "It hits all the enemeis at once"}]})
    assert after("skills", {"help": "It hits all the enemies at once"}) == []


def test_a_key_that_is_always_false_may_be_left_out(gamedata, after):
    infer(gamedata, {"tags.json": [{"replace": False, "weight": 0}] * 20})
    assert after("tags", {"weight": 0}) == []
    assert after("tags", {"replace": False}) == ["missing-key"]


def test_words_that_are_near_one_another_say_nothing_of_the_next(gamedata, after):
    masks = ["".join(cells) for size in (3, 4) for cells in product("VB", repeat=size)]
    infer(gamedata, {"rocks.json": [{"mask": mask} for mask in masks * 3]})
    assert after("rocks", {"mask": "VVBBB"}) == []
    assert after("rocks", {"mask": " VVB"}) == ["bad-format"]


@pytest.mark.parametrize("is_loose", [True, False])
def test_a_first_list_passes_only_in_a_loose_format(gamedata, after, is_loose):
    row = {"a": "x", "b": "x", "c": "x", "steps": "soft", "hp": 1}
    infer(gamedata, {"beasts.json": [row, row | dict.fromkeys("abc", ["x"] if is_loose else "y")]})
    assert after("beasts", row, steps=["soft", "wet"]) == ([] if is_loose else ["wrong-type"])
    assert after("beasts", row, steps=1) == after("beasts", row, hp="1") == ["wrong-type"]


def test_a_key_that_often_mixes_types_takes_any(gamedata, after):
    row = {"sum": {"left": 1}, "min": {"left": "x"}, "max": {"left": 2}, "neg": {"left": 3}, "cost": {"gold": 1}}
    nested = {operation: {"left": {"noise": 1}} for operation in ("sum", "min", "max")}
    infer(gamedata, {"terms.json": [row, row | nested] * 15})
    assert after("terms", row, neg={"left": "height"}) == []
    assert after("terms", row, cost={"gold": "1"}) == ["wrong-type"]


def test_a_place_of_many_types_takes_any(gamedata, after):
    infer(gamedata, {"commands.json": [{"argument": value} for value in ("a", 1, [])]})
    assert after("commands", {"argument": False}) == []


@pytest.mark.parametrize(
    ("objects", "is_map"),
    [
        ([{"1": "a", "-2": "b"}], True),
        ([dict.fromkeys("#abc", "wall")], True),
        ([dict.fromkeys("rgba", 1)], False),
        ([{f"key{n}": 1 for n in range(99)}], True),
        ([{name: {"text": ""} for name in ITEMS}], True),
        ([{name: {"text": ""} for name in ITEMS}] * 3, False),
        ([{"min": {"x": 1}, "max": {"x": 2}}], False),
    ],
)
def test_what_is_a_map(objects, is_map):
    assert bool(why_is_map(Objects(objects, stands_alone=False, are_ids=lambda _: False))) is is_map


def test_orders_that_the_data_does_not_bear_out(gamedata):
    rows = [{"min": 1, "max": n, "at": [n, 9], "size": [1, 2]} for n in range(20)]
    assert "x-order" not in json.dumps(infer(gamedata, {"spawns.json": rows}).schemas)


def test_an_id_that_is_its_position(gamedata):
    rows = [{"id": n} for n in range(4)]
    infer(gamedata, {"Items.json": [None, *rows[1:]], "moods.json": [row | {"a": 1, "b": 2} for row in rows]})
    write("data", {"Items.json": [None, *rows[2:]], "moods.json": rows[2:]})
    assert gamedata("check", "--format", "json").labels == ["wrong-index Items.json#/1/id"]


def test_a_lone_value_is_listed_and_excuses_no_other(gamedata, after):
    rows = [{"id": name, "price": 1} for name in NAMES] + [{"id": "odd", "price": "5"}]
    assert '"5" (data/items.json:' in infer(gamedata, {"items.json": rows}).out
    assert after("items", {"id": "new", "price": "6"}) == ["wrong-type"]


def test_rare_spellings_and_a_lone_lack_are_listed(gamedata):
    rows = [{"slot": ["head", "hand"][n % 2], "damage": 1, "price": 2} for n in range(60)]
    rows[7]["damgae"], rows[8]["slot"] = rows[7].pop("damage"), "haed"
    del rows[9]["price"]
    evidence = infer(gamedata, {"gear.json": rows}).evidence
    assert "may be a misspelt `damage`" in evidence and 'may be a misspelt "head"' in evidence
    assert "lacks `price`, which the other 59 all have" in evidence and "lacks `damage`" not in evidence


def test_maps_keyed_by_id_are_told_from_records(gamedata):
    files = {
        "items.json": {name: {"price": 1, "weight": 2} for name in ITEMS},
        "start.json": {"bag": {"wool": 1, "clay": 2, "rope": 3}, "stats": {"hp": 1, "mana": 2, "luck": 3}},
    }
    schemas = infer(gamedata, files).schemas
    assert schemas["items"]["propertyNames"] == {"x-id": "items"}
    assert schemas["start"]["properties"]["bag"]["propertyNames"] == {"x-ref": "items"}
    assert list(schemas["start"]["properties"]["stats"]["properties"]) == ["hp", "mana", "luck"]


def test_each_position_of_a_short_list_has_its_type(gamedata, after):
    infer(gamedata, {"recipes.json": [{"needs": [name, 2]} for name in ITEMS]})
    assert after("recipes", {"needs": ["tin", 1, "rusty"]}) == []
    assert after("recipes", {"needs": ["tin", "1"]}) == ["wrong-type"]


def test_a_record_that_holds_its_own_kind_is_defined_once(gamedata, after):
    leaf = {"text": "Bye", "item": "wool"}
    talks = [{"start": {"text": "Hi", "replies": [{"text": "Yes", "replies": [leaf | {"item": n}]}]}} for n in ITEMS]
    inferred = infer(gamedata, {"items.json": [{"id": name} for name in ITEMS], "talks.json": talks})
    assert inferred.schemas["talks"]["$defs"]["start"]["properties"]["replies"]["items"] == {"$ref": "#/$defs/start"}
    deeper = {"replies": [{"replies": [{"replies": [{"item": "wol"}]}]}]}
    assert after("talks", {"start": deeper}) == ["unknown-id"]


@pytest.mark.parametrize("options", [(), ("--strict",)])
def test_records_without_a_usable_tag(gamedata, options):
    files = {"a.json": [{"type": 3}, {"type": 2.5}], "b.json": [{"type": "wall", "size": 1}, {}]}
    assert infer(gamedata, files, "--table-by", "type", *options).schemas


def test_strict_with_a_word_or_an_object(gamedata, after):
    infer(gamedata, {"doors.json": [{"type": "wood"}, {"type": {"like": "wood"}}]}, "--strict")
    assert after("doors", {"type": {"size": 1, "like": "wood"}}) == ["unknown-key"]


def test_a_tagged_file_whose_other_records_are_empty(gamedata):
    assert infer(gamedata, {"a.json": [{"type": "wall", "id": "a"}, {}]}, "--table-by", "type").tables == ["wall"]
