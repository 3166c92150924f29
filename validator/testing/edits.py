"""Applies a case's edits in memory."""

import json

from validator.formats.json.dialect import Dialect
from validator.model.values import Json, descend, from_pointer
from validator.sources.memory import MemoryFolder


def apply(edit: Json, data: MemoryFolder, overrides: MemoryFolder, dialect: Dialect) -> None:
    """Raises LookupError or ValueError if the edit does not fit the data."""
    name, folder = edit["file"], overrides if edit.get("override") else data
    if "write" in edit:
        folder.files[name] = edit["write"].encode()
        return
    document = (folder if folder.files.get(name) else data).document(name, dialect)
    if document.raw is None or folder.files.get(name, b"") is None:
        raise LookupError(f"there is no file {name}")
    if "delete" in edit:
        folder.files[name] = None
    elif "move" in edit:
        folder.files[name], folder.files[name[: name.rfind("/") + 1] + edit["move"]] = None, document.raw
    elif "encode" in edit:
        folder.files[name] = document.source.text.encode(edit["encode"])
    elif "replace" in edit:
        if edit["replace"] not in document.source.text:
            raise LookupError(f"{name} does not hold that text")
        folder.files[name] = document.source.text.replace(edit["replace"], edit["with"], edit.get("count", 1)).encode()
    else:
        _edit_value(document.data, edit)
        folder.files[name] = json.dumps(document.data, indent=2, ensure_ascii=False).encode()


def _edit_value(root: Json, edit: Json) -> None:
    *steps, last = from_pointer(edit.get("set") or edit.get("remove") or edit["rename"])
    parent = descend(root, steps)
    if not isinstance(parent, dict | list) or ("rename" in edit and isinstance(parent, list)):
        raise LookupError("the pointer leads into a value that cannot be edited like that")
    container: Json = parent
    step = int(last) if isinstance(parent, list) and last != "-" else last
    if "remove" in edit:
        del container[step]
    elif "rename" in edit:
        container[edit["to"]] = container.pop(step)
    elif isinstance(parent, list) and step == "-":
        parent.append(edit["to"])
    else:
        container[step] = edit["to"]
