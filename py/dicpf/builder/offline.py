"""The service worker, with the list of this release's files written into it."""

import base64
import hashlib
import json
from typing import Any

from dicpf.paths import SITE

# Tells our front page from another project's at the same address.
MARK = '<meta name="generator" content="dicpf">'


def integrity(content: bytes) -> str:
    """A hash in the form that `fetch` and a Content-Security-Policy take."""
    return f"sha256-{base64.b64encode(hashlib.sha256(content).digest()).decode()}"


def with_service_worker(files: dict[str, bytes], manifest: dict[str, Any], opening: str) -> dict[str, bytes]:
    """It saves what the first demos need before it activates, and the rest of `files` when asked.

    The files for a reader's own Python wait until they have opened a cell.

    It and the front page both get the release's name, so that neither takes the other for its own by mistake.
    """
    name = integrity(repr({path: integrity(content) for path, content in sorted(files.items())}).encode())[
        7:19
    ]
    files = files | {
        "index.html": files["index.html"].replace(b"<html", f'<html data-release="{name}"'.encode(), 1)
    }
    parts = ("scripts", "runtime", "worker", "archive", "contents")
    needed = (
        "index.html",
        "assets/icon-",
        "assets/figures-",
        manifest["tables"][opening]["table"],
        *[manifest[part] for part in parts],
    )
    groups: dict[str, dict[str, str]] = {"first": {}, "rest": {}, "cells": {}}
    for path, content in sorted(files.items()):
        is_first = path.startswith(needed) and not path.startswith(f"{manifest['scripts']}sections/")
        is_for_cells = path.startswith((manifest["cells"], f"{manifest['scripts']}sections/cells"))
        groups["cells" if is_for_cells else "first" if is_first else "rest"][path] = integrity(content)
    release = json.dumps({"name": name, **groups, "mark": MARK}, indent=0)
    script = f"const RELEASE = {release};\n".encode() + (SITE / "service-worker.js").read_bytes()
    return files | {"service-worker.js": script}
