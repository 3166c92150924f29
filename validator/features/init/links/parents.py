"""Finds the key by which an entry builds on another."""

from collections import Counter

from validator.engine.formats.names import is_comment_key
from validator.engine.model.values import Id, Json
from validator.engine.model.wording import code
from validator.features.init.links.fields import Field, why_means_no_target
from validator.features.init.links.overlap import Overlap, Reference
from validator.features.init.links.tables import Catalog, Table
from validator.features.init.words import IdRank, id_rank, words

_SAYS_SO = (
    "copyfrom",
    "copiesfrom",
    "copyof",
    "inherit",
    "inherits",
    "inheritfrom",
    "inheritsfrom",
    "extends",
    "basedon",
)
# These may as well be a place in a tree, as an achievement's parent is.
_MAY_SAY_SO = ("parent", "parentname", "base", "template", "prototype", "archetype", "like", "from", "super", "copy")
_ESSENTIAL_SHARE = 0.9  # of the entries without a parent have the key
_LEANING_SHARE = 0.5  # of the children lack such a key


def why_name_says_inherits(key: str) -> str | None:
    return f"{code(key)} says so by its name" if _squeezed(key) in _SAYS_SO else None


def why_children_lack_keys(key: str, entries: list[dict[str, Json]], ids: set[Id]) -> str | None:
    children = [entry for entry in entries if _has_parent(entry, key) and entry[key] in ids]
    roots = [entry for entry in entries if not _has_parent(entry, key)]
    uses = Counter(other for entry in roots for other in entry if other != key and not is_comment_key(other))
    essential = {
        k for k, used in uses.items() if used >= _ESSENTIAL_SHARE * len(roots) and id_rank(k) is not IdRank.PLAIN
    }
    leaning = sum(not essential <= child.keys() for child in children)
    if _squeezed(key) in _MAY_SAY_SO and children and leaning >= _LEANING_SHARE * len(children):
        return f"entries with {code(key)} leave out keys that the others all have"
    return None


def find_parents(table: Table, catalog: Catalog, is_base_absent: bool) -> list[Reference]:
    """Sets the table's parent key, if it has one, and returns that key's references."""
    entries = [value for record in table.records for value in record.column.values]
    for key in dict.fromkeys(key for record in table.records for key in record.fields):
        if _squeezed(key) not in (*_SAYS_SO, *_MAY_SAY_SO):
            continue
        places = [record.fields[key] for record in table.records if key in record.fields]
        id_type = type(next(iter(table.ids)))
        if any(place.keywords or not place.column.types <= {id_type, type(None)} for place in places):
            continue
        field = Field(places)
        values = [id for id in field.uses if not why_means_no_target(id)]
        homes = (home for id in values if id not in table.ids for home in catalog.homes_of(id)[:1])
        cousins = dict.fromkeys(
            home for home in homes if home.kin is table.kin or (home.is_variant and table.is_variant)
        )
        overlap = Overlap(field, values, [table, *cousins])
        by_name = why_name_says_inherits(key)
        is_found = len(overlap.found) * 2 >= len(overlap.values) > 0 or (by_name and (is_base_absent or overlap.found))
        if is_found and (reason := by_name or why_children_lack_keys(key, entries, table.ids)):
            table.parent_key, table.ancestry_reason = key, reason
            return [overlap.as_reference("it names each entry's parent")]
    return []


def _has_parent(entry: dict[str, Json], key: str) -> bool:
    parent: Id | None = entry.get(key)
    return parent is not None and not why_means_no_target(parent)


def _squeezed(key: str) -> str:
    return "".join(word for word in words(key) if word != "id")
