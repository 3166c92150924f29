import os
from pathlib import Path

import pytest
from helpers import ROOT


@pytest.fixture(scope="session")
def dotnet():
    """The .NET SDK that `make test-system` fetches. Only its managed files are used, so any processor will do."""
    return Path(os.environ.get("DOTNET_SDK", ROOT / "build/tools/sdk")) / "lib/dotnet"


@pytest.fixture(scope="session")
def newtonsoft(dotnet):
    """Version 13, as Unity has it."""
    [library] = dotnet.glob("sdk/8.*/Sdks/Microsoft.NET.Sdk/tools/net472/Newtonsoft.Json.dll")
    return library
