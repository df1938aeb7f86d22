"""Draw the picture beside a shared link, and the README's: python -m scripts.make_pictures BUILT_SITE

Both are the built page's own first step, so run this again when that changes. They show Income,
because a picture of race and crime should not travel without the page's account of what it measures.
"""

import sys
import threading
from pathlib import Path

from playwright.sync_api import sync_playwright

from dicpf.builder.serve import make_server
from scripts import browsers, environment

LINE = "Can a model be fair to a group that it is never told about?"
SHARED = """
main > :not(.opening, #problem), #problem > :not(.demo), header, .opening svg, .extra,
#problem :is(.controls, .note, .tools, .finding, .embed, figcaption, .ring) { display: none !important }
.opening { display: block; max-width: 1100px; margin-top: 30px }
h1 { margin-bottom: 6px; font-size: 68px }
.opening .lead { font-size: 30px }
#problem { margin-top: 16px }
#problem .demo { padding: 0.3rem 1.1rem 0.9rem; border-radius: 0.9rem; zoom: 1.4 }
#problem .demo { max-width: 786px; margin-block: 0 }
#problem .strips { --strip: 4.3rem }
#problem .with-note { display: block }
"""


def main(site: Path) -> None:
    with make_server(site, 0) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        program = browsers.installed("chromium")
        browser = playwright.chromium.launch(executable_path=program, args=browsers.CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": 1200, "height": 630}, reduced_motion="reduce")
        page.goto(f"http://127.0.0.1:{server.server_port}/?table=income")
        page.wait_for_selector("html[data-engine=ready]", timeout=120_000)
        page.wait_for_selector("#problem [data-stale]", state="detached")
        page.add_style_tag(content=".bar { position: static } #problem .demo { border: 0; border-radius: 0 }")
        page.locator("#problem .demo").first.screenshot(path=environment.ROOT / "docs/screenshot.png")
        page.add_style_tag(content=SHARED)
        page.locator(".lead").first.evaluate(
            "(lead, line) => { lead.textContent = line; scroll(0, 0) }", LINE
        )
        page.screenshot(path=environment.ROOT / "site/share.png")
        server.shutdown()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
