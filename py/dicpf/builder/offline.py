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


def service_worker(files: dict[str, bytes], manifest: dict[str, Any], opening: str) -> bytes:
    """It saves what the five first demos need before it activates, and the rest of `files` when asked."""
    names = ("scripts", "runtime", "worker", "archive", "contents")
    needed = (
        "index.html",
        "assets/icon-",
        manifest["tables"][opening]["table"],
        *[manifest[name] for name in names],
    )
    first, rest = {}, {}
    for path, content in sorted(files.items()):
        if path.startswith(needed) and not path.startswith(f"{manifest['scripts']}sections/"):
            first[path] = integrity(content)
        else:
            rest[path] = integrity(content)
    release = json.dumps({"first": first, "rest": rest, "mark": MARK}, indent=0)
    return f"const RELEASE = {release};\n".encode() + (SITE / "service-worker.js").read_bytes()
