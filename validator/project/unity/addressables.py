"""Finds the Addressables groups as Unity does, and works out which of them a build leaves out."""

import glob
import os
from collections.abc import Iterator
from typing import NamedTuple

from validator.engine.model.errors import ToolError
from validator.engine.model.values import Json
from validator.engine.model.wording import code
from validator.project.unity.asset import Asset, Fields
from validator.project.unity.database import USUAL_FOLDER, AssetDatabase

_CONFIG_OBJECT = "com.unity.addressableassets"
# A schema with one of these puts its group into a build: as bundles, as a content directory or as the player's data.
_BUILD_KEYS = ("m_IncludeInBuild", "m_BuildPath", "m_IncludeResourcesFolders")
_OFF = "0"


class _Reference(NamedTuple):
    file_id: str
    guid: str  # empty for an object in the same file


def settings_asset(database: AssetDatabase) -> Asset | None:
    """None for a copy of part of a project, which does not have it."""
    path = database.path("ProjectSettings", "EditorBuildSettings.asset")
    if not os.path.lexists(path):
        usual = database.path(USUAL_FOLDER, "AddressableAssetSettings.asset")
        return database.at(usual) if os.path.lexists(usual) else None
    build_settings = database.at(path)
    objects = build_settings.field("m_configObjects")
    reference = objects.get(_CONFIG_OBJECT) if isinstance(objects, dict) else None
    if not isinstance(reference, dict) or "guid" not in reference:
        raise ToolError(
            f"{path} names no Addressables settings, so Unity would build no group; "
            "set them up under Window > Asset Management > Addressables > Groups, and commit this file"
        )
    default = database.by_guid(str(reference["guid"]), build_settings, "the default Addressables object")
    return database.by_guid(str(default.field("m_AddressableAssetSettingsGuid")), default, "the Addressables settings")


def listed_groups(database: AssetDatabase, settings: Asset) -> list[Asset]:
    references = _references(settings, settings.object_with("m_GroupAssets"), "m_GroupAssets")
    guids = dict.fromkeys(reference.guid for reference in references if reference.guid)
    return [database.by_guid(guid, settings, "an Addressables group") for guid in guids]


def groups_in_usual_folder(database: AssetDatabase) -> list[Asset]:
    folder = database.path(USUAL_FOLDER, "AssetGroups")
    if not os.path.isdir(folder):
        raise ToolError(
            f"{folder} is absent, and so is ProjectSettings/EditorBuildSettings.asset, "
            "so the Addressables groups cannot be found"
        )
    assets = [database.at(os.path.join(folder, name)) for name in sorted(glob.glob("*.asset", root_dir=folder))]
    return [asset for asset in assets if any("m_GroupName" in fields for fields in asset.objects.values())]


def addresses(groups: list[Asset]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for group in groups:
        entries = group.field("m_SerializeEntries")
        if not isinstance(entries, list) or not all(map(_has_address, entries)):
            raise ToolError(f"{group.path}: `m_SerializeEntries` is not a list of entries with `m_Address`")
        found.setdefault(_name(group), []).extend(entry["m_Address"] for entry in entries)
    return found


def left_out(database: AssetDatabase, groups: list[Asset]) -> dict[str, str]:
    return {_name(group): cause for group in groups if (cause := _why_left_out(database, group))}


def _why_left_out(database: AssetDatabase, group: Asset) -> str | None:
    """Why a build cannot load its addresses, in the words of the fact `addressablesLeftOut`."""
    fields = group.object_with("m_GroupName")
    builders = [
        schema
        for schema in _schemas(database, group, fields)
        if any(key in schema for key in _BUILD_KEYS) and schema.get("m_SchemaIsEnabled") != _OFF
    ]
    # Addressables 4 moves the switch from the schema to the group, and leaves the schema's stale copy in its file.
    has_own_switch = "m_IncludeInBuild" in fields and fields.get("m_IncludeInBuildMigrated") != _OFF
    if any(owner.get("m_IncludeInBuild") == _OFF for owner in ([fields] if has_own_switch else builders)):
        return "excluded"
    if not builders:
        return "no-schema"
    if any(schema.get("m_IncludeAddressInCatalog") == _OFF for schema in builders):
        return "not-in-catalog"
    return None


def _schemas(database: AssetDatabase, group: Asset, fields: Fields) -> Iterator[Fields]:
    role = f"a schema of the group {code(_name(group))}"
    for reference in _references(group, fields.get("m_SchemaSet", {"m_Schemas": []}), "m_Schemas"):
        asset = database.by_guid(reference.guid, group, role) if reference.guid else group
        if reference.file_id not in asset.objects:
            raise ToolError(f"{asset.path} has no object {code(reference.file_id)}, which should be {role}")
        yield asset.objects[reference.file_id]


def _references(asset: Asset, owner: Json, key: str) -> list[_Reference]:
    """Without `{fileID: 0}`, which is what Unity leaves in a list where something was deleted."""
    try:
        if isinstance(owner[key], list):
            references = [_Reference(file_id=str(one["fileID"]), guid=str(one.get("guid", ""))) for one in owner[key]]
            return [reference for reference in references if reference.file_id != "0"]
    except (LookupError, TypeError):
        pass
    raise ToolError(f"{asset.path}: `{key}` is not a list of references")


def _has_address(entry: Json) -> bool:
    return isinstance(entry, dict) and isinstance(entry.get("m_Address"), str)


def _name(group: Asset) -> str:
    return str(group.field("m_GroupName"))
