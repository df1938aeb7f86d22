"""DicPF: fair learning from building blocks, without collecting the private column.

The Python API loads on first use, because the browser imports this file and has no `dicpf.research`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dicpf.errors import DicpfError as DicpfError
    from dicpf.research.apart.modeling import make_schema as make_schema
    from dicpf.research.apart.modeling import predict as predict
    from dicpf.research.apart.modeling import train as train
    from dicpf.research.apart.sending import make_message as make_message
    from dicpf.research.auditing import audit as audit
    from dicpf.research.comparing import compare as compare
    from dicpf.research.record import reproduce as reproduce
    from dicpf.research.sources import from_arrays as from_arrays
    from dicpf.research.sources import from_file as from_file
    from dicpf.research.sources import from_frame as from_frame
    from dicpf.research.sources import load as load
    from dicpf.research.training import run as run

_HOMES = {
    "DicpfError": "errors",
    "audit": "research.auditing",
    "compare": "research.comparing",
    "make_message": "research.apart.sending",
    "make_schema": "research.apart.modeling",
    "predict": "research.apart.modeling",
    "reproduce": "research.record",
    "run": "research.training",
    "train": "research.apart.modeling",
} | dict.fromkeys(("from_arrays", "from_file", "from_frame", "load"), "research.sources")
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'dicpf' has no attribute {name!r}")
    return getattr(import_module(f"dicpf.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
