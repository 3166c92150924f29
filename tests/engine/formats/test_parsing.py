import codecs

import pytest
from helpers import parse

from validator.engine.formats.json.dialect import Dialect
from validator.engine.model.digest import digest
from validator.engine.model.edits import Insert, Remove, SetValue

LENIENT = Dialect(comments=True, trailing_commas=True)


def read(content, dialect=LENIENT):
    return parse(content, dialect)


def summary(document):
    places = [document.locate_span(fault.span, fault.steps) for fault in document.faults]
    return [(fault.rule, at.pointer, at.line, at.column) for fault, at in zip(document.faults, places, strict=True)]


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ('{"a": 1 "b": 2}', 7, "comma is missing"),
        ("[1 2]", 2, "comma is missing"),
        ("[{} {}]", 3, "comma is missing"),
        ('{"a": 6,5}', 7, "write 6.5"),
        ('{"a": 1,200, "b": 1}', 7, "1200 if the comma separates thousands"),
        ('{"a": 1,,"b": 2}', 9, "one comma too many"),
        ("[,]", 2, "one comma too many"),
        ("{,}", 2, "one comma too many"),
        ("[1,,]", 4, "one comma too many"),
        ('{"a": ,}', 5, "no value"),
        ('{"a": 1; "b": 2}', 8, "semicolon"),
        ("{'a': 1}", 2, "single quotes"),
        ('{"é": “x”}', 7, "curly quotes"),
        ('{"a": "x”,\n"b": 1}', 7, "curly quote"),
        ('{"a": "x”, "b": 1}', 7, "curly quote"),
        ('{"a": "x,\n"b": 1}', 10, "no closing quote"),
        ('{"a": "say "hi" now"}', 12, "ends the text too early"),
        ("{a: 1}", 2, 'write `"a"`'),
        ('{"a" 1}', 4, "colon is missing"),
        ('{"a" = 1}', 4, "colon is missing"),
        ('{"a": True}', 7, "write `true`"),
        ('{"a": None}', 7, "write `null`"),
        ('{"a": tree}', 7, "double quotes"),
        ('{"a": 010}', 7, "octal"),
        ('{"a": 0x1F}', 7, "write 31"),
        ('{"a": 0.5f}', 7, "suffix"),
        ('{"a": .5}', 7, "both sides"),
        ('{"a": 5.}', 7, "both sides"),
        ('{"a": +5}', 7, "no `+`"),
        ('{"a": −5}', 7, "minus sign"),
        ('{"a":\u00a05}', 6, "no-break space"),
        ('{"a": "C:\\Games"}', 10, "backslash"),
        ('{"a": "\\ud800"}', 8, "surrogate"),
        ('{"a": "x\ty"}', 9, "tab"),
        ('{"a": [1}', 9, "`[` on line 1 still lacks"),
        ('{"a": [1]', 9, "`{` on line 1 still lacks"),
        ('{"a": 1}}', 9, "after the end"),
        ('{"a": 1 /* open', 9, "never closed"),
        ("# note\n{}", 1, "`//`"),
        ("```json\n{}\n```", 1, "Markdown"),
        ("// only this", 1, "empty"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0", 1, "Git LFS"),
    ],
)
def test_a_syntax_mistake_has_a_plain_cause(text, column, words):
    document = read(text)
    assert summary(document) == [("invalid-json", "", 1, column)]
    assert words in f"{document.faults[0].message} {document.faults[0].help}"


@pytest.mark.parametrize(("text", "words"), [("[1] // x", "comments are not"), ("[1,]", "trailing comma")])
def test_strict_json_is_the_default(text, words):
    assert read(text).data == [1]
    assert words in read(text, Dialect()).faults[0].message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_names_the_encoding(encoding):
    assert read('\ufeff{"é": "🔥"}'.encode(encoding)).data == {"é": "🔥"}


@pytest.mark.parametrize(
    ("raw", "line", "column"),
    [
        ('{"a": 1}'.encode("utf-16-le"), 1, 1),
        (codecs.BOM_UTF8 + b'{\r\n"\xc3\xa9\xe9": 1}', 2, 3),
        (codecs.BOM_UTF16_LE + '["a'.encode("utf-16-le") + b"\x00\xd8a\x00", 1, 4),
    ],
)
def test_text_that_the_game_would_misread(raw, line, column):
    assert summary(read(raw)) == [("bad-encoding", "", line, column)]


@pytest.mark.parametrize("padding", range(23))
def test_an_integer_just_beyond_a_double(padding):
    assert read(" " * padding + "[1" + "0" * 308 + "]").faults == ()
    assert [fault.rule for fault in read(" " * padding + "[2" + "0" * 308 + "]").faults] == ["not-finite"]


