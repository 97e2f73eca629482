"""The kernel study as a scikit-learn script. Only the splits come from Portwire."""

from zlib import crc32

import numpy as np
from making import table
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import euclidean_distances
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

from portwire.operators.rows.drawing import partition
from portwire.process.model import DEFAULT_SEED

SHARES, POWERS = (10, 20, 30, 40), (0.5, 1, 2)
SIGMAS, COSTS = (0.25, 0.5, 1, 2, 4), (0.1, 1, 10, 100, 1000)


def splits(labels, repetition, share):
    """The rows of A and of C, and the fold of each row of A."""
    seed = crc32(f"{DEFAULT_SEED} {repetition}".encode())
    rows = table({"label:nominal:label": labels})
    parts = partition(rows, [share, 40 - share, 60], "stratified", seed)
    a, c = np.flatnonzero(parts == 0), np.flatnonzero(parts == 2)
    return a, c, partition(rows.take(a), [1] * 5, "stratified", seed)


def accuracies(titles, labels, repetitions, shares=SHARES, jobs=None):
    """By repetition, share and power."""
    counts = CountVectorizer(token_pattern=r"[^\W\d_]+").fit_transform(titles)
    labels, found = np.asarray(labels), []
    for repetition in range(repetitions):
        for share in shares:
            a, c, folds = splits(labels, repetition, share)
            x = normalize(counts.multiply(1 / (counts[a].sum(axis=0) + 1)).tocsr())
            within, across = (euclidean_distances(x[rows], x[a]) for rows in (a, c))
            for distances in (within, across):
                distances[distances < 1e-7] = 0  # rounding noise between equal titles
            for power in POWERS:
                searches = {
                    sigma: GridSearchCV(
                        SVC(kernel="precomputed"),
                        {"C": COSTS},
                        cv=PredefinedSplit(folds),
                        n_jobs=jobs,
                    ).fit(_kernel(within, sigma, power), labels[a])
                    for sigma in SIGMAS
                }
                sigma = max(SIGMAS, key=lambda sigma: searches[sigma].best_score_)
                found.append(searches[sigma].score(_kernel(across, sigma, power), labels[c]))
    return np.reshape(found, (repetitions, len(shares), len(POWERS)))


def _kernel(distances, sigma, power):
    return np.exp(-0.5 * (distances / sigma) ** power)
