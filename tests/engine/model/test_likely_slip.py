import pytest

from validator.engine.model.similar import is_likely_slip


@pytest.mark.parametrize(
    ("name", "known"),
    [("salt_rign", "salt_ring"), ("offal_raw", "offals_raw"), ("revert_ot", "revert_to"), ("itemID", "itemId")],
)
def test_a_slip(name, known):
    assert is_likely_slip(name, known)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ring2", "ring1"),
        ("big_bat", "big_rat"),
        ("wall", "wall_n"),
        ("wall_ne", "wall_n"),
        ("Drill III", "Drill II"),
        ("sword", "swordB"),
        ("cave2", "cave2b"),
        ("oak_log", "#oak_log"),
    ],
)
def test_the_next_of_a_series_is_none(one, other):
    assert not is_likely_slip(one, other) and not is_likely_slip(other, one)
