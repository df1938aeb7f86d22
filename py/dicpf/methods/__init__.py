"""Every method that can be fitted and compared, in one table. To add one, add an entry.

Those whose knob is the share flagged are the lab's curves, and rows of the findings `access` and `curves`.
"""

from dicpf.errors import DicpfError
from dicpf.methods import coins, ridge, z_sparse
from dicpf.methods.method import SHARE, Access, Method
from dicpf.methods.rivals import fgr, lfr
from dicpf.methods.rivals.fair_pca import FPCA1, FPCA2
from dicpf.methods.rivals.fair_ridge import FKR, FRR
from dicpf.methods.rivals.third_party import DFGR, DFKRR, DFPCA, DFRR

# The methods of the paper's Tables III to V, in its order.
ELEVEN = (FRR, FKR, fgr.METHOD, FPCA1, FPCA2, lfr.METHOD, DFRR, DFKRR, DFGR, DFPCA, z_sparse.METHOD)
METHODS = (
    Method(
        "no access",
        "No access",
        "Ridge regression that makes no attempt at fairness.",
        Access.NONE,
        SHARE,
        lambda trial: trial.by_share(ridge.ridge(trial)),
        follows=(),
    ),
    Method(
        "passing blocks",
        "Passing blocks",
        "Ridge regression on the blocks that the offices sent.",
        Access.OFFICES,
        SHARE,
        lambda trial: trial.by_share(ridge.on_blocks(trial)),
        follows=("rho",),
    ),
    coins.BY_SHARE,
    Method(
        "third party",
        "Third party",
        "Ridge regression on random blocks that a trusted third party has tested.",
        Access.THIRD_PARTY,
        SHARE,
        lambda trial: trial.by_share(ridge.on_approved(trial)),
    ),
    Method(
        "constraint",
        "Seen in training",
        "Ridge regression that is made to give both groups the same average score.",
        Access.TRAINING,
        SHARE,
        lambda trial: trial.by_share(ridge.uncorrelated(trial)),
        follows=(),
    ),
    Method(
        "cut per group",
        "Cut per group",
        "Ridge regression with a cut-off for each group, which flags the same share of both.",
        Access.DECISIONS,
        SHARE,
        ridge.cut_per_group,
        follows=(),
    ),
    coins.BY_EPSILON,
    *ELEVEN,
)


def share_methods() -> list[Method]:
    return [method for method in METHODS if method.knob is SHARE]


def named(name: str) -> Method:
    for method in METHODS:
        if method.name.casefold() == str(name).casefold():
            return method
    names = ", ".join(method.name for method in METHODS)
    raise DicpfError(f"There is no method called {name!r}. Choose from {names}.")
