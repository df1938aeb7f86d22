"""Doing nothing and the ordinary model, in the shape of methods, so that they meet the very same trials."""

from dicpf.methods.method import Access, Knob, Method
from dicpf.modeler import ordinary

NO_KNOB = Knob("", (0,), default=0)
NOTHING = Method(
    "do nothing",
    "Do nothing",
    "It gives everyone the commoner answer.",
    Access.NONE,
    NO_KNOB,
    lambda trial: lambda _: ordinary.do_nothing(trial.labels, trial.features.shape[1]),
)
ORDINARY = Method(
    "ordinary",
    "The ordinary model",
    "It is logistic regression that makes no attempt at fairness.",
    Access.NONE,
    NO_KNOB,
    lambda trial: lambda _: ordinary.fit(trial.features, trial.labels, trial.equations),
)
