"""Tags that are crossed or damaged, and text that was decoded twice."""

import pytest
from translating import game, languages, marked

from validator.engine.texts.garbling import garbling_in
from validator.engine.texts.markup import MARKUPS


@pytest.mark.parametrize(
    ("source", "translation", "wrong"),
    [
        ("[b][i]a[/i][/b]", "[b][i]a[/b][/i]", "[/b]"),
        ("<b><i>a</i></b>", "<i><b>a</b></i> <b>b</b>", None),
        ("<b><i>a</b></i>", "<b><i>b</b></i>", None),
        ("<b><sprite=1>a</b>", "<b>a<sprite=2></b>", None),
        ("<color=#ff0000>a</color>", "<color=#ff00 00>a</color>", "<color=#ff00 00>"),
        ("<color=#ff0000>a</color>", "<color=#ff000>a</color>", "<color=#ff000>"),
        ("<color=#ff0000>a</color>", "<color>a</color>", "<color>"),
        ("<color=#ff0000>a</color>", '<#0F08>a</color><color="lightblue">b</color>', None),
        ("<#f00>a</color>", "<#f0о>a</color>", "<#f0о>"),
        ("[color=red]a[/color]", "[color=rot]a[/color]", "[color=rot]"),
        ("<color={0}>a</color>", "<color=#f00>a</color>", None),
        ("<size=1.5em>a</size>", "<size=1,5em>a</size>", "<size=1,5em>"),
        ("<size=20>a</size>", "<size=80%>a</size>", None),
        ('<link="shop">a</link>', "<link=„shop“>a</link>", "<link=„shop“>"),
        ('<sprite name="coin">', '<sprite name = "coin">', '<sprite name = "coin">'),
        ('<font="Sans">a</font>', '<font="Noto JP">a</font>', None),
        ("[url=a.org/en]a[/url]", "[url=a.org/?l=de]a[/url]", None),
    ],
)
def test_tags(source, translation, wrong):
    markup = MARKUPS["unity" if source.startswith("<") else "bbcode"]
    first = next(markup.mistakes(translation, markup.source_tags([source])), None)
    assert (first and translation[slice(*first.span)]) == wrong


@pytest.mark.parametrize(
    "text", ["Grüße", "voilà", "día", "Über", "It’s", "não", "ești", "Việt", "Привет", "Да", "日本語", "złoto", "Hi 😀"]
)
@pytest.mark.parametrize("encoding", ["cp1252", "latin-1"])
def test_text_that_was_decoded_twice(text, encoding):
    garbled = "".join(bytes([byte]).decode(encoding, "ignore") or chr(byte) for byte in text.encode())
    assert garbling_in(garbled).correction == text


@pytest.mark.parametrize(
    "text",
    [
        *("NÃO, IRMÃ… «AMANHÃ» “MAÇÃ”", "ROMÂNĂ, ÎNTÂI", "ĐÃ… CHÂU Âu", "„Ich weiß“, »weiß…«", "está…¿qué? Sí—¡ya!"),
        *("«\xa0été\xa0» CAFÉ\xa0! à\xa0½", "Úžasný VÝŠKA, tvůj plášť, nížší", "HYVÄ… PÅ”", "2×½ POKÉ™", "það…”"),
    ],
)
def test_real_words_are_not_garbled(text):
    assert garbling_in(text) is None


def test_each_is_one_warning_at_its_place(report):
    game(more='markup = "unity"')
    languages(
        en={"a": "<b><i>Run</i></b>", "b": ["One", "Two"]},
        de='{"a": "<b><i>Lauf</b></i>",\n"b": ["Eins", "GrÃ¼ÃŸe, SÃ¶hne"]}',
    )
    result = report()
    assert marked(result) == [("unbalanced-markup", "</b>"), ("garbled-text", "Ã¼ÃŸ")] and result.code == 0
