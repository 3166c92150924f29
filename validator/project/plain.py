"""The project of `check --schema`: some files and one schema, with no settings."""

import glob
import os

from validator.engine.contract.plain import plain_contract
from validator.engine.loading.reader import Parser, parse_afresh, read_files
from validator.engine.loading.sources import Sources
from validator.engine.model.errors import ToolError
from validator.project.project import Project, read_between_writes
from validator.project.setup import Choices, Setup


class PlainProject(Project):
    def __init__(self, schema: str, files: list[str], draft: str | None, is_jsonc: bool) -> None:
        if not files:
            raise ToolError("name the files to check: gamedata check --schema SCHEMA FILE...")
        files = [file for word in files for file in _expanded(word)]
        setup = Setup(Choices(data=os.path.dirname(files[0]) or "."))
        super().__init__(setup, plain_contract(schema, draft, is_jsonc))
        self.files = files

    def read(self, parser: Parser | None = None, needs_outside: bool = True) -> Sources:
        folders = sorted({os.path.dirname(file) or os.curdir for file in self.files})
        return read_between_writes(
            folders, lambda: read_files(self.files, self.contract.format, parser or parse_afresh)
        )


def _expanded(word: str) -> list[str]:
    """No shell on Windows expands `*.json` for us. A pattern that matches nothing stays, to be reported as missing."""
    return [word] if os.path.lexists(word) else sorted(glob.glob(word)) or [word]
