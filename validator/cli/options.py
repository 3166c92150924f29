"""The options that several commands share."""

from collections.abc import Callable, Iterable
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

from typer import Argument, Option

from validator.engine.model.errors import ToolError
from validator.engine.model.wording import listed
from validator.project.setup import Choices

Command = Callable[..., None]

_DATA_HELP = "The data folder. Default: `data` in gamedata.toml."
Mods = Annotated[
    list[str] | None, Option("--mod", metavar="DIR", help="A mod to lay over the data. Repeat it in load order.")
]
Where = Annotated[
    list[str] | None,
    Option("--where", metavar="KEY=VALUE", help="Only entries with this value. Also !=, < and >. May be repeated."),
]
Output = Annotated[
    str | None, Option("--output", metavar="FILE", help="Write the result here, not to standard output.")
]
Base = Annotated[
    str | None,
    Option("--base", metavar="REV", help="Also judge what changed for saves since the merge base with this revision."),
]
_Facts = Annotated[
    list[str] | None,
    Option("--fact", metavar="NAME=VALUE", help="Something that only the game knows. May be repeated."),
]
_ModsOnly = Annotated[
    bool, Option("--mods-only", help="Only count the findings that the data has without any mod, and let them pass.")
]
_PATHS = {
    "--data": ("DIR", _DATA_HELP),
    "--contract": ("DIR", "The folder with contract.toml. Default: gamedata.toml's, or the bundled one."),
    "--overrides": ("DIR", "A folder whose files replace the data files of the same name."),
    "--unity-project": ("DIR", "Take facts from this Unity project's own files."),
    "--snapshot": ("FILE", "The accepted warnings. Default: gamedata.toml's, or snapshots/warnings.json."),
    "--accepted": ("FILE", "The accepted changes. Default: `accepted` in gamedata.toml."),
}


def _input(field: str, declaration: object, default: object = None) -> Parameter:
    return Parameter(field, Parameter.KEYWORD_ONLY, annotation=declaration, default=default)


# The options that name a project's inputs. Each is the field of `Choices` of that name.
_INPUTS = {
    "DIR": _input("data", Annotated[str | None, Argument(metavar="[DIR]", help=_DATA_HELP)]),
    "--mod": _input("mods", Mods),
    "--mods-only": _input("mods_only", _ModsOnly, default=False),
    "--fact": _input("facts", _Facts),
} | {
    flag: _input(flag[2:].replace("-", "_"), Annotated[str | None, Option(flag, metavar=metavar, help=help)])
    for flag, (metavar, help) in _PATHS.items()
}


def choosing(*flags: str) -> Callable[[Command], Command]:
    """Gives a command these options after its own. Their values come in the `Choices` that is its first parameter."""
    inputs = [_INPUTS[flag] for flag in flags]

    def decorate(function: Command) -> Command:
        def command(**arguments: Any) -> None:
            given = {parameter.name: arguments.pop(parameter.name) for parameter in inputs}
            for repeatable in given.keys() & {"mods", "facts"}:
                given[repeatable] = tuple(given[repeatable] or ())
            function(Choices(**given), **arguments)

        return declared(command, like=function, parameters=[*parameters_of(function)[1:], *inputs])

    return decorate


def parameters_of(function: Callable[..., object]) -> list[Parameter]:
    return list(signature(function).parameters.values())


def declared(command: Command, like: Callable[..., object], parameters: Iterable[Parameter]) -> Command:
    """Typer learns a command's name, help and options by looking at its function, so this is what it will see."""
    by_name = [parameter.replace(kind=Parameter.KEYWORD_ONLY) for parameter in parameters]
    command.__name__, command.__doc__ = like.__name__, like.__doc__
    command.__signature__ = Signature(by_name)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in by_name}
    return command


def by_flag(choices: Choices) -> dict[str, object]:
    return {flag: getattr(choices, parameter.name) for flag, parameter in _INPUTS.items() if flag != "DIR"}


def refuse(given: dict[str, object], circumstance: str) -> None:
    """Raises if any of these options has a value."""
    if names := [name for name, value in given.items() if value]:
        raise ToolError(f"{listed(names)} cannot be used {circumstance}")
