"""py3langid's model, with the walk through a text's bytes compiled."""

from copy import copy
from functools import lru_cache

import numpy as np
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from portwire.operators.kernel import kernel
from portwire.ports.table import Array


class Identifier(LanguageIdentifier):  # type: ignore[misc]
    automaton: tuple[Array, Array, Array]

    def _raw_score(self, text: bytes) -> Array:
        return _scores(np.frombuffer(text, np.uint8), *self.automaton, self.nb_ptc, self.nb_pc)


@lru_cache(maxsize=8)
def identifier_among(codes: tuple[str, ...]) -> Identifier:
    """With none, among all that it knows."""
    if codes:
        identifier = copy(identifier_among(()))
        identifier.set_languages(codes)
    else:
        identifier = Identifier.from_model_file(MODEL_FILE, norm_probs=True)
        moves, rows, features = identifier.tk_nextmove, identifier.tk_row, identifier.tk_output
        identifier.automaton = np.asarray(moves), np.asarray(rows), np.array(features, np.int32)
    identifier.nb_ptc = np.ascontiguousarray(identifier.nb_ptc, np.float32)
    return identifier


@kernel
def _scores(
    text: Array, moves: Array, rows: Array, features: Array, weights: Array, priors: Array
) -> Array:
    """Naive Bayes on ln(1 + count) of the features that the automaton finds. With none, zeros."""
    # A small hash table of the text's own features, where -1 is a free slot.
    slots = 2 * len(text) + 1
    found, counts = np.full(slots, -1, np.int32), np.zeros(slots, np.int32)
    state = np.uint32(0)
    for byte in text:
        state = moves[256 * np.int64(rows[state]) + byte]
        feature = features[state]
        if feature >= 0:
            slot = np.uint32(feature) % np.uint32(slots)
            while found[slot] >= 0 and found[slot] != feature:
                slot = np.uint32(slot + 1 if slot + 1 < slots else 0)
            found[slot] = feature
            counts[slot] += 1
    scores, is_empty = priors.copy(), True
    for place in range(slots):
        if counts[place]:
            factor, own = np.log1p(np.float32(counts[place])), weights[found[place]]
            for language in range(len(scores)):
                scores[language] += factor * own[language]
            is_empty = False
    return np.zeros_like(scores) if is_empty else scores
