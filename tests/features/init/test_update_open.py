"""`gamedata init --update`, on a contract that `init` has learnt."""

import json
import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from helpers import replace, set_value, write
from inferring import contents

NAMES = [f"{a}_{b}" for a in ("iron", "bone", "moss", "salt", "dusk") for b in ("axe", "ring", "helm", "cloak", "lamp")]
BUILT_IN = ["copper", "lead", "graphite", "silicon", "thorium", "titanium", "sand", "coal", "scrap"]
ITEMS = [
    {"id": name, "reload": n + 1, "damage": ["Blunt", "Pierce", "Fire"][n % 3], "spread": [n, n + 4]}
    | ({"charges": 3, "fuel": 2} if n % 6 else {})
    for n, name in enumerate(NAMES)
]
GAME = {"items.json": ITEMS, "mobs.json": [{"id": f"mob_{name[::-1]}", "drop": name} for name in NAMES]}
BLOCKS = {"blocks.json": [{"id": f"block{n}", "item": name} for n, name in enumerate(NAMES + BUILT_IN)]}


class Team:
    def __init__(self, gamedata):
        self.run = gamedata

    def adopt(self, files):
        write("data", files)
        assert self.run("init", "data").code == 0
        self.accept()
        before = contents(".")
        self.update()
        assert contents(".") == before

    def accept(self, *options):
        self.run("accept", "--errors", "--reason", "meant", *options)

    def update(self):
        result = self.run("init", "--update")
        assert result.code == 0, result.err
        after = contents(".")
        assert "nothing to add" in self.run("init", "--update").out and contents(".") == after
        return result.out

    @property
    def passes(self):
        result = self.run("ci")
        assert result.code in (0, 1), result.err
        return result.code == 0

    @property
    def accepted(self):
        snapshot = json.loads(Path("snapshots/warnings.json").read_bytes())
        return [entry["rule"] for key in ("warnings", "errors") for entry in snapshot.get(key, ())]


@pytest.fixture
def team(gamedata):
    return Team(gamedata)


def change(file, pointer, value):
    """With `...`, takes it out."""
    if value is not ...:
        set_value(file, pointer, value)
        return
    holder = data = json.loads(Path(file).read_bytes())
    *outer, last = (int(step) if step.isdecimal() else step for step in pointer.split("/")[1:])
    for step in outer:
        holder = holder[step]
    del holder[last]
    Path(file).write_text(json.dumps(data, indent=2))


def settings():
    return tomllib.loads(Path("schemas/contract.toml").read_text(encoding="utf-8"))


def git(*arguments):
    subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@b", *arguments], check=True, capture_output=True)


@pytest.mark.parametrize(
    ("file", "key", "new", "slip"),
    [("items", "damage", "Lightning", "Lightnign"), ("blocks", "item", "plastanium", "plastanuim")],
)
def test_a_slip_of_what_passed_as_new_is_stopped_afterwards(team, file, key, new, slip):
    team.adopt(GAME | BLOCKS)
    change(f"data/{file}.json", f"/1/{key}", new)
    assert team.passes and new in team.update() and team.passes
    change(f"data/{file}.json", f"/2/{key}", slip)
    assert not team.passes


@pytest.mark.parametrize(("key", "value"), [("partOf", "salt_rign"), ("partOf", 5), ("prtOf", "salt_ring")])
def test_a_new_key_gets_a_type_and_a_reference(team, key, value):
    team.adopt(GAME)
    for n, name in enumerate(NAMES[:12]):
        change("data/items.json", f"/{n}/partOf", name)
    assert "the key `partOf`" in team.update() and team.passes
    change("data/items.json", f"/20/{key}", value)
    assert not team.passes


CHANGES = {
    "key": ("items", "relaod", 2),
    "word": ("items", "damage", "Peirce"),
    "type": ("items", "reload", "never"),
    "list for a reference": ("mobs", "drop", NAMES[:2]),
    "required": ("items", "reload", ...),
    "companion": ("items", "fuel", ...),
    "order": ("items", "spread", [9, 2]),
    "reference": ("mobs", "drop", "mithril"),
}