def test_every_duplicate_and_infinite_number_is_placed():
    text = '{"a": {"x": 1, "\\u0078": 2},\r"b": [null, -Infinity, 1e999],\r\n"c": 1' + "0" * 5000 + "}"
    assert summary(read(text)) == [
        ("duplicate-key", "/a/x", 1, 16),
        ("not-finite", "/b/1", 2, 13),
        ("not-finite", "/b/2", 2, 24),
        ("not-finite", "/c", 3, 6),
    ]


@pytest.mark.parametrize("text", ['{"a": 1, "a": "\\u003a"}', '{"a": null, "a": NaN}', '{"a": 1, "a": 1}'])
def test_nothing_hides_a_duplicate(text):
    assert "duplicate-key" in [fault.rule for fault in read(text).faults]


@pytest.mark.parametrize("text", ['["\\u003a", "\\u006eull"]', "[18446744073709551616]", '{"a": 1, "b": {"a": 1e308}}'])
def test_lookalikes_are_no_faults(text):
    assert read(text).faults == ()


@pytest.mark.parametrize("core", ["[]", "[1]", '{"a": 1}', "{}"])
def test_nesting_stops_at_64(core):
    assert read("[" * 63 + core + "]" * 63).faults == ()
    assert [fault.rule for fault in read("[" * 64 + core + "]" * 64).faults] == ["unreadable-file"]


@pytest.mark.parametrize(
    ("left", "right", "same"),
    [
        ('{"a": 6, "b": [1e2]}', '{"b": [100], "a": 6.0}', True),
        ("[1e22, -0.0, 1]", "[10000000000000000000000, 0, 1.0]", True),
        ('["v1.0,", 1]', '["v1,", 1]', False),
        ('["1.0\\n"]', '["1\\n"]', False),
        ("[1]", "[true]", False),
        ("[1, 2]", "[2, 1]", False),
        ("[18446744073709551617]", "[18446744073709551616]", False),
        (str([1] * 600), str([1.0] * 600), True),
        (str([1] * 600), str([1] * 599 + [2]), False),
    ],
)
def test_digest(left, right, same):
    assert (digest(read(left).data, in_bulk=True) == digest(read(right).data, in_bulk=False)) is same


@pytest.mark.parametrize(
    ("text", "words"), [('{"a" /* x */ // y\n : 1}', "between a key and its colon"), ("{} //", "bare `//`")]
)
def test_comments_that_newtonsoft_throws_on(text, words):
    assert read(text).faults == ()
    assert words in read(text, LENIENT._replace(strict_comments=True)).faults[0].message


LOOSE = Dialect(comments=True, trailing_commas=True, control_characters=True, optional_commas=True, duplicate_keys=True)


def test_the_loosest_dialect_keeps_values_and_places():
    text = '{"a\tb": "x // y\n z" // why\n"list": [1\r\n{"c": true\n"c": null}\n-2,]\n"last": "two\n\nlines"}'
    source = parse(text, LOOSE)
    assert source.data == {"a\tb": "x // y\n z", "list": [1, {"c": None}, -2], "last": "two\n\nlines"}
    assert (source.faults, [fault.rule for fault in source.tolerated]) == ((), ["duplicate-key"])
    assert [source.locate(steps).line for steps in (("a\tb",), ("list", 1, "c"), ("last",))] == [1, 5, 7]
    edited = source.edited([Remove(("list", 1)), Insert(("new",), 5), SetValue(("a\tb",), 0)])
    assert edited.data == {"a\tb": 0, "list": [1, -2], "last": "two\n\nlines", "new": 5}


@pytest.mark.parametrize("text", ['{"a": 1 "b": 2}', '{"a"\n"b": 2}', "{}\n{}", '["a\n, 1]', '{"a":\n"b": 1}'])
def test_the_loosest_dialect_still_refuses_what_is_broken(text):
    assert [fault.rule for fault in parse(text, LOOSE).faults] == ["invalid-json"]


def test_a_duplicate_key_that_the_game_allows_is_a_warning_and_the_last_is_checked(check_one):
    result = check_one({"properties": {"hp": {"minimum": 1}}}, '{"hp": 5, "hp": 0}', "json.duplicate-keys = true")
    assert [(found["rule"], found["severity"]) for found in result.json["findings"]] == [
        ("duplicate-key", "warning"),
        ("out-of-range", "error"),
    ]


def test_a_line_end_inside_text_is_never_taken_for_a_comma():
    [fault] = parse('["a\nb"]', Dialect(optional_commas=True)).faults
    assert fault.message == "text has no closing quote on this line"
