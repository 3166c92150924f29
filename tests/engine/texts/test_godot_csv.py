"""A CSV with Godot's `.import` file beside it, and the layout whose keys are the source texts."""

import pytest
from helpers import write
from translating import coverage, game, marked

from validator.engine.files.folder import DiskFolder
from validator.engine.loading.reader import parse_afresh
from validator.engine.texts.reading import read_table
from validator.engine.texts.settings import TextSettings

TABLE = "keys,en,de\nA,a,b\nB,c,d\n"


def godot_game(table, delimiter=0, more="", importer="csv_translation"):
    game("ui.csv")
    settings = f'[remap]\nimporter="{importer}"\n{more}\n[params]\ndelimiter={delimiter}\n'
    write("lang", {"ui.csv": table, "ui.csv.import": settings})


@pytest.mark.parametrize(
    ("table", "severity", "line", "cause"),
    [
        (TABLE.replace(",", ";"), "error", 1, "semicolons"),
        ("sep=,\n" + TABLE, "error", 1, "first line"),
        ("\n" + TABLE, "error", 1, "first line"),
        (TABLE.encode("utf-16"), "error", 1, "UTF-16"),
        (TABLE.replace("\n", "\r").encode(), "error", 1, "CR alone"),
        (TABLE.replace(",de", ", de"), "error", 1, "no locale"),
        (TABLE.replace("B,", "\nB,"), "error", 3, "stops importing"),
        (TABLE.replace("B,", "# Shop\nB,"), "error", 3, "stops importing"),
        (TABLE.replace(",b", ',5" b'), "error", 2, "never closed"),
        (TABLE.replace(",b", ',say "b"'), "warning", 2, "drops the quotes"),
        (TABLE.replace(",b", ""), "error", 2, "2 cells"),
    ],
)
def test_what_godot_misreads(report, table, severity, line, cause):
    godot_game(table)
    [finding] = report().json["findings"]
    assert (finding["severity"], finding["line"]) == (severity, line)
    assert "Godot" in finding["message"] and cause in finding["message"] and finding["help"]


def test_what_godot_reads(report):
    godot_game('\ufeffkeys;en;de\r\nA;"a ""b""\n\nc";x,y\r\n;;\r\nB;c;d\r\n\r\n', delimiter=1)
    assert report().rules == []
    godot_game(TABLE.replace("B,", "\nB,"), more='uid="uid://b1"')
    assert report().rules == []
    godot_game(TABLE.replace(",", ";"), importer="keep")
    assert report().rules == []


@pytest.mark.parametrize("heading", ["_note", "?context"])
@pytest.mark.parametrize(
    ("more", "severities"),
    [
        ('valid=false\n[deps]\nsource_file="res://ui.csv"', ["error"]),
        ('[deps]\nsource_file="res://ui.csv"', ["warning"]),
        ('uid="uid://b1"\n[deps]\nsource_file="res://ui.csv"', []),
        ("", []),
    ],
    ids=["Godot 3 refused it", "some Godot 3", "Godot 4", "any version"],
)
def test_a_column_that_needs_godot_4(report, heading, more, severities):
    godot_game(f"keys,{heading},en\nA,a,b\n", more=more)
    result = report()
    assert [finding["severity"] for finding in result.json["findings"]] == severities
    assert marked(result) == [("invalid-text-file", heading)] * len(severities)


def test_a_translator_s_copy_is_read_as_the_game_s_file(report):
    godot_game(TABLE)
    write("mail", {"ui.csv": TABLE.replace(",", ";")})
    assert report("texts mail/ui.csv").rules == ["invalid-text-file"]


def test_the_keys_are_the_source_texts(report):
    game("ui.csv", used=["Letter", "An apple"])
    rows = ["en,?Context,?Plural,de", "An apple,,%d apples,%d Apfel", ",,,%d %x Äpfel", "Letter,mail,,Brief"]
    write("lang", {"ui.csv": "\n".join([*rows, "Letter,alphabet,,", "A pear,,%d pÃ©ars,"])})
    result = report()
    assert marked(result) == [("placeholder-mismatch", "%x"), ("garbled-text", "Ã©")]
    assert coverage(result) == {"en": (4, 4), "de": (2, 4)}


@pytest.mark.parametrize(("importer", "syntax"), [("csv_translation", "godot"), ("keep", "printf")])
def test_printf_means_godot(importer, syntax):
    godot_game(TABLE, importer=importer)
    settings = TextSettings("ui", "ui.csv", "en", placeholders=("printf", "{name}"))
    assert read_table(settings, DiskFolder("lang"), (), parse_afresh).settings.placeholders == (syntax, "{name}")
