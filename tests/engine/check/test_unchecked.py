"""Nothing goes unchecked in silence."""

import os

import pytest
from helpers import fields, id_of, posix_only, ref, write, write_game
from hypothesis import given, settings
from hypothesis import strategies as st

from validator.engine.keywords.table import load_keywords

# For each keyword that checks something: a schema, a value that keeps it, and one that breaks it.
KEYWORDS = {
    "x-id": ({"x-id": "t"}, "fresh", "ok"),
    "x-ref": ({"x-ref": "t"}, "ok", "nope"),
    "x-alias": (
        {"items": {"properties": {"id": {"x-id": "u"}, "was": {"x-alias": "u"}}}},
        [{"id": "a"}, {"id": "b", "was": "c"}],
        [{"id": "a"}, {"id": "b", "was": "a"}],
    ),
    "x-acyclic": (
        {"properties": {"id": {"x-id": "u"}, "needs": {"x-ref": "u", "x-acyclic": True}}},
        {"id": "a"},
        {"id": "a", "needs": "a"},
    ),
    "x-open": ({"x-open": True, "examples": ["Pierce"]}, "Fire", "Peirce"),
    "x-unique": ({"x-unique": "k"}, [{"k": 1}, {"k": 2}], [{"k": 1}, {"k": 1}]),
    "x-order": ({"x-order": [["lo", "hi"]]}, {"lo": 1, "hi": 2}, {"lo": 3, "hi": 2}),
    "x-index": ({"items": {"properties": {"n": {"x-index": True}}}}, [{"n": 0}], [{"n": 1}]),
    "x-sum": ({"x-sum": {"equals": 3}}, [1, 2], [1, 1]),
    "x-usual": ({"x-usual": [1, 5]}, 3, 9),
    "x-forbid-keys": ({"x-forbid-keys": ["bad"]}, {"good": 1}, {"bad": 1}),
    "x-path": ({"x-path": {"root": "."}}, "ids.json", "nope.png"),
    "x-was": ({"properties": {"new": {"x-was": "old"}}}, {"new": 1}, {"old": 1}),
    "format": ({"format": "int32"}, 5, 2**31),
    "type": ({"type": "integer"}, 5, 5.0),
}
# Each puts a schema under an applicator, and a value where that applies it.
APPLICATORS = {
    "properties": lambda s, v: ({"properties": {"p": s}}, {"p": v}),
    "patternProperties": lambda s, v: ({"patternProperties": {"^p": s}}, {"p1": v}),
    "additionalProperties": lambda s, v: ({"properties": {"a": {}}, "additionalProperties": s}, {"a": 0, "p": v}),
    "unevaluatedProperties": lambda s, v: ({"allOf": [fields(a={})], "unevaluatedProperties": s}, {"a": 0, "p": v}),
    "beside an evaluated key": lambda s, v: ({"allOf": [fields(p={}), {"unevaluatedProperties": s}]}, {"p": v}),
    "dependentSchemas": lambda s, v: ({"dependentSchemas": {"a": fields(p=s)}}, {"a": 0, "p": v}),
    "items": lambda s, v: ({"items": s}, [v]),
    "prefixItems": lambda s, v: ({"prefixItems": [{}, s]}, [0, v]),
    "items after prefixItems": lambda s, v: ({"prefixItems": [{}], "items": s}, [0, v]),
    "unevaluatedItems": lambda s, v: ({"prefixItems": [{}], "unevaluatedItems": s}, [0, v]),
    "contains": lambda s, v: ({"contains": s}, [v]),
    "allOf": lambda s, v: ({"allOf": [{}, s]}, v),
    "oneOf": lambda s, v: ({"oneOf": [{"type": "null"}, {"allOf": [s, {"not": {"type": "null"}}]}]}, v),
    "first of anyOf": lambda s, v: ({"anyOf": [s, {}]}, v),
    "second of anyOf": lambda s, v: ({"anyOf": [{}, s]}, v),
    "second record of anyOf": lambda s, v: ({"anyOf": [{"properties": {"p": {}}}, {"properties": {"p": s}}]}, {"p": v}),
    "then": lambda s, v: ({"if": True, "then": s}, v),
    "else": lambda s, v: ({"if": False, "else": s}, v),
    "if": lambda s, v: ({"if": s, "then": {}}, v),
    "not": lambda s, v: ({"not": {"not": s}}, v),
    "beside properties": lambda s, v: ({"properties": {"a": {}}, "field": s}, {"field": v}),
}
REFUSED = {"if", "not", "beside properties"}


def test_every_keyword_that_checks_is_sampled():
    assert KEYWORDS.keys() == {name for name, keyword in load_keywords().items() if keyword.checks}


