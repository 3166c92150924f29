"""Missing and unknown keys, judged together, because a misspelt key is both and is one mistake."""

from validator.contract.marks import reached
from validator.contract.rule import Problem
from validator.contract.value import Value
from validator.model.similar import Names, did_you_mean
from validator.model.values import Steps
from validator.model.wording import code, listed, show
from validator.validate.ledger import Ledger
from validator.validate.scalars import suggest


class KeyProblems:
    def __init__(self) -> None:
        self._objects: dict[Steps, tuple[Value, dict[str, None], dict[str, None]]] = {}

    def missing(self, record: Value, key: str) -> None:
        self._objects.setdefault(record.steps, (record, {}, {}))[1][key] = None

    def unknown(self, record: Value, key: str) -> None:
        self._objects.setdefault(record.steps, (record, {}, {}))[2][key] = None

    def report(self, ledger: Ledger) -> None:
        for record, missing, unknown in self._objects.values():
            _report_object(record, missing, unknown, ledger)


def lose_what_depends_on(record: Value, key: str, ledger: Ledger) -> None:
    """A bad or absent key may hide ids: those under it, and those in the branches that it chooses between."""
    hidden = [child for node in record.nodes for child in node.declared_at(key) if key not in record]
    for node in record.nodes:
        if node.condition and any(key in test.properties for test in node.condition.possible):
            branches = [branch for branch in (node.then, node.otherwise) if branch]
            hidden += branches
            described = [
                (*part.properties, *part.keywords.get("required", ())) for b in branches for part in b.possible
            ]
            ledger.leave_undecided(record, key, {name for names in described for name in names})
    ledger.lost_tables |= {(table, record.file) for table in reached(hidden, "x-id")}


def _report_object(record: Value, missing: dict[str, None], unknown: dict[str, None], ledger: Ledger) -> None:
    refused = {key for node in record.nodes for key, field in node.properties.items() if field.written is False}
    declared = [key for node in record.nodes for key in node.properties if key not in refused]
    absent = Names(dict.fromkeys(key for key in (*missing, *declared) if key not in record))
    if missing:
        # An open object allows any key, but one that is nearly a missing key is still that key, misspelt.
        required = Names(missing)
        spare = [key for key in record.value if not any(node.declared_at(key) for node in record.nodes)]
        lookalikes = {key: None for key in spare if len(key) > 3 and required.closest(key)}
    for key in {**unknown, **lookalikes} if missing else unknown:
        meant, fixes = suggest(key, absent) if key not in refused else ([], ())
        replaced = next((name for name in meant if name in missing), None)
        if replaced is not None:
            del missing[replaced]
        elif key not in unknown:
            continue
        for name in meant:
            lose_what_depends_on(record, name, ledger)
        if key in refused:
            message, help = f"{code(key)} does not belong here{_because(record)}", "remove it"
        else:
            message, help = f"{code(key)} is not a known key", did_you_mean(meant) or _known_keys(declared)
        ledger.add("unknown-key", Problem(record.key(key), message, help=help, fixes=fixes))
    for key in missing:
        lose_what_depends_on(record, key, ledger)
        ledger.add("missing-key", _missing(record, key), about_key=key)


def _known_keys(declared: list[str]) -> str:
    known = listed([code(key) for key in dict.fromkeys(declared)])
    return f"remove it; the keys here are {known}" if known else "remove it"


def _because(record: Value) -> str:
    keys = [key for node in record.nodes if node.condition for key in node.condition.properties if key in record]
    return f", where {code(keys[0])} is {show(record.value[keys[0]])}" if keys else ""


def _missing(record: Value, key: str) -> Problem:
    fields = [node for outer in record.nodes for child in outer.declared_at(key) for node in child.unconditional]
    description = next((node.keywords["description"] for node in fields if "description" in node.keywords), None)
    return Problem(record, f"the key {code(key)} is missing", help=f"add {show(key)} and its value", note=description)
