"""Loads a contract's schemas, and refuses one that seems to check something and does not."""

from collections.abc import Iterable, Iterator
from functools import cache, partial

import jsonschema_rs

from validator.engine.contract.contract import Schemas
from validator.engine.data.naming import REFERENCE
from validator.engine.files.disk import FileTree
from validator.engine.keywords.keyword import Keyword
from validator.engine.keywords.table import MODULES, load_keywords
from validator.engine.model.errors import ContractFault
from validator.engine.model.similar import Names, hint, is_likely_slip
from validator.engine.model.values import Json
from validator.engine.model.wording import code, listed
from validator.engine.schema import drafts
from validator.engine.schema.files import is_valid_in
from validator.engine.schema.library import load_library
from validator.engine.schema.node import Node
from validator.engine.schema.reach import Mark, Reach
from validator.engine.schema.shape import Shapes

_OWN = frozenset(name for name in MODULES if name.startswith("x-"))
_KNOWN = drafts.ALL_CONSTRAINTS | drafts.ANNOTATIONS | _OWN
_EVERYDAY_WORDS = ("x-open", "x-index", "x-was")  # which stand near other tools' keywords, such as `x-indexed`
_SHORTHANDS = {"min": "minimum", "max": "maximum", "unique": "uniqueItems", "regex": "pattern", "unit": "x-unit"}
_NEEDS_ONE_OF = {
    "then": ("if",),
    "else": ("if",),
    "if": ("then", "else"),
    "minContains": ("contains",),
    "maxContains": ("contains",),
}
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
_DESCRIBES = {
    **dict.fromkeys(_BOUNDS, frozenset(("number", "integer"))),
    **dict.fromkeys(("minLength", "maxLength", "pattern"), frozenset(("string",))),
    **dict.fromkeys(("items", "prefixItems", "contains", "minItems", "maxItems"), frozenset(("array",))),
    **dict.fromkeys(
        ("properties", "patternProperties", "additionalProperties", "propertyNames", "required"), frozenset(("object",))
    ),
}
_OTHER_TOOLS_FORMATS = ("int", "uint", "float16")  # near misses of ours, but meant
_BARE_REFERENCE = frozenset((REFERENCE, "type", "title", "description"))


def load_schemas(
    folder: str, paths: Iterable[str], draft: str, has_strict_integers: bool, tree: FileTree, implied: Iterable[str]
) -> Schemas:
    """`implied` are keywords whose checks are needed even if no schema has them."""
    library = load_library(folder, paths, draft, tree=tree)
    used = {keyword for node in library.nodes for keyword in node.keywords}.union(implied)
    keywords = load_keywords(used if has_strict_integers else used - {"type"})
    reach = Reach(library.nodes, partial(_marks_on, keywords))
    idle = tuple(idle_constraints(library.nodes))
    return Schemas(library=library, shapes=Shapes(), reach=reach, keywords=keywords, idle_constraints=idle)


def _marks_on(keywords: dict[str, Keyword], node: Node) -> list[Mark]:
    return [
        Mark(name, named)
        for name, setting in node.keywords.items()
        if name in keywords and keywords[name].is_well_formed(setting)
        for named in keywords[name].marks(setting)
    ]


def faults_in(schemas: Schemas, folder: str) -> Iterator[ContractFault]:
    nodes = [node for node in schemas.library.nodes if isinstance(node.written, dict)]
    for node in nodes:
        for keyword in node.written:
            if problem := _problem_with(node, keyword, schemas):
                yield ContractFault(node.address.where(keyword), problem)
        if node.alternatives:
            yield from _shadowed_references(node)
        for test in filter(None, (node.condition, node.negated)):
            if keywords := _constraints_under([test], schemas):
                problem = f"{code(keywords[0])} does nothing under `if` or `not`; move it to `then` or to the field"
                yield ContractFault(test.address.where(), problem)
    if "x-was" in schemas.keywords:
        from validator.engine.keywords.was import unclear_moves  # noqa: PLC0415  only a contract that has it pays

        yield from unclear_moves(nodes)
    if _redefines_a_dynamic_anchor(nodes) and schemas.reach.marks(nodes):
        problem = "`x-` keywords and strict integers cannot follow a dynamic anchor that is redefined; use `$ref`"
        yield ContractFault(folder, problem)


def idle_constraints(nodes: list[Node]) -> Iterator[str]:
    """Published schemas have these, so they are listed as not checked and not refused."""
    for node in nodes:
        for keyword in node.keywords:
            if _is_idle(node, keyword):
                yield f"{code(keyword)} at {node.address.where()} does nothing on {listed(node.types, 'or')} values"


def _is_idle(node: Node, keyword: str) -> bool:
    return keyword in _DESCRIBES and "type" in node.keywords and _DESCRIBES[keyword].isdisjoint(node.types)


