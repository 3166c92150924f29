"""`init` finds translations, and guesses how their texts are written."""

import tomllib
from pathlib import Path

import pytest
from helpers import replace, set_value, write
from inferring import ITEMS, infer, rules
from translating import shared_data, string_table

from validator.engine.files.folder import DiskFolder
from validator.engine.loading.reader import parse_afresh
from validator.engine.texts.reading import read_table
from validator.engine.texts.settings import TextSettings
from validator.features.init.translations.finding import why_are_texts, why_is_no_translation
from validator.features.init.translations.patterns import are_languages, candidates_among
from validator.features.init.translations.syntaxes import why_uses_syntax

KEYS = [f"item.{name}.name" for name in ITEMS]
DATA = {"items.json": [{"id": name, "name": f"item.{name}.name"} for name in ITEMS]}


def texts(word, **more):
    return {key: f"{word} {number}" for number, key in enumerate(KEYS)} | more


def texts_of(settings):
    assert all(table.pop("open") for table in settings["texts"].values())
    return settings["texts"]


@pytest.mark.parametrize(
    ("paths", "files", "source"),
    [
        ("lang/en_us.json lang/pt_br.json", "lang/{language}.json", "en_us"),
        ("i18n/default.json i18n/de.json", "i18n/{language}.json", "default"),
        ("../locales/en/menu.json ../locales/zh-CN/menu.json", "../locales/{language}/menu.json", "en"),
        ("main_menu_en.lang main_menu_pt_BR.lang", "main_menu_{language}.lang", "en"),
        ("ui.properties ui_de.properties", "ui_{language}.properties", "default"),
        ("po/de.po po/en_GB.po", "po/{language}.po", "en"),
        ("l/en_US/LC_MESSAGES/a.po l/fi/LC_MESSAGES/a.po", "l/{language}/LC_MESSAGES/a.po", "en_US"),
        ("Text/English.json Text/German.json", "Text/{language}.json", "English"),
    ],
)
def test_the_language_in_a_path(paths, files, source):
    assert candidates_among(paths.split(), columns_of=lambda _: []) == [(files, source)]


@pytest.mark.parametrize(
    "paths", ["units/it.json units/no.json", "items.json items_de.json", "../addons/dialogs/en.json", "lang/en.txt"]
)
def test_what_is_only_named_like_translations(paths):
    assert candidates_among(paths.split(), columns_of=lambda _: []) == []


def test_columns_that_are_languages():
    assert are_languages(["en", "de", "Speaker"], "ui") and are_languages(["hu"], "Hungarian")
    assert not any(are_languages(columns, "prices") for columns in (["id", "no", "price"], ["id"], []))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("padding", ["", "x", "xx"])
def test_a_long_csv_is_known_by_its_header(gamedata, encoding, padding):
    write("lang", {"ui.csv": f'keys,en,zh\nA,a{padding},"{"石" * 3000}"\n'.encode(encoding)})
    assert texts_of(infer(gamedata, DATA).settings) == {"texts": {"files": "../lang/ui.csv", "source": "en"}}


def table_of(pattern, files):
    write("data", files)
    return read_table(TextSettings("ui", pattern, source="en"), DiskFolder("data"), (), parse_afresh)


def test_files_that_are_texts():
    assert why_are_texts(table_of("a/{language}.json", {"a/en.json": texts("Thing"), "a/de.json": texts("Ding")}))
    assert why_are_texts(table_of("i18n/{language}.json", {"i18n/en.json": texts("Thing")}))
    assert not why_are_texts(table_of("b/{language}.json", {"b/en.json": texts("Thing")}))
    assert not why_are_texts(table_of("lang/{language}.json", {"lang/en.json": {"speed": 3}}))


def test_a_file_among_them_that_is_no_translation():
    files = {"en.json": texts("Thing"), "tok.json": texts("Ijo"), "de.json": "{", "it.json": {}}
    table = table_of("{language}.json", files | {"index.json": {"first": "en"}, "notes.json": "{"})
    assert [file.name for file in table.files if why_is_no_translation(file, table)] == ["index.json", "notes.json"]


def test_a_syntax_that_the_source_texts_break_is_not_theirs():
    def uses(*source):
        table = table_of("{language}.json", {"en.json": dict(zip(KEYS, source, strict=False))})
        return why_uses_syntax(table, table.settings, "dotnet")

    assert uses("Got {0}", "Lost {0}") and not uses("Got {0}", "Lost {0") and not uses("Got it")


