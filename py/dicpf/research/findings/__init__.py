"""Everything that the page reports, one function a finding: `(data, seed)` to a dictionary.

A finding's values are single figures, or tables as {row: {column: figure}}. `dicpf reproduce` prints and
records them, and the page's notes quote them.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeAlias

from threadpoolctl import threadpool_limits

if TYPE_CHECKING:
    from dicpf.research.sources import Data

Finding: TypeAlias = dict[str, Any]

_BY_MODULE = {
    "replication": {
        "table": "sizes and base rates",
        "blocks": "how many blocks pass, and how many of those never moved",
        "learning": "one office's error and passing blocks, round by round",
        "train": "the learner in both modes, beside the paper",
        "sweep": "gap and error from a strict test to none",
        "genetic": "the paper's attack",
    },
    "remade": {
        "methods": "Tables III to V: the eleven methods, beside the printed figures",
        "figure2": "the genetic attack on each method's flags",
        "figure3": "both attacks, on filtered and on unfiltered dictionaries",
        "figure4": "the gap against the number of nonzero coefficients",
        "figure5": "the gap against the number of atoms",
    },
    "models": {
        "steps": "the learner with more steps and lighter penalties",
        "tries": "the lab's four set tries, with Theorem 6's bound",
        "penalty": "the filter and the penalty, apart and together",
        "access": "linear models, by their access to the private column",
        "curves": "the same models, from flagging no one to flagging everyone",
        "coins": "coin flips with more and less noise, beside doing nothing and the ordinary model",
    },
    "privacy": {
        "pattern": "the pattern attack, beside guesses that need no blocks",
        "rows": "how much the attacker's own choice of rows matters",
        "hidden": "the pattern attack on other columns, and on shuffled ones",
        "defences": "what noise hides, and what it costs",
    },
}
ABOUT = {name: about for names in _BY_MODULE.values() for name, about in names.items()}


def compute(name: str, data: "Data", seed: int = 0) -> Finding:
    (module,) = (module for module, names in _BY_MODULE.items() if name in names)
    finding = getattr(import_module(f"{__name__}.{module}"), name)
    with threadpool_limits(1):  # Rounding follows the number of threads, and LFR's search magnifies it.
        return finding(data, seed)
