import json

import pytest
from helpers import replace, set_value, spawn, write


def upcoming(result):
    return [f"{found['rule']} {found['file']}#{found['pointer']}" for found in result.json["upcoming"]]


@pytest.fixture
def blocked(data):
    set_value("data/items.json", "/items/0/maxStack", 0)
    set_value("data/structures.json", "/structures/0/category", "fence")
    set_value("data/crafting.json", "/recipes/0/output/item", "no_such_item")


def test_skipped_stages_stay_skipped_and_show_what_is_to_come(blocked, report):
    result = report("check data")
    assert result.json["counts"]["errors"] == 1
    assert [stage["status"] for stage in result.json["stages"][6:8]] == ["skipped", "skipped"]
    assert upcoming(result) == [
        "not-allowed structures.json#/structures/0/category",
        "unknown-id crafting.json#/recipes/0/output/item",
    ]


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_the_formats_for_people_show_them(blocked, gamedata, format):
    shown = gamedata("check", "data", "--format", format).out
    assert shown.count("upcoming error") == 2 and "no_such_item" in shown and "2 more upcoming" in shown


def test_boot_does_not_look_ahead(blocked):
    assert json.loads(spawn("gamedata-boot", "data").out)["upcoming"] == []


@pytest.mark.parametrize("id", ["Big Stone", "Stone", "", 5, "kelp"])
def test_a_faulty_id_explains_the_references_that_miss_it(data, report, id):
    set_value("data/items.json", "/items/5/id", id)
    assert upcoming(report("check data")) == []


def test_a_faulty_id_does_not_explain_a_near_miss_of_a_sound_one(data, report):
    set_value("data/items.json", "/items/5/id", "Big Plank")
    set_value("data/crafting.json", "/recipes/1/inputs/0/item", "klep")
    assert upcoming(report("check data")) == ["unknown-id crafting.json#/recipes/1/inputs/0/item"]


def test_an_unread_file_explains_every_reference_into_it(data, report):
    write("data", {"items.json": "{"})
    assert upcoming(report("check data")) == []


def test_two_runs_show_eleven_mistakes_in_seven_files(data, report):
    mistakes = {
        "items.json#/items/0/maxStack": 0,
        "combat.json#/baseDamage": "ten",
        "enemies.json#/enemies/0/tier": 3,
        "enemies.json#/enemies/1/attacks/0/shape": "thrown",
        "structures.json#/structures/0/cost/0/item": "plnak",
        "structures.json#/structures/1/footprint/w": 0,
        "crafting.json#/recipes/0/output/item": "no_such_item",
        "lands.json#/templates/0/guardArchetypesByBand/shore/0": "crab",
        "harvest.json#/nodes/0/item": "wood",
    }
    for place, value in mistakes.items():
        file, pointer = place.split("#")
        set_value(f"data/{file}", pointer, value)
    syntax = {"items.json": ('"Kelp",', '"Kelp"'), "enemies.json": ("true", "yes")}
    for file, (right, wrong) in syntax.items():
        replace(f"data/{file}", right, wrong)

    first = report("check data")
    assert {f"invalid-json {file}#" for file in syntax} <= set(first.labels)
    for file, (right, wrong) in syntax.items():
        replace(f"data/{file}", wrong, right)
    second = report("check data")
    assert {label.split()[1] for label in (*second.labels, *upcoming(second))} == set(mistakes)