def test_the_data_refers_to_texts_beside_it(gamedata):
    write("lang", {"en.json": texts("Thing", sold="Sold %s"), "de.json": texts("Ding", sold="%s verkauft")})
    inferred = infer(gamedata, DATA)
    assert texts_of(inferred.settings) == {
        "texts": {"files": "../lang/{language}.json", "source": "en", "placeholders": ["printf"]}
    }
    assert inferred.references == {"items: [].name": "texts"}
    assert "texts: 7 keys in 2 languages from ../lang/{language}.json; with printf" in inferred.out
    replace("data/items.json", "item.wool.name", "item.wol.name")
    replace("lang/de.json", "%s", "%d")
    assert rules(gamedata) == ["placeholder-mismatch", "unknown-id"]


def test_texts_among_the_data_get_no_schema_and_other_files_there_do(gamedata):
    files = {"en.json": texts("Thing"), "de.json": texts("Ding"), "lol_us.json": texts("Fing")}
    inferred = infer(gamedata, DATA | files)
    assert texts_of(inferred.settings)["texts"] == {"files": "{language}.json", "source": "en", "ignore": ["items"]}
    assert list(inferred.files) == ["**/items.json", "**/*.json"]
    replace("data/items.json", '"name"', '"nmae"')
    assert "likely-typo" in rules(gamedata)


def test_a_glob_for_the_data_does_not_take_in_the_texts(gamedata):
    files = {f"{folder}/{name}.json": {"id": name, "price": 1} for folder, name in zip("abcdef", ITEMS, strict=True)}
    assert infer(gamedata, files | {"lang/en.json": texts("Thing"), "lang/de.json": texts("Ding")}).settings["texts"]


def test_records_under_the_name_of_a_language_stay_data(gamedata):
    files = {f"prices/{language}.json": {name: {"price": 1} for name in ITEMS} for language in ("en", "de")}
    assert "texts" not in infer(gamedata, files).settings


@pytest.mark.parametrize(
    ("source", "translation", "found"),
    [
        ("{0} of {1:N0}", "{1:N0}: {0}", {"placeholders": ["dotnet"]}),
        ("{n, plural, one {# axe} other {# axes}}", "{n, plural, other {# Äxte}}", {"placeholders": ["icu"]}),
        ("Hello {{name}}", "Hallo {{name}}", {"placeholders": ["{{name}}"]}),
        ("Hello {name}", "Hallo {name}", {"placeholders": ["{name}"]}),
        ("Hello %sender%", "Hallo %sender%", {"placeholders": ["%name%"]}),
        ("Hello [player]", "Hallo [player]", {"placeholders": ["[name]"]}),
        ("<b>%d</b> gold", "<b>%d</b> Gold", {"placeholders": ["printf"], "markup": "unity"}),
        ("[b]Gold[/b]", "[b]Gold[/b]", {"markup": "bbcode"}),
        ("<color_red>Hot</color>", "<color_red>Heiß</color>", {}),
        ("He left [sighs]", "Er ging [seufzt]", {}),
        ("Press {jump}", "Drücke {springen}", {}),
        ("A 10% chance", "10% de chance", {}),
    ],
)
def test_a_syntax_is_taken_only_if_the_translations_bear_it_out(gamedata, source, translation, found):
    write("lang", {"en.json": dict.fromkeys(KEYS, source), "de.json": dict.fromkeys(KEYS, translation)})
    assert (
        texts_of(infer(gamedata, DATA).settings)["texts"]
        == {"files": "../lang/{language}.json", "source": "en"} | found
    )


@pytest.mark.parametrize(
    ("signs", "text", "found"),
    [
        ("project.godot tools/a.py tools/b.py", "%d of {total}", ["{name}", "godot"]),
        ("game.py", "%(n)d of {0}", ["{name}", "python"]),
        ("a.cpp b.cpp build.py", "%d gold", ["printf"]),
        ("build.gradle", "%d of {0}", ["messageformat", "java"]),
        ("build.gradle", "It''s {0}", ["messageformat"]),
        ("build.gradle", "It's {0}", ["{name}"]),
        ("build.gradle mod.hjson", "[accent]{0}[] of [red]ore", ["{name}"]),
        ("Assets/Game.cs", "{0} gold", ["dotnet"]),
        ("", "Welcome to %farm, %spouse", None),
    ],
)
def test_the_engine_chooses_the_formatter(gamedata, signs, text, found):
    write(".", dict.fromkeys(signs.split(), ""))
    write("lang", {f"{name}.properties": "".join(f"{key}={text}\n" for key in KEYS) for name in ("en", "de")})
    assert texts_of(infer(gamedata, DATA).settings)["texts"].get("placeholders") == found


