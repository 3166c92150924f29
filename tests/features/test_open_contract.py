"""What each feature makes of a contract that is open to new keys, words and ids."""

import os
from pathlib import Path

import openpyxl
import pytest
from helpers import commit, git, load, write, write_game
from workbooks import BOOK, change

from validator.features.editor.completion import suggestions
from validator.features.editor.context import CursorContext
from validator.features.editor.hover import hover
from validator.project.session import Session
from validator.project.setup import Choices

WORD = {"type": "string", "examples": ["Blunt", "Pierce"], "x-open": True}
REFERENCE = {"type": "string", "x-ref": "items"}
ITEMS = [{"id": "sling", "damage": "Blunt", "ammo": "pebble"}, {"id": "pebble", "damage": "Blunt"}]


def game(ammo=REFERENCE, settings="", rules=""):
    resists = {"type": "object", "propertyNames": WORD, "additionalProperties": {"type": "number"}}
    fields = {"id": {"type": "string", "x-id": "items"}, "damage": WORD, "ammo": ammo, "resists": resists}
    item = {"title": "Item", "type": "object", "x-open": True, "required": ["id"], "properties": fields}
    write_game({"a.json": {"type": "array", "items": item}}, settings, rules)
    write("data", {"a.json": ITEMS})


def context_at(marked):
    session = Session(Choices("data"), may_run_python=lambda _: True)
    session.unsaved[os.path.realpath("data/a.json")] = marked.replace("|", "").encode()
    project = session.project()
    validation = project.validate_without_rules()
    layer, files = validation.dataset.sources.layers[0]
    return CursorContext.at(project, validation, files["a.json"], layer, marked.index("|"))


@pytest.mark.parametrize("marked", ['[{"damage": "|"}]', '[{"resists": {"|"}}]'])
def test_completion_offers_the_words(marked):
    game()
    assert [suggestion.label for suggestion in suggestions(context_at(marked))] == ["Blunt", "Pierce"]


def test_hover_and_explain_list_the_words(gamedata):
    game()
    assert "Pierce" in hover(context_at('[{"damage": "Fi|re"}]'))
    page = gamedata("explain", "damage").out
    assert '"Blunt" and "Pierce"' in page and "likely-typo" in page


@pytest.mark.parametrize("is_open", [False, True])
def test_explain_names_the_rules_of_a_reference(gamedata, is_open):
    game(settings="tables.items.open = true" if is_open else "")
    page = gamedata("explain", "ammo").out
    assert "unknown-id" in page and ("likely-typo" in page) == is_open


def test_a_drop_down_offers_the_words_and_takes_another(gamedata):
    game()
    assert gamedata("sheet", "export", BOOK).code == 0
    book = openpyxl.load_workbook(BOOK)
    assert {rule.errorStyle for rule in book["items"].data_validations.dataValidation} == {"warning"}
    assert ("Blunt", "Pierce") in book["(choices)"].iter_cols(values_only=True)
    change("items", "sling", {"damage": "Fire"})
    assert gamedata("sheet", "import", BOOK).code == 0
    assert load("data/a.json")[0]["damage"] == "Fire"


def test_a_rule_may_ask_for_an_undeclared_key(report):
    rule = 'for item in game.entries("items"):\n        if item.get("cursed"):\n            yield Problem(item, "no")'
    game(rules=f'@rule(stage="main")\ndef cursed(game):\n    {rule}\n')
    assert (report().code, report().rules) == (0, [])


def generated(gamedata):
    assert gamedata("generate", "csharp", "--output", "code").code == 0
    return "".join(path.read_text() for path in sorted(Path("code").glob("*.cs")))


@pytest.mark.parametrize(
    ("ammo", "settings"), [(REFERENCE | {"x-open": True}, ""), (REFERENCE, "tables.items.open = true")]
)
def test_csharp_takes_an_open_reference_for_an_external_one(gamedata, ammo, settings):
    game(ammo, settings)
    code = generated(gamedata)
    assert "string Damage " in code and "or an id from outside the data" in code
    game(settings='tables.items.external = ["*"]')
    assert generated(gamedata) == code


def test_edit_sets_a_new_key_but_no_near_miss(gamedata):
    game()
    assert gamedata("edit", "set", "items[sling].twoHanded", "true").code == 0
    assert "did you mean `damage`?" in gamedata("edit", "set", "items[sling].damge", "Fire").err
    assert load("data/a.json")[0] == ITEMS[0] | {"twoHanded": True}


@pytest.mark.parametrize(
    ("ammo", "settings"), [(REFERENCE | {"x-open": True}, ""), (REFERENCE, "tables.items.open = true")]
)
def test_an_entry_in_use_is_missed(gamedata, ammo, settings):
    game(ammo, settings)
    assert gamedata("accept", "--reason", "start").code == 0
    git("init", "--quiet", "--initial-branch=main")
    commit()
    assert gamedata("edit", "remove", "items[pebble]").code == 1
    write("data", {"a.json": ITEMS[:1]})
    assert (gamedata("ci").code, gamedata("ci", "--base", "main").code) == (0, 1)
