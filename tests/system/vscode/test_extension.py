"""The extension in real VS Code. Each test leaves its last screen in build/screenshots."""

import os
import re
import shutil
import signal
from pathlib import Path

import openpyxl
import pytest
from helpers import BIN, ROOT, SAMPLE, commit, git, id_of, ref, replace, rows, set_value, write, write_game
from playwright.sync_api import expect

MARKUP = '</script><img src=x onerror="document.title=1">[link](command:workbench.action.closeFolder)'
BOOTS = "The game boots: 2 warnings (2 accepted)"


def install(folder):
    """A `gamedata` that leaves its process id beside itself, in a file named `started`."""
    write(folder, {"gamedata": f'#!/bin/sh\necho $$ > "$(dirname "$0")/started"\nexec "{BIN / "gamedata"}" "$@"\n'})
    Path(folder, "gamedata").chmod(0o755)
    return Path(folder, "started").absolute()


def small_game(folder, content):
    write(folder, {"gamedata.toml": 'data = "data"\ncontract = "schemas"', "data/a.json": content})
    write(folder, {"schemas/a.json": {"type": "array"}})
    write(folder, {"schemas/contract.toml": 'name = "A"\n[[stages]]\nname = "main"\nfiles."a.json" = "a.json"'})


@pytest.fixture
def driftlands_project(monkeypatch):
    """With the settings file that maps each data file to its schema, as this repository has it."""
    os.mkdir("driftlands")
    monkeypatch.chdir("driftlands")
    shutil.copytree(SAMPLE, "streamingassets/data")
    shutil.copytree(ROOT / "schemas", "schemas", ignore=shutil.ignore_patterns("cases", "rules", "__pycache__"))
    for folder in ("snapshots", ".vscode"):
        shutil.copytree(ROOT / folder, folder)
    write(".", {"gamedata.toml": 'data = "streamingassets/data"\n[facts]\nfixedDeltaTime = 0.02\n'})
    install(".venv/bin")
    return Path("streamingassets/data")


def test_a_mistake_is_shown_once(vscode, driftlands_project):
    data = driftlands_project
    replace(data / "tide.json", "45.0", "-1")
    write(".", {"other.json": "[1 2]"})
    editor = vscode()
    expect(editor.status).to_contain_text("The game will not boot")
    editor.open_at(f"{data}/tide.json", "-1")
    expect(editor.language).to_have_text("Game Data")
    editor.open("other.json")  # once VS Code's own check has reached this file, it has had its chance at tide.json
    editor.show_problems()
    expect(editor.problems.filter(has_text="Expected comma")).to_have_count(1)
    expect(editor.problems.filter(has_text=re.compile("minimum|more than|above", re.I))).to_have_count(1)

    editor.open(f"{data}/tide.json")
    editor.run("View: Close All Editors")
    expect(editor.page.locator(".tab")).to_have_count(0)
    expect(editor.problems.filter(has_text="out-of-range")).to_have_count(1)
    replace(data / "tide.json", "-1", "45.0")
    expect(editor.status).to_contain_text(BOOTS)
    expect(editor.problems.filter(has_text="out-of-range")).to_have_count(0)


def test_a_quick_fix_and_a_rename(vscode, driftlands_project):
    data = driftlands_project
    replace(data / "harvest.json", '"stone"', '"stoen"')
    editor = vscode()
    expect(editor.status).to_contain_text("The game will not boot: 1 error")
    editor.show_problems()
    editor.open_at(f"{data}/harvest.json", '"stoen"')
    expect(editor.language).to_have_text("Game Data")
    editor.wait_for_light_bulb()
    editor.press("Control+.")
    expect(editor.page.locator(".action-widget")).to_contain_text('Change to "stone"')
    editor.screenshot("quick-fix")
    editor.press("Enter")
    expect(editor.status).to_contain_text(BOOTS)
    expect(editor.status).to_have_attribute("aria-label", re.compile("The game boots"))

    editor.press("ArrowLeft")
    editor.rename("stone", "rock")
    expect(editor.page.locator(".tab.dirty", has_text="items.json")).to_have_count(1)
    editor.save_all()
    expect(editor.status).to_contain_text(BOOTS)
    having = {word: sorted(f.name for f in data.iterdir() if word in f.read_text()) for word in ('"stone"', '"rock"')}
    assert having == {'"stone"': [], '"rock"': ["crafting.json", "harvest.json", "items.json", "structures.json"]}


