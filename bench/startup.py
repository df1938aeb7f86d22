"""The yardstick for a cold start: stock Pyodide with NumPy's wheel."""

import mimetypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import Browser

from dicpf.builder import vendor

Files = dict[str, bytes]

# Milliseconds for the browser to finish opening a window, which would otherwise compete with the page.
SETTLE = 1000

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


def stock_files() -> Files:
    wheel = vendor.download("numpy")
    return {name: (vendor.npm_package("pyodide") / name).read_bytes() for name in STOCK_FILES} | {
        wheel.name: wheel.read_bytes(),
        "worker.mjs": STOCK_WORKER.replace("WHEEL", wheel.name).encode(),
        "index.html": STOCK_PAGE.encode(),
    }


def stock_cold_start(browser: Browser) -> float:
    """Milliseconds from opening the stock page, with nothing cached, until it has imported NumPy."""
    with _served(stock_files()) as address, browser.new_context() as context:
        page = context.new_page()
        page.wait_for_timeout(SETTLE)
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
