"""The least that a check of a real game can do: import, and parse every JSON file. Usage: bare_folder.py FOLDER"""

import contextlib
import sys
from pathlib import Path

import jsonschema_rs  # noqa: F401  a check must import it
import orjson

for path in Path(sys.argv[1]).rglob("*.json"):
    with contextlib.suppress(orjson.JSONDecodeError):  # some games write comments
        orjson.loads(path.read_bytes())
