"""Checks out the last commit of each real game that is beside this checkout. They are other people's data."""

import json
import subprocess
from pathlib import Path
from typing import NamedTuple

HISTORY = Path(__file__).resolve().parents[2] / "shared/history"


class Game(NamedTuple):
    name: str
    root: Path
    data: str  # from the root


def check_out(folder):
    if not HISTORY.is_dir():
        return []
    games = []
    for game in json.loads((HISTORY / "games.json").read_bytes()):
        root, git = folder / game["name"], ["git", "-c", "advice.detachedHead=false"]
        bundle = HISTORY / f"{game['name']}.bundle"
        subprocess.run([*git, "clone", "--quiet", "--branch", game["commits"][-1], bundle, root], check=True)
        games.append(Game(game["name"], root, game["data"]))
    return games
