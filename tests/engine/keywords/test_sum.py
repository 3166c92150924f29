import pytest
from helpers import record

CHANCES = {"x-sum": {"key": "p", "equals": 1}, "items": record(p={"type": "number", "minimum": 0})}


@pytest.mark.parametrize(
    ("schema", "value", "expected"),
    [
        (CHANCES, [{"p": 0.1}] * 10, []),
        (CHANCES, [{"p": 0.5}, {"p": 0.51}], ["wrong-sum"]),
        (CHANCES, [], ["wrong-sum"]),
        (CHANCES, [{"p": 0.5}, {"p": "0.5"}], ["wrong-type"]),
        (CHANCES, [{"p": 0.5}, {"p": -0.5}], ["out-of-range"]),
        (CHANCES, [{"p": 0.5}, {}], ["missing-key"]),
        ({"x-sum": {"key": "p", "equals": 1}}, [{"p": 1}, {}], []),
        ({"x-sum": {"equals": 0.3}}, [0.1, 0.2], []),
        ({"x-sum": {"equals": 1}}, [1, 1e-300], ["wrong-sum"]),
        ({"x-sum": {"equals": 1}}, [True], ["wrong-sum"]),
    ],
)
def test_a_sum_is_exact_and_one_mistake_is_one_finding(check_one, schema, value, expected):
    assert check_one(schema, value).rules == expected


def test_the_message_gives_the_difference(check_one):
    [finding] = check_one(record(drops=CHANCES), {"drops": [{"p": 0.5}, {"p": 0.45}]}).json["findings"]
    assert finding["message"] == "the `p` values in `drops` add up to 0.95, but must add up to 1"
    assert finding["help"] == "add 0.05"


@pytest.mark.parametrize(
    ("schema", "words"),
    [
        ({"x-sum": 100}, "must look like"),
        (CHANCES | {"x-sum": {"key": "pp", "equals": 1}}, "did you mean `p`"),
        (CHANCES | {"x-sum": {"equals": 1}}, "neither"),
        ({"type": "object", "x-sum": {"equals": 1}}, "does nothing on object"),
    ],
)
def test_a_sum_that_cannot_work_is_a_broken_contract(check_one, schema, words):
    result = check_one(schema, [])
    assert result.code == 2 and words in result.err
