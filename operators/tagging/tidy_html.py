"""Reads tidy HTML straight from Arrow's bytes, without building a tree.

Tidy is what editors and Markdown write: everyday tags, whole entities, and no other tag inside
code. A browser's repairs then change neither the order of the text nor what is code. The cells
that are not tidy are left to the parser.
"""

import string
from functools import cache
from html.entities import html5
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from portwire.operators.kernel import inner_kernel, kernel
from portwire.ports.documents import Strings, as_bytes
from portwire.ports.table import Array

Lookup: TypeAlias = tuple[Array, Array]
"""Sorted keys of names, and what each name stands for."""

UNKNOWN, INLINE, BLOCK, PRE, CODE = range(5)
_TAGS = {
    INLINE: "a b i u s em strong span font sub sup img kbd del strike small",
    BLOCK: "p div br hr li ul ol dl dt dd h1 h2 h3 h4 h5 h6 blockquote",
    PRE: "pre",
    CODE: "code",
}
OPEN, CLOSE, SLASH, EQUALS, AMPERSAND, SEMICOLON, QUOTE, APOSTROPHE = b"<>/=&;\"'"
SPACE, TAB, NEWLINE, RETURN = b" \t\n\r"
BREAK = 0
"""Marks a paragraph's edge. A cell that holds this byte is not tidy."""
_LONGEST_NAME = 10  # at six bits a character, in one integer
_NAME_CHARACTERS = string.ascii_letters + string.digits + "#"
_DIGITS = np.array([_NAME_CHARACTERS.find(chr(byte)) + 1 for byte in range(256)])
_IS_SPECIAL = np.isin(np.arange(256), [OPEN, AMPERSAND, RETURN, BREAK, 0xE2])
_IS_SPACE = np.array([chr(point).isspace() for point in range(0x4000)])


def tidy_texts(cells: Strings, code_tags: tuple[str, ...]) -> tuple[Strings, Strings, Array]:
    """Each cell's prose and code, and whether it was tidy. If not, both are empty."""
    data, edges = as_bytes(cells)
    texts = np.empty((2, edges[-1] - edges[0] + 1), np.uint8)
    offsets = np.zeros((2, len(edges)), np.int64)
    apart = "pre" in code_tags, "code" in code_tags
    is_tidy = _read_cells(data, edges, _tags(), _entities(), apart, texts, offsets)
    prose, code = (
        pa.LargeStringArray.from_buffers(
            len(cells), pa.py_buffer(ends), pa.py_buffer(text[: ends[-1]].copy())
        )
        for text, ends in zip(texts, offsets, strict=True)
    )
    return prose, code, is_tidy


def _lookup(meanings: dict[str, int]) -> Lookup:
    pairs = sorted(
        (sum(int(_DIGITS[byte]) << 6 * place for place, byte in enumerate(name.encode())), meaning)
        for name, meaning in meanings.items()
    )
    keys, values = np.array(pairs).T.copy()
    return keys, values


@cache
def _tags() -> Lookup:
    return _lookup({name: kind for kind, names in _TAGS.items() for name in names.split()})


@cache
def _entities() -> Lookup:
    """Each stands for the UTF-8 bytes of one character, the first byte lowest."""
    points = [NEWLINE, *range(0x20, 0x7F), *range(0xA0, 0x100), *range(0x2010, 0x2028)]
    texts = {form.format(p): chr(p) for p in points for form in ("#{}", "#x{:X}", "#x{:x}")}
    texts |= {name[:-1]: text for name, text in html5.items() if name.endswith(";")}
    return _lookup(
        {
            name: int.from_bytes(text.encode(), "little")
            for name, text in texts.items()
            if len(name) <= _LONGEST_NAME and len(text) == 1
        }
    )


@kernel
def _read_cells(
    data: Array,
    edges: Array,
    tags: Lookup,
    entities: Lookup,
    apart: tuple[bool, bool],
    texts: Array,
    offsets: Array,
) -> Array:
    is_tidy = np.zeros(len(edges) - 1, np.bool_)
    for row in range(len(is_tidy)):
        prose, code = texts[0, offsets[0, row] :], texts[1, offsets[1, row] :]
        cell = data[edges[row] : edges[row + 1]]
        prose_size, code_size = _read_cell(cell, tags, entities, apart, prose, code)
        is_tidy[row] = prose_size >= 0
        offsets[0, row + 1] = offsets[0, row] + _squeeze(prose[: max(prose_size, 0)])
        offsets[1, row + 1] = offsets[1, row] + code_size
    return is_tidy


@inner_kernel
def _read_cell(
    cell: Array,
    tags: Lookup,
    entities: Lookup,
    apart: tuple[bool, bool],
    prose: Array,
    code: Array,
) -> tuple[int, int]:
    """The sizes of what it wrote. That of the prose is -1 if the cell is not tidy."""
    at = prose_size = code_size = snippet = int(np.int64(0))  # a literal would compile twice
    in_pre = in_code = is_apart = is_markup = False
    while True:
        if is_apart:
            at, size = _copy_text(cell, at, entities, code[code_size:])
            code_size += size
        else:
            at, size = _copy_text(cell, at, entities, prose[prose_size:])
            prose_size += size
        if at < 0 or at == len(cell):
            break
        kind, is_end, is_bare, at = _read_tag(cell, at, tags)
        if kind == CODE and is_end == in_code:
            in_code = not in_code
        elif kind == PRE and is_end == in_pre and not in_code:
            in_pre = not in_pre
        elif kind not in (INLINE, BLOCK) or in_pre or in_code:
            return -1, 0
        is_markup |= is_bare and (is_end or kind != INLINE)
        was_apart, is_apart = is_apart, (in_pre and apart[0]) or (in_code and apart[1])
        if is_apart and not was_apart:
            snippet = code_size
        elif was_apart and not is_apart:
            code_size = snippet + _end_snippet(code[snippet:], code_size - snippet)
            prose[prose_size] = SPACE
            prose_size += 1
        if kind in (BLOCK, PRE):
            prose[prose_size] = BREAK
            prose_size += 1
    if at < 0 or in_pre or in_code or not is_markup:
        return -1, 0
    return prose_size, max(code_size - 1, 0)


