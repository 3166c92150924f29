"""Whether a field's texts are in a table by design or by chance."""

import os

from validator.engine.model.values import Id
from validator.engine.model.wording import code
from validator.features.init.links.fields import Field
from validator.features.init.links.overlap import Overlap, is_distinctive, is_named_after
from validator.features.init.links.tables import Table
from validator.features.init.shapes.places import Role
from validator.features.init.words import IdRank, id_rank, is_id_key, is_tag_key, words

# The share of a field's distinct values that a table must have. The more else speaks for it, the less is needed.
_SHARE_ALONE = 0.75
_SHARE_WITH_EVIDENCE = 0.5
_SHARE_WITHOUT_BASE = 0.1  # most of a mod's references may be to the game, which is not here
_SHARE_BY_PATH_ALONE = 0.9
_FEWEST_FOUND = 3  # plain words, of which two may be in a table by chance
_FEWEST_DISTINCTIVE = 3
_NAMED_RIVAL_SHARE = 0.7  # a table that the field is named after wins with this share of the best one's hits
_FURTHER_TABLE_SHARE = 0.3  # of what is still missing, for an unrelated table to be added
_MOST_TABLES = 12
_MOST_USES_OF_SETTING = 2
_DISPLAY_WORDS = frozenset(
    ("name", "title", "label", "description", "desc", "text", "str", "message", "comment", "note")
)


def likeliest_tables(field: Field, values: list[Id], hits: dict[Table, set[Id]], folder: str) -> list[Table]:
    """The best one first, and then those that the field also names entries of. `folder` has the field's files."""
    most = max(map(len, hits.values()))

    def merit(table: Table) -> tuple[object, ...]:
        is_rival = len(hits[table]) >= _NAMED_RIVAL_SHARE * most
        nearness = table.nearness(folder)
        is_own = table.group == field.place.group and not table.is_variant
        is_own = is_own or field.place.variant in table.records
        return (
            is_rival and is_named_after(field, table),
            is_rival and table.is_sure,
            len(hits[table]),
            nearness,
            is_own,
            len(table.ids),
        )

    best = max(hits, key=merit)
    tables, found = [best], set(hits[best])
    for table in sorted(hits, key=merit, reverse=True):
        more = hits[table] - found
        if (
            more
            and len(tables) < _MOST_TABLES
            and why_names_further_table(field, best, table, more, len(values) - len(found))
        ):
            tables.append(table)
            found |= more
    return tables


def why_names_further_table(field: Field, best: Table, other: Table, more: set[Id], missing: int) -> str | None:
    """`more` are the values that only the other table has."""
    if best.is_local or other.is_local or (best.path and ":" in best.path.id):
        return None
    if other.kin is best.kin or (other.is_sure and is_named_after(field, other)):
        return "it holds the same kind of thing"
    is_beside = not other.is_variant and (other.group == best.group or other.folder == best.folder != "")
    if not other.is_sure and not is_beside:
        return None
    are_particular = all(map(is_distinctive, more)) and (len(more) > 1 or missing <= _FEWEST_FOUND)
    if (are_particular or is_beside or len(more) >= _FEWEST_FOUND) and len(more) >= _FURTHER_TABLE_SHARE * missing:
        return "it has many of the other values"
    return None


def why_is_for_display(overlap: Overlap) -> str | None:
    """A record's own `name` or `title` may be spelt like an id."""
    field, owner = overlap.field, overlap.field.place.owner
    if owner is None or len(words(field.key)) == 0 or words(field.key)[-1] not in _DISPLAY_WORDS:
        return None
    is_named = overlap.is_named and id_rank(field.key) is None
    if is_named or overlap.table.has_texts or (not overlap.missing and len(overlap.found) >= _FEWEST_FOUND):
        return None
    has_id = any(id_rank(key) is IdRank.PLAIN for key in owner.fields)
    return "it is a text for display" if has_id or id_rank(field.key) is None else None


def why_echoes_own_id(overlap: Overlap) -> str | None:
    """As an icon that is mostly named after its item does, without being a reference."""
    field, owner = overlap.field, overlap.field.place.owner
    if owner is None or field.place.role is not Role.FIELD or is_id_key(field.key) or overlap.is_named:
        return None
    id_keys = [key for key, place in owner.fields.items() if "x-id" in place.keywords]
    if owner.place.role is Role.MEMBER or (owner.place.role is Role.FILE and not id_keys):
        same = sum(value.value.get(field.key) == _own_name(value.step, value.file) for value in owner.column.places())
    else:
        same = sum(field.key in value and value[field.key] in map(value.get, id_keys) for value in owner.column.values)
    return "it mostly repeats its own record's id" if same * 2 > len(field.place.column.values) else None


