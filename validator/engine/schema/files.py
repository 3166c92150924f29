"""Reads one schema file, and proves it valid in its draft."""

from typing import NamedTuple

import jsonschema_rs

from validator.engine.files.disk import FileTree, read_own_file
from validator.engine.formats.json.parser import JSON_WITH_COMMENTS
from validator.engine.model.errors import ContractFault
from validator.engine.model.values import Json, descend, to_pointer
from validator.engine.model.wording import code
from validator.engine.schema import drafts
from validator.engine.schema.compiler import first_line

_MOST_FAULTS = 200  # in one file; each takes another pass over it


class SchemaFile(NamedTuple):
    schema: dict[str, Json]  # always with a `$schema`, and without whatever is at fault
    draft: str
    faults: list[ContractFault]


def read_schema(path: str, tree: FileTree, default_draft: str, is_plain: bool) -> SchemaFile:
    def unusable(problem: str) -> SchemaFile:
        return SchemaFile(_in_draft({}, default_draft), default_draft, [ContractFault(path, problem)])

    try:
        written = read_own_file(path, JSON_WITH_COMMENTS, tree).data
    except ValueError as problem:
        return unusable(str(problem))
    if isinstance(written, bool):
        written = _in_draft({"allOf": [written]}, drafts.DEFAULT_DRAFT)
    if not isinstance(written, dict):
        return unusable("a schema must be a JSON object")
    draft = drafts.draft_named_by(written["$schema"]) if "$schema" in written else default_draft
    if draft is None:
        remedy = f"nothing is fetched, so use one of the standard's, such as {drafts.META_SCHEMAS['2020-12']}"
        return unusable(f"`$schema` is {code(written['$schema'])}, which is no known draft; {remedy}")
    schema = _in_draft(written, draft)
    if (error := _first_error(schema)) is None:
        return SchemaFile(schema, draft, [])
    for other in reversed(drafts.META_SCHEMAS):
        if _first_error(_in_draft(written, other)) is None:
            setting = f"`--draft {other}`" if is_plain else f'`draft = "{other}"` in contract.toml'
            remedy = "correct the schema or its `$schema`" if "$schema" in written else f"add a `$schema`, or {setting}"
            fault = _fault(path, draft, error, f"; it is valid as draft {other}: {remedy}")
            return SchemaFile(_in_draft(written, other), other, [fault])
    return _without_its_faults(path, schema, draft)


def id_of_schema(path: str, tree: FileTree) -> str:
    """A file's `$id`, or nothing."""
    try:
        schema = read_own_file(path, JSON_WITH_COMMENTS, tree).data
    except ValueError:
        return ""
    return str(schema.get("$id", schema.get("id", ""))).rstrip("#") if isinstance(schema, dict) else ""


def is_valid_in(draft: str, schema: Json) -> bool:
    return isinstance(schema, bool) or (isinstance(schema, dict) and _first_error(_in_draft(schema, draft)) is None)


def _in_draft(schema: dict[str, Json], draft: str) -> dict[str, Json]:
    return {**schema, "$schema": drafts.META_SCHEMAS[draft]}


def _first_error(schema: Json) -> jsonschema_rs.ValidationError | None:
    try:
        jsonschema_rs.meta.validate(schema)
    except jsonschema_rs.ValidationError as error:
        return error
    return None


def _fault(path: str, draft: str, error: jsonschema_rs.ValidationError, more: str = "") -> ContractFault:
    where = f"{path}#{to_pointer(error.instance_path)}"
    return ContractFault(where, f"not a valid draft {draft} schema: {first_line(error)}{more}")


def _without_its_faults(path: str, schema: dict[str, Json], draft: str) -> SchemaFile:
    """Takes out each keyword that is at fault, so that one run finds the others too."""
    faults: list[ContractFault] = []
    while (error := _first_error(schema)) is not None:
        faults.append(_fault(path, draft, error))
        steps = [str(step) for step in error.instance_path]
        while steps and isinstance(descend(schema, steps[:-1]), list):
            steps.pop()
        if not steps or len(faults) == _MOST_FAULTS:
            return SchemaFile(_in_draft({}, draft), draft, faults)
        del descend(schema, steps[:-1])[steps[-1]]
    return SchemaFile(schema, draft, faults)