@pytest.mark.parametrize(("file", "key", "value"), CHANGES.values(), ids=CHANGES)
def test_what_stops_the_gate_is_taken_in_only_once_it_is_accepted(team, file, key, value):
    team.adopt(GAME)
    before = contents("schemas")
    change(f"data/{file}.json", f"/1/{key}", value)
    team.update()
    assert not team.passes and contents("schemas") == before
    team.accept()
    team.update()
    assert team.passes and team.accepted == []
    change(f"data/{file}.json", f"/2/{key}", value)
    assert team.passes


def test_an_accepted_repeat_is_allowed_for_that_id_alone(team):
    team.adopt(GAME)
    write("data", {"items.json": [*ITEMS, ITEMS[0]]})
    team.accept()
    team.update()
    assert team.passes and team.accepted == []
    write("data", {"items.json": [*ITEMS, *ITEMS[:2]]})
    assert not team.passes


def test_one_accepted_key_that_stands_twice_stays_a_known_error(team):
    team.adopt(GAME)
    write("data", {name: json.dumps(rows).replace('{"id"', '{"a": 1, "a": 2, "id"', 1) for name, rows in GAME.items()})
    team.accept()
    team.update()
    assert team.passes and team.accepted == ["duplicate-key"] * 2


def test_accepted_comments_are_read(team):
    team.adopt(GAME)
    write("data", {name: f"// ours\n{json.dumps(content)}" for name, content in GAME.items()})
    team.update()
    assert not team.passes
    team.accept()
    team.update()
    assert team.passes and team.accepted == []


def test_a_renamed_key_is_taken_in_once_it_is_accepted(team):
    team.adopt(GAME)
    replace("data/items.json", '"reload"', '"reloads"')
    team.accept()
    team.update()
    assert team.passes and team.accepted == []


@pytest.mark.parametrize(("key", "meant", "slip"), [("reload", "never", "2"), ("reload", ..., ...)])
def test_an_accepted_error_does_not_clear_another(team, key, meant, slip):
    team.adopt(GAME)
    change("data/items.json", f"/1/{key}", meant)
    team.accept()
    change("data/items.json", f"/2/{key}", slip)
    team.update()
    assert not team.passes


@pytest.mark.parametrize("accepted", ["2", "never"])
def test_a_quoted_number_is_still_stopped(team, accepted):
    team.adopt(GAME)
    change("data/items.json", "/1/reload", accepted)
    team.accept()
    team.update()
    assert team.passes
    change("data/items.json", "/2/reload", "3")
    assert not team.passes


def test_a_mistake_from_before_the_gate_stays_a_known_error(team):
    team.adopt(GAME | {"mobs.json": [*GAME["mobs.json"], {"id": "rat", "drop": "salt_rign"}]})
    assert team.accepted == ["unknown-id"]
    change("data/mobs.json", "/1/drop", "salt_rign")
    assert not team.passes


def test_a_reference_opens_once_several_outside_ids_were_accepted(team):
    team.adopt(GAME)
    for n, name in enumerate(BUILT_IN[:4]):
        change("data/mobs.json", f"/{n}/drop", name)
        assert team.passes == (n == 3)
        team.accept()
        team.update()


def test_an_entry_that_builds_on_an_outside_one_of_its_id_stays_known(team):
    children = [{"id": f"gold{n}", "copy-from": name} for n, name in enumerate(NAMES)]
    team.adopt({"items.json": [*ITEMS, *children, {"id": "sand", "copy-from": "sand"}]})
    assert settings()["tables"]["items"]["known"] == ["sand"]


def test_an_id_that_init_doubted_does_not_become_known(team):
    team.adopt(GAME | BLOCKS)
    change("schemas/learnt.lock", "/learnt/doubted ids", {"items": ["plastanium"]})
    change("data/blocks.json", "/0/item", "plastanium")
    assert team.passes and "nothing to add" in team.update()


def test_an_id_leaves_known_when_it_gets_an_entry(team):
    team.adopt(GAME)
    change("data/mobs.json", "/1/drop", "mithril")
    team.accept()
    team.update()
    write("data", {"items.json": [*ITEMS, ITEMS[0] | {"id": "mithril"}]})
    team.update()
    write("data", {"items.json": ITEMS})
    assert not team.passes


