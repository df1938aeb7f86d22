"""What a published site says about itself: its address, its licences, and what its pages may load."""

import os
import re
from typing import Any

from dicpf.builder import offline, runtime
from dicpf.errors import DicpfError
from dicpf.paths import ROOT

# PyScript makes its worker from a blob, the styles are inline, and a saved image passes as data.
POLICY = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval' '{script}'; worker-src 'self' blob:; "
    "connect-src 'self' blob:; style-src 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self'; "
    "base-uri 'none'; form-action 'none'"
)


def with_policy(page: bytes, inline_script: str) -> bytes:
    """The page with a Content-Security-Policy that allows no other origin, and only this inline script."""
    policy = POLICY.format(script=offline.integrity(inline_script.encode()))
    tag = f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
    return page.replace(b"<head>", f"<head>{tag}".encode(), 1)


def address() -> str:
    """Where the site will be published, ending in a slash, or nothing if that is not known."""
    given = os.environ.get("DICPF_SITE_URL", "")
    if given and not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", given):
        raise DicpfError(f"DICPF_SITE_URL is {given!r}, not an address such as https://example.org/fair/.")
    return given and given.rstrip("/") + "/"


def context() -> dict[str, Any]:
    return {
        "address": address(),
        "mark": offline.MARK,
        "our_licence": (ROOT / "LICENSE").read_text(encoding="utf-8"),
        "licences": runtime.licences(),
    }
