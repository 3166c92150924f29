"""Follows the files that moved, where their line in the contract was learnt.

Such a line requires no file, so one whose files went can stay: they may come back, and schemas may name their tables.
"""

from collections import Counter
from itertools import dropwhile, takewhile
from typing import NamedTuple

from validator.engine.contract.file_kinds import FileKind
from validator.engine.data.document import Document
from validator.engine.data.value import Value
from validator.engine.files.globs import is_glob, literal, matches
from validator.features.init.files.globs import ANYWHERE
from validator.features.init.files.inventory import Inventory
from validator.features.init.updating.new_files import kind_of, new_documents, schema_name
from validator.features.init.updating.state import FOLLOWED, UpdateState

_MOST_SAMPLES = 50


class _Move(NamedTuple):
    """A part of a pattern, and what it has become: `/recipes/` and `/recipe/`, for `*/recipes/*.json`."""

    old: str
    new: str

    def of(self, pattern: str) -> str:
        return f"/{pattern}".replace(self.old, self.new, 1).removeprefix("/")


def follow_files(state: UpdateState, inventory: Inventory) -> None:
    contract = state.contract
    in_use = {contract.files.of(document.name) for document in state.validation.dataset.written}
    new = new_documents(state, inventory)
    for kind in contract.files:
        place = state.edited.place(None, "stages", kind.stage.number, "files", kind.pattern)
        if kind not in in_use and not kind.is_only_for_syntax and state.record.has(place, schema_name(contract, kind)):
            moved = _move(state, kind, new)
            new = [document for document in new if document not in moved]


def _move(state: UpdateState, kind: FileKind, new: list[Document]) -> set[Document]:
    """To where the most new files are like those that it had. Returns those."""
    contract = state.contract
    alike = [document.name for document in new if _fits(state, kind, document)]
    votes = Counter(move for name in alike for move in _moves(kind.pattern, name))
    settled = [one.name for one in state.validation.dataset.written if kind_of(contract, one.name)]
    for move, files in votes.most_common():
        pattern = move.of(kind.pattern)
        moved = {document for document in new if matches(pattern, document.name)}
        is_taken = pattern in {other.pattern for other in contract.files} or any(matches(pattern, n) for n in settled)
        if files * 2 > len(moved) and not is_taken:
            stage = state.edited.settings["stages"][kind.stage.number]
            stage["files"] = {pattern if key == kind.pattern else key: name for key, name in stage["files"].items()}
            for table in kind.by_path:
                path = state.edited.table(table)["path"]
                if state.record.has(state.edited.place(None, "tables", table, "path"), path):
                    state.edited.table(table)["path"] = move.of(path)
            state.say(FOLLOWED, f"{kind.pattern} is now {pattern}")
            return moved
    return set()


def _moves(pattern: str, name: str) -> list[_Move]:
    """Those after which the pattern matches this file, the most exact first."""
    if not is_glob(old := pattern.removeprefix(ANYWHERE)):
        return [_Move(f"/{old}", f"/{literal(name)}")]
    *folders, _ = pattern.split("/")
    plain = list(takewhile(lambda folder: not is_glob(folder), dropwhile(is_glob, folders)))
    *now, _ = map(literal, name.split("/"))
    runs = [now[start : start + size] for size in range(len(now), -1, -1) for start in range(len(now) - size + 1)]
    moves = dict.fromkeys(_Move("/".join(["", *plain, ""]), "/".join(["", *run, ""])) for run in runs)
    return [move for move in moves if matches(move.of(pattern), name)]


def _fits(state: UpdateState, kind: FileKind, document: Document) -> bool:
    """An open schema allows nearly any file, so it must also know most of the keys."""
    slot = state.contract.schemas.shapes.slot([kind.schema])
    root = Value.root(Document(document.source, document.layer, data=document.data, slot=slot, tables={}))
    if not all(node.fits_type(root.value) for node in root.shape.nodes):
        return False
    is_record = isinstance(root.value, dict) and root.shape.declared_keys
    records = [root] if is_record else [one for one in root.members() if isinstance(one.value, dict)][:_MOST_SAMPLES]
    are_known = [key in record.shape.declared_keys for record in records for key in record.value]
    if not are_known:
        return document.name.rpartition("/")[2] == kind.pattern.rpartition("/")[2]
    return sum(are_known) * 4 > len(are_known) * 3
