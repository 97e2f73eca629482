"""The ways in which Tokenize splits text."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from portwire.operators.patterns import between_matches
from portwire.operators.text.sentences import sentences
from portwire.operators.unspaced import UNSPACED
from portwire.ports.documents import Documents, Strings, as_bytes, strings
from portwire.ports.table import Array

if TYPE_CHECKING:
    from portwire.operators.text.letters import WordKind

UNSPACED_SHARE = 0.002
_UNSPACED_STRETCH = regex.compile(rf"({UNSPACED}(?:{UNSPACED}|\p{{M}})*)")
_has_word = regex.compile(r"[\p{L}\p{Nd}]").search


def at_non_letters(documents: Documents, kind: "WordKind" = "letters") -> Documents:
    from portwire.operators.text.letters import letter_runs

    # Case and accents never move a word's edges, so what is pending can follow the split.
    return documents.split_words(*letter_runs(documents.vocabulary, kind)).settled()


def into_words(documents: Documents, kind: "WordKind" = "letters") -> Documents:
    """Runs of letters. ICU's dictionaries cut up those of scripts that have no spaces."""
    runs = at_non_letters(documents, kind)
    places = _with_unspaced(runs.vocabulary, 2)
    if not len(places):
        return runs
    cut = [_words_of(run) for run in runs.vocabulary.take(places).to_pylist()]
    return _split_some(runs, places, cut)


def _words_of(run: str) -> list[str]:
    from icu4py.breakers import WordBreaker

    words: list[str] = []
    for place, stretch in enumerate(_UNSPACED_STRETCH.split(run)):
        if place % 2:
            words += WordBreaker(stretch, "und")
        elif _has_word(stretch):
            words.append(stretch.strip("._-"))  # the signs that joined it to such a script
    return words


def at_characters(documents: Documents, characters: str) -> Documents:
    documents = documents.settled()
    any_of = "".join(f"\\x{{{ord(character):x}}}" for character in characters)
    return _split(
        documents, pc.split_pattern_regex(documents.vocabulary.fill_null(""), f"[{any_of}]+")
    )


def at_matches(documents: Documents, pattern: "regex.Pattern[str]") -> Documents:
    return split_each(documents, partial(between_matches, pattern))


def into_words_and_punctuation(documents: Documents) -> Documents:
    """The tokenizer parts a full stop from its word only at a text's end."""
    from nltk.tokenize import NLTKWordTokenizer

    return split_each(split_each(documents, sentences), NLTKWordTokenizer().tokenize)


def at_word_breaks(documents: Documents) -> Documents:
    from icu4py.breakers import WordBreaker

    pieces = split_each(documents, lambda text: WordBreaker(text, "und"))
    return pieces.map_words(lambda words: [word if _has_word(word) else "" for word in words])


def has_unspaced_text(words: Strings, text_bytes: int) -> bool:
    """Whether runs too long to be words are more than a stray quotation among the text."""
    runs = words.take(_with_unspaced(words, 5))
    return bool(pc.binary_length(runs).to_numpy().sum() > UNSPACED_SHARE * text_bytes)


def _with_unspaced(words: Strings, least: int) -> Array:
    """The places of the words that hold such a script, and have at least so many characters."""
    data, edges = as_bytes(words)
    wide = np.flatnonzero(data[edges[0] : edges[-1]] >= 0xE0)  # these scripts take three bytes
    places = np.flatnonzero(np.diff(wide.searchsorted(edges - edges[0])))
    some = words.take(places)
    fits = pc.and_(
        pc.match_substring_regex(some, UNSPACED), pc.greater_equal(pc.utf8_length(some), least)
    )
    return places.compress(fits.to_numpy(zero_copy_only=False))


def split_each(documents: Documents, split: Callable[[str], Iterable[str]]) -> Documents:
    documents = documents.settled()
    pieces = (list(split(text or "")) for text in documents.vocabulary.to_pylist())
    return _split(documents, pa.array(pieces, pa.large_list(pa.large_string())))


def _split(documents: Documents, pieces: pa.ListArray) -> Documents:
    encoded = pieces.flatten().dictionary_encode()
    offsets = pieces.offsets.to_numpy().astype(np.int64)
    return documents.split_words(encoded.dictionary, encoded.indices.to_numpy(), offsets)


def _split_some(documents: Documents, places: Array, pieces: list[list[str]]) -> Documents:
    """The words at these places become their first pieces, and the others are put in behind.

    So a stray quotation costs little, where `split_words` would rewrite each token.
    """
    words, is_cut = documents.vocabulary, np.zeros(len(documents.vocabulary), bool)
    is_cut[places] = True
    firsts = pc.replace_with_mask(words, is_cut, strings(own[0] for own in pieces))
    further = pa.array([own[1:] for own in pieces], pa.large_list(pa.large_string()))
    tokens = np.flatnonzero(is_cut[documents.ids])
    following = further.take(places.searchsorted(documents.ids[tokens]))
    added, edges = following.flatten().dictionary_encode(), following.offsets.to_numpy()
    behind = np.repeat(tokens + 1, np.diff(edges))
    return replace(
        documents,
        vocabulary=pa.concat_arrays([firsts, added.dictionary]),
        ids=np.insert(documents.ids, behind, added.indices.to_numpy() + len(words)),
        offsets=documents.offsets + edges[tokens.searchsorted(documents.offsets)],
    )
