import os
from functools import cached_property

from validator.contract.model import Contract
from validator.contract.plain import plain_contract
from validator.model.errors import ToolError
from validator.project.project import Choices, Project
from validator.project.settings import Settings
from validator.sources.dataset import Dataset
from validator.sources.reader import read_files


class PlainProject(Project):
    """Files and one schema, with no settings and no contract."""

    def __init__(self, schema: str, files: list[str], draft: str | None, is_jsonc: bool) -> None:
        if not files:
            raise ToolError("name the files to check: gamedata check --schema SCHEMA FILE...")
        super().__init__(Settings(), Choices(os.path.dirname(files[0]) or "."))
        self._schema = schema
        self._files = files
        self._draft = draft
        self._is_jsonc = is_jsonc

    @cached_property
    def contract(self) -> Contract:
        return plain_contract(self._schema, self._draft, self._is_jsonc)

    @cached_property
    def dataset(self) -> Dataset:
        return read_files(self._files, self.contract.dialect)

    def is_in_data(self, path: str) -> bool:
        return os.path.realpath(path) in map(os.path.realpath, (self._schema, *self._files))
