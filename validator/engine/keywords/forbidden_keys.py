"""`x-forbid-keys`: no key at any depth contains one of these words."""

from collections.abc import Iterator

from validator.engine.data.column import Column
from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.keywords.keyword import Check, Inspection, Keyword, is_list_of, is_name
from validator.engine.keywords.ledger import EnginePage, KeywordRule, Precedence
from validator.engine.model.wording import code

FORBID_KEYS = "x-forbid-keys"

FORBIDDEN_KEY = KeywordRule(
    "forbidden-key",
    Precedence.FORBIDDEN_KEY,
    EnginePage(
        group="Shape",
        finds="A key at any depth contains a word from `x-forbid-keys`.",
        why="The key asks for a mechanic that the game's design rules out.",
        schema='{"x-forbid-keys": ["stamina"]}',
        bad='{"run": {"staminaCost": 2}}',
        good='{"run": {"speed": 2}}',
    ),
)


def _forbidden_keys(inspection: Inspection) -> Iterator[Problem]:
    for node, column in inspection.columns(FORBID_KEYS):
        words = node.keywords[FORBID_KEYS]
        for keys in _keys_at_every_depth(column):
            forbidden = {key: word for key in set(keys.values) for word in words if word.casefold() in key.casefold()}
            if not forbidden:
                continue
            for key in keys.among(forbidden).places():
                word = forbidden[key.value]
                message = f"the key {code(key.value)} is forbidden here, because it contains {code(word)}"
                yield Problem(key, message, help="remove it", note=_reason_for_ban(key))


def _keys_at_every_depth(column: Column) -> Iterator[Column]:
    pending = [column]
    while pending:
        column = pending.pop()
        if dict in column.types:
            objects = column.only(dict)
            keys = objects.keys()
            yield keys
            pending.append(objects.members(keys))
        if list in column.types:
            pending.append(column.only(list).elements())


def _reason_for_ban(at: Value) -> str | None:
    while at.parent is not None and not at.keyword(FORBID_KEYS):
        at = at.parent
    return at.shape.keywords.get("description")


KEYWORD = Keyword(
    example='["stamina"]',
    says="No key at any depth contains one of these words, in any letter case.",
    is_well_formed=lambda words: is_list_of(words, is_name),
    types=("object", "array"),
    checks=(Check(FORBIDDEN_KEY, _forbidden_keys),),
)