@pytest.mark.parametrize(
    ("pointer", "setting", "key", "value"),
    [
        ("/items/properties/reload/type", "integer", "reload", 1.5),
        ("/items/properties/reload/maximum", 50, "reload", 51),
        ("/items/properties/damage", {"enum": ["Blunt", "Pierce", "Fire"]}, "damage", "Lightning"),
        ("/items/properties/spread/items", {"type": "number", "x-ref": "mobs"}, "spread", [1, 2]),
    ],
)
def test_what_a_person_wrote_is_never_loosened(team, pointer, setting, key, value):
    team.adopt(GAME)
    change("schemas/items.schema.json", pointer, setting)
    team.update()
    before = contents("schemas")
    change("data/items.json", f"/1/{key}", value)
    team.accept()
    team.update()
    assert team.passes and contents("schemas") == before


@pytest.mark.parametrize(
    ("file", "pointer"),
    [
        ("items", "/items/properties/damage/examples/0"),
        ("items", "/items/properties/spread"),
        ("mobs", "/items/properties/drop/x-ref"),
    ],
)
def test_what_a_person_took_out_of_a_schema_stays_out(team, file, pointer):
    team.adopt(GAME)
    change(f"schemas/{file}.schema.json", pointer, ...)
    assert "nothing to add" in team.update()


def languages(folder):
    words = {language: {f"word{n}": f"word {n} in {language}" for n in range(8)} for language in ("en", "de", "fr")}
    return {f"{folder}/{language}.json": texts for language, texts in words.items()}


@pytest.mark.parametrize(
    "text",
    [
        '"copper", ',
        '"**/blocks.json" = "blocks.schema.json"\n',
        '[texts.texts]\nfiles = "lang/{language}.json"\nsource = "en"',
    ],
)
def test_what_a_person_took_out_of_the_settings_stays_out(team, text):
    team.adopt(GAME | BLOCKS | {"signs.json": [{"shows": name} for name in NAMES + BUILT_IN]} | languages("lang"))
    replace("schemas/contract.toml", text, "")
    assert "nothing to add" in team.update()


@pytest.mark.parametrize("is_committed", [False, True])
def test_an_entry_that_was_removed_does_not_become_known(team, is_committed):
    git("init", "-b", "main")
    team.adopt({"items.json": ITEMS} | BLOCKS)
    assert "entries" not in json.loads(Path("schemas/learnt.lock").read_bytes())
    for arguments in (["add", "."], ["commit", "-m", "a"], ["checkout", "-b", "work"]):
        git(*arguments)
    change("data/items.json", "/3", ...)
    change("data/blocks.json", "/0/item", "plastanium")
    if is_committed:
        git("commit", "-am", "b")
    team.update()
    known = settings()["tables"]["items"]["known"]
    assert "plastanium" in known and NAMES[3] not in known and team.run("ci", "--base", "main").code == 1


@pytest.mark.parametrize("id", [NAMES[3], "mithril"], ids=["from the start", "added later"])
def test_nor_does_it_without_git(team, id):
    team.adopt({"items.json": ITEMS} | BLOCKS)
    items = [*ITEMS, ITEMS[0] | {"id": "mithril"}]
    write("data", {"items.json": items})
    team.update()
    write("data", {"items.json": [item for item in items if item["id"] != id]})
    change("data/blocks.json", "/0/item", "plastanium")
    change("data/blocks.json", "/1/item", id)
    assert "its entry was removed" in team.update()
    known = settings()["tables"]["items"]["known"]
    assert "plastanium" in known and id not in known


@pytest.mark.parametrize("has_other_commits", [False, True])
def test_with_neither_a_commit_nor_a_record_of_entries_no_id_becomes_known(team, has_other_commits):
    git("init")
    if has_other_commits:
        git("commit", "--allow-empty", "-m", "before the data")
    team.adopt({"items.json": ITEMS} | BLOCKS)
    change("data/items.json", "/3", ...)
    assert "no commit shows" in team.update() and NAMES[3] not in settings()["tables"]["items"]["known"]


