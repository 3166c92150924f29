"""What `gamedata show` shows: the tables, one table's entries, or one entry's values."""

from collections.abc import Iterator, Sequence

from validator.changes.drafts.draft import Draft
from validator.changes.places import EVERY, Place, find_places, find_text_key
from validator.changes.ranges.search import range_of, to_the_end
from validator.changes.trial import Rewrite
from validator.engine.check.run import Validation
from validator.engine.data.entry import Entry, entries_at, user_of, writer_of
from validator.engine.data.value import Value
from validator.engine.model.errors import Refusal, ToolError
from validator.engine.model.report import GateResult
from validator.engine.model.values import ABSENT, Json, is_number, is_scalar
from validator.engine.model.wording import as_json
from validator.engine.texts.lookup import all_names, wordings_by_language
from validator.engine.texts.table import TextTable
from validator.features.tables.columns import GateColumn
from validator.features.tables.grid import Condition, Grid, has_values, no_such_column, which_meet
from validator.project.project import Project
from validator.report import summary
from validator.report.listing import Heading, Listing
from validator.report.manual.fields import is_an_amount
from validator.report.number_range import NumberRange


def tables(validation: Validation) -> Listing:
    rows: list[dict[str, Json]] = [
        {
            "table": table.name,
            "entries": table.entries,
            "files": list(table.files),
            "usedBy": [source for source, uses in table.references if uses],
        }
        for table in validation.report.tables
    ]
    return Listing([Heading(name) for name in ("table", "entries", "files", "usedBy")], rows)


def view(
    written: str,
    project: Project,
    validation: Validation,
    conditions: list[Condition],
    columns: Sequence[str],
    sort: Sequence[str],
    with_empty_columns: bool,
    with_range: bool,
) -> Listing:
    if texts := _texts_view(written, validation):
        if conditions or columns or sort:
            raise ToolError("--where, --columns and --sort cannot be used with texts")
        return texts
    is_table = written in validation.index.settings
    if is_table and not validation.index.count(written):
        return Listing([Heading("id")], rows=[])
    values = [place.at for place in find_places(written, project.contract, validation, may_be_partial=True)]
    if not is_table and all(isinstance(value.value, list) for value in values):
        values, is_table = [element for value in values for element in value], True
    if not values:
        return Listing([Heading("place")], rows=[])
    if len(values) == 1 and not is_table and EVERY not in written and not (conditions or columns or sort):
        listing = _one(values[0], validation)
        if with_range and is_number(values[0].value) and values[0].is_written and is_an_amount(values[0].shape):
            return listing._replace(number_range=_range_of(values[0], project, validation))
        return listing
    grid = Grid(values, validation.report.gates)
    rows = which_meet(conditions, values, validation.report.gates)
    for key in reversed(sort):
        rows = _sorted(rows, _cells(grid, key.removeprefix("-"), "--sort"), is_descending=key.startswith("-"))
    shown = {name: _cells(grid, name, "--columns") for name in _chosen(grid, columns)}
    if not columns and not with_empty_columns:
        shown = {name: cells for name, cells in shown.items() if has_values(cells)}
    return _listing(grid, shown, rows)


def _texts_view(written: str, validation: Validation) -> Listing | None:
    """A whole table with a column for each language, or one text with a row for each."""
    tables = validation.dataset.sources.texts
    if key := find_text_key(written, validation):
        cells = _in_each_language(tables[key.table], str(key.id))
        rows = [{"language": language, "text": text} for language, text in cells.items()]
        return Listing([Heading("language"), Heading("text")], rows)
    if written not in tables:
        return None
    table = tables[written]
    rows = [{"key": name} | _in_each_language(table, name) for name in all_names(table)]
    return Listing([Heading(name) for name in ("key", *table.by_language)], rows)


def _in_each_language(table: TextTable, name: str) -> dict[str, Json]:
    wordings = wordings_by_language(table, name)
    return {language: some[0] if len(some) == 1 else some for language, some in wordings.items()}


def _cells(grid: Grid, name: str, option: str) -> list[Json]:
    cells = grid.cells(name)
    if cells is None:
        raise no_such_column(option, name, grid.names)
    return cells


def _chosen(grid: Grid, names: Sequence[str]) -> list[str]:
    """A key stands for all the columns under it. The first column is always there, since it says which row is which."""
    chosen = []
    for name in names:
        chosen += [other for other in grid.names if other.startswith(f"{name}.")] or [name]
    if not chosen:
        return grid.names
    return chosen if grid.first in chosen else [grid.first, *chosen]


