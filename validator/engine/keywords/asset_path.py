"""`x-path`: this text names a file."""

import posixpath
from collections.abc import Callable, Iterator
from functools import cached_property

from validator.engine.data.column import Column
from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.keywords.keyword import Check, Inspection, Keyword, is_list_of, is_name
from validator.engine.keywords.ledger import WRONG_TYPE, EnginePage, KeywordRule, Precedence
from validator.engine.keywords.messages import fixes_to_any
from validator.engine.keywords.names import unreached_elements, values_that_name_nothing
from validator.engine.model.similar import Names, did_you_mean
from validator.engine.model.values import Json
from validator.engine.model.wording import code, listed

PATH = "x-path"
BESIDE_FILE = "{file}/"  # in front of a root that is relative to each data file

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
        and (is_name(setting.get("root")) or is_list_of(setting.get("root"), is_name))
        and isinstance(setting.get("prefix", ""), str)
        and isinstance(setting.get("suffix", ""), str)
        and setting.get("relative-to", "data") in ("data", "file")
        and isinstance(setting.get("ignore-case", False), bool)
        and setting.keys() <= {"root", "prefix", "suffix", "relative-to", "ignore-case"}
    )


def _written_roots(setting: Json) -> list[str]:
    return [setting["root"]] if isinstance(setting["root"], str) else list(setting["root"])


def _roots(setting: Json) -> list[str]:
    """The names under which their files are listed."""
    return [(BESIDE_FILE if setting.get("relative-to") == "file" else "") + root for root in _written_roots(setting)]


def _missing_assets(inspection: Inspection) -> Iterator[Problem]:
    assets: dict[str, _AssetFiles] = {}
    for node, column in inspection.names(PATH):
        setting, paths = node.keywords[PATH], column.only(str)
        listings = [inspection.assets.get(root) for root in _roots(setting)]
        if None in listings:
            root = _written_roots(setting)[listings.index(None)]
            inspection.not_checked(MISSING_ASSET.name, f"the folder {root} is not there")
            continue
        if repr(setting) not in assets:
            assets[repr(setting)] = _AssetFiles(setting, frozenset().union(*filter(None, listings)))
        files = assets[repr(setting)]
        if setting.get("relative-to") == "file":
            folders = (posixpath.dirname(place.origin.document.source.name) for place in paths.places())
            for folder, some in paths.split(folders):
                yield from files.missing(some, [posixpath.join(folder, root) for root in _written_roots(setting)])
        else:
            yield from files.missing(paths, starts=[""])


class _AssetFiles:
    """The files under one setting's roots."""

    def __init__(self, setting: Json, files: frozenset[str]) -> None:
        self._roots = _written_roots(setting)
        self._prefix = setting.get("prefix", "")
        self._suffix = setting.get("suffix", "")
        self._spelling: Callable[[str], str] = str.casefold if setting.get("ignore-case") else str
        self._files = files
        self._present = frozenset(map(self._spelling, files))

    def missing(self, paths: Column, starts: list[str]) -> Iterator[Problem]:
        """`starts` are the folders that a path may be relative to."""
        absent = {path for path in set(paths.values) if not any(self._has(start, path) for start in starts)}
        if absent:
            for place in paths.among(absent).places():
                yield self._problem(place, starts)

    def _has(self, start: str, path: str) -> bool:
        name = path.removeprefix(self._prefix) + self._suffix
        return self._spelling(posixpath.normpath(posixpath.join(start, name))) in self._present

    def _problem(self, place: Value, starts: list[str]) -> Problem:
        shown = [code(posixpath.normpath(start)) for start in starts] if any(starts) else list(map(code, self._roots))
        path = place.value.removeprefix(self._prefix)
        written_prefix = place.value.removesuffix(path)
        message = f"there is no file {code(path + self._suffix)} in {listed(shown, 'or')}"
        start = f"{posixpath.normpath(starts[0])}/".removeprefix("./")
        recased = self._names.other_case(start + path)
        near = [recased] if recased else self._names.closest(start + path)
        near = near or self._names.closest(start + path.replace("\\", "/").removesuffix(self._suffix))
        meant = [written_prefix + name.removeprefix(start) for name in near if name.startswith(start)]
        fixes = fixes_to_any(place, meant, is_safe=recased is not None)
        return Problem(place, message, help=did_you_mean(meant), fixes=fixes)

    @cached_property
    def _names(self) -> Names:
        return Names(file.removesuffix(self._suffix) for file in self._files if file.endswith(self._suffix))


KEYWORD = Keyword(
    example='{"root": "../Art", "suffix": ".png"}',
    says="That file exists, in that letter case. `root` is a folder or a list of them, relative to the data folder, "
    'or with `"relative-to": "file"` to the file that has the value. `"ignore-case": true` allows any letter case. '
    'A `prefix` such as `"res://"` is taken off the values that have it. '
    "If a root is absent, the run is exit 2, but a boot lists it as not checked.",
    is_well_formed=_is_well_formed,
    types=("string",),
    misuse=lambda node: unreached_elements(node, PATH),
    checks=(
        Check(WRONG_TYPE, lambda inspection: values_that_name_nothing(inspection, PATH, ("string",))),
        Check(MISSING_ASSET, _missing_assets),
    ),
    marks=_roots,
)
