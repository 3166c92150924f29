"""Decides what becomes of a reference that names nothing, and of an id that is defined twice.

Only what looks like a slip is left as a finding. The rest is allowed, and listed for review.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from validator.engine.data.ids import Link
from validator.engine.data.index import Index
from validator.engine.data.table_settings import TableSettings
from validator.engine.data.value import Value
from validator.engine.model.similar import Names
from validator.engine.model.stages import Stage
from validator.engine.model.values import Id
from validator.engine.model.wording import count, show
from validator.features.init.links.overlap import is_distinctive
from validator.features.init.slips import Vocabulary, near_misses

_MOST_USES_OF_SLIP = 2  # people do not make one slip three times, except by copying
FEWEST_OUTSIDE = 8  # with this many ids from elsewhere, a table is open: names near its own are to be expected
_SHORTEST_IN_OPEN_TABLE = 10  # a name this long is not one letter from another by chance
_FEWEST_FOR_SURE_REFERENCE = 10
_FOUND_PER_LONE_EXCEPTION = 200  # a field that is right this often is meant to be right always
_MOST_REPEATED_SLIPS = 3  # a game that defines more ids again means to
_FEWEST_RECASED = 2  # one value in other letter case may be a slip; two show a game that does not mind


class Stray(NamedTuple):
    """A value that references have, and that no entry has as its id."""

    id: Id
    uses: int
    at: Value  # the first of them
    found_beside: int = 0  # how many distinct values of its field are found
    missing_beside: int = 1  # and how many are not, counting itself
    is_id_elsewhere: bool = False  # then it is the guess of the field's tables that is wrong


class Repeat(NamedTuple):
    """A further definition of an id."""

    id: Id
    is_in_one_place: bool  # it is in the file of the first, or each is a whole file and they are in one folder


class Verdict(NamedTuple):
    """For one table."""

    slips: list[tuple[Stray, str]]  # each with the reason
    known: list[Stray]
    external: list[str]
    ignores_case: bool

    def after(self, earlier: "Verdict | None") -> "Verdict":
        """With what an earlier one allowed already."""
        if earlier is None:
            return self
        return self._replace(
            known=earlier.known + self.known,
            external=earlier.external + self.external,
            ignores_case=earlier.ignores_case or self.ignores_case,
        )


class Strays:
    """Those of one table."""

    def __init__(self, ids: Iterable[Id], used: set[Id], strays: list[Stray], vocabulary: Vocabulary) -> None:
        self.ids = set(ids)
        self.used = used  # the ids that some reference names
        self.strays = strays
        self.vocabulary = vocabulary

    @cached_property
    def names(self) -> Names:
        return Names(id for id in self.ids if isinstance(id, str))

    @cached_property
    def styles(self) -> set[str]:
        return {_style(id) for id in self.ids}

    @property
    def is_open(self) -> bool:
        return len(self.strays) >= FEWEST_OUTSIDE

    def other_case(self, stray: Stray) -> str | None:
        recased = self.names.other_case(stray.id) if isinstance(stray.id, str) else None
        return recased if recased != stray.id else None


def why_is_near_miss(stray: Stray, table: Strays) -> str | None:
    """A difference in letter case alone never counts, because `--fix` would rewrite it, and the game may not mind."""
    name = stray.id
    if not isinstance(name, str) or stray.is_id_elsewhere:
        return None
    near = near_misses(name, table.names)
    if not near or any(other.lower() == name.lower() for other in table.names.closest(name)):
        return None
    is_other_form = name.startswith(near[0]) or near[0].startswith(name)  # as "rainy" is of "rain"
    if is_other_form and not is_distinctive(name) and stray.found_beside < _FEWEST_FOR_SURE_REFERENCE:
        return None
    is_rare = stray.uses <= _MOST_USES_OF_SLIP
    is_misspelt = not table.vocabulary.has_all_words_of(name)
    leaves_one_unused = any(other not in table.used for other in near) and len(table.used) * 2 > len(table.ids)
    if table.is_open:
        is_slip = len(name) >= _SHORTEST_IN_OPEN_TABLE and leaves_one_unused and (is_rare or is_misspelt)
    else:
        is_slip = (is_rare and is_misspelt) or leaves_one_unused
    return f"it is one slip from {show(near[0])}" if is_slip else None


def why_is_lone_exception(stray: Stray, table: Strays) -> str | None:
    """As what is left after an entry was renamed is. A built-in name is used often, or is spelt unlike the ids."""
    is_lone = stray.found_beside >= _FOUND_PER_LONE_EXCEPTION * stray.missing_beside and not table.is_open
    is_like_the_ids = isinstance(stray.id, str) and _style(stray.id) in table.styles and not stray.is_id_elsewhere
    if is_lone and is_like_the_ids and stray.uses <= _MOST_USES_OF_SLIP and not table.other_case(stray):
        return f"{count(stray.found_beside, 'other value')} of its field are found"
    return None


def why_namespace_is_external(namespace: str, table: Strays) -> str | None:
    defined = Counter(_namespace(id) for id in table.ids)
    missing = sum(_namespace(stray.id) == namespace for stray in table.strays)
    is_own = defined[namespace] == max(defined.values(), default=0) > 0
    if namespace and "*" not in namespace and not is_own and missing > defined[namespace]:
        return "most of its ids that are named are not in the data"
    return None


def why_case_is_ignored(table: Strays) -> str | None:
    recased = sum(table.other_case(stray) is not None for stray in table.strays)
    if recased >= _FEWEST_RECASED and len({str(id).casefold() for id in table.ids}) == len(table.ids):
        return f"{count(recased, 'reference')} differ from an id only in letter case"
    return None


def why_repeats_are_slips(repeats: list[Repeat], is_surely_an_id: bool) -> str | None:
    """For one table. Another file may override an entry, or be another table, so only one file's repeats count."""
    ids = {repeat.id for repeat in repeats}
    if is_surely_an_id and len(ids) == len(repeats) <= _MOST_REPEATED_SLIPS and all(r.is_in_one_place for r in repeats):
        return "nearly every id of the table is defined only once"
    return None