def _sorted(rows: list[int], cells: list[Json], is_descending: bool) -> list[int]:
    """Numbers come before texts. Those with no value come last, either way."""

    def order(row: int) -> tuple[bool, float | str]:
        value = cells[row]
        if is_number(value):
            return False, value
        return True, (value if isinstance(value, str) else as_json(value)).casefold()

    having = sorted((row for row in rows if cells[row] is not ABSENT), key=order, reverse=is_descending)
    return having + [row for row in rows if cells[row] is ABSENT]


def _listing(grid: Grid, shown: dict[str, list[Json]], rows: list[int]) -> Listing:
    headings, breaches = [], set()
    for name in shown:
        column = grid.columns.get(name)
        if isinstance(column, GateColumn):
            headings.append(Heading(name, column.unit, is_gate=True, is_yes_or_no=column.is_yes_or_no))
            results = (column.results[row] for row in rows)
            breaches |= {(position, name) for position, result in enumerate(results) if result and result.is_breach}
        else:
            headings.append(Heading(name, column.unit if column else None))
    values = [{name: cells[row] for name, cells in shown.items() if cells[row] is not ABSENT} for row in rows]
    return Listing(headings, values, breaches)


def _one(value: Value, validation: Validation) -> Listing:
    rows = [_leaf_row(leaf, value) for leaf in _leaves(value)]
    entries = entries_at(value)
    notes = [_measurement(gate) for gate in validation.report.gates if _is_within(gate, value)]
    headings = [Heading(name) for name in ("key", "value", "unit", "from", "at") if any(name in row for row in rows)]
    return Listing(headings, rows, notes=notes, used_by=_users_by_field(entries, validation) if entries else None)


def _range_of(number: Value, project: Project, validation: Validation) -> NumberRange | None:
    """Each value is tried as `edit set` would write it, but in no new override. None if that refuses to."""

    def set_to(other: float) -> list[Rewrite]:
        draft = Draft(project, validation, is_in_place=True)
        draft.set(Place(number), other)
        return draft.rewrites()

    try:
        return to_the_end(range_of(number, project, validation.dataset.sources, set_to, validation.report))
    except Refusal:
        return None


def _users_by_field(entries: list[Entry], validation: Validation) -> dict[str, list[str]]:
    users: dict[str, set[str]] = {}
    for uses in validation.index.uses_of({entry.key for entry in entries}).values():
        for use in uses:
            users.setdefault(_field_of(use.at), set()).add(user_of(use.at))
    by_field = {field: sorted(users[field]) for field in sorted(users)}
    in_code = [use.locate() for entry in entries for use in validation.index.uses_in_code.get(entry.key, ())]
    if in_code:
        by_field["in code"] = list(dict.fromkeys(f"{at.path}:{at.line}" for at in in_code))
    return by_field


def _field_of(reference: Value) -> str:
    """Such as `recipes.output.item`: from the entry or the file, without positions and the keys of maps."""
    keys: list[str] = []
    value = reference
    while value.parent is not None and value.subject.entry is None:
        if value.step in value.parent.shape.declared_keys:
            keys.insert(0, str(value.step))
        value = value.parent
    if value.subject.entry:
        return ".".join([value.subject.entry.table, *keys])
    return f"{value.file}:{'.'.join(keys)}" if keys else value.file


def _leaves(value: Value) -> Iterator[Value]:
    """A list of plain values is one, unless they come from several places."""
    is_plain_list = isinstance(value.value, list) and all(map(is_scalar, value.value))
    if is_scalar(value.value) or not value or (is_plain_list and len(set(map(writer_of, value))) == 1):
        yield value
    else:
        yield from (leaf for member in value.members() for leaf in _leaves(member))


def _leaf_row(leaf: Value, top: Value) -> dict[str, Json]:
    at = leaf.locate()
    row = {
        "key": str(leaf.subject).removeprefix(str(top.subject)).removeprefix(".") or str(leaf.subject),
        "value": leaf.value,
        "unit": leaf.unit,
        "from": (writer_of(leaf) or "").removeprefix("from ").replace("`", "") or None,
        "at": f"{at.path}:{at.line}",
    }
    return {name: cell for name, cell in row.items() if cell is not None or name == "value"}


def _is_within(gate: GateResult, value: Value) -> bool:
    subject = gate.subject
    while subject != value.subject and subject.outer is not None:
        subject = subject.outer
    return gate.file == value.file and subject == value.subject


def _measurement(gate: GateResult) -> str:
    reading = "" if gate.is_yes_or_no else f"{summary.figure(gate.value, gate.unit)} ({summary.bound(gate)}), "
    return f"{gate.rule} of {gate.subject.standalone(gate.file)}: {reading}{summary.margin(gate)}"
