"""The files that hold texts: as people save them, broken, and edited."""

import csv
import io
from pathlib import Path

import javaproperties
import pytest
from helpers import replace, write
from hypothesis import given, settings
from hypothesis import strategies as st
from translating import coverage, game, languages, marked, shared_data, string_table
from unity_files import HEAD, write_asset

from validator.engine.formats.source import SourceFile
from validator.engine.model.edits import Insert, RenameKey, SetValue
from validator.engine.texts.files import format_for
from validator.engine.texts.settings import TextSettings

MISMATCH = "placeholder-mismatch"
TABLE = 'keys,en,de\nHI,"Hi,\nyou %s","Hallo,\n""du"" %d"\nBYE,Bye,\n'


def parsed(suffix, text, **settings):
    raw = text if isinstance(text, bytes) else text.encode()
    return SourceFile(f"a{suffix}", f"a{suffix}", format_for(TextSettings("ui", suffix, "en", **settings)), raw)


def as_saved(delimiter=",", ending="\n", quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=ending, quoting=quoting).writerows(
        csv.reader(io.StringIO(TABLE))
    )
    return text.getvalue()


SAVED = {
    "clean": TABLE,
    "semicolons and CRLF": "\ufeff" + as_saved(";", "\r\n") + ";;\r\n",
    "tabs in UTF-16": as_saved("\t").encode("utf-16"),
    "all quoted": as_saved(quoting=csv.QUOTE_ALL),
    "Excel's hint": "sep=;\n" + as_saved(";"),
    "empty rows": "\n,,\n" + TABLE.replace("BYE", "\n , ,\nBYE"),
    "spaces": TABLE.replace("keys,en,de", ' keys , en , "de" ').replace(',"Hallo', ', "Hallo'),
    "no last line end": TABLE.rstrip("\n"),
    "a heading": TABLE.replace("BYE", "# Farewells\nBYE"),
    "an empty column": "keys,en,de,\nHI,Hi %s,Hallo %d,\nBYE,Bye,,see me\n",
    "notes": "keys,Notes,en,_max,de\nHI,%q,Hi %s,9,Hallo %d\nBYE,,Bye,,\n",
    "Unity": "Key,Id,Shared Comments,English(en),English(en) Comments,German (DE)(de)\nHI,1,,%s,%,%d\nBYE,2,,B,,\n",
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_table_as_people_save_it(report, content):
    game("ui.csv", used=["HI", "BYE"])
    write("lang", {"ui.csv": content})
    result = report()
    assert result.places == [f"{MISMATCH} lang/ui.csv#/de/HI"] and coverage(result) == {"en": (2, 2), "de": (1, 2)}
    assert isinstance(content, bytes) or marked(result) == [(MISMATCH, "%d")]


@pytest.mark.parametrize(
    ("content", "rule", "line", "words"),
    [
        ("keys,en,de\nA,a,Tschüß\n".encode("cp1252"), "bad-encoding", 2, "UTF-8"),
        ('keys,en,de\nA,"a,b\nB,b,c\n', "invalid-text-file", 2, "never closed"),
        ('keys,en,de\nA,"a,b\nB,"b",c\n', "invalid-text-file", 2, "never closed"),
        ("Texts of my game\nkeys,en,de\nA,a,b\n", "invalid-text-file", 1, "names no language"),
        ("de,keys,en\na,A,b\n", "invalid-text-file", 1, "not in the first column"),
        ("", "invalid-text-file", 1, "empty"),
        ("keys,en\n<<<<<<< HEAD\nA,a\n=======\nA,b\n>>>>>>> x\n", "invalid-text-file", 2, "merge conflict"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "unreadable-file", 1, "LFS"),
    ],
)
def test_a_table_that_cannot_be_read(report, content, rule, line, words):
    game("ui.csv", used=["B"])
    write("lang", {"ui.csv": content})
    result = report()
    [finding] = result.json["findings"]
    assert (finding["rule"], finding["line"]) == (rule, line) and words in finding["message"]
    assert {"unknown-id", MISMATCH} <= {gap["rule"] for gap in result.json["notChecked"]}


@pytest.mark.parametrize(
    ("row", "words"), [("A,a,b,c", "4 cells"), ("A,a", "2 cells"), ('A,"a" said he,b', "after its closing quote")]
)
def test_a_broken_row_hides_no_other(report, row, words):
    game("ui.csv", used=["A"], more='complete = ["de"]')
    write("lang", {"ui.csv": f"keys,en,de\n{row}\nB,%s,%d\n"})
    broken, other = report().json["findings"]
    assert (broken["line"], broken["severity"], other["rule"]) == (2, "error", MISMATCH) and words in broken["message"]


def test_a_column_that_is_no_language_is_said_to_be_unchecked(report):
    game("ui.csv")
    write("lang", {"ui.csv": "keys,en,Speaker,DE\nA,%s,Ann,%s\n"})
    [gap] = report().json["notChecked"]
    assert "`Speaker`" in gap["reason"] and list(coverage(report())) == ["en", "DE"]
    game("ui.csv", more='ignore = ["Speaker"]')
    assert report().json["notChecked"] == []
    game("ui.csv", more='complete = ["Speaker"]')
    assert report().rules == ["placeholder-dropped"]


def test_a_lone_quote_inside_a_cell_is_a_warning(report):
    game("ui.csv")
    write("lang", {"ui.csv": 'keys,en\nA,a 5" disk\nB,say "hi"\n'})
    assert [(f["severity"], f["line"]) for f in report().json["findings"]] == [("warning", 2)]


def test_godot_s_plurals_and_contexts(report):
    game("ui.csv", used=["APPLE", "Letter"], more='complete = ["ru"]', top='must-use = ["ui"]')
    rows = [
        "keys,?context,?plural,en,ru,id",
        "?pluralrule,,,,n%10==1 ? 0 : 1,",
        "APPLE,,APPLES,An apple,%d яблоко,%d apel",
        ",,,%d apples,%d яблока,",
        ",,,,%s яблок,",
        "Letter,Alphabet,,Letter %s,Буква %s,",
        "Letter,Mail,,Letter,,",
    ]
    write("lang", {"ui.csv": "\n".join(rows)})
    result = report()
    assert marked(result) == [(MISMATCH, "%s"), ("missing-translation", "Letter")]
    assert [finding["line"] for finding in result.json["findings"]] == [5, 7]
    assert coverage(result) == {"en": (3, 3), "id": (1, 3), "ru": (2, 3)}


@pytest.mark.parametrize(
    ("files", "source"), [("*.csv", "en"), ("{language}.csv", "en"), ("{language}.csv", "English")]
)
def test_a_table_for_each_language(report, files, source):
    game(files, source=source, used=["nothing"])
    write("lang", {"English.csv": "keys,en\nA,%s\n", "French.csv": "keys,fr\nA,%d\nB,b\n", "Thai.csv": 'keys,th\nA,"'})
    assert report().rules == ["invalid-text-file", "obsolete-translation", MISMATCH, "unknown-id"]


def test_properties(report):
    game("{language}.properties", used=["a b", "long"])
    english = "! note\r\na\\ b : %s\r\nlong = one \\\r\n   two %s\r\nbare\r\nu=\\u0025s\r\n"
    write("lang", {"en.properties": english, "de.properties": "a\\ b %s\nlong=\\u00e4 \\\n  # zwei %d\nu=%s\n"})
    result = report()
    assert marked(result) == [(MISMATCH, "%d")] and coverage(result) == {"en": (3, 3), "de": (3, 3)}
    write("lang", {"de.properties": "u=%s\nlong=C:\\users\n"})
    assert marked(report()) == [("invalid-text-file", "\\users")]


def test_an_encoding_is_for_the_files_that_are_not_unicode(report):
    game("{language}.properties", used=["süß"])
    files = {"en.properties": "süß=%s", "de.properties": "süß=Grüße %d".encode("latin-1"), "ru.properties": "süß=Да %s"}
    write("lang", files)
    [finding] = report().json["findings"]
    assert finding["rule"] == "bad-encoding" and '`encoding = "ISO-8859-1"`' in finding["message"]
    game("{language}.properties", used=["süß"], more='encoding = "ISO-8859-1"')
    assert marked(report()) == [(MISMATCH, "%d")]


def test_an_edit_keeps_the_encoding():
    source = parsed(".lang", b"a=\xe4\nb=1", encoding="cp1252")
    assert source.edited([SetValue(("b",), "€")]).raw == b"a=\xe4\nb=\x80"
    with pytest.raises(ValueError, match="encode"):
        source.edited([SetValue(("b",), "Да")])


@pytest.mark.parametrize(
    ("files", "setting"),
    [
        ("{language}.json", 'encoding = "cp1252"'),
        *(("ui.csv", f'encoding = "{name}"') for name in ("", "latin-99", "utf-16", "hex", "unicode_escape")),
        ("ui.csv", 'separator = " = "'),
        ("{language}.properties", 'separator = " "'),
    ],
)
def test_a_setting_that_does_not_fit_the_files(gamedata, files, setting):
    game(files, more=setting)
    result = gamedata("check")
    assert result.code == 2 and f"`{setting.split()[0]}`" in result.err


@pytest.mark.parametrize(
    ("content", "rules"),
    [
        ("\ufeffa=1", ["bad-encoding"]),
        ("\ufeff# note\na=1", []),
        ("\ufeff\na=1", []),
        ("a=1".encode("utf-16"), ["bad-encoding"]),
    ],
)
def test_a_byte_order_mark_costs_java_the_first_line(report, content, rules):
    game("{language}.properties", used=["a"])
    write("lang", {"en.properties": content})
    assert report().rules == rules


def test_keys_that_end_at_a_separator():
    text = "# a = b\nGold: per turn = C:\\users\\nx = y\r\nGold mine =\nheading\n"
    source = parsed(".properties", text, separator=" = ")
    assert source.data == {"Gold: per turn": "C:\\users\nx = y", "Gold mine": ""}
    edited = source.edited([SetValue(("Gold mine",), "a\nb"), RenameKey(("Gold mine",), "Old mine")])
    assert edited.text.characters == text.replace("Gold mine =", "Old mine = a\\nb")
    with pytest.raises(ValueError, match="no way to write this key"):
        source.edited([RenameKey(("Gold mine",), "a = b")])


def test_java_s_bundle_with_no_language_is_the_source(report):
    game("ui_{language}.properties")
    write("lang", {"ui.properties": "a=%s", "ui_pt_BR.properties": "a=%d"})
    assert coverage(report()) == {"en": (1, 1), "pt_BR": (1, 1)} and report().rules == [MISMATCH]


def test_lang(report):
    game("{language}.lang", used=["item.mod:axe.name", "path", "two words"])
    english = "## a\nItems\n// b=c\nitem.mod:axe.name=Axe %s\t## 100%\npath=C:\\users\\\ntwo words = a=b \\\n  %s\n"
    write("lang", {"en.lang": english, "de.lang": "item.mod:axe.name=Axt %d\ntwo words=%s\ngui.done Fertig\n"})
    result = report()
    assert marked(result) == [(MISMATCH, "%d"), ("invalid-text-file", "gui.done")]
    assert coverage(result) == {"en": (3, 3), "de": (2, 3)}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("en.json", '{"a": "1",\n"a": "@",\n"b": "%s 5%"}'),
        ("en.json", '{"a.b": "1",\n"a": {"b": "@"},\n"b": "%s 5%"}'),
        ("en.properties", "a=1\na=@\nb=%s 5%"),
        ("en.lang", "a=1\na=@\nb=%s 5%"),
        ("en.csv", "keys,en\na,1\na,@\nb,%s 5%"),
    ],
)
def test_a_duplicate_key_is_an_error_if_it_loses_a_text(report, name, content):
    def severities(second, top=""):
        game(name.replace("en", "{language}", 1), top=top)
        write("lang", {name: content.replace("@", second)})
        return [(finding["rule"], finding["severity"]) for finding in report().json["findings"]]

    assert severities("2") == [("duplicate-key", "error"), ("bad-placeholder", "error")]
    assert severities("1")[0] == severities("2", "json.duplicate-keys = true")[0] == ("duplicate-key", "warning")


