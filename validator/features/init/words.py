"""What the names of keys and files suggest."""

import posixpath
import re
from collections.abc import Iterable
from enum import IntEnum
from functools import cache

from validator.engine.model.wording import singular

_ID_WORDS = ("id", "guid", "uuid", "uid", "ident", "identifier")
_NAME_KEYS = ("key", "slug", "code", "codename", "defname", "internalname", "uniquename", "index", "name", "mname")
_TAG_WORDS = ("type", "kind", "class")
_PARENT_KEY = re.compile(r"cop(y|ies)(from|of)|inherits?(from)?|extends|basedon")
# These say nothing about what kind of thing a file or folder holds.
_FILLERS = frozenset(
    "data list all entry record row table catalog def definition json jsonc content config db database asset".split()  # noqa: SIM905
)
_LONGEST_ID = 100
_LONGEST_NAME = 60  # of a table or a schema, which must also do as a file's name
_singular = cache(singular)


class IdRank(IntEnum):
    """How surely a key is its record's own id. The surest is the least."""

    PLAIN = 0  # `id`
    OF_A_KIND = 1  # `itemId`, which may as well be a reference
    NAME = 2  # `name`, which may as well be for display


@cache
def words(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in re.findall(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+", name))


def plural(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word.removesuffix("y") + "ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


@cache
def nouns(name: str) -> tuple[str, ...]:
    """The words that say what kind of thing a name is about."""
    return tuple(word for word in map(_singular, words(name)) if word not in _FILLERS and word not in _ID_WORDS)


@cache
def last_noun(name: str) -> str:
    return "".join(nouns(name)[-1:])


@cache
def is_plural(name: str) -> bool:
    """By its last noun. `species` counts, though that is also its singular."""
    last = next((word for word in reversed(words(name)) if nouns(word)), "")
    return last.endswith("s") and not last.endswith(("ss", "us"))


def is_id_key(key: str) -> bool:
    return bool(words(key)) and _singular(words(key)[-1]) in _ID_WORDS


@cache
def id_rank(key: str) -> IdRank | None:
    if is_id_key(key) and words(key)[-1] in _ID_WORDS:
        return IdRank.PLAIN if len(words(key)) == 1 else IdRank.OF_A_KIND
    return IdRank.NAME if "".join(words(key)) in _NAME_KEYS else None


@cache
def is_tag_key(key: str) -> bool:
    """Such as `type`, `$type` or `ItemKind`."""
    return bool(words(key)) and words(key)[-1] in _TAG_WORDS


def names_a_parent(key: str) -> bool:
    """Such as `copy-from` or `extendsId`. A plain `parent` may as well be a place in a tree."""
    return _PARENT_KEY.fullmatch("".join(word for word in words(key) if word != "id")) is not None


def look_like_ids(texts: Iterable[str]) -> bool:
    return all(0 < len(text) <= _LONGEST_ID and " " not in text for text in texts)


def stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def as_identifier(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name).strip("_-")[:_LONGEST_NAME] or "data"


class NamePool:
    """Hands out each name once. Letter case does not count, because these become file names."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {name.lower() for name in taken}
        self._last_number: dict[str, int] = {}

    def take(self, *choices: str) -> str:
        """The first that is free. A number is the last resort."""
        names = [as_identifier(choice) for choice in choices]
        name = next((name for name in names if name.lower() not in self._taken), names[0])
        while name.lower() in self._taken:
            number = self._last_number[names[0]] = self._last_number.get(names[0], 1) + 1
            name = f"{names[0]}_{number}"
        self._taken.add(name.lower())
        return name
