"""All of a contract's cases: those in its case files, and the examples in its rules' docstrings."""

import os
from collections.abc import Iterator
from pathlib import Path

from validator.engine.check.run import validate
from validator.engine.contract.plain import plain_contract
from validator.engine.loading.compose import compose
from validator.engine.loading.reader import read_files
from validator.engine.model.errors import ToolError
from validator.engine.model.values import Json
from validator.engine.model.wording import listed
from validator.features.cases.runner import CaseRunner
from validator.report import concise
from validator.report.manual.pages import case_of, page_of


def case_files(contract_folder: str) -> list[str]:
    folder = Path(contract_folder)
    return [str(path) for path in (*folder.glob("cases.json"), *sorted(folder.glob("cases/[!.]*.json")))]


def own_data(contract_folder: str) -> str | None:
    """Data kept for the cases alone does not change when a designer tunes the game."""
    folder = os.path.join(contract_folder, "cases", "data")
    return folder if os.path.isdir(folder) else None


def load_cases(paths: list[str]) -> list[Json]:
    """A misspelt expectation would check nothing, so the files are validated like any other data."""
    form = plain_contract(str(Path(__file__).with_name("case.schema.json")), None, is_jsonc=True)
    dataset = compose(form, read_files(paths, form.format))
    if findings := validate(form, dataset, {}).report.findings:
        raise ToolError(f"broken case file: {concise.line(findings[0])}")
    return [case for document in dataset.documents.values() for case in document.data]


def run_suite(runner: CaseRunner, cases: list[Json], names: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each case's name, with how it failed."""
    for case in cases:
        if not names or case["name"] in names:
            yield case["name"], runner.differences(case)
    for rule in runner.contract.rules:
        page = page_of(rule, runner.contract.name)
        for side, example, expected in (("bad", page.bad, {rule.name}), ("good", page.good, set())):
            if example and (not names or rule.name in names):
                name = f"{rule.name}'s {side} example"
                found = runner.new_rules(case_of(name, example))
                problem = f"gives {listed(sorted(found)) or 'nothing'}, not {listed(sorted(expected)) or 'nothing'}"
                yield name, [] if found == expected else [problem]


def untested_rules(runner: CaseRunner, cases: list[Json]) -> list[str]:
    expected = {label.partition(" ")[0] for case in cases for label in case["expect"]}
    rules = runner.contract.rules
    return [rule.name for rule in rules if rule.name not in expected and not page_of(rule, "").bad]
