"""Runs a case: applies its edits in memory, and says how the result differs from what it expects."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from validator.changes.upgrading import todays_place, upgraded, with_upgraded_files
from validator.engine.check.run import validate
from validator.engine.contract.contract import Contract
from validator.engine.contract.facts import checked_facts
from validator.engine.data.value import Value
from validator.engine.files.folder import Folder, MemoryFolder, ModFolder
from validator.engine.files.globs import matches, without_way_out
from validator.engine.formats.format import FileFormat
from validator.engine.formats.source import SourceFile
from validator.engine.keywords.ledger import RENAMED_KEY
from validator.engine.keywords.was import WAS, converted
from validator.engine.loading.compose import compose
from validator.engine.loading.reader import Folders, parse_afresh, read
from validator.engine.model.edits import Edit, Insert, Remove, RenameKey, SetValue
from validator.engine.model.errors import ToolError
from validator.engine.model.findings import Finding, Severity
from validator.engine.model.report import Report
from validator.engine.model.values import Json, descend, from_pointer, identity, is_number, steps_to, to_pointer
from validator.engine.model.wording import code, show
from validator.engine.texts.files import format_for
from validator.project.overlay import ParseCache
from validator.report.json_report import report_document


def apply(edit: Json, folder: MemoryFolder, data: MemoryFolder, format: FileFormat) -> None:
    """A file that `folder` lacks starts as the data's. Raises LookupError or ValueError if the edit does not fit."""
    name = edit["file"]
    if "write" in edit:
        folder.files[name] = edit["write"].encode()
        return
    source = parse_afresh(folder if name in folder.files else data, name, format)
    if source.raw is None:
        raise LookupError(f"there is no file {name}")
    text = source.text.characters
    if "delete" in edit:
        folder.files[name] = None
    elif "move" in edit:
        folder.files[name], folder.files[name[: name.rfind("/") + 1] + edit["move"]] = None, source.raw
    elif "encode" in edit:
        folder.files[name] = text.encode(edit["encode"])
    elif "replace" in edit:
        if edit["replace"] not in text:
            raise LookupError(f"{name} does not hold that text")
        folder.files[name] = text.replace(edit["replace"], edit["with"], edit.get("count", 1)).encode()
    else:
        folder.files[name] = source.edited(_value_edits(edit, source)).raw


def _value_edits(edit: Json, source: SourceFile) -> list[Edit]:
    *outer, last = from_pointer(edit.get("set") or edit.get("remove") or edit["rename"])
    container, steps = descend(source.data, outer), steps_to(source.data, to_pointer(outer))
    if isinstance(container, list) and "rename" not in edit:
        if last == "-" and "set" in edit:
            return [Insert((*steps, len(container)), edit["to"])]
        place = (*steps, range(len(container))[int(last)])
    elif isinstance(container, dict):
        place = (*steps, last)
    else:
        raise LookupError("the pointer leads into a value that cannot be edited like that")
    if "remove" in edit:
        return [Remove(place)]
    if "rename" in edit:
        replaced = [Remove((*steps, edit["to"]))] if edit["to"] in container and edit["to"] != last else []
        return [RenameKey(place, edit["to"]), *replaced]
    is_new = isinstance(container, dict) and last not in container
    return [Insert(place, edit["to"]) if is_new else SetValue(place, edit["to"])]


def label(finding: Finding) -> str:
    return f"{finding.rule} {finding.at.file}#{finding.at.pointer}"


class Edited(NamedTuple):
    data: MemoryFolder
    overrides: MemoryFolder
    mods: dict[str, MemoryFolder]  # they load in the order in which the edits first name them
    edits: list[Json]  # with today's keys


