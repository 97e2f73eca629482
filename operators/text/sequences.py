"""Finding given sequences of tokens in documents, and joining them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.kernel import kernel
from portwire.operators.text.n_grams import JOINT
from portwire.ports.documents import Documents, strings
from portwire.ports.table import Array

Phrases = Sequence[Sequence[str]]


def matches(documents: Documents, phrases: Phrases) -> tuple[Array, Array]:
    """In compacted documents: where each match starts, and of which phrase. Shortest come first."""
    sizes = np.array([len(phrase) for phrase in phrases], np.int64)
    starts, spelled = np.cumsum(sizes) - sizes, strings(word for own in phrases for word in own)
    words = pc.index_in(spelled, documents.vocabulary).fill_null(-1).to_numpy().astype(np.int64)
    found = [(np.empty(0, np.int64), np.empty(0, np.int64))]
    for size in np.unique(sizes[sizes > 0]):
        chosen = np.flatnonzero(sizes == size)
        rows = words[starts[chosen, None] + np.arange(size)]
        is_possible = (rows >= 0).all(axis=1)
        positions, which = _matches_of_one_size(documents, rows[is_possible])
        found.append((positions, chosen[is_possible][which]))
    positions, which = map(np.concatenate, zip(*found, strict=True))
    return positions, which


def _matches_of_one_size(documents: Documents, phrases: Array) -> tuple[Array, Array]:
    """Word by word, the starts of phrases are numbered, and positions that fit none drop out."""
    ids, width, size = documents.ids, len(documents.vocabulary), phrases.shape[1]
    opens = np.zeros(width, bool)
    opens[phrases[:, 0]] = True
    positions = np.flatnonzero(opens[ids])
    ends = documents.offsets[documents.offsets.searchsorted(positions, "right")]
    positions = positions[positions + size <= ends]
    wanted, seen = np.zeros(len(phrases), np.int64), np.zeros(len(positions), np.int64)
    for place in range(size):
        wanted, keys = pd.factorize(wanted * width + phrases[:, place])
        seen = pd.Index(keys).get_indexer(pd.Index(seen * width + ids[positions + place]))
        positions, seen = positions[seen >= 0], seen[seen >= 0]
    return positions, np.unique(wanted, return_index=True)[1][seen]


def joined(documents: Documents, phrases: Phrases) -> tuple[Documents, Array]:
    """With each phrase as one token, and the position that each token had. From the left, the
    longest phrase wins.
    """
    documents = documents.compacted()
    ids, sizes = documents.ids.copy(), np.ones(len(documents.ids), np.int32)
    positions, which = matches(documents, phrases)
    own_sizes = np.array([len(phrase) for phrase in phrases], np.int32)[which]
    kept = _join(positions, which + len(documents.vocabulary), own_sizes, ids, sizes)
    vocabulary = pa.concat_arrays([documents.vocabulary, strings(map(JOINT.join, phrases))])
    offsets = kept.searchsorted(documents.offsets)
    return replace(documents, vocabulary=vocabulary, ids=ids[kept], offsets=offsets), kept


@kernel
def _join(positions: Array, new_ids: Array, new_sizes: Array, ids: Array, sizes: Array) -> Array:
    for match, position in enumerate(positions):
        ids[position], sizes[position] = new_ids[match], new_sizes[match]
    kept = np.empty(len(ids), np.int64)
    position = count = 0
    while position < len(ids):
        kept[count] = position
        position += sizes[position]
        count += 1
    return kept[:count]
