"""Finds the fields that name entries."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from validator.engine.model.values import Id, Json
from validator.engine.model.wording import code
from validator.features.init.links import number_evidence, text_evidence
from validator.features.init.links.fields import Field, why_means_no_target
from validator.features.init.links.overlap import Overlap, Reference
from validator.features.init.links.tables import Catalog, Table
from validator.features.init.words import id_rank

# Ways to write an id inside a text: after a sign, as "#logs"; or before an amount, as "copper/10".
_PATTERNS = ("^#(.+)", r"^\$(.+)", "^@(.+)", r"^([^/:*= ]+)(?:[/:*= ] ?[0-9.]+)?$")
_PREFIX = re.compile(r"[A-Za-z]+[:.](?=[^/]+$)")  # as in "creature.devil"
_FEWEST_WITH_PREFIX = 3
_FEWEST_LACKING = 3  # fields, before the data is taken for a mod; one or two may only be wrong guesses
_LACKING_SHARE = 1 / 3
_LOCAL_SHARE = 0.9  # of the references to a local table must resolve in their own file


class Referring:
    def __init__(self, catalog: Catalog, is_base_absent: bool) -> None:
        self.catalog = catalog
        self._is_base_absent = is_base_absent

    def values_of(self, field: Field) -> list[Id]:
        return [id for id in field.uses if not why_means_no_target(id)]

    def find(self, field: Field) -> Reference | None:
        if not field.is_text:
            return self._by_number(field)
        found = filter(None, map(self._by_text, [field, *_spellings(field)]))
        return max(found, key=lambda reference: reference.found, default=None)

    def _by_text(self, field: Field) -> Reference | None:
        values = self.values_of(field)
        if not (hits := self.catalog.hits(field, values)):
            return None
        tables = text_evidence.likeliest_tables(field, values, hits, self.catalog.folder_of(field.place.group))
        overlap = Overlap(field, values, tables, self._is_base_absent)
        reason = next(filter(None, (guess(overlap) for guess in text_evidence.EVIDENCE)), None)
        if reason is None or any(objection(overlap) for objection in text_evidence.OBJECTIONS):
            return None
        if field.pattern and field.named_by and not overlap.is_named and overlap.missing:
            return None  # what is left of "mod:stone" may be another kind of thing that is called "stone"
        return overlap.as_reference(reason) if _is_in_reach(overlap) else None

    def overlaps(self, field: Field) -> list[Overlap]:
        values = self.values_of(field)
        return [Overlap(field, values, [table]) for table in self.catalog.hits(field, values)]

    def _by_number(self, field: Field) -> Reference | None:
        overlaps, folder = self.overlaps(field), self.catalog.folder_of(field.place.group)

        def merit(reference: Reference) -> tuple[object, ...]:
            [table] = reference.tables
            return (
                number_evidence.closeness_of_names(field, table),
                reference.found,
                table.is_sure,
                table.nearness(folder),
            )

        for guess in (*number_evidence.BY_NAME, *number_evidence.BY_VALUES):
            found = [one.as_reference(reason) for one in overlaps if (reason := guess(one)) and _is_in_reach(one)]
            if len(found) == 1 or (found and guess in number_evidence.BY_NAME):
                return max(found, key=merit)
        return None

    def by_analogy(self, fields: Iterable[Field], references: list[Reference]) -> Iterator[Reference]:
        """For fields with too few values to tell by themselves."""
        by_key: dict[str, Counter[tuple[Table, ...]]] = {}
        for reference in references:
            if not reference.condition and not reference.field.pattern and not reference.tables[0].is_local:
                by_key.setdefault(reference.field.key, Counter())[tuple(reference.tables)] += reference.found
        for field in fields:
            if field.is_text and field.key in by_key and (values := self.values_of(field)):
                [(tables, _)] = by_key[field.key].most_common(1)
                overlap = Overlap(field, values, list(tables), self._is_base_absent)
                is_seen = all(self.catalog.sees(field.place.group, table) for table in tables)
                if is_seen and (reason := why_is_like_other_references(overlap)):
                    yield overlap.as_reference(reason)


def why_much_is_elsewhere(named: list[Overlap]) -> str | None:
    """A mod need have no file that says so. Each overlap is of a field with a table that it is named after."""
    lacking = sum(len(overlap.found) < len(overlap.missing) for overlap in named)
    if lacking >= max(_FEWEST_LACKING, _LACKING_SHARE * len(named)):
        return f"{lacking} fields that are named after a table find fewer than half of their values in it"
    return None


def named_overlaps(catalog: Catalog, fields: Iterable[Field]) -> list[Overlap]:
    overlaps = []
    for field in (field for field in fields if field.is_text):
        values = [id for id in field.uses if not why_means_no_target(id)]
        tables = [table for noun in field.nouns[-1:] for table in catalog.called(noun) if table.is_sure]
        if tables and (overlap := Overlap(field, values, tables)).found:
            overlaps.append(overlap)
    return overlaps


def why_is_like_other_references(overlap: Overlap) -> str | None:
    """The overlap is with the tables that the same key names elsewhere."""
    is_enough = not overlap.missing or (overlap.is_base_absent and bool(overlap.found))
    is_telling = bool(overlap.field.key) and id_rank(overlap.field.key) is None
    if is_enough and is_telling and not any(objection(overlap) for objection in text_evidence.OBJECTIONS):
        return f"{code(overlap.field.key)} names that table elsewhere"
    return None


def mark(reference: Reference) -> None:
    field, names = reference.field, [table.name for table in reference.tables]
    keywords: dict[str, Json] = {"x-ref": names if len(names) > 1 else names[0]}
    if field.pattern:
        keywords["x-ref-pattern"] = field.pattern
    nones = [id for id in field.uses if why_means_no_target(id) and not any(t.among([id]) for t in reference.tables)]
    if nones:
        keywords["x-ref-none"] = sorted(nones, key=str)
    field.mark(keywords)
    for table in reference.tables:
        table.is_used = True


def _spellings(field: Field) -> Iterator[Field]:
    texts = [text for text in field.uses if isinstance(text, str)]
    for pattern in _PATTERNS:
        search = re.compile(pattern).search
        if any((found := search(text)) and found[1] != text for text in texts):
            yield Field(field.places, pattern, field.named_by)
    prefixes = Counter(found[0] for text in texts if (found := _PREFIX.match(text)))
    for prefix, total in prefixes.most_common(1):
        if total >= _FEWEST_WITH_PREFIX:
            yield Field(field.places, f"^{re.escape(prefix)}(.+)", named_by=prefix)


def _is_in_reach(overlap: Overlap) -> bool:
    """A local table's ids count only in their own file."""
    if not overlap.table.is_local:
        return True
    defined, wanted = overlap.table.fields[0].by_file, set(overlap.values)
    named = {file: wanted.intersection(ids) for file, ids in overlap.field.by_file.items()}
    found = sum(len(ids.intersection(defined.get(file, ()))) for file, ids in named.items())
    return found >= _LOCAL_SHARE * sum(map(len, named.values()))
