"""`gamedata lsp`."""

from typing import Annotated

from typer import Exit, Option

from validator.cli import options
from validator.project.setup import Choices


def lsp(
    data: options.Data = None,
    contract: options.ContractFolder = None,
    overrides: options.Overrides = None,
    mods: options.Mods = None,
    mods_only: options.ModsOnly = False,
    facts: options.Facts = None,
    unity_project: options.UnityProject = None,
    stdio: Annotated[bool, Option("--stdio", hidden=True)] = False,  # some clients always pass it
) -> None:
    """Run the language server on standard input and output. An editor starts this for you."""
    from validator.lsp.server import serve  # noqa: PLC0415  pygls takes 400 ms, which `--help` should not pay

    code = serve(
        Choices(
            data=data,
            contract=contract,
            overrides=overrides,
            mods=tuple(mods or ()),
            mods_only=mods_only,
            facts=tuple(facts or ()),
            unity_project=unity_project,
        )
    )
    raise Exit(code)
