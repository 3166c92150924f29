"""`x-open`: the keys, words or ids that are listed are those seen so far, and only near misses of them are reported."""

from collections.abc import Iterator

from validator.engine.data import naming
from validator.engine.data.column import Column
from validator.engine.data.entry import is_provided_for
from validator.engine.data.naming import OPEN, REFERENCE
from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.formats.names import is_comment_key
from validator.engine.keywords.keyword import Check, Inspection, Keyword
from validator.engine.keywords.ledger import LIKELY_TYPO
from validator.engine.keywords.messages import fixes_to_any, name_of
from validator.engine.model.edits import Remove
from validator.engine.model.findings import Fix
from validator.engine.model.similar import Names, did_you_mean
from validator.engine.model.wording import code, show
from validator.engine.schema.node import Node


def _misspelt_keys(inspection: Inspection) -> Iterator[Problem]:
    for _, shape, column in inspection.sites_with(OPEN):
        if dict not in column.types:
            continue
        objects = column.only(dict)
        if objects.distinct_keys <= {key for node in shape.nodes for key in node.usable_keys}:
            continue  # as nearly always; the rest is slow
        branches = {branch for node in shape.nodes for branch in node.possible}
        known = {key for branch in branches for key in branch.usable_keys if not is_comment_key(key)}
        for at, meant in _near_misses(objects.keys(), known):
            record = at.parent
            assert record is not None
            # A key that is missing is an error already, and this is the same mistake.
            if not _is_expected(record, at.value) and not any(inspection.ledger.lacks(record, key) for key in meant):
                message = f"{code(at.value)} is not a known key, but is very like {code(meant[0])}"
                problem = _likely_typo(at, message, meant)
                yield _beside_the_right_key(problem, record, meant[0]) if meant[0] in record else problem


def _is_expected(record: Value, key: str) -> bool:
    return is_comment_key(key) or is_provided_for(record, key)


def _beside_the_right_key(problem: Problem, record: Value, meant: str) -> Problem:
    """To rename it would give the object one key twice, unless it only inherits the other."""
    right = record.key(meant)
    if right.origin.parent is None or problem.at.value not in right.origin.parent:
        return problem
    help = f"did you mean {code(meant)}? That is here too, so keep only one of them"
    fixes = (Fix(Remove(problem.at.origin.steps), is_safe=False),) if problem.at.is_written else ()
    return problem._replace(related=[right], help=help, fixes=fixes)


def _misspelt_words(inspection: Inspection) -> Iterator[Problem]:
    for _, shape, column in inspection.sites_with(OPEN):
        if str not in column.types:
            continue
        for at, meant in _near_misses(column.only(str), set(naming.open_words(shape.nodes))):
            if not _is_listed(at):
                message = f"{name_of(at)} is {at}, which is new, but is very like {show(meant[0])}"
                yield _likely_typo(at, message, meant)


def _is_listed(word: Value) -> bool:
    """By another branch of a union; or, for a key, by its object."""
    if word.is_key and word.parent is not None and _is_expected(word.parent, word.value):
        return True
    nodes = word.slot.possible
    return word.value in naming.open_words(nodes) or any(word.value in (node.allowed or ()) for node in nodes)


def _near_misses(texts: Column, known: set[str]) -> Iterator[tuple[Value, list[str]]]:
    """Each with the names that it may have meant."""
    new = set(texts.values) - known
    if not new or not known:
        return
    names = Names(known)
    slips = {text: meant for text in new if (meant := names.misspelt_as(text))}
    if slips:
        yield from ((at, slips[at.value]) for at in texts.among(slips).places())


def _likely_typo(at: Value, message: str, meant: list[str]) -> Problem:
    return Problem(at, message, help=did_you_mean(meant), fixes=fixes_to_any(at, meant, is_safe=False))


def _misuse(node: Node) -> str | None:
    if REFERENCE in node.keywords:
        return None
    nodes = node.unconditional
    if node.may_be("object") and any(other.properties for other in node.possible):
        rests = [rest for other in nodes for rest in (other.additional, other.unevaluated_properties) if rest]
        is_closed = any(rest.written is False for rest in rests)
        return f"{code(OPEN)} does nothing on an object that allows no other keys" if is_closed else None
    if node.may_be("string") and naming.open_words(nodes):
        is_closed = any(other.allowed is not None for other in nodes)
        return f"{code(OPEN)} does nothing beside `enum` or `const`, which allow no other word" if is_closed else None
    remedy = "; put it on `items`" if any("array" in other.types for other in nodes) else ""
    return f"{code(OPEN)} does nothing without an object's `properties`, a string's `examples` or `x-ref`{remedy}"


KEYWORD = Keyword(
    example="true",
    says="An object may have keys beyond its `properties`, a string may be none of its `examples`, and an `x-ref` may "
    "name an id that its table lacks. Only a near miss of a known one is reported.",
    is_well_formed=lambda setting: setting is True,
    misuse=_misuse,
    checks=(Check(LIKELY_TYPO, _misspelt_keys), Check(LIKELY_TYPO, _misspelt_words)),
)
