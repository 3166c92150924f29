"""The manual page of a field: what its schema says about it, and the rules that look at it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from validator.engine.contract.contract import Contract
from validator.engine.contract.file_kinds import FileKind
from validator.engine.contract.mentions import words_of
from validator.engine.data import naming
from validator.engine.keywords.stored import SAVES, STORED
from validator.engine.model.manual import FieldPage, ManualPage
from validator.engine.model.values import is_number
from validator.engine.model.wording import listed, show
from validator.engine.schema.node import Node
from validator.engine.schema.shape import Shape

_MOST_WORDS = 30
_BOUNDS = {"minimum": "at least", "exclusiveMinimum": "above", "maximum": "at most", "exclusiveMaximum": "below"}
# The rule that a keyword brings to a field, where that is not the last of its own checks.
_RULES_OF = {
    **dict.fromkeys(("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"), "out-of-range"),
    **dict.fromkeys(("enum", "const"), "not-allowed"),
    **dict.fromkeys(("pattern", "minLength", "maxLength"), "bad-format"),
    **dict.fromkeys(("minItems", "maxItems"), "bad-count"),
    "uniqueItems": "duplicate-item",
    "x-ref": "unknown-id",
    "x-stored": "stored-value-changed",
}


class _SchemaField(NamedTuple):
    kind: FileKind
    path: str  # such as `enemies[].attacks[].damage`
    keys: tuple[str, ...]
    node: Node
    is_required: bool


def facts_about(shape: Shape) -> dict[str, str]:
    """Each with its label."""
    options = next((node.allowed for node in shape.nodes if node.allowed), [])
    facts = {
        "Unit": shape.keywords.get("x-unit", ""),
        "Limits": listed(_bounds(shape)),
        "Usually": _usual(shape),
        "Allowed": listed([show(option) for option in options], "or"),
        "Seen so far": _words(shape),
        "Keys seen so far": _words(shape.key_slot.base),
        "Order": "no number is below the one before it" if shape.keywords.get("x-order") is True else "",
        "Equals": "its record's position in the list" if naming.INDEX in shape.keywords else "",
        "Saves": SAVES.get(shape.keywords.get(STORED, False), ""),
        "Defines an entry of": listed(naming.tables_defined(shape)),
    }
    return {label: text for label, text in facts.items() if text}


def is_an_amount(shape: Shape) -> bool:
    """Whether a number here is neither an id, a reference nor a position."""
    return not (naming.tables_defined(shape) or naming.tables_named(shape) or naming.INDEX in shape.keywords)


def _words(shape: Shape) -> str:
    words = listed([show(word) for word in naming.open_words(shape.nodes)], most=_MOST_WORDS)
    return f"{words}; a new one is allowed too" if words else ""


def _bounds(shape: Shape) -> list[str]:
    bounds = []
    for keyword, words in _BOUNDS.items():
        if is_number(limit := shape.keywords.get(keyword)):
            if shape.keywords.get(flag := "exclusive" + keyword.title()) is True:  # as draft 4 has it
                words = _BOUNDS[flag]
            bounds.append(f"{words} {show(limit, shape.keywords.get('x-unit'))}")
    return bounds


def _usual(shape: Shape) -> str:
    ends = shape.keywords.get("x-usual")
    return f"{show(ends[0])} to {show(ends[1], shape.keywords.get('x-unit'))}" if ends else ""


def field_names(contract: Contract) -> set[str]:
    return {field.keys[-1] for kind in contract.files for field in _fields_of(kind)}


def field_pages(contract: Contract, name: str, rules: dict[str, ManualPage]) -> list[FieldPage]:
    """`name` is a key, or the end of a subject, perhaps after its file: `enemies.json:enemies[rusher].maxHp`."""
    file, _, subject = name.rpartition(":")
    keys = tuple(re.sub(r"\[[^\]]*\]", "", subject).strip(".").split("."))
    kinds = [kind for kind in contract.files if not file or kind is contract.files.of(file)]
    return [
        _page(field, contract, rules)
        for kind in kinds
        for field in _fields_of(kind)
        if field.keys[-len(keys) :] == keys or field.keys[-1] == subject
    ]


def _fields_of(kind: FileKind) -> Iterator[_SchemaField]:
    """A definition that a schema uses in several places is listed at the first."""
    seen: set[Node] = set()
    pending: list[tuple[Node, str, tuple[str, ...]]] = [(kind.schema, "", ())]
    for holder, path, keys in pending:
        required = {key for node in holder.unconditional for key in node.keywords.get("required", ())}
        for node in [node for node in holder.possible if node not in seen]:
            seen.add(node)
            for key, child in node.properties.items():
                field = _SchemaField(
                    kind=kind,
                    path=f"{path}.{key}".removeprefix("."),
                    keys=(*keys, key),
                    node=child,
                    is_required=key in required,
                )
                pending.append((child, field.path, field.keys))
                if child.written is not False:
                    yield field
            named = set(node.properties.values())
            pending += [(child, f"{path}[]", keys) for child in node.below() if child not in named]


def _page(field: _SchemaField, contract: Contract, rules: dict[str, ManualPage]) -> FieldPage:
    shape = contract.schemas.shapes.slot([field.node]).base
    elements = shape.member(shape.prefix_length).base
    facts = {"Required": "yes" if field.is_required else "not always"} | facts_about(shape)
    facts |= {f"Of each entry, {label.lower()}": text for label, text in facts_about(elements).items()}
    if tables := naming.tables_named(shape) or naming.tables_named(elements):
        is_open = _may_be_outside(shape, contract) or _may_be_outside(elements, contract)
        facts["Names an entry of"] = " or ".join(tables) + (", or an id from outside the data" if is_open else "")
    if is_an_amount(shape) and any({"integer", "number"} & set(node.types) for node in shape.nodes):
        facts["Range"] = "rules may allow less; `gamedata show PLACE` finds it for one such number"
    names = [*_engine_rules(shape, contract), *_engine_rules(elements, contract), *_contract_rules(field, contract)]
    return FieldPage(
        file=field.kind.pattern,
        path=field.path,
        description=shape.keywords.get("description", ""),
        facts=facts,
        rules=[rules[name] for name in dict.fromkeys(names)],
    )


def _may_be_outside(shape: Shape, contract: Contract) -> bool:
    """Whether it is a reference that need not be to any listed id."""
    is_open = any(naming.OPEN in node.keywords for node in naming.naming_nodes(shape, naming.REFERENCE))
    return is_open or any(contract.tables[table].has_external_ids for table in naming.tables_named(shape))


def _engine_rules(shape: Shape, contract: Contract) -> Iterator[str]:
    for name, setting in shape.keywords.items():
        if name in _RULES_OF and setting is not False:
            yield _RULES_OF[name]
        elif name.startswith("x-") and name in contract.schemas.keywords:
            checks = contract.schemas.keywords[name].checks
            if checks:
                yield checks[-1].rule.name  # any earlier one is only about the value's type
    if _may_be_outside(shape, contract):
        yield "likely-typo"
    if any(contract.tables[table].is_saved for table in naming.tables_defined(shape)):
        yield "removed-id"


def _contract_rules(field: _SchemaField, contract: Contract) -> Iterator[str]:
    """Those that can see the file, and whose code names the key and either the file or one of its tables."""
    stages = {stage.name: stage for stage in contract.stages}
    sources = {field.kind.pattern, *field.kind.defines}
    for rule in contract.rules:
        words = words_of(rule.check)
        if stages[rule.stage].sees(field.kind.stage) and field.keys[-1] in words and not sources.isdisjoint(words):
            yield rule.name
