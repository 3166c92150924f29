"""`init` on small games that are laid out as well-known kinds of game lay theirs out. The data is made up."""

import json
from pathlib import Path

from helpers import replace, set_value, write
from inferring import NAMES, infer

WORDS = ["amber", "birch", "cedar", "dune", "ember", "fjord", "glade", "heath", "inlet", "jetty", "knoll", "loch"]


def rule_set(techs):
    """Entries go by their display names, and the techs stand in columns."""
    eras = ["Old era", "Middle era", "New era"]
    columns = [
        {
            "columnNumber": column,
            "era": eras[column],
            "techs": [
                {"name": name, "row": row} | ({"prerequisites": [techs[row * 3 + column - 1]]} if column else {})
                for row, name in enumerate(techs[column::3])
            ],
        }
        for column in range(3)
    ]
    types = ["Sword", "Archery", "Melee Water"]
    units = [
        {"name": f"{word.title()} Guard", "unitType": types[n % 3], "cost": n, "requiredTech": techs[n]}
        | ({"upgradesTo": f"{WORDS[n + 1].title()} Guard"} if n < 8 else {})
        for n, word in enumerate(WORDS)
    ]
    branch = [
        {"name": f"{word.title()} Law", "row": 1, "column": n, "requires": ["Honor"]} for n, word in enumerate(WORDS)
    ]
    branch[5]["requires"] = [policy["name"] for policy in branch[:4]]
    terrains = [{"name": name, "type": "Land", "food": 1, "RGB": [1, 2, 3]} for name in ("Plains", "Desert", "Tundra")]
    terrains += [
        {
            "name": name,
            "type": "TerrainFeature",
            "occursOn": ["Plains", "Tundra", "Desert", "Hill"],
            "unbuildable": True,
        }
        for name in ("Forest", "Hill", "Marsh")
    ]
    return {
        "Techs.json": "// by column\n" + json.dumps(columns),
        "Eras.json": [{"name": era, "startingUnit": "Amber Guard"} for era in eras],
        "Units.json": json.dumps(units)[:-1] + ",]",
        "UnitTypes.json": [{"name": name, "movementType": "Land"} for name in types],
        "VictoryTypes.json": [{"name": name, "milestones": ["Win"]} for name in ("Time", "Science")],
        "Policies.json": [{"name": "Honor", "era": "Old era", "policies": branch}, {"name": "Piety", "era": "New era"}],
        "Terrains.json": terrains,
        "Religions.json": ["Sun Cult", "Moon Cult", "Star Cult"],
        "Nations.json": [{"name": word, "favoredReligion": f"{word} Cult"} for word in ("Sun", "Moon", "Star")],
    }


TECHS = [f"{word.title()} Working" for word in WORDS]


def test_tables_by_display_name_and_in_groups(gamedata):
    inferred = infer(gamedata, rule_set(TECHS))
    assert inferred.references == {
        "Units: [].requiredTech": "techs",
        "Units: [].upgradesTo": "Units",
        "Units: [].unitType": "UnitTypes",
        "Techs: [].techs[].prerequisites[]": "techs",
        "Techs: [].era": "Eras",
        "Policies: [].era": "Eras",
        "Policies: [].policies[].requires[]": "Policies_policies or Policies",
        "Eras: [].startingUnit": "Units",
        "Terrains: [].occursOn[] (TerrainFeature)": "Terrains",
        "Nations: [].favoredReligion": "Religions",
    }


def test_two_rule_sets_side_by_side_each_have_their_own_tables(gamedata):
    sets = {"Classic": rule_set(TECHS), "Extended": rule_set([*TECHS, "Zinc Working"])}
    inferred = infer(gamedata, {f"{folder}/{name}": data for folder in sets for name, data in sets[folder].items()})
    assert inferred.references["Classic_Units: [].upgradesTo"] == "Classic_Units"
    replace("data/Classic/Units.json", '"Amber Working"', '"Zinc Working"')
    assert gamedata("check", "--format", "json").labels == ["unknown-id Classic/Units.json#/0/requiredTech"]


