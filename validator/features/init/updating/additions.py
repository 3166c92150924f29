"""Takes in the keys, words and tags that are new, unless they look like slips."""

import os
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy

from validator.engine.data import naming
from validator.engine.data.column import Column
from validator.engine.data.value import Value
from validator.engine.formats.names import is_comment_key
from validator.engine.loading.survey import sites_of
from validator.engine.model.findings import Severity
from validator.engine.model.similar import Names, is_likely_slip
from validator.engine.model.values import Json
from validator.engine.model.wording import code, show
from validator.engine.schema.node import Node
from validator.engine.schema.shape import Shape
from validator.engine.schema.union import Union
from validator.features.init.gaps import Gap, Lack
from validator.features.init.updating.acceptance import UNKNOWN_NAME, Standing
from validator.features.init.updating.learning import Learner
from validator.features.init.updating.state import ADDED, NOT_ADDED, UpdateState

_NOUNS = {Lack.WORD: "value", Lack.TAG: "kind of record"}

Gaps = Mapping[Gap, list[Value]]


def add_new_names(state: UpdateState, learner: Learner, closed_gaps: Gaps) -> None:
    """`closed_gaps` are what the schemas refuse."""
    open_gaps: dict[Gap, list[Value]] = {}
    for site in sites_of(state.contract, state.validation.dataset.readable, [naming.OPEN, "properties"]):
        if naming.OPEN in site.shape.keywords:
            for gap, at in (*_new_in_objects(site.shape, site.column.only(dict)), *_new_words(site.shape, site.column)):
                open_gaps.setdefault(gap, []).append(at)
    gaps = {gap: values for gap, values in closed_gaps.items() if _may_grow(state, gap)} | open_gaps
    taken: dict[tuple[Node, Lack], list[Json]] = {}
    words: dict[tuple[Node, str], dict[Json, Value]] = {}
    to_describe = {}
    # The commonest goes first, so that a new key is taken in and its misspelling is not.
    for gap, values in sorted(gaps.items(), key=lambda pair: -len(pair[1])):
        others = taken.setdefault((gap.node, gap.lack), [])
        what = f"the key {code(gap.what)}" if gap.lack is Lack.KEY else f"the {_NOUNS[gap.lack]} {show(gap.what)}"
        uses = [_name_in(value, gap) for value in values]
        if state.record.exists and _was_taken_out(state, gap):
            continue
        if reason := _why_refused(state, gap, uses, others, is_open=gap in open_gaps):
            state.say(NOT_ADDED, what, uses[0], f": {reason}")
            continue
        others.append(gap.what)
        file = os.path.basename(gap.node.address.path)
        if gap.lack is Lack.WORD:
            words.setdefault((gap.node, file), {})[gap.what] = uses[0]
        else:
            state.say(ADDED, what, uses[0], f", to {file}")
        if not _add_as_it_is(state, gap):
            to_describe[gap] = values
    for (_, file), some in words.items():
        state.say_added("value", some, file)
    if to_describe:
        learner.add_schemas(to_describe)


def _new_in_objects(shape: Shape, records: Column) -> Iterator[tuple[Gap, Value]]:
    """Keys; or tags, for the records that no branch of an open union is for."""
    holder = shape.nodes_with(naming.OPEN)[0]
    if not records.values or not any(node.properties for node in holder.possible):
        return
    if (union := _open_union(shape, holder)) and holder.then not in shape.nodes:
        for record in records.places():
            if type(tag := record.value.get(union.tag)) in (str, int) and tag not in union.all_tags:
                yield Gap(Lack.TAG, holder, tag, union), record
        return
    if shape.undecided:
        return
    branches = [branch for node in shape.nodes for union in node.alternatives for branch in union.branches]
    chosen = [node for branch in branches if branch in shape.nodes for node in branch.unconditional if node.properties]
    keys = records.keys()
    unknown = {key for key in set(keys.values) if not any(node.declared_at(key) for node in shape.nodes)}
    for key in keys.among({key for key in unknown if not is_comment_key(key)}).places():
        if key.parent is not None and not _is_inherited(key.parent, key.value):
            yield Gap(Lack.KEY, chosen[-1] if chosen else holder, key.value), key.parent