def outcome(gamedata, schema, value, applicators, is_behind_a_ref):
    definitions = {"$defs": {"it": schema}}
    schema = {"$ref": "#/$defs/it"} if is_behind_a_ref else schema
    for name in applicators:
        schema, value = APPLICATORS[name](schema, value)
    schemas = {"ids.json": {"items": id_of("t")}, "a.json": {"items": schema} | definitions}
    write_game(schemas, "json.strict-integers = true")
    write("data", {"ids.json": ["ok"], "a.json": [value]})
    result = gamedata("check", "--format", "concise")
    assert "fault in gamedata" not in result.err  # which is exit 2 as well
    return result.code or int(bool(result.out))  # a warning counts too


@pytest.mark.parametrize("keyword", KEYWORDS)
@settings(max_examples=60)
@given(st.lists(st.sampled_from(list(APPLICATORS)), min_size=1, max_size=3), st.booleans())
def test_a_keyword_is_checked_or_refused_under_any_applicators(gamedata, keyword, applicators, is_behind_a_ref):
    schema, good, bad = KEYWORDS[keyword]
    codes = [outcome(gamedata, schema, value, applicators, is_behind_a_ref) for value in (good, bad)]
    if REFUSED.isdisjoint(applicators):
        assert codes == [0, 1]
    elif keyword != "type":  # which does its standard work under `if` and `not`
        assert codes == [2, 2]


@pytest.mark.parametrize("applicator", sorted(APPLICATORS.keys() - REFUSED))
def test_each_applicator_alone(gamedata, applicator):
    assert {outcome(gamedata, schema, bad, [applicator], False) for schema, _, bad in KEYWORDS.values()} == {1}


@pytest.mark.parametrize(
    ("other", "value"),
    [({"const": "none"}, "none"), ({"pattern": "^#"}, "#tag"), ({"type": "integer"}, 5), ({"type": "array"}, [])],
)
def test_a_branch_may_set_values_apart_from_a_reference(check_one, other, value):
    schema = fields(id=id_of("t"), to={"anyOf": [other, {"x-ref": "t"}]})
    assert check_one(schema, {"id": "a", "to": value}).rules == []
    assert check_one(schema, {"id": "a", "to": "b"}).rules == ["unknown-id"]


def test_a_list_in_place_of_a_reference_is_not_passed_over(check_one):
    schema = fields(id=id_of("t"), to={"allOf": [{"type": ["string", "array"]}, {"x-ref": "t"}]})
    assert check_one(schema, {"id": "a", "to": ["nope"]}).rules == ["wrong-type"]
    either = {"type": ["string", "array"], "x-ref": "t", "items": ref("t")}
    assert check_one(fields(id=id_of("t"), to=either), {"id": "a", "to": ["a", "nope"]}).rules == ["unknown-id"]


@pytest.mark.parametrize(
    ("format", "good", "bad"),
    [
        ("uint8", [0, 255, 7.0], [-1, 256, 1.5]),
        ("int64", [-(2**63)], [2**63]),
        ("float", [0.1, 2**24, 2**25, 1e30, 3.4e38], [2**24 + 1, 16777217.0, 1e39, 10**40]),
        ("double", [2**53], [2**53 + 1]),
    ],
)
def test_sized_numbers(check_one, format, good, bad):
    result = check_one({"items": {"format": format}}, [*bad, *good])
    assert result.labels == [f"out-of-range a.json#/{index}" for index in range(len(bad))]


def test_a_file_of_a_kind_that_the_contract_reads_is_noticed(report):
    write_game({"enemies/*.jsonc": {}})
    write("data", {"enemies/rat.jsonc": {}, "enemies/boss/ogre.JSONC": "{", "enemies/rat.png": ""})
    assert report().labels == ["unchecked-file enemies/boss/ogre.JSONC#"]


@posix_only
def test_a_dangling_link_is_an_error_where_data_could_be(report):
    write_game({"items/**/*.json": {}})
    write(".", {"data/items/a.json": {}, "over/items/b.json": {}})
    for name in ("items/dlc", "items/b.json", "music"):
        os.symlink("gone", f"data/{name}")
    assert report("check --overrides over").labels == ["unreadable-file items/b.json#", "unreadable-file items/dlc/#"]


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"pattern": r"^\<[a-z\>]+$"}, "<red>", "red"),
        ({"pattern": r"a\b"}, "aé", "ab"),
        ({"patternProperties": {r"^\<": {"minimum": 1}}}, {"a": 0}, {"<": 0}),
    ],
)
def test_patterns_mean_what_they_do_in_javascript(check_one, schema, good, bad):
    assert {label.split("#")[1][:2] for label in check_one({"items": schema}, [good, bad]).labels} == {"/1"}


def test_a_union_with_no_tag_names_its_forms(check_one):
    forms = {"oneOf": [{"title": "by land", "required": ["land"]}, {"required": ["sea"]}]}
    for value in ({"land": 1, "sea": 1}, {}):
        [finding] = check_one(forms, value).json["findings"]
        assert '"by land" (with `land`)' in finding["help"] and "an object with `sea`" in finding["help"]
