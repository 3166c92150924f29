"""Fills in texts with Python's `%`. test_formatters.py describes the files."""

import json
from pathlib import Path


def answer(line):
    text, *cells = line.split("\t")
    try:
        return "=" + text % tuple(cell if cell.startswith("Q") else json.loads(cell) for cell in cells)
    except (TypeError, ValueError, OverflowError):
        return "!"


questions = Path("questions.txt").read_text("utf-8").splitlines()
Path("answers.txt").write_text("".join(f"{answer(line)}\n" for line in questions), "utf-8")
