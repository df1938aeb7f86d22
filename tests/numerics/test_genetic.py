import numpy as np
import pytest

from dicpf import plain
from dicpf.attacks.genetic import evolve


class AsTheFastCodeDraws:
    """Answers the plain attack's requests from a generator, spending its numbers as `evolve` does."""

    def __init__(self, rng):
        self.rng = rng

    def choice(self, count, size, replace):
        first = self.integers(0, count)
        return first, (first + self.integers(1, count)) % count

    def integers(self, low, high=None, size=None):
        if size:
            noise = np.frombuffer(self.rng.bytes(size[0] * -(-size[1] // 8)), np.uint8).reshape(size[0], -1)
            return np.unpackbits(noise, axis=1, count=size[1], bitorder="little")
        if high is None:
            return (self.rng.random(3)[:2] * low).astype(int)
        return low + int(self.rng.random() * (high - low))


@pytest.mark.parametrize(
    ("rows", "seed"), [(1993, 0), (1993, 1), (64, 2), (101, 3), (12, 4), (5, 5), (40, 6)]
)
def test_the_attack_equals_the_plain_one_draw_for_draw(rows, seed):
    flags = np.random.default_rng(seed).permutation(rows) < 0.4 * rows
    ours, theirs = np.random.default_rng(seed), np.random.default_rng(seed)
    evolved = evolve(flags, ours)
    np.testing.assert_array_equal(evolved.guess, plain.attack(flags, AsTheFastCodeDraws(theirs)))
    by_then = plain.attack(flags, AsTheFastCodeDraws(np.random.default_rng(seed)), evolved.generation)
    np.testing.assert_array_equal(evolved.guess, by_then)
    assert ours.random() == theirs.random()


def test_the_population_is_down_to_two_by_generation_twenty():
    sizes = evolve(np.arange(1993) % 3 == 0, np.random.default_rng(0)).sizes
    assert sizes[:3] == [200, 160, 128]
    assert sizes[20] == sizes[-1] == 2


@pytest.mark.parametrize("flag", [False, True])
def test_flags_that_are_all_alike_leave_nothing_to_attack(flag):
    assert evolve(np.full(50, flag), np.random.default_rng(0)) is None
    assert plain.attack(np.full(50, flag), np.random.default_rng(0)) is None
