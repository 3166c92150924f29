"""The facts that a Unity project's files give."""

import math
import os
from collections.abc import Container

from validator.engine.model.errors import ToolError
from validator.engine.model.values import Json
from validator.project.unity import addressables
from validator.project.unity.asset import AssetMemory
from validator.project.unity.database import AssetDatabase


def unity_facts(project: str, wanted: Container[str], memory: AssetMemory | None) -> dict[str, Json]:
    """Only the files behind the wanted facts are opened."""
    if not os.path.isdir(project):
        raise ToolError(f"the Unity project {project} is not a folder")
    database = AssetDatabase(project, memory or AssetMemory())
    facts: dict[str, Json] = {}
    if "fixedDeltaTime" in wanted:
        facts["fixedDeltaTime"] = _fixed_delta_time(database)
    if "layers" in wanted:
        facts["layers"] = _layers(database)
    if "addressables" in wanted:
        facts |= _addressables(database, with_left_out="addressablesLeftOut" in wanted)
    return facts


def _fixed_delta_time(database: AssetDatabase) -> float:
    asset = database.at(database.path("ProjectSettings", "TimeManager.asset"))
    step = asset.field("Fixed Timestep")
    try:
        if isinstance(step, dict):
            seconds = int(step["m_Count"]) * int(step["m_Rate"]["m_Denominator"]) / int(step["m_Rate"]["m_Numerator"])
        else:
            seconds = float(step)
    except (LookupError, TypeError, ValueError, ArithmeticError):
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise ToolError(f"{asset.path}: `Fixed Timestep` is not a time in either of Unity's forms")
    return seconds


def _layers(database: AssetDatabase) -> list[str]:
    asset = database.at(database.path("ProjectSettings", "TagManager.asset"))
    layers = asset.field("layers")
    if not isinstance(layers, list) or not all(isinstance(layer, str) for layer in layers):
        raise ToolError(f"{asset.path}: `layers` is not a list of names")
    return [layer for layer in layers if layer]


def _addressables(database: AssetDatabase, with_left_out: bool) -> dict[str, Json]:
    settings = addressables.settings_asset(database)
    if settings is None:  # then nothing says which groups are built, and rules that ask are listed as not checked
        return {"addressables": addressables.addresses(addressables.groups_in_usual_folder(database))}
    groups = addressables.listed_groups(database, settings)
    facts: dict[str, Json] = {"addressables": addressables.addresses(groups)}
    if with_left_out:
        facts["addressablesLeftOut"] = addressables.left_out(database, groups)
    return facts
