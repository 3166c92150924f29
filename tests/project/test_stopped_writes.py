"""A write is all or none, however it is stopped, and whoever else reads or writes meanwhile."""

import base64
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import BIN, commit, fields, git, id_of, linux_only, posix_only, spawn, write, write_game

from validator.cli.app import run
from validator.project import locking, project, writing
from validator.project.setup import Choices, Setup, find_settings
from validator.project.writing import FileChange, write_together

SCALE = ["edit", "scale", "mobs[*].hp", "2"]
JOURNAL = "data/.gamedata-journal/journal"
STEPS = ("mkdir", "rmdir", "open", "replace", "unlink", "fsync", "ftruncate")
# Runs a command that stops just before it replaces the file named first, until it reads a line.
PAUSING = """
import os, sys
from validator.cli.app import main
name, replace = sys.argv.pop(1), os.replace
def pausing(source, target):
    if target.endswith(name):
        os.replace = replace
        os.write(1, b"paused\\n")
        sys.stdin.readline()
    replace(source, target)
os.replace = pausing
main()
"""


@pytest.fixture(autouse=True)
def game():
    write_game({"*.json": fields(id=id_of("mobs"), hp={"type": "integer"})}, "[mods]")
    write("data", {f"{name}.json": {"id": name, "hp": 100} for name in "abc"})


def hit_points():
    return [json.loads(path.read_bytes())["hp"] for path in sorted(Path("data").glob("*.json"))]


def tree(root="."):
    return {str(path.relative_to(root)): path.read_bytes() for path in Path(root).rglob("*") if path.is_file()}


@pytest.fixture
def paused():
    processes = []

    def start(before="b.json", command=SCALE):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        processes.append(subprocess.Popen([sys.executable, "-c", PAUSING, before, *command], text=True, **pipes))
        assert processes[-1].stdout.readline().strip() == "paused"
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def killed(paused):
    edit = paused()
    edit.kill()
    edit.wait()
    assert hit_points() == [200, 100, 100]


