"""Drives "Try your own file" as a reader does."""

from playwright.sync_api import expect

from reader import PATIENCE


class OwnFile:
    def __init__(self, reader):
        self.reader, self.page = reader, reader.page
        self.section = self.page.locator("#own")
        if self.section.locator("details.deeper").get_attribute("open") is None:
            self.section.get_by_role("heading", name="Try your own file").click()
        expect(self.section.get_by_label("Choose a file")).to_be_enabled()

    def button(self, name):
        return self.section.get_by_role("button", name=name, exact=True)

    def status(self, step):
        """The sentence beside "opening" or "learning"."""
        return self.page.locator(f"#own-{step} .status")

    def give(self, name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        self.section.get_by_label("Choose a file").set_input_files(file)

    def wait(self, step, ends="idle"):
        expect(self.page.locator(f"#own-{step}")).to_have_attribute("data-state", ends, timeout=PATIENCE)

    def open(self, name, content, ends="idle"):
        self.give(name, content)
        self.wait("opening", ends)

    def open_example(self):
        self.button("Use a made-up example").click()
        self.wait("opening")

    def choose(self, outcome="outcome", private="private", offices=3):
        for name, value in ("Outcome column", outcome), ("Private column", private):
            self.section.get_by_role("combobox", name=name, exact=True).select_option(label=value)
        self.page.locator("#own-offices").select_option(str(offices))

    def notes(self):
        """What the page says of the choices, once it has checked them."""
        check = self.page.locator("#own-check")
        expect(check).to_have_attribute("aria-busy", "false", timeout=PATIENCE)
        return check

    def learn(self, patience=PATIENCE):
        """Learn, and wait for the first trained result, which follows unasked."""
        trained = "performance.getEntriesByName('dicpf:own-train').length"
        before = self.page.evaluate(trained)
        self.button("Learn from this file").click()
        ended = f"() => {trained} > {before} || document.getElementById('own').dataset.state === 'error'"
        self.page.wait_for_function(ended, timeout=patience)
        expect(self.section).to_have_attribute("data-state", "done")

    def download(self, kind):
        """The text of the results as "JSON" or "CSV"."""
        with self.page.expect_download() as saved:
            self.button(f"Download results as {kind}").click()
        return saved.value.path().read_text(encoding="utf-8-sig")
