"""The PyInstaller bundle, on a machine with no Python."""

import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import BIN, ROOT, id_of, replace, rows, write, write_game

import validator

BUNDLE = ROOT / "dist/gamedata-boot/gamedata-boot"


def boot(executable, *arguments):
    done = subprocess.run([executable, "data", *arguments], capture_output=True, env={"PATH": "/nonexistent"})
    return done.returncode, done.stdout.decode()


def test_another_contract_can_use_every_module_of_the_engine():
    """Its rule imports them by name, as the engine does with keywords, so a module that is added later is tried too."""
    modules = [found.name for found in pkgutil.walk_packages(validator.__path__, "validator.")]
    others = ("api", "cli", "lsp", "features", "changes", "__main__", "project.watching", "project.second_opinion")
    modules = [name for name in modules if not name.removeprefix("validator.").startswith(others)]
    assert "validator.engine.keywords.sum" in modules
    rules = f"""
from importlib import import_module
from xml.dom import minidom

@rule(stage="main")
def imported(game):
    for name in {modules}:
        import_module(name)
    import_module("validator.report.manual.pages").engine_rules()  # which reads a file that is not Python
    yield Problem(game["loot.json"], minidom.parseString("<all/>").firstChild.tagName + " imported")
"""
    loot = rows(id=id_of("loot"), chance={"type": "number"}) | {"x-sum": {"key": "chance", "equals": 100}}
    write_game({"loot.json": loot}, rules=rules)
    subprocess.run([sys.executable, ROOT / "packaging/bundle.py", "schemas", "out"], check=True)
    bundle = Path("out/dist/gamedata-boot/gamedata-boot")

    for chance, words in ((100, "all imported"), (90, "wrong-sum")):
        write("data", {"loot.json": [{"id": "gem", "chance": chance}]})
        code, report = boot(bundle)
        assert code == 1 and words in report, report


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [("450", "450", 0), ("450", "350", 1), ("450", "450 450", 1), ("telegraphMs", "telegraph", 1), ("450", '"4"', 1)],
)
def test_it_says_what_the_installed_command_says(data, old, new, code):
    replace(data / "enemies.json", old, new)
    arguments = ["--contract", ROOT / "schemas"]
    assert boot(BUNDLE, *arguments) == (code, boot(BIN / "gamedata-boot", *arguments)[1])


def test_it_has_nothing_that_boot_does_not_use():
    """The executable holds the names of its modules as plain text."""
    packed = BUNDLE.read_bytes() + " ".join(map(str, BUNDLE.parent.rglob("*.*"))).encode()
    assert b"validator.engine.loading.inheritance" in packed
    needless = (b"validator.features", b"xlsxwriter", b"calamine", b"openpyxl", b"watchfiles", b"pyi_rth_inspect")
    assert [name for name in needless if name in packed] == []


def test_a_broken_contract_is_not_bundled():
    write_game({"loot.json": {"type": "lsit"}})
    done = subprocess.run([sys.executable, ROOT / "packaging/bundle.py", "schemas", "out"], capture_output=True)
    assert done.returncode == 1 and done.stderr.startswith(b"bundle.py: error: broken contract")
    assert not Path("out/dist").exists()
