"""Checks the ids that `used-from` finds in the game's code."""

from collections.abc import Callable

from validator.engine.data.index import Index
from validator.engine.data.table import CodeUse
from validator.engine.data.table_settings import TableSettings
from validator.engine.model.edits import Splice
from validator.engine.model.findings import Finding, Fix, Severity
from validator.engine.model.report import NotChecked
from validator.engine.model.similar import Names, did_you_mean
from validator.engine.model.stages import Stage
from validator.engine.model.wording import code, count, show


def check_code(
    table: TableSettings, index: Index, stage: Stage, may_be_hidden: Callable[[str], bool]
) -> tuple[list[Finding], list[NotChecked]]:
    """`may_be_hidden` says whether a known error may hide the entry that has an id."""
    found, name = index.code[table.name], code(table.name)
    unresolved = [use for use in found.uses if not index.is_known_to_code(table.name, use)]
    unknown = [use for use in unresolved if not table.is_external(use.id) and not may_be_hidden(use.written)]
    gaps = [NotChecked("unknown-id", reason, stage.number, is_partial=True) for reason in found.idle]
    if passed_over := len(unresolved) - len(unknown):
        reason = f"{count(passed_over, 'use')} of {name} in code may name an id that is outside the data, or hidden"
        gaps.append(NotChecked("unknown-id", reason, stage.number, is_partial=True))
    if not unknown:
        return [], gaps
    names = Names(str(table.qualified(id)) for id in index.nameable(table.name, "") if isinstance(id, str))
    return [_unknown_id(use, table, index, names, stage) for use in unknown], gaps


def _unknown_id(use: CodeUse, table: TableSettings, index: Index, names: Names, stage: Stage) -> Finding:
    if index.get(table.key(use.id, ""), may_be_abstract=True):
        closest, help = [], "that entry is abstract, and so can only be a parent; name one of its children"
    else:
        closest = _closest(use.written, table, names)
        help = did_you_mean(closest) or "name one that exists, or add that entry"
    return Finding(
        "unknown-id",
        severity=Severity.ERROR,
        stage=stage.number,
        at=use.locate(),
        message=f"there is no {show(use.id)} in {code(table.name)}",
        help=help,
        fixes=tuple(Fix(Splice(*use.span, name), is_safe=False) for name in closest),
        value=use.id,
        spans_files=True,
        is_in_code=True,
    )


def _closest(written: str, table: TableSettings, names: Names) -> list[str]:
    """Spelt as the code spells it, with or without a namespace."""
    prefix = f"{table.namespace}:" if table.namespace and ":" not in written else ""
    recased = names.other_case(prefix + written)
    return [name.removeprefix(prefix) for name in ([recased] if recased else names.closest(prefix + written))]
