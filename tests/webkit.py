"""Drives WebKitGTK, the engine of Safari, through its WebDriver server on a display of its own."""

import json
import os
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection

from firefox import PATIENCE, Firefox


class WebKit(Firefox):
    """The same tab, over the older protocol, which does not report the console."""

    def __init__(self, port):
        self.port, self.path, self.errors = port, "/session", []
        self.path += "/" + self.send("", capabilities={})["sessionId"]

    def send(self, command, verb="POST", **params):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request(verb, self.path + command, json.dumps(params))
        with connection.getresponse() as response:
            said = json.load(response)["value"]
        assert response.status == 200, said
        return said

    def open(self, address):
        self.send("/url", url=address)

    def value(self, script):
        return self.send("/execute/sync", script=f"return {script}", args=[])

    def press(self, selector, *keys):
        (element,) = self.send("/element", using="css selector", value=selector).values()
        self.send(f"/element/{element}/value", text="".join(keys))


@contextmanager
def launched(program):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ExitStack() as stack:

        def start(*command, **options):
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, **options))
            stack.callback(process.terminate)
            return process

        screen = start("Xvfb", "-displayfd", "1", "-nolisten", "tcp", stdout=subprocess.PIPE, text=True)
        display = {"DISPLAY": f":{screen.stdout.readline().strip()}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        driver = start(program, f"--port={port}", env=os.environ | display)
        deadline = time.monotonic() + PATIENCE
        while not _listens(port):
            assert driver.poll() is None and time.monotonic() < deadline, "WebKit's driver did not start."
            time.sleep(0.1)
        tab = WebKit(port)
        stack.callback(tab.send, "", "DELETE")
        yield tab


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
