"""Finds the two versions of the data that the user named: folders, git revisions or the working data."""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from validator.engine.check.run import Excuses
from validator.engine.contract.contract import CONTRACT_FILE, Contract
from validator.engine.contract.load import load_contract
from validator.engine.files.disk import DISK, FileTree, with_slashes
from validator.engine.files.folder import DiskFolder, Folder, ModFolder, never
from validator.engine.formats.format import Fault
from validator.engine.loading.reader import Folders
from validator.engine.model.errors import ToolError
from validator.engine.model.toml import parse_toml
from validator.engine.model.wording import code
from validator.features.ci.diff.old_python import PythonFiles, python_files, with_todays_python
from validator.project.git.folder import GitFolder
from validator.project.git.repository import Repository
from validator.project.git.revision import Revision
from validator.project.project import Project, mod_name, no_excuses
from validator.project.setup import SETTINGS_FILE, find_upwards
from validator.project.snapshot import ERRORS, FORM, Accepted, KnownErrors
from validator.project.stored import load_stored

_MOST_PROBES = 20  # of today's files, whose old paths may show where the data folder was
OldPaths = dict[str, list[str]]  # by the key in gamedata.toml


class Version(NamedTuple):
    name: str
    folders: Folders
    argument: str | None = None  # what the user called it
    own_contract: Contract | None = None  # of a revision that had one, with as much of today's Python as is the same
    contract_problem: str | None = None  # why that could not be loaded
    has_todays_settings: bool = True  # its contract.toml and its schemas say what today's do
    changed_rules: tuple[str, ...] = ()  # those that it had, and that today's Python cannot stand in for
    known_errors: Excuses = no_excuses  # by a revision's own snapshot
    revision: Revision | None = None
    accepted_file: str | None = None  # where the revision's own settings put it
    remark: str | None = None  # something that the user should know about this choice


def working_version(project: Project) -> Version:
    folders = project.folders()
    return Version("the overridden data" if folders.overrides else "the working data", folders)


def shipped_version(project: Project, with_mods: bool = False) -> Version:
    folders = project.folders()._replace(overrides=None)
    if with_mods and folders.mods:
        return Version("the data without overrides", folders)
    return Version("the shipped data", folders._replace(mods=()))


def named_versions(old: str, new: str | None, project: Project) -> tuple[Version, Version]:
    """`A...B` and `A..B` mean what they do in `git diff`."""
    if new is None and ".." in old and not os.path.exists(old) and not old.startswith(("../", "..\\")):
        left, dots, right = old.partition("..." if "..." in old else "..")
        after = revision_version(right or "HEAD", project)
        if dots == "..":
            return revision_version(left or "HEAD", project, is_old=True), after
        return base_version(left or "HEAD", project, heads=[right or "HEAD"]), after
    after = working_version(project) if new is None else named_version(new, project, is_old=False)
    return named_version(old, project, is_old=True), after


def base_version(name: str, project: Project, heads: list[str] | None = None) -> Version:
    """Where the work here left that revision, so that what others added there since is no removal of ours."""
    repository = _repository_of(project, name)
    tip = repository.require_commit(name)
    # In the middle of a merge, the work tree already holds the other branch's changes.
    ours = list(filter(None, map(repository.commit_of, heads or ["HEAD", "MERGE_HEAD"])))
    base = repository.merge_base(tip, *ours) if ours else None
    if base is None:
        remark = (
            f"This clone holds no common ancestor of {name} and {(heads or ['HEAD'])[0]}, as a shallow one may not, so "
            f"there is no merge base and the comparison is with {name} itself: what was added there counts as removed."
        )
        return version_at(Revision(repository, name, tip), project, is_old=True)._replace(remark=remark)
    if base == tip:
        return version_at(Revision(repository, name, base), project, is_old=True)
    revision = Revision(repository, f"{name}...", base)
    version = version_at(revision, project, is_old=True)
    return version._replace(name=f"the merge base with {name} ({revision.short_commit})", argument=name)


def named_version(name: str, project: Project, is_old: bool) -> Version:
    if not os.path.isdir(name):
        return revision_version(name, project, is_old)
    if is_revision(name, project):
        remedy = f"write ./{name} for the folder, or {name}~0 for the revision"
        raise ToolError(f"{code(name)} is both a folder and a git revision; {remedy}")
    folder = DiskFolder(name)
    if is_old and not has_data(folder, project.contract) and any(Path(name).rglob("*.json")):
        raise ToolError(f"{name} holds none of the contract's files; name the data folder itself")
    return Version(name, _folders(folder, project, is_old), argument=name)


def has_data(folder: Folder, contract: Contract) -> bool:
    if not any(contract.files):
        return True  # it has only texts, which may be anywhere
    has_a_file = any(contract.files.of(name) or folder.dead_end(name) for name in folder.names(never))
    return has_a_file or bool(folder.dead_end(""))


def _folders(data: Folder, project: Project, is_old: bool) -> Folders:
    folders = project.folders(data)
    return folders._replace(overrides=None) if is_old else folders


def is_revision(name: str, project: Project) -> bool:
    start = project.setup.named_data_folder or "."
    try:
        return bool(find_upwards(start, ".git") and Repository(start).commit_of(name))
    except ToolError:  # two folders can be compared with no git at all
        return False


def revision_version(name: str, project: Project, is_old: bool = False, start: str = ".") -> Version:
    """`start` is the folder in which the user stands, which decides whose revision it is."""
    repository = _repository_of(project, name, start)
    return version_at(Revision(repository, name, repository.require_commit(name)), project, is_old)


