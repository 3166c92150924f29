"""`gamedata texts`: a translator's check of one file."""

import os
import shutil
from pathlib import Path

import pytest
from helpers import write
from translating import coverage, game, languages, shared_data, string_table

from validator.cli.formats import ReportFormat

MISMATCH = "placeholder-mismatch"


@pytest.fixture
def texts():
    game(more='complete = ["de", "fr"]', used=["nothing"], top='rules = "rules"')
    write("schemas", {"rules.py": "raise SystemExit('no rule is needed')"})
    languages(en={"a": "%s", "b": "B", "c": "%s 5%"}, de={"a": "%d", "c": "%s"}, fr="{", it={"a": "%s"})


def test_only_its_own_findings(texts, report, gamedata):
    result = report("texts lang/de.json")
    assert result.places == ["missing-translation lang/en.json#/b", f"{MISMATCH} lang/de.json#/a"]
    assert coverage(result) == {"en": (3, 3), "de": (2, 3)}
    assert gamedata("texts", "lang/it.json").out.endswith("The translation passes: no findings.\n")
    assert report("texts lang/it.json --complete").rules == ["missing-translation"] * 2
    assert report("texts lang/en.json").rules == ["bad-placeholder"]
    assert report("texts lang/fr.json").rules == ["invalid-json"]


def test_it_needs_no_data_and_finds_the_project_from_the_file(texts, report, monkeypatch, tmp_path_factory):
    shutil.rmtree("data")
    path = Path("lang/de.json").absolute().as_posix()
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    assert report(f"texts {path}").rules == ["missing-translation", MISMATCH]


def test_a_copy_stands_in_for_the_game_s_file(texts, report):
    write("downloads", {"de (1).json": {"a": "%s", "b": "ß"}})
    result = report("texts 'downloads/de (1).json'")
    assert result.places == ["missing-translation lang/en.json#/c"] and coverage(result)["de"] == (2, 3)


def test_a_broken_source_is_no_pass(texts, report):
    languages(en="{")
    assert (report("texts lang/it.json").code, report("texts lang/it.json").rules) == (1, ["invalid-json"])


@pytest.mark.parametrize("format", ReportFormat)
def test_two_files_and_no_contract(gamedata, format):
    write(".", {"en/ui.json": '{"a": "<b>{0}</b>", // c\n}', "de/ui.json": {"a": "<b>{1}"}})
    options = ["--source", "en/ui.json", "--placeholders", "dotnet", "--markup", "unity", "--jsonc"]
    result = gamedata("texts", "de/ui.json", *options, "--format", format)
    assert result.code == 1 and (format == "screen" or (MISMATCH in result.out and "unbalanced-markup" in result.out))


def test_one_column_of_a_table(report):
    write(".", {"ui.csv": "k,en,de,fr\na,%s,%d,%f\n"})
    assert report("texts ui.csv --source en --placeholders printf").rules == [MISMATCH] * 2
    assert report("texts ui.csv --source en --placeholders printf --language fr").places == [f"{MISMATCH} ui.csv#/fr/a"]


@pytest.mark.parametrize("content", ["My texts,,\nk,en,de\n", "k,en,de\na,\0,b\n"])
def test_a_table_that_cannot_be_read(report, content):
    write(".", {"de.csv": content})
    assert report("texts de.csv --source en --placeholders printf").rules == ["invalid-text-file"]


def test_a_string_table(report):
    shared_data({1: "a"})
    string_table("en", {1: "'{0}'"})
    string_table("de", {1: "'{1}'"})
    assert report("texts lang/UI_de.asset --source lang/UI_en.asset --placeholders dotnet").rules == [MISMATCH]
    game("UI_{language}.asset", ["dotnet"])
    os.rename("lang/UI_de.asset", "mine.asset")
    assert report("texts mine.asset").rules == [MISMATCH]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("texts de.json", "--source en.json"),
        ("texts nothing.json", "does not exist"),
        ("texts de.txt", "no file of texts"),
        ("texts de.json --source en.json", "--placeholders printf"),
        ("texts de.json --source eng.json --placeholders none", "eng.json does not exist"),
        ("texts de.json --source ui.csv --placeholders none", "of one kind"),
        ("texts ui.csv --source fr --placeholders none", "nothing in the source language"),
        ("texts ui.csv --source en --placeholders none --language ed", "did you mean `de`"),
        ("texts de.json --source en.json --placeholders none --output en.json", "would be overwritten"),
        ("check de.json", "gamedata texts FILE"),
    ],
)
def test_wrong_usage(gamedata, line, words):
    write(".", {"en.json": {}, "de.json": {}, "de.txt": "", "ui.csv": "k,en,de\n"})
    result = gamedata(*line.split())
    assert result.code == 2 and words in result.err
