"""Reads the list of files and the version out of a manifest's values."""

from validator.engine.contract.contract import Manifest
from validator.engine.model.values import Json, Steps, descend, from_pointer, steps_to


def listed_files(manifest: Manifest, data: Json) -> dict[str, Steps] | None:
    """Each listed name with its place in the manifest, or None if there is no list of names."""
    try:
        names = descend(data, from_pointer(manifest.files))
    except LookupError:
        return None
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        return None
    steps = steps_to(data, manifest.files)
    return {name: (*steps, index) for index, name in enumerate(names)}


def version_in(manifest: Manifest, data: Json) -> int | None:
    if manifest.version is None:
        return None
    try:
        version = descend(data, from_pointer(manifest.version))
    except LookupError:
        return None
    return int(version) if type(version) is int or (type(version) is float and version.is_integer()) else None


def version_name(manifest: Manifest | None) -> str | None:
    """What the game calls its version, such as `configVersion`."""
    return from_pointer(manifest.version)[-1] if manifest and manifest.version else None
