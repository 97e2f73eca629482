"""Cutting strings into columns, at a pattern or by its groups."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.patterns import between_matches, compiled, means_the_same_to_arrow
from portwire.operators.tables.conversion import (
    as_strings,
    from_arrow,
    in_use,
    nominal_at,
    truths,
)
from portwire.ports.errors import PortwireError
from portwire.ports.memory import require_memory
from portwire.ports.runner import Runner
from portwire.ports.table import Array, Series, nominal

MOST_PARTS = 5000
JOB_ROWS = 100_000
HASHING_JOBS = 2
"""Merging the jobs' dictionaries takes one thread, so more of them gain little."""


def _distinct(values: Series, runner: Runner) -> tuple[pa.Array, Array]:
    """The distinct strings, and each row's position among them."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = in_use(values)
        distinct = as_strings(pd.Series(values.cat.categories))
        return distinct.combine_chunks(), values.cat.codes.to_numpy()
    strings = as_strings(values)
    step = max(JOB_ROWS, -(-len(strings) // HASHING_JOBS))
    pieces = [strings[start : start + step] for start in range(0, len(strings) or 1, step)]
    encoded = pa.chunked_array(runner.here.map(_encoded, pieces, None)).combine_chunks()
    return encoded.dictionary, encoded.indices.fill_null(-1).to_numpy()


def _encoded(strings: pa.ChunkedArray, _: None) -> pa.DictionaryArray:
    return strings.dictionary_encode().combine_chunks()


def _pieces(strings: pa.Array, pattern: str) -> pa.Array:
    if len(pattern) == 1:  # as patterns, . and | would cut everywhere
        return pc.split_pattern(strings, pattern)
    expression = compiled(pattern, "split_pattern")
    # Arrow searches anew after each cut, where ^ would match again.
    is_plain = not (expression.search("") or expression.groups or "^" in pattern.replace("[^", ""))
    if is_plain and means_the_same_to_arrow(pattern):
        with suppress(pa.ArrowInvalid):
            return pc.split_pattern_regex(strings, pattern)
    pieces = (list(between_matches(expression, text or "")) for text in strings.to_pylist())
    return pa.array(pieces, pa.list_(pa.large_string()))


def _cut(strings: pa.Array, pattern: str, trim: bool) -> tuple[pa.Array, Array, Array]:
    """All the parts in a row; where each string's start, and how many it has."""
    lists = _pieces(strings, pattern)
    flat = pc.utf8_trim_whitespace(lists.flatten()) if trim else lists.flatten()
    edges = lists.offsets.to_numpy()
    return flat, edges[:-1], np.diff(edges)


def _by_place(strings: pa.ChunkedArray, job: tuple[str, bool, int]) -> list[pa.Array]:
    """The first parts, the second parts, and so on. An empty one is missing."""
    pattern, trim, all_rows = job
    whole = strings.chunk(0) if strings.num_chunks == 1 else strings.combine_chunks()
    flat, starts, lengths = _cut(whole, pattern, trim)
    _require_room(count := int(lengths.max(initial=1)), all_rows, bytes_each=8)
    is_empty = np.append(pc.binary_length(flat).to_numpy() == 0, True)
    places = (np.where(lengths > place, starts + place, -1) for place in range(count))
    return [flat.take(pa.array(at, mask=is_empty[at])) for at in places]


def _require_room(count: int, rows: int, bytes_each: int) -> None:
    if count > MOST_PARTS:
        raise PortwireError(
            f"That would make {count:,} columns. For so many values, use Process Documents.",
            "split_pattern",
        )
    require_memory(
        bytes_each * count * rows, f"The {count:,} new columns take", "Split fewer rows."
    )


def split_parts(
    values: Series, pattern: str, ordered: bool, trim: bool, runner: Runner
) -> dict[str, Series]:
    """By the suffix of each new column."""
    if ordered and values.dtype == "str":  # text stays text, so nothing needs hashing
        strings = as_strings(values)
        pieces = [strings[at : at + JOB_ROWS] for at in range(0, len(strings) or 1, JOB_ROWS)]
        cut = list(runner.here.map(_by_place, pieces, (pattern, trim, len(values))))
        return {
            str(place + 1): from_arrow(
                pa.chunked_array(
                    own[place] if place < len(own) else pa.nulls(len(own[0]), strings.type)
                    for own in cut
                )
            )
            for place in range(max(map(len, cut)))
        }
    strings, rows = _distinct(values, runner)
    if ordered:
        places = _by_place(pa.chunked_array([strings]), (pattern, trim, len(values)))
        return {str(n): nominal_at(_parts(part), rows) for n, part in enumerate(places, 1)}
    flat, _, lengths = _cut(strings, pattern, trim)
    parts = _parts(flat)
    _require_room(len(parts.cat.categories), len(values), bytes_each=2)
    owners, codes = np.repeat(np.arange(len(lengths)), lengths), parts.cat.codes.to_numpy()
    return {
        name: nominal_at(
            truths(np.bincount(owners[codes == code], minlength=len(lengths)) > 0), rows
        )
        for code, name in enumerate(parts.cat.categories)
    }


def extracted(values: Series, pattern: str, runner: Runner) -> list[Series]:
    """A column for each group of the first match; for the whole match if there is no group."""
    expression = compiled(pattern, "regular_expression")
    strings, rows = _distinct(values, runner)
    groups = range(1, expression.groups + 1) or [0]
    if expression.groups and means_the_same_to_arrow(pattern):
        with suppress(pa.ArrowInvalid):
            found = pc.extract_regex(strings, _with_named_groups(pattern)).flatten()
            if len(found) == len(groups):
                return [nominal_at(_parts(group), rows) for group in found]
    matches = list(map(expression.search, strings.to_pylist()))
    return [
        nominal_at(nominal([(m and m[group]) or None for m in matches]), rows) for group in groups
    ]


def _with_named_groups(pattern: str) -> str:
    """Arrow gives only those."""
    return re.sub(
        r"\\.|\[\^?\]?(?:\\.|[^\]])*\]|(\((?!\?))",
        lambda found: f"(?P<at{found.start()}>" if found[1] else found[0],
        pattern,
    )


def _parts(strings: pa.Array) -> Series:
    return nominal(from_arrow(pc.if_else(pc.equal(strings, ""), None, strings)).array)
