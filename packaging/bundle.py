"""Builds dist/gamedata-boot/: the command, Python and a contract, to ship beside a game.

Usage: bundle.py CONTRACT_FOLDER
"""

import ast
import compileall
import os
import shutil
import sys
from pathlib import Path
from py_compile import PycInvalidationMode

import PyInstaller.__main__

from validator.contract.load import load_contract

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build/bundle"
# The native libraries import these from C, where PyInstaller cannot see it.
NATIVE_IMPORTS = ["dataclasses", "datetime", "decimal", "email.utils", "enum", "json", "uuid", "zoneinfo"]


def imports_of(contract: Path) -> set[str]:
    names = set()
    for node in (node for file in contract.rglob("*.py") for node in ast.walk(ast.parse(file.read_bytes()))):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.add(node.module)
    return names


def main(source: str) -> None:
    shutil.rmtree(BUILD, ignore_errors=True)
    contract = shutil.copytree(source, BUILD / "contract", ignore=shutil.ignore_patterns("cases", "__pycache__", ".*"))
    load_contract(str(contract))  # a broken contract should fail here, and not on a player's machine
    # Checked by hash, because copying a game changes its files' times, and boot may not write new bytecode.
    compileall.compile_dir(contract, quiet=1, ddir="contract", invalidation_mode=PycInvalidationMode.CHECKED_HASH)
    PyInstaller.__main__.run(
        [
            str(ROOT / "validator/boot.py"),
            *("--name=gamedata-boot", "--onedir", "--noconfirm", "--log-level=WARN", f"--paths={ROOT}"),
            *(f"--distpath={ROOT / 'dist'}", f"--workpath={BUILD}", f"--specpath={BUILD}"),
            f"--add-data={contract}{os.pathsep}validator/bundled",
            *(f"--hidden-import={name}" for name in sorted({*NATIVE_IMPORTS, *imports_of(contract)})),
        ]
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
