"""Gives each new file a schema: that of the files which it is like, or else one of its own."""

import os
from collections import Counter
from collections.abc import Mapping

from validator.engine.contract.contract import Contract
from validator.engine.contract.file_kinds import FileKind
from validator.engine.data.document import Document
from validator.engine.files.disk import with_slashes
from validator.engine.files.globs import GlobSet, is_glob
from validator.engine.model.similar import is_likely_slip
from validator.features.init.files.globs import ANYWHERE, OTHER_FILE, covering, pattern_for
from validator.features.init.files.inventory import EXCLUDED, TRANSLATIONS, InitRequest, Inventory, exclusion_patterns
from validator.features.init.updating.learning import Learner
from validator.features.init.updating.state import ADDED, UpdateState
from validator.features.init.words import NamePool, stem
from validator.features.init.writing.schemas import UNREADABLE_FILE


def kind_of(contract: Contract, name: str) -> FileKind | None:
    """None for a file that still needs a schema."""
    kind = contract.files.of(name)
    if kind is None or os.path.basename(kind.schema.address.path) == UNREADABLE_FILE:
        return None
    return None if _is_catch_all(kind.pattern, kind.schema.address.path) else kind


def _is_catch_all(pattern: str, schema: str) -> bool:
    return pattern.startswith(ANYWHERE) and os.path.basename(schema) == OTHER_FILE


def _has_catch_all(contract: Contract) -> bool:
    return any(_is_catch_all(kind.pattern, kind.schema.address.path) for kind in contract.files)


def leave_out(state: UpdateState, request: InitRequest, inventory: Inventory) -> None:
    """What `--exclude` names, and new files that are no data."""
    contract = state.contract
    excluded = {glob: EXCLUDED for glob in exclusion_patterns(request) if glob not in contract.not_data}
    settled = GlobSet([*excluded, *contract.not_data, *contract.outside_files])
    kept = [document.name for document in inventory.documents] + [file.name for file in inventory.unreadable]
    kept += [file.name for files in inventory.left_out.values() for file in files if kind_of(contract, file.name)]
    found: dict[str, str] = {}
    for reason, files in inventory.left_out.items():
        names = [file.name for file in files if settled.first_match(file.name) is None]
        found |= dict.fromkeys(covering([name for name in names if not kind_of(contract, name)], kept), reason)
    for glob, reason in inventory.ignored.items():
        if reason == TRANSLATIONS and _has_catch_all(contract) and glob not in contract.not_data:
            found[glob] = reason
    patterns = excluded | {glob: reason for glob, reason in found.items() if not state.learnt(glob, "ignore")}
    for glob, reason in reversed(patterns.items()):
        state.edited.settings.setdefault("ignore", []).insert(0, glob)
        state.say(ADDED, f"{glob} to `ignore` ({reason})")


def new_documents(state: UpdateState, inventory: Inventory) -> list[Document]:
    """But for those whose line a person took out of the contract, and those that seem to be misnamed."""
    contract, dataset = state.contract, state.validation.dataset
    lines = {kind.pattern for kind in contract.files}
    place = state.edited.place(None, "stages", 0, "files")
    learnt = {steps[-1]: str(schema) for steps, schema in state.record.inside(place)}
    removed = [pattern for pattern in learnt.keys() - lines if not _is_catch_all(pattern, learnt[pattern])]
    taken_out = GlobSet(removed)
    issues = {issue.name: issue.rule for issue in dataset.sources.issues}
    unaccepted = state.acceptance.unaccepted
    missing = [finding.at.file for finding in unaccepted if finding.rule in ("missing-file", "wrong-case")]
    unfit = {*dataset.unread, contract.mods.about.file if contract.mods and contract.mods.about else None}
    unfit |= {found.at.file for found in unaccepted if found.rule == issues.get(found.at.file) == "likely-typo"}

    def is_new(name: str) -> bool:
        if kind_of(contract, name) or name in unfit or taken_out.first_match(name) is not None:
            return False
        if contract.manifest:  # the game loads only the files that this lists
            return issues.get(name) == "unchecked-file"
        return not any(is_likely_slip(name, other) for other in missing)

    return [document for document in inventory.documents if is_new(document.name)]


def place_new_files(state: UpdateState, learner: Learner) -> None:
    contract = state.contract
    new = set(new_documents(state, learner.inventory))
    if not new:
        return
    kinds = {one.name: kind for one in learner.inventory.documents if (kind := kind_of(contract, one.name))}
    documents = [document for document in learner.inventory.documents if document in new or document.name in kinds]
    groups, names = [], NamePool(stem(stem(name)) for name in os.listdir(contract.folder))
    for group in learner.groups_of(documents):
        fresh = [document for document in group.documents if document in new]
        usual = Counter(kinds[document.name] for document in group.documents if document not in new)
        if usual:
            kinds |= {document.name: usual.most_common(1)[0][0] for document in fresh}
        else:
            groups.append(group._replace(name=names.take(group.name, f"{group.folder}_{group.name}")))
    schemas = {name: schema_name(contract, kind) for name, kind in kinds.items()}
    routes = learner.add_files(groups, schemas)
    order = sorted(routes, key=is_glob)
    patterns, wanted = GlobSet(order), set()
    for document in sorted(new, key=lambda document: document.name):
        if (placeholder := contract.files.of(document.name)) and not is_glob(placeholder.pattern):
            state.edited.settings["stages"][placeholder.stage.number]["files"].pop(placeholder.pattern, None)
        at = patterns.first_match(document.name)
        pattern = None if at is None else order[at]
        if document.name not in kinds or (pattern and _may_be_added(contract, pattern)):
            wanted.add(pattern)
        else:
            pattern = pattern_for(document.name, is_optional=document.layer.is_mod or _has_catch_all(contract))
            _add_lines(state, kinds[document.name].stage.number, {pattern: schemas[document.name]})
    _add_to_last_stage(state, {pattern: schema for pattern, schema in routes.items() if pattern in wanted})


def schema_name(contract: Contract, kind: FileKind) -> str:
    return with_slashes(os.path.relpath(kind.schema.address.path, contract.folder))


def _may_be_added(contract: Contract, pattern: str) -> bool:
    """For a file that joins others. With several stages it must join theirs, where a glob could take a later one's."""
    stages = {kind.stage for kind in contract.files}
    return is_glob(pattern) and len(stages) == 1 and pattern not in {kind.pattern for kind in contract.files}


def _add_to_last_stage(state: UpdateState, files: Mapping[str, str]) -> None:
    """Or to a new one, if the last does not see every table."""
    if not files:
        return
    stages = [stage for stage in state.contract.stages if stage is not state.contract.texts_stage]
    written = state.edited.settings.setdefault("stages", [])
    if not stages or not all(map(stages[-1].sees, stages)):
        names = [stage.name for stage in stages]
        written.append({"name": NamePool(names).take("data", "more"), "needs": names})
    _add_lines(state, len(written) - 1, files)


def _add_lines(state: UpdateState, number: int, files: Mapping[str, str]) -> None:
    stage = state.edited.settings["stages"][number]
    lines = stage.get("files", {}) | dict(files)
    stage["files"] = dict(sorted(lines.items(), key=lambda line: _is_catch_all(*line)))
    for pattern, schema in files.items():
        state.say(ADDED, f"{pattern}, with {schema}")
