"""The one place that opens a file to parse it."""

import os
import stat

from validator.formats.document import MAX_BYTES, Document, Fault
from validator.formats.json.dialect import Dialect
from validator.formats.json.parser import parse, unreadable

TOO_LARGE = Fault("unreadable-file", f"the file is larger than {MAX_BYTES // 2**20} MiB", "split it into several")


def parse_file(name: str, path: str, dialect: Dialect, earlier: Document | None = None) -> Document:
    """Gives back the `earlier` document if the bytes are still the same."""
    try:
        # Checked before opening, because opening a pipe or a device can block for ever.
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
            fault = Fault("unreadable-file", f"this is {kind}, not a regular file", "put the JSON file in its place")
            return unreadable(name, path, fault)
        if status.st_size > MAX_BYTES:
            return unreadable(name, path, TOO_LARGE)
        with open(path, "rb", buffering=0) as file:
            raw = file.readall()
    except OSError as error:
        cause = "it is a link to nothing" if os.path.islink(path) and not os.path.exists(path) else error.strerror
        return unreadable(name, path, Fault("unreadable-file", f"the file cannot be read: {cause}"))
    return earlier if earlier and earlier.raw == raw else parse(name, path, raw, dialect)


def load_own_file(path: str, dialect: Dialect) -> Document:
    """A file that the tool itself needs, such as a schema: any fault in it raises ValueError with the line."""
    document = parse_file(os.path.basename(path), path, dialect)
    if document.faults:
        fault = document.faults[0]
        line = f"line {document.locate(fault.span).line}: " if fault.span else ""
        raise ValueError(line + fault.message + (f"; {fault.help}" if fault.help else ""))
    return document
