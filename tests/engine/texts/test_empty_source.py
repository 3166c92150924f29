"""A source language with no text leaves nothing to compare with, which must not read as a pass."""

import pytest
from helpers import write
from translating import coverage, game, languages, shared_data, string_table

TABLES = {
    "column": ("ui.csv", {"ui.csv": "keys,en,de\nHI,,Hallo %d\nBYE,,Bis dann\n"}),
    "only keys": ("ui.csv", {"ui.csv": "keys,en\nHI,\nBYE,\n"}),
    "spaces": ("ui.csv", {"ui.csv": "keys,en,de\nHI, ,Hallo\n"}),
    "json": ("{language}.json", {"en.json": {"a": "", "b": None, "c": []}, "de.json": {"a": "A"}}),
    "no keys": ("{language}.json", {"en.json": {}, "de.json": {"a": "A", "b": "B"}}),
    "comment": ("{language}.json", {"en.json": {"_comment": "to do", "a": ""}, "de.json": {"a": "A"}}),
    "lang": ("{language}.lang", {"en.lang": "a=\n", "de.lang": "a=A\n"}),
    "properties": ("{language}.properties", {"en.properties": "", "de.properties": "a=A\nb=B\n"}),
}


@pytest.mark.parametrize("more", ["", 'complete = ["en"]'])
@pytest.mark.parametrize(("pattern", "files"), TABLES.values(), ids=TABLES)
def test_it_is_one_error(report, pattern, files, more):
    game(pattern, more=more)
    write("lang", files)
    result = report()
    assert (result.code, result.rules) == (1, ["invalid-text-file"])
    assert "the source language, `en`, has no text" in result.json["findings"][0]["message"]


def test_in_unitys_tables(report):
    game("UI_{language}.asset")
    shared_data({1: "hi"})
    string_table("en", {})
    string_table("de", {1: "Hallo"})
    assert report().rules == ["invalid-text-file"]


def test_a_translator_is_told_and_sees_no_coverage(gamedata):
    write("lang", TABLES["column"][1])
    result = gamedata("texts", "lang/ui.csv", "--source", "en", "--placeholders", "printf")
    assert result.code == 1 and "has no text" in result.out and "100%" not in result.out


def test_a_mods_text_does_not_make_up_for_it(report):
    game(more="[mods]")
    languages(en={"a": ""}, de={"a": "A"})
    write("mod/lang", {"en.json": {"b": "B"}})
    assert report("check --mod mod").rules == ["invalid-text-file"]


def test_a_table_that_is_not_begun_passes(report):
    game()
    languages(en={}, de={})
    result = report()
    assert (result.code, coverage(result)) == (0, {"en": (0, 0), "de": (0, 0)})
