"""Placeholders and markup. Most cases are right translations, since a false alarm gets the check switched off."""

import random

import pytest

from validator.engine.texts.comparing import TextComparer
from validator.engine.texts.placeholders.syntax import Usage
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
    return [(one.rule, translation[slice(*one.span)] if one.span else None) for one in mistakes]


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
    ("printf", "%s has %<PRIu64>", "%2$<PRIu64>: %1$s"),
    ("printf", "%s: %x, %x", "%s: %04X, %d"),
    ("dotnet", "{0:X} {1:X}", "{0:x4} {1:D3}"),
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
    ("godot", "%s sold for %d", "%s für %s, 5%%"),
    ("godot", "A 10% chance", "10% de chance"),
    ("python", "%(who)s has %(n)d", "%(n)s hat %(who)r"),
    ("python", "%d of %d", "%i / %.0f"),
    ("python-brace", "{who.name} has {n:d}", "{n:>9,.0f} {{x}} {who.name!r}"),
    ("python-brace", "{} of {}", "{1}: {0}"),
    ("python-brace", "{when:%Y} {n:{width}}", "{when:%d.%m.} {n:>{width}}"),
    ("java", "%s sold for %d", "%2$,d für %s%n%<S"),
    ("java", "%1$s fell to %2$s", "%2$s, %1$s"),
    ("messageformat", "The gold of {0}", "L''or de {0} '{'x'}'"),
    ("messageformat", "It's gold", "C'est l'or"),
    ("messageformat", "{0,number} coins", "{0,choice,0#pas d''or|1#{0} d''''or}"),
    ("dotnet", "{0:N0} on {1:d}", "{0:D3} {1:M月d日}"),
    ("dotnet", "{0:gold}", "{0:gold}!"),
    ("smart", "{0} has {1}", "{0} hat {1:plural:eins|{:N0} Stück}\\n"),
    ("smart", "{g:choose(m|f):He|She}", "{g:choose(m|f):Er|Sie|Es}"),
]


@pytest.mark.parametrize(("syntaxes", "source", "translation"), RIGHT)
def test_a_right_translation(syntaxes, source, translation):
    assert found(syntaxes, source, translation) == []


