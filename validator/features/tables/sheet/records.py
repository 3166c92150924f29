"""Makes a record of a new row, and puts a new entry where its table has the others."""

from validator.changes.drafts.draft import Draft
from validator.changes.places import Place
from validator.engine.data.table_settings import as_id
from validator.engine.data.value import Value
from validator.engine.formats.json.copying import text_of
from validator.engine.model.edits import SetValue
from validator.engine.model.errors import Refusal
from validator.engine.model.values import ABSENT, Id, Json, value_at
from validator.engine.model.wording import code
from validator.features.tables.operations import as_its_own_file, file_for
from validator.features.tables.sheet.cells import is_same_cell, label, to_cell, to_value
from validator.features.tables.sheet.destinations import Destination
from validator.features.tables.sheet.fields import with_value
from validator.features.tables.sheet.locating import Locator
from validator.features.tables.sheet.pages import EditedSheet, SheetRow, sheet_name


class RecordMaker:
    def __init__(self, pages: list[EditedSheet], locator: Locator, remarks: dict[str, None]) -> None:
        self._pages = pages
        self._locator = locator
        self._remarks = remarks

    def record_of(self, number: int, row: SheetRow) -> Json:
        """A copied row starts as its original is written, so it inherits the same, and has what no cell shows."""
        page = self._pages[number]
        layout = page.sheet.layout
        model = None if row.model is None else self._locator.record(number, row.model)
        record = {} if model is None else _as_written(model, is_entry=layout.outer is None)
        for at, column in page.sheet.fields:
            cell = self._locator.updated(column, row.cells[at])
            old = ABSENT if model is None else value_at(model.value, column.keys)
            is_kept = page.positions[at] is None or is_same_cell(cell, to_cell(old, column.form))
            if model is None or not is_kept:
                record = with_value(record, column.keys, to_value(cell, column.form, like=old))
        for inner in self._locator.inner[number]:
            its = self._pages[inner].sheet.layout
            if rows := row.lists.get(inner):
                record = with_value(record, its.keys, [self.record_of(inner, one) for one in rows])
            elif model is None and its.is_always_there and not _has_parent(record, page, self._locator):
                record = with_value(record, its.keys, [])
            elif model is not None and value_at(record, its.keys) not in (ABSENT, None, []) and row.model is not None:
                original, title = label(page.sheet.rows[row.model][layout.name_at or 0]), self._pages[inner].title
                remark = (
                    f"{page.cell_name(row)} has no rows in {sheet_name(title)}, so it has those of {code(original)}."
                )
                self._remarks[remark] = None
        return record if model is not None else in_order(record, layout.key_order)


def _has_parent(record: Json, page: EditedSheet, locator: Locator) -> bool:
    key = locator.index.settings[page.sheet.layout.table].parent_key
    return page.sheet.layout.outer is None and isinstance(record, dict) and key in record


def _as_written(model: Value, is_entry: bool) -> Json:
    is_made_of_others = is_entry and model.document.is_composed and isinstance(model.value, dict)
    return as_its_own_file(model).data if is_made_of_others else model.value


def in_order(record: Json, keys: list[str]) -> Json:
    return {key: record[key] for key in keys if key in record} | record if isinstance(record, dict) else record


def add_entry(draft: Draft, destination: Destination, id: Id, record: Json, key_order: list[str]) -> str:
    """It goes last, so that no stored order is disturbed. Returns the name of its file."""
    if destination.has_bare_ids:
        record = id
    elif destination.id_key is not None and isinstance(record, dict):
        is_a_copy = destination.id_key in record
        record = (
            record | {destination.id_key: id} if is_a_copy else in_order({destination.id_key: id} | record, key_order)
        )
    if record is ABSENT:
        raise Refusal("this row has no value")
    if destination.container is None:
        assert destination.like
        original = destination.like.record.origin.document
        name = file_for(destination.like, as_id(id, is_key=False))
        text = text_of(original.source.edited([SetValue((), record)]), ())
        ending = original.source.text.characters[len(original.source.text.characters.rstrip()) :]
        draft.add_file(name, original, (text + ending).encode())
        return name
    if isinstance(destination.container.value, list):
        draft.append(destination.container, record)
    else:
        draft.set(Place(destination.container, missing=(str(id),)), record)
    return destination.container.file
