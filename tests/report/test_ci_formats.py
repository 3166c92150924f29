import json
import os
import re
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
from helpers import posix_only, replace, set_value, shared, write
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from validator.engine.model.wording import printable
from validator.report import markup

FORMATS = ["text", "concise", "json", "sarif", "github", "gitlab", "junit", "markdown", "html"]
NASTY = "a\n::error::b %0A <img src=x> | `c` [d](e) @f \x1b\x00\ufffe{0}"
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.fixture
def drifted(repository):
    replace("data/enemies.json", '"maxHp": 30', '"maxHp": 55')
    replace("data/lands.json", '"y": 12 }, "band": "mid"', '"y": 12 }, "band": "deep"')


@pytest.mark.parametrize("format", FORMATS)
def test_a_snapshot_difference_shows(gamedata, drifted, format):
    result = gamedata("ci", "--format", format)
    assert result.code == 1
    assert all(words in result.out for words in ("warning-added", "warning-resolved", "gamedata accept"))


@pytest.mark.parametrize("format", ["sarif", "markdown", "html"])
def test_a_new_warning_is_listed_once(gamedata, drifted, format):
    out = gamedata("ci", "--base", "HEAD", "--format", format).out
    assert (out.count("is 55 HP, outside"), out.count("is new, and not in")) == (1, 1)


@pytest.mark.parametrize("format", ["text", "github", "markdown", "html"])
def test_a_new_warning_is_counted_once(gamedata, drifted, format):
    assert "2 breaches, 1 warning (1 accepted)" in gamedata("ci", "--format", format).out


def test_a_new_warning_is_an_error_in_sarif_since_it_fails_the_gate(gamedata, drifted):
    results = gamedata("ci", "--format", "sarif").json["runs"][0]["results"]
    assert [(one["ruleId"], one["level"]) for one in results] == [
        ("warning-resolved", "error"),
        ("outside-band", "error"),
    ]


@pytest.mark.parametrize("command", ["check", "ci"])
def test_a_pass_is_brief_unless_more_is_asked_for(gamedata, repository, command):
    brief, verbose = gamedata(command).out, gamedata(command, "--verbose").out
    assert len(brief.splitlines()) <= 4
    assert "Not checked: unknown-layer" in brief
    assert brief.endswith("2 warnings (2 accepted); 3 checks not run.\n")
    assert all(words in verbose for words in ("0 manifest", "warning[outside-band]", "the fact `layers` was not given"))


@pytest.mark.parametrize("format", ["text", "github", "gitlab", "junit", "markdown"])
def test_rendering(gamedata, drifted, format, snapshot, posix_quotes):
    assert (
        gamedata("ci", "--format", format).out.replace("snapshots\\", "snapshots/").replace("data\\", "data/")
        == snapshot
    )


def test_sarif_fits_its_schema(gamedata, drifted):
    schema = jsonschema.Draft4Validator(json.loads(shared("suites/sarif-schema-2.1.0.json").read_bytes()))
    schema.validate(gamedata("ci", "--format", "sarif").json)
    set_value("data/tide.json", f"/{NASTY}", 1)
    write("data", {"my é.json": {}})
    document = gamedata("ci", "--format", "sarif").json
    schema.validate(document)
    [run] = document["runs"]
    for result in run["results"]:
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        assert rule["id"] == result["ruleId"] and "Bad:" in rule["help"]["text"]
    assert [result["ruleId"] for result in run["results"]].count("outside-band") == 1  # and not the accepted one
    assert "data/my%20%C3%A9.json" in json.dumps(run["results"])
    assert r"\[d\](e)" in run["results"][0]["message"]["text"]


def test_paths_start_at_the_repository_and_fingerprints_survive_moved_lines(gamedata, repository, monkeypatch):
    write("data", {"tide.json": {"socketCount": 1}})
    before = gamedata("ci", "--format", "gitlab").json
    for path in Path("data").iterdir():
        path.write_bytes(b"\n\n" + path.read_bytes())
    monkeypatch.chdir("snapshots")
    after = gamedata("ci", os.path.abspath("../data"), "--format", "gitlab").json
    assert [issue["location"]["path"] for issue in after] == ["data/tide.json"] * 3 + [
        "data/enemies.json",
        "data/lands.json",
    ]
    assert [issue["fingerprint"] for issue in before] == [issue["fingerprint"] for issue in after]
    assert len({issue["fingerprint"] for issue in after}) == 5


