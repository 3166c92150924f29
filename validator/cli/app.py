"""The `gamedata` command: its list of subcommands, and how a failure ends it."""

import contextlib
import gc
import os
import signal
import sys
from importlib import import_module
from typing import Annotated, Any, NoReturn

from typer import Exit, Option, Typer
from typer.core import TyperGroup

from validator import __version__
from validator.cli.output import emit_bytes, prepare_streams, say
from validator.engine.model.errors import ToolError, describe_failure
from validator.engine.schema.quick_import import import_jsonschema_rs
from validator.project.interruptions import FAILED_AFTER_WRITING, INTERRUPTIONS

# Each is the function, or the group of commands, of that name, in the module of that name.
_GROUPS = {
    "Check the data": ("check", "texts", "explain"),
    "See and change it": ("show", "edit", "sheet", "merge", "recover"),
    "Review a change": ("diff", "ci", "accept"),
    "Set up a game": ("init", "test", "generate", "build", "trust", "lsp"),
}
_COMMANDS = [name for names in _GROUPS.values() for name in names]
_INTERRUPTED = 128  # plus the signal's number, as a shell has it


class _GroupedHelp(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, _COMMANDS))
        for heading, names in _GROUPS.items():
            summaries = (self.commands[name].get_short_help_str(limit=formatter.width) for name in names)
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), text) for name, text in zip(names, summaries, strict=True)])


def _build_app(arguments: list[str]) -> Typer:
    """With only the subcommand that is asked for, which spares a check 40 ms of the others' imports."""
    app = Typer(
        name="gamedata",
        cls=_GroupedHelp,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_root)
    for name in arguments[:1] if arguments and arguments[0] in _COMMANDS else _COMMANDS:
        command = getattr(import_module(f"validator.cli.{name}"), name)
        if isinstance(command, Typer):
            app.add_typer(command, name=name)
        else:
            app.command()(command)
    return app


def _show_version(is_asked: bool) -> None:
    if is_asked:
        emit_bytes(f"gamedata {__version__}\n".encode())
        raise Exit


def _root(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find the mistakes in a game's JSON data before a player does.

    Defaults come from the nearest gamedata.toml. Start with `gamedata check`.
    """


def run(arguments: list[str]) -> None:
    """Always ends in SystemExit."""
    INTERRUPTIONS.reset()
    try:
        _build_app(arguments)(arguments, prog_name="gamedata")
    except SystemExit as stop:
        if stop.code == _INTERRUPTED + signal.SIGINT and INTERRUPTIONS.signal:  # typer takes every one for Ctrl-C
            say("Stopped. Nothing was written.")
            raise SystemExit(_INTERRUPTED + INTERRUPTIONS.signal) from None
        raise
    except KeyboardInterrupt:
        raise SystemExit(_INTERRUPTED + signal.SIGINT) from None
    except BaseException as error:  # a panic in a native library is no Exception
        first, *others = error.lines if isinstance(error, ToolError) else [describe_failure(error)]
        say(first, "gamedata: error: ", "error")
        for line in others:
            say(line)
        if INTERRUPTIONS.has_written:
            say("Files had been written before that.")
        raise SystemExit(FAILED_AFTER_WRITING if INTERRUPTIONS.has_written else 2) from None


def main() -> NoReturn:
    prepare_streams()
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"  # or Windows would run a git.exe that lies in this folder
    gc.disable()  # JSON holds no cycles, and looking for them doubles the time of a large file
    with contextlib.suppress(ImportError):  # the command then says what is missing
        import_jsonschema_rs()
    try:
        run(sys.argv[1:])
    except SystemExit as stop:
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(OSError):
                stream.flush()
        # The exception still holds the command's data, so leaving here also spares us freeing it piece by piece.
        os._exit(stop.code if isinstance(stop.code, int) else 2)
    raise AssertionError("unreachable")
