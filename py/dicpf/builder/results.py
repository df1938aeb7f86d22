"""Run the page's own jobs at build time, for the first paint and for readers without JavaScript."""

import hashlib
import inspect
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from dicpf.builder import cache, modules
from dicpf.datasets import dictionaries
from dicpf.evaluation.study import Study
from dicpf.figures.chart import Figure
from dicpf.paper import family
from dicpf.paths import DATA
from dicpf.progress import finish
from dicpf.worker.jobs import find
from dicpf.worker.payloads import pack_arrays
from dicpf.worker.protocol import Request, Update
from dicpf.worker.session import Session

T = TypeVar("T")


def file_for(job: str, study: Study) -> bytes | None:
    """What the page would send with the job: a demo's `run` gets the table's file that its FILE names."""
    if job.endswith(".run") and getattr(import_module(module_of(job)), "FILE", None) == "stand-ins":
        return pack_arrays(dictionaries.stand_ins(study.table))
    return None


def outcome(job: str, study: Study, payload: bytes | None = None, **params: object) -> Update:
    """The update that a job ends with, at the default settings. `params` must follow from the study."""
    payload = payload or file_for(job, study)
    return remembered(
        job, study, partial(last_update, job, study, params, payload), [module_of(job)], payload
    )


def last_update(job: str, study: Study, settings: Mapping[str, Any], payload: bytes | None) -> Update:
    session, name = Session(), family(study.table)
    session.add(name, study.table, study.dictionaries)
    return deque(find(job)(Request(session, {"table": name, **settings}, payload)), maxlen=1)[0]


def figures(jobs: Iterable[str], study: Study) -> dict[str, Figure]:
    return {name: figure for job in jobs for name, figure in outcome(job, study).figures.items()}


def module_of(job: str) -> str:
    return f"dicpf.worker.{job.partition('.')[0]}"


def with_ordinary(study: Study) -> Study:
    """The ordinary model is a yardstick that no setting moves, so its trials travel with the table."""
    counts = remembered(
        "ordinary", study, lambda: finish(study.ordinary()).counts, ["dicpf.evaluation.study"]
    )
    return replace(study, table=replace(study.table, ordinary_counts=counts))


def remembered(
    name: str,
    study: Study,
    compute: Callable[[], T],
    roots: Sequence[str] = (),
    payload: bytes | None = None,
) -> T:
    """`compute()`, kept until the study, a file in data/ or the code changes.

    The code is the file that defines `compute`, and all that `roots` can reach: by default, everything.
    """
    home = Path(inspect.getfile(getattr(compute, "func", compute)))
    code = modules.reachable(roots) if roots else set(modules.PACKAGE.rglob("*.py"))
    inputs = [
        np.__version__,
        _contents([study, payload]),
        cache.fingerprint(code, modules.PACKAGE),
        cache.fingerprint([home], home.parent),
        cache.fingerprint(DATA.rglob("*"), DATA),
    ]
    return pickle.loads(cache.kept(name, inputs, lambda: pickle.dumps(compute())))


def _contents(value: object) -> object:
    """The value with every field spelt out and every array hashed, so that its repr leaves nothing out."""
    if is_dataclass(value):
        return {field.name: _contents(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, list | tuple):
        return [_contents(item) for item in value]
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype.str, _contents(value.tobytes())
    return hashlib.sha256(value).hexdigest() if isinstance(value, bytes) else value
