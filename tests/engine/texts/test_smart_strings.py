"""Whether a text is a Smart String, and whether it is right, may differ from one language to the next."""

import pytest
from translating import game, languages, shared_data
from unity_files import guid, write_asset

PLURAL = "{0:plural:a|{} b}"
TAG = "type: {class: SmartFormatTag, ns: UnityEngine.Localization.Metadata, asm: Unity.Localization}"
# How an entry refers to the tag, and how the table lists that.
LAYOUTS = {
    "today": ("rid: 70", f"version: 2\n    RefIds:\n    - rid: 70\n      {TAG}"),
    "before 2021": ("id: 0", f"version: 1\n    00000000:\n      {TAG}"),
}


def table(language, text, is_smart, layout):
    item, references = LAYOUTS[layout]
    items = f"\n      - {item}" if is_smart else " []"
    write_asset(
        f"lang/UI_{language}.asset",
        f"  m_LocaleId:\n    m_Code: {language}\n  m_SharedData: {{guid: {guid('lang/UI Shared Data.asset')}}}\n"
        f"  m_TableData:\n  - m_Id: 1\n    m_Localized: '{text}'\n    m_Metadata:\n      m_Items:{items}\n"
        f"  references:\n    {references}\n",
    )


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("source", "translation"), [("{name}", "{name}"), ("{0}", PLURAL)])
def test_each_language_has_its_own_tick(report, layout, source, translation):
    game("UI_{language}.asset", ["dotnet"])
    shared_data({1: "a"})
    table("en", source, source == translation, layout)
    table("de", translation, True, layout)
    table("fr", translation, False, layout)
    [finding] = report("check").json["findings"]
    assert (finding["rule"], finding["path"]) == ("bad-placeholder", "lang/UI_fr.asset")
    assert "tick Smart" in finding["help"]


@pytest.mark.parametrize("source", [PLURAL, "{0}"])
def test_a_plural_needs_the_forms_of_its_language(report, source):
    game(placeholders=["smart"])
    languages(en={"a": source}, de={"a": PLURAL}, ru={"a": PLURAL}, uk={"a": "{0:plural:a|{} b|{} c}"})
    assert report("check").places == ["bad-placeholder lang/ru.json#/a"]
