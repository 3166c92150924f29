"""`x-alias`: a further name of the entry that this value is in."""

from collections.abc import Iterator

from validator.engine.data.naming import ALIAS
from validator.engine.data.problem import Problem
from validator.engine.keywords.id import DUPLICATE_ID
from validator.engine.keywords.keyword import Check, Inspection, Keyword, is_name
from validator.engine.keywords.ledger import WRONG_TYPE
from validator.engine.keywords.names import ID_TYPES, unreached_elements, values_that_name_nothing
from validator.engine.model.wording import code


def _taken_names(inspection: Inspection) -> Iterator[Problem]:
    for table, first, alias in inspection.index.alias_clashes(inspection.stage):
        message = f"{code(alias.value)} is already a name in {code(table)}"
        yield Problem(alias, message, related=[first], help="remove this alias")


KEYWORD = Keyword(
    example='"items"',
    says="A further name for the entry that holds this value. Keep a renamed id as an alias, and saves stay valid.",
    is_well_formed=is_name,
    types=ID_TYPES,
    misuse=lambda node: unreached_elements(node, ALIAS),
    checks=(
        Check(WRONG_TYPE, lambda inspection: values_that_name_nothing(inspection, ALIAS, ("string", "integer"))),
        Check(DUPLICATE_ID, _taken_names),
    ),
    marks=lambda table: [table],
)
