"""What "See the Python" shows under a section: functions from plain.py, and a few lines that run them."""

import inspect
from dataclasses import dataclass
from textwrap import dedent

from dicpf import plain


@dataclass(frozen=True)
class Listing:
    functions: tuple[str, ...]
    idea: str  # something to try; `backticks` mark code
    trial: str  # ends in a dict, which is shown beside that of the unchanged code

    @property
    def source(self) -> str:
        return "\n\n".join(inspect.getsource(getattr(plain, name)) for name in self.functions).strip()

    @property
    def code(self) -> str:
        return f"{self.source}\n\n\n{dedent(self.trial).strip()}"


# By the ids of their sections, which go into saved answers.
STEPS = {
    "problem": Listing(
        ("ordinary", "standardise", "gap"),
        "Let the model see the private column: pass it `np.column_stack([X, s])`. How far does the gap move?",
        """
        flags = ordinary(X, y) >= 0.5  # fitted and scored on all the rows, where the chart has held-out ones
        {"flagged in the group": flags[s].mean(), "flagged outside it": flags[~s].mean(),
         "gap": gap(flags, s), "error": np.mean(flags != y)}""",
    ),
    "filter": Listing(
        ("filter_atoms",),
        "Test correlation in place of covariance: change `np.cov` to `np.corrcoef`. Which `rho` would then "
        "pass as many atoms as before?",
        """
        passing = [filter_atoms(D, X[rows], s[rows], rho) for D, rows in zip(dictionaries, offices)]
        {f"office {number} sends": len(W.T) for number, W in enumerate(passing, start=1)}""",
    ),
    "train": Listing(
        ("train", "predict", "score"),
        "Put 1 in place of `penalty` in the call to `train`, and add `steps=30_000`. What does the gap do?",
        """
        beta = train(sent, X[training], y[training], penalty, rng)  # one model of the chart's many
        flags = predict(sent, beta, X[test])
        score(flags, y[test], s[test]) | {"share flagged": flags.mean(), "atoms used": np.sum(beta != 0)}""",
    ),
    "attack": Listing(
        ("attack", "breed"),
        "Make it look for the guess under which the flags seem least fair: in `attack`, measure "
        "`1 - gap(flags, guess)`. Does that do better?",
        """
        flags = ordinary(X, y) >= 0.5  # These flags follow s far more than a fair model's would.
        guess = attack(flags, rng)
        {"the attack is right": np.nan if guess is None else np.mean(guess == s),
         "the lazy guess is right": max(s.mean(), 1 - s.mean())}""",
    ),
    "repair": Listing(
        ("flip", "coin_flips", "proxy"),
        "Flip more of the answers, with `q = 0.45`, or fewer. It works best with Income as the data.",
        """
        q = 0.27
        flags = coin_flips(X, y, flip(s, q, rng), q)  # fitted and scored on all the rows
        score(flags, y, s) | {"share flagged": flags.mean(), "error if no one is": y.mean()}""",
    ),
}
