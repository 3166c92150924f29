"""The diff's list of stale translations."""

import shutil

import pytest
from helpers import commit, git, replace, write
from translating import game, languages, shared_data, string_table


def start():
    git("init", "--quiet", "--initial-branch", "main")
    commit()


def stale(result):
    return [(one["key"], one["language"]) for one in result.json["staleTranslations"]]


@pytest.fixture
def reworded():
    game()
    old = {"heal": "Heals 5", "quit": "Quit", "same": "Same"}
    languages(en=old, de=old | {"heal": "Heilt 5"}, fr={"heal": "Soigne 5", "quit": "Fin"}, it={"heal": ""})
    start()
    languages(en=old | {"heal": "Heals <b>9", "new": "New"}, fr={"heal": "Soigne 9", "quit": "Fin"})


def test_a_translation_that_did_not_follow_its_source(reworded, report):
    result = report("diff main")
    assert result.code == 0 and result.json["verdict"] == "Only texts changed; 1 translation is stale."
    assert result.json["staleTranslations"] == [
        {
            "table": "ui",
            "key": "heal",
            "language": "de",
            "oldSource": "Heals 5",
            "newSource": "Heals <b>9",
            "translation": "Heilt 5",
            "file": "../lang/de.json",
            "path": "lang/de.json",
            "line": 2,
        }
    ]
    assert [tuple(row.values()) for row in result.json["texts"]] == [("ui", "en", 1, 0, 1), ("ui", "fr", 0, 0, 1)]
    commit()
    assert (
        stale(report("diff main~1 main")) == [("heal", "de")] and report("diff main").json["verdict"] == "No changes."
    )


@pytest.mark.parametrize("command", ["diff main", "ci --base main"])
@pytest.mark.parametrize("format", ["markdown", "html"])
def test_every_page_lists_them_as_text(reworded, gamedata, command, format):
    page = gamedata(*command.split(), "--format", format).out
    assert "Stale translations" in page and "ui[heal]" in page and "&lt;b&gt;9" in page


def test_at_a_terminal(reworded, gamedata):
    assert '  ui[heal]: "Heals 5" -> "Heals <b>9"; unchanged in de\n' in gamedata("diff", "main").out


def test_a_table_whose_files_moved(report):
    game("ui.csv")
    write("lang", {"ui.csv": "k,en,de\na,One,Eins\n"})
    start()
    shutil.rmtree("lang")
    game()
    languages(en={"a": "Two"}, de={"a": "Eins"})
    assert stale(report("diff main")) == [("a", "de")]


def test_string_tables_and_plural_forms(report):
    game("UI_{language}.asset")
    shared_data({1: "n_one", 2: "n_other"})
    string_table("en", {1: "A key", 2: "Keys"})
    string_table("ja", {2: "Kagi"})
    start()
    replace("lang/UI_en.asset", "A key", "A ring")
    assert stale(report("diff main")) == [("n", "ja")]


def test_what_could_not_be_compared_is_said(reworded, report):
    languages(de="{")
    result = report("diff main")
    assert stale(result) == [] and result.json["verdict"] == "CI will fail: the working data has 1 error."
    assert result.json["notCompared"] == ["the texts in ../lang/de.json, because in the working data it cannot be read"]


def test_a_translator_s_mistake_does_not_stop_the_comparison(reworded, gamedata):
    languages(fr={"heal": "%s"})
    assert "Against main: Only texts changed" in gamedata("ci", "--base", "main").out


def test_a_port_must_have_the_same_texts(reworded, report, gamedata):
    assert report("diff main --parity").rules == ["unaccepted-difference"] * 2
    assert gamedata("accept", "--base", "main", "--parity", "--reason", "reworded").code == 0
    assert report("diff main --parity").rules == []
    replace("lang/fr.json", "Fin", "Finir")
    assert report("diff main --parity").rules == ["stale-acceptance", "unaccepted-difference"]


def test_gettext(report):
    game("{language}.po")
    entry = 'msgid "HEAL"\nmsgstr "Heals 5"\n'
    write("lang", {"en.po": entry, "de.po": entry.replace("Heals", "Heilt")})
    start()
    replace("lang/en.po", "5", "9")
    assert stale(report("diff main")) == [("HEAL", "de")]