def test_json_with_remarks_lists_and_other_values(report):
    game(more='complete = ["de"]')
    languages(
        en='{"_comment": "a", "_comment": "b", "tips": ["10% off", "%d left"], "n": 5, "gone": "x", "none": {}}',
        de={"$schema": "x", "__comment_2": "c", "tips": ["10% ab", "%d da", "mehr"], "n": 6, "gone": None},
    )
    assert report().places == ["missing-translation lang/en.json#/gone"]
    languages(de=["a"])
    assert report().rules == ["invalid-text-file"]


def unity_game(files="UI_{language}.asset"):
    game(files, ["dotnet"], used=["No"], more='complete = ["de"]')
    shared_data({9007199254740993: "No", 2: "gold", 3: "later"})
    string_table("en", {9007199254740993: "No", 2: "'{0} gold'"})
    write_asset("lang/UI.asset", "  m_Name: UI\n  m_Tables: []\n")


@pytest.mark.parametrize("files", ["UI_{language}.asset", "*.asset"])
def test_unity_s_string_tables(report, files):
    unity_game(files)
    string_table("de", {9007199254740993: "", 2: '"\\uD83D\\uDE00 é\\xE4 \n      \\uD83D\\uDE00 é {1}"', 77: "alt"})
    result = report()
    assert marked(result) == [(MISMATCH, "{1}"), ("obsolete-translation", "77"), ("missing-translation", "No")]
    assert coverage(result) == {"en": (2, 2), "de": (1, 2)}


