"""The language server notices changes on disk with no word from the editor."""

import asyncio
import os
from pathlib import Path

import pytest
from composing import RAT, game, mod
from helpers import ref, replace, write, write_game
from lsp_client import SETTINGS, editing
from unity_files import CRAG, CRAG_SCHEMA, TIME, move, write_unity_project

pytestmark = pytest.mark.asyncio
QUIET_SECONDS = 1  # for the checks that starting sets off to end, so that only the next change can cause another


async def settles_on(editor, words):
    verdict = await editor.verdict_becomes(words)
    await asyncio.sleep(QUIET_SECONDS)
    return verdict


async def test_unity_s_assets(data):
    write_unity_project()
    schema = move(CRAG_SCHEMA, "game/Assets/Lands")
    async with editing('data = "data"\nunity-project = "game"') as editor:
        await settles_on(editor, "The game boots:")
        replace(schema, "m_IncludeInBuild: 1", "m_IncludeInBuild: 0")
        await settles_on(editor, "1 error")
        assert "land-not-in-build" in editor.codes("lands.json")
        replace(f"{CRAG}.meta", "guid: ", "guid: 0")
        await settles_on(editor, "Nothing was checked")
        replace(f"{CRAG}.meta", "guid: 0", "guid: ")
        await settles_on(editor, "1 error")
        replace(TIME, "0.02", "0.03")
        await editor.verdict_becomes("2 errors")


async def test_known_ids_outside_the_workspace(monkeypatch):
    os.mkdir("project")
    monkeypatch.chdir("project")
    sources = """[{ files = "../../src/**/*.cs", pattern = 'Add\\("(\\w+)"' }]"""
    write_game({"a.json": {"items": ref("effects")}}, f"[tables.effects]\nknown-from = {sources}")
    write("data", {"a.json": ["burn"]})
    async with editing(SETTINGS) as editor:
        await settles_on(editor, "Nothing was checked")
        write("../src", {"deep/Effects.cs": 'Add("stun")'})
        await settles_on(editor, "1 error")
        write("../src", {"deep/Effects.cs": 'Add("burn")'})
        await editor.verdict_becomes("no findings")


async def test_mods_and_the_snapshot(gamedata):
    game(RAT)
    mod("extra", {"id": "rat", "hp": 6})
    async with editing(f'{SETTINGS}\nmods = ["extra"]') as editor:
        await settles_on(editor, "no findings")
        mod("extra", {"id": "rat", "hp": 0})
        await settles_on(editor, "CI will fail")
        assert editor.client.diagnostics[Path("extra/mobs/all.json").absolute().as_uri()][0].code == "out-of-range"
        assert gamedata("accept", "--errors", "--reason", "for now").code == 0
        await editor.verdict_becomes("No new errors")


async def test_trust_that_is_given_at_a_terminal(gamedata):
    write_game({"a.json": {}}, rules="@rule(stage='main')\ndef my_rule(game):\n    yield from ()")
    write("data", {"a.json": {}})
    async with editing(SETTINGS, answer="No") as editor:
        await settles_on(editor, "Not fully checked")
        gamedata("trust")
        await editor.verdict_becomes("The game boots")
