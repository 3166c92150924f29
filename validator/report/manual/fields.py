"""What a schema says about one field, in words."""

from validator.engine.data import naming
from validator.engine.keywords.stored import GROWS, SHRINKS, STORED
from validator.engine.model.values import is_number
from validator.engine.model.wording import listed, show
from validator.engine.schema.shape import Shape

_BOUNDS = {"minimum": "at least", "exclusiveMinimum": "above", "maximum": "at most", "exclusiveMaximum": "below"}
_SAVES = {True: "depend on it as it is", GROWS: "survive only if it grows", SHRINKS: "survive only if it shrinks"}


def facts_about(shape: Shape) -> dict[str, str]:
    """Each with its label."""
    options = next((node.allowed for node in shape.nodes if node.allowed), [])
    facts = {
        "Unit": shape.keywords.get("x-unit", ""),
        "Range": listed(_bounds(shape)),
        "Usually": _usual(shape),
        "Allowed": listed([show(option) for option in options], "or"),
        "Saves": _SAVES.get(shape.keywords.get(STORED, False), ""),
        "Defines an entry of": listed(naming.tables_defined(shape)),
    }
    return {label: text for label, text in facts.items() if text}


def _bounds(shape: Shape) -> list[str]:
    bounds = []
    for keyword, words in _BOUNDS.items():
        if is_number(limit := shape.keywords.get(keyword)):
            if shape.keywords.get(flag := "exclusive" + keyword.title()) is True:  # as draft 4 has it
                words = _BOUNDS[flag]
            bounds.append(f"{words} {show(limit, shape.keywords.get('x-unit'))}")
    return bounds


def _usual(shape: Shape) -> str:
    ends = shape.keywords.get("x-usual")
    return f"{show(ends[0])} to {show(ends[1], shape.keywords.get('x-unit'))}" if ends else ""
