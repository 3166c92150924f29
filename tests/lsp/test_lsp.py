"""The language server, driven by pytest-lsp's client."""

import asyncio
import shutil
from pathlib import Path

import pytest
from helpers import ROOT, fields, id_of, posix_only, record, ref, replace, rows, set_value, write, write_game
from lsp_client import SETTINGS, applied, editing, text_of
from lsprotocol import types
from pygls.exceptions import JsonRpcException

pytestmark = pytest.mark.asyncio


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


async def test_no_fix_in_another_persons_mod_is_preferred():
    write_game({"*.json": record(hp={"type": "integer"})}, "[mods]")
    write(".", {name: {"hp": 5} for name in ("data/a.json", "theirs/b.json", "mine/c.json")})
    async with editing(f'{SETTINGS}\nmods = ["theirs", "mine"]\nmods-only = true') as editor:
        for name, is_preferred in (("theirs/b.json", False), ("mine/c.json", True)):
            path = str(Path(name).absolute())
            [diagnostic] = await editor.type(path, '{"hp": "5"}')
            document = types.TextDocumentIdentifier(editor.uri(path))
            params = types.CodeActionParams(document, diagnostic.range, types.CodeActionContext([diagnostic]))
            [action] = await editor.client.text_document_code_action_async(params)
            assert action.is_preferred == is_preferred


async def test_nothing_passes_after_a_stopped_write(data):
    async with editing() as editor:
        write(data, {".gamedata-journal/journal": "{}"})
        await editor.type("items.json", text_of("items.json"))
        verdict = await editor.ask("verdict")
        assert verdict.status == "not-checked" and "gamedata recover" in verdict.details[0]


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


async def test_hover_gives_a_number_s_range_in_the_unsaved_text(repository):
    async with editing(Path("gamedata.toml").read_text()) as editor:
        await editor.type("combat.json", text_of("combat.json").replace('"baseDamage": 10', '"baseDamage": 11'))
        await editor.type("enemies.json", text_of("enemies.json"))
        hover = await editor.client.text_document_hover_async(types.HoverParams(**editor.at("enemies.json", "110")))
        text = hover.contents.value
        assert "┤ 120\n" in text and "At 121, there is only a warning" in text
        assert text.index("CI passes from 50 to 120 HP") < text.index("Usually: 1 to 5000 HP")


async def test_an_edit_ends_the_search_for_a_range(repository):
    async with editing(Path("gamedata.toml").read_text()) as editor:
        await editor.type("enemies.json", text_of("enemies.json"))
        params = types.HoverParams(**editor.at("enemies.json", "110"))
        hover = asyncio.wrap_future(editor.client.text_document_hover(params))
        await editor.type("enemies.json", text_of("enemies.json") + " ")
        text = (await hover).contents.value
        assert "Unit: HP" in text and "CI passes" not in text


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


async def test_a_rename_carries_known_errors_over_into_the_snapshot_that_is_open(gamedata):
    write_game({"a.json": {"items": {"properties": {"id": {"x-id": "mobs"}, "hp": {"minimum": 1}}}}})
    write("data", {"a.json": '[{"id": "rat", "hp": 0}, {"id": "bat", "hp": 0}]'})
    assert gamedata("accept", "--errors", "--reason", "old").code == 0
    snapshot = Path("snapshots/warnings.json").absolute()
    async with editing(SETTINGS) as editor:
        await editor.type("a.json", text_of("a.json"))
        for old, new in (('"rat"', "elk"), ('"bat"', "orc")):  # with nothing saved in between
            params = types.RenameParams(new_name=new, **editor.at("a.json", old))
            changes = (await editor.client.text_document_rename_async(params)).changes
            [whole] = changes[snapshot.as_uri()]
            opened = types.TextDocumentItem(snapshot.as_uri(), "json", 1, whole.new_text)
            editor.client.text_document_did_open(types.DidOpenTextDocumentParams(opened))
            await editor.type("a.json", applied(editor.texts["a.json"], changes[editor.uri("a.json")]))
    write(".", {snapshot: whole.new_text, "data/a.json": editor.texts["a.json"]})
    assert gamedata("ci").code == 0 and "orc" in whole.new_text


async def test_a_rename_says_where_the_old_id_still_stands():
    write_game({"a.json": {"items": {"properties": {"id": {"x-id": "mobs"}}}}})
    write("data", {"a.json": '[{"id": "rat"}, {"id": "bat", "foe": "rat"}]'})
    async with editing(SETTINGS) as editor:
        await editor.type("a.json", text_of("a.json"))
        params = types.RenameParams(new_name="elk", **editor.at("a.json", '"rat"'))
        await editor.client.text_document_rename_async(params)
        assert "may mean this entry: [bat].foe" in editor.client.messages[0].message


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


