"""Text as the pieces that a dictionary matches: words, numbers and single marks.

Texts and terms are cut alike. In scripts without spaces each character is a piece, so that a
term is found anywhere in a sentence.
"""

import unicodedata
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc
import regex

from portwire.operators.text.splitting import split_each
from portwire.operators.unspaced import UNSPACED
from portwire.ports.documents import Documents, Strings
from portwire.ports.table import Array

_LETTER = rf"[[\p{{L}}\p{{N}}]--{UNSPACED}]"
_USUAL_MARKS = (
    (r'[.,;:!?"()/]', r" \0 "),
    (r"'([a-su-zA-SU-Z ]|$)", r" ' \1"),
    (r"([[:alnum:]])-([[:alnum:]])", r"\1 \2"),
)
_IGNORED = r"[\s\p{Cf}\p{Variation_Selector}]"


def _pieces_pattern(letter: str) -> "regex.Pattern[str]":
    # "won't" stays whole, or "won" would match it. A hyphen within a word is like a space.
    word = rf"{letter}(?:{letter}|\p{{M}})*+(?:'[tT]\b)?"
    mark = rf"(?!{_IGNORED}|(?<={letter})-{letter}).[\p{{M}}--{_IGNORED}]*"
    return regex.compile(f"{word}|{mark}", regex.V1)


_OF_TEXT = _pieces_pattern(_LETTER)
_OF_TERM = _pieces_pattern(rf"[{_LETTER}*]")
_IDLE_STAR = regex.compile(rf"(?<={UNSPACED}\p{{M}}*)\*|\*(?={UNSPACED})")
_IDLE_SPACE = regex.compile(rf"(?<!{_LETTER}\p{{M}}*) | (?!{_LETTER})", regex.V1)


def term_pieces(term: str, case_sensitive: bool) -> tuple[str, ...]:
    return tuple(_OF_TERM.findall(_plain(_IDLE_STAR.sub("", term), case_sensitive)))


def in_pieces(texts: Documents, case_sensitive: bool) -> Documents:
    """With a vocabulary that is distinct and in order."""

    def cut(stretch: str) -> list[str]:
        if stretch.isascii() and stretch.isalnum():
            return [stretch]
        return _OF_TEXT.findall(_plain(stretch, case_sensitive))

    # Arrow cuts at spaces, and then at the usual marks, so that Python sees few distinct stretches.
    stretches, ids, offsets = _at_spaces(texts.vocabulary.fill_null(""))
    cased = stretches if case_sensitive else pc.ascii_lower(stretches)
    for mark, spaced_mark in _USUAL_MARKS:
        cased = pc.replace_substring_regex(cased, mark, spaced_mark)
    parts = _at_spaces(cased)
    pieces = split_each(Documents(len(stretches), texts.fields, *parts), cut).compacted()
    spaced = replace(texts.split_words(stretches, ids, offsets), pending=None)
    return spaced.split_words(pieces.vocabulary, pieces.ids, pieces.offsets)


def _at_spaces(texts: Strings) -> tuple[Strings, Array, Array]:
    stretches = pc.ascii_split_whitespace(texts)
    distinct = stretches.flatten().dictionary_encode()
    offsets = stretches.offsets.to_numpy().astype("int64")
    return distinct.dictionary, distinct.indices.to_numpy(), offsets


def are_words(pieces: Strings) -> pa.BooleanArray:
    return pc.match_substring_regex(pieces, r"^[\pL\pN]")


def spelled(pieces: pa.LargeListArray) -> Strings:
    """Each list as a phrase, with spaces only between words of scripts that have them."""
    phrases = pc.binary_join(pieces, pa.scalar(" ", pa.large_string())).dictionary_encode()
    closed = [_IDLE_SPACE.sub("", phrase) for phrase in phrases.dictionary.to_pylist()]
    return pa.array(closed, pa.large_string()).take(phrases.indices)


def _plain(text: str, case_sensitive: bool) -> str:
    cased = text if case_sensitive else text.replace("İ", "i").lower()
    return unicodedata.normalize("NFC", cased).replace("’", "'")
