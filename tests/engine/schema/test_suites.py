"""The official JSON Schema tests, JSONTestSuite and the JSON5 tests, through our own reading and validation."""

import json
from pathlib import Path

import pytest
from helpers import parse, shared, write

from validator.engine.check.run import validate
from validator.engine.contract.plain import plain_contract
from validator.engine.formats.json.dialect import Dialect
from validator.engine.loading.compose import compose
from validator.engine.loading.reader import read_files
from validator.engine.model.errors import ContractError

# We refuse these, as exit 2: each needs a schema from the suite's server, and nothing is ever fetched.
REMOTE = "localhost:1234"
# RFC 8259 allows these; we report them, because a game would drop one value in silence.
DUPLICATE_KEYS = {"y_object_duplicated_key.json", "y_object_duplicated_key_and_value.json"}
# JSON5 allows these; we report them, because a game can do nothing sound with such a number, or drops a value.
JSON5_REFUSED = {
    "infinity.json5": "not-finite",
    "negative-infinity.json5": "not-finite",
    "positive-infinity.json5": "not-finite",
    "nan.json5": "not-finite",
    "readme-example.json5": "not-finite",
    "duplicate-keys.json": "duplicate-key",
}


@pytest.mark.parametrize(("draft", "passed", "refused"), [("4", 601, 17), ("7", 904, 23), ("2020-12", 1250, 49)])
def test_json_schema(draft, passed, refused):
    outcomes = {"passed": 0, "refused": 0}
    for file in sorted(shared(f"suites/json-schema/draft{draft}").glob("*.json")):
        for group in json.loads(file.read_bytes()):
            write(".", {"schema.json": json.dumps(group["schema"])})
            try:
                contract = plain_contract("schema.json", draft, is_jsonc=False)
            except ContractError as error:
                assert REMOTE in json.dumps(group["schema"]), (file.name, group["description"], error)
                assert "nothing is fetched" in str(error) or "names no file" in str(error), error
                outcomes["refused"] += len(group["tests"])
                continue
            for case in group["tests"]:
                write(".", {"data": json.dumps(case["data"])})
                report = validate(contract, compose(contract, read_files(["data"], contract.format)), {}).report
                assert report.can_boot == case["valid"], (file.name, group["description"], case["description"])
                outcomes["passed"] += 1
    assert outcomes == {"passed": passed, "refused": refused}


def test_json_parsing():
    counts = dict.fromkeys("yn", 0)
    for file in sorted(Path(shared("suites/json-parsing")).rglob("[yn]_*.json")):
        document = parse(file.read_bytes(), Dialect())
        rules = [fault.rule for fault in document.faults if document.locate_span(fault.span, fault.steps)]
        if file.name.startswith("y_"):
            assert rules == (["duplicate-key"] if file.name in DUPLICATE_KEYS else []), file.name
        else:
            assert rules, file.name
        counts[file.name[0]] += 1
    assert counts == {"y": 95, "n": 181}


def test_json5():
    counts = {".json": 0, ".json5": 0, ".txt": 0}
    for file in sorted(shared("suites/json5").glob("*/[!.]*")):
        document = parse(file.read_bytes(), Dialect(json5=True))
        rules = [fault.rule for fault in document.faults if document.locate_span(fault.span, fault.steps)]
        if file.suffix == ".txt":
            assert rules == ["invalid-json"], file.name
        else:
            assert rules == ([JSON5_REFUSED[file.name]] if file.name in JSON5_REFUSED else []), file.name
        counts[file.suffix] += 1
    assert counts == {".json": 25, ".json5": 57, ".txt": 25}
