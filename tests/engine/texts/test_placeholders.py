"""Placeholders and markup. Most cases are right translations, since a false alarm gets the check switched off."""

import random

import pytest

from validator.engine.texts.comparing import TextComparer
from validator.engine.texts.settings import TextSettings

BAD, MISMATCH, DROPPED, UNBALANCED = (
    "bad-placeholder",
    "placeholder-mismatch",
    "placeholder-dropped",
    "unbalanced-markup",
)


def comparer(syntaxes, markup=None):
    return TextComparer(TextSettings("ui", "", "en", placeholders=tuple(syntaxes.split()), markup=markup))


def found(syntaxes, source, translation, markup=None):
    """Each mistake's rule, with what it marks. The source text must be sound."""
    compare = comparer(syntaxes, markup)
    assert list(compare.mistakes_in_source([source])) == []
    mistakes = compare.mistakes([translation], compare.original([source]))
    return [(one.rule, translation[slice(*one.part)] if one.part else None) for one in mistakes]


RIGHT = [
    ("printf", "%s found %d coins", "%2$d Münzen fand %1$s, ja %1$s"),
    ("printf", "%1$s and %2$s", "%s und %s"),
    ("printf", "%d%% of %.1f", "%%%i / %5.2f"),
    ("printf", "%(who)s has %(n)d", "%(n)d hat %(who)s"),
    ("printf", "%@ has %lld", "%2$lld: %1$@"),
    ("printf", "%ds left, %sx", "noch %d s, %s-mal"),
    ("printf", "§6%s§r wins", "§6%s获胜"),
    ("printf", "Level %d", "Level 1%d"),
    ("printf", "%*d", "%*d!"),
    ("printf", "%s%n%<s", "%1$s"),
    ("printf", "%2$s fell", "%1$s: %2$s fiel"),
    ("printf", "%,d gold on %2$tY", "%2$tY: %1$d"),
    *(
        ("printf", "A 10% chance", text)
        for text in (
            *("10 % de chance", "10%de chance", "10%d'or", "eine 10%ige Chance", "eine 10 %ige", "10%-os esély"),
            *("%10 şans", "%10dan fazla", "%5e kadar", "10%:n", "10%的几率", "100%", "%", "10%%", "10%effekt"),
        )
    ),
    ("printf", "See example.org/a%20b%E2%80", "Siehe example.org/de%20seite%C3%A4"),
    ("printf", "Top 10 %ss", "Top 10: %s"),
    ("printf", "%s%nnext", "%s%nweiter"),
    ("printf", "%m/%d/%Y, %I:%M %p", "%d.%m.%Y %H:%M"),
    ("printf", "%(key)r", "»%(key)r«"),
    ("printf", "100%sure", "100 % sicher"),
    ("dotnet", "{0} of {1:N0}", "{1,8:#,0.00} {{davon}} {0}{0}"),
    ("dotnet", "{0}", "{{{0}}}"),
    ("dotnet", "{}th", "{}."),
    ("dotnet", "{0:HH:mm}", "{0:h:mm tt}"),
    ("dotnet", "C:\\{0}", "D:\\{0}"),
    ("dotnet", "\\{a\\} {0}", "{0} \\{ein b\\}"),
    ("dotnet", "{n:plural:a key|{} keys}", "{n:plural:{} ключ|{} ключа|{:N0} ключей}"),
    ("dotnet", "{n:plural:a key|{} keys}", "鍵{n}個"),
    ("dotnet", "{n} {m:plural:key|keys}", "鍵{n}個"),
    ("dotnet", "{player.name} won", "{player.name} a gagné{player.gender:choose(Male|Female):|e}"),
    ("dotnet", "{g:choose(m|f):He|She} won", "Kazandı"),
    ("dotnet", "{0} {1:plural:x|{0} y}", "{1:plural:{0}|{1}}"),
    ("dotnet", "{user.name} {user.age}", "{user:{name} ({age})}"),
    ("dotnet", "{user:{name}}", "{0.user.name}"),
    ("dotnet", "{name.ToUpper}", "{name}"),
    ("dotnet", "{items:list:{}|, | and }", "{items:list:{}|, | und }"),
    ("dotnet", "{global.player-name}", "¡{global.player-name}!"),
    ("dotnet", "{Press any key}", "{Taste drücken}"),
    ("dotnet", "Sad :-{", "Traurig :-{"),
    ("dotnet", "Use { and } keys", "Tasten { und }"),
    ("icu", "{n, plural, one {# key} other {# keys}}", "{n,plural,offset:1 =0{-} few{# ключа} other{{n} ключей}}"),
    ("icu", "{n, plural, one {# key} other {# keys}}", "鍵{n, number}個"),
    ("icu", "{n} keys", "{n, plural, one {ein Ring} other {# Ringe}}"),
    ("icu", "{g, select, f {She} other {He}} has {n, plural, one {one} other {some}}", "Var"),
    ("icu", "{g, select, other {{n, plural, other {# {x}}}}}", "{x} { n , selectordinal, other {#.} }"),
    ("icu", "It's {who}", "C'est l''{who}, '{'oui'}'"),
    ("icu", "{d, date, short} {p, number, ::currency/EUR}", "{p, number, #,##0.00} {d, time}"),
    ("icu", "{0,choice,0#none|1<{0} files}", "{0,choice,0#keine|1<{0,number} Dateien}"),
    ("icu", "Rank #{n}", "Platz Nr. {n} #1"),
    ("{{name}}", "{{a}} {{b}}", "{{ b }} {{a}} {{- a}}"),
    ("{{name}}", "{{n}}% of {{when, datetime}}", "%{{n, number}} {{when}}"),
    ("{{name}}", "Hi {{who}}", "${Lieber {{who}}^Liebe {{who}}}$ {so}"),
    ("{{name}}", "{{i18n: hi |who={{who}} }}", "{{i18n: hallo |who={{who}}}}"),
    ("[name]", "Hi [who], [gold:.2f]", "[gold] [[x] [who!t][은]"),
    ("[name]", "[Profile Name]", "[Profilname]"),
    ("[name]", "Open Equipment", "打开[装备]"),
    ("%name% printf", "%player% has %d", "%d: %player%"),
    ("{{name}} icu", "{{who}} has {n}", "{n}: {{who}}"),
    ("$name", "Hi $who", "$who, hallo für 5 $"),
    ("{name}", "Hi {who}", "{who} {so oder so}"),
]


