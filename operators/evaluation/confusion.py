"""Choosing and ordering the classes of a confusion matrix."""

from collections.abc import Sequence

import numpy as np

from portwire.ports.performance import Confusion


def occurring(confusion: Confusion) -> list[str]:
    """A filter leaves classes in the dictionary that are no row's label or prediction."""
    rows = confusion.totals(confusion.true) + confusion.totals(confusion.predicted)
    return [confusion.classes[place] for place in np.flatnonzero(rows).tolist()]


def among(confusion: Confusion, classes: Sequence[str]) -> Confusion:
    """With these classes, in this order. They include all that occur."""
    if tuple(classes) == confusion.classes:
        return confusion
    known = {name: place for place, name in enumerate(classes)}
    places = np.array([known.get(name, -1) for name in confusion.classes])
    true, predicted = places[confusion.true], places[confusion.predicted]
    return Confusion(tuple(classes), true, predicted, confusion.counts)


def in_order_of(confusion: Confusion, dictionary: Sequence[str]) -> Confusion:
    """Classes that the dictionary lacks come last."""
    ranks = {name: rank for rank, name in enumerate(dictionary)}
    return among(confusion, sorted(confusion.classes, key=lambda name: ranks.get(name, len(ranks))))