def judge(table: Strays) -> Verdict:
    namespaces = dict.fromkeys(_namespace(stray.id) for stray in table.strays)
    external = [namespace for namespace in namespaces if why_namespace_is_external(namespace, table)]
    ignores_case = why_case_is_ignored(table) is not None
    rest = [s for s in table.strays if _namespace(s.id) not in external and not (ignores_case and table.other_case(s))]
    table = Strays(table.ids, table.used, rest, table.vocabulary)
    reasons = {stray.id: why_is_near_miss(stray, table) or why_is_lone_exception(stray, table) for stray in rest}
    return Verdict(
        slips=[(stray, reason) for stray in rest if (reason := reasons[stray.id])],
        known=[stray for stray in rest if not reasons[stray.id]],
        external=sorted(f"{namespace}:*" for namespace in external),
        ignores_case=ignores_case,
    )


def strays_by_table(index: Index, stages: Sequence[Stage]) -> dict[str, Strays]:
    """A reference that may name several tables counts for the first."""
    ids = {name: set(_ids_of(index, table)) for name, table in index.settings.items()}
    all_ids = set().union(*ids.values())
    named: dict[str, set[Id]] = {name: set() for name in ids}
    strays: dict[str, dict[Id, Stray]] = {}
    rivals: dict[str, set[str]] = {}
    for links in _by_field(index, stages):
        tables = links[0].references.tables
        qualified = index.settings[tables[0]].qualified
        values = {qualified(id) for link in links for id in link.references.ids}
        for name in tables:
            named[name] |= values
        unresolved = [use for link in links for use in index.unresolved(link)]
        missing = {qualified(use.id) for use in unresolved}
        for use in unresolved:
            if not any(index.settings[name].is_external(use.id) for name in tables):
                id, seen = qualified(use.id), strays.setdefault(tables[0], {})
                fresh = Stray(
                    id,
                    0,
                    use.at,
                    len(values) - len(missing),
                    len(missing),
                    is_id_elsewhere=id in all_ids and (is_distinctive(id) or any(id in ids[name] for name in tables)),
                )
                seen[id] = seen.get(id, fresh)._replace(uses=seen.get(id, fresh).uses + 1)
                rivals.setdefault(tables[0], set()).update(tables)
    vocabulary = Vocabulary(id for id in all_ids.union(*named.values()) if isinstance(id, str))
    result = {}
    for name, seen in strays.items():
        nameable = set().union(*(ids[rival] for rival in rivals[name]))
        used = nameable & set().union(*(named[rival] for rival in rivals[name]))
        result[name] = Strays(nameable, used, sorted(seen.values(), key=lambda stray: str(stray.id)), vocabulary)
    return result


def _by_field(index: Index, stages: Sequence[Stage]) -> Iterable[list[Link]]:
    """The index has a field once for each of its globs, files or branches."""
    fields: dict[object, list[Link]] = {}
    for link in (link for stage in stages for link in index.links_in(stage)):
        fields.setdefault((link.references.node, *link.references.tables), []).append(link)
    return fields.values()


def _ids_of(index: Index, table: TableSettings) -> list[Id]:
    if table.is_local:
        return [key.id for key in index.keys(table.name)]
    return [table.qualified(id) for id in index.nameable(table.name, "", as_parent=True)]


def _namespace(id: Id) -> str:
    return id.rpartition(":")[0] if isinstance(id, str) else ""


def _style(id: Id) -> str:
    """Such as "a" for `iron_axe` and "Aa" for `Anything`. A built-in name often stands out by it."""
    return "".join(kind for kind, pattern in (("A", "[A-Z]"), ("a", "[a-z]")) if re.search(pattern, str(id)))