@pytest.mark.parametrize(("syntaxes", "source", "translation"), RIGHT)
def test_a_right_translation(syntaxes, source, translation):
    assert found(syntaxes, source, translation) == []


WRONG = [
    ("printf", "%s found %d", "%d fand %s", MISMATCH, "%d"),
    ("printf", "%s", "%s und %s", MISMATCH, "%s"),
    ("printf", "%s %s", "%1$s %3$s", MISMATCH, "%3$s"),
    ("printf", "%d", "%.1f", MISMATCH, "%.1f"),
    ("printf", "No one", "%s ist fort", MISMATCH, "%s"),
    ("printf", "A 10% chance", "10% und %d", MISMATCH, "%d"),
    ("printf", "%(who)s", "%(wer)s", MISMATCH, "%(wer)s"),
    ("printf", "%d%% chance", "%d%ige Chance", MISMATCH, "%i"),
    ("printf", "%d%% chance", "%d% Chance", BAD, "%"),
    ("printf", "Hi %s", "Hallo % s", BAD, "% s"),
    ("printf", "Hi %1$s", "Hallo %1 $s", BAD, "%1 $s"),
    ("printf", "Hi %1$s", "Hallo %1$", BAD, "%1$"),
    ("printf", "Hi %s", "Hallo %с", BAD, "%"),
    ("printf", "%s and %s", "%s", DROPPED, None),
    ("dotnet", "{0} of {1}", "{0 von {1}", BAD, "{"),
    ("dotnet", "{0}", "0} x", BAD, "}"),
    ("dotnet", "{0}", "{0}}", BAD, "}"),
    ("dotnet", "{0}", "{ 0}", BAD, "{ 0}"),
    ("dotnet", "{0}", "{０}", BAD, "{０}"),
    ("dotnet", "{0}", "{}", BAD, "{}"),
    ("dotnet", "{0}", "{0x}", BAD, "{0x}"),
    ("dotnet", "{0}", "{0）", BAD, "{"),
    ("dotnet", "Hi", "Hallo {", BAD, "{"),
    ("dotnet", "{n:plural:a|{} b}", "{n:plural:a|{} b", BAD, "{"),
    ("dotnet", "{0}", "{0} {1}", MISMATCH, "{1}"),
    ("dotnet", "{0:plural:a|b}", "{0:plural:a|{2}}", MISMATCH, "{2}"),
    ("dotnet", "{0}", "{{0}}", DROPPED, None),
    ("dotnet", "{name}", "{nom}", DROPPED, "{nom}"),
    ("dotnet", "{n:plural:a|{} b}", "viele", DROPPED, None),
    ("dotnet", "{p.name}", "{p.gender:choose(m|f):il|elle}", DROPPED, None),
    ("icu", "{n, plural, other {#}}", "{n, plural, one {#}}", BAD, "{n, plural,"),
    ("icu", "{n, plural, other {#}}", "{n, plural, eins {#} other {#}}", BAD, "eins"),
    ("icu", "{n, plural, other {#}}", "{n, pluriel, other {#}}", BAD, "pluriel"),
    ("icu", "{n, plural, other {#}}", "{n, plural, other {#}", BAD, "{"),
    ("icu", "{n, plural, other {#}}", "{n plural, other {#}}", BAD, "{n plural, other {"),
    ("icu", "{who}", "{who", BAD, "{"),
    ("icu", "{who}", "who}", BAD, "}"),
    ("icu", "{who}", "{wer}", MISMATCH, "{wer}"),
    ("icu", "{n, number}", "{n, date}", MISMATCH, "{n, date}"),
    ("icu", "The {item}", "L'{item}", DROPPED, None),
    ("icu", "{n, plural, other {# keys}}", "Ringe", DROPPED, None),
    ("{{name}}", "{{a}}", "{{b}}", MISMATCH, "{{b}}"),
    ("{{name}}", "{{a}}", "{{zwei worte}}", MISMATCH, "{{zwei worte}}"),
    ("{{name}}", "{{speed}}", "x {{speed} y", BAD, "{{speed}"),
    ("{{name}}", "{{speed}}", "x {speed}}", BAD, "{speed}}"),
    ("{{name}}", "{{speed}}", "{ {speed} }", BAD, "{ {speed} }"),
    ("{{name}}", "{{speed}}", "{{Speed}}", DROPPED, "{{Speed}}"),
    ("{{name}}", "{{speed}}", "speed", DROPPED, None),
    ("[name]", "[who]", "[кто]", MISMATCH, "[кто]"),
    ("[name]", "[who]", "[who] [what]", MISMATCH, "[what]"),
    ("[name]", "[who]", "[who kommt", BAD, "[who"),
]


