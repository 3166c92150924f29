"""A project: a contract, and the way from its files to a report. Boot and every command assemble a run here."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import redirect_stdout
from functools import cached_property, partial
from typing import TYPE_CHECKING

from validator.engine.check.progress import no_excuses
from validator.engine.check.run import Excuses, Validation, validate
from validator.engine.contract.contract import Contract
from validator.engine.contract.facts import checked_facts, parse_facts
from validator.engine.contract.load import load_contract
from validator.engine.files.disk import DISK
from validator.engine.files.folder import DiskFolder, Folder, ModFolder, name_within
from validator.engine.loading.compose import compose
from validator.engine.loading.reader import Folders, parse_afresh, read, read_files
from validator.engine.loading.sources import Sources
from validator.engine.model.errors import ToolError
from validator.engine.model.values import Json
from validator.project.setup import JOURNAL_FOLDER, Setup, journal_path

if TYPE_CHECKING:  # 0.6 ms, which boot should not pay
    from validator.project.overlay import Content, Overlay
    from validator.project.snapshot import Snapshot

__all__ = ["Project", "contract_of", "mod_name", "no_excuses", "wait_for_writes"]

_MOST_READINGS = 20


def contract_of(setup: Setup, with_python: bool) -> Contract:
    """Boot alone loads its contract without these two checks of its rules, which take 8 ms and never concern data."""
    wait_for_writes(setup.all_folders)
    with redirect_stdout(sys.stderr):  # what a contract's Python prints must not spoil our output
        contract = load_contract(setup.contract_folder, with_python, _reserved_names)
    if not contract.rules:
        return contract
    from validator.engine.contract.mentions import with_optional_keys  # noqa: PLC0415

    return with_optional_keys(contract)


def _reserved_names() -> set[str]:
    from validator.report.manual.pages import engine_rule_names  # noqa: PLC0415  a contract with no rules never pays

    return engine_rule_names()


def wait_for_writes(folders: Iterable[str]) -> None:
    """Waits for a command that is writing in one of them, and raises if one was killed while it did."""
    for folder in folders:
        if os.path.lexists(journal_path(folder)):
            from validator.project.journal import wait_for_writer  # noqa: PLC0415  boot must not pay for it

            wait_for_writer(folder)


def _read_between_writes(folders: Sequence[str], read_once: Callable[[], Sources]) -> Sources:
    """Never some files from before a write and some from after it. A reader takes no lock, as it may not write."""
    earlier = None
    for _ in range(_MOST_READINGS):
        times = _times_of(folders)
        if _has_journal(folders):
            wait_for_writes(folders)
            continue
        sources = read_once()
        if times == _times_of(folders) and not _has_journal(folders):
            return sources
        # Any program may have changed the folder, and not the data. Then a second reading gives the same.
        contents = [
            (source.path, source.sha256) for source in (*sources.files, *sources.text_files, *sources.code_files)
        ]
        if contents == earlier:
            return sources
        earlier = contents
    raise ToolError("the data changed each time that it was read; try again when nothing is writing it")


def _has_journal(folders: Iterable[str]) -> bool:
    return any(os.path.lexists(journal_path(folder)) for folder in folders)


def _times_of(folders: Iterable[str]) -> list[int | None]:
    """A write that began and ended meanwhile has changed the time of its folder, or of its journal's."""
    return [_time_of(path) for folder in folders for path in (folder, os.path.join(folder, JOURNAL_FOLDER))]


def _time_of(path: str) -> int | None:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return None


def mod_name(path: str) -> str:
    """The folder's name. One that is only the mod's data folder is named after the folder that it is in."""
    outer, name = os.path.split(os.path.abspath(path))
    return f"{os.path.basename(outer)}/{name}" if name.lower() in ("data", "content", "json", "config") else name


