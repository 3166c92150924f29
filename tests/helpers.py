import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from validator.engine.check.run import validate
from validator.engine.formats.json.parser import JsonFormat
from validator.engine.formats.source import SourceFile
from validator.engine.loading.compose import compose
from validator.engine.loading.reader import Folders, read
from validator.engine.model.values import descend, from_pointer
from validator.features.cases.runner import label

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = ROOT / "schemas/cases/data"
BIN = Path(sys.executable).parent
# The references of Minecraft's data that really name nothing.
GRASS = [f"unknown-id blockLoot.json#/{at}" for at in ("346/block", "346/drops/0/item", "832/drops/0/item")]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files, links or terminals")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices, limits or file names")


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def rules(self):
        return sorted(finding["rule"] for finding in self.json["findings"] if not finding["accepted"])

    @property
    def places(self):
        """Each finding that is not accepted, by the path of its file."""
        standing = [found for found in self.json["findings"] if not found["accepted"]]
        return sorted(f"{f['rule']} {f['path']}#{f['pointer']}" for f in standing)

    @property
    def labels(self):
        return [f"{f['rule']} {f['file']}#{f['pointer']}" for f in self.json["findings"]]


def shared(path):
    """Other people's data, which is not part of the project."""
    found = ROOT.parent / "shared" / path
    if not found.exists():
        pytest.skip(f"{path} is other people's data, and is not beside this checkout")
    return found


def written_contract(game):
    shutil.copytree(ROOT / "tests/contracts" / game, game)
    if game == "minecraft":
        shutil.copytree(shared("real/minecraft/schemas"), "minecraft/upstream", copy_function=shutil.copyfile)
    return game


def write(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=2)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())


def load(path):
    return json.loads(Path(path).read_bytes())


def set_value(path, pointer, value):
    document = load(path)
    *steps, last = from_pointer(pointer)
    parent = descend(document, steps)
    parent[int(last) if isinstance(parent, list) else last] = value
    Path(path).write_text(json.dumps(document, indent=2), newline="")


def replace(path, old, new):
    raw = Path(path).read_bytes()
    assert old.encode() in raw
    Path(path).write_bytes(raw.replace(old.encode(), new.encode(), 1))


def parse(content, dialect):
    return SourceFile(
        "a.json", "a.json", JsonFormat(dialect), content if isinstance(content, bytes) else content.encode()
    )


def validated(contract, folder):
    return validate(contract, compose(contract, read(contract, Folders(folder))), {})


def labels(report):
    return [label(finding) for finding in report.findings]


def contract_toml(files, extra=""):
    entries = "".join(f'files."{name}" = "{schema}"\n' for name, schema in files.items())
    return f'name = "Test"\n{extra}\n[[stages]]\nname = "main"\n{entries}'


def record(**properties):
    return {"type": "object", "additionalProperties": False, "required": list(properties), "properties": properties}


def fields(**properties):
    return {"type": "object", "properties": properties}


def rows(*required, **properties):
    return {"type": "array", "items": fields(**properties) | {"required": list(required)}}


def id_of(table):
    return {"type": "string", "x-id": table}


def ref(table, **more):
    return {"type": "string", "x-ref": table} | {f"x-{key.replace('_', '-')}": value for key, value in more.items()}


def write_game(files, settings="", rules=""):
    """A project with one stage, named main. `files` gives each pattern's schema."""
    names = {pattern: f"{number}.json" for number, pattern in enumerate(files)}
    write("schemas", {names[pattern]: schema for pattern, schema in files.items()})
    if rules:
        write("schemas", {"rules.py": f"from validator.rules import *\n{rules}"})
        settings = f'rules = "rules"\n{settings}'
    write("schemas", {"contract.toml": contract_toml(names, settings)})
    write(".", {"gamedata.toml": 'data = "data"\ncontract = "schemas"\n'})


def spawn(program, *arguments, env=None, **options):
    """The installed command, in a process of its own."""
    command = [str(BIN / program), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, env=os.environ | (env or {}), timeout=120, **options)
    return Result(done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace"))


def git(*arguments, cwd="."):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    command = ["git", *identity, *arguments]
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, encoding="utf-8").stdout


def clone(folder, *options):
    """Of the repository in the current folder, by way of git's own transport, which runs a shell."""
    if os.name == "nt" and "WINEPREFIX" in os.environ:
        pytest.skip("the git that is built for Wine has no shell")
    git("clone", "--quiet", *options, Path.cwd().as_uri(), folder)


def commit(message="change", cwd="."):
    git("add", "--all", cwd=cwd)
    git("commit", "--quiet", "--allow-empty", "-m", message, cwd=cwd)


def in_terminal(arguments, typed=b"", **env):
    import pty

    main, side = pty.openpty()
    environment = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | {"TERM": "xterm"} | env
    process = subprocess.Popen([BIN / "gamedata", *arguments], stdin=side, stdout=side, stderr=side, env=environment)
    os.write(main, typed)
    os.close(side)
    chunks = []
    try:
        while chunk := os.read(main, 65536):
            chunks.append(chunk)
    except OSError:
        pass
    process.wait()
    os.close(main)
    return b"".join(chunks).decode()


def link_folder(link, to):
    """On Windows a junction, which needs no privilege."""
    if os.name != "nt":
        os.symlink(os.path.abspath(to), link)
        return
    import _winapi

    try:
        _winapi.CreateJunction(os.path.abspath(to), os.path.abspath(link))
    except OSError:
        pytest.skip("this Windows cannot make a junction, as Wine cannot")
