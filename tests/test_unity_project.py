import shutil
from pathlib import Path

import pytest
from helpers import replace, write

HEAD = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!5 &1\n"
TIME, TAGS = "game/ProjectSettings/TimeManager.asset", "game/ProjectSettings/TagManager.asset"
GROUPS = "game/Assets/AddressableAssetsData/AssetGroups"
RATIONAL = "\n    m_Count: 2822399\n    m_Rate:\n      m_Denominator: 1\n      m_Numerator: 141120000"


@pytest.fixture
def run(gamedata, data):
    layers = "".join(f"  - {name}\n" for name in ("Default", "", "No", "Structure", "Terrain", "WorldBounds", ""))
    write(".", {TIME: f"{HEAD}TimeManager:\n  Fixed Timestep: 0.02\n", TAGS: f"{HEAD}TagManager:\n  layers:\n{layers}"})
    for land in ("kelp_shoal", "copper_crag", "crystal_reef"):
        entries = f"  m_SerializeEntries:\n  - m_GUID: 0123456789012345\n    m_Address: land/{land}\n"
        stripped = "--- !u!114 &-22 stripped\nMonoBehaviour:\n  m_Script: {fileID: 0}\n"
        group = f"{HEAD}MonoBehaviour:\n  m_GroupName: Land_{land}\n{entries}{stripped}"
        write(GROUPS, {f"{land}.asset": group.replace("\n", "\r\n")})
    write(
        GROUPS,
        {"empty.asset": f"{HEAD}MonoBehaviour:\n  m_GroupName: 1e3\n  m_SerializeEntries: []\n", "._a.asset": "\0"},
    )
    return lambda *more: gamedata("check", "data", "--unity-project", "game", "--format", "json", *more)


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
    replace(f"{GROUPS}/copper_crag.asset", "Land_copper_crag", "Default Local Group")
    assert "missing-addressable lands.json#/templates/1/addressableKey" in run().labels
    replace(TAGS, "Terrain", "Ground")
    assert "unknown-layer movement.json#/blockerLayers/1" in run().labels


@pytest.mark.parametrize("file", [TIME, TAGS, f"{GROUPS}/kelp_shoal.asset"])
@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"\0\0\x10\xff", "is binary"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (f"{HEAD}<<<<<<< HEAD\n", "merge conflict"),
        (f"{HEAD}a: [", "not a Unity text asset"),
    ],
)
def test_an_unusable_file_is_exit_2(run, file, content, words):
    write(".", {file: content})
    result = run()
    assert result.code == 2 and words in result.err and Path(file).name in result.err


def test_an_absent_file_or_a_senseless_value_is_exit_2(run):
    shutil.rmtree(GROUPS)
    assert "AssetGroups is absent" in run().err
    replace(TIME, "0.02", RATIONAL.replace("141120000", "0"))
    assert "not a time" in run().err
    Path(TIME).unlink()
    assert "TimeManager.asset is absent" in run().err
