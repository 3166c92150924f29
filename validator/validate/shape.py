"""Explains why a file failed its schema.

jsonschema-rs gives every verdict. We follow its "no" down the schema to the smallest value that earns it, and
do not ask for its list of errors: that copies the enclosing value for each one, and names no branch of a union.
"""

from collections.abc import Hashable, Iterable
from itertools import compress, count, islice
from operator import not_

from validator.contract.library import Library
from validator.contract.marks import reached
from validator.contract.rule import Problem
from validator.contract.value import Value
from validator.model.values import Json, identity, is_number
from validator.model.wording import code, listed, shorten, show
from validator.schema.node import Node
from validator.schema.union import Union
from validator.validate import scalars
from validator.validate.keys import KeyProblems, lose_what_depends_on
from validator.validate.ledger import Ledger
from validator.validate.scalars import name_of

_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_TEXT = ("minLength", "maxLength", "pattern", "format")


def explain(library: Library, schema: Node, root: Value, ledger: Ledger) -> None:
    """Call only for a file that the schema rejects. It always finds something."""
    explainer = _Explainer(library, ledger)
    explainer.explain(schema, root)
    explainer.keys.report(ledger)


class _Explainer:
    def __init__(self, library: Library, ledger: Ledger) -> None:
        self.library = library
        self.ledger = ledger
        self.keys = KeyProblems()
        self.found = 0

    def check(self, node: Node | None, at: Value) -> None:
        if node and not node.accepts(at.value):
            self.explain(node, at)

    def explain(self, node: Node, at: Value) -> None:
        found_before = self.found
        if node.written is False:
            self._refused(at)
        elif not node.fits_type(at.value):
            self._lose([node], at)
            self._add("wrong-type", scalars.wrong_type(at, node.types))
        else:
            self._in_place(node, at)
            if isinstance(at.value, dict):
                self._object(node, at)
            elif isinstance(at.value, list):
                self._array(node, at)
            elif isinstance(at.value, str):
                self._text(node, at)
            elif is_number(at.value):
                self._number(node, at)
            # With no branch chosen, every key would seem to be left over.
            is_decided = all(union.choose(at.value) for part in node.unconditional for union in part.unions)
            for step, rest in node.unevaluated(at.value) if is_decided else ():
                self.check(rest, at[step])
        if self.found == found_before:
            error = next(self.library.validator_for(node).iter_errors(at.value), None)
            self._mismatch(at, "does not fit its schema" + (f": {shorten(error.message, 200)}" if error else ""))

    def _add(self, rule: str, problem: Problem) -> None:
        self.found += 1
        self.ledger.add(rule, problem)
        if problem.at.parent is not None and isinstance(problem.at.step, str):
            lose_what_depends_on(problem.at.parent, problem.at.step, self.ledger)

    def _mismatch(self, at: Value, how: str, help: str | None = None) -> None:
        self._add("schema-mismatch", scalars.problem(at, f"{name_of(at)} {how}", help))

    def _lose(self, nodes: Iterable[Node], at: Value) -> None:
        self.ledger.lost_tables |= {(table, at.file) for table in reached(nodes, "x-id")}

    def _missing(self, record: Value, key: str) -> None:
        self.found += 1
        self.keys.missing(record, key)

    def _refused(self, at: Value) -> None:
        if at.parent is not None and isinstance(at.step, str):
            self.found += 1
            self.keys.unknown(at.parent, at.step)
        else:
            self._mismatch(at, "is not allowed here", "remove it")

    def _in_place(self, node: Node, at: Value) -> None:
        if node.allowed is not None:
            for keyword in ("const", "enum"):
                if keyword in node.keywords and not node.holds(keyword, at.value):
                    options = node.keywords["enum"] if keyword == "enum" else node.allowed
                    self._add("not-allowed", scalars.not_allowed(at, options))
        for other in node.always:
            self.check(other, at)
        if node.condition:
            self.check(node.then if node.condition.accepts(at.value) else node.otherwise, at)
        for union in node.unions:
            self._union(union, at)
        if node.negated and node.negated.accepts(at.value):
            self._mismatch(at, f"is what its schema rules out: {show(node.negated.written)}")

    def _union(self, union: Union, at: Value) -> None:
        valid = sum(branch.accepts(at.value) for branch in union.branches)
        if valid > 1 and union.keyword == "oneOf":
            self._mismatch(at, f"fits {valid} of the allowed forms, but must fit exactly one")
        elif not valid and (chosen := union.choose(at.value)):
            self.explain(chosen, at)
        elif not valid:
            self._lose(union.branches, at)
            self._no_branch(union, at)

    def _no_branch(self, union: Union, at: Value) -> None:
        fitting = union.fitting(at.value)
        options = [next((n.allowed for n in b.unconditional if n.allowed is not None), None) for b in union.branches]
        types = [name for branch in union.branches for node in branch.possible for name in node.types]
        is_tagged = fitting and isinstance(at.value, dict) and all(branch in union.tags for branch in fitting)
        if None not in options:
            self._add("not-allowed", scalars.not_allowed(at, [option for some in options for option in some or ()]))
        elif not fitting and types and not any(options):
            self._add("wrong-type", scalars.wrong_type(at, types))
        elif is_tagged and union.tag is not None and union.tag not in at:
            self._missing(at, union.tag)
        elif is_tagged and union.tag is not None and identity(at.value[union.tag]) not in _all_tags(union):
            self._add("not-allowed", scalars.not_allowed(at[union.tag], list(_all_tags(union).values())))
        else:
            forms = list(dict.fromkeys(filter(None, map(_form, union.branches))))
            help = f"make it {listed(forms, 'or', most=6)}" if forms else None
            self._mismatch(
                at, f"fits none of the {len(union.branches)} allowed forms", self._near_miss(fitting, at) or help
            )

    def _near_miss(self, branches: list[Node], at: Value) -> str | None:
        """What is wrong in the one form whose keys are all there."""
        needs = {b: [key for node in b.unconditional for key in node.keywords.get("required", ())] for b in branches}
        near = [
            b for b, keys in needs.items() if keys and isinstance(at.value, dict) and all(key in at for key in keys)
        ]
        if len(near) != 1:
            return None
        ledger = Ledger()
        explain(self.library, near[0], at, ledger)
        return f"as {_form(near[0])}: {next(iter(ledger))[1].message}"

    def _object(self, node: Node, at: Value) -> None:
        record = at.value
        self._size(node, at, "minProperties", "maxProperties")
        needed = list(node.keywords.get("required", ()))
        for keyword in ("dependentRequired", "dependencies"):
            for key, others in node.keywords.get(keyword, {}).items():
                needed += others if key in record and isinstance(others, list) else ()
        for key in needed:
            if key not in record:
                self._missing(at, key)
        for key, member in record.items():
            for child in node.children_at(key):
                if not child.accepts(member):
                    self.explain(child, at[key])
            if node.property_names and not node.property_names.accepts(key):
                self.explain(node.property_names, at.key(key))
            if key in node.dependents:
                self.check(node.dependents[key], at)

    def _array(self, node: Node, at: Value) -> None:
        array, first = at.value, len(node.prefix_items)
        self._size(node, at, "minItems", "maxItems")
        for index, child in enumerate(node.prefix_items[: len(array)]):
            self.check(child, at[index])
        if node.items and node.items.written is False and len(array) > first:
            self._add("bad-count", scalars.bad_count(at, None, first))
        elif node.items:
            for index in compress(count(first), map(not_, map(node.items.accepts, islice(array, first, None)))):
                self.explain(node.items, at[index])
        if node.keywords.get("uniqueItems") and not node.holds("uniqueItems", array):
            seen: dict[Hashable, int] = {}
            for index, element in enumerate(array):
                if (earlier := seen.setdefault(identity(element), index)) != index:
                    message = f"{show(element)} is in this list twice"
                    self._add("duplicate-item", Problem(at[index], message, [at[earlier]], "remove one of them"))
        if node.contains:
            matching = sum(map(node.contains.accepts, array))
            least, most = node.keywords.get("minContains", 1), node.keywords.get("maxContains", matching)
            if not least <= matching <= most:
                limit = f"at least {least}" if matching < least else f"at most {most}"
                self._mismatch(at, f"must have {limit} entries like {show(node.contains.written)}, and has {matching}")

    def _size(self, node: Node, at: Value, least: str, most: str) -> None:
        if len(at) < node.keywords.get(least, 0):
            self._lose([node], at)
            self._add("bad-count", scalars.bad_count(at, int(node.keywords[least]), None))
        if len(at) > node.keywords.get(most, len(at)):
            self._add("bad-count", scalars.bad_count(at, None, int(node.keywords[most])))

    def _number(self, node: Node, at: Value) -> None:
        for keyword in _BOUNDS:
            if is_number(node.keywords.get(keyword)) and not node.holds(keyword, at.value):
                self._add("out-of-range", scalars.out_of_range(at, node, keyword))
        if "multipleOf" in node.keywords and not node.holds("multipleOf", at.value):
            self._mismatch(at, f"is {at}, but must be a multiple of {show(node.keywords['multipleOf'])}")

    def _text(self, node: Node, at: Value) -> None:
        for keyword in _TEXT:
            if keyword in node.keywords and not node.holds(keyword, at.value):
                self._add("bad-format", scalars.bad_text(at, keyword, node.keywords[keyword]))


def _all_tags(union: Union) -> dict[Hashable, Json]:
    return {key: tag for tags in union.tags.values() for key, tag in tags.items()}


def _form(branch: Node) -> str | None:
    """A few words for one branch of a union."""
    for node in branch.unconditional:
        if node.allowed is not None:
            return listed([show(option) for option in node.allowed], "or")
        if required := node.keywords.get("required"):
            return f"an object with {listed([code(key) for key in required])}"
        if "title" in node.keywords:
            return code(node.keywords["title"])
    return next((f"a valid {listed(node.types, 'or')}" for node in branch.unconditional if node.types), None)
