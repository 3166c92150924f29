"""The tables, references and paths that `init` finds, and which of them it closes."""

import pytest
from helpers import set_value, write
from inferring import ITEMS, NAMES, contents, entries, infer

BUILT_IN = ["copper", "lead", "graphite", "silicon", "thorium", "titanium"]
MANIFEST = {"mod.json": {"name": "ours", "author": "Us", "minGameVersion": 140}}


@pytest.fixture
def rules_with(gamedata):
    """What a check reports once this value is in the data."""

    def call(file, pointer, value):
        set_value(f"data/{file}", pointer, value)
        return gamedata("check", "--format", "json").rules

    return call


@pytest.mark.parametrize(
    ("drops", "more_files", "options", "is_closed"),
    [
        (NAMES, {}, [], True),
        ([*NAMES, "Anything"], {}, [], True),
        (NAMES[:2], {}, [], True),
        (NAMES + BUILT_IN, {}, [], False),
        (NAMES[:2], {"shop.json": {"items": NAMES + BUILT_IN}}, [], False),
        (ITEMS[2:4], {}, [], False),
        (NAMES, MANIFEST, [], False),
        (NAMES + ITEMS, MANIFEST, [], True),
        (NAMES + BUILT_IN, MANIFEST, ["--strict"], True),
    ],
    ids=["many", "one built-in", "few", "outside ids", "open table", "plain words", "mod", "mod with many", "strict"],
)
def test_a_reference_is_closed_only_on_enough_evidence(gamedata, rules_with, drops, more_files, options, is_closed):
    mobs = [{"id": f"mob{n}", "drop": name} for n, name in enumerate(drops)]
    infer(gamedata, {"items.json": entries(NAMES + ITEMS), "mobs.json": mobs} | more_files, *options)
    assert rules_with("mobs.json", "/0/drop", "granite") == (["unknown-id"] if is_closed else [])
    assert rules_with("mobs.json", "/0/drop", "moss_rign") == ["unknown-id" if is_closed else "likely-typo"]


@pytest.mark.parametrize("more_files", [{}, MANIFEST])
def test_an_entry_that_is_its_own_parent_builds_on_the_base_games(gamedata, more_files):
    mobs = [{"id": name, "copy-from": name} for name in NAMES + ITEMS] + [{"id": "ours", "copy-from": "wool"}]
    infer(gamedata, {"mobs.json": mobs} | more_files)
    assert "nothing to add" in gamedata("init", "--update").out
    write("data", {"mobs.json": [*mobs, {"id": "zombie", "copy-from": "zombie"}]})
    assert gamedata("check", "--format", "json").rules == []


def test_an_id_that_only_a_mod_defines_is_no_finding_without_it(gamedata):
    write("extra", {"items.json": entries(["salt_ring"])})
    files = {"items.json": entries(NAMES), "shop.json": {"items": [*NAMES, "salt_ring"]}}
    assert infer(gamedata, files, "--mod", "extra").settings["tables"]["items"] == {"known": ["salt_ring"]}


def test_a_slip_of_an_outside_id_is_caught(gamedata, rules_with):
    infer(gamedata, {"items.json": entries(NAMES), "shop.json": {"items": NAMES[:3] + BUILT_IN}})
    assert rules_with("shop.json", "/items/0", "graphiet") == ["likely-typo"]


def test_only_another_games_namespace_is_external(gamedata, rules_with):
    ours = [f"ours:{name}" for name in NAMES]
    files = {"items.json": entries(ours), "spells.json": entries(f"ours:{name}_spell" for name in NAMES)}
    shop = {"items": ours + [f"base:{name}" for name in BUILT_IN], "spells": [f"{id}_spell" for id in ours]}
    infer(gamedata, files | {"shop.json": shop})
    assert rules_with("shop.json", "/items/0", "base:granite") == []
    assert rules_with("shop.json", "/spells/0", "base:heal") == []
    assert rules_with("shop.json", "/items/0", "ours:granite") == ["unknown-id"]


@pytest.mark.parametrize("text", ["Heals [3] near [{}]", "{0}, wool", "give {} 2", "(O){}", "#{}", "{}/10"])
def test_ids_inside_texts(gamedata, rules_with, text):
    quests = [{"id": f"quest{n}", "does": text.format(name)} for n, name in enumerate(NAMES + BUILT_IN)]
    infer(gamedata, {"items.json": entries(NAMES), "quests.json": quests})
    assert "nothing to add" in gamedata("init", "--update").out
    assert rules_with("quests.json", "/0/does", text.format("Anything")) == []
    assert rules_with("quests.json", "/0/does", text.format("moss_rign")) == ["likely-typo"]


