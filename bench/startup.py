"""Cold start in Chromium: our runtime beside stock Pyodide with NumPy's wheel. Run it to print both."""

import gzip
import mimetypes
import shutil
import statistics
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import Browser, sync_playwright

from dicpf.builder import runtime, vendor
from dicpf.paths import SITE

Files = dict[str, bytes]

STOCK_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")

# Pyodide as its guide starts it in a worker. PyScript, which would slow it, is left out.
STOCK_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const python = await loadPyodide({ packages: [new URL("WHEEL", location.href).href] });
python.runPython("import numpy");
postMessage("ready");
"""

STOCK_PAGE = """<!doctype html><script>
const worker = new Worker("worker.mjs", { type: "module" });
window.started = new Promise((onmessage, onerror) => Object.assign(worker, { onmessage, onerror }))
  .then(() => performance.now());
</script>"""

OUR_PAGE = """<!doctype html><script type="module">
import { createEngine } from "./engine.js";
window.started = createEngine({ runtime: ".", worker: "worker.py", archive: "package.bin" }).ready
  .then(() => performance.now());
</script>"""


def stock_files() -> Files:
    wheel = vendor.download("numpy")
    return {name: (vendor.npm_package("pyodide") / name).read_bytes() for name in STOCK_FILES} | {
        wheel.name: wheel.read_bytes(),
        "worker.mjs": STOCK_WORKER.replace("WHEEL", wheel.name).encode(),
        "index.html": STOCK_PAGE.encode(),
    }


def our_files() -> Files:
    """The runtime and our code, without the page, its table or Plotly."""
    return {name: content for name, content in runtime.runtime_files().items() if name != "plotly.js"} | {
        "package.bin": runtime.package_archive(),
        "engine.js": (SITE / "js" / "engine.js").read_bytes(),
        "worker.py": (SITE / "worker.py").read_bytes(),
        "index.html": OUR_PAGE.encode(),
    }


def gzipped_bytes(files: Files) -> int:
    return sum(len(gzip.compress(content, 6)) for content in files.values())


def stock_cold_start(browser: Browser) -> float:
    """Milliseconds from opening the stock page, with nothing cached, until it has imported NumPy."""
    return cold_start(browser, stock_files())


def cold_start(browser: Browser, files: Files) -> float:
    with _served(files) as address, browser.new_context() as context:
        page = context.new_page()
        page.goto(address)
        return float(page.evaluate("window.started"))


@contextmanager
def _served(files: Files) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            name = self.path.lstrip("/")
            if name not in files:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Type", mimetypes.guess_type(name)[0] or "application/octet-stream")
            self.end_headers()
            self.wfile.write(files[name])
            return None

        def log_message(self, *_: object) -> None:
            """Requests are not printed."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/index.html"
        finally:
            server.shutdown()


def main(repeats: int = 5) -> None:
    stock, ours = stock_files(), our_files()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        pairs = [(cold_start(browser, stock), cold_start(browser, ours)) for _ in range(repeats)]
    for name, files, times in zip(("stock", "ours"), (stock, ours), zip(*pairs, strict=True), strict=True):
        print(f"{name:6}{gzipped_bytes(files) / 1e6:6.2f} MB gzipped {statistics.median(times):7.0f} ms")
    print(f"ours / stock, median of {repeats} pairs: {statistics.median(b / a for a, b in pairs):.2f}")


if __name__ == "__main__":
    main()
