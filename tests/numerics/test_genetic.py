import math

import numpy as np
import pytest

from dicpf.attacks.genetic import evolve


def matlab_round(value):
    return math.floor(value + 0.5 + 1e-9)


def literal(flags, rng):
    """The attack as its description reads: arrays of bits, every guess scored anew, all 500 generations."""
    rows = len(flags)
    noise = np.frombuffer(rng.bytes(200 * math.ceil(rows / 8)), np.uint8).reshape(200, -1)
    population = np.unpackbits(noise, axis=1, bitorder="little")[:, :rows].astype(bool)
    records = []
    for generation in range(1, 501):
        size = len(population)
        for _ in range(matlab_round(0.1 * size)):
            first = int(rng.random() * size)
            second = (first + 1 + int(rng.random() * (size - 1))) % size
            cut = 1 + int(rng.random() * (rows - 1))
            population[[first, second], cut:] = population[[second, first], cut:]
        for slot in range(matlab_round(0.01 * size)):
            source, place, _ = rng.random(3)
            copy = population[int(source * size)].copy()
            copy[int(place * rows)] ^= True
            population[slot] = copy
        fitness = np.array(
            [abs(flags[g].mean() - flags[~g].mean()) if 0 < g.sum() < rows else 0 for g in population]
        )
        alive = (fitness != 0) & (fitness != 1)
        population, fitness = population[alive], fitness[alive]
        if not len(population):
            break
        order = np.argsort(fitness, kind="stable")
        value, kept = fitness[order], matlab_round(0.8 * len(population))
        population, reported = population[order[:kept]], value[order[:kept]]
        records.append((reported.min(), generation, population[reported.argmin()].copy()))
    return min(records, key=lambda record: record[0])


@pytest.mark.parametrize(
    ("rows", "seed"), [(1993, 0), (1993, 1), (64, 2), (101, 3), (12, 4), (5, 5), (40, 6)]
)
def test_the_attack_equals_a_literal_loop_draw_for_draw(rows, seed):
    flags = np.random.default_rng(seed).permutation(rows) < 0.4 * rows
    ours, theirs = np.random.default_rng(seed), np.random.default_rng(seed)
    evolved = evolve(flags, ours)
    figure, generation, guess = literal(flags, theirs)
    assert (evolved.figure, evolved.generation) == (figure, generation)
    np.testing.assert_array_equal(evolved.guess, guess)
    assert ours.random() == theirs.random()


def test_the_population_is_down_to_two_by_generation_twenty():
    sizes = evolve(np.arange(1993) % 3 == 0, np.random.default_rng(0)).sizes
    assert sizes[:3] == [200, 160, 128]
    assert sizes[20] == sizes[-1] == 2


@pytest.mark.parametrize("flag", [False, True])
def test_flags_that_are_all_alike_leave_nothing_to_attack(flag):
    assert evolve(np.full(50, flag), np.random.default_rng(0)) is None
