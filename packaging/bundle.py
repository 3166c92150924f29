"""Builds dist/gamedata-boot/: the command, Python and a contract, to ship beside a game.

Usage: bundle.py CONTRACT_FOLDER [FOLDER_FOR_BUILD_AND_DIST]
"""

import ast
import compileall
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
NOT_FOR_BOOT = ("__main__", "api", "cli", "lsp", "features", "changes", "project/watching", "project/second_opinion")
# PyInstaller patches these at every start, which takes a fifth of a boot. The engine needs none of the patches.
PATCHED = {"inspect", "multiprocessing", "pkgutil"}
SPEC = """
analysis = Analysis([{script!r}], pathex=[{root!r}], datas={files!r}, hiddenimports={modules!r})
scripts = [script for script in analysis.scripts if script[0] not in {left_out!r}]
program = EXE(PYZ(analysis.pure), scripts, exclude_binaries=True, name="gamedata-boot")
COLLECT(program, analysis.binaries, analysis.datas, name="gamedata-boot")
"""


def engine_files() -> list[Path]:
    """From the project's root. The engine imports some modules by name, which PyInstaller cannot follow, so every
    file is taken unless it is known to be of no use."""
    files = [file.relative_to(ROOT) for file in sorted((ROOT / "validator").rglob("[!.]*")) if file.is_file()]
    return [file for file in files if is_for_boot(file) and "__pycache__" not in file.parts]


def is_for_boot(file: Path) -> bool:
    return not any(file.with_suffix("").is_relative_to(f"validator/{name}") for name in NOT_FOR_BOOT)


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


def needless_patches(imports: set[str]) -> list[str]:
    """There are none for a contract that uses one of those modules, or another's library, which may."""
    packages = {name.partition(".")[0] for name in imports}
    if packages <= (sys.stdlib_module_names - PATCHED - {"concurrent"}) | {"validator"}:
        return [f"pyi_rth_{name}" for name in PATCHED]
    return []


def main(source: str, output: str | Path = ROOT) -> None:
    build, dist = Path(output, "build/bundle").resolve(), Path(output, "dist").resolve()
    shutil.rmtree(build, ignore_errors=True)
    contract = shutil.copytree(source, build / "contract", ignore=shutil.ignore_patterns("cases", "__pycache__", ".*"))
    load_contract(str(contract))  # a broken contract should fail here, and not on a player's machine
    # Checked by hash, because copying a game changes its files' times, and boot may not write new bytecode.
    compileall.compile_dir(contract, quiet=1, ddir="contract", invalidation_mode=PycInvalidationMode.CHECKED_HASH)
    engine, imports = engine_files(), imports_of(contract)
    modules = {*NATIVE_IMPORTS, *imports, *(module_name(file) for file in engine if file.suffix == ".py")}
    other_files = [(str(ROOT / file), str(file.parent)) for file in engine if file.suffix != ".py"]
    spec = SPEC.format(
        script=str(ROOT / "validator/boot.py"),
        root=str(ROOT),
        files=[(str(contract), "validator/bundled"), *other_files],
        modules=sorted(modules),
        left_out=needless_patches(imports),
    )
    spec_file = build / "gamedata-boot.spec"
    spec_file.write_text(spec, encoding="utf-8")
    options = ["--noconfirm", "--log-level=WARN", f"--distpath={dist}", f"--workpath={build}"]
    PyInstaller.__main__.run([str(spec_file), *options])


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except (ToolError, OSError) as error:
        sys.exit(f"bundle.py: error: {describe_failure(error)}")
