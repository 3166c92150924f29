"""The last stage: the faults of each table's files, its mistakes, and what could not be checked."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from validator.engine.data.index import Index
from validator.engine.formats.format import Fault
from validator.engine.formats.names import is_comment_key
from validator.engine.model.findings import Finding, Severity
from validator.engine.model.layers import Layer
from validator.engine.model.report import Coverage, NotChecked
from validator.engine.model.stages import Stage
from validator.engine.model.subjects import WHOLE_FILE, Subject
from validator.engine.model.wording import code, listed
from validator.engine.texts.checking import TableCheck
from validator.engine.texts.files import TextBundle, TextFile
from validator.engine.texts.settings import ASSET, CSV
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
            for file in table.files:
                yield from _file_findings(table, file, self._stage, is_reported=file.source.path in reported)
            for bundles in table.by_language.values():
                if len(bundles) > 1 or table.settings.ignores_case:
                    yield from _repeated_keys(table, bundles, self._stage)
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


def _file_findings(table: TextTable, file: TextFile, stage: int, is_reported: bool) -> Iterator[Finding]:
    """`is_reported` says that its faults in parsing are reported already."""
    settings = table.settings
    tolerated = set(map(id, file.source.tolerated))
    for fault in file.contents(settings.suffix).faults if is_reported else file.faults(settings.suffix):
        key = _key_of(fault, settings.suffix)
        if fault.rule != "duplicate-key":
            is_tolerated = id(fault) in tolerated
        elif table.is_remark(key):
            continue
        else:
            is_tolerated = settings.dialect.duplicate_keys or fault.has_same_value
        subject = Subject(Subject.called(settings.name), "name", key) if key else WHOLE_FILE
        locate = partial(file.locate, steps=fault.steps, subject=subject)
        finding = fault.as_finding(Severity.WARNING if is_tolerated else Severity.ERROR, stage, locate)
        yield finding._replace(language=file.language)


def _key_of(fault: Fault, suffix: str) -> str:
    if suffix == ASSET:
        return ""
    return ".".join(map(str, fault.steps[1:] if suffix == CSV else fault.steps))


def _repeated_keys(table: TextTable, bundles: list[TextBundle], stage: int) -> Iterator[Finding]:
    """Those that one language has in two files, or in two letter cases. A later layer may replace a text."""
    first_seen: dict[tuple[Layer, str], tuple[TextBundle, str]] = {}
    for bundle in bundles:
        # Of two spellings, the one that the source lacks is the mistake.
        for key in sorted(bundle.texts, key=lambda key: key not in table.definers):
            name, text = (bundle.file.layer, table.settings.compared(key)), bundle.texts[key]
            earlier, its_key = first_seen.setdefault(name, (bundle, key))
            is_same = earlier.texts[its_key] == text
            if not earlier.texts[its_key]:  # an empty text leaves its place to another file's
                first_seen[name] = bundle, key
            if earlier is bundle and its_key != key:
                message = f"{code(key)} occurs twice in this file, since letter case does not count"
                help = "keep one of them"
            elif text and earlier.texts[its_key] and not is_same:
                message = f"{code(key)} already has another text in {earlier.file.name}"
                help = "keep one of them; if the game keeps these files apart, give each a table of its own"
            else:
                continue
            if is_comment_key(key):
                continue
            severity = Severity.WARNING if is_same or table.settings.dialect.duplicate_keys else Severity.ERROR
            subject = table.subject(key, bundle.language)
            at, related = bundle.locate_key(key, subject), (earlier.locate_key(its_key, subject),)
            yield Finding(
                "duplicate-key", severity, stage, at, message, help, related=related, language=bundle.language
            )
