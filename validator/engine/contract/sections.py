"""Reads the `[[stages]]` and the `[mods]` of `contract.toml`."""

from typing import NamedTuple

from validator.engine.contract.tables import same_id_in
from validator.engine.data.table_settings import SameId
from validator.engine.files.globs import is_glob, problem_with_pattern
from validator.engine.model.similar import hint
from validator.engine.model.stages import Stage
from validator.engine.model.toml import Section
from validator.engine.model.wording import code


class FileLine(NamedTuple):
    pattern: str
    schema_file: str
    stage: Stage


def read_stages(settings: Section) -> tuple[list[Stage], list[FileLine]]:
    stages: list[Stage] = []
    by_name: dict[str, Stage] = {}
    lines: dict[str, FileLine] = {}
    has_files = False
    for number, section in enumerate(settings.sections("stages")):
        name = section.allow("name", "needs", "files").require("name", str)
        if name in by_name:
            section.complain(f"two stages are named {code(name)}")
        needs = section.names("needs")
        for need in needs:
            if need not in by_name:
                section.complain(f"{code(name)} needs {code(need)}, which is not an earlier stage{hint(need, by_name)}")
        stage = by_name[name] = Stage.after([by_name[need] for need in needs if need in by_name], number, name)
        stages.append(stage)
        files = section.section("files")
        for pattern, schema_file in files.values.items():
            has_files = True
            if isinstance(schema_file, dict):
                files.complain(f'put each file\'s name in quotes, as in "{pattern}.json" = "{pattern}.schema.json"')
            elif pattern in lines:
                files.complain(f"{code(pattern)} already belongs to an earlier stage")
            elif problem := problem_with_pattern(pattern):
                files.complain(problem)
            elif files.require(pattern, str):
                lines[pattern] = FileLine(pattern=pattern, schema_file=schema_file, stage=stage)
    if not has_files and not settings.values.get("texts"):
        settings.complain("no stage has `files`, so nothing would be checked")
    return stages, list(lines.values())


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
