"""Refuses a schema that seems to check something and does not."""

from collections.abc import Callable, Iterator

import jsonschema_rs

from validator.contract.library import Library
from validator.contract.marks import CHECKED, OWN_KEYWORDS
from validator.model.errors import ContractError
from validator.model.values import Json, is_scalar
from validator.model.wording import code, listed
from validator.schema import drafts
from validator.schema.node import Node

_KNOWN = drafts.ALL_CONSTRAINTS | drafts.ANNOTATIONS | OWN_KEYWORDS
_SHORTHANDS = {"min": "minimum", "max": "maximum", "unique": "uniqueItems", "regex": "pattern", "unit": "x-unit"}
_NEEDS_COMPANY = {
    "then": ("if",),
    "else": ("if",),
    "if": ("then", "else"),
    "minContains": ("contains",),
    "maxContains": ("contains",),
    "x-ref-none": ("x-ref",),
}
_DESCRIBES = {
    **dict.fromkeys(
        ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"), frozenset(("number", "integer"))
    ),
    **dict.fromkeys(("minLength", "maxLength", "pattern"), frozenset(("string",))),
    **dict.fromkeys(("items", "prefixItems", "contains", "minItems", "maxItems"), frozenset(("array",))),
    **dict.fromkeys(
        ("properties", "patternProperties", "additionalProperties", "propertyNames", "required"), frozenset(("object",))
    ),
}
_BARE_REF = frozenset(("x-ref", "type", "title", "description"))
_NOTABLE = frozenset((*_NEEDS_COMPANY, *OWN_KEYWORDS, "format", "additionalItems"))


def _is_name(value: Json) -> bool:
    return isinstance(value, str) and value != ""


def _is_list_of(value: Json, is_element: Callable[[Json], bool], least: int = 1) -> bool:
    return isinstance(value, list) and len(value) >= least and all(map(is_element, value))


def _is_path_setting(value: Json) -> bool:
    return (
        isinstance(value, dict)
        and _is_name(value.get("root"))
        and isinstance(value.get("suffix", ""), str)
        and value.keys() <= {"root", "suffix"}
    )


# For each keyword: a test of its value, an example, and the types that it can describe.
_FORMS: dict[str, tuple[Callable[[Json], bool], str, tuple[str, ...]]] = {
    "x-id": (_is_name, '"items"', ("string", "integer", "number")),
    "x-ref": (lambda v: _is_name(v) or _is_list_of(v, _is_name), '"items" or a list', ("string", "integer", "number")),
    "x-ref-none": (lambda v: _is_list_of(v, is_scalar), "[0, -1]", ()),
    "x-unique": (_is_name, '"item"', ("array",)),
    "x-order": (lambda v: _is_list_of(v, lambda keys: _is_list_of(keys, _is_name, 2)), '[["min", "max"]]', ("object",)),
    "x-forbid-keys": (lambda v: _is_list_of(v, _is_name), '["stamina"]', ("object", "array")),
    "x-path": (_is_path_setting, '{"root": "../Art", "suffix": ".png"}', ("string",)),
    "x-unit": (_is_name, '"ms"', ()),
    "x-stored": (lambda v: isinstance(v, bool), "true", ()),
}


def check_keywords(library: Library) -> None:
    """Runs before `marks.spread`, which relies on the forms of our keywords."""
    for node in library.nodes.values():
        for keyword, problem in _problems(node) if isinstance(node.written, dict) else ():
            raise ContractError(library.where(node, keyword), problem)


def check_placement(library: Library) -> None:
    """Runs after `marks.spread`."""
    dynamic_anchors = [
        node.keywords.get("$dynamicAnchor", node.keywords.get("$recursiveAnchor"))
        for node in library.nodes.values()
        if "$dynamicAnchor" in node.keywords or "$recursiveAnchor" in node.keywords
    ]
    if len(set(dynamic_anchors)) < len(dynamic_anchors) and any(node.reach for node in library.nodes.values()):
        problem = "`x-` keywords and strict integers cannot follow a dynamic anchor that is redefined; use `$ref`"
        raise ContractError(library.folder, problem)
    for node in library.nodes.values():
        for keyword in _idle_keywords(node) if node.reach else ():
            if any(_written_below(child).intersection(CHECKED) for child in _children_under(node, keyword)):
                problem = (
                    f"{code(keyword)} does nothing on {listed(node.types, 'or')} values, nor do the keywords in it"
                )
                raise ContractError(library.where(node, keyword), problem)
        for union in node.unions:
            if sum(
                "x-ref" in branch.keywords and branch.keywords.keys() <= _BARE_REF for branch in union.branches
            ) > 1 and (len({branch.types for branch in union.branches}) < len(union.branches)):
                problem = 'only the first of these would count; to allow several tables, write `"x-ref": ["a", "b"]`'
                raise ContractError(library.where(node, union.keyword), problem)
        for test in (node.condition, node.negated):
            if test and (keywords := [keyword for keyword in CHECKED if keyword in _written_below(test)]):
                problem = f"{code(keywords[0])} does nothing under `if` or `not`; move it to `then` or to the field"
                raise ContractError(library.where(test), problem)


