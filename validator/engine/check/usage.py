"""Entries that nothing uses, or nothing leads to. That can be said only once all who might use them have passed."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from validator.engine.contract.contract import Contract
from validator.engine.data.entry import entry_around
from validator.engine.data.index import Index
from validator.engine.data.problem import Problem
from validator.engine.data.table_settings import TableSettings
from validator.engine.model.stages import Stage
from validator.engine.model.subjects import EntryKey
from validator.engine.model.wording import code, listed, show

MayBeUsed = Callable[[object], bool]  # whether something that could not be checked may refer to this id


class UsageCheck(NamedTuple):
    rule: str
    table: TableSettings
    find: Callable[[TableSettings, Index, MayBeUsed], Iterator[Problem]]
    earlier_stages: list[Stage]  # the others that define the table or refer to it


def usage_checks(contract: Contract) -> dict[int, list[UsageCheck]]:
    """By the number of the last stage that concerns each table."""
    watched = [name for name, table in contract.tables.items() if table.must_be_used or table.starts is not None]
    stages: dict[str, dict[Stage, None]] = {name: {} for name in watched}
    for kind in contract.files:
        for name in (kind.defines | kind.refers_to) & stages.keys():
            stages[name][kind.stage] = None
    for name in [name for name in stages if contract.tables[name].has_texts]:
        if contract.texts_stage:
            stages[name][contract.texts_stage] = None
        else:
            del stages[name]
    checks: dict[int, list[UsageCheck]] = {}
    for name, some in stages.items():
        *earlier, last = some or contract.stages[-1:]
        table = contract.tables[name]
        if table.starts is None:
            check = UsageCheck("unused-id", table=table, find=_unused, earlier_stages=earlier)
        else:  # which finds all that is unused too
            check = UsageCheck("unreachable-id", table=table, find=_unreachable, earlier_stages=earlier)
        checks.setdefault(last.number, []).append(check)
    return checks


def missing_starts(table: TableSettings, index: Index) -> list[str]:
    """With one of these, all that follows it would seem to be out of reach."""
    if table.is_local or not table.starts:
        return []
    return [show(id) for id in table.starts if not index.find(table.name, id) and id not in index.outside[table.name]]


def _unused(table: TableSettings, index: Index, may_be_used: MayBeUsed) -> Iterator[Problem]:
    name = code(table.name)
    for id in index.unused(table.name):
        if not may_be_used(id.value):
            yield Problem(id, f"nothing refers to {show(id.value)} in {name}", help="use it somewhere, or remove it")


def _unreachable(table: TableSettings, index: Index, may_be_used: MayBeUsed) -> Iterator[Problem]:
    keys, starts = index.keys(table.name), table.starts or ()
    named = [table.key(id, scope) for scope in dict.fromkeys(key.scope for key in keys) for id in starts]
    pending = [entry.key for entry in map(index.get, named) if entry]
    pending += [key for key in keys if may_be_used(key.id) or key in index.uses_in_code]
    leads: dict[EntryKey, list[EntryKey]] = {}
    for link in index.links_to(table.name):
        for position, target in index.targets(link):
            user = entry_around(link.references.column.at(position), [table.name])
            if user:
                leads.setdefault(user.key, []).append(target)
            else:
                pending.append(target)
    reached = set()
    while pending:
        reached.add(key := pending.pop())
        pending += leads.pop(key, ())
    origins = listed([*map(show, starts[:3]), "outside the table"], "or")
    for entry in filter(None, (index.get(key) for key in keys if key not in reached)):
        message = f"no chain of references leads to {show(entry.definition.value)} in {code(table.name)} from {origins}"
        yield Problem(entry.definition, message, help="refer to it from an entry that can be reached, or remove it")