def test_shared_data_is_found_by_its_guid(report):
    game("{language}/*.asset", ["dotnet"], used=["a"])
    shared_data({1: "wrong"})
    shared_data({1: "a"}, "lang/Menu Shared.asset")
    string_table("en", {1: "A"}, shared="lang/Menu Shared.asset", path="lang/en/UI_en.asset")
    assert report().rules == []


@pytest.mark.parametrize(
    ("content", "rule"),
    [
        (b"\0\0\0\0\0\0\0\x16bin\xff", "unreadable-file"),
        (f"{HEAD}MonoBehaviour:\n  m_LocaleId:\n    m_Code: de\n", "invalid-text-file"),
        (f"{HEAD}MonoBehaviour:\n  m_TableData:\n  - m_Id: 2\n    m_Localized: {{0}}\n", "invalid-text-file"),
        (f"{HEAD}MonoBehaviour:\n  m_TableData:\n  - m_Id: 2\n    m_Localized: 'a\n", "invalid-text-file"),
        (f"{HEAD}MonoBehaviour:\n  m_Name: UI_de\n", "invalid-text-file"),
    ],
)
def test_a_broken_string_table(report, content, rule):
    unity_game()
    write("lang", {"UI_de.asset": content})
    assert report().rules == [rule] and coverage(report())["de"] == (None, 2)


