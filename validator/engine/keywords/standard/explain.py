"""Explains why a file failed its schema.

jsonschema-rs gives every verdict. We follow its "no" down the schema to the smallest value that earns it, and
do not ask for its list of errors: that copies the enclosing value for each one, and names no branch of a union.
"""

from itertools import compress, count, islice
from operator import not_

from validator.engine.data.document import Unfinished
from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.keywords.ledger import (
    BAD_COUNT,
    BAD_FORMAT,
    DUPLICATE_ITEM,
    NOT_ALLOWED,
    OUT_OF_RANGE,
    SCHEMA_MISMATCH,
    WRONG_TYPE,
    KeywordRule,
    Ledger,
)
from validator.engine.keywords.messages import name_of, with_note
from validator.engine.keywords.standard import wording
from validator.engine.keywords.standard.keys import FaultyKeys, note_unreliable_key, report_keys
from validator.engine.model.values import Steps, identity, is_number, is_scalar, repeats
from validator.engine.model.wording import code, listed, shorten, show
from validator.engine.schema.node import Node
from validator.engine.schema.union import Union

_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_TEXT = ("minLength", "maxLength", "pattern", "format")
_MOST_FORMS = 6
_LONGEST_COMPLAINT = 200


def explain(schema: Node, root: Value, ledger: Ledger) -> None:
    """Call only for a value that the schema rejects. It always finds something."""
    explainer = _Explainer(ledger)
    explainer.explain(schema, root)
    for keys in explainer.faulty_keys.values():
        report_keys(keys, ledger)


