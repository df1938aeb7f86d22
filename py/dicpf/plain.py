"""DicPF as its paper states it (Hu, Borowczak and Chen, IJCNN 2021), with no thought for speed.

    X   the public features, rows × features
    y   the label, 0 or 1 for each row
    s   the private column, 0 or 1 for each row

Start at `run`. The rest of the package does the same arithmetic faster, and is tested against this file.
"""

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator


def run(
    X: Array, y: Array, s: Array, rng: Generator, rho: float = 0.01, penalty: float = 50, rounds: int = 10
) -> dict[str, float]:
    """One trial of the whole method. The paper learns for 1,000 rounds, which takes minutes here."""
    training, test = np.split(rng.permutation(len(X)), [len(X) * 3 // 4])

    sent = []
    for held in np.array_split(training, 3):  # Three offices each hold some rows, with their s.
        D = learn(X[held], rounds)  # 1. An office sums up its rows as a dictionary of atoms,
        sent.append(filter_atoms(D, X[held], s[held], rho))  # 2. and sends those that say little about s.
    W = np.hstack(sent)

    beta = train(W, X[training], y[training], penalty, rng)  # 3. The modeler fits on them, without s.
    flags = predict(W, beta, X)

    guess = attack(flags, rng)  # 4. An attacker tries to work s out from the flags.
    privacy_loss = np.nan if guess is None else float(np.mean(guess == s))
    return score(flags[test], y[test], s[test]) | {"privacy_loss": privacy_loss}


def learn(X: Array, rounds: int) -> Array:
    """K-SVD (Eq. 1): a dictionary D, one atom a column, such that a few atoms rebuild each row of X."""
    D = np.linalg.svd(X.T, full_matrices=False).U
    atoms_per_row = max(X.shape[1] // 10, 1)
    for _ in range(rounds):
        A = np.array([pursue(x, D, atoms_per_row) for x in X])  # the code: X ≈ A Dᵀ
        if np.linalg.norm(X - A @ D.T) < 1e-6:
            break
        for j in np.flatnonzero(A.any(axis=0)):  # Refit each atom to the rows that use it.
            users = A[:, j] != 0
            A[:, j] = 0
            missing = X[users] - A[users] @ D.T  # what those rows lack without it
            U, S, Vt = np.linalg.svd(missing.T, full_matrices=False)
            D[:, j], A[users, j] = U[:, 0], S[0] * Vt[0]
    return D


def pursue(x: Array, D: Array, count: int) -> Array:
    """Orthogonal matching pursuit: weights a, at most `count` of them not 0, such that x ≈ D a."""
    a, picked = np.zeros(D.shape[1]), []
    for _ in range(count):
        likeness = np.abs((x - D @ a) @ D)  # of each atom to what is left of x
        j = likeness.argmax()
        if likeness[j] < 1e-11 or (x @ D[:, j]) ** 2 < np.finfo(float).eps:
            break  # Nothing is left, or the best atom is at right angles to x.
        picked.append(j)
        a[picked] = np.linalg.lstsq(D[:, picked], x)[0]
    return a


def filter_atoms(D: Array, X: Array, s: Array, rho: float) -> Array:
    """The fairness test (Algorithm 1): keep each atom d whose score X d hardly moves with s."""
    links = np.array([np.cov(X @ d, s)[0, 1] for d in D.T])
    return D[:, np.abs(links) <= rho]


def train(W: Array, X: Array, y: Array, penalty: float, rng: Generator, steps: int = 1500) -> Array:
    """The z-Sparse Fair Learner (Eq. 4 to 9): β that lowers ‖X W β − y‖² + 2 · penalty · ‖β‖₁.

    Each step picks one coefficient at random, and gives it its best value while the others stay put.
    """
    P = X @ W  # each row's score on each atom that was sent
    beta = rng.random(len(W.T))
    for _ in range(steps if len(beta) else 0):
        j = rng.integers(len(beta))
        beta[j] = 0
        fit = P[:, j] @ (y - P @ beta)  # how well this atom explains what the others leave
        if abs(fit) > penalty:
            beta[j] = (fit - np.sign(fit) * penalty) / (P[:, j] @ P[:, j])
    return beta


def predict(W: Array, beta: Array, X: Array) -> Array:
    """Flag a row when its score is a half or more from 0, on either side."""
    return np.abs(X @ W @ beta) >= 0.5


def score(flags: Array, y: Array, s: Array) -> dict[str, float]:
    """How unequal the flags are, and how often they are wrong. Flagging no one has a gap of 0."""
    return {"gap": gap(flags, s), "error": float(np.mean(flags != y))}


def gap(flags: Array, s: Array) -> float:
    """Statistical parity (Eq. 12): the difference between the shares flagged in the two groups."""
    if s.all() or not s.any():
        return np.nan  # There is only one group.
    return float(abs(flags[s == 1].mean() - flags[s == 0].mean()))


def attack(flags: Array, rng: Generator, generations: int = 500) -> Array | None:
    """The genetic attack (Eq. 10 and 11): evolve a guess at s under which the flags look fair.

    There is none when every row is flagged, or no row is: all guesses then look alike.
    """
    guesses = rng.integers(2, size=(200, len(flags)))
    best, least = None, np.inf
    for _ in range(generations):
        breed(guesses, rng)
        gaps = np.array([gap(flags, guess) for guess in guesses])
        alive = (gaps > 0) & (gaps < 1)
        if not alive.any():
            break
        guesses, gaps = guesses[alive], gaps[alive]
        fittest = np.argsort(gaps, kind="stable")[: percent(80, len(gaps))]
        guesses = guesses[fittest]
        # The authors' script sorts twice here, so the winner is not always the fittest. We follow it.
        reported = np.sort(gaps)[fittest]
        if reported.min() < least:
            best, least = guesses[reported.argmin()].copy(), reported.min()
    return best


def breed(guesses: Array, rng: Generator) -> None:
    """One generation's changes, in place: some pairs swap tails, and a few copies mutate."""
    count, rows = guesses.shape
    for _ in range(percent(10, count)):
        one, other = rng.choice(count, 2, replace=False)
        cut = rng.integers(1, rows)
        guesses[[one, other], cut:] = guesses[[other, one], cut:]
    for slot in range(percent(1, count)):
        parent, row = rng.integers([count, rows])
        guesses[slot] = guesses[parent]
        guesses[slot, row] ^= 1


def percent(share: int, count: int) -> int:
    """That many hundredths of the count, with a half rounded up as MATLAB does."""
    return (share * count + 50) // 100


# Beside the paper: the model that simply does not ask, and our own repair of it.


def ordinary(X: Array, y: Array) -> Array:
    """Logistic regression by Newton's method, with a penalty of 10 ‖w‖² / 2: each row's probability."""
    Z = np.column_stack([standardise(X), np.ones(len(X))])
    w, penalty = np.zeros(len(Z.T)), np.diag([10] * len(X.T) + [0])  # The intercept is free.
    for _ in range(25):
        eta = 1 / (1 + np.exp(-Z @ w))
        w -= np.linalg.solve(Z.T * (eta * (1 - eta)) @ Z + penalty, Z.T @ (eta - y) + penalty @ w)
    return eta


def flip(s: Array, q: float, rng: Generator) -> Array:
    """An office reverses each answer with chance q = 1 / (1 + e^ε), and sends the result."""
    return s ^ (rng.random(len(s)) < q)


def coin_flips(X: Array, y: Array, answers: Array, q: float) -> Array:
    """Flags with no gap that the flipped answers can see. modeler/coins.py adds the safety checks."""
    u = (answers - q) / (1 - 2 * q)  # s on average
    c, eta = u - u.mean(), ordinary(X, y)
    guesses = [proxy(standardise(X), c, len(X) * penalty) for penalty in (0.001, 0.01, 0.1, 1, 10)]
    pi = min(guesses, key=lambda guess: np.sum((guess - c) ** 2))

    found = [np.full(len(y), y.mean() > 0.5)]  # Doing nothing is the model to beat.
    for cut in 0.5, 0.45, 0.55, 0.4, 0.6:
        side = np.sign(c @ (eta >= cut))  # c @ flags is the gap, but for a positive factor.
        for strength in side * np.geomspace(1e-4, 64, 4000):  # Lean against the proxy until the gap closes.
            flags = eta - strength * pi >= cut
            if side * (c @ flags) <= 0:
                found.append(flags)
                break
    return min(found, key=lambda flags: np.sum(flags != y))


def proxy(Z: Array, c: Array, penalty: float) -> Array:
    """Ridge regression's guess at each row's c, made without the answers of the row's own tenth."""
    guess = np.zeros(len(c))
    for tenth in range(10):
        own = np.arange(len(c)) % 10 == tenth
        seen = np.where(own, 0, c) / np.mean(~own)
        guess[own] = Z[own] @ np.linalg.solve(Z.T @ Z + penalty * np.eye(len(Z.T)), Z.T @ seen)
    return guess


def standardise(X: Array) -> Array:
    return (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)
