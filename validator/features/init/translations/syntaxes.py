"""Guesses the placeholders and the markup of a table of texts, and tries each guess on its translations."""

import re
from collections.abc import Iterator

from validator.engine.model.wording import count
from validator.engine.texts.comparing import TextComparer
from validator.engine.texts.settings import TextSettings
from validator.engine.texts.table import TextTable

_MARKUP_SIGNS = {"unity": r"</(?:b|i|u|color|size)>", "bbcode": r"\[/(?:b|i|u|color|url|center)\]"}
# Within a row, the syntaxes read the same marks, so only the first that fits is taken.
_PLACEHOLDER_SIGNS = (
    {"{{name}}": r"\{\{ ?[\w.]+ ?[,}]"},
    {
        "icu": r"\{\s*\w+\s*,\s*(?:plural|select|selectordinal|number|date)\b",
        "dotnet": r"(?<!\{)\{(?:\d+[,:}]|\w+:)",
        "${name}": r"\$\{\w+\}",
        "%{name}": r"%\{\w+\}",
        "{name}": r"(?<!\{)\{\w+\}",
    },
    {"%name%": r"%[A-Za-z_]\w+%", "printf": r"%(?:\d+\$|\(\w+\))?(?:\.\d+|0\d)?[sdif@]"},
    {"[name]": r"\[[a-z_]\w*\]"},
)
_MAY_BE_PROSE = "[name]"  # as in "[sic]", so translators must be seen to keep them
_FEWEST_KEPT_IN_BRACKETS = 3
_MOST_WRONG_SHARE = 0.05  # with more, the game must be reading these marks in some other way
_MOST_WRONG_OF_FEW = 2


def with_syntaxes(table: TextTable) -> tuple[TextSettings, list[str]]:
    """The table's settings with what was found, and the reasons."""
    settings, reasons = table.settings, []
    for markup, sign in _MARKUP_SIGNS.items():
        if settings.markup is None and (keys := _keys_with(sign, table)):
            settings = settings._replace(markup=markup)
            reasons.append(f"{markup}: {count(len(keys), 'source text')} with its tags")
    for alternatives in _PLACEHOLDER_SIGNS:
        for name, sign in alternatives.items():
            tried = settings._replace(placeholders=(*settings.placeholders, name))
            if reason := why_uses_syntax(table, tried, sign):
                settings = tried
                reasons.append(f"{name}: {reason}")
                break
    return settings, reasons


def why_uses_syntax(table: TextTable, settings: TextSettings, sign: str) -> str | None:
    """As with "Take {0}" and "Nimm {0}". It is the last of the settings' placeholders, and `sign` finds its uses."""
    keys = _keys_with(sign, table)
    comparer = TextComparer(settings)
    flawed = [key for key in table.definers if keys and any(comparer.mistakes_in_source(_source_of(key, table)))]
    if not keys or len(flawed) > _MOST_WRONG_SHARE * len(keys):
        return None
    verdicts = list(_worst_mistakes(table, comparer, keys))
    kept = verdicts.count(None)
    wrong = len(verdicts) - kept - verdicts.count("placeholder-dropped")
    if wrong > max(_MOST_WRONG_OF_FEW, _MOST_WRONG_SHARE * len(verdicts)) or kept * 2 < len(verdicts):
        return None
    if settings.placeholders[-1] == _MAY_BE_PROSE and (settings.markup == "bbcode" or kept < _FEWEST_KEPT_IN_BRACKETS):
        return None
    return f"{count(len(keys), 'source text')} with it; {kept:,} of their {count(len(verdicts), 'translation')} agree"


def _source_of(key: str, table: TextTable) -> list[str]:
    return table.definers[key].wordings(key)


def _keys_with(sign: str, table: TextTable) -> list[str]:
    search = re.compile(sign).search
    return [key for key in table.definers if any(map(search, _source_of(key, table)))]


def _worst_mistakes(table: TextTable, comparer: TextComparer, keys: list[str]) -> Iterator[str | None]:
    """For each translation of these texts, the rule that its placeholders break, if any."""
    translations = [bundle for bundle in table.bundles if bundle not in table.originals]
    for key in keys:
        original = comparer.original(_source_of(key, table))
        for wordings in filter(None, (bundle.wordings(key) for bundle in translations)):
            rules = (mistake.rule for mistake in comparer.mistakes(wordings, original))
            yield next((rule for rule in rules if rule != "unbalanced-markup"), None)
