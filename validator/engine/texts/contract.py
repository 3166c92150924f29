"""Reads the `[texts]` of `contract.toml`."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from validator.engine.data.table_settings import TableSettings
from validator.engine.formats.decoding import extends_ascii
from validator.engine.formats.json.dialect import Dialect
from validator.engine.model.stages import Stage
from validator.engine.model.toml import Section
from validator.engine.model.wording import code, listed, show
from validator.engine.texts import patterns
from validator.engine.texts.settings import (
    ASSET,
    BRACE_SYNTAXES,
    JSON,
    MARKUP_NAMES,
    NAMED_TEMPLATE,
    PERCENT_SYNTAXES,
    PROPERTIES,
    STAGE,
    SYNTAX_NAMES,
    TextSettings,
)

_FOR_TEXT_TABLES = ("known", "used-from", "external", "open", "ignore-case")  # of the settings under `[tables]`
_SETTINGS = ("files", "source", "placeholders", "markup", "encoding", "separator", "complete", "ignore", "open")


class DeclaredTexts(NamedTuple):
    tables: dict[str, TextSettings]
    stage: Stage


def read_texts(
    settings: Section,
    stages: Sequence[Stage],
    tables: Mapping[str, TableSettings],
    defined_by_data: Container[str],
    dialect: Dialect,
) -> DeclaredTexts:
    """Takes what the rest of the contract says. The stage needs no other, and none can need it."""
    _check_tables(settings, tables, defined_by_data)
    if any(stage.name == STAGE for stage in stages):
        settings.complain(f"`[texts]` adds a last stage named {code(STAGE)}, so give the other one another name")
    texts = settings.section("texts")
    return DeclaredTexts(
        tables={
            name: _table(name, texts.section(name).allow(*_SETTINGS), dialect, tables[name].ignores_case)
            for name in texts.values
        },
        stage=Stage.after([], number=len(stages), name=STAGE),
    )


def _check_tables(settings: Section, tables: Mapping[str, TableSettings], defined_by_data: Container[str]) -> None:
    """A table of texts has its keys from the source language, and from nowhere else."""
    for name, table in tables.items():
        if not table.has_texts:
            continue
        if name in defined_by_data:
            settings.complain(f"{code(name)} is a table of texts, so no `x-id` may define it; use `x-ref`")
        if table.is_saved or table.is_wire or table.is_local:
            settings.complain(f"{code(name)} is a table of texts, so it cannot be a saved, wire or local table")
        declared = settings.section("tables").section(name)
        for key in [key for key in declared.values if key not in _FOR_TEXT_TABLES]:
            declared.complain(f"{code(key)} does not apply to a table of texts")


def problem_with_syntaxes(placeholders: Sequence[str], markup: str | None) -> str | None:
    for name in placeholders:
        if name not in SYNTAX_NAMES and not NAMED_TEMPLATE.fullmatch(name):
            choices = listed([show(choice) for choice in (*SYNTAX_NAMES, "{{name}}", "[name]")], "or")
            return f"{show(name)} is no syntax of placeholders; use {choices}, or other marks around `name`"
    for family, marks in ((BRACE_SYNTAXES, "braces"), (PERCENT_SYNTAXES, "percent signs")):
        if len(chosen := [show(name) for name in family if name in placeholders]) > 1:
            return f"{listed(chosen, 'and')} read the same {marks} in different ways; choose one"
    if markup is not None and markup not in MARKUP_NAMES:
        return f"{show(markup)} is no markup; use {listed([show(name) for name in MARKUP_NAMES], 'or')}"
    return None


def _table(name: str, section: Section, dialect: Dialect, ignores_case: bool) -> TextSettings:
    files = section.require("files", str)
    table = TextSettings(
        name=name,
        files=files,
        source=section.require("source", str),
        globs=patterns.all_globs(files),
        placeholders=section.names("placeholders"),
        markup=section.get("markup", str),
        encoding=section.get("encoding", str),
        separator=section.get("separator", str),
        complete=section.names("complete"),
        ignored=section.names("ignore"),
        is_open=section.flag("open"),
        dialect=dialect,
        ignores_case=ignores_case,
    )
    if files and (problem := patterns.problem_with(files)):
        section.complain(problem)
    if problem := problem_with_syntaxes(table.placeholders, table.markup):
        section.complain(problem)
    if table.encoding is not None and table.suffix in (JSON, ASSET):
        section.complain(f"`encoding` does not apply to {code(table.suffix)} files, which are always Unicode")
    if table.encoding is not None and not extends_ascii(table.encoding):
        section.complain(f'`encoding` must be one such as "ISO-8859-1" or "Shift_JIS", but is {show(table.encoding)}')
    if table.separator is not None and table.suffix != PROPERTIES:
        section.complain("`separator` applies only to `.properties` files")
    if table.separator is not None and not (table.separator.strip() and table.separator.isprintable()):
        section.complain(f'`separator` must be a mark such as " = ", but is {show(table.separator)}')
    for language in filter(table.is_ignored, (table.source, *table.complete)):
        section.complain(f"`ignore` has {code(language)}, which is needed as the source or as complete")
    return table
