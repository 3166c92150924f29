"""The keys and names that a rule's code mentions, found without running it."""

import inspect
import re
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from validator.engine.contract.contract import Contract
from validator.engine.files.disk import DISK

_ASKING = r"""\.get\(\s*["']([^"']+)["']|["']([^"']+)["']\s+(?:not\s+)?in\b"""
_ASKING_BY_NAME = r"\.get\(\s*(\w+)|\b(\w+)\s+(?:not\s+)?in\b"


def with_optional_keys(contract: Contract) -> Contract:
    """Notes the keys that each rule can do without. A misspelt one of those would fail in silence."""
    packages = {rule.check.__module__.partition(".")[0] for rule in contract.rules}
    modules = [module for name, module in list(sys.modules.items()) if name.partition(".")[0] in packages]
    asked = frozenset(key for module in modules for key in _keys_asked_for(module))
    if not asked:
        return contract
    return contract._replace(
        rules=tuple(one._replace(optional_keys=asked & words_of(one.check)) for one in contract.rules)
    )


def _keys_asked_for(module: ModuleType) -> list[str]:
    """With `get` or `in`, and either spelt out there or named by one of the module's constants."""
    source = DISK.read(module.__file__) if module.__file__ else None
    text = source.decode(errors="replace") if isinstance(source, bytes) else ""
    spelt_out = [key for match in re.findall(_ASKING, text) for key in match if key]
    named = [vars(module).get(name) for match in re.findall(_ASKING_BY_NAME, text) for name in match]
    return spelt_out + [key for key in named if isinstance(key, str)]


def words_of(check: Callable[..., Any], with_names: bool = False) -> set[str]:
    """Every text constant in a function, and in the functions, classes and tuples of its own package that it uses.

    `with_names` adds the names of the attributes and globals in them.
    """
    package = check.__module__.partition(".")[0]
    words: set[str] = set()
    seen: set[int] = set()
    pending: list[object] = [check]
    while pending:
        thing = pending.pop()
        if isinstance(thing, str):
            words.add(thing)
        elif id(thing) not in seen:
            seen.add(id(thing))
            pending += _parts_of(thing, package, with_names)
    return words


def _parts_of(thing: object, package: str, with_names: bool) -> Iterator[object]:
    if isinstance(thing, tuple | frozenset):
        yield from thing
    elif getattr(thing, "__module__", "").partition(".")[0] != package:
        return
    elif inspect.isclass(thing):
        yield from filter(inspect.isfunction, vars(thing).values())
    elif isinstance(thing, FunctionType):
        for code in _nested(thing.__code__):
            yield from code.co_consts
            if with_names:
                yield from code.co_names
            yield from (thing.__globals__[name] for name in code.co_names if name in thing.__globals__)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
