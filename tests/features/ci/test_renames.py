import shutil

import pytest
from helpers import commit, fields, id_of, ref, replace, set_value, write, write_game


def rows(out):
    return [line.split(maxsplit=2)[2] for line in out.splitlines() if line.startswith(("  save", "  wire", "  tuning"))]


def test_a_rename_is_one_change_but_json_and_the_gate_have_it_all(gamedata, repository):
    assert rows(gamedata("edit", "rename", "items[plank]", "board").out) == ['items[plank]: renamed to "board"']
    result = gamedata("diff", "HEAD", "--format", "json")
    assert (result.code, len(result.json["changes"])) == (1, 13)
    assert [finding["rule"] for finding in result.json["findings"]] == ["removed-id"]


@pytest.mark.parametrize(("entry", "is_guessed"), [("mobs[bare]", False), ("mobs[rat]", True), ("tags[x]", False)])
def test_a_rename_of_what_no_save_holds_is_one_change_too(gamedata, entry, is_guessed):
    mobs = {"type": "array", "items": fields(id=id_of("mobs"), eats=ref("mobs"))}
    write_game({"a.json": fields(mobs=mobs, tags={"type": "array", "items": id_of("tags")})})
    for folder in ("data", "old"):
        write(folder, {"a.json": {"mobs": [{"id": "bare"}, {"id": "rat", "eats": "bare"}], "tags": ["x", "y"]}})
    assert rows(gamedata("edit", "rename", entry, "new").out) == [f'{entry}: renamed to "new"']
    assert (rows(gamedata("diff", "old").out) == [f'{entry}: likely renamed to "new"']) == is_guessed


def test_what_an_entry_had_before_its_rename_is_not_new(gamedata, repository):
    gamedata("edit", "set", "enemies[bulwark].maxHp", "500")
    result = gamedata("edit", "rename", "enemies[bulwark]", "wall")
    assert "too-many-hits" not in result.out and "outside-band" not in result.out
    assert "CI will fail: 1 breach" in result.err


def test_a_rename_hides_nothing_else(gamedata, repository):
    gamedata("edit", "rename", "items[plank]", "board")
    replace("data/items.json", '"Plank"', '"Board"')
    gamedata("edit", "set", "structures[chest].cost[board].count", "7")
    assert rows(gamedata("diff", "HEAD").out) == [
        'items[plank]: likely renamed to "board"; it also differs in displayName',
        "structures[chest].cost[plank]: removed",
        "structures[chest].cost[board]: added",
    ]


@pytest.mark.parametrize("correction", [("rename", "items[twnie]", "twine"), ("remove", "items[twnie]")])
@pytest.mark.parametrize("state", ["new", "committed", "unknown"])
def test_only_an_id_that_may_be_committed_is_in_saves(gamedata, repository, correction, state):
    gamedata("edit", "copy", "items[rope]", "twnie")
    if state == "committed":
        commit()
    if state == "unknown":
        shutil.move(".git", "elsewhere")
    result = gamedata("edit", *correction)
    assert result.code == 0
    assert [words in result.out for words in ("removed-id", "Saves are affected")] == [state != "new"] * 2


def test_putting_back_a_stored_value_breaks_no_save(gamedata, repository):
    assert "stored-value-changed" in gamedata("edit", "set", "items[plank].maxStack", "40").out
    assert "stored-value-changed" in gamedata("edit", "set", "items[plank].maxStack", "30").out
    gamedata("edit", "set", "items[plank].maxStack", "60")
    assert "stored-value-changed" not in gamedata("edit", "set", "items[plank].maxStack", "50").out


def test_the_page_leads_with_the_worst_and_a_huge_change_is_not_green(gamedata, repository):
    set_value("data/combat.json", "/baseDamage", 11)
    set_value("data/combat.json", "/dashDuration", 180)
    page = gamedata("diff", "HEAD", "--format", "html").out.partition("<body>")[2]
    assert page.index("unusual-value") < page.index("tuning drastic") < page.index("+99,900%") < page.index("+10%")
    assert "passed" not in page.partition("</header>")[0]
