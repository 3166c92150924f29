"""The README shows real output, and every link in the manual leads somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from helpers import ROOT, SAMPLE, commit, git, replace, write

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("block", "change", "command"),
    [
        (0, None, "show enemies[bulwark].maxHp"),
        (1, ("combat.json", '"baseDamage": 10', '"baseDamage": 8'), "diff HEAD"),
        (2, ("combat.json", '"dashDuration": 0.18', '"dashDuration": 180'), "check"),
        (3, None, "edit rename items[kelp] seaweed"),
    ],
)
def test_the_output_in_the_readme(gamedata, block, change, command):
    shutil.copytree(SAMPLE, "streamingassets/data")
    write(".", {"gamedata.toml": 'data = "streamingassets/data"\n[facts]\nfixedDeltaTime = 0.02'})
    git("init", "--quiet")
    commit()
    if change:
        replace(Path("streamingassets/data", change[0]), *change[1:])
    expected = re.findall(r"```text\n(.*?)```", text_of(PAGES[0]), re.S)[block].splitlines()
    shown = gamedata(*shlex.split(command)).out.splitlines()
    assert [line for line in expected if line not in shown] == []


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text_of(page), flags=re.S)
    broken = []
    for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_in(target)):
            broken.append(f"{name}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    pages = [page.relative_to(ROOT).as_posix() for page in (ROOT / "docs").glob("*/*.md")]
    assert [page for page in pages if f"]({page})" not in text_of(PAGES[0])] == []


def test_every_picture_is_shown():
    manual = "".join(map(text_of, PAGES))
    pictures = (ROOT / "docs/pictures").glob("[!.]*")
    assert [picture.name for picture in pictures if f"/{picture.name})" not in manual] == []
