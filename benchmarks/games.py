"""Writes the small games that each stress one feature. Each has a folder with `data` and `contract` in it.

Usage: games.py FOLDER SECTION
"""

import csv
import io
import json
import sys
from pathlib import Path

from generate import enemies, enemy_schema, write

INHERITING = '[tables.enemies]\ninherit = "like"\n'
NAMED = {"items": {"properties": {"id": {"x-id": "enemies"}, "hp": {"maximum": 9}}}}


def game(folder, files, schemas, settings="", stages=None):
    """`schemas` are by pattern. Without `stages`, all are in one."""
    lines = {}
    for number, (pattern, schema) in enumerate(schemas.items()):
        write(folder / f"contract/{number}.json", schema)
        lines[pattern] = f'files."{pattern}" = "{number}.json"\n'
    stages = stages or {"all": list(schemas)}
    sections, needs = [], ""
    for name, patterns in stages.items():
        sections.append(f'[[stages]]\nname = "{name}"\n{needs}{"".join(lines[pattern] for pattern in patterns)}')
        needs = f'needs = ["{name}"]\n'
    write(folder / "contract/contract.toml", f'name = "Bench"\n{settings}\n{"".join(sections)}')
    for name, content in files.items():
        write(folder / "data" / name, content)


def contracts(root):
    number = {"properties": {"n": {"type": "integer"}}}
    for size in (200, 2000):
        globs = {f"kind{at}/*.json": number for at in range(size)}
        game(root / f"globs-{size}", {f"kind{at}/{n}.json": {"n": n} for at in range(size) for n in range(5)}, globs)
        named, stages = {f"{at}.json": number for at in range(size)}, {f"s{at}": [f"{at}.json"] for at in range(size)}
        game(root / f"stages-{size}", dict.fromkeys(named, '{"n": 1}'), named, stages=stages)
        game(root / f"fixes-{size}", dict.fromkeys(named, '{"n": "1"}'), named, stages=stages)
        used = {"items": {"properties": {"id": {"x-id": "enemies"}, "to": {"x-ref": "enemies"}}}}
        users = [{"id": f"user{at}", "to": "hub"} for at in range(size)]
        hub = [{"id": "hub"} | {f"k{at}": version for at in range(size)} for version in (1, 2)]
        game(root / f"users-{size}", {"a.json": [hub[1], *users]}, {"a.json": used})
        write(root / f"users-{size}/old/a.json", [hub[0], *users])


def composing(root):
    schema = enemy_schema(has_links=True)
    schema["properties"]["like"] = {"type": "string"}
    schemas = {"*.json": {"type": "array", "items": schema}}
    parents = enemies(500)
    children = [{"id": f"child_{at}", "like": parents[at % 500]["id"], "maxHp": at} for at in range(50_000)]
    game(root / "inheriting", {"a.json": parents + children}, schemas, INHERITING)
    whole = [parents[at % 500] | {"id": child["id"], "maxHp": at} for at, child in enumerate(children)]
    game(root / "written-out", {"a.json": parents + whole}, schemas)
    rat = {"id": "rat", "hp": 5, "speed": 2}
    pups = [{"id": f"pup_{at}", "speed": at % 9} for at in range(50_000)]
    small = [rat, *(pup | {"like": "rat"} for pup in pups)]
    game(root / "small-inheriting", {"a.json": small}, {"a.json": NAMED}, INHERITING)
    game(root / "small-written-out", {"a.json": [rat, *(rat | pup for pup in pups)]}, {"a.json": NAMED})
    for count in (20, 200):
        game(root / f"mods-{count}", {"a.json": parents}, schemas, '[mods]\nsame-id = "merge"')
        for number in range(count):
            own = [parent | {"id": f"m{number}_{parent['id']}"} for parent in parents[:100]]
            patches = [{"id": parent["id"], "bounty": number} for parent in parents[:50]]
            write(root / f"mods-{count}/{number}/a.json", own + patches)
    for size in (1000, 10_000):
        chain = [{"id": f"e{at}", "like": f"e{at + 1}"} for at in range(size)]
        game(
            root / f"parents-{size}", {"a.json": [*chain, {"id": f"e{size}", "hp": 10}]}, {"a.json": NAMED}, INHERITING
        )
        ring = [{"id": f"e{at}", "needs": f"e{(at + 1) % size}"} for at in range(size)]
        needs = {"items": {"properties": {"id": {"x-id": "enemies"}, "needs": {"x-ref": "enemies", "x-acyclic": True}}}}
        game(root / f"cycle-{size}", {"a.json": ring}, {"a.json": needs})