def test_a_field_in_another_letter_case(gamedata, rules_with):
    files = {"items.json": entries(map(str.title, NAMES)), "mobs.json": [{"drop": name} for name in NAMES]}
    assert infer(gamedata, files).settings["tables"] == {"items": {"ignore-case": True}}
    assert rules_with("mobs.json", "/0/drop", "granite") == ["unknown-id"]


@pytest.mark.parametrize("ids", [ITEMS, [3001, 3002, 3054, 7101, 7102, 7233]])
def test_the_keys_of_a_record_name_one_table_together(gamedata, ids):
    rooms = [{"id": id, "exits": {"north": ids[n - 1]}} for n, id in enumerate(ids)]
    for room in rooms[:3]:
        room["exits"]["up"] = ids[4]
    assert infer(gamedata, {"rooms.json": rooms}).references == {
        "rooms: [].exits.north": "rooms",
        "rooms: [].exits.up": "rooms",
    }


def test_its_own_files_name_may_be_another_tables_id_but_is_no_reference_to_itself(gamedata):
    files = {f"recipes/{name}.json": {"result": name, "secs": 4} for name in NAMES}
    inferred = infer(gamedata, files | {"items.json": [{"id": name, "look": name} for name in NAMES]})
    assert inferred.references["recipes: result"] == "items"
    assert inferred.references.get("items: [].look") != "items"


def test_small_numbers_are_no_ids(gamedata):
    heroes = [{"levels": [n, n + 1], "dataId": n, "prices": [n * 1000]} for n in range(1, 60)]
    files = {"items.json": entries(range(1, 61)), "spells.json": entries(range(1000, 60000, 1000))}
    assert infer(gamedata, files | {"heroes.json": heroes}).references == {}


def test_many_large_numbers_that_span_a_table_are(gamedata):
    files = {"items.json": entries(range(1, 400)), "recipes.json": [{"shape": [n]} for n in range(1, 400, 9)]}
    assert infer(gamedata, files).references == {"recipes: [].shape[]": "items"}


def test_a_game_that_defines_ids_again_may_go_on(gamedata, rules_with):
    files = {"topics.json": entries(NAMES + NAMES[:4]), "npcs.json": [{"topic": name} for name in NAMES[1:]]}
    assert infer(gamedata, files).settings["tables"] == {"topics": {"may-repeat": True}}
    assert rules_with("topics.json", "/0/id", NAMES[9]) == []


def test_what_was_rejected_is_listed_for_review(gamedata):
    files = {"items.json": entries(NAMES), "towns.json": [{"name": name} for name in ITEMS + BUILT_IN + ITEMS[:1]]}
    evidence = infer(gamedata, files | {"quests.json": [{"title": name} for name in [*NAMES[:4], "Hello"]]}).evidence
    assert 'towns: [].name: nearly unique, but no id, since the data repeats "iron_bar"' in evidence
    assert "quests: [].title: 4 of its 5 values are ids of `items`, but it is no reference" in evidence


@pytest.mark.parametrize(
    ("path", "value", "honest"),
    [
        ("art/{}.png", "res://art/{}.png", "uid://b3x"),
        ("art/ours/textures/item/{}.png", "ours:item/{}", "base:item/stone"),
        ("art/{}.png", "{}", "IRON_AXE"),
    ],
)
def test_ways_to_write_a_path(gamedata, rules_with, path, value, honest):
    write(".", {path.format(name): "" for name in NAMES})
    infer(gamedata, {"items.json": [{"icon": value.format(name.title())} for name in NAMES]})
    assert rules_with("items.json", "/0/icon", honest) == []
    assert rules_with("items.json", "/0/icon", value.format("granite")) == ["missing-asset"]


def test_the_keys_of_a_nested_map_may_name_files(gamedata):
    settings = {"maps": {"formats": {"sprites": {f"{name}{n}.png": "old" for name in NAMES for n in range(4)}}}}
    write(".", {f"art/{name}": "" for name in settings["maps"]["formats"]["sprites"]})
    inferred = infer(gamedata, {"settings.json": settings})
    assert inferred.references == {"settings: maps.formats.sprites{key}": "files in ../art"}


def test_assets_in_several_folders_and_templates(gamedata, rules_with):
    write(".", {f"packs/{n % 2}/{name}.png": "" for n, name in enumerate(NAMES)})
    inferred = infer(gamedata, {"items.json": [{"icon": f"{name}.png"} for name in ["{season}", *NAMES]]})
    assert inferred.references == {"items: [].icon": "files in ../packs/0 or ../packs/1"}
    assert rules_with("items.json", "/0/icon", "{weather}.png") == []
    assert rules_with("items.json", "/0/icon", "granite.png") == ["missing-asset"]


