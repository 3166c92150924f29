"""A revision's Python is never run. Today's stands in for each rule, gate and `@combine` whose code is the same.

That code is the function, all that it uses from its package, and all that runs on import and could alter those.
Comments, docstrings, layout and the other rules are no part of it. If it opens files, those that it names are.
"""

import ast
import fnmatch
import os
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

from validator.engine.contract.contract import Contract
from validator.engine.contract.rule import Combiner
from validator.engine.files.disk import DISK, FileTree, with_slashes
from validator.engine.formats.format import Fault
from validator.project.git.revision import Revision

_DECLARERS = ("rule", "gate", "combine")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DEFINITIONS = (*_FUNCTIONS, ast.ClassDef)
_OPENS_FILES = re.compile(r"\b(?:__file__|(?:open|Path|connect|glob|listdir|loadtxt|(?:read|load)(?:_\w+)?)\()")

PythonFiles = dict[str, bytes | Fault]  # by each file's name within the package
Code = tuple[str, ...]  # statements, as `ast.dump` gives them


def python_files(path: str, tree: FileTree) -> PythonFiles:
    """Of the package or module that a contract's `rules` names."""
    files = {with_slashes(os.path.relpath(file, path)): file for file in tree.files_under(path) if file.endswith(".py")}
    if not files and tree.is_file(path + ".py"):
        files = {"__init__.py": path + ".py"}
    return {name: tree.read(file) for name, file in files.items()}


class StandIn(NamedTuple):
    contract: Contract  # a `@combine` that has changed is there, with no function
    changed_rules: list[str]


def with_todays_python(
    own: Contract, then: PythonFiles, today: Contract, now: PythonFiles, revision: Revision | None = None
) -> StandIn:
    sources = (source.decode(errors="replace") for source in now.values() if isinstance(source, bytes))
    if today.withheld is not None or (then == now and not any(map(_OPENS_FILES.search, sources))):
        return StandIn(own._replace(rules=today.rules, combiners=today.combiners, withheld=today.withheld), [])
    has_changed = None
    if revision:
        own_files = [*DISK.files_under(today.folder), *revision.files_under(today.folder)]
        has_changed = cache(partial(_names_a_changed_file, revision, today.folder, own_files))
    old, new = _Package(then), _Package(now, has_changed)
    kept = [rule for rule in today.rules if new.code_of(rule.check) in old.codes]
    combiners = {table: one for table, one in today.combiners.items() if new.code_of(one.function) in old.codes}
    changed = [one for one in old.declarations if one.code not in new.codes]
    names = [one.name.replace("_", "-") for one in changed if one.declarer != "combine"]
    tables = [one.table for one in changed if one.declarer == "combine"]
    if None in tables:  # only running it would tell which
        tables = [table for table in own.tables if table not in combiners]
    combiners |= {table: Combiner(table, function=None) for table in own.tables if table in tables}
    return StandIn(own._replace(rules=tuple(kept), combiners=combiners), list(dict.fromkeys(names)))


def _names_a_changed_file(revision: Revision, contract_folder: str, own: list[str], text: str) -> bool:
    """A text may be the end of a file's path, a glob, a suffix, or a folder within the contract's, which has `own`."""
    name = re.sub(r"^(?:\.{0,2}/)+", "", text.replace("\\", "/")).rstrip("/")
    if not re.search(r"\w", name):
        return False
    paths = [path for path in own if f"/{name}/" in "/" + with_slashes(os.path.relpath(path, contract_folder))]
    paths += fnmatch.filter([*own, *revision.touched_paths], f"*{name}" if name.startswith(".") else f"*/{name}")
    others = (path for path in paths if not path.endswith((".py", ".pyc")))
    return any(_content(revision, path) != _content(DISK, path) for path in others)


def _content(tree: FileTree, path: str) -> bytes | None:
    raw = tree.read(path)
    return None if isinstance(raw, Fault) else raw.replace(b"\r\n", b"\n")


