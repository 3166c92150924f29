import tomllib
from pathlib import Path

from validator.contract.model import Contract
from validator.explain.docstrings import page_of
from validator.model.findings import Severity
from validator.model.manual import ManualPage
from validator.model.values import Json


def engine_rules() -> dict[str, Json]:
    return tomllib.loads(Path(__file__).with_name("engine_rules.toml").read_text(encoding="utf-8"))


def manual(contract: Contract) -> dict[str, ManualPage]:
    pages = [_engine_page(name, entry) for name, entry in engine_rules().items()]
    pages += [page_of(rule, contract.name) for rule in contract.rules]
    return {page.name: page for page in pages}


def _engine_page(name: str, entry: Json) -> ManualPage:
    setup = {"contract.toml": entry.get("settings"), "schema": entry.get("schema"), **entry.get("files", {})}
    return ManualPage(
        name,
        Severity(entry.get("severity", "error")),
        entry["group"],
        entry["finds"],
        entry["why"],
        _listing(setup | {"run": entry.get("run") and f"gamedata {entry['run']}"}),
        _listing(entry["bad"]) + (f"  (saved as {entry['saved-as']})" if "saved-as" in entry else ""),
        _listing(entry["good"]),
    )


def _listing(files: str | dict[str, str | None]) -> str:
    if isinstance(files, str):
        return files
    return "\n".join(f"{name}: {content}" for name, content in files.items() if content is not None)
