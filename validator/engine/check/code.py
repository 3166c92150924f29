"""Checks the ids that `used-from` finds in the game's code."""

from validator.engine.check.progress import Progress
from validator.engine.data.index import Index
from validator.engine.data.table import CodeUse
from validator.engine.data.table_settings import TableSettings
from validator.engine.keywords.ledger import LIKELY_TYPO
from validator.engine.model.edits import Splice
from validator.engine.model.findings import Finding, Fix, Severity
from validator.engine.model.report import Status
from validator.engine.model.similar import Names, did_you_mean, is_likely_slip
from validator.engine.model.stages import Stage
from validator.engine.model.wording import code, count, show


def check_code(progress: Progress, stage: Stage, tables: list[TableSettings], may_lack_any_id: bool) -> None:
    """`stage` is the last that defines each of these tables."""
    has_errors = progress.has(Severity.ERROR, stage)
    for table in tables:
        earlier = [progress.results[other.number].status for other in progress.contract.defining_stages(table)[:-1]]
        has_failed = has_errors or Status.FAILED in earlier
        if lack := progress.index.outside[table.name].lack:
            progress.skip("unknown-id", lack, stage)
        elif may_lack_any_id or Status.SKIPPED in earlier or (has_failed and progress.shapes.may_hide_ids(table.name)):
            progress.skip("unknown-id", f"a mistake may hide ids of {code(table.name)} that the code uses", stage)
        else:
            _check_uses(progress, stage, table)


def _check_uses(progress: Progress, stage: Stage, table: TableSettings) -> None:
    index, name = progress.index, code(table.name)
    found = index.code[table.name]
    unresolved = [use for use in found.uses if not index.is_known_to_code(table.name, use)]
    doubtful = [use for use in unresolved if not progress.may_be_hidden(use.written)]
    unknown = [use for use in doubtful if not table.is_external(use.id) or _is_abstract(use, table, index)]
    for reason in found.idle:
        progress.skip("unknown-id", reason, stage, is_partial=True)
    if passed_over := len(unresolved) - len(unknown):
        reason = f"{count(passed_over, 'use')} of {name} in code may name an id that is outside the data, or hidden"
        progress.skip("unknown-id", reason, stage, is_partial=True)
    if doubtful:
        names = Names(str(table.qualified(id)) for id in index.nameable(table.name, "") if isinstance(id, str))
        progress.add(_unknown_id(use, table, index, names, stage) for use in unknown)
        external = (use for use in doubtful if table.is_external(use.id) and not _is_abstract(use, table, index))
        progress.add(filter(None, (_likely_typo(use, table, index, names, stage) for use in external)))


def _is_abstract(use: CodeUse, table: TableSettings, index: Index) -> bool:
    """Of a use that names no other entry."""
    return index.get(table.key(use.id, ""), may_be_abstract=True) is not None


def _likely_typo(use: CodeUse, table: TableSettings, index: Index, names: Names, stage: Stage) -> Finding | None:
    """`external` is not for slips of the data's own ids."""
    meant = [name for name in _closest(use.written, table, names) if is_likely_slip(use.written, name)]
    if not meant:
        return None
    message = f"{show(use.id)} is not in {code(table.name)}, but is very like {show(meant[0])}"
    unknown = _unknown_id(use, table, index, names, stage)
    return unknown._replace(rule=LIKELY_TYPO.name, severity=LIKELY_TYPO.severity, message=message)


def _unknown_id(use: CodeUse, table: TableSettings, index: Index, names: Names, stage: Stage) -> Finding:
    if _is_abstract(use, table, index):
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
