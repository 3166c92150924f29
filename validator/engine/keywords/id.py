"""`x-id`: this value is the id of an entry."""

from collections.abc import Iterator

from validator.engine.data.entry import Entry
from validator.engine.data.naming import ID
from validator.engine.data.problem import Problem
from validator.engine.data.table_settings import TableSettings
from validator.engine.keywords.keyword import Check, Inspection, Keyword, is_name
from validator.engine.keywords.ledger import WRONG_TYPE, EnginePage, KeywordRule, Precedence
from validator.engine.keywords.names import ID_TYPES, unreached_elements, values_that_name_nothing
from validator.engine.model.wording import code

DUPLICATE_ID = KeywordRule(
    "duplicate-id",
    Precedence.IDENTITY,
    EnginePage(
        group="Links",
        finds="An id is defined twice in one table.",
        why="One entry hides the other, and which one depends on the order of loading.",
        schema='{"items": {"properties": {"id": {"x-id": "items"}}}}',
        bad='[{"id": "ore"}, {"id": "ore"}]',
        good='[{"id": "ore"}, {"id": "bar"}]',
    ),
)


def is_duplicate(first: Entry, later: Entry, table: TableSettings) -> bool:
    """Of two entries with one id: whether that is a mistake."""
    places = {entry.record.document.origin_of(entry.record.steps) for entry in (first, later)}
    is_inherited = len(places) == 1 and first.record.steps != later.record.steps  # with the entry that it is inside
    return not (is_inherited or table.may_repeat(later.key.id))


def _duplicates(inspection: Inspection) -> Iterator[Problem]:
    for first, later in inspection.index.repeats(inspection.stage):
        if not is_duplicate(first, later, inspection.index.settings[later.key.table]):
            continue
        message = f"{code(later.key.id)} is already an id in {code(later.key.table)}"
        yield Problem(
            later.definition, message, related=[first.definition], help="give this one another id, or remove it"
        )


KEYWORD = Keyword(
    example='"items"',
    says="Defines an entry of that table. A table may span files. On `propertyNames`, each key is an id.",
    is_well_formed=is_name,
    types=ID_TYPES,
    misuse=lambda node: unreached_elements(node, ID),
    checks=(
        Check(WRONG_TYPE, lambda inspection: values_that_name_nothing(inspection, ID, ("string", "integer"))),
        Check(DUPLICATE_ID, _duplicates),
    ),
    marks=lambda table: [table],
)
