"""The options that several commands share."""

from typing import Annotated

from typer import Argument, Option

from validator.engine.model.errors import ToolError
from validator.engine.model.wording import listed

Data = Annotated[str | None, Argument(metavar="[DIR]", help="The data folder. Default: `data` in gamedata.toml.")]
ContractFolder = Annotated[
    str | None,
    Option(
        "--contract", metavar="DIR", help="The folder with contract.toml. Default: gamedata.toml's, or the bundled one."
    ),
]
Overrides = Annotated[
    str | None,
    Option("--overrides", metavar="DIR", help="A folder whose files replace the data files of the same name."),
]
Mods = Annotated[
    list[str] | None,
    Option("--mod", metavar="DIR", help="A mod to lay over the data. Repeat it in load order."),
]
ModsOnly = Annotated[
    bool, Option("--mods-only", help="Only count the findings that the data has without any mod, and let them pass.")
]
Where = Annotated[
    list[str] | None,
    Option("--where", metavar="KEY=VALUE", help="Only entries with this value. Also !=, < and >. May be repeated."),
]
Facts = Annotated[
    list[str] | None,
    Option("--fact", metavar="NAME=VALUE", help="Something that only the game knows. May be repeated."),
]
Output = Annotated[
    str | None, Option("--output", metavar="FILE", help="Write the result here, not to standard output.")
]
SnapshotFile = Annotated[
    str | None,
    Option(
        "--snapshot",
        metavar="FILE",
        help="The accepted warnings. Default: gamedata.toml's, or snapshots/warnings.json.",
    ),
]
UnityProject = Annotated[
    str | None, Option("--unity-project", metavar="DIR", help="Take facts from this Unity project's own files.")
]
AcceptedFile = Annotated[
    str | None, Option("--accepted", metavar="FILE", help="The accepted changes. Default: `accepted` in gamedata.toml.")
]
DataOption = Annotated[
    str | None, Option("--data", metavar="DIR", help="The data folder. Default: `data` in gamedata.toml.")
]
Base = Annotated[
    str | None,
    Option("--base", metavar="REV", help="Also judge what changed for saves since the merge base with this revision."),
]


def refuse(given: dict[str, object], circumstance: str) -> None:
    """Raises if any of these options has a value."""
    if names := [name for name, value in given.items() if value]:
        raise ToolError(f"{listed(names)} cannot be used {circumstance}")
