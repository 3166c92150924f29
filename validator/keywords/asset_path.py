"""`x-path`: this text names a file."""

import posixpath
from collections.abc import Iterator

from validator.documents.column import Column
from validator.documents.problem import Problem
from validator.keywords.inspection import Inspection
from validator.keywords.keyword import Check, Keyword, is_name
from validator.keywords.messages import suggest
from validator.keywords.names import unreached_elements, values_that_name_nothing
from validator.keywords.rules import WRONG_TYPE, KeywordRule, Precedence
from validator.model.manual import EnginePage
from validator.model.similar import Names, did_you_mean
from validator.model.values import Json
from validator.model.wording import code

PATH = "x-path"

MISSING_ASSET = KeywordRule(
    "missing-asset",
    Precedence.RELATION,
    EnginePage(
        group="Links",
        finds="An `x-path` value names no file, or names one in other letter case.",
        why="The asset fails to load, perhaps only on Linux.",
        schema='{"properties": {"icon": {"x-path": {"root": "../art", "suffix": ".png"}}}}',
        files={"art/sword.png": "(an image)"},
        bad='{"icon": "Sword"}',
        good='{"icon": "sword"}',
    ),
)


def _is_well_formed(setting: Json) -> bool:
    return (
        isinstance(setting, dict)
        and is_name(setting.get("root"))
        and isinstance(setting.get("suffix", ""), str)
        and setting.keys() <= {"root", "suffix"}
    )


def _missing_assets(inspection: Inspection) -> Iterator[Problem]:
    for node, column in inspection.names(PATH):
        root, suffix = node.keywords[PATH]["root"], node.keywords[PATH].get("suffix", "")
        if (files := inspection.assets.get(root)) is None:
            inspection.not_checked(MISSING_ASSET.name, f"the folder {root} is not there")
        else:
            yield from _missing_from(files, column.only(str), root, suffix)


def _missing_from(files: frozenset[str], paths: Column, root: str, suffix: str) -> Iterator[Problem]:
    absent = {path for path in set(paths.values) if posixpath.normpath(path + suffix) not in files}
    if not absent:
        return
    names = Names(file.removesuffix(suffix) for file in files if file.endswith(suffix))
    for place in paths.among(absent).places():
        closest, fixes = suggest(place, names)
        closest = closest or names.closest(place.value.replace("\\", "/").removesuffix(suffix))
        message = f"there is no file {code(place.value + suffix)} in {code(root)}"
        yield Problem(place, message, help=did_you_mean(closest), fixes=fixes)


KEYWORD = Keyword(
    example='{"root": "../Art", "suffix": ".png"}',
    says="That file exists, in that letter case. `root` is relative to the data folder. If that folder is absent, "
    "the run is exit 2, but a boot lists it as not checked.",
    is_well_formed=_is_well_formed,
    types=("string",),
    misuse=lambda node: unreached_elements(node, PATH),
    checks=(
        Check(WRONG_TYPE, lambda inspection: values_that_name_nothing(inspection, PATH, ("string",))),
        Check(MISSING_ASSET, _missing_assets),
    ),
    marks=lambda setting: [setting["root"]],
)
