"""gettext's `.po` files."""

from pathlib import Path

import pytest
from helpers import write
from translating import coverage, game, marked

from validator.engine.texts.formats.gettext import PoFormat

MISMATCH = "placeholder-mismatch"
GERMAN = r"""# A comment
#, fuzzy
msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=n != 1;\n"

msgid "An apple"
msgid_plural "%d apples"
msgstr[0] "%d Apfel"
msgstr[1] "%d \303\204pfel"

msgctxt "mail"
msgid "Letter"
msgstr "Brief"

msgctxt "alphabet"
msgid "Letter"
msgstr ""

#, c-format, fuzzy
msgid "%d gems"
msgstr "%s Steine"

#, fuzzy
#~ msgid "Gone"
#~ msgstr "Weg %s"

msgid ""
"Say \"%d\"."
msgstr ""
"Sag "
"\"%d\" für"
"""


def test_plurals_contexts_and_fuzzy_entries(report):
    game("{language}.po", used=["Letter", "An apple", 'Say "%d".'])
    write("lang", {"de.po": GERMAN, "fr.po": 'msgid "%d gems"\nmsgstr "%d gemmes"\n'})
    assert report().rules == [] and coverage(report()) == {"en": (5, 5), "de": (3, 5), "fr": (1, 5)}
    write("lang", {"de.po": GERMAN.replace('[1] "%d', '[1] "%d %x')})
    assert marked(report()) == [(MISMATCH, "%x")]


def test_a_file_of_the_source_language_has_its_texts(report, gamedata):
    game("{language}.po")
    english = 'msgid "GOLD"\nmsgstr "%d gold"\nmsgid "%s!"\nmsgstr ""\n'
    german = 'msgid "GOLD"\nmsgstr "%d Gold"\nmsgid "%s!"\nmsgstr "%s %d"\nmsgid "OLD"\nmsgstr "Alt"\n'
    write("lang", {"en.po": english, "de.po": german})
    write("mail", {"de.po": german})
    expected = [(MISMATCH, "%d"), ("obsolete-translation", '"OLD"')]
    assert marked(report()) == marked(report("texts mail/de.po")) == expected


def test_one_file_needs_no_other(report):
    write(".", {"de.po": 'msgid "%d gold"\nmsgstr "%d %d Gold"\n'})
    assert report("texts de.po --source en --placeholders printf").rules == [MISMATCH]


def test_the_header_names_the_encoding(report):
    game("{language}.po")
    write("lang", {"de.po": GERMAN.replace("UTF-8", "ISO-8859-1").encode("latin-1")})
    assert report().rules == []
    write("lang", {"de.po": GERMAN.encode("latin-1")})
    assert report().rules == ["bad-encoding"]


@pytest.mark.parametrize(
    ("old", "new", "rule", "line"),
    [
        ('"Brief"', '"Der "Brief""', "invalid-text-file", 15),
        ('"Brief"', '"Brief', "invalid-text-file", 15),
        ('"Brief"', r'"C:\Ordner"', "invalid-text-file", 15),
        ('msgstr "Brief"', "", "invalid-text-file", 17),
        ("msgstr[0]", "msgstr", "invalid-text-file", 10),
        ("msgstr[1]", "msgstr[0]", "invalid-text-file", 11),
        ("nplurals=2", "nplurals=3", "invalid-text-file", 11),
        ('"alphabet"', '"mail"', "duplicate-key", 18),
    ],
)
def test_what_msgfmt_refuses(report, old, new, rule, line):
    game("{language}.po", used=["Letter"])
    write("lang", {"de.po": GERMAN.replace(old, new)})
    assert [(finding["rule"], finding["line"]) for finding in report().json["findings"]] == [(rule, line)]


def test_show_and_rename(gamedata):
    game("{language}.po", used=["Letter"])
    write("lang", {"de.po": GERMAN, "fr.po": GERMAN})
    assert "Brief" in gamedata("show", "ui").out
    assert gamedata("edit", "rename", "ui[Letter]", 'A "note"').code == 0
    for name in ("de", "fr"):
        assert Path(f"lang/{name}.po").read_text("utf-8") == GERMAN.replace('"Letter"', r'"A \"note\""')


