"""The generated loaders of whole games, compiled and run."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from agreement import assert_agreement
from compilers import (
    GENERATE,
    ROSLYN,
    build_with_roslyn,
    debians_newtonsoft,
    printed_by,
    round_trips,
    run,
    texts_in,
    values_of,
)
from helpers import ROOT, SAMPLE, contract_toml, replace, shared, validated, write, written_contract

from validator.engine.check.hashes import wire_order
from validator.engine.contract.load import load_contract
from validator.engine.files.folder import DiskFolder
from validator.engine.loading.finishing import finished_files

TOUR = """
    var bulwark = data.Enemies["bulwark"];
    Say(bulwark.MaxHp, bulwark.Tier.Id, bulwark.Tier.Entry == data.Tiers[bulwark.Tier.Id], bulwark.Attacks[0].Shape);
    Say(string.Join(",", data.Enemies.Ids), string.Join(",", data.Enemies.WireIds));
    Say(data.Enemies.WireIndexOf("bulwark"), data.Enemies.AtWireIndex(0) == bulwark);
    Say(data.Items.OfType<GearItem>().First().Gear.Slot.ToText(), data.Structures.OfType<StationStructure>().Count());
    StackData output = data.Recipes.First().Output;
    Say(output.Item == output.Item.Entry.Id, data.Structures.First().Cost[0].GetType() == output.GetType());
    Say(data.DataHash, data.ToTexts().Count);
    Fails(() => data.Enemies["Bulwark"]);
    Fails(() => data.Enemies.AtWireIndex(-1));
