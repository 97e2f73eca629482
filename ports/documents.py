"""A batch of documents, as a vocabulary and the token ids that point into it."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from portwire.ports.table import Array

Strings: TypeAlias = pa.LargeStringArray
Case: TypeAlias = Literal["lower", "upper"]
Spellings: TypeAlias = tuple[Strings, Strings, Array]
"""Stems, a word that each was made from, and how often."""

compose = partial(unicodedata.normalize, "NFC")


@dataclass(frozen=True)
class Field:
    """A source column of the documents. Its weight multiplies the counts of its tokens."""

    name: str
    weight: float = 1.0


@dataclass(frozen=True, eq=False)
class Documents:
    """Most steps change the vocabulary alone: there a word may repeat, and null means removed.

    Text that is not yet split is one token a field. Its case changes and the composing of its
    accents wait in `pending`, because they are far cheaper on the distinct words.
    """

    count: int
    fields: tuple[Field, ...]
    vocabulary: Strings
    ids: Array
    offsets: Array
    """Field f of document d has the tokens from offsets[f * count + d] to the next offset."""
    pending: tuple[Case, ...] | None = None
    spellings: tuple[Spellings, ...] | None = None
    """What the stemmers did so far. None if nobody wants to know."""

    @classmethod
    def of(cls, texts: Sequence[Strings], fields: Sequence[Field], count: int) -> Documents:
        """From one array of texts a field."""
        vocabulary = texts[0] if len(texts) == 1 else pa.concat_arrays([strings([]), *texts])
        ids = np.arange(len(vocabulary), dtype=np.int32)
        return cls(count, tuple(fields), vocabulary, ids, np.arange(len(ids) + 1), pending=())

    @property
    def nbytes(self) -> int:
        return int(self.vocabulary.nbytes + self.ids.nbytes + self.offsets.nbytes)

    def settled(self) -> Documents:
        """With nothing pending."""
        if self.pending is None:
            return self
        vocabulary = self.vocabulary
        for case in self.pending or (None,):
            vocabulary = normalised(vocabulary, case)
        return replace(self, vocabulary=vocabulary, pending=None)

    def with_case(self, case: Case) -> Documents:
        if self.pending is not None:
            return replace(self, pending=(*self.pending, case))
        return replace(self, vocabulary=normalised(self.vocabulary, case))

    def map_words(self, function: Callable[[list[str]], Iterable[str]]) -> Documents:
        """Replace each distinct word."""
        documents = self.settled()
        distinct = documents.vocabulary.dictionary_encode()
        replaced = strings(function(distinct.dictionary.to_pylist()))
        return replace(documents, vocabulary=replaced.take(distinct.indices))

    def stemmed(self, function: Callable[[list[str]], Iterable[str]]) -> Documents:
        """As `map_words`, but the words are remembered if that is wanted."""
        before = self.settled()
        after = before.map_words(function)
        if self.spellings is None:
            return after
        counts = np.bincount(self.ids, minlength=len(before.vocabulary))
        return replace(
            after, spellings=(*self.spellings, (after.vocabulary, before.vocabulary, counts))
        )

    def singly(self) -> Documents:
        """With each token as a document of its own."""
        count = len(self.ids)
        return replace(self, count=count, fields=(Field(""),), offsets=np.arange(count + 1))

    def keep_words(self, test: Callable[[Strings], pa.BooleanArray]) -> Documents:
        documents = self.settled()
        words = documents.vocabulary
        if pc.all(passes := test(words), skip_nulls=False).as_py():
            return documents
        return replace(documents, vocabulary=pc.if_else(passes, words, None))

    def split_words(self, vocabulary: Strings, ids: Array, offsets: Array) -> Documents:
        """Replace word w by its pieces, `ids[offsets[w]:offsets[w + 1]]` of a new vocabulary."""
        if not np.array_equal(self.ids, np.arange(len(offsets) - 1)):
            pieces = pa.LargeListArray.from_arrays(offsets, ids).take(self.ids)
            ids, offsets = pieces.values.to_numpy(), pieces.offsets.to_numpy()
        return replace(self, vocabulary=vocabulary, ids=ids, offsets=offsets[self.offsets])

    def distinct_words(self) -> tuple[Strings, Array]:
        """The words in order, and the position among them of each vocabulary entry, or -1."""
        words = self.keep_words(lambda words: pc.not_equal(words, "")).vocabulary
        return sorted_distinct(words)

    def compacted(self) -> Documents:
        """With distinct words, and without the tokens that were removed."""
        words, positions = self.distinct_words()
        ids = positions[self.ids]
        offsets = self.offsets - np.flatnonzero(ids < 0).searchsorted(self.offsets)
        return replace(self, vocabulary=words, ids=ids[ids >= 0], offsets=offsets, pending=None)

    def tokens(
        self, start: int = 0, stop: int | None = None, with_gaps: bool = False
    ) -> list[list[str]]:
        """The tokens of some documents, field after field. A gap is "" for a removed one."""
        rows = range(self.count)[start:stop]
        documents: list[list[str]] = [[] for _ in rows]
        for field in range(len(self.fields)):
            first = field * self.count + rows.start
            edges = self.offsets[first : first + len(rows) + 1]
            part = replace(self, vocabulary=self.vocabulary.take(self.ids[edges[0] : edges[-1]]))
            words = part.settled().vocabulary.fill_null("").to_pylist()
            edges = (edges - edges[0]).tolist()
            for document, begin, end in zip(documents, edges, edges[1:], strict=False):
                document.extend(words[begin:end] if with_gaps else filter(None, words[begin:end]))
        return documents

    def beside(self, other: Documents) -> Documents:
        """The same documents, with the other's fields after these."""
        left, right = self.settled(), other.settled()
        return Documents(
            self.count,
            self.fields + other.fields,
            pa.concat_arrays([left.vocabulary, right.vocabulary]),
            np.concatenate([left.ids, right.ids + np.int32(len(left.vocabulary))]),
            np.concatenate([left.offsets, right.offsets[1:] + len(left.ids)]),
        )