class _Explainer:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.faulty_keys: dict[Steps, FaultyKeys] = {}
        self._found = 0
        self._explained: set[tuple[Node, Steps]] = set()

    def explain(self, node: Node, at: Value) -> None:
        if self._was_explained(node, at):
            self._found += 1
            return
        found_before = self._found
        if node.written is False:
            self._refused(at)
        elif not node.fits_type(at.value):
            self.ledger.leave_unwalked(at, [node])
            self._add(WRONG_TYPE, wording.wrong_type(at, node.types))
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
        if self._found == found_before:
            complaint = node.complaint_about(at.value)
            detail = f": {shorten(complaint, _LONGEST_COMPLAINT)}" if complaint else ""
            self._mismatch(at, f"does not fit its schema{detail}")

    def _was_explained(self, node: Node, at: Value) -> bool:
        """Where two subschemas lead to one recursive definition, the work would otherwise double at each level."""
        if is_scalar(at.value):
            return False
        visit = node, at.steps
        is_known = visit in self._explained
        self._explained.add(visit)
        return is_known

    def _check(self, node: Node | None, at: Value) -> None:
        if node and not node.accepts(at.value):
            self.explain(node, at)

    def _add(self, rule: KeywordRule, problem: Problem) -> None:
        self._found += 1
        self.ledger.add(rule, problem)
        if problem.at.parent is not None and isinstance(problem.at.step, str):
            note_unreliable_key(problem.at.parent, problem.at.step, self.ledger)

    def _mismatch(self, at: Value, how: str, help: str | None = None) -> None:
        self._add(SCHEMA_MISMATCH, with_note(at, f"{name_of(at)} {how}", help))

    def _missing(self, record: Value, key: str) -> None:
        self._found += 1
        if not record.unfinished:
            self.faulty_keys.setdefault(record.steps, FaultyKeys(record)).missing[key] = None

    def _refused(self, at: Value) -> None:
        if at.parent is not None and isinstance(at.step, str):
            self._found += 1
            if not _is_for_composing(at.parent, at.step):
                self.faulty_keys.setdefault(at.parent.steps, FaultyKeys(at.parent)).unknown[at.step] = None
        else:
            self._mismatch(at, "is not allowed here", "remove it")

    def _in_place(self, node: Node, at: Value) -> None:
        if "const" in node.keywords and not node.holds("const", at.value):
            self._add(NOT_ALLOWED, wording.not_allowed(at, [node.keywords["const"]]))
        if "enum" in node.keywords and not node.holds("enum", at.value):
            self._add(NOT_ALLOWED, wording.not_allowed(at, node.keywords["enum"]))
        for other in node.always:
            self._check(other, at)
        if node.condition:
            self._check(node.then if node.condition.accepts(at.value) else node.otherwise, at)
        for alternatives in node.alternatives:
            self._union(at.shape.shapes.union(alternatives), at)
        if node.negated and node.negated.accepts(at.value):
            self._mismatch(at, f"is what its schema rules out: {show(node.negated.written)}")

    def _union(self, union: Union, at: Value) -> None:
        valid = [branch for branch in union.candidates(at.value) if branch.accepts(at.value)]
        if len(valid) > 1 and union.keyword == "oneOf":
            forms = listed(_forms(valid), most=_MOST_FORMS)
            how = f"fits {len(valid)} of the allowed forms, but must fit exactly one"
            self._mismatch(at, how, f"it is {forms} at once; keep only what one of them has" if forms else None)
        elif not valid and (chosen := union.choose(at.value)):
            self.explain(chosen, at)
        elif not valid and isinstance(at.value, dict) and at.unfinished and union.tag not in at.value:
            self._found += 1  # which branch it is for is not known until it is whole
        elif not valid:
            self.ledger.leave_unwalked(at, union.branches)
            self._no_branch(union, at)

    def _no_branch(self, union: Union, at: Value) -> None:
        fitting = union.fitting(at.value)
        options = [_allowed_by(branch) for branch in union.branches]
        types = [name for branch in union.branches for node in branch.possible for name in node.types]
        is_tagged = fitting and isinstance(at.value, dict) and all(branch in union.tags for branch in fitting)
        tag = union.tag if is_tagged else None
        if None not in options:
            self._add(NOT_ALLOWED, wording.not_allowed(at, [option for some in options for option in some or ()]))
        elif not fitting and types and not any(options):
            self._add(WRONG_TYPE, wording.wrong_type(at, types))
        elif tag is not None and tag not in at:
            self._missing(at, tag)
        elif tag is not None and identity(at.value[tag]) not in union.all_tags:
            self._add(NOT_ALLOWED, wording.not_allowed(at[tag], list(union.all_tags.values())))
        else:
            forms = _forms(list(union.branches))
            help = _near_miss(fitting, at) or (f"make it {listed(forms, 'or', most=_MOST_FORMS)}" if forms else None)
            self._mismatch(at, f"fits none of the {len(union.branches)} allowed forms", help)

    def _object(self, node: Node, at: Value) -> None:
        record = at.value
        self._size(node, at, "minProperties", "maxProperties")
        needed = list(node.keywords.get("required", ()))
        for keyword in ("dependentRequired", "dependencies"):
            for key, others in node.keywords.get(keyword, {}).items():
                if key in record and isinstance(others, list):
                    needed += others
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
                self._check(node.dependents[key], at)
        self._left_over(node, node.unevaluated_properties, at)

    def _array(self, node: Node, at: Value) -> None:
        array, first = at.value, len(node.prefix_items)
        self._size(node, at, "minItems", "maxItems")
        for index, child in enumerate(node.prefix_items[: len(array)]):
            self._check(child, at[index])
        if node.items and node.items.written is False and len(array) > first:
            self._add(BAD_COUNT, wording.too_many(at, first))
        elif node.items:
            verdicts = map(node.items.accepts, islice(array, first, None))  # a loop in C, for a list may be huge
            for index in compress(count(first), map(not_, verdicts)):
                self.explain(node.items, at[index])
        if node.keywords.get("uniqueItems") and not node.holds("uniqueItems", array):
            for earlier, later in repeats(enumerate(array)):
                message = f"{show(array[later])} is in this list twice"
                self._add(DUPLICATE_ITEM, Problem(at[later], message, related=[at[earlier]], help="remove one of them"))
        if node.contains:
            matching = sum(map(node.contains.accepts, array))
            least, most = node.keywords.get("minContains", 1), node.keywords.get("maxContains", matching)
            if not least <= matching <= most:
                limit = f"at least {least}" if matching < least else f"at most {most}"
                self._mismatch(at, f"must have {limit} entries like {show(node.contains.written)}, and has {matching}")
        self._left_over(node, node.unevaluated_items, at)

    def _left_over(self, node: Node, rest: Node | None, at: Value) -> None:
        """`unevaluatedProperties` and `unevaluatedItems`."""
        if rest is None:
            return
        shape = at.shape.shapes.slot([node]).shape_of(at.value)
        if shape.undecided:
            return  # with no branch chosen, every key would seem to be left over
        tests = shape.contains_under(node) if isinstance(at.value, list) else ()
        for member in at.members():
            if shape.is_left_over(node, member.step) and not any(test.accepts(member.value) for test in tests):
                self._check(rest, member)

    def _size(self, node: Node, at: Value, least: str, most: str) -> None:
        if len(at) < node.keywords.get(least, 0) and _may_be_short(at):
            self._found += 1
        elif len(at) < node.keywords.get(least, 0):
            self.ledger.leave_unwalked(at, [node])
            self._add(BAD_COUNT, wording.too_few(at, int(node.keywords[least])))
        if len(at) > node.keywords.get(most, len(at)):
            self._add(BAD_COUNT, wording.too_many(at, int(node.keywords[most])))

    def _number(self, node: Node, at: Value) -> None:
        for keyword in _BOUNDS:
            if is_number(node.keywords.get(keyword)) and not node.holds(keyword, at.value):
                self._add(OUT_OF_RANGE, wording.out_of_range(at, node, keyword))
        if "multipleOf" in node.keywords and not node.holds("multipleOf", at.value):
            self._mismatch(at, f"is {at}, but must be a multiple of {show(node.keywords['multipleOf'])}")

    def _text(self, node: Node, at: Value) -> None:
        for keyword in _TEXT:
            if keyword in node.keywords and not node.holds(keyword, at.value):
                self._add(BAD_FORMAT, wording.bad_text(at, node, keyword))


