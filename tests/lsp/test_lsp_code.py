"""The editor and the ids that the game's code uses."""

from pathlib import Path

import pytest
from helpers import id_of, rows, write, write_game
from lsp_client import SETTINGS, applied, editing
from lsprotocol import types

pytestmark = pytest.mark.asyncio
USES = """[tables.mobs]\nused-from = [{ files = "../src/*.cs", pattern = 'Mobs\\["(\\w+)' }]"""


async def test_a_use_in_code_is_shown_renamed_and_watched():
    write_game({"a.json": rows(id=id_of("mobs"))}, USES)
    write("data", {"a.json": [{"id": "rat"}]})
    write("src", {"Boss.cs": 'x = Mobs["rat"];'})
    boss = Path("src/Boss.cs").absolute().as_uri()
    async with editing(SETTINGS) as editor:
        await editor.verdict_becomes("no findings")
        await editor.type("a.json", '[{"id": "rat"}]')
        client, at = editor.client, editor.at("a.json", "rat")
        hover = await client.text_document_hover_async(types.HoverParams(**at))
        assert "Used in code" in hover.contents.value
        context = types.ReferenceContext(include_declaration=False)
        [use] = await client.text_document_references_async(types.ReferenceParams(context=context, **at))
        assert (use.uri, use.range.start.character) == (boss, 10)
        edit = await client.text_document_rename_async(types.RenameParams(new_name="vole", **at))
        assert applied('x = Mobs["rat"];', edit.changes[boss]) == 'x = Mobs["vole"];'
        write("src", {"Boss.cs": 'x = Mobs["raat"];'})
        await editor.verdict_becomes("1 error")
        assert [found.code for found in client.diagnostics[boss]] == ["unknown-id"]
