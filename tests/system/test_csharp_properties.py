"""Any contract gives code that compiles, and data that passes the check loads and is written again as it was."""

import json
import os
import random

import pytest
from compilers import build_with_mcs, build_with_roslyn, debians_newtonsoft, round_trips, values_of
from helpers import contract_toml, record, shared, validated, write
from random_contracts import AWKWARD, CODE_WORDS, RandomSchema

from validator.engine.contract.load import load_contract
from validator.engine.files.folder import DiskFolder
from validator.engine.model.errors import ContractError
from validator.features.csharp.code.files import generate_csharp
from validator.features.csharp.game import game_of

SEEDS = range(int(os.environ.get("CSHARP_SEEDS", 2)))
CONTRACTS_PER_SEED, VALUES_PER_CONTRACT = 20, 8
INHERITING = 'tables.files = { path = "{name}.json", inherit = "like" }'  # so that every class may be partial


def generate(namespace, schemas, settings=""):
    """From a contract with a file for each schema. Gives the contract and its model."""
    names = {name: f"{number}.json" for number, name in enumerate(schemas)}
    files = {names[name]: json.dumps(schema) for name, schema in schemas.items()}
    write(namespace, files | {"contract.toml": contract_toml(names, settings)})
    game = game_of(contract := load_contract(namespace))
    write(f"code/{namespace}", generate_csharp(game, namespace).files)
    return contract, game


def compile_everywhere(newtonsoft, dotnet):
    build_with_roslyn(newtonsoft, dotnet)
    write(".", {"Main.cs": "static class Program { static void Main() {} }"})
    build_with_mcs(debians_newtonsoft(), "Main.cs")


@pytest.mark.parametrize("seed", SEEDS)
def test_random_contracts(seed, newtonsoft, dotnet):
    requests, hashes = [], []
    for number in range(CONTRACTS_PER_SEED):
        source, namespace = RandomSchema(random.Random(f"{seed}.{number}")), f"Game{number}"
        schema, make = source.file()
        wire_table = json.dumps(source.table, ensure_ascii=False).replace("\x7f", r"\u007f")
        contract, _ = generate(namespace, {"a.json": schema}, f"wire-tables = [{wire_table}]")
        for _ in range(VALUES_PER_CONTRACT):
            texts = {"a.json": json.dumps(make())}
            write("data", texts)
            if (report := validated(contract, DiskFolder("data")).report).can_boot:
                requests.append((namespace, texts))
                hashes.append(report.data_hash)
    assert len(requests) > CONTRACTS_PER_SEED * VALUES_PER_CONTRACT / 2
    for (namespace, texts), hash, answer in zip(requests, hashes, round_trips(newtonsoft, requests), strict=True):
        assert (answer.get("error"), answer["files"], answer["hash"]) == (None, values_of(texts), hash), namespace
    compile_everywhere(newtonsoft, dotnet)


def test_every_awkward_word_in_every_role(newtonsoft, dotnet):
    words = list(dict.fromkeys([*AWKWARD, *CODE_WORDS]))
    tables = [word for word in words if word.strip()]

    def described(word, schema):
        return schema | {"title": word, "description": word, "default": word}

    def variant(word):
        return described(word, {"type": "object", "properties": {word: {"enum": [word]}, "the tag": {"const": word}}})

    schemas = {
        "classes.json": record(**{word: described(word, record(**{word: {"enum": [word, "z"]}})) for word in words}),
        "enum.json": {"enum": words},
        "variants.json": {"type": "array", "items": {"required": ["the tag"], "oneOf": list(map(variant, words))}},
        "tables.json": record(**{word: {"type": "string", "x-id": word} for word in tables}),
    }
    values = {
        "classes.json": {word: {word: word} for word in words},
        "enum.json": "\u202e",
        "variants.json": [{word: word, "the tag": word} for word in words],
        "tables.json": {word: word for word in tables},
    }
    generate("Game", schemas)
    generate("Inheriting", {"classes.json": schemas["classes.json"]}, INHERITING)
    enums = {"a.json": record(**{word: described(word, {"enum": words[:2]}) for word in words})}
    generate("Game.List.Regex.JToken", enums | {f"{word}.json": {} for word in CODE_WORDS}, INHERITING)
    texts = {name: json.dumps(value) for name, value in values.items()}
    [answer] = round_trips(newtonsoft, [("Game", texts)])
    assert answer.get("error") is None and answer["files"] == values_of(texts)
    compile_everywhere(newtonsoft, dotnet)


@pytest.mark.parametrize("draft", ["4", "2020-12"])
def test_the_valid_cases_of_the_json_schema_suite(draft, newtonsoft):
    """Only a value whose type the generator said that it had to assume may fail to load."""
    requests, may_fail = [], []
    for file in sorted(shared(f"suites/json-schema/draft{draft}").glob("*.json")):
        for number, group in enumerate(json.loads(file.read_bytes())):
            namespace = f"Suite{file.stem.replace('-', '')}{number}"
            try:
                _, game = generate(namespace, {"a.json": group["schema"]}, f'draft = "{draft}"')
            except ContractError:  # it needs a remote schema, or has a keyword that checks nothing
                continue
            for case in group["tests"]:
                if case["valid"]:
                    requests.append((namespace, {"a.json": json.dumps(case["data"])}))
                    may_fail.append(any("no `type`" in remark for remark in game.remarks))
    assert len(requests) > 300
    for (namespace, texts), is_assumed, answer in zip(
        requests, may_fail, round_trips(newtonsoft, requests), strict=True
    ):
        is_excused = is_assumed and any(
            f"must be {kind}," in answer.get("error", "") for kind in ("an object", "a list")
        )
        assert is_excused or answer["files"] == values_of(texts), (namespace, texts, answer)
