"""`gamedata init`."""

import os
from typing import Annotated

from typer import Argument, Option

from validator.cli.output import emit_page
from validator.cli.progress import progress
from validator.infer.draft import infer_contract, toml_text
from validator.model.errors import ToolError
from validator.model.wording import count
from validator.project.settings import SETTINGS_FILE, find_upwards, relative
from validator.project.writing import write_atomically
from validator.render.page import Page, Styled
from validator.sources.folder import DiskFolder


def init(
    data: Annotated[str, Argument(metavar="DIR", help="The folder of JSON to learn from.")],
    contract: Annotated[str, Option(metavar="DIR", help="Where to write the contract.")] = "schemas",
) -> None:
    """Write a first contract from existing data.

    Infers shapes, id tables and references. Overwrites nothing.
    """
    folder = DiskFolder(data)
    needs_settings = find_upwards(".", SETTINGS_FILE) is None
    if folder.name_of(os.path.realpath(contract)) is not None:
        raise ToolError(
            f"{contract} is inside the data folder, and nothing is written there; run this from a folder above it"
        )
    with progress("Learning from the data"):
        draft = infer_contract(os.path.basename(os.getcwd()) or "My game", folder)
    files = {os.path.join(contract, name): text for name, text in draft.files.items()}
    for path in reversed(files):
        if os.path.lexists(path):
            raise ToolError(f"{path} exists, and init overwrites nothing; choose another folder with --contract")
    needs_settings = needs_settings and folder.name_of(os.path.realpath(SETTINGS_FILE)) is None
    if needs_settings:
        paths = {"data": data, "contract": contract}
        lines = (f"{key} = {toml_text(relative(path).replace(os.sep, '/'))}\n" for key, path in paths.items())
        files[SETTINGS_FILE] = "".join(lines)
    for path, text in files.items():
        write_atomically(path, text.encode(errors="backslashreplace"))
    written = (
        f"Wrote {count(len(draft.files), 'file')} to {contract}{f', and {SETTINGS_FILE}' if needs_settings else ''}."
    )
    command = "gamedata check" if needs_settings else f"gamedata check {data} --contract {contract}"
    emit_page(lambda width: _page(draft.findings, f"{written} Next: {command}", width))


def _page(findings: dict[str, list[str]], closing: str, width: int | None) -> Page:
    page = Page(width)
    for heading, lines in findings.items():
        if lines:
            page.line(Styled(heading, "strong"))
        for line in lines:
            page.paragraph("  ", line, hang=6)
        page.gap()
    page.paragraph("", closing, "passed")
    return page
