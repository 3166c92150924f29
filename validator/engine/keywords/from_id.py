"""`x-from-id`: this text is made from its entry's id, so a rename changes it too."""

from validator.engine.keywords.keyword import Keyword, no_marks
from validator.engine.model.values import Id

FROM_ID = "x-from-id"
_PLACEHOLDER = "{id}"


def made_from(template: str, id: Id) -> str:
    return template.replace(_PLACEHOLDER, str(id))


KEYWORD = Keyword(
    example='"land/{id}"',
    says="This text is made from its entry's id in this way, so renaming the id changes it too. It checks nothing.",
    is_well_formed=lambda template: isinstance(template, str) and _PLACEHOLDER in template,
    types=("string",),
    marks=no_marks,
)
