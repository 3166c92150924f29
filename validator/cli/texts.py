"""`gamedata texts`."""

import os
from functools import partial
from typing import Annotated

from typer import Argument, Exit, Option

from validator.cli import options
from validator.cli.formats import FormatOption, ReportFormat, emit_report
from validator.engine.contract.plain import contract_without_data
from validator.engine.formats.json.parser import JSON_WITH_COMMENTS, STRICT_JSON
from validator.engine.model.errors import ToolError
from validator.engine.model.wording import code, listed
from validator.engine.texts.contract import problem_with_syntaxes
from validator.engine.texts.one_file import beside_source
from validator.engine.texts.settings import STAGE, SUFFIXES, SYNTAX_NAMES, TextSettings, suffix_of
from validator.features.texts.project import TranslationOptions, TranslationProject, table_in_game
from validator.project.outputs import refuse_as_output
from validator.project.project import Project, contract_of
from validator.project.setup import SETTINGS_FILE, Choices, Setup, find_settings

_NONE = "none"
_SYNTAXES = ", ".join([*SYNTAX_NAMES, "{{name}}", "[name] or none"])


@options.choosing("--data", "--contract", "--mod")
def texts(
    choices: Choices,
    file: Annotated[str, Argument(metavar="FILE", help="The translation to check.")],
    source: Annotated[
        str | None,
        Option(metavar="FILE", help="Use no contract, and compare with this file; in a CSV or .po, this language."),
    ] = None,
    placeholders: Annotated[
        list[str] | None,
        Option(metavar="SYNTAX", help=f"With --source: {_SYNTAXES}. May be repeated."),
    ] = None,
    markup: Annotated[str | None, Option(metavar="NAME", help="With --source: unity or bbcode.")] = None,
    jsonc: Annotated[bool, Option("--jsonc", help="With --source: allow comments and trailing commas.")] = False,
    language: Annotated[
        str | None, Option(metavar="NAME", help="The file's language, or the one column of a CSV to check.")
    ] = None,
    complete: Annotated[bool, Option("--complete", help="Also report each text that it lacks.")] = False,
    table: Annotated[str | None, Option(metavar="NAME", help="The table of texts that the file belongs to.")] = None,
    format: FormatOption = ReportFormat.TEXT,
    output: options.Output = None,
) -> None:
    """Check one translation against its source texts. It needs neither the game nor its data.

    Exits 0 if it has no errors, 1 if it has, and 2 if it could not check.
    """
    if not os.path.isfile(file):
        raise ToolError(f"{file} is not a file" if os.path.exists(file) else f"the file {file} does not exist")
    if suffix_of(file) not in SUFFIXES:
        raise ToolError(f"{file} is no file of texts: those end in {listed([*map(code, SUFFIXES)], 'or')}")
    wanted = TranslationOptions(path=file, language=language, is_complete=complete)
    if source is None:
        options.refuse({"--placeholders": placeholders, "--markup": markup, "--jsonc": jsonc}, "without --source")
        game = _game(file, choices)
        refuse_as_output(game, output if os.path.isdir(game.setup.data_folder) else None)
        project = TranslationProject(
            game.setup, game.contract, wanted, partial(table_in_game, game, file, table, language)
        )
    else:
        options.refuse({"--table": table} | options.by_flag(choices), "with --source")
        project = _without_a_game(_settings(file, source, placeholders or [], markup), wanted, jsonc)
    if output:
        project.refuse_as_output(output)
    report = project.report()
    emit_report(report, project, format, output)
    raise Exit(0 if report.passes else 1)


def _game(file: str, choices: Choices) -> Project:
    """The one that we run in, or else the one that the file is in. No rule is run, so its Python is not needed."""
    settings = find_settings()
    setup = Setup(choices, settings if settings.file else find_settings(os.path.dirname(file) or "."))
    if setup.contract_folder is None and setup.settings.file is None:
        raise ToolError(
            f"there is no {SETTINGS_FILE} to say what {file} is a translation of; name the source texts, as in "
            f"`--source en{suffix_of(file)} --placeholders printf`"
        )
    return Project(setup, contract_of(setup, with_python=False))


def _settings(file: str, source: str, placeholders: list[str], markup: str | None) -> TextSettings:
    if not placeholders:
        raise ToolError(f"say how the game writes placeholders: --placeholders {_SYNTAXES}")
    syntaxes = tuple(name for name in dict.fromkeys(placeholders) if name != _NONE)
    if problem := problem_with_syntaxes(syntaxes, markup):
        raise ToolError(problem)
    return TextSettings(name=STAGE, files=file, source=source, placeholders=syntaxes, markup=markup)


def _without_a_game(settings: TextSettings, wanted: TranslationOptions, is_jsonc: bool) -> TranslationProject:
    folder = os.path.dirname(wanted.path) or "."
    contract = contract_without_data(
        os.path.basename(wanted.path), folder, JSON_WITH_COMMENTS if is_jsonc else STRICT_JSON
    )
    find = partial(beside_source, settings._replace(dialect=contract.format.dialect), wanted.language)
    return TranslationProject(Setup(Choices(data=folder)), contract, wanted, find)
