"""Compiles C# with Debian's Mono, and runs it as a player's machine would."""

import json
import shutil
import subprocess
from pathlib import Path

from helpers import ROOT

CORE = sorted((ROOT / "unity/Runtime/Core").glob("*.cs"))


def compile_csharp(target, newtonsoft, *arguments):
    library = shutil.copy(newtonsoft, Path(target).parent)
    command = ["mcs", "-warnaserror", f"-r:{library}", f"-out:{target}", *arguments]
    subprocess.run(command, check=True)


def ask(program, request):
    """The program reads JSON on standard input, and answers in JSON."""
    environment = {"PATH": "/nonexistent", "LANG": "C.UTF-8"}  # a player has no Python
    command, question = [shutil.which("mono"), program], json.dumps(request, default=str).encode()
    done = subprocess.run(command, input=question, stdout=subprocess.PIPE, env=environment, timeout=60, check=True)
    return json.loads(done.stdout)


def assert_fatal_screen(screen, words):
    assert screen.startswith("The game cannot start") and words in " ".join(screen.split())
    assert len(screen.splitlines()) <= 40 and max(map(len, screen.splitlines())) <= 80
    assert "<" not in screen and screen.replace("\n", "").isprintable()
