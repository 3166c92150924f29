"""What a contract says about one table."""

import re
from typing import NamedTuple

from validator.model.subjects import EntryKey
from validator.model.values import Id, Json

_is_integer_key = re.compile(r"0|-?[1-9][0-9]{0,18}").fullmatch


def as_id(value: Json, is_key: bool) -> Id:
    """The key "7" and the number 7.0 both name the id 7."""
    id: Id = int(value) if type(value) is float or (is_key and _is_integer_key(value)) else value
    return id


def can_be_id(value: Json) -> bool:
    return type(value) in (str, int) or (type(value) is float and value.is_integer())


class TableSettings(NamedTuple):
    name: str
    is_saved: bool = False
    is_wire: bool = False
    is_local: bool = False
    must_be_used: bool = False

    def scope_of(self, file: str) -> str:
        """Each file has its own copy of a local table; all files share any other."""
        return file if self.is_local else ""

    def key(self, id: Id, file: str) -> EntryKey:
        return EntryKey(self.name, self.scope_of(file), id)