class _Declaration(NamedTuple):
    declarer: str
    module: str
    name: str
    table: str | None  # of a `@combine` that spells it out
    code: Code


class _Statement(NamedTuple):
    module: str
    node: ast.stmt


class _Package:
    def __init__(self, sources: PythonFiles, names_a_changed_file: Callable[[str], bool] | None = None) -> None:
        self._names_a_changed_file = names_a_changed_file
        self.declarations: list[_Declaration] = []
        self._statements: list[_Statement] = []
        for name, source in sorted(sources.items()):
            self._parse(name.removesuffix(".py"), source)
        self._declarers = {name: name for name in _DECLARERS} | dict(self._other_names_of_declarers())
        self._binding: dict[tuple[str, str], list[_Statement]] = {}  # by module and name
        for statement in self._statements:
            for name in _names_bound_by(statement.node):
                self._binding.setdefault((statement.module, name), []).append(statement)
        self._helpers = [one for one in self._statements if not self._declaring_decorators(one.node)]
        self._effects = list(filter(self._has_effects, self._helpers))
        # What is declared by a loop or by another function may depend on any of the helpers.
        self._code_of_the_rest = self._code_from(self._helpers)
        for statement in self._statements:
            self.declarations += self._declarations_in(statement)
        self.codes = {declaration.code for declaration in self.declarations}

    def code_of(self, function: object) -> Code:
        """Of one that was imported from these files."""
        name, module = getattr(function, "__name__", None), getattr(function, "__module__", "").partition(".")[2]
        alike = [one for one in self.declarations if one.name == name]
        in_its_module = [one for one in alike if one.module.replace("/", ".") == module]
        return (in_its_module or alike)[-1].code if alike else self._code_of_the_rest

    def _parse(self, module: str, source: bytes | Fault) -> None:
        try:
            if isinstance(source, Fault):
                raise ValueError(source.message)
            tree = ast.parse(source)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            # It may have declared anything.
            unknown = (f"{module} cannot be parsed",)
            for declarer in ("rule", "combine"):
                self.declarations.append(_Declaration(declarer, module, f"{module}.py", table=None, code=unknown))
            return
        for node in ast.walk(tree):
            if isinstance(node, (ast.Module, *_DEFINITIONS)):
                node.body = [one for one in node.body if not _is_docstring(one)]
        self._statements += [_Statement(module, one) for node in tree.body for one in _one_name_each(node)]

    def _other_names_of_declarers(self) -> Iterator[tuple[str, str]]:
        for _, node in self._statements:
            if isinstance(node, ast.ImportFrom) and node.names[0].name in _DECLARERS and node.names[0].asname:
                yield node.names[0].asname, node.names[0].name

    def _declarer_of(self, node: ast.AST) -> str | None:
        if not isinstance(node, ast.Call):
            return None
        return self._declarers.get(ast.unparse(node.func).rpartition(".")[2])

    def _declaring_decorators(self, node: ast.stmt) -> list[ast.expr]:
        return list(filter(self._declarer_of, node.decorator_list)) if isinstance(node, _FUNCTIONS) else []

    def _declarations_in(self, statement: _Statement) -> Iterator[_Declaration]:
        module, node = statement
        calls: list[ast.AST] = [*self._declaring_decorators(node)]
        if calls and isinstance(node, _FUNCTIONS):
            name = node.name
            if all(self._declarer_of(call) == "combine" for call in calls):
                node.name = ""  # only a rule is known by its name
            code = self._code_from([statement])
        else:
            name, code, calls = f"{module}.py", self._code_of_the_rest, list(ast.walk(node))
        for call in calls:
            if isinstance(call, ast.Call) and (declarer := self._declarer_of(call)):
                given = next((keyword.value for keyword in call.keywords if keyword.arg == "table"), None)
                table = str(given.value) if isinstance(given, ast.Constant) else None
                yield _Declaration(declarer, module, name, table, code)

    def _has_effects(self, statement: _Statement) -> bool:
        """Whether importing it may do more than give a name its value, as filling a shared table does."""
        node = statement.node
        if isinstance(node, _DEFINITIONS):
            names = (name for decorator in node.decorator_list for name in _names_in(decorator))
            return any(_is_own_code(one.node) for name in names for one in self._lookup(statement.module, name))
        return not _names_bound_by(node)

    def _code_from(self, starts: list[_Statement]) -> Code:
        reached = list(dict.fromkeys([*starts, *self._effects]))
        seen = set(reached)
        for statement in reached:  # which grows meanwhile
            for used in self._used_by(statement):
                if used not in seen:
                    seen.add(used)
                    reached.append(used)
        nodes = [node for _, node in reached if not _is_import_of_all(node)]
        code = tuple(map(ast.dump, nodes))
        if self._names_a_changed_file and any(_OPENS_FILES.search(ast.unparse(node)) for node in nodes):
            code += tuple(filter(self._names_a_changed_file, (text for node in nodes for text in _texts_in(node))))
        return code

    def _used_by(self, statement: _Statement) -> Iterator[_Statement]:
        module, node = statement
        for name in _names_in(node):
            yield from self._lookup(module, name)
        for inner in ast.walk(node):
            if isinstance(inner, ast.ImportFrom) and inner.level:
                for alias in inner.names:
                    for source in _modules_named(inner, module):
                        yield from self._lookup(source, alias.name)
                    whole = tuple(f"{source}/{alias.name}/".lstrip("/") for source in _modules_named(inner, module))
                    yield from (one for one in self._helpers if f"{one.module}/".startswith(whole))

    def _lookup(self, module: str, name: str, visited: tuple[str, ...] = ()) -> Iterator[_Statement]:
        yield from self._binding.get((module, name), ())
        for _, star in self._binding.get((module, "*"), ()):
            if isinstance(star, ast.ImportFrom) and star.level and module not in visited:
                for source in _modules_named(star, module):
                    yield from self._lookup(source, name, (*visited, module))


