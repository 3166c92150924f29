"""Applies a case's edits in memory."""

from validator.engine.files.memory import MemoryFolder
from validator.engine.formats.format import Format
from validator.engine.formats.source import SourceFile
from validator.engine.loading.reader import parse_afresh
from validator.engine.model.edits import Edit, Insert, Remove, RenameKey, SetValue
from validator.engine.model.values import Json, descend, from_pointer, steps_to, to_pointer


def apply(edit: Json, folder: MemoryFolder, data: MemoryFolder, format: Format) -> None:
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
