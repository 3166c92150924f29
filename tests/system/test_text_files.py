"""Files of texts, beside the programs that read them: Godot 3's importer, Java and gettext."""

import gettext
import itertools
import json
import os
import random
import subprocess
import time
from pathlib import Path

from helpers import write
from translating import game

from validator.engine.texts.formats.gettext import PoFormat
from validator.engine.texts.formats.godot_csv import GodotCsvFormat
from validator.engine.texts.formats.language_csv import CONTEXT_MARK
from validator.engine.texts.formats.properties import PropertiesFormat

PRINT_GERMAN = """extends SceneTree
func _init():
    for number in range(%d):
        var path = "res://t%%d.de.translation" %% number
        var texts = load(path) if File.new().file_exists(path) else Translation.new()
        print("texts ", to_json({"A": texts.get_message("A"), "B": texts.get_message("B")}))
    quit()
"""
# Left out on purpose, as we follow Godot 4 in it: the cell `""`.
CELLS = ["a", "ü b", '"a,b;c"', '"a ""b"" c"', '"a\n\nb"', 'say "a" b', '5" b', "a,b", "a;b"]


def random_table(chance):
    delimiter = chance.choice(",,,,,,;\t")
    german = dict(zip("AB", chance.choices(CELLS, weights=[6] * 5 + [1] * 4, k=2), strict=True))
    lines = ["keys|en|" + chance.choice(["de"] * 12 + [" de", "de|"]), *(f"{k}|x|{v}" for k, v in german.items())]
    if chance.random() < 0.1:
        lines = [
            f"{line}|{cell}" for line, cell in zip(lines, [chance.choice(["_note", "?plural"]), "", ""], strict=True)
        ]
    if chance.random() < 0.3:
        lines.insert(chance.randrange(4), chance.choice(["", "||", "# note", "# note||"]))
    text = "\n".join(lines).replace("|", delimiter) + "\n"
    text = text.replace("\n", chance.choice(["\n"] * 8 + ["\r\n"] * 4 + ["\r"]))
    return text.encode(chance.choice(["utf-8"] * 10 + ["utf-8-sig", "utf-16"]))


def test_a_csv_passes_only_if_godot_reads_what_we_do():
    chance = random.Random(1)
    tables = [random_table(chance) for _ in range(150)]
    Path("project.godot").write_text("config_version=4\n")
    Path("print.gd").write_text(PRINT_GERMAN % len(tables))
    for number, raw in enumerate(tables):
        Path(f"t{number}.csv").write_bytes(raw)
        params = f"compress=true\ndelimiter={chance.choice([0] * 8 + [1, 2])}"
        Path(f"t{number}.csv.import").write_text(f'[remap]\nimporter="csv_translation"\n[params]\n{params}\n')
    godot, environment = ["godot3-server", "--path", "."], os.environ | {"HOME": os.getcwd()}
    # With `--quit`, the editor often hangs as it ends. It leaves a checksum for each file that it has tried.
    with subprocess.Popen([*godot, "--editor"], env=environment) as editor:
        deadline = time.monotonic() + 60
        while len(list(Path().glob(".import/*.md5"))) < len(tables) and time.monotonic() < deadline:
            time.sleep(0.1)
        editor.kill()
    done = subprocess.run([*godot, "--script", "print.gd"], env=environment, capture_output=True, timeout=60)
    lines = done.stdout.decode().splitlines()
    imported = [json.loads(line.removeprefix("texts ")) for line in lines if line.startswith("texts ")]
    passed = 0
    for number, (raw, theirs) in enumerate(zip(tables, imported, strict=True)):
        ours = GodotCsvFormat.of_import(Path(f"t{number}.csv.import").read_text(), "en").parse(raw)
        german = (ours.data or {}).get("de", {})
        agrees = theirs == {key: german[key].replace("\r", "") for key in "AB" if german.get(key)}
        has_open_quote = b'5" b' in raw  # in the last row, there is nothing for it to swallow
        assert agrees != bool(ours.faults or ours.tolerated) or (has_open_quote and ours.faults), raw
        passed += agrees
    assert 30 < passed < 120


