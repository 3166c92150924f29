"""One version of the data, read and indexed under one contract."""

from collections.abc import Iterable, Sequence

from validator.engine.check.run import Validation
from validator.engine.contract.contract import Contract, version_in
from validator.engine.data.document import Document
from validator.engine.formats.json.parser import JsonFormat
from validator.engine.formats.source import SourceFile
from validator.engine.loading.dataset import Dataset
from validator.engine.loading.reader import read
from validator.engine.loading.sources import FileIssue, LayerFiles, Sources
from validator.engine.model.findings import Severity
from validator.engine.model.layers import SHIPPED
from validator.engine.model.values import Json
from validator.engine.texts.differences import TextComparison
from validator.engine.texts.versions import TextsVersion, compare_versions, digest_of_file
from validator.features.ci.diff.versions import Version, has_data
from validator.project.project import Project, no_excuses
from validator.project.setup import Choices, Setup
from validator.project.snapshot import excuse_every_error


class Side:
    def __init__(self, version: Version, contract: Contract, validation: Validation, is_old: bool) -> None:
        self.name = version.name
        self.version = version
        self.contract = contract
        self.is_old = is_old
        self.report = validation.report
        self.sources = validation.dataset.sources
        self.is_empty = not (
            self.sources.files or self.sources.issues or self.sources.text_files
        )  # from before the data
        readable = validation if _has_file_list(contract, validation) else _despite_its_manifest(version, contract)
        self.index = readable.index
        self.unwalked = readable.unwalked
        self.unread = _unread(readable.dataset, is_old)  # each file whose values are unknown, with the cause
        self.documents = {name: found for name, found in readable.dataset.documents.items() if name not in self.unread}
        self.hidden_tables = {table for name in self.unread for table in contract.tables_in(name)}
        self.all_documents = readable.dataset.documents

    def path_of(self, name: str) -> str:
        return self.version.folders.data.path(name)

    @property
    def config_version(self) -> int | None:
        manifest = self.contract.manifest
        return (
            version_in(manifest, self.documents[manifest.file].data)
            if manifest and manifest.file in self.documents
            else None
        )


def new_side(version: Version, project: Project, validation: Validation | None = None) -> Side:
    sources = None if validation else read(project.contract, version.folders)
    validation = validation or project.validate(sources, with_hashes=False, looks_ahead=False)
    return Side(version, project.contract, validation, is_old=False)


def old_side(version: Version, contract: Contract, new: Side) -> Side:
    """Today's facts say nothing about an old version: its timestep may have changed along with its tick rate."""
    dialect = (version.own_contract or contract).format.dialect
    contract = contract._replace(format=JsonFormat(dialect._replace(duplicate_keys=True)))  # the game read the last
    contract = contract._replace(combiners=new.contract.combiners)  # an old revision's Python is never run
    sources = Sources(layers=(LayerFiles(SHIPPED, {}),), assets={})
    if has_data(version.folders.data, contract) or version.folders.mods:
        sources = _with_todays_names(read(contract, version.folders), contract, new)
    else:
        contract = contract._replace(manifest=None, rules=())
    # Where errors can be known, the old side's must not keep its gates and warnings from being compared.
    excuses = excuse_every_error if any(found.is_known_error for found in new.report.findings) else no_excuses
    validation = Project(Setup(Choices()), contract, excuses).validate(sources, with_hashes=False)
    return Side(version, contract, validation, is_old=True)


def _has_file_list(contract: Contract, validation: Validation) -> bool:
    return contract.manifest is None or len(validation.dataset.documents) > 1


def _despite_its_manifest(version: Version, contract: Contract) -> Validation:
    """A manifest that the schema rejects stops a check, but the other files can still be compared."""
    by_patterns = contract._replace(manifest=None)
    return Project(Setup(Choices()), by_patterns, no_excuses).validate_without_rules(read(by_patterns, version.folders))


def _unread(dataset: Dataset, is_old: bool) -> dict[str, str]:
    unread = {doc.name: doc.source.faults[0].message for doc in dataset.written if doc.source.faults}
    for issue in dataset.sources.issues:
        if issue.severity is Severity.ERROR and not (is_old and _came_later(issue)):
            unread[issue.name] = issue.message
    return unread


def _came_later(issue: FileIssue) -> bool:
    """A file that today's contract requires and an old version did not have yet is no gap in that version."""
    return issue.rule == "required-file" or (issue.rule == "missing-file" and issue.in_manifest is None)


def _with_todays_names(sources: Sources, contract: Contract, new: Side) -> Sources:
    """A file that no schema claims now, with the same keys as a new one, is that file under its old name."""
    files = dict(sources.layers[0].files)
    came = [new.documents[name] for name in contract.files.required if name in new.documents and name not in files]
    for name, old in list(files.items()):
        is_gone = contract.files.of(name) is None and name not in new.documents
        if is_gone and old.raw is not None and (alike := _only_one_like(old.data, came)):
            files[alike.name] = SourceFile(alike.name, old.path, old.format, old.raw)
            del files[name]
            came.remove(alike)
    return sources._replace(layers=(LayerFiles(SHIPPED, files), *sources.layers[1:]))


def _only_one_like(data: Json, candidates: Iterable[Document]) -> Document | None:
    alike = [document for document in candidates if _outline(document.data) == _outline(data)]
    return alike[0] if len(alike) == 1 else None


def _outline(data: Json) -> set[str] | None:
    if isinstance(data, list) and data:
        return _outline(data[0])
    return set(data) if isinstance(data, dict) else None


def compare_texts(readings: Sequence[Side], new: Side) -> TextComparison:
    *old_versions, new_version = (
        TextsVersion(side.name, side.sources.texts, side.is_empty) for side in (*readings, new)
    )
    return compare_versions(old_versions, new_version)


def digest_of_texts(side: Side, name: str) -> str | None:
    return digest_of_file(side.sources.texts.values(), name)
