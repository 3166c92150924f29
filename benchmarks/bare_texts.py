"""The least that a Python script can do: parse, and search each text for placeholders. Usage: bare_texts.py FOLDER"""

import csv
import gc
import json
import re
import sys
from pathlib import Path

gc.disable()
find = re.compile(r"%(?:\d+\$)?[sd]").findall
found = 0
for path in Path(sys.argv[1]).iterdir():
    with path.open(encoding="utf-8", newline="") as file:
        if path.suffix == ".json":
            texts = json.load(file).values()
        elif path.suffix == ".csv":
            texts = [cell for row in csv.reader(file) for cell in row[1:]]
        else:
            texts = dict(line.rstrip("\n").split("=", 1) for line in file).values()
    for text in texts:
        found += len(find(text))
sys.exit(not found)
