"""Finds the fields that name files, such as icons and sounds, and the folders that they are counted from."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from validator.engine.formats.names import is_json_name
from validator.engine.model.similar import Names
from validator.engine.model.values import Json
from validator.engine.model.wording import code
from validator.features.init.links.chance import FEWEST_FOUND, is_for_display
from validator.features.init.links.fields import NameField, names_nothing, sample_of
from validator.features.init.words import is_tag_key, nouns

_ASSET_NOUNS = frozenset(
    "icon sprite image img texture picture portrait art model mesh prefab scene sound sfx audio music clip "  # noqa: SIM905
    "voice animation font shader script path file filename thumbnail background".split()
)
_PREFIX = re.compile(r"[\w-]+:(?://)?|/")  # as in "res://art/axe.png", "mymod:item/axe" or "/art/axe.png"
_TEMPLATE = re.compile(r"[{*]")  # a value such as "art/{season}.png" names a file only once the game has filled it in
_FOUND_SHARE = 0.75  # with less, most files are somewhere else, such as in an archive or in the base game
_FEWEST_UNNAMED = 6  # names without a suffix, under a key that does not say that they are files
_MOST_ROOTS = 12
_MOST_NAMESAKES = 50  # a name that more files have points to no folder


class AssetRoot(NamedTuple):
    """Where a field's files are, in the terms of `x-path`."""

    folders: tuple[str, ...]  # from the data folder, or from each data file's
    prefix: str
    suffix: str
    is_beside_file: bool = False


class AssetLink(NamedTuple):
    field: NameField
    root: AssetRoot
    found: int
    slips: list[str]
    absent: list[str]  # and allowed
    reason: str


