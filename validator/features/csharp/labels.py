"""Finds the words for a type: what it could be called, and what the schema says about it."""

import os
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from validator.engine.data import naming
from validator.engine.files import globs
from validator.engine.model.values import from_pointer
from validator.engine.model.wording import show, singular
from validator.engine.schema.drafts import ALL_CONSTRAINTS
from validator.engine.schema.node import Node
from validator.features.csharp.formula import Formula, certain_nodes, formula_of
from validator.features.csharp.limits import ALL_KINDS, Kind, for_kinds, kinds_of
from validator.features.csharp.model import Label, Notes

_NAME_LIKE = re.compile(r"[\w-]+( [\w-]+){0,3}")  # a longer title is a heading, and would make a poor name


class TypeUse(NamedTuple):
    """Where a type is used, in words."""

    noun: str  # its key, or its file
    owner: str = ""  # the type that has the key
    wider: str = ""  # what tells that owner from others like it
    is_file: bool = False

    def label(self, given: str | None) -> Label:
        repeats_owner = self.noun.lower().startswith(singular(self.owner).lower())
        phrase = self.noun if repeats_owner else f"{self.owner} {self.noun}"
        if given:
            return Label((given, f"{given} data", phrase), is_given=True)
        return Label((phrase, f"{self.wider} {phrase}", f"{phrase} data"))

    def inside(self, given: str | None, key: str) -> "TypeUse":
        """For a key of the type that is here."""
        owner = given or (self.noun.removesuffix(" file") if self.is_file else self.noun)
        return TypeUse(noun=key, owner=owner, wider=self.owner)

    def as_kind(self, given: str | None, kind: Kind) -> "TypeUse":
        """For one of the JSON types that a value may have here."""
        return TypeUse(noun=f"{given} {kind}") if given else self._replace(noun=f"{self.noun} {kind}", is_file=False)

    def of_each(self) -> "TypeUse":
        """For the elements of the list or map that is here."""
        plural = self.noun.removesuffix(" file") if self.is_file else self.noun
        noun = singular(plural)
        return self._replace(noun=f"{noun} entry" if self.is_file and noun == plural else noun, is_file=False)


def phrase_for_files(pattern: str) -> str:
    """The plain words of a file's name or glob, without its suffix."""
    plain = " ".join(globs.split(pattern)[::2])
    return re.sub(r"\.\w*\s*$", "", plain).replace("/", " ").strip(" _-.")


def phrase_for_schema(node: Node) -> str:
    return re.sub(r"([._-]schema)?\.\w+$", "", os.path.basename(node.address.path))


def defining_node(nodes: Iterable[Node], place: TypeUse, covers: Callable[[Formula], bool]) -> Node | None:
    """The subschema that a type is named after and described by, among those that say all there is to it."""
    whole = [node for node in nodes if not _only_refers(node) and covers(formula_of(node))]
    return next((node for node in whole if given_name(node, place)), whole[0] if whole else None)


def only_for(kind: Kind, formula: Formula) -> list[Node]:
    """The nodes that may give their name to a type. One that allows further JSON types names them all together."""
    own_kinds = {node: kinds_of(formula_of(node)) for node in certain_nodes(formula)}
    return [node for node, kinds in own_kinds.items() if kinds == ALL_KINDS or kinds <= {kind, Kind.NULL}]


def given_name(node: Node | None, place: TypeUse) -> str | None:
    if node is None:
        return None
    if title := title_of([node]):
        return title
    steps = from_pointer(node.address.pointer)
    if steps[-2:-1] in (["$defs"], ["definitions"], ["schemas"]):
        return steps[-1]
    return None if steps or place.is_file else phrase_for_schema(node)


def title_of(nodes: Iterable[Node]) -> str:
    titles = (node.keywords.get("title", "") for node in nodes)
    return next(filter(_NAME_LIKE.fullmatch, titles), "")


def notes_on_type(node: Node | None) -> Notes:
    return Notes(description=_description([node] if node else []))


def notes_on_value(formula: Formula) -> Notes:
    nodes = [*certain_nodes(formula), *certain_nodes(for_kinds(formula, ALL_KINDS - {Kind.NULL}))]
    elements = [
        inner for node in nodes for child in (node.items, node.additional) if child for inner in child.unconditional
    ]
    return Notes(
        description=_description(nodes),
        unit=next((node.keywords["x-unit"] for node in (*nodes, *elements) if "x-unit" in node.keywords), ""),
        default=next((show(node.keywords["default"]) for node in nodes if "default" in node.keywords), ""),
        is_deprecated=any(node.keywords.get("deprecated") is True for node in nodes),
    )


def _description(nodes: list[Node]) -> str:
    descriptions = (node.keywords.get("description", "") for node in nodes)
    headings = (title for node in nodes if not _NAME_LIKE.fullmatch(title := node.keywords.get("title", "")))
    return next(filter(None, descriptions), "") or next(filter(None, headings), "")


def _only_refers(node: Node) -> bool:
    """Its title and description are about one use of a type, and not about the type."""
    return len(node.always) == 1 and ALL_CONSTRAINTS.intersection(node.keywords) <= {"$ref", "allOf", "type"}


def says_nothing_itself(node: Node) -> bool:
    """It is only words around a `$ref`, so a value has the same type with it and without it."""
    marks = {*ALL_CONSTRAINTS, *naming.KEYWORDS}
    return marks.intersection(node.keywords) <= {"$ref", "allOf"}
