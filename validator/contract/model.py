from functools import cached_property
from typing import NamedTuple

from validator.contract import globs
from validator.contract.library import Library
from validator.contract.marks import reached
from validator.contract.rule import Rule
from validator.formats.json.dialect import Dialect
from validator.schema.node import Node


class Manifest(NamedTuple):
    file: str
    files: str  # pointers into that file
    version: str | None


class Fact(NamedTuple):
    type: str
    is_optional: bool


class Stage(NamedTuple):
    number: int
    name: str
    needs: tuple[int, ...]
    sees: frozenset[int]  # itself, and all that it needs, directly or through others
    files: dict[str, Node]  # by name or glob

    def tables(self, keyword: str) -> set[str]:
        return reached(self.files.values(), keyword)


class Owner(NamedTuple):
    stage: Stage
    pattern: str
    schema: Node


class Contract:
    manifest: Manifest | None = None
    rules: tuple[Rule, ...] = ()
    wire_tables: tuple[str, ...] = ()
    saved_tables: tuple[str, ...] = ()
    must_use: tuple[str, ...] = ()
    local_tables: tuple[str, ...] = ()
    idle_constraints: tuple[str, ...] = ()
    is_bundled = False

    def __init__(self, name: str, library: Library, stages: list[Stage], dialect: Dialect) -> None:
        self.name = name
        self.library = library
        self.stages = stages
        self.dialect = dialect
        self.facts: dict[str, Fact] = {}
        self._owners: dict[str, Owner | None] = {}

    @property
    def folder(self) -> str:
        return self.library.folder

    @cached_property
    def owners(self) -> list[Owner]:
        return [Owner(stage, pattern, schema) for stage in self.stages for pattern, schema in stage.files.items()]

    @cached_property
    def required(self) -> dict[str, Owner]:
        return {owner.pattern: owner for owner in self.owners if not globs.is_glob(owner.pattern)}

    @cached_property
    def globs(self) -> list[Owner]:
        return [owner for owner in self.owners if globs.is_glob(owner.pattern)]

    def owner_of(self, name: str) -> Owner | None:
        """A file's name wins over a glob, and an earlier glob over a later one."""
        if name not in self._owners:
            matching = (owner for owner in self.globs if globs.matches(owner.pattern, name))
            self._owners[name] = self.required.get(name) or next(matching, None)
        return self._owners[name]

    def stage_of(self, name: str) -> int:
        owner = self.owner_of(name)
        return owner.stage.number if owner else 0

    def schema_of(self, name: str) -> Node | None:
        owner = self.owner_of(name)
        return owner.schema if owner else None

    def tables(self, keyword: str) -> set[str]:
        return reached((owner.schema for owner in self.owners), keyword)

    def tables_in(self, file: str, keyword: str) -> set[str]:
        schema = self.schema_of(file)
        return reached([schema], keyword) if schema else set()

    def scope_of(self, table: str, file: str) -> str:
        """Each file has its own copy of a local table; all files share any other."""
        return file if table in self.local_tables else ""
