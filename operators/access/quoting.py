"""Quotation marks and comments in delimited text."""

import re

import numpy as np
import regex

from portwire.operators.access.layout import Layout
from portwire.operators.contract import Notes
from portwire.ports.runner import Runner
from portwire.ports.table import Array

_QUOTED = r'"(?:[^"]++|"")*+"'
SCANNED_BYTES = 1 << 20
SCANS_A_CUT = 4


def record_ends(
    data: memoryview, separator: str, use_quotes: bool, runner: Runner
) -> list[int] | None:
    """Some line breaks at which the data can be cut, or None if it has stray quotes.

    Quotes are sound if they open and close by turns, each at the edge of a field or doubled.
    """
    starts = range(0, len(data), SCANNED_BYTES)
    is_inside = [False] * (len(starts) + 1)
    if use_quotes:
        edges = np.zeros(256, bool)
        edges[list(f'{separator}"\r\n'.encode())] = True
        scans = runner.map(_scan, starts, (np.frombuffer(data, np.uint8), edges))
        for piece, (count, is_sound) in enumerate(scans):
            if not is_sound[is_inside[piece]]:
                return None
            is_inside[piece + 1] = is_inside[piece] != count % 2
        if is_inside[-1]:
            return None
    rest = rb'(?:[^"\r\n]++|"[^"]*+")*+' if use_quotes else rb"[^\r\n]*+"
    to_line_end = re.compile(rest), re.compile(rb'[^"]*+"' + rest)
    ends = [0]
    for start, inside in list(zip(starts, is_inside, strict=False))[::SCANS_A_CUT]:
        if start > ends[-1] and (found := to_line_end[inside].match(data, start)):
            ends.append(found.end())
    return [end for end in ends[1:] if end < len(data)]


def _scan(start: int, job: tuple[Array, Array]) -> tuple[int, list[bool]]:
    """A piece's quotes, and whether they are sound if it starts outside a field, or inside one."""
    data, edges = job
    places = np.flatnonzero(data[start : start + SCANNED_BYTES] == ord('"')) + start
    # At either end of the data a quote is its own neighbour, and so passes.
    before, after = (edges.take(data.take(places + step, mode="clip")) for step in (-1, 1))
    return len(places), [
        bool(before[first::2].all() and after[1 - first :: 2].all()) for first in (0, 1)
    ]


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
    separator = regex.escape(layout.separator, special_only=False)
    inside = rf"[^{separator}\r\n]"
    ordinary_quote = rf'(?<={inside})(?<!{separator} )"'
    sound = regex.compile(
        rf'(?:[^"]++|(?<!{inside}){_QUOTED}(?!{inside})|{ordinary_quote}){{1,5000}}+'
    )
    padded = regex.compile(rf"({_QUOTED}) *(?!{inside})")
    with_inner_quotes = regex.compile(
        rf'"((?:\\"|[^"\r\n]|(?<!{separator})"(?={inside})){{0,5000}}+)"(?!{inside})'
    )
    bare = regex.compile(rf"{inside}*")
    pieces: list[str] = []
    position = copied = 0
    unclosed = None
    while position < len(text):
        if match := sound.match(text, position):
            position = match.end()
            continue
        start = position - (text[position - 1 : position] == " " != layout.separator)
        if match := padded.match(text, position):
            field = match[1]
        elif match := with_inner_quotes.match(text, position):
            field = _quote(match[1].replace('\\"', '"'))
        else:
            match = bare.match(text, start)
            assert match
            field = _quote(match[0])
            if unclosed is None and match[0].count('"') == 1:
                unclosed = position
        pieces += [text[copied:start], field]
        position = copied = match.end()
    if unclosed is not None:
        line = layout.line + len(regex.findall(r"\r\n|\r|\n", text[:unclosed]))
        notes.warn(
            f"Line {line:,} opens a quotation mark that is not closed. It is read as an ordinary "
            "character; check that the line is whole.",
            "file",
        )
    return "".join([*pieces, text[copied:]])


def _quote(value: str) -> str:
    return '"' + value.replace('"', '""') + '"'
