"""The folders that are laid over each other to make the game's data."""

from enum import IntEnum
from typing import NamedTuple

from validator.engine.model.wording import code


class LayerKind(IntEnum):
    """In the order in which they are laid."""

    SHIPPED = 0
    OVERRIDE = 1
    MOD = 2


class Layer(NamedTuple):
    kind: LayerKind
    position: int = 0  # of a mod, in the load order
    name: str = ""  # of a mod

    @property
    def title(self) -> str:
        """For messages."""
        if self.is_mod:
            return f"the mod {code(self.name)}"
        return "an override" if self.is_override else "the shipped data"

    @property
    def is_mod(self) -> bool:
        return self.kind is LayerKind.MOD

    @property
    def is_override(self) -> bool:
        return self.kind is LayerKind.OVERRIDE


SHIPPED = Layer(kind=LayerKind.SHIPPED)
OVERRIDES = Layer(kind=LayerKind.OVERRIDE)