@pytest.mark.parametrize(
    ("lines", "found"),
    [
        (b"Gold mine = Mine\nGold bar = Bar\nWall =\n", {"separator": " = "}),
        (b"mine = Gold mine\nbar = a = b\n", {}),
        (b"mine=so a = b\nGold\\ bar = Bar\n", {}),
        (b"hello=Gr\xfc\xdfe\n", {"encoding": "ISO-8859-1"}),
    ],
)
def test_what_properties_need_to_be_read(gamedata, lines, found):
    write("lang", {"en.properties": lines, "de.properties": lines})
    table = texts_of(infer(gamedata, DATA).settings)["texts"]
    assert table == {"files": "../lang/{language}.properties", "source": "en"} | found


def test_gettext_needs_no_file_of_the_source_language(gamedata):
    write("lang", {"de.po": 'msgid "%d gold"\nmsgstr "%d Gold"\n'})
    assert texts_of(infer(gamedata, DATA).settings) == {
        "texts": {"files": "../lang/{language}.po", "source": "en", "placeholders": ["printf"]}
    }


def test_a_csv_that_godot_cannot_import_is_not_passed_over(gamedata):
    settings = '[remap]\nimporter="csv_translation"\n[params]\ndelimiter=1\n'
    write(".", {"lang/ui.csv": "keys,en,de\nA,Hi,Hallo\n", "lang/ui.csv.import": settings})
    write("data", DATA)
    assert gamedata("init", "data").code == 0 and rules(gamedata) == ["invalid-text-file"]


def test_a_smapi_mod_has_only_its_tokens(gamedata):
    lines = dict.fromkeys(KEYS, "{{name}} got {0} %s [item]")
    write(".", {"manifest.json": {"UniqueID": "a.b"}, "i18n/default.json": lines, "i18n/de.json": lines})
    assert texts_of(infer(gamedata, DATA).settings)["texts"]["placeholders"] == ["{{name}}"]


def test_a_flood_in_texts_that_do_not_use_the_syntax_counts_too(gamedata):
    write("lang", {"en.json": texts("Thing", got="Got {0}"), "de.json": texts("{1}", got="{0}")})
    assert "placeholders" not in texts_of(infer(gamedata, DATA).settings)["texts"]


def test_a_translators_slips_are_findings_and_teach_nothing(gamedata):
    english, german = dict.fromkeys(KEYS, "Got {0}"), dict.fromkeys(KEYS, "{0} erhalten") | {KEYS[0]: "{0 erhalten"}
    write("lang", {"en.json": english, "de.json": german, "fr.json": '{"a": "b",}'})
    findings = [f"bad-placeholder ../lang/de.json#/{KEYS[0]}", "invalid-json ../lang/fr.json#"]
    assert not infer(gamedata, DATA, findings=findings).settings["json"]["trailing-commas"]


def test_the_files_of_a_folder_are_one_table_unless_they_share_a_key(gamedata):
    write("loc", {"menu.csv": "keys,en,de\nOK,Fine,Gut\n", "shop.csv": "keys,en,de\nBUY,Buy,Kaufen\n"})
    write("story", {"one.csv": "keys,en,de,fr,Speaker\nHI,Hi,Hallo,,Cook\n", "two.csv": "keys,en,de\nHI,Hey,He\n"})
    write("sheets", {"prices.csv": "name,id,price\nwool,1,2\n"})
    assert texts_of(infer(gamedata, DATA).settings) == {
        "loc_texts": {"files": "../loc/*.csv", "source": "en"},
        "one_texts": {"files": "../story/one.csv", "source": "en", "ignore": ["Speaker"]},
        "two_texts": {"files": "../story/two.csv", "source": "en"},
    }


def test_unitys_string_tables(gamedata):
    shared_data({1: "hello"})
    string_table("en", {1: "Hi {0}"})
    string_table("de", {1: "He {0}"})
    write("lang", {"Icon_en.asset": "%YAML 1.1\n"})
    assert texts_of(infer(gamedata, DATA).settings) == {
        "texts": {"files": "../lang/UI_{language}.asset", "source": "en", "placeholders": ["dotnet"]}
    }


def test_a_folder_of_only_texts(gamedata):
    inferred = infer(gamedata, {"en.json": texts("Thing"), "de.json": texts("Ding")})
    assert "stages" not in inferred.settings and "only texts" in inferred.out