def _own_name(step: object, file: str) -> object:
    return step or os.path.splitext(os.path.basename(file))[0]


def why_paths_match_by_chance(overlap: Overlap) -> str | None:
    """An item, its recipe and its loot table often have one name, and only the last two are files."""
    table = overlap.table
    if not (table.path and ":" in table.path.id) or overlap.is_named or overlap.field.pattern:
        return None
    have_folders = sum("/" in str(id) for id in overlap.found) * 2 > len(overlap.found)
    is_parent = "parent" in words(overlap.field.key)
    if (have_folders or is_parent) and overlap.share >= _SHARE_BY_PATH_ALONE:
        return None
    return "files of several kinds may have one name"


def why_table_is_doubtful(overlap: Overlap) -> str | None:
    """What is not surely a table becomes one only by a clear reference to it."""
    is_enough = len(overlap.found) >= _FEWEST_FOUND or (overlap.is_named and not overlap.missing)
    if overlap.table.is_sure or (is_enough and overlap.share >= _SHARE_ALONE):
        return None
    return "too little speaks for that being a table"


def why_is_a_sort(overlap: Overlap) -> str | None:
    """A `kind` of "water" or "fire" is a word of its own, even if there are such items."""
    is_plain = not overlap.is_named and overlap.distinctive == 0
    is_whole = len(overlap.found) >= _FEWEST_FOUND and len(overlap.missing) == overlap.slips
    return (
        "it is a tag, whose words are ids by chance"
        if is_tag_key(overlap.field.key) and is_plain and not is_whole
        else None
    )


def why_has_wildcards(overlap: Overlap) -> str | None:
    return "some values are patterns" if any("*" in str(value) for value in overlap.missing) else None


def why_is_named_after_table(overlap: Overlap) -> str | None:
    is_enough = overlap.share >= _SHARE_WITH_EVIDENCE or (
        overlap.is_base_absent and overlap.share >= _SHARE_WITHOUT_BASE
    )
    return f"it is named after {code(overlap.table.name)}" if overlap.is_named and is_enough else None


def why_ids_are_distinctive(overlap: Overlap) -> str | None:
    if overlap.distinctive >= _FEWEST_DISTINCTIVE or (overlap.distinctive > 1 and is_id_key(overlap.field.key)):
        is_enough = overlap.share >= (_SHARE_WITHOUT_BASE if overlap.is_base_absent else _SHARE_WITH_EVIDENCE)
    else:
        is_enough = overlap.distinctive > 0 and overlap.share >= (
            _SHARE_WITH_EVIDENCE if overlap.is_base_absent else _SHARE_ALONE
        )
    return "its values are too particular to be ids by chance" if is_enough else None


def why_most_values_are_ids(overlap: Overlap) -> str | None:
    if all(str(value).isdigit() or len(str(value)) == 1 for value in overlap.found):
        return None
    is_whole = len(overlap.found) + overlap.slips == len(overlap.values)
    fewest = 1 if is_id_key(overlap.field.key) else 2 if is_whole else _FEWEST_FOUND
    return "most of its values are ids" if len(overlap.found) >= fewest and overlap.share >= _SHARE_ALONE else None


def why_is_one_setting(overlap: Overlap) -> str | None:
    """Such as `"boss": "dragon"`, and not a word that many records share, such as a category."""
    is_setting = (
        overlap.field.uses.total() <= _MOST_USES_OF_SETTING
        and overlap.field.place.variant is None
        and not overlap.field.named_by
    )
    is_word = not any(str(value).isdigit() or len(str(value)) == 1 for value in overlap.found)
    return "its value is an id" if is_setting and is_word and not overlap.missing and overlap.table.is_sure else None


OBJECTIONS = (
    why_is_for_display,
    why_echoes_own_id,
    why_paths_match_by_chance,
    why_table_is_doubtful,
    why_is_a_sort,
    why_has_wildcards,
)
EVIDENCE = why_is_named_after_table, why_ids_are_distinctive, why_most_values_are_ids, why_is_one_setting
