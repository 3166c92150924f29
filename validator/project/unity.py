"""Reads facts from a Unity project's own files, so that CI checks what boot will."""

import math
import re
from collections.abc import Callable, Container
from pathlib import Path

import yaml

from validator.model.errors import ToolError
from validator.model.values import Json

_GROUPS = "Assets/AddressableAssetsData/AssetGroups"


def unity_facts(project: str, wanted: Container[str]) -> dict[str, Json]:
    """Only the files behind the wanted facts are opened."""
    if not Path(project).is_dir():
        raise ToolError(f"the Unity project {project} is not a folder")
    return {name: read(Path(project)) for name, read in _READERS.items() if name in wanted}


def _fixed_delta_time(project: Path) -> float:
    path = project / "ProjectSettings/TimeManager.asset"
    step = _field(path, "TimeManager", "Fixed Timestep")
    try:
        if isinstance(step, dict):
            seconds = int(step["m_Count"]) * int(step["m_Rate"]["m_Denominator"]) / int(step["m_Rate"]["m_Numerator"])
        else:
            seconds = float(step)
    except (LookupError, TypeError, ValueError, ArithmeticError):
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise ToolError(f"{path}: `Fixed Timestep` is not a time in either of Unity's forms")
    return seconds


def _layers(project: Path) -> list[str]:
    path = project / "ProjectSettings/TagManager.asset"
    layers = _field(path, "TagManager", "layers")
    if not isinstance(layers, list) or not all(isinstance(layer, str) for layer in layers):
        raise ToolError(f"{path}: `layers` is not a list of names")
    return [layer for layer in layers if layer]


def _addressables(project: Path) -> dict[str, list[str]]:
    if not (project / _GROUPS).is_dir():
        raise ToolError(f"{project / _GROUPS} is absent, so the Addressables groups cannot be read")
    groups: dict[str, list[str]] = {}
    for path in sorted((project / _GROUPS).glob("[!.]*.asset")):
        for group in _objects(path, "MonoBehaviour"):
            try:
                if "m_GroupName" in group:
                    addresses = [str(entry["m_Address"]) for entry in group["m_SerializeEntries"]]
                    groups.setdefault(group["m_GroupName"], []).extend(addresses)
            except (LookupError, TypeError):
                raise ToolError(f"{path}: `m_SerializeEntries` is not a list of entries with `m_Address`") from None
    return groups


_READERS: dict[str, Callable[[Path], Json]] = {
    "fixedDeltaTime": _fixed_delta_time,
    "layers": _layers,
    "addressables": _addressables,
}


def _field(path: Path, root: str, key: str) -> Json:
    for fields in _objects(path, root):
        if key in fields:
            return fields[key]
    raise ToolError(f"{path} has no `{key}` under `{root}`")


def _objects(path: Path, root: str) -> list[dict[str, Json]]:
    if not path.is_file():
        raise ToolError(f"{path} is absent; --unity-project names the folder that holds Assets and ProjectSettings")
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if text.startswith("version https://git-lfs"):
        raise ToolError(f"{path} is a Git LFS pointer; run `git lfs pull`")
    if "\0" in text:
        raise ToolError(f"{path} is binary; in Unity, set Editor > Asset Serialization to Force Text")
    if re.search(r"^<{7} ", text, re.M):
        raise ToolError(f"{path} has an unresolved merge conflict")
    # Unity's document headers are not valid YAML. The base loader leaves `No` and all-digit names as text.
    text = re.sub(r"^(?:%.*|(---) !u!.*)$", r"\1", text, flags=re.M)
    try:
        documents = list(yaml.load_all(text, yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError) as error:
        raise ToolError(f"{path} is not a Unity text asset: {' '.join(str(error).split())}") from None
    return [found[root] for found in documents if isinstance(found, dict) and isinstance(found.get(root), dict)]
