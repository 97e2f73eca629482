"""The prose and the code in a column of HTML."""

import html
import re
from html.entities import html5

import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.access.html_text import BLOCKS, HIDDEN, html_text
from portwire.operators.tagging.tidy_html import tidy_texts
from portwire.ports.documents import Strings
from portwire.ports.runner import Runner

CHUNK_ROWS = 2000
_START_TAGS = "|".join([*BLOCKS, *HIDDEN, "html|body|a|b|i|u|em|strong|code|span|font|sub|sup"])
# An end tag, a comment, a known tag, or any with a value. `a<b and c>d` has none of them.
_MARKUP = re.compile(
    rf"</[a-z][\w:-]*\s*>|<!--|<!doctype|<({_START_TAGS})\s*/?>"
    rf"""|<[a-z][\w:-]*\s+[\w:-]+\s*=\s*["']|<({_START_TAGS}|img)\s+[\w:-]+=""",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(#\d{1,7}|#[xX][\da-fA-F]{1,6}|\w+);", re.ASCII)


def prose_and_code(
    cells: pa.ChunkedArray, code_tags: tuple[str, ...], runner: Runner
) -> tuple[pa.ChunkedArray, pa.ChunkedArray]:
    chunks = [cells[at : at + CHUNK_ROWS] for at in range(0, len(cells), CHUNK_ROWS)]
    parts = list(runner.map(_of_chunk, chunks, code_tags))
    prose, code = (pa.chunked_array([part[side] for part in parts], cells.type) for side in (0, 1))
    return prose, code


def _of_chunk(cells: pa.ChunkedArray, code_tags: tuple[str, ...]) -> list[Strings]:
    return of_cells(cells.combine_chunks(), code_tags)


def of_cells(cells: Strings, code_tags: tuple[str, ...]) -> list[Strings]:
    """The prose, and the code."""
    *sides, is_tidy = tidy_texts(cells, code_tags)
    if is_tidy.all():
        return sides
    others = pa.array(~is_tidy)
    parsed = [parsed_cell(cell, code_tags) for cell in cells.filter(others).to_pylist()]
    return [
        pc.replace_with_mask(side, others, pa.array(texts, side.type))
        for side, texts in zip(sides, zip(*parsed, strict=True), strict=True)
    ]


def parsed_cell(cell: str | None, code_tags: tuple[str, ...]) -> tuple[str | None, str | None]:
    if cell is None:
        return None, None
    if _MARKUP.search(cell):
        return html_text(cell, code_tags)
    return _ENTITY.sub(_decoded, cell), ""


def _decoded(entity: re.Match[str]) -> str:
    """Only whole entities: plain text means `&copy=1` as it stands."""
    if entity[1].startswith("#"):
        return html.unescape(entity[0])
    return html5.get(entity[0][1:], entity[0])
