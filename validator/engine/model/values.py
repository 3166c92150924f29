"""JSON values, and paths into them."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, TypeAlias

Json: TypeAlias = Any
Step: TypeAlias = str | int
Steps: TypeAlias = tuple[Step, ...]
Id: TypeAlias = str | int

ABSENT = object()  # stands for a key or an element that is not there, which `null` cannot

TYPE_NAMES = {
    dict: "object",
    list: "array",
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    type(None): "null",
}


def to_pointer(steps: Iterable[Step]) -> str:
    return "".join(["/" + str(step).replace("~", "~0").replace("/", "~1") for step in steps])


def from_pointer(pointer: str) -> list[str]:
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]


def descend(value: Json, steps: Iterable[str]) -> Json:
    """The value at a pointer's steps. Raises LookupError where there is none."""
    for step in steps:
        if isinstance(value, list) and step.isdecimal():
            value = value[int(step)]
        elif isinstance(value, dict):
            value = value[step]
        else:
            raise LookupError(step)
    return value


def steps_to(value: Json, pointer: str) -> Steps:
    """A pointer's steps, with an index as a number. Raises LookupError where it leads to nothing."""
    steps: list[Step] = []
    for step in from_pointer(pointer):
        steps.append(int(step) if isinstance(value, list) and step.isdecimal() else step)
        value = descend(value, [step])
    return tuple(steps)


def is_number(value: Json) -> bool:
    return type(value) in (int, float)


def is_scalar(value: Json) -> bool:
    return not isinstance(value, (dict, list))  # a rule may be given a subclass


def identity(value: Json) -> Hashable:
    """A key that is equal for equal JSON values: 6 equals 6.0, and, unlike in Python, 1 is not true."""
    if isinstance(value, dict):
        return frozenset([(key, identity(member)) for key, member in value.items()])
    if isinstance(value, list):
        return tuple(map(identity, value))
    return (bool, value) if isinstance(value, bool) else value


def repeats(numbered: Iterable[tuple[int, Json]]) -> Iterator[tuple[int, int]]:
    """For each value that came before: its first number, and this one."""
    first_seen: dict[Hashable, int] = {}
    for number, value in numbered:
        if (earlier := first_seen.setdefault(identity(value), number)) != number:
            yield earlier, number


def value_at(data: Json, keys: tuple[str, ...]) -> Json:
    """Or `ABSENT`."""
    for key in keys:
        if type(data) is not dict or key not in data:
            return ABSENT
        data = data[key]
    return data
