"""Finds the version of the data that has the hashes in a player's log."""

import os
from collections.abc import Iterator

from validator.engine.formats.format import Fault
from validator.engine.formats.source import SourceFile
from validator.engine.loading.reader import Folders
from validator.engine.model.stamp import HASH_DIGITS, Stamp
from validator.engine.model.wording import shorten
from validator.features.ci.diff.versions import Version, shipped_version
from validator.project.git.folder import GitFolder
from validator.project.git.repository import Repository
from validator.project.git.revision import Revision
from validator.project.project import Project
from validator.project.settings import find_upwards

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
            return Version(name, Folders(data=GitFolder(revision, folder)), revision=revision)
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
