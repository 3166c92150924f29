"""Reads the small JSON files that people keep for us, and refuses any that we might misread."""

from validator.formats.document import Document
from validator.formats.files import load_own_file
from validator.formats.json.dialect import Dialect
from validator.model.errors import ToolError
from validator.model.values import TYPE_NAMES, Json
from validator.model.wording import code, listed, show

FORMAT = 1
SCALAR = (str, int, float, bool, type(None))


def load_entries(
    path: str, what: str, key: str, required: tuple[str, ...], optional: dict[str, tuple[type, ...]]
) -> Document:
    """A file of the form `{"format": 1, key: [entry, ...]}`, in which every required field is text."""
    try:
        document = load_own_file(path, Dialect())
        _check_form(document.data, key)
        for index, entry in enumerate(document.data[key]):
            if problem := _entry_problem(entry, dict.fromkeys(required, (str,)), optional):
                raise ValueError(f"line {document.locate_at((key, index)).line}: {problem}")
    except ValueError as error:
        raise ToolError(f"the {what} {path} cannot be used, and is left as it is: {error}") from None
    return document


def _check_form(content: Json, key: str) -> None:
    if isinstance(content, dict) and "format" in content and repr(content["format"]) != str(FORMAT):
        raise ValueError(
            f"its `format` is {show(content['format'])}, and this release reads {FORMAT}; upgrade gamedata"
        )
    if not isinstance(content, dict) or content.keys() != {"format", key} or not isinstance(content[key], list):
        raise ValueError(f'it must have the form {{"format": {FORMAT}, "{key}": [...]}}')


def _entry_problem(entry: Json, required: dict[str, tuple[type, ...]], optional: dict[str, tuple[type, ...]]) -> str:
    fields = required | optional
    if not isinstance(entry, dict):
        return f"each entry must be an object with {listed([code(name) for name in required])}"
    for name, value in entry.items():
        if name not in fields:
            return f"{code(name)} is not one of {listed([code(name) for name in fields])}"
        if type(value) not in fields[name]:
            return f"{code(name)} must be of type {listed([TYPE_NAMES[kind] for kind in fields[name]], 'or')}"
    return next((f"add {code(name)} to this entry" for name in required if name not in entry), "")
