"""What only the game knows, checked against what the contract declares."""

import json
import math
from collections.abc import Iterable, Mapping

from validator.engine.contract.contract import Contract
from validator.engine.model.errors import ToolError
from validator.engine.model.similar import hint
from validator.engine.model.values import Json
from validator.engine.model.wording import code, show

FACT_TYPES: dict[str, tuple[type, ...]] = {
    "number": (int, float),
    "integer": (int,),
    "string": (str,),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
}


def parse_facts(contract: Contract, arguments: Iterable[str]) -> dict[str, Json]:
    """Each argument is NAME=VALUE. The value is JSON, except that a string needs no quotes."""
    facts = {}
    for argument in arguments:
        name, equals, text = argument.partition("=")
        if not equals:
            raise ToolError(f"a fact is written NAME=VALUE, not {code(argument)}")
        is_text = name in contract.facts and contract.facts[name].type == "string"
        try:
            facts[name] = text if is_text else json.loads(text)
        except (ValueError, RecursionError):
            facts[name] = text
    return checked_facts(contract, facts)


def checked_facts(contract: Contract, facts: Mapping[str, Json]) -> dict[str, Json]:
    for name, value in facts.items():
        if name not in contract.facts:
            raise ToolError(f"the contract {contract.name} declares no fact {code(name)}{hint(name, contract.facts)}")
        kind = contract.facts[name].type
        if type(value) not in FACT_TYPES[kind] or (type(value) is float and not math.isfinite(value)):
            raise ToolError(f"the fact {code(name)} must be a JSON {kind}, not {show(value)}")
    return dict(facts)
