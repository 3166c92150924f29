"""`x-ref-none`: the values of a reference that mean "no target". The index leaves them out."""

from validator.engine.data.naming import REFERENCE
from validator.engine.keywords.keyword import Keyword, is_list_of, no_marks
from validator.engine.model.values import is_scalar

KEYWORD = Keyword(
    example="[0, -1]",
    says='These values mean "no target".',
    is_well_formed=lambda values: is_list_of(values, is_scalar),
    beside=REFERENCE,
    marks=no_marks,
)
