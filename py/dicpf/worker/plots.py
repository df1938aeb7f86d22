"""The job behind "Save SVG"."""

from collections.abc import Iterator

from dicpf.figures import svg
from dicpf.worker.protocol import Request, Update


def save(request: Request) -> Iterator[Update]:
    """The page sends the drawing that it shows, which may be the build's, with what `standalone` takes."""
    yield Update(values={"file": svg.standalone(**request.settings["plot"])})
