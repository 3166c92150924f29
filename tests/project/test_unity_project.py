import os
import queue
import shutil
import subprocess
import threading
from pathlib import Path

import pytest
from helpers import BIN, posix_only, replace, write, write_game
from unity_files import (
    BUILD_SETTINGS,
    CRAG,
    CRAG_SCHEMA,
    DEFAULT,
    GROUPS,
    HEAD,
    LANDS,
    SETTINGS,
    TAGS,
    TIME,
    USUAL,
    guid,
    list_groups,
    move,
    reference,
    write_asset,
    write_group,
    write_unity_project,
)

from validator.project.session import Session
from validator.project.setup import Choices
from validator.project.unity import database

RATIONAL = "\n    m_Count: 2822399\n    m_Rate:\n      m_Denominator: 1\n      m_Numerator: 141120000"
EXCLUDE = ("m_IncludeInBuild: 1", "m_IncludeInBuild: 0")
AT_CRAG = "lands.json#/templates/1/addressableKey"


@pytest.fixture
def groups(data):
    return write_unity_project()


@pytest.fixture
def run(gamedata, groups):
    return lambda *more: gamedata("check", "data", "--unity-project", "game", "--format", "json", *more)


def errors(result):
    assert result.code in (0, 1), result.err
    return [finding for finding in result.json["findings"] if finding["severity"] == "error"]


def assert_passes(result):
    assert (errors(result), result.json["notChecked"]) == ([], [])


def assert_refused(result, *words):
    assert result.code == 2 and all(word in result.err for word in words), result.err


@pytest.mark.parametrize(("step", "code"), [("0.02", 0), (".0199999996", 0), (RATIONAL, 0), ("0.0166667", 1)])
def test_both_spellings_of_the_timestep(run, step, code):
    replace(TIME, "0.02", step)
    result = run()
    assert result.code == code and (code or result.json["notChecked"] == [])
    assert run("--fact", "fixedDeltaTime=0.02").code == 0


def test_the_project_wins_over_the_settings_file(run, gamedata):
    write(".", {"gamedata.toml": 'data = "data"\nunity-project = "game"\n[facts]\nfixedDeltaTime = 0.02'})
    replace(TIME, "0.02", "0.01")
    assert "tick-rate-mismatch" in gamedata("ci").out


def test_layers_and_addresses(run):
    replace(CRAG, "m_GroupName: Land_copper_crag", "m_GroupName: Default Local Group")
    assert f"missing-addressable {AT_CRAG}" in run().labels
    replace(TAGS, "Terrain", "Ground")
    assert "unknown-layer movement.json#/blockerLayers/1" in run().labels


def test_another_contract_gets_every_listed_group_with_its_addresses(groups, report):
    rules = """
@rule(stage="main", facts=["addressables"])
def shown(game):
    yield Problem(game["a.json"], ascii(game.fact("addressables")))
"""
    write_game({"a.json": {}}, '[facts]\naddressables = "object"', rules)
    write("other", {"a.json": {}})
    write_group("Unlisted", "nothing")
    list_groups([CRAG, groups[-1], write_group("No", "007", r'"fire \uD83D\uDD25"', "'a: b'")])
    replace(CRAG_SCHEMA, *EXCLUDE)
    [finding] = report("check other --unity-project game").json["findings"]
    expected = {"Land_copper_crag": ["land/copper_crag"], "1e3": [], "No": ["007", "fire \U0001f525", "a: b"]}
    assert finding["message"] == ascii(expected)


@pytest.mark.parametrize("folder", ["game/Assets/Lands/Crag [old]", "game/Packages/com.game.lands/Groups"])
@pytest.mark.parametrize("file", [DEFAULT, SETTINGS, CRAG, CRAG_SCHEMA])
def test_an_asset_is_found_in_any_folder(run, file, folder):
    moved = move(file, folder)
    assert_passes(run())
    assert_refused(run("--output", moved), "one of this command's inputs")


@pytest.mark.parametrize("folder", ["game/Assets/Backup~", "game/Assets/.old", "game/Library"])
def test_a_folder_that_unity_ignores_is_ignored(run, folder):
    move(CRAG, folder)
    assert_refused(run(), "AddressableAssetSettings.asset names an Addressables group", guid(CRAG), "version control")


@posix_only
def test_links_are_followed_and_a_loop_of_them_ends(run):
    move(CRAG, "art/groups")
    for link, target in (("game/Assets/Art", "art"), ("game/Assets/Again", "art"), ("art/groups/up", "game/Assets")):
        os.symlink(os.path.abspath(target), link)
    assert_passes(run())


