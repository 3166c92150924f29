"""A small game with texts, for the tests of those."""

import json

from helpers import ref, write, write_game
from unity_files import guid, write_asset


def game(files="{language}.json", placeholders=("printf",), source="en", more="", used=(), top=""):
    """Its texts are in `lang`, and data/a.json lists the keys that it uses."""
    table = f'[texts.ui]\nfiles = "../lang/{files}"\nsource = "{source}"\nplaceholders = {json.dumps(placeholders)}\n'
    write_game({"a.json": {"items": ref("ui")}}, f"{top}\n{table}{more}")
    write("data", {"a.json": list(used)})


def languages(**by_language):
    write("lang", {f"{language}.json": texts for language, texts in by_language.items()})


def coverage(result):
    return {row["language"]: (row["translated"], row["total"]) for row in result.json["texts"]}


def marked(result):
    """Each finding's rule, with the characters that it marks in its file."""
    found = []
    for finding in result.json["findings"]:
        with open(finding["path"], encoding="utf-8-sig", errors="replace") as file:
            line = file.read().split("\n")[finding["line"] - 1]
        found.append((finding["rule"], line[finding["column"] - 1 : finding["endColumn"] - 1]))
    return found


def shared_data(keys, path="lang/UI Shared Data.asset"):
    rows = "".join(
        f"\n  - m_Id: {id}\n    m_Key: {key}\n    m_Metadata:\n      m_Items: []" for id, key in keys.items()
    )
    write_asset(path, f"  m_Name: UI Shared Data\n  m_TableCollectionName: UI\n  m_Entries:{rows or ' []'}\n")


def string_table(language, texts, shared="lang/UI Shared Data.asset", path=None):
    """`texts` are as YAML has them, by id."""
    rows = "".join(
        f"\n  - m_Id: {id}\n    m_Localized: {text}\n    m_Metadata:\n      m_Items: []" for id, text in texts.items()
    )
    head = (
        f"  m_LocaleId:\n    m_Code: {language}\n  m_SharedData: {{fileID: 11400000, guid: {guid(shared)}, type: 2}}\n"
    )
    write_asset(path or f"lang/UI_{language}.asset", f"{head}  m_TableData:{rows or ' []'}\n")