def keyed_game():
    """Each file is a map from ids to entries, and a folder has a file for each faction."""
    files = {}
    for at, faction in enumerate(("castle", "tower", "swamp")):
        own = [f"{faction}{word.title()}" for word in WORDS[:4]]
        files[f"creatures/{faction}.json"] = {
            name: {"index": at * 4 + n, "level": n, "faction": faction, "sound": {"move": f"{name}.wav"}}
            | ({"upgrades": [own[n + 1]]} if n % 2 == 0 else {"hates": f"creature.{own[0]}"})
            for n, name in enumerate(own)
        }
        files[f"factions/{faction}.json"] = {faction: {"index": at, "creatures": [own[:2], own[2:]], "castle": 1}}
    return files


def test_maps_of_entries_across_a_folder(gamedata):
    inferred = infer(gamedata, keyed_game())
    assert inferred.files == {
        "creatures/*.json": "creatures.schema.json",
        "factions/*.json": "factions.schema.json",
        "**/*.json": "other.schema.json",
    }
    assert inferred.references == {
        "factions: {}.creatures[][]": "creatures",
        "creatures: {}.upgrades[]": "creatures",
        "creatures: {}.faction": "factions",
        "creatures: {}.hates": "creatures",
    }
    replace("data/creatures/tower.json", "creature.towerAmber", "creature.towerAmbr")
    assert gamedata("check", "--format", "json").rules == ["unknown-id"]


def test_a_mod_that_is_named_with_a_slash_at_its_end_keeps_its_id(gamedata):
    write("extra", {"items.json": [{"id": "salt"}]})
    assert "in this order: extra\n" in infer(gamedata, {"items.json": [{"id": "wool"}]}, "--mod", "extra/").out


def test_mods_that_patch_entries(gamedata):
    def mod(name, needs, patch):
        return {f"mods/{name}/mod.json": {"name": name, "depends": needs}, f"mods/{name}/creatures/{name}.json": patch}

    patch = {"castleAmber": {"level": 9}, "towerAmber": {"level": 8}}
    files = (
        keyed_game()
        | mod("harder", ["extra", "engine"], patch)
        | mod("extra", [], {"swampAmber": {"level": 2}, "swampBirch": {"level": 2}})
    )
    inferred = infer(gamedata, files)
    about = {"file": "mod.json", "needs": "/depends"}
    assert inferred.settings["mods"] == {"same-id": "merge", "base": "engine", "about": about}
    assert 'mods = ["data/mods/extra", "data/mods/harder"]' in Path("gamedata.toml").read_text()
    set_value("data/mods/harder/creatures/harder.json", "/towerAmber/faction", "towr")
    assert gamedata("check", "--format", "json").places == [
        "unknown-id data/mods/harder/creatures/harder.json#/towerAmber/faction"
    ]


def test_a_number_in_each_file_says_what_it_is(gamedata):
    files = {"Settings/Galaxy.json": {"ItemType": 101, "StartingShipBuilds": [3], "Stars": 9}}
    for n in range(1, 13):
        files[f"Component/c{n}.json"] = {
            "ItemType": 1,
            "Id": n,
            "ComponentStatsId": 13 - n,
            "Level": n,
            "Faction": n % 3 + 1,
        }
        files[f"Component/Stats/s{n}.json"] = {"ItemType": 11, "Id": n, "Weight": 0.5, "Armor": n}
        files[f"Ship/Build/b{n}.json"] = {
            "ItemType": 8,
            "Id": n,
            "ShipId": n % 4 + 1,
            "Components": [{"ComponentId": n}],
        }
    for n in range(1, 5):
        files[f"Ship/{'Drones' if n == 4 else 'Large'}/ship{n}.json"] = {
            "ItemType": 6,
            "Id": n,
            "Layout": "0110",
            "Size": n,
        }
        files[f"Faction/f{n}.json"] = {"ItemType": 14, "Id": n, "Color": "#FFF", "Hidden": False}
    inferred = infer(gamedata, files)
    assert inferred.tables == ["Component", "Component_Stats", "Faction", "Ship", "Ship_Build"]
    assert sorted(inferred.references.values()) == ["Component", "Component_Stats", "Faction", "Ship", "Ship_Build"]
    set_value("data/Ship/Build/b1.json", "/ShipId", 7)
    set_value("data/Faction/f4.json", "/Id", 3)
    assert gamedata("check", "--format", "json").rules == ["duplicate-id", "unknown-id"]


