"""Finds the fields that hold a few words, and gives those that draw on the same words one list."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from validator.engine.model.similar import Names
from validator.features.init.shapes.places import Place, Role, WordList
from validator.features.init.words import is_tag_key

_FEWEST_USES = 8
_FEWEST_USES_EACH = 2  # on average
_MOST_WORDS = 300
_WORD_SHARE = 0.9  # of the values must look like words
_FEWEST_NEAR_MISSES = 4  # to show that the words are near one another by nature
_MOST_NEAR_SHARE = 0.25
_LONGEST_WORD = 60
_MOST_SPACES = 2  # "Melee Water" is a word in this sense, and a sentence is not

_FEWEST_USES_TO_CLOSE = 20
_MOST_WORDS_TO_CLOSE = 60
# The share of values that were seen only once estimates the chance that the next one is new (Good and Turing).
_MOST_CHANCE_OF_NEW = 0.04


def mark_words(roots: Iterable[Place]) -> None:
    """Call it after the ids and references are marked, since it takes only the places that are left."""
    lists = [words for root in roots for words in _lists_in(root)]
    for words in _joined(lists):
        reason = why_are_words(words)
        if not reason:
            continue
        if _are_near_one_another(words):
            _forbid_spaces(words)
            continue
        why_closed = why_is_complete(words) if words.places[0].is_strict else None
        words.places[0].reasons.append(f"{reason}; {why_closed}" if why_closed else reason)
        for place in words.places:
            if why_closed and not place.keywords and place.role is not Role.KEY:
                place.keywords = {"enum": sorted(words.uses)}
            elif not (place.is_strict and dict in place.column.types):  # `x-open` would contradict its closed objects
                place.words = words


def why_are_words(words: WordList) -> str | None:
    """A `slot` that is "head" or "hand" forty times holds words, and so does any `type`. A `name` does not."""
    total, different = words.uses.total(), len(words.uses)
    is_tag = any(is_tag_key(place.key) or _is_tag(place) for place in words.places)
    if is_tag or total >= max(_FEWEST_USES, _FEWEST_USES_EACH * different):
        return f"holds words: {different:,} different ones in {total:,} values"
    return None


def why_is_complete(words: WordList) -> str | None:
    """For --strict. Twenty of "head" and "hand" are all that there is; after one "feet", more may come."""
    total, seen_once = words.uses.total(), sum(used == 1 for used in words.uses.values())
    is_tag = is_tag_key(words.key)
    if total < (_FEWEST_USES if is_tag else _FEWEST_USES_TO_CLOSE) or len(words.uses) > _MOST_WORDS_TO_CLOSE:
        return None
    if len(words.uses.keys() - {""}) < 2 and not is_tag:
        return None  # one word may only be a default that nothing has changed yet
    return "a new word is unlikely" if seen_once <= _MOST_CHANCE_OF_NEW * total else None


def _are_near_one_another(words: WordList) -> bool:
    """As the rows of a mask are: "VVB", "VBB", "VVBB". The next new one would be a near miss too."""
    ordered = sorted(words.uses)
    known, as_if_new = Names(ordered[::2]), ordered[1::2]
    near = sum(bool(known.misspelt_as(word)) for word in as_if_new)
    return near >= _FEWEST_NEAR_MISSES and near >= _MOST_NEAR_SHARE * len(as_if_new)


def _forbid_spaces(words: WordList) -> None:
    """A stray space is the one slip that can still be told from a new word."""
    if not any(re.search(r"\s", word) for word in words.uses):
        words.places[0].reasons.append(f"holds {len(words.uses):,} words that are much alike, and none has a space")
        for place in words.places:
            if not place.keywords and place.role is not Role.KEY:
                place.keywords = {"pattern": r"^\S*$"}


def _lists_in(root: Place) -> Iterator[WordList]:
    """One for each place that may hold words. The tags of a union are one list."""
    for place in root.walk():
        tags = [record.fields[record.tag_key] for record in place.records if record.tags]
        if tags and (uses := _texts_at(tags)):
            yield WordList(tags, uses)
        if _is_unclaimed(place) and _may_be_words(uses := _texts_at([place])):
            yield WordList([place], uses)


def _joined(lists: list[WordList]) -> list[WordList]:
    """Each joins the longer list that has most of its words, or any of them under the same key."""
    joined: list[WordList] = []
    having: dict[str, list[WordList]] = {}
    for words in sorted(lists, key=lambda words: -len(words.uses)):
        shared = Counter(other for word in words.uses if word for other in having.get(word, ()))
        alike = (
            other
            for other, count in shared.most_common()
            if other.key == words.key or (count > 1 and count * 2 >= len(words.uses))
        )
        target = next(alike, None)
        if target is None:
            target = WordList([], Counter())
            joined.append(target)
        for word in words.uses:
            if word not in target.uses:
                having.setdefault(word, []).append(target)
        target.places += words.places
        target.uses.update(words.uses)
    return joined


def _texts_at(places: list[Place]) -> Counter[str]:
    return Counter(text for place in places for text in place.column.only(str).values)


def _is_tag(place: Place) -> bool:
    return place.role is Role.FIELD and place.owner is not None and place.key == place.owner.tag_key


def _is_unclaimed(place: Place) -> bool:
    has_cases = place.owner is not None and any(case.field.key == place.key for case in place.owner.cases)
    return str in place.column.types and not place.keywords and not has_cases


def _may_be_words(uses: Counter[str]) -> bool:
    """A few values cannot tell, but may join a list that can."""
    total = uses.total()
    are_all_new = total >= _FEWEST_USES and total < _FEWEST_USES_EACH * len(uses)
    if are_all_new or len(uses) > _MOST_WORDS:
        return False
    as_words = sum(used for text, used in uses.items() if text and _is_word(text))
    return any(uses) and as_words >= _WORD_SHARE * (total - uses[""])


def _is_word(text: str) -> bool:
    """An amount such as "5 kg", a colour or a file's name may repeat too, but any other would do as well."""
    is_free = text[:1].isdigit() or text[:1] in ("#", "-", "+") or "." in text[-5:] or len(text) == 1
    return len(text) <= _LONGEST_WORD and text.count(" ") <= _MOST_SPACES and not is_free