def _problem_with(node: Node, keyword: str, schemas: Schemas) -> str | None:
    draft = node.address.draft
    if keyword not in _KNOWN or (keyword in ("id", "deprecated") and isinstance(node.written[keyword], dict)):
        return _misplaced_field(node, keyword, schemas) or _misspelt_keyword(keyword)
    if keyword in drafts.ALL_CONSTRAINTS and keyword not in drafts.CONSTRAINTS[draft]:
        users = listed([name for name, known in drafts.CONSTRAINTS.items() if keyword in known], "or")
        return f"draft {draft} ignores {code(keyword)}; it needs draft {users}"
    if keyword not in node.keywords:
        return f"draft {draft} ignores {code(keyword)} beside `$ref`; put both in an `allOf`"
    if keyword in _OWN:
        return _misuse(node, keyword, schemas.keywords[keyword])
    if keyword in _NEEDS_ONE_OF:
        return _needs_one_of(node, keyword, _NEEDS_ONE_OF[keyword])
    if keyword == "additionalItems" and not node.prefix_items:
        return "`additionalItems` does nothing unless `items` is a list"
    if keyword == "format":
        return _misspelt_format(node.keywords[keyword])
    if _is_idle(node, keyword) and _constraints_under(_children_under(node, keyword), schemas):
        return f"{code(keyword)} does nothing on {listed(node.types, 'or')} values, nor do the keywords in it"
    return None


def _misuse(node: Node, name: str, keyword: Keyword) -> str | None:
    if keyword.beside and (problem := _needs_one_of(node, name, (keyword.beside,))):
        return problem
    if not keyword.is_well_formed(node.keywords[name]):
        return f"{code(name)} must look like {keyword.example}"
    for other in node.unconditional:
        if keyword.types and other.types and set(keyword.types).isdisjoint(other.types):
            remedy = "; put it on `items`" if "array" in other.types else ""
            return f"{code(name)} does nothing on {listed(other.types, 'or')} values{remedy}"
    return keyword.misuse(node)


def _needs_one_of(node: Node, keyword: str, needed: tuple[str, ...]) -> str | None:
    if any(other in node.keywords for other in needed):
        return None
    return f"{code(keyword)} does nothing without {listed([code(other) for other in needed], 'or')} beside it"


@cache
def _misspelt_keyword(keyword: str) -> str | None:
    """Other tools' keywords are welcome; only what looks like a slip is refused."""
    meant = _SHORTHANDS.get(keyword)
    if meant is None and keyword not in _KNOWN and keyword.lower() != "example":
        meant = next(iter(Names(_OWN if keyword.startswith("x-") else _KNOWN - {"id", "if"}).closest(keyword)), None)
    if meant in _EVERYDAY_WORDS and not is_likely_slip(keyword, meant):
        return None
    return meant and f"{code(keyword)} is no keyword and would check nothing; did you mean {code(meant)}?"


def _misplaced_field(node: Node, key: str, schemas: Schemas) -> str | None:
    """A field's schema that stands beside `properties`, where a brace closed too early, and not inside it."""
    if key.startswith(("x-", "$")) or ":" in key or not _looks_like_a_schema(node.written[key], node.address.draft):
        return None
    inside = f"{node.address.where(key)}/"
    if any(f"{other.address.where()}/".startswith(inside) for other in schemas.library.nodes):
        return None  # a `$ref` leads there
    return f"{code(key)} looks like a field's schema, but checks nothing here; move it into `properties`"


def _looks_like_a_schema(value: Json, draft: str) -> bool:
    """Another tool's settings may have a `type` or a `format` too, but seldom one that is JSON Schema's."""
    if not isinstance(value, dict):
        return False
    has_constraint = not value.keys().isdisjoint((drafts.ALL_CONSTRAINTS | _OWN) - {"format"})
    return (has_constraint or value.get("format") in _known_formats()) and is_valid_in(draft, value)


def _known_formats() -> list[str]:
    from validator.engine.keywords.sized_numbers import SIZED_FORMATS  # noqa: PLC0415  only a contract with a `format` pays

    return [*jsonschema_rs.known_formats(jsonschema_rs.Draft202012), *SIZED_FORMATS]


def _misspelt_format(name: str) -> str | None:
    known = _known_formats()
    suggestion = "" if name in known or name in _OTHER_TOOLS_FORMATS else hint(name, known)
    return f"the format {code(name)} is unknown and would check nothing{suggestion}" if suggestion else None


def _children_under(node: Node, keyword: str) -> list[Node]:
    inside = f"{node.address.pointer}/{keyword}/"
    return [child for child in node.below() if f"{child.address.pointer}/".startswith(inside)]


def _constraints_under(nodes: list[Node], schemas: Schemas) -> list[str]:
    """Our keywords at or below these nodes. A `type` does its usual work anywhere, so that one does not count."""
    return sorted({mark.keyword for mark in schemas.reach.marks(nodes)} - {"type"})


def _shadowed_references(node: Node) -> Iterator[ContractFault]:
    for keyword, branches in node.alternatives:
        bare = [
            branch for branch in branches if REFERENCE in branch.keywords and branch.keywords.keys() <= _BARE_REFERENCE
        ]
        if len({branch.types for branch in bare}) < len(bare):
            problem = 'only the first of these would count; to allow several tables, write `"x-ref": ["a", "b"]`'
            yield ContractFault(node.address.where(keyword), problem)


def _redefines_a_dynamic_anchor(nodes: list[Node]) -> bool:
    names = ("$dynamicAnchor", "$recursiveAnchor")
    anchors = [node.keywords[name] for node in nodes for name in names if name in node.keywords]
    return len(set(anchors)) < len(anchors)
