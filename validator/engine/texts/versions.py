"""Finds what changed in the texts, and the translations that were left behind when their source text changed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from validator.engine.formats.names import is_comment_key
from validator.engine.model.digest import digest
from validator.engine.model.wording import code
from validator.engine.texts.differences import StaleTranslation, TextChanges, TextComparison
from validator.engine.texts.files import TextBundle
from validator.engine.texts.languages import spelling
from validator.engine.texts.table import TextTable


class TextsVersion(NamedTuple):
    name: str
    tables: Mapping[str, TextTable]
    is_empty: bool  # it is from before the game had any data


def compare_versions(old_readings: Sequence[TextsVersion], new: TextsVersion) -> TextComparison:
    """The first reading of the old version that has a table counts, since its files may have moved since."""
    found = TextComparison(changes=[], stale=[], gaps=[], files=[])
    for name, after in new.tables.items():
        olds = [old.tables[name] for old in old_readings if name in old.tables]
        before = next((table for table in olds if table.files), TextTable(after.settings, []))
        for version, table in ((old_readings[0], before), (new, after)):
            if table.absence and not version.is_empty:
                found.gaps.append(f"the texts {code(name)}, because {version.name} has none in {table.settings.source}")
            for file in table.unread:
                found.gaps.append(f"the texts in {file.name}, because in {version.name} it cannot be read")
                found.files.append(file.name)
        _compare_tables(before, after, found)
    return found


def digest_of_file(tables: Iterable[TextTable], name: str) -> str | None:
    """Of its texts, whatever its layout. None if there is no such file of texts."""
    source = next((file.source for table in tables for file in table.files if file.name == name), None)
    if source is None:
        return None
    return digest(source.data, in_bulk=True).hex() if source.has_data and not source.faults else source.sha256


def _compare_tables(before: TextTable, after: TextTable, found: TextComparison) -> None:
    settings = after.settings
    languages = {spelling(language): language for language in (*before.by_language, *after.by_language)}
    for language in sorted(languages.values(), key=settings.is_source, reverse=True):
        if before.unread_in(language) or after.unread_in(language):
            continue
        old_bundles, new_bundles = before.bundles_in(language), after.bundles_in(language)
        old, new = _texts_of(old_bundles), _texts_of(new_bundles)
        if old == new:
            continue
        changed = [key for key, text in new.items() if old.get(key, text) != text and not is_comment_key(key)]
        added = [key for key in new.keys() - old if not is_comment_key(key)]
        removed = [key for key in old.keys() - new if not is_comment_key(key)]
        if keys := {*changed, *added, *removed}:
            found.changes.append(
                TextChanges(settings.name, language, added=len(added), removed=len(removed), changed=len(changed))
            )
            bundles = [*old_bundles, *new_bundles]
            found.files.extend(bundle.file.name for bundle in bundles if not keys.isdisjoint(bundle.texts))
        if settings.is_source(language):
            found.stale.extend(_stale(before, after, changed))


def _stale(before: TextTable, after: TextTable, changed: list[str]) -> Iterator[StaleTranslation]:
    for stem in dict.fromkeys(after.plurals.stem_of(key) or key for key in changed):
        old_source, new_source = _wordings(after, before.originals, stem), _wordings(after, after.originals, stem)
        if old_source == new_source:
            continue
        old_text = next((text for text in old_source if text not in new_source), old_source[0])
        new_text = next((text for text in new_source if text not in old_source), new_source[0])
        for language, bundles in after.by_language.items():
            wordings = _wordings(after, bundles, stem)
            if wordings and wordings == _wordings(after, before.bundles_in(language), stem):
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


def _wordings(table: TextTable, bundles: list[TextBundle], stem: str) -> list[str]:
    for bundle in reversed(bundles):
        if wordings := [text for key in table.plurals.keys_in(bundle.texts, stem) for text in bundle.wordings(key)]:
            return wordings
    return []


def _holder(table: TextTable, bundles: list[TextBundle], stem: str) -> tuple[TextBundle, str]:
    holders = ((bundle, key) for bundle in reversed(bundles) for key in table.plurals.keys_in(bundle.texts, stem))
    return next((bundle, key) for bundle, key in holders if bundle.texts[key])
