"""The edits that give a text another key, in the file of every language."""

from collections.abc import Iterator

from validator.engine.formats.names import is_comment_key
from validator.engine.model.edits import Edit, Insert, Remove, RenameKey, SetValue
from validator.engine.model.errors import Refusal
from validator.engine.model.values import Json, Steps, descend
from validator.engine.model.wording import code, show
from validator.engine.texts.files import TextBundle, TextFile
from validator.engine.texts.formats.language_csv import CONTEXT_MARK
from validator.engine.texts.settings import JSON
from validator.engine.texts.table import TextTable


def key_edits(table: TextTable, old: str, new: str) -> list[tuple[TextFile, list[Edit]]]:
    """`old` is a name by which the data can refer to a text. Its plural forms and its contexts go with it."""
    suffix = table.settings.suffix
    is_reserved = (
        is_comment_key(new)
        if suffix == JSON
        else table.settings.has_contexts and (new.startswith("?") or CONTEXT_MARK in new)
    )
    if not new or not new.isprintable() or new != new.strip() or is_reserved:
        raise Refusal(f"{code(new)} is not a valid key in {code(table.settings.name)}")
    for file in table.files:
        if file in table.unread or file.source.faults:
            raise Refusal(f"fix {file.name} first: it cannot be read, and may have this key")
    found = []
    for bundle in table.bundles:
        if renames := _renames_in(bundle, table, old, new):
            file = bundle.key_place(next(iter(renames))).file
            edits = list(_in_json(bundle, renames) if suffix == JSON else _in_place(bundle, renames))
            try:
                file.source.edited(edits)
            except ValueError as error:
                raise Refusal(f"{show(new)} cannot be a key in {file.name}: {error}") from None
            found.append((file, edits))
    return found


def _renames_in(bundle: TextBundle, table: TextTable, old: str, new: str) -> dict[str, str]:
    """Each key of the bundle that changes, with what it becomes."""
    keys = table.keys_in(bundle, old)
    renames = {key: new + key.removeprefix(old) for key in keys}
    repeated = [fault.steps for fault in bundle.file.faults(table.settings.suffix) if fault.rule == "duplicate-key"]
    if bundle.file.shared:
        repeated += [fault.steps for fault in bundle.file.shared.faults(table.settings.suffix)]
    for key in renames:
        if not key.startswith(old):
            raise Refusal(f"{bundle.file.name} has {code(key)} as a plural form of this text; rename them by hand")
    for renamed in (new, *renames.values()):
        if renamed in bundle.texts:
            raise Refusal(f"{bundle.file.name} already has the key {show(renamed)}")
    if renames and repeated:
        raise Refusal(f"fix the duplicate key in {bundle.file.name} first: it may hide this one")
    return renames


def _in_place(bundle: TextBundle, renames: dict[str, str]) -> Iterator[Edit]:
    for key, renamed in renames.items():
        _, steps, is_key = bundle.key_place(key)
        yield RenameKey(steps, renamed.partition(CONTEXT_MARK)[0]) if is_key else SetValue(steps, renamed)


def _in_json(bundle: TextBundle, renames: dict[str, str]) -> Iterator[Edit]:
    """In a nested file, a text whose new key begins differently moves to the object that the key leads to."""
    data = bundle.file.source.data
    is_flat = not any(isinstance(value, dict) for value in data.values())
    inserts: dict[Steps, Json] = {}
    for steps, renamed in _whole_objects(bundle, renames).items():
        outer = "".join(f"{step}." for step in steps[:-1])
        rest = renamed.removeprefix(outer)
        stays = renamed.startswith(outer) and (is_flat or "." in str(steps[-1]) or "." not in rest)
        if stays and rest not in descend(data, map(str, steps[:-1])):
            yield RenameKey(steps, rest)
        else:
            yield Remove(steps)
            _put(inserts, bundle, renamed, descend(data, map(str, steps)))
    yield from (Insert(steps, value) for steps, value in inserts.items())


def _whole_objects(bundle: TextBundle, renames: dict[str, str]) -> dict[Steps, str]:
    """An object that holds only a text's plural forms is renamed as one."""
    places = {bundle.contents.steps_to(key): renamed for key, renamed in renames.items()}
    steps, renamed = next(iter(places.items()))
    holder = descend(bundle.file.source.data, map(str, steps[:-1]))
    are_its_forms = len(places) > 1 and all(new.endswith(f".{place[-1]}") for place, new in places.items())
    if are_its_forms and len(steps) > 1 and places.keys() == {(*steps[:-1], key) for key in holder}:
        return {steps[:-1]: renamed.rpartition(".")[0]}
    return places


def _put(inserts: dict[Steps, Json], bundle: TextBundle, key: str, value: Json) -> None:
    """Into the deepest object that the file has on the way, inside new ones for the rest."""
    parts, holder = key.split("."), bundle.file.source.data
    depth = 0
    while depth < len(parts) - 1 and isinstance(holder.get(parts[depth]), dict):
        holder, depth = holder[parts[depth]], depth + 1
    if parts[depth] in holder:
        raise Refusal(f"{bundle.file.name} already has the key {show('.'.join(parts[: depth + 1]))}")
    *outer, last = tuple(parts[: depth + 1]), *parts[depth + 1 :]
    target: Json = inserts
    for step in outer:
        target = target.setdefault(step, {})
    target[last] = value