def test_only_the_settings_that_the_project_names_count(run, groups):
    other = "game/Assets/Demo.asset"
    write_asset(other, f"  m_GroupAssets:\n  - {reference(groups[0])}\n  - {{fileID: 0}}\n  - {reference(groups[2])}\n")
    assert_passes(run())
    replace(DEFAULT, guid(SETTINGS), guid(other))
    [error] = errors(run())
    assert error["rule"] == "missing-addressable" and "no Addressables group `Land_copper_crag`" in error["message"]


@pytest.mark.parametrize(
    ("in_group", "in_schema", "remedy"),
    [
        ("", "m_IncludeInBuild: 0", "tick Include in Build"),
        ("", "m_IncludeInBuild: 1\n  m_SchemaIsEnabled: 0", "enable the schema"),
        ("", "m_Custom: 1", "enable the schema"),
        ("", "m_IncludeInBuild: 1\n  m_IncludeAddressInCatalog: 0", "tick Include Addresses in Catalog"),
        ("", "m_IncludeResourcesFolders: 1", None),
        ("m_IncludeInBuild: 0\n  m_IncludeInBuildMigrated: 1", "m_IncludeInBuild: 1", "tick Include in Build"),
        ("m_IncludeInBuild: 1\n  m_IncludeInBuildMigrated: 0", "m_IncludeInBuild: 0", "tick Include in Build"),
        ("m_IncludeInBuild: 1\n  m_IncludeInBuildMigrated: 1", "m_IncludeInBuild: 0", None),
    ],
)
def test_a_group_that_is_left_out_of_the_build(run, in_group, in_schema, remedy):
    replace(CRAG, "m_SchemaSet:", f"{in_group}\n  m_SchemaSet:")
    write_asset(CRAG_SCHEMA, f"  {in_schema}\n")
    if remedy is None:
        assert_passes(run())
        return
    [error] = errors(run())
    assert f"land-not-in-build {AT_CRAG}" in run().labels and remedy in error["help"]
    assert "`Land_copper_crag`" in error["message"] and "left out of the build" in error["message"]


def test_a_schema_in_its_group_s_own_file(run):
    replace(CRAG, reference(CRAG_SCHEMA), "{fileID: -22}")
    replace(CRAG, "m_Script: {fileID: 0}", "m_IncludeInBuild: 0")
    assert "tick Include in Build" in errors(run())[0]["help"]
    replace(CRAG, "{fileID: -22}", "{fileID: 7}")
    assert_refused(run(), "has no object `7`")


def test_a_copy_of_part_of_a_project(run):
    os.remove(BUILD_SETTINGS)
    assert_passes(run())
    os.remove(SETTINGS)
    assert errors(run()) == [] and [gap["rule"] for gap in run().json["notChecked"]] == ["land-not-in-build"]
    os.remove(CRAG)
    assert f"missing-addressable {AT_CRAG}" in run().labels
    shutil.rmtree(GROUPS)
    assert_refused(run(), "AssetGroups is absent")


def test_a_checkout_with_only_some_of_the_addressed_assets(run):
    for land in LANDS:
        replace(f"{GROUPS}/Land_{land}.asset", "0123456789012345", guid(f"{land}.prefab"))
    write_asset("game/Assets/Lands/copper_crag.prefab", "")
    assert_passes(run())


def test_a_project_that_has_no_addressables(run):
    write(".", {BUILD_SETTINGS: f"{HEAD}EditorBuildSettings:\n  m_configObjects: {{}}\n"})
    assert_refused(run(), "EditorBuildSettings.asset names no Addressables settings")
    assert run("--fact", "addressables={}").code == 1


def test_files_as_windows_saves_them(run):
    replace(CRAG_SCHEMA, *EXCLUDE)
    clean = run()
    for file in Path("game").rglob("*.asset*"):
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert run() == clean and clean.code == 1


@pytest.mark.parametrize("file", [TIME, TAGS, BUILD_SETTINGS, DEFAULT, SETTINGS, CRAG, CRAG_SCHEMA, f"{CRAG}.meta"])
@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"\0\0\x10\xff", "is binary"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (f"{HEAD}<<<<<<< HEAD\r\nguid: {guid(CRAG)}\r\n", "merge conflict"),
        (f"{HEAD}a: [", "not a Unity text asset: line"),
        (f"{HEAD}a: {'[' * 500}{']' * 500}", "100 levels of nesting"),
        ("", "it is empty"),
    ],
    ids=["binary", "LFS", "conflict", "cut short", "deep", "empty"],
)
def test_an_unusable_file_is_exit_2(run, file, content, words):
    write(".", {file: content})
    is_only_searched = file.endswith(".meta") and words not in ("is binary", "Git LFS", "merge conflict")
    assert_refused(run(), "has no `guid`" if is_only_searched else words, Path(file).name)


