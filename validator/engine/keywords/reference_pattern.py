"""`x-ref-pattern`: the references are inside the text. The index finds them."""

from validator.engine.data.naming import REFERENCE, REFERENCE_PATTERN
from validator.engine.keywords.keyword import Keyword, is_name, no_marks, problem_with_id_pattern
from validator.engine.schema.node import Node


def _misuse(node: Node) -> str | None:
    problem = problem_with_id_pattern(node.keywords[REFERENCE_PATTERN])
    return f"`{REFERENCE_PATTERN}` {problem}" if problem else None


KEYWORD = Keyword(
    example='"\\\\[(.+?)\\\\]"',
    says="The first group of each match is a reference, and the rest of the text is not. The dialect is Python's.",
    is_well_formed=is_name,
    types=("string",),
    beside=REFERENCE,
    misuse=_misuse,
    marks=no_marks,
)