def test_excluded_texts_are_left_out(gamedata):
    assert "texts" not in infer(gamedata, DATA | {"lang/en.json": texts("Thing")}, "--exclude", "lang").settings


def test_update_adds_new_texts_once(gamedata):
    infer(gamedata, DATA)
    write("data/lang", {"en.json": texts("Thing"), "de.json": texts("Ding")})
    assert "New texts" in gamedata("init", "--update").out
    settings = tomllib.loads(Path("schemas/contract.toml").read_text(encoding="utf-8"))
    assert texts_of(settings) == {"texts": {"files": "lang/{language}.json", "source": "en"}}
    assert settings["ignore"] == ["lang/*.json"]
    assert rules(gamedata) == [] and "nothing to add" in gamedata("init", "--update").out


def in_languages(*languages, **more):
    return {f"lang/{language}.json": texts(language, **more) for language in languages}


@pytest.mark.parametrize("languages", [("de",), ("de", "fr", "it")])
def test_honest_work_with_texts_passes_and_a_slip_does_not(gamedata, languages):
    infer(gamedata, DATA | in_languages("en", *languages, farewell="Bye"))
    write("data", in_languages("en", welcome="Hello") | in_languages("es"))
    assert rules(gamedata) == []
    write("data", in_languages("de", welcmoe="Hallo"))
    assert rules(gamedata) == ["obsolete-translation"]


def test_among_many_languages_a_key_that_only_one_has_is_a_slip(gamedata):
    infer(gamedata, DATA | in_languages("en", "de", "fr", "it"))
    write("data", in_languages("de", greeting="Hallo"))
    assert rules(gamedata) == ["obsolete-translation"]


def test_a_strict_contract_reports_every_key_that_the_source_has_lost(gamedata):
    infer(gamedata, DATA | in_languages("en", "de", "fr", farewell="Bye"), "--strict")
    write("data", in_languages("en"))
    assert rules(gamedata) == ["obsolete-translation"] * 2


def test_another_mods_texts_are_not_taken_if_the_data_has_its_own(gamedata):
    write("another", in_languages("en", "de"))
    assert list(infer(gamedata, DATA | in_languages("en", "de")).settings["texts"]) == ["texts"]


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        ({"en.json": "{", "de.json": texts("Ding"), "lol_us.json": texts("Fing")}, "invalid-json"),
        ({"en.po": 'msgid "a', "de.po": 'msgid "a"\nmsgstr "b"\n'}, "invalid-text-file"),
    ],
)
def test_texts_with_a_broken_source_are_taken(gamedata, files, rule):
    write("lang", files)
    write("data", DATA)
    out = gamedata("init", "data").out
    assert (
        "its source cannot be read" in out
        and "left out" not in out
        and "not checked" not in out
        and rules(gamedata) == [rule]
    )


@pytest.mark.parametrize(
    "files",
    [
        {"ui/de.json": texts("Ding"), "ui/fr.json": texts("Truc")},
        {"lang/ui.csv": "keys,de,fr\nA,Ja,Oui\n"},
        {"lang/en.json": texts("Thing", version=3)},
    ],
)
def test_texts_are_never_left_out_in_silence(gamedata, files):
    write(".", files)
    inferred = infer(gamedata, DATA)
    assert "texts" not in inferred.settings and f"not checked as texts: ../{next(iter(files))}" in inferred.out


def test_a_new_sentence_in_the_data_is_no_unknown_key_of_gettext(gamedata):
    write("lang", {"de.po": "".join(f'msgid "Some fine {name[::-1]}."\nmsgstr "Ding"\n' for name in ITEMS)})
    inferred = infer(gamedata, {"items.json": [{"id": name, "text": f"Some fine {name[::-1]}."} for name in ITEMS]})
    assert "texts" in inferred.settings and inferred.references == {}


def test_mods_that_have_only_texts_each_get_a_table(gamedata):
    files = {}
    for mod in ("lookup", "tractor"):
        files[f"{mod}/manifest.json"] = {"UniqueID": mod, "Author": "Us", "Version": "1"}
        files |= {f"{mod}/i18n/{name}.json": dict.fromkeys(KEYS, mod + " {{name}}") for name in ("default", "de")}
    assert list(infer(gamedata, files).settings["texts"]) == ["lookup_texts", "tractor_texts"]
    set_value("data/tractor/i18n/de.json", f"/{KEYS[0]}", "{{nmae}}")
    assert rules(gamedata) == ["placeholder-mismatch"]
