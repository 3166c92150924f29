"""Follows each page that has a worked example: writes its files, makes its changes and runs its commands."""

import re
import shlex

import pytest
from helpers import ROOT, replace, write


@pytest.mark.parametrize(
    "page", ["programmers/tutorial", "programmers/ids", "modding/inheritance", "modding/mods", "modding/texts"]
)
def test_a_page_does_what_it_says(gamedata, page):
    text = (ROOT / f"docs/{page}.md").read_text(encoding="utf-8")
    commands = 0
    for file, language, block in re.findall(r"(?:`([\w./]+)`:)?\n\n```(\w+)\n(.*?)```", text, re.S):
        if language == "diff":
            old, new = ("\n".join(line[1:] for line in block.splitlines() if line[0] == sign) for sign in "-+")
            replace(file, old, new)
        elif file and language != "console":
            write(".", {file: block})
        for session in block.split("$ gamedata ")[1:]:
            command, *expected = session.splitlines()
            result = gamedata(*shlex.split(command))
            shown = [line.rstrip() for line in result.out.splitlines()]
            assert [line for line in expected if line not in shown] == [], result.out + result.err
            assert result.code == bool(re.search("will not boot|will fail", session))
            commands += 1
    assert commands == text.count("$ gamedata ") > 0
