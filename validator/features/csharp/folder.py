"""Works out what must change in a folder of generated code. Only files that carry our header are ours."""

import codecs
import os
from collections.abc import Mapping
from pathlib import Path

from validator.engine.files.disk import path_in
from validator.engine.model.errors import ToolError
from validator.project.writing import FileChange, LeftAlone


def changes_in(folder: str, wanted: Mapping[str, str], header: str, suffix: str) -> list[FileChange]:
    """`wanted` has each file's text by its name. Folders inside this one are not looked at."""
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise ToolError(f"{folder} is not a folder; --output names the folder for the generated files")
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    paths = {name: path_in(folder, name) for name in names if name.lower().endswith(suffix)}
    contents = {name: Path(path).read_bytes() for name, path in paths.items() if os.path.isfile(path)}
    ours = {name: raw for name, raw in contents.items() if _as_written(raw).startswith(header.encode())}
    # On Windows and macOS, names that differ only in letter case are one file.
    foreign = {name.casefold(): path for name, path in paths.items() if name not in ours}
    spellings = {name.casefold(): name for name in ours}
    changes = []
    for name, text in wanted.items():
        if path := foreign.get(name.casefold()):
            raise LeftAlone(f"{path} was not generated, and is in the way; rename it, or choose another folder")
        on_disk = name if name in ours else spellings.get(name.casefold(), name)
        before = ours.pop(on_disk, None)
        if before is None or _as_written(before) != text.encode():
            changes.append(FileChange(path=path_in(folder, on_disk), before=before, after=text.encode()))
    return changes + [FileChange(path=paths[name], before=raw, after=None) for name, raw in ours.items()]


def _as_written(raw: bytes) -> bytes:
    """Undoes what a checkout or an editor on Windows does to a file."""
    return raw.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