def test_an_unusable_file_that_is_not_needed_is_no_matter(run):
    write(USUAL, {"Other.asset": "\0", "Other.asset.meta": "<<<<<<< HEAD\n"})
    assert_passes(run())


def test_a_guid_with_no_file_or_with_two(run):
    for suffix in ("", ".meta"):
        shutil.copy(f"{CRAG}{suffix}", f"{GROUPS}/Copy.asset{suffix}")
    assert_refused(run(), "Copy.asset and", "Land_copper_crag.asset have the same GUID")
    os.remove(f"{GROUPS}/Copy.asset.meta")
    os.remove(CRAG_SCHEMA)
    assert_refused(run(), "Land_copper_crag_Bundled.asset", "is absent though its `.meta` file is there")
    os.remove(f"{CRAG_SCHEMA}.meta")
    assert_refused(run(), "a schema of the group `Land_copper_crag`", guid(CRAG_SCHEMA))


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        (TIME, "0.02", RATIONAL.replace("141120000", "0"), "not a time"),
        (TIME, "Fixed Timestep", "Step", "has no `Fixed Timestep`"),
        (TAGS, "- No", "- [No]", "not a list of names"),
        (SETTINGS, "m_GroupAssets:", "m_GroupAssets:\n  - Crag", "not a list of references"),
        (CRAG, "m_Schemas:", "m_Other:", "not a list of references"),
        (CRAG, "m_Address", "m_Other", "not a list of entries"),
        (CRAG, "m_GroupName", "m_Name", "has no `m_GroupName`"),
    ],
)
def test_a_senseless_value_is_exit_2(run, file, old, new, words):
    replace(file, old, new)
    assert_refused(run(), words, Path(file).name)


def test_an_absent_file_is_exit_2(run):
    os.remove(TIME)
    assert_refused(run(), "TimeManager.asset is absent")


def test_no_more_of_a_large_project_is_read_than_is_needed(groups, monkeypatch):
    write("game/Assets/Art", {"rock.png.meta": "guid: 1", "Rock.asset.meta": "guid: 2"})
    opened, read_text = set(), database.read_text
    monkeypatch.setattr(database, "read_text", lambda path: opened.add(Path(path).name.lower()) or read_text(path))
    session = Session(Choices("data", unity_project="game"), may_run_python=lambda _: True)

    def art_read():
        opened.clear()
        assert session.project().facts["addressables"]["Land_copper_crag"] == ["land/copper_crag"]
        return {name for name in opened if name.startswith("rock")}

    assert art_read() == set()
    moved = move(CRAG, "game/Assets/Lands")
    assert art_read() == {"rock.asset.meta"}
    assert art_read() == set()  # a session remembers the place
    move(moved, "game/Assets/Isles")
    assert art_read() == {"rock.asset.meta"}


@posix_only
def test_watching_notices_every_file_that_is_read(groups):
    schema = move(CRAG_SCHEMA, "game/Assets/Lands")
    command = [BIN / "gamedata", "check", "data", "--unity-project", "game", "--watch", "--format", "concise"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    lines = queue.Queue()
    threading.Thread(target=lambda: [lines.put(line) for line in process.stdout], daemon=True).start()

    def settles_on(words):
        """It waits for quiet, so that the next run can only come from the next change."""
        said = ""
        while words not in " ".join(said.split()):
            said += lines.get(timeout=30)
        with pytest.raises(queue.Empty):
            for _ in range(100):
                lines.get(timeout=0.7)

    try:
        settles_on("Watching for changes")
        replace(schema, *EXCLUDE)
        settles_on("New: land-not-in-build")
        replace(f"{CRAG}.meta", "guid: ", "guid: 0")
        settles_on("names an Addressables group by the GUID")
        replace(f"{CRAG}.meta", "guid: 0", "guid: ")
        settles_on("error[land-not-in-build]")
        aside = move(schema, "aside")
        settles_on("names a schema of the group")
        replace(aside, *reversed(EXCLUDE))
        move(aside, "game/Assets/New/Folder")
        settles_on("Fixed: land-not-in-build")
    finally:
        process.kill()
