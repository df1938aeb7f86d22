"""Draw site/share.png, the picture beside a shared link: python -m scripts.make_share_image BUILT_SITE

It is the built page's own opening, so run it again when the title or the diagram changes.
"""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from scripts import browsers, environment

LINE = "Can a model be fair to a group that it is never told about? Test the idea yourself."
LAYOUT = """
main > :not(.opening), header, .toasts { display: none }
.opening { max-width: 1080px; height: 630px; margin-top: 0; grid-template-columns: 1fr 500px }
.opening svg { max-width: none }
h1 { font-size: 84px }
.opening .lead { font-size: 32px; line-height: 1.35 }
"""


def main(site: Path) -> None:
    with sync_playwright() as playwright:
        program = browsers.installed("chromium")
        browser = playwright.chromium.launch(executable_path=program, args=browsers.CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": 1200, "height": 630}, reduced_motion="reduce")
        page.goto((site / "index.html").resolve().as_uri())
        page.add_style_tag(content=LAYOUT)
        page.locator(".lead").first.evaluate("(lead, line) => lead.textContent = line", LINE)
        page.screenshot(path=environment.ROOT / "site/share.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
