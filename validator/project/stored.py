"""The small JSON files that people keep for us, such as the snapshot. Any that we might misread is refused."""

from typing import NamedTuple

from validator.formats.disk import DISK, FileTree, read_own_file
from validator.formats.json.parser import STRICT_JSON
from validator.formats.source import SourceFile
from validator.model.errors import ToolError
from validator.model.values import TYPE_NAMES, Json
from validator.model.wording import as_json, code, listed, printable, show

FORMAT = 1
SCALAR = (str, int, float, bool, type(None))


class StoredForm(NamedTuple):
    """A file of the form `{"format": 1, key: [entry, ...]}`."""

    what: str  # for messages
    key: str
    required: tuple[str, ...]  # each of them text
    optional: dict[str, tuple[type, ...]]


def load_stored(path: str, form: StoredForm, tree: FileTree = DISK) -> SourceFile:
    try:
        source = read_own_file(path, STRICT_JSON, tree)
        _check_form(source.data, form.key)
        for index, entry in enumerate(source.data[form.key]):
            if problem := _entry_problem(entry, dict.fromkeys(form.required, (str,)), form.optional):
                raise ValueError(f"line {source.locate((form.key, index)).line}: {problem}")
    except ValueError as error:
        raise ToolError(f"the {form.what} {path} cannot be used, and is left as it is: {error}") from None
    return source


def stored_text(form: StoredForm, entries: list[dict[str, Json]], like: SourceFile | None) -> bytes:
    """One entry a line, so that two branches' changes merge. The line ends are those of the file that it replaces."""
    lines = ",\n".join(f"    {printable(as_json(entry))}" for entry in entries)
    listing = f"[\n{lines}\n  ]" if lines else "[]"
    content = f'{{\n  "format": {FORMAT},\n  "{form.key}": {listing}\n}}\n'.encode()
    return content.replace(b"\n", b"\r\n") if like and b"\r\n" in (like.raw or b"") else content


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
