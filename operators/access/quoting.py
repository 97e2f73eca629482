"""Quotation marks and comments in delimited text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import regex

from portwire.operators.access.layout import Layout
from portwire.operators.contract import Notes
from portwire.ports.runner import INLINE, Runner, stays_here
from portwire.ports.table import Array

_QUOTED = r'"(?:[^"]++|"")*+"'
SCANNED_BYTES = 1 << 20
SCANS_A_CUT = 4
LONGEST_FIELD = 64 << 20
"""In a file that is read in pieces, a quote that stays open for longer is a stray one."""


class Cut(NamedTuple):
    end: int
    """Where the line break after the last whole record starts; 0 if there is none."""
    is_sound: bool = True
    unclosed: int | None = None
    """Where a quote before it is not closed."""


class _Stretch(NamedTuple):
    start: int
    stop: int
    mended: str | None = None
    """None if it is sound."""
    line_break: int = -1
    """Its last one outside quotes."""
    is_unclosed: bool = False
    may_close_later: bool = False


def record_ends(
    data: memoryview, separator: str, use_quotes: bool, runner: Runner
) -> list[int] | None:
    """Some line breaks at which the data can be cut, or None if it has stray quotes."""
    starts = range(0, len(data), SCANNED_BYTES)
    is_inside = _inside_quotes(data, separator, runner) if use_quotes else [False] * len(starts)
    if is_inside is None or any(is_inside[-1:]):
        return None
    rest = rb'(?:[^"\r\n]++|"[^"]*+")*+' if use_quotes else rb"[^\r\n]*+"
    to_line_end = re.compile(rest), re.compile(rb'[^"]*+"' + rest)
    ends = [0]
    for start, inside in list(zip(starts, is_inside, strict=False))[::SCANS_A_CUT]:
        if start > ends[-1] and (found := to_line_end[inside].match(data, start)):
            ends.append(found.end())
    return [end for end in ends[1:] if end < len(data)]


def last_cut(data: bytes, separator: str, use_quotes: bool, is_end: bool = False) -> Cut:
    """For data that starts between two records, and may stop anywhere."""
    end = len(data) if is_end else _last_break(data, len(data))
    if not use_quotes:
        return Cut(end)
    states = _inside_quotes(memoryview(data)[:end], separator, INLINE)
    if states is not None and not (states[-1] and (is_end or end > LONGEST_FIELD)):
        is_inside = states[-1]
        while is_inside:
            earlier = _last_break(data, data.rfind(b'"', 0, end))
            is_inside, end = data.count(b'"', earlier, end) % 2 == 0, earlier
        return Cut(end)
    last, unclosed = 0, None
    for stretch in _stretches(data[:end].decode("latin-1"), separator):
        if stretch.may_close_later and not is_end and end - stretch.start <= LONGEST_FIELD:
            end = _last_break(data, last + 1)
            break
        last = max(last, stretch.line_break)
        if stretch.is_unclosed and unclosed is None:
            unclosed = stretch.start
    return Cut(end, False, unclosed if unclosed is not None and unclosed < end else None)


def _last_break(data: bytes, stop: int) -> int:
    feed = data.rfind(b"\n", 0, stop)
    found = data.rfind(b"\r", max(feed - 1, 0), stop)
    return max(feed if found < 0 else found, 0)


def _inside_quotes(data: memoryview, separator: str, runner: Runner) -> list[bool] | None:
    """At the start of each scanned piece, and at the end. None if there are stray quotes.

    Quotes are sound if they open and close by turns, each at the edge of a field or doubled.
    """
    starts, is_inside = range(0, len(data), SCANNED_BYTES), [False]
    for count, is_sound in runner.map(_scan, starts, (np.frombuffer(data, np.uint8), separator)):
        if not is_sound[is_inside[-1]]:
            return None
        is_inside.append(is_inside[-1] != count % 2)
    return is_inside


@stays_here
def _scan(start: int, job: tuple[Array, str]) -> tuple[int, list[bool]]:
    """A piece's quotes, and whether they are sound if it starts outside a field, or inside one."""
    data, separator = job
    own = data[start : start + SCANNED_BYTES]
    if not (count := int(np.count_nonzero(is_quote := own == ord('"')))):
        return 0, [True, True]
    is_edge = np.empty(len(own) + 2, bool)
    np.logical_or(is_quote, own == ord(separator), out=is_edge[1:-1])
    for mark in b"\r\n":
        is_edge[1:-1] |= own == mark
    for end, place in ((0, start - 1), (-1, start + len(own))):  # the data's ends are edges too
        is_edge[end] = not 0 <= place < len(data) or chr(data[place]) in f'{separator}"\r\n'
    quotes, after_text, before_text = map(_bits, (is_quote, ~is_edge[:-2], ~is_edge[2:]))
    odd = _running_parity(quotes)
    return count, [
        not (quotes & (opening & after_text | ~opening & before_text)).any()
        for opening in (odd, ~odd)
    ]


