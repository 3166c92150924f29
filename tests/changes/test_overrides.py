import pytest
from helpers import fields, id_of, ref, rows, write, write_game

ITEMS = rows(
    id=id_of("items"), name={"type": "string"}, cost={"x-was": "price"}, base={"type": "string"}, tags={"type": "array"}
)
MODS = '[mods]\n[tables.items]\ninherit = "base"\nsame-id = "merge"\n'
AXE, ORE = {"id": "axe", "cost": 1, "tags": ["a", "b"]}, {"id": "ore"}


@pytest.fixture
def check(report):
    write_game({"items.json": fields(list=ITEMS), "*drops.json": rows(item=ref("items"))}, MODS)
    write("data", {"items.json": {"list": [AXE, ORE]}, "drops.json": [{"item": "ore"}]})
    return lambda more="": report(f"check --overrides mine {more}").json


def advice(document):
    return {found["path"]: found["help"] for found in document["findings"] if found["rule"] == "unknown-id"}


@pytest.mark.parametrize(
    ("content", "lacks"),
    [
        ({"list": [ORE, AXE | {"cost": 9, "name": "Axe"}]}, []),
        ({"list": [AXE]}, ["items[ore]"]),
        ({"list": [{"id": "axe", "tags": ["b"]}, ORE]}, ["items[axe].cost", "1 element of items[axe].tags"]),
        ({"list": [{"id": "axe", "price": 1, "tags": ["a", "b"]}, ORE]}, []),
        ({}, ["list"]),
        ("{", []),
        ([], []),
    ],
)
def test_what_an_override_lacks(check, content, lacks):
    write("mine", {"items.json": content})
    assert [name for file in check()["files"] for name in file.get("lacks", [])] == lacks


def test_it_is_the_cause_of_errors_in_the_data_and_in_a_mod(check):
    write("mine", {"items.json": {"list": [AXE]}})
    write("mod", {"items.json": {"list": [{"id": "gem", "base": "ore"}]}})
    help = "update or remove mine/items.json; without this override there is no such error"
    assert advice(check("--mod mod")) == {"data/drops.json": help, "mod/items.json": help}


def test_it_is_not_blamed_for_an_error_that_the_shipped_data_has(check):
    write("data", {"old-drops.json": [{"item": "moonstone"}]})
    write("mine", {"items.json": {"list": [AXE]}})
    helps = advice(check())
    assert "mine/items.json" in helps["data/drops.json"] and "mine" not in helps["data/old-drops.json"]


def test_it_is_not_blamed_where_the_shipped_data_could_not_be_checked(check):
    write("data", {"items.json": "{"})
    write("mine", {"items.json": {"list": [AXE]}})
    assert "mine" not in advice(check())["data/drops.json"]


def test_of_several_only_the_cause_is_named(check):
    write("data", {"a-drops.json": []})
    write("mine", {"items.json": {"list": [AXE]}, "a-drops.json": [{"item": "axe"}]})
    assert advice(check())["data/drops.json"].startswith("update or remove mine/items.json;")


def test_it_is_the_cause_of_a_breach_but_not_of_the_old_warnings(repository, gamedata):
    gamedata("edit", "set", "baseDamage", "3", "--overrides", "mine")
    findings = gamedata("check", "--overrides", "mine", "--format", "json").json["findings"]
    blamed = [found["rule"] for found in findings if "there is no such breach" in (found["help"] or "")]
    assert blamed == ["too-many-hits"] and "no such warning" not in str(findings)
    assert "would fail if this were shipped" in gamedata("check", "--overrides", "mine").out
