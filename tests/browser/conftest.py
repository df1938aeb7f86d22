from collections import deque

import pytest
from playwright.sync_api import sync_playwright

from dicpf.datasets import dictionaries, tables
from dicpf.worker.jobs import find
from dicpf.worker.protocol import Request
from dicpf.worker.session import Session
from reader import Reader, hosted
from scripts import browsers


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="session")
def browser(playwright):
    return playwright.chromium.launch(
        executable_path=browsers.installed("chromium"), args=browsers.CHROMIUM_FLAGS
    )


@pytest.fixture(scope="session")
def address(built):
    with hosted(built) as url:
        yield url


@pytest.fixture
def new_reader(browser, address):
    """Makes readers, each with a browser profile of its own. None may meet a console error or another origin.

    A test that breaks something on purpose clears `reader.errors`.
    """
    readers = []

    def make(**options):
        context = browser.new_context(**{"service_workers": "block", "reduced_motion": "reduce"} | options)
        readers.append(Reader(context, address))
        return readers[-1]

    yield make
    for reader in readers:
        reader.page.context.close()
    assert [(reader.errors, reader.foreign_requests()) for reader in readers] == [([], [])] * len(readers)


@pytest.fixture
def reader(new_reader):
    return new_reader()


@pytest.fixture(scope="session")
def in_cpython(edition):
    """Runs one of the page's jobs here, and gives its last update."""
    session = Session()
    for name in tables.BUNDLED:
        table = tables.load(edition if name == "crime" else name)
        session.add(name, table, dictionaries.for_table(table))
    return lambda job, payload=None, **settings: deque(find(job)(Request(session, settings, payload)), 1)[0]
