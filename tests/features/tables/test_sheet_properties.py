"""Seeded properties of workbooks: a cell gives back its value, and an import changes just what was changed."""

import copy
import json
import random
import re
import shutil
from pathlib import Path

import pytest
from helpers import id_of, load, parse, ref, rows, write, write_game
from hypothesis import given
from hypothesis import strategies as st
from identities import SCHEMAS, Case, random_case
from workbooks import MARKS, imported, opened

from validator.changes.equality import is_same
from validator.engine.formats.json.dialect import Dialect
from validator.features.tables.sheet.cells import CellForm, to_cell, to_value

AWKWARD = ["", " ", "007", "1-2", "=A1", "null", "true", '"a"', '""', "[1]", "{", "a\r\nb", "a\nb", " a ", "_x0041_"]
AWKWARD += ["<r>a</r>", "\x01", "a, b", "é😀", "(too long for a cell", "1e5", "#N/A", "// no note", '"\\u0001"']
TEXTS = st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8"), max_size=6)
SCALARS = TEXTS | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.booleans() | st.none()
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=2))
KINDS = {str: "string", int: "number", float: "number", bool: "boolean", type(None): "null", list: "array"}


@given(st.lists(VALUES, max_size=20), st.sets(st.sampled_from([*KINDS.values(), "object"])), st.booleans())
def test_a_cell_gives_back_its_value(values, others, is_name):
    for value in (*values, *AWKWARD):
        types = frozenset([KINDS.get(type(value), "object"), *others])
        form = CellForm(types, elements=frozenset(["string", "number"] if types == {"array"} else []), is_name=is_name)
        back = to_value(to_cell(value, form), form)
        assert is_same(back, value) or back == pytest.approx(value, rel=1e-14)


def test_awkward_texts_come_back_from_a_workbook(sheet):
    write_game({"a.json": rows(id=id_of("t"))})
    write(
        "data", {"a.json": [{"id": f"e{n}", "text": text, "any": [0, text][n % 2]} for n, text in enumerate(AWKWARD)]}
    )
    sheet("export")
    with opened("t") as tab:
        cells = [row[1] for row in tab.rows]
        for number, text in enumerate(reversed(cells), 2):
            tab.set(number, {"text": text})
            tab.cell(number, "text").data_type = "s"
    before = load("data/a.json")
    imported(sheet)
    assert load("data/a.json") == [old | {"text": text} for old, text in zip(before, AWKWARD[::-1], strict=True)]


SCHEMA = rows("id", id=id_of("mobs"), hp={"type": "integer"}, name={"type": "string"}, to=ref("mobs"))
ENTRY = (
    '\t// about %s\r\n\t{ "id": "%s", "hp": %d, /* tuned */ "name": "caf\\u00e9", "to": "m0",\r\n'
    '\t  "size": {"w": 1.50, "h": 2e0}, "drops": [ {"n": 1, "p": 0.50}, {"n": %d, "p": 0.50}, {"n": 1, "p": 0.50}, ] },'
)
DIALECT = Dialect(comments=True, trailing_commas=True)
TOKEN = re.compile(r'("(?:[^"\\]|\\.)*"|-?\d[\d.e]*)')


@pytest.fixture
def text(sheet):
    write_game({"a.json": SCHEMA}, "json = { comments = true, trailing-commas = true }")
    entries = [ENTRY % (f"number {'i' * n}", f"m{n}", 10 * n, n) for n in range(5)]
    start = "\ufeff[\r\n" + "\r\n".join(entries) + "\r\n]"
    write("data", {"a.json": start})
    assert sheet("export").code == 0
    return start


def now():
    return Path("data/a.json").read_bytes().decode()


