"""Reads a settings file so that a misspelt or mistyped setting is an error and never a silent default."""

import tomllib
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from validator.model.errors import ToolError
from validator.model.wording import code

T = TypeVar("T")
_KINDS = {str: "text in quotes", bool: "true or false", list: "a list", dict: "a table"}


class Table:
    def __init__(self, values: dict[str, Any], where: str, error: Callable[[str, str], ToolError]) -> None:
        self.values = values
        self._where = where
        self._error = error

    @classmethod
    def read(cls, path: str, error: Callable[[str, str], ToolError]) -> "Table":
        try:
            with open(path, encoding="utf-8-sig") as file:
                return cls(tomllib.loads(file.read()), path, error)
        except OSError as problem:
            raise error(path, f"cannot be read: {problem.strerror}") from None
        except UnicodeDecodeError:
            raise error(path, "is not UTF-8; save it as UTF-8") from None
        except tomllib.TOMLDecodeError as problem:
            raise error(path, f"is not valid TOML: {problem}") from None

    def fail(self, problem: str) -> NoReturn:
        raise self._error(self._where, problem)

    def allow(self, *keys: str) -> "Table":
        for key in self.values:
            if key not in keys:
                from validator.model.similar import hint

                self.fail(f"{code(key)} is not a setting{hint(key, keys) or '; there are ' + ', '.join(keys)}")
        return self

    def get(self, key: str, kind: type[T]) -> T | None:
        value = self.values.get(key)
        if value is not None and not isinstance(value, kind):
            self.fail(f"{code(key)} must be {_KINDS[kind]}")
        return value

    def require(self, key: str, kind: type[T]) -> T:
        return self.get(key, kind) or self.fail(f"{code(key)} is required")

    def names(self, key: str) -> tuple[str, ...]:
        names = self.get(key, list) or []
        if not all(isinstance(name, str) for name in names) or len(set(names)) < len(names):
            self.fail(f"{code(key)} must be a list of distinct names in quotes")
        return tuple(names)

    def table(self, key: str) -> "Table":
        return Table(self.get(key, dict) or {}, f"{self._where} [{key}]", self._error)

    def tables(self, key: str) -> list["Table"]:
        tables = self.require(key, list)
        if not all(isinstance(values, dict) for values in tables):
            self.fail(f"each of {code(key)} must be a [[{key}]] table")
        return [Table(values, f"{self._where} [[{key}]] {at}", self._error) for at, values in enumerate(tables)]
