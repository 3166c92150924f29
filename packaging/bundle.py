"""Builds dist/gamedata-boot/: the command, Python and a contract, to ship beside a game.

Usage: bundle.py CONTRACT_FOLDER [FOLDER_FOR_BUILD_AND_DIST]
"""

import ast
import compileall
import os
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from py_compile import PycInvalidationMode

import PyInstaller.__main__

from validator.engine.contract.load import load_contract
from validator.engine.model.errors import ToolError, describe_failure

ROOT = Path(__file__).resolve().parent.parent
# The native libraries import these from C, where PyInstaller cannot see it.
NATIVE_IMPORTS = ["dataclasses", "datetime", "decimal", "email.utils", "enum", "json", "uuid", "zoneinfo"]
# The other ways in and what only they use, which would bring their large libraries with them.
NOT_FOR_BOOT = ("__main__.py", "api.py", "cli", "lsp", "features", "changes")


def engine_files() -> list[Path]:
    """From the project's root. The engine imports some modules by name, which PyInstaller cannot follow, so every
    file is taken unless it is known to be of no use."""
    files = [file.relative_to(ROOT) for file in sorted((ROOT / "validator").rglob("[!.]*")) if file.is_file()]
    return [file for file in files if file.parts[1] not in NOT_FOR_BOOT and "__pycache__" not in file.parts]


def module_name(file: Path) -> str:
    return ".".join(file.with_suffix("").parts).removesuffix(".__init__")


def imports_of(contract: Path) -> set[str]:
    names = set()
    for node in (node for file in contract.rglob("*.py") for node in ast.walk(ast.parse(file.read_bytes()))):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.add(node.module)
            names.update(filter(is_module, (f"{node.module}.{alias.name}" for alias in node.names)))
    return names


def is_module(name: str) -> bool:
    """`from xml.dom import minidom` names a module, and `from math import ceil` does not."""
    try:
        return find_spec(name) is not None
    except ImportError:
        return False


def main(source: str, output: str | Path = ROOT) -> None:
    build, dist = Path(output, "build/bundle").resolve(), Path(output, "dist").resolve()
    shutil.rmtree(build, ignore_errors=True)
    contract = shutil.copytree(source, build / "contract", ignore=shutil.ignore_patterns("cases", "__pycache__", ".*"))
    load_contract(str(contract))  # a broken contract should fail here, and not on a player's machine
    # Checked by hash, because copying a game changes its files' times, and boot may not write new bytecode.
    compileall.compile_dir(contract, quiet=1, ddir="contract", invalidation_mode=PycInvalidationMode.CHECKED_HASH)
    engine = engine_files()
    modules = {*NATIVE_IMPORTS, *imports_of(contract), *(module_name(file) for file in engine if file.suffix == ".py")}
    PyInstaller.__main__.run(
        [
            str(ROOT / "validator/boot.py"),
            *("--name=gamedata-boot", "--onedir", "--noconfirm", "--log-level=WARN", f"--paths={ROOT}"),
            *(f"--distpath={dist}", f"--workpath={build}", f"--specpath={build}"),
            f"--add-data={contract}{os.pathsep}validator/bundled",
            *(f"--add-data={ROOT / file}{os.pathsep}{file.parent}" for file in engine if file.suffix != ".py"),
            *(f"--hidden-import={name}" for name in sorted(modules)),
        ]
    )


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except (ToolError, OSError) as error:
        sys.exit(f"bundle.py: error: {describe_failure(error)}")
