import os
import stat
import subprocess
from pathlib import Path

import pytest
from helpers import contract_toml, fields, posix_only, record, replace, write, write_game

from validator.changes import fixing

SLIPS = {
    "manifest.json": [('"files"', '"Files"')],
    "items.json": [('"maxStack": 50', '"MaxStack": "50"'), ('"gear", "max', '"Gear", "max'), ('"Kelp"', "“Kelp”")],
    "harvest.json": [('"item": "stone"', "'item': 'Stone'"), ('"kelp_bed"', '"kelp_bed”')],
    "netcode.json": [('"tickRate": 50', '"tickRate": 5e1')],
    "lands.json": [('"count": 4', '"count": 4.0'), ('["rusher"]', '["RUSHER"]')],
    "enemies.json": [('"interruptible": true', '"interruptible": "true"')],
}


def contents():
    return {path.name: path.read_bytes() for path in Path("data").iterdir()}


@pytest.mark.parametrize(
    ("encoding", "mark"), [("utf-8", ""), *((name, "\ufeff") for name in ("utf-8", "utf-16-be", "utf-32-le"))]
)
def test_only_the_mistakes_change(gamedata, data, encoding, mark):
    def saved(text):
        return f"{mark}// it's 'fine' 🔥\n{text}".replace("\n", "\r\n").encode(encoding)

    clean = {name: saved(raw.decode()) for name, raw in contents().items()}
    for name, slips in SLIPS.items():
        for right, wrong in slips:
            replace(data / name, right, wrong)
    write(data, {name: saved(raw.decode()) for name, raw in contents().items()})
    before = contents()
    preview = gamedata("check", data, "--diff")
    assert (preview.code, contents()) == (1, before)
    assert '-  "tickRate": 5e1,\r\n+  "tickRate": 50,\r\n' in preview.out
    assert gamedata("check", data, "--fix").code == 0
    assert contents() == clean


@posix_only
def test_the_preview_is_a_patch_and_the_mode_and_links_stay(gamedata, data):
    (data / "inventory.json").unlink()
    write(".", {"real.json": '{"bagSlots": 10.0,\n\t"storageSlots": 24,\n"transferBatchWindow": "0"}'})
    (data / "inventory.json").symlink_to("../real.json")
    os.chmod("real.json", 0o640)
    write(".", {"copy/data/inventory.json": Path("real.json").read_bytes()})
    subprocess.run(
        ["git", "apply", "-p0"], input=gamedata("check", data, "--diff").out.encode(), cwd="copy", check=True
    )
    assert gamedata("check", data, "--fix").code == 0
    assert Path("real.json").read_bytes() == Path("copy/data/inventory.json").read_bytes()
    assert (data / "inventory.json").is_symlink() and stat.S_IMODE(os.stat("real.json").st_mode) == 0o640


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("movement.json", "6.0", "12"),
        ("movement.json", "moveSpeed", "moveSped"),
        ("movement.json", "6.0", "6,5"),
        ("movement.json", '"moveSpeed": 6.0', '"MoveSpeed": 6.0, "movespeed": 7.0'),
        ("movement.json", '"moveSpeed": 6.0', '"moveSpeed": 6.0, "movespeed": 7.0'),
        ("harvest.json", '"stone"', '"stoen"'),
        ("items.json", '"id": "stone"', '"id": "Stone"'),
        ("items.json", '"Kelp"', "'it's'"),
        ("enemies.json", "450", "0.45"),
        ("items.json", '"Kelp"', "'The Smiths', the band'"),
        ("items.json", '"Kelp"', '“Pipe 12", rusty”'),
        ("enemies.json", "450", '"1.0"'),
        ("enemies.json", "450", "1.0"),
        ("enemies.json", "450", '"1.000"'),
        ("enemies.json", "450", "450.5"),
        ("enemies.json", "450", "450.00000000000000001"),
    ],
)
def test_what_has_no_one_right_answer_is_left(gamedata, data, name, right, wrong):
    replace(data / name, right, wrong)
    before = contents()
    assert gamedata("check", data, "--fix").code == 1
    assert contents() == before


def test_an_id_with_two_spellings_is_left(gamedata, check_one):
    check_one(record(ids={"items": {"x-id": "t"}}, to={"x-ref": "t"}), {"ids": ["Ab", "aB"], "to": "ab"})
    assert "Nothing was fixed" in gamedata("check", "data", "--contract", "contract", "--fix").err


