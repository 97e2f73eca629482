"""The ways in which Tokenize splits text."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from portwire.operators.patterns import between_matches
from portwire.ports.documents import Documents

if TYPE_CHECKING:
    from portwire.operators.text.letters import WordKind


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
    from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer

    sentences, tokens = PunktSentenceTokenizer().tokenize, NLTKWordTokenizer().tokenize
    documents = split_each(documents, sentences)
    return split_each(documents, tokens) if words else documents


def split_each(documents: Documents, split: Callable[[str], Iterable[str]]) -> Documents:
    documents = documents.settled()
    pieces = (list(split(text or "")) for text in documents.vocabulary.to_pylist())
    return _split(documents, pa.array(pieces, pa.large_list(pa.large_string())))


def _split(documents: Documents, pieces: pa.ListArray) -> Documents:
    encoded = pieces.flatten().dictionary_encode()
    offsets = pieces.offsets.to_numpy().astype(np.int64)
    return documents.split_words(encoded.dictionary, encoded.indices.to_numpy(), offsets)
