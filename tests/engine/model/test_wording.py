import pytest

from validator.engine.model.wording import show, singular


@pytest.mark.parametrize(
    ("plural", "expected"),
    [
        ("enemies", "enemy"),
        ("zombies", "zombie"),
        ("boxes", "box"),
        ("axes", "axe"),
        ("classes", "class"),
        ("caches", "cache"),
        ("houses", "house"),
        ("bonuses", "bonus"),
        ("status", "status"),
        ("species", "species"),
        ("ids", "id"),
        ("lootTables", "lootTable"),
    ],
)
def test_the_singular_of_a_word(plural, expected):
    assert singular(plural) == expected


def test_one_of_a_unit_is_singular_unless_the_unit_is_a_symbol():
    assert [show(1, unit) for unit in ("tiles", "inches", "ms", "tiles/s")] == ["1 tile", "1 inch", "1 ms", "1 tiles/s"]
    assert show(2, "tiles") == "2 tiles"
