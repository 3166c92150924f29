"""Which schema and stage each data file has."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from validator.engine.files.globs import GlobSet, can_overlap, is_glob, literal
from validator.engine.model.stages import Stage
from validator.engine.schema.node import Node


class FileKind(NamedTuple):
    """One line of a stage's `files`."""

    rank: int  # its place among all of them
    pattern: str
    stage: Stage
    schema: Node
    by_id: frozenset[str] = frozenset()  # the tables that its schema defines
    by_path: tuple[str, ...] = ()  # and those whose `path` one of its files may have
    refers_to: frozenset[str] = frozenset()
    has_aliases_in: frozenset[str] = frozenset()

    @property
    def is_only_for_syntax(self) -> bool:
        """It catches the files that have no schema of their own, and so may rightly match none."""
        written = self.schema.written
        return "**" in self.pattern and isinstance(written, dict) and written.keys() <= {"$schema", "$id"}

    @property
    def defines(self) -> frozenset[str]:
        return self.by_id.union(self.by_path) if self.by_path else self.by_id


class FileKinds:
    def __init__(self, kinds: Sequence[FileKind]) -> None:
        self._kinds = kinds
        self.required = {kind.pattern: kind for kind in kinds if not is_glob(kind.pattern)}
        self.globs = [kind for kind in kinds if is_glob(kind.pattern)]
        self._glob_set = GlobSet([kind.pattern for kind in self.globs])
        self._by_name: dict[str, FileKind | None] = dict(self.required)
        self._by_stage: dict[int, list[FileKind]] = {}
        self._by_table: dict[str, list[FileKind]] = {}
        for kind in kinds:
            self._by_stage.setdefault(kind.stage.number, []).append(kind)
            for table in kind.defines:
                self._by_table.setdefault(table, []).append(kind)

    def __iter__(self) -> Iterator[FileKind]:
        return iter(self._kinds)

    def of(self, name: str) -> FileKind | None:
        """A file's name wins over a glob, and an earlier glob over a later one."""
        if name not in self._by_name:
            index = self._glob_set.first_match(name)
            self._by_name[name] = None if index is None else self.globs[index]
        return self._by_name[name]

    def covering(self, name: str) -> list[FileKind]:
        """A file's kind. For a folder, whose name ends in `/`, every kind that a file in it could have."""
        if name.endswith("/") or not name:
            return self.overlapping(literal(name) + "**")
        return [kind] if (kind := self.of(name)) else []

    def overlapping(self, pattern: str) -> list[FileKind]:
        return [kind for kind in self._kinds if can_overlap(kind.pattern, pattern)]

    def in_stage(self, stage: Stage) -> list[FileKind]:
        return self._by_stage.get(stage.number, [])

    def defining(self, table: str) -> list[FileKind]:
        return self._by_table.get(table, [])