@inner_kernel
def _copy_text(cell: Array, at: int, entities: Lookup, out: Array) -> tuple[int, int]:
    """Up to the next tag. Gives where that is, or -1, and the size of the copy."""
    size = 0
    while True:
        rest, room, plain = cell[at:], out[size:], np.uint64(0)
        while plain < len(rest) and not _IS_SPECIAL[rest[plain]]:
            room[plain] = rest[plain]
            plain += np.uint64(1)
        at, size = at + int(np.int64(plain)), size + int(np.int64(plain))
        if at == len(cell) or cell[at] == OPEN:
            return at, size
        character, following = _byte(cell, at), _byte(cell, at + 1)
        at += 1
        if character == AMPERSAND and following != SPACE:
            character, at = _read_name(cell, at, entities)
            if _byte(cell, at) != SEMICOLON:
                return -1, 0
            at += 1
        elif character == RETURN:
            character, at = NEWLINE, at + (following == NEWLINE)
        elif character == 0xE2 and following == 0x80 and _byte(cell, at + 1) == 0xA9:
            return -1, 0  # U+2029, which parts paragraphs
        if not character:
            return -1, 0
        while character:
            out[size] = character & 0xFF
            size, character = size + 1, character >> 8


@inner_kernel
def _read_tag(cell: Array, at: int, tags: Lookup) -> tuple[int, bool, bool, int]:
    """Its kind, whether it ends an element, whether it is a name alone, and where text goes on."""
    is_end = _byte(cell, at + 1) == SLASH
    kind, at = _read_name(cell, at + 1 + is_end, tags)
    if _byte(cell, at) not in (SPACE, NEWLINE, SLASH, CLOSE):
        return UNKNOWN, is_end, False, at
    at += cell[at] == SPACE
    at += _byte(cell, at) == SLASH and not is_end
    is_bare = _byte(cell, at) == CLOSE
    while at < len(cell) and cell[at] != CLOSE:
        if cell[at] == EQUALS:
            quote = _byte(cell, at + 1)
            if quote not in (QUOTE, APOSTROPHE) or not _DIGITS[cell[at - 1]]:
                return UNKNOWN, is_end, False, at
            at += 2
            while at < len(cell) and cell[at] != quote:
                at += 1
        at += 1
    return kind if at < len(cell) else UNKNOWN, is_end, is_bare, at + 1


@inner_kernel
def _read_name(cell: Array, at: int, lookup: Lookup) -> tuple[int, int]:
    """What the name there stands for, or 0, and where it ends."""
    key = size = 0
    for byte in cell[at : at + _LONGEST_NAME]:
        if not _DIGITS[byte]:
            break
        key |= _DIGITS[byte] << 6 * size
        size += 1
    keys, meanings = lookup
    place, span = 0, len(keys)
    while span > 1:  # np.searchsorted is slow to compile
        half = span // 2
        place, span = place + half * (keys[place + half] <= key), span - half
    return meanings[place] if keys[place] == key else 0, at + size


@inner_kernel
def _byte(cell: Array, at: int) -> int:
    return int(np.int64(cell[at])) if at < len(cell) else 0


@inner_kernel
def _end_snippet(code: Array, size: int) -> int:
    """Strip it in place, and end it with a line break if anything is left. Gives its size."""
    start = 0
    while size and _byte(code, size - 1) in (SPACE, TAB, NEWLINE):
        size -= 1
    while start < size and _byte(code, start) in (SPACE, TAB, NEWLINE):
        start += 1
    for at in range(start, size):
        code[at - start] = code[at]
    code[size - start] = NEWLINE
    return size - start + (size > 0)


@inner_kernel
def _squeeze(text: Array) -> int:
    """In place: one space between words, and one line break between paragraphs."""
    one, at, size = np.uint64(1), np.uint64(0), np.uint64(0)  # unsigned indices are faster
    after_gap = True
    while at < len(text):
        byte = text[at]
        at += one
        if byte < SPACE or byte >= 0xC2:
            if byte == BREAK:
                size -= np.uint64(after_gap and size > 0)
                text[size] = NEWLINE
                size, after_gap = size + np.uint64(size > 0), True
                continue
            width = _space_width(text[at - one :])
            if width:
                byte, at = np.uint8(SPACE), at + np.uint64(width - 1)
        text[size] = byte
        size += np.uint64(not (after_gap & (byte == SPACE)))
        after_gap = byte == SPACE
    return int(np.int64(size)) - int(after_gap and size > 0)


@inner_kernel
def _space_width(text: Array) -> int:
    """The bytes of the first character if that is white space, else 0."""
    first = int(np.int64(text[0]))
    if first < 0x80:
        return int(_IS_SPACE[first])
    if first < 0xE0:
        return 2 * int(_IS_SPACE[(first & 31) << 6 | text[1] & 63])
    point = (first & 31) << 12 | (text[1] & 63) << 6 | text[2] & 63
    return 3 * int(point < len(_IS_SPACE) and _IS_SPACE[point])