def _open_union(shape: Shape, holder: Node) -> Union | None:
    """As `init` writes one: an `if` lists the tags, and its `then` has a branch for each."""
    if holder.condition is None or holder.then is None or not holder.then.alternatives:
        return None
    union = shape.shapes.union(holder.then.alternatives[0])
    tags = holder.condition.properties.get(union.tag or "")
    return union if tags and "enum" in tags.keywords else None


def _is_inherited(record: Value, key: str) -> bool:
    """Then it is learnt where it is written."""
    writer, own = record[key].origin.parent, record.origin
    return writer is None or writer.document is not own.document or writer.steps != own.steps


def _new_words(shape: Shape, column: Column) -> Iterator[tuple[Gap, Value]]:
    if known := naming.open_words(shape.nodes):
        texts = column.only(str)
        for word in texts.among(set(texts.values).difference(known)).places():
            yield Gap(Lack.WORD, shape.nodes_with("examples")[0], word.value), word


def _may_grow(state: UpdateState, gap: Gap) -> bool:
    """Of a closed set. Where we know that a person closed it, it stays so."""
    keywords = {Lack.KEY: "additionalProperties", Lack.WORD: "enum", Lack.TAG: gap.union and gap.union.keyword}
    keyword = keywords.get(gap.lack)
    if not keyword or (gap.lack is Lack.WORD and keyword not in gap.node.keywords):
        return False
    return not state.is_open or state.record.has_any(state.edited.place(gap.node, keyword))


def _name_in(value: Value, gap: Gap) -> Value:
    if gap.lack is Lack.KEY:
        return value.key(gap.what)
    return value[gap.union.tag] if gap.union and gap.union.tag else value


def _was_taken_out(state: UpdateState, gap: Gap) -> bool:
    record, place = state.record, state.edited.place
    if gap.lack is Lack.KEY:
        return record.has_any(place(gap.node, "properties", gap.what))
    if gap.union and gap.union.tag:
        return record.has(place(gap.node, "if", "properties", gap.union.tag, "enum"), gap.what)
    return any(record.has(place(gap.node, keyword), gap.what) for keyword in ("examples", "enum"))


def _why_refused(state: UpdateState, gap: Gap, uses: list[Value], others: list[Json], is_open: bool) -> str | None:
    """`others` are those that were just taken in beside it."""
    if not state.edited.may_edit(gap.node):
        return "its schema is outside the contract's folder"
    findings = [finding for use in uses if (finding := state.acceptance.finding(UNKNOWN_NAME, use, gap.what))]
    standings = set(map(state.acceptance.standing, findings))
    if is_open and any(finding.severity is Severity.ERROR for finding in findings):
        return "it has an error"  # such as standing in place of a required key
    if is_open and Standing.MEANT in standings:
        return None
    if meant := _probably_meant(gap.what, _known_beside(gap, uses[0]), others):
        return f"it may be a misspelt {meant}"
    return "it may be a mistake" if Standing.OLD_MISTAKE in standings or (is_open and findings) else None


def _known_beside(gap: Gap, use: Value) -> Iterable[Json]:
    if gap.lack is Lack.KEY and use.parent is not None:
        return use.parent.shape.declared_keys
    return gap.union.all_tags.values() if gap.union else gap.node.allowed or naming.open_words(use.shape.nodes)


def _probably_meant(name: Json, known: Iterable[Json], others: list[Json]) -> str | None:
    by_text = {str(one): one for one in known}
    if str(name) in by_text:  # one of the two is quoted
        return show(by_text[str(name)])
    meant = Names(by_text).misspelt_as(str(name)) or [one for one in others if is_likely_slip(str(name), str(one))]
    return show(meant[0]) if meant else None


def _add_as_it_is(state: UpdateState, gap: Gap) -> bool:
    """Whether that was enough, and it needs no schema of its own."""
    schema = state.edited.schema(gap.node)
    if gap.lack is Lack.WORD:
        schema["enum" if "enum" in schema else "examples"].append(gap.what)
        return True
    if gap.lack is Lack.KEY and isinstance(schema.get("additionalProperties"), dict):
        schema.setdefault("properties", {})[gap.what] = deepcopy(schema["additionalProperties"])
        return True
    if gap.union and gap.union.tag and not gap.node.alternatives:
        schema["if"]["properties"][gap.union.tag]["enum"].append(gap.what)
    return False
