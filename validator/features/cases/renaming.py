"""Rewrites the cases and their data for a key's rename. It writes nothing."""

from collections.abc import Iterator

from validator.changes.key_renaming import KeyRenaming
from validator.changes.trial import Rewrite
from validator.changes.upgrading import RenamedSubjects, upgraded, with_upgraded_files
from validator.engine.files.disk import read_own_file
from validator.engine.files.folder import DiskFolder
from validator.engine.formats.json.parser import JSON_WITH_COMMENTS
from validator.engine.formats.source import SourceFile
from validator.engine.loading.compose import compose
from validator.engine.loading.reader import Folders, parse_afresh, read
from validator.engine.model.edits import Edit, RenameKey, SetValue
from validator.engine.model.errors import ToolError
from validator.engine.model.values import Json, Steps
from validator.engine.model.wording import as_json, code
from validator.features.cases import suite
from validator.features.cases.runner import CaseRunner
from validator.project.setup import file_identity


def with_cases(renaming: KeyRenaming) -> KeyRenaming:
    contract, setup = renaming.project.contract, renaming.project.setup
    paths = suite.case_files(contract.folder)
    if not paths and not suite.own_data(contract.folder):
        return renaming
    suite.load_cases(paths)  # which refuses a broken file
    base = DiskFolder(suite.own_data(contract.folder) or setup.data_folder, apart=setup.mod_folders)
    sources = read(contract, Folders(base))
    subjects = RenamedSubjects(contract, compose(contract, with_upgraded_files(contract, sources)).documents.values())
    runner, remarks = CaseRunner(contract, base), list(renaming.remarks)
    rewrites = [Rewrite(source.path, source, upgraded(contract, source)) for source in sources.files]
    for path in paths:
        source = read_own_file(path, JSON_WITH_COMMENTS)
        edits: list[Edit] = []
        for index, case in enumerate(source.data):
            try:
                edits += _edits_between(case, _renamed(case, runner, subjects, renaming), (index,))
            except ToolError as error:
                remarks.append(f"The case {code(case['name'])} was left as it is: {error}.")
        rewrites.append(Rewrite(path, source, source.edited(edits) if edits else source))
    done = {file_identity(rewrite.path) for rewrite in renaming.rewrites}
    rewrites = [one for one in rewrites if one.after is not one.before and file_identity(one.path) not in done]
    return renaming._replace(rewrites=[*renaming.rewrites, *rewrites], remarks=remarks)


def _renamed(case: Json, runner: CaseRunner, subjects: RenamedSubjects, renaming: KeyRenaming) -> Json:
    if not runner.is_upgraded(case):
        return case
    edits = [_with_todays_text(edit, runner, renaming) for edit in runner.edited(case).edits]
    todays = {**case, "expect": list(map(runner.todays_label, case["expect"]))}
    if edits:
        todays["edits"] = edits
    if todays != case and "says" in case:
        words = {renaming.old: renaming.new, code(renaming.old): code(renaming.new)}
        todays["says"] = [words.get(word, word) for word in case["says"]]
    if "gates" in case:
        todays["gates"] = [dict(gate) for gate in case["gates"]]
    for holder in (todays, *todays.get("gates", ())):
        if "subject" in holder:
            holder["subject"] = subjects.todays(None, holder["subject"])
    return todays


def _with_todays_text(edit: Json, runner: CaseRunner, renaming: KeyRenaming) -> Json:
    contract, name = runner.contract, edit["file"]
    if "write" in edit:
        written = SourceFile(name, name, contract.format, edit["write"].encode())
        after = upgraded(contract, written)
        return edit if after is written else {**edit, "write": after.text.characters}
    if "replace" in edit:
        before = parse_afresh(runner.base, name, contract.format)
        text = upgraded(contract, before).text.characters
        old, new = (as_json(key)[1:-1] for key in (renaming.old, renaming.new))
        if edit["replace"] in before.text.characters and edit["replace"] not in text:
            return edit | {key: edit[key].replace(old, new) for key in ("replace", "with")}
    return edit


def _edits_between(old: Json, new: Json, steps: Steps) -> Iterator[Edit]:
    """The two differ only in keys and scalars."""
    if isinstance(old, dict):
        for before, after in zip(old, new, strict=True):
            yield from _edits_between(old[before], new[after], (*steps, before))
            if before != after:
                yield RenameKey((*steps, before), after)
    elif isinstance(old, list):
        for index, element in enumerate(old):
            yield from _edits_between(element, new[index], (*steps, index))
    elif old != new:
        yield SetValue(steps, new)
