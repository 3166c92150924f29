"""One version of the data, read and indexed under one contract."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

from validator.changes.equality import is_unchanged
from validator.changes.trial import as_check_reports
from validator.changes.upgrading import with_upgraded_files
from validator.engine.check.run import Excuses, Validation
from validator.engine.contract.contract import Contract, version_in
from validator.engine.contract.rule import Combiner, Rule
from validator.engine.data.document import Document, Unfinished
from validator.engine.formats.json.parser import JsonFormat
from validator.engine.formats.source import SourceFile
from validator.engine.loading.dataset import Dataset
from validator.engine.loading.reader import read
from validator.engine.loading.sources import FileIssue, LayerFiles, Sources
from validator.engine.model.errors import ToolError
from validator.engine.model.findings import Severity
from validator.engine.model.layers import SHIPPED, LayerKind
from validator.engine.model.report import NotChecked
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import Json
from validator.engine.model.wording import code
from validator.engine.texts.differences import TextComparison
from validator.engine.texts.versions import TextsVersion, compare_versions
from validator.features.ci.diff.versions import Version, has_data
from validator.project.project import Project, no_excuses
from validator.project.setup import Choices, Setup
from validator.project.snapshot import excuse_every_error


class Side:
    def __init__(
        self, version: Version, contract: Contract, validation: Validation, is_old: bool, not_run: Sequence[str] = ()
    ) -> None:
        """`not_run` says, for each part of the Python that was left out, which and why."""
        self.name = version.name
        self.version = version
        self.contract = contract
        self.is_old = is_old
        self.not_run = not_run
        self.report = validation.report
        self.sources = validation.dataset.sources
        # As is a revision from before the data.
        self.is_empty = not (self.sources.files or self.sources.issues or self.sources.text_files)
        readable = validation if _has_file_list(contract, validation) else _despite_its_manifest(version, contract)
        self.index = readable.index
        self.unwalked = readable.unwalked
        self.unread = _unread(readable.dataset, is_old)  # each file whose values are unknown, with the cause
        self.documents = {name: found for name, found in readable.dataset.documents.items() if name not in self.unread}
        self.all_documents = readable.dataset.documents
        self._unfinished = readable.dataset.unfinished

    @cached_property
    def uncombined(self) -> set[EntryKey]:
        """The entries whose values are unknown, because the `@combine` that made them cannot be run."""
        if self.contract.withheld is not None or all(one.function for one in self.contract.combiners.values()):
            return set()
        return {key for key, why in self._unfinished.items() if why is Unfinished.NOT_COMBINED}

    def is_broken_alike(self, name: str, other: "Side") -> bool:
        is_unread_in_both = name in self.unread and name in other.unread and name in self.all_documents
        return is_unread_in_both and is_unchanged(self.all_documents[name], other.all_documents.get(name))

    def tables_hidden_from(self, other: "Side") -> set[str]:
        """Those that an unread file may have gained or lost entries of."""
        changed = (name for name in self.unread if not self.is_broken_alike(name, other))
        return {table for name in changed for table in self.contract.tables_in(name)}

    def without_mods(self) -> "Side":
        if not self.sources.mods:
            return self
        version = self.version._replace(folders=self.version.folders._replace(mods=()))
        contract = self.contract._replace(rules=())
        return _from_another_time(version, contract, self.sources.without(LayerKind.MOD), self.is_old)

    def path_of(self, name: str) -> str:
        return self.version.folders.data.path(name)

    @property
    def config_version(self) -> int | None:
        manifest = self.contract.manifest
        if manifest is None or manifest.file not in self.documents:
            return None
        return version_in(manifest, self.documents[manifest.file].data)


def new_side(version: Version, project: Project, validation: Validation | None = None) -> Side:
    """Its report is the one that `check` would give."""
    contract = version.own_contract or project.contract
    if version.revision:
        sources = read(contract, version.folders)
        return _from_another_time(version, contract, sources, False, version.known_errors, project)
    validation = validation or project.validate(read(contract, version.folders), with_hashes=False, looks_ahead=False)
    return Side(version, contract, validation.with_report(as_check_reports(validation, project)), is_old=False)


def old_readings(version: Version, new: Side) -> list[Side]:
    """Under its own contract; and then, if the new side's is another, under that, which may guard more of it."""
    own = version.own_contract
    if own is None:
        return [_old_side(version._replace(changed_rules=new.version.changed_rules), new.contract, new)]
    readings = [_old_side(version, own, new)]
    if not (version.has_todays_settings and new.version.has_todays_settings):
        later = new.contract._replace(format=own.format, rules=(), combiners=readings[0].contract.combiners)
        readings.append(_old_side(version, later, new))
    return readings


