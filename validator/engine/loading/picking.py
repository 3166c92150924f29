"""Decides which files of a layer's folder are the data, and notes each one that is absent, misnamed or not wanted."""

import posixpath
import re
from collections.abc import Callable, Collection, Container
from functools import cached_property

from validator.engine.contract.contract import Contract, Manifest, listed_files
from validator.engine.files.folder import Folder, ModFolder
from validator.engine.files.globs import GlobSet, is_glob, without_way_out
from validator.engine.formats.names import is_json_name
from validator.engine.formats.source import SourceFile
from validator.engine.loading.sources import FileIssue, LayerFiles
from validator.engine.model.errors import broken_contract
from validator.engine.model.findings import Severity
from validator.engine.model.layers import OVERRIDES, SHIPPED, Layer, LayerKind
from validator.engine.model.similar import Names
from validator.engine.model.values import Json, Steps, descend, from_pointer, steps_to
from validator.engine.model.wording import code, listed

_WORD = r"[^\W\d_]+"


class _Unclaimed:
    """The files of a folder that no name or glob has taken yet."""

    def __init__(self, names: list[str]) -> None:
        self.names = dict.fromkeys(names)
        self._spellings: dict[str, list[str]] = {}
        for name in names:
            self._spellings.setdefault(name.lower(), []).append(name)

    def claim(self, name: str, keep: Container[str] = ()) -> str | None:
        """The file's name as the folder spells it. One of `keep` is never taken in place of another name."""
        others = (other for other in self._spellings.get(name.lower(), ()) if other in self.names and other not in keep)
        found = name if name in self.names else next(others, None)
        if found is not None:
            del self.names[found]
        return found


def _wrong_case(name: str, found: str, path: str, layer: Layer) -> FileIssue:
    message = f"the file is named {code(found)}, which is not {code(name)} on every platform"
    help = f"rename it to {code(name)}" + (", or remove this override" if layer.is_override else "")
    return FileIssue("wrong-case", Severity.ERROR, name, path, message, help, layer)


def pick_shipped(contract: Contract, folder: Folder, parse: Callable[[str], SourceFile], has_mods: bool) -> "Picking":
    needs_a_match = not has_mods and any(contract.files)
    picking = Picking(contract, folder, parse, needs_a_match, read_beside=contract.outside_files)
    if contract.manifest:
        picking.by_manifest(contract.manifest)
    else:
        picking.by_patterns(contract.files.required)
    return picking


def _could_be_data(contract: Contract, name: str) -> bool:
    """Whether something of this name is meant as a file, even if it is a folder."""
    return is_json_name(name) or name in contract.files.required


