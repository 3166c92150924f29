import shlex
import shutil
from pathlib import Path

import pytest
from helpers import SAMPLE, Result, commit, contract_toml, git, write
from hypothesis import HealthCheck, settings

from validator.cli.app import run
from validator.engine.contract.load import load_contract
from validator.project.interruptions import INTERRUPTIONS

settings.register_profile(
    "quick", derandomize=True, max_examples=120, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("XDG_CONFIG_HOME", "APPDATA"):  # where answers about trust are kept
        monkeypatch.setenv(variable, str(tmp_path.with_name(f"{tmp_path.name}-settings")))
    yield
    INTERRUPTIONS.reset()


@pytest.fixture(scope="session")
def driftlands():
    return load_contract(None)


@pytest.fixture
def data():
    """A copy of good Driftlands data in `data`."""
    return Path(shutil.copytree(SAMPLE, "data"))


@pytest.fixture
def gamedata(capfd):
    def call(*arguments):
        with pytest.raises(SystemExit) as stop:
            run([str(argument) for argument in arguments])
        return Result(stop.value.code, *capfd.readouterr())

    return call


@pytest.fixture
def posix_quotes(monkeypatch):
    """For a snapshot that holds a suggested command, and must be the same on Windows."""
    monkeypatch.setattr("validator.project.commands.quote_for_windows", shlex.quote)


@pytest.fixture
def report(gamedata):
    """Runs a command line with `--format json`. It must give a verdict."""

    def call(line="check"):
        result = gamedata(*shlex.split(line), "--format", "json")
        assert result.code in (0, 1), result.err
        return result

    return call


@pytest.fixture
def sheet(gamedata):
    """Runs `gamedata sheet export` or `import` on book.xlsx."""

    def call(line):
        if not Path("gamedata.toml").exists():
            write(".", {"gamedata.toml": 'data = "data"'})
        command, *options = shlex.split(line)
        return gamedata("sheet", command, "book.xlsx", *options)

    return call


@pytest.fixture
def check_one(gamedata):
    """Checks one file against one schema, through a contract."""

    def call(schema, content, settings=""):
        write(
            "contract", {"contract.toml": contract_toml({"a.json": "a.schema.json"}, settings), "a.schema.json": schema}
        )
        write("data", {"a.json": content})
        return gamedata("check", "data", "--contract", "contract", "--format", "json")

    return call


@pytest.fixture
def repository(data, gamedata):
    """A game's repository that passes the gate."""
    git("init", "--quiet", "--initial-branch", "main")
    write(".", {"gamedata.toml": 'data = "data"\n[facts]\nfixedDeltaTime = 0.02\n'})
    assert gamedata("ci", "--update-snapshot").code == 0
    commit("start")
