"""What the doc comment of a type or a property says."""

from validator.engine.model.wording import listed
from validator.features.csharp.code.text import as_code, prose, summary
from validator.features.csharp.model import Identifier, Notes, Reference, Type, Untyped, unnamed_types_in


def comment(notes: Notes, fallback: str, type: Type | None = None, absence: str = "", lead: str = "") -> list[str]:
    """`fallback` stands in where the schema has no description. It, `absence` and `lead` are already escaped."""
    description = prose(notes.description) or fallback
    sentences = [
        lead,
        description if not description or description.endswith((".", "!", "?", "。")) else f"{description}.",
    ]
    if notes.is_deprecated:
        sentences.append("Deprecated.")
    if notes.unit:
        sentences.append(f"Unit: {prose(notes.unit)}.")
    for part in unnamed_types_in(type) if type else ():
        if isinstance(part, Identifier):
            sentences += [f"Defines an id of {as_code(table)}." for table in part.tables]
            sentences += [f"A further name of this entry of {as_code(table)}." for table in part.alias_in]
        elif isinstance(part, Reference):
            outside = ", or an id from outside the data, which has no entry" if part.may_be_outside else ""
            sentences.append(f"Names an entry of {listed(list(map(as_code, part.tables)), 'or')}{outside}.")
        elif isinstance(part, Untyped):
            sentences.append(f"Left as JSON, because {prose(part.reason)}.")
    sentences.append(absence)
    if notes.default and absence:
        sentences.append(f"The schema's default is {as_code(notes.default)}.")
    return summary(*sentences)