def test_integer_ids_need_a_name_to_go_by(gamedata):
    quests = [{"id": n, "itemId": n % 5, "count": n % 5 + 1} for n in range(1, 21)] + [
        {"id": 21, "itemId": 99, "count": 1}
    ]
    files = {"items.json": [{"id": n, "price": 1.5} for n in range(1, 9)], "quests.json": quests}
    contract, schemas, _, _ = infer(gamedata, files)
    assert contract["tables"] == {"items": {"known": [99]}}
    fields = schemas["quests"]["items"]["properties"]
    assert (fields["itemId"]["x-ref-none"], fields["count"]) == ([0], {"type": "number"})


def test_ids_that_repeat_in_every_file_are_local(gamedata):
    lines = [{"id": "start", "next": "ask"}, {"id": "ask", "next": "end"}, {"id": "end", "next": "start"}]
    contract, _, _, _ = infer(gamedata, {f"talks/{name}.json": {"lines": lines} for name in "abc"})
    assert contract["local-tables"] == ["lines"]


def test_a_duplicate_id_or_a_comment_does_not_cost_the_table(gamedata):
    items = [{"_comment": "metals"}, *({"id": name, "icon": name, "price": 1} for name in (*ITEMS, "wool"))]
    items[1]["icon"], items[2]["price"] = "ruby", "5"
    expected = ["duplicate-id items.json#/7/id", "unknown-id shop.json#/sells/2"]
    _, _, out, _ = infer(
        gamedata, {"items.json": items, "shop.json": {"sells": ["clay", "rope", "slat", "wool"]}}, findings=expected
    )
    assert '"5" (' in out


def test_like_files_that_keys_are_named_after_are_two_tables(gamedata):
    rows = [None, *({"id": n, "price": 1} for n in range(1, 6))]
    actors = [{"id": n, "weaponId": n, "armorId": 5 - n, "maxWeapons": n} for n in range(1, 4)]
    _, schemas, _, _ = infer(gamedata, {"Weapons.json": rows, "Armors.json": rows, "Actors.json": actors})
    fields = schemas["Actors"]["items"]["properties"]
    assert [fields[key].get("x-ref") for key in ("weaponId", "armorId", "maxWeapons")] == ["Weapons", "Armors", None]


def test_one_id_or_an_empty_list(gamedata):
    drops = [{"item": name} for name in ITEMS] + [{"item": []}]
    _, schemas, _, _ = infer(gamedata, {"items.json": [{"id": name} for name in ITEMS], "drops.json": drops})
    assert schemas["drops"]["items"]["properties"]["item"]["items"] == {"x-ref": "items"}


def test_what_names_nothing_is_a_finding_only_if_it_looks_like_a_slip(gamedata):
    wanted = [*NAMES, "Anything", "Anything", "none", "gold_coin", "iron_ring2", "Bone_Axe", "moss_rign"]
    files = {"items.json": [{"id": name} for name in NAMES], "quests.json": [{"item": name} for name in wanted]}
    inferred = infer(gamedata, files, findings=["likely-typo quests.json#/26/item"])
    assert inferred.settings["tables"]["items"]["known"] == ["Anything", "Bone_Axe", "gold_coin", "iron_ring2"]
    assert inferred.schemas["quests"]["items"]["properties"]["item"]["x-ref-none"] == ["none"]
    assert '"Anything": 2 uses, the first at' in inferred.evidence and '"Anything"' in inferred.out


@pytest.mark.parametrize("recased", [1, 3])
def test_a_reference_in_other_letter_case_is_never_rewritten(gamedata, recased):
    wanted = [*NAMES, *(name.upper() for name in NAMES[:recased])]
    inferred = infer(gamedata, {"items.json": [{"id": name} for name in NAMES], "shop.json": {"items": wanted}})
    assert inferred.settings["tables"]["items"] == ({"ignore-case": True} if recased > 1 else {"known": ["IRON_AXE"]})
    before = contents("data")
    assert gamedata("check", "--fix").code == 0 and contents("data") == before


def test_an_id_that_another_file_defines_again_is_listed_and_allowed(gamedata):
    files = {"items.json": [{"id": name} for name in NAMES], "rare_items.json": [{"id": n} for n in (*ITEMS, NAMES[0])]}
    inferred = infer(gamedata, files | {"shop.json": {"items": NAMES}})
    assert inferred.tables == ["items"]
    assert 'defined more than once, which `may-repeat` allows: "iron_axe"' in inferred.evidence
    set_value("data/rare_items.json", "/0/id", NAMES[1])
    assert gamedata("check", "--format", "json").rules == ["duplicate-id"]


