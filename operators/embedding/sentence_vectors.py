"""From texts to sentence embeddings: each distinct text once, and only if it is not on disk."""

import hashlib
from collections.abc import Sequence

import numpy as np

from portwire.operators.contract import Context
from portwire.operators.embedding.dense import require_room
from portwire.operators.embedding.encoder import Reading, encoded
from portwire.operators.embedding.vector_cache import VectorCache
from portwire.ports.table import Array

CHUNK_TOKENS = 4000
"""About half a second of work, after which progress is shown, Stop heeded and the cache filled."""
CHARACTERS_PER_TOKEN = 4


def sentence_vectors(texts: Sequence[str], reading: Reading, context: Context) -> Array:
    settings = f"{reading.digest} {reading.piece_tokens} {reading.pieces} "
    # The empty text tells the width before any dear work is done.
    keys = {text: hashlib.sha256((settings + text).encode()).digest() for text in ("", *texts)}
    cache = VectorCache(context.caches)
    known = cache.find(keys.values())

    def add(chunks: Sequence[Sequence[str]]) -> None:
        for chunk, vectors in zip(chunks, context.map(encoded, chunks, reading), strict=True):
            made = {keys[text]: row.tobytes() for text, row in zip(chunk, vectors, strict=True)}
            cache.keep(made)
            known.update(made)

    if keys[""] not in known:
        add([[""]])
    width = len(np.frombuffer(known[keys[""]], np.float32))
    require_room(len(texts), width)
    add(_chunks([text for text, key in keys.items() if key not in known], reading))
    if cache.fault:
        context.warn(
            f"Vectors cannot be kept in '{cache.path}' ({cache.fault}), so each run makes them "
            "anew. Delete that file, or set PORTWIRE_CACHE_DIR to another folder."
        )
    numbers = b"".join(known[keys[text]] for text in texts)
    return np.frombuffer(numbers, np.float32).reshape(len(texts), width)


def _chunks(texts: Sequence[str], reading: Reading) -> list[list[str]]:
    """Texts of like length stand together, as only those can share a batch."""
    chunks: list[list[str]] = []
    room = 0
    for text in sorted(texts, key=len):
        if room <= 0:
            chunks.append([])
            room = CHUNK_TOKENS
        chunks[-1].append(text)
        room -= min(len(text) // CHARACTERS_PER_TOKEN + 2, reading.piece_tokens * reading.pieces)
    return chunks
