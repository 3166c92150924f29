"""Finds the mistakes in a table of texts, and how much of it each language has."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple, TypeVar

from validator.engine.model.edits import RenameKey, SetValue
from validator.engine.model.findings import Finding, Fix, Location, Severity
from validator.engine.model.layers import SHIPPED
from validator.engine.model.report import Coverage
from validator.engine.model.similar import Names, did_you_mean
from validator.engine.model.wording import code, count, show
from validator.engine.texts.files import TextBundle, remembered
from validator.engine.texts.format_flags import FORMAT_FLAGS, flagged_syntaxes
from validator.engine.texts.garbling import garbling_in, may_be_garbled
from validator.engine.texts.originals import Originals, usage_of
from validator.engine.texts.placeholders.syntax import Flaw
from validator.engine.texts.table import TextTable

T = TypeVar("T")
_MOST_GUESSES = 200  # obsolete keys of one file that get a suggestion; more than that are no slips of the finger
_FEWEST_LANGUAGES_TO_COMPARE = 4  # with fewer, a key may well have been translated only once


class _BundleOutcome(NamedTuple):
    """Of one bundle."""

    findings: list[Finding]
    unknown: list[str]  # keys that the source lacks
    translated: list[str]  # source keys


class TableCheck:
    def __init__(self, table: TextTable, stage: int) -> None:
        self._table = table
        self._stage = stage
        self._originals: dict[tuple[str, ...], Originals] = {}  # by syntaxes

    def findings(self) -> Iterator[Finding]:
        for bundle in self._table.bundles:
            yield from self._obsolete(bundle)
            yield from self._outcome(bundle).findings
        if self._empty_source:
            yield self._empty_source
        if self._table.lack or not self._wanted:
            return
        for language in dict.fromkeys(self._table.settings.complete):
            if not self._table.unread_in(language):
                yield from self._missing(language)

    def findings_inside_texts(self) -> Iterator[Finding]:
        """Without those about which keys there are, whose suggestions are slow to find."""
        for bundle in self._table.bundles:
            yield from self._outcome(bundle).findings

    def coverage(self) -> Iterator[Coverage]:
        table = self._table
        if table.lack or (self._empty_source and not self._wanted):
            return
        for language, bundles in table.by_language.items():
            translated = None if table.unread_in(language) else len(self._translated(bundles))
            yield Coverage(table=table.settings.name, language=language, translated=translated, total=len(self._wanted))

    def unused(self, used: Collection[str]) -> Iterator[Finding]:
        """`used` has the keys that the data refers to."""
        table = self._table
        reported: set[str | None] = {table.name_of(key) for key in used}
        for key, bundle in table.definers.items():
            if (name := table.name_of(key) or key) not in reported:
                reported.add(name)
                at = bundle.locate_key(key, table.subject(name, bundle.language))
                message = f"nothing refers to {show(name)} in {code(table.settings.name)}"
                help = "use it somewhere, or remove it in every language"
                yield self._warning("unused-id", at, bundle.language, message, help)

    def _warning(self, rule: str, at: Location, language: str, message: str, help: str) -> Finding:
        return Finding(rule, Severity.WARNING, self._stage, at, message=message, help=help, language=language)

    # The source language

    @cached_property
    def _wanted(self) -> set[str]:
        """The keys that have something to translate."""
        return {key for key, bundle in self._table.definers.items() if bundle.texts[key]}

    @cached_property
    def _empty_source(self) -> Finding | None:
        """With no source text, nothing is compared and nothing is missing. A mod's texts are not the game's."""
        table = self._table
        if table.lack:
            return None
        shipped = [bundle for bundle in table.originals if bundle.file.layer == SHIPPED]
        originals = shipped if any(bundle.texts for bundle in shipped) else table.originals
        if any(map(self._has_text, originals)):
            return None
        if any(bundle.file.source.faults for bundle in originals):
            return None  # the cause has its own finding
        if not table.definers and not any(map(self._has_text, table.bundles)):
            return None  # a table that is not begun
        first, name = originals[0], table.settings.name
        return Finding(
            "invalid-text-file",
            severity=Severity.ERROR,
            stage=self._stage,
            at=first.file.locate(None, subject=table.subject("*", first.language)),
            message=f"the source language, {code(first.language)}, has no text, so nothing in {code(name)} is checked",
            help="write its texts, or name as the source the language that the others are translated from",
            language=first.language,
        )

    def _has_text(self, bundle: TextBundle) -> bool:
        return any(text.strip() and not self._table.is_remark(key) for key, text in bundle.texts.items())

    def _originals_in(self, syntaxes: tuple[str, ...]) -> Originals:
        if syntaxes not in self._originals:
            self._originals[syntaxes] = Originals(self._table, syntaxes)
        return self._originals[syntaxes]

    @cached_property
    def _names(self) -> Names:
        return Names(self._table.definers)

    # One bundle

    def _remembered(self, bundle: TextBundle, topic: str, work_out: Callable[[], T], *more_inputs: object) -> T:
        file, table = bundle.file, self._table
        inputs = table.source_stamp, self._stage, file.name, file.layer, file.shared and file.shared.source.sha256
        return remembered(file.source, (topic, table.settings.name, bundle.language), (inputs, more_inputs), work_out)

    def _outcome(self, bundle: TextBundle) -> _BundleOutcome:
        return self._remembered(bundle, "outcome", lambda: self._check(bundle))

    def _check(self, bundle: TextBundle) -> _BundleOutcome:
        table = self._table
        translated, doubtful = [], []
        for syntaxes, its_keys in self._keys_by_syntaxes(bundle).items():
            right, others = self._originals_in(syntaxes).sorted_by_marks(bundle, its_keys)
            translated += right
            doubtful += others
        by_stem: dict[str | None, list[str]] = {}
        for key in doubtful:
            by_stem.setdefault(table.plurals.stem_of(key), []).append(key)
        # A source key in a second spelling is reported as a duplicate.
        unknown = [
            key for key in by_stem.pop(None, []) if not table.is_remark(key) and key.casefold() not in table.spellings
        ]
        findings = list(self._garbled(bundle))
        for stem, keys in by_stem.items():
            assert stem is not None
            source_keys = [key for key in table.plurals.source_keys(stem) if key in self._wanted]
            if stem not in keys and bundle.texts.get(stem):  # it was passed above, but has further forms here
                keys.append(stem)
            else:
                translated += source_keys
            if source_keys:
                findings += self._compared(bundle, keys, stem, source_keys)
        return _BundleOutcome(findings=findings, unknown=unknown, translated=translated)

    def _keys_by_syntaxes(self, bundle: TextBundle) -> Mapping[tuple[str, ...], Iterable[str]]:
        declared = self._table.settings.placeholders
        flagged = {key for one in (bundle, *self._table.originals) for key in one.contents.flags}
        syntaxes = {key: self._syntaxes_of(bundle, key) for key in flagged}
        if all(some == declared for some in syntaxes.values()):
            return {declared: bundle.texts}
        found: dict[tuple[str, ...], list[str]] = {}
        for key in bundle.texts:
            found.setdefault(syntaxes.get(key, declared), []).append(key)
        return found

    def _syntaxes_of(self, bundle: TextBundle, key: str) -> tuple[str, ...]:
        """In a `.po`, an entry with no format flag has those of its source text."""
        declared = self._table.settings.placeholders
        for holder in (bundle, self._table.definers.get(key, bundle)):
            if flags := FORMAT_FLAGS.intersection(holder.contents.flags.get(key, ())):
                return flagged_syntaxes(declared, flags)
        return declared

    def _garbled(self, bundle: TextBundle) -> Iterator[Finding]:
        suspects = [key for key, text in bundle.texts.items() if not text.isascii() and may_be_garbled(text)]
        suspects += [key for key in bundle.contents.forms if key in bundle.texts]
        for key in dict.fromkeys(suspects):
            for form, text in enumerate(bundle.wordings(key)):
                if flaw := garbling_in(text):
                    yield self._finding(flaw._replace(form=form), bundle, [key])

    def _compared(self, bundle: TextBundle, keys: list[str], stem: str, source_keys: list[str]) -> Iterator[Finding]:
        wordings = [wording for key in keys for wording in bundle.wordings(key)]
        definer, usage = self._table.definers[source_keys[-1]], usage_of(bundle, keys[-1])
        originals = self._originals_in(self._syntaxes_of(bundle, keys[-1]))
        comparer = originals.comparer
        if all(self._table.definers.get(key) is bundle for key in keys):
            yield from (self._finding(one, bundle, keys) for one in comparer.mistakes_in_source(wordings, usage))
            return
        for mistake in comparer.mistakes(wordings, originals.original(stem), usage):
            key = source_keys[-1]
            yield self._finding(mistake, bundle, keys)._replace(
                note=f"the source text is {show(definer.texts[key])}",
                related=(definer.locate_text(key, self._table.subject(key, definer.language)),),
            )

    def _finding(self, flaw: Flaw, bundle: TextBundle, keys: list[str]) -> Finding:
        key, form = [(key, form) for key in keys for form in bundle.forms(key)][flaw.form]
        return Finding(
            flaw.rule,
            severity=Severity.WARNING if flaw.is_warning else Severity.ERROR,
            stage=self._stage,
            at=bundle.locate(form, self._table.subject(key, bundle.language), flaw.span),
            message=flaw.message,
            help=flaw.help,
            fixes=(Fix(SetValue(form.steps, flaw.correction), flaw.is_safe_to_correct),) if flaw.correction else (),
            value=flaw.value,
            language=bundle.language,
        )

    def _may_be_left_over(self, key: str, bundle: TextBundle) -> bool:
        """In an open table. A key that the source once had is in other translations too, and a slip is not."""
        table = self._table
        if not table.settings.is_open:
            return False
        if any(key in other.texts for other in table.bundles if other.language != bundle.language):
            return True
        has_few_languages = len(table.by_language) < _FEWEST_LANGUAGES_TO_COMPARE
        return has_few_languages and all(name in bundle.texts for name in self._names.closest(key))

    def _obsolete(self, bundle: TextBundle) -> list[Finding]:
        if self._table.lack or not self._table.definers:
            return []
        keys = [key for key in self._outcome(bundle).unknown if not self._may_be_left_over(key, bundle)]
        return self._remembered(bundle, "obsolete", lambda: list(self._obsolete_findings(bundle, keys)), keys)

    def _obsolete_findings(self, bundle: TextBundle, keys: list[str]) -> Iterator[Finding]:
        table = self._table
        for key in keys:
            near = self._names.closest(key) if len(keys) <= _MOST_GUESSES else []
            near = [name for name in near if name not in bundle.texts]
            at = bundle.locate_key(key, table.subject(key, bundle.language))
            message = f"{code(key)} is not a key in {code(table.settings.source)}, so the game never shows this text"
            help = did_you_mean(near) or "remove it, or give it the key that its text has now"
            finding = self._warning("obsolete-translation", at, bundle.language, message, help)
            yield finding if bundle.file.shared else finding._replace(fixes=tuple(_renames(at, key, near)))

    # One language

    def _translated(self, bundles: list[TextBundle]) -> Collection[str]:
        if len(bundles) == 1:
            return self._outcome(bundles[0]).translated
        return {key for bundle in bundles for key in self._outcome(bundle).translated}

    def _missing(self, wanted: str) -> Iterator[Finding]:
        table = self._table
        language = table.spelling_of(wanted)
        if language is None:
            at = table.originals[0].file.locate(None)._replace(subject=table.subject("*", wanted))
            message = f"there is no {code(wanted)} at all, so it lacks {count(len(self._wanted), 'text')}"
            help = did_you_mean(Names(table.by_language).closest(wanted)) or "add it, or take it out of `complete`"
            yield self._warning("missing-translation", at, wanted, message, help)
            return
        bundles = table.by_language[language]
        translated = self._translated(bundles)
        lacking = self._wanted.difference(translated) if len(translated) < len(self._wanted) else set()
        if table.settings.is_source(language):
            lacking = table.definers.keys() - self._wanted
        # A row that could not be read has its own finding.
        lacking -= {fault.steps[-1] for bundle in bundles for fault in bundle.file.source.faults if fault.steps}
        if not lacking:
            return
        stems = {table.plurals.stem_of(key) or key: key for key in table.definers if key in lacking}
        help = f"translate it in {bundles[0].file.source.path}"
        for stem, key in stems.items():
            at = table.definers[key].locate_text(key, table.subject(stem, language))
            message = f"{code(stem)} has no text in {code(language)}"
            yield self._warning("missing-translation", at, language, message, help)


def _renames(at: Location, key: str, names: list[str]) -> Iterator[Fix]:
    """Only where the key stays in the object that it is in."""
    outer = key.removesuffix(str(at.steps[-1]))
    for name in names:
        if name.startswith(outer) and (not outer or "." not in name.removeprefix(outer)):
            yield Fix(RenameKey(at.steps, name.removeprefix(outer)), is_safe=False)
