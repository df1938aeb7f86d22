"""The lasso (Eq. 4), solved exactly: minimise ‖Pβ − y‖² + 2λ‖β‖₁, where P = X W.

At the minimum, every atom in use has a correlation pⱼᵀ(y − Pβ) with the residual of exactly λ, with its
coefficient's sign, and no other has more. The solver keeps the first condition true, and brings in the atom
that most breaks the second until none does. This is Goldfarb and Idnani's method (1983), applied to the
lasso's dual. The atoms in use stay linearly independent, however dependent the others are.
"""

import numpy as np

from dicpf.arrays import Floats
from dicpf.errors import DicpfError
from dicpf.numerics.linear import Equations, gram_of

# These two are relative, and a little above what rounding leaves.
FLAT = 1e-14  # a smaller squared distance from the span of the blocks in use counts as 0
SLACK = 1e-11  # a correlation may pass λ by this share of the largest one at β = 0
DRIFT = 1e-8  # if a block in use passes it by this share, rounding has spoilt the result
MOVES_PER_FEATURE = 200  # a guard against rounding that sends the search round in circles


def solve(system: Equations, atoms: Floats, penalty: float, guess: Floats | None = None) -> Floats:
    """β, one for each row of `atoms`. A `guess` shortens the search, and moves no minimum."""
    if not penalty:
        return _least_squares(system, atoms)
    return ActiveSet(system, atoms, penalty).minimise(np.zeros(len(atoms)) if guess is None else guess)


def objective(system: Equations, atoms: Floats, penalty: float, beta: Floats) -> float:
    weights, mean = beta @ atoms, system.label_mean
    squares = system.rows * mean * (1 - mean * system.is_centred)  # yᵀy, since the labels are 0 or 1
    return float(
        squares + weights @ (system.gram @ weights - 2 * system.target) + 2 * penalty * abs(beta).sum()
    )


def _least_squares(system: Equations, atoms: Floats) -> Floats:
    """The shortest β that fits best, found in a basis of the atoms' span, where dependence does no harm."""
    squares, basis = np.linalg.eigh(gram_of(atoms))
    spanned = squares > FLAT * squares.sum()
    lengths, basis = np.sqrt(squares[spanned]), basis[:, spanned]
    variances, axes = np.linalg.eigh(basis.T @ system.gram @ basis)
    varies = variances > FLAT * system.size
    solution = axes[:, varies] @ ((system.target @ basis @ axes)[varies] / variances[varies]) / lengths
    idle = np.linalg.qr(axes[:, ~varies] / lengths[:, None]).Q  # moving along these changes no fitted value
    return atoms @ (basis @ ((solution - idle @ (solution @ idle)) / lengths))


class ActiveSet:
    """The blocks in use. Only the first `count` entries of each array mean anything."""

    def __init__(self, system: Equations, atoms: Floats, penalty: float) -> None:
        self.system, self.atoms, self.penalty = system, atoms, penalty
        room, features = min(atoms.shape), atoms.shape[1]
        self.count = 0
        self.blocks = np.zeros(room, dtype=np.intp)
        self.signs = np.zeros(room)
        self.values = np.zeros(room)
        self.rows = np.zeros((room, features))  # their atoms
        self.factor = np.zeros((room, room))  # F, such that FᵀF is the inverse of their PᵀP

    def minimise(self, guess: Floats) -> Floats:
        """Start from the blocks and signs that `guess` uses."""
        for block in np.flatnonzero(guess).tolist():
            shares, distance = self._project(block)
            if distance:
                self._add(block, np.sign(guess[block]), 0.0, shares, distance)
        largest = np.abs(self.atoms @ self.system.target).max()
        self._settle()
        settled = True
        for _ in range(MOVES_PER_FEATURE * self.atoms.shape[1]):
            correlations = self.atoms @ self._gradient()
            sizes = np.abs(correlations)
            block = int(sizes.argmax())
            # A twin of a block in use ties with it, rounding included, and must not displace it.
            level = sizes.take(self.blocks[: self.count]).max(initial=self.penalty)
            if sizes[block] > level + SLACK * largest:
                self._bring_in(block, np.sign(correlations[block]), sizes[block] - self.penalty)
                settled = False
            elif not settled:
                self._settle()
                settled = True
            elif level <= self.penalty + DRIFT * largest:
                coefficients = np.zeros(len(self.atoms))
                coefficients[self.blocks[: self.count]] = self.values[: self.count]
                return coefficients
            else:
                break
        raise DicpfError("The model did not converge: its blocks are too nearly alike. Raise the penalty.")

    def _gradient(self) -> Floats:
        """Xᵀ(y − Pβ), whose product with an atom is that block's correlation."""
        weights = self.values[: self.count] @ self.rows[: self.count]
        return self.system.target - self.system.gram @ weights

    def _solve(self, products: Floats) -> Floats:
        factor = self.factor[: self.count, : self.count]
        return (factor @ products) @ factor

    def _settle(self) -> None:
        """Make each correlation in use ±λ, letting go of blocks whose coefficients would change sign."""
        while self.count:
            values, signs = self.values[: self.count], self.signs[: self.count]
            values += self._solve(self.rows[: self.count] @ self._gradient() - self.penalty * signs)
            worst = int((values * signs).argmin())
            if values[worst] * signs[worst] >= 0:
                return
            self._remove(worst)

    def _project(self, block: int) -> tuple[Floats, float]:
        """The mix of the columns in use that is nearest to a block's column, and its squared distance."""
        rows, gram, atom = self.rows[: self.count], self.system.gram, self.atoms[block]
        shares = self._solve(rows @ (gram @ atom))
        rest = atom - shares @ rows
        distance = float(rest @ (gram @ rest))
        flat = distance <= FLAT * self.system.size * max(rest @ rest, FLAT * (atom @ atom))
        return shares, 0.0 if flat or self.count == len(self.rows) else distance

    def _bring_in(self, block: int, sign: float, excess: float) -> None:
        """Grow a coefficient until its correlation falls to λ. Any that reaches 0 on the way leaves."""
        grown = 0.0
        while True:
            shares, distance = self._project(block)
            step = excess / distance if distance else np.inf
            values, falls = self.values[: self.count], sign * shares
            (shrinking,) = (falls * self.signs[: self.count] > 0).nonzero()
            limits = values[shrinking] / falls[shrinking]
            if not len(limits) or step <= limits[first := limits.argmin()]:
                break
            values -= limits[first] * falls
            grown += limits[first]
            excess -= limits[first] * distance
            self._remove(shrinking[first])
        if distance:
            values -= step * falls
            self._add(block, sign, sign * (grown + step), shares, distance)

    def _add(self, block: int, sign: float, value: float, shares: Floats, distance: float) -> None:
        new, scale = self.count, distance**-0.5
        self.blocks[new], self.signs[new], self.values[new] = block, sign, value
        self.rows[new] = self.atoms[block]
        self.factor[:new, new] = 0.0
        self.factor[new, :new] = shares * -scale
        self.factor[new, new] = scale
        self.count += 1

    def _remove(self, place: int) -> None:
        """Reflect F so that only its last row involves the leaving block, then drop that row."""
        factor, last = self.factor[: self.count, : self.count], self.count - 1
        mirror = factor[:, place].copy()
        mirror[last] += np.copysign((mirror @ mirror) ** 0.5, mirror[last])
        factor -= np.einsum("i,j->ij", mirror * (2 / (mirror @ mirror)), mirror @ factor)
        for array in (self.blocks, self.signs, self.values, self.rows, factor.T):
            array[place] = array[last]
        self.count = last
