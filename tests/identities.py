"""Three versions of a list whose elements have hidden identities, and a judge of what a merge makes of them."""

import json
import random
from collections import Counter
from itertools import combinations, count
from typing import NamedTuple

from helpers import id_of, rows

MOBS = ["rat", "bat", "orc", "elk"]
NUMBER = {"type": "integer"}
SCHEMAS = {
    "records": rows(mob={"type": "string"}, count=NUMBER, delay=NUMBER),
    "repeated records": rows(mob={"type": "string"}, count=NUMBER, delay=NUMBER),
    "texts": {"type": "array", "items": {"type": "string"}},
    "duplicate ids": rows(id=id_of("mobs"), count=NUMBER, delay=NUMBER),
}


class Case(NamedTuple):
    """Each version maps an element's identity to its value, in the list's order."""

    base: dict
    ours: dict
    theirs: dict

    @property
    def lists(self):
        return [list(version.values()) for version in self]

    @property
    def right(self):
        """By identity. None where the two sides really conflict."""
        merged = {}
        for key in self.base | self.ours | self.theirs:
            value = _merged(*(version.get(key) for version in self))
            if value is _CONFLICT:
                return None
            if value is not None:
                merged[key] = value
        return merged

    def is_right(self, result):
        """It has the right elements, and any two that one side has stand as they do there."""
        if self.lists[1] == self.lists[2] == result:  # to make the same change twice is to make it once
            return True
        right = self.right
        if right is None or Counter(map(_text, right.values())) != Counter(map(_text, result)):
            return False
        pairs = {pair for side in (self.ours, self.theirs) for pair in combinations(side, 2) if set(pair) <= set(right)}

        def can_go_on(left, position):
            ready = (key for key in left if right[key] == result[position] and not any((o, key) in pairs for o in left))
            return not left or any(can_go_on(left - {key}, position + 1) for key in ready)

        return can_go_on(set(right), 0)


_CONFLICT = object()


def _text(value):
    return json.dumps(value, sort_keys=True)


def _merged(base, ours, theirs):
    if base == theirs or ours == theirs:
        return ours
    if base == ours:
        return theirs
    if not all(isinstance(value, dict) for value in (base, ours, theirs)):
        return _CONFLICT
    fields = {key: _merged(base[key], ours[key], theirs[key]) for key in base}
    return _CONFLICT if _CONFLICT in fields.values() else fields


def random_case(kind, seed):
    """Each side removes, edits or adds up to three elements. No new value is an old one, which none could tell."""
    chance, fresh = random.Random(f"{kind} {seed}"), count(100)

    def old_element():
        mob = chance.choice(MOBS)
        if kind == "texts":
            return mob
        if kind == "records":
            return {"mob": mob, "count": chance.randint(1, 3), "delay": next(fresh)}
        return {"id" if kind == "duplicate ids" else "mob": mob, "count": chance.randint(1, 2), "delay": 5}

    def new_element():
        name = f"mob{next(fresh)}"
        if kind == "texts":
            return name
        return {"id" if kind == "duplicate ids" else "mob": name, "count": chance.randint(1, 2), "delay": 5}

    def changed(base):
        side = dict(base)
        for _ in range(chance.randint(1, 3)):
            action = chance.choice(["remove", "edit", "edit", "add"]) if side else "add"
            if action == "add":
                items = list(side.items())
                items.insert(chance.choice([len(items), chance.randint(0, len(items))]), (next(fresh), new_element()))
                side = dict(items)
                continue
            key = chance.choice(list(side))
            if action == "remove":
                del side[key]
            elif kind == "texts":
                side[key] = new_element()
            else:
                side[key] = side[key] | {chance.choice(["count", "delay"]): next(fresh)}
        return side

    base = {key: old_element() for key in range(chance.randint(1, 8))}
    return Case(base, changed(base), changed(base))
