import contextlib
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from helpers import ROOT, write
from playwright.sync_api import expect
from workbench import Workbench

CODE_SERVER = ROOT / "build/tools/code-server/node_modules/.bin/code-server"
PATIENCE_SECONDS = 60  # for a busy machine; nothing waits this long unless it fails
SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.tips.enabled": False,
    "security.workspace.trust.startupPrompt": "always",
    "files.autoSave": "off",
    "files.refactoring.autoSave": False,
    "json.schemaDownload.enable": False,
    "extensions.autoCheckUpdates": False,
    "git.enabled": False,
    "chat.commandCenter.enabled": False,
    "editor.minimap.enabled": False,
}
expect.set_options(timeout=PATIENCE_SECONDS * 1000)


def code_server(home, extensions):
    folders = ["--config", home / "config.yaml", "--user-data-dir", home, "--extensions-dir", extensions]
    return [CODE_SERVER, *folders]


def environment(home, *more_path):
    """With no marketplace, and no `gamedata` on the path unless a test puts one there."""
    path = [folder for folder in os.get_exec_path() if not shutil.which("gamedata", path=folder)]
    own = {"EXTENSIONS_GALLERY": "{}", "XDG_DATA_HOME": str(home), "PATH": os.pathsep.join([*more_path, *path])}
    return os.environ | own | {"VSCODE_CLI": "1"}  # or it would take its path from a login shell


@pytest.fixture(scope="session")
def extensions(tmp_path_factory):
    home = tmp_path_factory.mktemp("installing")
    command = [*code_server(home, home / "extensions"), "--install-extension", ROOT / "dist/gamedata.vsix"]
    subprocess.run(command, env=environment(home), check=True)
    return home / "extensions"


@pytest.fixture
def vscode(browser, extensions, tmp_path_factory, request):
    """Opens a folder, or a `.code-workspace` file, in a VS Code that has never run before."""
    home = tmp_path_factory.mktemp("vscode")
    write(home, {"User/settings.json": SETTINGS})

    def stop(server):
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()

    def start(target=".", is_trusted=True, path=()):
        options = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"]
        command = [*code_server(home, extensions), *options, "--disable-proxy"]
        with open(home / "log", "wb") as log:
            server = subprocess.Popen(
                command, env=environment(home, *path), stdout=log, stderr=log, start_new_session=True
            )
        stack.callback(stop, server)
        page = stack.enter_context(browser.new_context(viewport={"width": 1000, "height": 600})).new_page()
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        kind = "folder" if os.path.isdir(target) else "workspace"
        page.goto(f"{address_in(home / 'log')}?{kind}={Path(target).absolute()}")
        workbench = Workbench(page)
        stack.callback(workbench.screenshot, re.sub(r"\W+", "-", request.node.name))
        workbench.answer_trust(is_trusted)
        return workbench

    with contextlib.ExitStack() as stack:
        yield start


def address_in(log):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := re.search(r"listening on (http://127\.0\.0\.1:\d+/)", log.read_text())):
        assert time.monotonic() < deadline, log.read_text()
        time.sleep(0.1)
    return found[1]