@pytest.mark.parametrize("seed", range(25))
def test_random_cell_edits_give_the_intended_values_and_change_no_other_byte(sheet, text, seed):
    """The expected text is made by replacing single tokens of the original, with no code of the product."""
    rng, pieces = random.Random(seed), TOKEN.split(text)
    tokens = pieces[1::2]

    def replace_value(key, occurrence, value):
        at = [at for at, token in enumerate(tokens) if token == f'"{key}"'][occurrence] + 1
        pieces[2 * at + 1] = json.dumps(value, ensure_ascii=False)

    with opened("mobs", "mobs.drops") as (mobs, drops):
        for _ in range(rng.randint(1, 12)):
            tab, header, value = rng.choice(
                [
                    (mobs, "hp", rng.randint(100, 999)),
                    (mobs, "name", rng.choice(["007", "a\nb", "é😀", " a ", "true", 'say "hi"'])),
                    (mobs, "to", f"m{rng.randint(1, 4)}"),
                    (mobs, "size.w", rng.randint(20, 90) / 10),
                    (mobs, "size.h", -rng.randint(1, 999) / 1000),
                    (drops, "n", rng.randint(5, 9)),
                    (drops, "p", rng.randint(6, 30) / 10),
                ]
            )
            row = rng.randrange(len(tab.rows))
            tab.set(row + 2, {header: value})
            replace_value(header.rpartition(".")[2], row, value)
        for tab in (mobs, drops):
            tab.reorder(lambda rows: rng.sample(rows, len(rows)))
    imported(sheet)
    assert now() == "".join(pieces)


@pytest.mark.parametrize("seed", range(25))
def test_random_series_of_changes_and_imports_give_the_intended_data(sheet, text, seed):
    rng, model = random.Random(seed), parse(text, DIALECT).data
    untouched = {f"m{n}" for n in range(1, 5)}
    for turn in range(3):
        with opened("mobs", "mobs.drops") as (mobs, drops):
            for step, mob in enumerate(rng.sample(model, 3)):
                untouched.discard(mob["id"])
                change_at_random(rng, mobs, drops, model, mob, fresh=100 * (turn + 1) + step)
        result = sheet("import --prefer workbook" if turn else "import")
        assert result.code == 0, result.out + result.err
        assert sorted(parse(now(), DIALECT).data, key=lambda mob: mob["id"]) == sorted(model, key=lambda mob: mob["id"])
        if rng.random() < 0.3:
            shutil.move("book.xlsx", "old.xlsx")
            sheet("export")
    for entry in (entry for entry in text.split("\t// ")[1:] if TOKEN.findall(entry)[1].strip('"') in untouched):
        assert entry.removesuffix("\r\n]").rstrip().replace('"m0"', f'"{model[0]["id"]}"') in now()


def change_at_random(rng, mobs, drops, model, mob, fresh):
    id, new = mob["id"], f"m{fresh}"
    own = [number for number, row in enumerate(drops.rows, 2) if row[0] == id]
    verb = rng.choice(["set", "rename", "copy", "type", "delete", "set drop", "add drop", "delete drop"])
    if verb == "rename" and mobs.cell(id, "(row)").value:
        mobs.set(id, {"id": new})
        for number in own:
            drops.set(number, {"mobs.id": new})
        for other in model:
            other |= {key: new for key in ("id", "to") if other.get(key) == id}
    elif verb == "copy":
        mobs.copy(id, {"id": new, "hp": fresh}, at=rng.randint(2, len(model) + 1))
        for number in own:
            drops.copy(number, {"mobs.id": new})
        model.append(copy.deepcopy(mob) | {"id": new, "hp": fresh})
    elif verb == "type":
        mobs.type_row({"id": new, "hp": fresh})
        model.append({"id": new, "hp": fresh, "drops": []})
    elif verb == "delete" and mob is not model[0] and len(model) > 4:
        mobs.delete(id)
        model.remove(mob)
    elif verb == "add drop":
        at = rng.randint(0, len(own))
        drops.type_row({"mobs.id": id, "n": fresh}, at=own[at] if at < len(own) else None)
        mob["drops"].insert(at, {"n": fresh})
    elif verb == "set drop" and own:
        at = rng.randrange(len(own))
        drops.set(own[at], {"n": fresh})
        mob["drops"][at]["n"] = fresh
    elif verb == "delete drop" and own:
        at = rng.randrange(len(own))
        drops.delete(own[at])
        del mob["drops"][at]
    else:
        mobs.set(id, {"hp": fresh})
        mob["hp"] = fresh