def editing(root):
    schemas = {"*.json": {"type": "array", "items": enemy_schema(has_links=True)}}
    for count in (1000, 10_000):
        game(root / f"edit-{count}", {"a.json": json.dumps(enemies(count), indent=2)}, schemas)


def sample_text(number, language):
    """A fifth have placeholders, which every third language puts in another order. A tenth have a tag."""
    words = f"{('Text', 'Tëxt', 'Текст')[language % 3]} {number} of language {language}, about as long as a tooltip"
    if number % 10 == 0:
        return f"%2$d {words} %1$s" if language % 3 == 2 else f"%s {words} %d"
    if number % 10 == 1:
        return f"{words}: %s"
    return f"<b>{words}</b>" if number % 10 == 2 else words


def texts(root):
    def write_texts(name, pattern, files, keys, complete=()):
        table = f'files = "../lang/{pattern}"\nsource = "aa"\nplaceholders = ["printf"]\nmarkup = "unity"\n'
        settings = f"[texts.ui]\n{table}complete = {json.dumps(list(complete))}"
        game(root / name, {"a.json": keys[::10]}, {"a.json": {"items": {"x-ref": "ui"}}}, settings)
        for file, content in files.items():
            (root / name / "lang").mkdir(exist_ok=True)
            (root / name / "lang" / file).write_text(content, encoding="utf-8", newline="")

    codes = [first + second for first in "abcde" for second in "abcdef"]
    for size in (2000, 20_000):
        keys = [f"group{number // 100}.key{number}" for number in range(size)]
        table = {code: {key: sample_text(n, at) for n, key in enumerate(keys)} for at, code in enumerate(codes)}
        as_json = {f"{code}.json": json.dumps(some, ensure_ascii=False, indent=2) for code, some in table.items()}
        write_texts(f"texts-json-{size}", "{language}.json", as_json, keys, codes)
        halves = {f"{code}.json": json.dumps(dict(list(table[code].items())[::2])) for code in codes[1:6]}
        write_texts(
            f"texts-missing-{size}", "{language}.json", halves | {"aa.json": as_json["aa.json"]}, keys, codes[1:6]
        )
    lines = {f"{code}.properties": "".join(f"{k}={text}\n" for k, text in some.items()) for code, some in table.items()}
    write_texts("texts-properties-20000", "{language}.properties", lines, keys, codes)
    sheet = io.StringIO()
    csv.writer(sheet).writerows([["keys", *codes], *([key, *(table[code][key] for code in codes)] for key in keys)])
    write_texts("texts-csv-20000", "ui.csv", {"ui.csv": sheet.getvalue()}, keys, codes)


def inferring(root):
    """Only data. Each table has keys of its own, and refers to the one before it."""
    for size in (200, 2000):
        nouns = ["".join(chr(ord("a") + int(digit)) for digit in f"{at:04}") + "um" for at in range(size)]
        for before, noun in zip([nouns[-1], *nouns], nouns, strict=False):
            named = [{"id": f"{noun}_{n}", f"{noun}Cost": n, before: f"{before}_{n}"} for n in range(20)]
            write(root / f"init-named-{size}/{noun}s.json", named)
            numbered = [{"id": n, f"{noun}Cost": n, f"{before}Id": 21 - n} for n in range(1, 21)]
            write(root / f"init-numbered-{size}/{noun}s.json", numbered)
            for row in named[:5]:
                write(root / f"init-folders-{size}/{noun}s/{row.pop('id')}.json", row)


def sheets(root):
    """An enemy and its attacks come to 34 cells."""
    schemas = {"*.json": {"type": "array", "items": enemy_schema(has_links=True)}}
    for cells in (100_000, 1_000_000):
        game(root / f"sheet-{cells}", {"a.json": json.dumps(enemies(cells // 34), indent=2)}, schemas)


def csharp(root):
    for size in (200, 2000):
        tags = [f"tag{at}" for at in range(size)]
        branches = [
            {
                "if": {"properties": {"kind": {"const": tag}}},
                "then": {"properties": {f"{tag}_{key}": {"type": "integer"} for key in "abc"}},
            }
            for tag in tags
        ]
        shared = {"type": "object", "required": ["kind"], "properties": {"kind": {"enum": tags}}}
        game(root / f"variants-{size}", {}, {"a.json": shared | {"allOf": branches, "unevaluatedProperties": False}})


SECTIONS = {section.__name__: section for section in (contracts, composing, editing, texts, inferring, sheets, csharp)}

if __name__ == "__main__":
    SECTIONS[sys.argv[2]](Path(sys.argv[1]))
