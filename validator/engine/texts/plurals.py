"""Keys that are the plural forms of one text, such as `apple_one` and `apple_other`. Languages differ in those."""

import re
from collections.abc import Collection

_CATEGORY = r"zero|one|two|few|many|other"
# `_plural`, `_0` and `_1` are the older way of i18next.
_FORM = re.compile(rf"(?P<stem>.+)(?:[._](?P<category>{_CATEGORY})|_plural|_(?P<number>[0-5]))", re.S)
_GENERAL_FORMS = ("_other", ".other", "_plural")
_ENDINGS = (*(joint + category for joint in "_." for category in _CATEGORY.split("|")), "_plural")
_ALL_ENDINGS = (*_ENDINGS, *(f"_{number}" for number in range(6)))


class Plurals:
    def __init__(self, source_keys: Collection[str]) -> None:
        self._keys = source_keys
        stems = [re.sub(r"[._][a-z]+\Z", "", key) for key in source_keys if key.endswith(_GENERAL_FORMS)]
        candidates = {stem: self._source_forms(stem) for stem in stems}
        # One key that ends in "other" is as likely to be a menu's last choice.
        self.families = {stem: forms for stem, forms in candidates.items() if len(forms) > 1}
        self._stems = {form: stem for stem, forms in self.families.items() for form in forms}

    def _source_forms(self, stem: str) -> list[str]:
        forms = [stem + ending for ending in _ENDINGS if stem + ending in self._keys]
        has_bare_form = stem in self._keys and (f"{stem}_plural" in forms or f"{stem}_other" in forms)
        return [stem, *forms] if has_bare_form else forms

    def is_a_form(self, source_key: str) -> bool:
        return source_key in self._stems

    def stem_of(self, key: str) -> str | None:
        """The name of the text that a key of any language is a form of. None if the source has no such text."""
        if key in self._keys or key in self.families:
            return self._stems.get(key, key)
        form = _FORM.fullmatch(key)
        if form is None:
            return None
        stem = form["stem"]
        if form["number"]:
            return stem if f"{stem}_plural" in self._keys else None
        if stem in self.families:
            return stem
        return next((lone for lone in (stem, f"{stem}_other", f"{stem}.other") if lone in self._keys), None)

    def source_keys(self, stem: str) -> list[str]:
        return self.families.get(stem, [stem])

    def keys_in(self, keys: Collection[str], stem: str) -> list[str]:
        """Those of a language's keys that are forms of this text."""
        bare = stem.removesuffix("_other").removesuffix(".other")
        candidates = dict.fromkeys([stem, *(start + end for start in (stem, bare) for end in _ALL_ENDINGS)])
        return [key for key in candidates if key in keys and self.stem_of(key) == stem]
