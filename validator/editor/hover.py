from validator.contract.marks import as_list
from validator.contract.value import Value
from validator.editor.spot import Spot
from validator.model.values import is_number
from validator.model.wording import listed, show
from validator.render import markup
from validator.validate.tables import entry_of

_BOUNDS = {"minimum": "at least", "exclusiveMinimum": "above", "maximum": "at most", "exclusiveMaximum": "below"}
_MOST_LINES = 25


def hover(spot: Spot) -> str | None:
    """Markdown."""
    at = field = spot.value
    if at.is_key and at.parent is not None and at.value in at.parent:
        field = at.parent[at.step]
    described = (
        field if field.keyword("description") or field.parent is None or isinstance(field.step, str) else field.parent
    )
    parts = [markup.text(text) for text in (described.keyword("description"), *_facts(field)) if text]
    if at.keyword("x-ref") and (found := spot.definition(spot.rough_index)):
        table, id = found
        parts += [markup.text(f"An entry of {table.name}, in {id.file}:"), _as_code(entry_of(id))]
    elif tables := at.keyword("x-ref"):
        parts.append(markup.text(f"Names an entry of {listed(as_list(tables), 'or')}."))
    return "\n\n".join([f"**{markup.text(at.subject or at.file)}**", *parts]) if parts else None


def _facts(field: Value) -> list[str]:
    limits = {keyword: field.keyword(keyword) for keyword in _BOUNDS}
    bounds = [
        f"{_BOUNDS['exclusive' + keyword.title()] if limits.get('exclusive' + keyword.title()) is True else words} "
        f"{show(limits[keyword], field.unit)}"
        for keyword, words in _BOUNDS.items()
        if is_number(limits[keyword])
    ]
    options = next((node.allowed for node in field.nodes if node.allowed), [])
    facts = {
        "Unit": field.unit,
        "Range": listed(bounds),
        "Allowed": listed([show(option) for option in options], "or"),
        "Defines an entry of": field.keyword("x-id"),
    }
    return [f"{label}: {text}" for label, text in facts.items() if text]


def _as_code(entry: Value) -> str:
    """One member a line. Nothing in it can end the block or be taken for a tag."""
    if isinstance(entry.value, dict):
        members = list(entry.value.items())
        lines = [f"  {show(key)}: {show(value)}" for key, value in members[:_MOST_LINES]]
        text = "{\n" + ",\n".join(lines + ["  ..."] * (len(members) > _MOST_LINES)) + "\n}"
    else:
        text = show(entry.value)
    return "```json\n" + text.replace("`", "\\u0060").replace("<", "\\u003c") + "\n```"
