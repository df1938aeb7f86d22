"""DFPCA, PCA behind a third party (Hu et al. 2019).

DFRR's ridge, on all the principal components within the span of the passing directions. Ridge gives the same
score on any orthonormal basis of that span, so the components need not be found. Once the passing directions
span the features, the third party has no effect.
"""

from dicpf.methods import ridge
from dicpf.methods.method import Access, Method, Trial, Tuner
from dicpf.methods.rivals.groups import mean_difference
from dicpf.methods.rivals.third_party import KNOB, PENALTY, ask, span
from dicpf.modeler.model import Model
from dicpf.numerics.linear import gram_of


def fit(trial: Trial) -> Tuner:
    passing = ask(mean_difference(trial), trial.rng)
    return lambda r: Model(ridge.solve(trial.equations, PENALTY, gram_of(span(passing(r)))), by_size=True)


METHOD = Method(
    "DFPCA",
    "PCA behind a third party",
    "It turns the random blocks that the third party passes into summaries, and learns from those.",
    Access.THIRD_PARTY,
    KNOB,
    fit,
)
