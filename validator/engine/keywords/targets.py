"""Says why a reference names nothing, and what it may have meant."""

from functools import cached_property

from validator.engine.data.entry import Entry
from validator.engine.data.ids import Link, Use
from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.keywords.keyword import Inspection
from validator.engine.keywords.messages import fixes_to_any
from validator.engine.model.findings import Fix
from validator.engine.model.similar import Names, did_you_mean, is_likely_slip
from validator.engine.model.values import Id
from validator.engine.model.wording import code, listed, show

_FEW_ENOUGH_TO_LIST = 12


class Targets:
    """The entries that a field could have named."""

    def __init__(self, inspection: Inspection, link: Link) -> None:
        self._inspection = inspection
        self._index = inspection.index
        self._tables = [inspection.index.settings[name] for name in link.references.tables]
        self._table_names = listed([code(table.name) for table in self._tables], "or")
        self._file = link.group.scope
        self._are_parents = link.references.are_parents
        # If a table's files are all gone, what it lacks is more likely in them than outside the data.
        has_files = any(table.name not in inspection.tables_without_files for table in self._tables)
        self._is_open = has_files and inspection.index.is_open(link)

    def may_have_lost(self, use: Use) -> bool:
        """Whether a faulty id may be the one that is meant. It is not, if this is a near miss of a sound one."""
        if self._inspection.ledger.tables_with_faulty_ids.isdisjoint(table.name for table in self._tables):
            return False
        meant = self._definitions_of(self._closest(use))
        return not meant or any(map(self._inspection.ledger.has_failed, meant))

    def external_table(self, use: Use) -> str | None:
        """The one that may have this id outside the data. None does if it names an abstract entry of the data."""
        table = next((table.name for table in self._tables if self._is_open or table.is_external(use.id)), None)
        has_abstract_entries = any(one.abstract_key for one in self._tables)
        if table is None or not has_abstract_entries or (self._are_parents and self._is_itself(use, use.id)):
            return table
        is_abstract = any(entry.key not in self._index for entry in self._entries_called(use.id))
        return None if is_abstract else table

    def slip(self, use: Use) -> Problem | None:
        meant = [name for name in self._closest(use, most_edits=1) if is_likely_slip(str(use.id), name)]
        if not meant:
            return None
        return Problem(
            use.at,
            f"{show(use.id)} is not in {self._table_names}, but is very like {show(meant[0])}",
            part=use.part,
            related=self._definitions_of(meant[:1]),
            help=did_you_mean(meant),
            fixes=_fixes(use, meant, is_safe=False),
        )

    def explain(self, use: Use) -> Problem:
        problem = Problem(
            use.at, f"there is no {show(use.id if use.part else use.at.value)} in {self._table_names}", part=use.part
        )
        if self._are_parents and self._is_itself(use, use.id):
            lack = f"nothing that loads before it has one in {self._table_names}"
            message = f"this builds on an earlier {show(use.id)}, but {lack}"
            return problem._replace(message=message, help="load what defines it first, or write the entry out in full")
        if unseen := self._entries_called(use.id):
            return problem._replace(related=[unseen[0].definition], help=self._why_unseen(unseen[0]))
        closest = self._closest(use)
        meant = self._definitions_of(closest)
        if failed := list(filter(self._inspection.ledger.has_failed, meant)):
            return problem._replace(related=failed, help=f"fix the id {failed[0]} first, which this probably means")
        is_safe = len(closest) == 1 and closest[0].lower() == str(use.id).lower()
        elsewhere = [] if is_safe else self._in_other_tables(use)
        if elsewhere:
            others = listed([code(entry.key.table) for entry in elsewhere])
            problem = problem._replace(message=f"{problem.message}; it is in {others}")
        return problem._replace(
            related=meant if is_safe else [entry.definition for entry in elsewhere],
            help=did_you_mean(closest) or self._some_ids(use, may_add=not elsewhere),
            fixes=_fixes(use, closest, is_safe),
        )

    def _in_other_tables(self, use: Use) -> list[Entry]:
        """A number is in many tables by chance."""
        keys = (table.key(use.id, use.at.file) for table in self._index.settings.values() if table not in self._tables)
        return list(filter(None, map(self._index.get, keys))) if isinstance(use.id, str) else []

    def _why_unseen(self, entry: Entry) -> str:
        if not self._are_parents and entry.key not in self._index:
            return "that entry is abstract, and so can only be a parent; name one of its children"
        definer, here = self._index.stage_of(entry).name, self._inspection.stage.name
        return f"it is defined in stage {code(definer)}, which stage {code(here)} does not need"

    def _closest(self, use: Use, most_edits: int = 2) -> list[str]:
        """Spelt as the reference is, with or without a namespace. An entry is never offered as its own parent."""
        if not isinstance(use.id, str):
            return []
        namespace = self._tables[0].namespace
        prefix = f"{namespace}:" if namespace and ":" not in use.id else ""
        names = self._names.closest(prefix + use.id, most_edits)
        if recased := self._names.other_case(prefix + use.id):
            names = [recased]
        elif namespace and not names:
            names = self._by_last_part.get(_last_part(use.id), [])[:3]
        return [name.removeprefix(prefix) for name in names if not (self._are_parents and self._is_itself(use, name))]

    def _is_itself(self, use: Use, id: Id) -> bool:
        assert use.at.parent is not None
        return any(own.key == self._tables[0].key(id, self._file) for own in use.at.parent.own_ids)

    def _entries_called(self, id: Id) -> list[Entry]:
        keys = [table.key(id, self._file) for table in self._tables]
        entries = (self._index.get(key, may_be_abstract=True) for key in keys)
        return [entry for key, entry in zip(keys, entries, strict=True) if entry and entry.key == key]

    def _definitions_of(self, names: list[str]) -> list[Value]:
        return [entry.definition for name in names for entry in self._entries_called(name)]

    @cached_property
    def _ids(self) -> list[Id]:
        nameable = ((table, self._index.nameable(table.name, self._file, self._are_parents)) for table in self._tables)
        return list(dict.fromkeys(table.qualified(id) for table, ids in nameable for id in ids))

    @cached_property
    def _names(self) -> Names:
        return Names(id for id in self._ids if type(id) is str)

    @cached_property
    def _by_last_part(self) -> dict[str, list[str]]:
        """For a reference with the right name, in the wrong namespace or folder."""
        names: dict[str, list[str]] = {}
        for id in sorted(id for id in self._ids if type(id) is str):
            names.setdefault(_last_part(id), []).append(id)
        return names

    def _some_ids(self, use: Use, may_add: bool) -> str:
        or_add = f", or add that entry{self._where_to_add}" if may_add else ""
        few = self._ids if len(self._ids) <= _FEW_ENOUGH_TO_LIST else []
        if others := [id for id in few if id != "" and not (self._are_parents and self._is_itself(use, id))]:
            return f"use {listed(sorted(map(show, others)), 'or')}{or_add}"
        return f"name one that exists{or_add}" if may_add else f"name an entry of {self._table_names}"

    @cached_property
    def _where_to_add(self) -> str:
        """Where the table's first entry stands, as the end of a sentence."""
        if self._ids and (entries := self._entries_called(self._ids[0])):
            first = entries[0].record
            holder, file = first.parent, first.document.source.name
            if holder is None:
                return f" in a file like {file}"
            return f" to {code(holder.subject)} in {file}" if holder.subject else f" to {file}"
        sources = [source.files for table in self._tables for source in table.known_from]
        sources += filter(None, (self._index.outside[table.name].file_for_new_ids for table in self._tables))
        return f" to {listed(sources, 'or')}" if sources else ""


def _last_part(id: str) -> str:
    """Without its namespace and folders."""
    return id.rpartition(":")[2].rpartition("/")[2]


def _fixes(use: Use, names: list[str], is_safe: bool) -> tuple[Fix, ...]:
    before, after = (use.at.value[: use.part.start], use.at.value[use.part.end :]) if use.part else ("", "")
    return fixes_to_any(use.at, [before + name + after for name in names], is_safe)
