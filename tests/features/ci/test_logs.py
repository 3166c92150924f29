import json
from pathlib import Path

import pytest
from helpers import commit, git, replace, set_value, spawn, write

NOISE = "UnityEngine.Debug:Log (object)\r\nGameData.GameDataBoot:Run ()\r\n\r\n"


def boot_lines(*options):
    lines = json.loads(spawn("gamedata-boot", "data", *options).out)["log"]
    return "".join(f"[12:00:01] {line}\r\n{NOISE}" for line in lines)


def save_log(name, *boots, encoding="utf-8"):
    Path(name).write_bytes(("Initialize engine version: 6000.0\r\n" + "".join(boots)).encode(encoding))


def test_the_same_values_in_another_layout_are_the_same_data(data, gamedata):
    save_log("host.log", boot_lines())
    replace("data/tide.json", "1200.0,", "1200, // twenty minutes")
    save_log("guest.log", boot_lines(), encoding="utf-16")
    result = gamedata("diff", "host.log", "guest.log")
    assert result.code == 0 and "the same data" in result.out


def test_it_names_the_tables_files_and_overrides_that_differ(data, gamedata, report):
    save_log("host.log", boot_lines())
    set_value("data/structures.json", "/structures/0/id", "fence")
    write("mine", {"movement.json": Path("data/movement.json").read_text().replace("6.0", "7.0")})
    write("mine", {"tide.json": Path("data/tide.json").read_bytes()})
    save_log("guest.log", boot_lines("--overrides", "mine"))
    Path("guest.log").write_bytes(b"\xff stray bytes\n" + Path("guest.log").read_bytes())
    result = gamedata("diff", "host.log", "guest.log")
    assert result.code == 1 and result.out.splitlines()[:5] == [
        "These two cannot play together.",
        "The table `structures` has other ids: 5 in host.log, and 5 in guest.log.",
        "`movement.json` differs; it is an override in guest.log.",
        "`structures.json` differs.",
        "Only guest.log overrides `tide.json`, but with the same values.",
    ]
    logs = report("diff host.log guest.log").json["logs"]
    assert (logs["tables"], logs["files"]) == (["structures"], ["movement.json", "structures.json"])


def test_the_last_whole_boot_counts(data, gamedata):
    first = boot_lines()
    set_value("data/crafting.json", "/recipes/0/output/count", 3)
    second = boot_lines()
    write("data", {"tide.json": "{"})
    save_log("host.log", first, second)
    save_log("guest.log", first, second, boot_lines(), first[: len(first) - 300])
    result = gamedata("diff", "host.log", "guest.log")
    assert (
        result.code == 0 and "host.log has 2 boots" in result.out and "guest.log failed or is cut short" in result.out
    )


@pytest.mark.parametrize("format", ["text", "markdown", "html", "json"])
def test_in_the_repository_it_finds_the_commits_and_shows_the_entries(repository, gamedata, format):
    host, start = boot_lines(), git("rev-parse", "--short=10", "HEAD").strip()
    git("switch", "--quiet", "--create", "playtest")
    set_value("data/crafting.json", "/recipes/0/output/count", 3)
    commit("more planks")
    guest = boot_lines()
    git("switch", "--quiet", "main")
    set_value("data/gates.json", "/maxHitsToKill", 13)
    commit("later work")
    save_log("host.log", host)
    save_log("guest.log", guest)
    shown = gamedata("diff", "host.log", "guest.log", "--format", format).out
    assert all(words in shown for words in (start, "more planks", "recipes[saw_plank].output.count"))
    assert "maxHitsToKill" not in shown


def test_one_log_is_compared_with_the_working_data(repository, gamedata):
    save_log("guest.log", boot_lines())
    set_value("data/combat.json", "/dashSpeed", 20)
    assert "dashSpeed: 22.0 -> 20" in gamedata("diff", "guest.log").out
    save_log("host.log", boot_lines())
    git("checkout", "--", "data")
    assert "cannot be shown" in gamedata("diff", "host.log", "guest.log").out


@pytest.mark.parametrize(
    ("text", "cause"), [("{}", "no `gamedata boot:` line"), ("gamedata boot: failed", "not start")]
)
def test_a_file_with_no_hashes_is_no_pass(gamedata, text, cause):
    write(".", {"a.log": text})
    result = gamedata("diff", "a.log", "a.log")
    assert result.code == 2 and cause in result.err


def test_a_log_is_never_written_over(data, gamedata):
    save_log("a.log", boot_lines())
    assert gamedata("diff", "a.log", "a.log", "--output", "a.log").code == 2


def test_a_file_with_a_branch_s_name_is_no_log(repository, gamedata):
    write(".", {"main": "a program"})
    assert "No changes" in gamedata("diff", "main").out
