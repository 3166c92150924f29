"""An editor for the tests of the language server, on pytest-lsp's client."""

import asyncio
import contextlib
from pathlib import Path

from helpers import BIN, write
from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities

SETTINGS = 'data = "data"\ncontract = "schemas"'


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.005)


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
        await self.ask("verdict")  # or an earlier check's diagnostics could be taken for this one's
        await until(lambda: uri in self.client.diagnostics)
        return self.client.diagnostics[uri]

    async def ask(self, method, **params):
        return await self.client.protocol.send_request_async(f"gamedata/{method}", params)

    async def verdict_becomes(self, words):
        await until(lambda: self.client.verdicts and words in self.client.verdicts[-1].text)
        await self.ask("verdict")  # by its answer, the diagnostics of that check have come too
        return self.client.verdicts[-1]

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
async def editing(settings='data = "data"', answer=None, can_move_files=True):
    write(".", {"gamedata.toml": settings})
    client = await ClientServerConfig([str(BIN / "gamedata"), "lsp"]).start()
    client.questions, client.verdicts, client.file_lists = [], [], []
    client.feature("gamedata/verdict")(lambda verdict: client.verdicts.append(verdict))
    client.feature("gamedata/files")(lambda files: client.file_lists.append(files.uris))

    @client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)
    def asked(params):
        client.questions.append(params.message)
        return next((action for action in params.actions if answer and action.title.startswith(answer)), None)

    abilities = client_capabilities("visual-studio-code")
    if not can_move_files:
        abilities.workspace.workspace_edit.resource_operations = None
    await client.initialize_session(types.InitializeParams(abilities, root_uri=Path.cwd().as_uri()))
    try:
        yield Editor(client)
    finally:
        await client.shutdown_session()
        await client.stop()


def text_of(name):
    return Path("data", name).read_text(encoding="utf-8")
