"""What the schemas say of one place when no value is at hand: subschemas joined by "and" and "or".

A `Shape` decides each `if` and `oneOf` by looking at a value. A type must hold every value that is valid, so a formula
keeps the branches open. Whatever is derived from a formula may allow more than the schemas do, but never less.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias, TypeVar

from validator.engine.schema.node import Node


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Formula", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Formula", ...]
    is_exclusive: bool = False  # no value fits two of them


@dataclass(frozen=True)
class Maybe:
    """A node that applies to only some values. It rules nothing out, but may declare a key or mark an id."""

    node: Node


@dataclass(frozen=True)
class Not:
    formula: "Formula"


Atom: TypeAlias = Node | Maybe | Not  # a node stands for its own keywords, without its `$ref` or its branches
Formula: TypeAlias = Atom | AllOf | AnyOf
ANYTHING, NOTHING = AllOf(()), AnyOf(())
T = TypeVar("T")


@cache
def formula_of(node: Node) -> Formula:
    if node.written is False:
        return NOTHING
    always = all_of(map(formula_of, node.always))
    parts = [node, maybe(always) if is_dynamic(node) else always]
    for keyword, branches in node.alternatives:
        parts.append(any_of(map(formula_of, branches), is_exclusive=keyword == "oneOf"))
    if node.condition and (node.then or node.otherwise):
        test = formula_of(node.condition)
        taken = all_of([test, formula_of(node.then) if node.then else ANYTHING])
        not_taken = all_of([Not(test), formula_of(node.otherwise) if node.otherwise else ANYTHING])
        parts.append(any_of([taken, not_taken], is_exclusive=True))
    elif node.condition:
        parts.append(maybe(formula_of(node.condition)))  # it still counts for `unevaluatedProperties`
    if node.negated:
        parts.append(Not(formula_of(node.negated)))
    parts += [maybe(formula_of(dependent)) for dependent in node.dependents.values()]
    return all_of(parts)


def is_dynamic(node: Node) -> bool:
    """Whether it may lead to another schema than the one that it is linked to."""
    return "$dynamicRef" in node.keywords or "$recursiveRef" in node.keywords


def all_of(formulas: Iterable[Formula]) -> Formula:
    parts = tuple(dict.fromkeys(part for formula in formulas for part in conjuncts(formula)))
    if NOTHING in parts:
        return NOTHING
    if any(isinstance(part, Maybe) for part in parts):
        present = {node for part in parts if not isinstance(part, Maybe) for node in nodes_in(part)}
        parts = tuple(part for part in parts if not (isinstance(part, Maybe) and part.node in present))
    return parts[0] if len(parts) == 1 else AllOf(parts)


def any_of(formulas: Iterable[Formula], is_exclusive: bool = False) -> Formula:
    """What all the branches share is taken out of them, so that equal meanings mostly give equal formulas."""
    branches = list(dict.fromkeys(formula for formula in formulas if formula != NOTHING))
    if len(branches) < 2:
        return branches[0] if branches else NOTHING
    shared = [part for part in conjuncts(branches[0]) if all(part in conjuncts(other) for other in branches[1:])]
    rests = [all_of(part for part in conjuncts(branch) if part not in shared) for branch in branches]
    if any(all(isinstance(part, Maybe) for part in conjuncts(rest)) for rest in rests):
        return all_of([*shared, *map(maybe, rests)])
    flat: list[Formula] = []
    for rest in rests:
        flat += rest.parts if isinstance(rest, AnyOf) else [rest]
    is_exclusive = is_exclusive and all(rest.is_exclusive for rest in rests if isinstance(rest, AnyOf))
    return all_of([*shared, AnyOf(tuple(dict.fromkeys(flat)), is_exclusive)])


def maybe(formula: Formula) -> Formula:
    return all_of(map(Maybe, nodes_in(formula)))


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if isinstance(formula, AllOf) else (formula,)


def certain_nodes(formula: Formula) -> list[Node]:
    """Those that apply to every value, the nearest first."""
    return [part for part in conjuncts(formula) if isinstance(part, Node)]


def nodes_in(formula: Formula) -> list[Node]:
    """Those that may apply."""
    atoms = (atom for atom in atoms_in(formula) if not isinstance(atom, Not))
    return list(dict.fromkeys(atom.node if isinstance(atom, Maybe) else atom for atom in atoms))


def nodes_mentioned_in(formula: Formula) -> Iterator[Node]:
    """Also those that must not apply."""
    for atom in atoms_in(formula):
        if isinstance(atom, Not):
            yield from nodes_mentioned_in(atom.formula)
        else:
            yield atom.node if isinstance(atom, Maybe) else atom


def atoms_in(formula: Formula) -> Iterator[Atom]:
    if isinstance(formula, AllOf | AnyOf):
        for part in formula.parts:
            yield from atoms_in(part)
    else:
        yield formula


def substitute(formula: Formula, replacement_of: Callable[[Node | Not], Formula], is_same_value: bool) -> Formula:
    """Replaces each atom. Branches that exclude each other need not do so for a member of the value."""

    def replaced(part: Formula) -> Formula:
        match part:
            case AllOf():
                return all_of(map(replaced, part.parts))
            case AnyOf():
                return any_of(map(replaced, part.parts), part.is_exclusive and is_same_value)
            case Maybe():
                return maybe(replacement_of(part.node))
        return replacement_of(part)

    return replaced(formula)


def without(formula: Formula, is_unwanted: Callable[[Node], bool], replacement: Formula) -> Formula:
    """With `NOTHING` the branches that have such a node go, and with `ANYTHING` only the node."""
    return substitute(
        formula, lambda atom: replacement if isinstance(atom, Node) and is_unwanted(atom) else atom, is_same_value=True
    )


def fold(
    formula: Formula, of_node: Callable[[Node], T], both: Callable[[T, T], T], either: Callable[[T, T], T], unknown: T
) -> T:
    """Combines what each node says into what is sure of every value. `unknown` is what an empty schema says."""
    if isinstance(formula, Node):
        return of_node(formula)
    if isinstance(formula, Maybe | Not) or not formula.parts:
        return unknown
    result, *others = (fold(part, of_node, both, either, unknown) for part in formula.parts)
    for other in others:
        result = both(result, other) if isinstance(formula, AllOf) else either(result, other)
    return result
