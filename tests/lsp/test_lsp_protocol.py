"""What the language server owes any client: exit codes, one spelling of each URI, and our own messages."""

import json
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest
from helpers import BIN, commit, git, set_value, write, write_game
from lsp_client import SETTINGS, editing, text_of
from lsprotocol import types
from pygls.exceptions import JsonRpcException

INITIALIZE = {"id": 1, "method": "initialize", "params": {"processId": None, "rootUri": None, "capabilities": {}}}
INITIALIZED, SHUTDOWN, EXIT = (
    {"method": "initialized", "params": {}},
    {"id": 2, "method": "shutdown"},
    {"method": "exit"},
)


@pytest.mark.parametrize(
    ("messages", "code"),
    [
        ([INITIALIZE, INITIALIZED, SHUTDOWN, EXIT], 0),
        ([INITIALIZE, INITIALIZED, EXIT], 1),
        ([EXIT], 1),
        ([INITIALIZE, INITIALIZED, SHUTDOWN], 1),
        ([INITIALIZE, INITIALIZED], 1),
    ],
)
def test_exit_codes(data, messages, code):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen([BIN / "gamedata", "lsp", "data"], **pipes) as server:
        for message in messages:
            body = json.dumps({"jsonrpc": "2.0"} | message).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush() if EXIT in messages else server.stdin.close()
        assert server.wait(timeout=60) == code
        assert b"Traceback" not in server.stderr.read()


def test_the_server_does_not_offer_to_serve_several_folders(data):
    body = json.dumps({"jsonrpc": "2.0"} | INITIALIZE).encode()
    with subprocess.Popen([BIN / "gamedata", "lsp", "data"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        output, _ = server.communicate(b"Content-Length: %d\r\n\r\n%s" % (len(body), body), timeout=60)
    capabilities = json.loads(output.partition(b"\r\n\r\n")[2])["result"]["capabilities"]
    assert capabilities["workspace"] == {"workspaceFolders": {"supported": False}}


@pytest.mark.asyncio
@pytest.mark.parametrize(
    "batches",
    [
        ["open b", "close b", "open b, close b"],
        ["open b, close b"],
        ["open a", "close b"],
        ["open b", "open c", "close b", "close c"],
        ["open b, close b, open c, close c", "open c, close c, open b, close b"],
    ],
    ids=repr,
)
async def test_closing_a_file_keeps_its_diagnostics_under_any_spelling(batches):
    """As VS Code on Windows does, this client spells a URI in its own way, and takes every spelling for one file."""
    write_game({"abc.json": {"type": "array"}})
    write("data", {"abc.json": "{}"})
    async with editing(SETTINGS) as editor:
        client = editor.client
        await editor.verdict_becomes("1 error")
        ours = editor.uri("abc.json")
        spellings = {"a": ours} | {letter: ours.replace("abc", new) for letter, new in (("b", "a%62c"), ("c", "ab%63"))}
        client.diagnostics = _ByFile(client.diagnostics)
        for batch in batches:
            for action, letter in map(str.split, batch.split(", ")):
                uri = spellings[letter]
                if action == "open":
                    item = types.TextDocumentItem(uri, "json", 1, "{}" if letter == "b" else "[]")
                    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
                else:
                    client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri)))
            await editor.ask("verdict")
            if action == "close":
                assert editor.codes("abc.json") == ["wrong-type"]


class _ByFile(dict):
    def __setitem__(self, uri, diagnostics):
        [same] = [known for known in self if unquote(known) == unquote(uri)]
        super().__setitem__(same, diagnostics)


@pytest.mark.asyncio
async def test_the_verdict_and_the_files_are_sent_when_they_change():
    write_game({"*.json": {"type": "array"}}, '[tables.t]\nknown-from = [{ files = "../ids.txt" }]')
    write(".", {"data/a.json": "[]", "ids.txt": "x"})
    async with editing(SETTINGS) as editor:
        for text in ("[]", "[ ]", "{}", "{ }"):
            await editor.type("a.json", text)
        await editor.type("b.json", "[]")
        write("schemas", {"contract.toml": "["})
        failure = await editor.verdict_becomes("Nothing was checked")
        assert await editor.ask("verdict") == failure and "contract.toml" in failure.details[0]
    assert [(verdict.status, verdict.text) for verdict in editor.client.verdicts] == [
        ("passed", "The game boots: no findings."),
        ("failed", "CI will fail: 1 error."),
        ("not-checked", "Nothing was checked."),
    ]
    assert editor.client.file_lists == [[editor.uri("a.json")], [editor.uri("a.json"), editor.uri("b.json")]]


@pytest.mark.asyncio
async def test_a_warning_that_the_snapshot_lacks_is_no_pass(repository):
    async with editing(Path("gamedata.toml").read_text()) as editor:
        assert (await editor.ask("verdict")).status == "passed"
        await editor.type("enemies.json", text_of("enemies.json").replace('"telegraphMs": 450', '"telegraphMs": 9000'))
        verdict = editor.client.verdicts[-1]
    assert verdict.status == "failed" and verdict.text.startswith("The game boots, but CI will fail")
    assert "warnings.json" in verdict.details[-1]


@pytest.mark.asyncio
async def test_the_pages_show_unsaved_text(repository):
    set_value("data/combat.json", "/baseDamage", 9)
    async with editing(Path("gamedata.toml").read_text()) as editor:
        await editor.type("combat.json", text_of("combat.json").replace('"baseDamage": 9', '"baseDamage": 8'))
        assert "14 hits" in (await editor.ask("report")).html
        assert "10 → 8" in (await editor.ask("diff", base="HEAD")).html
        with pytest.raises(JsonRpcException, match=r"`\[a\] \(command:b\)` is neither"):
            await editor.ask("diff", base="[a](command:b)")


@pytest.mark.asyncio
async def test_the_pages_run_no_python_that_is_not_trusted():
    write_game({"a.json": {}}, rules="open('ran', 'w')\n@rule(stage='main')\ndef my_rule(game):\n    yield from ()")
    write("data", {"a.json": {}})
    git("init", "--quiet")
    commit()
    async with editing(SETTINGS) as editor:
        assert (await editor.ask("verdict")).status == "not-checked"
        for page in (await editor.ask("report"), await editor.ask("diff", base="HEAD")):
            assert "not trusted" in page.html
        assert (await editor.ask("trust")).isTrusted is False
    assert not Path("ran").exists()


@pytest.mark.asyncio
async def test_a_failure_is_not_shown_on_another_project_s_files():
    write(".", {"schemas/contract.toml": "[", "data/gamedata.toml": "", "other/gamedata.toml": ""})
    async with editing(SETTINGS) as editor:
        assert not await editor.type("../other/a.json", "{}")
        [own] = await editor.type("a.json", "{}")
        assert "nothing was checked" in own.message


@pytest.mark.asyncio
async def test_the_editor_s_word_that_a_file_changed_starts_a_check(data):
    async with editing() as editor:
        await editor.ask("verdict")
        set_value(data / "combat.json", "/baseDamage", 0)
        change = types.FileEvent(editor.uri("combat.json"), types.FileChangeType.Changed)
        editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([change]))
        assert (await editor.ask("verdict")).status == "failed" and not editor.client.messages