def strings(values: Iterable[str | None]) -> Strings:
    return pa.array(values, pa.large_string())


def as_bytes(texts: Strings) -> tuple[Array, Array]:
    """For kernels: the UTF-8 bytes, and where each text starts among them."""
    if texts.null_count:
        texts = texts.fill_null("")
    _, edge_buffer, byte_buffer = texts.buffers()
    edges = np.frombuffer(edge_buffer, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    data = np.frombuffer(byte_buffer or b"", np.uint8)
    data.flags.writeable = False  # one signature, so one compilation
    return data, edges.copy()


def normalised(words: Strings, case: Case | None) -> Strings:
    """With accents composed, after a change of case if one is named."""
    changed = getattr(pc, f"ascii_{case}")(words) if case else words
    beyond_ascii = pc.invert(pc.string_is_ascii(words)).fill_null(False)
    if not len(others := words.filter(beyond_ascii)):
        return changed
    is_delicate = pc.match_substring_regex(others, _delicate_character(case))
    delicate = others.filter(is_delicate).to_pylist()
    composed = map(compose, map(getattr(str, case), delicate) if case else delicate)
    plain = getattr(pc, f"utf8_{case}")(others) if case else others
    others = pc.replace_with_mask(plain, is_delicate, strings(composed))
    return pc.replace_with_mask(changed, beyond_ascii, others)


@cache
def _delicate_character(case: Case | None) -> str:
    """A pattern for what is left to Python: accents that compose, the cases that depend on context
    or change length (final sigma, ß), and all beyond the alphabets of two bytes.
    """
    known = [own for own in map(chr, range(128, 0x800)) if unicodedata.category(own)[0] in "LNPSZ"]
    by_arrow = getattr(pc, f"utf8_{case}")(strings(known)).to_pylist() if case else known
    plain = (
        own
        for own, changed in zip(known, by_arrow, strict=True)
        if changed == compose(getattr(own, case)() if case else own) and own != "Σ"
    )
    return rf"[^\x00-\x7f{''.join(plain)}]"


def sorted_distinct(words: Strings) -> tuple[Strings, Array]:
    """The distinct words in code-point order, and each word's position there (-1 for null)."""
    if not words.null_count and pc.all(pc.less(words[:-1], words[1:])).as_py():
        return words, np.arange(len(words), dtype=np.int32)
    encoded = words.dictionary_encode()
    order = pc.sort_indices(encoded.dictionary).to_numpy()
    positions = np.full(len(order) + 1, -1, np.int32)
    positions[order] = np.arange(len(order))
    return encoded.dictionary.take(order), positions[encoded.indices.fill_null(-1).to_numpy()]
