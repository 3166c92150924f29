"""Puts the inferred parts together as the files of a contract."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from validator.contract.contract import CONTRACT_FILE
from validator.formats.json.dialect import Dialect
from validator.infer.globs import file_patterns
from validator.infer.groups import Survey, group_by_shape, read_all, shape_of
from validator.infer.links import Links
from validator.infer.schemas import as_text, schema_of
from validator.infer.shapes import Hints, Shape
from validator.model.errors import ToolError
from validator.model.similar import Names
from validator.model.wording import as_json, code, count, listed, show
from validator.schema.drafts import DEFAULT_DRAFT, META_SCHEMAS
from validator.sources.folder import Folder

_UNREADABLE = "unreadable.schema.json"


class Draft(NamedTuple):
    files: dict[str, str]
    findings: dict[str, list[str]]  # what was found and on what evidence, under headings


def infer_contract(name: str, folder: Folder) -> Draft:
    documents, dialect = read_all(folder)
    if not documents:
        raise ToolError(f"there is no .json file in {folder.path('') or '.'} to learn from")
    parsed = [document for document in documents if document.source.has_data]
    survey = Survey(parsed)
    groups = group_by_shape(parsed, survey)
    # Whether `{"wood": 3}` is a record or a map depends on the tables, and they depend on the shapes.
    first_guess = Links({group.name: shape_of(group.documents, Hints(survey.texts)) for group in groups})
    shapes = {group.name: shape_of(group.documents, Hints(survey.texts, first_guess.are_ids)) for group in groups}
    links = Links(shapes)
    head = {"$schema": META_SCHEMAS[DEFAULT_DRAFT]}
    files = {f"{name}.schema.json": as_text(head | schema_of(shape)) + "\n" for name, shape in shapes.items()}
    schemas = {document.name: f"{group.name}.schema.json" for group in groups for document in group.documents}
    unread = [document.name for document in documents if not document.source.has_data]
    if unread:
        reason = "These files did not parse, so their shape is unknown. This refuses them until they get a schema."
        files[_UNREADABLE] = as_text(head | {"description": reason, "not": {}}) + "\n"
    entries = file_patterns(schemas | dict.fromkeys(unread, _UNREADABLE))
    files[CONTRACT_FILE] = _settings(name, dialect, [table.name for table in links.tables if table.is_local], entries)
    extras = listed([word for word, used in zip(("comments", "trailing commas"), dialect, strict=False) if used])
    dialect_name = f"JSON with {extras}" if extras else "plain JSON"
    read = f"{count(len(documents), 'file')} in {count(len(groups), 'shape')}; {dialect_name}"
    return Draft(
        files,
        {
            "Read": [read, *(f"{name} does not parse, and needs a schema once it does" for name in unread)],
            "Tables": list(_tables(links)),
            "References": list(_references(links)),
            "Worth a look (the schemas allow these, because the data has them)": [
                f"{group}: {slip}" for group, shape in shapes.items() for slip in _likely_slips(shape)
            ],
        },
    )


def toml_text(text: str) -> str:
    return as_json(text).replace("\x7f", "\\u007f")


def _settings(name: str, dialect: Dialect, local_tables: list[str], entries: Iterator[tuple[str, str]]) -> str:
    lines = [
        f"name = {toml_text(name)}",
        *([f"local-tables = [{', '.join(map(toml_text, local_tables))}]"] if local_tables else []),
        "",
        "# What the game's own reader accepts.",
        "[json]",
        f"comments = {json.dumps(dialect.comments)}",
        f"trailing-commas = {json.dumps(dialect.trailing_commas)}",
        "strict-integers = false  # true if it throws on 50.0 in an integer field",
        "",
        "[[stages]]",
        'name = "data"',
        "",
        "[stages.files]",
        *(f"{toml_text(pattern)} = {toml_text(schema)}" for pattern, schema in entries),
    ]
    return "\n".join(lines) + "\n"


def _tables(links: Links) -> Iterator[str]:
    for table in sorted(links.tables, key=lambda table: (not table.is_used, table.name)):
        places = listed([field.place for field in table.fields], most=3)
        line = f"{table.name}: {count(len(table.ids), 'id')} from {places}"
        if table.is_local:
            line += "; each counts only in its own file"
        if table.family is not table:
            shared = sorted(map(show, table.ids & table.family.ids))
            line += f"; kept apart from {table.family.name}, which also defines {listed(shared, most=3)}"
        yield line


def _references(links: Links) -> Iterator[str]:
    for field, tables, found, missing in sorted(links.references, key=lambda reference: bool(reference.missing)):
        evidence = f"{found:,} of {count(found + len(missing), 'distinct value')} found"
        exceptions = f", not {listed([show(id) for id in missing], 'or', most=3)}" if missing else ""
        yield f"{field.place} -> {listed([table.name for table in tables], 'or')}: {evidence}{exceptions}"


def _likely_slips(root: Shape) -> Iterator[str]:
    """A mistake that is already in the data becomes part of its schema, so it must be pointed out."""
    for shape in root.walk():
        odd = shape.column.only(str) if str in shape.column.types and shape.column.types & {int, float} else None
        if odd and len(odd.values) * 4 <= len(shape.column.values):
            place = odd.at(0).locate()
            yield f"{show(odd.values[0])} ({place.path}:{place.line}) is text, where most values are numbers"
        uses = {key: len(field.column.values) for key, field in shape.fields.items()}
        records = len(shape.column.values)
        usual = Names(key for key, used in uses.items() if 0.75 * records <= used < records)
        for key in (key for key, used in uses.items() if used * 4 <= records and len(key) > 3):
            for meant in usual.closest(key):
                if uses[key] + uses[meant] <= records:
                    place = shape.fields[key].column.at(0).locate()
                    yield f"{code(key)} ({place.path}:{place.line}) may be a misspelt {code(meant)}"
