"""N-grams, found on token ids so that each distinct one is spelled once."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.text.splitting import split_each
from portwire.ports.documents import Documents


def term_grams(documents: Documents, longest: int) -> Documents:
    """At each position the token, then the runs that start there, shortest first."""
    documents = documents.compacted()
    words, ids, offsets = documents.vocabulary, documents.ids, documents.offsets
    positions = np.arange(len(ids))
    runs_here = np.minimum(np.repeat(offsets[1:], np.diff(offsets)) - positions, longest)
    starts = np.concatenate([[0], np.cumsum(runs_here)])
    result = np.empty(starts[-1], np.int32)
    result[starts[:-1]] = ids
    vocabulary, grams = [words], ids
    for length in range(2, longest + 1):
        long_enough = runs_here[positions] >= length
        positions = positions[long_enough]
        keys = grams[long_enough].astype(np.int64) * len(words) + ids[positions + length - 1]
        encoded = pa.array(keys).dictionary_encode()
        grams = encoded.indices.to_numpy()
        result[starts[positions] + length - 1] = grams + sum(map(len, vocabulary))
        shorter, last = np.divmod(encoded.dictionary.to_numpy(), max(len(words), 1))
        joint = pa.scalar("_", words.type)
        vocabulary.append(
            pc.binary_join_element_wise(vocabulary[-1].take(shorter), words.take(last), joint)
        )
    return replace(
        documents, vocabulary=pa.concat_arrays(vocabulary), ids=result, offsets=starts[offsets]
    )


def character_grams(documents: Documents, length: int, keep_terms: bool) -> Documents:
    def pieces(word: str) -> list[str]:
        if len(word) <= length:
            return [word]
        grams = [word[start : start + length] for start in range(len(word) - length + 1)]
        return [*grams, word] if keep_terms else grams

    return split_each(documents, pieces)
