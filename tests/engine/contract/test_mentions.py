"""The words that a rule's code mentions."""

import re
from functools import cache

from validator.engine.contract.mentions import words_of

IS_WORD = re.compile("[a-z]+").fullmatch  # its `__module__` is None


@cache
def cached_key():
    return "reload"


def check(entry):
    return IS_WORD(entry["name"]), cached_key()


def test_words_are_found_beside_a_built_in_method_and_in_a_cached_helper():
    assert words_of(check) == {"name", "reload"}