def stopped_at(step, stop, action):
    """Runs the action in a copy of this process, and stops it at that call to the system. Gives its exit code."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    calls = itertools.count()

    def counted(call):
        def wrapper(*arguments, **options):
            if next(calls) == step:
                os.kill(os.getpid(), stop)
            return call(*arguments, **options)

        return wrapper

    for name in STEPS:
        setattr(os, name, counted(getattr(os, name)))
    code = 99
    try:
        action()
        code = 0
    except SystemExit as end:
        code = end.code
    finally:
        os._exit(code if next(calls) > step else 100)  # 100: it has fewer steps


@pytest.fixture
def every_kind():
    """A write in four folders, and a function that starts afresh."""
    write(".", {"mod/m.json": {"id": "m"}, "lang/de.txt": "alt"})
    write(".", {"gamedata.toml": Path("gamedata.toml").read_text() + 'mods = ["mod"]\n'})
    old = tree()
    new = {
        "data/a.json": b'{"id": "a"}',  # it has a hard link, so it is written in place
        "data/c.json": None,
        "data/d.json": b'{"id": "d"}',
        "mod/m.json": b'{"id": "n"}',
        "lang/de.txt": b"neu",
        ".gamedata/new/w.json": b"{}",
    }
    link = Path.cwd().with_name(f"{Path.cwd().name}-link")

    def restore():
        for path in Path().iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        write(".", old)
        link.unlink(missing_ok=True)
        os.link("data/a.json", link)

    def action():
        changes = [FileChange(path, old.get(path), content) for path, content in new.items()]
        write_together(changes, Setup(Choices(), find_settings()))

    return old, {path: content for path, content in (old | new).items() if content}, restore, action


def without_locks():
    """A kill outside the journal's life may leave the lock's folder, which means nothing."""
    files = tree()
    assert not any(path.endswith("/journal") for path in files)
    return {path: content for path, content in files.items() if ".gamedata-journal" not in path}


@posix_only
@pytest.mark.parametrize("way", ["--finish", "--undo"])
def test_a_kill_at_every_step_leaves_all_or_none_after_recovery(gamedata, every_kind, way):
    old, new, restore, action = every_kind
    mixed = 0
    for step in itertools.count():
        restore()
        if stopped_at(step, signal.SIGKILL, action) == 100:
            break
        is_mixed = {path: raw for path, raw in tree().items() if ".gamedata-" not in path} not in (old, new)
        if is_mixed:
            mixed += 1
            assert Path(JOURNAL).exists() and "gamedata recover" in gamedata("check").err
        assert gamedata("recover", way).code == 0
        assert without_locks() in ([new if way == "--finish" else old] if is_mixed else [old, new]), step
        assert gamedata("check").code == 0
    assert mixed > 10 and tree() == new


@posix_only
@pytest.mark.parametrize(("first", "second"), [("--finish", "--undo"), ("--undo", "--finish")])
def test_so_does_a_kill_at_every_step_of_the_recovery(gamedata, every_kind, first, second):
    old, new, restore, action = every_kind
    for midway in itertools.count():
        restore()
        stopped_at(midway, signal.SIGKILL, action)
        if Path("data/d.json").exists():
            break
    for step in itertools.count():
        restore()
        stopped_at(midway, signal.SIGKILL, action)
        if stopped_at(step, signal.SIGKILL, lambda: run(["recover", first])) == 100:
            break
        assert gamedata("recover", second).code == 0
        assert without_locks() in (old, new), step
    assert step > 20


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_at_every_step_leaves_all_or_none_and_the_exit_code_says_which(name):
    old, stop, codes = tree(), getattr(signal, name), set()
    for step in itertools.count():
        write(".", old)
        code = stopped_at(step, stop, lambda: run(SCALE))
        if code == 100:
            break
        codes.add(code)
        assert (code, hit_points()) in [(0, [200] * 3), (128 + stop, [100] * 3)], step
        assert sorted(os.listdir("data")) == ["a.json", "b.json", "c.json"]
    assert codes == {0, 128 + stop}


@posix_only
def test_a_signal_from_another_process(paused):
    edit = paused()
    edit.terminate()
    assert "Nothing was written" in edit.communicate("\n")[1]
    assert (edit.returncode, hit_points()) == (143, [100] * 3)


@linux_only
def test_what_a_power_cut_could_lose_is_on_the_disk_in_time(monkeypatch, gamedata):
    events = []

    def record(name, path_of):
        call = getattr(os, name)

        def recorded(*arguments, **options):
            call(*arguments, **options)
            path = os.path.relpath(path_of(*arguments))
            events.append(f"{name} {'tmp' if path.endswith('.tmp') else path}")

        monkeypatch.setattr(os, name, recorded)

    record("fsync", lambda descriptor: os.readlink(f"/proc/self/fd/{descriptor}"))
    record("replace", lambda _, target: target)
    record("unlink", lambda path: path)
    assert gamedata(*SCALE).code == 0
    assert events[:13] == [
        *("fsync tmp", f"replace {JOURNAL}", "fsync data/.gamedata-journal", "fsync data"),
        *(event for name in "abc" for event in ("fsync tmp", f"replace data/{name}.json")),
        *("fsync data", f"unlink {JOURNAL}", "fsync data/.gamedata-journal"),
    ]


def test_after_a_kill_nothing_passes_until_it_is_recovered(gamedata, killed):
    commands = ["check", "check --fix", "ci", "diff data data", "show", "test", "init --update", "recover"]
    for command in [*map(str.split, commands), SCALE, ["check", "--schema", "schemas/0.json", "data/a.json"]]:
        result = gamedata(*command)
        assert result.code == 2 and "`gamedata recover --finish data`" in result.err, command
    boot = spawn("gamedata-boot", "data", "--contract", "schemas")
    assert boot.code == 2 and "gamedata recover --undo data" in boot.json["log"][0]
    assert gamedata("recover", "--finish", "data").code == gamedata("check").code == 0
    assert hit_points() == [200] * 3 and len(os.listdir("data")) == 3


def test_a_journal_is_not_committed(killed):
    git("init", "--quiet")
    commit()
    assert "journal" not in git("ls-files")


def test_the_journal_of_a_modder_is_in_their_mod_alone(paused):
    write("mod", {f"{name}.json": {"id": name, "hp": "1"} for name in "xy"})
    paused("y.json", ["check", "--fix", "--mod", "mod", "--mods-only"]).kill()
    assert len(os.listdir("data")) == 3
    assert spawn("gamedata-boot", "data", "--contract", "schemas", "--mod", "mod").code == 2


@pytest.mark.parametrize(
    ("way", "saved", "expected"), [("--finish", "c", [200, 200, 7]), ("--undo", "a", [7, 100, 100])]
)
def test_a_save_survives_the_recovery(gamedata, killed, way, saved, expected):
    write("data", {f"{saved}.json": {"id": saved, "hp": 7}})
    result = gamedata("recover", way)
    assert (result.code, hit_points()) == (1, expected) and f"data/{saved}.json was saved since" in result.err


@pytest.mark.parametrize(("saved", "code", "expected"), [("c", 2, [100, 100, 7]), ("ac", 3, [7, 100, 7])])
def test_a_save_survives_the_write_and_its_roll_back(paused, saved, code, expected):
    edit = paused()
    write("data", {f"{name}.json": {"id": name, "hp": 7} for name in saved})
    assert "c.json changed while this command ran" in edit.communicate("\n")[1]
    assert (edit.returncode, hit_points(), len(os.listdir("data"))) == (code, expected, 3)


def test_a_roll_back_that_fails_keeps_the_journal(gamedata, monkeypatch):
    def full_disk(source, target, replace=os.replace):
        if hit_points()[0] == 200:
            raise OSError(28, "No space left on device")
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", full_disk)
        result = gamedata(*SCALE)
    assert result.code == 3 and "gamedata recover" in result.err
    assert (gamedata("check").code, gamedata("recover", "--undo").code, hit_points()) == (2, 0, [100] * 3)


@pytest.mark.parametrize(("command", "expected"), [(SCALE, 400), (["check"], 200), (["recover", "--undo"], 200)])
def test_another_command_waits_for_the_writer(gamedata, paused, monkeypatch, command, expected):
    edit = paused()
    monkeypatch.setattr(locking.time, "sleep", lambda _: edit.communicate("\n"))
    assert (gamedata(*command).code, edit.returncode, hit_points()) == (0, 0, [expected] * 3)


def test_but_not_for_ever(gamedata, paused, monkeypatch):
    paused()
    monkeypatch.setattr(locking, "_PATIENCE_SECONDS", 0)
    result = gamedata("check")
    assert result.code == 2 and "is still writing in data" in result.err and "recover" not in result.err


def test_many_commands_at_once_lose_no_change():
    edits = [subprocess.Popen([BIN / "gamedata", *SCALE], stdout=subprocess.DEVNULL) for _ in range(4)]
    assert ([edit.wait() for edit in edits], hit_points(), len(os.listdir("data"))) == ([0] * 4, [1600] * 3, 3)


def test_a_write_that_begins_and_ends_during_a_reading_is_not_seen_in_part(gamedata, monkeypatch):
    def read_during_a_write(contract, folders, parser, read=project.read, **options):
        def parse(folder, name, format):
            if name == "b.json" and hit_points() == [100] * 3:
                assert spawn("gamedata", *SCALE).code == 0
            return parser(folder, name, format)

        return read(contract, folders, parse, **options)

    monkeypatch.setattr(project, "read", read_during_a_write)
    assert [row["hp"] for row in gamedata("show", "mobs", "--format", "json").json] == [200] * 3


def journal(name, folders=(".",), id="0a"):
    files = [{"name": name, "before": None, "after": base64.b64encode(b"planted").decode()}]
    return {"format": 1, "id": id, "folders": folders, "files": files}


@posix_only
@pytest.mark.parametrize(
    "content",
    [
        *map(journal, ("../out/x", "sub/../../out/x", "link/x", "dangling", ".git/hooks/x", "", "..", "a\0", 5)),
        *(journal("x", id="/../../out/x"), journal("x", folders=[5]), [], "{", b"\xff", {"format": 2}),
    ],
)
def test_a_journal_cannot_write_outside_its_folder(gamedata, content):
    write(".", {"out/keep": "", JOURNAL: content})
    os.symlink("../out", "data/link")
    os.symlink("../out/x", "data/dangling")
    before = tree()
    result = gamedata("recover", "--finish")
    assert result.code == 2 and "cannot be used" in result.err and tree() == before


def test_nor_by_a_full_path_or_by_naming_another_folder(gamedata):
    write(".", {"out/keep": "", JOURNAL: journal(os.path.abspath("out/x"))})
    assert gamedata("recover", "--finish").code == 2
    write(".", {JOURNAL: journal("x", folders=["../out"])})
    assert gamedata("recover", "--finish").code == 0
    assert os.listdir("out") == ["keep"]


@posix_only
def test_nor_can_a_link_in_the_place_of_its_folder(gamedata):
    write("out", {".gitignore": "mine"})
    os.symlink("../out", "data/.gamedata-journal")
    assert (gamedata(*SCALE).code, tree("out")) == (2, {".gitignore": b"mine"})


def test_a_read_only_project_can_still_have_an_output_folder_in_it(gamedata, monkeypatch):
    def watched(path, mode=0o777, mkdir=os.mkdir):
        assert os.path.relpath(path).startswith("out")
        mkdir(path, mode)

    monkeypatch.setattr(os, "access", lambda path, _: os.path.relpath(path).startswith("out"))
    monkeypatch.setattr(os, "mkdir", watched)
    assert gamedata("generate", "csharp", "--output", "out").code == 0


def test_one_file_needs_no_journal(gamedata, monkeypatch):
    monkeypatch.delattr(writing.Journal, "save")
    assert (gamedata("edit", "set", "mobs[a].hp", "1").code, hit_points()) == (0, [1, 100, 100])


@linux_only
@pytest.mark.parametrize(("command", "code"), [(SCALE, 0), (["check", "--fix"], 3)])
def test_a_failure_after_the_write_does_not_say_that_nothing_was_written(command, code):
    write("data", {"a.json": {"id": "a", "hp": "200" if "--fix" in command else 100}})
    with open("/dev/full", "w") as full:
        done = subprocess.run([BIN / "gamedata", *command], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, hit_points()[0]) == (code, 200) and "No space left" in done.stderr


@posix_only
def test_nor_does_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([BIN / "gamedata", *SCALE], stdout=writer, stderr=writer)
    os.close(writer)
    assert (done.returncode, hit_points()) == (0, [200] * 3)