class Picking:
    def __init__(
        self,
        contract: Contract,
        folder: Folder,
        parse: Callable[[str], SourceFile],
        needs_a_match: bool,
        read_beside: list[str],
    ) -> None:
        self.contract = contract
        self._needs_a_match = needs_a_match
        self._read_beside = GlobSet(read_beside)
        self.kinds = contract.files
        self.folder = folder
        self.parse = parse
        self._read_by_alias: set[str] = set()
        names = folder.names(lambda name: _could_be_data(contract, name), self._needs_alias)
        ignored = GlobSet(contract.not_data)
        self.unclaimed = _Unclaimed([name for name in names if ignored.first_match(name) is None])
        self.files: dict[str, SourceFile] = {}
        about = contract.mods.about.file if contract.mods and contract.mods.about else None
        if about and about in names:
            self.files[about] = parse(about)
        self.wanted: Collection[str] | None = None  # absent ones too; none if a broken manifest leaves that unknown
        self.issues: list[FileIssue] = []
        self._misnamed: dict[str, str] = {}  # a spare file, with the missing one that it probably is

    def by_patterns(self, required: Collection[str]) -> None:
        matched = list(filter(self.kinds.of, self.unclaimed.names))
        self._note_dead_ends()
        if not self.issues:
            self._require_a_match(matched)
        # A glob must not take a required file that is only misnamed.
        misnamed = {name.lower() for name in required if name not in self.unclaimed.names}
        wanted = dict.fromkeys([*required, *(name for name in matched if name.lower() not in misnamed)])
        self._take_all(wanted)
        for name in filter(self._looks_like_data, self.unclaimed.names):
            self._no_schema(name)
        for name in matched:
            if self._has_only_its_syntax_checked(name):
                self._note_misspelling(name)

    def by_manifest(self, manifest: Manifest) -> None:
        self._take(manifest.file, None)
        source, kind = self.files.get(manifest.file), self.kinds.of(manifest.file)
        if source is None or source.faults or (kind and not kind.schema.accepts(source.data)):
            return
        if (wanted := listed_files(manifest, source.data)) is None:
            return
        wanted.pop(manifest.file, None)
        texts = GlobSet(self.contract.text_files)
        for name in [name for name in wanted if texts.first_match(name) is not None and not self.kinds.of(name)]:
            if name in self.unclaimed.names:
                del wanted[name]  # its own stage reads it, in its own format
        self._require_a_match(wanted)
        for name in [name for name in self.kinds.required if name not in wanted and name != manifest.file]:
            self._not_listed(name, wanted, steps_to(source.data, manifest.files))
        self._take_all(wanted)
        for name in wanted:
            if name in self.files and not self.kinds.of(name):
                self._no_schema(name)
        for name in filter(self._looks_like_data, self.unclaimed.names):
            self._unlisted(name, manifest)

    def _has_only_its_syntax_checked(self, name: str) -> bool:
        kind = self.kinds.of(name)
        return kind is None or kind.is_only_for_syntax

    def _note_misspelling(self, name: str) -> None:
        """`itmes.json` would pass for a new kind of file, where `items.json` has a schema and is not there."""
        for word in re.finditer(_WORD, name):
            for right in self._words_of_patterns.misspelt_as(word[0]):
                meant = name[: word.start()] + right + name[word.end() :]
                if meant not in self.files and not self._has_only_its_syntax_checked(meant):
                    message = f"{code(name)} has no schema of its own, but is very like {code(meant)}, which would"
                    self._warn("likely-typo", name, message, f"rename it, if it is meant to be {code(meant)}")
                    return

    @cached_property
    def _words_of_patterns(self) -> Names:
        return Names({word for kind in self.kinds for word in re.findall(_WORD, kind.pattern)})

    def _note_dead_ends(self) -> None:
        """A link to a folder that is not there would leave a glob with fewer files to match, and no one the wiser."""
        for name in ["", *(name for name in self.unclaimed.names if not self.kinds.of(name))]:
            inside = f"{name}/" if name else ""
            if (cause := self.folder.dead_end(name)) and self.kinds.covering(inside):
                self.unclaimed.claim(name)
                message = f"{code(name or '.')} may be a folder of data, but cannot be read: {cause}"
                self._error("unreadable-file", inside, message, "restore what it leads to, or remove it")

    def _needs_alias(self, alias: str, real: str) -> bool:
        is_needed = self.kinds.of(alias) not in (None, self.kinds.of(real))
        if is_needed:
            self._read_by_alias.add(real)
        return is_needed

    def _require_a_match(self, names: Collection[str]) -> None:
        if self._needs_a_match and not self.kinds.required and not any(map(self.kinds.of, names)):
            patterns = listed([code(kind.pattern) for kind in self.kinds.globs], "or")
            problem = f"no file in {self.folder.path('') or '.'} matches {patterns}, so nothing would be checked"
            raise broken_contract(self.contract.folder, problem)

    def _looks_like_data(self, name: str) -> bool:
        """It has the suffix of a file that the contract reads, or would match a glob in other letter case."""
        if name in self._read_by_alias or name in self.files or self._read_beside.first_match(name) is not None:
            return False
        lower = name.lower()
        return lower.endswith(self._suffixes) or self._globs_in_any_case.first_match(lower) is not None

    @cached_property
    def _suffixes(self) -> tuple[str, ...]:
        suffixes = {posixpath.splitext(f"x{kind.pattern}")[1].lower() for kind in self.kinds}
        return (".json", *(suffix for suffix in suffixes if suffix and not is_glob(suffix)))

    @cached_property
    def _globs_in_any_case(self) -> GlobSet:
        return GlobSet([kind.pattern.lower() for kind in self.kinds.globs])

    @cached_property
    def _spare_files(self) -> Names:
        return Names(name for name in self.unclaimed.names if name not in self.kinds.required)

    def _take_all(self, wanted: dict[str, Steps] | dict[str, None]) -> None:
        self.wanted = wanted
        # Exact names go first, so that none of them is taken for another's misspelling.
        for name in sorted(wanted, key=lambda name: name not in self.unclaimed.names):
            self._take(name, wanted[name])

    def _take(self, name: str, in_manifest: Steps | None) -> None:
        found = self.unclaimed.claim(name)
        if found == name:
            self.files[name] = self.parse(name)
        elif found is not None:
            self.issues.append(_wrong_case(name, found, self.folder.path(found), SHIPPED))
        else:
            message = f"{code(name)} is {'required' if in_manifest is None else 'listed'}, but there is no such file"
            help = "restore it, or check the data folder's path"
            if near := self._spare_files.closest(name):
                self._misnamed[near[0]] = name
                help = f"rename {code(near[0])}, if that is the one"
            self._error("missing-file", name, message, help, in_manifest)

    def _not_listed(self, name: str, wanted: dict[str, Steps], the_list: Steps) -> None:
        """A misspelt entry is one mistake, not a required file that is unlisted and a listed one that is missing."""
        unmatched = [
            other for other in wanted if other not in self.kinds.required and other not in self.unclaimed.names
        ]
        recased = [other for other in wanted if other.lower() == name.lower()]
        misspelt = next(iter(recased or Names(unmatched).closest(name)), None)
        on_disk = self.unclaimed.claim(name)
        if misspelt is None:
            message = f"{code(name)} is required, but the manifest does not list it"
            self._error("required-file", name, message, f'add "{name}" to this list', the_list)
        elif on_disk == misspelt:
            del wanted[misspelt]
            self.issues.append(_wrong_case(name, on_disk, self.folder.path(on_disk), SHIPPED))
        else:
            message = f"{code(misspelt)} is listed, but there is no such file"
            help = f"did you mean {code(name)}? It is required, and not listed"
            self._error("missing-file", name, message, help, wanted.pop(misspelt))

    def _unlisted(self, name: str, manifest: Manifest) -> None:
        help = f"list it in {manifest.file}, or delete it"
        if name in self._misnamed:
            help = f"if it is the missing {code(self._misnamed[name])}, rename it"
        self._warn("unlisted-file", name, f"{code(name)} is not in the manifest, so the game does not load it", help)

    def _no_schema(self, name: str) -> None:
        message = f"{code(name)} has no schema, so its content is not checked"
        self._warn("unchecked-file", name, message, "add it, with a schema, to a stage in contract.toml")

    def _error(self, rule: str, name: str, message: str, help: str, in_manifest: Steps | None = None) -> None:
        path = self.folder.path(name)
        self.issues.append(FileIssue(rule, Severity.ERROR, name, path, message, help, in_manifest=in_manifest))

    def _warn(self, rule: str, name: str, message: str, help: str) -> None:
        self.issues.append(FileIssue(rule, Severity.WARNING, name, self.folder.path(name), message, help))


