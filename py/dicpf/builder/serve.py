"""A static server on loopback, with no header that GitHub Pages would not send."""

import os
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from dicpf.errors import DicpfError

HOST = "127.0.0.1"
PORT = 8000


class Handler(SimpleHTTPRequestHandler):
    # Some systems map these endings wrongly, and browsers then refuse the files.
    extensions_map = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}  # noqa: RUF012

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Server(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # on Windows it would bind a port that is in use
    request_queue_size = 64  # a browser opens many connections at once


def make_server(folder: Path, port: int | None = None) -> ThreadingHTTPServer:
    """With no port: 8000, or any free one if that is taken."""
    try:
        return Server((HOST, PORT if port is None else port), partial(Handler, directory=folder))
    except OSError as error:
        if port is None:
            return make_server(folder, 0)
        raise DicpfError(
            f"Port {port} cannot be used: {error.strerror}. Choose another with --port."
        ) from error


def serve(folder: Path, port: int | None = None) -> None:
    with make_server(folder, port) as server:
        print(f"Serving at http://{HOST}:{server.server_port}/ (Ctrl+C stops it)", flush=True)
        server.serve_forever()