def test_the_record_of_entries_still_counts_once_there_is_git(team):
    team.adopt({"items.json": ITEMS} | BLOCKS)
    change("data/items.json", "/3", ...)
    for arguments in (["init"], ["add", "."], ["commit", "-m", "a"]):
        git(*arguments)
    assert "its entry was removed" in team.update() and NAMES[3] not in settings()["tables"]["items"]["known"]


def test_new_files_join_a_table_or_get_their_own(team):
    team.adopt(GAME | languages("lang"))
    more = [item | {"id": f"gold{n}"} for n, item in enumerate(ITEMS)]
    write("data", {"rare_items.json": more, "shops.json": [{"id": "stall", "sells": [*NAMES, "gold1", "Anything"]}]})
    team.update()
    assert team.passes and settings()["stages"][0]["files"]["**/rare_items.json"] == "items.schema.json"
    replace("data/shops.json", "salt_ring", "salt_rign")
    assert not team.passes


def test_a_new_tag_gets_a_branch_and_a_table(gamedata, team):
    things = [{"type": kind, "id": f"{name}_{kind}", kind: 1} for name in NAMES for kind in ("item", "spell")]
    write("data", {"a.json": things})
    gamedata("init", "data", "--table-by", "type")
    beasts = [{"type": "beast", "id": f"beast{n}", "drop": f"{name}_item"} for n, name in enumerate(NAMES)]
    write("data", {"a.json": things + beasts})
    team.accept()
    team.update()
    beast = json.loads(Path("schemas/entries.schema.json").read_bytes())["$defs"]["beast"]["properties"]
    assert team.passes and (beast["id"]["x-id"], beast["drop"]["x-ref"]) == ("beast", "item")


@pytest.mark.parametrize(
    ("old", "new"), [("items.json", "gear/things.json"), ("recipes", "crafting/recipe"), ("lang", "i18n")]
)
def test_files_are_followed_when_they_move(team, old, new):
    recipes = {f"recipes/make_{name}.json": {"secs": 4, "heat": 2} for name in NAMES}
    books = {"books.json": [{"id": f"book{n}", "recipe": f"make_{name}"} for n, name in enumerate(NAMES)]}
    team.adopt(GAME | recipes | books | languages("lang"))
    before = sorted(Path("schemas").iterdir())
    Path("data", new).parent.mkdir(exist_ok=True)
    Path("data", old).rename(Path("data", new))
    assert " is now " in team.update()
    assert team.passes and sorted(Path("schemas").iterdir()) == before


def test_files_and_translations_can_go_and_come_back(team):
    team.adopt(GAME | languages("lang"))
    shutil.rmtree("data/lang")
    Path("data/mobs.json").unlink()
    team.update()
    assert team.passes and "texts" not in settings()
    write("data", GAME | languages("lang"))
    team.update()
    assert team.passes and "texts" in settings()
    change("data/mobs.json", "/1/drop", "salt_rign")
    assert not team.passes


@pytest.mark.parametrize("new_name", ["art/icons", None])
def test_a_folder_of_assets_is_followed(team, new_name):
    icons = {f"icons/{name}_icon.png": "x" for name in NAMES}
    team.adopt({"items.json": [item | {"icon": f"{item['id']}_icon.png"} for item in ITEMS]} | icons)
    if new_name:
        os.renames("data/icons", f"data/{new_name}")
    else:
        shutil.rmtree("data/icons")
    assert "the assets in icons are" in team.update() and team.passes == bool(new_name)
    team.accept()
    team.update()
    assert team.passes and team.accepted == []


def test_the_ids_of_a_file_that_went_do_not_become_known(team):
    team.adopt({"items.json": ITEMS} | BLOCKS)
    Path("data/items.json").unlink()
    assert "nothing to add" in team.update()


def test_a_project_with_only_texts(team):
    team.adopt(languages("lang"))
    write("data", GAME)
    team.update()
    assert team.passes
    change("data/mobs.json", "/1/drop", "salt_rign")
    assert not team.passes


