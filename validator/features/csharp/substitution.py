"""Substitutes in one formula for many topics at once, such as all of an object's keys, or all the values of its tag.

A union of 1,000 variants has 1,000 parts and as many tags, but each part is about only one of them. So a part is worked
out for the topics that it mentions, and once for all the others, and the time grows with the size of the schema rather
than with its square.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import Generic, NamedTuple, TypeVar

from validator.engine.schema.node import Node
from validator.features.csharp.formula import ANYTHING, AllOf, AnyOf, Formula, Maybe, Not, all_of, any_of, maybe

Topic = TypeVar("Topic", bound=Hashable)


class AtomSubstitute(NamedTuple, Generic[Topic]):
    """What an atom becomes."""

    for_topic: Callable[[Topic], Formula]
    mentions: Iterable[Topic] | None  # it becomes the same for all other topics; none if that is not known


class _Results(NamedTuple, Generic[Topic]):
    special: dict[Topic, Formula]
    usual: Formula  # for every other topic


def substitute_each(
    formula: Formula,
    topics: Iterable[Topic],
    replacement_of: Callable[[Node | Not], AtomSubstitute[Topic]],
    is_same_value: bool,
) -> dict[Topic, Formula]:
    """For each topic, what `formula.substitute` would give."""
    wanted = dict.fromkeys(topics)

    def results_of(part: Formula) -> _Results[Topic]:
        match part:
            case AllOf():
                return _joined(list(map(results_of, part.parts)), all_of)
            case AnyOf():
                is_exclusive = part.is_exclusive and is_same_value
                return _joined(list(map(results_of, part.parts)), lambda parts: any_of(parts, is_exclusive))
            case Maybe():
                return _joined([results_of(part.node)], lambda parts: maybe(parts[0]))
        for_topic, mentions = replacement_of(part)
        mentioned = wanted if mentions is None else dict.fromkeys(mentions)
        special = {topic: for_topic(topic) for topic in mentioned if topic in wanted}
        return _Results(special, usual=next((for_topic(topic) for topic in wanted if topic not in special), ANYTHING))

    special, usual = results_of(formula)
    return {topic: special.get(topic, usual) for topic in wanted}


def _joined(parts: list[_Results[Topic]], join: Callable[[list[Formula]], Formula]) -> _Results[Topic]:
    """A formula that is there twice counts once, so of the parts with one usual result only the first is needed."""
    positions_by_usual: dict[Formula, list[int]] = {}
    special: dict[Topic, dict[int, Formula]] = {}
    for position, part in enumerate(parts):
        positions_by_usual.setdefault(part.usual, []).append(position)
        for topic, result in part.special.items():
            special.setdefault(topic, {})[position] = result

    def joined_with(own: dict[int, Formula]) -> Formula:
        chosen = dict(own)
        for usual, positions in positions_by_usual.items():
            if (first := next((position for position in positions if position not in own), None)) is not None:
                chosen[first] = usual
        return join([chosen[position] for position in sorted(chosen)])

    return _Results({topic: joined_with(own) for topic, own in special.items()}, usual=joined_with({}))
