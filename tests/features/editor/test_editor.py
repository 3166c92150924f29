import os
from pathlib import Path

import pytest
from helpers import SAMPLE, contract_toml, record, write
from hypothesis import given, settings
from hypothesis import strategies as st

from validator.changes.renaming import rename_all
from validator.engine.model.errors import Refusal
from validator.features.editor.completion import suggestions
from validator.features.editor.context import CursorContext
from validator.features.editor.hover import hover
from validator.project.session import Session
from validator.project.setup import Choices

ITEMS = {"driftwood", "stone", "kelp", "copper_ore", "tide_crystal", "plank", "rope", "copper_ingot"}
ITEMS |= {"stone_club", "copper_blade", "kelp_vest", "crystal_mail"}


def context_at(name, marked, choices=Choices("data")):  # noqa: B008
    """The cursor is at the |."""
    session, text = Session(choices, may_run_python=lambda _: True), marked.replace("|", "")
    session.unsaved[os.path.realpath(f"data/{name}")] = text.encode()
    project = session.project()
    validation = project.validate_without_rules()
    layer, files = validation.dataset.sources.layers[0]
    return CursorContext.at(project, validation, files[name], layer, marked.index("|"))


@pytest.mark.parametrize(
    ("name", "marked", "labels", "replaced"),
    [
        ("tide.json", '{"socketCount": 1, |}', {"cycleSecs", "windowSecs", "graceSecs"}, ""),
        ("tide.json", '{"socketCount": 1,\n "cy|\n "graceSecs": 1}', {"cycleSecs", "windowSecs"}, '"cy'),
        ("tide.json", '{"socketCount": 1\n "|"', {"cycleSecs", "windowSecs", "graceSecs"}, '""'),
        (
            "inventory.json",
            '{"bag|Slot": 1, // "storageSlots": 1\n}',
            {"bagSlots", "storageSlots", "transferBatchWindow"},
            '"bagSlot"',
        ),
        ("items.json", '{"items": [{"category": |', {"material", "gear"}, ""),
        ("items.json", '{"items": [{"id": "a", "category": "material", |}]}', {"displayName", "maxStack"}, ""),
        ("harvest.json", '{"nodes": [{}, {"item": "st|, "swingsTotal": 1}]}', ITEMS, '"st'),
        ("harvest.json", '{"nodes": [{"item": |\n "swingsTotal": 1}]}', ITEMS, ""),
        ("movement.json", '{"blockerLayers": ["Terrain", |]}', {"Structure", "Terrain", "WorldBounds"}, ""),
        ("enemies.json", '{"enemies": [{"tier": |}]}', {"1", "2"}, ""),
        ("enemies.json", '{"enemies": [{"interruptible": t|}]}', {"true", "false"}, "t"),
        ("tide.json", "{socketCount: .5, cy|: 1, 'graceSecs': 1}", {"cycleSecs", "windowSecs"}, "cy"),
        ("harvest.json", "{nodes: [{id: 'a, //b}', item: 'st| one'}]}", ITEMS, "'st one'"),
        ("harvest.json", "{nodes: [{item: 'st|, swingsTotal: 1}]}", ITEMS, "'st"),
    ],
)
def test_completion_in_text_that_is_being_typed(data, name, marked, labels, replaced):
    found = context_at(name, marked)
    assert {suggestion.label for suggestion in suggestions(found)} == labels
    assert marked.replace("|", "")[found.cursor.start : found.cursor.end] == replaced


def test_nothing_is_offered_in_a_comment(data):
    assert context_at("tide.json", "{ // a|\n}") is None


