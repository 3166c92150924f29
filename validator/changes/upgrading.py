"""Reads older data through `x-was`, so that it has today's keys and units. It writes nothing."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from validator.engine.contract.contract import Contract
from validator.engine.data.column import ShapedColumn
from validator.engine.data.document import Document
from validator.engine.data.value import Value
from validator.engine.formats.source import SourceFile
from validator.engine.keywords.was import WAS, former_keys, former_keys_in, is_disputed, repair_of
from validator.engine.loading.sources import LayerFiles, Sources
from validator.engine.loading.survey import sites_of
from validator.engine.model.subjects import Subject
from validator.engine.model.values import Step, Steps
from validator.engine.schema.node import Node


def upgraded(contract: Contract, source: SourceFile) -> SourceFile:
    """The file as `--fix` would rename its keys. With no former key, it is the same object."""
    while WAS in contract.schemas.keywords and source.has_data and not source.faults:
        sites = sites_of(contract, [contract.document_of(source)], [WAS])
        keys = (key for site in sites for key in former_keys_in(ShapedColumn(site.shape, site.column)))
        repairs = {repair.steps: repair for repair in map(repair_of, filter(_is_certain, keys)) if repair}
        if not repairs:
            break
        source = source.edited(list(repairs.values()))  # which may uncover former keys inside these
    return source


def _is_certain(key: Value) -> bool:
    """A file is read alone here, so a child or a mod's patch may lack the key that chooses its branch."""
    record = key.parent
    assert record is not None
    outer: Value | None = record
    while outer is not None:
        tests = [test for node in outer.shape.nodes if node.condition for test in node.condition.possible]
        tested = {name for test in tests for name in (*test.properties, *test.keywords.get("required", ()))}
        if isinstance(outer.value, dict) and not tested <= outer.value.keys():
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


def with_upgraded_files(contract: Contract, sources: Sources) -> Sources:
    layers = (
        LayerFiles(layer, {name: upgraded(contract, source) for name, source in files.items()})
        for layer, files in sources.layers
    )
    return sources._replace(layers=tuple(layers))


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
