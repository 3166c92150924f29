import ast
import json
import re
from pathlib import Path

import pytest
from helpers import ROOT, SAMPLE, commit, contract_toml, git, write

from validator.engine.contract.load import load_contract
from validator.engine.files.folder import DiskFolder
from validator.features.cases.runner import CaseRunner
from validator.report.manual.pages import case_of, engine_rules, page_of

RULES = load_contract(None).rules


@pytest.mark.parametrize("side", ["bad", "good"])
@pytest.mark.parametrize("name", [name for name in engine_rules() if name != "untrusted-contract"])  # test_trust.py
def test_an_engine_rule_s_example(gamedata, name, side):
    severity, page = engine_rules()[name]
    entry = {key: value for key, value in page._asdict().items() if value is not None}
    files = entry[side] if isinstance(entry[side], dict) else {"data/a.json": entry[side]}
    encoding = entry.get("saved_as", "utf-8") if side == "bad" else "utf-8"
    files = entry.get("files", {}) | files
    committed, settings = files.pop("HEAD:contract.toml", None), files.pop("contract.toml", entry.get("settings", ""))
    write(".", {path: text.encode(encoding) for path, text in files.items()})
    write(".", {"contract/s.json": entry.get("schema", {}), "gamedata.toml": 'data = "data"\ncontract = "contract"'})
    if committed:
        write("contract", {"contract.toml": contract_toml({"a.json": "s.json"}, committed)})
        git("init", "--quiet")
        commit()
    write("contract", {"contract.toml": contract_toml({"a.json": "s.json"}, settings)})
    findings = gamedata(*entry.get("run", "check").split(), "--format", "json").json["findings"]
    found = [(f["rule"], f["severity"]) for f in findings if entry["group"] != "Snapshot" or f["stage"] is None]
    assert found == ([(name, severity)] if side == "bad" else [])


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_a_contract_rule_has_a_page_working_examples_and_a_case(driftlands, rule):
    page, runner = page_of(rule, "Driftlands"), CaseRunner(driftlands, DiskFolder(str(SAMPLE)))
    assert page.why and page.bad and page.good
    assert runner.new_rules(case_of("bad", page.bad)) == {rule.name}
    assert runner.new_rules(case_of("good", page.good)) == set()
    cases = [case for file in (ROOT / "schemas/cases").glob("*.json") for case in json.loads(file.read_bytes())]
    assert rule.name in {expected.split()[0] for case in cases for expected in case["expect"]}


def test_every_rule_that_the_engine_reports_has_a_page():
    """The examples show the converse: that the rule of every page is reported."""
    makers = {"Fault", "Finding", "FileIssue", "KeywordRule", "Flaw", "to_finding"}
    makers |= {"_error", "_warn", "_warning", "breach", "_breach", "_save_breach"}
    trees = [ast.parse(file.read_bytes()) for file in (ROOT / "validator").rglob("*.py")]
    ast_calls = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)]
    calls = [call for call in ast_calls if getattr(call.func, "attr", getattr(call.func, "id", "")) in makers]
    words = {str(one.value) for call in calls for one in call.args if isinstance(one, ast.Constant)}
    reported = {word for word in words if re.fullmatch(r"[a-z]+(-[a-z]+)+", word)}
    assert len(reported) > 40 and reported - set(engine_rules()) == set()


def test_the_reference_is_current(gamedata):
    generated = gamedata("explain", "--format", "markdown").out
    assert generated == Path(ROOT, "docs/rules.md").read_text(encoding="utf-8"), "run `make docs`"


def test_explain(gamedata, snapshot):
    assert gamedata("explain", "heartbeat-too-slow").out + gamedata("explain", "unknown-id").out == snapshot
    assert all(name in gamedata("explain").out for name in ("missing-file", "too-few-hits"))
    unknown = gamedata("explain", "unknown-ids")
    assert unknown.code == 2 and "did you mean `unknown-id`" in unknown.err
