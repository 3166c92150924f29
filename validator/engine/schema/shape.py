"""Which subschemas describe a value.

A *slot* is what the schema says of a place before its value is known. With the value, each `if`, `oneOf` and
`anyOf` is decided, and that gives the value's *shape*. A shape holds each subschema once, however many ways lead to
it, and has a slot for each member.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

from validator.engine.model.values import Json, Step
from validator.engine.schema.node import Alternatives, Node
from validator.engine.schema.union import Union

Answer = TypeVar("Answer", bound=Hashable)
_Question = Callable[[Json], Hashable]  # about a value, such as whether an `if` accepts it
_Answers = tuple[Hashable, ...]


class Shapes:
    """Makes each slot and shape of one contract once, so that all the values of a kind share what is worked out."""

    def __init__(self) -> None:
        self._slots: dict[object, Slot] = {}
        self._shapes: dict[object, Shape] = {}
        self._unions: dict[Alternatives, Union] = {}

    def slot(
        self, declared: Iterable[Node], further: Iterable[Node] = (), conditional: Iterable["_Conditional"] = ()
    ) -> "Slot":
        parts = tuple(dict.fromkeys(declared)), frozenset(further), tuple(conditional)
        if parts not in self._slots:
            self._slots[parts] = Slot(self, *parts)
        return self._slots[parts]

    def shape(self, nodes: Iterable[Node], further: Iterable[Node], undecided: Iterable[Union] = ()) -> "Shape":
        parts = tuple(nodes), frozenset(further), tuple(undecided)
        if parts not in self._shapes:
            self._shapes[parts] = Shape(self, *parts)
        return self._shapes[parts]

    def union(self, alternatives: Alternatives) -> Union:
        if alternatives not in self._unions:
            self._unions[alternatives] = Union(alternatives)
        return self._unions[alternatives]


class _Conditional(NamedTuple):
    """A node for some elements of an array: those that `contains` accepts, or those that it leaves over."""

    node: Node
    tests: tuple[Node, ...]
    if_accepted: bool

    def applies_to(self, value: Json) -> bool:
        return any(test.accepts(value) for test in self.tests) == self.if_accepted


class Slot:
    def __init__(
        self,
        shapes: Shapes,
        declared: tuple[Node, ...],
        further: frozenset[Node],
        conditional: tuple[_Conditional, ...],
    ) -> None:
        self._shapes = shapes
        self._further = further
        self._conditional = conditional
        self._next_questions: dict[_Answers, _Question] = {}
        self._outcomes: dict[_Answers, Shape] = {}
        self.declared = declared
        nodes = dict.fromkeys([node for entry in declared for node in entry.unconditional])
        certain = [node for entry in declared if entry not in further for node in entry.unconditional]
        self.base = shapes.shape(nodes, nodes.keys() - certain if further else ())  # what holds whatever the value is
        self.optional = [
            *(branch for node in nodes if node.has_branches for branch in node.branches()),
            *(candidate.node for candidate in conditional),
        ]

    @cached_property
    def possible(self) -> tuple[Node, ...]:
        return tuple(dict.fromkeys([*self.base.nodes, *(node for other in self.optional for node in other.possible)]))

    def shape_of(self, value: Json) -> "Shape":
        if not self.optional:
            return self.base
        # Most values take a way that an earlier one took. Asking only its questions saves a fifth of a real check.
        answers: _Answers = ()
        while question := self._next_questions.get(answers):
            answers += (question(value),)
        return self._outcomes.get(answers) or self._walk(value)

    def _walk(self, value: Json) -> "Shape":
        walk = _BranchWalk(self._shapes, value, self._next_questions)
        for node in self.declared:
            walk.enter(node, is_further=node in self._further)
        for candidate in self._conditional:
            if walk.ask(candidate.applies_to):
                walk.enter(candidate.node, is_further=False)
        shape = self._outcomes[walk.answers] = self._shapes.shape(walk.nodes, walk.further, walk.undecided)
        return shape


class _BranchWalk:
    """Follows the branches that one value takes. It looks at the value only through `ask`."""

    def __init__(self, shapes: Shapes, value: Json, questions: dict[_Answers, _Question]) -> None:
        self._shapes = shapes
        self._value = value
        self._questions = questions
        self.answers: _Answers = ()
        self.nodes: dict[Node, None] = {}
        self.further: set[Node] = set()
        self.undecided: list[Union] = []

    def ask(self, question: Callable[[Json], Answer]) -> Answer:
        answer = question(self._value)
        self._questions[self.answers] = question
        self.answers += (answer,)
        return answer

    def enter(self, entry: Node, is_further: bool) -> None:
        fresh = [node for node in entry.unconditional if node not in self.nodes]
        self.nodes.update(dict.fromkeys(fresh))
        if is_further:
            self.further.update(fresh)
        elif self.further:
            self.further.difference_update(entry.unconditional)
        for node in fresh:
            if node.has_branches:
                self._take_branches(node, is_further)

    def _take_branches(self, node: Node, is_further: bool) -> None:
        for union in map(self._shapes.union, node.alternatives):
            taken = self.ask(union.taken_by)
            if not taken:
                self.undecided.append(union)
                continue
            self.enter(taken[0], is_further)
            for branch in taken[1:]:
                self.enter(branch, is_further=True)
        if node.condition and (outcome := node.then if self.ask(node.condition.accepts) else node.otherwise):
            self.enter(outcome, is_further)
        for key, dependent in node.dependents.items():
            if self.ask(partial(_has_key, key)):
                self.enter(dependent, is_further)


def _has_key(key: str, value: Json) -> bool:
    return isinstance(value, dict) and key in value


class Shape:
    def __init__(
        self, shapes: Shapes, nodes: tuple[Node, ...], further: frozenset[Node], undecided: tuple[Union, ...]
    ) -> None:
        self.shapes = shapes
        self.nodes = nodes  # the nearest first
        self.further = further  # those that apply only through a further valid branch of an `anyOf`
        self.undecided = undecided  # the unions in which no branch could be chosen
        self.keywords: dict[str, Json] = {}  # each with the value that the nearest node gives it
        for node in reversed(nodes):
            self.keywords |= node.keywords
        self._members: dict[Step | None, Slot] = {}
        self._keys_with: dict[str, list[str]] = {}
        self._first_choices: dict[str, list[Node]] = {}

    def accepts(self, value: Json) -> bool:
        return all(node.accepts(value) for node in self.nodes)

    def nodes_with(self, keyword: str) -> list[Node]:
        return [node for node in self.nodes if keyword in node.keywords] if keyword in self.keywords else []

    def first_choices(self, keyword: str) -> list[Node]:
        """For a keyword of which a value can satisfy only one, as with a type: a further branch gives way."""
        if keyword not in self._first_choices:
            nodes = self.nodes_with(keyword)
            self._first_choices[keyword] = [node for node in nodes if node not in self.further] or nodes[:1]
        return self._first_choices[keyword]

    @cached_property
    def declared_keys(self) -> dict[str, None]:
        return dict.fromkeys([key for node in self.nodes for key in node.properties])

    @cached_property
    def prefix_length(self) -> int:
        return max((len(node.prefix_items) for node in self.nodes), default=0)

    @cached_property
    def has_key_patterns(self) -> bool:
        return any(node.pattern_properties for node in self.nodes)

    def keys_with(self, keyword: str) -> list[str]:
        """The declared keys whose values may have this keyword."""
        if keyword not in self._keys_with:
            fields = (pair for node in self.nodes for pair in node.properties.items())
            keys = (key for key, field in fields if any(keyword in node.keywords for node in field.possible))
            self._keys_with[keyword] = list(dict.fromkeys(keys))
        return self._keys_with[keyword]

    @cached_property
    def key_slot(self) -> Slot:
        """For an object's keys themselves."""
        return self._slot_for({node: [node.property_names] for node in self.nodes if node.property_names})

    def member(self, step: Step) -> Slot:
        kind: Step | None = step
        if type(step) is int:
            if step > self.prefix_length:
                kind = self.prefix_length  # all later elements are alike
        elif step not in self.declared_keys:
            if self._tells_other_keys_apart:
                return self._slot_at(step)
            kind = None  # and so are all other keys
        if kind not in self._members:
            self._members[kind] = self._slot_at(step)
        return self._members[kind]

    def is_left_over(self, node: Node, step: Step) -> bool:
        """Whether nothing at or under this node describes a member, so that its `unevaluated...` schema does."""
        others = self._evaluating(node)
        if any(_rest_of(other, step) for other in others if other is not node):
            return False
        return not any(other.children_at(step) for other in others)

    def contains_under(self, node: Node) -> tuple[Node, ...]:
        return tuple(other.contains for other in self._evaluating(node) if other.contains)

    @cached_property
    def _tells_other_keys_apart(self) -> bool:
        return self.has_key_patterns or any(node.unevaluated_properties for node in self.nodes)

    def _evaluating(self, node: Node) -> list[Node]:
        """The standard counts all that applies in place, and also an `if` that holds."""
        applying = [other for other in node.possible if other in self.nodes]
        return applying + [
            test
            for other in applying
            if other.condition and (other.then in self.nodes if other.then else other.otherwise not in self.nodes)
            for test in other.condition.possible
        ]

    def _slot_at(self, step: Step) -> Slot:
        children = {node: node.children_at(step) for node in self.nodes}
        conditional = []
        for node in self.nodes:
            if isinstance(step, int) and node.contains:
                conditional.append(_Conditional(node.contains, tests=(node.contains,), if_accepted=True))
            if (rest := _rest_of(node, step)) and self.is_left_over(node, step):
                if isinstance(step, int) and (tests := self.contains_under(node)):
                    conditional.append(_Conditional(rest, tests=tests, if_accepted=False))
                else:
                    children[node] = [rest]
        return self._slot_for(children, conditional)

    def _slot_for(self, children: dict[Node, list[Node]], conditional: Iterable[_Conditional] = ()) -> Slot:
        declared = [child for some in children.values() for child in some]
        if not self.further:
            return self.shapes.slot(declared, conditional=conditional)
        certain = {child for node, some in children.items() if node not in self.further for child in some}
        return self.shapes.slot(declared, set(declared) - certain, conditional)


def _rest_of(node: Node, step: Step) -> Node | None:
    return node.unevaluated_items if isinstance(step, int) else node.unevaluated_properties
