import os

from validator.contract.library import Library
from validator.contract.model import Contract, Stage
from validator.formats.json.dialect import Dialect
from validator.model.errors import ToolError
from validator.model.wording import listed
from validator.schema import drafts


def plain_contract(schema_path: str, draft: str | None, is_jsonc: bool) -> Contract:
    """One schema for every file, exactly as the standard says: none of our keywords, and no lint."""
    known = drafts.draft_called(draft or drafts.DEFAULT_DRAFT)
    if known is None:
        raise ToolError(f"--draft must be {listed(list(drafts.META_SCHEMAS), 'or')}")
    library = Library(os.path.dirname(schema_path) or ".", known, is_plain=True)
    schema = library.load(schema_path)
    library.finish([schema])
    stage = Stage(0, "schema", (), frozenset([0]), {"**": schema})
    return Contract(os.path.basename(schema_path), library, [stage], Dialect(is_jsonc, is_jsonc))