def test_renaming_an_id_moves_the_file_that_it_comes_from(vscode):
    write_game({"*.json": {"items": ref("biomes")}}, '[tables.biomes]\npath = "{name}.json"')
    write("data", {"sea.json": '["sea"]', "shore.json": '["sea"]'})
    install(".venv/bin")
    editor = vscode()
    expect(editor.status).to_contain_text("The game boots")
    editor.open_at("data/shore.json", '"sea"')
    expect(editor.language).to_have_text("Game Data")
    editor.rename("sea", "deep")
    expect(editor.page.locator(".tab.dirty", has_text="deep.json")).to_have_count(1)
    editor.save_all()
    expect(editor.status).to_contain_text("The game boots")
    assert {file.name: file.read_text() for file in Path("data").iterdir()} == {
        "deep.json": '["deep"]',
        "shore.json": '["deep"]',
    }


def test_the_report_and_the_diff(vscode, driftlands_project):
    data = driftlands_project
    git("init", "--quiet")
    commit()
    set_value(data / "combat.json", "/baseDamage", 8)
    set_value(data / "items.json", "/items/0/displayName", MARKUP)
    editor = vscode()
    expect(editor.status).to_contain_text("The game boots, but CI will fail")
    editor.status.click()
    expect(editor.webview.locator(".card")).to_contain_text("too-many-hits")
    editor.screenshot("report")
    editor.webview.get_by_label("warning").uncheck()  # the page's own script runs
    expect(editor.webview.locator(".finding:visible")).to_have_count(1)

    editor.run("gamedata: Show Diff")
    editor.page.get_by_text("Compare with which git revision?").wait_for()
    editor.press("Enter")
    expect(editor.webview.locator(".change", has_text="baseDamage")).to_contain_text("10 → 8")
    expect(editor.webview.locator(".change", has_text="displayName")).to_contain_text("</script><img src=x")
    expect(editor.webview.locator("img")).to_have_count(0)
    editor.screenshot("diff")

    editor.run("gamedata: Show Diff")
    editor.page.get_by_text("Compare with which git revision?").wait_for()
    editor.page.locator(".quick-input-box input").fill("nowhere")
    editor.press("Enter")
    expect(editor.page.get_by_text("`nowhere` is neither a folder nor a git revision").first).to_be_visible()


def test_syntax_is_judged_by_the_contract_and_json_s_other_features_stay(vscode):
    write_game({"*.json": {}}, "[json]\ncomments = true")
    write("data", {"good.json": '// allowed\n{"speed":[1,2]}\n', "bad.json": '{"a": 1 "b": 2}'})
    write(".", {"other.json": "// not allowed\n{}"})
    install("venv/bin")
    editor = vscode()
    expect(editor.status).to_contain_text("1 error")
    for name in ("data/bad.json", "data/good.json"):
        editor.open(name)
        expect(editor.language).to_have_text("Game Data")
    editor.open("other.json")
    editor.show_problems()
    expect(editor.problems).to_have_text([re.compile("invalid-json"), re.compile("Comments are not permitted")])

    editor.open("data/good.json", 2, 4)
    expect(editor.page.locator(".breadcrumbs-control")).to_contain_text("speed")
    editor.run("Format Document")
    expect(editor.text.locator(".view-line")).to_have_count(8)

    write(".", {".vscode/settings.json": {"gamedata.replaceJsonCheck": False}})
    expect(editor.language).to_have_text("JSON")
    expect(editor.problems.filter(has_text="Comments are not permitted")).to_have_count(2)


