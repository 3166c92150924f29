"""The columns that a walk over the data finds, and the ids that they define or name."""

from typing import NamedTuple

from validator.engine.data import naming
from validator.engine.data.column import Column
from validator.engine.data.table_settings import as_id
from validator.engine.data.value import Value
from validator.engine.model.stages import Stage
from validator.engine.model.text import Span
from validator.engine.model.values import Id
from validator.engine.schema.node import Node
from validator.engine.schema.shape import Shape


class FileGroup(NamedTuple):
    """Files that share a schema, and are walked together."""

    rank: int  # of their name or glob, in the contract's order
    pattern: str
    stage: Stage
    scope: str  # the file, if it is walked alone because it has a local table


class Site(NamedTuple):
    group: FileGroup
    shape: Shape
    column: Column


class IdColumn(NamedTuple):
    group: FileGroup
    column: Column
    ids: list[Id]  # one for each value


class References(NamedTuple):
    """A column of references that may all name the same tables."""

    tables: list[str]
    column: Column
    ids: list[Id]  # one for each value
    no_targets: set[Id]
    node: Node | None = None  # none for references to parents, which no keyword marks
    parts: list[Span] | None = None  # where in each text the id stands; a text is there once for each of its ids
    children: list[Id] | None = None  # for references to parents: the id of the entry that each is in

    @property
    def are_parents(self) -> bool:
        return self.children is not None

    @property
    def are_spelt_as_text(self) -> bool:
        """Whether a number would be written as "7" here."""
        return self.column.holds_keys or self.parts is not None


class Use(NamedTuple):
    """One reference."""

    id: Id  # as it is written
    at: Value
    part: Span | None = None  # where it stands, if it is inside a text


class Link(NamedTuple):
    """A column of references, with the files that it is in."""

    group: FileGroup
    references: References

    def use(self, position: int) -> Use:
        ids, parts = self.references.ids, self.references.parts
        return Use(id=ids[position], at=self.references.column.at(position), part=parts[position] if parts else None)


def ids_in(node: Node, column: Column) -> tuple[Column, list[Id]]:
    """Leaves out what cannot be an id: `null`, and values of the wrong type."""
    if not column.holds_keys:
        column = column.only(*(type(sample) for sample in ("", 0, 0.0) if node.fits_type(sample)))
    if float in column.types:
        column = column.where([type(value) is not float or value.is_integer() for value in column.values])
    if column.holds_keys or float in column.types:
        return column, [as_id(value, column.holds_keys) for value in column.values]
    return column, column.values


def references_in(node: Node, column: Column) -> References:
    parts = None
    if naming.REFERENCE_PATTERN in node.keywords:
        column, parts = _matches(node.keywords[naming.REFERENCE_PATTERN], column.only(str))
        ids = [as_id(text[start:end], is_key=True) for text, (start, end) in zip(column.values, parts, strict=True)]
    else:
        column, ids = ids_in(node, column)
    no_targets = {value for value in naming.no_target_values(node) if not isinstance(value, bool)}
    if column.holds_keys or parts is not None:
        no_targets |= {as_id(value, is_key=True) for value in no_targets if isinstance(value, str)}
    if no_targets:
        kept = [index for index, id in enumerate(ids) if id not in no_targets]
        column, ids, parts = column.pick(kept), [ids[at] for at in kept], parts and [parts[at] for at in kept]
    tables = naming.tables_named_by(node)
    return References(tables=tables, column=column, ids=ids, no_targets=no_targets, node=node, parts=parts)


def _matches(pattern: str, texts: Column) -> tuple[Column, list[Span]]:
    from validator.engine.schema.id_patterns import IdPattern  # noqa: PLC0415  10 ms, and few contracts need it

    spans_in = IdPattern(pattern).spans_in
    spans = {text: spans_in(text) for text in dict.fromkeys(texts.values)}
    found = [(at, span) for at, text in enumerate(texts.values) for span in spans[text]]
    values = [texts.values[at] for at, _ in found]
    return Column(values, lambda index: texts.at(found[index][0]), texts.holds_keys), [span for _, span in found]