# Elements with hidden identities


def type_their_version(tab, case, first_row, owner):
    """Changes the rows of `case.base`, which begin at `first_row`, as a designer would."""
    keys = list(case.base)
    for key in [key for key in keys if key not in case.theirs]:
        tab.page.delete_rows(first_row + keys.index(key))
        keys.remove(key)
    for number, (key, element) in enumerate(case.theirs.items(), first_row):
        if key in case.base:
            tab.set(number, element)
        else:
            tab.type_row(owner | element, at=number)


def lose_marks(tab, marks):
    tab.page.delete_cols(tab.column(MARKS))


def leave_marks_behind(tab, marks):
    for number in range(2, max(len(marks), len(tab.rows)) + 2):
        tab.set(number, {MARKS: marks[number - 2] if number - 2 < len(marks) else None})


@pytest.mark.parametrize(
    ("kind", "mishap", "most_needless"),
    [
        ("records", None, 5),
        ("repeated records", None, 11),
        ("duplicate ids", None, 4),
        ("texts", None, 32),
        ("records", lose_marks, 10),
        ("repeated records", lose_marks, 16),
        ("records", leave_marks_behind, 10),
    ],
)
def test_an_import_of_a_list_is_right_or_a_conflict(sheet, kind, mishap, most_needless):
    """Each case is an entry's list. About 70 of the 100 have no true conflict."""
    cases = [random_case(kind, seed) for seed in range(100)]

    def version(side):
        return {"a.json": [{"id": f"c{n}", "all": list(getattr(case, side).values())} for n, case in enumerate(cases)]}

    write_game({"a.json": rows(id=id_of("t"), all=SCHEMAS[kind])})
    write("data", version("base"))
    assert sheet("export t").code == 0
    with opened("t" if kind == "texts" else "t.all") as tab:
        marks, first_row = [row[-1] for row in tab.rows], 2
        for n, case in enumerate(cases):
            if kind == "texts":
                tab.set(n + 2, {"all": json.dumps(list(case.theirs.values()))})
            else:
                type_their_version(tab, case, first_row, owner={"t.id": f"c{n}"})
                first_row += len(case.theirs)
        if mishap:
            mishap(tab, marks)
    ours, in_conflict = version("ours"), set()
    while True:  # each list that has a conflict is put back as it was, until the others can be imported
        write("data", ours)
        result = sheet("import --force")
        if result.code == 0:
            break
        named = set(map(int, re.findall(r"`\[c(\d+)\]", result.err)))
        assert named - in_conflict, result.err
        in_conflict |= named
        for n in named:
            ours["a.json"][n]["all"] = list(cases[n].base.values())
    outcomes = [None if n in in_conflict else entry["all"] for n, entry in enumerate(load("data/a.json"))]
    assert_right_or_conflict(cases, outcomes, most_needless)


def test_an_import_of_a_table_with_duplicate_ids_is_right_or_a_conflict(sheet):
    write_game({"a.json": SCHEMAS["duplicate ids"]})
    cases, outcomes = [], []
    for seed in range(40):
        base, ours, theirs = random_case("duplicate ids", seed)
        cases.append(
            Case(base, ours, dict(sorted(theirs.items(), key=lambda pair: pair[0] not in base)))
        )  # new go last
        write("data", {"a.json": list(base.values())})
        assert sheet("export --force").code == 0
        with opened("mobs") as tab:
            type_their_version(tab, cases[-1], first_row=2, owner={})
        write("data", {"a.json": list(ours.values())})
        result = sheet("import --force")
        assert result.code == 0 or "conflict" in result.err, result.err
        outcomes.append(None if result.code else load("data/a.json"))
    assert_right_or_conflict(cases, outcomes, most_needless=3)


def assert_right_or_conflict(cases, outcomes, most_needless):
    pairs = list(zip(cases, outcomes, strict=True))
    assert [(case.lists, result) for case, result in pairs if result is not None and not case.is_right(result)] == []
    assert sum(result is None and case.right is not None for case, result in pairs) <= most_needless
