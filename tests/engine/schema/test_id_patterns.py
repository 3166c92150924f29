"""The patterns of `x-ref-pattern` and `known-from`: Python's meaning, in bounded time."""

import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from helpers import id_of, ref, rows, write, write_game

from validator.engine.model.errors import ToolError
from validator.engine.schema.id_patterns import IdPattern

RUNAWAY, BAIT = "((?:a|aa)+)b", "a" * 80 + "!b"
WORDS = r"""
    a s ss ß e . \w \W \s \S \d \b \B ^ $ \A \Z \[ \\ { } {e} {s} {i<=1} {} {2} {,2} {1,}
    [\w-] [^\W_] [^\s,] [\S] [\b] []a] [^]a] [[:alpha:]] [a&&s] [a||s] [a~~s] [+--] [--a] [a-e-s] [\]\w]
    * + ? *? +? ++ | (?=a) (?<!\w) (?:a|\W) (?>a+) (?#[) (?a:\w) (?i:A)
"""
PIECES = [*WORDS.split(), r"\N{DIGIT ONE}", " ", "#[\n", "{1, 2}"]
LETTERS = "aaAsseß1²_ ,-&|~:[]{}\\\n\b\x1c\u0301\u093f"


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("validator.engine.schema.id_patterns.SPARE_SECONDS", 0.05)


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_a_pattern_means_what_it_does_in_re():
    chance = random.Random(1)
    for _ in range(1500):
        group, after = ("".join(chance.choices(PIECES, k=chance.randint(least, 2))) for least in (1, 0))
        pattern = f"{chance.choice(['', '', '(?i)', '(?a)', '(?x)', '(?s)'])}({group}){after}"
        text = "".join(chance.choices(LETTERS, k=200))
        try:
            original = re.compile(pattern, re.M)
        except re.error:
            original = None
        if original is None or not original.groups:
            with pytest.raises(ValueError, match=r"not a valid|needs a group"):
                IdPattern(pattern)
        else:
            expected = [match.span(1) for match in original.finditer(text) if match[1]]
            assert IdPattern(pattern, is_multiline=True).spans_in(text) == expected, pattern


def test_nested_repeats_get_their_answer(report):
    write_game({"a.json": rows(id=id_of("t"), hint=ref("t", ref_pattern=r"\[((?:\w+ ?)+)\]"))})
    write("data", {"a.json": [{"id": "rat", "hint": "[" + "beware of the giant rat " * 4 + "! [rat] [bat]"}]})
    assert report().rules == ["unknown-id"]


def test_a_runaway_in_the_data_is_exit_2(gamedata, impatient):
    write_game({"a.json": rows(id=id_of("t"), hint=ref("t", ref_pattern=RUNAWAY))})
    write("data", {"a.json": [{"id": "rat", "hint": BAIT}]})
    result = gamedata("check")
    assert result.code == 2 and RUNAWAY in result.err and '"aaaa' in result.err


def test_a_runaway_in_a_known_from_is_exit_2(gamedata, impatient):
    write_game({"a.json": ref("t")}, f'tables.t.known-from = [{{ files = "../ids.cs", pattern = "{RUNAWAY}" }}]')
    write(".", {"data/a.json": '"a"', "ids.cs": BAIT})
    result = gamedata("check")
    assert result.code == 2 and RUNAWAY in result.err and "ids.cs" in result.err


def test_many_slow_texts_are_stopped_too_and_off_the_main_thread(impatient):
    with ThreadPoolExecutor(1) as pool, pytest.raises(ToolError, match="backtracks"):
        pool.submit(list, map(IdPattern(RUNAWAY).spans_in, ["a" * 22 + "!b"] * 10_000)).result()


def test_time_in_which_the_thread_did_not_run_is_not_counted(monkeypatch):
    paused_once = Mock(finditer=Mock(side_effect=[TimeoutError, re.finditer("(a)", "ba")]))
    monkeypatch.setattr("validator.engine.schema.id_patterns._compile", lambda *_, **__: paused_once)
    assert IdPattern("(a)").spans_in("ba") == [(1, 2)]


def test_a_boot_with_no_pattern_does_not_import_the_library():
    write_game({"a.json": ref("t")}, 'tables.t.known-from = [{ files = "../ids.txt" }]')
    write(".", {"data/a.json": '"a"', "ids.txt": " a \n"})
    command = [sys.executable, "-X", "importtime", "-m", "validator.boot", "data", "--contract", "schemas"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "jsonschema_rs" in done.stderr and " regex" not in done.stderr
