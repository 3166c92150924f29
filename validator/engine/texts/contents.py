"""Turns the data of each format into the same thing: for each language in a file, its texts by key."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from validator.engine.formats.format import Fault
from validator.engine.formats.source import SourceFile
from validator.engine.model.values import Json, Steps, descend
from validator.engine.model.wording import as_json, code, show


class TextForm(NamedTuple):
    """One wording of a text."""

    text: str
    steps: Steps


class BundleContents(NamedTuple):
    """Of one language in one file."""

    texts: Mapping[str, str]  # of a text with several forms, the first that is not empty
    forms: Mapping[str, list[TextForm]] = {}  # of the texts that are lists
    root: Steps = ()  # the object that has the keys
    steps: Mapping[str, Steps] = {}  # of the texts that their key does not lead to
    key_steps: Mapping[str, Steps] = {}  # of the keys that stand in Unity's shared data
    smart_keys: frozenset[str] | None = None  # of a Unity table: the texts that are ticked as Smart Strings


class FileContents(NamedTuple):
    by_language: dict[str | None, BundleContents]  # under none if only the file's name can tell the language
    faults: tuple[Fault, ...] = ()
    is_read: bool = True


def unread(fault: Fault) -> FileContents:
    return FileContents({}, faults=(fault,), is_read=False)


def in_pairs(source: SourceFile) -> FileContents:
    return FileContents({None: BundleContents(texts=source.data)})


def in_columns(source: SourceFile) -> FileContents:
    return FileContents({language: _flattened(texts, (language,)) for language, texts in source.data.items()})


def respelt(bundle: BundleContents, data: Json, spellings: Mapping[str, str]) -> BundleContents:
    """With other names for some keys. `data` is that of the bundle's file."""
    holder = descend(data, map(str, bundle.root))
    return bundle._replace(
        texts={spellings.get(key, key): text for key, text in bundle.texts.items()},
        forms={spellings.get(key, key): forms for key, forms in bundle.forms.items()},
        steps={new: (*bundle.root, *(steps_to_key(holder, old) or ())) for old, new in spellings.items()},
    )


def filled_from(bundle: BundleContents, fallback: BundleContents) -> BundleContents:
    """Where the bundle's text is empty, with that of the fallback, which has the same keys and no nesting."""
    empty = {key: fallback.texts[key] for key, text in bundle.texts.items() if not text}
    return bundle._replace(
        texts={**bundle.texts, **empty},
        forms={**bundle.forms, **{key: fallback.forms[key] for key in empty if key in fallback.forms}},
        steps={key: (*fallback.root, key) for key in empty},
    )


def in_json(source: SourceFile) -> FileContents:
    if not isinstance(source.data, dict):
        message = f"the file must be an object with a key for each text, but is {show(source.data)}"
        return unread(Fault("invalid-text-file", message=message, span=source.layout.span(())))
    contents = _flattened(source.data, ())
    has_lost_some = contents.texts is not source.data and len(contents.texts) < _count_texts(source.data)
    return FileContents({None: contents}, faults=tuple(_written_two_ways(source)) if has_lost_some else ())


def steps_to_key(data: Json, key: str) -> Steps | None:
    """Any dot of a key may or may not be a step into an object."""
    if key in data and not isinstance(data[key], dict):
        return (key,)
    for dot in re.finditer(r"\.", key):
        inner = data.get(key[: dot.start()])
        if isinstance(inner, dict) and (steps := steps_to_key(inner, key[dot.end() :])):
            return (key[: dot.start()], *steps)
    return None


def _flattened(data: dict[str, Json], root: Steps) -> BundleContents:
    if _has_only_texts(data):
        return BundleContents(texts=data, root=root)
    texts: dict[str, str] = {}
    forms: dict[str, list[TextForm]] = {}

    def add(members: dict[str, Json], prefix: str, steps: Steps) -> None:
        for step, value in members.items():
            if type(value) is str:
                texts[prefix + step] = value
            elif type(value) is dict:
                add(value, f"{prefix}{step}.", (*steps, step))
            else:
                some = forms[prefix + step] = list(_forms_in(value, (*steps, step)))
                texts[prefix + step] = some[0].text if some else ""

    add(data, "", root)
    return BundleContents(texts=texts, forms=forms, root=root)


def _has_only_texts(data: dict[str, Json]) -> bool:
    return set(map(type, data.values())) <= {str}


def _count_texts(data: dict[str, Json]) -> int:
    if _has_only_texts(data):
        return len(data)
    return sum(_count_texts(value) if type(value) is dict else 1 for value in data.values())


def _forms_in(value: Json, steps: Steps) -> Iterator[TextForm]:
    if isinstance(value, list | dict):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        for step, member in members:
            yield from _forms_in(member, (*steps, step))
    elif value is not None and value != "":
        yield TextForm(text=value if isinstance(value, str) else as_json(value), steps=steps)


def _written_two_ways(source: SourceFile) -> Iterator[Fault]:
    first_seen: dict[str, Steps] = {}
    pending: list[tuple[Steps, Json]] = [((), source.data)]
    for outer, members in pending:
        for step, value in members.items():
            steps = (*outer, step)
            key = ".".join(map(str, steps))
            if isinstance(value, dict):
                pending.append((steps, value))
            elif (earlier := first_seen.setdefault(key, steps)) != steps:
                yield Fault(
                    "duplicate-key",
                    message=f"{code(key)} occurs twice in this file, nested in two ways",
                    help="keep one of them",
                    span=source.layout.span(steps, is_key=True),
                    steps=steps,
                    earlier=source.layout.span(earlier, is_key=True),
                    has_same_value=isinstance(value, str) and value == descend(source.data, map(str, earlier)),
                )
