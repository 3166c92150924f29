"""`gamedata init --update`: writes what has changed, and says so."""

import os
from collections.abc import Callable
from pathlib import Path

from validator.engine.files.disk import path_in
from validator.engine.model.wording import listed
from validator.features.init.evidence import EVIDENCE_FILE, evidence_text
from validator.features.init.files.inventory import InitRequest
from validator.features.init.screen import fits, one_screen
from validator.features.init.updating.update import update_contract
from validator.project.project import Project
from validator.project.setup import relative
from validator.project.writing import FileChange, write_together
from validator.report.page import Page

_MOST_NAMED = 3


def update_project(request: InitRequest, project: Project) -> Callable[[int | None], Page]:
    """Returns what to show, for a screen's width."""
    request = request._replace(mods=project.mod_folders)
    changes, sections = update_contract(request, project.contract, project.folders())
    if not changes:
        return lambda width: one_screen(sections, None, f"There is nothing to add to {request.contract}.", width)
    changed = listed([relative(change.path, request.contract) for change in changes], most=_MOST_NAMED)
    evidence = None if fits(sections) else path_in(request.contract, EVIDENCE_FILE)
    if evidence:
        before = Path(evidence).read_bytes() if os.path.exists(evidence) else None
        report = evidence_text(sections, "What `gamedata init --update` did, and why.").encode()
        changes.append(FileChange(evidence, before, after=report if before is None else before + b"\n" + report))
    write_together(changes, project.setup)
    return lambda width: one_screen(sections, evidence, f"Changed {changed}, in {request.contract}.", width)
