"""The manual's lines of JavaScript, run by Node on what `gamedata build` wrote."""

import re
import subprocess

from helpers import ROOT, id_of, rows, write, write_game


def test_another_language_loads_the_finished_data(gamedata):
    settings = 'tables.monsters = { inherit = "like", abstract = "template" }'
    write_game({"monsters.json": rows("id", "hp", "speed", id=id_of("monsters"))}, settings)
    monsters = [{"id": "vermin", "template": True, "speed": 2}, {"id": "rat", "like": "vermin", "hp": 5}]
    write("data", {"monsters.json": monsters})
    assert gamedata("build", "--output", "built").code == 0
    [example] = re.findall(r"```js\n(.*?)```", (ROOT / "docs/building.md").read_text(encoding="utf-8"), re.S)
    assert subprocess.check_output(["node", "-e", example], text=True) == "5 2\n"
