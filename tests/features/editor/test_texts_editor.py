"""Texts in the editor, under `--watch`, and renamed from the command line."""

import os
import queue
import subprocess
import threading
from pathlib import Path

import pytest
from helpers import BIN, load, posix_only, ref, write, write_game
from lsp_client import Editor, applied, editing
from lsprotocol import types
from translating import game, languages, shared_data, string_table

from validator.project.project import Project
from validator.project.session import Session
from validator.project.setup import Choices

SETTINGS = 'data = "data"\ncontract = "schemas"'
TABLE = "k,en,de,fr\nshop.hi,Hi <b>%s,Hallo %s,\nshop.bye,Bye,,\n"


@pytest.fixture
def from_the_root(monkeypatch):
    monkeypatch.setattr(Editor, "uri", staticmethod(lambda name: Path(name).absolute().as_uri()))


@pytest.mark.asyncio
async def test_from_a_reference(from_the_root):
    game("ui.csv")
    write("lang", {"ui.csv": TABLE})
    async with editing(SETTINGS) as editor:
        await editor.type("data/a.json", '["shop.hi"]')
        client, at = editor.client, editor.at("data/a.json", "shop")
        hover = (await client.text_document_hover_async(types.HoverParams(**at))).contents.value
        assert "> Hi &lt;b&gt;%s" in hover and "Missing in fr." in hover
        await editor.type("lang/ui.csv", TABLE)
        in_german = types.HoverParams(**editor.at("lang/ui.csv", "Hallo"))
        assert (await client.text_document_hover_async(in_german)).contents.value.endswith("Missing in fr.")
        offered = await client.text_document_completion_async(types.CompletionParams(**at))
        assert {item.label: item.documentation for item in offered.items} == {"shop.hi": "Hi <b>%s", "shop.bye": "Bye"}
        definition = await client.text_document_definition_async(types.DefinitionParams(**at))
        assert (definition.uri, str(definition.range)) == (editor.uri("lang/ui.csv"), "1:0-1:7")
        assert (
            await client.text_document_prepare_rename_async(types.PrepareRenameParams(**at))
        ).placeholder == "shop.hi"
        changes = (await client.text_document_rename_async(types.RenameParams(new_name="a,b", **at))).changes
        assert applied(TABLE, changes[editor.uri("lang/ui.csv")]) == TABLE.replace("shop.hi", '"a,b"')
        assert applied('["shop.hi"]', changes[editor.uri("data/a.json")]) == '["a,b"]'


@pytest.mark.asyncio
async def test_from_inside_a_translation(from_the_root):
    game("{language}.properties", ["{{name}}"], used=["hi"])
    write("lang", {"en.properties": "# 🔥\nhi=Hi {{who}}\n", "de.properties": ""})
    async with editing(SETTINGS) as editor:
        client, german = editor.client, "lang/de.properties"
        [diagnostic] = await editor.type(german, "hi=🔥 {{wer}}")
        assert (diagnostic.code, str(diagnostic.range)) == ("placeholder-mismatch", "0:6-0:13")
        document = types.TextDocumentIdentifier(editor.uri(german))
        params = types.CodeActionParams(document, diagnostic.range, types.CodeActionContext([diagnostic]))
        [action] = await client.text_document_code_action_async(params)
        assert not await editor.type(german, applied(editor.texts[german], action.edit.changes[document.uri]))

        assert (
            "Hi {{who}}"
            in (await client.text_document_hover_async(types.HoverParams(**editor.at(german, "who")))).contents.value
        )
        at = editor.at(german, "hi")
        assert str((await client.text_document_definition_async(types.DefinitionParams(**at))).range) == "1:0-1:2"
        context = types.ReferenceContext(include_declaration=True)
        assert len(await client.text_document_references_async(types.ReferenceParams(context=context, **at))) == 3
        assert len((await client.text_document_rename_async(types.RenameParams(new_name="hey", **at))).changes) == 3

        await editor.type("lang/en.properties", "hi=\\u")
        assert (editor.codes("lang/en.properties"), editor.codes("data/a.json")) == (["invalid-text-file"], [])
        await editor.type("lang/en.properties", "ho=Hi")
        assert (editor.codes(german), editor.codes("data/a.json")) == (["obsolete-translation"], ["unknown-id"])


