"""Random branches that add, remove, move and edit records and their inner lists. Each new value is a unique word."""

import json
import random
import re
from collections import Counter
from itertools import count

import pytest
from helpers import id_of, parse, rows, write_game

from validator.changes.merging import Labels
from validator.engine.contract.load import load_contract
from validator.features.merge.data_files import merge_data

SCHEMAS = {"no ids": {}, "ids": rows(id=id_of("m")), "stored": rows(id=id_of("m")) | {"x-stored": True}}


def random_versions(seed):
    chance, numbers = random.Random(seed), count()

    def word():
        return f"word{next(numbers)}"

    def record():
        drops = [chance.choice(["a", "b", word()]) for _ in range(chance.randint(0, 3))]
        return {"id": word(), "mob": chance.choice("ab"), "note": word(), "drops": drops}

    def edited(old):
        if chance.random() < 0.5:
            return old | {"note": word()}
        return old | {"drops": changed(old["drops"], new=word, edit=lambda _: word())}

    def changed(elements, new, edit):
        elements = list(elements)
        action = chance.choice(["add", "remove", "move", "edit", "edit"]) if elements else "add"
        index = chance.randrange(len(elements) or 1)
        if action == "edit":
            elements[index] = edit(elements[index])
            return elements
        element = new() if action == "add" else elements.pop(index)
        if action != "remove":
            elements.insert(chance.randint(0, len(elements)), element)
        return elements

    base = [record() for _ in range(chance.randint(1, 5))]
    return [base, *(changed(changed(base, record, edited), record, edited) for _ in range(2))]


def text_of(records):
    lines = (f"  // on {one['id'][4:]}\r\n  {json.dumps(one)},\r\n" for one in records)
    return f"[\r\n{''.join(lines)}  {{}}\r\n]\r\n"


def words_in(value):
    return Counter(re.findall(r"word\d+", json.dumps(value)))


@pytest.mark.parametrize("kind", SCHEMAS)
def test_each_half_parses_and_has_what_that_side_wrote_and_nothing_that_it_removed(kind):
    write_game({"a.json": SCHEMAS[kind]}, "[json]\ncomments = true")
    contract, clean = load_contract("schemas"), 0
    for seed in range(200):
        base, ours, theirs = versions = random_versions(seed)
        result = merge_data(contract, *(parse(text_of(one), contract.format.dialect) for one in versions), Labels())
        for half, side in ((result.ours, ours), (result.theirs, theirs)):
            assert not half.faults and half.raw.count(b"\r") == half.raw.count(b"\n"), seed
            old, written, merged = map(words_in, (base, side, half.data))
            assert written - old <= merged and not (old - written) & merged, seed
            assert set(merged.values()) <= {1}, seed
        clean += not (result.conflicts or result.lost_comments)
    assert clean > 40
