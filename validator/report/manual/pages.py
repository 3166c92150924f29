"""Gathers the manual page of every rule: the engine's, our keywords' and a contract's."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from validator.engine.contract.contract import Contract
from validator.engine.keywords.table import load_keywords
from validator.engine.model.findings import Severity
from validator.engine.model.manual import EnginePage, KeywordSummary, ManualPage
from validator.report.manual.docstrings import page_of


class EngineRule(NamedTuple):
    severity: Severity
    page: EnginePage


def engine_rules() -> dict[str, EngineRule]:
    """With the rules of each group together."""
    entries = tomllib.loads(Path(__file__).with_name("engine_rules.toml").read_text(encoding="utf-8"))
    rules = {}
    for name, entry in entries.items():
        severity = Severity(entry.pop("severity", "error"))
        rules[name] = EngineRule(severity, EnginePage(**{key.replace("-", "_"): value for key, value in entry.items()}))
    groups = list(dict.fromkeys(rule.page.group for rule in rules.values()))
    for keyword in load_keywords().values():
        rules |= {rule.name: EngineRule(rule.severity, rule.page) for rule, _ in keyword.checks if rule.page}
    return dict(sorted(rules.items(), key=lambda pair: groups.index(pair[1].page.group)))


def engine_rule_names() -> set[str]:
    """Also the names under which checks that are no rules are listed as not checked."""
    return {*engine_rules(), "schema", "version", "diff"}


def manual(contract: Contract) -> dict[str, ManualPage]:
    pages = [_engine_page(name, rule) for name, rule in engine_rules().items()]
    pages += [page_of(rule, contract.name) for rule in contract.rules]
    return {page.name: page for page in pages}


def keyword_summaries() -> list[KeywordSummary]:
    return [
        KeywordSummary(name=name, example=keyword.example, types=keyword.types, says=keyword.says)
        for name, keyword in load_keywords().items()
    ]


def _engine_page(name: str, rule: EngineRule) -> ManualPage:
    page = rule.page
    setup = {"contract.toml": page.settings, "schema": page.schema, **(page.files or {})}
    return ManualPage(
        name=name,
        severity=rule.severity,
        group=page.group,
        finds=page.finds,
        why=page.why,
        setup=_listing(setup | {"run": page.run and f"gamedata {page.run}"}),
        bad=_listing(page.bad) + (f"  (saved as {page.saved_as})" if page.saved_as else ""),
        good=_listing(page.good),
    )


def _listing(files: str | dict[str, str] | dict[str, str | None]) -> str:
    if isinstance(files, str):
        return files
    return "\n".join(f"{name}: {content}" for name, content in files.items() if content is not None)