@pytest.mark.parametrize(
    "content",
    [
        '{"format": 2}',
        "<<<<<<< ours",
        "[]",
        '{"format": 1, "learnt": {"a": 1}, "firstErrors": []}',
        '{"format": 1, "learnt": {}, "firstErrors": [], "entries": {"items": [[]]}}',
    ],
)
def test_a_record_that_cannot_be_read_is_left_alone(team, content):
    team.adopt(GAME)
    Path("schemas/learnt.lock").write_text(content)
    result = team.run("init", "--update")
    assert result.code == 2 and "learnt.lock cannot be used" in result.err


def test_a_reference_that_a_person_closed_stays_closed(team):
    team.adopt(GAME | BLOCKS)
    change("schemas/blocks.schema.json", "/items/properties/item/x-open", ...)
    change("data/blocks.json", "/0/item", "plastanium")
    team.accept()
    assert "nothing to add" in team.update()


def test_a_type_that_a_person_took_out_stays_out(team):
    team.adopt({"items.json": [item | {"cost": n if n % 2 else "free"} for n, item in enumerate(ITEMS)]})
    change("schemas/items.schema.json", "/items/properties/cost", {"type": "number"})
    team.accept()
    assert "nothing to add" in team.update()


def test_without_its_record_an_open_contract_keeps_a_closed_set_closed(team):
    team.adopt(GAME)
    change("schemas/items.schema.json", "/items/properties/damage", {"enum": ["Blunt", "Pierce", "Fire"]})
    Path("schemas/learnt.lock").unlink()
    change("data/items.json", "/1/damage", "Lightning")
    assert "nothing to add" in team.update() and not team.passes


@pytest.mark.parametrize("line", ['"**~1gone.json": [5]', '"[~": [null]', '"": [[{}]]', '"{a,**b": ["x"]'])
def test_a_record_with_nonsense_in_it_does_no_harm(team, line):
    team.adopt(GAME)
    replace("schemas/learnt.lock", '"files": {', f'"files": {{{line},')
    assert "nothing to add" in team.update()


def test_a_line_that_follows_its_file_keeps_its_comment(team):
    team.adopt(GAME)
    replace("schemas/contract.toml", '"items.schema.json"', '"items.schema.json"  # ask Ann')
    os.rename("data/items.json", "data/things.json")
    team.update()
    assert '"**/things.json" = "items.schema.json"  # ask Ann' in Path("schemas/contract.toml").read_text()


@pytest.mark.parametrize(
    ("file", "key", "new", "slip"),
    [
        ("items", "damage", "Lightning", "Lightnign"),
        ("blocks", "item", "plastanium", "plastanuim"),
        ("items", "partOf", None, "salt_rign"),
    ],
)
def test_a_slip_that_only_a_new_check_finds_is_shown_and_keeps_the_gate_passing(team, file, key, new, slip):
    team.adopt(GAME | BLOCKS)
    for n, name in enumerate(NAMES[:20]):
        change(f"data/{file}.json", f"/{n}/{key}", new or name)
    change(f"data/{file}.json", f"/20/{key}", slip)
    assert team.passes
    assert slip in team.update().partition("Likely mistakes")[2] and team.passes and len(team.accepted) == 1
    change(f"data/{file}.json", f"/21/{key}", slip)
    assert not team.passes


def test_a_slip_in_a_file_that_joins_a_table_is_not_accepted(team):
    team.adopt(GAME)
    more = [item | {"id": f"gold{n}"} for n, item in enumerate(ITEMS)]
    write("data", {"rare_items.json": [more[0] | {"damage": "Peirce"}, *more[1:]]})
    assert "ci will fail" in team.update() and not team.passes


def test_a_slip_in_a_mod_that_ci_does_not_load_stays_out_of_the_snapshot(team):
    team.adopt(GAME)
    replace("schemas/contract.toml", "[json]", "[mods]\n\n[json]")
    words = ["Lightning", "Lightning", "Lightnign"]
    write("mod", {"items.json": [ITEMS[0] | {"id": f"gold{n}", "damage": word} for n, word in enumerate(words)]})
    assert "Lightnign" in team.run("init", "--update", "--mod", "mod").out
    assert team.passes and team.accepted == []