class CaseRunner:
    def __init__(self, contract: Contract, base: Folder, mods: tuple[ModFolder, ...] = ()) -> None:
        self.contract = contract
        self.base = base
        self.mods = mods
        self._cache = ParseCache()

    @cached_property
    def standing(self) -> set[str]:
        """The warnings of the unedited data, which a case need not repeat."""
        return {label(finding) for finding in self.run({"name": "unedited"}).having(Severity.WARNING)}

    def edited(self, case: Json) -> Edited:
        data, overrides, mods, edits = result = Edited(MemoryFolder({}, self.base), MemoryFolder({}), {}, [])
        for edit in case.get("edits", ()):
            folder = overrides if edit.get("override") else data
            if "mod" in edit:
                folder = mods.setdefault(edit["mod"], MemoryFolder({}))
            try:
                edits.append(self._todays_edit(edit, folder, data) if self.is_upgraded(case) else edit)
                apply(edits[-1], folder, data, self._format_of(edit["file"]))
            except (LookupError, ValueError, TypeError) as error:
                raise ToolError(
                    f"in {code(case['name'])}, the edit {show(edit)} does not fit the data: {error}"
                ) from None
        return result

    def _format_of(self, name: str) -> FileFormat:
        """A mod has its texts at the same place as the game, but for any `../`."""
        for table in self.contract.texts.values():
            if any(matches(without_way_out(glob), without_way_out(name)) for glob in table.globs):
                return format_for(table)
        return self.contract.format

    def run(self, case: Json) -> Report:
        data, overrides, mods, _ = self.edited(case)
        facts = checked_facts(self.contract, case.get("facts", {}))
        if mods and self.contract.mods is None:
            raise ToolError(f"{code(case['name'])} edits a mod, but the contract has no `[mods]`")
        layers = (*self.mods, *(ModFolder(name, folder) for name, folder in mods.items()))

        def parse(folder: Folder, name: str, format: FileFormat) -> SourceFile:
            if folder is not data:  # the files that a case adds have no path by which to tell them apart
                return parse_afresh(folder, name, format)
            return self._cache.from_memory(name, data.path(name), format, data.read(name))

        sources = read(self.contract, Folders(data=data, overrides=overrides, mods=layers), parse)
        # The cases' own data has no code beside it, and so no uses there.
        sources = sources._replace(code={name: uses._replace(lack=None) for name, uses in sources.code.items()})
        if self.is_upgraded(case):
            sources = with_upgraded_files(self.contract, sources)
        return validate(self.contract, compose(self.contract, sources), facts).report

    def is_upgraded(self, case: Json) -> bool:
        """A case may be older than a rename. One that expects `renamed-key` means its former keys."""
        is_about_renames = any(name.startswith(f"{RENAMED_KEY.name} ") for name in case.get("expect", ()))
        return WAS in self.contract.schemas.keywords and not is_about_renames

    def _todays_edit(self, edit: Json, folder: MemoryFolder, data: MemoryFolder) -> Json:
        """Upgrades the file that the edit points into, and gives the edit that means the same there."""
        verb, name = next((verb for verb in ("set", "remove", "rename") if verb in edit), None), edit["file"]
        if verb is None:
            return edit
        source = upgraded(
            self.contract, parse_afresh(folder if name in folder.files else data, name, self.contract.format)
        )
        if not source.has_data:
            return edit
        folder.files[name] = source.raw
        steps, times = todays_place(Value.root(self.contract.document_of(source)), from_pointer(edit[verb]))
        todays = {**edit, verb: to_pointer(steps)}
        if verb == "set" and times != 1 and is_number(edit["to"]):
            todays["to"] = json.loads(converted(edit["to"], times))
        elif verb == "set" and isinstance(edit["to"], dict | list):
            after = upgraded(self.contract, source.edited(_value_edits(todays, source)))
            holder = descend(after.data, map(str, steps[:-1]))
            todays["to"] = holder[-1] if steps[-1] == "-" else descend(holder, [str(steps[-1])])
        return todays

    def todays_label(self, expected: str) -> str:
        rule, _, place = expected.partition(" ")
        name, _, pointer = place.partition("#")
        if not pointer.startswith("/"):
            return expected
        source = upgraded(self.contract, parse_afresh(self.base, name, self.contract.format))
        steps = todays_place(Value.root(self.contract.document_of(source)), from_pointer(pointer)).steps
        return f"{rule} {name}#{to_pointer(steps)}"

    def new_rules(self, case: Json) -> set[str]:
        """The rules that the edits set off."""
        return {finding.rule for finding in self.run(case).findings if label(finding) not in self.standing}

    def differences(self, case: Json) -> list[str]:
        report = self.run(case)
        if self.is_upgraded(case):
            case = {**case, "expect": list(map(self.todays_label, case["expect"]))}
        found = [f for f in report.findings if label(f) in case["expect"] or label(f) not in self.standing]
        expected, actual = Counter(case["expect"]), Counter(map(label, found))
        messages = {label(finding): finding.message for finding in found}
        return [
            *(f"missing: {name}" for name in (expected - actual).elements()),
            *(f"unexpected: {name}: {messages[name]}" for name in (actual - expected).elements()),
            *_other_differences(case, report, found),
        ]


def _other_differences(case: Json, report: Report, found: list[Finding]) -> Iterator[str]:
    document = json.loads(json.dumps(report_document(report)))
    is_as_typed = bool(found) and case.get("subject") == str(found[0].at.subject)
    actual = {
        "worst": next((kind.value for kind in Severity if any(finding.severity is kind for finding in found)), None),
        "line": found[0].at.line if found else None,
        "subject": case["subject"] if is_as_typed else next((one.at.subject.stored for one in found), None),
        "skipped": [stage["number"] for stage in document["stages"] if stage["status"] == "skipped"],
        "overridden": [file.name for file in report.overrides],
        "dataHash": report.data_hash,
    }
    pairs = [(key, value, case[key]) for key, value in actual.items() if key in case]
    for pointer, wanted in case.get("report", {}).items():
        try:
            pairs.append((pointer, descend(document, from_pointer(pointer)), wanted))
        except LookupError:
            yield f"the report has nothing at {pointer}"
    yield from (
        f"{key} is {show(got)}, not {show(want)}" for key, got, want in pairs if identity(got) != identity(want)
    )
    words = " ".join(f"{finding.message} {finding.help or ''}" for finding in found)
    yield from (f"no message says {show(word)}" for word in case.get("says", ()) if word not in words + words.lower())
    unchecked = {gap.rule for gap in report.not_checked}
    yield from (f"{rule} was checked" for rule in case.get("notChecked", ()) if rule not in unchecked)
    yield from (f"no measurement is {show(gate)}" for gate in case.get("gates", ()) if gate not in document["gates"])
