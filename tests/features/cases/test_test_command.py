import pytest
from helpers import write

EDIT = {"file": "tide.json", "set": "/socketCount", "to": 2}


def test_the_driftlands_cases_pass_from_anywhere(gamedata):
    result = gamedata("test")
    assert result.code == 0 and result.out.endswith(" passed, 0 failed\n") and "No case" not in result.out
    assert gamedata("test", "--only", "nan", "--only", "outside-band").out == "3 passed, 0 failed\n"


@pytest.mark.parametrize(
    ("expectation", "words"),
    [
        ({"expect": []}, "unexpected: out-of-range tide.json#/socketCount"),
        ({"expect": ["out-of-range tide.json#/socketCount"] * 2}, "missing: out-of-range"),
        ({"says": ["banana"]}, "no message says"),
        ({"worst": "warning"}, 'worst is "error"'),
        ({"skipped": []}, "skipped is [6, 7, 10]"),
        ({"notChecked": ["outside-band"]}, "outside-band was checked"),
        ({"gates": [{"rule": "x"}]}, "no measurement"),
        ({"report": {"/canBoot": 0}}, "/canBoot is false, not 0"),
        ({"report": {"/gone": 0}}, "nothing at /gone"),
    ],
)
def test_a_wrong_expectation_fails(gamedata, expectation, words):
    case = {"name": "mine", "edits": [EDIT], "expect": ["out-of-range tide.json#/socketCount"]} | expectation
    write(".", {"cases.json": [case]})
    result = gamedata("test", "--cases", "cases.json", "--only", "mine")
    assert result.code == 1 and words in result.out


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ({"expcet": []}, "did you mean `expect`"),
        ({"expect": [], "edits": [{"file": "tide.json"}]}, "fits none"),
        ({"expect": [], "edits": [EDIT | {"set": "/a/b"}]}, "does not fit the data"),
        ({"expect": [], "edits": [EDIT | {"file": "gone.json"}]}, "no file gone.json"),
    ],
)
def test_a_broken_case_is_exit_2(gamedata, case, words):
    write(".", {"cases.json": [{"name": "mine"} | case]})
    result = gamedata("test", "--cases", "cases.json")
    assert result.code == 2 and words in result.err


def test_no_case_is_no_pass(gamedata, check_one):
    check_one({}, {})
    assert gamedata("test", "data", "--contract", "contract").code == 2
