"""Reads older data through `x-was`, so that it has today's keys and units. It writes nothing."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from validator.engine.contract.contract import Contract
from validator.engine.data.column import ShapedColumn
from validator.engine.data.document import Document
from validator.engine.data.value import Value
from validator.engine.formats.source import SourceFile
from validator.engine.keywords.was import WAS, former_keys, former_keys_in, is_disputed, lacks_tested_key, repair_of
from validator.engine.loading.compose import compose
from validator.engine.loading.sources import LayerFiles, Sources
from validator.engine.loading.survey import sites_of
from validator.engine.model.edits import RenameKey
from validator.engine.model.layers import SHIPPED
from validator.engine.model.subjects import Subject
from validator.engine.model.values import Step, Steps
from validator.engine.schema.node import Node


def upgraded(contract: Contract, source: SourceFile) -> SourceFile:
    """The file as `--fix` would rename its keys, if it were alone. With no former key, it is the same object."""
    [after] = with_upgraded_files(contract, Sources((LayerFiles(SHIPPED, {source.name: source}),), assets={})).files
    return after


def with_upgraded_files(contract: Contract, sources: Sources) -> Sources:
    while WAS in contract.schemas.keywords:
        repairs: dict[SourceFile, dict[Steps, RenameKey]] = {}
        for key in _certain_former_keys(contract, sources):
            if repair := repair_of(key):
                repairs.setdefault(key.origin.document.source, {})[repair.steps] = repair
        if not repairs:
            break
        edited = {source: source.edited(list(some.values())) for source, some in repairs.items()}
        layers = (
            LayerFiles(layer, {name: edited.get(source, source) for name, source in files.items()})
            for layer, files in sources.layers
        )
        sources = sources._replace(layers=tuple(layers))  # which may uncover former keys inside these
    return sources


def _certain_former_keys(contract: Contract, sources: Sources) -> Iterator[Value]:
    readable = [source for source in sources.files if source.has_data and not source.faults]
    yield from filter(_is_certain, _former_keys_in(contract, map(contract.document_of, readable)))
    # A child or a patch may inherit the key that chooses its branch. No `@combine` was written for older data.
    finished = compose(contract._replace(combiners={}), sources).readable
    for key in _former_keys_in(contract, (document for document in finished if document.is_composed)):
        is_its_own = key.is_written and key.origin.subject.nearest_entry == key.subject.nearest_entry
        if is_its_own and _is_certain(key):
            yield key


def _former_keys_in(contract: Contract, documents: Iterable[Document]) -> Iterator[Value]:
    for site in sites_of(contract, documents, [WAS]):
        yield from former_keys_in(ShapedColumn(site.shape, site.column))


def _is_certain(key: Value) -> bool:
    record = key.parent
    assert record is not None
    outer: Value | None = record
    while outer is not None:
        if lacks_tested_key(outer):
            nodes = set(outer.slot.possible)
            for step in record.steps[len(outer.steps) :]:
                nodes = {part for node in nodes for inner in _nodes_at(node, step) for part in inner.possible}
            if is_disputed(key.value, nodes):
                return False
        outer = outer.parent
    return True


def _nodes_at(node: Node, step: Step) -> Iterable[Node]:
    if isinstance(step, str) and step in node.properties:
        return [node.properties[step]]
    return [inner for inner in node.below() if inner not in node.properties.values()]


class RenamedSubjects:
    """Follows a subject that was stored as text. It stops at a change of unit, after which no stored value holds."""

    def __init__(self, contract: Contract, documents: Iterable[Document]) -> None:
        self._todays: dict[tuple[str | None, str], str] = {}
        if WAS not in contract.schemas.keywords:
            return
        for site in sites_of(contract, list(documents), [WAS]):
            for former, move in former_keys(site.shape).items():
                for record in site.column.only(dict).places():
                    if move.times == 1 and former not in record.value:
                        old, new = (Subject(record.subject, "key", key) for key in (former, move.key))
                        for file in (record.file, None):
                            self._todays[file, str(old)] = str(new)
                            self._todays[file, old.stored] = new.stored
                            self._todays[file, old.without_positions()] = new.without_positions()

    def todays(self, file: str | None, subject: str) -> str:
        text = ""
        for step in re.split(r"(?=[.\[])", subject):
            text = self._todays.get((file, text + step), text + step)
        return text


class TodaysPlace(NamedTuple):
    steps: Steps
    times: Decimal  # what a number that was written for the older place is multiplied by


def todays_place(root: Value, older: Iterable[Step]) -> TodaysPlace:
    """`root` has today's keys. The place need not be in it, and an index may be text, as in a pointer."""
    at: Value | None = root
    shape, times = root.shape, Decimal(1)
    steps: list[Step] = []
    for written in older:
        step, times = written, Decimal(1)
        holder = None if at is None else at.value
        if isinstance(holder, list):
            step = int(step) if str(step).isdecimal() else len(holder)
            steps.append(written)
            is_there = step < len(holder)
        else:
            was_left = isinstance(holder, dict) and step in holder  # for a person to decide
            if isinstance(step, str) and step in former_keys(shape) and not was_left:
                step, times = former_keys(shape)[step]
            steps.append(step)
            is_there = isinstance(holder, dict) and step in holder
        at = at[step] if at is not None and is_there else None
        shape = shape.member(step).base if at is None else at.shape
    return TodaysPlace(tuple(steps), times)
