"""The paper's attack (Eq. 10 and 11): evolve guesses at the private column under which the flags look fair.

It follows the released scripts step for step, quirks included. A guess is one integer, whose bit i is
its answer for row i, so a crossover is two masks and a count is `bit_count`.
"""

from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Bools

POPULATION = 200
GENERATIONS = 500
UNSCORED = -1.0


@dataclass(frozen=True, eq=False)
class Evolved:
    guess: Bools
    figure: float  # the fitness that the script reports for the guess
    generation: int  # the one that the guess came from, counted from 1
    sizes: list[int]  # the population at the start and after each generation, until it stops changing


def evolve(flags: Bools, rng: np.random.Generator) -> Evolved | None:
    """One run. None when the first generation drops every guess, as when no row or every row is flagged."""
    rows = len(flags)
    flagged = int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
    guesses = _random_guesses(rows, rng)
    fitness = [UNSCORED] * len(guesses)
    sizes, best = [len(guesses)], None
    for generation in range(1, GENERATIONS + 1):
        _breed(guesses, fitness, rows, rng)
        _score(guesses, fitness, flagged, rows)
        alive = [i for i, gap in enumerate(fitness) if 0 < gap < 1]
        if not alive:
            break
        survivors, reported = _select(alive, fitness)
        figure = min(reported)
        if best is None or figure < best[0]:
            best = figure, generation, guesses[survivors[reported.index(figure)]]
        if survivors == list(range(len(guesses))):
            break  # too few to breed or to cull, and in order: each later generation repeats this one
        guesses, fitness = [guesses[i] for i in survivors], [fitness[i] for i in survivors]
        sizes.append(len(guesses))
    if best is None:
        return None
    packed = np.frombuffer(best[2].to_bytes(rows // 8 + 1, "little"), dtype=np.uint8)
    return Evolved(np.unpackbits(packed, count=rows, bitorder="little").view(bool), best[0], best[1], sizes)


def _share(count: int, percent: int) -> int:
    """Rounded as MATLAB does: halves go up."""
    return (count * percent + 50) // 100


def _random_guesses(rows: int, rng: np.random.Generator) -> list[int]:
    width, every_row = (rows + 7) // 8, (1 << rows) - 1
    noise = rng.bytes(POPULATION * width)
    return [int.from_bytes(noise[i : i + width], "little") & every_row for i in range(0, len(noise), width)]


def _breed(guesses: list[int], fitness: list[float], rows: int, rng: np.random.Generator) -> None:
    """Swap tails between pairs, then overwrite the first slots with mutated copies. In place."""
    size = len(guesses)
    swaps = _share(size, 10)
    draws = rng.random((swaps + _share(size, 1), 3)).tolist()
    for one, other, place in draws[:swaps]:
        first = int(one * size)
        second = (first + 1 + int(other * (size - 1))) % size
        cut = 1 + int(place * (rows - 1))
        difference = (guesses[first] ^ guesses[second]) >> cut << cut
        guesses[first] ^= difference
        guesses[second] ^= difference
        fitness[first] = fitness[second] = UNSCORED
    for slot, (source, place, _) in enumerate(draws[swaps:]):
        guesses[slot] = guesses[int(source * size)] ^ (1 << int(place * rows))
        fitness[slot] = UNSCORED


def _score(guesses: list[int], fitness: list[float], flagged: int, rows: int) -> None:
    """Give each new guess the flags' gap under it. Where that is undefined it stays unscored."""
    total = flagged.bit_count()
    for i, gap in enumerate(fitness):
        if gap == UNSCORED and 0 < (members := guesses[i].bit_count()) < rows:
            hits = (guesses[i] & flagged).bit_count()
            fitness[i] = abs(hits / members - (total - hits) / (rows - members))


def _select(alive: list[int], fitness: list[float]) -> tuple[list[int], list[float]]:
    """The fittest 80%, and the fitness reported for them: the script indexes values that it has sorted."""
    gaps = [fitness[i] for i in alive]
    order = sorted(range(len(gaps)), key=gaps.__getitem__)[: _share(len(gaps), 80)]
    gaps.sort()
    return [alive[i] for i in order], [gaps[i] for i in order]
