"""`gamedata init --update`: brings a contract, and the snapshot, up to date with the data."""

import os
from collections.abc import Callable
from pathlib import Path

from validator.engine.files.disk import path_in
from validator.engine.model.wording import listed
from validator.features.init.evidence import EVIDENCE_FILE, evidence_text, finding_lines
from validator.features.init.files.inventory import InitRequest
from validator.features.init.gaps import find_gaps
from validator.features.init.screen import fits, one_screen
from validator.features.init.updating.additions import add_new_names
from validator.features.init.updating.learning import Learner
from validator.features.init.updating.loosening import allow_dialect, loosen
from validator.features.init.updating.moves import follow_assets, follow_files, follow_translations
from validator.features.init.updating.new_files import leave_out, place_new_files
from validator.features.init.updating.outside_ids import take_in_outside_ids
from validator.features.init.updating.state import NOT_ADDED, UpdateState
from validator.project.project import Project
from validator.project.setup import find_upwards, relative
from validator.project.writing import FileChange, write_together
from validator.report.page import Page

_NOW_KNOWN = "Likely mistakes that a new check found (correct them; ci lets these ones pass)"
_NOW_REPORTED = "Now reported by check (correct or accept them, or ci will fail)"
_STILL_REPORTED = "Still reported by check"
_MOST_NAMED = 3
_MOST_ROUNDS = 8  # a change may uncover more: a new tag leads to a branch, whose references name outside ids


def update_project(request: InitRequest, project: Project) -> Callable[[int | None], Page]:
    """Returns what to show, for a screen's width."""
    state = UpdateState(project)
    _update(request._replace(mods=project.mod_folders), state)
    acceptance, sections = state.acceptance, dict(state.lines)
    # What is accepted in a mod that only this run loads would be a stale entry for `ci`.
    if acceptance.passed_before and state.record.exists and not project.setup.choices.mods:
        ours = [found for found in acceptance.unaccepted if not _joined_an_old_schema(state, found.at.file)]
        sections[_NOW_KNOWN] = finding_lines(acceptance.accept_near_misses(ours))
    sections[_NOW_REPORTED if acceptance.passed_before else _STILL_REPORTED] = finding_lines(acceptance.unaccepted)
    changes = state.edited.changes()
    if not changes:
        return lambda width: one_screen(sections, None, f"There is nothing to add to {request.contract}.", width)
    changes += acceptance.snapshot_changes()
    changed = listed([relative(change.path) for change in changes], most=_MOST_NAMED)
    evidence = None if fits(sections) else path_in(request.contract, EVIDENCE_FILE)
    if evidence:
        before = Path(evidence).read_bytes() if os.path.exists(evidence) else None
        report = evidence_text(sections, "What `gamedata init --update` did, and why.").encode()
        changes.append(FileChange(evidence, before, after=report if before is None else before + b"\n" + report))
    write_together(changes, project.setup)
    return lambda width: one_screen(sections, evidence, f"Changed {changed}.", width)


def _joined_an_old_schema(state: UpdateState, file: str) -> bool:
    """Then what is found in it breaks a check that the team already had."""
    before, now = state.project.contract.files.of(file), state.contract.files.of(file)
    if now is None or not os.path.exists(now.schema.address.path):
        return False
    return before is None or before.schema.address.path != now.schema.address.path


def _update(request: InitRequest, state: UpdateState) -> None:
    learner = Learner(request, state)
    leave_out(state, request, learner.inventory)
    allow_dialect(state, learner.inventory.dialect_reasons)
    follow_translations(state, learner.inventory.translations)
    follow_files(state, learner.inventory)
    follow_assets(state, learner.inventory.assets)
    state.check_again()
    place_new_files(state, learner)
    state.check_again()
    for _ in range(_MOST_ROUNDS):
        state.lines[NOT_ADDED].clear()
        gaps = find_gaps(state.validation.dataset)
        loosen(state, gaps)
        add_new_names(state, learner, gaps)
        take_in_outside_ids(state)
        if not state.check_again():
            break
    if not find_upwards(request.data, ".git"):
        state.record.add_entries(state.validation.index)
