"""`x-unit`: what a number counts. It checks nothing itself."""

from validator.engine.keywords.keyword import Keyword, is_name, no_marks

KEYWORD = Keyword(
    example='"ms"',
    says="A number's unit, for messages, hover and diffs.",
    is_well_formed=is_name,
    marks=no_marks,
)