def test_a_sibling_chooses_the_table(gamedata):
    rewards = [{"kind": "item", "what": name} for name in NAMES] + [{"kind": "spell", "what": name} for name in ITEMS]
    rewards += [{"kind": "text", "what": "Well done"}]
    files = {
        "items.json": [{"id": n} for n in NAMES],
        "spells.json": [{"id": n} for n in ITEMS],
        "rewards.json": rewards,
    }
    infer(gamedata, files)
    set_value("data/rewards.json", "/0/what", "wool")
    assert gamedata("check", "--format", "json").labels == ["unknown-id rewards.json#/0/what"]


def test_a_child_may_have_its_parents_keys_from_another_branch(gamedata):
    uses = [{"type": "heal", "amount": 1, "over": 2}, {"type": "throw", "range": 3, "arc": 1}]
    items = [{"id": name, "price": 1, "use": uses[n % 2]} for n, name in enumerate(NAMES)]
    inferred = infer(gamedata, {"items.json": [*items, {"id": "odd", "extends": NAMES[0], "use": uses[1]}]})
    assert inferred.settings["tables"]["items"] == {"inherit": "extends"}


def test_a_parent_in_a_loop_is_only_a_reference(gamedata):
    rows = [{"id": name, "hp": 1} for name in ITEMS] + [{"id": "ping", "base": "pong"}, {"id": "pong", "base": "ping"}]
    assert "tables" not in infer(gamedata, {"units.json": rows}).settings


def test_assets_inside_and_beside_the_data(gamedata):
    write(".", {f"art/icons/{name}.png": "" for name in NAMES})
    rows = [{"id": name, "icon": name, "sound": f"{name}.ogg"} for name in NAMES]
    rows[0] |= {"icon": "", "sound": "IRON_AXE.ogg"}
    rows[1] |= {"icon": "iron_rnig", "sound": "built_in.ogg"}
    files = {"items.json": rows} | {f"sounds/{name}.ogg": "" for name in NAMES}
    fields = infer(gamedata, files, findings=["missing-asset items.json#/1/icon"]).schemas["items"]["items"][
        "properties"
    ]
    assert fields["icon"]["then"] == {"x-path": {"root": "../art/icons", "suffix": ".png"}}
    assert fields["sound"]["then"] == {"x-path": {"root": "sounds", "ignore-case": True}}


def test_assets_beside_each_file(gamedata):
    files = {f"heroes/{name}/hero.json": {"hp": 1, "portrait": f"art/{name}.png"} for name in ITEMS}
    inferred = infer(gamedata, files | {f"heroes/{name}/art/{name}.png": "" for name in ITEMS})
    assert inferred.schemas["hero"]["properties"]["portrait"]["x-path"] == {"root": ".", "relative-to": "file"}


def test_a_table_that_only_a_mod_defines_is_no_finding_without_it(gamedata):
    files = {"shop.json": [{"item": "iron_bar"}], "mods/extra/items.json": entries(["iron_bar"])}
    inferred = infer(gamedata, files)
    assert inferred.references == {"shop: [].item": "items"} and "; a mod, another table" in inferred.evidence


def test_a_reference_names_the_entry_and_not_the_text_with_its_id_as_key(gamedata):
    texts = dict.fromkeys([*NAMES, "menu_start", "menu_quit"], "A text")
    files = {
        "items.json": [{"id": name} for name in NAMES],
        "mobs.json": [{"id": f"mob{n}", "drop": name} for n, name in enumerate(NAMES)],
        "lang/en.json": texts,
        "lang/de.json": texts,
    }
    assert infer(gamedata, files).references == {"mobs: [].drop": "items"}


@pytest.mark.parametrize(
    "mods",
    [
        {"mods/extra/i18n/default.json": {"hello": "Hello"}},
        {
            f"mods/{mod}/items.json": entries(NAMES[:1], icon=f"{name}.png")
            for mod, name in zip("ab", NAMES, strict=False)
        },
    ],
    ids=["a mod of texts", "mods that clash"],
)
def test_assets_beside_the_data_of_a_game_with_mods(gamedata, rules_with, mods):
    write("art", {f"{name}.png": "" for name in NAMES})
    infer(gamedata, {"items.json": [{"id": name, "icon": f"{name}.png"} for name in NAMES]} | mods)
    assert rules_with("items.json", "/5/icon", "granite.png") == ["missing-asset"]


def test_a_number_whose_kind_a_sibling_gives_is_not_always_in_one_table(gamedata):
    rewards = [{"itemKind": n % 2, "itemId": n} for n in range(1, 9)]
    inferred = infer(gamedata, {"items.json": entries(range(1, 10)), "rewards.json": rewards})
    assert "rewards: [].itemId" not in inferred.references
