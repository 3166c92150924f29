"""Turns the data of each format into the same thing: for each language in a file, its texts by key."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from validator.engine.formats.flat import repeated_key
from validator.engine.formats.format import Fault
from validator.engine.formats.source import SourceFile
from validator.engine.model.values import Json, Steps
from validator.engine.model.wording import as_json, show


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
    flags: Mapping[str, frozenset[str]] = {}  # of a `.po`: such as `c-format`
    has_lost_some: bool = False  # two texts had one key

    def steps_to(self, key: str) -> Steps:
        return self.steps.get(key) or (*self.root, key)


class FileContents(NamedTuple):
    by_language: dict[str | None, BundleContents]  # under none if only the file's name can tell the language
    faults: tuple[Fault, ...] = ()
    is_read: bool = True


def unread(fault: Fault) -> FileContents:
    return FileContents({}, faults=(fault,), is_read=False)


def in_columns(source: SourceFile) -> FileContents:
    return FileContents({language: _flattened(texts, (language,)) for language, texts in source.data.items()})


def in_object(source: SourceFile) -> FileContents:
    """Of JSON, or of lines that each have a key and a text."""
    if not isinstance(source.data, dict):
        message = f"the file must be an object with a key for each text, but is {show(source.data)}"
        return unread(Fault("invalid-text-file", message=message, span=source.layout.span(())))
    contents = _flattened(source.data, ())
    return FileContents({None: contents}, faults=tuple(_written_two_ways(source)) if contents.has_lost_some else ())


def respelt(bundle: BundleContents, spellings: Mapping[str, str]) -> BundleContents:
    """With other names for some keys."""
    return bundle._replace(
        texts={spellings.get(key, key): text for key, text in bundle.texts.items()},
        forms={spellings.get(key, key): forms for key, forms in bundle.forms.items()},
        flags={spellings.get(key, key): flags for key, flags in bundle.flags.items()},
        steps={**bundle.steps, **{new: bundle.steps_to(old) for old, new in spellings.items()}},
    )


def filled_from(bundle: BundleContents, fallback: BundleContents) -> BundleContents:
    """Where the bundle's text is empty, with that of the fallback, which has the same keys and no nesting."""
    empty = {key: fallback.texts[key] for key, text in bundle.texts.items() if not text}
    return bundle._replace(
        texts={**bundle.texts, **empty},
        forms={**bundle.forms, **{key: fallback.forms[key] for key in empty if key in fallback.forms}},
        steps={key: (*fallback.root, key) for key in empty},
    )


def _flattened(data: dict[str, Json], root: Steps) -> BundleContents:
    types = set(map(type, data.values()))
    if types <= {str}:
        return BundleContents(texts=data, root=root)
    values, places, has_lost_some = data, {}, False
    if dict in types:
        leaves = list(_leaves(data, "", root))
        values, places = {key: value for key, _, value in leaves}, {key: steps for key, steps, _ in leaves}
        has_lost_some = len(values) < len(leaves)
    forms = {
        key: list(_forms_in(value, places.get(key) or (*root, key)))
        for key, value in values.items()
        if type(value) is not str
    }
    texts = values | {key: some[0].text if some else "" for key, some in forms.items()}
    return BundleContents(texts=texts, forms=forms, root=root, steps=places, has_lost_some=has_lost_some)


def _leaves(members: dict[str, Json], prefix: str, outer: Steps) -> Iterator[tuple[str, Steps, Json]]:
    """Each value that is no object, after its key and its steps. Nested keys are joined by dots."""
    for step, value in members.items():
        if type(value) is dict:
            yield from _leaves(value, f"{prefix}{step}.", (*outer, step))
        else:
            yield prefix + step, (*outer, step), value


def _forms_in(value: Json, steps: Steps) -> Iterator[TextForm]:
    if isinstance(value, list | dict):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        for step, member in members:
            yield from _forms_in(member, (*steps, step))
    elif value is not None and value != "":
        yield TextForm(text=value if isinstance(value, str) else as_json(value), steps=steps)


def _written_two_ways(source: SourceFile) -> Iterator[Fault]:
    """As `a.b` is in `{"a.b": "", "a": {"b": ""}}`."""
    first_seen: dict[str, tuple[Steps, Json]] = {}
    for key, steps, value in _leaves(source.data, "", ()):
        earlier, its_value = first_seen.setdefault(key, (steps, value))
        if earlier != steps:
            span, earlier_span = (source.layout.span(place, is_key=True) for place in (steps, earlier))
            fault = repeated_key(key, steps, span, earlier_span, has_same_value=value == its_value)
            yield fault._replace(message=f"{fault.message}, nested in two ways", help="keep one of them")
