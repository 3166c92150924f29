"""Decides what becomes of a reference that names nothing today, and of an id that is defined twice.

Only what looks like a slip is left as a finding. The rest is allowed, and listed for review.
"""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from validator.engine.data import naming
from validator.engine.data.entry import Entry, entry_at
from validator.engine.data.ids import Link
from validator.engine.data.index import Index
from validator.engine.data.value import Value
from validator.engine.loading.dataset import Dataset
from validator.engine.model.stages import Stage
from validator.engine.model.values import Id, Json
from validator.engine.model.wording import show
from validator.features.init.links.fields import folded, is_inside_text
from validator.features.init.links.overlap import is_distinctive
from validator.features.init.links.tables import IdSet, LearntTable, namespace_of
from validator.features.init.trial import Attempt
from validator.features.init.words import IdRank, id_rank

_MOST_USES_OF_SLIP = 2  # people do not make one slip three times, except by copying
_MANY_OUTSIDE = 8  # with this many ids from elsewhere, names near the table's own are to be expected
_LONG_NAME = 10  # a name this long is not one letter from another by chance
_FOUND_PER_SLIP = 10
_MOST_SLIPS = 3  # a game that defines more ids again means to, and will do so again


class UnknownId(NamedTuple):
    """A value that references have, and that no entry has as its id."""

    id: Id
    uses: int
    at: Value  # the first of them
    found_per_missing: float  # among the distinct values of its field
    is_id_elsewhere: bool  # then it is the guess of the field's tables that is wrong
    is_in_text: bool


class Allowance(NamedTuple):
    """For one table."""

    slips: list[tuple[UnknownId, str]]  # these stay findings, each with the reason
    known: list[UnknownId]
    external: list[str]
    ignores_case: bool

    @property
    def settings(self) -> dict[str, Json]:
        """What the table's settings gain."""
        known = [unknown.id for unknown in self.known]
        settings = {"ignore-case": self.ignores_case, "external": self.external, "known": known}
        return {key: value for key, value in settings.items() if value}


class _TableUsage(IdSet):
    """What the references to one table name. Those that may name several count for the first, and bring their ids."""

    def __init__(self, own: IdSet, others: Iterable[IdSet]) -> None:
        super().__init__(own.ids.union(*(other.ids for other in others)))
        self.own = own
        self.named: set[Id] = set()
        self.unknown: dict[Id, UnknownId] = {}

    @cached_property
    def is_mostly_used(self) -> bool:
        return len(self.ids & self.named) * 2 > len(self.ids)


def allowances(attempt: Attempt) -> dict[str, Allowance]:
    """By table. A namespace in which a table has no id is another game's, and `external`."""
    stages = attempt.contract.stages
    usages = _usages(attempt.index, stages)
    for fewer in attempt.with_fewer_mods():
        for name, usage in _usages(fewer.index, stages).items():
            for id, unknown in usage.unknown.items():  # only a later mod defines it
                usages.setdefault(name, usage).unknown.setdefault(id, unknown._replace(is_id_elsewhere=True))
    lacking = {
        name: {namespace_of(id) for id, unknown in usage.unknown.items() if not unknown.is_in_text}
        - {"", *usage.namespaces}
        for name, usage in usages.items()
    }
    foreign = set().union(*lacking.values())
    allowed = {}
    for name, usage in usages.items():
        # Where ids have namespaces, the next reference may be to one that only other tables' references name so far.
        external = lacking[name] if "" in usage.namespaces else foreign - usage.namespaces
        allowance = _allowance(usage, external)
        if allowance.settings or allowance.slips:
            allowed[name] = allowance
    return allowed


def _allowance(usage: _TableUsage, external: set[str]) -> Allowance:
    recased = {id for id in usage.unknown.keys() - usage.ids if folded(id) in usage.own.folded_ids}
    # One value in other letter case may be a slip; two show a game that does not mind.
    ignores_case = len(recased) > 1 and not usage.own.needs_case
    allowance = Allowance([], [], sorted(f"{namespace}:*" for namespace in external), ignores_case)
    for id in sorted(usage.unknown.keys() - (recased if ignores_case else set()), key=str):
        unknown = usage.unknown[id]
        needs_no_listing = unknown.is_in_text or namespace_of(id) in external
        if needs_no_listing and not usage.names.misspelt_as(str(id)):
            continue
        # A difference in letter case alone is no finding, because `--fix` would rewrite it, and the game may not mind.
        if folded(id) not in usage.folded_ids and (reason := why_is_a_slip(unknown, usage)):
            allowance.slips.append((unknown, reason))
        else:
            allowance.known.append(unknown)
    return allowance