def test_ids_from_the_file_that_does_not_parse_and_a_union_s_tags():
    branches = [record(kind={"const": kind}, id={"x-id": "t"}, **{key: {"x-ref": "t"}}) for kind, key in ("ax", "by")]
    write("c", {"contract.toml": contract_toml({"a.json": "s.json"}), "s.json": {"items": {"oneOf": branches}}})
    write("data", {"a.json": []})

    def labels(marked):
        return {suggestion.label for suggestion in suggestions(context_at("a.json", marked, Choices("data", "c")))}

    assert labels('[{"kind": "a", "id": "one", "x": "|}, {"kind": "b", "id": "two"}]') == {"one", "two"}
    assert labels('[{"kind": "a|"}]') == {"a", "b"}
    assert labels('[{"kind": "b", |') == {"id", "y"}


@settings(max_examples=200)
@given(
    st.sampled_from(["lands.json", "items.json"]),
    st.floats(0, 1),
    st.integers(0, 30),
    st.text('"{}[],: a1\\/\n', max_size=4),
)
def test_no_half_typed_text_crashes_a_feature(data, name, where, cut, typed):
    text = (SAMPLE / name).read_text()
    at = int(where * len(text))
    if found := context_at(name, f"{text[:at]}{typed}|{text[at + cut :]}"):
        assert found.cursor.start <= at + len(typed) <= found.cursor.end
        assert all(suggestion.text for suggestion in suggestions(found))
        assert hover(found) != ""


def test_hover(data, snapshot):
    items = (data / "items.json").read_text()
    write(data, {"items.json": items.replace('"Stone"', '"```\\n<img src=x> [a](b)"')})
    assert hover(context_at("harvest.json", '{"nodes": [{"item": "st|one"}]}')) == snapshot
    assert hover(context_at("movement.json", '{"move|Speed": 6}')) == snapshot


def renamed(data, name, marker, new, choices=Choices("data")):  # noqa: B008
    text = (data / name).read_text().replace(marker.replace("|", ""), marker, 1)
    context = context_at(name, text, choices)
    files = rename_all(context.project, context.validation, {context.entry(context.index).key: new}).files
    return sorted({(os.path.dirname(file.path), file.name, edit[1]) for file, edits in files for edit in edits})


@pytest.mark.parametrize(
    ("marker", "new", "words"),
    [
        ('"st|one"', "kelp", "already an id"),
        ('"st|one"', "Big Rock", "not valid"),
        ('"st|one"', "", "not a valid"),
    ],
)
def test_a_rename_is_refused(data, marker, new, words):
    with pytest.raises(Refusal, match=words):
        renamed(data, "items.json", marker, new)


def test_a_rename_is_refused_while_a_file_that_may_name_it_is_broken(data):
    write(data, {"crafting.json": "{"})
    with pytest.raises(Refusal, match=r"fix crafting\.json first"):
        renamed(data, "items.json", '"st|one"', "rock")


def test_an_integer_id_is_renamed_in_an_override_and_behind_it(data):
    write("over", {"enemies.json": (data / "enemies.json").read_bytes()})
    assert renamed(data, "combat.json", '"tier": |2', "7", Choices("data", overrides="over")) == [
        ("data", "combat.json", 7),
        ("data", "enemies.json", 7),
        ("over", "enemies.json", 7),
    ]


@pytest.mark.parametrize(
    ("new", "uses", "words"),
    [
        ("wall", [], "already an id in `b`"),
        ("none", [], "no target"),
        ("board", [{"to": "plank", "n": "x"}], "may hide"),
    ],
)
def test_a_rename_never_changes_what_another_reference_means(new, uses, words):
    reference = {"x-ref": ["a", "b"], "x-ref-none": ["none"]}
    forms = {"oneOf": [record(to=reference, n={"type": "integer"}), record(other={})]}
    schema = record(a={"x-id": "a"}, b={"x-id": "b"}, uses={"items": forms})
    write("c", {"contract.toml": contract_toml({"a.json": "s.json"}), "s.json": schema})
    write("data", {"a.json": {"a": "plank", "b": "wall", "uses": [{"to": "wall", "n": 1}, *uses]}})
    with pytest.raises(Refusal, match=words):
        renamed(Path("data"), "a.json", '"pl|ank"', new, Choices("data", "c"))
