"""What a reader's code can and cannot do. Whatever it tries to reach is this test's own server."""

import json
import shutil
import threading
from functools import partial
from http.server import ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

import firefox
import webkit
from cell import Cell
from dicpf.builder.serve import Handler
from reader import BUTTONS, Reader
from scripts import browsers

# Each takes the address of the page's own folder, which the security policy alone would allow.
NETWORK = [
    "js.fetch(URL)",
    "js.Object.getPrototypeOf(js.Object.getPrototypeOf(js.self)).fetch.call(js.self, URL)",
    "request = js.XMLHttpRequest.new(); request.open('GET', URL, False); request.send()",
    "js.WebSocket.new(URL.replace('http', 'ws'))",
    "js.EventSource.new(URL)",
    "js.FontFace.new('a', f'url({URL})').load()",
    "js.importScripts(URL)",
    "from pyodide.http import open_url; open_url(URL)",
    "import urllib.request; urllib.request.urlopen(URL, timeout=1)",
]
STORAGE = ["js.indexedDB.open('x')", "js.navigator.storage.getDirectory()", "js.BroadcastChannel.new('x')"]
CACHE = ["js.caches.open('x')", "js.navigator.serviceWorker.getRegistration()"]
WORKERS = ["js.Worker.new(URL)", "js.SharedWorker.new(URL)"]
PAGE = ["js.postMessage(1)", "js.location.href"]


class Watchful(Handler):
    def parse_request(self):
        self.server.asked.append(self.raw_requestline.decode("latin-1"))
        return super().parse_request()


@pytest.fixture(scope="module")
def host(built):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Watchful, directory=built.parent)) as server:
        server.asked, server.address = [], f"http://127.0.0.1:{server.server_port}/fair/"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def reader(browser, host):
    with browser.new_context(service_workers="block") as context:
        yield Reader(context, host.address).open("#code")


@pytest.fixture
def cell(reader):
    return Cell(reader.page)


def attempt(host, code):
    return f"import js\nURL = '{host.address}leaked'\n{code}"


@pytest.mark.parametrize("code", NETWORK + STORAGE + CACHE + WORKERS + PAGE)
def test_the_network_storage_the_cache_and_workers_are_out_of_reach(cell, host, code):
    cell.run(attempt(host, code), ends="error")
    assert "SyntaxError" not in cell.trouble.inner_text()
    assert not any("leaked" in line for line in host.asked)


def test_pyodides_own_loader_reaches_nothing(cell, host):
    cell.run(attempt(host, "import pyodide_js\npyodide_js.loadPackage(URL + '-1-py3-none-any.whl')\nNone"))
    cell.run("import time; time.sleep(0.3)")
    assert not any("leaked" in line for line in host.asked)


def test_the_same_requests_do_arrive_from_a_worker_with_no_guard(reader, host):
    demos = next(worker for worker in reader.page.workers if worker.evaluate("typeof fetch") == "function")
    assert (
        demos.evaluate("address => fetch(address).then(({ status }) => status)", f"{host.address}control")
        == 404
    )
    assert any("control" in line for line in host.asked)


@pytest.mark.parametrize("code", ["js.eval('1')", "js.Object.constructor('return 1')()"])
def test_the_pages_policy_holds_there(cell, host, code):
    cell.run(attempt(host, code), ends="error")
    expect(cell.trouble).to_contain_text("Content Security Policy")


def test_the_standard_library_all_of_numpy_random_and_assert_are_there(cell):
    names = "statistics fractions decimal csv pprint difflib unittest doctest heapq argparse xml.dom.minidom"
    names += " datetime numpy.polynomial numpy.fft numpy.testing numpy.ma numpy.random.mtrand plain"
    code = f"import {', '.join(names.split())}\nfrom numpy.random import *\nseed(0)\n"
    code += "[Generator(kind(1)).random() for kind in (MT19937, Philox, SFC64, PCG64DXSM)]\n"
    assert cell.run(code + "round(rand(), 6), statistics.median([1, 5, 9])") == "(0.548814, 5)"
    cell.run("assert 1 == 2, 'it works'", ends="error")
    expect(cell.trouble).to_have_text("Line 1: assert 1 == 2, 'it works' AssertionError: it works")
    cell.run("input()", ends="error")
    expect(cell.trouble).to_contain_text("cannot wait for typing")


@pytest.mark.parametrize(
    "code", ["for n in range(200_000): print(n)", "'x' * 10**7", "import os; os.write(1, b'x' * 10**6); None"]
)
def test_a_flood_of_output_is_cut_short(cell, code):
    output = cell.run(code)
    assert 19_000 < len(output) < 21_000
    assert output.endswith("left out.\n")


def test_output_is_never_markup(cell):
    tag = "<img src=x id=made>"
    code = f"class Rich:\n    __repr__ = _repr_html_ = lambda _: '{tag}'\n"
    code += f"print('{tag}', end='')\nplot([1, 2], [3, 4], x_title='{tag}')\nRich()"
    assert cell.run(code) == f"{tag}\n{tag}"
    expect(cell.box.locator(".axis-x")).to_have_text(tag)
    cell.run(f"raise ValueError('{tag}')", ends="error")
    expect(cell.trouble).to_contain_text(f"ValueError: {tag}")
    expect(cell.page.locator("#made")).to_have_count(0)


@pytest.mark.parametrize(
    "code",
    ["np.ones(10**10)", "held = []\nwhile True:\n    held.append(np.empty(10**7))", "import os; os.abort()"],
)
def test_running_out_of_memory_gets_a_sentence_and_costs_the_demos_nothing(cell, reader, code):
    cell.run(code, ends="error")
    expect(cell.status).to_contain_text("memory")
    assert cell.run("len(X) > 0") == "True"
    reader.press(BUTTONS["train"])


@pytest.fixture(params=["firefox", "webkit"])
def tab(request, playwright, tmp_path):
    if request.param == "firefox":
        launch = firefox.launched(
            browsers.installed("firefox") or playwright.firefox.executable_path, tmp_path
        )
    else:
        launch = webkit.launched(shutil.which("WebKitWebDriver") or pytest.skip("install webkit2gtk-driver"))
    with launch as launched:
        yield launched


def test_in_other_browsers_a_cell_runs_and_the_guards_hold(tab, host):
    tries = NETWORK + STORAGE + CACHE + WORKERS + PAGE + ["js.Function('return 1')()"]
    code = f"refused = 0\nfor code in {tries}:\n    try:\n        exec(code)\n"
    code += "    except Exception:\n        refused += 1\nrefused"
    tab.open(f"{host.address}worksheet.html")
    tab.value(f"localStorage['dicpf:/fair/:answers:1:code.cell-1'] = {json.dumps(attempt(host, code))}")
    tab.open(f"{host.address}#code")
    tab.wait_for(".cell .cm-editor")
    tab.press(".cell [name=run]", "\ue007")
    tab.wait_for("#code:is([data-state=done], [data-state=error])")
    assert tab.texts("[data-name=cell-1] .output") == [str(len(tries))], tab.texts("[data-name=cell-1]")
    assert not any("leaked" in line for line in host.asked)
