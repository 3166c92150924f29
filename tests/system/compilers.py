"""Compiles generated C#, with every warning an error and doc comments checked, and runs it under Mono."""

import json
import shutil
import subprocess
from pathlib import Path

from helpers import ROOT, write

GENERATE = ("generate", "csharp", "--output", "code", "--namespace", "Game")
ROSLYN = ROOT / "build/tools/roslyn/lib/mono/4.5/csc.exe"
STRICT = ["-warnaserror", "-warn:4", "-checked", "-doc:doc.xml", "-recurse:code/*.cs"]
PROGRAM = """using System; using System.Collections; using System.Collections.Generic;
using System.IO; using System.Linq; using Game;
static class Program {
  static void Say(params object[] values) => Console.WriteLine(string.Join(" ", values.Select(v => v ?? "null")));
  static void Fails(Func<object> action) {
    try { action(); Say("no error"); }
    catch (Exception error) { Say(error.GetType().Name, error.Message.Split('\\n')[0]); }
  }
  static void Main() {
    IReadOnlyDictionary<string, string> texts = Directory.GetFiles("data", "*", SearchOption.AllDirectories)
      .ToDictionary(path => path.Substring("data/".Length), path => File.ReadAllText(path));
    var data = Data.Load(texts);
    STATEMENTS
  }
}"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
    return done.stdout


def debians_newtonsoft():
    [library] = Path("/usr/lib/cli").glob("Newtonsoft.Json-*/Newtonsoft.Json.dll")
    return library


def build_with_mcs(newtonsoft, main):
    """As C# 7.2: everything under `code`, into game.exe."""
    shutil.copy(newtonsoft, ".")
    run("mcs", "-langversion:7.2", "-r:Newtonsoft.Json.dll", "-out:game.exe", *STRICT, main)


def build_with_roslyn(newtonsoft, dotnet):
    """As C# 9 for .NET Standard 2.1, which is what Unity does."""
    standard = dotnet.glob("packs/NETStandard.Library.Ref/2.1.0/ref/netstandard2.1/*.dll")
    references = [f"-r:{library}" for library in (newtonsoft, *standard)]
    options = ["-nologo", "-noconfig", "-nostdlib", "-langversion:9", "-target:library", "-out:standard.dll"]
    run("mono", ROSLYN, *options, *references, *STRICT)


def round_trips(newtonsoft, requests):
    """For each namespace and its texts: the values and the hash after loading and writing, or the error."""
    build_with_mcs(newtonsoft, Path(__file__).with_name("RoundTrip.cs"))
    question = json.dumps([{"namespace": namespace, "files": files} for namespace, files in requests])
    answers = json.loads(run("mono", "game.exe", input=question))
    for answer in answers:
        answer["files"] = values_of(answer.get("files", {}))
    return answers


def printed_by(statements, newtonsoft):
    """The lines that these statements print. They have `data`, loaded by the namespace Game."""
    write(".", {"Program.cs": PROGRAM.replace("STATEMENTS", statements)})
    build_with_mcs(newtonsoft, "Program.cs")
    return run("mono", "game.exe").splitlines()


def texts_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8-sig") for path in Path(folder).rglob("*.json")}


def values_of(texts):
    return {name: Exact(json.loads(text)) for name, text in texts.items()}


class Exact:
    """A JSON value that compares as one: 6 equals 6.0, but 1 is not true."""

    def __init__(self, value):
        self.value = value

    def __eq__(self, other):
        return _same(self.value, other.value)

    def __repr__(self):
        return json.dumps(self.value)[:500]


def _same(one, other):
    types = {type(one), type(other)}
    if types == {int, float}:  # in a `number`, an integer becomes the nearest double
        return float(one) == float(other)
    if types == {dict}:
        return one.keys() == other.keys() and all(_same(one[key], other[key]) for key in one)
    if types == {list}:
        return len(one) == len(other) and all(map(_same, one, other))
    return len(types) == 1 and one == other
