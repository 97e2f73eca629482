"""Reading label sets from text.

`<a><b>`, `|a|b|` and `["a", "b"]` show their own edges. Any other cell is cut at the separator.
"""

import ast
import json
import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.tables.spelling import Cells, Unreadable, first_row
from portwire.ports.table import Array

SEPARATORS = (";", "|", "\t", "\n", ",")
"""The likeliest first, since a label holds a comma more often than a semicolon."""
LEAST_SHARE = 0.01
"""A mark in fewer of the cells is taken for part of a label."""
_EDGE = "\x1f"
_ANGLED = r"^(<[^<>]*>\s*)+$"
_PIPED = r"(?s)^\|.*\|$"
_LISTED = r"(?s)^\[.*\]$"
_STRING = r"""\s*('[^'\\\n]*'|"[^"\\\n]*")\s*"""
_PYTHON_LIST = re.compile(rf"\[({_STRING},)*{_STRING}\]")


def shows_label_sets(cells: Cells) -> bool:
    """Whether all cells are like `<a><b>`, or all like `|a|b|`. HTML has end tags, and is not."""
    for label, one, several in (
        (r"[^<>/!?\s][^<>=\n]*", "^(<{}>)*$", "><"),
        (r"[^|\s]+", r"^(\|({}\|)+)?$", r"[^|]\|[^|]"),
    ):
        if all(
            pc.all(pc.match_substring_regex(part, one.format(label))).as_py() is not False
            for part in (cells[:20], cells)
        ):
            return bool(pc.any(pc.match_substring_regex(cells, several)).as_py())
    return False


def found_separator(cells: Cells) -> str:
    """What parts the labels, or can do so without cutting one. Usually a space."""
    texts, shows_edges = _with_edges(cells.drop_null())
    plain = texts.filter(~shows_edges)
    shares = {m: pc.mean(pc.match_substring(plain, m)).as_py() or 0 for m in (" ", *SEPARATORS)}
    for mark in SEPARATORS:
        # Where spaces are as common, a tab or a line break is only another space.
        if shares[mark] >= LEAST_SHARE and not (mark.isspace() and shares[mark] <= shares[" "]):
            return mark
    labels = pc.utf8_trim_whitespace(
        pc.unique(pc.split_pattern(texts.filter(shows_edges), _EDGE).flatten())
    )
    free = (m for m in (" ", *SEPARATORS) if first_row(pc.match_substring(labels, m)) < 0)
    return next(free, _EDGE)


def parse_labels(cells: Cells, separator: str) -> pa.Array:
    """As a label set stores them."""
    texts, shows_edges = _with_edges(cells)
    cut = texts.filter(~shows_edges)
    for mark in " \t\r\n\xa0\u3000" if separator == " " else [separator]:
        cut = pc.replace_substring(cut, mark, _EDGE)
    texts = pc.replace_with_mask(texts, ~shows_edges, cut)
    return joined_labels(pc.split_pattern(texts, _EDGE), separator)


def joined_labels(lists: pa.Array, separator: str) -> pa.Array:
    """From lists of labels, which are trimmed. Empty and repeated ones are left out."""
    labels = pc.utf8_trim_whitespace(lists.flatten().fill_null("")).dictionary_encode()
    rows, codes = lists.value_parent_indices().to_numpy(), labels.indices.to_numpy()
    if (clash := first_row(pc.match_substring(labels.dictionary, separator))) >= 0:
        raise Unreadable(
            int(rows[np.argmax(codes == clash)]),
            f"The label '{labels.dictionary[clash]}' has the delimiter {separator!r} in it. "
            "Name another delimiter in Change Type.",
        )
    is_repeat = pd.Index(rows.astype(np.int64) * len(labels.dictionary) + codes).duplicated()
    kept = ~is_repeat & (codes != pc.index(labels.dictionary, "").as_py())
    starts = rows[kept].searchsorted(np.arange(len(lists) + 1))
    tidy = pa.LargeListArray.from_arrays(
        starts, labels.dictionary.take(codes[kept]), mask=lists.is_null()
    )
    return pc.binary_join(tidy, pa.scalar(separator, pa.large_string()))


def _with_edges(cells: Cells) -> tuple[pa.Array, Array]:
    """With one mark between the labels of the cells that show their edges, and which those are."""
    texts = pc.utf8_trim_whitespace(pa.chunked_array(cells or [], cells.type).combine_chunks())
    shows_edges = np.zeros(len(texts), bool)
    for start, form, marks in (("<", _ANGLED, "<>"), ("|", _PIPED, "|"), ("[", _LISTED, "")):
        if not pc.any(pc.starts_with(texts, start)).as_py():
            continue
        fits = np.array(pc.match_substring_regex(texts, form).fill_null(False))
        marked = texts.filter(fits)
        for mark in marks:
            marked = pc.replace_substring(marked, mark, _EDGE)
        if not marks:
            marked = pa.array(map(_of_list, marked.to_pylist()), texts.type)
            fits[fits] = np.array(marked.is_valid())
        texts = pc.replace_with_mask(texts, fits, marked.drop_null())
        shows_edges |= fits
    return texts, shows_edges


def _of_list(text: str) -> str | None:
    """A list as JSON or Python writes it. None if it is neither."""
    with suppress(ValueError, RecursionError):
        items = ast.literal_eval(text) if _PYTHON_LIST.fullmatch(text) else json.loads(text)
        if not any(isinstance(item, list | dict) for item in items):
            labels = _EDGE.join(str(item) for item in items if item is not None)
            return labels.encode(errors="backslashreplace").decode()
    return None