def test_broken_or_absent_shared_data(report):
    unity_game()
    string_table("de", {})
    replace("lang/UI Shared Data.asset", "m_Key: gold", "m_Key: 'gold")
    assert report().places == ["invalid-text-file lang/UI Shared Data.asset#"]
    Path("lang/UI Shared Data.asset").unlink()
    assert set(report().rules) == {"missing-file"}


EDITED = {
    ".properties": ("# c\r\nfirst=1\r\n  a : old \\\r\n  er\r\nz\r\n", ("a",)),
    ".lang": ("# c\na=old\t# note\nz=1\n", ("a",)),
    ".csv": ('\ufeffk;en;de\r\na;x;"old\ner"\r\nz;1;2', ("de", "a")),
    ".asset": (f"{HEAD}MonoBehaviour:\n  a: 'old\n    é'\n  z: 1\n", ("a",)),
}
WORDS = st.text(" \t\n\\=:#!,;\"'{}äu😀\x85", max_size=6)


@pytest.mark.parametrize("suffix", EDITED)
@given(WORDS, WORDS.map(lambda word: f"k{word}"))
def test_an_edit_is_read_back_and_changes_nothing_else(suffix, value, key):
    text, steps = EDITED[suffix]
    before = parsed(suffix, text)
    try:
        after = before.edited([SetValue(steps, value), RenameKey(steps, key)])
    except ValueError:
        assert suffix == ".lang"  # it has no escapes
        return
    old, new = (source.data["de"] if suffix == ".csv" else source.data for source in (before, after))
    assert new == {name: text for name, text in old.items() if name != "a"} | {key: value}
    assert after.raw.startswith(before.raw[: before.raw.index(b"a")]) and after.raw.endswith(
        before.raw[before.raw.rindex(b"z") - 1 :]
    )


