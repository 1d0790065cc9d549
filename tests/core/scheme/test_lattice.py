"""Forward-backward and Viterbi, against every path of tiny verses."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.scheme import paper_model, sound_model


def paths(lattice, steps, state=0):
    if not steps:
        yield from [()] * int(lattice.final[state])
        return
    for edge in np.flatnonzero(lattice.source == state):
        for rest in paths(lattice, steps - 1, lattice.target[edge]):
            yield (edge, *rest)


@pytest.mark.parametrize(
    "lattice", [sound_model.LATTICE, paper_model.LATTICE], ids=["sound", "paper"]
)
@settings(max_examples=15)
@given(steps=st.integers(1, 6), seed=st.integers(0, 1000))
def test_against_brute_force(lattice, steps, seed):
    weights = np.random.default_rng(seed).lognormal(0, 2, (steps, 2, len(lattice.source)))
    posteriors, logs = lattice.forward_backward(weights)
    for verse in range(2):
        chances = {
            path: weights[range(steps), verse, path].prod() for path in paths(lattice, steps)
        }
        total, expected = sum(chances.values()), np.zeros_like(weights[:, verse])
        for path, chance in chances.items():
            expected[range(steps), path] += chance / total
        assert logs[verse] == pytest.approx(np.log(total))
        assert posteriors[:, verse] == pytest.approx(expected)
        assert tuple(lattice.viterbi(weights[:, verse])) == max(chances, key=chances.get)


def test_the_default_model_has_one_path_for_each_partition():
    assert [len(list(paths(sound_model.LATTICE, steps))) for steps in range(1, 6)] == [
        1,
        2,
        5,
        15,
        52,
    ]


def test_the_papers_paths_are_the_ways_to_tile_a_verse_with_its_schemes():
    tilings = [
        p
        for n in range(1, 6)
        for p in product(paper_model.SCHEMES, repeat=n)
        if len("".join(p)) == 5
    ]
    assert len(list(paths(paper_model.LATTICE, 5))) == len(tilings)
