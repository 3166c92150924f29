"""Takes in, under `known`, the ids that references name and no entry has."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from validator.engine.data import naming
from validator.engine.data.ids import Link, Use
from validator.engine.data.table_settings import TableSettings
from validator.engine.data.value import Value
from validator.engine.formats.names import is_json_name
from validator.engine.loading.reader import parse_afresh
from validator.engine.loading.survey import index_of
from validator.engine.model.errors import ToolError
from validator.engine.model.similar import Names
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import Id
from validator.engine.model.wording import code, listed, show
from validator.features.init.links.allowances import names_ids_inside_text
from validator.features.init.updating.acceptance import UNKNOWN_NAME, Standing, are_meant
from validator.features.init.updating.loosening import HABIT
from validator.features.init.updating.state import FOLLOWED, LOOSENED, NOT_ADDED, UpdateState
from validator.project.git.folder import GitFolder
from validator.project.git.repository import Repository
from validator.project.git.revision import Revision
from validator.project.setup import find_upwards

_MAIN_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master", "@{upstream}")


class _OutsideUse(NamedTuple):
    link: Link
    use: Use
    standing: Standing


def take_in_outside_ids(state: UpdateState) -> None:
    index = state.validation.index
    by_id: dict[EntryKey, list[_OutsideUse]] = {}
    for link in (link for stage in state.contract.stages for link in index.links_in(stage)):
        table = index.settings[link.references.tables[0]]
        for use in index.unresolved(link):
            written = use.at.value[use.part.start : use.part.end] if use.part else use.at.value
            standing = state.acceptance.standing(state.acceptance.finding(UNKNOWN_NAME, use.at, written))
            by_id.setdefault(table.key(use.id, ""), []).append(_OutsideUse(link, use, standing))
    wanted = {
        key: uses for key, uses in by_id.items() if not state.learnt(uses[0].use.id, "tables", key.table, "known")
    }
    meant = {key for key, uses in wanted.items() if _is_meant(state, uses)}
    new = _merely_new(state, {key: uses for key, uses in wanted.items() if key not in meant})
    history = list(_former_entries(state, {key.table for key in meant | new}))
    removed = set().union(*history)
    by_table: dict[str, dict[Id, Value]] = {}
    for key in filter((meant | new).__contains__, by_id):
        use = by_id[key][0].use
        if key in removed:
            state.say(NOT_ADDED, f"the id {show(use.id)}", use.at, ": its entry was removed, but is still in use")
        elif not history and all(one.standing is Standing.PASSES for one in by_id[key]):
            state.say(NOT_ADDED, f"the id {show(use.id)}", use.at, ": no commit shows whether it once had an entry")
        else:
            by_table.setdefault(key.table, {})[use.id] = use.at
    for name, ids in by_table.items():
        settings = state.edited.table(name)
        settings["known"] = [*sorted(ids, key=str), *settings.get("known", ())]
        state.say_added("id", ids, f"the `known` of {name}")
    _open_references(state, by_id, meant - removed)
    _forget_defined_ids(state)


def _is_meant(state: UpdateState, uses: list[_OutsideUse]) -> bool:
    """`known` holds for every field, so no reference that a person closed may name it."""
    if not any(use.standing is Standing.MEANT for use in uses):
        return False
    return all(_is_open(state, use.link) or _is_external(state, use) or _is_learnt(state, use.link) for use in uses)


def _is_learnt(state: UpdateState, link: Link) -> bool:
    """Of a closed reference: whether it was learnt so, and not closed by a person."""
    node, table = link.references.node, link.references.tables[0]
    was_learnt, place = state.record.has_any, state.edited.place
    if was_learnt(place(None, "tables", table, "open")):
        return False
    if node is None:
        return was_learnt(place(None, "tables", table, "inherit"))
    return state.edited.is_learnt(node, naming.REFERENCE) and not was_learnt(place(node, naming.OPEN))


def _is_open(state: UpdateState, link: Link) -> bool:
    index = state.validation.index
    return index.is_open(link) or any(index.settings[name].is_open for name in link.references.tables)


def _is_external(state: UpdateState, use: _OutsideUse) -> bool:
    tables = (state.contract.tables[name]._replace(is_open=False) for name in use.link.references.tables)
    return any(table.is_external(use.use.id) for table in tables)


def _merely_new(state: UpdateState, by_id: dict[EntryKey, list[_OutsideUse]]) -> set[EntryKey]:
    """Those that passed, and those that only a reference from this very update fails to find, which is our fault."""
    names: dict[str, Names] = {}

    def is_new(table: str, use: _OutsideUse) -> bool:
        if use.standing is Standing.PASSES:
            return _is_worth_listing(state, use) and not state.record.is_doubted(table, use.use.id)
        node = use.link.references.node
        if node is None or not state.edited.is_new(node, naming.REFERENCE):
            return False
        if table not in names:
            names[table] = Names(map(str, state.validation.index.nameable(table, use.link.group.scope)))
        return not names[table].misspelt_as(str(use.use.id))

    new = {key for key, uses in by_id.items() if all(is_new(key.table, use) for use in uses)}
    # An id that is used once may be a slip of another new one.
    repeated = Names(str(key.id) for key in new if len(by_id[key]) > 1)
    return {key for key in new if len(by_id[key]) > 1 or not repeated.misspelt_as(str(key.id))}


def _is_worth_listing(state: UpdateState, use: _OutsideUse) -> bool:
    """Of one that passed. A part of a text may be any word, and a mistake may hide the entry that has the id."""
    table = state.contract.tables[use.link.references.tables[0]]
    is_listed_elsewhere = table.has_texts or table.known_from or _is_external(state, use)
    validation = state.validation
    may_be_hidden = (
        validation.dataset.unread or state.acceptance.had_new_errors or not validation.index.count(table.name)
    )
    return _is_open(state, use.link) and not (is_listed_elsewhere or may_be_hidden or names_ids_inside_text(use.link))


def _former_entries(state: UpdateState, tables: set[str]) -> Iterator[set[EntryKey]]:
    """In the record, at each commit that `ci --base` is likely to compare with, and at the contract's last one."""
    contract, recorded = state.project.contract, state.record.entries
    if recorded is not None:
        yield {state.contract.tables[name].key(id, "") for name in tables for id in recorded.get(name, ())}
    folders = [folder for folder in state.project.setup.data_folders if tables and find_upwards(folder, ".git")]
    for path in folders:
        with suppress(ToolError):  # with no history to read, `ci --base` has none either
            repository = Repository(path)
            commits = {repository.commit_of("HEAD"), *(repository.merge_base("HEAD", name) for name in _MAIN_BRANCHES)}
            commits.add(repository.answer("log", "-1", "--format=%H", "--", os.path.realpath(contract.folder)))
            for commit in filter(None, commits):
                folder = GitFolder(Revision(repository, commit, commit), path)
                names = [name for name in folder.names(is_json_name) if not tables.isdisjoint(contract.tables_in(name))]
                if not names:  # as where git ignores the data, so this commit shows nothing
                    continue
                documents = [contract.document_of(parse_afresh(folder, name, contract.format)) for name in names]
                index = index_of(contract, [document for document in documents if document.source.has_data], {})
                yield {key._replace(scope="") for table in tables & contract.tables.keys() for key in index.keys(table)}


