import re
import shlex

from helpers import ROOT, write


def test_the_page_s_commands_print_what_it_shows(data, gamedata):
    write(".", {"gamedata.toml": 'data = "data"\n[facts]\nfixedDeltaTime = 0.02'})
    page = (ROOT / "docs/designers/guide.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```console\n(.*?)```", page, re.S)
    sessions = [session for block in blocks for session in block.split("$ gamedata ")[1:]]
    assert len(sessions) == page.count("$ gamedata ") > 0
    for command, *expected in map(str.splitlines, sessions):
        result = gamedata(*shlex.split(command))
        shown = [line.rstrip() for line in (result.out + result.err).splitlines()]
        assert (result.code, [line for line in expected if line not in shown]) == (0, []), shown
