"""Shares the fields of a union's variants out between one base record and a record for each variant."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import NamedTuple

from validator.engine.model.values import Step
from validator.engine.schema.node import Node
from validator.features.csharp.formula import Formula, certain_nodes
from validator.features.csharp.labels import TypeUse, defining_node, given_name, notes_on_type
from validator.features.csharp.members import declared_keys
from validator.features.csharp.model import (
    Label,
    ListOf,
    MapOf,
    Nullable,
    RecordField,
    RecordType,
    Scalar,
    Selector,
    Type,
)
from validator.features.csharp.variants import Variant

_MOST_ALIKE = 8  # more tags than this with the same fields share one record, since each would add nothing


class Body(NamedTuple):
    """All that one variant holds."""

    variant: Variant
    fields: dict[Step, RecordField]
    rest: MapOf | ListOf | None


def divide(record: RecordType, formula: Formula, bodies: list[Body], field_of: Callable[[str], RecordField]) -> None:
    """Fills in the record. `field_of` types a key for all the variants at once."""
    selector = bodies[0].variant.selector
    tag = selector.key if selector and selector.values else None
    for key in [key for key in declared_keys(formula) if key == tag or key in bodies[0].fields]:
        fields = [body.fields[key] for body in bodies if key in body.fields]
        if key == tag:
            record.fields.append(field_of(key))
        elif len(fields) == len(bodies) and len(set(map(_meaning, fields))) == 1:
            is_uniform = len({(field.type, field.notes) for field in fields}) == 1
            shared = fields[0] if is_uniform else field_of(key)
            if _widened(shared.type) == _widened(fields[0].type):
                record.fields.append(replace(shared, is_required=all(field.is_required for field in fields)))
    shared_nodes = set(certain_nodes(formula))
    variants = [variant for body in bodies for variant in _records_for(body, record, shared_nodes)]
    differ = any(variant.fields or variant.rest != variants[0].rest for variant in variants)
    if differ or (tag is not None and any(set(variant.also_required) - {tag} for variant in variants)):
        record.variants = variants
    else:
        record.rest = variants[0].rest  # the branches only set limits, which are for the validator


def phrase_for(selector: Selector | None) -> str:
    if selector is None or len(selector.values) > _MOST_ALIKE:
        return "other"
    if not selector.values:
        return selector.key
    tag = selector.values[0]
    if isinstance(tag, bool):
        return selector.key if tag else f"not {selector.key}"
    return tag if isinstance(tag, str) else f"{selector.key} {str(tag).replace('-', 'minus ')}"


def _records_for(body: Body, base: RecordType, shared_nodes: set[Node]) -> list[RecordType]:
    inherited = {field.key: field for field in base.fields}
    own = [field for key, field in body.fields.items() if key not in inherited]
    needed = [key for key, field in body.fields.items() if field.is_required and key in inherited]
    keys = {field.key for field in own}
    branch_nodes = [node for node in certain_nodes(body.variant.formula) if node not in shared_nodes]
    nowhere = TypeUse(noun="")
    source = defining_node(branch_nodes, nowhere, lambda branch: keys.issubset(declared_keys(branch)))
    given = given_name(source, nowhere)
    selectors = [selector := body.variant.selector]
    if selector and not given and 1 < len(selector.values) <= _MOST_ALIKE:
        selectors = [Selector(selector.key, (tag,)) for tag in selector.values]
    return [
        RecordType(
            label=_label(given, phrase_for(selector), base.label),
            notes=notes_on_type(source),
            fields=own,
            rest=body.rest,
            base=base,
            selector=selector,
            also_required=tuple(key for key in needed if not inherited[key].is_required),
        )
        for selector in selectors
    ]


def _label(given: str | None, word: str, base: Label) -> Label:
    phrases = tuple(f"{word} {phrase}" for phrase in base.phrases)
    return Label((given, *phrases), is_given=True) if given else Label(phrases)


def _meaning(field: RecordField) -> Hashable:
    """A field is in the base only if this is the same in every variant."""
    return _widened(field.type), field.default_id, field.notes.unit


def _widened(type: Type) -> Type:
    """A tighter limit in one variant is no reason for a field to leave the base."""
    if isinstance(type, Nullable):
        return Nullable(_widened(type.inner))
    return Scalar.INT64 if type is Scalar.INT32 else type
