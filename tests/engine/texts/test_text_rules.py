"""Rules and gates of the stage `texts`."""

import pytest
from helpers import ref, spawn, write, write_game
from translating import languages, marked, shared_data, string_table

TOO_LONG = '''
@rule(stage="texts")
def too_long(game):
    """A text does not fit.

    Bad:
        ../lang/de.json /quit = "Spiel verlassen"
    Good:
        ../lang/de.json /quit = "Ende"
    """
    for text in game.entries("ui"):
        for language, wording in text.items():
            if len(wording.value) > 8:
                yield Problem(wording, f"too long in {language}", related=[text["en"], text])
'''
WIDE = """
@gate(stage="texts")
def wide(game):
    for key in game["a.json"]:
        for wording in game.target(key).members():
            yield Measurement(wording, len(wording.value), limit=8)
"""
GERMAN = """
@rule(stage="texts")
def no_german(game):
    for text in game.entries("ui"):
        if "de-DE" not in text:
            yield Problem(text, "it has no German")
"""


def game(rules, files="{language}.json", used=(), top=""):
    write_game({"a.json": {"items": ref("ui")}}, f'{top}\n[texts.ui]\nfiles = "../lang/{files}"\nsource = "en"', rules)
    write("data", {"a.json": list(used)})


def reasons(result, rule):
    return [gap["reason"] for gap in result.json["notChecked"] if gap["rule"] == rule]


@pytest.mark.parametrize(
    ("pattern", "files"),
    [
        ("{language}.json", {"en.json": {"m": {"quit": "Quit"}}, "de.json": {"m": {"quit": "Verlassen"}}}),
        ("{language}.properties", {"en.properties": "m.quit=Quit", "de.properties": "# x\nm.quit=Verlassen"}),
        ("{language}.lang", {"en.lang": "m.quit=Quit", "de.lang": "\nm.quit=Verlassen"}),
        ("{language}.po", {"de.po": '# x\nmsgid "m.quit"\nmsgstr "Verlassen"\n'}),
        ("ui.csv", {"ui.csv": "keys,en,de\nok,OK,OK\nm.quit,Quit,Verlassen\n"}),
        ("UI_{language}.asset", {}),
    ],
)
def test_a_finding_lands_on_the_text(report, pattern, files):
    game(TOO_LONG, pattern)
    write("lang", files)
    if not files:
        shared_data({1: "m.quit"})
        string_table("en", {1: "Quit"})
        string_table("de", {1: "Verlassen"})
    result = report()
    [(rule, text)], [finding] = marked(result), result.json["findings"]
    assert (rule, text.strip('"')) == ("too-long", "Verlassen")
    assert (finding["subject"], finding["language"]) == ("ui[m.quit].de", "de")


def test_every_plural_form_is_seen(report):
    game(TOO_LONG + WIDE, used=["n"])
    languages(
        en={"n_one": "a", "n_other": "b", "list": ["a", "b"]},
        ru={"n_one": "a", "n_few": "far too long", "list": ["a", "b", "far too long"]},
    )
    assert report().places == [
        "too-long lang/ru.json#/list/2",
        "too-long lang/ru.json#/n_few",
        "wide lang/ru.json#/n_few",
    ]


def test_a_language_that_is_looked_up_gives_its_longest_form(report):
    game('@rule(stage="texts")\ndef seen(game):\n    yield Problem(game.entry("ui", "n")["en"], "here")')
    languages(en={"n": ["a", "ccc", "bb"]})
    assert report().places == ["seen lang/en.json#/n/1"]


def test_a_mods_text_replaces_the_games(report):
    game(TOO_LONG, top="mods = {}")
    languages(en={"a": "A", "b": "B"}, de={"a": "far too long", "b": "B"})
    write("m/lang", {"de.json": {"a": "A", "b": "far too long"}})
    assert report("check --mod m --mods-only").places == ["too-long m/lang/de.json#/b"]


