"""Decides which files make up the data, reads them, and notes each one that is absent, misnamed or not wanted."""

import os
from collections.abc import Callable, Iterable
from functools import cached_property

from validator.contract.globs import matches
from validator.contract.model import Contract, Manifest
from validator.formats.document import Document
from validator.formats.files import parse_file
from validator.formats.json.dialect import Dialect
from validator.model.errors import ContractError, ToolError
from validator.model.findings import Severity
from validator.model.values import Steps, descend, from_pointer
from validator.model.wording import code, listed
from validator.sources.dataset import Dataset, FileIssue
from validator.sources.folder import Folder


def read(contract: Contract, data: Folder, overrides: Folder | None = None, needs_assets: bool = True) -> Dataset:
    reading = _Reading(contract, data, overrides)
    if contract.manifest:
        reading.by_manifest(contract.manifest)
    else:
        reading.by_patterns()
    assets = {root: data.assets(root) for root in sorted(contract.tables("x-path"))}
    for root, files in assets.items():
        if files is None and needs_assets:
            raise ToolError(f"the `x-path` root {data.path(root)} does not exist, so paths into it cannot be checked")
    documents = dict(sorted(reading.documents.items()))
    return Dataset(documents, frozenset(reading.overridden), tuple(reading.issues), assets)


def read_files(paths: list[str], dialect: Dialect) -> Dataset:
    """Files that the user named one by one."""
    for path in paths:
        if not os.path.lexists(path):
            raise ToolError(f"the file {path} does not exist")
    names = {path.replace(os.sep, "/"): path for path in sorted(paths)}
    return Dataset({name: parse_file(name, path, dialect) for name, path in names.items()})


def listed_files(manifest: Manifest, document: Document) -> dict[str, Steps] | None:
    """Each listed name with its place in the manifest, or None if there is no list of names."""
    try:
        names = descend(document.data, from_pointer(manifest.files))
    except LookupError:
        return None
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        return None
    at = steps_to(document, manifest.files)
    return {name: (*at, index) for index, name in enumerate(names)}


def steps_to(document: Document, pointer: str) -> Steps:
    parts = from_pointer(pointer)
    containers = [descend(document.data, parts[:depth]) for depth in range(len(parts))]
    return tuple(int(part) if isinstance(outer, list) else part for part, outer in zip(parts, containers, strict=True))


def _is_json(name: str) -> bool:
    return name.lower().endswith(".json")


def _closest_among(known: Iterable[str]) -> Callable[[str], str | None]:
    from validator.model.similar import Names

    names = Names(known)
    return lambda name: next(iter(names.closest(name)), None)


