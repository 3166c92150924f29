"""A table's source texts as its syntaxes read them, and the quick way to pass the translations that fit them."""

from collections.abc import Iterable
from functools import cached_property

from validator.engine.texts.comparing import Original, TextComparer
from validator.engine.texts.files import TextBundle
from validator.engine.texts.placeholders.syntax import Usage
from validator.engine.texts.table import TextTable

Marks = tuple[str, ...]


class Originals:
    def __init__(self, table: TextTable, syntaxes: tuple[str, ...]) -> None:
        self._table = table
        self.comparer = TextComparer(table.settings._replace(placeholders=syntaxes))
        self._by_stem: dict[str, Original] = {}
        self._verdicts: dict[tuple[Marks, Marks, Usage], bool] = {}

    def original(self, stem: str) -> Original:
        if stem not in self._by_stem:
            keys, definers = self._table.plurals.source_keys(stem), self._table.definers
            wordings = [wording for key in keys for wording in definers[key].wordings(key)]
            self._by_stem[stem] = self.comparer.original(wordings, usage_of(definers[keys[-1]], keys[-1]))
        return self._by_stem[stem]

    def sorted_by_marks(self, bundle: TextBundle, keys: Iterable[str]) -> tuple[list[str], list[str]]:
        """The keys whose texts are surely right, and those that need a closer look, which takes fifty times as long."""
        expected, found, texts = self._expected, self._source_marks.get(bundle) or self._marks_of(bundle), bundle.texts
        if (smart := bundle.contents.smart_keys) is not None:  # the same marks mean other things to other formatters
            definers = self._table.definers
            expected = {
                key: expected[key] for key in expected if usage_of(definers[key], key).is_smart == (key in smart)
            }
        right, doubtful = [], []
        for key in keys:
            is_known = key in found and key in expected
            if is_known and (found[key] == expected[key] or self._is_right(bundle, key, found[key])):
                right.append(key)
            elif texts[key]:
                doubtful.append(key)
        return right, doubtful

    def _marks_of(self, bundle: TextBundle) -> dict[str, list[str]]:
        """By key. Left out are the empty texts, and those with several forms of which any has marks."""
        marks_in = self.comparer.marks_in
        found = {key: marks_in(text) for key, text in bundle.texts.items() if text}
        for key, forms in bundle.contents.forms.items():
            if any(marks_in(form.text) for form in forms):
                found.pop(key, None)
        return found

    @cached_property
    def _source_marks(self) -> dict[TextBundle, dict[str, list[str]]]:
        return {bundle: self._marks_of(bundle) for bundle in self._table.originals}

    @cached_property
    def _expected(self) -> dict[str, list[str]]:
        """For nearly every key: the marks with which a translation needs no closer look."""
        table, by_bundle = self._table, self._source_marks
        found = {key: by_bundle[bundle][key] for key, bundle in table.definers.items() if key in by_bundle[bundle]}
        for forms in table.plurals.families.values():
            for key in forms:
                found.pop(key, None)
        is_plain: dict[tuple[Marks, Usage], bool] = {}
        for key in [key for key, marks in found.items() if marks]:
            kind = tuple(found[key]), usage_of(table.definers[key], key)
            if kind not in is_plain:
                is_plain[kind] = self.original(key).is_plain
            if not is_plain[kind]:
                del found[key]
        return found

    def _is_right(self, bundle: TextBundle, key: str, marks: list[str]) -> bool:
        """A game has few kinds of text, and one verdict holds for all that have the same marks."""
        usage = usage_of(bundle, key)
        kind = tuple(self._expected[key]), tuple(marks), usage
        if kind not in self._verdicts:
            self._verdicts[kind] = not any(self.comparer.mistakes([bundle.texts[key]], self.original(key), usage))
        return self._verdicts[kind]


def usage_of(bundle: TextBundle, key: str) -> Usage:
    smart_keys = bundle.contents.smart_keys
    return Usage(bundle.language, is_smart=None if smart_keys is None else key in smart_keys)