def test_a_broken_language_is_said_and_hides_no_other(report):
    game(TOO_LONG + GERMAN)
    languages(en={"a": "A"}, de_de="{", fr={"a": "far too long"})
    result = report()
    assert result.rules == ["invalid-json", "too-long"]
    assert reasons(result, "too-long") == reasons(result, "no-german") == ["lang/de_de.json could not be read"]


def test_a_broken_source_stops_the_rules(report):
    game(TOO_LONG + WIDE, used=["a"])
    languages(en="{", de={"a": "far too long"})
    result = report()
    assert result.rules == ["invalid-json"] and reasons(result, "too-long") and reasons(result, "wide")


def test_a_language_that_the_table_lacks_is_no_verdict(report):
    game(GERMAN)
    languages(en={"a": "A", "b": "B"})
    assert reasons(report(), "no-german") == ["it asks for `de-DE`, which is no language of `ui`"]
    languages(de_de={"a": "A", "b": ""})
    assert report().places == ["no-german lang/en.json#/b"]


def test_broken_data_stops_only_the_rules_that_read_it(report):
    game(TOO_LONG + WIDE, used=["nothing"])
    languages(en={"a": "far too long"})
    result = report()
    assert result.rules == ["too-long", "unknown-id"]
    assert reasons(result, "wide") == ["it reads the data of stage `main`, which did not pass"]


def test_a_known_error_covers_only_itself(gamedata, report):
    game(TOO_LONG + WIDE, used=["b"])
    languages(en={"a": "A", "b": "B"}, de={"a": "far too long"})
    assert gamedata("accept", "--errors", "--reason", "later").code == 0
    languages(de={"b": "B", "a": "far too long"})
    assert gamedata("ci").code == 0
    languages(fr={"a": "far too long"})
    assert gamedata("ci").code == 1


def test_a_docstrings_examples_are_run(gamedata):
    game(TOO_LONG)
    languages(en={"quit": "Quit"}, de={"quit": "Aus"})
    assert gamedata("test").code == 0
    game(TOO_LONG.replace("> 8", "> 80"))
    assert gamedata("test").code == 1


def test_boot_neither_runs_nor_imports_them():
    game(TOO_LONG + WIDE, used=["a"])
    languages(en={"a": "far too long"})
    result = spawn("gamedata-boot", "data", "--contract", "schemas", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert result.code == 0 and "texts.entries" not in result.err and "texts_game" not in result.err


@pytest.mark.parametrize("rule", [TOO_LONG, WIDE])
def test_another_stage_is_told_where_texts_are_seen(gamedata, rule):
    game(rule.replace('"texts"', '"main"'), used=["a"])
    languages(en={"a": "A"})
    result = gamedata("check")
    assert result.code == 2 and 'stage="texts"' in result.err


@pytest.mark.parametrize(
    ("pattern", "files", "place"),
    [
        ("{language}.lang", {"en.lang": "quit=Quit", "de.lang": "quit=Aus"}, "de.lang /quit"),
        ("{language}.po", {"de.po": 'msgid "quit"\nmsgstr "Aus"\n'}, "de.po /msgstr/quit"),
        ("ui.csv", {"ui.csv": "keys,en,de\nquit,Quit,Aus\n"}, "ui.csv /de/quit"),
    ],
)
def test_examples_set_a_text_in_any_format(gamedata, pattern, files, place):
    game(TOO_LONG.replace("de.json /quit", place), pattern)
    write("lang", files)
    assert gamedata("test").code == 0


def test_a_translator_is_told_which_rules_were_not_run(report):
    game(TOO_LONG + GERMAN.replace('"texts"', '"main"') + WIDE)
    languages(en={"a": "A"}, de={"a": "far too long"})
    assert [gap["rule"] for gap in report("texts lang/de.json").json["notChecked"]] == ["too-long", "wide"]