def test_what_is_remembered_equals_a_fresh_check():
    game(more='complete = ["de"]')
    languages(en={"a": "%s", "b": "B"}, de={"a": "%s"})
    session = Session(Choices(), may_run_python=lambda _: True)
    changes = [
        lambda: languages(en={"a": "%d", "b": "B"}),
        lambda: languages(de={"a": "%d", "c": "C"}),
        lambda: languages(en='\n\n{"c": "%s"}'),
        lambda: game(placeholders=["icu"]),
        lambda: languages(en="{"),
    ]
    for change in changes:
        session.project().validate()
        change()
        warm = session.project()
        assert warm.validate().report == Project(warm.setup, warm.contract).validate().report


@posix_only
def test_watching_sees_texts_come_and_change():
    game("{language}.lang")
    process = subprocess.Popen([BIN / "gamedata", "check", "--watch"], stdout=subprocess.PIPE, text=True)
    lines = queue.Queue()
    threading.Thread(target=lambda: [lines.put(line) for line in process.stdout], daemon=True).start()

    def wait_for(*phrases):
        for words in phrases:
            while words not in lines.get(timeout=30):
                pass

    try:
        wait_for("no file matches", "Watching")
        write("lang", {"en.lang": "a=%s", "de.lang": "a=%s"})
        wait_for("The game boots", "Watching")
        write("lang", {"de.lang": "a=%d"})
        wait_for("New: placeholder-mismatch")
    finally:
        process.kill()


@pytest.mark.parametrize(
    ("new", "english"),
    [
        ("shop.hey", {"shop": {"hey": "Hi", "bye": "Bye"}, "inn": {"bed": "Bed"}}),
        ("inn.hi", {"shop": {"bye": "Bye"}, "inn": {"bed": "Bed", "hi": "Hi"}}),
        ("a.b.c", {"shop": {"bye": "Bye"}, "inn": {"bed": "Bed"}, "a": {"b": {"c": "Hi"}}}),
    ],
)
def test_a_rename_follows_each_file_s_nesting(gamedata, new, english):
    game(used=["shop.hi", "shop.bye"])
    languages(en={"shop": {"hi": "Hi", "bye": "Bye"}, "inn": {"bed": "Bed"}}, de={"shop.hi": "Hallo"}, fr={})
    assert gamedata("edit", "rename", "ui[shop.hi]", new).code == 0
    assert (load("lang/en.json"), load("lang/de.json")) == (english, {new: "Hallo"})
    assert load("data/a.json") == [new, "shop.bye"]


def test_a_rename_takes_plural_forms_and_references_inside_text(gamedata):
    write_game(
        {"a.json": ref("ui", ref_pattern=r"\[(.+?)\]")},
        'texts.ui = { files = "../lang/{language}.json", source = "en" }',
    )
    write("data", {"a.json": '"[n] n [n]"'})
    languages(en={"n": {"one": "1", "other": "2"}, "z": "Z"}, ru={"n.one": "1", "n.few": "3"})
    assert gamedata("edit", "rename", "ui[n]", "m").code == 0
    assert list(load("lang/en.json").items()) == [("m", {"one": "1", "other": "2"}), ("z", "Z")]
    assert (load("lang/ru.json"), load("data/a.json")) == ({"m.one": "1", "m.few": "3"}, "[m] n [m]")


def test_a_rename_in_unity_changes_only_the_shared_data(gamedata, report):
    game("UI_{language}.asset", used=["a"])
    shared_data({1: "a"})
    for language in ("en", "de"):
        string_table(language, {1: "A"})
    result = gamedata("edit", "rename", "ui[a]", "b: c")
    assert result.code == 0 and "UI_" not in result.err and report().rules == []
    assert 'm_Key: "b: c"\n' in Path("lang/UI Shared Data.asset").read_text()