@pytest.mark.parametrize(("syntaxes", "source", "translation", "rule", "part"), WRONG)
def test_a_wrong_translation(syntaxes, source, translation, rule, part):
    assert found(syntaxes, source, translation) == [(rule, part)]


@pytest.mark.parametrize(
    ("syntax", "source"),
    [("printf", "%s has a 10% chance"), ("dotnet", "{0 of"), ("icu", "{n, plural, one {#}}"), ("{{name}}", "{{a} b")],
)
def test_a_flaw_of_the_source_text_is_reported_only_there(syntax, source):
    compare = comparer(syntax)
    assert [mistake.rule for mistake in compare.mistakes_in_source([source])] == [BAD]
    assert list(compare.mistakes([f"¡{source}"], compare.original([source]))) == []


def test_an_apostrophe_that_hides_a_placeholder_is_named():
    compare = comparer("icu")
    [mistake] = compare.mistakes(["L'{item}"], compare.original(["The {item}"]))
    assert "apostrophe" in mistake.help


@pytest.mark.parametrize(("syntax", "opening"), [("dotnet", "{a:"), ("icu", "{a, select, other {")])
def test_endless_nesting_is_refused(syntax, opening):
    assert found(syntax, "{a}", opening * 5000) == [(BAD, "{")]


@pytest.mark.parametrize(
    ("markup", "source", "translation", "part"),
    [
        ("unity", "<b>a</b> <color=red>b</color>", "<#f00>b</color> <B>a</b><b></b>", None),
        ("unity", "<b>a</b>", "a", None),
        ("unity", "<b><i>a</i></b>", "<b><i>a</b></i>", "</b>"),
        ("unity", "<size=2>a<br><sprite=1>", "<size=2>b<br/> <3 <Leer>", None),
        ("unity", "<color=red>a<color=blue>b</color>", "<color=red>a<color=blue>b</color>", None),
        ("unity", "<b>a</b>", "<noparse><b></noparse>", None),
        ("unity", "<b>a</b>", "<b>a<b>", "<b>"),
        ("unity", "<b>a</b>", "<b>a</b></b>", "</b>"),
        ("unity", "<b>a</b>", "<b>a</ b>", "<b>"),
        ("unity", '<link="x">a</link>', "a</link>", "</link>"),
        ("bbcode", "[wave amp=5]a[/wave] [Space]", "[Leertaste] [wave]a[/wave]", None),
        ("bbcode", "[color=red]a[/color]", "[color=red]a[/colour]", "[color=red]"),
    ],
)
def test_markup(markup, source, translation, part):
    assert found("", source, translation, markup) == ([(UNBALANCED, part)] if part else [])


