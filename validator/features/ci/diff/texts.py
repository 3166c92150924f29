"""What changed in the texts, and the translations that were left behind when their source text changed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from validator.engine.model.digest import digest
from validator.engine.model.wording import code
from validator.engine.texts.contents import is_remark
from validator.engine.texts.files import TextBundle
from validator.engine.texts.settings import spelling
from validator.engine.texts.table import TextTable
from validator.features.ci.diff.sides import Side
from validator.report.diff.model import StaleTranslation, TextChanges


class TextComparison(NamedTuple):
    changes: list[TextChanges]
    stale: list[StaleTranslation]
    gaps: list[str]
    files: list[str]  # the names of those whose texts differ, or could not be compared

    @property
    def files_outside(self) -> list[str]:
        """Those in the data folder are compared as any other file there is."""
        return [name for name in dict.fromkeys(self.files) if name.startswith("../")]


def compare_texts(readings: Sequence[Side], new: Side) -> TextComparison:
    """The first reading of the old side that has a table counts, since its files may have moved since."""
    found = TextComparison(changes=[], stale=[], gaps=[], files=[])
    for name, after in new.sources.texts.items():
        olds = [side.sources.texts[name] for side in readings if name in side.sources.texts]
        before = next((table for table in olds if table.files), TextTable(after.settings, []))
        for side, table in ((readings[0], before), (new, after)):
            if table.absence and not side.is_empty:
                found.gaps.append(f"the texts {code(name)}, because {side.name} has none in {table.settings.source}")
            for file in table.unread:
                found.gaps.append(f"the texts in {file.name}, because in {side.name} it cannot be read")
                found.files.append(file.name)
        _TablePair(before, after).add_to(found)
    return found


def digest_of_texts(side: Side, name: str) -> str | None:
    """Of a file's texts, whatever its layout. None if there is no such file of texts."""
    files = [file for table in side.sources.texts.values() for file in table.files if file.name == name]
    if not files:
        return None
    source = files[0].source
    return digest(source.data, in_bulk=True).hex() if source.has_data and not source.faults else source.sha256


class _TablePair:
    def __init__(self, before: TextTable, after: TextTable) -> None:
        self._before = before
        self._after = after
        self._old_bundles = {spelling(language): bundles for language, bundles in before.by_language.items()}
        self._new_bundles = {spelling(language): bundles for language, bundles in after.by_language.items()}

    def add_to(self, found: TextComparison) -> None:
        before, after = self._before, self._after
        languages = {spelling(language): language for language in (*before.by_language, *after.by_language)}
        for spelt, language in sorted(languages.items(), key=lambda pair: not after.settings.is_source(pair[0])):
            if before.unread_in(language) or after.unread_in(language):
                continue
            old_bundles, new_bundles = self._old_bundles.get(spelt, []), self._new_bundles.get(spelt, [])
            old, new = _texts_of(old_bundles), _texts_of(new_bundles)
            if old == new:
                continue
            changed = [key for key, text in new.items() if old.get(key, text) != text and not is_remark(key)]
            added, removed = (
                [key for key in keys if not is_remark(key)] for keys in (new.keys() - old, old.keys() - new)
            )
            if changed or added or removed:
                name = after.settings.name
                found.changes.append(
                    TextChanges(name, language, added=len(added), removed=len(removed), changed=len(changed))
                )
                found.files.extend(_files_with({*changed, *added, *removed}, [*old_bundles, *new_bundles]))
            if after.settings.is_source(language):
                found.stale.extend(self._stale(changed))

    def _stale(self, changed: list[str]) -> Iterator[StaleTranslation]:
        before, after = self._before, self._after
        for stem in dict.fromkeys(after.plurals.stem_of(key) or key for key in changed):
            old_source, new_source = _wordings(after, before.originals, stem), _wordings(after, after.originals, stem)
            if old_source == new_source:
                continue
            old_text = next((text for text in old_source if text not in new_source), old_source[0])
            new_text = next((text for text in new_source if text not in old_source), new_source[0])
            for language, bundles in after.by_language.items():
                wordings = _wordings(after, bundles, stem)
                if wordings and wordings == _wordings(after, self._old_bundles.get(spelling(language), []), stem):
                    bundle, key = _holder(after, bundles, stem)
                    yield StaleTranslation(
                        table=after.settings.name,
                        key=stem,
                        language=language,
                        old_source=old_text,
                        new_source=new_text,
                        translation=wordings[0],
                        at=bundle.locate_text(key, after.subject(key, language)),
                    )


def _texts_of(bundles: list[TextBundle]) -> dict[str, object]:
    """As the game ends up with them. An empty one is none."""
    texts: dict[str, object] = {}
    for bundle in bundles:
        texts |= {key: text for key, text in bundle.texts.items() if text}
        texts |= {key: bundle.wordings(key) for key, forms in bundle.contents.forms.items() if len(forms) > 1}
    return texts


def _files_with(keys: set[str], bundles: list[TextBundle]) -> Iterator[str]:
    return (bundle.file.name for bundle in bundles if not keys.isdisjoint(bundle.texts))


def _wordings(table: TextTable, bundles: list[TextBundle], stem: str) -> list[str]:
    for bundle in reversed(bundles):
        if wordings := [text for key in table.plurals.keys_in(bundle.texts, stem) for text in bundle.wordings(key)]:
            return wordings
    return []


def _holder(table: TextTable, bundles: list[TextBundle], stem: str) -> tuple[TextBundle, str]:
    holders = ((bundle, key) for bundle in reversed(bundles) for key in table.plurals.keys_in(bundle.texts, stem))
    return next((bundle, key) for bundle, key in holders if bundle.texts[key])
