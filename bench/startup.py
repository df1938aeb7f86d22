"""The yardstick for a cold start: stock Pyodide with NumPy's wheel."""

from pathlib import Path

from playwright.sync_api import Browser

from dicpf.builder import vendor
from dicpf.builder.packing import Files, write_files
from scripts.serving import hosted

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


def stock_cold_start(browser: Browser, folder: Path) -> float:
    """Milliseconds from opening the stock page, with nothing cached, until it has imported NumPy."""
    write_files(stock_files(), folder)
    with hosted(folder) as address, browser.new_context() as context:
        page = context.new_page()
        page.wait_for_timeout(SETTLE)
        page.goto(address)
        return float(page.evaluate("window.started"))
