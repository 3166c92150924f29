"""The ids of a table that are defined outside the data: in the contract, in the game's code, or in its texts."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import NamedTuple

from validator.engine.data.table_settings import TableSettings, as_id
from validator.engine.model.findings import Location
from validator.engine.model.values import Id


class FoundIds(NamedTuple):
    """Those that were read from files."""

    ids: Collection[str] = ()
    locate: Callable[[str], Location | None] = lambda _: None
    lack: str | None = None  # why there may be more
    home: str | None = None  # the file that a new one would go into


class OutsideIds:
    def __init__(self, settings: TableSettings, found: FoundIds) -> None:
        self._settings = settings
        self._found = found
        self.lack = found.lack
        self.home = found.home

    @cached_property
    def as_written(self) -> dict[Id, Id]:
        """By their canonical spelling. In a file, a number is text, so that counts both ways."""
        numbers = [as_id(id, is_key=True) for id in self._found.ids if id[-1:].isdigit()]
        return {self._settings.canonical(id): id for id in (*numbers, *self._found.ids, *self._settings.known)}

    def __contains__(self, id: Id) -> bool:
        return self._settings.canonical(id) in self.as_written

    def spelling_of(self, id: Id) -> Id | None:
        return self.as_written.get(self._settings.canonical(id))

    def has_found(self, written: Id | None) -> bool:
        """In a file, and not only in the contract."""
        return written is not None and str(written) in self._found.ids

    def locate(self, id: Id) -> Location | None:
        written = self.spelling_of(id)
        return self._found.locate(str(written)) if self.has_found(written) else None
