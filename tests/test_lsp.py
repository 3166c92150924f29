"""The language server, driven by pytest-lsp's client."""

import asyncio
import contextlib
import shutil
from pathlib import Path

import pytest
from helpers import BIN, ROOT, id_of, posix_only, record, ref, replace, write, write_game
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pytest_lsp import ClientServerConfig, client_capabilities

pytestmark = pytest.mark.asyncio


class Editor:
    def __init__(self, client):
        self.client = client
        self.texts = {}

    @staticmethod
    def uri(name):
        return Path("data", name).absolute().as_uri()

    async def type(self, name, text):
        uri = self.uri(name)
        self.client.diagnostics.pop(uri, None)
        if name in self.texts:
            change = types.TextDocumentContentChangeWholeDocument(text)
            document = types.VersionedTextDocumentIdentifier(version=2, uri=uri)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        else:
            self.client.text_document_did_open(
                types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "json", 1, text))
            )
        self.texts[name] = text
        async with asyncio.timeout(30):
            while uri not in self.client.diagnostics:
                await asyncio.sleep(0.005)
        return self.client.diagnostics[uri]

    def codes(self, name):
        return [diagnostic.code for diagnostic in self.client.diagnostics.get(self.uri(name), ())]

    def at(self, name, needle):
        before = self.texts[name][: self.texts[name].index(needle) + 1]
        position = types.Position(before.count("\n"), len(before.rpartition("\n")[2].encode("utf-16-le")) // 2)
        return {"text_document": types.TextDocumentIdentifier(self.uri(name)), "position": position}


def applied(text, edits):
    lines = [line.encode("utf-16-le") for line in text.split("\n")]
    for edit in sorted(edits, key=lambda edit: -edit.range.start.character):
        line, start, end = edit.range.start.line, edit.range.start.character, edit.range.end.character
        lines[line] = lines[line][: 2 * start] + edit.new_text.encode("utf-16-le") + lines[line][2 * end :]
    return "\n".join(line.decode("utf-16-le") for line in lines)


@contextlib.asynccontextmanager
async def editing(settings='data = "data"', answer=None):
    write(".", {"gamedata.toml": settings})
    client = await ClientServerConfig([str(BIN / "gamedata"), "lsp"]).start()
    client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda _: None)
    client.questions = []

    @client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)
    def asked(params):
        client.questions.append(params.message)
        return next((action for action in params.actions if answer and action.title.startswith(answer)), None)

    abilities = client_capabilities("visual-studio-code")
    await client.initialize_session(types.InitializeParams(abilities, root_uri=Path.cwd().as_uri()))
    try:
        yield Editor(client)
    finally:
        await client.shutdown_session()
        await client.stop()


def text_of(name):
    return Path("data", name).read_text(encoding="utf-8")


async def test_diagnostics_come_and_go_in_every_affected_file(data):
    async with editing() as editor:
        assert not await editor.type("items.json", text_of("items.json").replace('"rope"', '"cord"'))
        assert editor.codes("structures.json") == ["unknown-id"] * 2
        assert editor.codes("enemies.json") == ["outside-band"]
        await editor.type("items.json", text_of("items.json"))
        assert editor.codes("structures.json") == []


@pytest.mark.parametrize("mark", ["", "\ufeff"])
async def test_positions_and_quick_fixes_after_emoji(data, mark):
    good = mark + text_of("harvest.json").replace("{\n", "{").replace('"item"', '/* 🔥\u2028🔥 */ "item"')
    async with editing() as editor:
        for right, wrong, is_preferred in (('"stone"', '"stoen"', False), ('"range"', '"Range"', True)):
            [diagnostic] = await editor.type("harvest.json", good.replace(right, wrong))
            document = types.TextDocumentIdentifier(editor.uri("harvest.json"))
            params = types.CodeActionParams(document, diagnostic.range, types.CodeActionContext([diagnostic]))
            [action] = await editor.client.text_document_code_action_async(params)
            assert action.is_preferred == is_preferred
            assert applied(editor.texts["harvest.json"], action.edit.changes[document.uri]) == good


async def test_completion_hover_definition_and_references(data):
    async with editing() as editor:
        await editor.type("harvest.json", text_of("harvest.json").replace('"item": "stone"', '/*🔥*/ "item": "stone"'))
        client, at = editor.client, editor.at("harvest.json", '"stone"')
        assert '"maxStack": 50' in (await client.text_document_hover_async(types.HoverParams(**at))).contents.value
        definition = await client.text_document_definition_async(types.DefinitionParams(**at))
        assert (definition.uri, str(definition.range)) == (editor.uri("items.json"), "3:12-3:19")
        context = types.ReferenceContext(include_declaration=False)
        assert len(await client.text_document_references_async(types.ReferenceParams(context=context, **at))) == 5
        await editor.type("harvest.json", '{"nodes": [{/*🔥*/ "item": "k')
        offered = await client.text_document_completion_async(types.CompletionParams(**editor.at("harvest.json", "k")))
        kelp = next(item for item in offered.items if item.label == "kelp")
        assert applied(editor.texts["harvest.json"], [kelp.text_edit]).endswith('"item": "kelp"')