def _open_references(state: UpdateState, by_id: dict[EntryKey, list[_OutsideUse]], meant: set[EntryKey]) -> None:
    """A field that has named several outside ids will go on to name more."""
    index = state.validation.index
    links = {use.link.references.node: use.link for key, uses in by_id.items() if key in meant for use in uses}
    for node, link in links.items():
        if node is None or _is_open(state, link) or not _is_learnt(state, link):
            continue
        table = link.references.tables[0]
        uses = [use for some in by_id.values() for use in some if use.link.references.node is node]
        named = {id for other in index.links_to(table) if other.references.node is node for id in other.references.ids}
        outside = named.intersection(state.edited.table(table).get("known", ()))
        if len(outside) >= HABIT and are_meant(use.standing for use in uses):
            state.edited.schema(node)[naming.OPEN] = True
            state.say(LOOSENED, f"a field may name ids that {code(table)} lacks", uses[0].use.at)


def _forget_defined_ids(state: UpdateState) -> None:
    """An id that stayed `known` could lose its entry unseen."""
    for name, table in state.contract.tables.items():
        learnt = [id for id in table.known if state.learnt(id, "tables", name, "known")]
        if defined := [id for id in learnt if _is_defined(state, table, id)]:
            settings = state.edited.table(name)
            settings["known"] = [id for id in settings["known"] if id not in defined]
            state.say(FOLLOWED, f"{name} now defines {listed(list(map(show, defined)), most=HABIT)}, from its `known`")


def _is_defined(state: UpdateState, table: TableSettings, id: Id) -> bool:
    """Not by a mod, which is not always there; nor by an entry that may only add to an outside one of that id."""
    entry = None if table.parent_key else state.validation.index.get(table.key(id, ""))
    return entry is not None and not entry.record.origin.document.layer.is_mod
