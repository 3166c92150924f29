"""Damaged translations go to each real formatter and to us. We must find an error whenever it throws, and none when it
shows every argument; and if an argument is lost, we must at least warn.

Each program in `formatters` reads questions.txt, where a line is a text and its values with tabs between them. A value
is text if it begins with `Q`, a time in seconds after `@`, and otherwise a number. It writes a line of answers.txt for
each: `!` if the formatter threw, or else `=` and what it gave.
"""

import random
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from validator.engine.texts.comparing import TextComparer
from validator.engine.texts.settings import TextSettings

PROGRAMS = Path(__file__).parent / "formatters"
CASES = 4000
JAVA = ["java", "-XX:TieredStopAtLevel=1", "-cp", "/usr/share/java/icu4j.jar", PROGRAMS / "Format.java"]
COMMANDS = {
    "python": [[sys.executable, PROGRAMS / "format.py"]],
    "godot": [["godot3-server", "--script", PROGRAMS / "format.gd"]],
    "dotnet": [["mcs", "-out:Format.exe", PROGRAMS / "Format.cs"], ["mono", "Format.exe"]],
    **{name: [[*JAVA, name]] for name in ("java", "messageformat", "icu")},
}

# For each kind of value: those of three arguments, and what shows that each was filled in.
VALUES = {
    "text": [("Qa", "(?i)Qa"), ("Qb", "(?i)Qb"), ("Qc", "(?i)Qc")],
    "whole": [("731", "731"), ("742", "742"), ("753", "753")],
    "decimal": [("861.5", r"861\.5"), ("872.5", r"872\.5"), ("883.5", r"883\.5")],
    "date": [("@961000000", "2000|/00"), ("@1024000000", "2002|/02"), ("@1087000000", "2004|/04")],
}
SMALL_NUMBERS = ("0", "1")  # to reach the other wordings of a choice

# The ways to write a value of each kind, with `N` for its number. A source text has the first.
PERCENT = {
    "text": ["%s", "%5s", "%-5s"],
    "whole": ["%d", "%s", "%04d", "%+d"],
    "decimal": ["%.1f", "%f", "%s", "%7.2f"],
}
FORMS = {
    "python": PERCENT,
    "godot": PERCENT,
    "java": PERCENT,
    "dotnet": {
        "text": ["{N}", "{N,5}", "{N }"],
        "whole": ["{N:D3}", "{N}", "{N:N0}", "{N,-6:#,0}"],
        "decimal": ["{N:F1}", "{N}", "{N:0.00}"],
        "date": ["{N:yyyy-MM-dd}", "{N:d}", "{N:dd.MM.yyyy}"],
    },
    "messageformat": {
        "text": ["{N}"],
        "whole": ["{N,number}", "{N}", "{N, number, integer}", "{N,choice,0#no|1#one|1<{N} of}"],
        "decimal": ["{N,number,#.0}", "{N}", "{N,number}"],
        "date": ["{N,date,long}", "{N,date}", "{N,date,dd.MM.yyyy}"],
    },
    "icu": {
        "text": ["{argN}", "{ argN }", "{argN, select, a {he} other {{argN}}}"],
        "whole": ["{argN, plural, one {# key} other {# keys}}", "{argN}", "{argN,plural,=0{no} other{{argN} of}}"],
        "decimal": ["{argN, number}", "{argN}", "{argN, number, #.0}"],
        "date": ["{argN, date, long}", "{argN, date}", "{argN, date, dd.MM.yyyy}"],
    },
}
WORDS = ["gold", "de", "für", "и", "金", "sur", "(x)", "10", "-", "été"]
PERCENT_DAMAGE = [
    *"%% $.,-+#0*sdfiSn％'",
    "%%",
    "%s",
    "%d",
    "%i",
    "%u",
    "%ld",
    "%lld",
    "%@",
    "%1$s",
    "%2$d",
    "%(a)s",
    "%<s",
]
BRACE_DAMAGE = [*"{}{}' ,:|#<O0a）\u00a0", "{{", "}}", "''", "{0}", "{3}", "{}", "{Gold}", "l'", "'{'", ":plural:a|b"]
TRANSLATED = {"number": "nombre", "plural": "pluriel", "other": "autre", "one": "un", "yyyy": "jjjj", "long": "lang"}


class Difference(NamedTuple):
    syntaxes: str
    verdict: str  # one of those that `disagreement` gives
    pattern: str  # found in the translation, followed by ` => ` and our message
    reason: str


