"""The `.lang` format, as Minecraft reads it: a line is split at its first `=`, and nothing in it is an escape."""

import re

from validator.engine.formats.flat import FlatFormat, invalid_text
from validator.engine.formats.format import Parsed
from validator.engine.model.text import Span
from validator.engine.texts.formats.pairs import LINE_END, PairLayout

_LINE_START = r"(?<![^\r\n])[ \t]*+"
# A value ends where Bedrock's comment, a tab and a `#`, begins. In other games a final backslash joins the next line,
# which we take it to do unless that line looks like a pair of its own.
_VALUE = rf"(?:[^\r\n\t\\]++|\t++(?!#)|\\{LINE_END}(?=[ \t]|[^=\r\n]*+(?!=))|\\)*+"
_PAIR = re.compile(rf"{_LINE_START}(?!#|//)(?P<key>(?:[^= \t\r\n]++|[ \t]++(?!=))++)[ \t]*+=[ ]*+(?P<value>{_VALUE})")
# The game skips a line with no `=`. People use that for headings, so only one that begins with a key is noted.
_LONE_KEY = re.compile(r"^(?<!\\\n)(?<!\\\r\n)(\w++(?:\.[\w-]++)++)[^=\r\n]*+(?!=)", re.M)
_JOINT = re.compile(rf"\\{LINE_END}[ \t]*")


def _parse(text: str) -> Parsed:
    message, help = "this line has no `=`, so the game skips it", "put `=` between the key and the text"
    skipped = [invalid_text(message, help, Span(*line.span(1))) for line in _LONE_KEY.finditer(text)]
    parsed = _LangLayout(text).parsed()
    return parsed._replace(tolerated=(*parsed.tolerated, *skipped))


LANG_FORMAT = FlatFormat(_parse)


class _LangLayout(PairLayout):
    pair = _PAIR

    def meaning(self, written: str) -> str:
        return _JOINT.sub("", written)

    def written(self, text: str, old: Span, is_key: bool) -> str:
        part, sample = ("key", f"{text}=") if is_key else ("value", f"key={text}")
        line = _PAIR.fullmatch(sample)
        if line is None or line[part] != text or _JOINT.search(text + "\n"):
            raise ValueError(f"a .lang file has no way to write this {part}")
        return text