"""


@pytest.fixture(params=["6", "13"])
def any_newtonsoft(request, newtonsoft):
    return newtonsoft if request.param == "13" else debians_newtonsoft()


def expected_tour(data, data_hash):
    enemies = json.loads((data / "enemies.json").read_bytes())["enemies"]
    ids, [bulwark] = [enemy["id"] for enemy in enemies], [enemy for enemy in enemies if enemy["id"] == "bulwark"]
    return [
        f"110 {bulwark['tier']} True Arc",
        f"{','.join(ids)} {','.join(sorted(ids))}",
        "0 True",
        "weapon 2",
        "True True",
        f"{data_hash} 15",
        'KeyNotFoundException there is no "Bulwark" in `enemies`',
        "ArgumentOutOfRangeException `enemies` has 3 entries",
    ]


def test_driftlands_as_its_programmer_uses_it(gamedata, report, data, any_newtonsoft):
    assert gamedata(*GENERATE).code == 0
    assert printed_by(TOUR, any_newtonsoft) == expected_tour(data, report("check data").json["dataHash"])


def test_driftlands_is_written_again_as_it_was(gamedata, any_newtonsoft, newtonsoft, dotnet):
    assert "JToken" not in gamedata(*GENERATE).out
    texts = texts_in(SAMPLE)
    [answer] = round_trips(any_newtonsoft, [("Game", texts)])
    assert answer["files"] == values_of(texts)
    build_with_roslyn(newtonsoft, dotnet)


def test_the_loader_works_when_all_unused_code_is_stripped(gamedata, report, data, newtonsoft):
    """Unity's linker descends from Mono's, which here strips both the game and Newtonsoft."""
    assert gamedata(*GENERATE).code == 0
    printed_by(TOUR, newtonsoft)
    cecil = ROOT / "build/tools/roslyn/lib/mono/gac/Mono.Cecil/0.11.1.0__0738eb9f132ed756"
    linker = ["env", f"MONO_PATH={cecil}", "mono", ROSLYN.with_name("monolinker.exe")]
    run(*linker, *shlex.split("-d /usr/lib/mono/4.5 -a game.exe -c skip -u link -p link game -out stripped"))
    assert Path("stripped/Newtonsoft.Json.dll").stat().st_size < newtonsoft.stat().st_size * 0.6
    assert run("mono", "stripped/game.exe").splitlines() == expected_tour(data, report("check data").json["dataHash"])


def test_minecraft(gamedata, newtonsoft, dotnet):
    """Both versions have references to nothing, and the effects of 1.16.1 have an id twice."""
    contract = written_contract("minecraft")
    assert gamedata(*GENERATE, "--contract", contract).code == 0
    write(contract, {"contract.toml": contract_toml({"effects.json": "effects.json"}, 'draft = "7"')})
    assert (
        gamedata("generate", "csharp", "--output", "code/old", "--namespace", "Old", "--contract", contract).code == 0
    )
    versions = [("Game", "1.21.1"), ("Game", "1.21.4"), ("Old", "1.16.1")]
    requests = [(namespace, texts_in(shared(f"real/minecraft/{version}"))) for namespace, version in versions]
    for (_, texts), answer in zip(requests, round_trips(newtonsoft, requests), strict=True):
        assert answer.get("error") is None and answer["files"] == values_of(texts)
    build_with_roslyn(newtonsoft, dotnet)
    shutil.copytree(shared("real/minecraft/1.21.1"), "data", copy_function=shutil.copyfile)
    statements = """
        var stone = data.Blocks["stone"];
        Say(stone.Drops[0].AsInteger.Entry.Name, stone.HarvestTools.Keys.First().Entry.Name, stone.Material.HasEntry);
        var stick = data.Recipes[data.Items["stick"].Id.ToString()].AsList.OfType<ShapedRecipe>().First();
        Say(stick.Result.AsObject.Id.Entry.Name, stick.Result.AsObject.Count);
        Fails(() => data.BlockLoot[346].Block.Entry);
    """
    assert printed_by(statements, newtonsoft) == [
        "cobblestone wooden_pickaxe True",
        "stick 1",
        'DataException blockLoot.json#/346/block: there is no "grass" in `blocks`',
    ]


def test_ashfall_whose_contract_gives_almost_no_types(gamedata, newtonsoft):
    assert gamedata(*GENERATE, "--contract", written_contract("ashfall")).code == 0
    texts = texts_in(shared("real/ashfall/data"))
    [answer] = round_trips(newtonsoft, [("Game", texts)])
    assert answer.get("error") is None and answer["files"] == values_of(texts)


def with_wire_tables(game, *tables):
    contract = written_contract(game)
    replace(f"{contract}/contract.toml", "\n", f"\nwire-tables = {json.dumps(tables)}\n")
    return contract


def test_farmers_delight_whose_ids_are_paths(gamedata, newtonsoft):
    data = shared("real/farmersdelight/data")
    contract = with_wire_tables("farmersdelight", "recipes", "advancements", "item_tags", "block_tags")
    assert gamedata(*GENERATE, "--contract", contract).code == 0
    [answer] = assert_agreement(newtonsoft, [data], contract)
    assert "farmersdelight:cooking/beef_stew" in answer["tables"]["recipes"]["ids"]
    assert {id is None for _, id in answer["references"]} == {True, False}


def test_dimensionfall_without_its_mods(gamedata, newtonsoft):
    """Each mod is tried as a data folder too, since the base has few entries."""
    contract = with_wire_tables("dimensionfall", "items", "mobs", "tiles")
    assert "the loader applies no mods" in gamedata(*GENERATE, "--contract", contract).out
    folders = [shared(f"real/dimensionfall/{name}") for name in ("Core", "Dimensionfall", "Backrooms")]
    _, largest, _ = assert_agreement(newtonsoft, folders, contract)
    assert "plank_2x4" in largest["tables"]["items"]["ids"] and any(id for _, id in largest["references"])


def test_arcana_with_its_own_way_to_inherit(gamedata, newtonsoft, dotnet):
    contract = with_wire_tables("arcana", "items", "monsters", "spells")
    shutil.copytree(shared("real/arcana/data"), "data", copy_function=shutil.copyfile)
    shutil.copyfile(f"{contract}/base.txt", "base.txt")
    assert "the table `topics` and the references to it are left out" in gamedata(*GENERATE, "--contract", contract).out
    contract = load_contract(contract)
    validation = validated(contract, DiskFolder("data"))
    texts = {name: file.text() for name, file in finished_files(contract, validation.dataset).items()}
    [answer] = round_trips(newtonsoft, [("Game", texts)])
    assert answer.get("error") is None
    for table in contract.wire_tables:
        assert answer["tables"][table]["wireIds"] == wire_order(validation.index.ids(table))
    assert len(answer["tables"]["items"]["ids"]) > 100
    build_with_roslyn(newtonsoft, dotnet)


GAME_WITH_OUR_NAMES = """
using Driftlands.Config;
using Driftlands.Data;
namespace Driftlands.Data { struct Cell { } class GameData { } }
namespace Driftlands {
  static class Program {
    static void Equip(GearSlot slot) { }
    static void Load(System.Collections.Generic.Dictionary<string, string> textsByFileName, string hostHash) {
      EXAMPLE
    }
    static void Main() => System.Console.WriteLine(typeof(GameData));
  }
}"""


def test_the_example_in_the_manual_compiles_in_a_game_that_has_our_names(gamedata, newtonsoft):
    manual = (ROOT / "docs/programmers/csharp.md").read_text(encoding="utf-8")
    example = manual.split("```csharp\n")[1].split("```")[0]
    assert gamedata("generate", "csharp", "--output", "code", "--namespace", "Driftlands.Config").code == 0
    write(".", {"Program.cs": GAME_WITH_OUR_NAMES.replace("EXAMPLE", example)})
    run("mcs", f"-r:{newtonsoft}", "-recurse:code/*.cs", "Program.cs")
