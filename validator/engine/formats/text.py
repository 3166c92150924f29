"""The format of a file that we only search, such as source code or a list of ids."""

import json
from typing import NamedTuple

from validator.engine.formats.format import Parsed, PlainText


class TextFormat(NamedTuple):
    def parse(self, raw: bytes) -> Parsed:
        """A stray byte, as in an old comment, does not matter here."""
        return Parsed(layout=PlainText(raw.decode(json.detect_encoding(raw), errors="replace")))


PLAIN_TEXT = TextFormat()
