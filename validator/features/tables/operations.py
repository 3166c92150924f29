"""What `gamedata edit` can do to a draft."""

import json
import math
import re
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction
from itertools import takewhile

from validator.changes.drafts.draft import Draft, is_inherited
from validator.changes.drafts.files import FileDraft
from validator.changes.equality import is_same
from validator.changes.places import Place, find_within
from validator.engine.data import naming
from validator.engine.data.document import Document
from validator.engine.data.entry import Entry, entry_at
from validator.engine.data.table_settings import as_id
from validator.engine.data.value import Value
from validator.engine.files.folder import is_plain_name
from validator.engine.formats.json.copying import text_of
from validator.engine.formats.json.parser import STRICT_JSON
from validator.engine.formats.source import SourceFile
from validator.engine.model.edits import Edit, Insert, Remove, SetValue, Verbatim
from validator.engine.model.errors import Refusal, ToolError
from validator.engine.model.values import ABSENT, Id, Json, is_number, value_at
from validator.engine.model.wording import as_json, code, show

_DIGITS = 15  # a double holds no more
_MOST_ROUNDING = Fraction(1, 3)  # of the exact result; it is what 1.5 takes to become 2
_CHANGE_OF_UNIT = Decimal("0.1")  # a factor this small is no tuning, and is meant exactly
_MOST_ROUNDING_OF_A_UNIT = Fraction(1, 10)
_FACTOR = r"x?(?P<sign>[+-]?)(?P<number>\d{1,15}(?:\.\d{0,15})?|\.\d{1,15})(?P<percent>%?)"


def set_values(draft: Draft, places: list[Place], typed: str) -> None:
    if re.match(r"--[a-z]", typed):
        raise ToolError(f"there is no option {code(typed)}; if that is the value, write it as JSON, in double quotes")
    for place in places:
        draft.set(place, *_typed_value(typed, place))


def _typed_value(typed: str, place: Place) -> tuple[Json, str | None]:
    """With its spelling, if it is a number. A field of text needs no quotes, so `007` stays text there."""
    parsed = STRICT_JSON.parse(typed.encode(errors="replace"))
    types = {name for node in place.slot.possible for name in node.types}
    takes_only_text = types - {"null"} == {"string"} or (
        not types and not place.missing and isinstance(place.at.value, str)
    )
    is_plain = isinstance(parsed.data, str) or (parsed.data is None and "null" in types)
    if parsed.faults or (takes_only_text and not is_plain):
        return typed, None
    return parsed.data, typed.strip() if is_number(parsed.data) else None


def scale_values(draft: Draft, places: list[Place], typed: str) -> None:
    factor = _factor(typed)
    values = [place.at for place in places if place.at.value is not None]
    for value in values:
        if not is_number(value.value):
            raise ToolError(f"{code(value.subject.standalone(value.file))} is {show(value.value)}, and no number")
    # A child that has the number from a parent which is scaled too goes on having it from there.
    origins = [(value.origin, value) for value in values if value.document.is_composed and value.is_written]
    writers = {
        (at.document, at.steps) for at, value in origins if at.subject.nearest_entry == value.subject.nearest_entry
    }
    heirs = {
        id(value)
        for at, value in origins
        if (at.document, at.steps) in writers and at.subject.nearest_entry != value.subject.nearest_entry
    }
    changed = []
    for value in values:
        if id(value) not in heirs:
            spelling = _scaled(value, factor)
            if (number := json.loads(spelling)) != value.value:
                changed.append((value, number, spelling))
    if not changed and factor != 1 and any(value.value for value in values):
        raise Refusal(f"rounding would undo the factor {factor:f}, and leave every number as it is")
    for value, number, spelling in changed:
        draft.set(Place(value), number, spelling)


