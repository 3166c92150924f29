"""Writes a Unity project whose files have the form that Unity gives them."""

import hashlib
from pathlib import Path

from helpers import write

HEAD = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\n"
TIME, TAGS = "game/ProjectSettings/TimeManager.asset", "game/ProjectSettings/TagManager.asset"
BUILD_SETTINGS = "game/ProjectSettings/EditorBuildSettings.asset"
USUAL = "game/Assets/AddressableAssetsData"
DEFAULT, SETTINGS = f"{USUAL}/DefaultObject.asset", f"{USUAL}/AddressableAssetSettings.asset"
GROUPS = f"{USUAL}/AssetGroups"
CRAG, CRAG_SCHEMA = f"{GROUPS}/Land_copper_crag.asset", f"{GROUPS}/Schemas/Land_copper_crag_Bundled.asset"
LANDS = ("kelp_shoal", "copper_crag", "crystal_reef")


def guid(path):
    return hashlib.sha256(Path(path).name.encode()).hexdigest()[:32]


def reference(path):
    return f"{{fileID: 11400000, guid: {guid(path)},\n      type: 2}}"


def write_asset(path, fields):
    write(".", {path: f"{HEAD}MonoBehaviour:\n{fields}", f"{path}.meta": f"fileFormatVersion: 2\nguid: {guid(path)}\n"})


def write_group(name, *addresses):
    bundled, update = (f"{GROUPS}/Schemas/{name}_{kind}.asset" for kind in ("Bundled", "ContentUpdate"))
    write_asset(bundled, "  m_IncludeAddressInCatalog: 1\n  m_IncludeInBuild: 1\n")
    write_asset(update, "  m_StaticContent: 0\n")
    entries = "".join(f"\n  - m_GUID: 0123456789012345\n    m_Address: {address}" for address in addresses)
    schemas = f"  m_SchemaSet:\n    m_Schemas:\n    - {reference(update)}\n    - {reference(bundled)}\n"
    stripped = "--- !u!114 &-22 stripped\nMonoBehaviour:\n  m_Script: {fileID: 0}\n"
    path = f"{GROUPS}/{name}.asset"
    write_asset(path, f"  m_GroupName: {name}\n  m_SerializeEntries:{entries or ' []'}\n{schemas}{stripped}")
    return path


def list_groups(paths):
    write_asset(SETTINGS, "  m_GroupAssets:\n" + "".join(f"  - {reference(path)}\n" for path in paths))


def write_unity_project():
    """In `game`. Returns the paths of its groups."""
    layers = "".join(f"  - {name}\n" for name in ("Default", "", "No", "Structure", "Terrain", "WorldBounds", ""))
    objects = f"  m_configObjects:\n    com.unity.addressableassets: {reference(DEFAULT)}\n"
    write(".", {TIME: f"{HEAD}TimeManager:\n  Fixed Timestep: 0.02\n", TAGS: f"{HEAD}TagManager:\n  layers:\n{layers}"})
    write(".", {BUILD_SETTINGS: f"{HEAD}EditorBuildSettings:\n{objects}", f"{GROUPS}/._a.asset": "\0"})
    write_asset(DEFAULT, f"  m_AddressableAssetSettingsGuid: {guid(SETTINGS)}\n")
    groups = [*(write_group(f"Land_{land}", f"land/{land}") for land in LANDS), write_group("1e3")]
    list_groups(groups)
    return groups


def move(path, folder):
    """As Unity does it, with the `.meta` file. Returns the new path."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for file in (Path(path), Path(f"{path}.meta")):
        file.rename(Path(folder, file.name))
    return f"{folder}/{Path(path).name}"
