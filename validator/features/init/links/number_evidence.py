"""Whether a field's whole numbers are ids. Any small number is in a table numbered from 1, so that proves little."""

from validator.engine.model.values import Id
from validator.engine.model.wording import code
from validator.features.init.links.fields import Field
from validator.features.init.links.overlap import Overlap
from validator.features.init.links.tables import Table
from validator.features.init.shapes.places import Role
from validator.features.init.words import is_id_key, is_tag_key, nouns, words

_SHARE_IF_NAMED = 0.75
_SHARE_UNNAMED = 0.99
_FEWEST_TO_SPAN = 30  # distinct values, for a list with no telling name
_FEWEST_IDS_TO_SPAN = 8  # for a key that is named like an id
_SPANNED_SHARE = 0.85  # of the table's highest id, which the field's values must reach
_MOST_CHANCE = 1e-4  # that numbers drawn at random from the table's range are all ids
_RELATIVES = ("parent", "next", "previous", "prev", "prerequisite", "upgrade", "child")


def _names_things(field: Field) -> bool:
    """`itemId`, `item` and a list of `items` name items; `maxItems` and `items: 3` count them."""
    return is_id_key(field.key) or field.place.role is not Role.FIELD or words(field.key) == field.nouns[-1:]


def why_is_named_after_table(overlap: Overlap) -> str | None:
    field = overlap.field
    is_named = bool(field.nouns) and field.nouns[-1] in overlap.table.nouns and (_names_things(field) or field.named_by)
    share = len(overlap.found) / len(overlap.values)
    is_enough = share >= _SHARE_IF_NAMED or (len(overlap.missing) == 1 and len(overlap.found) > 1)
    return f"it is named after {code(overlap.table.name)}" if is_named and is_enough else None


def why_names_a_relative(overlap: Overlap) -> str | None:
    field = overlap.field
    is_relative = len(nouns(field.key)) == 1 and nouns(field.key)[0] in _RELATIVES and _names_things(field)
    if is_relative and field.place.owner in overlap.table.records and not overlap.missing:
        return "it is named like a link between entries of one table"
    return None


def why_ids_are_sparse(overlap: Overlap) -> str | None:
    ids = [id for id in overlap.table.ids if isinstance(id, int)]
    if not ids or not is_id_key(overlap.field.key) or len(overlap.found) < _SHARE_UNNAMED * len(overlap.values):
        return None
    density = len(ids) / (max(ids) + 1) if min(ids) >= 0 else 1
    is_past_the_dense_part = [value for value in overlap.found if int(value) > len(ids)]
    if len(is_past_the_dense_part) > 1 and density ** len(is_past_the_dense_part) < _MOST_CHANCE:
        return "few numbers are ids of that table, and all of its values are"
    return None


def why_spans_table(overlap: Overlap) -> str | None:
    is_id = is_id_key(overlap.field.key)
    if overlap.field.place.role is Role.FIELD and not is_id:
        return None
    is_enough = len(overlap.found) >= max(
        _FEWEST_IDS_TO_SPAN if is_id else _FEWEST_TO_SPAN, _SHARE_UNNAMED * len(overlap.values)
    )
    if not is_enough or (
        is_id and nouns(overlap.field.key) and len(overlap.found) < _FEWEST_TO_SPAN and not overlap.field.named_by
    ):
        return None  # a `variableId` is likelier to name something that the data does not define
    top = max(id for id in overlap.table.ids if isinstance(id, int))
    reaches_the_end = max(map(int, overlap.found)) >= _SPANNED_SHARE * top
    return "its many values reach nearly to the end of that table, and of no other" if reaches_the_end else None


def why_sibling_is_tables_tag(overlap: Overlap, sibling: str, value: Id) -> str | None:
    """As in `"TargetKind": 2, "TargetId": 7`, where the ships are the records that have `"Kind": 2`."""
    if overlap.missing or not is_tag_key(sibling) or nouns(sibling)[:-1] != nouns(overlap.field.key):
        return None
    for record in overlap.table.records:
        for key in filter(record.always_has, filter(is_tag_key, record.fields)):
            is_same_sort = words(key)[-1] == words(sibling)[-1] and record is not overlap.field.place.owner
            if is_same_sort and set(map(str, record.fields[key].column.values)) == {str(value)}:
                return f"the entries of {code(overlap.table.name)} have that as their {code(key)}"
    return None


def closeness_of_names(field: Field, table: Table) -> tuple[int, int]:
    """`GunStatsId` is nearer to `gun_stats` than to `ship_stats`, and `ShipId` to `ship` than to `my_ship`."""
    own = set(nouns(table.name))
    return len(own.intersection(field.nouns)), -len(own.difference(field.nouns))


BY_NAME = why_is_named_after_table, why_names_a_relative
BY_VALUES = why_ids_are_sparse, why_spans_table