def test_nothing_runs_until_the_folder_is_trusted_and_python_is_asked_about(vscode):
    write_game({"a.json": {}}, rules="open('ran', 'w')\n@rule(stage='main')\ndef my_rule(game):\n    yield from ()")
    write(".", {"data/a.json": {}, ".vscode/settings.json": {"gamedata.path": "tools/gamedata"}})
    chosen, usual, on_path = install("tools"), install(".venv/bin"), install("bin")
    editor = vscode(is_trusted=False, path=[str(on_path.parent)])
    expect(editor.status).to_contain_text("Not checked until you trust this folder")
    editor.status.click()
    trust = editor.page.get_by_role("button", name="Trust", exact=True)
    trust.wait_for()
    assert not any(mark.exists() for mark in (chosen, usual, on_path))
    trust.click()
    expect(editor.status).to_contain_text("Not fully checked")
    assert chosen.exists() and not usual.exists() and not on_path.exists()

    editor.status.click()
    expect(editor.webview.locator("h1")).to_have_text("Not fully checked")
    assert not Path("ran").exists()
    editor.run("Notifications: Show Notifications")
    editor.page.get_by_role("button", name="Yes, trust it").click()
    expect(editor.status).to_contain_text("The game boots")
    assert Path("ran").exists()


def test_a_missing_command_is_explained_and_the_current_directory_does_not_supply_it(vscode):
    small_game(".", [])
    planted = install(".")
    editor = vscode(path=[".", ""])
    expect(editor.status).to_contain_text("The command was not found")
    editor.page.get_by_role("button", name="How to install").click()
    expect(editor.webview.locator("body")).to_contain_text("py -m venv .venv")
    install(".venv/bin")
    editor.run("gamedata: Restart")
    expect(editor.status).to_contain_text("The game boots")
    assert not planted.exists()


def test_a_server_that_stops_is_no_pass_and_gives_the_files_back(vscode):
    small_game(".", "// a comment\n[]")
    started = install(".venv/bin")
    editor = vscode()
    editor.open("data/a.json")
    expect(editor.language).to_have_text("Game Data")
    write(".", {".venv/bin/gamedata": "#!/bin/sh\nexit 1"})
    os.kill(int(started.read_text()), signal.SIGKILL)
    expect(editor.status).to_contain_text("The server stopped")
    expect(editor.language).to_have_text("JSON")
    install(".venv/bin")
    editor.status.click()
    expect(editor.status).to_contain_text("1 error")


def test_projects_in_subfolders_and_in_several_roots(vscode):
    small_game("one/games/good", [])
    small_game("one/games/bad", {})
    small_game("two", [])
    write("two", {"schemas/a.json": {"type": MARKUP[MARKUP.index("[") :]}})
    write(".", {"all.code-workspace": {"folders": [{"path": "one"}, {"path": "two"}]}})
    in_environment, on_path = install("one/.venv/bin"), install("bin")
    editor = vscode("all.code-workspace", path=[str(on_path.parent)])
    for verdict in ("(good): The game boots", "(bad): CI will fail: 1 error", "(two): Nothing was checked"):
        expect(editor.page.locator(".statusbar-item[id^='gamedata']", has_text=verdict)).to_have_count(1)
    assert in_environment.exists() and on_path.exists()
    expect(editor.notifications).to_contain_text("broken contract")
    expect(editor.notifications.locator("a")).to_have_count(0)

    editor.open("games/bad/data/a.json")
    expect(editor.language).to_have_text("Game Data")
    editor.show_problems()
    expect(editor.problems.filter(has_text="wrong-type")).to_have_count(1)
    expect(editor.problems.filter(has_text="nothing was checked")).to_have_count(0)
    editor.run("gamedata: Show Report")
    editor.pick("bad", "gamedata (bad)")
    expect(editor.webview.locator("h1")).to_have_text("CI will fail")


