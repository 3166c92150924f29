"""A value that knows where it came from, and what its schema says about it."""

from collections.abc import Iterator
from fractions import Fraction

from validator.formats.document import Document
from validator.model.findings import Location
from validator.model.values import Json, Step, Steps
from validator.model.wording import shorten, show
from validator.schema.node import Node


class Value:
    """Index it and loop over it like the JSON that it holds; `value` is the plain Python value."""

    __slots__ = ("_nodes", "_subject", "document", "is_key", "parent", "step", "value")

    def __init__(self, value: Json, document: Document, parent: "Value | None", step: Step, is_key: bool) -> None:
        self.value = value
        self.document = document
        self.parent = parent
        self.step = step  # the key or index in the parent
        self.is_key = is_key
        self._nodes: tuple[Node, ...] | None = None
        self._subject: str | None = None

    @classmethod
    def root(cls, document: Document, schema: Node | None) -> "Value":
        root = cls(document.data, document, None, "", False)
        root._nodes, root._subject = schema.applying_to(document.data) if schema else (), ""
        return root

    def __getitem__(self, step: Step) -> "Value":
        if isinstance(step, int) and step < 0:
            step = range(len(self.value))[step]
        return Value(self.value[step], self.document, self, step, False)

    def descend(self, steps: Steps) -> "Value":
        value = self
        for step in steps:
            value = value[step]
        return value

    def get(self, key: str) -> "Value | None":
        return self[key] if key in self.value else None

    def key(self, key: str) -> "Value":
        """The key itself, to point at in place of its value."""
        return Value(key, self.document, self, key, True)

    def __iter__(self) -> Iterator["Value"]:
        """An array's elements, or an object's keys."""
        if isinstance(self.value, dict):
            return map(self.key, self.value)
        return (Value(element, self.document, self, index, False) for index, element in enumerate(self.value))

    def items(self) -> Iterator[tuple[str, "Value"]]:
        return ((key, self[key]) for key in self.value)

    def __len__(self) -> int:
        return len(self.value)

    def __bool__(self) -> bool:
        return bool(self.value)

    def __contains__(self, item: Json) -> bool:
        return item in self.value

    def __eq__(self, other: object) -> bool:
        # A rule that forgot `.value` would otherwise never fire, and so pass bad data.
        raise TypeError("compare `.value`, not the Value itself")

    def __str__(self) -> str:
        return show(self.value, self.unit)

    @property
    def exact(self) -> Fraction:
        """The number as the decimal that was written, so that 0.1 + 0.2 is 0.3."""
        return Fraction(repr(self.value))

    @property
    def unit(self) -> str | None:
        unit: str | None = self.keyword("x-unit")
        return unit

    @property
    def file(self) -> str:
        return self.document.name

    @property
    def steps(self) -> Steps:
        return () if self.parent is None else (*self.parent.steps, self.step)

    @property
    def nodes(self) -> tuple[Node, ...]:
        """Every subschema that applies here."""
        if self._nodes is None:
            declared = self._declared()
            if len(declared) == 1:
                self._nodes = declared[0].applying_to(self.value)
            else:
                self._nodes = tuple([node for child in declared for node in child.applying_to(self.value)])
        return self._nodes

    def _declared(self) -> list[Node]:
        assert self.parent is not None
        outer = self.parent.nodes
        if self.is_key:
            return [node.property_names for node in outer if node.property_names]
        if declared := [child for node in outer for child in node.children_at(self.step)]:
            return declared
        rests = [
            node.unevaluated_items if isinstance(self.step, int) else node.unevaluated_properties for node in outer
        ]
        return [rest for rest in rests if rest]

    def keyword(self, name: str) -> Json:
        """The nearest schema's value for this keyword, or None."""
        for node in self.nodes:
            if name in node.keywords:
                return node.keywords[name]
        return None

    @property
    def naming_key(self) -> str | None:
        """The key that tells this record from its siblings: its id, or else its array's `x-unique` key."""
        if not isinstance(self.value, dict):
            return None
        keys = [key for node in self.nodes for key in node.id_keys]
        if self.parent is not None and isinstance(self.step, int):
            keys.append(self.parent.keyword("x-unique"))
        return next((key for key in keys if type(self.value.get(key)) in (str, int)), None)

    @property
    def subject(self) -> str:
        """A name for this place that survives reordering, such as `enemies[rusher].tier`."""
        if self._subject is None:
            assert self.parent is not None
            outer = self.parent.subject
            if isinstance(self.step, str):
                self._subject = f"{outer}.{shorten(self.step, 200)}" if outer else shorten(self.step, 200)
            elif (key := self.naming_key) is not None:
                self._subject = f"{outer}[{shorten(str(self.value[key]), 200)}]"
            elif type(self.value) in (str, int) and self.keyword("x-id"):
                self._subject = f"{outer}[{shorten(str(self.value), 200)}]"
            else:
                self._subject = f"{outer}[#{self.step}]"
        return self._subject

    def locate(self) -> Location:
        return self.document.locate_at(self.steps, self.subject, self.is_key)
