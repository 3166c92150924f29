"""The last stage: the faults of each table's files, its mistakes, and what could not be checked."""

from collections.abc import Container, Iterable, Iterator, Mapping

from validator.engine.data.index import Index
from validator.engine.formats.format import Fault
from validator.engine.formats.names import is_comment_key
from validator.engine.model.findings import Finding, Severity
from validator.engine.model.report import Coverage, NotChecked
from validator.engine.model.stages import Stage
from validator.engine.model.subjects import WHOLE_FILE, Subject
from validator.engine.model.wording import code, listed
from validator.engine.texts.checking import TableCheck
from validator.engine.texts.files import TextBundle, TextFile
from validator.engine.texts.settings import ASSET, CSV, JSON
from validator.engine.texts.table import TextTable


class TextsStage:
    def __init__(self, tables: Mapping[str, TextTable], stage: Stage) -> None:
        self._stage = stage.number
        self._tables = tables
        self._checks = {name: TableCheck(table, stage.number) for name, table in self._tables.items()}

    def findings(self, data_paths: Iterable[str]) -> Iterator[Finding]:
        """A file that is also data, or in two tables, has its faults told once."""
        reported = set(data_paths)
        for name, table in self._tables.items():
            yield from _file_findings(table, self._stage, reported)
            reported.update(file.source.path for file in table.files)
            yield from self._checks[name].findings()

    def gaps(self, index: Index) -> Iterator[NotChecked]:
        for name, table in self._tables.items():
            if table.lack and name in index.settings and index.settings[name].must_be_used:
                yield NotChecked("unused-id", table.lack, self._stage, is_for_an_error=True)
            if columns := listed([code(name) for name in table.other_columns]):
                reason = f"in {code(name)}, no language has the code {columns}; list each in `ignore`, or in `complete`"
                yield NotChecked("texts", reason, self._stage, is_partial=True)
            unread = listed([file.source.path for file in table.unread], most=5)
            for rule in table.settings.rules:
                if table.lack:
                    yield NotChecked(rule, table.lack, self._stage, is_for_an_error=True)
                elif unread:
                    yield NotChecked(rule, f"{unread} could not be read", self._stage, is_partial=True)

    def coverage(self) -> tuple[Coverage, ...]:
        return tuple(row for check in self._checks.values() for row in check.coverage())

    def unused(self, name: str, index: Index) -> list[Finding]:
        outside = index.outside[name]
        named = {id for link in index.links_to(name) for id in link.references.ids}
        used = {str(written) for id in named if (written := outside.spelling_of(id)) is not None}
        used |= {str(key.id) for key in index.uses_in_code if key.table == name}
        return list(self._checks[name].unused(used.union(map(str, index.settings[name].known))))


def _file_findings(table: TextTable, stage: int, reported: Container[str]) -> Iterator[Finding]:
    """`reported` has the paths of the files whose faults in parsing are reported already."""
    settings = table.settings
    for file in table.files:
        is_reported = file.source.path in reported
        tolerated = set(map(id, file.source.tolerated))
        faults = file.contents(settings.suffix).faults if is_reported else file.faults(settings.suffix)
        for fault in faults:
            key = _key_of(fault, settings.suffix)
            is_duplicate = fault.rule == "duplicate-key"
            if is_duplicate and settings.suffix == JSON and is_comment_key(key):
                continue
            if is_duplicate:
                is_tolerated = settings.dialect.duplicate_keys or fault.has_same_value
            else:
                is_tolerated = id(fault) in tolerated
            yield _finding(fault, file, key, Severity.WARNING if is_tolerated else Severity.ERROR, stage, table)
    severity = Severity.WARNING if settings.dialect.duplicate_keys else Severity.ERROR
    for bundles in table.by_language.values():
        if len(bundles) > 1:
            yield from _in_two_files(table, bundles, severity, stage)


def _key_of(fault: Fault, suffix: str) -> str:
    if suffix == ASSET:
        return ""
    return ".".join(map(str, fault.steps[1:] if suffix == CSV else fault.steps))


def _finding(fault: Fault, file: TextFile, key: str, severity: Severity, stage: int, table: TextTable) -> Finding:
    subject = Subject(Subject.called(table.settings.name), "name", key) if key else WHOLE_FILE
    finding = fault.as_finding(severity, stage, lambda span: file.locate(span, fault.steps, subject))
    return finding._replace(language=file.language)


def _in_two_files(table: TextTable, bundles: list[TextBundle], severity: Severity, stage: int) -> Iterator[Finding]:
    """A later layer may replace a text, and the same text twice does no harm."""
    first_seen: dict[object, dict[str, TextBundle]] = {}
    for bundle in bundles:
        holders = first_seen.setdefault(bundle.file.layer, {})
        for key, text in bundle.texts.items():
            earlier = holders.setdefault(key, bundle) if text else bundle
            if earlier.texts[key] != text and not is_comment_key(key):
                subject = table.subject(key, bundle.language)
                yield Finding(
                    "duplicate-key",
                    severity=severity,
                    stage=stage,
                    at=bundle.locate_key(key, subject),
                    message=f"{code(key)} already has another text in {earlier.file.name}",
                    help="keep one of them; if the game keeps these files apart, give each a table of its own",
                    related=(earlier.locate_key(key, subject),),
                    language=bundle.language,
                )
