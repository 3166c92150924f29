"""What the tests of `init` share."""

import json
import tomllib
from pathlib import Path
from typing import NamedTuple

from helpers import write

ITEMS = ["iron_bar", "oak_log", "wool", "clay", "rope", "salt"]
NAMES = [
    f"{first}_{last}" for first in ("iron", "bone", "moss", "dusk") for last in ("axe", "ring", "helm", "lamp", "drum")
]


class Inferred(NamedTuple):
    settings: dict
    schemas: dict
    out: str
    evidence: str

    @property
    def files(self):
        return self.settings["stages"][0]["files"]

    @property
    def tables(self):
        return sorted(line.split(":")[0].strip() for line in self._section("Tables"))

    @property
    def references(self):
        """Each field with what it names."""
        return {
            line.split(" -> ")[0].strip(): line.split(" -> ")[1].split(":")[0] for line in self._section("References")
        }

    def _section(self, heading):
        lines = self.evidence.partition(f"\n{heading}\n")[2].partition("\n\n")[0].splitlines()
        return [line for line in lines if not line.startswith("    ")]


def infer(gamedata, files, *options, findings=()):
    """Runs `init` on these files, and proves that the first check has just these findings."""
    write("data", files)
    result = gamedata("init", "data", *options)
    assert result.code == 0, result.err
    labels = gamedata("check", "--format", "json").labels
    assert labels == list(findings), labels
    return Inferred(
        settings=tomllib.loads(Path("schemas/contract.toml").read_text(encoding="utf-8")),
        schemas={path.name.split(".")[0]: json.loads(path.read_bytes()) for path in Path("schemas").glob("*.json")},
        out=result.out,
        evidence=Path("schemas/evidence.txt").read_text(encoding="utf-8"),
    )


def contents(folder):
    return {path.as_posix(): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def entries(ids, **more):
    return [{"id": id, **more} for id in ids]


def rules(gamedata):
    return gamedata("check", "--format", "json").rules
