"""`"type": "integer"` where the game's reader throws on `50.0`, which the standard counts as an integer."""

from collections.abc import Iterator

from validator.engine.data.problem import Problem
from validator.engine.keywords.keyword import Check, Inspection, Keyword
from validator.engine.keywords.ledger import WRONG_TYPE
from validator.engine.keywords.names import wrong_type
from validator.engine.model.values import Json


def _takes_only_integers(types: Json) -> bool:
    names = [types] if isinstance(types, str) else types
    return "integer" in names and "number" not in names


def _written_with_a_point(inspection: Inspection) -> Iterator[Problem]:
    for node, column in inspection.first_choices("type"):
        if _takes_only_integers(node.types) and float in column.types:
            yield from (wrong_type(place, node.types) for place in column.only(float).places())


KEYWORD = Keyword(
    example='"integer"',
    says="With `strict-integers` under `[json]`, the number is written with no point or exponent.",
    is_well_formed=lambda _: True,  # the draft's own schema sees to that
    checks=(Check(WRONG_TYPE, _written_with_a_point),),
    marks=lambda types: [""] if _takes_only_integers(types) else [],
)
