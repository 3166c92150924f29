"""What the names of keys and files suggest."""

import re
from collections.abc import Iterable

_ID_WORDS = ("id", "guid", "uuid", "uid")
_WEAK_ID_KEYS = ("key", "name", "code", "slug", "identifier")
_FILLERS = frozenset(("data", "list", "all", "entry", "record", "row", "table", "catalog", "def", "definition", "json"))


def words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+", name)]


def singular(word: str) -> str:
    return re.sub(r"ies$", "y", word) if word.endswith("ies") else re.sub(r"(?<=x|h)es$|(?<=ss)es$|(?<!s)s$", "", word)


def nouns(name: str) -> list[str]:
    """The words that say what kind of thing a name is about."""
    return [word for word in map(singular, words(name)) if word not in _FILLERS and word not in _ID_WORDS]


def is_id_key(key: str) -> bool:
    return bool(words(key)) and singular(words(key)[-1]) in _ID_WORDS


def id_rank(key: str) -> int | None:
    """Lower for a key that is more surely a record's own id; None for one that is not named like an id."""
    if is_id_key(key):
        return 0 if len(words(key)) == 1 else 1
    return 2 if key.lower() in _WEAK_ID_KEYS else None


def look_like_ids(texts: Iterable[str]) -> bool:
    return all(0 < len(text) <= 100 and " " not in text for text in texts)


def as_identifier(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name).strip("_-")[:60] or "data"
