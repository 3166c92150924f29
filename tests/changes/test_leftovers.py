"""What a rename changes beside the references, and what it only lists."""

from pathlib import Path

from helpers import id_of, rows, write, write_game


def rename(gamedata, records, new, **keys):
    write_game({"a.json": rows(id=id_of("mobs"), **keys)})
    write("data", {"a.json": records})
    result = gamedata("edit", "rename", "mobs[rat]", new, "--data", "data", "--contract", "schemas")
    assert result.code == 0
    return " ".join(result.err.split())


def test_texts_and_assets_with_the_old_id_are_listed(gamedata):
    write("art", {"rat_icon.png": "", "pirate.png": ""})
    records = [{"id": "rat", "hint": "No pirate"}, {"id": "cat", "hint": "Eats a [rat]"}]
    said = rename(gamedata, records, "vole", icon={"type": "string", "x-path": {"root": "../art"}})
    assert "[cat].hint" in said and "art/rat_icon.png" in said
    assert "pirate" not in said and "[vole].hint" not in said


def test_the_new_id_may_hold_the_old(gamedata):
    assert "still stands" not in rename(gamedata, [{"id": "rat"}], "big_rat")


def test_a_value_that_is_made_from_the_id_follows(gamedata):
    made = {"type": "string", "x-from-id": "mob/{id}"}
    rename(gamedata, [{"id": "rat", "a": "mob/rat", "b": "mob/shared"}], "vole", a=made, b=made)
    text = Path("data/a.json").read_text()
    assert '"mob/vole"' in text and '"mob/shared"' in text
