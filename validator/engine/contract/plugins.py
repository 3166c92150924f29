"""Imports a contract's rules."""

import hashlib
import importlib
import importlib.util
import os
import re
import sys
from collections.abc import Iterator

from validator.engine.contract.rule import Combiner, Rule, declarations
from validator.engine.files.disk import DISK
from validator.engine.model.errors import broken_contract

_DECLARATION = r"^@(?:\w+\.)*(?:rule|gate)\((.{0,500}?)^def (\w+)"
_STAGE = r"""\bstage\s*=\s*["']([^"']+)"""
_COMBINER = r"""\bcombine\(\s*table\s*=\s*["']([^"']+)"""


def load_rules(path: str) -> list[Rule | Combiner]:
    """Every module of the package is imported, so that a rule cannot be left out by a forgotten import."""
    is_package = os.path.isdir(path)
    if not is_package and not os.path.isfile(path + ".py"):
        raise broken_contract(path, "`rules` names no Python package or module")
    package = _package_name(path)
    _forget_package(package)
    declarations.clear()
    wrote_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        _import_root(path, package, is_package)
        if is_package:
            for name in _submodules(path, package):
                importlib.import_module(name)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # even `sys.exit(0)` must not look like a pass
        raise broken_contract(path, f"the rules cannot be imported: {describe_crash(error, path)}") from None
    finally:
        sys.dont_write_bytecode = wrote_bytecode
    modules = [module for name, module in sorted(sys.modules.items()) if name.partition(".")[0] == package]
    found: list[Rule | Combiner] = [
        member for module in modules for member in vars(module).values() if isinstance(member, Rule)
    ]
    found += declarations
    if not found:
        raise broken_contract(path, "there is no function with `@rule(...)`, `@gate(...)` or `@combine(...)` in it")
    return list(dict.fromkeys(found))


def rules_in_source(path: str) -> dict[str, str | None]:
    """The rules that the Python seems to declare, found without running it. Each has its stage, if that is plain."""
    rules = {}
    for declaration in _find_in_source(_DECLARATION, path):
        stage = re.search(_STAGE, declaration[1])
        rules[declaration[2].replace("_", "-")] = stage[1] if stage else None
    return rules


def combiners_in_source(path: str) -> list[Combiner]:
    return [Combiner(found[1], function=None) for found in _find_in_source(_COMBINER, path)]


def _find_in_source(pattern: str, path: str) -> Iterator[re.Match[str]]:
    files = DISK.files_under(path) if os.path.isdir(path) else [path + ".py"]
    for file in files:
        if file.endswith(".py") and isinstance(source := DISK.read(file), bytes):
            yield from re.finditer(pattern, source.decode(errors="replace"), re.M | re.S)


def describe_crash(error: BaseException, inside: str) -> str:
    """The exception, and the last line of the contract's own code that it came through."""
    import traceback  # noqa: PLC0415  2 ms, which a sound contract never pays

    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if os.path.abspath(frame.filename).startswith(os.path.abspath(inside))]
    place = f" ({os.path.basename(own[-1].filename)}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {error}{place}"


def _package_name(path: str) -> str:
    """Each contract has its own, so that the rules of two open projects each find their own modules."""
    return f"_gamedata_rules_{hashlib.sha256(os.fsencode(os.path.abspath(path))).hexdigest()[:12]}"


def _forget_package(package: str) -> None:
    loaded = [name for name in sys.modules if name.partition(".")[0] == package]
    for name in loaded:
        del sys.modules[name]
    if loaded:  # in later Pythons this imports `importlib.metadata`, and with it dozens of modules that boot never uses
        importlib.invalidate_caches()


def _import_root(path: str, package: str, is_package: bool) -> None:
    file = os.path.abspath(os.path.join(path, "__init__.py") if is_package else path + ".py")
    folders = [os.path.abspath(path)] if is_package else None
    spec = importlib.util.spec_from_file_location(package, file, submodule_search_locations=folders)
    assert spec and spec.loader
    module = sys.modules[package] = importlib.util.module_from_spec(spec)
    if os.path.isfile(file):
        spec.loader.exec_module(module)


def _submodules(folder: str, package: str) -> Iterator[str]:
    for entry in sorted(os.listdir(folder)):
        if entry.startswith((".", "__")):
            continue
        if entry.endswith(".py"):
            yield f"{package}.{entry.removesuffix('.py')}"
        elif os.path.isdir(os.path.join(folder, entry)):
            yield from _submodules(os.path.join(folder, entry), f"{package}.{entry}")
