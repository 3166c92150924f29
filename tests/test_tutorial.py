import re
import shlex

from helpers import ROOT, replace, write


def test_the_tutorial_does_what_it_says(gamedata):
    text = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    commands = 0
    for file, language, block in re.findall(r"(?:`([\w./]+)`:)?\n\n```(\w+)\n(.*?)```", text, re.S):
        if language == "diff":
            old, new = ("\n".join(line[1:] for line in block.splitlines() if line[0] == sign) for sign in "-+")
            replace(file, old, new)
        elif language != "console":
            write(".", {file: block})
        for session in block.split("$ gamedata ")[1:]:
            command, *expected = session.splitlines()
            result = gamedata(*shlex.split(command))
            assert [line for line in expected if line not in result.out.splitlines()] == [], result
            assert result.code == bool(re.search("will not boot|will fail", session))
            commands += 1
    assert commands == text.count("$ gamedata ") > 0
