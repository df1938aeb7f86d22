"""Every method that can be fitted and compared, in one table. To add one, add an entry.

Those whose knob is the share flagged are the lab's curves, and rows of the findings `access` and `curves`.
"""

from dicpf.methods import ridge
from dicpf.methods.method import SHARE, Access, Method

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
)


def share_methods() -> list[Method]:
    return [method for method in METHODS if method.knob is SHARE]
