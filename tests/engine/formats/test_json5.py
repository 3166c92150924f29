import json
import random

import pytest
from helpers import parse
from hypothesis import given, settings
from hypothesis import strategies as st

from validator.engine.formats.json.copying import comments_in, text_of
from validator.engine.formats.json.dialect import Dialect
from validator.engine.model.edits import Insert, Remove, RenameKey, SetValue

JSON5 = Dialect(json5=True)


def marked(source, span):
    return source.text.characters[span.start : span.end]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("{a: 1, $b_2: 2, é: 3, null: 4, sig\\u03a3: 5}", {"a": 1, "$b_2": 2, "é": 3, "null": 4, "sigΣ": 5}),
        ("{0: 1, 11 /* c */ : 2,}", {"0": 1, "11": 2}),
        ("[.5, -.5, +5, 5., 5.e2, 0xFf, -0X10, 0xe0,]", [0.5, -0.5, 5, 5.0, 500.0, 255, -16, 224]),
        (r"""['a "b"', 'it\'s', "it\'s", '\\', '\"']""", ['a "b"', "it's", "it's", "\\", '"']),
        (r"['\x41\x22\x5c\v\0\q\u00e9\n']", ['A"\\\v\0qé\n']),
        ("['a\\\nb', \"c\\\r\nd\", 'e\\\u2028f', 'g\th']", ["ab", "cd", "ef", "g\th"]),
        ("['http://a', '/* b */', 'c: .5,]'] // it's", ["http://a", "/* b */", "c: .5,]"]),
        ("\f[\xa01,\u2028\ufeff'\xa0']", [1, "\xa0"]),
    ],
)
def test_values(text, value):
    source = parse(text, JSON5)
    assert (source.faults, repr(source.data)) == ((), repr(value))
    assert parse(text, Dialect(comments=True, trailing_commas=True)).faults


def test_it_combines_with_the_other_settings():
    text = "{a: 'one\ntwo'\n b: .5\n b: +1\n c: [1.\n'x']}"
    source = parse(text, Dialect(json5=True, duplicate_keys=True, control_characters=True, optional_commas=True))
    assert (source.faults, source.data) == ((), {"a": "one\ntwo", "b": 1, "c": [1.0, "x"]})
    [twice] = source.tolerated
    assert (twice.earlier, twice.span) == ((15, 16), (22, 23))
    assert source.edited([SetValue(("b",), 2)]).raw.decode() == text.replace("+1", "2")


@pytest.mark.parametrize("text", ['{"a": 1}', '{"a": [1,], // it\'s\n}'])
def test_json_with_comments_is_not_translated(text):
    source = parse(text, JSON5)
    assert not source.faults and source.layout.translation is None


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("{a: .5 b: 2}", 1, 5, "comma is missing"),
        ("{a: 1, b 2}", 1, 8, "no colon follows the key `b`"),
        ("{a: 1, max-hp: 2}", 1, 8, "`max-hp` needs quotes"),
        ("{a: axe}", 1, 5, "put text in double quotes"),
        ("{a: http://b\n}", 1, 5, "`http` is not a JSON value"),
        ("{a: 'it's'}", 1, 8, "ends the text too early"),
        ("{a: 'b\n}", 1, 7, "the quote that it begins with"),
        (r"{a: '\'\1'}", 1, 8, "no valid escape"),
        (r"{a: '\xZ'}", 1, 6, "no valid escape"),
        ("{a: 010}", 1, 5, "leading zero"),
        ("{a: 1.2.3}", 1, 5, "`1.2.3` is not a number"),
        ("{a: 6,5}", 1, 5, "decimal comma"),
        ("{a: [1,,2]}", 1, 8, "one comma too many"),
        ("{a: “b: it's”}", 1, 5, "curly quotes"),
        ("{a: 'b\\\nc',\nd: [1}", 3, 6, "the `[` on line 3"),
        ("{a: 1, b: +Infinity}", 1, 11, "not a finite number"),
        ("{a: 1, b: -NaN}", 1, 11, "not a finite number"),
        ("{a: 0x" + "f" * 5000 + "}", 1, 5, "not a finite number"),
        ("{a: 1, 'a': 2}", 1, 8, "occurs twice"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_named_and_placed(text, line, column, words):
    source = parse(text, JSON5)
    [fault] = source.faults
    assert words in f"{fault.message} {fault.help}" and "json5 = true" not in fault.help
    assert source.text.position(fault.span.start) == (line, column)


@pytest.mark.parametrize("text", ["{a: 1}", "{0: 1}", "['a']", r"['it\'s']"])
def test_without_the_setting_it_is_named_as_a_remedy(text):
    assert "`json5 = true`" in parse(text, Dialect()).faults[0].help


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        ("{a: .5, b: 0x10, c: +1}", SetValue(("b",), 2), "{a: .5, b: 2, c: +1}"),
        ("{a: 'x', b: \"y\"}", SetValue(("a",), 'z"\\'), '{a: \'z"\\\\\', b: "y"}'),
        ("{a: 'x', b: \"y\"}", SetValue(("b",), "z"), "{a: 'x', b: \"z\"}"),
        ("['x\\\n']", SetValue((0,), "it's"), '["it\'s"]'),
        ("{a: 1, 'b': 2}", RenameKey(("a",), "c"), "{c: 1, 'b': 2}"),
        ("{a: 1, 'b': 2}", RenameKey(("a",), "c d"), "{\"c d\": 1, 'b': 2}"),
        ("{a: 1, 'b': 2}", RenameKey(("b",), "c"), "{a: 1, 'c': 2}"),
        ("{a:5.,b:.5}", Remove(("a",)), "{b:.5}"),
        ("[{id: 'a'},]", Insert((1,), {"id": "b", "n": ["c"]}), "[{id: 'a'}, {id: 'b', n: ['c']},]"),
    ],
)
def test_an_edit_keeps_the_spelling_of_the_file(before, edit, after):
    assert parse(before, JSON5).edited([edit]).raw.decode() == after


