"""What an editor shows for the value under the pointer, as Markdown."""

from validator.documents import naming
from validator.documents.value import Value
from validator.editor.context import CursorContext
from validator.explain.fields import facts_about
from validator.model.wording import listed, show
from validator.render import markup

_MOST_LINES = 25


def hover(context: CursorContext) -> str | None:
    at = field = context.value
    if at.is_key and at.parent is not None and at.value in at.parent:
        field = at.parent[at.step]
    description = field.keyword("description")
    if not description and field.parent is not None and isinstance(field.step, int):
        description = field.parent.keyword("description")
    facts = [f"{label}: {text}" for label, text in facts_about(field.shape).items()]
    parts = [markup.text(text) for text in (description, *facts) if text]
    if tables := naming.tables_named(at.shape):
        if entry := context.rough_index.resolve(at):
            parts += [markup.text(f"An entry of {entry.key.table}, in {entry.record.file}:"), _as_code(entry.record)]
        else:
            parts.append(markup.text(f"Names an entry of {listed(tables, 'or')}."))
    return "\n\n".join([f"**{markup.text(str(at.subject) or at.file)}**", *parts]) if parts else None


def _as_code(record: Value) -> str:
    """One member a line. Nothing in it can end the block or be taken for a tag."""
    text = show(record.value)
    if isinstance(record.value, dict):
        lines = [f"  {show(key)}: {show(value)}" for key, value in list(record.value.items())[:_MOST_LINES]]
        if len(record) > _MOST_LINES:
            lines.append("  ...")
        text = "{\n" + ",\n".join(lines) + "\n}"
    return "```json\n" + text.replace("`", "\\u0060").replace("<", "\\u003c") + "\n```"