def _factor(typed: str) -> Decimal:
    """1.15, 115% and +15% are all the same."""
    found = re.fullmatch(_FACTOR, typed.strip())
    if found is None:
        raise ToolError(f"{code(typed)} is no factor; write one such as 1.15, or +15%")
    number = Decimal(found["sign"] + found["number"])
    if not found["percent"]:
        return number
    return number / 100 + (1 if found["sign"] else 0)


def _scaled(value: Value, factor: Decimal) -> str:
    """In exact decimals, so that 110 times 1.05 is 115.5, and rounds to 116."""
    types = {name for node in value.shape.nodes for name in node.types}
    is_integer = "integer" in types and any(node.types and "number" not in node.types for node in value.shape.nodes)
    with localcontext(prec=400, rounding=ROUND_HALF_UP) as context:
        exact = Decimal(repr(value.value)) * factor
        if is_integer or (type(value.value) is int and exact == int(exact)):
            return str(_whole(value, exact, factor))
        if math.isinf(float(exact)):
            raise Refusal(f"{value.value} times {factor:f} is too large for a number")
        context.prec = _DIGITS
        return repr(float(+exact) or 0.0)


def _whole(value: Value, exact: Decimal, factor: Decimal) -> int:
    whole = int(exact.to_integral_value())
    most_error = _MOST_ROUNDING_OF_A_UNIT if abs(factor) <= _CHANGE_OF_UNIT else _MOST_ROUNDING
    if Fraction(abs(whole - exact)) > most_error * Fraction(abs(exact)):
        raise Refusal(
            f"{code(value.subject.standalone(value.file))} takes only whole numbers, so {value.value} times {factor:f} "
            f"would be {whole}, and not {exact.normalize():f}; use `edit set`, or allow fractions in its schema"
        )
    return whole


def copy_record(draft: Draft, record: Value, name: str | None, settings: list[str]) -> None:
    """Of an entry, or an element of a list. `settings` are KEY=VALUE, for keys of the copy."""
    entry, original = entry_at(record), as_its_own_file(record)
    id = _id_of_copy(draft, record, name)
    edits: list[Edit] = []
    if entry:
        edits = _edits_for_id(entry, id, original.data)
    elif record.naming_key is not None:
        edits = [SetValue((record.naming_key,), id)]
    copy = _with_settings(original.edited(edits), record, settings)
    for edit in edits:
        if isinstance(edit, SetValue | Insert) and value_at(copy.data, tuple(map(str, edit.steps))) != id:
            raise ToolError(f"the copy's id is {show(id)}, but --set gives it another; leave that --set out")
    if record.parent is not None:
        draft.add_entry(record.parent, str(id), copy.data, spelling=text_of(copy, ()), original=record)
    elif entry:
        draft.add_file(file_for(entry, id), record.origin.document, copy.raw or b"")


def _id_of_copy(draft: Draft, record: Value, name: str | None) -> Id:
    """Empty for an element that has none."""
    entry, key, place = entry_at(record), record.naming_key, code(record.subject.standalone(record.file))
    if entry is None and not isinstance(record.step, int):
        raise ToolError(f"{place} is not one entry or element of a list; write one as in `table[id]`")
    if entry is None and key is None:
        if name is not None:
            raise ToolError(f"{place} has no id, so leave out {code(name)}; --set changes the copy")
        return ""
    if name is None:
        raise ToolError(f"{place} has an id, so give the copy's after it")
    id = as_id(name, is_key=isinstance(entry.key.id if entry else record.subject.step, int))
    if entry:
        table = draft.project.contract.tables[entry.key.table]
        within = table.name
        is_taken = draft.validation.index.get(table.key(id, record.file), may_be_abstract=True) is not None
    else:
        assert record.parent is not None
        within = record.parent.subject.standalone(record.file)
        is_taken = any(other.naming_key == key and other.subject.step == id for other in record.parent)
    if not name or not name.isprintable():
        raise Refusal(f"{code(name)} is not a valid id in {code(within)}")
    if is_taken:
        raise Refusal(f"{show(id)} is already an id in {code(within)}")
    return id


