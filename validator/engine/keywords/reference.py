"""`x-ref`: this value names an entry."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from validator.engine.data.ids import Link, Use
from validator.engine.data.naming import REFERENCE
from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.keywords.keyword import Check, Inspection, Keyword, is_list_of, is_name
from validator.engine.keywords.ledger import (
    DUPLICATE_ITEM,
    LIKELY_TYPO,
    WRONG_TYPE,
    EnginePage,
    KeywordRule,
    Precedence,
)
from validator.engine.keywords.names import ID_TYPES, unreached_elements, values_that_name_nothing, wrong_type
from validator.engine.model.subjects import EntryKey
from validator.engine.model.wording import code, count, listed

if TYPE_CHECKING:
    from validator.engine.keywords.targets import Targets

UNKNOWN_ID = KeywordRule(
    "unknown-id",
    Precedence.LINK,
    EnginePage(
        group="Links",
        finds="A reference names no entry of its table.",
        why="The look-up fails when a player gets that far, which may be hours into a game.",
        schema='{"items": {"properties": {"id": {"x-id": "items"}, "from": {"x-ref": "items"}}}}',
        bad='[{"id": "ore"}, {"id": "bar", "from": "oer"}]',
        good='[{"id": "ore"}, {"id": "bar", "from": "ore"}]',
    ),
    spans_files=True,
)


def _unknown_ids(inspection: Inspection) -> Iterator[Problem]:
    external: Counter[str] = Counter()
    for use, targets in _with_targets(inspection, inspection.unresolved):
        if table := targets.external_table(use):
            external[table] += 1
        elif not (inspection.is_skipped and targets.may_have_lost(use)):
            yield targets.explain(use)
    for table, total in external.items():
        where = "`external`" if inspection.index.settings[table].external else "outside the data"
        reason = f"{count(total, 'reference')} to {code(table)} {'is' if total == 1 else 'are'} {where}"
        inspection.not_checked(UNKNOWN_ID.name, reason)


def _likely_typos(inspection: Inspection) -> Iterator[Problem]:
    """`external` and `open` are for ids that the data does not have, and not for slips of those that it has."""
    unresolved = [(link, uses) for link, uses in inspection.unresolved if inspection.index.may_lead_outside(link)]
    for use, targets in _with_targets(inspection, unresolved):
        if (slip := targets.slip(use)) and targets.external_table(use):
            yield slip


def _with_targets(inspection: Inspection, unresolved: list[tuple[Link, list[Use]]]) -> Iterator[tuple[Use, "Targets"]]:
    unresolved = [(link, uses) for link, uses in unresolved if _can_be_checked(inspection, link) and uses]
    if not unresolved:
        return
    from validator.engine.keywords.targets import Targets  # noqa: PLC0415  good data never pays for it

    targets: dict[tuple[object, ...], Targets] = {}
    for link, uses in unresolved:
        is_open = inspection.index.is_open(link)
        tables = (inspection.index.settings[name] for name in link.references.tables)
        kind = (link.references.are_parents, is_open, *((one.name, one.scope_of(link.group.scope)) for one in tables))
        if kind not in targets:
            targets[kind] = Targets(inspection, link)
        yield from ((use, targets[kind]) for use in uses)


def _can_be_checked(inspection: Inspection, link: Link) -> bool:
    can_be_checked = True
    for table in link.references.tables:
        culprits, lack = inspection.files_that_hide_ids(table, link.group.scope), inspection.index.outside[table].lack
        if culprits:
            reason = f"a mistake in {listed(culprits, most=5)} may hide ids of the table {code(table)}"
            inspection.not_checked(UNKNOWN_ID.name, reason)
        elif lack:
            inspection.not_checked(UNKNOWN_ID.name, lack)
        can_be_checked = can_be_checked and not culprits and not lack
    return can_be_checked


def _keys_for_one_entry(inspection: Inspection) -> Iterator[Problem]:
    """By two spellings or an alias. A game would keep only one of their values, or fail to load them."""
    index = inspection.index
    links = [link for link in index.links_in(inspection.stage) if link.references.column.holds_keys]
    tables = {name for link in links for name in link.references.tables}
    with_several_names = {name for name in tables if index.settings[name].has_spellings or index.aliases(name)}
    for link in links:
        references = link.references
        if references.parts is not None or with_several_names.isdisjoint(references.tables):
            continue
        first_keys: dict[tuple[int, EntryKey], Value] = {}
        for position, entry in index.targets(link):
            key = references.column.at(position)
            assert key.parent is not None
            first = first_keys.setdefault((id(key.parent.value), entry), key)
            if first.value != key.value:
                message = f"the keys {first} and {key} name the same entry of {code(entry.table)}"
                yield Problem(key, message, related=[first], help="keep one of them")


def _wrong_types(inspection: Inspection) -> Iterator[Problem]:
    yield from values_that_name_nothing(inspection, REFERENCE, ("string", "integer"))
    for group, parent in inspection.index.odd_parents:
        if group.stage == inspection.stage:
            yield wrong_type(parent, ["string"])._replace(help="name one parent, by its id")


KEYWORD = Keyword(
    example='"items"',
    says=(
        "Names an entry of that table, or of any table in a list of tables. `null` names nothing. "
        'As the key of an object, `"7"` names the integer id 7.'
    ),
    is_well_formed=lambda tables: is_name(tables) or is_list_of(tables, is_name),
    types=ID_TYPES,
    misuse=lambda node: unreached_elements(node, REFERENCE),
    checks=(
        Check(WRONG_TYPE, _wrong_types),
        Check(DUPLICATE_ITEM, _keys_for_one_entry),
        Check(UNKNOWN_ID, _unknown_ids),
        Check(LIKELY_TYPO, _likely_typos),
    ),
    marks=lambda tables: [tables] if isinstance(tables, str) else tables,
)
