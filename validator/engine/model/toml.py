"""Reads a settings file so that a misspelt or mistyped setting is an error and never a silent default."""

import tomllib
from collections.abc import Callable
from typing import Any, TypeVar

from validator.engine.model.similar import hint
from validator.engine.model.wording import code

T = TypeVar("T")
Complain = Callable[[str, str], None]  # told where, and what is wrong; it may raise, or let the reading go on
_KINDS = {str: "text in quotes", bool: "true or false", list: "a list", dict: "a table"}


def parse_toml(raw: bytes) -> dict[str, Any]:
    """Raises ValueError, with words that follow the file's name."""
    try:
        return tomllib.loads(raw.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError("is not UTF-8; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as problem:
        raise ValueError(f"is not valid TOML: {problem}") from None


class Section:
    """A TOML file, or one table in it. After a complaint, a setting reads as absent."""

    def __init__(self, values: dict[str, Any], where: str, complain: Complain) -> None:
        self.values = values
        self._where = where
        self._complain = complain

    def complain(self, problem: str) -> None:
        self._complain(self._where, problem)

    def allow(self, *keys: str) -> "Section":
        for key in self.values:
            if key not in keys:
                self.complain(f"{code(key)} is not a setting{hint(key, keys) or '; there are ' + ', '.join(keys)}")
        return self

    def get(self, key: str, kind: type[T]) -> T | None:
        value = self.values.get(key)
        if value is not None and not isinstance(value, kind):
            self.complain(f"{code(key)} must be {_KINDS[kind]}")
            return None
        return value

    def flag(self, key: str) -> bool:
        return bool(self.get(key, bool))

    def require(self, key: str, kind: type[T]) -> T:
        """After a complaint, the empty value of that kind."""
        if self.values.get(key, kind()) == kind():
            self.complain(f"{code(key)} is required")
        return self.get(key, kind) or kind()

    def names(self, key: str) -> tuple[str, ...]:
        names = self.get(key, list) or []
        if not all(isinstance(name, str) for name in names) or len(set(names)) < len(names):
            self.complain(f"{code(key)} must be a list of distinct names in quotes")
            return ()
        return tuple(names)

    def section(self, key: str) -> "Section":
        return Section(self.get(key, dict) or {}, f"{self._where} [{key}]", self._complain)

    def sections(self, key: str) -> list["Section"]:
        tables = self.get(key, list) or []
        if not all(isinstance(values, dict) for values in tables):
            self.complain(f"each of {code(key)} must be a table")
            return []
        return [
            Section(values, f"{self._where} [[{key}]] {number}", self._complain) for number, values in enumerate(tables)
        ]