def pick_overrides(contract: Contract, folder: Folder, shipped: Picking) -> tuple[list[str], list[FileIssue]]:
    unclaimed = _Unclaimed(folder.names(lambda name: _could_be_data(contract, name)))
    manifest = contract.manifest.file if contract.manifest else None
    wanted = dict.fromkeys(name for name in (*(shipped.wanted or ()), *contract.files.required) if name != manifest)
    names, issues = [], []
    for name in wanted:
        found = unclaimed.claim(name, keep=wanted)
        if found is None or name not in shipped.files:
            continue  # a shipped file that is missing has its own finding
        if found == name:
            names.append(name)
        else:
            issues.append(_wrong_case(name, found, folder.path(found), OVERRIDES))
    if unclaimed.names:
        known = Names(wanted)
        issues += [_unused(name, folder.path(name), known, manifest) for name in unclaimed.names]
    return names, issues


def _unused(name: str, path: str, known: Names, manifest: str | None) -> FileIssue:
    if manifest and name.lower() == manifest.lower():
        help = "the manifest cannot be overridden; remove this file"
    elif near := known.closest(name) or known.closest(name.rpartition("/")[2].removesuffix(".txt")):
        help = f"did you mean {code(near[0])}?"
    else:
        help = "give it the name of the file that it should replace, or remove it"
    message = f"the override {code(name)} replaces no data file, so it has no effect"
    return FileIssue("unused-override", Severity.WARNING, name, path, message, help, OVERRIDES)


def read_mod(
    contract: Contract, mod: ModFolder, position: int, parse: Callable[[str], SourceFile]
) -> tuple[LayerFiles, list[FileIssue]]:
    """By the stages' patterns, of which none is required."""
    read_beside = [*contract.outside_files, *map(without_way_out, contract.text_files)]
    picked = Picking(contract, mod.folder, parse, needs_a_match=False, read_beside=read_beside)
    if contract.manifest:
        picked.unclaimed.claim(contract.manifest.file)  # it lists the shipped files, and only those
    present = {name.lower() for name in picked.unclaimed.names}
    picked.by_patterns([name for name in contract.files.required if name.lower() in present])
    layer = Layer(kind=LayerKind.MOD, position=position, name=id_in(contract, picked.files) or mod.name)
    return LayerFiles(layer, picked.files), [issue._replace(layer=layer) for issue in picked.issues]


def id_in(contract: Contract, files: dict[str, SourceFile]) -> str | None:
    """What a layer calls itself."""
    about = contract.mods.about if contract.mods else None
    id = value_in(files.get(about.file), about.id) if about else None
    return str(id) if type(id) in (str, int) else None


def value_in(source: SourceFile | None, pointer: str | None) -> Json:
    try:
        return descend(source.data, from_pointer(pointer)) if source and pointer else None
    except LookupError:
        return None
