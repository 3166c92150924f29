"""The one list of our keywords."""

from collections.abc import Iterable
from importlib import import_module

from validator.engine.keywords.keyword import Keyword

# Each keyword, with the module beside this one that defines it as KEYWORD.
MODULES = {
    "x-id": "id",
    "x-ref": "reference",
    "x-alias": "alias",
    "x-ref-pattern": "reference_pattern",
    "x-from-id": "from_id",
    "x-acyclic": "acyclic",
    "x-ref-none": "no_target",
    "x-open": "open",
    "x-unique": "unique",
    "x-order": "order",
    "x-index": "position",
    "x-sum": "sum",
    "x-usual": "usual",
    "x-forbid-keys": "forbidden_keys",
    "x-path": "asset_path",
    "x-unit": "unit",
    "x-stored": "stored",
    "x-was": "was",
    "format": "sized_numbers",
    "type": "strict_integers",
}


def load_keywords(names: Iterable[str] = MODULES) -> dict[str, Keyword]:
    """Those of the names that are ours. A boot pays 0.2 ms for each module, so a contract loads only what it uses."""
    wanted = set(names)
    return {
        name: import_module(f"validator.engine.keywords.{module}").KEYWORD
        for name, module in MODULES.items()
        if name in wanted
    }