async def test_renaming_stone_to_rock(data, gamedata):
    replace(data / "crafting.json", '{ "item": "stone"', '/* 🔥 */ { "item": "stone"')
    async with editing() as editor:
        await editor.type("harvest.json", text_of("harvest.json"))
        at = editor.at("harvest.json", '"stone"')
        with pytest.raises(JsonRpcException, match="already an id"):
            await editor.client.text_document_rename_async(types.RenameParams(new_name="kelp", **at))
        with pytest.raises(JsonRpcException, match="only an id"):
            params = types.RenameParams(new_name="a", **editor.at("harvest.json", '"range"'))
            await editor.client.text_document_rename_async(params)
        edit = await editor.client.text_document_rename_async(types.RenameParams(new_name="rock", **at))
    names = sorted(uri.rpartition("/")[2] for uri in edit.changes)
    assert names == ["crafting.json", "harvest.json", "items.json", "structures.json"]
    write(data, {name: applied(text_of(name), edit.changes[editor.uri(name)]) for name in names})
    assert gamedata("check").code == 0
    assert not any('"stone"' in text_of(name) for name in names) and '"stone_club"' in text_of("items.json")


async def test_a_broken_contract_is_shown_and_survived(data, gamedata):
    shutil.copytree(ROOT / "schemas", "schemas", ignore=shutil.ignore_patterns("cases", "__pycache__"))
    replace("schemas/tide.schema.json", '"minimum"', '"minimun"')
    write(".", {"gamedata.toml": 'contract = "schemas"'})
    gamedata("trust")
    async with editing('data = "data"\ncontract = "schemas"') as editor:
        [diagnostic] = await editor.type("tide.json", text_of("tide.json"))
        assert "nothing was checked" in diagnostic.message and "minimun" in editor.client.messages[0].message
        assert editor.client.diagnostics[Path("schemas/tide.schema.json").absolute().as_uri()]
        assert (
            await editor.client.text_document_hover_async(types.HoverParams(**editor.at("tide.json", "cycle"))) is None
        )
        replace("schemas/tide.schema.json", '"minimun"', '"minimum"')
        assert not await editor.type("tide.json", text_of("tide.json"))
        assert not editor.client.diagnostics[Path("schemas/tide.schema.json").absolute().as_uri()]


SETTINGS = 'data = "data"\ncontract = "schemas"'


@pytest.mark.parametrize(("answer", "asked_again"), [("Yes", False), ("No", False), (None, True)])
async def test_the_editor_asks_before_a_contract_s_python_runs(answer, asked_again):
    rules = "open('ran', 'w')\n@rule(stage='main')\ndef odd(game):\n    yield Problem(game['a.json'], 'x')"
    write_game({"a.json": {}}, rules=rules)
    write("data", {"a.json": "{}"})
    for questions in (1, int(asked_again)):
        async with editing(SETTINGS, answer) as editor:
            await editor.type("a.json", "{}")
            await editor.type("a.json", "{ }")
            await editor.type("a.json", "{}")
            assert len(editor.client.questions) == questions
            assert editor.codes("a.json") == (["odd"] if answer == "Yes" else ["untrusted-contract"])
        assert Path("ran").exists() == (answer == "Yes")


@posix_only
@pytest.mark.parametrize("opened", ["a.json", "b.json", "../real.json"])
async def test_a_file_behind_links_is_checked_and_renamed_as_it_is_in_the_editor(opened):
    write_game({"ids.json": {"items": id_of("t")}, "?.json": record(hp={"type": "integer"}, next=ref("t"))})
    write(".", {"data/ids.json": '["stone"]', "real.json": '{"hp": 1, "next": "stone"}'})
    for name in ("a.json", "b.json"):
        Path("data", name).symlink_to("../real.json")
    async with editing(SETTINGS) as editor:
        assert [found.code for found in await editor.type(opened, '{"hp": 1.5, "next": "stone"}')] == ["wrong-type"]
        await editor.type(opened, '{"hp": 123456, "next": "stone"}')
        params = types.RenameParams(new_name="rock", **editor.at(opened, '"stone"'))
        changes = (await editor.client.text_document_rename_async(params)).changes
    assert changes.keys() == {editor.uri("ids.json"), editor.uri(opened)}
    assert applied(editor.texts[opened], changes[editor.uri(opened)]) == '{"hp": 123456, "next": "rock"}'
