"""The folders that are laid over each other to make the game's data."""

from enum import IntEnum
from typing import NamedTuple


class LayerKind(IntEnum):
    """In the order in which they are laid."""

    SHIPPED = 0
    OVERRIDE = 1


class Layer(NamedTuple):
    kind: LayerKind
    name: str  # for messages

    @property
    def is_override(self) -> bool:
        return self.kind is LayerKind.OVERRIDE


SHIPPED = Layer(kind=LayerKind.SHIPPED, name="the shipped data")
OVERRIDES = Layer(kind=LayerKind.OVERRIDE, name="an override")
