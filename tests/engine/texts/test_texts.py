"""Tables of texts in a project: their keys, their coverage, and how they go with the rest."""

import json
import os
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from helpers import ROOT, id_of, posix_only, ref, replace, shared, spawn, write, write_game
from translating import coverage, game, languages, marked

MISMATCH = "placeholder-mismatch"
MANY = {f"k{number}": "text" for number in range(200)}


def test_keys_coverage_and_the_report(report):
    game(more='complete = ["pt-BR"]', used=["shop.hi", "shop.bey"])
    languages(
        en={"shop": {"hi": "Hi", "bye": "Bye", "blank": ""}},
        pt_br={"shop.hi": "Oi", "shop.bye": "", "old": "Velho", "unused": ""},
        fr={"shop": {"hi": " "}},
    )
    result = report()
    assert result.places == [
        "missing-translation lang/en.json#/shop/bye",
        "obsolete-translation lang/pt_br.json#/old",
        "unknown-id data/a.json#/1",
    ]
    unknown, missing, _ = result.json["findings"]
    assert unknown["help"] == "did you mean `shop.bye`?"
    assert (missing["file"], missing["subject"], missing["language"]) == (
        "../lang/en.json",
        "ui[shop.bye].pt_br",
        "pt_br",
    )
    assert coverage(result) == {"en": (2, 2), "fr": (1, 2), "pt_br": (1, 2)}
    jsonschema.validate(result.json, json.loads((ROOT / "docs/report.schema.json").read_bytes()))


@pytest.mark.parametrize(
    ("english", "russian"),
    [
        ({"n_one": "One", "n_other": "{{count}}"}, {"n_one": "{{count}}", "n_few": "{{count}}", "n_many": "много"}),
        ({"n": {"one": "One", "other": "{{count}}"}}, {"n": {"few": "{{count}}", "other": "{{count}}"}}),
        ({"n": {"one": "One", "other": "{{count}}"}}, {"n": "{{count}}"}),
        ({"n": "{{count}}"}, {"n": {"one": "один", "many": "{{count}}"}}),
        ({"n": "{{count}}"}, {"n": "{{count}}", "n_zero": "нет"}),
        ({"n": "One", "n_plural": "{{count}}"}, {"n_0": "{{count}}", "n_1": "{{count}}", "n_2": "{{count}}"}),
    ],
)
def test_languages_differ_in_their_plural_forms(report, english, russian):
    game(placeholders=["{{name}}"], more='complete = ["ru"]', used=["n"], top='must-use = ["ui"]')
    languages(en=english, ru=russian)
    result = report()
    assert result.rules == [] and coverage(result)["ru"] == coverage(result)["en"]
    replace("lang/ru.json", "{{count}}", "{{n}}")
    assert marked(report()) == [(MISMATCH, "{{n}}")]


def test_a_key_that_only_ends_like_a_plural_form(report):
    game(used=["tab.other", "tab"])
    languages(en={"tab": {"food": "Food", "other": "Other"}})
    assert report().places == ["unknown-id data/a.json#/1"]


def test_a_language_in_several_files(report):
    game("{language}/*.json", more='complete = ["de"]', used=["a", "b"])
    write("lang", {"en/x.json": {"a": "A"}, "en/y.json": {"b": "B"}, "de/all.json": {"a": "Ä", "b": "ß"}})
    assert report().rules == []
    write("lang", {"de/more.json": {"a": "Ä", "b": "anders"}})
    assert report().places == ["duplicate-key lang/de/more.json#/b"]


def test_a_complete_language_with_no_file_is_one_finding(report):
    game(more='complete = ["de", "en"]\nignore = ["index"]')
    languages(en=MANY | {"blank": ""}, index=["en"])
    assert [finding["subject"] for finding in report().json["findings"]] == ["ui[*].de", "ui[blank].en"]