WRONG = [
    ("printf", "%s found %d", "%d fand %s", MISMATCH, "%d"),
    ("printf", "%s", "%s und %s", MISMATCH, "%s"),
    ("printf", "%s %s", "%1$s %3$s", MISMATCH, "%3$s"),
    ("printf", "%d", "%.1f", MISMATCH, "%.1f"),
    ("printf", "%<PRId64> gold", "%s Gold", MISMATCH, "%s"),
    *((name, "%d", wrong, MISMATCH, wrong) for name in ("printf", "godot", "python", "java") for wrong in ("%x", "%o")),
    ("dotnet", "{0:D2}", "{0:X2}", MISMATCH, "{0:X2}"),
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
    ("dotnet", "{0}", "{{0}}", BAD, "{0}"),
    ("dotnet", "{name}", "{nom}", DROPPED, "{nom}"),
    ("dotnet", "{n:plural:a|{} b}", "viele", DROPPED, None),
    ("dotnet", "{p.name}", "{p.gender:choose(m|f):il|elle}", DROPPED, None),
    ("icu", "{n, plural, other {#}}", "{n, plural, one {#}}", BAD, "{n, plural,"),
    ("icu", "{n, plural, other {#}}", "{n, plural, eins {#} other {#}}", BAD, "eins"),
    ("icu", "{n, plural, other {#}}", "{n, pluriel, other {#}}", BAD, "pluriel"),
    ("icu", "{n, plural, other {#}}", "{n, plural, other {#}", BAD, "{"),
    ("icu", "{n, plural, other {#}}", "{n plural, other {#}}", BAD, "{n plural, other {"),
    ("icu", "{who}", "{who", BAD, "{"),
    ("icu", "{who}", "who}", BAD, "who}"),
    ("icu", "{who}", "{wer}", MISMATCH, "{wer}"),
    ("icu", "{n, number}", "{n, date}", MISMATCH, "{n, date}"),
    ("icu", "The {item}", "L'{item}", BAD, "'"),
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
    ("printf", "%s found %d", "%2$d fand %s", BAD, "%2$d"),
    ("printf", "%s found %d", "%2$d gefunden", BAD, "%2$d"),
    ("printf", "%d gold", "%d%n Gold", BAD, "%n"),
    ("printf", "%d gold", "%,d Gold", BAD, "%,d"),
    ("godot", "%s sold for %d", "%2$d für %1$s", BAD, "%2$d"),
    ("godot", "%s sold for %d", "%s verkauft", MISMATCH, None),
    ("godot", "%d", "%i", BAD, "%i"),
    ("python", "%s", "nichts", MISMATCH, None),
    ("python", "%(a)s %(b)s", "%(a)s", DROPPED, None),
    ("python", "%(a)s", "%s", MISMATCH, "%s"),
    ("python-brace", "{} of {}", "{} von {1}", BAD, "{1}"),
    ("python-brace", "{who.name}", "{who.nom}", MISMATCH, "{who.nom}"),
    ("python-brace", "{}", "{} {}", MISMATCH, "{}"),
    ("python-brace", "{n:.1f}", "{n:,1f}", BAD, "{n:,1f}"),
    ("python-brace", "{n:.1f}", "{n:d}", MISMATCH, "{n:d}"),
    ("python-brace", "{who}", "{ who }", BAD, "{ who }"),
    ("java", "%d", "%ld", BAD, "%ld"),
    ("java", "%d", "%.1f", MISMATCH, "%.1f"),
    ("java", "%s", "%<s", MISMATCH, "%<s"),
    ("java", "%s and %s", "%2$s", DROPPED, None),
    ("messageformat", "The gold of {0}", "L'or de {0}", BAD, "'"),
    ("messageformat", "{0}", "{0,nombre}", BAD, "nombre"),
    ("messageformat", "{0,date}", "{0,date,jj/MM}", BAD, "jj/MM"),
    ("messageformat", "{0}", "{0,choice,1#a|0#{0}}", BAD, "{0,choice,1#a|0#{0}}"),
    ("messageformat", "{0}", "{0,choice,0#l''or {0}}", BAD, "{0,choice,0#l''or {0}}"),
    ("dotnet", "{0}", "{O}", BAD, "{O}"),
    ("dotnet", "{0}", "{0} {Gold}", BAD, "{Gold}"),
    ("dotnet", "{0}", "{0:plural:a|b}", BAD, "{0:plural:a|b}"),
    ("dotnet", "{0:N0}", "{0:NO}", BAD, "{0:NO}"),
    ("dotnet", "{0:F1}", "{0:D}", MISMATCH, "{0:D}"),
    ("dotnet", "{0:N0}", "{{{0:N0}}}", BAD, "{0:N0}}}"),
    ("smart", "{name}", "{имя}", BAD, "{имя}"),
    ("smart", "{name}", "{name }", BAD, "{name }"),
    ("smart", "{name}", "{name} \\o/", BAD, "\\"),
    ("smart", "{n}", "{n:plural:a|{:N0}}", BAD, "{"),
    ("smart", "{g}", "{g:choose(a|b|c):x|y}", BAD, "choose"),
    ("smart", "{n}", "{n:plural(ru):{} a|{} b}", BAD, "plural"),
    ("smart", "Sad", "Traurig :-{", BAD, "{"),
    ("icu", "{n}", "{n, nombre}", BAD, "nombre"),
    ("icu", "{n}", "{\u00a0n}", BAD, "{\u00a0n}"),
    ("icu", "The {item}", "L'{item} d'or", BAD, "{item}"),
    ("icu", "{n, plural, other {# keys}}", "{n, plural, other {Ringe}}", DROPPED, None),
]


@pytest.mark.parametrize(("syntaxes", "source", "translation", "rule", "part"), WRONG)
def test_a_wrong_translation(syntaxes, source, translation, rule, part):
    assert found(syntaxes, source, translation) == [(rule, part)]


@pytest.mark.parametrize(
    ("syntax", "source"),
    [
        ("printf", "%s has a 10% chance"),
        ("printf", "Hi % s"),
        ("java", "Hi %1 $s"),
        ("godot", "%i gold"),
        ("dotnet", "{0 of"),
        ("smart", "{name }"),
        ("messageformat", "Don't take {0}"),
        ("icu", "{n, plural, one {#}}"),
        ("icu", "L'{item}"),
        ("{{name}}", "{{a} b"),
        ("{name}", "Hello {name"),
        ("{name}", "Hello name}"),
        ("[name]", "Hi [who"),
    ],
)
def test_a_flaw_of_the_source_text_is_reported_only_there(syntax, source):
    compare = comparer(syntax)
    assert [mistake.rule for mistake in compare.mistakes_in_source([source])] == [BAD]
    assert list(compare.mistakes([f"¡{source}"], compare.original([source]))) == []