def _repository_of(project: Project, revision: str, start: str = ".") -> Repository:
    """The data's repository; or, if that is a submodule of the one that holds `start`, that one."""
    data = project.setup.named_data_folder
    if data is None:
        remedy = "to read it as a git revision, name the data folder with --data"
        raise ToolError(f"{code(revision)} is not a folder; {remedy}")
    in_git = (folder for folder in (data, *project.mod_folders) if find_upwards(folder, ".git"))
    own = Repository(next(in_git, data))  # a modder's repository does not hold the game
    here = find_upwards(start, ".git")
    outer = own.superproject
    while outer and here and outer.root != os.path.realpath(here):
        outer = outer.superproject
    return outer if outer and here else own


def version_at(revision: Revision, project: Project, is_old: bool) -> Version:
    then = _settings_at(revision, project)
    mods = project.setup.choices.mods or then.get("mods") or (() if then else project.mod_folders)
    folders = _folders(_data_at(revision, project, then, apart=mods), project, is_old)
    folders = folders._replace(mods=tuple(filter(None, (_mod_at(revision, path) for path in mods))))
    version = Version(
        revision.name,
        folders,
        argument=revision.name,
        known_errors=_known_errors_at(revision, project, then),
        revision=revision,
        accepted_file=_path_in(then, "accepted"),
    )
    if (contract_folder := _contract_at(revision, project, then)) is None:
        return version
    try:
        own, today = load_contract(contract_folder, history=revision), project.contract
    except ToolError as error:
        return version._replace(contract_problem=error.lines[-1].strip())
    stand_in = with_todays_python(own, _python_of(own, revision), today, _python_of(today, DISK), revision)
    return version._replace(
        own_contract=stand_in.contract,
        has_todays_settings=_as_written(own, revision) == _as_written(today, DISK),
        changed_rules=tuple(stand_in.changed_rules),
    )


def _as_written(contract: Contract, tree: FileTree) -> object:
    """It names no setting, so that none can be forgotten."""
    return tree.read(os.path.join(contract.folder, CONTRACT_FILE)), list(contract.schemas.library.files.values())


def _python_of(contract: Contract, tree: FileTree) -> PythonFiles:
    raw = tree.read(os.path.join(contract.folder, CONTRACT_FILE))
    package = None if isinstance(raw, Fault) else parse_toml(raw).get("rules")
    return python_files(os.path.join(contract.folder, package), tree) if isinstance(package, str) else {}


def _known_errors_at(revision: Revision, project: Project, then: OldPaths) -> Excuses:
    for path in _places(project.setup.choices.snapshot, project.setup.snapshot_file, _path_in(then, "snapshot")):
        with contextlib.suppress(ToolError):  # if it is absent or broken, it excused nothing then
            entries = load_stored(path, FORM, revision).data.get(ERRORS, ())
            return KnownErrors([Accepted(**entry) for entry in entries]).excuses if entries else no_excuses
    return no_excuses


def _settings_at(revision: Revision, project: Project) -> OldPaths:
    """The paths that gamedata.toml gave then. That file itself may have moved since."""
    file = project.setup.settings.file
    if file and not revision.is_file(file):
        file = _only_one_gone(revision, SETTINGS_FILE)
    raw = revision.read(file) if file else b""
    try:
        settings = {} if isinstance(raw, Fault) else parse_toml(raw)
    except ValueError:
        return {}
    folder = os.path.dirname(file or "")
    lists = {key: value if isinstance(value, list) else [value] for key, value in settings.items()}
    return {
        key: [os.path.join(folder, path) for path in paths if isinstance(path, str)] for key, paths in lists.items()
    }


def _path_in(then: OldPaths, key: str) -> str | None:
    return next(iter(then.get(key, ())), None)


def _mod_at(revision: Revision, path: str) -> ModFolder | None:
    """One that git does not keep, such as someone else's, is taken as it is now. None for one that came later."""
    if revision.find(path) is not None:
        return ModFolder(mod_name(path), GitFolder(revision, path, is_confined=True))
    name = revision.name_of(path)
    if name is not None and Repository(revision.repository.root).run("check-ignore", "--quiet", name).returncode:
        return None
    return ModFolder(mod_name(path), DiskFolder(path, "mod", is_confined=True)) if os.path.isdir(path) else None


def _places(named: str | None, now: str | None, then: str | None) -> list[str]:
    """What the user named goes first, and otherwise what the revision itself said."""
    return [path for path in (named, then, now) if path is not None]


def _data_at(revision: Revision, project: Project, then: OldPaths, apart: Iterable[str]) -> Folder:
    if project.mod_folders and revision.name_of(project.setup.data_folder) is None:
        return project.folders().data  # the game that a modder builds on
    today = GitFolder(revision, project.setup.data_folder)
    for path in _places(project.setup.choices.data, project.setup.data_folder, _path_in(then, "data")):
        if revision.find(path) is not None:
            return GitFolder(revision, path, apart=apart)
    if os.path.isdir(project.setup.data_folder):  # it may have been moved, with no settings to say from where
        for name in list(filter(project.contract.files.of, project.folders().data.names(never)))[:_MOST_PROBES]:
            if moved := _only_one_gone(revision, name):
                return GitFolder(revision, moved[: -len(name)])
    return today


def _contract_at(revision: Revision, project: Project, then: OldPaths) -> str | None:
    for folder in _places(project.setup.choices.contract, project.contract.folder, _path_in(then, "contract")):
        if revision.find(os.path.join(folder, CONTRACT_FILE)) is not None:
            return folder
    moved = None if project.contract.is_bundled else _only_one_gone(revision, CONTRACT_FILE)
    return moved and os.path.dirname(moved)


def _only_one_gone(revision: Revision, name: str) -> str | None:
    named = (path for path in revision.touched_paths if with_slashes(path).endswith(f"/{name}"))
    gone = [path for path in named if not os.path.exists(path)]
    return gone[0] if len(gone) == 1 else None