def test_a_broken_file_hides_nothing_else(report, gamedata):
    game(more='complete = ["de", "fr"]', used=["nothing"])
    languages(en={"a": "%s", "b": "B"}, de="{", fr={"a": "%d"})
    result = report()
    assert result.rules == ["invalid-json", "missing-translation", MISMATCH, "unknown-id"]
    assert coverage(result)["de"] == (None, 2) and "de  could not be read" in gamedata("check").out


def test_a_broken_source_leaves_references_unchecked(report):
    game(used=["a"], top='must-use = ["ui"]')
    languages(en='{"a": ', de={"a": "A"})
    result = report()
    assert (result.code, result.rules, result.json["texts"]) == (1, ["invalid-json"], [])
    assert {"unknown-id", "unused-id", "obsolete-translation"} <= {gap["rule"] for gap in result.json["notChecked"]}


def test_nothing_to_compare_with_is_exit_2(gamedata):
    game()
    assert "no file matches `../lang/{language}.json`" in gamedata("check").err
    languages(en_us={}, de={})
    result = gamedata("check")
    assert result.code == 2 and "source language, `en`; there is only `de` and `en_us`" in result.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"files": "en.json"}, "must have `{language}`"),
        ({"files": "{lang}.csv"}, "only `{language}`"),
        ({"files": "{language}.txt"}, "must end in"),
        ({"files": "../{language}.json"}, "only at its start"),
        ({"placeholders": ["mustache"]}, "no syntax"),
        ({"placeholders": ["icu", "dotnet"]}, "choose one"),
        ({"more": 'markup = "html"'}, "no markup"),
        ({"more": 'compleet = ["de"]'}, "did you mean `complete`"),
        ({"more": 'ignore = ["en"]'}, "needed as the source"),
        ({"top": 'wire-tables = ["ui"]'}, "cannot be a saved, wire"),
        ({"top": 'tables.ui.inherit = "like"'}, "does not apply"),
        ({"more": '[[stages]]\nname = "texts"'}, "another name"),
    ],
)
def test_a_broken_contract(gamedata, arguments, words):
    game(**arguments)
    result = gamedata("check")
    assert result.code == 2 and words in result.err


def test_the_data_cannot_define_a_text(gamedata):
    write_game({"a.json": {"items": id_of("ui")}}, 'texts.ui = { files = "ui.csv", source = "en" }')
    assert "no `x-id` may define it" in gamedata("check").err


def test_must_use(report):
    game(
        top='must-use = ["ui"]\ntables.ui = { known = ["in_code"], external = ["vanilla.*"] }', used=["a", "vanilla.b"]
    )
    languages(en={"a": "A", "b": "B", "in_code": "C"}, de={"a": "%s"})
    assert report().places == [f"{MISMATCH} lang/de.json#/a", "unused-id lang/en.json#/b"]
    write("data", {"a.json": "["})
    assert report().rules == ["invalid-json", MISMATCH]


@pytest.mark.parametrize("manifest", ["", 'manifest = { file = "m.json", files = "/files" }'])
def test_texts_among_the_data_are_no_stray_files(report, manifest):
    table = (
        'texts.ui = { files = "{language}/ui.json", source = "en" }\ntexts.more = { files = "t.csv", source = "en" }'
    )
    write_game({"a.json": {"items": ref("more")}, "m.json": {}}, f"{manifest}\n{table}")
    write("data", {"a.json": ["a"], "m.json": {"files": ["a.json", "t.csv"]}, "en/ui.json": {}, "t.csv": "k,en\na,A"})
    assert report().rules == []


def test_a_file_that_is_also_data_has_its_fault_told_once(report):
    write_game({"*.json": {}}, 'texts.ui = { files = "{language}.json", source = "en" }')
    write("data", {"en.json": {"a": "A"}, "de.json": "{"})
    assert report().rules == ["invalid-json"]


def test_a_contract_with_only_texts(report):
    write(".", {"gamedata.toml": 'data = "lang"\ncontract = "."'})
    write(".", {"contract.toml": 'name = "T"\ntexts.ui = { files = "{language}.json", source = "en" }'})
    languages(en={"a": "A"}, de={"b": "B"})
    assert report().rules == ["obsolete-translation"]
    assert spawn("gamedata-boot", "lang", "--contract", ".").code == 2