def with_todays_keys(readings: Sequence[Side]) -> Side:
    """The reading to compare values with: the old side's own, unless `x-was` has renamed some of its keys since."""
    own, later = readings[0], readings[-1]
    as_written = {source.path: source.sha256 for source in own.sources.files}
    has_moved = any(as_written.get(source.path, source.sha256) != source.sha256 for source in later.sources.files)
    return later if has_moved else own


def _old_side(version: Version, contract: Contract, new: Side) -> Side:
    dialect = contract.format.dialect._replace(duplicate_keys=True)  # the game read the last
    contract = contract._replace(format=JsonFormat(dialect))
    sources = Sources(layers=(LayerFiles(SHIPPED, {}),), assets={})
    if has_data(version.folders.data, contract) or version.folders.mods:
        sources = _with_todays_names(read(contract, version.folders), contract, new)
        sources = with_upgraded_files(contract, sources)
    else:
        contract = contract._replace(manifest=None, rules=())
    # Where errors can be known, the old side's must not keep its gates and warnings from being compared.
    has_known_errors = any(found.is_known_error for found in new.report.findings)
    excuses = excuse_every_error if has_known_errors else version.known_errors
    # It gets no facts. Today's say nothing about it: its timestep may have changed along with its tick rate.
    return _from_another_time(version, contract, sources, True, excuses)


def _from_another_time(
    version: Version,
    contract: Contract,
    sources: Sources,
    is_old: bool,
    excuses: Excuses = no_excuses,
    like: Project | None = None,
) -> Side:
    """Today's Python was not written for this data, so whatever of it crashes is left out. `like` gives the facts."""
    has_changed = f"its Python in {version.name}, or a file that it opens, is not today's"
    lost = dict.fromkeys(version.changed_rules, has_changed)
    running: list[Rule | Combiner] = []
    while True:
        if contract.withheld is None and not all(one.function for one in contract.combiners.values()):
            lost |= {rule.name: f"a `@combine` cannot be run on {version.name}" for rule in contract.rules}
            contract = contract._replace(rules=())
        project = Project(like.setup if like else Setup(Choices()), _noting_calls(contract, running), excuses)
        project.facts = like.facts if like else {}
        running.clear()
        try:
            validation = project.validate(sources, with_hashes=False)
            break
        except ToolError as crash:
            if not running:
                raise
            culprit = running[-1]
            if isinstance(culprit, Rule):
                lost[culprit.name] = f"on {version.name}, {crash}"
                contract = contract._replace(rules=tuple(rule for rule in contract.rules if rule is not culprit))
            else:
                without_it = {**contract.combiners, culprit.table: Combiner(culprit.table, function=None)}
                contract = contract._replace(combiners=without_it)
    gaps = (NotChecked(rule, reason, stage=None) for rule, reason in lost.items())
    report = validation.report._replace(not_checked=(*validation.report.not_checked, *gaps))
    not_run = [f"what {code(rule)} finds, because {reason}" for rule, reason in lost.items()]
    return Side(version, contract, validation.with_report(report), is_old, not_run)


def _noting_calls(contract: Contract, running: list[Rule | Combiner]) -> Contract:
    """The same contract, whose Python leaves in `running` the part of it that was called last."""

    def noting(part: Rule | Combiner, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: object) -> object:
            running[:] = [part]
            return function(*arguments)

        return call

    return contract._replace(
        rules=tuple(rule._replace(check=noting(rule, rule.check)) for rule in contract.rules),
        combiners={
            table: one._replace(function=noting(one, one.function) if one.function else None)
            for table, one in contract.combiners.items()
        },
    )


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