def test_an_unknown_escape_costs_only_its_entry(report):
    game("{language}.po", used=["Letter"])
    write("lang", {"de.po": GERMAN.replace("Brief", r"Brief\, \\,").replace("%d Apfel", "%d %d Apfel")})
    assert marked(report()) == [(MISMATCH, "%d"), ("invalid-text-file", r"\,")]
    assert [finding["severity"] for finding in report().json["findings"]] == ["error", "warning"]


def test_msgids_that_differ_in_letter_case_may_be_one_key(report):
    game("{language}.po", top="tables.ui.ignore-case = true")
    write("lang", {"de.po": 'msgid "GOLD"\nmsgstr "Gold"\n', "fr.po": 'msgid "gold"\nmsgstr "Or"\n'})
    assert report().rules == [] and coverage(report()) == {"en": (1, 1), "de": (1, 1), "fr": (1, 1)}


@pytest.mark.parametrize(
    ("placeholders", "flags", "source", "translation", "rules"),
    [
        ([], "c-format", "%d gold", "%s Gold", [MISMATCH]),
        ([], "range: 0..9, no-wrap", "%d gold", "%s Gold", []),
        ([], "c-format", "50% off", "50 % Rabatt", []),
        (["printf"], "no-c-format", "Type %d", "Tippe %s", []),
        (["printf"], "python-format", "%d gold", "%s Gold", []),
        (["printf"], "no-c-format, python-format", "%s, %s", "%s", [MISMATCH]),
        (["python"], "c-format", "%s, %d", "%2$d, %1$s", []),
        (["python"], "c-format, python-format", "%d gold", "%s Gold", []),
        (["python", "{name}"], "no-python-format", "%d {a}", "{b}", [MISMATCH]),
        (["python"], "no-c-format", "%(a)s", "%(b)s", [MISMATCH]),
        (["godot"], "c-format", "%s, %d", "%2$d, %1$s", ["bad-placeholder"]),
        (["printf"], "python-brace-format", "{who}", "{wer}", [MISMATCH]),
        (["{name}"], "python-brace-format", "{who}", "{who} :-}", ["bad-placeholder"]),
        (["{name}"], "no-python-brace-format", "{Enter}", "{Eingabe}", []),
        (["icu"], "python-brace-format", "{n}", "{n, plural, other {#}}", []),
    ],
)
def test_an_entry_s_flags_choose_its_syntax(report, placeholders, flags, source, translation, rules):
    game("{language}.po", placeholders)
    write("lang", {"de.po": f'#, {flags}\nmsgid "{source}"\nmsgstr "{translation}"\n\nmsgid "a"\nmsgstr "b"\n'})
    result = report()
    assert result.rules == rules and coverage(result)["de"] == (2, 2)


def test_a_flag_holds_for_its_entry_in_every_language_that_has_none(report):
    game("{language}.po", [])
    english = '#, c-format\nmsgid "A"\nmsgstr "%d"\n\nmsgid "B"\nmsgstr "%d"\n'
    german = 'msgid "A"\nmsgstr "%s"\n\nmsgid "B"\nmsgstr "%s"\n'
    write("lang", {"en.po": english, "de.po": german, "fr.po": f"#, no-c-format\n{german}"})
    assert report().places == [f"{MISMATCH} lang/de.po#/msgstr/A"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_charset_and_the_flags_are_read_with_any_line_end(line_end):
    header = 'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=ISO-8859-1\\n"\n'
    unsure = '#: a.c:1\n#, fuzzy\nmsgid "Quit"\nmsgstr "Ende"\n'
    sure = '#, c-format\n# no longer fuzzy\nmsgid "Door"\nmsgstr "Tür"\n'
    raw = (header + unsure + sure).replace("\n", line_end).encode("latin-1")
    assert PoFormat().parse(raw).data["msgstr"] == {"Quit": "", "Door": "Tür"}
