"""Follows the files, assets and translations that moved or went, where what the contract says of them was learnt.

A learnt line requires no file, so one whose files went can stay: they may come back, and schemas may name their tables.
"""

from collections import Counter
from itertools import dropwhile, takewhile
from typing import NamedTuple

from validator.engine.contract.file_kinds import FileKind
from validator.engine.data.document import Document
from validator.engine.data.value import Value
from validator.engine.files.globs import is_glob, literal, matches
from validator.engine.keywords.asset_path import PATH
from validator.engine.loading.survey import sites_of
from validator.engine.schema.node import Node
from validator.engine.texts.settings import TextSettings
from validator.features.init.evidence import text_lines
from validator.features.init.files.globs import ANYWHERE
from validator.features.init.files.inventory import Inventory
from validator.features.init.links.assets import AssetRoot, Assets
from validator.features.init.translations.finding import Translations
from validator.features.init.updating.new_files import kind_of, new_documents, schema_name
from validator.features.init.updating.state import FOLLOWED, NEW_TEXTS, UpdateState
from validator.features.init.writing.settings import settings_of_texts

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
                if state.learnt(path, "tables", table, "path"):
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


def follow_assets(state: UpdateState, at_hand: list[str]) -> None:
    """No check can run while an `x-path` names a folder that is gone."""
    dataset = state.validation.dataset
    gone = {root for root, files in dataset.sources.assets.items() if files is None}
    if not gone:
        return
    nodes = state.contract.schemas.reach.on_the_way_to(PATH)
    values: dict[Node, set[str]] = {node: set() for node in nodes if state.edited.is_learnt(node, PATH)}
    for site in sites_of(state.contract, dataset.readable, [PATH]):
        for node in values.keys() & site.shape.nodes:
            values[node].update(site.column.only(str).values)
    assets, notes = Assets(at_hand), set()
    for node, paths in values.items():
        setting = node.written[PATH]
        roots = [setting["root"]] if isinstance(setting["root"], str) else setting["root"]
        kept, lost = [root for root in roots if root not in gone], [root for root in roots if root in gone]
        if not lost or setting.get("relative-to") == "file":
            continue
        remaining = AssetRoot(tuple(kept), setting.get("prefix", ""), setting.get("suffix", ""))
        found = list(assets.further_folders(remaining, sorted(paths)))[:1]
        if not found and any(root.startswith("../") for root in lost):
            continue  # it may only not be checked out
        # From the data folder itself, each path is a finding, which a person can then correct or accept.
        now = [*kept, *found] or ["."]
        state.edited.schema(node)[PATH]["root"] = now[0] if len(now) == 1 else now
        notes |= {f"the assets in {root} are {f'now in {found[0]}' if found else 'gone'}" for root in lost}
    for note in sorted(notes):
        state.say(FOLLOWED, note)


def follow_translations(state: UpdateState, found: list[Translations]) -> None:
    """Also adds the new ones. `found` are those that the contract does not have."""
    record, edited = state.record, state.edited
    learnt = [value for steps, value in record.inside(edited.place(None, "texts")) if steps[-1] == "files"]
    # With no record, those outside the data folder may be some that a person took out.
    new = [one for one in found if one.table.settings.files not in learnt]
    new = [one for one in new if record.exists or not one.table.settings.files.startswith("../")]
    for name, table in state.validation.dataset.sources.texts.items():
        if not table.files and state.learnt(table.settings.files, "texts", name, "files"):
            _follow(state, table.settings, new)
    for one in new:
        edited.settings.setdefault("texts", {})[one.table.settings.name] = settings_of_texts(one.table.settings)
    state.lines[NEW_TEXTS] += text_lines(new)


def _follow(state: UpdateState, gone: TextSettings, new: list[Translations]) -> None:
    """Takes the ones that they became out of `new`."""
    settings = state.edited.settings
    alike = [one for one in new if gone.is_source(one.table.settings.source)]
    if alike:
        now = max(alike, key=lambda one: len(set(one.table.settings.files.split("/")) & set(gone.files.split("/"))))
        new.remove(now)
        settings["texts"][gone.name]["files"] = now.table.settings.files
        state.say(FOLLOWED, f"{gone.files} is now {now.table.settings.files}")
    elif any(gone.name in kind.refers_to for kind in state.contract.files) or gone.name in settings.get("tables", ()):
        state.say(FOLLOWED, f"{gone.files} is gone, but is still required: the data names its texts")
        return
    else:
        del settings["texts"][gone.name]
        if not settings["texts"]:
            del settings["texts"]
        state.say(FOLLOWED, f"{gone.files} is gone")
    for glob in gone.globs:  # these kept the data's patterns off its files
        if glob in settings.get("ignore", ()) and state.learnt(glob, "ignore"):
            settings["ignore"].remove(glob)
