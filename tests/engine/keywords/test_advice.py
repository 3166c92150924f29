"""Messages that were once misleading. Where one gives advice, following it must lead to good data."""

import re

import pytest
from helpers import SAMPLE, fields, id_of, parse, ref, replace, rows, set_value, write, write_game

from validator.engine.formats.json.dialect import Dialect


def only(result):
    [finding] = [found for found in result.json["findings"] if found["severity"] == "error"]
    return finding


@pytest.mark.parametrize("name", ["enemies.json", "lands.json", "crafting.json", "enemy-ai.json"])
def test_any_missing_bracket_is_named_at_its_own_line(name):
    text = (SAMPLE / name).read_text()
    for closer in re.finditer(r"[\]}]", text[:-3]):
        source = parse(text[: closer.start()] + text[closer.end() :], Dialect(trailing_commas=True))
        [fault] = source.faults
        assert f"`{closer[0]}`" in fault.message and "comma is missing" not in fault.message, closer
        assert abs(source.locate_span(fault.span).line - text.count("\n", 0, closer.start()) - 1) <= 1, closer


def test_a_lost_line_with_a_brace_and_a_comma():
    [fault] = parse('[\n  {\n    "a": 1\n  {\n    "a": 2\n  }\n]', Dialect()).faults
    assert (fault.message, fault.help) == ("a `}` is missing: the `{` on line 2 is never closed", "add `},` after this")
    [fault] = parse('[{"a": 1 {"a": 2}]', Dialect()).faults
    assert "still lacks its `}`" in fault.message


@pytest.mark.parametrize(("written", "meant"), [("yes", "true"), ("No", "false"), ('"off"', "false"), ("1", "true")])
def test_a_word_for_true_or_false(check_one, written, meant):
    help = only(check_one(fields(a={"type": "boolean"}), f'{{"a": {written}}}'))["help"]
    assert help.replace("`", "").startswith(f"write {meant}")


@pytest.mark.parametrize(
    ("pattern", "written", "meant"),
    [
        ("^[a-z][a-z0-9_]*$", "Big Crab", "big_crab"),
        ("^[a-z][a-z0-9_]*$", "bigCrab ", "big_crab"),
        ("^[a-z][a-z0-9_]*$", "Pirate's Café-2", "pirates_cafe_2"),
        ("^[a-z-]+$", "big_crab", "big-crab"),
        ("^[A-Z][A-Za-z]+$", "big crab", "BigCrab"),
        ("^[a-z_]+:[a-z_]+$", "Core:Big Crab", "core:big_crab"),
    ],
)
def test_a_name_is_respelt_in_place_of_showing_its_pattern(check_one, pattern, written, meant):
    finding = only(check_one(fields(a={"pattern": pattern}), {"a": written}))
    assert finding["help"] == f'write "{meant}"' and pattern not in finding["message"]


@pytest.mark.parametrize(
    ("pattern", "written", "help"),
    [
        ("^[^']*$", "Smith's hammer", None),
        ("^[ -~]*$", "Café noir", None),
        ("^[A-Z].*$", "a heavy blade", 'write "A heavy blade"'),
        ("^(?!.*  )", "Big  Crab", 'write "Big Crab"'),
        (r"^\S+$", "Heavy, but sharp.", None),
        ("^[a-z_]+$", "A blade that was forged in fire", None),
    ],
)
def test_prose_is_never_respelt_as_a_slug(check_one, pattern, written, help):
    assert only(check_one(fields(a={"pattern": pattern}), {"a": written}))["help"] == help


def test_an_id_of_another_table_is_not_one_to_add(data, report):
    set_value("data/crafting.json", "/recipes/0/output/item", "bulwark")
    finding = only(report("check data"))
    assert finding["message"] == 'there is no "bulwark" in `items`; it is in `enemies`'
    assert "add" not in finding["help"] and finding["related"][0]["subject"] == "enemies[bulwark].id"


def test_a_pattern_is_shown_where_no_spelling_fits(check_one):
    assert "^[a-z]+$" in only(check_one(fields(a={"pattern": "^[a-z]+$"}), {"a": "../a"}))["message"]


def test_an_unknown_id_says_where_its_table_is(data, report):
    set_value("data/enemies.json", "/enemies/0/tier", 3)
    assert only(report("check data"))["help"] == "use 1 or 2, or add that entry to `bands` in combat.json"


def test_a_partial_override_is_one_mistake(data, report):
    write("overrides", {"movement.json": {"moveSpeed": 7}})
    assert "replaces the whole file" in only(report("check data --overrides overrides"))["message"]


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("combat.json", "0.15", "150"),
        ("combat.json", "0.15", "1.5"),
        ("combat.json", "0.18", "180"),
        ("combat.json", '"baseDamage": 10', '"baseDamage": 0'),
        ("tide.json", "720.0", "12"),
        ("netcode.json", '"seqWindow": 64', '"seqWindow": 2147483648'),
        ("netcode.json", '"heartbeatTimeoutMs": 500', '"heartbeatTimeoutMs": 50000'),
    ],
)
def test_the_last_number_in_the_advice_is_one_that_boots(data, report, file, old, new):
    replace(f"data/{file}", old, new)
    [finding] = [found for found in report("check data").json["findings"] if found["file"] == file]
    key, _, _ = new.rpartition(" ")
    replace(f"data/{file}", new, f"{key} {re.findall(r'[0-9][0-9.]*', finding['help'])[-1]}")
    assert report("check data").json["canBoot"]


def test_two_keys_that_name_one_entry(report):
    prices = {"type": "array", "items": {"type": "object", "propertyNames": ref("items")}}
    write_game({"a.json": rows(id=id_of("items")), "b.json": prices}, "[tables.items]\nignore-case = true")
    write("data", {"a.json": [{"id": "rock"}], "b.json": [{"rock": 1}, {"Rock": 2}, {"rock": 1, "Rock": 2}]})
    assert report().labels == ["duplicate-item b.json#/2/Rock"]
