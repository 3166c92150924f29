"""Drives VS Code in a browser, by the keys and buttons that a person would use."""

import os
import re
from pathlib import Path

from helpers import ROOT
from playwright.sync_api import expect

SCREENSHOTS = ROOT / "build/screenshots"


class Workbench:
    def __init__(self, page):
        self.page = page
        self.status = page.locator(".statusbar-item[id^='gamedata.gamedata']")
        self.language = page.locator("[id='status.editor.mode']")
        self.problems = page.locator(".markers-panel .monaco-list-row:has(.marker-message-line)")
        self.notifications = page.locator(".notification-list-item-message")
        self.text = page.locator(".editor-instance .view-lines")
        self.hover = page.locator(".monaco-hover:visible", has=page.locator(".hover-row"))
        self.dialog = page.get_by_role("dialog").filter(has=page.locator(".dialog-message-text"))
        self.webview = page.frame_locator("iframe.webview:visible").frame_locator("#active-frame")

    def answer_trust(self, is_trusted):
        self.page.get_by_role("dialog").get_by_role("button", name=re.compile("^Yes" if is_trusted else "^No")).click()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def pick(self, typed, label):
        """From the list that is open at the top of the window."""
        self.page.locator(".quick-input-box input").fill(typed)
        self.page.locator(".quick-input-list .monaco-list-row", has_text=label).first.click()
        self.page.mouse.move(0, 0)  # or a tooltip would open under it

    def run(self, command):
        self.press("F1")
        self.pick(f">{command}", command)

    def open(self, name, line=1, column=1):
        self.press("F1")
        self.pick(f"{name}:{line}:{column}", os.path.basename(name))
        expect(self.page.locator("[id='status.editor.selection']")).to_contain_text(f"Ln {line}, Col {column}")
        expect(self.page.locator(".tab.active")).to_contain_text(os.path.basename(name))

    def open_at(self, name, needle):
        """With the cursor just inside the first match."""
        before = Path(name).read_text(encoding="utf-8").partition(needle)[0]
        self.open(name, before.count("\n") + 1, len(before.rpartition("\n")[2]) + 2)

    def wait_for_light_bulb(self):
        """VS Code asks for fixes only when the cursor moves, and gets none until the server has the file."""
        bulb = self.page.locator(".lightBulbWidget")
        for key in ("ArrowRight", "ArrowLeft") * 30:
            self.press(key)
            self.page.wait_for_timeout(1000)
            if bulb.is_visible():
                return
        bulb.wait_for()

    def rename(self, old, new):
        self.press("F2")
        box = self.page.locator(".rename-input")
        expect(box).to_have_value(old)
        box.fill(new)
        self.press("Enter")

    def choose_file(self, command, name):
        """Runs a command that opens the file dialog."""
        self.run(command)
        box = self.page.locator(".quick-input-box input")
        expect(box).to_have_value(re.compile("^/"))
        expect(self.page.locator(".quick-input-list .monaco-list-row").first).to_have_text("..")
        box.fill(os.path.abspath(name))
        self.press("Enter")

    def click(self, button):
        self.page.get_by_role("button", name=button, exact=True).click()

    def expect_pop_up(self, text):
        expect(self.notifications.filter(has_text=text)).to_have_count(1)

    def save_all(self):
        self.run("File: Save All Files")
        expect(self.page.locator(".tab.dirty")).to_have_count(0)

    def show_problems(self):
        self.run("Problems: Focus on Problems View")

    def screenshot(self, name):
        self.page.screenshot(path=SCREENSHOTS / f"{name}.png")
