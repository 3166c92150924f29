"""The keys and names that a rule's code mentions, found without running it."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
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
    if "x-was" in contract.schemas.keywords:
        from validator.engine.keywords.was import every_former_key  # noqa: PLC0415  only a contract that has it pays

        asked |= every_former_key(contract.schemas.library.nodes)  # however the rule spells its question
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
    """Every text constant in a function, and in the functions, classes and variables of its own package that it uses.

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
    if isinstance(thing, tuple | list | set | frozenset):
        yield from thing
    elif isinstance(thing, dict):
        yield from (*thing, *thing.values())
    elif isinstance(thing, partial):
        yield from (thing.func, thing.args, thing.keywords)
    elif isinstance(thing, property):
        yield thing.fget
    elif not _is_in(package, getattr(thing, "__module__", None)):
        return
    elif isinstance(thing, FunctionType):
        yield from _parts_of_function(thing, package, with_names)
    else:  # a class, an object of one, or the wrapper of a function
        yield from (type(thing), getattr(thing, "__bases__", None), getattr(thing, "__wrapped__", None))
        for name, member in getattr(thing, "__dict__", {}).items():
            if isinstance(member, FunctionType) or not name.startswith("__"):
                yield member


def _is_in(package: str, module: object) -> bool:
    return str(module).partition(".")[0] == package


def _parts_of_function(function: FunctionType, package: str, with_names: bool) -> Iterator[object]:
    yield from (function.__defaults__, function.__kwdefaults__, getattr(function, "__wrapped__", None))
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # the variable has no value yet
            yield cell.cell_contents
    for code in _nested(function.__code__):
        yield from code.co_consts
        if with_names:
            yield from code.co_names
        used = [function.__globals__.get(name) for name in code.co_names]
        modules = [one for one in used if isinstance(one, ModuleType) and _is_in(package, one.__name__)]
        yield from used
        yield from (vars(module).get(name) for module in modules for name in code.co_names)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