async def test_a_later_stage_s_findings_show_while_an_earlier_one_fails(data):
    set_value(data / "crafting.json", "/recipes/0/output/item", "no_such_item")
    async with editing() as editor:
        await editor.type("items.json", text_of("items.json").replace('"maxStack": 50', '"maxStack": 0', 1))
        [upcoming] = editor.client.diagnostics[editor.uri("crafting.json")]
        assert (upcoming.code, upcoming.severity) == ("unknown-id", types.DiagnosticSeverity.Error)
        assert "upcoming" in upcoming.message and "1 more upcoming" in editor.client.verdicts[-1].text
        await editor.type("items.json", text_of("items.json"))
        [present] = editor.client.diagnostics[editor.uri("crafting.json")]
        assert present.code == "unknown-id" and "upcoming" not in present.message


async def test_a_known_error_is_a_dimmed_hint_and_a_new_one_is_not(gamedata):
    write_game({"a.json": rows(id=id_of("items"), price={"type": "integer"})})
    write("data", {"a.json": '[{"id": "axe", "price": "lots"}]'})
    gamedata("accept", "--errors", "--reason", "from before")
    async with editing(SETTINGS) as editor:
        [known] = await editor.type("a.json", text_of("a.json"))
        assert (known.severity, list(known.tags)) == (types.DiagnosticSeverity.Hint, [types.DiagnosticTag.Unnecessary])
        assert "accepted: from before" in known.message and editor.client.verdicts[-1].status == "passed"
        new, _ = await editor.type("a.json", text_of("a.json").replace("}", '}, {"id": "net", "price": "few"}'))
        assert (new.severity, new.tags) == (types.DiagnosticSeverity.Error, None) and "few" in new.message
        assert editor.client.verdicts[-1].status == "failed"


@pytest.mark.parametrize("can_move_files", [True, False])
async def test_renaming_an_id_that_is_a_file_s_name(can_move_files):
    write_game({"*.json": {"items": ref("biomes")}}, '[tables.biomes]\npath = "{name}.json"')
    write("data", {"sea.json": '["sea"]', "sea.json.meta": "", "shore.json": '["sea"]'})
    async with editing(SETTINGS, can_move_files=can_move_files) as editor:
        await editor.type("shore.json", '["shore", "sea"]')
        params = types.RenameParams(new_name="deep", **editor.at("shore.json", '"sea"'))
        if not can_move_files:
            with pytest.raises(JsonRpcException, match="gamedata edit rename"):
                await editor.client.text_document_rename_async(params)
            return
        *edits, move, meta = (await editor.client.text_document_rename_async(params)).document_changes
    texts = {editor.uri("sea.json"): '["sea"]', editor.uri("shore.json"): editor.texts["shore.json"]}
    assert {edit.text_document.uri: applied(texts[edit.text_document.uri], edit.edits) for edit in edits} == {
        editor.uri("sea.json"): '["deep"]',
        editor.uri("shore.json"): '["shore", "deep"]',
    }
    assert (move.old_uri, move.new_uri) == (editor.uri("sea.json"), editor.uri("deep.json"))
    assert (meta.old_uri, meta.new_uri) == (editor.uri("sea.json.meta"), editor.uri("deep.json.meta"))


async def test_a_quick_fix_says_what_it_writes():
    seconds = {"type": "number", "default": 1, "x-was": {"key": "ms", "times": 0.001}}
    write_game({"a.json": fields(hp={"type": "integer"}, secs=seconds) | {"required": ["secs"], "x-open": True}})
    write("data", {"a.json": {"hp": 1, "secs": 1}})
    async with editing(SETTINGS) as editor:
        for text, title in (
            ('{\n  "hp": 1\n}', 'Add "secs": 1'),
            ('{"hp": 1, "ms": 500}', 'Change to "secs": 0.5'),
            ('{"secs": 1, "Secs": 2}', 'Remove "Secs"'),
        ):
            [diagnostic] = await editor.type("a.json", text)
            document = types.TextDocumentIdentifier(editor.uri("a.json"))
            params = types.CodeActionParams(document, diagnostic.range, types.CodeActionContext([diagnostic]))
            [action] = await editor.client.text_document_code_action_async(params)
            assert action.title == title