READ_PROPERTIES = """class Read {
    public static void main(String[] names) throws Exception {
        for (var name : names)
            System.out.println("Grüße".equals(
                new java.util.PropertyResourceBundle(new java.io.FileInputStream(name)).handleGetObject("a")));
    }
}"""


def test_properties_pass_only_if_java_reads_them():
    encodings = ("utf-8", "utf-8-sig", "latin-1", "utf-16")
    files = [f"{top}a=Grüße\n".encode(encoding) for top in ("", "# note\n", "\n") for encoding in encodings]
    for number, raw in enumerate(files):
        Path(str(number)).write_bytes(raw)
    Path("Read.java").write_text(READ_PROPERTIES.replace("üß", r"\u00fc\u00df"))
    done = subprocess.run(["java", "Read.java", *map(str, range(len(files)))], capture_output=True, check=True)
    ours = [PropertiesFormat(encoding="ISO-8859-1").parse(raw) for raw in files]
    assert [not one.faults and one.data["a"] == "Grüße" for one in ours] == list(map(json.loads, done.stdout.split()))


CATALOG = r"""msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\n"

#, c-format
msgctxt "c"
msgid "a"
msgstr "" "\"ü\"\t\303\244"

#, fuzzy
msgid "b"
msgstr "x"

msgid "c"
msgid_plural "d"
msgstr[0] "e"
msgstr[1] "f\\"
"""


def test_a_po_passes_only_if_msgfmt_reads_what_we_do():
    chance = random.Random(1)
    for _ in range(200):
        at = chance.randrange(CATALOG.index("#, c-format"), len(CATALOG))
        text = CATALOG[:at] + chance.choice(["", '"', " ", "\n", "#", "z"]) + CATALOG[at + chance.randrange(2) :]
        ours = PoFormat().parse(text.encode())
        done = subprocess.run(["msgfmt", "-o", "de.mo", "-"], input=text.encode(), capture_output=True)
        assert bool(ours.faults or ours.tolerated) == bool(done.returncode), (text, done.stderr)
        if done.returncode or "\ufffd" in str(ours.data):
            continue
        with open("de.mo", "rb") as file:
            theirs = gettext.GNUTranslations(file)
        for key, wording in ours.data["msgstr"].items():
            id, has_context, context = key.partition(CONTEXT_MARK)
            if isinstance(wording, list):
                assert theirs.ngettext(id, "", 2) == wording[1], text
            else:
                assert (theirs.pgettext(context, id) if has_context else theirs.gettext(id)) == (wording or id), text


# msgfmt refuses more than we do: a placeholder that is only left out, `%u` for `%d`, and Python's `%s` for `%d`.
FLAGGED = {
    "c-format": ("%s has %d", ["%s %i", "%2$d %1$s", "%d %s", "%s %x", "%s %f", "%s %d %d", "%2$d %s", "%s %d%"]),
    "python-format": ("%s has %d", ["%s %i", "%s %d%%", "%2$d %1$s", "%d %s", "%s", "%s %d %d", "%s %(n)d"]),
    "python-brace-format": ("{a} has {b}", ["{b} {a}", "{{{a} {b}", "{a} {c}", "{a} {b", "{a} { b}"]),
}


def test_flagged_entries_have_an_error_only_if_msgfmt_finds_one(report):
    game("{language}.po", placeholders=[])
    for flag, (source, translations) in FLAGGED.items():
        for flags, translation in itertools.product((flag, f"no-{flag}"), translations):
            write("lang", {"de.po": f'#, {flags}\nmsgid "{source}"\nmsgstr "{translation}"\n'})
            done = subprocess.run(["msgfmt", "--check-format", "-o", "de.mo", "lang/de.po"], capture_output=True)
            assert report().code == done.returncode, (flags, translation, done.stderr)
