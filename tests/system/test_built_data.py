"""Other languages load the finished data: the manual's JavaScript under Node, and a generated loader under Mono."""

import random
import re
import subprocess

import pytest
from agreement import assert_agreement
from compilers import GENERATE
from helpers import ROOT, id_of, rows, write, write_game
from test_csharp_inheritance import INHERIT, LAYOUTS, MOB, list_of, random_mobs


def test_another_language_loads_the_finished_data(gamedata):
    settings = 'tables.monsters = { inherit = "like", abstract = "template" }'
    write_game({"monsters.json": rows("id", "hp", "speed", id=id_of("monsters"))}, settings)
    monsters = [{"id": "vermin", "template": True, "speed": 2}, {"id": "rat", "like": "vermin", "hp": 5}]
    write("data", {"monsters.json": monsters})
    assert gamedata("build", "--output", "built").code == 0
    [example] = re.findall(r"```js\n(.*?)```", (ROOT / "docs/building.md").read_text(encoding="utf-8"), re.S)
    assert subprocess.check_output(["node", "-e", example], text=True) == "5 2\n"


@pytest.mark.parametrize("layout", ["lists in a glob", "by path", "by key"])
def test_random_mods_and_parents_load_with_the_hash_that_was_checked(layout, gamedata, report, newtonsoft):
    schemas, settings, files_for = LAYOUTS[layout]
    write_game(schemas, f'{INHERIT}ignore-case = true\nnamespace = "core"\n{settings}\n[mods]\nsame-id = "merge"')
    hashes = {}
    for seed in range(10):
        rng = random.Random(seed)
        mobs = random_mobs(rng)
        patches = {id: {"hp": rng.randrange(100, 200)} for id in rng.sample(sorted(mobs), 3)}
        write(f"data{seed}", files_for(mobs))
        write(f"mod{seed}", files_for(patches | {"Added": {"like": rng.choice(sorted(mobs))}}))
        hashes[f"out{seed}"] = report(f"check data{seed} --mod mod{seed}").json["dataHash"]
        result = gamedata("build", f"data{seed}", "--mod", f"mod{seed}", "--output", f"out{seed}")
        assert result.code == 0, result
    assert gamedata(*GENERATE).code == 0
    assert [answer["hash"] for answer in assert_agreement(newtonsoft, list(hashes))] == list(hashes.values())


def test_the_loader_passes_over_the_litter_that_the_check_does(gamedata, newtonsoft):
    write_game({"**/*.json": list_of(MOB)})
    litter = ["~$a.json", "sub/~$b.json", "~$sub/c.json", "old.TMP/d.json", ".e.json"]
    write("data", {"a.json": [{"id": "rat", "kind": "beast", "hp": 1}]} | dict.fromkeys(litter, "not JSON"))
    assert gamedata("check").code == gamedata(*GENERATE).code == 0
    assert_agreement(newtonsoft, ["data"])