def test_a_copy_has_the_text_and_comments_of_the_file():
    text = text_of(parse("{a: .5, b: {url: 'http://c', /* it's */ d: 1.}}", JSON5), ("b",))
    assert (text, comments_in(text)) == ("{url: 'http://c', /* it's */ d: 1.}", ["/* it's */"])


SPELLINGS = {".5": 0.5, "+1": 1, "0xFFFFFF": 0xFFFFFF, "0x1": 1, "2.": 2.0, r"'\'//\"'": "'//\"", "'\\\n'": ""}
TREES = st.recursive(
    st.sampled_from(sorted(SPELLINGS)),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("abc0"), inner),
    max_leaves=10,
)


def written(tree, rng):
    if isinstance(tree, str):
        return tree
    gap = rng.choice(["", " ", "\r\n\t", " /* it's */ ", "\xa0"])
    if isinstance(tree, list):
        return f"[{gap}" + f",{gap}".join(written(member, rng) for member in tree) + "]"
    members = [rng.choice([key, f"'{key}'"]) + f":{gap}{written(member, rng)}," for key, member in tree.items()]
    return "{" + gap.join(members) + "}"


def leaves(tree, steps=()):
    if isinstance(tree, str):
        yield steps, tree
        return
    for step, member in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield from leaves(member, (*steps, step))


@given(TREES, st.integers())
def test_every_value_is_found_and_edited_as_in_plain_json(tree, seed):
    text = written([tree], random.Random(seed))
    source = parse(text, JSON5)
    plain = parse(json.dumps(source.data), JSON5)
    for steps, spelling in leaves([tree]):
        span = source.layout.span(steps)
        assert marked(source, span) == spelling
        assert json.loads(marked(plain, plain.layout.span(steps))) == SPELLINGS[spelling]
        assert source.edited([SetValue(steps, 7)]).raw.decode() == f"{text[: span.start]}7{text[span.end :]}"
        beside = (*steps[:-1], "new") if isinstance(steps[-1], str) else steps
        for edit in (Remove(steps), Insert(beside, {"k": "'", "l m": '\\"'})):
            assert source.edited([edit]).data == plain.edited([edit]).data is not None


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*"{}[],:'\"\\/*\n\r\t .+-0xa“”\xa0", "\\u", "\\ud800", "NaN"])), st.booleans())
def test_any_text_gives_a_value_or_a_place(pieces, is_lenient):
    text = "".join(pieces)
    source = parse(text, Dialect(json5=True, control_characters=is_lenient, optional_commas=is_lenient))
    assert source.has_data or source.faults
    assert all(0 <= fault.span.start <= len(text) for fault in source.faults)