def why_is_a_slip(unknown: UnknownId, usage: _TableUsage) -> str | None:
    """As one "salt_rign" is beside `salt_ring`."""
    name = unknown.id
    if not isinstance(name, str) or unknown.is_id_elsewhere or not (meant := usage.names.misspelt_as(name)):
        return None
    is_rare = unknown.uses <= _MOST_USES_OF_SLIP
    leaves_one_unused = usage.is_mostly_used and not usage.named.issuperset(meant)
    if len(usage.unknown) < _MANY_OUTSIDE:
        is_slip = leaves_one_unused or is_rare
    else:
        is_mostly_found = unknown.found_per_missing >= _FOUND_PER_SLIP
        is_slip = leaves_one_unused and is_rare and is_mostly_found and len(name) >= _LONG_NAME
    return f"it is one slip from {show(meant[0])}" if is_slip else None


def _usages(index: Index, stages: Sequence[Stage]) -> dict[str, _TableUsage]:
    ids = {
        name: IdSet(
            (key.id for key in index.keys(name)) if table.is_local else index.nameable(name, "", as_parent=True)
        )
        for name, table in index.settings.items()
    }
    all_ids = set().union(*(table.ids for table in ids.values()))
    fields = _by_field(index, stages)
    further: dict[str, set[str]] = {}
    for first, *others in (links[0].references.tables for links in fields):
        further.setdefault(first, set()).update(others)
    usages = {name: _TableUsage(ids[name], map(ids.__getitem__, others)) for name, others in further.items()}
    for links in fields:
        usage = usages[links[0].references.tables[0]]
        values = {id for link in links for id in link.references.ids}
        usage.named |= values
        unresolved = [use for link in links for use in index.unresolved(link)]
        uses = Counter(use.id for use in unresolved)
        is_in_text = names_ids_inside_text(links[0])
        for id, use in {use.id: use for use in reversed(unresolved)}.items():
            is_id_elsewhere = id in all_ids and (is_distinctive(id) or id in usage.ids)
            unknown = UnknownId(id, uses[id], use.at, len(values) / len(uses) - 1, is_id_elsewhere, is_in_text)
            if earlier := usage.unknown.get(id):
                unknown = earlier._replace(uses=earlier.uses + uses[id], is_in_text=earlier.is_in_text and is_in_text)
            usage.unknown[id] = unknown
    return usages


def _by_field(index: Index, stages: Sequence[Stage]) -> Collection[list[Link]]:
    """The index has a field once for each of its globs, files or branches."""
    fields: dict[object, list[Link]] = {}
    for link in (link for stage in stages for link in index.links_in(stage)):
        fields.setdefault((link.references.node, *link.references.tables), []).append(link)
    return fields.values()


def names_ids_inside_text(link: Link) -> bool:
    node = link.references.node
    return node is not None and is_inside_text(node.keywords.get(naming.REFERENCE_PATTERN))


def repeated_entries(index: Index, dataset: Dataset, stages: Sequence[Stage]) -> list[tuple[Entry, Entry]]:
    """Each after the first of its id. The index does not see those that one mod has twice."""
    in_mods = ((entry_at(first), entry_at(again)) for first, again in dataset.repeats)
    pairs = [pair for stage in stages for pair in index.repeats(stage)]
    return pairs + [(first, again) for first, again in in_mods if first and again]


def allowed_repeats(attempt: Attempt, tables: Iterable[LearntTable]) -> dict[str, list[Id]]:
    """By table, the ids that may be repeated on purpose. The others stay findings."""
    by_table: dict[str, list[tuple[Entry, Entry]]] = {}
    for first, again in repeated_entries(attempt.index, attempt.dataset, attempt.contract.stages):
        by_table.setdefault(again.key.table, []).append((first, again))
    return {
        table.name: sorted({again.definition.value for _, again in by_table[table.name]}, key=str)
        for table in tables
        if table.name in by_table and table.fields and not _are_slips(by_table[table.name], table)
    }


def may_repeat(ids: list[Id], is_strict: bool) -> Json:
    """The setting that allows them."""
    return ids if is_strict or len(ids) <= _MOST_SLIPS else True


def _are_slips(repeats: list[tuple[Entry, Entry]], table: LearntTable) -> bool:
    """A few ids that each stand twice in one file are. Another file may override an entry."""
    is_surely_an_id = table.is_sure and (table.is_used or id_rank(table.fields[0].key) is IdRank.PLAIN)
    are_few = len({again.key for _, again in repeats}) == len(repeats) <= _MOST_SLIPS
    return is_surely_an_id and are_few and all(_file_or_folder(one) == _file_or_folder(two) for one, two in repeats)


def _file_or_folder(entry: Entry) -> str:
    """The folder, if the entry is a whole file."""
    return entry.record.file if entry.record.parent else posixpath.dirname(entry.record.file)
