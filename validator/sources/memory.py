from collections.abc import Callable

from validator.formats.document import Document
from validator.formats.json.dialect import Dialect
from validator.formats.json.parser import parse
from validator.sources.folder import Folder, NeedsAlias, is_ignored, never


class MemoryFolder:
    """Files that are not on disk, in front of a folder that may be. A file that is None has been deleted."""

    def __init__(self, files: dict[str, bytes | None], behind: Folder | None = None) -> None:
        self.files = files
        self.behind = behind

    def names(self, is_data: Callable[[str], bool], needs_alias: NeedsAlias = never) -> list[str]:
        names = {*(self.behind.names(is_data, needs_alias) if self.behind else ()), *self.files}
        return sorted(name for name in names if self.files.get(name, b"") is not None and not is_ignored(name))

    def path(self, name: str) -> str:
        return self.behind.path(name) if self.behind else name

    def document(self, name: str, dialect: Dialect) -> Document:
        raw = self.files.get(name)
        if raw is None and self.behind:
            return self.behind.document(name, dialect)
        return parse(name, self.path(name), raw or b"", dialect)

    def assets(self, root: str) -> frozenset[str] | None:
        return self.behind.assets(root) if self.behind else None
