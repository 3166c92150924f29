"""Finds the fields that name files, such as icons and sounds, and the folder that they are counted from."""

import posixpath
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from validator.engine.formats.names import is_json_name
from validator.engine.model.similar import Names
from validator.engine.model.values import Id, Json
from validator.engine.model.wording import code
from validator.features.init.links.fields import Field, why_means_no_target
from validator.features.init.slips import Vocabulary, near_misses
from validator.features.init.words import nouns

_ASSET_NOUNS = frozenset(
    "icon sprite image img texture picture portrait art model mesh prefab scene sound sfx audio music clip "  # noqa: SIM905
    "voice animation font shader script path file filename thumbnail background".split()
)
_FOUND_SHARE = 0.75  # with less, most files are somewhere else, such as in an archive
_FEWEST_BARE_NAMES = 3  # with no suffix, two names may be those of files by chance
_SAMPLE = 200  # distinct values are enough to find the root
_MOST_NAMESAKES = 50  # a name that more files have points to no folder


class Root(NamedTuple):
    folder: str  # from the data folder, or from each data file's
    suffix: str
    is_beside_file: bool = False


class AssetLink(NamedTuple):
    field: Field
    root: Root
    found: int
    slips: list[str]
    absent: list[str]  # and allowed
    reason: str


class Assets:
    def __init__(self, paths: Iterable[str]) -> None:
        """`paths` are from the data folder, or from a mod's, and may begin with `../`."""
        self._paths = dict.fromkeys(paths)
        self._in_any_case = set(map(str.casefold, self._paths))
        self._by_name: dict[str, list[str]] = {}
        for path in self._paths:
            name = posixpath.basename(path).casefold()
            self._by_name.setdefault(name, []).append(path)
            if not is_json_name(name):  # the bare name of a data file is an id
                self._by_name.setdefault(posixpath.splitext(name)[0], []).append(path)

    def find(self, field: Field) -> AssetLink | None:
        """Marks the field, if it names files."""
        values = [text for text in field.uses if isinstance(text, str) and not why_means_no_target(text)]
        if not (roots := self._roots(values)):
            return None
        root, _ = roots.most_common(1)[0]
        paths = {(value, _joined(root, "", value)) for value in values}
        if len(roots) > 1 and (beside := self._beside_files(field, root, values, paths)):
            root, paths = beside
        missing = {value for value, path in paths if path.casefold() not in self._in_any_case}
        if not (reason := why_names_files(field.key, root, found=len(values) - len(missing), total=len(values))):
            return None
        setting: dict[str, Json] = {"root": root.folder} | ({"suffix": root.suffix} if root.suffix else {})
        if root.is_beside_file:
            setting["relative-to"] = "file"
        if any(path not in self._paths for value, path in paths if value not in missing):
            setting["ignore-case"] = True  # the game finds them as they are, and `--fix` must leave them so
        slips = self._slips(root, missing, values)
        absent = sorted(missing.difference(slips))
        field.mark({"x-path": setting})
        exceptions: list[Id] = [*(text for text in field.uses if why_means_no_target(text)), *absent]
        for place in field.places:
            place.exceptions = exceptions
        return AssetLink(field, root, len(values) - len(missing), slips, absent, reason)

    def _roots(self, values: list[str]) -> Counter[Root]:
        roots: Counter[Root] = Counter()
        for value in values[:_SAMPLE]:
            namesakes = self._by_name.get(posixpath.basename(value).casefold(), [])
            for path in namesakes if len(namesakes) <= _MOST_NAMESAKES else ():
                for suffix in dict.fromkeys(["", posixpath.splitext(path)[1]]):
                    if f"/{path}".casefold().endswith(f"/{value}{suffix}".casefold()):
                        roots[Root(path[: -len(value + suffix)].rstrip("/") or ".", suffix)] += 1
        return roots

    def _beside_files(
        self, field: Field, root: Root, values: list[str], paths: set[tuple[str, str]]
    ) -> tuple[Root, set[tuple[str, str]]] | None:
        """If more are found when each is counted from the folder of the file that names it."""
        wanted = set(values)
        uses = [(posixpath.dirname(file.name), id) for file, ids in field.by_file.items() for id in ids if id in wanted]
        inner = [
            root.folder.removeprefix(folder).strip("/")
            for folder, _ in uses
            if f"{root.folder}/".startswith(f"{folder}/")
        ]
        beside = Root(inner[0] or "." if inner else ".", root.suffix, is_beside_file=True)
        its_paths = {(str(value), _joined(beside, folder, str(value))) for folder, value in uses}

        def missing(some: set[tuple[str, str]]) -> int:
            return len({value for value, path in some if path.casefold() not in self._in_any_case})

        return (beside, its_paths) if missing(its_paths) < missing(paths) else None

    def _slips(self, root: Root, missing: set[str], values: list[str]) -> list[str]:
        if not missing or root.is_beside_file:
            return []
        start = "" if root.folder == "." else f"{root.folder}/"
        files = [path.removeprefix(start).removesuffix(root.suffix) for path in self._paths if path.startswith(start)]
        names, vocabulary = Names(files), Vocabulary([*files, *values])
        return sorted(
            value for value in missing if near_misses(value, names) and not vocabulary.has_all_words_of(value)
        )


def why_names_files(key: str, root: Root, found: int, total: int) -> str | None:
    if found < _FOUND_SHARE * total:
        return None
    if not root.suffix:
        return "its values are the names of files"
    if found >= _FEWEST_BARE_NAMES and not _ASSET_NOUNS.isdisjoint(nouns(key)):
        return f"it is named like an asset, and its values are files once {code(root.suffix)} is added"
    return None


def _joined(root: Root, folder: str, value: str) -> str:
    return posixpath.normpath(posixpath.join(folder, root.folder, value + root.suffix))