def test_a_translation_never_stops_the_game(report, gamedata):
    game(top="halts-boot = true", used=["a"])
    languages(en={"a": "%s"}, de={"a": "%d"})
    checked, booted = report(), spawn("gamedata-boot", "data", "--contract", "schemas")
    assert (checked.code, booted.code, checked.json["canBoot"]) == (1, 0, True)
    assert checked.json["contentHash"] == booted.json["contentHash"] is not None
    assert "CI will fail: 1 error" in gamedata("check").out
    assert [file["name"] for file in booted.json["files"]] == ["a.json", "../lang/en.json"]
    assert [gap["rule"] for gap in booted.json["notChecked"]] == ["texts"]


def test_boot_checks_references_while_it_has_the_source_language():
    game(used=["nothing"])
    assert spawn("gamedata-boot", "data", "--contract", "schemas").code == 0
    languages(en={"a": "A"})
    assert spawn("gamedata-boot", "data", "--contract", "schemas").rules == ["unknown-id"]


def test_a_boot_with_no_texts_imports_nothing_for_them(data):
    command = [sys.executable, "-X", "importtime", "-m", "validator.boot", "data"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert [word for word in ("texts", "javaproperties", "csv", "yaml") if word in imports] == []


def test_many_like_findings_take_one_line(gamedata, report, snapshot):
    game(more='complete = ["de"]')
    languages(en=MANY | {"gold": "%d gold"}, de={"gold": "%s Gold", "k0": "Text"}, fr=MANY)
    assert gamedata("check").out == snapshot and len(report().rules) == 200


def test_the_page_has_bars_and_escapes_names(gamedata):
    game("ui.csv", source="English")
    write("lang", {"ui.csv": "k,English,<i>\na,A,B\nb,B,\n"})
    page = gamedata("check", "--format", "html").out
    assert "&lt;i&gt;</span>" in page and "<b>50%</b> · 1 of 2" in page and "width:50.0%" in page


def test_the_snapshot_tells_languages_apart_and_survives_a_new_layout(gamedata, report):
    game(more='complete = ["de", "fr"]')
    languages(en={"a": "A", "b": "%s"}, de={"b": "%d"}, fr={"b": "x"})
    assert gamedata("accept", "--errors", "--reason", "later").code == 0
    languages(en='{"b": "%s, reworded", "a": "A"}')
    assert gamedata("ci").code == 0
    languages(de={"a": "Ä", "b": "%d"})
    [resolved] = (finding for finding in report("ci").json["findings"] if not finding["accepted"])
    assert (resolved["rule"], resolved["subject"]) == ("warning-resolved", "ui[a].de")


def test_fix_changes_only_what_has_one_answer(gamedata, report):
    game("{language}.properties", ["{{name}}"], used=["A"])
    write("lang", {"en.properties": "a={{who}}\nb={{who}}", "de.properties": "# c\na = Hallo, {{Who}}!\nb={{wer}}"})
    gamedata("check", "--fix")
    assert Path("lang/de.properties").read_text() == "# c\na = Hallo, {{who}}!\nb={{wer}}"
    assert report().rules == [MISMATCH]


def test_no_output_goes_over_a_translation(gamedata):
    game()
    languages(en={}, de={})
    assert gamedata("check", "--output", "lang/de.json").code == 2 and Path("lang/de.json").read_text() == "{}"


def modded():
    game(top="mods = {}", used=["a"])
    languages(en={"a": "%s"}, de={"a": "%s"}, fr={"a": "%d"})


@pytest.mark.parametrize(("folder", "lang"), [("m", "m/lang"), ("m/data", "m/lang")])
def test_a_mod_brings_its_own_texts(report, folder, lang):
    modded()
    write(folder, {"a.json": ["new"]})
    write(lang, {"en.json": {"a": "none", "new": "%d"}, "de.json": {"new": "%s"}, "it.json": {"a": "%s"}})
    result = report(f"check --mod {folder} --mods-only")
    assert result.places == ["placeholder-dropped m/lang/en.json#/a", f"{MISMATCH} m/lang/de.json#/new"]
    assert result.json["baseFindings"] == 1 and coverage(result)["it"] == (1, 2)


def test_a_mod_does_not_read_its_neighbours(report):
    modded()
    write("mods", {"m/a.json": ["theirs"], "lang/en.json": {"theirs": "T"}})
    assert report("check --mod mods/m --mods-only").rules == ["unknown-id"]


@posix_only
@pytest.mark.parametrize("folder", ["m", "m/data"])
@pytest.mark.parametrize(("link", "target"), [("m/lang/de.json", "../../private/de.json"), ("m/lang", "../private")])
def test_a_link_out_of_a_mod_is_not_followed(report, folder, link, target):
    modded()
    write(".", {"private/de.json": {"secret": "x"}, f"{folder}/a.json": []})
    os.makedirs(os.path.dirname(link), exist_ok=True)
    os.symlink(target, link)
    result = report(f"check --mod {folder} --mods-only")
    assert result.rules == ["unreadable-file"] and "secret" not in result.out


def test_show_and_generate(gamedata):
    game(used=["a"])
    languages(en={"a": "A", "b": "B"}, de={"a": "Ä"})
    assert gamedata("show", "ui", "--format", "json").json == [
        {"key": "a", "en": "A", "de": "Ä"},
        {"key": "b", "en": "B"},
    ]
    assert gamedata("show", "ui[a]", "--format", "csv").out.split()[1:] == ["en,A", "de,Ä"]
    assert "table of texts" in gamedata("edit", "set", "ui[a]", "x").err
    assert gamedata("generate", "csharp", "--output", "out").code == 0
    assert not any('"ui"' in file.read_text(encoding="utf-8") for file in Path("out").iterdir())  # a key stays text


REAL = {
    "texts/stardew/LookupAnything/i18n": [
        "placeholder-dropped ru tree.next-growth.chance",
        "placeholder-mismatch tr item.melee-weapon.speed.summary",
    ],
    "texts/stardew/TractorMod/i18n": [
        "placeholder-dropped ko config.distance.tooltip",
        "placeholder-mismatch ru config.summon-key.tooltip",
    ],
}


@pytest.mark.parametrize("folder", REAL)
def test_stardew_mods(report, folder):
    game(placeholders=["{{name}}"], source="default", top="json.comments = true")
    write("lang", {file.name: file.read_bytes() for file in shared(f"real/{folder}").iterdir()})
    assert [f"{f['rule']} {f['language']} {f['pointer'][1:]}" for f in report().json["findings"]] == REAL[folder]


def test_farmer_s_delight(report):
    game(source="en_us")
    write("lang", {file.name: file.read_bytes() for file in shared("real/farmersdelight/lang").iterdir()})
    found = [(f["rule"], f["language"]) for f in report().json["findings"] if f["rule"] != "obsolete-translation"]
    assert found == [("invalid-json", language) for language in ("be_by", "es_ar", "zh_tw")]


def test_gdtuber(report):
    game("[BEH]*.csv", ["printf", "[name]"], more='markup = "bbcode"')
    write("lang", {file.name: file.read_bytes() for file in shared("real/texts/godot").iterdir()})
    result = report()
    assert (result.code, result.rules) == (0, ["duplicate-key"]) and coverage(result)["hu"] == (67, 80)


@pytest.mark.parametrize("second", ["", "anders"])
def test_a_key_in_a_second_letter_case_replaces_its_text(report, second):
    game(top="tables.ui.ignore-case = true")
    languages(en={"menu": {"quit": "Quit"}}, de={"menu": {"quit": "Ende", "Quit": second}})
    assert report().places == ["duplicate-key lang/de.json#/menu/Quit"]
