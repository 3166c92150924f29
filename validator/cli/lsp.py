"""`gamedata lsp`."""

from typing import Annotated

from typer import Exit, Option

from validator.cli import options
from validator.project.setup import Choices


@options.choosing("DIR", "--contract", "--overrides", "--mod", "--mods-only", "--fact", "--unity-project")
def lsp(
    choices: Choices,
    stdio: Annotated[bool, Option("--stdio", hidden=True)] = False,  # some clients always pass it
) -> None:
    """Run the language server on standard input and output. An editor starts this for you."""
    from validator.lsp.server import serve  # noqa: PLC0415  pygls takes 400 ms, which `--help` should not pay

    raise Exit(serve(choices))
