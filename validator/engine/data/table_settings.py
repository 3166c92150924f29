"""What a contract says about one table."""

import re
from typing import Literal, NamedTuple, TypeGuard

from validator.engine.data.path_ids import PathTemplate
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import Id, Json

SameId = Literal["replace", "merge", "error"]
_is_integer_key = re.compile(r"0|-?[1-9][0-9]{0,18}").fullmatch


def as_id(value: Json, is_key: bool) -> Id:
    """The key "7" and the number 7.0 both name the id 7."""
    id: Id = int(value) if type(value) is float or (is_key and _is_integer_key(value)) else value
    return id


def can_be_id(value: Json) -> TypeGuard[Id]:
    return type(value) in (str, int) or (type(value) is float and value.is_integer())


class IdSource(NamedTuple):
    """Files outside the data that define ids."""

    files: str
    pattern: str | None  # its first group is an id; with none, each line is one


class TableSettings(NamedTuple):
    name: str
    is_saved: bool = False
    is_wire: bool = False
    is_local: bool = False
    must_be_used: bool = False
    path: PathTemplate | None = None
    namespace: str | None = None
    ignores_case: bool = False
    known: tuple[Id, ...] = ()
    known_from: tuple[IdSource, ...] = ()
    external: tuple[str, ...] = ()  # globs
    starts: tuple[Id, ...] | None = None
    parent_key: str | None = None
    abstract_key: str | None = None
    same_id: SameId | None = None
    has_texts: bool = False  # its ids are the keys of a table under `[texts]`

    @property
    def has_spellings(self) -> bool:
        """Whether one id can be written in several ways."""
        return self.ignores_case or self.namespace is not None

    @property
    def has_ancestry(self) -> bool:
        return self.parent_key is not None or self.abstract_key is not None

    def qualified(self, id: Id) -> Id:
        return f"{self.namespace}:{id}" if self.namespace and type(id) is str and ":" not in id else id

    def canonical(self, id: Id) -> Id:
        """The same for every spelling of an id."""
        if self.namespace:
            id = self.qualified(id)
        return id.casefold() if self.ignores_case and type(id) is str else id

    def is_external(self, id: Id) -> bool:
        if not self.external:
            return False
        globs = (re.escape(glob.casefold() if self.ignores_case else glob) for glob in self.external)
        return re.fullmatch("|".join(globs).replace(r"\*", ".*"), str(self.canonical(id)), re.S) is not None

    def scope_of(self, file: str) -> str:
        """Each file has its own copy of a local table; all files share any other."""
        return file if self.is_local else ""

    def key(self, id: Id, file: str) -> EntryKey:
        if self.namespace or self.ignores_case:
            id = self.canonical(id)
        return EntryKey(self.name, file if self.is_local else "", id)
