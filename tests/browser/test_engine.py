"""engine.js in Chromium, on the real runtime, with small jobs of its own and a host that can misbehave."""

import mimetypes
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from dicpf.builder import hosting, runtime
from dicpf.builder.packing import archive, unarchive
from dicpf.paths import SITE

POLICY = hosting.POLICY.format(script="sha256-none")

PAGE_SCRIPT = b"""
import { createEngine } from "./engine.js";
window.make = (more) =>
  createEngine({ runtime: "runtime", worker: "worker.py", archive: "ours.bin", ...more });
window.outcome = (promise) => promise.then(
  (value) => value ?? "resolved", (error) => ({ name: error.name, plain: error.plain, said: error.message }));
"""

SERVICE_WORKER = """
oninstall = (event) => event.waitUntil(caches.open("all").then((cache) => cache.addAll(NAMES)));
onactivate = (event) => event.waitUntil(clients.claim());
onfetch = (event) => event.respondWith(caches.match(event.request));
"""

JOBS = b"""
import importlib, os
import numpy as np
from dicpf.errors import DicpfError

def start(job, params, payload):
    if job == "count":
        for count in range(params["to"]):
            yield {"count": count, "sum": payload and int(np.frombuffer(payload, np.uint8).sum())}
    elif job == "forever":
        yield {}
        while True:
            yield None
    elif job == "refuse":
        raise DicpfError("No block passes.")
    elif job == "abort":
        yield from [None] * params["after"]
        os.abort()
    elif job == "exhaust":
        yield {"held": len([np.empty(2**30, np.uint8) for _ in range(8)])}
    else:
        yield {"answer": importlib.import_module(job).answer}
"""


@pytest.fixture(scope="module")
def files():
    ours = unarchive(runtime.package_archives()[0]) | {"dicpf/worker/jobs.py": JOBS}
    page = f'<!doctype html><meta http-equiv="Content-Security-Policy" content="{POLICY}">'
    page += '<link rel="icon" href="data:,">'
    files = {f"runtime/{name}": content for name, content in runtime.runtime_files().items()} | {
        "index.html": f'{page}<script type="module" src="page.js"></script>'.encode(),
        "page.js": PAGE_SCRIPT,
        "engine.js": (SITE / "js" / "engine.js").read_bytes(),
        "worker.py": (SITE / "worker.py").read_bytes(),
        "ours.bin": archive(ours),
        "broken.bin": archive(ours | {"dicpf/worker/jobs.py": b"import absent"}),
        "extra.bin": archive({"extra.py": b"answer = 42"}),
    }
    return files | {"keeper.js": SERVICE_WORKER.replace("NAMES", str(list(files))).encode()}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.removeprefix("/sub/path/")
        self.server.asked.append(name)
        fault, content = self.server.faults.get(name), self.server.files.get(name)
        if fault == "missing" or content is None:
            return self.send_error(404)
        if fault == "html":
            name, content = "portal.html", b"<!doctype html><h1>Please sign in</h1>"
        self.send_response(200)
        self.send_header("Content-Type", mimetypes.guess_type(name)[0] or "application/octet-stream")
        self.end_headers()
        if fault == "slow":
            for byte in content[:40]:
                self.wfile.write(bytes([byte]))
                time.sleep(0.3)
            return self.wfile.write(content[40:])
        self.wfile.write(content[:100] if fault in ("cut", "stall") else content)
        return self.server.over.wait() if fault == "stall" else None

    def log_message(self, *_):
        pass


@pytest.fixture
def site(browser, files):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, browser.new_context() as context:
        server.files, server.faults, server.over = files, {}, threading.Event()
        server.asked = []
        server.handle_error = lambda *_: None  # The engine hangs up on downloads that it no longer needs.
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        page, console = context.new_page(), []
        page.on("console", lambda message: console.append(message.text))
        page.on("pageerror", lambda error: console.append(str(error)))
        page.goto(f"http://127.0.0.1:{server.server_port}/sub/path/index.html")

        def run(body):
            hung = "new Promise((_, reject) => setTimeout(reject, 120_000, new Error('It hangs.')))"
            return page.evaluate(f"Promise.race([(async () => {{ {body} }})(), {hung}])")

        yield SimpleNamespace(run=run, faults=server.faults, console=console, asked=server.asked)
        server.over.set()
        server.shutdown()


