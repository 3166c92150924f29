"""Reads the `[mods]` of `contract.toml`."""

from typing import NamedTuple

from validator.engine.contract.tables import same_id_in
from validator.engine.data.table_settings import SameId
from validator.engine.files.globs import is_glob, problem_with_pattern
from validator.engine.model.toml import Section


class About(NamedTuple):
    """The file in which a mod says what it is called, and which others it needs."""

    file: str
    id: str | None  # pointers into that file
    needs: str | None


class ModSettings(NamedTuple):
    same_id: SameId
    about: About | None
    base: str | None  # what mods call the shipped data when they need it


def read_mods(settings: Section) -> ModSettings:
    section = settings.section("mods").allow("same-id", "about", "base")
    return ModSettings(
        same_id=same_id_in(section) or "replace",
        about=_about(section.section("about").allow("file", "id", "needs")) if "about" in section.values else None,
        base=section.get("base", str),
    )


def _about(section: Section) -> About:
    about = About(file=section.require("file", str), id=section.get("id", str), needs=section.get("needs", str))
    if about.file and (is_glob(about.file) or problem_with_pattern(about.file)):
        section.complain("`file` must be the name of one file in a mod's folder")
    if any(pointer is not None and not pointer.startswith("/") for pointer in (about.id, about.needs)):
        section.complain('`id` and `needs` are JSON Pointers into that file, such as "/id"')
    return about
