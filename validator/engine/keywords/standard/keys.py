"""Missing and unknown keys, judged together, because a misspelt key is both and is one mistake."""

from validator.engine.data import naming
from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.keywords.ledger import MISSING_KEY, RENAMED_KEY, UNKNOWN_KEY, Ledger
from validator.engine.keywords.messages import suggest
from validator.engine.keywords.was import former_keys, renamed
from validator.engine.model.edits import Insert
from validator.engine.model.findings import Fix
from validator.engine.model.similar import Names, did_you_mean
from validator.engine.model.wording import code, listed, show

_SHORTEST_LOOKALIKE = 4  # any shorter key is a near miss of too many others


class FaultyKeys:
    """Those of one object, in the order in which they were found."""

    def __init__(self, record: Value) -> None:
        self.record = record
        self.missing: dict[str, None] = {}
        self.unknown: dict[str, None] = {}


def note_unreliable_key(record: Value, key: str, ledger: Ledger) -> None:
    """A bad or absent key may hide ids: those under it, and those in the branches that it chooses between."""
    nodes = record.shape.nodes
    if key not in record:
        ledger.leave_unwalked(record, [child for node in nodes for child in node.declared_at(key)])
    for node in nodes:
        if node.condition and any(key in test.properties for test in node.condition.possible):
            branches = [branch for branch in (node.then, node.otherwise) if branch]
            ledger.leave_unwalked(record, branches)
            parts = [part for branch in branches for part in branch.possible]
            described = {name for part in parts for name in (*part.properties, *part.keywords.get("required", ()))}
            ledger.leave_undecided(record, key, described)


def report_keys(keys: FaultyKeys, ledger: Ledger) -> None:
    record, missing, unknown = keys.record, keys.missing, keys.unknown
    moves = {former: move for former, move in former_keys(record.shape).items() if former in record}
    for former, move in moves.items():
        unknown.pop(former, None)
        missing.pop(move.key, None)
        note_unreliable_key(record, move.key, ledger)
        ledger.add(RENAMED_KEY, renamed(record.key(former)))
    refused = {key for node in record.shape.nodes for key, field in node.properties.items() if field.written is False}
    declared = [key for key in record.shape.declared_keys if key not in refused]
    absent = Names(dict.fromkeys(key for key in (*missing, *declared) if key not in record))
    for key in unknown | _lookalikes(record, missing):
        if key in moves:
            continue
        meant, fixes = suggest(record.key(key), absent) if key not in refused else ([], ())
        replaced = next((name for name in meant if name in missing), None)
        if replaced is not None:
            del missing[replaced]
        elif key not in unknown:
            continue
        for name in meant:
            note_unreliable_key(record, name, ledger)
        if key in refused:
            message, help = f"{code(key)} does not belong here{_because(record)}", "remove it"
        else:
            message, help = f"{code(key)} is not a known key", did_you_mean(meant) or _known_keys(declared)
        ledger.add(UNKNOWN_KEY, Problem(record.key(key), message, help=help, fixes=fixes))
    for key in missing:
        note_unreliable_key(record, key, ledger)
    is_open_to_some = record.shape.keywords.get("x-open") and any(key not in declared for key in record.value)
    is_sure = not (unknown or moves or is_open_to_some)  # a stray key may hold the value that is meant
    defaults = {key: _default_fixes(record, key, is_sure) for key in missing}
    if missing and record.origin.document.layer.is_override:
        first = next(iter(missing))
        problem = _left_out_of_override(record, list(missing))
        fixes = defaults[first] if all(defaults.values()) else ()  # otherwise it is no older copy, but a part of one
        ledger.add(MISSING_KEY, problem._replace(fixes=fixes), missing_key=first)
    else:
        for key in missing:
            ledger.add(MISSING_KEY, _missing(record, key)._replace(fixes=defaults[key]), missing_key=key)


def _default_fixes(record: Value, key: str, is_sure: bool) -> tuple[Fix, ...]:
    field, written = record.shape.member(key).base, record.origin
    if "default" not in field.keywords or naming.ID in field.keywords or _keys_that_need(record, key):
        return ()
    default = field.keywords["default"]
    if not isinstance(written.value, dict) or key in written or not field.accepts(default):
        return ()
    # In a mod's patch, the default would hide the value that the game gives the key later.
    is_a_patch = written.document.layer.is_mod and written.value != record.value
    return (Fix(Insert((*written.steps, key), default), is_safe=is_sure and not is_a_patch),)


def _lookalikes(record: Value, missing: dict[str, None]) -> dict[str, None]:
    """An open object allows any key, but one that is nearly a missing key is still that key, misspelt."""
    if not missing:
        return {}
    required = Names(missing)
    spare = [key for key in record.value if not any(node.declared_at(key) for node in record.shape.nodes)]
    return {key: None for key in spare if len(key) >= _SHORTEST_LOOKALIKE and required.closest(key)}


def _known_keys(declared: list[str]) -> str:
    return f"remove it; the keys here are {listed([code(key) for key in declared])}" if declared else "remove it"


def _because(record: Value) -> str:
    tests = [node.condition for node in record.shape.nodes if node.condition]
    keys = [key for test in tests for key in test.properties if key in record]
    return f", where {code(keys[0])} is {show(record.value[keys[0]])}" if keys else ""


def _missing(record: Value, key: str) -> Problem:
    is_declared = any(node.declared_at(key) for node in record.shape.nodes)
    description = record.shape.member(key).base.keywords.get("description") if is_declared else None
    message, help = f"the key {code(key)} is missing", f"add {show(key)} and its value"
    needing = _keys_that_need(record, key)
    if needing:
        message = f"{code(needing[0])} needs {code(key)}, which is missing"
        help += f", or remove {listed([code(other) for other in needing])}"
    return Problem(record, message, related=list(map(record.key, needing)), help=help, note=description, value=key)


def _keys_that_need(record: Value, key: str) -> list[str]:
    """None, if it is required whatever else is there."""
    nodes = record.shape.nodes
    if any(key in node.keywords.get("required", ()) for node in nodes):
        return []
    needing = [
        other
        for node in nodes
        for keyword in ("dependentRequired", "dependencies")
        for other, needed in node.keywords.get(keyword, {}).items()
        if other in record and isinstance(needed, list) and key in needed
    ]
    return list(dict.fromkeys(needing))


def _left_out_of_override(record: Value, keys: list[str]) -> Problem:
    """However many they are, they are one mistake: the belief that the shipped file would fill them in."""
    message = f"an override replaces the whole file, and this one lacks {listed([code(key) for key in keys])}"
    return Problem(record, message, help=f"start from a copy of the shipped {record.file}, and change only that copy")
