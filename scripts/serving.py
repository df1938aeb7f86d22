"""A built site, served for a test or the benchmark."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dicpf.builder.serve import HOST, make_server


@contextmanager
def hosted(site: Path) -> Iterator[str]:
    """The site's address, under a sub-path, for as long as a test or the benchmark needs it."""
    with make_server(site.parent, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{HOST}:{server.server_port}/{site.name}/"
        finally:
            server.shutdown()