class Assets:
    def __init__(self, paths: Iterable[str]) -> None:
        """`paths` are from the data folder, or from a mod's, and may begin with `../`."""
        self._paths = dict.fromkeys(paths)
        self._in_any_case: dict[str, list[str]] = {}
        self._by_name: dict[str, list[tuple[str, str]]] = {}  # each path, with the suffix that this name lacks
        for path in self._paths:
            self._in_any_case.setdefault(path.casefold(), []).append(path)
            name = path.rpartition("/")[2]
            for suffix in dict.fromkeys(["", posixpath.splitext(name)[1]]):
                self._by_name.setdefault(name.removesuffix(suffix).casefold(), []).append((path, suffix))

    def find(self, field: NameField) -> AssetLink | None:
        texts = [text for text in field.values if isinstance(text, str) and not _TEMPLATE.search(text)]
        if not (root := self._likeliest_root(field, texts)):
            return None
        values = [text for text in texts if text.startswith(root.prefix)]
        root, missing = self._with_further_folders(root, values)
        if missing or len(root.folders) > 1:  # a further folder for each data file is better said as one beside it
            beside = _beside_files(root, field)
            sample = {(id, posixpath.dirname(file.name)) for file, ids in field.sample_by_file.items() for id in ids}
            if any(self._has(beside, str(id), start) for id, start in sample if id in missing or len(root.folders) > 1):
                missing_beside = self._missing(beside, field, values)
                if (len(missing_beside), 1) < (len(missing), len(root.folders)):
                    root, missing = beside, missing_beside
        if not (reason := why_names_files(field, root, [value for value in values if value not in missing], missing)):
            return None
        slips = self._slips(root, missing)
        return AssetLink(field, root, len(values) - len(missing), slips, sorted(missing.difference(slips)), reason)

    def mark(self, link: AssetLink) -> None:
        field, root = link.field, link.root
        texts = [text for text in field.values if isinstance(text, str)]
        inexact = list(self._missing(root, field, texts, is_exact=True))
        setting: dict[str, Json] = {
            "root": list(root.folders) if len(root.folders) > 1 else root.folders[0],
            "prefix": root.prefix,
            "suffix": root.suffix,
            "relative-to": root.is_beside_file and "file",
            # The game finds them as they are, and `--fix` must leave them so.
            "ignore-case": self._missing(root, field, inexact) != set(inexact),
        }
        keywords: dict[str, Json] = {"x-path": {key: value for key, value in setting.items() if value}}
        test: dict[str, Json] = {}
        if root.prefix:  # the next one may be in another namespace, or a built-in name
            test["pattern"] = f"^{root.prefix}"
        if any(map(_TEMPLATE.search, texts)):
            test["not"] = {"pattern": _TEMPLATE.pattern}
        field.mark({"if": test, "then": keywords} if test else keywords)
        for place in field.places:
            place.exceptions = [*filter(names_nothing, field.uses), *link.absent]

    def further_folders(self, root: AssetRoot, values: list[str]) -> dict[str, int]:
        """Each with how many of the values it would find, the best first."""
        found = [
            (other.folders[0], total)
            for other, total in self._roots(values).items()
            if (other.prefix, other.suffix) == (root.prefix, root.suffix) and other.folders[0] not in root.folders
        ]
        return dict(sorted(found, key=lambda pair: (-pair[1], len(pair[0]))))

    def _roots(self, values: list[str]) -> Counter[AssetRoot]:
        """Each with how many of the values it would find."""
        roots: Counter[AssetRoot] = Counter()
        for value in sample_of(values):
            prefix = found[0] if (found := _PREFIX.match(value)) else ""
            name = value.removeprefix(prefix).removeprefix("./")
            namesakes = self._by_name.get(name.rpartition("/")[2].casefold(), [])
            if len(namesakes) > _MOST_NAMESAKES:
                continue
            for path, suffix in namesakes:
                if f"/{path}".casefold().endswith(f"/{name}{suffix}".casefold()):
                    is_id = suffix and is_json_name(path) and (prefix or "/" not in name)  # as a data file's name is
                    if not is_id:
                        roots[AssetRoot((path[: -len(name + suffix)].rstrip("/") or ".",), prefix, suffix)] += 1
        return roots

    def _likeliest_root(self, field: NameField, values: list[str]) -> AssetRoot | None:
        """If icons and sounds have the same names, `icon` names those in a folder of icons."""
        roots = self._roots(values)
        most = max(roots.values(), default=0)

        def merit(root: AssetRoot) -> tuple[bool, int]:
            [folder] = root.folders
            return not set(nouns(folder)).isdisjoint(field.nouns), -len(folder)

        return max((root for root in roots if roots[root] == most), key=merit, default=None)

    def _with_further_folders(self, root: AssetRoot, values: list[str]) -> tuple[AssetRoot, set[str]]:
        """A game may look in several, such as one for each of its packs. With the values that are in none."""
        while True:
            last = root._replace(folders=root.folders[-1:])
            values = [value for value in values if not self._has(last, value)]
            further = self.further_folders(root, values)
            folder = next(iter(further), None)
            # One bare name may be a file's by chance.
            if folder is None or (further[folder] == 1 and root.suffix) or len(root.folders) == _MOST_ROOTS:
                return root, set(values)
            root = root._replace(folders=(*root.folders, folder))

    def _has(self, root: AssetRoot, value: str, start: str = "", is_exact: bool = False) -> bool:
        """`start` is the folder that the root is counted from. Only the value may be in another letter case."""
        name = value.removeprefix(root.prefix) + root.suffix
        if name.startswith("/"):
            return False
        for folder in root.folders:
            path = posixpath.normpath(f"{start or '.'}/{folder}/{name}")
            if path in self._paths:
                return True
            if not is_exact and (files := self._in_any_case.get(path.casefold())):
                inside = "" if root.is_beside_file or folder == "." else f"{folder}/"
                if any(file.startswith(inside) for file in files):
                    return True
        return False

    def _missing(self, root: AssetRoot, field: NameField, values: list[str], is_exact: bool = False) -> set[str]:
        if not root.is_beside_file:
            return {value for value in values if not self._has(root, value, "", is_exact)}
        wanted = set(values)
        uses = {(str(id), posixpath.dirname(file.name)) for file, ids in field.by_file.items() for id in ids}
        return {value for value, start in uses if value in wanted and not self._has(root, value, start, is_exact)}

    def _slips(self, root: AssetRoot, missing: set[str]) -> list[str]:
        if not missing or root.is_beside_file:
            return []
        starts = ["" if folder == "." else f"{folder}/" for folder in root.folders]
        files = (path.removeprefix(start) for start in starts for path in self._paths if path.startswith(start))
        names = Names(root.prefix + file.removesuffix(root.suffix) for file in files)
        return sorted(filter(names.misspelt_as, missing))


def _beside_files(root: AssetRoot, field: NameField) -> AssetRoot:
    """The same place, counted from the folder of a file that names it."""
    place = f"{root.folders[0]}/"
    folders = (f"{posixpath.dirname(file.name)}/" for file in field.sample_by_file)
    inner = next((place.removeprefix(folder) for folder in folders if place.startswith(folder)), "")
    return root._replace(folders=(inner.rstrip("/") or ".",), is_beside_file=True)


def is_named_like_asset(field: NameField) -> bool:
    """By its own key, or by the one above, as `sounds.attack` is."""
    above = field.place.owner.place.key if field.place.owner else ""
    return not _ASSET_NOUNS.isdisjoint([*nouns(field.key), *nouns(above)])


def why_names_files(field: NameField, root: AssetRoot, found: list[str], missing: set[str]) -> str | None:
    """The value "axe.png" names a file that is there. A bare "axe" does under `icon`, or among many such."""
    if len(found) < _FOUND_SHARE * (len(found) + len(missing)):
        return None
    if not root.suffix:
        return "its values are the names of files"
    has_namespace = root.prefix.endswith(":")  # then a bare name is likelier an id that the game's code defines
    if (is_named_like_asset(field) and not has_namespace) or all("/" in value for value in found):
        is_enough = len(found) >= FEWEST_FOUND
    else:
        may_be_names = bool(root.prefix) or is_tag_key(field.key) or is_for_display(field.key)
        is_enough = len(found) >= _FEWEST_UNNAMED and not may_be_names
    return f"its values are the names of files once {code(root.suffix)} is added" if is_enough else None
