"""Unity's string tables. Each has one language's texts by number, and their shared data has each number's key."""

from collections.abc import Iterator
from typing import NamedTuple

from validator.engine.formats.flat import invalid_text, repeated_key
from validator.engine.formats.format import Fault
from validator.engine.formats.source import SourceFile
from validator.engine.model.values import Json, Steps
from validator.engine.model.wording import code
from validator.engine.texts.contents import BundleContents, FileContents, unread

_TEXTS, _KEYS = "m_TableData", "m_Entries"
_RESTORE = "restore the file from version control, or save it again in Unity"


class _NumberedText(NamedTuple):
    id: str
    text: str
    steps: Steps


def shared_guid(table: SourceFile) -> str | None:
    return _text_at(table.data, "m_SharedData", "guid")


def own_guid(shared: SourceFile) -> str | None:
    """Unity keeps a copy here of the one in the `.meta` file."""
    return _text_at(shared.data, "m_TableCollectionNameGuidString")


def in_shared_data(shared: SourceFile) -> FileContents:
    """It has no language of its own, but may have faults."""
    rows = _rows(shared, _KEYS, "m_Key")
    if isinstance(rows, Fault):
        return unread(rows)
    return FileContents({}, faults=(*_repeats(shared, rows, "m_Id"), *_repeats(shared, rows, "m_Key")))


def in_table(table: SourceFile, shared: SourceFile | None, is_named_as_one: bool) -> FileContents:
    if not is_named_as_one and "m_LocaleId" not in table.data and _TEXTS not in table.data:
        return FileContents({})  # another kind of asset, such as the collection that lists the tables
    rows, language = _rows(table, _TEXTS, "m_Localized"), _text_at(table.data, "m_LocaleId", "m_Code")
    if isinstance(rows, Fault):
        return unread(rows)
    if shared is None:
        message = "the shared data that has this table's keys is not in its folder"
        help = "put the `Shared Data.asset` beside it, with its `.meta` file"
        return unread(Fault("missing-file", message=message, help=help))
    keys = _rows(shared, _KEYS, "m_Key") if shared.has_data else None
    if not isinstance(keys, list):
        return FileContents({}, is_read=False)  # the shared data has the finding
    key_of = {row.id: row.text for row in keys}
    named = {key_of.get(row.id) or row.id: row for row in rows}
    smart_ids = _smart_ids(table)
    contents = BundleContents(
        texts={row.text: "" for row in keys if row.text} | {key: row.text for key, row in named.items()},
        steps={key: row.steps for key, row in named.items()},
        key_steps={row.text: row.steps for row in keys},
        smart_keys=frozenset(key for key, row in named.items() if row.id in smart_ids),
    )
    return FileContents({language: contents}, faults=tuple(_repeats(table, rows, "m_Id")))


def _rows(source: SourceFile, list_key: str, text_key: str) -> list[_NumberedText] | Fault:
    entries = source.data.get(list_key)
    if not isinstance(entries, list):
        return invalid_text(f"this asset has no list {code(list_key)}", _RESTORE)
    rows = []
    for index, entry in enumerate(entries):
        id, text = _text_at(entry, "m_Id"), _text_at(entry, text_key)
        if id is None or text is None:
            message = f"this entry must have an `m_Id`, and text as its {code(text_key)}"
            help = "put quotes around a text that begins with a bracket; or save the table again in Unity"
            start = source.layout.span((list_key, index))
            return invalid_text(message, help, start, steps=(list_key, index))
        rows.append(_NumberedText(id=id, text=text, steps=(list_key, index, text_key)))
    return rows


def _smart_ids(table: SourceFile) -> set[str]:
    """An entry is smart if its metadata refers to a `SmartFormatTag`. Before Unity 2021, by `id` and not by `rid`."""
    references = _at(table.data, "references")
    by_number = dict(references) if isinstance(references, dict) else {}
    by_number |= {_text_at(one, "rid") or "": one for one in _list_at(references, "RefIds")}
    tags = {number.zfill(8) for number, one in by_number.items() if _at(one, "type", "class") == "SmartFormatTag"}
    return {
        entry["m_Id"]
        for entry in table.data[_TEXTS]
        for item in _list_at(entry, "m_Metadata", "m_Items")
        if (number := _text_at(item, "rid") or _text_at(item, "id")) and number.zfill(8) in tags
    }


def _repeats(source: SourceFile, rows: list[_NumberedText], field: str) -> Iterator[Fault]:
    """A merge can leave them."""
    first_seen: dict[str, _NumberedText] = {}
    for row in rows:
        name, steps = row.id if field == "m_Id" else row.text, (*row.steps[:-1], field)
        first = first_seen.setdefault(name, row)
        is_same = (first.id, first.text) == (row.id, row.text)
        if name and first is not row and not (is_same and field == "m_Key"):  # that was told for its `m_Id`
            earlier = source.layout.span((*first.steps[:-1], field))
            yield repeated_key(name, steps, source.layout.span(steps), earlier, has_same_value=is_same)


def _at(value: Json, *keys: str) -> Json:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text_at(value: Json, *keys: str) -> str | None:
    return found if isinstance(found := _at(value, *keys), str) else None


def _list_at(value: Json, *keys: str) -> list[Json]:
    return found if isinstance(found := _at(value, *keys), list) else []
