"""`x-ref-pattern`: the references are inside the text. The index finds them."""

import re

from validator.engine.data.naming import REFERENCE, REFERENCE_PATTERN
from validator.engine.keywords.keyword import Keyword, is_name, no_marks
from validator.engine.schema.node import Node


def problem_with_pattern(pattern: str) -> str | None:
    """For any regular expression whose first group is an id."""
    try:
        has_group = re.compile(pattern).groups > 0
    except (re.error, OverflowError) as error:
        return f"is not a valid regular expression: {error}"
    return None if has_group else "needs a group, in `(` and `)`, around the id"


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
