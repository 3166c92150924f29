"""Measures gamedata beside its peers. `make bench` sets them up; name sections to run only those."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import games
import real_games
from timing import Prepared, Targets, measure
from typist import Typist

HERE = Path(__file__).resolve().parent
WORK = HERE.parent / "build/bench"
DATA = WORK / "data"
BIN = Path(sys.executable).parent
SHIPPED = HERE.parent / "streamingassets/data"
CHECK = [BIN / "gamedata", "check", "--format", "json"]
BOOT = [BIN / "gamedata-boot", SHIPPED, "--fact", "fixedDeltaTime=0.02"]
RELEASED = WORK / "venv-0.2/bin/gamedata"
RELEASED_CHECK = [RELEASED, *CHECK[1:]]
BUNDLE = HERE.parent / "dist/gamedata-boot/gamedata-boot"
NOISE = 1.05  # two runs of one command differ by this much
targets = Targets()


def sourcemeta():
    """The native binary itself, without the Python wrapper that starts it."""
    machine = {"aarch64": "arm64"}.get(os.uname().machine, os.uname().machine)
    return next(BIN.parent.glob(f"lib/*/site-packages/sourcemeta_jsonschema/jsonschema-{sys.platform}-{machine}"))


def no_worse(what, ours, released):
    targets.at_most(f"{what}, times release 0.2", ours.ms / released.ms, NOISE)


def boot():
    peer = [BIN / "check-jsonschema", "--schemafile", DATA / "any-driftlands.json", *sorted(SHIPPED.iterdir())]
    commands = {"gamedata-boot": BOOT, "imports": [sys.executable, "-c", "import orjson, jsonschema_rs"]}
    commands |= {"check-jsonschema": peer, "the bundle": [BUNDLE, *BOOT[1:]]}
    ours, imports, peers, _ = measure("Boot, on the shipped data", commands, 41).values()
    targets.at_most("times the imports", ours.ms / imports.ms, 1.4)
    targets.at_least("times faster than check-jsonschema", peers.ms / ours.ms, 2.5)
    targets.at_most("MiB", ours.mib, 40)


def real():
    with tempfile.TemporaryDirectory() as folder:  # with no gamedata.toml above it, so that `init` writes one
        measure_games(real_games.check_out(Path(folder)))


def measure_games(checkouts):
    checks, inits = {}, {}
    for game in checkouts:
        inside = ["sh", "-c", 'cd "$0" && exec "$@"', game.root]
        forget_contract = partial(subprocess.run, ["git", "clean", "--quiet", "-dfx"], cwd=game.root, check=True)
        commands = {
            "init": Prepared(
                [*inside, BIN / "gamedata", "init", game.data, "--contract", ".contract"], forget_contract
            ),
            "check": [*inside, *CHECK],
            "importing and parsing": [*inside, sys.executable, HERE / "bare_folder.py", game.data],
        }
        init, check, floor = measure(game.name, commands, 5, codes=(0, 1)).values()
        checks[game.name], inits[game.name] = check.ms / floor.ms, init.ms / floor.ms
    if not checks:
        print("\nNo real games are beside this checkout.")
        return
    print("\nReal games, against importing and parsing")
    worst = max(checks, key=checks.get)
    targets.at_most("check, geometric mean", statistics.geometric_mean(checks.values()), 4)
    targets.at_most(f"check of the worst, {worst}", checks[worst], 7)
    targets.at_most("init, geometric mean", statistics.geometric_mean(inits.values()), 15)


def schema():
    plain = DATA / "plain.json"
    for name, least in (("5", 7), ("50", 25), ("5-bad", None), ("50-bad", None)):
        file = DATA / name / "enemies.json"
        ajv = [WORK / "node_modules/.bin/ajv", "validate", "--spec=draft2020", "--all-errors"]
        commands = {
            "gamedata --schema": [*CHECK, "--schema", plain, file],
            "gamedata, full contract": [*CHECK, file.parent, "--contract", DATA / "contract"],
            "0.2 --schema": [*RELEASED_CHECK, "--schema", plain, file],
            "0.2, full contract": [*RELEASED_CHECK, file.parent, "--contract", DATA / "contract"],
            "bare script": [sys.executable, HERE / "bare.py", plain, file],
            "check-jsonschema": [BIN / "check-jsonschema", "--schemafile", plain, file],
            "ajv-cli": [*ajv, "-s", plain, "-d", file],
            "Sourcemeta": [sourcemeta(), "validate", plain, file],
            "Sourcemeta --fast": [sourcemeta(), "validate", plain, file, "--fast"],
        }
        title = f"{file.stat().st_size / 1e6:.1f} MB, {'valid' if least else '1% of the records bad'}"
        figures = measure(title, commands, 7, (0,) if least else (1,), slow=["check-jsonschema"])
        ours, full, released, released_full, _, python_peer, ajv_cli, native, _ = figures.values()
        if least:
            targets.at_least("times faster than check-jsonschema", python_peer.ms / ours.ms, least)
        if name == "50":
            targets.at_most("times ajv-cli", ours.ms / ajv_cli.ms, 1)
            targets.at_most("times Sourcemeta", ours.ms / native.ms, 1)
            targets.at_most("MiB", ours.mib, 400)
            no_worse("the full contract", full, released_full)
        if name == "50-bad":
            no_worse("bad data", ours, released)


def driftlands():
    commands = {
        "each with unused-id": [*CHECK, DATA / "enemies-30000-unused"],
        "each with outside-band": [*CHECK, DATA / "enemies-30000-strong"],
        "none with a warning": [*CHECK, DATA / "enemies-30000"],
        "0.2, none with a warning": [*RELEASED_CHECK, DATA / "enemies-30000"],
    }
    unused, strong, clean, released = measure("Driftlands with 30,000 more enemies", commands, 7).values()
    targets.at_most("with unused-id, times without", unused.ms / clean.ms, 2)
    targets.at_most("with outside-band, times without", strong.ms / clean.ms, 2)
    no_worse("rules with no warning", clean, released)


def growth():
    contract, by_file = ["--contract", DATA / "contract"], ["--contract", DATA / "contract-files"]
    for title, small, large, options, code in (
        ("Bytes: 5 and 50 MB", "5", "50", contract, 0),
        ("Files: 2,000 and 20,000", "files-2000", "files-20000", by_file, 0),
        ("Findings: 10,000 and 100,000", "flood-1000", "flood-10000", contract, 1),
        (
            "Hints: 1,000 and 10,000 bad references into five times as many ids",
            "hints-1000",
            "hints-10000",
            contract,
            1,
        ),
        ("A crafting chain: 1,000 and 10,000 recipes, all out of reach", "chain-1000", "chain-10000", [], 1),
        ("Driftlands with 6,000 and 60,000 more enemies", "enemies-6000", "enemies-60000", [], 0),
    ):
        compare_growth(title, {name: [*CHECK, DATA / name, *options] for name in (small, large)}, code)


def compare_growth(title, commands, code):
    small, large = measure(title, commands, 3, (code,)).values()
    targets.at_most("times the time", large.ms / small.ms, 11)
    targets.at_most("times the memory", large.mib / small.mib, 11)


def editor():
    by_file = ["--contract", DATA / "contract-files"]
    for title, folder, options, file, peer, share in (
        ("Editor, on the shipped data", SHIPPED, [], SHIPPED / "enemies.json", BOOT, 1 / 2),
        ("Editor, on 2,000 files", DATA / "files-2000", by_file, min(DATA.glob("files-2000/0/*")), None, 1 / 3),
    ):
        name, command = ("gamedata-boot", peer) if peer else ("gamedata check", [*CHECK, folder, *options])
        with Typist([BIN / "gamedata", "lsp", folder, *options], file) as typist:
            edit, whole = measure(title, {"from an edit to its diagnostics": typist.edit, name: command}, 21).values()
        targets.at_most(f"times {name}", edit.ms / whole.ms, share)


def diff():
    contract = ["--contract", DATA / "contract"]
    diffs = {
        f"diff, {size} MB": [
            BIN / "gamedata",
            "diff",
            DATA / size,
            DATA / f"{size}-tuned",
            *contract,
            "--format",
            "json",
        ]
        for size in ("5", "50")
    }
    commands = diffs | {"check, 50 MB": [*CHECK, DATA / "50", *contract]}
    small, large, check = measure("Diff, with a tenth of the records changed", commands, 5).values()
    targets.at_most("times one check", large.ms / check.ms, 3)
    targets.at_most("ten times the bytes, times the time", large.ms / small.ms, 11)


def of(game):
    return [DATA / game / "data", "--contract", DATA / game / "contract"]


def contracts():
    for title, name, command, code in (
        ("Globs: 200 and 2,000", "globs", CHECK, 0),
        ("Stages, each needing the last: 200 and 2,000", "stages", CHECK, 0),
        ("Stages with a fix in each: 200 and 2,000", "fixes", [BIN / "gamedata", "check", "--diff"], 1),
    ):
        compare_growth(title, {f"{size:,}": [*command, *of(f"{name}-{size}")] for size in (200, 2000)}, code)
    diffs = {
        f"{size:,}": [BIN / "gamedata", "diff", "--format", "json", DATA / f"users-{size}/old", *of(f"users-{size}")]
        for size in (200, 2000)
    }
    compare_growth("Diff of one entry, with 200 and 2,000 changes and as many users", diffs, 0)


def composing():
    for title, prefix in (("50,000 enemies", ""), ("50,000 entries of three values", "small-")):
        commands = {name: [*CHECK, *of(prefix + name)] for name in ("inheriting", "written-out")}
        inheriting, written_out = measure(title, commands, 5).values()
        targets.at_most("times the same data written out", inheriting.ms / written_out.ms, 3)
    mods = {
        f"{count}": [*CHECK, *of(f"mods-{count}"), *(f"--mod={DATA}/mods-{count}/{at}" for at in range(count))]
        for count in (20, 200)
    }
    compare_growth("Mods, each with 100 entries and 50 patches that conflict: 20 and 200", mods, 0)
    for title, name in (("A chain of parents with a mistake at its root", "parents"), ("A cycle", "cycle")):
        commands = {f"{size:,}": [*CHECK, *of(f"{name}-{size}")] for size in (1000, 10_000)}
        compare_growth(f"{title}: 1,000 and 10,000 long", commands, 1)


def editing():
    def scaling(count, program=BIN / "gamedata"):
        data, *contract = of(f"edit-{count}")
        return [program, "edit", "scale", "enemies[*].moveSpeed", "1.01", "--data", data, *contract]

    commands = {"edit, 1,000": scaling(1000), "edit, 10,000": scaling(10_000), "0.2, 10,000": scaling(10_000, RELEASED)}
    small, large, released = measure("An edit of 10,000 values", commands, 5).values()
    no_worse("edit", large, released)
    targets.at_most("ten times the values, times the time", large.ms / small.ms, 11)


def ranges():
    project = ["--data", SHIPPED, "--fact", "fixedDeltaTime=0.02"]
    places = ("enemies[bulwark].maxHp", "baseDamage", "dashDuration")
    commands = {place: [BIN / "gamedata", "show", place, *project] for place in places}
    *shown, check = measure("A number's range, on Driftlands", commands | {"check": [*CHECK, SHIPPED]}, 11).values()
    targets.at_most("the slowest, times one check", max(figure.ms for figure in shown) / check.ms, 3)


def texts():
    for format in ("json", "csv", "properties"):
        game = f"texts-{format}-20000"
        commands = {
            "gamedata check": [*CHECK, *of(game)],
            "bare script": [sys.executable, HERE / "bare_texts.py", DATA / game / "lang"],
        }
        ours, bare = measure(f"30 languages of 20,000 texts, as .{format}", commands, 5).values()
        targets.at_most("times the bare script", ours.ms / bare.ms, 5)
    for title, name in (
        ("Texts in 30 languages: 2,000 and 20,000", "json"),
        ("Missing translations: 5,000 and 50,000", "missing"),
    ):
        compare_growth(title, {f"{size:,} keys": [*CHECK, *of(f"texts-{name}-{size}")] for size in (2000, 20_000)}, 0)
    game = "texts-json-20000"
    server, file = [BIN / "gamedata", "lsp", *of(game)], DATA / game / "lang/ab.json"
    with Typist(server, file, slip=("%s", "%d"), rule="placeholder-mismatch") as typist:
        commands = {"from an edit to its diagnostics": typist.edit, "gamedata check": [*CHECK, *of(game)]}
        edit, whole = measure("Editor, in one of 30 languages", commands, 7).values()
    targets.at_most("times gamedata check", edit.ms / whole.ms, 1 / 3)


def inferring():
    def init(name):
        # It overwrites nothing, and looks for assets and texts where it is run. So each run has an empty folder.
        return ["sh", "-c", 'cd "$(mktemp -d init-XXXXXX)" && exec "$0" init "$1"', BIN / "gamedata", DATA / name]

    for title, name in (("named by text", "named"), ("numbered from 1", "numbered"), ("a folder each", "folders")):
        commands = {f"{size:,}": init(f"init-{name}-{size}") for size in (200, 2000)}
        compare_growth(f"init on 200 and 2,000 tables, {title}", commands, 0)


def start_afresh(data, copy):
    shutil.copytree(data, copy, dirs_exist_ok=True)
    shutil.rmtree(DATA / "settings", ignore_errors=True)


def sheets():
    library = [sys.executable, HERE / "bare_sheet.py"]
    figures = []
    for cells in (100_000, 1_000_000):
        folder = DATA / f"sheet-{cells}"
        data, *contract = of(folder.name)
        book, changed, tuned = folder / "book.xlsx", folder / "changed.xlsx", folder / "tuned"
        export = [BIN / "gamedata", "sheet", "export", book, "--force", "--data", data, *contract]
        subprocess.run(export, check=True, capture_output=True)
        subprocess.run([*library, "change", book, changed], check=True)
        commands = {
            "check": [*CHECK, data, *contract],
            "xlsxwriter alone": [*library, "write", data / "a.json", folder / "bare.xlsx"],
            "export": export,
            "python-calamine alone": [*library, "read", changed],
            "import, 1% of the cells changed": Prepared(
                [BIN / "gamedata", "sheet", "import", changed, "--data", tuned, *contract],
                partial(start_afresh, data, tuned),
            ),
        }
        figures.append(list(measure(f"A workbook of {cells:,} cells", commands, 3 if figures else 9).values()))
        check, writing, exporting, reading, importing = figures[-1]
        for what, ours, alone in (("export", exporting, writing), ("import", importing, reading)):
            allowed = 3 * alone.ms + 2 * check.ms
            if cells == 100_000:
                targets.at_most(f"{what}, times (3 times the library and 2 checks)", ours.ms / allowed, 1)
    for what, at in (("export", 2), ("import", 4)):
        small, large = (some[at] for some in figures)
        targets.at_most(f"{what} of ten times the cells, times the time", large.ms / small.ms, 11)
        targets.at_most(f"{what} of ten times the cells, times the memory", large.mib / small.mib, 11)


def csharp():
    generate = [BIN / "gamedata", "generate", "csharp", "--output", DATA / "code", "--contract"]
    commands = {f"{size:,}": [*generate, DATA / f"variants-{size}/contract"] for size in (200, 2000)}
    compare_growth("C# for a closed object with 200 and 2,000 `if` variants", commands, 0)


SECTIONS = {
    section.__name__: section
    for section in (
        boot,
        real,
        schema,
        driftlands,
        growth,
        editor,
        diff,
        contracts,
        composing,
        editing,
        ranges,
        texts,
        inferring,
        sheets,
        csharp,
    )
}

if __name__ == "__main__":
    chosen = sys.argv[1:] or list(SECTIONS)
    if unknown := [name for name in chosen if name not in SECTIONS]:
        sys.exit(f"There is no section {unknown[0]}. Choose from: {' '.join(SECTIONS)}")
    # The data is made in other processes, because a child's peak memory starts from its parent's.
    shutil.rmtree(DATA, ignore_errors=True)
    DATA.mkdir(parents=True)
    if set(chosen) - games.SECTIONS.keys() - {"real", "ranges"}:
        subprocess.run([sys.executable, HERE / "generate.py", DATA], check=True)
    for name in games.SECTIONS.keys() & chosen:
        subprocess.run([sys.executable, HERE / "games.py", DATA, name], check=True)
    os.chdir(DATA)
    Path("gamedata.toml").touch()  # so that the checkout's own settings are not found
    os.environ["XDG_CONFIG_HOME"] = str(DATA / "settings")  # where an import is remembered
    for name in chosen:
        SECTIONS[name]()
    sys.exit(f"\nMissed: {'; '.join(targets.missed)}" if targets.missed else 0)
