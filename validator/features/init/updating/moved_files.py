"""Follows the files that moved or went, where their line in the contract was learnt."""

from collections import Counter
from collections.abc import Iterator

from validator.engine.contract.file_kinds import FileKind
from validator.engine.data.document import Document
from validator.engine.data.value import Value
from validator.engine.files.globs import GlobSet, is_glob, literal
from validator.engine.model.similar import is_likely_slip
from validator.features.init.files.globs import pattern_for
from validator.features.init.files.inventory import Inventory
from validator.features.init.updating.new_files import kind_of, new_documents, schema_name
from validator.features.init.updating.state import FOLLOWED, UpdateState

_MOST_SAMPLES = 50


def follow_files(state: UpdateState, inventory: Inventory) -> None:
    contract = state.contract
    names = [document.name for document in inventory.documents] + [file.name for file in inventory.unreadable]
    in_use = {contract.files.of(document.name) for document in state.validation.dataset.written}
    new = new_documents(state, inventory)
    for kind in contract.files:
        place = state.edited.place(None, "stages", kind.stage.number, "files", kind.pattern)
        if kind in in_use or not state.record.has(place, schema_name(contract, kind)):
            continue
        if moved := _move(state, kind, new):
            new = [document for document in new if document not in moved]
        elif not is_glob(kind.pattern):
            _let_go(
                state, kind, misnamed=any(is_likely_slip(n, kind.pattern) for n in names if not kind_of(contract, n))
            )


def _move(state: UpdateState, kind: FileKind, new: list[Document]) -> set[Document]:
    """To where the most new files are like those that it had. Returns those."""
    votes = Counter(
        change for document in new if _fits(state, kind, document) for change in _changes(kind.pattern, document.name)
    )
    for (old, now), alike in votes.most_common():
        pattern = f"/{kind.pattern}".replace(old, now, 1)[1:]
        glob = GlobSet([pattern])
        moved = {document for document in new if glob.first_match(document.name) is not None}
        is_taken = any(other.pattern == pattern for other in state.contract.files) or any(
            glob.first_match(document.name) is not None and kind_of(state.contract, document.name)
            for document in state.validation.dataset.written
        )
        if moved and alike * 2 > len(moved) and not is_taken:
            _replace_line(state, kind, pattern)
            for name in kind.by_path:
                path = state.edited.table(name)["path"]
                if state.record.has(state.edited.place(None, "tables", name, "path"), path):
                    state.edited.table(name)["path"] = f"/{path}".replace(old, now, 1)[1:]
            state.say(FOLLOWED, f"{kind.pattern} is now {pattern}")
            return moved
    return set()


def _changes(pattern: str, name: str) -> Iterator[tuple[str, str]]:
    """A part of the pattern, and what it may have become: `/recipes/` and `/recipe/`, for `*/recipes/*.json`."""
    if not is_glob(pattern):
        yield f"/{pattern}", f"/{literal(name)}"
        return
    folders, now = pattern.split("/")[:-1], name.split("/")[:-1]
    start = next((at for at, folder in enumerate(folders) if not is_glob(folder)), 0)
    end = next((at for at in range(start, len(folders)) if is_glob(folders[at])), len(folders))
    for new_end in range(len(now), start - 1, -1):
        yield "/".join(["", *folders[start:end], ""]), "/".join(["", *map(literal, now[start:new_end]), ""])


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


def _let_go(state: UpdateState, kind: FileKind, misnamed: bool) -> None:
    index = state.validation.index
    is_unaccepted = any(finding.at.file == kind.pattern for finding in state.acceptance.unaccepted)
    is_named = any(any(index.unresolved(link)) for table in kind.defines for link in index.links_to(table))
    if is_unaccepted and (misnamed or is_named):
        reason = "it may only be misnamed" if misnamed else "its entries may still be in use"
        state.say(FOLLOWED, f"{kind.pattern} is gone, but is still required: {reason}")
        return
    lines = state.edited.settings["stages"][kind.stage.number]["files"]
    is_the_last = list(lines.values()).count(lines[kind.pattern]) == 1
    if kind.defines and is_the_last:  # the rest of the contract may name its tables
        _replace_line(state, kind, pattern_for(kind.pattern, is_optional=True))
    else:
        del lines[kind.pattern]
    state.say(FOLLOWED, f"{kind.pattern} is gone")


def _replace_line(state: UpdateState, kind: FileKind, pattern: str) -> None:
    stage = state.edited.settings["stages"][kind.stage.number]
    stage["files"] = {pattern if key == kind.pattern else key: schema for key, schema in stage["files"].items()}