def test_a_mod_whose_ids_are_its_file_names(gamedata):
    files = {"mod.json": {"name": "ores", "author": "Us", "minGameVersion": 140}}
    for n, word in enumerate(WORDS[:5]):
        files[f"content/items/{word}-ore.json"] = {"color": "aabbcc", "cost": 1.5, "hardness": n}
        files[f"content/liquids/{word}-oil.json"] = {"color": "aabbcc", "viscosity": 0.5}
        cost = [f"{word}-ore/10", "copper/25", "lead/5"]
        files[f"content/blocks/walls/{word}-wall.json"] = {
            "type": "Wall",
            "health": n,
            "requirements": cost,
            "research": "duo",
        }
        files[f"content/blocks/drills/{word}-drill.json"] = {
            "type": "Drill",
            "tier": n,
            "requirements": cost,
            "research": f"{word}-wall",
            "consumes": {"liquid": {"liquid": f"{word}-oil", "amount": 0.1}},
        }
    inferred = infer(gamedata, files)
    assert {name: table["path"] for name, table in inferred.settings["tables"].items()} == {
        "blocks": "content/blocks/**/{name}.json",
        "items": "content/items/{name}.json",
        "liquids": "content/liquids/{name}.json",
    }
    assert inferred.settings["tables"]["items"]["known"] == ["copper", "lead"]
    replace("data/content/blocks/walls/dune-wall.json", "dune-ore/10", "dune-oer/10")
    assert gamedata("check", "--format", "json").rules == ["likely-typo"]


def test_numbered_rows_and_maps_with_events(gamedata):
    def rows(total, **fields):
        return [
            None,
            *({"id": n, "name": "", "note": ""} | {k: v(n) for k, v in fields.items()} for n in range(1, total + 1)),
        ]

    def commands(n):
        return [{"code": 101, "indent": 0, "parameters": ["", n]}, {"code": 0, "indent": 0, "parameters": []}]

    files = {
        "Actors.json": rows(4, classId=lambda n: n, maxLevel=lambda n: 99, equips=lambda n: [n, 0, 2]),
        "Classes.json": rows(4, learnings=lambda n: [{"level": n, "skillId": n + 2}]),
        "Skills.json": rows(9, animationId=lambda n: n - 2, stypeId=lambda n: 1, price=lambda n: n),
        "Animations.json": rows(9, position=lambda n: 1),
        "Items.json": rows(5, price=lambda n: n, iconIndex=lambda n: n),
        "Weapons.json": rows(8, price=lambda n: n, iconIndex=lambda n: n),
        "Enemies.json": rows(3, dropItems=lambda n: [{"kind": n % 2 + 1, "dataId": n + 4 * (n % 2)}]),
        "Troops.json": rows(3, members=lambda n: [{"enemyId": n, "x": 1}]),
        "MapInfos.json": rows(4, parentId=lambda n: n - 1),
        "Tilesets.json": rows(2, flags=lambda n: [16, 15]),
    }
    for number in range(1, 5):
        events = rows(number, x=lambda n: n, pages=lambda n: [{"list": commands(n), "trigger": 0}])
        files[f"Map00{number}.json"] = {
            "tilesetId": number % 2 + 1,
            "data": [1, 2, 3],
            "events": events,
        } | dict.fromkeys("abcd", 1)
    inferred = infer(gamedata, files)
    assert inferred.files["Map[0-9]*.json"] == "map.schema.json"
    assert inferred.references == {
        "Skills: [].animationId": "Animations",
        "Actors: [].classId": "Classes",
        "Classes: [].learnings[].skillId": "Skills",
        "Troops: [].members[].enemyId": "Enemies",
        "map: tilesetId": "Tilesets",
    }


