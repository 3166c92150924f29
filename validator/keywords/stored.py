"""`x-stored`: saves depend on this value. One version of the data cannot break that, so the diff checks it."""

from validator.keywords.keyword import Keyword

STORED = "x-stored"

KEYWORD = Keyword(
    example="true",
    says="Saves depend on this value as it is, order included.",
    is_well_formed=lambda setting: isinstance(setting, bool),
    marks=lambda setting: [""] if setting else [],
)