@pytest.mark.parametrize(
    ("german", "arguments", "words"),
    [
        ({}, ["shop.bye"], "already has the key"),
        ({}, ["shop"], "already has the key"),
        ({}, ["shop.bye.now"], "already has the key"),
        ({}, ["_comment"], "not a valid key"),
        ({"old": "Alt"}, ["old"], "already has the key"),
        ("{", ["x"], "cannot be read"),
        ('{"shop.hi": "a", "shop.hi": "b"}', ["x"], "duplicate key"),
        ({}, ["x", "--overrides", "over"], "no override can replace it"),
        ({}, ["x", "--mod", "mod", "--mods-only"], "a mod cannot rename"),
    ],
)
def test_a_rename_that_would_lose_or_miss_a_text_is_refused(gamedata, german, arguments, words):
    game(used=["shop.hi"], top="mods = {}")
    languages(en={"shop": {"hi": "Hi", "bye": "Bye"}}, de=german)
    os.mkdir("mod")
    result = gamedata("edit", "rename", "ui[shop.hi]", *arguments)
    assert result.code == 1 and words in result.err and load("data/a.json") == ["shop.hi"]


@pytest.mark.asyncio
async def test_from_inside_a_po_file(from_the_root):
    game("{language}.po", ["{{name}}"], used=["Hi {{who}}"])
    entry = 'msgid "Hi {{who}}"\nmsgstr ""\n"Hallo {{wer}}"\n'
    write("lang", {"de.po": entry})
    async with editing(SETTINGS) as editor:
        client, german = editor.client, "lang/de.po"
        [diagnostic] = await editor.type(german, entry)
        assert (diagnostic.code, str(diagnostic.range)) == ("placeholder-mismatch", "2:7-2:14")
        hover = await client.text_document_hover_async(types.HoverParams(**editor.at(german, "Hallo")))
        assert "Hi {{who}}" in hover.contents.value
        document = types.TextDocumentIdentifier(editor.uri(german))
        params = types.CodeActionParams(document, diagnostic.range, types.CodeActionContext([diagnostic]))
        [action] = await client.text_document_code_action_async(params)
        assert applied(entry, action.edit.changes[document.uri]) == entry.replace("wer", "who")


@pytest.mark.parametrize("new", ["shop.hey", "inn.hi"])
@pytest.mark.parametrize(
    ("pattern", "files"),
    [
        ("{language}.json", {"en.json": {"shop.hi": "%d", "z": "%d"}, "de.json": {"shop.hi": "%s", "z": "%s"}}),
        ("{language}.json", {"en.json": {"shop": {"hi": "%d", "z": "Z"}}, "de.json": {"shop": {"hi": "%s"}}}),
        (
            "{language}.json",
            {
                "en.json": {"shop.hi_one": "%d", "shop.hi_other": "%d"},
                "de.json": {"shop.hi_one": "%s %s", "shop.hi_other": "%s %s"},
            },
        ),
        ("ui.csv", {"ui.csv": "k,en,de,fr\nshop.hi,%d,%s,%s\n"}),
        ("{language}.properties", {"en.properties": "shop.hi=%d", "de.properties": "shop.hi=%s\nshop.old=x"}),
        ("{language}.po", {"en.po": 'msgid "shop.hi"\nmsgstr "%d"\n', "de.po": 'msgid "shop.hi"\nmsgstr "%s"\n'}),
    ],
)
def test_known_errors_follow_a_renamed_text(gamedata, pattern, files, new):
    game(pattern, used=["shop.hi"])
    write("lang", files)
    assert gamedata("check").code == 1 and gamedata("accept", "--errors", "--reason", "old").code == 0
    result = gamedata("edit", "rename", "ui[shop.hi]", new)
    assert result.code == gamedata("ci").code == 0, result.out
    assert "shop.hi" not in Path("snapshots/warnings.json").read_text()


def test_an_error_in_a_text_that_nobody_accepted_does_not_stop_its_rename(gamedata, report):
    game(used=["shop.hi"])
    languages(en={"shop": {"hi": "%d"}}, de={"shop": {"hi": "%s"}})
    assert gamedata("edit", "rename", "ui[shop.hi]", "inn.hi").code == 0
    assert report().rules == ["placeholder-mismatch"]
