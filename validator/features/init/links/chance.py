"""Whether a field's values are in a table by design or by chance."""

from validator.engine.model.wording import code
from validator.features.init.links.fields import NameField, folded, is_inside_text, sample_of
from validator.features.init.links.overlap import Overlap, is_distinctive, is_named_after
from validator.features.init.links.tables import LearntTable
from validator.features.init.shapes.places import Role
from validator.features.init.words import IdRank, id_rank, is_id_key, is_tag_key, stem, words

# The share of a field's distinct values that a table must have. The more else speaks for it, the less is needed.
_MOST = 0.75
_HALF = 0.5
_SOME = 0.1  # the rest may be a base game's; such a field is open, so a wrong guess costs little
FEWEST_FOUND = 3  # two may be in a table by chance
_FEWEST_WORDS_IN_TEXT = 8
_FEWEST_TO_SPAN = 30  # distinct numbers
_FEWEST_TO_SPAN_IF_CHOSEN = 8  # where a sibling says what kind of thing they name
_HIGHEST_SMALL_NUMBER = 200  # levels and percentages reach the end of a shorter table by chance
_SPANNED_SHARE = 0.85  # of the table's highest id, which the field's values must reach
_MOST_CHANCE = 1e-6
_DISPLAY_WORDS = ("name", "title", "label", "description", "desc", "text", "str", "message", "comment", "note")


def is_for_display(key: str) -> bool:
    return bool(words(key)) and words(key)[-1] in _DISPLAY_WORDS


def why_texts_are_ids(overlap: Overlap, is_base_absent: bool) -> str | None:
    """`needsItem` names items if some of its values are; `needs` does if they are like `iron_axe`, or most are ids."""
    field, found, share = overlap.field, len(overlap.found), overlap.share
    if is_inside_text(field.pattern):
        return _why_ids_are_inside(overlap)
    if field.named_by and not (overlap.is_named or is_base_absent) and share < _MOST:
        return None  # among a field's many parts, some will be half ids by chance
    least = _SOME if is_base_absent else _HALF
    if overlap.is_named and share >= (least if field.place.is_strict else _SOME):
        return f"it is named after {code(overlap.table.name)}"
    if (overlap.distinctive >= FEWEST_FOUND and share >= least) or (overlap.distinctive and share >= _HALF):
        return "its values are too particular to be ids by chance"
    if share < _MOST or all(str(value).isdigit() or len(str(value)) == 1 for value in overlap.found):
        return None
    if is_tag_key(field.key):  # a `kind` of "water" or "fire" is a word of its own, even if there are such items
        return "all of its values are ids" if found >= FEWEST_FOUND and share == 1 else None
    is_one_setting = field.uses.total() <= 2 and field.place.variant is None and not field.named_by
    is_enough = found > 1 or is_id_key(field.key) or (is_one_setting and not is_for_display(field.key))
    return "most of its values are ids" if is_enough else None


def _why_ids_are_inside(overlap: Overlap) -> str | None:
    """As in "Needs [Civil Service]". Only an id that is spelt exactly, and is not a whole value, counts."""
    texts = {text for column in overlap.field.columns for text in column.values}
    inside = {id for table in overlap.tables for id in overlap.found & table.ids} - texts
    are_many = sum(map(is_distinctive, inside)) >= FEWEST_FOUND or len(inside) >= _FEWEST_WORDS_IN_TEXT
    least = _HALF if is_for_display(overlap.field.key) else _SOME
    if (are_many and overlap.share >= least) or (len(inside) > 1 and overlap.share >= _MOST):
        return "many of the names inside its texts are ids"
    return None


def why_texts_match_by_chance(overlap: Overlap) -> str | None:
    """As the `title` "Wool" of a quest does, if there is such an item."""
    field, table, owner = overlap.field, overlap.table, overlap.field.place.owner
    is_clear = overlap.share >= _MOST and (len(overlap.found) >= FEWEST_FOUND or overlap.is_named)
    if not table.is_sure and not is_clear:
        return "too little speaks for that being a table"
    if owner is None or table.has_texts or is_inside_text(field.pattern):
        return None
    has_id = owner.place.role is Role.MEMBER or any(id_rank(key) is IdRank.PLAIN for key in owner.fields)
    is_own_name = has_id and id_rank(field.key) is IdRank.NAME
    is_label = is_own_name or (id_rank(field.key) is None and not overlap.is_named)
    are_all_ids = len(table.ids & overlap.found) >= max(len(field.values), FEWEST_FOUND)
    if is_for_display(field.key) and is_label and not are_all_ids:
        return "it is a text for display"
    if table.path and ":" in table.path.id and not (field.pattern or overlap.is_named):
        # An item, its recipe and its loot table often have one name, and only the last two are files.
        have_folders = sum("/" in str(id) for id in overlap.found) * 2 > len(overlap.found)
        if overlap.share < _MOST or not (have_folders or "parent" in words(field.key)):
            return "files of several kinds may have one name"
    return None


def is_echo(field: NameField, table: LearntTable) -> bool:
    """Whether it mostly repeats its own entry's id in that table, as an item's `icon` may."""
    owner = field.place.owner
    is_own_table = owner in table.records or (table.path is not None and table.group == field.place.group)
    if owner is None or field.place.role is not Role.FIELD or not is_own_table or is_named_after(field, table):
        return False
    id_keys = [id_field.key for id_field in table.fields]
    indexes = sample_of([at for at, record in enumerate(owner.column.values) if field.key in record])
    same = 0
    for record in map(owner.column.at, indexes):
        own_names = [record.step or stem(record.file), *map(record.value.get, id_keys)]
        if type(value := record.value[field.key]) is str:
            same += any(folded(id) in map(folded, own_names) for id in field.ids_in(value))
    return same * 2 > len(indexes)


def why_numbers_are_named_after_table(overlap: Overlap) -> str | None:
    """`itemId`, `item` and a list of `items` name items; `maxItems` counts them."""
    field, table = overlap.field, overlap.table
    names_things = is_id_key(field.key) or field.place.role is not Role.FIELD or words(field.key) == field.nouns[-1:]
    is_enough = overlap.share >= _MOST or (len(overlap.missing) == 1 and len(overlap.found) > 1)
    if is_enough and (names_things or field.named_by) and not table.nouns.isdisjoint(field.nouns[-1:]):
        return f"it is named after {code(table.name)}"
    return None


def why_numbers_are_no_chance(overlap: Overlap) -> str | None:
    """Any small number is in a table numbered from 1. But 4001 and 7305 are ids by design, if few numbers are."""
    field, ids = overlap.field, [id for id in overlap.table.ids if isinstance(id, int)]
    found = [value for value in overlap.found if isinstance(value, int)]
    if all(value % 10 == 0 for value in found) or len(overlap.missing) * 100 > len(found):
        return None
    unlikely = sum(value > len(ids) and value % 10 != 0 for value in found)
    if unlikely > 1 and (len(ids) / max(ids)) ** unlikely < _MOST_CHANCE:
        return "few numbers are ids of that table, and all of its values are"
    if field.named_by:
        is_enough = len(found) >= _FEWEST_TO_SPAN_IF_CHOSEN
    else:
        may_hold_ids = is_id_key(field.key) or field.place.role is not Role.FIELD
        is_enough = may_hold_ids and len(found) >= _FEWEST_TO_SPAN and max(found) > _HIGHEST_SMALL_NUMBER
    if is_enough and max(found) >= _SPANNED_SHARE * max(ids):
        return "its many values reach nearly to the end of that table, and of no other"
    return None
