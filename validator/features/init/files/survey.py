"""What can be counted over all the data, before any shape is known."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain

from validator.engine.model.values import Id, Json
from validator.features.init.words import last_noun


class Survey:
    def __init__(self, contents: Iterable[Json]) -> None:
        self.texts: Counter[str] = Counter()  # every text that is a value
        self.keys: set[str] = set()
        self._under: dict[str, set[Id]] = {}  # the texts and whole numbers under the keys that end in each noun
        level: dict[str, list[Json]] = {"": list(contents)}
        while level:
            level = self._take(level)

    def _take(self, level: dict[str, list[Json]]) -> dict[str, list[Json]]:
        """Each level has its values under their nearest key. Returns the next one."""
        below: dict[str, list[Json]] = defaultdict(list)
        for key, values in level.items():
            types = set(map(type, values))
            texts = _of_type(str, values, types)
            self.texts.update(texts)
            self._under.setdefault(last_noun(key), set()).update(texts, _of_type(int, values, types))
            for array in _of_type(list, values, types):
                below[key] += array
            for inner, member in chain.from_iterable(map(dict.items, _of_type(dict, values, types))):
                below[inner].append(member)
        self.keys.update(below)
        return below

    def topic_of(self, name: str) -> str:
        """What a file or a tag is about, if some key is named after it, as `weaponId` is after weapons.json."""
        return last_noun(name) if last_noun(name) in self._under else ""

    def has_keys_naming(self, name: str, ids: set[Id]) -> bool:
        """Whether a key that is named after a file also holds some of its ids."""
        noun = self.topic_of(name)
        return bool(noun) and not ids.isdisjoint(self._under[noun])


def _of_type(kind: type, values: list[Json], types: set[type]) -> list[Json]:
    """`types` are those of the values, which most often have just one."""
    if kind not in types:
        return []
    return values if len(types) == 1 else [value for value in values if type(value) is kind]