def as_its_own_file(record: Value) -> SourceFile:
    """The record's own text; or, if mods wrote parts of it, all the parts together. A child goes on inheriting."""
    origin, entry = record.origin, record.subject.entry
    source = origin.document.source
    parent_key = entry and record.document.tables[entry.table].parent_key
    if parent_key and value_at(record.value, (parent_key,)) is not ABSENT and not is_inherited(record):
        values, is_as_written = _own_values(record), _has_one_writer(record, origin.document)
    else:
        values, is_as_written = record.value, is_same(record.value, origin.value)
    if is_as_written and not origin.steps:
        return source
    text = text_of(source, origin.steps) if is_as_written else as_json(values)
    return SourceFile(source.name, source.path, source.format, text.encode())


def _own_members(value: Value) -> dict[str, Value]:
    if not isinstance(value.value, dict):
        return {}
    return {key: member for key, member in value.items() if not is_inherited(member)}


def _has_one_writer(value: Value, writer: Document) -> bool:
    members = _own_members(value).values()
    return value.origin.document is writer and all(_has_one_writer(member, writer) for member in members)


def _own_values(value: Value) -> Json:
    """Without what it inherits, and with each `null` that removes one of its parent's keys."""
    if not isinstance(value.value, dict):
        return value.value
    members = _own_members(value)
    own = {key: _own_values(member) for key, member in members.items()}
    for written in (value.origin, *(member.origin.parent for member in members.values() if member.is_written)):
        if written is not None and isinstance(written.value, dict):
            own |= {key: None for key, member in written.value.items() if member is None and key not in value}
    return own


def _edits_for_id(entry: Entry, id: Id, written: Json) -> list[Edit]:
    if not isinstance(written, dict):
        return (
            [SetValue((), id)] if entry.definition.steps == entry.record.steps and not entry.definition.is_key else []
        )
    edits: list[Edit] = [Remove((key,)) for key in naming.alias_keys(entry.record.shape) if key in written]
    own = next(own for own in entry.record.own_ids if own.key == entry.key)
    if own.stands == "in a field":
        edits.append(SetValue((own.field,), id))
    elif own.stands == "nowhere" and entry.record.parent is not None:
        edits.append(Insert((naming.id_fields(entry.record.shape)[0].key,), id))
    return edits


def _with_settings(copy: SourceFile, record: Value, settings: list[str]) -> SourceFile:
    edits = FileDraft(copy, is_new=True)
    for setting in settings:
        written, equals, typed = setting.partition("=")
        if not equals or not written:
            raise ToolError(f"--set takes KEY=VALUE, for a key of the entry; not {code(setting)}")
        for place in find_within(record, written):
            steps = (*place.at.steps[len(record.steps) :], *place.missing)
            keys = tuple(takewhile(lambda step: isinstance(step, str), steps))
            if keys != steps and value_at(copy.data, tuple(map(str, keys))) is ABSENT:
                raise ToolError(f"--set {setting}: the copy only inherits that list; use `edit set` on it afterwards")
            value, spelling = _typed_value(typed, place)
            edits.put(steps, Verbatim(spelling) if spelling else value)
    return edits.edited()


def file_for(entry: Entry, id: Id) -> str:
    table, name = entry.record.document.tables[entry.key.table], entry.record.origin.document.source.name
    folder, slash, last = name.rpartition("/")
    stem, _, ending = last.rpartition(".")
    if table.path:
        new = table.path.renamed(name, str(table.qualified(id))) or table.path.renamed(name, str(id))
    elif (old := str(entry.definition.value)) and old in stem:
        before, _, after = stem.rpartition(old)
        new = f"{folder}{slash}{before}{id}{after}.{ending}"
    else:
        new = f"{folder}{slash}{id}.{ending}"
    if not new or not is_plain_name(new) or (not table.path and new.count("/") != name.count("/")):
        raise Refusal(f"this entry is a file of its own, and no file beside {name} can be named for {show(id)}")
    return new
