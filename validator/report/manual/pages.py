"""Gathers the manual page of every rule: the engine's, our keywords' and a contract's."""

import inspect
import json
import re
import textwrap
import tomllib
from pathlib import Path
from typing import NamedTuple

from validator.engine.contract.contract import Contract
from validator.engine.contract.rule import Rule
from validator.engine.keywords.ledger import EnginePage
from validator.engine.keywords.table import load_keywords
from validator.engine.model.errors import ToolError
from validator.engine.model.findings import Severity
from validator.engine.model.manual import ManualPage
from validator.engine.model.values import Json
from validator.engine.model.wording import code


class EngineRule(NamedTuple):
    severity: Severity
    page: EnginePage


def page_of(rule: Rule, contract_name: str) -> ManualPage:
    """From the docstring of a contract's rule."""
    prose, *labelled = re.split(r"^(Bad|Good):[ \t]*$", inspect.getdoc(rule.check) or "", flags=re.M)
    examples = {label: textwrap.dedent(text).strip() for label, text in zip(labelled[::2], labelled[1::2], strict=True)}
    finds, *reasons = (" ".join(paragraph.split()) for paragraph in prose.strip().split("\n\n"))
    return ManualPage(
        name=rule.name,
        severity=rule.severity,
        group=f"{contract_name}: {rule.stage}",
        finds=finds or f"A rule of {contract_name} that has no docstring.",
        why="\n\n".join(reasons),
        bad=examples.get("Bad", ""),
        good=examples.get("Good", ""),
    )


def case_of(name: str, example: str) -> Json:
    """Each line is `FILE POINTER = JSON`, which sets a value in the good data, or `fact NAME = JSON`."""
    case: Json = {"name": name, "edits": [], "facts": {}}
    for line in re.sub(r"\n[ \t]+", " ", example).splitlines():  # an indented line goes on from the last
        match = re.fullmatch(r"(?:fact (?P<fact>\S+)|(?P<file>.+?) (?P<pointer>/.*?)) = (?P<json>.+)", line.strip())
        complaint = f"in {name}, {code(line)} is neither `FILE POINTER = JSON` nor `fact NAME = JSON`"
        if match is None:
            raise ToolError(complaint)
        try:
            value = json.loads(match["json"])
        except ValueError:
            raise ToolError(complaint) from None
        if match["fact"]:
            case["facts"][match["fact"]] = value
        else:
            case["edits"].append({"file": match["file"], "set": match["pointer"], "to": value})
    return case


def engine_rules() -> dict[str, EngineRule]:
    """With the rules of each group together."""
    groups = tomllib.loads(Path(__file__).with_name("engine_rules.toml").read_text(encoding="utf-8"))
    rules = {}
    for group, entries in groups.items():
        for name, entry in entries.items():
            severity = Severity(entry.pop("severity", "error"))
            rules[name] = EngineRule(severity, EnginePage(group, **entry))
    for keyword in load_keywords().values():
        rules |= {rule.name: EngineRule(rule.severity, rule.page) for rule, _ in keyword.checks if rule.page}
    return {name: rules[name] for name in sorted(rules, key=lambda name: list(groups).index(rules[name].page.group))}


def engine_rule_names() -> set[str]:
    """Also the names under which checks that are no rules are listed as not checked."""
    return {*engine_rules(), "schema", "version", "diff"}


def manual(contract: Contract) -> dict[str, ManualPage]:
    pages = [_engine_page(name, rule) for name, rule in engine_rules().items()]
    pages += [page_of(rule, contract.name) for rule in contract.rules]
    return {page.name: page for page in pages}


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