def test_junit_has_a_suite_for_each_stage(gamedata, repository):
    set_value("data/tide.json", f"/{NASTY}", 1)
    root = ElementTree.fromstring(gamedata("ci", "--format", "junit").out)
    assert len(root) == 11
    assert [suite.get("name") for suite in root if suite.get("failures") != "0"] == ["tide"]
    assert {"structures", "crafting", "gates"} <= {suite.get("name") for suite in root if suite.get("skipped") != "0"}


@posix_only
def test_github_commands_cannot_be_forged(gamedata, repository):
    set_value("data/tide.json", f"/{NASTY}", 1)
    write("data", {"a,b:c\n::error::d.json": {}})
    lines = gamedata("ci", "--format", "github").out.splitlines()
    commands = [line for line in lines if line.lstrip().startswith("::")]
    assert len(commands) == 4
    assert all(re.match(r"::\w+ file=[^,:]+,line=\d+,col=\d+,endColumn=\d+,title=[^,:]+::", line) for line in commands)
    assert "%250A" in commands[0] and "file=data/a%2Cb%3Ac%0A%3A%3Aerror" in commands[1]


@given(st.lists(st.sampled_from([*"`|<>&*_[]()\\!#~$ \n@:", "a", "1", "http://x", "&lt;", "www.a.b"])).map("".join))
def test_markdown_stays_text(words):
    for cell in (markup.text(f"x {words} y"), markup.name(f"x{words}y")):
        tokens = MARKDOWN.parse(markup.table(["head", "end"], [[cell, "end"]]))
        _, _, rendered, last = (token for token in tokens if token.type == "inline")
        assert last.content == "end"
        assert {child.type for child in rendered.children} <= {"text", "code_inline"}
        shown = "".join(child.content for child in rendered.children)
        assert re.sub("[` ]", "", shown) == re.sub("[` ]", "", printable(f"x{words}y"))
        assert not any(re.search(r"@\w|\w://", child.content) for child in rendered.children if child.type == "text")


@pytest.fixture
def flood(data):
    write(data, {f"spare{number}.json": {} for number in range(12)})
    for number in range(400):
        set_value(data / "gates.json", f"/key{number}", 1)


def test_github_past_its_limit(gamedata, flood):
    lines = gamedata("check", "data", "--format", "github").out.splitlines()
    assert [line.split()[0] for line in lines[:21]] == ["::error"] * 10 + ["::warning"] * 10 + ["::notice"]
    assert "394 more findings left out" in lines[20]


def test_sarif_and_markdown_past_their_limits(gamedata, flood, monkeypatch):
    monkeypatch.setattr("validator.report.sarif.MOST_RESULTS", 400)
    [run] = gamedata("check", "data", "--format", "sarif").json["runs"]
    assert [result["level"] for result in run["results"]] == ["error"] * 400
    assert "14 more findings left out" in json.dumps(run["invocations"])
    out = gamedata("check", "data", "--format", "markdown").out
    assert len(out) < 65_536 and "**warning**" not in out
    assert f"{414 - out.count('**error**')} more findings left out" in out


def test_text_shows_the_first_of_each_rule_and_exact_counts(gamedata, flood):
    out = gamedata("check", "data").out
    assert (out.count("error[unknown-key]"), out.count("warning[outside-band]")) == (5, 1)
    assert "395 more of unknown-key, 400 in all" in out and "400 errors, 14 warnings" in out


@pytest.mark.parametrize("format", [*FORMATS, "screen"])
def test_every_format_says_what_was_not_checked(gamedata, data, format):
    result = gamedata("check", "data", "--format", format)
    assert ("tick-rate-mismatch" if format == "text" else "fixedDeltaTime") in (
        result.err if format in ("concise", "gitlab", "screen") else result.out
    )