def test_edits_follow_the_file():
    assert parsed(".properties", "a=\\u00e4\nb").edited([SetValue(("a",), "ö: x!"), SetValue(("b",), "1")]).raw == (
        b"a=\\u00f6: x!\nb=1"
    )
    assert parsed(".asset", f"{HEAD}M:\n  a: \n  b:\n").edited([SetValue(("a",), "x"), SetValue(("b",), "y")]).data == {
        "a": "x",
        "b": "y",
    }
    with pytest.raises(ValueError, match="only a text or a key"):
        parsed(".lang", "a=b").edited([Insert(("c",), "d")])


@pytest.mark.parametrize("suffix", [".properties", ".lang", ".csv"])
@given(st.text('a,;" \t\f\r\n\\=:#u', max_size=25))
def test_any_text_parses_and_every_value_has_a_place(suffix, text):
    source = parsed(suffix, "k,en\n" * (suffix == ".csv") + text)
    values = (source.data or {}).get("en", {}) if suffix == ".csv" else source.data or {}
    assert source.has_data or source.faults
    for key, value in values.items():
        steps = ("en", key) if suffix == ".csv" else (key,)
        written = source.text.characters[slice(*source.layout.span(steps))]
        assert written.count("a") == value.count("a") or source.faults or "\\u" in written


@settings(max_examples=600)
@given(st.text("ab \t\r\n\\=:#!n", max_size=14))
def test_properties_are_split_as_the_library_does(text):
    expected = javaproperties.loads(text)
    actual = parsed(".properties", text).data
    assert {key: value for key, value in actual.items() if key} == {
        key: value for key, value in expected.items() if key
    }


def test_keys_whose_letter_case_is_ignored(report, gamedata):
    game(more='complete = ["de"]\n[tables.ui]\nignore-case = true', used=["Shop.Gold"])
    languages(en={"Shop.Gold": "%d gold", "Tips": ["a", "b"]}, de={"shop.gold": "%d %x Gold", "TIPS": ["c"]})
    assert report().places == [f"{MISMATCH} lang/de.json#/shop.gold"] and coverage(report())["de"] == (2, 2)
    replace("lang/de.json", " %x", "")
    assert gamedata("edit", "rename", "ui[Shop.Gold]", "Coins").code == 0
    assert '"Coins"' in Path("lang/de.json").read_text() and report().rules == []
    game(more="[tables.ui]\nignore-case = true")
    languages(en={"Coins": "a", "COINS": "b"}, de={"coins": "c", "Coins": "d"})
    assert report().rules == ["duplicate-key", "duplicate-key"]
