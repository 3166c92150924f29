"""Who wrote a value of a finished entry, if not the entry's own record in the shipped data."""

from validator.engine.data.value import Value
from validator.engine.model.wording import code


def writer_of(value: Value) -> str | None:
    """Such as "from `rat`, in the mod `vermin`"."""
    origin = value.origin
    entry, its_entry, layer = value.subject.nearest_entry, origin.subject.nearest_entry, origin.document.layer
    parts = [f"from {code(its_entry.id)}"] if its_entry and its_entry != entry else []
    if layer.is_mod or layer.is_override:
        parts.append(f"{'in' if parts else 'from'} {layer.title}")
    if not value.is_written:
        parts.insert(0, "worked out")
    return ", ".join(parts) or None


def user_of(reference: Value) -> str:
    subject = reference.subject
    while subject.entry is None and subject.outer is not None:
        subject = subject.outer
    return subject.standalone(reference.file) if subject.entry else reference.file
