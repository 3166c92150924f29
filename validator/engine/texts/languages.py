"""The names of languages: their form, their spellings, and those that games are known to use."""

import re
from functools import lru_cache

# For a search inside a longer name, where three letters would take in too many words, as would the `ui` of `ui_de`.
CODE_IN_A_NAME = r"(?!ui[-_])[a-z]{2}(?:[-_][A-Za-z0-9]{2,4})*(?:[-_][A-Za-z0-9]{5,8})?"
_CODE = re.compile(r"(?:[a-z]{2,3}|(?P<capitals>[A-Z]{2}))(?:[-_@][-@\w]+)?")

# ISO 639-1, less those that no game is translated into and that are common abbreviations, such as `ai` or `io`.
_KNOWN_CODES = frozenset(
    "af ar az be bg bn br bs ca cs cy da de el en eo es et eu fa fi fil fr ga gl he hi hr hu hy id in is it ja jp ka "  # noqa: SIM905
    "kk ko kr la lt lv mk ms mt nb nl nn no pl pt ro ru sk sl sq sr sv sw ta th tk tl tr uk ua uz vi zh cn tw".split()
)
_KNOWN_NAMES = frozenset(
    "english french german spanish italian portuguese brazilian russian polish czech dutch swedish finnish danish "  # noqa: SIM905
    "norwegian hungarian romanian turkish ukrainian greek arabic japanese korean chinese thai vietnamese".split()
)
_SOURCES = ("default", "en", "en_us", "english", "en_gb")


def spelling(language: str) -> str:
    """The same for `pt-BR` and `pt_br`."""
    return language.lower().replace("-", "_")


def has_form_of_code(name: str, allows_capitals: bool = False) -> bool:
    """Whether or not a language has it: games invent some, such as `lol_us`. A column's heading may be `EN`."""
    code = _CODE.fullmatch(name)
    return code is not None and (allows_capitals or not code["capitals"])


@lru_cache(maxsize=4096)  # `init` asks about each folder of each file
def is_language(name: str) -> bool:
    """Whether it surely is one, such as `de`, `pt-BR`, `zh_Hans` or `Simplified Chinese`."""
    code = re.fullmatch(r"([a-z]{2,3})(?:[-_](?:[A-Za-z]{2}|[A-Z][a-z]{3}|hans|hant|\d{3}))*", name)
    return (
        (code is not None and code[1] in _KNOWN_CODES)
        or re.split(r"[-_ ]", name.lower())[-1] in _KNOWN_NAMES
        or name == "default"
    )


def likeliest_source(languages: list[str]) -> str | None:
    """The language that the others were translated from."""
    by_spelling = {spelling(language): language for language in languages}
    return next((by_spelling[source] for source in _SOURCES if source in by_spelling), None)
