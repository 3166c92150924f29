"""Compares the data that two players booted with, from their logs, and finds the versions that have it."""

import json
import os
from collections.abc import Iterator

from validator.engine.files.disk import DISK
from validator.engine.formats.format import Fault
from validator.engine.formats.source import SourceFile
from validator.engine.loading.reader import Folders
from validator.engine.model.errors import ToolError
from validator.engine.model.report import HASH_DIGITS, Stamp
from validator.engine.model.wording import count, shorten
from validator.features.ci.diff import run
from validator.features.ci.diff.sides import new_side
from validator.features.ci.diff.versions import Version, shipped_version, version_at
from validator.project.git.folder import GitFolder
from validator.project.git.repository import Repository
from validator.project.git.revision import Revision
from validator.project.project import Project
from validator.project.setup import find_upwards
from validator.report.boot_log import stamp_lines, stamps_in
from validator.report.diff.model import Diff, LogSide
from validator.report.screen import plain

MOST_COMMITS = 1000  # each takes a few calls of git, and players seldom have an older build


def version_with(stamp: Stamp, likely_to_differ: list[str], project: Project) -> Version | None:
    """The newest commit whose files are the log's, or else the working data. Overrides and mods do not count."""
    names = [name for name in dict.fromkeys([*likely_to_differ, *stamp.files]) if name in stamp.files]
    elsewhere = {*stamp.overrides, *stamp.files_of_mods}
    wanted = {name: stamp.files[name].hash for name in names if name not in elsewhere}
    folder = project.setup.data_folder
    known: dict[str, str | None] = {}  # by git's id for the content

    def hash_in(revision: Revision, name: str) -> str | None:
        item = revision.find(os.path.join(folder, name))
        if item and item.id not in known:
            known[item.id] = _hash_of(name, revision.content(item), project)
        return known[item.id] if item else None

    for revision in _commits_to(folder):
        if all(hash_in(revision, name) == hash for name, hash in wanted.items()):
            subject = revision.repository.answer("log", "-1", "--format=%as, %s", revision.commit) or ""
            name = f"commit {revision.short_commit} ({shorten(subject)})"
            version = version_at(revision, project, is_old=True)
            return version._replace(name=name, folders=Folders(data=GitFolder(revision, folder)))
    working = shipped_version(project)._replace(name="the working data")
    hashes = (_hash_of(name, working.folders.data.read(name), project) for name in wanted)
    return working if all(found == hash for found, hash in zip(hashes, wanted.values(), strict=True)) else None


def _hash_of(name: str, content: bytes | Fault, project: Project) -> str | None:
    source = SourceFile(name, name, project.contract.format, content)
    if source.faults:
        return None
    return project.contract.document_of(source).digest(in_bulk=True).hex()[:HASH_DIGITS]


def _commits_to(folder: str) -> Iterator[Revision]:
    """On every branch, the newest first."""
    if find_upwards(folder, ".git") is None:
        return
    repository = Repository(folder)
    commits = repository.output("rev-list", "--all", "--full-history", f"--max-count={MOST_COMMITS}", "--", ".")
    for commit in commits.decode().split():
        yield Revision(repository, commit, commit)


def diff_logs(project: Project, one: str, other: str | None) -> Diff:
    """With one log, the other side is the working data."""
    remarks: list[str] = []
    sides = _read(one, remarks), _working_data(project) if other is None else _read(other, remarks)
    result = Diff(
        old_name=sides[0].name,
        new_name=sides[1].name,
        old_version=sides[0].stamp.version,
        new_version=sides[1].stamp.version,
        logs=sides,
    )
    overridden = {name for side in sides for name in side.stamp.overrides}
    overridden |= {name for side in sides for name in side.stamp.files_of_mods}
    wanted = [name for name in sides[0].stamp.files_unlike(sides[1].stamp) if name not in overridden]
    if not wanted or project.setup.named_data_folder is None:
        return result._replace(remarks=tuple(remarks))

    before, after = versions = [version_with(side.stamp, wanted, project) for side in sides]
    for side, version in zip(sides, versions, strict=True):
        if version is None:
            places = f"Neither the working data nor the last {MOST_COMMITS:,} commits to it have"
            remarks.append(f"{places} the files of {side.name}, so the entries cannot be shown; try `git fetch`.")
        elif version.name != side.name:
            remarks.append(f"The shipped files of {side.name} are those of {version.name}.")
    if before and after:
        found = run.diff(project, before, new_side(after, project), acceptances=None).diff
        changes = tuple(change for change in found.changes if plain(change.file) not in overridden)
        result = result._replace(changes=changes, users=found.users, renames=found.renames)
    return result._replace(remarks=tuple(remarks))


def _read(path: str, remarks: list[str]) -> LogSide:
    """The last boot that got as far as the game is the one in which the player tried to join."""
    raw = DISK.read(path)
    if isinstance(raw, Fault):
        raise ToolError(f"{path}: {raw.message}")
    boots = stamps_in(raw.decode(json.detect_encoding(raw), errors="replace"))
    stamps = [stamp for stamp in boots if stamp]
    if not boots:
        raise ToolError(f"{path} has no `gamedata boot:` line; name two player logs, or two folders or git revisions")
    if not stamps:
        raise ToolError(f"{path} has no boot with all its hashes: the game did not start, or the log is cut short")
    if boots[-1] is None:
        remarks.append(f"The last boot in {path} failed or is cut short, so the last whole one is used.")
    elif any(stamp != stamps[-1] for stamp in stamps):
        remarks.append(f"{path} has {count(len(boots), 'boot')}, not all with the same data; the last is used.")
    return LogSide(name=path, stamp=stamps[-1])


def _working_data(project: Project) -> LogSide:
    stamp = project.validate(looks_ahead=False).report.stamp
    [as_logged] = stamps_in("\n".join(map(plain, stamp_lines(stamp))))
    if as_logged is None:
        raise ToolError("the working data has errors, and so has no hashes to compare; run `gamedata check`")
    return LogSide(name="the working data", stamp=as_logged)