def test_a_tag_is_no_placeholder():
    assert found("[name]", "[b][who][/b]", "[i][who][/i]", "bbcode") == []


ROUNDS = 2000
PIECES = {
    "printf": [*"%% 1sdxY-'§", "%s", "%d", "%1$s", "%x", "%5d", "%n"],
    "dotnet": [*"{}{}\\|:, 0a", "{0}", "{1}", "{a}", "{a:", "{}"],
    "icu": [*"{}'# ", "{a}", "{b}", "{a, plural, other {", "{a, select, x {", "} other {", "}}"],
    "{{name}}": [*"{} ,a", "{{", "}}", "{{a}}", "{{b}}"],
    "[name]": [*"[] :a", "[a]", "[b]"],
    "{{name}} dotnet printf": [*"{}%<> ", "{{a}}", "{0}", "%s", "<b>", "</b>"],
}


@pytest.mark.parametrize("syntaxes", PIECES)
def test_texts_with_the_same_marks_have_the_same_verdict(syntaxes):
    """The quick way through a file must skip nothing that the slow way would find."""
    compare, choose = comparer(syntaxes, "unity"), random.Random(1)
    texts = ["".join(choose.choices(PIECES[syntaxes], k=choose.randrange(7))) for _ in range(ROUNDS)]
    plainness, verdicts = {}, {}
    for source in texts:
        original, marks = compare.original([source]), tuple(compare.marks_in(source))
        assert plainness.setdefault(marks, (original.is_plain, source))[0] == original.is_plain, (source, marks)
        for text in (source, *choose.sample(texts, 2)) if original.is_plain else ():
            is_right, its_marks = not any(compare.mistakes([text], original)), tuple(compare.marks_in(text))
            first = verdicts.setdefault((marks, its_marks), (is_right, source, text))
            assert first[0] == is_right and (is_right or its_marks != marks), (first, source, text)
