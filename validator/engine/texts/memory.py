"""Keeps what was worked out from a file for as long as the file is kept, so that an editor redoes only one file."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from validator.engine.formats.source import SourceFile

T = TypeVar("T")
_kept: WeakKeyDictionary[SourceFile, dict[Hashable, tuple[object, Any]]] = WeakKeyDictionary()


def remembered(source: SourceFile, topic: Hashable, inputs: object, work_out: Callable[[], T]) -> T:
    """`inputs` stands for all else that the result depends on. Neither may refer to the file, or it would never go."""
    results = _kept.setdefault(source, {})
    if topic not in results or results[topic][0] != inputs:
        results[topic] = inputs, work_out()
    result: T = results[topic][1]
    return result
