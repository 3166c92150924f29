"""What the name of a file or of a key says, by custom."""

import re
from functools import lru_cache

JSON_SUFFIXES = (".json", ".jsonc", ".json5")
_COMMENT_KEY = re.compile(r"(?i)\.(?://|_+comments?(?![a-z])|_+\Z|[$#]comment[\W\d_]*\Z|\$schema\Z)")


def is_json_name(name: str) -> bool:
    return name.lower().endswith(JSON_SUFFIXES)


@lru_cache(maxsize=4096)  # the same few keys are asked about for every shape of a large contract
def is_comment_key(key: str) -> bool:
    """JSON has no comments, so people write them as keys. Nested keys may be given joined by dots."""
    return _COMMENT_KEY.search(f".{key}") is not None
