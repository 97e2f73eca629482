"""Finding where terms of one or more pieces, with wildcards, stand in documents."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_array

from portwire.operators.exploring.pieces import are_words
from portwire.operators.kernel import kernel
from portwire.ports.documents import Documents, Strings
from portwire.ports.table import Array

Term = tuple[str, ...]


class Spans(NamedTuple):
    """Positions among the documents' ids."""

    starts: Array
    stops: Array
    terms: Array

    def take(self, which: Array) -> Spans:
        return Spans(*(part[which] for part in self))


def find(terms: Sequence[Term], documents: Documents) -> Spans:
    """Every occurrence of the distinct terms. All starts walk down a tree of the terms at once."""
    patterns = {piece: None for term in terms for piece in term}
    numbers = {piece: number for number, piece in enumerate(patterns)}
    fits = _fitting_patterns(list(patterns), documents.vocabulary)
    steps, nodes_reached, term_at = _tree([[numbers[piece] for piece in term] for term in terms])
    starts = np.flatnonzero((np.diff(fits.indptr) > 0)[documents.ids])
    ends = documents.offsets[documents.offsets.searchsorted(starts, side="right")]
    nodes, found = np.zeros(len(starts), np.int64), []
    for length in range(1, max(map(len, terms)) + 1):
        options = fits[documents.ids[starts + length - 1]].tocoo()
        wanted = nodes[options.row] * len(patterns) + options.col
        places = steps.searchsorted(wanted).clip(max=len(steps) - 1)
        exists = steps[places] == wanted
        starts, ends = starts[options.row[exists]], ends[options.row[exists]]
        nodes = nodes_reached[places[exists]]
        found.append(Spans(starts, starts + length, term_at[nodes]).take(term_at[nodes] >= 0))
        starts, ends, nodes = (part[starts + length < ends] for part in (starts, ends, nodes))
    return Spans(*map(np.concatenate, zip(*found, strict=True)))


def without_overlaps(spans: Spans) -> Spans:
    """In order. The first to start wins, and then the longest; equal spans all stay."""
    spans = spans.take(np.lexsort((-spans.stops, spans.starts)))
    return spans.take(_winners(spans.starts, spans.stops))


@kernel
def _winners(starts: Array, stops: Array) -> Array:
    wins, start, stop = np.zeros(len(starts), np.bool_), -1, -1
    for span in range(len(starts)):
        if starts[span] >= stop:
            start, stop = starts[span], stops[span]
        wins[span] = starts[span] == start and stops[span] == stop
    return wins


def _tree(terms: list[list[int]]) -> tuple[Array, Array, Array]:
    """Its steps in order, as node × patterns + pattern; where each leads; and each node's term."""
    width = max(map(max, terms)) + 1
    steps: dict[int, int] = {}
    term_at = np.full(sum(map(len, terms)) + 1, -1)
    for number, patterns in enumerate(terms):
        node = 0
        for pattern in patterns:
            node = steps.setdefault(node * width + pattern, len(steps) + 1)
        term_at[node] = number
    keys, nodes = np.array(sorted(steps.items())).T.copy()
    return keys, nodes, term_at


def _fitting_patterns(patterns: list[str], vocabulary: Strings) -> csr_array[Any]:
    """Pieces by patterns. The vocabulary is in order, so those that start alike are neighbours."""
    pieces, is_word = vocabulary.to_pylist(), are_words(vocabulary).to_numpy(zero_copy_only=False)
    fitting = []
    for pattern in patterns:
        prefix, star, rest = pattern.partition("*")
        first = bisect_left(pieces, prefix)
        stop = bisect_left(pieces, prefix + ("\U0010ffff" if star else "\0"))
        places = np.arange(first, stop)
        if star:
            fits = is_word[first:stop]
            if rest:
                like = pc.match_like(vocabulary[first:stop], pattern.replace("*", "%"))
                fits = fits & like.to_numpy(zero_copy_only=False)
            places = places[fits]
        fitting.append(places)
    starts, places = np.cumsum([0, *map(len, fitting)]), np.concatenate(fitting)
    marks = np.ones(len(places), bool), places, starts
    return csr_array(marks, (len(patterns), len(pieces))).T.tocsr()