def test_opening_only_the_data_folder_runs_nothing_from_above_it(vscode):
    small_game(".", {})
    above, on_path = install(".venv/bin"), install("bin")
    editor = vscode("data", path=[str(on_path.parent)])
    editor.open("a.json")
    expect(editor.status).to_contain_text("CI will fail: 1 error")
    assert on_path.exists() and not above.exists()


@pytest.mark.parametrize("is_trusted", [False, True])
def test_a_folder_that_is_added_runs_nothing_until_it_is_trusted_and_asked_for(vscode, is_trusted):
    for folder in ("own", "downloaded"):
        small_game(folder, [])
    install("own/.venv/bin")
    planted = install("downloaded/.venv/bin")
    write(".", {"all.code-workspace": {"folders": [{"path": "own"}]}})
    editor = vscode("all.code-workspace")
    expect(editor.status).to_contain_text("The game boots")
    editor.run("Workspaces: Add Folder to Workspace")
    editor.page.locator(".quick-input-box input").fill(os.path.abspath("downloaded") + "/")
    editor.page.locator(".quick-input-list .monaco-list-row", has_text="schemas").wait_for()
    editor.press("Enter")
    editor.answer_trust(is_trusted)
    waiting = editor.status.filter(has_text="Click to check" if is_trusted else "Not checked until you trust")
    expect(waiting).to_have_count(1 if is_trusted else 2)
    assert not planted.exists()
    if is_trusted:
        waiting.click()
        expect(editor.status.filter(has_text="The game boots")).to_have_count(2)
        assert planted.exists()


def test_the_hover_gives_a_number_s_range(vscode, driftlands_project):
    editor = vscode()
    expect(editor.status).to_contain_text(BOOTS)
    editor.open_at(f"{driftlands_project}/enemies.json", "110")
    expect(editor.language).to_have_text("Game Data")
    editor.run("Show or Focus Hover")
    expect(editor.hover).to_contain_text(re.compile(r"50 ├─+\[110\]─+┤ 120\s*CI passes from 50 to 120 HP"))
    expect(editor.hover).to_contain_text("At 121, a gate is breached (too-many-hits)")
    expect(editor.hover.get_by_text("Usually: 1 to 5000 HP")).to_be_in_viewport(ratio=1)  # with no scrolling


def export_workbook(editor, name):
    editor.choose_file("gamedata: Export Workbook", name)
    editor.expect_pop_up("Wrote")


def import_workbook(editor, name):
    editor.run("Notifications: Clear All Notifications")
    editor.choose_file("gamedata: Import Workbook", name)


def set_hp(workbook, enemy, hp):
    book = openpyxl.load_workbook(workbook)
    rows = list(book["enemies"].iter_rows())
    column = next(at for at, cell in enumerate(rows[0]) if str(cell.value).startswith("maxHp"))
    next(row for row in rows if row[0].value == enemy)[column].value = hp
    book.save(workbook)


def test_a_workbook_goes_out_and_comes_back_with_the_verdict(vscode, driftlands_project):
    enemies, workbook = driftlands_project / "enemies.json", "[a](command:b) $(c).xlsx"
    before = enemies.read_text()
    editor = vscode()
    expect(editor.status).to_contain_text(BOOTS)
    export_workbook(editor, workbook)
    expect(editor.notifications.locator("a")).to_have_count(0)

    set_hp(workbook, "bulwark", "<img src=x>")
    import_workbook(editor, workbook)
    expect(editor.webview.locator("pre")).to_contain_text("<img src=x>")

    set_hp(workbook, "bulwark", -5)
    import_workbook(editor, workbook)
    expect(editor.webview.locator("h2")).to_contain_text("Nothing was changed, because that would give 1 new error")
    expect(editor.webview.locator("pre")).to_contain_text("out-of-range")
    editor.screenshot("import-refused")
    assert enemies.read_text() == before

    set_hp(workbook, "bulwark", 130)
    work = Path(workbook).read_bytes()
    editor.choose_file("gamedata: Export Workbook", workbook)
    editor.page.get_by_text("Are you sure you want to overwrite it?").wait_for()
    editor.press("Enter")
    editor.expect_pop_up("has changes that are not in the data")
    expect(editor.notifications.locator("a")).to_have_count(0)
    assert Path(workbook).read_bytes() == work

    import_workbook(editor, workbook)
    expect(editor.webview.locator("h2")).to_contain_text("The game boots, but CI will fail")
    expect(editor.status).to_contain_text("The game boots, but CI will fail")
    assert enemies.read_text() == before.replace('"maxHp": 110', '"maxHp": 130')
    expect(editor.webview.locator("pre")).to_contain_text("110 -> 130 HP")


