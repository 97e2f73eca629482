"""The searches that sum roughly, on more rows than they take at a time, against a full sort."""

import numpy as np
import pytest
from making import table
from pairing import crossed, numerical, rows


def awkward_rows(random, count):
    """Short and long, with values of all sizes, near copies, lone words and empty rows."""
    fullness = random.choice([0.2, 1, 20], (count, 1), p=[0.5, 0.45, 0.05])
    data = (random.random((count, 200)) < fullness / np.arange(1, 201)) * 1.0
    data *= random.choice([1e-7, 1e-3, 1, 2, 3], data.shape, p=[0.05, 0.05, 0.5, 0.2, 0.2])
    long = (np.arange(200) < 150) * 1.0
    data[::97] = long * (1 + 1e-2 * random.random(data[::97].shape))
    data[:, -3:], data[5::41], data[3::1500] = 0, 0, np.eye(200)[-1]
    data[8::2500, -2] = 1e-7
    data[9] = np.eye(200)[-2]
    return data


@pytest.mark.parametrize("k", [1, 10])
@pytest.mark.parametrize("measure", ["CosineSimilarity", "InnerProductSimilarity"])
def test_the_nearest_are_the_best_of_the_dense_product(measure, k):
    random = np.random.default_rng(k)
    requests, references = awkward_rows(random, 300), awkward_rows(random, 9000)
    sides = table({}, requests), table({}, references)
    found = rows(crossed(*sides, numerical(measure), only_top_k=True, k=k)).reshape(-1, k, 3)
    scores = requests @ references.T
    if measure == "CosineSimilarity":
        lengths = np.outer(*(np.linalg.norm(side, axis=1) for side in (requests, references)))
        scores /= np.where(lengths, lengths, 1)
    best = -np.sort(-scores, axis=1)[:, :k]
    np.testing.assert_allclose(found[:, :, 2], best, rtol=0, atol=2e-12)
    own = np.take_along_axis(scores, found[:, :, 1].astype(int) - 1, 1)
    np.testing.assert_allclose(own, best, rtol=0, atol=2e-12)
