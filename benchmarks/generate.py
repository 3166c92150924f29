"""Writes the benchmark's data. Seeded, so every run measures the same bytes.

Usage: generate.py FOLDER
"""

import json
import random
import shutil
import sys
from pathlib import Path

SAMPLE = Path(__file__).resolve().parent.parent / "schemas/cases/data"
MB = 10**6
SYLLABLES = [first + vowel for first in "bdfgklmnprstvz" for vowel in "aeiou"]


def closed(**properties):
    return {"type": "object", "additionalProperties": False, "required": list(properties), "properties": properties}


def enemy_schema(has_links):
    number, integer = {"type": "number", "minimum": 0}, {"type": "integer", "minimum": 0}
    name = {"type": "string", "pattern": "^[a-z][a-z0-9_]*$"}
    attack = closed(
        attackId=name,
        telegraphMs={"type": "integer", "minimum": 400},
        recoveryMs=integer,
        shape={"enum": ["arc", "thrown-point", "slam-circle"]},
        damage=integer,
        reach=number,
        uninterruptible={"type": "boolean"},
    )
    return closed(
        id=name | ({"x-id": "enemies"} if has_links else {}),
        displayName={"type": "string", "minLength": 1},
        tier=integer,
        maxHp=integer,
        moveSpeed=number,
        patrolSpeed=number,
        preferredRange=number,
        interruptible={"type": "boolean"},
        summons={"type": "string"} | ({"x-ref": "enemies"} if has_links else {}),
        bounty=integer,
        attacks={"type": "array", "minItems": 1, "items": attack} | ({"x-unique": "attackId"} if has_links else {}),
    )


def ids(count, rng):
    return [f"{''.join(rng.choices(SYLLABLES, k=3))}_{number}" for number in range(count)]


def enemies(count, bad_share=0.0):
    rng = random.Random(count)
    names = ids(count, rng)
    return [
        {
            "id": name,
            "displayName": name.replace("_", " ").title(),
            "tier": rng.randint(1, 5),
            "maxHp": rng.randint(10, 900),
            "moveSpeed": rng.randint(10, 80) / 10,
            "patrolSpeed": rng.randint(5, 30) / 10,
            "preferredRange": rng.randint(0, 90) / 10,
            "interruptible": rng.random() < 0.5,
            "summons": rng.choice(names),
            "bounty": rng.randint(0, 500),
            "attacks": [
                {
                    "attackId": f"attack_{number}",
                    "telegraphMs": 350 if is_bad and not number else rng.randint(400, 1500),
                    "recoveryMs": rng.randint(0, 1500),
                    "shape": rng.choice(["arc", "thrown-point", "slam-circle"]),
                    "damage": rng.randint(1, 60),
                    "reach": rng.randint(5, 60) / 10,
                    "uninterruptible": rng.random() < 0.2,
                }
                for number in range(rng.randint(1, 5))
            ],
        }
        for name, is_bad in ((name, rng.random() < bad_share) for name in names)
    ]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, separators=(",", ":")))


def contract(folder, pattern, schema):
    write(folder / "s.json", schema)
    settings = 'name = "Bench"\nwire-tables = ["enemies"]\njson.strict-integers = true\n'
    write(folder / "contract.toml", f'{settings}[[stages]]\nname = "all"\nfiles."{pattern}" = "s.json"\n')


def driftlands_with(folder, grow):
    shutil.copytree(SAMPLE, folder)
    files = {path.name: json.loads(path.read_bytes()) for path in folder.iterdir()}
    grow(files)
    for name, content in files.items():
        write(folder / name, json.dumps(content, indent=2))


def more_enemies(count, are_used=False, damage=10):
    """Each one that no land uses gets a warning, and so does each with a damage outside its band."""

    def grow(files):
        names = [f"extra_{number}" for number in range(count)]
        listed = files["enemies.json"]["enemies"]
        attacks = [listed[0]["attacks"][0] | {"damage": damage}]
        listed += [listed[0] | {"id": name, "attacks": attacks} for name in names]
        if are_used:
            files["lands.json"]["templates"][0]["guardArchetypesByBand"]["deep"] += names

    return grow


def crafting_chain(length):
    def grow(files):
        for step in range(length + 1):
            files["items.json"]["items"].append(
                {"id": f"i{step}", "displayName": "I", "category": "material", "maxStack": 9}
            )
        for step in reversed(range(length)):
            stacks = {"inputs": [{"item": f"i{step}", "count": 1}], "output": {"item": f"i{step + 1}", "count": 1}}
            files["crafting.json"]["recipes"].append({"id": f"r{step}", "stationTier": 0, **stacks})

    return grow


def main(root):
    draft = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    write(root / "plain.json", draft | {"type": "array", "items": enemy_schema(False)})
    contract(root / "contract", "enemies.json", {"type": "array", "items": enemy_schema(True)})
    contract(root / "contract-files", "**/*.json", enemy_schema(True))
    for size in (5, 50):
        count = size * MB // 582
        records = enemies(count)
        write(root / f"{size}/enemies.json", records)
        write(root / f"{size}-bad/enemies.json", enemies(count, bad_share=0.01))
        for record in records[::10]:
            record["maxHp"] += 1
        write(root / f"{size}-tuned/enemies.json", records)
    for count in (2_000, 20_000):
        for number, record in enumerate(enemies(count)):
            write(root / f"files-{count}/{number // 500}/{record['id']}.json", json.dumps(record, indent=2))
    for count in (1_000, 10_000):
        records = enemies(5 * count)
        for record in records[:count]:
            record["summons"] = record["summons"][:2] + "q" + record["summons"][3:]
        write(root / f"hints-{count}/enemies.json", records)
        write(root / f"flood-{count}/enemies.json", enemies(10 * count, bad_share=1))
        driftlands_with(root / f"chain-{count}", crafting_chain(count))
        driftlands_with(root / f"enemies-{6 * count}", more_enemies(6 * count))
    driftlands_with(root / "enemies-30000", more_enemies(30_000, are_used=True))
    driftlands_with(root / "enemies-30000-unused", more_enemies(30_000))
    driftlands_with(root / "enemies-30000-strong", more_enemies(30_000, are_used=True, damage=20))
    files = sorted(path.name for path in SAMPLE.iterdir())
    # check-jsonschema takes one schema a run, so this lets it check all 15 files in one.
    schemas = (SAMPLE.parent.parent / name.replace(".json", ".schema.json") for name in files)
    write(root / "any-driftlands.json", draft | {"anyOf": [{"$ref": path.as_uri()} for path in schemas]})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
