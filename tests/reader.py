"""Drives the page as a reader does: by the names of its controls."""

from playwright.sync_api import expect

from scripts.serving import hosted as hosted

LEVELS = ["General", "High school", "Undergraduate", "Graduate", "Researcher"]
BUTTONS = {"train": "Train the modeler", "sweep": "Sweep the threshold", "attack": "Run the attack"}
PATIENCE = 120_000
expect.set_options(timeout=30_000)


class Reader:
    def __init__(self, context, address):
        self.address = address
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE)
        self.errors, self.requests = [], []
        self.page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        context.on("request", lambda request: self.requests.append(request))

    def open(self, query="", ready=True):
        self.page.goto(self.address + query)
        return self.wait_for_python() if ready else self

    def wait_for_python(self):
        self.page.wait_for_selector("html:not([data-engine=loading]):not([data-opening])")
        assert self.page.get_attribute("html", "data-engine") == "ready"
        return self

    def choose(self, name):
        self.page.get_by_role("radio", name=name, exact=True).check()

    def pick_table(self, title):
        self.page.get_by_role("combobox", name="Data", exact=True).select_option(label=title)
        self.wait_for_python()

    def drag(self, stop, name="Strictness"):
        """Move a slider to a stop, counted from the left, or from the right if negative."""
        slider = self.page.get_by_role("slider", name=name, exact=True).first
        slider.fill(str(stop % (int(slider.get_attribute("max")) + 1)))

    def press(self, name, ends="done"):
        """Press a demo's button, wait for the run to end, and give the card."""
        button = self.page.get_by_role("button", name=name, exact=True)
        card = self.page.locator(".demo", has=button)
        button.click()
        expect(card).to_have_attribute("data-state", ends, timeout=PATIENCE)
        return card

    def finding(self, figure):
        return self.page.locator(f"#{figure} .finding").inner_text()

    def table(self, figure):
        """The cells behind a figure, in plain wording."""
        return self.page.locator(f"#{figure} tr").evaluate_all(
            """rows => rows.map(row => [...row.cells].map(cell => [...cell.childNodes]
                .filter(node => node.dataset?.at !== "345").map(node => node.textContent).join("").trim()))"""
        )

    def foreign_requests(self):
        ours = (self.address, "blob:", "data:")
        return [request.url for request in self.requests if not request.url.startswith(ours)]
