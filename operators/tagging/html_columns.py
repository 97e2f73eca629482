"""The prose and the code in a column of HTML."""

import html
import re
from html.entities import html5

import pyarrow as pa

from portwire.operators.access.html_text import BLOCKS, HIDDEN, html_text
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


def _of_chunk(cells: pa.ChunkedArray, code_tags: tuple[str, ...]) -> list[pa.Array]:
    parts = [of_cell(cell, code_tags) for cell in cells.to_pylist()]
    return [pa.array(side, cells.type) for side in zip(*parts, strict=True)]


def of_cell(cell: str | None, code_tags: tuple[str, ...]) -> tuple[str | None, str | None]:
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