def test_an_import_saves_first_and_leaves_a_conflict_to_the_person(vscode, driftlands_project):
    enemies = driftlands_project / "enemies.json"
    before = enemies.read_text()
    editor = vscode()
    expect(editor.status).to_contain_text(BOOTS)
    export_workbook(editor, "balance.xlsx")
    set_hp("balance.xlsx", "bulwark", 100)
    editor.open_at(str(enemies), "110")
    editor.press("Delete", "0", "Delete", "5")
    import_workbook(editor, "balance.xlsx")
    expect(editor.dialog).to_contain_text("enemies.json")
    editor.click("Cancel")
    assert enemies.read_text() == before

    import_workbook(editor, "balance.xlsx")
    editor.click("Save")
    expect(editor.webview.locator("h2")).to_contain_text("1 conflict")
    editor.screenshot("import-conflict")
    assert '"maxHp": 105' in enemies.read_text()

    replace(enemies, '"maxHp": 105', '"maxHp": 106')  # not the conflict that the pop-up was about
    editor.click("The workbook wins")
    expect(editor.webview.locator("pre")).to_contain_text("106")
    assert '"maxHp": 106' in enemies.read_text()
    editor.click("The workbook wins")
    expect(editor.webview.locator("h2")).to_contain_text("The game boots")
    assert enemies.read_text() == before.replace('"maxHp": 110', '"maxHp": 100')


def test_an_import_after_the_contract_has_changed_needs_a_yes(vscode):
    write_game({"a.json": rows(id=id_of("enemies"), maxHp={"type": "integer"})})
    write("data", {"a.json": [{"id": "crab", "maxHp": 1}]})
    install(".venv/bin")
    editor = vscode()
    expect(editor.status).to_contain_text("The game boots")
    export_workbook(editor, "balance.xlsx")
    set_hp("balance.xlsx", "crab", 2)
    write("schemas", {"0.json": rows(id=id_of("enemies"), maxHp={"type": "number", "x-unit": "HP"})})
    import_workbook(editor, "balance.xlsx")
    expect(editor.webview.locator("h2")).to_contain_text("the contract has changed")
    editor.click("The columns still mean the same")
    expect(editor.webview.locator("pre")).to_contain_text("1 -> 2 HP")


@pytest.mark.parametrize(("is_folder_trusted", "reason"), [(False, "is not running"), (True, "you have not trusted")])
def test_the_workbook_commands_run_nothing_that_is_not_trusted(vscode, is_folder_trusted, reason):
    write_game({"a.json": {}}, rules="open('ran', 'w')\n@rule(stage='main')\ndef my_rule(game):\n    yield from ()")
    write("data", {"a.json": {}})
    started = install(".venv/bin")
    editor = vscode(is_trusted=is_folder_trusted)
    expect(editor.status).to_contain_text("Not fully checked" if is_folder_trusted else "Not checked until")
    for command in ("Export", "Import"):
        editor.run(f"gamedata: {command} Workbook")
        expect(editor.dialog).to_contain_text(reason)
        editor.click("OK")
    assert not Path("ran").exists() and started.exists() == is_folder_trusted