@pytest.mark.parametrize(
    ("syntax", "source", "right", "wrong", "rule"),
    [
        ("dotnet", "{0 of {1}", "{0} von {1}", "{0} von {1} {2}", MISMATCH),
        ("dotnet", "{0 of {1}", "{0} von {1}", "{0} von {1", BAD),
        ("dotnet", "{0 of {1}", "{0 von {1}", "{0 von {7}", MISMATCH),
        ("dotnet", "{0 of {1}", "{0} von {1}", "{0} von", DROPPED),
        ("icu", "{n, plural, one {# key}}", "{n, plural, other {#}}", "{m}", MISMATCH),
        ("messageformat", "Don't take {0}", "Nimm {0} nicht", "Nimm {1} nicht", MISMATCH),
        ("{name}", "Hello {name", "Hallo {name}", "Hallo {nom}", MISMATCH),
        ("{{name}}", "{{a} b", "{{a}} b", "{{c}} b", MISMATCH),
        ("godot", "%s has 10% luck", "%s hat 10%%", "%i hat 10% Glück", BAD),
        ("java", "Hi %1 $s", "Hallo %s", "Hallo %s %s", MISMATCH),
    ],
)
def test_a_broken_source_text_hides_no_fault(syntax, source, right, wrong, rule):
    compare = comparer(syntax)
    original = compare.original([source])
    assert list(compare.mistakes([right], original)) == []
    assert [mistake.rule for mistake in compare.mistakes([wrong], original)] == [rule]


@pytest.mark.parametrize("syntax", ["printf", "godot", "python", "java"])
@pytest.mark.parametrize("translation", ["%d fand %s", "%s %d %s", "% s fand %d", "%2$d %1$s", "%s %d %2d", "%s %ld"])
def test_advice_names_only_what_the_formatter_takes(syntax, translation):
    compare = comparer(syntax)
    for mistake in compare.mistakes([translation], compare.original(["%s found %d"])):
        assert mistake.correction is None
        assert syntax in ("printf", "java") or "$" not in mistake.help


def test_each_plural_form_must_use_up_the_arguments_if_each_of_the_source_does():
    compare = comparer("godot")
    [mistake] = compare.mistakes(["%d Äpfel", "ein Apfel"], compare.original(["%d apple", "%d apples"]))
    assert (mistake.rule, mistake.form) == (MISMATCH, 1)
    assert not any(compare.mistakes(["ein Apfel", "%d Äpfel"], compare.original(["an apple", "%d apples"])))


@pytest.mark.parametrize(("syntax", "translation"), [("messageformat", "{0} d'or"), ("icu", "{0}} Gold")])
def test_a_blemish_that_costs_no_argument_is_warning(syntax, translation):
    compare = comparer(syntax)
    [mistake] = compare.mistakes([translation], compare.original(["{0} gold"]))
    assert (mistake.rule, mistake.is_warning) == (BAD, True)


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
RUSSIAN = Usage(language="ru")
PIECES = {
    **{
        name: [*"%% 1sdxY-'§$", "%s", "%d", "%1$s", "%2$d", "%x", "%5d", "%n", "%i", "% s", "%(a)s"]
        for name in ("printf", "godot", "python", "java")
    },
    **{
        name: [*"{}{}\\|:, 0an", "{0}", "{1}", "{a}", "{a:", "{}", "{0:N0}", "{0:p:", "{0:p:a|b}", "{0:c(a|b):"]
        for name in ("dotnet", "smart")
    },
    "messageformat": [*"{}'' 0a", "{0}", "{1}", "{0,number}", "{0,choice,0#", "|1#"],
    "python-brace": [*"{}{}:! 0a", "{}", "{0}", "{a}", "{a:d}", "{a:", "{a:s}"],
    "{name}": [*"{} :a", "{a}", "{b}"],
    "icu": [*"{}'# ", "{a}", "{b}", "{a, plural, other {", "{a, select, x {", "} other {", "}}"],
    "{{name}}": [*"{} ,a", "{{", "}}", "{{a}}", "{{b}}", "{a}"],
    **{
        f"{{{{name}}}} {other}": [*"{}' a", "{{a}}", "{{b}}", "{a}", "{b}", "{0}"]
        for other in ("{name}", "icu", "smart")
    },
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
            is_right, its_marks = not any(compare.mistakes([text], original, RUSSIAN)), tuple(compare.marks_in(text))
            first = verdicts.setdefault((marks, its_marks), (is_right, source, text))
            assert first[0] == is_right and (is_right or its_marks != marks), (first, source, text)
