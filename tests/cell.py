"""Drives a cell of the reader's own Python."""

from playwright.sync_api import expect

from reader import PATIENCE


class Cell:
    def __init__(self, page, name="cell-1"):
        self.page, self.box = page, page.locator(f".cell[data-name={name}]")
        self.editor = self.box.get_by_role("textbox")
        self.output, self.trouble, self.status, self.verdict = (
            self.box.locator(f".{part}") for part in ("output", "trouble", "status", "verdict")
        )

    def write(self, code):
        self.editor.focus()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(code)
        return self

    def press(self, name):
        self.box.get_by_role("button", name=name, exact=True).click()

    def run(self, code=None, ends="done", button="Run"):
        """Gives what the run printed, with its last value."""
        if code is not None:
            self.write(code)
        self.press(button)
        expect(self.box).not_to_have_attribute("data-state", "running", timeout=PATIENCE)
        assert self.box.get_attribute("data-state") == ends, self.box.inner_text()
        return self.output.text_content()
