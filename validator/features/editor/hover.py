"""What an editor shows for the value under the pointer, as Markdown."""

from collections.abc import Iterator
from itertools import islice

from validator.changes.ranges.search import Search, range_of
from validator.changes.trial import Rewrite
from validator.engine.data.entry import entry_around, writer_of
from validator.engine.data.index import Index
from validator.engine.data.value import Value
from validator.engine.model.edits import SetValue
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import is_number
from validator.engine.model.wording import listed, show
from validator.features.editor import texts
from validator.features.editor.context import CursorContext
from validator.report import markup, summary
from validator.report.manual.fields import facts_about, is_an_amount
from validator.report.number_range import NumberRange, sentences, short_bar

_MOST_LINES = 25
_MOST_USES = 10
_LINE_BREAK = "  \n"  # in Markdown, without the gap of a new paragraph


def hover(context: CursorContext, number_range: str | None = None) -> str | None:
    """VS Code shows about ten lines without scrolling, so what was tried comes before what the schema says."""
    at = field = context.value
    if at.is_key and at.parent is not None and at.value in at.parent:
        field = at.parent[at.step]
    description = field.keyword("description")
    if not description and field.parent is not None and isinstance(field.step, int):
        description = field.parent.keyword("description")
    facts = " · ".join(markup.text(f"{label}: {text}") for label, text in facts_about(field.shape).items())
    parts = [part for part in (markup.text(description or ""), number_range, facts) if part]
    parts += [*_what_it_names(context), *_what_becomes_of(field, context)]
    if context.validation.index.code:
        entry = context.entry(context.rough_index)
        if key := entry.key if entry else context.text_key:
            parts += uses_in_code(context.validation.index, key)
    return "\n\n".join([f"**{markup.text(str(at.subject) or at.file)}**", *parts]) if parts else None


def range_search(context: CursorContext) -> Search[NumberRange] | None:
    """For the number under the pointer, if it is an amount. Each value is tried just there, as if it were typed."""
    number = context.value
    source = number.document.source
    if not is_number(number.value) or source.faults or not is_an_amount(number.shape):
        return None

    def set_to(other: float) -> list[Rewrite]:
        return [Rewrite(source.path, source, source.edited([SetValue(number.steps, other)]))]

    return range_of(number, context.project, context.validation.dataset.sources, set_to)


def on_range(found: NumberRange) -> str:
    words = _LINE_BREAK.join(map(markup.text, sentences(found)))
    drawing = short_bar(found)
    return f"```text\n{drawing}\n```\n\n{words}" if drawing else words


def uses_in_code(index: Index, key: EntryKey) -> Iterator[str]:
    if places := [summary.place(use.locate()) for use in index.uses_in_code.get(key, ())]:
        yield markup.text(f"Used in code, at {listed(places, most=_MOST_USES)}.")


def _what_it_names(context: CursorContext) -> Iterator[str]:
    index, at = context.rough_index, context.value
    tables = list(dict.fromkeys(table for references in index.references_at(at) for table in references.tables))
    if entry := index.resolve(at, context.offset_in_text):
        yield markup.text(f"An entry of {entry.key.table}, in {entry.record.origin.file}:")
        yield _as_code(entry.record)
    elif key := context.text_key:
        yield from texts.description(context.validation.dataset.sources.texts[key.table], str(key.id))
    elif outside := index.locate_outside(at, context.offset_in_text):
        yield markup.text(f"Defined outside the data, at {summary.place(outside)}.")
    elif tables:
        yield markup.text(f"Names an entry of {listed(tables, 'or')}.")


def _what_becomes_of(field: Value, context: CursorContext) -> Iterator[str]:
    """Once mods are laid and parents applied."""
    finished = None if field.is_key else _finished(field, context)
    if finished is None or not finished.document.is_composed:
        return
    entry = entry_around(finished)
    if entry and context.index.defined_at(context.value) and any(map(writer_of, entry.record.members())):
        yield from ("As the game ends up with it:", _as_code(entry.record))
    elif (origin := finished.origin).document.source is not field.document.source or origin.steps != field.steps:
        writer = writer_of(finished) or "from the shipped data"
        yield markup.text(f"The game ends up with {finished} here, {writer} ({summary.place(origin.locate())}).")
    elif field.document.layer.is_mod:
        yield markup.text(f"The game uses this value, from {field.document.layer.title}.")


def _finished(field: Value, context: CursorContext) -> Value | None:
    entry, documents = entry_around(field), context.validation.dataset.documents
    if entry and (found := context.index.get(entry.key, may_be_abstract=True)):
        start, steps = found.record, field.steps[len(entry.record.steps) :]
    elif not entry and field.file in documents and all(isinstance(step, str) for step in field.steps):
        start, steps = Value.root(documents[field.file]), field.steps
    else:
        return None
    try:
        return start.descend(steps)
    except (LookupError, TypeError):
        return None


def _as_code(record: Value) -> str:
    """One member a line. Nothing in it can end the block or be taken for a tag."""
    text = show(record.value)
    if isinstance(record.value, dict):
        lines = []
        for number, member in enumerate(islice(record.members(), _MOST_LINES), 1):
            comma = "," if number < len(record) else ""
            writer = (writer_of(member) or "").replace("`", "")
            lines.append(f"  {show(member.step)}: {show(member.value)}{comma}" + (f"  // {writer}" if writer else ""))
        if len(record) > _MOST_LINES:
            lines.append("  ...")
        text = "{\n" + "\n".join(lines) + "\n}"
    return "```json\n" + text.replace("`", "\\u0060").replace("<", "\\u003c") + "\n```"
