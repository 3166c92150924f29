"""Guesses the placeholders and the markup of a table of texts, and tries each guess by checking the table with it."""

import re
from collections import Counter

from validator.engine.model.wording import count
from validator.engine.texts.checking import TableCheck
from validator.engine.texts.settings import PERCENT_SYNTAXES, TextSettings
from validator.engine.texts.table import TextTable
from validator.features.init.translations.engines import Engine

_MARKUP_SIGNS = {"unity": r"<(?:[biu]>|color=|size=)", "bbcode": r"\[/(?:b|i|u|color|url|center)\]"}
_SIGNS = {
    "{{name}}": r"\{\{ ?[\w.]+ ?[,}]",
    "messageformat": r"\{\d+[,}]",
    "icu": r"\{\s*\w+\s*,\s*(?:plural|select|selectordinal|number|date)\b",
    "dotnet": r"(?<!\{)\{(?:\d+[,:}]|\w+:)",
    "${name}": r"\$\{\w+\}",
    "%{name}": r"%\{\w+\}",
    "{name}": r"(?<!\{)\{\w+\}",
    "%name%": r"%[A-Za-z_]\w+%",
    **dict.fromkeys(PERCENT_SYNTAXES, r"%(?:\d+\$|\(\w+\))?(?:\.\d+|0\d)?[sdif@]"),
    "[name]": r"\[[a-z_]\w*\]",
}
# What only looks like a syntax, such as Stardew's `%farm` and Mindustry's `[red]`.
_LOOKALIKES = {
    **dict.fromkeys(PERCENT_SYNTAXES, r"%[a-z]{4}"),
    "[name]": r"\[(?:|#\w+|accent|scarlet|(?:light|dark)?(?:red|green|blue|gr[ae]y)|white|black|yellow|orange|cyan)\]",
}
_MAY_BE_PROSE = "[name]"  # as in "[sic]", so translators must be seen to keep them
_FEWEST_KEPT_IN_BRACKETS = 3
_MOST_WRONG_SHARE = 0.05  # with more, the game must be reading these marks in some other way
_MOST_WRONG_OF_FEW = 2


def with_syntaxes(table: TextTable, engine: Engine) -> tuple[TextSettings, list[str]]:
    """The table's settings with what was found, and the reasons."""
    settings, reasons = table.settings, []
    for markup, sign in _MARKUP_SIGNS.items():
        if settings.markup is None and (keys := _keys_with(sign, table)):
            settings = settings._replace(markup=markup)
            reasons.append(f"{markup}: {count(len(keys), 'source text')} with its tags")
    for alternatives in (["{{name}}"], engine.braces, engine.percents, engine.brackets):
        for name in alternatives:
            if reason := why_uses_syntax(table, settings, name):
                settings = settings._replace(placeholders=(*settings.placeholders, name))
                reasons.append(f"{name}: {reason}")
                break
    if engine.name:
        reasons.append(f"the project's files are those of {engine.name}")
    return settings, reasons


def why_uses_syntax(table: TextTable, so_far: TextSettings, name: str) -> str | None:
    """As with "Take {0}" and "Nimm {0}"."""
    keys = _keys_with(_SIGNS[name], table)
    if not keys or (name in _LOOKALIKES and len(_keys_with(_LOOKALIKES[name], table)) * 2 >= len(keys)):
        return None
    if name == "messageformat" and _has_plain_apostrophes(table, keys):
        return None
    tried = so_far._replace(placeholders=(*so_far.placeholders, name))
    added = _findings(table, tried) - _findings(table, so_far)
    if added["in the source"] > _MOST_WRONG_SHARE * len(keys):
        return None
    total = sum(
        bool(bundle.texts.get(key)) for bundle in table.bundles if bundle not in table.originals for key in keys
    )
    wrong = added["wrong"]
    kept = max(0, total - wrong - added["dropped"])
    if wrong > max(_MOST_WRONG_OF_FEW, _MOST_WRONG_SHARE * total) or kept * 2 < total:
        return None
    if name == _MAY_BE_PROSE and (so_far.markup == "bbcode" or kept < _FEWEST_KEPT_IN_BRACKETS):
        return None
    return f"{count(len(keys), 'source text')} with it; {kept:,} of their {count(total, 'translation')} agree"


def _keys_with(sign: str, table: TextTable) -> list[str]:
    search = re.compile(sign).search
    return [key for key, bundle in table.definers.items() if any(map(search, bundle.wordings(key)))]


def _has_plain_apostrophes(table: TextTable, keys: list[str]) -> bool:
    """Where translators seldom double them, the game must be doing so itself."""
    texts = (text for bundle in table.bundles for key in keys for text in bundle.wordings(key))
    runs = Counter(run for text in texts for run in set(re.findall("'+", text)))
    return runs["'"] > max(1, runs["''"])


def _findings(table: TextTable, settings: TextSettings) -> Counter[str]:
    """How many of each kind the placeholders would get."""
    kinds: Counter[str] = Counter()
    if settings.placeholders:
        for finding in TableCheck(TextTable(settings, table.files), stage=0).findings_inside_texts():
            if finding.rule == "placeholder-dropped":
                kinds["dropped"] += 1
            elif finding.rule in ("bad-placeholder", "placeholder-mismatch"):
                kinds["in the source" if settings.is_source(finding.language or "") else "wrong"] += 1
    return kinds
