"""`init` on other people's games. With `-s`, this prints the figures in docs/programmers/any-game.md.

What is a true error, and what is a reference, is model-labelled: from the data, and in tests/contracts.
"""

import json
import os
import random
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest
from helpers import GRASS, shared, written_contract
from inferring import contents

from validator.engine.model.values import is_number, to_pointer
from validator.project.project import Project, contract_of
from validator.project.setup import Choices, Setup

GAMES = {
    "minecraft": "minecraft/1.21.1",
    "ashfall": "ashfall/data",
    "farmersdelight": "farmersdelight/data",
    "arcana": "arcana/data",
    "dimensionfall": "dimensionfall",
}
TRUE_ERRORS = {
    "minecraft": GRASS,
    "farmersdelight": [f"invalid-json ../lang/{language}.json#" for language in ("be_by", "es_ar", "zh_tw")],
    "arcana": ["unknown-id npcs/TALK_HERMIT.json#/89/responses/1/topic"],
}
TYPOS = 300
ROUNDS = 3  # typos in one run can hide each other, as a misspelt `type` hides its record, so they are spread out


@pytest.fixture(params=GAMES)
def game(request, gamedata):
    shutil.copytree(shared(f"real/{GAMES[request.param]}"), "data", copy_function=shutil.copyfile)
    if request.param == "farmersdelight":
        shutil.copytree(shared("real/farmersdelight/lang"), "lang", copy_function=shutil.copyfile)
    for folder, _, _ in os.walk("."):
        os.chmod(folder, 0o755)
    result = gamedata("init", "data")
    assert result.code == 0 and len(result.out.splitlines()) < 24
    return request.param


@pytest.fixture
def print_figures(capfd, request):
    def call(line):
        if request.config.getoption("capture") == "no":
            with capfd.disabled():
                print(f"\n{line}")

    return call


def test_the_first_check_has_only_true_errors(game, gamedata, print_figures):
    labels = gamedata("check", "--format", "json").labels
    labels = [label for label in labels if not label.startswith("obsolete-translation")]  # a warning, and a plain fact
    true = [label for label in labels if label in TRUE_ERRORS.get(game, ())]
    files = len(os.listdir("schemas"))
    print_figures(f"{game}: {len(true)} true and {len(labels) - len(true)} false findings, from {files} files")
    assert labels == TRUE_ERRORS.get(game, [])
    assert "nothing to add" in gamedata("init", "--update").out
    before = contents("data")
    gamedata("check", "--fix")
    assert contents("data") == before


def members(value, steps=()):
    for step in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield (*steps, step), value[step]
        yield from members(value[step], (*steps, step))


def misspelt(text, rng):
    """One letter of its name is left out, doubled, or swapped with the next."""
    letters = [found.start() for found in re.finditer(r"[A-Za-z](?![^:]*:)", text)]
    at = rng.choice(letters)
    slips = [
        text[:at] + text[at + 1 :],
        text[:at] + text[at] + text[at:],
        text[:at] + text[at : at + 2][::-1] + text[at + 2 :],
    ]
    return rng.choice([slip for slip in slips if slip != text])


def true_references(game):
    """The places where our written contract finds a text that names an entry of the data."""
    contract = written_contract(game)
    if game == "arcana":
        shutil.copyfile(f"{contract}/base.txt", "base.txt")
    mods = tuple(os.path.join("data", mod) for mod in ("Dimensionfall", "Backrooms", "Test") if game == "dimensionfall")
    setup = Setup(Choices(os.path.join("data", "Core") if mods else "data", contract, mods=mods))
    project = Project(setup, contract_of(setup, with_python=True))
    index = project.validate().index
    links = [link for stage in project.contract.stages for link in index.links_in(stage)]
    places = (link.use(position).at.origin for link in links for position, _ in index.targets(link))
    return {(at.document.source.path, at.steps) for at in places if isinstance(at.value, str) and not at.is_key}


def words_of_closed_sets(values):
    """Where a key has words, at least 50 in the whole game, and uses each of them 20 times on average."""
    uses = {}
    for _, steps, value in values:
        if isinstance(value, str) and isinstance(steps[-1], str):
            uses.setdefault(steps[-1], Counter())[value] += 1
    closed = {key for key, words in uses.items() if words.total() >= max(50, 20 * len(words)) and len(words) > 1}
    is_word = re.compile(r"([a-z]+:)?[A-Za-z][A-Za-z_/]+").fullmatch
    return [
        (path, steps)
        for path, steps, value in values
        if steps[-1] in closed and is_word(str(value)) and isinstance(value, str)
    ]


def seed(files, places, kind, rng):
    """Changes `files`, and returns for each typo the places at which a finding counts as catching it."""
    seeded = []
    for path, steps in sorted(places, key=lambda place: -len(place[1])):
        parent, last = files[path], steps[-1]
        for step in steps[:-1]:
            parent = parent[step]
        if kind == "keys":
            typo = misspelt(last, rng)
            parent[typo] = parent.pop(last)
            seeded.append([(path, to_pointer((*steps[:-1], typo))), (path, to_pointer(steps[:-1]))])
        else:
            parent[last] = str(parent[last]) if kind == "numbers" else misspelt(parent[last], rng)
            seeded.append([(path, to_pointer(steps))])
    return seeded


def test_an_inferred_contract_catches_seeded_typos(game, gamedata, print_figures):
    texts = {
        path.as_posix(): path.read_bytes()
        for path in sorted(Path("data").rglob("*.json"))
        if path.name != "references.json"
    }
    values = [(path, steps, value) for path, text in texts.items() for steps, value in members(json.loads(text))]
    is_name = re.compile(r"[A-Za-z][\w-]{2,}").fullmatch
    kinds = {
        "references": sorted(true_references(game), key=str),
        "keys": [(path, steps) for path, steps, _ in values if isinstance(steps[-1], str) and is_name(steps[-1])],
        "words": words_of_closed_sets(values),
        "numbers": [(path, steps) for path, steps, value in values if is_number(value)],
    }
    rng, caught, total = random.Random(1), Counter(), Counter()
    for kind, places in kinds.items():
        chosen = rng.sample(places, min(TYPOS, len(places)))
        for some in (chosen[start::ROUNDS] for start in range(ROUNDS)):
            files = {path: json.loads(texts[path]) for path, _ in some}
            seeded = seed(files, some, kind, rng)
            for path, data in files.items():
                Path(path).write_text(json.dumps(data))
            found = {
                (found["path"], found["pointer"]) for found in gamedata("check", "--format", "json").json["findings"]
            }
            caught[kind] += sum(not found.isdisjoint(spots) for spots in seeded)
            total[kind] += len(seeded)
            for path in files:
                Path(path).write_bytes(texts[path])
    print_figures(f"{game}: " + ", ".join(f"{kind} {caught[kind]} of {total[kind]}" for kind in kinds))
    assert all(caught[kind] >= 0.9 * total[kind] for kind in kinds)
