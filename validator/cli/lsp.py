from typing import Annotated

from typer import Option

from validator.cli import options
from validator.project.project import Choices


def lsp(
    data: options.Data = None,
    contract: options.ContractFolder = None,
    overrides: options.Overrides = None,
    facts: options.Facts = None,
    unity_project: options.UnityProject = None,
    stdio: Annotated[bool, Option("--stdio", hidden=True)] = False,  # some clients always pass it
) -> None:
    """Run the language server on standard input and output. An editor starts this for you."""
    from validator.lsp.server import serve

    serve(Choices(data, contract, overrides, tuple(facts or ()), None, unity_project))
