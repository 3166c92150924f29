"""The places in the data that could hold ids, and the tables that some of them make."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from validator.documents.column import Column
from validator.documents.tables import as_id
from validator.infer.shapes import Shape
from validator.infer.words import id_rank, is_id_key, nouns
from validator.model.similar import Names
from validator.model.values import Id

NO_TARGET = ("", "none", "None", "NONE", "null", "-", "*", "any", 0, -1)


class Field:
    """The text or integers at one place in one group of files."""

    def __init__(self, group: str, shape: Shape) -> None:
        self.group = group
        self.shape = shape
        self.column: Column = shape.column.only(str if str in shape.column.types else int)
        is_numbered = self.column.holds_keys and all(type(as_id(key, True)) is int for key in self.column.values)
        self.uses: Counter[Id] = Counter(map(int, self.column.values) if is_numbered else self.column.values)
        self.is_text = str in shape.column.types and not is_numbered

    @property
    def place(self) -> str:
        steps = "".join(step if step in ("[]", "{}") else f".{step}" for step in self.shape.steps)
        return f"{self.group}: {steps.removeprefix('.')}" + (f" ({self.tags[0]})" if self.tags else "")

    @cached_property
    def nouns(self) -> list[str]:
        """What its name says it holds. For a bare `id`, that is the name of what it is in."""
        own = nouns(self.shape.nearest_key)
        return own or (nouns(self.shape.parent.nearest_key) if self.shape.parent else [])

    @property
    def collection(self) -> Shape | None:
        """For a record's field or a map's keys: the list or map of entries. None if each file is an entry."""
        assert self.shape.parent
        return self.shape.parent if self.column.holds_keys else self.shape.parent.parent

    @property
    def is_top_level(self) -> bool:
        return self.collection is None or all(step not in ("[]", "{}") for step in self.collection.steps)

    @cached_property
    def is_local(self) -> bool:
        """Whether its values repeat from file to file, and never within one."""
        total = self.uses.total()
        if len(self.uses) == total or (
            self.is_top_level and len(self.uses) >= 0.95 * total and max(self.uses.values()) < 4
        ):
            return False
        return 1 < len(self.by_file) < total and all(len(set(ids)) == len(ids) for ids in self.by_file.values())

    @property
    def tags(self) -> Sequence[str]:
        return self.shape.parent.tags if self.shape.parent else ()

    @cached_property
    def echoes_own_id(self) -> bool:
        """As an icon that is mostly named after its item does, without being a reference."""
        record = self.shape.parent
        key = main_key(record) if record and self.shape.is_field else ""
        if not record or key in ("", self.shape.step) or is_id_key(self.shape.step):
            return False
        same = sum(
            key in found and found.get(self.shape.step) == found[key] for found in record.column.only(dict).values
        )
        return same * 2 > len(self.column.values)

    @cached_property
    def by_file(self) -> dict[str, list[Id]]:
        files: dict[str, list[Id]] = {}
        for place in self.column.places():
            files.setdefault(place.file, []).append(place.value if self.is_text else int(place.value))
        return files


class Table:
    def __init__(self, name: str, field: Field, is_local: bool) -> None:
        self.name = name
        self.fields = [field]
        self.ids = set(field.uses)
        self.is_local = is_local
        self.noun = next(reversed(nouns(name)), name)
        self.family = self  # the table that this would be part of, if they shared no id
        self.is_used = False

    @cached_property
    def names(self) -> Names:
        return Names(map(str, self.ids))


def is_usual(field: Shape) -> bool:
    """In every record, but for the odd comment or slip."""
    assert field.parent
    return len(field.column.values) >= 0.75 * len(field.parent.column.only(dict).values)


def main_key(record: Shape) -> str:
    ranked = {
        key: rank for key, field in record.fields.items() if is_usual(field) and (rank := id_rank(key)) is not None
    }
    return min(ranked, key=ranked.__getitem__, default="")
