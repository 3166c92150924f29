"""Lets a check that was learnt give way to the errors that a person has accepted.

It gives way only if every error that this would clear is accepted, and one of them came after the contract was learnt.
Any other stays a known error.
"""

import os
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple

from validator.engine.data.value import Value
from validator.engine.model.findings import Finding
from validator.engine.model.values import Id, Json, identity, is_scalar
from validator.engine.model.wording import code, show
from validator.engine.schema.node import Node
from validator.features.init.gaps import Gap, Lack
from validator.features.init.links.allowances import repeated_entries
from validator.features.init.slips import QUOTED
from validator.features.init.updating.acceptance import UNKNOWN_NAME, Standing, are_meant
from validator.features.init.updating.state import LOOSENED, UpdateState

HABIT = 3  # people do not make the same sort of slip this often


class _LearntCheck(NamedTuple):
    keyword: str
    is_on_parent: bool = False
    fewest: int = 1  # of the accepted errors that make it go


_CHECKS_BY_RULE = {
    "out-of-order": _LearntCheck("x-order", is_on_parent=True),
    "bad-format": _LearntCheck("pattern"),
    "missing-asset": _LearntCheck("x-path", fewest=HABIT),
}


def loosen(state: UpdateState, gaps: Mapping[Gap, list[Value]]) -> None:
    for gap, values in gaps.items():
        if gap.lack is Lack.TYPE:
            _allow_type(state, gap.node, gap.what, values)
        elif gap.lack is Lack.REQUIRED_KEY:
            _allow_absence(state, gap.node, gap.what, values)
    _drop_checks(state)
    _allow_repeats(state)


def _allow_type(state: UpdateState, node: Node, name: str, values: list[Value]) -> None:
    acceptance, usual = state.acceptance, list(node.types)
    findings = [acceptance.finding("wrong-type", at, at.value if is_scalar(at.value) else None) for at in values]
    standings = list(map(acceptance.standing, findings))
    if not are_meant(standings) or not state.edited.is_learnt(node, "type"):
        return
    naming = {keyword: setting for keyword, setting in node.written.items() if keyword.startswith(("x-ref", "x-path"))}
    if "x-id" in node.keywords or (naming and name not in ("array", "null", "string")):
        return  # such a value can be no id
    meant = [at for at, standing in zip(values, standings, strict=True) if standing is Standing.MEANT]
    may_be_quoted = name == "string" and not {"number", "integer", "boolean"}.isdisjoint(usual)
    quoted = [at for at in meant if may_be_quoted and re.match(QUOTED, at.value)]
    if len(meant) == len(quoted) < HABIT:
        return
    schema = state.edited.schema(node)
    types = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    schema["type"] = [*types, "number" if name == "integer" else name]
    if naming and name == "array":
        schema["items"] = naming | {keyword: True for keyword in ("x-open",) if keyword in schema}
    if may_be_quoted and len(quoted) < HABIT:  # "free" may now stand for a price, and "5" still may not
        schema.setdefault("allOf", []).append({"if": {"type": "string", "pattern": QUOTED}, "then": {"type": usual}})
    _say(state, node, f"a value may be of type {name}", meant[0])


def _allow_absence(state: UpdateState, node: Node, key: str, records: list[Value]) -> None:
    standings = [standing for record in records for standing in _standings_of_absence(state, record, key)]
    if not are_meant(standings) or not state.edited.may_edit(node):
        return
    schema = state.edited.schema(node)
    needs = [other for other in schema.get("dependentRequired", ()) if any(other in record for record in records)]
    for *outer, last in (("required",), *(("dependentRequired", other) for other in needs)):
        holder = schema[outer[0]] if outer else schema
        if key in holder.get(last, ()) and state.record.has(state.edited.place(node, *outer, last), key):
            holder[last].remove(key)
            if not holder[last]:
                del holder[last]
            _say(state, node, f"the key {code(key)} may be left out", records[0])


def _standings_of_absence(state: UpdateState, record: Value, key: str) -> Iterator[Standing]:
    """Where another key seems to be this one, misspelt, the error is at that key."""
    acceptance = state.acceptance
    if finding := acceptance.finding("missing-key", record, key):
        yield acceptance.standing(finding)
        return
    for other in record:
        finding = acceptance.finding(UNKNOWN_NAME, other, other.value)
        if finding and finding.rule == "unknown-key":
            yield acceptance.standing(finding)


