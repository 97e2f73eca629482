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
from portwire.ports.documents import Documents, Strings

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"
_IGNORED = r"[\s\p{Cf}\p{Variation_Selector}]"


def _pieces_pattern(letter: str) -> "regex.Pattern[str]":
    # "won't" stays whole, or "won" would match it. A hyphen within a word is like a space.
    word = rf"{letter}(?:{letter}|\p{{M}})*+(?:'[tT]\b)?"
    mark = rf"(?!{_IGNORED}|(?<={letter})-{letter}).[\p{{M}}--{_IGNORED}]*"
    return regex.compile(f"{word}|{mark}", regex.V1)


_OF_TEXT = _pieces_pattern(_LETTER)
_OF_TERM = _pieces_pattern(rf"[{_LETTER}*]")
_IDLE_STAR = regex.compile(rf"(?<={_UNSPACED}\p{{M}}*)\*|\*(?={_UNSPACED})")
_IDLE_SPACE = regex.compile(rf"(?<!{_LETTER}\p{{M}}*) | (?!{_LETTER})", regex.V1)


def term_pieces(term: str, case_sensitive: bool) -> tuple[str, ...]:
    return tuple(_OF_TERM.findall(_plain(_IDLE_STAR.sub("", term), case_sensitive)))


def in_pieces(texts: Documents, case_sensitive: bool) -> Documents:
    """With a vocabulary that is distinct and in order."""
    # Arrow cuts at spaces, so that Python sees each distinct stretch between them only once.
    stretches = pc.ascii_split_whitespace(texts.vocabulary.fill_null(""))
    distinct = stretches.flatten().dictionary_encode()
    offsets = stretches.offsets.to_numpy().astype("int64")
    spaced = texts.split_words(distinct.dictionary, distinct.indices.to_numpy(), offsets)

    def cut(stretch: str) -> list[str]:
        stretch = _plain(stretch, case_sensitive)
        return [stretch] if stretch.isascii() and stretch.isalnum() else _OF_TEXT.findall(stretch)

    return split_each(replace(spaced, pending=None), cut).compacted()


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