def _is_for_composing(record: Value, key: str) -> bool:
    """The keys that `[tables]` names need not be in the schema too; nor those for a `@combine` that did not run."""
    tables = [record.document.tables[own.key.table] for own in record.own_ids]
    is_left_over = (
        bool(tables) and record.unfinished is Unfinished.NOT_COMBINED and key not in record.shape.declared_keys
    )
    return is_left_over or any(key in (table.parent_key, table.abstract_key) for table in tables)


def _may_be_short(at: Value) -> bool:
    if isinstance(at.value, dict) and at.unfinished:
        return True
    return at.document.is_thinned and at.subject.nearest_entry is None


def _allowed_by(branch: Node) -> list[object] | None:
    return next((node.allowed for node in branch.unconditional if node.allowed is not None), None)


def _near_miss(branches: list[Node], at: Value) -> str | None:
    """What is wrong in the one form whose keys are all there."""
    if not isinstance(at.value, dict):
        return None
    near = [branch for branch in branches if (keys := _required_by(branch)) and all(key in at for key in keys)]
    if len(near) != 1:
        return None
    ledger = Ledger()
    explain(near[0], at, ledger)
    return next((f"as {_form(near[0])}: {noted.problem.message}" for noted in ledger.take_causes()), None)


def _required_by(branch: Node) -> list[str]:
    return [key for node in branch.unconditional for key in node.keywords.get("required", ())]


def _forms(branches: list[Node]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_form, branches))))


def _form(branch: Node) -> str | None:
    """A few words for one branch of a union."""
    nodes = branch.unconditional
    if (allowed := _allowed_by(branch)) is not None:
        return listed([show(option) for option in allowed], "or")
    keys = _required_by(branch) or [key for node in nodes for key in node.properties]
    its_keys = listed([code(key) for key in keys], most=_MOST_FORMS)
    if title := next((node.keywords["title"] for node in nodes if "title" in node.keywords), None):
        return f"{show(title)} (with {its_keys})" if keys else show(title)
    if keys:
        return f"an object with {its_keys}"
    return next((f"a valid {listed(node.types, 'or')}" for node in nodes if node.types), None)
