"""Looking into a zipped spreadsheet before the library loads it."""

import re
import zipfile

from portwire.operators.access.archives import member_bytes
from portwire.operators.contract import Notes
from portwire.ports.errors import PortwireError

MOST_CELLS = 50_000_000
_BARE_FORMULA = re.compile(rb'<c r="\w+"( s="\d+")?><f>[^<]*</f>(<v ?/>|<v></v>)?</c>')
_ODS_TAG = re.compile(
    rb"<table:(?:covered-)?table(-row|-cell|)(?=[\s/>])([^>]*+)(?:[^<]++|<(?!table:))*+"
)
_ODS_REPEATS = re.compile(rb"""-repeated\s*=\s*["']\+?(\d{1,18})""")


def inspect(archive: zipfile.ZipFile, name: str, notes: Notes) -> None:
    """One cell in a far corner would make the library set aside memory for all before it."""
    is_uncalculated = False
    for member in archive.namelist():
        xml = member_bytes(archive, member)
        is_uncalculated |= b"</f>" in xml and bool(_BARE_FORMULA.search(xml))
        if (_ods_cells if member.lower() == "content.xml" else _xlsx_cells)(xml) > MOST_CELLS:
            raise PortwireError(
                f"A sheet of '{name}' spans over {MOST_CELLS:,} cells. Clear its far "
                "cells, or save it as CSV.",
                "file",
            )
    if is_uncalculated:
        notes.warn(
            f"Some formulas in '{name}' were never calculated, so their values are "
            "missing. Open it in a spreadsheet program and save it.",
            "file",
        )


def _xlsx_cells(xml: bytes) -> int:
    """At most so many. Near columns and rows are not looked at, nor cells that are only styled."""
    filled = rb"""\sr=["']%b["'][^<>]*+(?<!/)>"""
    letters = set(re.findall(filled % rb"([A-Za-z]{2,7})\d+", xml))
    columns = max((column_number(found.decode().upper()) for found in letters), default=26)
    rows = re.finditer(filled % rb"[A-Za-z]+(\d{4,12})", xml)
    return columns * max((int(found[1]) for found in rows), default=999)


def _ods_cells(xml: bytes) -> int:
    """Of all sheets, as they are loaded together. Repeated text counts by its size."""
    spanned = text_bytes = sum(map(int, re.findall(rb"""text:c=["'](\d{1,18})""", xml)))
    row = column = width = height = 0
    row_repeats = 1
    for tag in _ODS_TAG.finditer(xml):
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(tag[2])) else 1
        if not tag[1]:
            spanned, row, width, height = spanned + width * height, 0, 0, 0
        elif tag[1] == b"-row":
            row, column, row_repeats = row + repeats, 0, repeats
        else:
            column += repeats
            if b"value" in tag[2]:
                width, height = max(width, column), row
                text_bytes += repeats * row_repeats * len(tag[0])
    return max(spanned + width * height, (text_bytes - len(xml)) // 32)


def column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))
