"""The script that PyScript runs in its worker: it joins the page's messages to the jobs."""

import gc
import json
import sys
import traceback
from typing import Any

import host
from polyscript import xworker


def receive(event: Any) -> None:
    try:
        obey(event.data)
    except Exception:  # Such as a file too large for memory. The page must not be left waiting.
        host.post("failed", event.data.id, traceback.format_exc())


def obey(message: Any) -> None:
    if message.kind == "start":
        payload = None if message.bytes is None else message.bytes.to_bytes()
        bridge.start(message.id, message.job, json.loads(message.params), payload)
    elif message.kind == "cancel":
        bridge.cancel(message.id)
    elif message.kind == "install":
        host.unpack(message.bytes)
        sys.path_importer_cache.clear()  # Python remembers what each folder held.
        host.post("done", message.id)


# Importing makes many objects and little garbage. What it made is then set aside, so no job stops to scan it.
gc.disable()
try:
    # These, and all that they import, load with Python. The rest of our code follows once it is ready.
    from dicpf.worker import attack, jobs, study, sweep, train  # noqa: F401
    from dicpf.worker.bridge import Bridge
except Exception:
    host.post("crashed", None, traceback.format_exc())
else:
    gc.freeze()
    gc.enable()
    bridge = Bridge(jobs.start, post=host.post, turn_taker=host.turn_taker)
    xworker.onmessage = host.guarded(receive)
    host.post("ready")
