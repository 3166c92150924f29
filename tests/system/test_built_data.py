"""Other languages load the finished data: the manual's JavaScript under Node, and a generated loader under Mono."""

import re
import subprocess

from agreement import assert_agreement
from compilers import GENERATE
from helpers import ROOT, id_of, rows, write, write_game
from test_csharp_inheritance import MOB, list_of


def test_another_language_loads_the_finished_data(gamedata):
    settings = 'tables.monsters = { inherit = "like", abstract = "template" }'
    write_game({"monsters.json": rows("id", "hp", "speed", id=id_of("monsters"))}, settings)
    monsters = [{"id": "vermin", "template": True, "speed": 2}, {"id": "rat", "like": "vermin", "hp": 5}]
    write("data", {"monsters.json": monsters})
    assert gamedata("build", "--output", "built").code == 0
    [example] = re.findall(r"```js\n(.*?)```", (ROOT / "docs/modding/building.md").read_text(encoding="utf-8"), re.S)
    assert subprocess.check_output(["node", "-e", example], text=True) == "5 2\n"


def test_the_loader_passes_over_the_litter_that_the_check_does(gamedata, newtonsoft):
    write_game({"**/*.json": list_of(MOB)})
    litter = ["~$a.json", "sub/~$b.json", "~$sub/c.json", "old.TMP/d.json", ".e.json"]
    write("data", {"a.json": [{"id": "rat", "kind": "beast", "hp": 1}]} | dict.fromkeys(litter, "not JSON"))
    assert gamedata("check").code == gamedata(*GENERATE).code == 0
    assert_agreement(newtonsoft, ["data"])
