"""Guesses how a game lays its mods over its data."""

from collections.abc import Sequence

from validator.engine.model.findings import Finding
from validator.engine.model.values import Id, Json
from validator.features.init.files.inventory import FolderLayout
from validator.features.init.files.mods import Mod, usual_manifest
from validator.features.init.links.tables import LearntTable
from validator.features.init.shapes.places import Role
from validator.features.init.writing.settings import Settings

_PATCH_SHARE = 0.5  # a redefinition with fewer of the earlier entry's keys than this is only a part of an entry


def mod_settings(layout: FolderLayout, merges: bool) -> Settings | None:
    mods, base = layout.mods, layout.base
    if not mods:
        return None
    settings: Settings = {"same-id": "merge" if merges else "replace"}
    if usual := usual_manifest(mods):
        about = {"file": usual.file, "id": usual.id_pointer}
        # A need that cannot be met would be an error, so needs are read only if all but the game's own name are met.
        position = {mod.id: at for at, mod in enumerate(mods)}
        unmet = {need for at, mod in enumerate(mods) for need in mod.needs if position.get(need, len(mods)) > at}
        unmet.discard(base.id if base else "")
        if len(unmet) <= 1 and unmet.isdisjoint(position):
            about["needs"] = usual.needs_pointer
            settings |= {"base": min(unmet)} if unmet and about["needs"] else {}
        settings["about"] = {key: value for key, value in about.items() if value}
    return settings


def why_mods_merge(tables: list[LearntTable]) -> str | None:
    """A mod's `{"id": "rat", "hp": 9}` is only a part of a rat, so the game must keep the rest."""
    redefinitions = [pair for table in tables for pair in _redefinitions(table)]
    patches = sum(len(earlier.keys() & later.keys()) < _PATCH_SHARE * len(earlier) for earlier, later in redefinitions)
    return "most entries that a mod defines again have only a few keys" if patches * 2 > len(redefinitions) else None


def _redefinitions(table: LearntTable) -> list[tuple[dict[str, Json], dict[str, Json]]]:
    """Each entry with what a mod has under its id. One that names a parent builds on that either way."""
    definitions = []
    for record in table.records:
        id_key = next((key for key, field in record.fields.items() if field.keywords.get("x-id") == table.name), None)
        for entry in record.column.places():
            id = entry.value.get(id_key) if id_key else entry.step if record.place.role is Role.MEMBER else entry.file
            if type(id) in (str, int) and table.parent_key not in entry.value:
                definitions.append((entry.document.layer, id, entry.value))
    first: dict[Id, dict[str, Json]] = {}
    pairs = []
    for layer, id, value in sorted(definitions, key=lambda definition: definition[0]):
        if first.setdefault(id, value) is not value and layer.is_mod:
            pairs.append((first[id], value))
    return pairs


def why_mod_is_an_alternative(mod: Mod, findings: Sequence[Finding]) -> str | None:
    """A game may ship more mods than are ever loaded together, such as an easy and a hard mode."""
    for finding in findings:
        if finding.rule == "mod-conflict" and finding.at.layer.name == mod.id:
            return "it changes what an earlier mod changes"
        if finding.rule == "reference-cycle" and any(at.layer.name == mod.id for at in (finding.at, *finding.related)):
            return "its parents make a loop with those of other layers"
    return None


def without_alternatives(layout: FolderLayout, findings: Sequence[Finding]) -> FolderLayout:
    gone: dict[str, str] = {}
    for mod in layout.mods:
        lacking = next((need for need in mod.needs if need in gone), None)
        if reason := why_mod_is_an_alternative(mod, findings) or (lacking and f"it needs {lacking}"):
            gone[mod.id] = reason
    unloaded = {mod.folder: gone[mod.id] for mod in layout.mods if mod.id in gone}
    kept = [mod for mod in layout.mods if mod.id not in gone]
    return layout._replace(mods=kept, unloaded={**layout.unloaded, **unloaded})