def _drop_checks(state: UpdateState) -> None:
    documents = {document.source.path: document for document in state.validation.dataset.written}
    by_check: dict[tuple[Node, _LearntCheck, Hashable], list[tuple[Finding, Value]]] = {}
    for finding in state.validation.report.findings:
        if (check := _CHECKS_BY_RULE.get(finding.rule)) and finding.at.path in documents:
            at = Value.root(documents[finding.at.path]).descend(finding.at.steps)
            holder = at.parent if check.is_on_parent else at
            if at.parent is not None and finding.value == at.step and not check.is_on_parent:
                holder = at.parent.key(str(at.step))
            if holder is None:
                continue
            for node in holder.shape.nodes_with(check.keyword):
                by_check.setdefault((node, check, identity(_part_for(node, check, at))), []).append((finding, at))
    for (node, check, _), found in by_check.items():
        standings = [state.acceptance.standing(finding) for finding, _ in found]
        at = found[0][1]
        part = _part_for(node, check, at)
        is_learnt = state.record.has_all(state.edited.place(node, check.keyword), part)
        if is_learnt and are_meant(standings) and standings.count(Standing.MEANT) >= check.fewest:
            schema = state.edited.schema(node)
            setting = schema.pop(check.keyword)
            if isinstance(setting, list) and (rest := [keys for keys in setting if keys not in part]):
                schema[check.keyword] = rest
            _say(state, node, f"{code(check.keyword)} no longer holds", at)


def _part_for(node: Node, check: _LearntCheck, at: Value) -> Json:
    """Of the keyword's setting: all of it, or those of an object's orders that have this key."""
    setting = node.written[check.keyword]
    return [keys for keys in setting if at.step in keys[1:]] if isinstance(setting, list) else setting


def _allow_repeats(state: UpdateState) -> None:
    """Also in a table that this update has made, where it is our guess that is wrong."""
    by_id: dict[tuple[str, Id], list[Value]] = {}
    for _, later in repeated_entries(state.validation.index, state.validation.dataset, state.contract.stages):
        if not state.contract.tables[later.key.table].may_repeat(later.key.id):
            by_id.setdefault((later.key.table, later.key.id), []).append(later.definition)
    for (name, id), places in by_id.items():
        findings = [state.acceptance.finding("duplicate-id", at, at.value) for at in places]
        is_learnt = all(state.edited.is_learnt(node, "x-id") for node in places[0].shape.nodes_with("x-id"))
        is_meant = state.record.exists and is_learnt and are_meant(map(state.acceptance.standing, findings))
        if state.learnt(id, "tables", name, "may-repeat"):
            continue  # a person took it out
        if is_meant or name not in state.project.contract.tables:
            table = state.edited.table(name)
            if table.get("may-repeat") is not False:
                table["may-repeat"] = [id, *table.get("may-repeat", ())]
                state.say(LOOSENED, f"{name} may define {show(id)} more than once", places[0])


def allow_dialect(state: UpdateState, needed: Iterable[str]) -> None:
    """`needed` is what the files now show the game's reader to accept. A file that is not read hides all its data."""
    for name in (extension.replace("_", "-") for extension in needed):
        rule, fewest = ("duplicate-key", HABIT) if name == "duplicate-keys" else ("invalid-json", 1)
        standings = [state.acceptance.standing(one) for one in state.validation.report.findings if one.rule == rule]
        is_meant = state.record.exists and are_meant(standings) and standings.count(Standing.MEANT) >= fewest
        setting, place = state.edited.settings.get("json", {}).get(name), state.edited.place(None, "json", name)
        is_as_learnt = not state.record.has_any(place) if setting is None else state.record.has(place, setting)
        if is_meant and not setting and is_as_learnt:
            state.edited.settings.setdefault("json", {})[name] = True
            state.say(LOOSENED, f"the files may have {code(name)}")


def _say(state: UpdateState, node: Node, what: str, at: Value) -> None:
    state.say(LOOSENED, what, at, f", in {os.path.basename(node.address.path)}")
