"""Respells text that does not match its pattern, in the ways that names in data are usually written."""

import re
import unicodedata
from collections.abc import Iterator

from validator.engine.data.value import Value

_LONGEST_NAME = 200


def respelt(at: Value) -> str | None:
    """The first spelling that the whole schema allows, such as `big_crab` for "Big Crab"."""
    if len(at.value) > _LONGEST_NAME:
        return None
    return next((text for text in _spellings(at.value) if all(node.accepts(text) for node in at.shape.nodes)), None)


def _spellings(text: str) -> Iterator[str]:
    yield text.strip()
    unaccented = re.sub(r"[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text))
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", unaccented))
    # Dropping a slash or a dot, as from a path, would give text that matches and means something else.
    if not words or re.search(r"[^\w\s-]", unaccented):
        yield from (text.strip().lower(), re.sub(r"\s+", "_", text.strip().lower()))
        return
    lower, capitalised = [word.lower() for word in words], [word.capitalize() for word in words]
    yield from ("_".join(lower), "-".join(lower), "".join([lower[0], *capitalised[1:]]), "".join(capitalised))
    yield from ("_".join(lower).upper(), "".join(lower))
