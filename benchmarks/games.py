"""Writes the small games that each stress one feature. Each has a folder with `data` and `contract` in it.

Usage: games.py FOLDER SECTION
"""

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


SECTIONS = {section.__name__: section for section in (contracts, composing, editing)}

if __name__ == "__main__":
    SECTIONS[sys.argv[2]](Path(sys.argv[1]))
