"""The service worker in Chromium, against a host that goes away, fails, and publishes new releases."""

import json
import re
import shutil
import threading
from functools import partial
from http.server import ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from cell import Cell
from dicpf.builder import assets, cells, markup
from dicpf.builder.serve import Handler
from dicpf.builder.site import build
from dicpf.paths import SITE, TEMPLATES
from own_file import OwnFile
from reader import BUTTONS, Reader
from scripts import browsers

SCHOOL = "school.test"
KEYS = """async () => {
    const cache = await caches.open(`dicpf ${new URL(".", location)}`);
    return (await cache.keys()).map(({ url }) => new URL(url).pathname.replace("/fair/", "")).sort();
}"""
UPDATE = """async () => {
    const registration = await navigator.serviceWorker.getRegistration();
    await registration.update();
    const worker = registration.installing ?? registration.waiting ?? registration.active;
    while (!["activated", "redundant"].includes(worker.state)) await new Promise((go) => setTimeout(go, 50));
    return worker.state;
}"""


class Moody(Handler):
    """`server.faults` maps part of a path to "drop", "hang", or the status of an error page."""

    def do_GET(self):
        fault = next((fault for part, fault in self.server.faults.items() if part in self.path), None)
        if fault is None:
            super().do_GET()
        elif fault == "hang":
            self.server.closing.wait()
        elif fault != "drop":
            self.send_response(fault)
            self.end_headers()
            self.wfile.write(b"<h1>Sorry</h1>")

    def log_request(self, code="-", size="-"):
        if code == 200:
            self.server.sent.append(self.path)


@pytest.fixture
def host(built, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Moody, directory=tmp_path / "host")) as server:
        server.site = shutil.copytree(built, tmp_path / "host/fair", copy_function=shutil.copyfile)
        server.faults, server.sent, server.closing = {}, [], threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def visitor(playwright, host, tmp_path):
    """Opens tabs in a profile on disk, as a reader has: a private window's cache drops large files.

    The browser maps the made-up name to our own server, and treats it as it would a host with HTTPS.
    """
    flags = [
        *browsers.CHROMIUM_FLAGS,
        "--no-proxy-server",
        f"--host-resolver-rules=MAP {SCHOOL} 127.0.0.1",
        f"--unsafely-treat-insecure-origin-as-secure=http://{SCHOOL}:{host.server_port}",
    ]
    # Playwright's own headless shell would ignore the last flag.
    options = {"executable_path": browsers.installed("chromium"), "channel": "chromium", "args": flags}
    with playwright.chromium.launch_persistent_context(tmp_path / "profile", **options) as context:
        yield lambda name=SCHOOL: Reader(context, f"http://{name}:{host.server_port}/fair/")


