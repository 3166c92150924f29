"""`x-ref`: this value names an entry."""

from collections.abc import Iterator
from functools import cached_property

from validator.documents.naming import REFERENCE
from validator.documents.problem import Problem
from validator.index.entry import Entry
from validator.index.index import Use
from validator.keywords.inspection import Inspection
from validator.keywords.keyword import Check, Keyword, is_list_of, is_name
from validator.keywords.messages import suggest
from validator.keywords.names import ID_TYPES, unreached_elements, values_that_name_nothing
from validator.keywords.rules import WRONG_TYPE, KeywordRule, Precedence
from validator.model.manual import EnginePage
from validator.model.similar import Names, did_you_mean
from validator.model.values import Id
from validator.model.wording import code, listed, show

_FEW_ENOUGH_TO_LIST = 12

UNKNOWN_ID = KeywordRule(
    "unknown-id",
    Precedence.LINK,
    EnginePage(
        group="Links",
        finds="A reference names no entry of its table.",
        why="The look-up fails when a player gets that far, which may be hours into a game.",
        schema='{"items": {"properties": {"id": {"x-id": "items"}, "from": {"x-ref": "items"}}}}',
        bad='[{"id": "ore"}, {"id": "bar", "from": "oer"}]',
        good='[{"id": "ore"}, {"id": "bar", "from": "ore"}]',
    ),
    spans_files=True,
)


def _unknown_ids(inspection: Inspection) -> Iterator[Problem]:
    targets: dict[tuple[str, ...], _Targets] = {}
    for link in inspection.index.links_in(inspection.stage):
        tables, file = link.references.tables, link.group.scope
        if not link.references.ids or not _can_be_checked(inspection, tables, file):
            continue
        for use in inspection.index.unresolved(link):
            if (file, *tables) not in targets:
                targets[file, *tables] = _Targets(inspection, tables, file)
            if not (inspection.is_skipped and targets[file, *tables].may_have_lost(use)):
                yield targets[file, *tables].explain(use)


def _can_be_checked(inspection: Inspection, tables: list[str], file: str) -> bool:
    hidden = {table: culprits for table in tables if (culprits := inspection.files_that_hide_ids(table, file))}
    for table, culprits in hidden.items():
        reason = f"a mistake in {listed(culprits, most=5)} may hide ids of the table {code(table)}"
        inspection.not_checked(UNKNOWN_ID.name, reason)
    return not hidden


class _Targets:
    """The entries that a field could have named."""

    def __init__(self, inspection: Inspection, tables: list[str], file: str) -> None:
        self._inspection = inspection
        self._index = inspection.index
        self._tables = tables
        self._file = file

    def may_have_lost(self, use: Use) -> bool:
        """Whether a faulty id may be the one that is meant. It is not, if this is a near miss of a sound one."""
        if not any(map(self._inspection.has_faulty_ids, self._tables)):
            return False
        near = self._names.closest(use.id) if isinstance(use.id, str) else []
        meant = [entry.definition for name in near for entry in self._entries_called(name)]
        return not meant or any(map(self._inspection.has_failed, meant))

    def explain(self, use: Use) -> Problem:
        at = use.at
        message = f"there is no {show(at.value)} in {listed([code(table) for table in self._tables], 'or')}"
        for unseen in self._entries_called(use.id):
            definer, here = self._index.stage_of(unseen).name, self._inspection.stage.name
            help = f"it is defined in stage {code(definer)}, which stage {code(here)} does not need"
            return Problem(at, message, related=[unseen.definition], help=help)
        if not isinstance(use.id, str):
            return Problem(at, message, help=self._some_ids)
        closest, fixes = suggest(at, self._names)
        meant = [entry.definition for name in closest for entry in self._entries_called(name)]
        if failed := list(filter(self._inspection.has_failed, meant)):
            return Problem(at, message, related=failed, help=f"fix the id {failed[0]} first, which this probably means")
        related = meant if fixes and fixes[0].is_safe else []
        return Problem(at, message, related=related, help=did_you_mean(closest) or self._some_ids, fixes=fixes)

    def _entries_called(self, id: Id) -> list[Entry]:
        keys = (self._index.settings[table].key(id, self._file) for table in self._tables)
        return [entry for entry in map(self._index.get, keys) if entry and entry.key.id == id]

    @cached_property
    def _ids(self) -> list[Id]:
        return [id for table in self._tables for id in self._index.ids(table, self._file)]

    @cached_property
    def _names(self) -> Names:
        return Names({id for id in self._ids if type(id) is str})

    @cached_property
    def _some_ids(self) -> str:
        if not 0 < len(self._ids) <= _FEW_ENOUGH_TO_LIST:
            return f"name one that exists, or add that entry{self._home}"
        return f"use {listed(sorted(show(id) for id in self._ids if id != ''), 'or')}, or add that entry{self._home}"

    @property
    def _home(self) -> str:
        """Where the table's first entry stands, as the end of a sentence."""
        for first in self._entries_called(self._ids[0]) if self._ids else ():
            holder = first.record.parent
            if holder is None:
                return f" in a file like {first.record.file}"
            return f" to {code(holder.subject)} in {holder.file}" if holder.subject else f" to {holder.file}"
        return ""


KEYWORD = Keyword(
    example='"items"',
    says='Names an entry of that table, or of any table in a list. The key `"7"` names the id 7; `null` names nothing.',
    is_well_formed=lambda tables: is_name(tables) or is_list_of(tables, is_name),
    types=ID_TYPES,
    misuse=lambda node: unreached_elements(node, REFERENCE),
    checks=(
        Check(WRONG_TYPE, lambda inspection: values_that_name_nothing(inspection, REFERENCE, ("string", "integer"))),
        Check(UNKNOWN_ID, _unknown_ids),
    ),
    marks=lambda tables: [tables] if isinstance(tables, str) else tables,
)