def idle_constraints(library: Library) -> Iterator[str]:
    """Published schemas have these, so they are listed as not checked and not refused."""
    for node in library.nodes.values():
        for keyword in _idle_keywords(node):
            yield f"{code(keyword)} at {library.where(node)} does nothing on {listed(node.types, 'or')} values"


def _idle_keywords(node: Node) -> list[str]:
    if "type" not in node.keywords:
        return []
    return [key for key in node.keywords if key in _DESCRIBES and _DESCRIBES[key].isdisjoint(node.types)]


def _children_under(node: Node, keyword: str) -> list[Node]:
    return [child for child in node.below() if f"{child.pointer}/".startswith(f"{node.pointer}/{keyword}/")]


def _written_below(node: Node) -> set[str]:
    """Leaves out what a `$ref` leads to: a shared definition may do its work elsewhere."""
    inline = [child for child in (*node.in_place(), *node.below()) if child.pointer.startswith(node.pointer + "/")]
    return set(node.keywords).union(*(_written_below(child) for child in inline if child.uri == node.uri))


def _problems(node: Node) -> Iterator[tuple[str, str]]:
    for keyword in node.written:
        if keyword not in _KNOWN:
            if meant := _meant_by(keyword):
                yield keyword, f"{code(keyword)} is no keyword and would check nothing; did you mean {code(meant)}?"
        elif keyword in drafts.ALL_CONSTRAINTS and keyword not in drafts.CONSTRAINTS[node.draft]:
            users = listed([draft for draft, known in drafts.CONSTRAINTS.items() if keyword in known], "or")
            yield keyword, f"draft {node.draft} ignores {code(keyword)}; it needs draft {users}"
        elif keyword not in node.keywords:
            yield keyword, f"draft {node.draft} ignores {code(keyword)} beside `$ref`; put both in an `allOf`"
        elif keyword in _NOTABLE and (problem := _misuse(node, keyword)):
            yield keyword, problem


def _meant_by(keyword: str) -> str | None:
    """Other tools' keywords are welcome; only what looks like a slip is refused."""
    from validator.model.similar import Names

    if keyword in _SHORTHANDS:
        return _SHORTHANDS[keyword]
    known = OWN_KEYWORDS if keyword.startswith("x-") else _KNOWN - {"id", "if"}
    meant = Names(known).closest(keyword)
    return next((name for name in meant if name not in drafts.ANNOTATIONS or keyword.lower() != "example"), None)


def _misuse(node: Node, keyword: str) -> str | None:
    value = node.keywords[keyword]
    company = _NEEDS_COMPANY.get(keyword, ())
    if company and not any(other in node.keywords for other in company):
        return f"{code(keyword)} does nothing without {listed([code(other) for other in company], 'or')} beside it"
    if keyword == "additionalItems" and not node.prefix_items:
        return "`additionalItems` does nothing unless `items` is a list"
    if keyword == "format":
        return _misspelt_format(value)
    if keyword not in _FORMS:
        return None
    is_right, example, types = _FORMS[keyword]
    if not is_right(value):
        return f"{code(keyword)} must look like {example}"
    for other in node.unconditional if types else ():
        if other.types and not set(types).intersection(other.types):
            remedy = "; put it on `items`" if "array" in other.types else ""
            return f"{code(keyword)} does nothing on {listed(other.types, 'or')} values{remedy}"
    if keyword in ("x-id", "x-ref") and "array" in node.types and not (node.items or node.prefix_items):
        return f"{code(keyword)} does nothing when the value is a list; put it on `items` too"
    if keyword == "x-unique" and node.items:
        if any(other.types and "object" not in other.types for other in node.items.unconditional):
            return "`x-unique` does nothing unless the elements are objects; use `uniqueItems`"
        return _unknown_key(node.items, [value])
    return _unknown_key(node, [key for keys in value for key in keys]) if keyword == "x-order" else None


def _unknown_key(record: Node, keys: list[str]) -> str | None:
    declared = {key for node in record.possible for key in node.properties}
    if not declared or declared.issuperset(keys):
        return None
    from validator.model.similar import hint

    key = next(key for key in keys if key not in declared)
    return f"{code(key)} is not among the object's `properties`{hint(key, declared)}"


def _misspelt_format(name: str) -> str | None:
    known = jsonschema_rs.known_formats(jsonschema_rs.Draft202012)
    if name in known:
        return None
    from validator.model.similar import hint

    suggestion = hint(name, known)
    return f"the format {code(name)} is unknown and would check nothing{suggestion}" if suggestion else None
