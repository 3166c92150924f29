import contextlib
import gc
import os
import sys
from typing import Annotated, NoReturn

from typer import Exit, Option, Typer

from validator import __version__
from validator.cli.check import check
from validator.cli.ci import ci
from validator.cli.diff import diff
from validator.cli.explain import explain
from validator.cli.init import init
from validator.cli.lsp import lsp
from validator.cli.output import emit_bytes, prepare_streams, say
from validator.cli.test import test
from validator.model.errors import describe_failure

app = Typer(
    name="gamedata",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in (check, ci, diff, init, test, explain, lsp):
    app.command()(command)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        emit_bytes(f"gamedata {__version__}\n".encode())
        raise Exit


@app.callback()
def _root(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find the mistakes in a game's JSON data before a player does.

    Defaults come from the nearest gamedata.toml. Start with `gamedata check`.
    """


def run(arguments: list[str] | None = None) -> None:
    """Always ends in SystemExit."""
    try:
        app(arguments, prog_name="gamedata")
    except (SystemExit, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in a native library is no Exception
        say(describe_failure(error), "gamedata: error: ", "error")
        raise SystemExit(2) from None


def main() -> NoReturn:
    prepare_streams()
    gc.disable()  # JSON holds no cycles, and looking for them in a large file takes most of the run
    try:
        run()
    except SystemExit as stop:
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(OSError):
                stream.flush()
        # The exception still holds the command's data, so leaving here also spares us freeing it piece by piece.
        os._exit(stop.code if isinstance(stop.code, int) else 2)
    raise AssertionError("unreachable")
