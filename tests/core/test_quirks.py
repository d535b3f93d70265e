"""The numbers that keep a crowd out of step. The first two set the phases of the heart and the breath."""

import numpy as np

import lodur


def phases(seed, names):
    crowd = lodur.Crowd(len(names), seed)
    return np.array([(each.beat_phase, each.breath_phase) for each in map(crowd.spawn, names)])


def test_they_are_even_and_unrelated_over_similar_names_and_seeds():
    by_name = phases(1, [f"guard {number}" for number in range(2000)])
    by_seed = np.vstack([phases(seed, ["joe"]) for seed in (*range(200), *(high << 32 for high in range(1, 200)))])
    for drawn in (by_name, by_seed):
        assert len(np.unique(drawn)) == drawn.size
        assert np.histogram(drawn, 4, (0, 1))[0].min() > 0.2 * drawn.size
        assert abs(np.corrcoef(drawn.T)[0, 1]) < 0.15
        assert abs(np.corrcoef(drawn[1:, 0], drawn[:-1, 0])[0, 1]) < 0.15


def test_they_follow_from_the_seed_and_the_name_alone():
    assert np.array_equal(phases(7, ["ann", "Zoë"])[1], phases(7, ["Zoë"])[0])
