"""What a contract says about one table of texts."""

import re
from typing import NamedTuple

from validator.engine.formats.json.dialect import Dialect
from validator.engine.texts.languages import spelling

STAGE = "texts"
LANGUAGE = "{language}"
JSON, PROPERTIES, LANG, CSV, PO, ASSET = SUFFIXES = (".json", ".properties", ".lang", ".csv", ".po", ".asset")
PERCENT_SYNTAXES = ("printf", "godot", "python", "java")
BRACE_SYNTAXES = ("dotnet", "smart", "messageformat", "icu")
SYNTAX_NAMES = (*PERCENT_SYNTAXES, *BRACE_SYNTAXES)
NAMED_TEMPLATE = re.compile(r"(?P<opening>[^\w\s]{1,3})name(?P<closing>[^\w\s]{0,3})")  # any other syntax
MARKUP_NAMES = ("unity", "bbcode")


class TextSettings(NamedTuple):
    name: str
    files: str  # from the data folder
    source: str
    globs: tuple[str, ...] = ()  # of every file that it may read
    placeholders: tuple[str, ...] = ()
    markup: str | None = None
    encoding: str | None = None  # of the files that are not Unicode
    separator: str | None = None  # of `.properties` that are not Java's: all that stands between a key and its text
    complete: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()  # files or columns that are no language
    is_open: bool = False  # a translation may keep a key that the source has lost
    dialect: Dialect = Dialect()  # its `duplicate_keys` holds for every format: the last one wins
    ignores_case: bool = False  # in keys
    is_source_only: bool = False  # only its keys are wanted

    @property
    def suffix(self) -> str:
        return suffix_of(self.files)

    @property
    def has_contexts(self) -> bool:
        return self.suffix in (CSV, PO)

    @property
    def rules(self) -> list[str]:
        """Those that it asks for."""
        rules = ["bad-placeholder", "placeholder-mismatch", "placeholder-dropped"] if self.placeholders else []
        if self.markup:
            rules.append("unbalanced-markup")
        rules.append("obsolete-translation")
        if self.complete:
            rules.append("missing-translation")
        return rules

    def compared(self, key: str) -> str:
        """The same for two keys that the game takes for one."""
        return key.casefold() if self.ignores_case else key

    def is_source(self, language: str) -> bool:
        return spelling(language) == spelling(self.source)

    def is_complete(self, language: str) -> bool:
        """Whether it must have every text."""
        return spelling(language) in map(spelling, self.complete)

    def is_ignored(self, language: str) -> bool:
        return spelling(language) in map(spelling, self.ignored)


def suffix_of(name: str) -> str:
    return "." + name.rpartition(".")[2].lower()
