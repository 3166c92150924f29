"""`gamedata explain`."""

from enum import StrEnum
from functools import partial
from typing import Annotated

from typer import Argument, Option

from validator.cli import options
from validator.cli.opening import open_project
from validator.cli.output import emit_bytes, emit_page, say
from validator.engine.model.errors import ToolError
from validator.engine.model.similar import hint
from validator.engine.model.wording import code
from validator.project.outputs import refuse_as_output
from validator.project.setup import Choices
from validator.report.manual import rendering as render
from validator.report.manual.fields import field_names, field_pages
from validator.report.manual.pages import manual


class ManualFormat(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"


@options.choosing("--contract")
def explain(
    choices: Choices,
    name: Annotated[
        str | None, Argument(metavar="[RULE | FIELD]", help="A rule or a key. Without one, all rules are listed.")
    ] = None,
    format: Annotated[ManualFormat, Option(help="How to show it.")] = ManualFormat.TEXT,
    output: options.Output = None,
) -> None:
    """Show what a rule finds and why, or what a field means."""
    project = open_project(choices)
    refuse_as_output(project, output)
    rules = manual(project.contract)
    if project.contract.withheld is not None:
        say("The contract's own rules are left out, because its Python is not trusted; `gamedata trust` changes that.")
    if name is None:
        markdown = partial(render.as_reference, rules.values())
        text = partial(render.as_list, list(rules.values()))
    elif name in rules:
        markdown, text = partial(render.as_markdown_page, rules[name]), partial(render.as_text, rules[name])
    elif fields := field_pages(project.contract, name, rules):
        markdown, text = partial(render.fields_as_markdown, fields), partial(render.fields_as_text, fields)
    else:
        suggestion = hint(name, {*rules, *field_names(project.contract)})
        raise ToolError(f"there is no rule or field {code(name)}{suggestion or '; `gamedata explain` lists the rules'}")
    if format is ManualFormat.MARKDOWN:
        emit_bytes(markdown().encode(), output)
    else:
        emit_page(text, output)
