"""Entries that nothing uses, or nothing leads to. That can be said only once all who might use them have passed."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from validator.engine.check.progress import Progress
from validator.engine.contract.contract import Contract
from validator.engine.data.entry import entry_around
from validator.engine.data.index import Index
from validator.engine.data.problem import Problem, to_finding
from validator.engine.data.table_settings import TableSettings
from validator.engine.model.findings import Finding, Severity
from validator.engine.model.stages import Stage
from validator.engine.model.subjects import EntryKey
from validator.engine.model.wording import code, listed, show


class UsageCheck(NamedTuple):
    table: TableSettings
    earlier_stages: list[Stage]  # the others that define the table or refer to it

    @property
    def rule(self) -> str:
        """What is unused is also out of reach, so a table needs only one of them."""
        return "unused-id" if self.table.starts is None else "unreachable-id"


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
        checks.setdefault(last.number, []).append(UsageCheck(contract.tables[name], earlier))
    return checks


def check_usage(
    progress: Progress,
    stage: Stage,
    check: UsageCheck,
    unused_texts: Callable[[str, Index], list[Finding]] | None = None,
) -> None:
    table, name, index = check.table, code(check.table.name), progress.index
    stopped = [
        other.name for other in check.earlier_stages if not progress.results[other.number].status.lets_others_run
    ]
    if reason := progress.unread_code.get(table.name):
        progress.skip(check.rule, reason, stage)
    elif stopped:
        progress.skip(check.rule, f"{listed(stopped)} did not pass, and may use {name}", stage)
    elif unused_texts:
        progress.add(one for one in unused_texts(table.name, index) if not progress.may_be_hidden(one.at.subject.step))
    elif missing := _missing_starts(table, index):
        message = f"the game starts from {listed(missing)} in {name}, but there is no such entry"
        help = "bring it back, or change `starts`"
        progress.add([Finding("unknown-id", Severity.ERROR, stage.number, progress.at_contract, message, help=help)])
    else:
        problems = _unused(table, progress) if table.starts is None else _unreachable(table, progress)
        progress.add(to_finding(problem, check.rule, Severity.WARNING, stage.number) for problem in problems)


def _missing_starts(table: TableSettings, index: Index) -> list[str]:
    """With one of these, all that follows it would seem to be out of reach."""
    if table.is_local or not table.starts:
        return []
    return [show(id) for id in table.starts if not index.find(table.name, id) and id not in index.outside[table.name]]


def _unused(table: TableSettings, progress: Progress) -> Iterator[Problem]:
    name = code(table.name)
    for id in progress.index.unused(table.name):
        if not progress.may_be_hidden(id.value):
            yield Problem(id, f"nothing refers to {show(id.value)} in {name}", help="use it somewhere, or remove it")


def _unreachable(table: TableSettings, progress: Progress) -> Iterator[Problem]:
    index = progress.index
    keys, starts = index.keys(table.name), table.starts or ()
    named = [table.key(id, scope) for scope in dict.fromkeys(key.scope for key in keys) for id in starts]
    pending = [entry.key for entry in map(index.get, named) if entry]
    pending += [key for key in keys if progress.may_be_hidden(key.id) or key in index.uses_in_code]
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