def _modules_named(node: ast.ImportFrom, importer: str) -> tuple[str, str]:
    """A relative import names either a file, or a folder's `__init__`."""
    parts = importer.split("/")[: -node.level] + (node.module.split(".") if node.module else [])
    return "/".join(parts), "/".join([*parts, "__init__"])


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_import_of_all(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.names[0].name == "*"


def _is_own_code(node: ast.stmt) -> bool:
    return bool(node.level) if isinstance(node, ast.ImportFrom) else not isinstance(node, ast.Import)


def _one_name_each(node: ast.stmt) -> list[ast.stmt]:
    """So that a name which another rule adds to an import is no change to this one."""
    if isinstance(node, ast.ImportFrom):
        return [ast.ImportFrom(node.module, [alias], node.level) for alias in node.names]
    if isinstance(node, ast.Import):
        return [ast.Import([alias]) for alias in node.names]
    return [node]


def _names_in(node: ast.AST) -> list[str]:
    return [inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)]


def _texts_in(node: ast.AST) -> Iterator[str]:
    """But for those that name the data, as in `game["mobs.json"]` and `game.files("*.json")`."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.Subscript):
        yield from _texts_in(node.value)
    elif not (isinstance(node, ast.Call) and ast.unparse(node.func) == "game.files"):
        for inner in ast.iter_child_nodes(node):
            yield from _texts_in(inner)


def _names_bound_by(node: ast.stmt) -> list[str]:
    """None for a statement that is more than a definition, an import or a plain assignment."""
    if isinstance(node, _DEFINITIONS):
        return [node.name]
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        parts = [part for target in targets for part in ast.walk(target)]
        if not any(isinstance(part, ast.Subscript | ast.Attribute) for part in parts):
            return [part.id for part in parts if isinstance(part, ast.Name)]
    return []
