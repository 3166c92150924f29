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
    stage = Stage.after([], number=0, name=STAGE)
    library = Library(roots={}, nodes=[], files={}, faults=[])
    return Contract(
        name=name,
        folder=folder,
        stages=(stage,),
        files=FileKinds([]),
        schemas=_without_our_keywords(library),
        format=format,
        tables={},
        facts={},
        texts_stage=stage,
    )


def plain_contract(schema_path: str, draft: str | None, is_jsonc: bool) -> Contract:
    known = drafts.draft_called(draft or drafts.DEFAULT_DRAFT)
    if known is None:
        raise ToolError(f"--draft must be {listed(list(drafts.META_SCHEMAS), 'or')}")
    folder = os.path.dirname(schema_path) or "."
    library = load_library(folder, [schema_path], known, is_plain=True)
    if library.faults:
        raise ContractError(library.faults)
    stage = Stage.after([], number=0, name="schema")
    return Contract(
        name=os.path.basename(schema_path),
        folder=folder,
        stages=(stage,),
        files=FileKinds([FileKind(rank=0, pattern="**", stage=stage, schema=library.roots[schema_path])]),
        schemas=_without_our_keywords(library),
        format=JSON_WITH_COMMENTS if is_jsonc else STRICT_JSON,
        tables={},
        facts={},
        is_plain=True,
    )


def _without_our_keywords(library: Library) -> Schemas:
    return Schemas(library=library, shapes=Shapes(), reach=Reach([], lambda _: []), keywords={})