def test_a_pack_of_namespaces(gamedata):
    files = {"pack.mcmeta": "{}"}
    for name in NAMES[:6]:
        files[f"data/ours/recipes/{name}.json"] = {"result": {"item": f"ours:{name}"}, "with": {"tag": "ours:tools"}}
        files[f"data/ours/goals/unlock/{name}.json"] = {"parent": "base:unlock/root", "recipe": f"ours:{name}", "xp": 1}
    files["data/ours/goals/unlock/iron_ring.json"]["parent"] = "ours:unlock/iron_axe"
    files["data/ours/tags/items/tools.json"] = {"values": ["ours:iron_axe", "#common:axes"]}
    files["data/common/tags/items/axes.json"] = {"values": ["base:stone_axe", "#base:logs"]}
    files["data/ours/tags/blocks/soft.json"] = {"values": ["base:sand"]}
    inferred = infer(gamedata, files)
    assert inferred.settings["tables"]["item_tags"] == {
        "path": "data/{namespace}/tags/items/{**name}.json",
        "id": "{namespace}:{name}",
        "external": ["base:*"],
    }
    assert inferred.references == {
        "goals: recipe": "recipes",
        "goals: parent": "goals",
        "item_tags: values[]": "item_tags",
        "recipes: with.tag": "item_tags",
    }


def typed_game():
    """Any file may hold records of any type, and a record may copy another."""
    items = [
        {"type": "TOOL", "abstract": "any_tool", "weight": 1, "volume": 1, "symbol": "/", "price": 1, "charges": 1}
    ]
    items += [{"type": "TOOL", "id": name, "copy-from": "any_tool", "price": 2} for name in NAMES[:6]]
    food = {"type": "FOOD", "weight": 1, "volume": 1, "symbol": "%", "price": 1, "calories": 9}
    items += [food | {"id": name} for name in NAMES[6:12]]
    items.append({"type": "TOOL", "id": "edible_lamp", "copy-from": NAMES[6], "charges": 2})
    groups = [
        {"type": "item_group", "id": name, "entries": [[name, 5], [NAMES[n + 6], 1]]}
        for n, name in enumerate(NAMES[:4])
    ]
    beasts = [{"type": "MONSTER", "id": f"mon_{word}", "hp": 5, "drops": NAMES[n]} for n, word in enumerate(WORDS[:4])]
    beasts[0]["//"] = "the first"
    return {
        "items/tools.json": items[:5] + groups[:2],
        "items/more.json": items[5:],
        "misc.json": groups[2:] + beasts[1:],
        "rat.json": beasts[0],
    }


def test_a_type_chooses_the_table_in_any_file(gamedata):
    inferred = infer(gamedata, typed_game())
    assert inferred.tables == ["item_group", "monster", "tool"]
    assert inferred.settings["tables"]["tool"] == {"inherit": "copy-from", "abstract": "abstract"}
    write("data", {"items/new.json": [{"type": "FOOD", "id": "bun", "copy-from": "iron_ax"}]})
    assert gamedata("check", "--format", "json").labels == ["unknown-id items/new.json#/0/copy-from"]


def test_each_level_has_a_folder(gamedata):
    files = {"enemies.json": [{"id": name, "hp": 1} for name in NAMES], "world.json": {"order": WORDS[:4]}}
    for n, level in enumerate(WORDS[:4]):
        files[f"levels/{level}/level.json"] = {"title": level.title(), "width": 5, "next": WORDS[(n + 1) % 4]}
        files[f"levels/{level}/spawns.json"] = [
            {"id": f"spawn_{n}_{at % 9}" if at else "boss", "enemy": NAMES[at + n]} for at in range(5)
        ]
    inferred = infer(gamedata, files)
    assert inferred.files["levels/*/spawns.json"] == "spawns.schema.json"
    assert inferred.settings["tables"]["level"] == {"path": "levels/{name}/level.json"}
    assert inferred.references == {"spawns: [].enemy": "enemies", "level: next": "level", "world: order[]": "level"}
