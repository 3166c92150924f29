from hypothesis import given
from hypothesis import strategies as st

from validator.engine.files.globs import GlobSet, can_overlap, matches, overlaps

PATTERNS = st.lists(
    st.sampled_from(["a", "b", "ab", "/", "*", "?", "**/", "[ab]", "[!a]"]), min_size=1, max_size=4
).map("".join)
NAMES = st.lists(st.text("abc", min_size=1, max_size=3), min_size=1, max_size=3).map("/".join)


@given(st.lists(PATTERNS, min_size=17, max_size=30), st.lists(NAMES, max_size=20))
def test_the_look_up_finds_the_glob_that_trying_each_would(patterns, names):
    globs = GlobSet(patterns)
    for name in names:
        assert globs.first_match(name) == next((at for at, glob in enumerate(patterns) if matches(glob, name)), None)


@given(st.lists(PATTERNS, min_size=6, max_size=6), st.lists(NAMES, max_size=10))
def test_two_globs_that_match_one_name_overlap(patterns, names):
    for name in names:
        matching = [pattern for pattern in patterns if matches(pattern, name)]
        assert all(can_overlap(matching[0], other) for other in matching)


def test_globs_that_share_no_name():
    assert not can_overlap("items/*.json", "itmes/*.json")
    assert not can_overlap("*.json", "items/**")
    assert not can_overlap("**/*.item", "**/*.json")


@given(st.lists(PATTERNS, max_size=5), st.lists(PATTERNS, max_size=5))
def test_the_look_up_finds_the_overlaps_that_comparing_each_pair_would(patterns, others):
    expected = [[at for at, other in enumerate(others) if can_overlap(pattern, other)] for pattern in patterns]
    assert overlaps(patterns, others) == expected