def _bits(flags: Array) -> Array:
    """64 to a number, which makes the work independent of how many quotes there are."""
    packed = np.packbits(flags, bitorder="little")
    return np.append(packed, np.zeros(-len(packed) % 8, np.uint8)).view("<u8")


def _running_parity(bits: Array) -> Array:
    """Each bit tells whether an odd number of them is set, up to and with itself."""
    for shift in (1, 2, 4, 8, 16, 32):
        bits = bits ^ bits << np.uint64(shift)
    is_odd = bits >> np.uint64(63)
    flipped: Array = bits ^ -(np.bitwise_xor.accumulate(is_odd) ^ is_odd)
    return flipped


def without_comments(text: str, characters: str) -> str:
    """Comment lines emptied, so that line numbers hold. A line inside quotes is no comment."""
    if not characters.strip():
        return text
    skip_quoted = rf"(?<![^,;|\t\r\n]){_QUOTED}(?![^,;|\t\r\n])(*SKIP)(*FAIL)"
    comment = rf"(?<![^\r\n])[{regex.escape(characters.strip(), special_only=False)}][^\r\n]*"
    return regex.sub(f"{skip_quoted}|{comment}", "", text)


def mend_quotes(text: str, layout: Layout, notes: Notes) -> str:
    """Rewrite the fields whose quotes a CSV parser would drop, or would let swallow other lines."""
    if '"' not in text:
        return text
    pieces: list[str] = []
    copied, unclosed = 0, None
    for stretch in _stretches(text, layout.separator):
        if stretch.mended is not None:
            pieces += [text[copied : stretch.start], stretch.mended]
            copied = stretch.stop
        if stretch.is_unclosed and unclosed is None:
            unclosed = stretch.start
    if unclosed is not None:
        line = layout.line + len(regex.findall(r"\r\n|\r|\n", text[:unclosed]))
        notes.warn(unclosed_warning(line), "file")
    return "".join([*pieces, text[copied:]])


def unclosed_warning(line: int) -> str:
    return (
        f"Line {line:,} opens a quotation mark that is not closed. It is read as an ordinary "
        "character; check that the line is whole."
    )


def _stretches(text: str, mark: str) -> Iterator[_Stretch]:
    """Sound text and the fields that need mending, in turn. `mark` is the separator."""
    separator = regex.escape(mark, special_only=False)
    inside = rf"[^{separator}\r\n]"
    ordinary_quote = rf'(?<={inside})(?<!{separator} )"'
    sound = regex.compile(
        rf'(?:([^"]++)|(?<!{inside}){_QUOTED}(?!{inside})|{ordinary_quote}){{1,5000}}+'
    )
    closed = regex.compile(_QUOTED)
    padded = regex.compile(rf"({_QUOTED}) *(?!{inside})")
    with_inner_quotes = regex.compile(
        rf'"((?:\\"|[^"\r\n]|(?<!{separator})"(?={inside})){{0,5000}}+)"(?!{inside})'
    )
    bare = regex.compile(rf"{inside}*")
    position = 0
    while position < len(text):
        if match := sound.match(text, position):
            spans = reversed(match.spans(1))
            breaks = (max(text.rfind("\n", *at), text.rfind("\r", *at)) for at in spans)
            yield _Stretch(position, match.end(), None, next((b for b in breaks if b >= 0), -1))
            position = match.end()
            continue
        start = position - (text[position - 1 : position] == " " != mark)
        is_open, is_unclosed = not closed.match(text, position), False
        if match := padded.match(text, position):
            field = match[1]
        elif match := with_inner_quotes.match(text, position):
            field = _quote(match[1].replace('\\"', '"'))
        else:
            match = bare.match(text, start)
            assert match
            field, is_unclosed = _quote(match[0]), match[0].count('"') == 1
        yield _Stretch(start, position := match.end(), field, -1, is_unclosed, is_open)


def _quote(value: str) -> str:
    return '"' + value.replace('"', '""') + '"'
