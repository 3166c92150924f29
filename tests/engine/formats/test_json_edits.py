import copy
import json
import random
import re

import pytest
from helpers import parse
from hypothesis import given, settings
from hypothesis import strategies as st

from validator.engine.formats.json.dialect import Dialect
from validator.engine.model.edits import Insert, Remove, RenameKey, SetValue, Verbatim

LENIENT = Dialect(comments=True, trailing_commas=True)


@pytest.mark.parametrize(
    ("before", "edits", "after"),
    [
        ('{"a": 1.50, "b": 2}', [SetValue(("b",), Verbatim("2.0"))], '{"a": 1.50, "b": 2.0}'),
        ('{"a" /* x */ : 1}', [RenameKey(("a",), "é")], '{"é" /* x */ : 1}'),
        ("[1, 2, 3]", [Remove((0,))], "[2, 3]"),
        ("[1, 2, 3]", [Remove((1,)), Remove((2,))], "[1]"),
        ("[ 1, 2 ]", [Remove((0,)), Remove((1,))], "[]"),
        ("[1,2]", [Insert((2,), 3), Insert((0,), 0)], "[0,1,2,3]"),
        ('{"a":1}', [Insert(("b",), [1, 2])], '{"a":1,"b":[1,2]}'),
        ("[\r\n\t1,\r\n\t2 // two\r\n]", [Insert((2,), 3)], "[\r\n\t1,\r\n\t2, // two\r\n\t3\r\n]"),
        ("[\n  1,\n  2,\n]", [Insert((2,), 3)], "[\n  1,\n  2,\n  3,\n]"),
        ("[\n  1,\n  // two\n  2\n]", [Insert((1,), 9)], "[\n  1,\n  9,\n  // two\n  2\n]"),
        ("[\n  1, // one\n  2\n]", [Remove((1,))], "[\n  1 // one\n]"),
        ("[\n  1, // one\n  2\n]", [Remove((0,))], "[\n  // one\n  2\n]"),
        ('[\n  { "a": 1 }\n]', [Insert((1,), {"a": 2, "b": 3})], '[\n  { "a": 1 },\n  { "a": 2, "b": 3 }\n]'),
        (
            '[\n    {\n        "a": [1, 2]\n    }\n]',
            [Insert((1,), {"a": [3, 4]})],
            '[\n    {\n        "a": [1, 2]\n    },\n    {\n        "a": [3, 4]\n    }\n]',
        ),
        ('{\n  "a": []\n}', [Insert(("a", 0), {"b": 1})], '{\n  "a": [\n    {"b": 1}\n  ]\n}'),
    ],
)
def test_new_text_follows_its_neighbours(before, edits, after):
    assert parse(before, LENIENT).edited(edits).raw.decode() == after


@pytest.mark.parametrize("edit", [Remove(("b",)), Insert(("a",), 1), Insert(("a", 5), 1), SetValue(("a", 0, 0), 1)])
def test_an_edit_must_fit(edit):
    with pytest.raises(LookupError):
        parse('{"a": [1]}', LENIENT).edited([edit])


VALUES = st.recursive(
    st.sampled_from([0, 1.5, "a,]", "// no", None]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("abcd"), inner),
    max_leaves=10,
)


def with_comments(value, rng, numbers):
    def gap():
        return rng.choice(["", "", " ", "\n  ", "\r\n", f" /* c{next(numbers)} ,] */ ", f" // c{next(numbers)}\n"])

    if not isinstance(value, dict | list):
        return json.dumps(value)
    keys = [f'"{key}": ' for key in value] if isinstance(value, dict) else [""] * len(value)
    members = value.values() if isinstance(value, dict) else value
    body = ",".join(gap() + k + with_comments(m, rng, numbers) + gap() for k, m in zip(keys, members, strict=True))
    body += rng.choice(["", ","] if value else [""]) + gap()
    return f"{{{body}}}" if isinstance(value, dict) else f"[{body}]"


def random_edits(value, steps, rng, new, edits):
    """Appends some edits, and returns what the value becomes."""
    if not isinstance(value, dict | list):
        return value
    is_list, result = isinstance(value, list), []
    for step in [*range(len(value)), len(value)] if is_list else [*value, "new"]:
        is_end = step == (len(value) if is_list else "new")
        if (is_list or is_end) and rng.random() < 0.25:
            edits.append(Insert((*steps, step), new))
            result.append((step, new))
        if is_end:
            break
        action = rng.choice(["remove", "set", "keep", "keep"])
        if action == "remove":
            edits.append(Remove((*steps, step)))
        elif action == "set":
            edits.append(SetValue((*steps, step), new))
            result.append((step, new))
        else:
            result.append((step, random_edits(value[step], (*steps, step), rng, new, edits)))
    return [member for _, member in result] if is_list else dict(result)


@settings(max_examples=600)
@given(VALUES, VALUES, st.integers())
def test_any_edits_give_the_intended_value_and_keep_the_comments(value, new, seed):
    rng, edits = random.Random(seed), []
    source = parse(with_comments(value, rng, iter(range(10**6))), LENIENT)
    wanted = random_edits(copy.deepcopy(value), (), rng, new, edits)
    edited = source.edited(edits)
    assert (edited.faults, edited.data) == ((), wanted)
    spans, text = source.layout.spans, source.text.characters
    gone = [spans.member_at(edit.steps).start for edit in edits if not isinstance(edit, Insert)]
    inside = {name for start in gone for name in re.findall(r"c\d+", text[start : spans.end_of(start)])}
    assert re.findall(r"c\d+", edited.text.characters) == [c for c in re.findall(r"c\d+", text) if c not in inside]


@given(st.lists(VALUES, min_size=1, max_size=4), VALUES, st.sampled_from([None, 2, "\t"]), st.integers(0, 4))
def test_removing_what_was_inserted_restores_every_byte(elements, new, indent, index):
    source, steps = parse(json.dumps(elements, indent=indent), LENIENT), (min(index, len(elements)),)
    assert source.edited([Insert(steps, new)]).edited([Remove(steps)]).raw == source.raw
