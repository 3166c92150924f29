import os
import shutil

import pytest
from helpers import linux_only, posix_only, set_value, spawn


def huge(path):
    with open(path, "wb") as file:
        file.truncate(4 * 2**30)


def cap_memory():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2 * 2**30, 2 * 2**30))


@linux_only
@pytest.mark.parametrize(
    ("make", "rule", "words"),
    [
        (huge, "unreadable-file", "256 MiB"),
        (lambda path: path.write_text("[" * 10**6), "unreadable-file", "64"),
        (lambda path: path.write_text("/* " * 10**6), "invalid-json", "never closed"),
        (lambda path: path.write_text('["' + '\\"' * 10**6 + " // ,]"), "invalid-json", "closing quote"),
        (lambda path: os.mkfifo(path), "unreadable-file", "pipe"),
        (lambda path: path.symlink_to("/dev/zero"), "unreadable-file", "device"),
        (lambda path: path.symlink_to(path.parent.resolve().parent), "unreadable-file", "folder"),
        (lambda path: path.mkdir(), "unreadable-file", "folder"),
        (lambda path: path.symlink_to("gone"), "unreadable-file", "link to nothing"),
        (lambda path: path.symlink_to(path.name), "unreadable-file", "link to nothing"),
    ],
)
def test_a_hostile_file_is_one_finding(data, make, rule, words):
    (data / "gates.json").unlink()
    make(data / "gates.json")
    result = spawn("gamedata", "check", data, "--format", "json", preexec_fn=cap_memory)
    [finding] = [finding for finding in result.json["findings"] if finding["severity"] == "error"]
    assert (result.code, finding["rule"], finding["file"]) == (1, rule, "gates.json")
    assert words in finding["message"]


def test_a_very_long_line_is_cut_around_the_mistake(gamedata, data):
    pad = " " * 10**5
    (data / "inventory.json").write_text(f'{{"bagSlots": 10,{pad}"storageSlots": 999,{pad}"transferBatchWindow": 0}}')
    out = gamedata("check", data).out
    source, carets = out.splitlines()[3:5]
    assert max(map(len, out.splitlines())) <= 140
    assert source[carets.index("^") :].startswith("999")


@pytest.mark.parametrize("format", ["text", "concise", "json"])
def test_control_characters_stay_text(gamedata, data, format):
    key = "\x1b[2J\x07\x9b\u202e\n::error::x##[error]"
    set_value(data / "tide.json", f"/{key}", 1)
    (data / "combat.json").write_text('{"a": 1 /* \x1b[31m\x00\x7f */ x}')
    out = gamedata("check", data, "--format", format).out
    assert out.replace("\n", "").isprintable()
    assert "\\u001b[2J" in out
    assert format == "json" or "##[" not in out


@posix_only
def test_a_loop_of_links_ends(gamedata, data):
    before = gamedata("check", data, "--format", "json").labels
    (data / "sub").mkdir()
    (data / "sub/up").symlink_to("..")
    (data / "self").symlink_to(".")
    os.mkdir("outside")
    os.symlink(os.path.abspath("outside"), "outside/again")
    shutil.copy(data / "tide.json", "outside")
    (data / "linked").symlink_to(os.path.abspath("outside"))
    assert gamedata("check", data, "--format", "json").labels == ["unlisted-file linked/tide.json#", *before]


def test_nothing_is_written_to_the_data_folder(gamedata, data):
    before = {path: path.read_bytes() for path in data.iterdir()}
    assert gamedata("check", data).code == 0
    assert gamedata("check", data, "--output", data / "tide.json").code == 2
    assert {path: path.read_bytes() for path in data.iterdir()} == before


@linux_only
def test_running_out_of_memory_is_a_plain_message(data):
    (data / "gates.json").write_text("[" + "{}," * 30_000_000 + "{}]")
    result = spawn("gamedata", "check", data, preexec_fn=cap_memory)
    assert (result.code, len(result.err.splitlines())) == (2, 1) and "not enough memory" in result.err
