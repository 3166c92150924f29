"""How two versions of the texts differ, as plain values. A report needs these and nothing else of this package."""

from typing import NamedTuple

from validator.engine.model.findings import Location


class TextChanges(NamedTuple):
    """How many texts of one language differ."""

    table: str
    language: str
    added: int
    removed: int
    changed: int


class StaleTranslation(NamedTuple):
    """Its source text changed, and it did not."""

    table: str
    key: str
    language: str
    old_source: str
    new_source: str
    translation: str
    at: Location


class TextComparison(NamedTuple):
    changes: list[TextChanges]
    stale: list[StaleTranslation]
    gaps: list[str]
    files: list[str]  # the names of those whose texts differ, or could not be compared

    @property
    def files_outside(self) -> list[str]:
        """Those in the data folder are compared as any other file there is."""
        return [name for name in dict.fromkeys(self.files) if name.startswith("../")]
