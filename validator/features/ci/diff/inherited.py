"""A change to a parent is one change, however many entries it reaches."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from validator.engine.data.value import Value

T = TypeVar("T")


def by_written_change(items: Iterable[T], sides_of: Callable[[T], tuple[Value | None, Value | None]]) -> list[list[T]]:
    """Groups those whose old and new values were written at the same places. The writer's own comes first."""
    groups: dict[Hashable, list[T]] = {}
    for number, item in enumerate(items):
        values = sides_of(item)
        if any(value is not None and value.document.is_composed for value in values):
            key = tuple(None if value is None else value.document.origin_of(value.steps) for value in values)
            groups.setdefault(key, []).append(item)
        else:
            groups[number] = [item]

    def is_inherited(item: T) -> bool:
        return any(value is not None and value.origin.subject != value.subject for value in sides_of(item))

    return [sorted(group, key=is_inherited) if len(group) > 1 else group for group in groups.values()]
