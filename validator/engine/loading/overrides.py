"""Picks the overrides: the files that stand in for shipped ones of the same name."""

from validator.engine.contract.contract import Contract
from validator.engine.files.folder import Folder
from validator.engine.loading.picking import Picked, could_be_data
from validator.engine.loading.sources import FileIssue
from validator.engine.loading.unclaimed import Unclaimed, wrong_case
from validator.engine.model.findings import Severity
from validator.engine.model.layers import OVERRIDES
from validator.engine.model.similar import Names
from validator.engine.model.wording import code


def pick_overrides(contract: Contract, folder: Folder, shipped: Picked) -> tuple[list[str], list[FileIssue]]:
    unclaimed = Unclaimed(folder.names(lambda name: could_be_data(contract, name)))
    manifest = contract.manifest.file if contract.manifest else None
    wanted = dict.fromkeys(name for name in (*(shipped.wanted or ()), *contract.files.required) if name != manifest)
    names, issues = [], []
    for name in wanted:
        found = unclaimed.claim(name, keep=wanted)
        if found is None or name not in shipped.files:
            continue  # a shipped file that is missing has its own finding
        if found == name:
            names.append(name)
        else:
            issues.append(wrong_case(name, found, folder.path(found), OVERRIDES))
    if unclaimed.names:
        known = Names(wanted)
        issues += [_unused(name, folder.path(name), known, manifest) for name in unclaimed.names]
    return names, issues


def _unused(name: str, path: str, known: Names, manifest: str | None) -> FileIssue:
    if manifest and name.lower() == manifest.lower():
        help = "the manifest cannot be overridden; remove this file"
    elif near := known.closest(name) or known.closest(name.rpartition("/")[2].removesuffix(".txt")):
        help = f"did you mean {code(near[0])}?"
    else:
        help = "give it the name of the file that it should replace, or remove it"
    message = f"the override {code(name)} replaces no data file, so it has no effect"
    return FileIssue(
        "unused-override", Severity.WARNING, name=name, path=path, message=message, help=help, layer=OVERRIDES
    )
