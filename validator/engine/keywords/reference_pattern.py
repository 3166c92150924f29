"""`x-ref-pattern`: the references are inside the text. The index finds them."""

from validator.engine.data.naming import REFERENCE, REFERENCE_PATTERN
from validator.engine.keywords.keyword import Keyword, is_name, no_marks
from validator.engine.schema.node import Node


def problem_with_pattern(pattern: str) -> str | None:
    """For any regular expression whose first group is an id."""
    from validator.engine.schema.id_patterns import IdPattern  # noqa: PLC0415  10 ms, and few contracts need it

    try:
        IdPattern(pattern)
    except ValueError as error:
        return str(error)
    return None


def _misuse(node: Node) -> str | None:
    problem = problem_with_pattern(node.keywords[REFERENCE_PATTERN])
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
