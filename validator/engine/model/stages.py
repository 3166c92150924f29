"""A stage: a group of files and rules that is checked only when the stages that it needs have passed."""

from collections.abc import Sequence
from typing import NamedTuple


class Stage(NamedTuple):
    number: int
    name: str
    needs: tuple[int, ...]
    seen: int  # one bit for each stage that it sees; as sets, a long chain of stages would take quadratic memory

    @classmethod
    def after(cls, needs: Sequence["Stage"], number: int, name: str) -> "Stage":
        seen = 1 << number
        for need in needs:
            seen |= need.seen
        return cls(number=number, name=name, needs=tuple(need.number for need in needs), seen=seen)

    def sees(self, other: "Stage") -> bool:
        """Whether that is this stage, or one that it needs, directly or through others."""
        return bool(self.seen >> other.number & 1)
