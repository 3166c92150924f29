"""Whether the texts at a place are a closed set of words."""

from collections import Counter

from validator.features.init.words import is_tag_key

_FEWEST_VALUES = 20
_FEWEST_TAGS = 8  # a key like `type` is a closed set by its name
_FEWEST_USES_EACH = 4  # on average
_MOST_WORDS = 60  # a longer list is a table that the data does not define
# The share of values that were seen only once estimates the chance that the next one is new (Good and Turing).
_MOST_CHANCE_OF_NEW = 0.04
_LONGEST_WORD = 60
_MOST_SPACES = 2  # "Melee Water" is a word in this sense, and a sentence is not


def why_is_enum(key: str, uses: Counter[str]) -> str | None:
    total = uses.total()
    is_tag = is_tag_key(key)
    if total < (_FEWEST_TAGS if is_tag else _FEWEST_VALUES) or len(uses.keys() - {""}) < (1 if is_tag else 2):
        return None  # one word may only be a default that nothing has changed yet
    if len(uses) > min(_MOST_WORDS, total / _FEWEST_USES_EACH):
        return None
    if sum(used == 1 for used in uses.values()) > _MOST_CHANCE_OF_NEW * total or not all(map(_is_word, uses)):
        return None
    return f"{total:,} values are only {len(uses)} different words"


def why_shares_enum(values: set[str], words: list[str]) -> str | None:
    """For a place with too few values to tell by itself. `words` are the enum that the same key has elsewhere."""
    return "the same key has these words elsewhere" if values.issubset(words) and len(words) > 1 else None


def _is_word(text: str) -> bool:
    """An amount such as "5 kg", a colour or a file's name may repeat too, but any other would do as well."""
    is_free = text[:1].isdigit() or text[:1] in ("#", "-", "+") or "." in text[-5:] or "/" in text or len(text) == 1
    return len(text) <= _LONGEST_WORD and text.count(" ") <= _MOST_SPACES and not is_free