def test_jobs_stream_interleave_and_cancel_with_a_silent_console(site):
    assert site.run("""
        const engine = make(), stop = new AbortController(), seen = [];
        const endless = outcome(engine.run("forever", {}, { signal: stop.signal }));
        const bytes = new Uint8Array([1, 2, 250]);
        const last = await engine.run("count", { to: 3 }, { bytes, onUpdate: (u) => seen.push(u.count) });
        stop.abort();
        const late = await outcome(engine.run("count", { to: 1 }, { signal: stop.signal }));
        await engine.install("extra.bin");
        const results = [seen, last, (await endless).name, late.name, await engine.run("extra")];
        const cutOff = outcome(engine.run("forever"));
        engine.close();
        return [...results, (await cutOff).name, engine.memory() > 2 ** 24];
    """) == [[0, 1, 2], {"count": 2, "sum": 253}, *["AbortError"] * 2, {"answer": 42}, "AbortError", True]
    assert site.console == []
    assert [name for name in site.asked if name.endswith((".wasm", ".zip"))] == ["runtime/pyodide.asm.wasm"]


def test_only_jobs_outside_the_first_modules_wait_for_the_later_code(site):
    site.faults["extra.bin"] = "missing"
    counted, refused = site.run("""
        window.engine = make({ first: ["count"], later: "extra.bin" });
        return [await engine.run("count", { to: 1 }), await outcome(engine.run("extra"))];
    """)
    assert (counted["count"], refused["plain"]) == (0, True)
    site.faults.clear()
    assert site.run("return engine.run('extra')") == {"answer": 42}


def test_errors_are_plain_or_kept_for_the_console_and_the_engine_goes_on(site):
    refused, exhausted, install, after = site.run("""
        const engine = make();
        return [await outcome(engine.run("refuse")), await outcome(engine.run("exhaust")),
                await outcome(engine.install("index.html")), await engine.run("count", { to: 1 })];
    """)
    assert refused == {"name": "Error", "plain": True, "said": "No block passes."}
    assert exhausted["plain"] is install["plain"] is False
    assert "Traceback" not in exhausted["said"]
    assert any("MemoryError" in line for line in site.console)
    assert after["count"] == 0


@pytest.mark.parametrize("after", [0, 100_000], ids=["in its first turn", "in a later one"])
def test_a_fatal_error_in_the_interpreter_stops_the_engine(site, after):
    assert site.run(f"""
        const engine = make();
        return [(await outcome(engine.run("abort", {{ after: {after} }}))).plain, engine.stopped()];
    """) == [False, True]


def test_each_bad_download_rejects_and_a_new_engine_then_works(site):
    for name, fault in [
        ("runtime/pyscript.js", "missing"),
        ("runtime/pyscript.js", "html"),
        ("runtime/launcher.mjs", "missing"),
        ("runtime/pyodide.asm.mjs", "html"),
        ("runtime/pyodide.asm.wasm", "html"),
        ("runtime/library.bin", "cut"),
        ("ours.bin", "missing"),
        ("worker.py", "missing"),
        ("worker.py", "html"),
    ]:
        site.faults[name] = fault
        said = site.run("return outcome(make().ready)")["said"]
        assert "could not be started" in said, name
        assert "stalled" not in said, name
        site.faults.clear()
    assert site.run("return outcome(make({ archive: 'broken.bin' }).run('count'))")["plain"] is False
    assert site.run("return make().run('count', { to: 2 })")["count"] == 1


def test_a_stall_is_a_failure_but_a_trickle_is_not(site):
    site.faults["broken.bin"] = "stall"
    assert (
        "stalled" in site.run("return outcome(make({ archive: 'broken.bin', patience: 500 }).ready)")["said"]
    )
    site.faults["ours.bin"] = "slow"
    assert site.run("return outcome(make({ patience: 10_000 }).ready)") == "resolved"


def test_a_service_worker_can_answer_every_request(site, files):
    site.run("""
        navigator.serviceWorker.register("keeper.js");
        await new Promise((resolve) => (navigator.serviceWorker.oncontrollerchange = resolve));
    """)
    site.faults.update(dict.fromkeys(files, "missing"))
    assert site.run("return outcome(make().ready)") == "resolved"