DELIBERATE = [
    Difference(
        "python java",
        "strict",
        r"%[-+,$.\d]* ",
        "A space may be a flag, but `10% de` is a percent sign before a word, which would lose its first letter.",
    ),
    Difference(
        "python godot java",
        "strict",
        r"%[-+$.\d]*(%|[\d.][-+.]|a)|%0\d\$|%[-+.\d]*\d[-+]",
        "A width before `%%`, a flag after the width and the like happen to work, but nobody means them.",
    ),
    Difference(
        "python godot java",
        "silent",
        r"%[-+$#0\d]*\.(0*f|\d*[sS])",
        "A translation may choose its precision, even one that cuts the value short.",
    ),
    Difference(
        "dotnet",
        "strict",
        r"is no format of a number or a date",
        "A format that is none is ignored for a text, but throws for a number; and `{0}` does not tell which it gets.",
    ),
    Difference(
        "messageformat icu",
        "strict",
        r"supplies no value|this apostrophe, .* is not filled in",
        "All the arguments are there, but players also see a placeholder that is not filled in.",
    ),
    Difference(
        "messageformat",
        "strict",
        r"is never closed|choice is malformed|is no placeholder",
        "Java drops the rest of the text, or a wording of the choice, and does not throw.",
    ),
    Difference(
        "messageformat icu",
        "strict",
        r"is no style of a number",
        "Java moves text from between a pattern's digits to their end, which nobody means.",
    ),
    Difference(
        "dotnet messageformat icu",
        "silent",
        r"(:|, ?date, ?|, ?number, ?)[^}]*[dMy#0]",
        "A translation may choose its pattern for a date or a number, even one that leaves out a part.",
    ),
    Difference("icu", "strict", r"is no case of a", "ICU takes a case such as `un`, but never chooses it."),
    Difference(
        "icu", "silent", r"plural,.*#.*other", "Only one wording must show the number: another may spell it out."
    ),
]


class Case(NamedTuple):
    source: str
    translation: str
    kinds: list[str]

    def questions(self):
        usual = [VALUES[kind][number][0] for number, kind in enumerate(self.kinds)]
        yield "\t".join([self.translation, *usual])
        for small in SMALL_NUMBERS:
            values = [small if kind == "whole" else value for kind, value in zip(self.kinds, usual, strict=True)]
            yield "\t".join([self.translation, *values])

    def shows_all(self, answer):
        return all(re.search(VALUES[kind][number][1], answer) for number, kind in enumerate(self.kinds))


def make_case(syntax, choose):
    forms = FORMS[syntax]
    kinds = choose.choices(list(forms), k=choose.randint(1, 3))
    source = [re.sub(r"(?<!:)N", str(number), forms[kind][0]) for number, kind in enumerate(kinds)]
    parts = [re.sub(r"(?<!:)N", str(number), choose.choice(forms[kind])) for number, kind in enumerate(kinds)]
    if forms is PERCENT and choose.random() < (0.5 if syntax == "java" else 0.05):
        parts = [f"%{number}${part[1:]}" for number, part in enumerate(parts, 1)]
    if choose.random() < 0.3:
        choose.shuffle(parts)
    if choose.random() < 0.1:
        parts[choose.randrange(len(parts))] = choose.choice(["", *parts])
    translation = sentence(parts, choose)
    for _ in range(choose.choice([0, 1, 1, 1, 2])):
        translation = damaged(translation, PERCENT_DAMAGE if forms is PERCENT else BRACE_DAMAGE, choose)
    return Case(f"Take {' and '.join(source)} now", translation or "x", kinds)


def sentence(parts, choose):
    return " ".join(f"{choose.choice(WORDS)} {part}" for part in parts) + choose.choice(["", ".", " de plus"])


def damaged(text, pieces, choose):
    at, how = choose.randint(0, len(text)), choose.random()
    if how < 0.1:
        return text.replace(*choose.choice(list(TRANSLATED.items())))
    if how < 0.35:
        return text[:at] + text[at + 1 :]
    return text[:at] + choose.choice(pieces) + text[at + (how < 0.5) :]


def ask(syntax, cases, folder):
    """For each case, the answers to its questions."""
    (folder / "questions.txt").write_text("".join(f"{line}\n" for case in cases for line in case.questions()), "utf-8")
    for command in COMMANDS[syntax]:
        subprocess.run(command, cwd=folder, check=True, timeout=120)
    answers = (folder / "answers.txt").read_bytes().decode("utf-8", "replace").split("\n")[:-1]
    each = 1 + len(SMALL_NUMBERS)
    return [answers[start : start + each] for start in range(0, len(answers), each)]


def disagreement(case, answers, mistake):
    is_error = mistake is not None and not mistake.is_warning
    if "!" in answers:
        return None if is_error else "missed"
    if case.shows_all(answers[0]):
        return "strict" if is_error else None
    return None if mistake else "silent"


@pytest.mark.parametrize("syntax", COMMANDS)
def test_we_agree_with_the_formatter(syntax, tmp_path):
    choose = random.Random(syntax)
    cases = [make_case(syntax, choose) for _ in range(CASES)]
    all_answers = ask(syntax, cases, tmp_path)
    comparer = TextComparer(TextSettings("ui", "", "en", placeholders=(syntax,)))
    unexplained, explained = [], []
    for case, answers in zip(cases, all_answers, strict=True):
        assert not any(comparer.mistakes_in_source([case.source])), case.source
        mistake = next(comparer.mistakes([case.translation], comparer.original([case.source])), None)
        if verdict := disagreement(case, answers, mistake):
            told = f"{case.translation} => {mistake.message if mistake else ''}"
            known = [one for one in DELIBERATE if syntax in one.syntaxes.split() and one.verdict == verdict]
            is_known = any(re.search(one.pattern, told) for one in known)
            (explained if is_known else unexplained).append(f"{verdict}: {told} | {case.kinds} | {answers[0]}")
    thrown = sum("!" in answers for answers in all_answers)
    print(f"{syntax}: {thrown} of {CASES} threw, {len(explained)} differ on purpose, and {len(unexplained)} by mistake")
    assert not unexplained, "\n".join(sorted(unexplained))
    assert CASES / 10 < thrown < CASES * 9 / 10 and len(explained) < CASES / 10
