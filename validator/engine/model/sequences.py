"""How much two sequences have in common at their ends."""

from collections.abc import Sequence


def common_head(one: Sequence[object], other: Sequence[object]) -> int:
    shortest = min(len(one), len(other))
    return next((index for index in range(shortest) if one[index] != other[index]), shortest)


def common_ends(one: Sequence[object], other: Sequence[object]) -> tuple[int, int]:
    """The lengths of the head and of the tail, which never overlap."""
    head = common_head(one, other)
    return head, common_head(one[head:][::-1], other[head:][::-1])
