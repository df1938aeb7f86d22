"""Drives a stock Firefox over WebDriver BiDi, which it speaks with no driver program in between."""

import json
import os
import subprocess
import time
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

PATIENCE = 120
PREFERENCES = {
    # Without this, and the variable that lets it count, Firefox calls its maker's servers on its own account.
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,  # it would take the keyboard
}


class Firefox:
    """One tab. Scripts are the text of a JavaScript expression, and their values come back as JSON."""

    def __init__(self, socket):
        self.socket, self.numbers, self.errors = socket, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(PATIENCE))).get("id") != number:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, address):
        self.send("browsingContext.navigate", context=self.tab, url=address, wait="complete")

    def value(self, script):
        expression = f"Promise.resolve({script}).then((value) => JSON.stringify(value ?? null))"
        said = self.send(
            "script.evaluate", expression=expression, target={"context": self.tab}, awaitPromise=True
        )
        assert said["type"] == "success", said
        return json.loads(said["result"]["value"])

    def wait_for(self, selector):
        deadline = time.monotonic() + PATIENCE
        while not self.value(f"Boolean(document.querySelector({json.dumps(selector)}))"):
            assert time.monotonic() < deadline, (selector, self.errors)
            time.sleep(0.1)

    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map((n) => n.innerText)")

    def press(self, selector, *keys, holding=None):
        """Focus a control, and press real keys."""
        self.value(f"document.querySelector({json.dumps(selector)}).focus()")
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        if holding:
            strokes = [{"type": "keyDown", "value": holding}, *strokes, {"type": "keyUp", "value": holding}]
        keyboard = {"type": "key", "id": "keyboard", "actions": strokes}
        self.send("input.performActions", context=self.tab, actions=[keyboard])


@contextmanager
def launched(program, profile):
    """What it downloads goes into the `profile` folder."""
    preferences = PREFERENCES | {"browser.download.dir": str(profile)}
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items()]
    (profile / "user.js").write_text("".join(lines))
    command = [
        program,
        "--headless",
        "--no-remote",
        "--profile",
        profile,
        "--remote-debugging-port=0",
        "about:blank",
    ]
    announcement = profile / "WebDriverBiDiServer.json"
    with subprocess.Popen(command, env=os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}) as process:
        try:
            deadline = time.monotonic() + PATIENCE
            while not (announcement.exists() and announcement.stat().st_size):
                assert process.poll() is None and time.monotonic() < deadline, "Firefox did not start."
                time.sleep(0.1)
            port = json.loads(announcement.read_bytes())["ws_port"]
            with connect(f"ws://127.0.0.1:{port}/session", proxy=None, ping_interval=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
