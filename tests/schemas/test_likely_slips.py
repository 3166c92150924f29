"""Driftlands' usual ranges and its search for gainful recipes, beyond the single cases in schemas/cases."""

import json
from fractions import Fraction
from itertools import combinations, product

import pytest
from helpers import SAMPLE
from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.rules.loops import Recipe, gainful_loops
from validator.engine.files.folder import DiskFolder
from validator.engine.model.values import is_number, to_pointer
from validator.features.cases.runner import CaseRunner


def numbers_in(value, steps=()):
    if is_number(value):
        yield steps, value
    elif isinstance(value, dict | list):
        for step, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers_in(member, (*steps, step))


def one_of_each_field():
    fields = {}
    for file in sorted(SAMPLE.glob("*.json")):
        for steps, value in numbers_in(json.loads(file.read_bytes())):
            if value:
                fields[file.name, *(step for step in steps if isinstance(step, str))] = to_pointer(steps), value
    return [(name[0], pointer, value) for name, (pointer, value) in fields.items()]


def test_every_number_has_a_range_that_catches_a_slip_and_lets_tuning_be(driftlands):
    runner = CaseRunner(driftlands, DiskFolder(str(SAMPLE)))
    for file, pointer, value in one_of_each_field():

        def rules_at(factor, file=file, pointer=pointer, value=value):
            scaled = type(value)(value * factor) or value
            return runner.new_rules({"name": pointer, "edits": [{"file": file, "set": pointer, "to": scaled}]})

        assert rules_at(2000), (file, pointer)
        assert "unusual-value" not in rules_at(0.5) | rules_at(2), (file, pointer)


def determinant(rows):
    if not rows:
        return 1
    minors = ([row[:column] + row[column + 1 :] for row in rows[1:]] for column in range(len(rows)))
    return sum((-1) ** column * rows[0][column] * determinant(minor) for column, minor in enumerate(minors))


def is_gainful(recipes):
    """By the Hawkins-Simon condition, for a choice of one recipe for each of some items."""
    items = [recipe.output for recipe in recipes]
    if len(set(items)) < len(items) or any(item not in items for recipe in recipes for item in recipe.inputs):
        return False
    net = [[(item == one.output) - Fraction(one.inputs.get(item, 0), one.amount) for item in items] for one in recipes]
    return all(determinant([row[:size] for row in net[:size]]) > 0 for size in range(1, len(items) + 1))


ITEMS, COUNTS = st.sampled_from("abcd"), st.integers(1, 4)


@settings(max_examples=400)
@given(
    st.lists(st.tuples(st.dictionaries(ITEMS, COUNTS, min_size=1, max_size=2), ITEMS, st.integers(1, 6)), max_size=6)
)
def test_a_loop_is_found_exactly_when_there_is_one(drawn):
    recipes = [Recipe(position, *recipe) for position, recipe in enumerate(drawn)]
    choices = (some for size in range(1, 5) for some in combinations(recipes, size))
    loops = list(gainful_loops(recipes))
    assert bool(loops) == any(map(is_gainful, choices))


@pytest.mark.parametrize(("gain", "order"), list(product([1, 2], [1, -1])))
def test_a_loop_of_thousands(gain, order):
    size = 3000
    ring = [Recipe(at, {f"i{at}": 1}, f"i{(at + 1) % size}", 1 if at else gain) for at in range(size)][::order]
    assert [len(loop) for loop in gainful_loops(ring)] == [size] * (gain - 1)
