"""The keys and names that a rule's code mentions, found without running it."""

import inspect
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any


def words_of(check: Callable[..., Any]) -> set[str]:
    """Every text constant in a function, and in the functions, classes and tuples of its own package that it uses."""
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
            pending += _parts_of(thing, package)
    return words


def _parts_of(thing: object, package: str) -> Iterator[object]:
    if isinstance(thing, tuple | frozenset):
        yield from thing
    elif getattr(thing, "__module__", "").partition(".")[0] != package:
        return
    elif inspect.isclass(thing):
        yield from filter(inspect.isfunction, vars(thing).values())
    elif isinstance(thing, FunctionType):
        for code in _nested(thing.__code__):
            yield from code.co_consts
            yield from (thing.__globals__[name] for name in code.co_names if name in thing.__globals__)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
