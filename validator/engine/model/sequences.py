"""How much two sequences have in common at their ends."""

from collections.abc import Sequence


def common_head(one: Sequence[object], other: Sequence[object]) -> int:
    length = 0
    for element, its_element in zip(one, other, strict=False):
        if element != its_element:
            break
        length += 1
    return length


def common_ends(one: Sequence[object], other: Sequence[object]) -> tuple[int, int]:
    """The lengths of the head and of the tail, which never overlap."""
    head = common_head(one, other)
    return head, common_head(one[head:][::-1], other[head:][::-1])
