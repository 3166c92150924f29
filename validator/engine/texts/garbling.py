"""Text that was decoded twice: UTF-8 that some program read as Windows-1252 or ISO-8859-1, and saved again."""

import re

from validator.engine.model.text import Span
from validator.engine.model.wording import code
from validator.engine.texts.placeholders.syntax import Flaw

_BYTES = {bytes([byte]).decode("cp1252", "ignore") or chr(byte): byte for byte in range(0x80, 0xC0)}
_FOLLOWER = f"[\x80-\xbf{''.join(_BYTES)}]"
_SEQUENCES = re.compile(f"(?:[Â-ß]{_FOLLOWER}|[à-ï]{_FOLLOWER}{{2}}|ð{_FOLLOWER}{{3}})+")
may_be_garbled = re.compile(f"[Â-ð]{_FOLLOWER}").search  # four times as quick as the full search
_MAY_FOLLOW_A_LETTER = frozenset("\xa0\xad…–—‘’“”«»‹›´•·®™¹²³šžŠŽ")


def garbling_in(text: str) -> Flaw | None:
    part = next(filter(_is_garbled, _SEQUENCES.finditer(text)), None) if may_be_garbled(text) else None
    if part is None:
        return None
    message = f"{code(part[0])} looks like {code(_meant(part))}, read in the wrong encoding"
    help = "type it again; open the file as UTF-8 in each program that edits it"
    repaired = _SEQUENCES.sub(_meant, text)
    return Flaw(message, help, Span(*part.span()), "garbled-text", is_warning=True, correction=repaired)


def _meant(found: re.Match[str]) -> str:
    try:
        return bytes(_BYTES.get(character, ord(character)) for character in found[0]).decode()
    except UnicodeDecodeError:
        return found[0]


def _is_garbled(found: re.Match[str]) -> bool:
    """Real words have the form of UTF-8 by chance, such as `IRMÃ…`, `weiß“`, `está…¿` or `Úžasný`."""
    meant, first, followers = _meant(found), found[0][0], found[0][1:]
    if meant == found[0]:
        return False
    is_capital_inside_a_word = first.isupper() and found.string[found.start() - 1 : found.start()].islower()
    if is_capital_inside_a_word or len(meant) > 2:
        return True
    if len(found[0]) == 2:
        return first in "ÂÃÄÅ" and followers not in _MAY_FOLLOW_A_LETTER
    is_odd = not _MAY_FOLLOW_A_LETTER.issuperset(followers.rstrip("¡¿"))
    return is_odd and not followers.startswith("\xa0")
