"""Scans Arrow's UTF-8 bytes into runs of letters, and numbers the distinct ones.

Each text takes three passes that hardly branch: mark the bytes of letters, list where the marks
change, and look each word up in a hash table, eight bytes at a time.
"""

from functools import cache
from typing import Literal

import numpy as np
import pyarrow as pa
import regex

from portwire.operators.kernel import inner_kernel, kernel
from portwire.ports.documents import Strings, as_bytes
from portwire.ports.table import Array

WordKind = Literal["letters", "letters and digits", "technical terms"]

LETTER, MARK = 1, 2
DOT, HYPHEN, UNDERSCORE, PLUS, HASH = b".-_+#"
_BEFORE_LEADING_DOT = np.isin(np.arange(256), list(b" \t\r\n([/,`"))
U64 = np.uint64
_MIX = U64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], U64)
_FIRST_CAPACITY = 1 << 14


def letter_runs(texts: Strings, kind: WordKind) -> tuple[Strings, Array, Array]:
    """The distinct words, each token's id among them, and where each text's tokens start."""
    data, edges = as_bytes(texts)
    longest = int(np.diff(edges).max(initial=0))
    text = np.zeros(longest + 16, np.uint8)
    eights = np.ndarray(longest + 8, U64, text, strides=(1,))  # the 8 bytes from each position
    ids = np.empty((int(edges[-1] - edges[0]) + len(texts)) // 2 + 1, np.int32)
    offsets = np.zeros(len(texts) + 1, np.int64)
    with_digits = kind != "letters"
    rules = _character_classes(with_digits), with_digits, kind == "technical terms"
    pool, starts, lengths = _scan(data, edges, *rules, text, eights, ids, offsets)
    word_edges = np.concatenate([[0], np.cumsum(lengths)])
    packed = pool.view(np.uint8)[
        np.repeat(8 * starts - word_edges[:-1], lengths) + np.arange(word_edges[-1])
    ]
    words = pa.LargeStringArray.from_buffers(
        len(lengths), pa.py_buffer(word_edges), pa.py_buffer(packed)
    )
    return words, ids[: offsets[-1]], offsets


@cache
def _character_classes(with_digits: bool) -> Array:
    classes = np.zeros(0x110000, np.uint8)
    # No letters lie beyond the first four planes.
    characters = np.arange(0x40000, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    letters = r"[\p{L}\p{Nd}]+" if with_digits else r"\p{L}+"
    for kind, pattern in ((LETTER, letters), (MARK, r"\p{M}+")):
        for match in regex.finditer(pattern, characters):
            classes[match.start() : match.end()] = kind
    return classes


@kernel
def _scan(
    data: Array,
    edges: Array,
    classes: Array,
    with_digits: bool,
    with_signs: bool,
    text: Array,
    eights: Array,
    ids: Array,
    offsets: Array,
) -> tuple[Array, Array, Array]:
    marks = np.zeros(len(text), np.uint8)
    turns = np.empty(len(text), np.uint32)
    # A slot holds a word's first eight bytes, then its length and its id.
    slots = np.zeros((2 * _FIRST_CAPACITY, 2), U64)
    starts = np.zeros(_FIRST_CAPACITY + 1, np.int64)
    lengths = np.zeros(_FIRST_CAPACITY + 1, np.int64)
    pool = np.empty(len(ids) + 8, U64)  # only the pages in use take memory
    words = int(np.int64(0))  # given a literal 0, a kernel is compiled once more
    for index in range(len(edges) - 1):
        size = edges[index + 1] - edges[index]
        if _mark_ascii(data[edges[index] : edges[index + 1]], with_digits, text, marks):
            _mark_others(text, size, classes, marks)
        if with_signs:
            _mark_signs(text, size, marks)
        tokens = _list_turns(marks, size, turns) // 2
        offsets[index + 1] = offsets[index] + tokens
        done = int(np.int64(0))
        while done < tokens:
            if 2 * words >= len(slots):
                slots = _rehashed(pool, starts, lengths, words, 4 * len(slots))
                starts, lengths = (
                    _grown(starts, len(slots) // 2 + 1),
                    _grown(lengths, len(slots) // 2 + 1),
                )
            out = ids[offsets[index] : offsets[index + 1]]
            done, words = _look_up(eights, turns, done, out, slots, pool, starts, lengths, words)
    return pool[: starts[words]], starts[:words], lengths[:words]


@inner_kernel
def _mark_ascii(source: Array, with_digits: bool, text: Array, marks: Array) -> bool:
    """Copy the text and mark its ASCII letters. True if it has other bytes."""
    seen, digits = np.uint8(0), np.uint8(10 if with_digits else 0)
    for position in range(len(source)):
        byte = source[position]
        text[position] = byte
        is_letter = np.uint8(np.uint8(byte | 32) - np.uint8(97)) < np.uint8(26)
        marks[position] = is_letter | (np.uint8(byte - np.uint8(48)) < digits)
        seen = np.uint8(seen | byte)
    marks[len(source)] = 0
    return bool(seen > 127)


@inner_kernel
def _mark_others(text: Array, size: int, classes: Array, marks: Array) -> None:
    one, position = U64(1), U64(0)  # unsigned, which spares the test for negative indices
    while position < U64(size):
        lead = U64(text[position])
        if lead < U64(0xC0):
            position += one
            continue
        code = (lead & U64(0x1F)) << U64(6) | U64(text[position + one]) & U64(0x3F)
        if lead < U64(0xE0) and classes[code] == LETTER:  # most alphabets: a short cut
            marks[position] = marks[position + one] = 1
            position += U64(2)
            continue
        width = U64(2 if lead < U64(0xE0) else 3 if lead < U64(0xF0) else 4)
        code = lead & (U64(0x7F) >> width)
        for following in range(position + one, position + width):
            code = code << U64(6) | U64(text[following]) & U64(0x3F)
        kind = classes[code] if code < U64(len(classes)) else 0
        # A combining mark belongs to a word only if it follows one.
        if kind == LETTER or (kind == MARK and position > 0 and marks[position - one]):
            for byte in range(position, position + width):
                marks[byte] = 1
        position += width


@inner_kernel
def _mark_signs(text: Array, size: int, marks: Array) -> None:
    """The signs that belong to a term, as in node.js, utf-8, .net, c++ and c#."""
    last_sign = -1
    for position in range(size):
        byte = text[U64(position)]
        if (
            not (byte == DOT)
            | (byte == HYPHEN)
            | (byte == UNDERSCORE)
            | (byte == PLUS)
            | (byte == HASH)
        ):
            continue
        after_word = position - 1 > last_sign and marks[position - 1] == 1
        before_word = marks[position + 1] == 1
        last_sign = position
        if byte == PLUS:
            if after_word and position + 1 < size and text[position + 1] == PLUS:
                marks[position] = marks[position + 1] = 1
        elif byte == HASH:
            marks[position] = after_word and not before_word
        else:
            leads = byte == DOT and (position == 0 or _BEFORE_LEADING_DOT[text[position - 1]])
            marks[position] = before_word and (after_word or leads)


@inner_kernel
def _list_turns(marks: Array, size: int, turns: Array) -> int:
    """The positions where words start and end, by turns."""
    count, previous = U64(0), np.uint8(0)
    for position in range(size + 1):
        turns[count] = position
        count += U64(marks[position] ^ previous)
        previous = marks[position]
    return int(np.int64(count))


@inner_kernel
def _look_up(
    eights: Array,
    turns: Array,
    first: int,
    ids: Array,
    slots: Array,
    pool: Array,
    starts: Array,
    lengths: Array,
    words: int,
) -> tuple[int, int]:
    """Number the tokens from `first` on, until the table is half full."""
    last_slot = U64(len(slots) - 1)
    for token in range(first, len(ids)):
        start = U64(turns[U64(2 * token)])
        length = U64(turns[U64(2 * token + 1)]) - start
        head = _chunk(eights, start, length)
        digest = head * _MIX
        done = U64(8)
        while done < length:
            digest = _mixed(digest, _chunk(eights, start + done, length - done))
            done += U64(8)
        slot = _mixed(digest, length) >> U64(32) & last_slot
        while True:
            entry = slots[slot, 1]
            if slots[slot, 0] == head and entry >> U64(32) == length:
                word, done = entry & U64(0xFFFFFFFF), U64(8)
                while done < length and pool[U64(starts[word]) + (done >> U64(3))] == (
                    _chunk(eights, start + done, length - done)
                ):
                    done += U64(8)
                if done >= length:
                    ids[U64(token)] = word
                    break
            elif entry == 0:
                slots[slot, 0], slots[slot, 1] = head, length << U64(32) | U64(words)
                end, done = starts[words], U64(0)
                while done < length:
                    pool[end] = _chunk(eights, start + done, length - done)
                    end, done = end + 1, done + U64(8)
                ids[token], lengths[words], starts[words + 1] = words, length, end
                words += 1
                if 2 * words >= len(slots):
                    return token + 1, words
                break
            slot = (slot + U64(1)) & last_slot
    return len(ids), words


@inner_kernel
def _chunk(eights: Array, start: np.uint64, remaining: np.uint64) -> np.uint64:
    """A word's next bytes, at most eight."""
    return U64(eights[start] & _FIRST_BYTES[remaining if remaining < U64(8) else U64(8)])


@kernel
def _mixed(digest: np.uint64, more: np.uint64) -> np.uint64:
    return (digest ^ digest >> U64(32) ^ more) * _MIX


@kernel
def _rehashed(pool: Array, starts: Array, lengths: Array, words: int, size: int) -> Array:
    slots = np.zeros((size, 2), U64)
    for word in range(words):
        head, length = pool[starts[word]], U64(lengths[word])
        digest = head * _MIX
        for position in range(starts[word] + 1, starts[word + 1]):
            digest = _mixed(digest, pool[position])
        slot = _mixed(digest, length) >> U64(32) & U64(size - 1)
        while slots[slot, 1]:
            slot = (slot + U64(1)) & U64(size - 1)
        slots[slot, 0], slots[slot, 1] = head, length << U64(32) | U64(word)
    return slots


@kernel
def _grown(values: Array, size: int) -> Array:
    grown = np.zeros(size, np.int64)
    for position in range(len(values)):
        grown[position] = values[position]
    return grown