class Project:
    def __init__(
        self, setup: Setup, contract: Contract, excuses: Excuses | None = None, overlay: "Overlay | None" = None
    ) -> None:
        """Without `excuses`, the snapshot says which errors are known. Without `overlay`, no parsed file is kept."""
        self.setup = setup
        self.contract = contract
        self._excuses = excuses
        self._overlay = overlay
        self.is_booting = False  # then only the load order that was given matters

    def with_files(self, files: Mapping[str, "Content"], excuses: Excuses | None = None) -> "Project":
        """The project as it would be if the files at these paths held this. From now on, no file is parsed twice."""
        from validator.project.overlay import Overlay, ParseCache  # noqa: PLC0415  boot reads only the disk

        own = self._overlay = self._overlay or Overlay(ParseCache())
        overlay = own._replace(files={**own.files, **files}, may_add_overrides=True)
        return Project(self.setup, self.contract, excuses or self._excuses, overlay)

    def may_change(self, path: str) -> bool:
        """With `--mods-only`, the data and every mod but the last are other people's."""
        if not self.setup.is_mods_only:
            return True
        folders = map(os.path.realpath, self.setup.data_folders)
        around = [folder for folder in folders if name_within(folder, os.path.realpath(path))]
        return max(around, key=len, default=None) == os.path.realpath(self.mod_folders[-1])

    @cached_property
    def snapshot(self) -> "Snapshot":
        from validator.project.snapshot import Snapshot  # noqa: PLC0415  boot reads none

        return Snapshot(self.setup.snapshot_file, self._overlay or DISK)

    @cached_property
    def excuses(self) -> Excuses | None:
        if self._excuses or self.contract.halts_boot or self.contract.is_plain:
            return self._excuses
        return self.snapshot.known_errors()

    @cached_property
    def facts(self) -> dict[str, Json]:
        """Those that the user named win over the Unity project's, and those over `gamedata.toml`."""
        declared = self.contract.facts
        defaults = self.setup.settings.facts or {}
        if self.setup.choices.contract is not None:  # the defaults may be meant for another contract
            defaults = {name: value for name, value in defaults.items() if name in declared}
        named = parse_facts(self.contract, self.setup.choices.facts)
        if self.setup.unity_project:
            from validator.project.unity.facts import unity_facts  # noqa: PLC0415  PyYAML takes 15 ms

            memory = self._overlay.cache.unity_assets if self._overlay else None
            defaults = defaults | unity_facts(self.setup.unity_project, declared.keys() - named, memory)
        return checked_facts(self.contract, defaults) | named

    @property
    def absent_fact(self) -> str | None:
        """The first that the contract requires and nobody gave. Without it, some rules cannot run."""
        required = (name for name, fact in self.contract.facts.items() if not fact.is_optional)
        return next((name for name in required if name not in self.facts), None)

    def folders(self, data: Folder | None = None) -> Folders:
        """`data` stands in for the data folder."""
        overrides = self.setup.choices.overrides
        mods = self.mod_folders
        return Folders(
            data=data or self._folder(self.setup.data_folder, "data", apart=mods),
            overrides=None if overrides is None else self._folder(overrides, "overrides"),
            mods=tuple(ModFolder(mod_name(path), self._folder(path, "mod", is_confined=True)) for path in mods),
        )

    @cached_property
    def mod_folders(self) -> tuple[str, ...]:
        folders = self.setup.mod_folders
        if self.setup.is_mods_only and not folders:
            raise ToolError("with no mod, `--mods-only` would check nothing; name one with --mod")
        if folders and self.contract.mods is None:
            raise ToolError(f"{self.contract.name} has no mods: its contract has no `[mods]` to say how they are laid")
        seen = {os.path.realpath(self.setup.named_data_folder or os.devnull): "as the data folder"} if folders else {}
        for path in folders:
            if (real := os.path.realpath(path)) in seen:
                raise ToolError(f"the mod {path} is given twice: it was given already {seen[real]}")
            seen[real] = f"as {path}"
        return folders

    def read(self, *, needs_outside: bool = True) -> Sources:
        """A shipped game may lack what lies outside its data, such as art and source code, and must still boot."""
        sources = _read_between_writes(self.setup.all_folders, self._read_once)
        for root, files in sources.assets.items():
            if files is None and needs_outside:
                folder = self.folders().data.path(root)
                raise ToolError(f"the `x-path` root {folder} does not exist, so paths into it cannot be checked")
        for name, found in sources.outside.items():
            lack = sources.texts[name].absence if name in sources.texts else found.lack  # a broken text is a finding
            if lack and needs_outside:
                raise ToolError(lack)
        for uses in sources.code.values():
            if uses.lack and needs_outside and not self.setup.is_mods_only:  # a modder has no source code
                raise ToolError(uses.lack)
        return sources

    def _read_once(self) -> Sources:
        parser = self._overlay.parser() if self._overlay else parse_afresh
        if self.setup.choices.files:
            return read_files(list(self.setup.choices.files), self.contract.format, parser)
        return read(self.contract, self.folders(), parser, with_code=not self.is_booting)

    def validate(
        self, sources: Sources | None = None, with_hashes: bool = True, looks_ahead: bool = True
    ) -> Validation:
        """With no sources, it reads the files as they are now."""
        facts = self.facts
        return self._validate(self.contract, sources or self.read(), facts, with_hashes, looks_ahead)

    def validate_without_rules(self, sources: Sources | None = None) -> Validation:
        """For what needs only the index, and must work even while a rule is broken."""
        return self._validate(self.contract._replace(rules=()), sources or self.read(), {}, False, looks_ahead=True)

    def _validate(
        self, contract: Contract, sources: Sources, facts: dict[str, Json], with_hashes: bool, looks_ahead: bool
    ) -> Validation:
        with redirect_stdout(sys.stderr):  # what a contract's Python prints must not spoil our output
            run = partial(validate, contract, facts=facts, with_hashes=with_hashes, looks_ahead=looks_ahead)
            dataset = compose(contract, sources)
            if not sources.mods or self.is_booting:
                return run(dataset, excuses=self.excuses)

            from validator.project.modding import validate_with_mods  # noqa: PLC0415  boot never pays for it

            return validate_with_mods(run, contract, dataset, self.setup, self.excuses or no_excuses)

    def _folder(self, path: str, role: str, is_confined: bool = False, apart: Iterable[str] = ()) -> Folder:
        if self._overlay:
            return self._overlay.folder(path, role, is_confined, apart)
        return DiskFolder(path, role, is_confined, apart)
