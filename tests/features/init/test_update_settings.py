"""How `init --update` changes contract.toml."""

import re
import tomllib

import pytest

from validator.engine.model.errors import ToolError
from validator.features.init.updating.settings_file import edited_settings
from validator.features.init.writing.settings import assignment


def with_new_id(text):
    wanted = tomllib.loads(text)
    table = wanted.setdefault("tables", {}).setdefault("items", {})
    table["known"] = ["new", *table.get("known", ())]
    return tomllib.loads(edited_settings("contract.toml", text.encode(), wanted).decode())["tables"]["items"]


@pytest.mark.parametrize(
    "written",
    [
        "",
        "[tables.items]\n",
        '[tables.items]\nknown = []  # "[x]"\n',
        '[tables]\nitems.known = [  # ours\n  "old" # the last\n]\n',
        'tables."items".inherit = "a=b"\nname = """\n[tables.items]\n"""\n',
    ],
)
def test_a_list_is_extended_however_it_is_written(written):
    assert with_new_id(f'{written}[[stages]]\nname = "a"')["known"] == ["new", *re.findall("old", written)]


def test_a_table_in_braces_gains_a_key():
    assert with_new_id('[tables]\nitems = { inherit = "like" }\n') == {"inherit": "like", "known": ["new"]}


def test_a_new_table_that_would_belong_in_braces_is_refused():
    with pytest.raises(ToolError, match="give each of its tables and stages a header"):
        with_new_id('tables = { shops = { inherit = "like" } }\n')


# A line that begins with `+` is added by the test below, and one with `-` is removed.
COMMENTED = """\
 \ufeff# Ours.
 tables.shops.inherit = 'like'
 name = "x"
-local-tables = ["a"]  # per file
+local-tables = ["b", "a"]  # per file
+ignore = ["old/**"]

 # The first.
 [[stages]]
 name = "a"
 files."z.json" = "z"
+files."b.json" = "b"
 files."a.json" = "a"

 # Between the stages.
 [tables.items]  # what is sold
 known = [  # from the base game
+  "new", "newer",
   # ours
   "old",  # the last
 ]
+ignore-case = true

 # The second.
 [[stages]]
 name = "b"
 [stages.files]
-"c.json" = "unreadable"
 "d.json" = "d"
+"e.json" = "e"

 # The rest.
 "*.json" = "other"
+
+[texts.ui]
+source = "en"
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_comments_order_and_line_ends_survive(line_end):
    def version(without):
        return "".join(line[1:] + line_end for line in COMMENTED.splitlines() if not line.startswith(without))

    wanted = tomllib.loads(version(without="-").removeprefix("\ufeff"))
    assert edited_settings("contract.toml", version(without="+").encode(), wanted).decode() == version(without="-")


@pytest.mark.parametrize("text", ['a"b\\c', "a.b", "", "\x1b[0m\x7f\n", "\u202eé", "\U000e0001😀"])
def test_any_text_is_written_visibly_and_read_back(text):
    line = assignment(text, {text: [text, 1, True]})
    assert line.isprintable() and tomllib.loads(line) == {text: {text: [text, 1, True]}}
