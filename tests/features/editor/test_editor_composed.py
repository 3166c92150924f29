"""The editor's features on ids from paths and from outside, references inside text, parents and mods."""

import os
from pathlib import Path

import pytest
from composing import RAT, game, mod
from helpers import fields, id_of, load, ref, rows, write, write_game

from validator.changes.renaming import rename_all
from validator.engine.model.errors import Refusal
from validator.features.editor.completion import suggestions
from validator.features.editor.context import CursorContext
from validator.features.editor.hover import hover
from validator.project.session import Session
from validator.project.setup import Choices


def at(path, marker, *mods, mods_only=False):
    """The cursor is at the | of the marker's first occurrence."""
    project = Session(Choices(mods=mods, mods_only=mods_only), may_run_python=lambda _: True).project()
    validation = project.validate_without_rules()
    [document] = [one for one in validation.dataset.written if Path(one.source.path) == Path(path)]
    offset = document.source.text.characters.index(marker.replace("|", "")) + marker.index("|")
    return CursorContext.at(project, validation, document.source, document.layer, offset)


def apply_rename(context, name):
    files, moves, _ = rename_all(context.project, context.validation, {context.entry(context.index).key: name})
    for source, edits in files:
        Path(source.path).write_bytes(source.edited(edits).raw)
    for old, new in moves.items():
        os.renames(old, new)


def test_hover_says_who_wrote_a_value():
    game(RAT, {"id": "pup", "like": "rat"})
    mod("a", {"id": "rat", "hp": 50})
    finished = hover(at("data/mobs/all.json", '"p|up"', "a"))
    assert '"hp": 50,  // from rat, in the mod a' in finished and '"speed": 2,  // from rat' in finished
    assert "ends up with 50 here, from the mod `a`" in hover(at("data/mobs/all.json", '"hp": |5', "a"))
    assert "An entry of mobs" in hover(at("data/mobs/all.json", '"like": "r|at"'))


def test_parents_are_completed_without_the_child_itself():
    game(RAT, {"template": "beast"}, {"id": "pup", "like": "", "ally": "?"})
    assert {one.label for one in suggestions(at("data/mobs/all.json", '"like": "|"'))} == {"rat", "beast"}
    assert {one.label for one in suggestions(at("data/mobs/all.json", '"|?"'))} == {"rat", "pup"}


def test_a_rename_reaches_every_layer_and_what_a_mod_replaced():
    game(RAT | {"ally": "rat"}, {"id": "pup", "like": "rat"})
    mod("a", {"id": "rat", "like": "rat", "ally": "pup"})
    with pytest.raises(Refusal, match="a mod cannot rename"):
        apply_rename(at("a/mobs/all.json", '"r|at"', "a", mods_only=True), "mouse")
    apply_rename(at("a/mobs/all.json", '"r|at"', "a"), "mouse")
    assert load("data/mobs/all.json") == [RAT | {"id": "mouse", "ally": "mouse"}, {"id": "pup", "like": "mouse"}]
    assert load("a/mobs/all.json") == [{"id": "mouse", "like": "mouse", "ally": "pup"}]


def test_a_rename_changes_references_inside_text_and_leaves_aliases():
    write_game({"a.json": rows(id=id_of("t"), was={"x-alias": "t"}, text=ref("t", ref_pattern=r"\[(.+?)\]"))})
    write("data", {"a.json": [{"id": "Ox", "was": "Cow"}, {"id": "Elk", "text": "[Elk], Ox, [Ox], [Cow] and [Ox]"}]})
    apply_rename(at("data/a.json", "[O|x]"), "Yak")
    assert load("data/a.json")[1]["text"] == "[Elk], Ox, [Yak], [Cow] and [Yak]"


def test_a_path_id_leads_to_its_file_and_a_rename_moves_it(report):
    table = '[tables.b]\npath = "{pack}/{**name}.json"\nid = "{pack}:{name}"\nnamespace = "core"'
    write_game({"**/*.json": {"items": ref("b")}}, table)
    write("data", {"core/sea.json": ["sea"], "core/sea.json.meta": "", "mine/a.json": ["core:sea", "sea"]})
    context = at("data/mine/a.json", '"s|ea"')
    assert context.entry(context.index).definition.locate().file == "core/sea.json"
    for name in ("../../x", "a/../b", "mine:a"):
        with pytest.raises(Refusal):
            apply_rename(context, name)
    apply_rename(context, "water/deep")
    assert (load("data/core/water/deep.json"), load("data/mine/a.json")) == (
        ["water/deep"],
        ["core:water/deep", "water/deep"],
    )
    assert os.path.exists("data/core/water/deep.json.meta") and report().rules == []


def test_a_default_id_is_written_out_when_it_is_renamed():
    write_game({"a.json": rows(id=id_of("t") | {"default": "main"}, to=ref("t"))})
    write("data", {"a.json": [{"to": "main"}]})
    apply_rename(at("data/a.json", '"ma|in"'), "first")
    assert load("data/a.json") == [{"to": "first", "id": "first"}]


def test_a_known_id_leads_to_its_line():
    write_game(
        {"a.json": fields(fx=ref("fx"))},
        """[tables.fx]\nknown-from = [{files = "../*.cs", pattern = 'Add\\("(\\w+)'}]""",
    )
    write(".", {"A.cs": '// effects\nAdd("burn");\n', "data/a.json": {"fx": "burn"}})
    context = at("data/a.json", '"bu|rn"')
    found = context.index.locate_outside(context.value)
    assert (found.path, found.line, found.column) == ("A.cs", 2, 6)
    assert [one.label for one in suggestions(context)] == ["burn"]
