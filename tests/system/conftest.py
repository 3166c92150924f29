import os
import shutil
from pathlib import Path

import pytest
from helpers import ROOT
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture(scope="session")
def dotnet():
    """The .NET SDK that `make test-system` fetches. Only its managed files are used, so any processor will do."""
    return Path(os.environ.get("DOTNET_SDK", ROOT / "build/tools/sdk")) / "lib/dotnet"


@pytest.fixture(scope="session")
def newtonsoft(dotnet):
    """Version 13, as Unity has it."""
    [library] = dotnet.glob("sdk/8.*/Sdks/Microsoft.NET.Sdk/tools/net472/Newtonsoft.Json.dll")
    return library
