"""`gamedata edit`."""

from collections.abc import Callable
from typing import Annotated

from typer import Argument, Option, Typer

from validator.changes.drafts.draft import Draft
from validator.changes.key_renaming import find_key, rename_key
from validator.changes.places import Place, find_entry, find_places, find_text_key
from validator.cli import options
from validator.cli.applying import changing_data
from validator.engine.model.errors import ToolError
from validator.engine.model.wording import code, count, listed
from validator.features.cases.renaming import with_cases
from validator.features.tables import operations
from validator.features.tables.grid import parse_conditions, which_meet

edit = Typer(help="Change values and entries, if the result has no new error.", no_args_is_help=True)
_TAKES_NEGATIVE_NUMBERS = {"ignore_unknown_options": True}

PlaceArgument = Annotated[
    str, Argument(metavar="PLACE", help="Such as enemies[rusher].maxHp, enemies[*].maxHp or movement.json:moveSpeed.")
]
EntryArgument = Annotated[str, Argument(metavar="ENTRY", help="Such as enemies[rusher].")]
IdArgument = Annotated[str, Argument(metavar="ID", help="The new id.")]


def _command(name: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return lambda fill: edit.command(name, context_settings=_TAKES_NEGATIVE_NUMBERS)(changing_data(fill))


def _places(draft: Draft, place: str, where: list[str] | None, may_be_missing: bool = False) -> list[Place]:
    places = find_places(place, draft.project.contract, draft.validation, may_be_missing)
    chosen = which_meet(parse_conditions(where or ()), [one.at for one in places], draft.validation.report.gates)
    if not chosen:
        raise ToolError(f"--where {listed(where or ())} matches nothing, of {count(len(places), 'place')}")
    return [places[index] for index in chosen]


@_command("set")
def set_value(
    draft: Draft,
    place: PlaceArgument,
    value: Annotated[str, Argument(metavar="VALUE", help="JSON; but text needs no quotes.")],
    where: options.Where = None,
) -> None:
    """Give a place, or many, a value."""
    operations.set_values(draft, _places(draft, place, where, may_be_missing=True), value)


@_command("scale")
def scale(
    draft: Draft,
    place: PlaceArgument,
    factor: Annotated[str, Argument(metavar="FACTOR", help="Such as 1.15, or +15%.")],
    where: options.Where = None,
) -> None:
    """Multiply numbers. In a field of whole numbers, a half rounds up."""
    operations.scale_values(draft, _places(draft, place, where), factor)


@_command("copy")
def copy(
    draft: Draft,
    place: Annotated[
        str, Argument(metavar="ENTRY", help="Such as enemies[rusher], or enemies[rusher].attacks[lunge].")
    ],
    id: Annotated[str | None, Argument(metavar="[ID]", help="The copy's id, if the original has one.")] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Give the copy this value, as in size.w=2. May be repeated."),
    ] = None,
) -> None:
    """Add a copy of an entry or of an element of a list, under a new id."""
    found = find_places(place, draft.project.contract, draft.validation)
    if len(found) > 1:
        raise ToolError(f"{code(place)} is not one entry or element of a list, but {len(found):,}")
    operations.copy_record(draft, found[0].at, id, settings or [])


@_command("rename")
def rename(draft: Draft, entry: EntryArgument, id: IdArgument) -> None:
    """Change an entry's id or a text's key, and every reference to it; or a key, such as enemies[*].maxHp."""
    contract, validation = draft.project.contract, draft.validation
    if text_key := find_text_key(entry, validation):
        draft.rename(text_key, id)
    elif values := find_key(entry, contract, validation):
        draft.key_renaming = with_cases(rename_key(draft.project, validation, values, id))
    else:
        draft.rename(find_entry(entry, contract, validation).key, id)


@_command("remove")
def remove(draft: Draft, place: PlaceArgument, where: options.Where = None) -> None:
    """Remove an entry, an element of a list, or a key."""
    for found in _places(draft, place, where):
        draft.remove(found.at)
