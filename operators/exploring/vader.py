"""VADER's scores from its own library, which is spared the work that cannot change them."""

from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from portwire.operators.chunks import chunked
from portwire.ports.runner import Runner
from portwire.ports.table import Array, Series

BATCH = 500
WORDS_BEFORE, WORDS_AFTER = 3, 2
"""How far VADER's rules look from a word."""


def scores_of(texts: Series, runner: Runner) -> Array:
    """The compound score of each text, or NaN for an empty one."""
    codes, distinct = texts.factorize()
    batches = chunked(distinct, BATCH)
    return np.concatenate([*runner.map(_scores, batches, None), [np.nan]]).take(codes)


def _scores(texts: Any, _: None) -> list[float]:
    rate = _analyzer().polarity_scores
    # VADER knows "don't" only with a straight apostrophe, and phones type a curly one.
    return [
        rate(text.replace("’", "'"))["compound"] if text.strip() else np.nan
        for text in texts.tolist()
    ]


class _Analyzer(SentimentIntensityAnalyzer):  # type: ignore[misc]
    """For each rated word, the library goes through the whole text several times."""

    def sentiment_valence(
        self, valence: float, text: Any, word: str, place: int, valences: list[float]
    ) -> Any:
        if word.lower() not in self.lexicon:
            valences.append(valence)
            return valences
        start = max(place - WORDS_BEFORE, 0)
        around = text.words_and_emoticons[start : place + WORDS_AFTER + 1]
        excerpt = SimpleNamespace(words_and_emoticons=around, is_cap_diff=text.is_cap_diff)
        return super().sentiment_valence(valence, excerpt, word, place - start, valences)

    def _but_check(self, words: list[str], valences: list[float]) -> Any:
        """Leaves out the words without a rating, which add nothing to the compound score."""
        kept = [at for at, word in enumerate(words) if valences[at] or word.lower() == "but"]
        return super()._but_check([words[at] for at in kept], [valences[at] for at in kept])


@cache
def _analyzer() -> _Analyzer:
    return _Analyzer()
