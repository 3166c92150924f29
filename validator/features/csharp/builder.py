"""Gives each formula its type."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import replace

from validator.engine.keywords.sized_numbers import INTEGER_RANGES
from validator.engine.model.values import Step
from validator.engine.model.wording import code, listed, singular
from validator.engine.schema.node import Node
from validator.features.csharp import labels, limits, members
from validator.features.csharp.formula import ANYTHING, Formula, any_of, certain_nodes, nodes_in, without
from validator.features.csharp.labels import TypeUse
from validator.features.csharp.limits import ALL_KINDS, Kind, Kinds, for_kinds, integer_range, kinds_of, values_of
from validator.features.csharp.links import Linker, is_surely_a_name, tables_defined_by
from validator.features.csharp.model import (
    Either,
    Enumeration,
    ListOf,
    MapOf,
    Nullable,
    RecordField,
    RecordType,
    ReferenceType,
    Remarks,
    Scalar,
    Type,
    Untyped,
)
from validator.features.csharp.registry import Registry
from validator.features.csharp.subtypes import Body, divide, phrase_for
from validator.features.csharp.variants import Variant, variants_of

_NUMBERS = frozenset((Kind.INTEGER, Kind.FRACTION))
_NAMES = frozenset((Kind.STRING, *_NUMBERS))  # what an id may be
_CONTAINERS = frozenset((Kind.ARRAY, Kind.OBJECT))
_TUPLE_KEYWORDS = limits.ARRAY_KEYWORDS | {"minItems", "maxItems"}

# Where the check lets through more than the C# type holds.
_NO_TYPE = (
    "a schema with no `type` is read as the one shown; add the `type`, so that no other value passes the check and "
    "then fails to load"
)
_NO_LIMIT = (
    'an integer with no limit is a `long`; add `"format": "int64"` or a smaller one, so that no larger value passes '
    "the check and then throws when the game reads it"
)
_NUMBER_AS_ID = (
    "an id or a reference that may be any number is read as an integer; make its `type` `integer`, so that no "
    "fraction passes the check and then fails to load"
)
_OVERLAPPING = (
    "these branches are told apart by their keys; give each a key with a `const`, or let it forbid the keys of the "
    "others, so that no object with the keys of two passes the check and then fails to load"
)


class TypeBuilder:
    def __init__(self, links: Linker) -> None:
        self._links = links
        self._registry = Registry(self._untyped)
        self._enumerations: dict[Hashable, Enumeration] = {}  # by where they come from
        self.remarks: Remarks = defaultdict(list)

    def type_of(self, formula: Formula, place: TypeUse) -> Type:
        is_stated = kinds_of(formula) != ALL_KINDS
        of_node = limits.stated_kinds if is_stated else limits.implied_kinds
        kinds = kinds_of(formula, of_node)
        present = kinds - {Kind.NULL}
        if not is_stated and (kinds == ALL_KINDS or not present):
            return self._untyped(formula, "the schema allows a value of any type")
        if not present:
            return Untyped("it can only be `null`" if kinds else "no value is valid here", _where(formula))
        if not is_stated and present & _CONTAINERS:
            read_as = listed([code(kind) for kind in Kind if kind in present], "or")
            self.remarks[_NO_TYPE].append(f"{_where(formula)}: {read_as}")
        formula = for_kinds(formula, present, of_node)
        type = self._of_kinds(formula, present, of_node, place)
        if present & _NAMES:
            type = self._links.identifier(for_kinds(formula, present & _NAMES, of_node), type)
        return Nullable(type) if Kind.NULL in kinds else type

    def _of_kinds(self, formula: Formula, kinds: Kinds, of_node: Callable[[Node], Kinds], place: TypeUse) -> Type:
        # Where a fraction is allowed, its type holds the integers too.
        choices = [kind for kind in Kind if kind in kinds and not (kind is Kind.INTEGER and Kind.FRACTION in kinds)]
        if len(choices) == 1:
            return self._of_kind(formula, choices[0], place)
        is_name = kinds == {Kind.STRING, Kind.INTEGER} and is_surely_a_name(formula)
        if is_name and (reference := self._links.reference(formula, Scalar.TEXT, takes_integers=True)):
            return reference
        source = labels.defining_node(
            certain_nodes(formula), place, lambda own: kinds_of(own, of_node) - {Kind.NULL} == kinds
        )
        given = labels.given_name(source, place)

        def fill(either: Either) -> Hashable:
            for kind in choices:
                option = for_kinds(formula, _NUMBERS if kind is Kind.FRACTION else frozenset([kind]), of_node)
                either.options[kind] = self._of_kind(option, kind, place.as_kind(given, kind))
            return source or formula, tuple(either.options.items())

        signature = without(formula, labels.says_nothing_itself, ANYTHING)
        either = Either(place.label(given), labels.notes_on_type(source))
        return self._registry.composite(either, formula, (signature, kinds), fill)

    def _of_kind(self, formula: Formula, kind: Kind, place: TypeUse) -> Type:
        match kind:
            case Kind.BOOLEAN:
                return Scalar.BOOLEAN
            case Kind.STRING:
                return self._text(formula, place)
            case Kind.FRACTION if not is_surely_a_name(formula):
                return Scalar.NUMBER
            case Kind.ARRAY if members.prefix_length(formula):
                return self._tuple(formula, place)
            case Kind.ARRAY:
                element = members.element(formula, 0)
                return self._registry.container(formula, lambda: ListOf(self.type_of(element, place.of_each())))
            case Kind.OBJECT if _is_map(formula):
                return self._registry.container(formula, lambda: self._map(formula, place))
            case Kind.OBJECT:
                return self._record(formula, place)
        if (integer := _integer_type(formula)) is None:
            return self._untyped(formula, "its limits go beyond 64 bits")
        if kind is Kind.FRACTION:
            self.remarks[_NUMBER_AS_ID].append(_where(formula))
        if integer is Scalar.INT64 and not integer_range(formula).is_within(INTEGER_RANGES["int64"]):
            self.remarks[_NO_LIMIT].append(_where(formula))
        return self._links.reference(formula, integer) or integer

    def _text(self, formula: Formula, place: TypeUse) -> Type:
        if reference := self._links.reference(formula, Scalar.TEXT):
            return reference
        return Scalar.TEXT if tables_defined_by(formula) else self._enumeration(formula, place) or Scalar.TEXT

    def _enumeration(self, formula: Formula, place: TypeUse) -> Enumeration | None:
        """A value that may be only some of an `enum` has the type of the whole."""
        lists = [node for node in certain_nodes(formula) if "enum" in node.keywords]
        source = max(lists, key=lambda node: len(node.keywords["enum"]), default=None)
        origin: Hashable = source
        if source:
            formula = source
        elif len(texts := _texts_of(formula)) > 1:  # a lone `const` is no choice
            source = labels.defining_node(
                labels.only_for(Kind.STRING, formula), place, lambda own: bool(values_of(own))
            )
            origin = (source or formula, tuple(texts))
        if origin and origin not in self._enumerations and (texts := _texts_of(formula)):
            constants = [node for node in nodes_in(formula) if isinstance(node.keywords.get("const"), str)]
            describing = {node.keywords["const"]: node for node in constants}
            self._enumerations[origin] = Enumeration(
                label=place.label(labels.given_name(source, place)),
                notes=labels.notes_on_type(source),
                values={text: labels.notes_on_type(describing.get(text)) for text in texts},
            )
        return self._enumerations.get(origin)

    def _tuple(self, formula: Formula, place: TypeUse) -> Type:
        length = members.prefix_length(formula)
        candidates = labels.only_for(Kind.ARRAY, formula)
        source = labels.defining_node(candidates, place, lambda own: members.prefix_length(own) == length)
        given = labels.given_name(source, place)

        def fill(record: RecordType) -> Hashable:
            for index in range(length + 1):
                if not kinds_of(element := members.element(formula, index)):
                    break
                if index < length:
                    at = place.inside(given, f"item {index + 1}")
                    record.fields.append(self._field(index, element, index < limits.least_length(formula), at))
                else:
                    record.rest = ListOf(self.type_of(element, place.inside(given, "item")))
            return source or formula, tuple(record.fields), record.rest

        signature = without(formula, lambda node: _TUPLE_KEYWORDS.isdisjoint(node.keywords), ANYTHING)
        record = RecordType(place.label(given), labels.notes_on_type(source), is_tuple=True)
        return self._registry.composite(record, formula, (signature, Kind.ARRAY), fill)

    def _record(self, formula: Formula, place: TypeUse) -> Type:
        keys = members.declared_keys(formula)
        candidates = labels.only_for(Kind.OBJECT, formula)
        source = labels.defining_node(candidates, place, lambda own: set(members.declared_keys(own)).issuperset(keys))
        given = labels.given_name(source, place) or _entry_name(formula, keys)
        inside = place.inside(given, "")

        def fill(record: RecordType) -> Hashable:
            if variants := variants_of(formula):
                bodies = [
                    self._body(variant, inside._replace(wider=phrase_for(variant.selector))) for variant in variants
                ]
                divide(record, formula, bodies, lambda key: self._shared_field(key, variants, inside))
                if record.variants and variants[0].may_overlap:
                    self.remarks[_OVERLAPPING].append(_where(formula))
            else:
                body = self._body(Variant(None, formula), inside)
                record.fields, record.rest = list(body.fields.values()), body.rest
            parts = [record, *record.variants]
            return source or formula, tuple((frozenset(p.fields), p.rest, p.selector, p.also_required) for p in parts)

        signature = without(formula, lambda node: limits.OBJECT_KEYWORDS.isdisjoint(node.keywords), ANYTHING)
        record = RecordType(place.label(given), labels.notes_on_type(source))
        return self._registry.composite(record, formula, signature, fill)

    def _body(self, variant: Variant, inside: TypeUse) -> Body:
        formula, required = variant.formula, limits.required_keys(variant.formula)
        declared = members.members_of(formula, members.declared_keys(formula))
        fields: dict[Step, RecordField] = {
            key: self._field(key, value, key in required, inside._replace(noun=key))
            for key, value in declared.items()
            if kinds_of(value)
        }
        self._links.check_defaults(fields.values(), _where(formula))
        if fields:  # ids as keys are read only from a map
            self._links.hide(members.key_names(formula))
        rest = None
        if kinds_of(others := members.other_members(formula)):
            rest = MapOf(
                key=self._key(formula, inside._replace(noun="other")),
                value=self.type_of(others, inside._replace(noun="other")),
                patterns=members.key_patterns(formula),
                forbidden=tuple(key for key in declared if key not in fields),
            )
        return Body(variant=variant, fields=fields, rest=rest)

    def _shared_field(self, key: str, variants: list[Variant], inside: TypeUse) -> RecordField:
        values = any_of(members.member(variant.formula, key) for variant in variants)
        is_required = all(key in limits.required_keys(variant.formula) for variant in variants)
        return self._field(key, values, is_required, inside._replace(noun=key))

    def _field(self, key: Step, formula: Formula, is_required: bool, place: TypeUse) -> RecordField:
        return RecordField(
            key=key,
            type=self.type_of(formula, place),
            is_required=is_required,
            default_id=None if is_required or isinstance(key, int) else self._links.default_id(formula),
            formula=formula,
            notes=labels.notes_on_value(formula),
        )

    def _map(self, formula: Formula, place: TypeUse) -> MapOf:
        """Its declared keys, if it has any, are entries like the others."""
        declared = members.members_of(formula, members.declared_keys(formula))
        values = any_of([members.other_members(formula), *declared.values()])
        tables = tables_defined_by(members.key_names(formula))
        return MapOf(
            key=self._key(formula, place),
            value=self.type_of(values, TypeUse(singular(tables[0])) if tables else place.of_each()),
            patterns=() if declared else members.key_patterns(formula),
            required=tuple(sorted(limits.required_keys(formula))),
            forbidden=tuple(key for key, value in declared.items() if not kinds_of(value)),
        )

    def _key(self, formula: Formula, place: TypeUse) -> Type:
        names = for_kinds(members.key_names(formula), frozenset([Kind.STRING]))
        type = self._text(names, place._replace(noun=f"{place.noun} key", is_file=False))
        if isinstance(type, ReferenceType):  # the key "0" is the id 0
            type = replace(type, no_targets=tuple(map(str, type.no_targets)))
        return self._links.identifier(names, type)

    def _untyped(self, formula: Formula, reason: str) -> Untyped:
        self._links.hide(formula)
        return Untyped(reason, _where(formula))


def _is_map(formula: Formula) -> bool:
    if tables_defined_by(members.key_names(formula)):
        return True
    return not members.declared_keys(formula) and bool(kinds_of(members.other_members(formula)))


def _entry_name(formula: Formula, keys: list[str]) -> str | None:
    """A record with an id is called after its table. Of several ids, one that is text is the better name."""
    ids = sorted(members.members_of(formula, keys).values(), key=lambda id: Kind.STRING not in kinds_of(id))
    return next((singular(table) for id in ids for table in tables_defined_by(id)), None)


def _where(formula: Formula) -> str:
    return next((node.address.where() for node in nodes_in(formula)), "")


def _integer_type(formula: Formula) -> Scalar | None:
    """None where the schema asks for more than 64 bits."""
    possible, (lowest, highest) = integer_range(formula), INTEGER_RANGES["int64"]
    if possible.is_within(INTEGER_RANGES["int32"]):
        return Scalar.INT32
    stated = [end for node in nodes_in(formula) for end in integer_range(node) if abs(end) != math.inf]
    if possible.is_within((lowest, highest)) or all(lowest <= end <= highest for end in stated):
        return Scalar.INT64
    return Scalar.UINT64 if possible.is_within(INTEGER_RANGES["uint64"]) else None


def _texts_of(formula: Formula) -> list[str]:
    return [value for value in values_of(formula) or () if isinstance(value, str)]
