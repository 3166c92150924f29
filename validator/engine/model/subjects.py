"""The name of a place in the data, such as `enemies[rusher].tier`. Unlike a pointer, it survives reordering."""

from collections.abc import Hashable
from typing import Literal, NamedTuple

from validator.engine.model.values import Id, Step
from validator.engine.model.wording import shorten

_LONGEST_STEP = 200


class EntryKey(NamedTuple):
    """What makes an entry the same one wherever it stands, and in every version of the data."""

    table: str
    scope: str  # the file, if the table is local; otherwise empty
    id: Id


class Subject:
    """One step, after the subject of the list or object that it is in. It never changes."""

    __slots__ = ("_stored", "entry", "kind", "outer", "step")

    def __init__(
        self,
        outer: "Subject | None" = None,  # none for a whole file
        kind: Literal["key", "name", "position"] = "key",
        step: Step = "",
        entry: EntryKey | None = None,  # the entry that this very place is
    ) -> None:
        self.outer = outer
        self.kind = kind
        self.step = step
        self.entry = entry
        self._stored: str | None = None

    @classmethod
    def called(cls, text: str) -> "Subject":
        """For a place outside the data, such as a line of the snapshot."""
        return cls(outer=WHOLE_FILE, kind="key", step=text)

    def __bool__(self) -> bool:
        return self.outer is not None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Subject) and self._parts() == other._parts()

    def __hash__(self) -> int:
        return hash(self._parts())

    def _parts(self) -> tuple[object, ...]:
        return self.outer, self.kind, self.step, self.entry

    def __str__(self) -> str:
        """As a user types it: `lands[reef].size`, even if the file keeps that table under `templates`."""
        return self._text(as_stored=False)

    @property
    def stored(self) -> str:
        """By the file's own keys, as snapshots, accepted changes, workbooks, fingerprints and JSON have it."""
        if self._stored is None:  # a flood of findings asks for it several times each, and shares its outer ones
            self._stored = self._text(as_stored=True)
        return self._stored

    def _text(self, as_stored: bool) -> str:
        outer, entry = self.outer, self.entry
        if outer is None:
            return ""
        if entry and not as_stored:
            is_under_another_name = outer and outer.step != entry.table and not entry.scope
            if is_under_another_name and outer.nearest_entry is None:
                return f"{entry.table}[{shorten(str(entry.id), _LONGEST_STEP)}]"
        start, step = outer.stored if as_stored else str(outer), str(self.step)
        if len(step) > _LONGEST_STEP:
            step = shorten(step, _LONGEST_STEP)
        if self.kind == "key":
            return step if outer.outer is None else f"{start}.{step}"
        return f"{start}[{'#' if self.kind == 'position' else ''}{step}]"

    def standalone(self, file: str, as_stored: bool = False) -> str:
        """The text for where no file name is shown. A file that is one entry is named after it: `items[axe].price`."""
        root = self
        while root.outer is not None:
            root = root.outer
        if root.entry is None:
            return self._text(as_stored) or file
        entry = f"{root.entry.table}[{root.entry.id}]"
        return f"{entry}.{self}" if self else entry

    def without_positions(self) -> str:
        """From the nearest entry on, and with no position in it: `items[bow].parts[]`."""
        if self.entry is not None:
            return f"{self.entry.table}[{self.entry.id}]"
        if self.outer is None:
            return ""
        outer = self.outer.without_positions()
        if self.kind == "key":
            return f"{outer}.{self.step}" if outer else str(self.step)
        return f"{outer}[{self.step if self.kind == 'name' else ''}]"

    @property
    def nearest_entry(self) -> EntryKey | None:
        """The innermost entry that this place is, or is in."""
        subject = self
        while subject.entry is None and subject.outer is not None:
            subject = subject.outer
        return subject.entry

    def identity(self, file: str, renames: dict[EntryKey, EntryKey] | None = None) -> Hashable:
        """Equal for the same place in two versions of the data, even if its entry has moved to another file."""
        steps = []
        subject = self
        while subject.entry is None and subject.outer is not None:
            steps.append((subject.kind, subject.step))
            subject = subject.outer
        entry = subject.entry
        if renames and entry in renames:
            entry = renames[entry]
        return entry or file, tuple(steps)


WHOLE_FILE = Subject()
