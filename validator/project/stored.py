"""The small JSON files that people keep for us, such as the snapshot. Any that we might misread is refused."""

from typing import NamedTuple

from validator.engine.files.disk import DISK, FileReader, read_own_file
from validator.engine.formats.json.parser import STRICT_JSON
from validator.engine.formats.source import SourceFile
from validator.engine.model.errors import ToolError
from validator.engine.model.values import TYPE_NAMES, Json
from validator.engine.model.wording import as_json, code, listed, printable, show

SCALAR = (str, int, float, bool, type(None))


class StoredList(NamedTuple):
    required: tuple[str, ...]  # each of them text
    optional: dict[str, tuple[type, ...]]
    since_format: int = 1  # a list of format 1 is always there, and a later one only while it has entries
    later_keys: dict[str, int] = {}  # noqa: RUF012  each with the format that brought it


class StoredForm(NamedTuple):
    """A file of the form `{"format": 1, key: [entry, ...]}`."""

    what: str  # for messages
    lists: dict[str, StoredList]  # by key
    order: tuple[str, ...]  # the keys by which entries are sorted


ACCEPTED = "accepted"
_ANY = tuple(TYPE_NAMES)
_CHANGE = StoredList(("rule", "subject", "reason"), optional={"file": (str,), "old": _ANY, "new": _ANY, "base": (str,)})
CHANGES_FORM = StoredForm(what="accepted-changes file", lists={ACCEPTED: _CHANGE}, order=("file", "subject", "rule"))


def load_stored(path: str, form: StoredForm, tree: FileReader = DISK) -> SourceFile:
    try:
        source = read_own_file(path, STRICT_JSON, tree)
        check_stored(source, form)
    except ValueError as error:
        raise ToolError(f"the {form.what} {path} cannot be used, and is left as it is: {error}") from None
    return source


def check_stored(source: SourceFile, form: StoredForm) -> None:
    """Raises ValueError."""
    _check_form(source.data, form)
    for key, kind in form.lists.items():
        for index, entry in enumerate(source.data.get(key, ())):
            if problem := _entry_problem(entry, dict.fromkeys(kind.required, (str,)), kind.optional):
                raise ValueError(f"line {source.locate((key, index)).line}: {problem}")


def stored_text(form: StoredForm, lists: dict[str, list[dict[str, Json]]], like: SourceFile | None) -> bytes:
    """One entry a line, so that two branches' changes merge. The line ends are those of the file that it replaces.

    It has the lowest format that can hold it, so that a colleague's older release reads it for as long as it can.
    """
    present = {key: kind for key, kind in form.lists.items() if kind.since_format == 1 or lists.get(key)}
    formats = [kind.since_format for kind in present.values()]
    formats += [
        kind.later_keys.get(name, 1) for key, kind in present.items() for one in lists.get(key, ()) for name in one
    ]
    members = [f'  "format": {max(formats)}']
    for key in present:
        entries = sorted(lists.get(key, ()), key=lambda entry: [_as_text(entry.get(name, "")) for name in form.order])
        lines = ",\n".join(f"    {printable(as_json(entry))}" for entry in entries)
        members.append(f'  "{key}": [\n{lines}\n  ]' if lines else f'  "{key}": []')
    content = "".join(["{\n", ",\n".join(members), "\n}\n"]).encode()
    return content.replace(b"\n", b"\r\n") if like and b"\r\n" in (like.raw or b"") else content


def _as_text(value: Json) -> str:
    return value if isinstance(value, str) else as_json(value)


def _check_form(content: Json, form: StoredForm) -> None:
    newest = max(format for kind in form.lists.values() for format in (kind.since_format, *kind.later_keys.values()))
    format = content.get("format", 1) if isinstance(content, dict) else 1
    if type(format) is not int or not 1 <= format <= newest:
        raise ValueError(f"its `format` is {show(format)}, and this release reads up to {newest}; upgrade gamedata")
    always = {key for key, kind in form.lists.items() if kind.since_format == 1}
    has_its_keys = isinstance(content, dict) and {"format", *always} <= content.keys() <= {"format", *form.lists}
    if not has_its_keys or not all(isinstance(content.get(key, []), list) for key in form.lists):
        raise ValueError(f'it must have the form {{"format": {format}, "{min(always)}": [...]}}')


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
