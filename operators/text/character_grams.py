"""Runs of characters, cut once from each distinct token."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.kernel import kernel
from portwire.ports.documents import Documents, Strings, as_bytes
from portwire.ports.memory import require_memory
from portwire.ports.table import Array

EDGE = "_"
BYTES_PER_PIECE = 16


def character_grams(
    documents: Documents, lengths: range, word_edges: bool, keep_terms: bool
) -> Documents:
    documents = documents.compacted()
    words = _with_edges(documents.vocabulary) if word_edges else documents.vocabulary
    places, offsets = gram_places(documents.vocabulary, lengths, word_edges, keep_terms)
    token_starts = np.concatenate([[0], np.cumsum(np.diff(offsets)[documents.ids])])
    require_memory(
        BYTES_PER_PIECE * token_starts[-1],
        "Too many character n-grams",
        "Choose fewer lengths, or shorter texts.",
    )
    data, edges = as_bytes(words)
    gram_edges = np.concatenate([[0], np.cumsum(places[:, 1] - places[:, 0])])
    spelled = np.empty(gram_edges[-1], np.uint8)
    _spell(data, edges, places, offsets, spelled)
    grams = pa.LargeStringArray.from_buffers(
        len(places), pa.py_buffer(gram_edges), pa.py_buffer(spelled)
    ).dictionary_encode()
    ids = np.empty(token_starts[-1], np.int32)
    _expand(documents.ids, grams.indices.to_numpy(), offsets, ids)
    offsets = token_starts[documents.offsets]
    # A piece that looks like a stem is none, so the spellings go.
    return Documents(documents.count, documents.fields, grams.dictionary, ids, offsets)


def gram_places(
    words: Strings, lengths: range, word_edges: bool, keep_terms: bool
) -> tuple[Array, Array]:
    """The bytes at which each gram starts and ends in its word, and each word's first gram.

    The marks of the word's edges count as part of it.
    """
    own_sizes = pc.utf8_length(words).to_numpy()
    sizes = own_sizes + 2 * word_edges
    shortest, longest = np.minimum(lengths[0], sizes), np.minimum(lengths[-1], sizes)
    counts = (longest - shortest + 1) * (2 * sizes - shortest - longest + 2) // 2
    counts += keep_terms & ((own_sizes < shortest) | (own_sizes > longest))
    offsets = np.concatenate([[0], np.cumsum(counts)])
    require_memory(
        4 * BYTES_PER_PIECE * offsets[-1], "Too many character n-grams", "Put Tokenize before it."
    )
    places = np.empty((offsets[-1], 2), np.int32)
    data, edges = as_bytes(_with_edges(words) if word_edges else words)
    _place(data, edges, shortest, longest, int(word_edges), offsets, places)
    return places, offsets


def _with_edges(words: Strings) -> Strings:
    mark = pa.scalar(EDGE, words.type)
    return pc.binary_join_element_wise(mark, words, mark, pa.scalar("", words.type))


@kernel
def _place(
    data: Array,
    edges: Array,
    shortest: Array,
    longest: Array,
    margin: int,
    offsets: Array,
    places: Array,
) -> None:
    starts = np.empty(len(data) + 1, np.int32)  # of a word's characters
    for word in range(len(edges) - 1):
        size, byte_count = 0, edges[word + 1] - edges[word]
        for byte in range(byte_count):
            starts[size] = byte
            size += data[edges[word] + byte] & 0xC0 != 0x80
        starts[size] = byte_count
        gram = offsets[word]
        for length in range(shortest[word], longest[word] + 1):
            for first in range(size - length + 1):
                places[gram, 0], places[gram, 1] = starts[first], starts[first + length]
                gram += 1
        if gram < offsets[word + 1]:  # the word itself is kept
            places[gram, 0], places[gram, 1] = margin, byte_count - margin


@kernel
def _expand(tokens: Array, grams: Array, offsets: Array, ids: Array) -> None:
    """As `Documents.split_words` does, several times as fast."""
    filled = np.uint64(0)
    for word in tokens:
        for gram in range(np.uint64(offsets[word]), np.uint64(offsets[word + 1])):
            ids[filled] = grams[gram]
            filled += np.uint64(1)


@kernel
def _spell(data: Array, edges: Array, places: Array, offsets: Array, spelled: Array) -> None:
    filled = 0
    for word in range(len(edges) - 1):
        for gram in range(offsets[word], offsets[word + 1]):
            for byte in range(edges[word] + places[gram, 0], edges[word] + places[gram, 1]):
                spelled[filled] = data[byte]
                filled += 1
