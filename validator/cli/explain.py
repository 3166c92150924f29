"""`gamedata explain`."""

from enum import StrEnum
from functools import partial
from typing import Annotated

from typer import Argument, Option

from validator.cli import options
from validator.cli.opening import open_project
from validator.cli.output import emit_bytes, emit_page, say
from validator.explain.manual import keyword_summaries, manual
from validator.model.errors import ToolError
from validator.model.similar import hint
from validator.model.wording import code
from validator.project.outputs import refuse_as_output
from validator.project.setup import Choices
from validator.render import manual as render


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"


def explain(
    rule: Annotated[str | None, Argument(metavar="[RULE]", help="Without a name, all rules are listed.")] = None,
    contract: options.ContractFolder = None,
    format: Annotated[Format, Option(help="How to show it.")] = Format.TEXT,
    output: options.Output = None,
) -> None:
    """Show what a rule finds and why, with examples."""
    project = open_project(Choices(contract=contract))
    refuse_as_output(project, output)
    pages = manual(project.contract)
    if project.contract.withheld is not None:
        say("The contract's own rules are left out, because its Python is not trusted; `gamedata trust` changes that.")
    if rule is not None and rule not in pages:
        raise ToolError(f"there is no rule {code(rule)}{hint(rule, pages) or '; `gamedata explain` lists them'}")
    chosen = list(pages.values()) if rule is None else [pages[rule]]
    if format is Format.MARKDOWN:
        emit_bytes(render.as_reference(chosen, keyword_summaries() if rule is None else ()).encode(), output)
    else:
        emit_page(partial(render.as_list, chosen) if rule is None else partial(render.as_text, chosen[0]), output)
