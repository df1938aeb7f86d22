"""The programming tasks, for the page, the notebook and the teacher's copy alike."""

from dataclasses import dataclass
from textwrap import dedent, indent


@dataclass(frozen=True)
class Task:
    """`name` is that of the function to write. It goes into saved answers, so it never changes."""

    name: str
    parameters: str
    title: str
    level: int  # the reading level that it suits; General is 1
    text: str  # here and in the hint, `backticks` mark code
    hint: str
    stub: str  # a body that runs, but is wrong
    body: str  # the model solution's
    trial: str  # tries the function on the chosen table

    @property
    def starter(self) -> str:
        return self.code(f"{self.stub}  # Replace this line.")

    @property
    def solution(self) -> str:
        return self.code(self.body)

    def code(self, body: str) -> str:
        body, trial = indent(dedent(body).strip(), "    "), dedent(self.trial).strip()
        return f"def {self.name}({self.parameters}):\n{body}\n\n\n{trial}"


_TASKS = (
    Task(
        "gap",
        "flags, s",
        "Compute the gap",
        level=2,
        text="`flags` says which rows were flagged, and `s` which are in the group. Both hold True or False "
        "for each row. Return how far apart the two groups’ flagged shares are, as a number from 0 to 1.",
        hint="`flags[s]` picks the group’s rows, and `flags[~s]` everyone else’s. The `.mean()` of True and "
        "False values is the share that are True. Either group may be the one that is flagged more.",
        stub="return 0.0",
        body="return abs(flags[s].mean() - flags[~s].mean())",
        trial="gap(y, s)  # the gap of a model that is always right",
    ),
    Task(
        "false_positive_rates",
        "flags, y, s",
        "Who is wrongly flagged?",
        level=2,
        text="A false positive is a row that was flagged, but does not have the outcome `y`. Of the rows "
        "without the outcome, what share was flagged? Return it for the group, then for everyone else.",
        hint="`s & ~y` is True for the group’s rows that lack the outcome. Only those rows count, both above "
        "and below the line of the fraction.",
        stub="return 0.0, 0.0",
        body="return flags[s & ~y].mean(), flags[~s & ~y].mean()",
        trial="""
            flags = plain.ordinary(X, y) >= 0.5
            false_positive_rates(flags, y, s)""",
    ),
    Task(
        "passes",
        "d, X, s, rho",
        "Write the covariance test",
        level=3,
        text="An atom `d` gives each row of `X` a score, `X @ d`. Return True if the covariance of that "
        "score with `s` is at most `rho` in size, and otherwise False. Divide by n − 1, as the paper does.",
        hint="Take its mean from the score, and from `s`. Multiply the two row by row, add up, and divide. "
        "A strong negative link gives as much away as a strong positive one.",
        stub="return True",
        body="""
            score = X @ d
            covariance = (score - score.mean()) @ (s - s.mean()) / (len(s) - 1)
            return abs(covariance) <= rho""",
        trial="""
            rows = offices[0]  # How many of its atoms does the first office send?
            sum(passes(d, X[rows], s[rows], rho) for d in dictionaries[0].T)""",
    ),
    Task(
        "true_share",
        "answers, q",
        "Undo the coins’ bias",
        level=3,
        text="Each row’s answer to “Are you in the group?” was reversed with chance `q`, which pulls the "
        "share of yeses towards a half. From `answers`, return an unbiased estimate of the true share.",
        hint="If the true share is p, the expected share of yeses is p (1 − q) + (1 − p) q. Solve for p.",
        stub="return answers.mean()",
        body="return (answers.mean() - q) / (1 - 2 * q)",
        trial="""
            answers = plain.flip(s, 0.27, rng)
            {"said yes": answers.mean(), "estimate": true_share(answers, 0.27), "truth": s.mean()}""",
    ),
    Task(
        "attack",
        "X, sent, withheld",
        "Write an attacker",
        level=4,
        text="You have the public features `X`, the atoms that were `sent` and those `withheld`, one a "
        "column, but nothing of `s`. Return a score for each row that sorts the group to one end, whichever "
        "end. It must reach an AUC of 0.85.",
        hint="You want a score that is correlated with the withheld atoms’ scores, and not with the sent "
        "ones’. The signs are unknown, so use squared correlations. Whiten `X` first, and the best such "
        "score is an eigenvector.",
        stub="return X[:, 0]",
        body="""
            U, S, _ = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
            U = U[:, S > 1e-9 * S[0]]  # Every linear score is U @ w, for some w.

            def likeness(atoms):  # w @ likeness @ w is that score's mean squared correlation with theirs.
                scores = U.T @ (X @ atoms)
                scores /= np.linalg.norm(scores, axis=0) + 1e-12
                return scores @ scores.T / max(len(atoms.T), 1)

            _, vectors = np.linalg.eigh(likeness(withheld) - 5 * likeness(sent))
            return U @ vectors[:, -1]""",
        trial="plot(attack(X, sent, withheld), by=s)",
    ),
    Task(
        "fit",
        "X, y, s",
        "Beat the ordinary model’s gap",
        level=4,
        text="Train a model, and return a function that flags new rows from their features alone. On rows "
        "that it has not seen, its gap must be at most a third of the ordinary model’s. Its error must be "
        "nearer to the ordinary model’s than to that of doing nothing.",
        hint="A linear score has the same mean in both groups when its weights are at right angles to the "
        "difference between the groups’ mean features. Remove that direction, then fit by least squares.",
        stub="return lambda rows: np.zeros(len(rows), bool)",
        body="""
            centre, delta = X.mean(axis=0), X[s].mean(axis=0) - X[~s].mean(axis=0)
            without = np.eye(len(delta)) - np.outer(delta, delta) / (delta @ delta)
            w = without @ np.linalg.lstsq((X - centre) @ without, y - y.mean(), rcond=1e-9)[0]
            return lambda rows: (rows - centre) @ w + y.mean() >= 0.5""",
        trial="""
            flag = fit(X[training], y[training], s[training])
            plain.score(flag(X[test]), y[test], s[test])""",
    ),
)
TASKS = {task.name: task for task in _TASKS}
