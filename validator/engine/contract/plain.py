"""The contracts that no folder holds. That of `--schema` is one schema for every file, with no lint."""

import os

from validator.engine.contract.contract import Contract, Schemas
from validator.engine.contract.file_kinds import FileKind, FileKinds
from validator.engine.formats.json.parser import JSON_WITH_COMMENTS, STRICT_JSON, JsonFormat
from validator.engine.model.errors import ContractError, ToolError
from validator.engine.model.stages import Stage
from validator.engine.model.wording import listed
from validator.engine.schema import drafts
from validator.engine.schema.library import Library, load_library
from validator.engine.schema.reach import Reach
from validator.engine.schema.shape import Shapes
from validator.engine.texts.settings import STAGE


def contract_without_data(name: str, folder: str, format: JsonFormat) -> Contract:
    """For checking texts alone. Its one stage is theirs."""
    stage, library = Stage.after([], number=0, name=STAGE), Library(roots={}, nodes=[], files={}, faults=[])
    return _of_one_stage(name, folder, stage, library, format)._replace(texts_stage=stage)


def plain_contract(schema_path: str, draft: str | None, is_jsonc: bool) -> Contract:
    known = drafts.draft_called(draft or drafts.DEFAULT_DRAFT)
    if known is None:
        raise ToolError(f"--draft must be {listed(list(drafts.META_SCHEMAS), 'or')}")
    folder = os.path.dirname(schema_path) or "."
    library = load_library(folder, [schema_path], known, is_plain=True)
    if library.faults:
        raise ContractError(library.faults)
    stage, format = Stage.after([], number=0, name="schema"), JSON_WITH_COMMENTS if is_jsonc else STRICT_JSON
    return _of_one_stage(os.path.basename(schema_path), folder, stage, library, format)._replace(is_plain=True)


def _of_one_stage(name: str, folder: str, stage: Stage, library: Library, format: JsonFormat) -> Contract:
    """The library's schema, if it has one, is for every file."""
    files = FileKinds([FileKind(rank=0, pattern="**", stage=stage, schema=root) for root in library.roots.values()])
    schemas = Schemas(library=library, shapes=Shapes(), reach=Reach([], lambda _: []), keywords={})
    return Contract(name, folder, stages=(stage,), files=files, schemas=schemas, format=format, tables={}, facts={})