def test_thousands_of_quotes_and_text_that_only_looks_quoted(gamedata):
    rows = ",".join(f'{{\'n\': \'http://{n}\', "t": "a \'b\', c", "u": "v”}}' for n in range(3000))
    write(".", {"s.json": {}, "a.json": f"[{rows}]"})
    assert gamedata("check", "--schema", "s.json", "a.json", "--fix", "--jsonc").code == 0
    assert Path("a.json").read_text().startswith('[{"n": "http://0", "t": "a \'b\', c", "u": "v"},')


def test_an_override_is_fixed_in_its_own_folder(gamedata, data):
    write("over", {"tide.json": (data / "tide.json").read_text().replace(": 1,", ": 1.0,")})
    before = contents()
    assert gamedata("check", data, "--overrides", "over", "--fix").code == 0
    assert Path("over/tide.json").read_bytes() == before["tide.json"] and contents() == before


def test_a_file_that_changed_meanwhile_is_left_alone(gamedata, data, monkeypatch):
    def plan_and_then_save(project, plan=fixing.plan_repairs):
        repairs = plan(project)
        replace(data / "tide.json", "45.0", "46.0")
        return repairs

    replace(data / "tide.json", ": 1,", ": 1.0,")
    replace(data / "items.json", '"maxStack": 50', '"maxStack": "50"')
    monkeypatch.setattr(fixing, "plan_repairs", plan_and_then_save)
    result = gamedata("check", data, "--fix")
    assert result.code == 1 and "left alone" in result.err
    assert b"46.0" in contents()["tide.json"] and b'"50"' in contents()["items.json"] and len(contents()) == 15


@pytest.mark.parametrize("mine", ["mine", "."])
def test_a_modder_fixes_only_the_last_mod(gamedata, mine):
    write_game({"*.json": fields(hp={"type": "integer"})}, "[mods]")
    files = ["data/a.json", "theirs/b.json", f"{mine}/c.json"]
    write(".", dict.fromkeys(files, '{"hp": "5"}'))
    gamedata("check", "--fix", "--mod", "theirs", "--mod", mine, "--mods-only")
    assert [Path(file).read_text() for file in files] == ['{"hp": "5"}', '{"hp": "5"}', '{"hp": 5}']


def test_a_value_is_not_fixed_for_a_branch_that_a_typo_chose(gamedata, check_one):
    branches = {"then": {"properties": {"v": {"type": "string"}}}, "else": {"properties": {"v": {"type": "integer"}}}}
    schema = {"properties": {"kind": {"enum": ["num", "text"]}}, "if": {"properties": {"kind": {"const": "text"}}}}
    check_one(schema | branches, '{"kind": "Text", "v": "50"}')
    assert gamedata("check", "data", "--contract", "contract", "--fix").code == 0
    assert contents() == {"a.json": b'{"kind": "text", "v": "50"}'}


def test_shipped_data_is_not_bent_to_an_override(gamedata):
    write(".", {"contract/ids.json": {"x-id": "t"}, "data/b.json": '"stone"', "over/b.json": '"Stone"'})
    write(
        "contract",
        {"contract.toml": contract_toml({"a.json": "ref.json", "b.json": "ids.json"}), "ref.json": {"x-ref": "t"}},
    )
    write("data", {"a.json": '"stone"'})
    assert (
        "Nothing was fixed" in gamedata("check", "data", "--contract", "contract", "--overrides", "over", "--fix").err
    )


def test_quotes_that_are_valid_in_json5_stay(gamedata):
    write_game({"a.json": fields(count={"type": "integer"}, kind={"enum": ["axe"]})}, "[json]\njson5 = true")
    text = """{a: .5, b: “x: 1”, c: 'say “hi”, ok', 'd': ‘y’, e: 'it\\'s', count: '5', kind: 'Axe', f: “z”}"""
    write("data", {"a.json": text})
    assert gamedata("check", "data", "--fix").code == 0
    fixed = """{a: .5, b: "x: 1", c: 'say “hi”, ok', 'd': "y", e: 'it\\'s', count: 5, kind: 'axe', f: "z"}"""
    assert Path("data/a.json").read_bytes().decode() == fixed
