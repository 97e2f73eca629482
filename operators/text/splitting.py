"""The ways in which Tokenize splits text."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from portwire.operators.patterns import between_matches
from portwire.operators.text.scripts import UNSPACED
from portwire.ports.documents import Documents, Strings, as_bytes

if TYPE_CHECKING:
    from portwire.operators.text.letters import WordKind

ABBREVIATIONS = "mr mrs ms dr prof st jr sr vs e.g i.e cf fig approx u.s a.m p.m z.b bzw ca nr"
OTHER_STOPS = regex.compile(r"(?<=[。！？؟।][」』”）]*)(?![。！？」』”）])\s*")
"""The ends of sentences that Punkt does not know."""
UNSPACED_SHARE = 0.002


def at_non_letters(documents: Documents, kind: "WordKind" = "non letters") -> Documents:
    from portwire.operators.text.letters import letter_runs

    # Case and accents never move a word's edges, so what is pending can follow the split.
    return documents.split_words(*letter_runs(documents.vocabulary, kind)).settled()


def at_characters(documents: Documents, characters: str) -> Documents:
    documents = documents.settled()
    any_of = "".join(f"\\x{{{ord(character):x}}}" for character in characters)
    return _split(
        documents, pc.split_pattern_regex(documents.vocabulary.fill_null(""), f"[{any_of}]+")
    )


def at_matches(documents: Documents, pattern: "regex.Pattern[str]") -> Documents:
    return split_each(documents, partial(between_matches, pattern))


def linguistically(documents: Documents, words: bool) -> Documents:
    """Into sentences, or into words and punctuation. Neither needs a trained model."""
    from nltk.tokenize import NLTKWordTokenizer

    documents = split_each(documents, sentence_splitter())
    return split_each(documents, NLTKWordTokenizer().tokenize) if words else documents


def sentence_splitter() -> Callable[[str], list[str]]:
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    known = PunktParameters()
    known.abbrev_types = set(ABBREVIATIONS.split())
    split = PunktSentenceTokenizer(known).tokenize
    return lambda text: [own for part in OTHER_STOPS.split(text) for own in split(part)]


def at_word_breaks(documents: Documents) -> Documents:
    from icu4py.breakers import WordBreaker

    has_word = regex.compile(r"[\p{L}\p{Nd}]").search
    pieces = split_each(documents, lambda text: WordBreaker(text, "und"))
    return pieces.map_words(lambda words: [word if has_word(word) else "" for word in words])


def has_unspaced_text(words: Strings, text_bytes: int) -> bool:
    """Whether runs too long to be words are more than a stray quotation among the text."""
    least = UNSPACED_SHARE * text_bytes
    if 3 * np.count_nonzero(as_bytes(words)[0] >= 0xE0) <= least:  # these scripts take three bytes
        return False
    runs = words.filter(pc.match_substring_regex(words, UNSPACED + "{5}"))
    return bool(pc.binary_length(runs).to_numpy().sum() > least)


def split_each(documents: Documents, split: Callable[[str], Iterable[str]]) -> Documents:
    documents = documents.settled()
    pieces = (list(split(text or "")) for text in documents.vocabulary.to_pylist())
    return _split(documents, pa.array(pieces, pa.large_list(pa.large_string())))


def _split(documents: Documents, pieces: pa.ListArray) -> Documents:
    encoded = pieces.flatten().dictionary_encode()
    offsets = pieces.offsets.to_numpy().astype(np.int64)
    return documents.split_words(encoded.dictionary, encoded.indices.to_numpy(), offsets)
