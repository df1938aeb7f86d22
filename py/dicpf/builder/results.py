"""Run the page's own jobs at build time, for the first paint and for readers without JavaScript."""

import hashlib
import pickle
from collections import deque
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TypeVar

import numpy as np

from dicpf.builder.vendor import cached_folder
from dicpf.datasets import dictionaries
from dicpf.evaluation.study import Study
from dicpf.figures.paper import family
from dicpf.worker.jobs import find
from dicpf.worker.payloads import pack_arrays
from dicpf.worker.protocol import Request, Update
from dicpf.worker.session import Session

T = TypeVar("T")
PACKAGE = Path(__file__).parents[1]


def file_for(job: str, study: Study) -> bytes | None:
    """What the page would send with the job: a demo's `run` gets the table's file that its FILE names."""
    module, function = job.split(".")
    if function == "run" and getattr(import_module(f"dicpf.worker.{module}"), "FILE", None) == "stand-ins":
        return pack_arrays(dictionaries.stand_ins(study.table))
    return None


def outcome(job: str, study: Study) -> Update:
    """The update that a job ends with, at the default settings."""

    def run() -> Update:
        session, name = Session(), family(study.table)
        session.add(name, study.table, study.dictionaries)
        request = Request(session, {"table": name}, file_for(job, study))
        (last,) = deque(find(job)(request), maxlen=1)
        return last

    return remembered(job, study, run)


def remembered(name: str, study: Study, compute: Callable[[], T]) -> T:
    """`compute()`, kept in the user's cache until the study or any of our Python changes."""
    digest = hashlib.sha256(np.__version__.encode())
    for array in study.table.features, study.table.labels, study.table.group, study.dictionaries:
        digest.update(array.tobytes())
    for path in sorted(PACKAGE.rglob("*.py")):
        digest.update(path.read_bytes())

    def fill(folder: Path) -> None:
        (folder / "result").write_bytes(pickle.dumps(compute()))

    return pickle.loads((cached_folder(f"{name}-{digest.hexdigest()[:24]}", fill) / "result").read_bytes())