@pytest.fixture(scope="module")
def release(tmp_path_factory, edition):
    """A later release, with another title, changed scripts and a changed worker."""
    folder = tmp_path_factory.mktemp("release")
    templates, site = (shutil.copytree(source, folder / source.name) for source in (TEMPLATES, SITE))
    opening = templates / "sections/opening.html"
    opening.write_bytes(opening.read_bytes().replace(b"<h1>", b"<h1>New: "))
    for path in site / "js/download.js", site / "worker.py", site / "cells/guard.js":
        path.write_bytes(path.read_bytes() + b"0\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(markup, "TEMPLATES", templates)
        patch.setattr(assets, "SITE", site)
        patch.setattr(cells, "SITE", site)
        build(folder / "built", edition)
    return folder / "built"


def listed(site):
    script = (site / "service-worker.js").read_text(encoding="utf-8")
    return json.loads(re.match(r"const RELEASE = (.+?);\n", script, re.DOTALL)[1])


def files(site, with_cells=False):
    paths = [*site.glob("*.html"), *site.glob("assets/**/*")]
    return sorted(
        path.relative_to(site).as_posix()
        for path in paths
        if path.is_file() and (with_cells or "cells" not in path.relative_to(site).as_posix())
    )


def deploy(release, host):
    shutil.rmtree(host.site)
    shutil.copytree(release, host.site, copy_function=shutil.copyfile)
    host.sent.clear()


def saved(reader, how="whole"):
    expect(reader.page.locator("html")).to_have_attribute("data-saved", how)
    return reader


def go_offline(host, reader):
    """The browser's own cache is emptied too, so only the service worker can answer."""
    host.faults = {"/": "drop"}
    reader.page.context.new_cdp_session(reader.page).send("Network.clearBrowserCache")


def test_after_one_visit_everything_works_offline(host, visitor):
    reader = saved(visitor().open())
    page = reader.page
    large = [path for path in host.sent if path.endswith((".wasm", ".bin"))]
    assert len(large) == len(set(large)) > 3
    assert host.sent.index("/fair/service-worker.js") > host.sent.index(next(p for p in large if "wasm" in p))
    assert page.evaluate(KEYS) == files(host.site)
    go_offline(host, reader)
    reader.open("?level=graduate#train")
    for table in "Credit", "COMPAS", "Income":
        reader.pick_table(page.locator("#table option", has_text=table).inner_text())
        reader.press(BUTTONS["train"])
    page.locator("#leak .run").first.click()
    expect(page.locator("#leak .demo").first).to_have_attribute("data-state", "done")
    own = OwnFile(reader)
    own.open_example()
    own.learn()
    for path in host.site.glob("*.html"):
        assert page.goto(reader.address + path.name + "?a=b").body() == path.read_bytes()
    assert reader.errors == []


def test_error_pages_are_never_saved_and_the_first_demos_do_not_wait_for_the_rest(host, visitor):
    rest = listed(host.site)["rest"]
    host.faults = dict.fromkeys([path for path in rest if "/js-" not in path], 200)
    reader = saved(visitor().open(), "partly")
    assert not set(reader.page.evaluate(KEYS)) & set(host.faults)
    expect(reader.page.get_by_text("works offline")).to_be_hidden()
    go_offline(host, reader)
    reader.open()
    for button in BUTTONS.values():
        reader.press(button)
    host.faults = {}
    reader.page.evaluate("dispatchEvent(new Event('online'))")
    assert saved(reader).page.evaluate(KEYS) == files(host.site)
    for fault in 503, "hang":
        host.faults = {"/": fault}
        expect(reader.open(ready=False).page.locator("h1")).to_have_text("Fair Without Asking")


def test_a_new_release_replaces_the_old_one_whole(host, visitor, built, release):
    old = saved(visitor().open())
    old.page.evaluate("async () => (await caches.open('another site')).put('/other/', new Response('kept'))")
    old.page.evaluate("localStorage.setItem('answer', '42')")
    deploy(release, host)
    (lost,) = host.site.glob("assets/worker-*")
    lost.unlink()
    assert old.page.evaluate(UPDATE) == "redundant"
    go_offline(host, old)
    new = visitor().open(ready=False)
    expect(new.page.locator("h1")).to_have_text("Fair Without Asking")

    host.faults = {}
    deploy(release, host)
    saved(new.open())
    assert new.page.evaluate(UPDATE) == "activated"
    assert not [path for path in host.sent if "runtime-" in path or path.endswith(".bin")]
    go_offline(host, old)
    # The tab that stayed open asks for one of its own release's scripts for the first time.
    with old.page.expect_download():
        old.page.locator("#filter").get_by_role("button", name="Save CSV").first.click()
    old.page.close()
    saved(new.open()).press(BUTTONS["train"])
    expect(new.page.locator("h1")).to_have_text("New: Fair Without Asking")
    assert new.page.evaluate(KEYS) == files(release) != files(built)
    assert new.page.evaluate("localStorage.answer") == "42"
    assert new.page.evaluate("async () => (await caches.match('/other/')).text()") == "kept"


def test_the_cells_are_saved_once_one_is_opened_and_renewed_with_a_release(host, visitor, release):
    reader = saved(visitor().open())
    assert [path for path in host.sent if "cells" in path] == []
    reader.page.locator("#code summary").click()
    expect(Cell(reader.page).editor).to_be_visible()
    assert saved(reader).page.evaluate(KEYS) == files(host.site, with_cells=True)
    deploy(release, host)
    assert reader.page.evaluate(UPDATE) == "activated"
    go_offline(host, reader)
    expect(reader.open("?level=school#code").page.locator("h1")).to_contain_text("New: ")
    assert Cell(reader.page).run("import fractions\nfractions.Fraction(2, 4)") == "Fraction(1, 2)"
    assert saved(reader).page.evaluate(KEYS) == files(release, with_cells=True)


def test_a_half_saved_release_does_not_say_that_it_works_offline(host, visitor, release):
    reader = saved(visitor().open())
    deploy(release, host)
    host.faults = {"licences.html": 503, "download.js": 503}
    saved(reader.open(), "partly")
    expect(reader.page.locator("h1")).to_contain_text("New: ")
    expect(reader.page.get_by_text("works offline")).to_be_hidden()
    host.faults = {}
    reader.page.evaluate("dispatchEvent(new Event('online'))")
    go_offline(host, saved(reader))
    expect(reader.open().page.locator("h1")).to_contain_text("New: ")


def test_on_this_machine_an_edit_shows_at_once_and_another_project_is_left_alone(host, visitor, release):
    page = saved(visitor("127.0.0.1").open()).page
    host.faults = {"/": "drop"}
    page.reload()
    expect(page.locator("h1")).to_have_text("Fair Without Asking")
    host.faults = {}
    deploy(release, host)
    page.reload()
    expect(page.locator("h1")).to_have_text("New: Fair Without Asking")
    assert page.evaluate(UPDATE) == "activated"
    shutil.rmtree(host.site)
    host.site.mkdir()
    (host.site / "index.html").write_text("<h1>Another project</h1>")
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.reload()
    expect(page.locator("h1")).to_have_text("Another project")
    page.evaluate(
        """async () => {
            for (let n = 0; n < 600 && (await caches.keys()).length; n++) {
                await new Promise((resolve) => setTimeout(resolve, 50));
            }
        }"""
    )
    assert page.evaluate("caches.keys()") == []
    assert page.evaluate("navigator.serviceWorker.getRegistrations()") == []
