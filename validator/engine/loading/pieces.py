"""Composed values, each of which can say where any part of it came from; and documents made anew from them.

Nothing is worked out about origins while composing. A piece only remembers what it was made from, and a question
about one value is followed back from piece to piece until it reaches a file.
"""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from validator.engine.data.document import Document, Origin
from validator.engine.model.values import Json, Step, Steps
from validator.engine.schema.shape import Slot


class Piece:
    __slots__ = ("data",)
    data: Json

    def back(self, steps: Steps) -> "tuple[Piece, Steps] | Origin":
        """One step towards the origin of the value at these steps."""
        raise NotImplementedError


class Taken(Piece):
    """A value of a document, perhaps without some of its keys."""

    __slots__ = ("_document", "_steps")

    def __init__(self, document: Document, steps: Steps, data: Json) -> None:
        self._document = document
        self._steps = steps
        self.data = data

    def back(self, steps: Steps) -> tuple[Piece, Steps] | Origin:
        if isinstance(self._document, Composed):
            return self._document.piece, self._steps + steps
        return Origin(self._document, self._steps + steps)


class Patched(Piece):
    """Two values, merged as RFC 7396 says. An object that both have is the later one's."""

    __slots__ = ("_earlier", "_later")

    def __init__(self, earlier: Piece, later: Piece, left_behind: frozenset[str] = frozenset()) -> None:
        """`left_behind` are keys of the earlier value that do not carry over."""
        self._earlier = earlier
        self._later = later
        self.data = merge_patch(earlier.data, later.data, left_behind)

    def back(self, steps: Steps) -> tuple[Piece, Steps]:
        patch = self._later.data
        for step in steps:
            if type(patch) is not dict:
                break
            if step not in patch:
                return self._earlier, steps
            patch = patch[step]
        return self._later, steps


class Assembled(Piece):
    """A list or object whose members are pieces. The container itself counts as the writer's."""

    __slots__ = ("_members", "_writer")

    def __init__(self, members: Mapping[str, Piece] | Sequence[Piece], writer: Piece) -> None:
        self._members = members
        self._writer = writer
        if isinstance(members, Mapping):
            self.data = {key: member.data for key, member in members.items()}
        else:
            self.data = [member.data for member in members]

    def back(self, steps: Steps) -> tuple[Piece, Steps]:
        if not steps:
            return self._writer, ()
        return self._members[steps[0]], steps[1:]  # type: ignore[index]  # a key for a mapping, an index for a list


class Computed(Piece):
    """A value that no file holds."""

    __slots__ = ("_nearest",)

    def __init__(self, data: Json, nearest: Piece) -> None:
        self._nearest = nearest
        self.data = data

    def back(self, steps: Steps) -> Origin:
        return trace(self._nearest, (), {})._replace(is_exact=False)


Traces = dict[tuple[Piece, Steps], Origin]


def trace(piece: Piece, steps: Steps, known: Traces) -> Origin:
    """`known` keeps every answer on the way, so that a long chain of parents is followed once, not for each child."""
    place: tuple[Piece, Steps] | Origin = (piece, steps)
    trail = []
    while not isinstance(place, Origin):
        trail.append(place)
        piece, steps = place
        place = known.get(place) or piece.back(steps)
    known.update(dict.fromkeys(trail, place))
    return place


class Composed(Document):
    is_composed = True

    def __init__(self, like: Document, piece: Piece, traces: Traces, slot: Slot | None = None) -> None:
        """With a `slot`, it is not that whole document but one value of it."""
        path_keys = () if slot else like.path_keys
        super().__init__(like.source, like.layer, piece.data, slot or like.slot, like.tables, path_keys)
        self.name = like.name
        self.is_thinned = like.is_thinned
        self.piece = piece
        self._traces = traces

    def origin_of(self, steps: Steps) -> Origin:
        return trace(self.piece, steps, self._traces)


def merge_patch(earlier: Json, later: Json, left_behind: frozenset[str] = frozenset()) -> Json:
    """Objects merge by key, `null` removes, and all else replaces. Neither value is changed."""
    if type(later) is not dict:
        return later
    merged = dict(earlier) if type(earlier) is dict else {}
    for key in left_behind:
        if key not in later and key in merged:
            del merged[key]
    for key, value in later.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = merge_patch(merged.get(key), value) if type(value) is dict else value
    return merged


# What becomes of a value: another piece, or nothing at all, or changes to some of its members.
Replacement: TypeAlias = "Piece | dict[Step, Replacement] | None"


class Replacements:
    def __init__(self) -> None:
        self.by_document: dict[Document, Replacement] = {}

    def put(self, document: Document, steps: Steps, piece: Piece | None) -> None:
        """No piece removes the value. No two places may be one inside the other."""
        if not steps:
            self.by_document[document] = piece
            return
        members = self.by_document.setdefault(document, {})
        for step in steps[:-1]:
            assert isinstance(members, dict)
            members = members.setdefault(step, {})
        assert isinstance(members, dict)
        members[steps[-1]] = piece

    def of(self, document: Document) -> Replacement:
        return self.by_document.get(document, {})


def changed(document: Document, steps: Steps, data: Json, change: Replacement) -> Piece | None:
    if not isinstance(change, dict):
        return change
    if not change:
        return Taken(document, steps, data)
    members = changed_members(document, steps, data, change)
    return Assembled(members if type(data) is dict else list(members.values()), Taken(document, steps, data))  # type: ignore[arg-type]


def changed_members(document: Document, steps: Steps, data: Json, change: dict[Step, Replacement]) -> dict[Step, Piece]:
    members = {}
    written = data.items() if type(data) is dict else enumerate(data)
    for step, member in written:
        piece = change.get(step, {})
        if isinstance(piece, dict):
            piece = changed(document, (*steps, step), member, piece)
        if piece is not None:
            members[step] = piece
    return members