class _Reading:
    def __init__(self, contract: Contract, data: Folder, overrides: Folder | None) -> None:
        self.contract = contract
        self.data = data
        self.overrides = overrides
        self.unclaimed = _Unclaimed(data.names(self._is_data, self._needs_alias))
        self.unclaimed_overrides = _Unclaimed(overrides.names(self._is_data) if overrides else [])
        self.documents: dict[str, Document] = {}
        self.overridden: set[str] = set()
        self.issues: list[FileIssue] = []
        self.misnamed: dict[str, str] = {}

    def _is_data(self, name: str) -> bool:
        return _is_json(name) or name in self.contract.required

    def _needs_alias(self, alias: str, real: str) -> bool:
        return self.contract.owner_of(alias) not in (None, self.contract.owner_of(real))

    def _require_a_match(self, names: Iterable[str]) -> None:
        if not self.contract.required and not any(map(self.contract.owner_of, names)):
            globs = listed([code(owner.pattern) for owner in self.contract.globs], "or")
            problem = f"no file in {self.data.path('') or '.'} matches {globs}, so nothing would be checked"
            raise ContractError(self.contract.folder, problem)

    def _looks_like_data(self, name: str) -> bool:
        return _is_json(name) or any(matches(owner.pattern.lower(), name.lower()) for owner in self.contract.globs)

    def by_patterns(self) -> None:
        matched = [name for name in self.unclaimed.names if self.contract.owner_of(name)]
        self._require_a_match(matched)
        # A glob must not take a required file that is only misnamed.
        wanted = dict.fromkeys(self.contract.required)
        misnamed = {name.lower() for name in wanted if name not in self.unclaimed.names}
        wanted |= dict.fromkeys(name for name in matched if name.lower() not in misnamed)
        self._take_all(wanted)
        for name in filter(self._looks_like_data, self.unclaimed.names):
            self._no_schema(name, self.data.path(name))
        self._spare_overrides(wanted)

    def by_manifest(self, manifest: Manifest) -> None:
        if not self._claim(manifest.file, None):
            return
        document = self.documents[manifest.file] = self.data.document(manifest.file, self.contract.dialect)
        schema = self.contract.schema_of(manifest.file)
        wanted = None if document.faults else listed_files(manifest, document)
        if wanted is None or (schema and not schema.accepts(document.data)):
            return
        wanted.pop(manifest.file, None)
        self._require_a_match(wanted)
        unlisted = [name for name in self.contract.required if name not in wanted and name != manifest.file]
        for name in unlisted:
            self._not_listed(name, wanted, manifest)
        self._take_all(wanted)
        for name in wanted:
            if name in self.documents and not self.contract.owner_of(name):
                self._no_schema(name, self.documents[name].path)
        for name in filter(_is_json, self.unclaimed.names):
            message = f"{code(name)} is not in the manifest, so the game does not load it"
            help = f"list it in {manifest.file}, or delete it"
            help = f"if it is the missing {code(self.misnamed[name])}, rename it" if name in self.misnamed else help
            self._note("unlisted-file", Severity.WARNING, name, self.data.path(name), message, help)
        self._spare_overrides(wanted)

    def _not_listed(self, name: str, wanted: dict[str, Steps], manifest: Manifest) -> None:
        """A misspelt entry is one mistake, not a required file that is unlisted and a listed one that is missing."""
        strays = [
            other for other in wanted if other not in self.contract.required and other not in self.unclaimed.names
        ]
        recased = [other for other in wanted if other.lower() == name.lower()]
        misspelt = next(iter(recased), None) or _closest_among(strays)(name)
        self.unclaimed_overrides.claim(name)
        on_disk = self.unclaimed.claim(name)
        path = self.data.path(name)
        if misspelt is None:
            message = f"{code(name)} is required, but the manifest does not list it"
            at = steps_to(self.documents[manifest.file], manifest.files)
            self._note("required-file", Severity.ERROR, name, path, message, f'add "{name}" to this list', at)
        elif on_disk == misspelt:
            del wanted[misspelt]
            self._wrong_case(name, on_disk, self.data)
        else:
            message = f"{code(misspelt)} is listed, but there is no such file"
            help = f"did you mean {code(name)}? It is required, and not listed"
            self._note("missing-file", Severity.ERROR, name, path, message, help, wanted.pop(misspelt))

    def _take_all(self, wanted: dict[str, Steps] | dict[str, None]) -> None:
        # Exact names go first, so that none of them is taken for another's misspelling.
        for name in sorted(wanted, key=lambda name: name not in self.unclaimed.names):
            override = self.unclaimed_overrides.claim(name, keep=wanted)
            if not self._claim(name, wanted[name]):
                continue
            if not self.overrides or override is None:
                self.documents[name] = self.data.document(name, self.contract.dialect)
            elif override == name:
                self.documents[name] = self.overrides.document(name, self.contract.dialect)
                self.overridden.add(name)
            else:
                self._wrong_case(name, override, self.overrides)

    def _claim(self, name: str, entry: Steps | None) -> bool:
        found = self.unclaimed.claim(name)
        if found is None:
            message = f"{code(name)} is {'required' if entry is None else 'listed'}, but there is no such file"
            near = self._closest_spare(name)
            self.misnamed |= {near: name} if near else {}
            help = f"rename {code(near)}, if that is the one" if near else "restore it, or check the data folder's path"
            self._note("missing-file", Severity.ERROR, name, self.data.path(name), message, help, entry)
        elif found != name:
            self._wrong_case(name, found, self.data)
        return found == name

    @cached_property
    def _closest_spare(self) -> Callable[[str], str | None]:
        return _closest_among(name for name in self.unclaimed.names if name not in self.contract.required)

    def _wrong_case(self, name: str, found: str, folder: Folder) -> None:
        message = f"the file is named {code(found)}, which is not {code(name)} on every platform"
        help = f"rename it to {code(name)}" + ("" if folder is self.data else ", or remove this override")
        self._note("wrong-case", Severity.ERROR, name, folder.path(found), message, help)

    def _no_schema(self, name: str, path: str) -> None:
        message = f"{code(name)} has no schema, so its content is not checked"
        help = "add it, with a schema, to a stage in contract.toml"
        self._note("unchecked-file", Severity.WARNING, name, path, message, help)

    def _spare_overrides(self, wanted: Iterable[str]) -> None:
        if not self.overrides or not self.unclaimed_overrides.names:
            return
        closest = _closest_among(wanted)
        for name in self.unclaimed_overrides.names:
            message = f"the override {code(name)} replaces no data file, so it has no effect"
            if self.contract.manifest and name.lower() == self.contract.manifest.file.lower():
                help = "the manifest cannot be overridden; remove this file"
            elif near := closest(name) or closest(name.rpartition("/")[2].removesuffix(".txt")):
                help = f"did you mean {code(near)}?"
            else:
                help = "give it the name of the file that it should replace, or remove it"
            self._note("unused-override", Severity.WARNING, name, self.overrides.path(name), message, help)

    def _note(
        self, rule: str, severity: Severity, name: str, path: str, message: str, help: str, at: Steps | None = None
    ) -> None:
        self.issues.append(FileIssue(rule, severity, name, path, message, help, at))


class _Unclaimed:
    """The files in a folder that nothing has asked for yet."""

    def __init__(self, names: list[str]) -> None:
        self.names = dict.fromkeys(names)
        self._spellings: dict[str, list[str]] = {}
        for name in names:
            self._spellings.setdefault(name.lower(), []).append(name)

    def claim(self, name: str, keep: Iterable[str] = ()) -> str | None:
        """The file's name as the folder spells it. One of `keep` is never taken in place of another name."""
        others = (other for other in self._spellings.get(name.lower(), ()) if other in self.names and other not in keep)
        found = name if name in self.names else next(others, None)
        if found is not None:
            del self.names[found]
        return found
