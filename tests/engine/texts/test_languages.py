"""The names of languages."""

import pytest

from validator.engine.texts.languages import has_form_of_code, is_language
from validator.engine.texts.patterns import language_in


@pytest.mark.parametrize(
    ("name", "is_a_code", "is_known"),
    [
        ("de", True, True),
        ("pt-BR", True, True),
        ("lol_us", True, False),
        ("sr@latin", True, False),
        ("zh_traditional", True, False),
        ("Simplified Chinese", False, True),
        ("UI", False, False),
        ("Speaker", False, False),
        ("en" + "_a" * 50 + "!", False, False),
    ],
)
def test_a_name_has_the_form_of_a_code_or_is_known(name, is_a_code, is_known):
    assert (has_form_of_code(name), is_language(name)) == (is_a_code, is_known)


@pytest.mark.parametrize("start", ["menu", "main_menu", "main_ui", "main_ui_texts", "main_hud"])
@pytest.mark.parametrize("language", ["de", "pt_BR", "ku_tr", "zh_Hans_CN", "ca_valencia"])
def test_the_language_at_the_end_of_a_name(start, language):
    assert language_in("*_{language}.json", f"{start}_{language}.json") == language
