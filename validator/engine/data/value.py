"""A value that knows its place, what its schema says about it, and which file wrote it."""

from collections.abc import Iterator
from fractions import Fraction

from validator.engine.data import naming
from validator.engine.data.document import Document, Unfinished
from validator.engine.model.edits import Edit, RenameKey, SetValue
from validator.engine.model.findings import Fix, Location
from validator.engine.model.subjects import EntryKey, Subject
from validator.engine.model.text import Span
from validator.engine.model.values import Id, Json, Step, Steps
from validator.engine.model.wording import show
from validator.engine.schema.shape import Shape, Slot


class Value:
    """Index it and loop over it like the JSON that it holds; `value` is the plain Python value."""

    __slots__ = ("_shape", "_subject", "document", "is_key", "parent", "step", "value")

    def __init__(
        self, value: Json, document: Document, parent: "Value | None", step: Step, is_key: bool = False
    ) -> None:
        self.value = value
        self.document = document
        self.parent = parent
        self.step = step  # the key or index in the parent
        self.is_key = is_key
        self._shape: Shape | None = None
        self._subject: Subject | None = None

    @classmethod
    def root(cls, document: Document) -> "Value":
        return cls(document.data, document, None, "")

    def __getitem__(self, step: Step) -> "Value":
        if type(step) is int and step < 0:
            step = range(len(self.value))[step]
        return Value(self.value[step], self.document, self, step)

    def descend(self, steps: Steps) -> "Value":
        value = self
        for step in steps:
            value = value[step]
        return value

    def get(self, key: str) -> "Value | None":
        return self[key] if key in self.value else None

    def key(self, key: str) -> "Value":
        """The key itself, to point at in place of its value."""
        return Value(key, self.document, self, key, is_key=True)

    def __iter__(self) -> Iterator["Value"]:
        """An array's elements, or an object's keys."""
        if isinstance(self.value, dict):
            return map(self.key, self.value)
        return (Value(element, self.document, self, index) for index, element in enumerate(self.value))

    def items(self) -> Iterator[tuple[str, "Value"]]:
        return ((key, self[key]) for key in self.value)

    def members(self) -> Iterator["Value"]:
        """An array's elements, or an object's values; of anything else, none."""
        if isinstance(self.value, dict):
            return map(self.__getitem__, self.value)
        return iter(self) if isinstance(self.value, list) else iter(())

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
        return self.shape.keywords.get("x-unit")

    @property
    def file(self) -> str:
        return self.document.name

    @property
    def steps(self) -> Steps:
        return () if self.parent is None else (*self.parent.steps, self.step)

    @property
    def slot(self) -> Slot:
        if self.parent is None:
            return self.document.slot
        return self.parent.shape.key_slot if self.is_key else self.parent.shape.member(self.step)

    @property
    def shape(self) -> Shape:
        if self._shape is None:
            self._shape = self.slot.shape_of(self.value)
        return self._shape

    def keyword(self, name: str) -> Json:
        """The nearest schema's value for this keyword, or None."""
        return self.shape.keywords.get(name)

    @property
    def own_ids(self) -> list[naming.OwnId]:
        outer = None if self.parent is None else self.parent.shape
        return naming.own_ids(self.value, self.shape, self.step, outer, self.document)

    @property
    def entry_key(self) -> EntryKey | None:
        outer = None if self.parent is None else self.parent.shape
        return naming.entry_key(self.value, self.shape, self.step, outer, self.document)

    @property
    def naming_key(self) -> str | None:
        """Of an element: the key that tells it from the others in its list."""
        if self.parent is None or not isinstance(self.step, int):
            return None
        return naming.naming_key(self.value, self.shape, self.parent.shape)

    @property
    def subject(self) -> Subject:
        if self._subject is None:
            self._subject = self._find_subject()
        return self._subject

    def _find_subject(self) -> Subject:
        value, parent, step = self.value, self.parent, self.step
        if parent is None:
            return Subject(entry=self.entry_key)
        outer = parent.shape
        if type(value) is not dict and naming.is_plain_field(outer, step):
            return Subject(parent.subject, "key", step)  # most places are, and need no shape of their own
        if self.is_key and step in parent.value:
            return parent[step].subject
        shape = self.shape
        entry = naming.entry_key(value, shape, step, outer, self.document)
        if type(step) is str:
            return Subject(parent.subject, "key", step, entry)
        if (key := naming.naming_key(value, shape, outer)) is not None:
            return Subject(parent.subject, "name", value[key], entry)
        if entry:
            return Subject(parent.subject, "name", value if type(value) in (str, int) else entry.id, entry)
        return Subject(parent.subject, "position", step)

    @property
    def origin(self) -> "Value":
        """This value in the file that wrote it."""
        if not self.document.is_composed:
            return self
        document, steps, _ = self.document.origin_of(self.steps)
        root = Value.root(document)
        is_its_key = self.is_key and steps[-1:] == (self.step,)
        return root.descend(steps[:-1]).key(str(self.step)) if is_its_key else root.descend(steps)

    @property
    def is_written(self) -> bool:
        """Whether its origin holds just this value, which one that a `@combine` worked out is not."""
        return self.document.origin_of(self.steps).is_exact and (not self.is_key or self.origin.is_key)

    def locate(self, part: Span | None = None) -> Location:
        """`part` is a stretch of a text, to mark in place of the whole."""
        origin = self.origin
        steps, source = origin.steps, origin.document.source
        span = source.layout.span(steps, origin.is_key) if source.has_data else None
        if span and part:
            span = source.text.narrowed(span, self.value, part)
        return source.locate_span(span, steps, origin.subject, origin.document.layer)

    def replaced_by(self, new: Json) -> Edit:
        """The edit of the file that wrote it which puts this in its place."""
        steps = self.origin.steps
        return RenameKey(steps, str(new)) if self.is_key else SetValue(steps, new)

    def fixes_to(self, new: Json, is_safe: bool) -> tuple[Fix, ...]:
        return (Fix(self.replaced_by(new), is_safe),) if self.is_written else ()

    @property
    def unfinished(self) -> Unfinished | None:
        """Why this need not be whole: it is an unfinished entry, or an object that merges as a part of one."""
        places = self.document.unfinished_at
        value: Value | None = self if places else None
        while value is not None:
            if value.steps in places:
                return places[value.steps]
            value = value.parent if isinstance(value.step, str) else None
        return None


class ImpliedId(Value):
    """An id that is written nowhere, such as a path or a default. It stands where its record does."""

    __slots__ = ("record",)

    def __init__(self, id: Id, record: Value) -> None:
        super().__init__(id, record.document, record.parent, record.step)
        self.record = record
        self._shape = record.shape.shapes.slot([]).base

    @property
    def subject(self) -> Subject:
        return self.record.subject

    @property
    def origin(self) -> Value:
        return self.record.origin

    @property
    def is_written(self) -> bool:
        return False
