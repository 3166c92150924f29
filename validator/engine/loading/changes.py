"""Puts finished entries in the places of the records that they come from."""

from typing import TypeAlias

from validator.engine.data.document import Document
from validator.engine.loading.pieces import Assembled, Piece, Taken
from validator.engine.model.values import Json, Step, Steps

# What becomes of a value: another piece, or nothing at all, or changes to some of its members.
Change: TypeAlias = "Piece | dict[Step, Change] | None"


class Changes:
    def __init__(self) -> None:
        self.by_document: dict[Document, Change] = {}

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

    def of(self, document: Document) -> Change:
        return self.by_document.get(document, {})


def changed(document: Document, steps: Steps, data: Json, change: Change) -> Piece | None:
    if not isinstance(change, dict):
        return change
    if not change:
        return Taken(document, steps, data)
    members = changed_members(document, steps, data, change)
    return Assembled(members if type(data) is dict else list(members.values()), Taken(document, steps, data))  # type: ignore[arg-type]


def changed_members(document: Document, steps: Steps, data: Json, change: dict[Step, Change]) -> dict[Step, Piece]:
    members = {}
    for step, member in data.items() if type(data) is dict else enumerate(data):
        piece = change.get(step, {})
        if isinstance(piece, dict):
            piece = changed(document, (*steps, step), member, piece)
        if piece is not None:
            members[step] = piece
    return members
