"""Cutting strings into columns, at a pattern or by its groups. Each distinct value is cut once."""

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
HASHING_JOBS, FEWEST_HASHED = 2, 100_000
"""Merging the jobs' dictionaries takes one thread, so more of them gain little."""


def _distinct(values: Series, runner: Runner) -> tuple[pa.Array, Array]:
    """The distinct strings, and each row's position among them."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = in_use(values)
        distinct = as_strings(pd.Series(values.cat.categories))
        return distinct.combine_chunks(), values.cat.codes.to_numpy()
    strings = as_strings(values)
    step = max(FEWEST_HASHED, -(-len(strings) // HASHING_JOBS))
    pieces = [strings[start : start + step] for start in range(0, len(strings) or 1, step)]
    encoded = pa.chunked_array(runner.map(_encoded, pieces, None)).combine_chunks()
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
    pieces = (list(between_matches(expression, text)) for text in strings.to_pylist())
    return pa.array(pieces, pa.list_(pa.large_string()))


def split_parts(
    values: Series, pattern: str, ordered: bool, trim: bool, runner: Runner
) -> dict[str, Series]:
    """By the suffix of each new column."""
    strings, rows = _distinct(values, runner)
    lists = _pieces(strings, pattern)
    flat = pc.utf8_trim_whitespace(lists.flatten()) if trim else lists.flatten()
    parts = _parts(flat)
    starts, lengths = lists.offsets.to_numpy()[:-1], np.diff(lists.offsets.to_numpy())
    count = int(lengths.max(initial=1)) if ordered else len(parts.cat.categories)
    if count > MOST_PARTS:
        raise PortwireError(
            f"That would make {count:,} columns. For so many values, use Process Documents.",
            "split_pattern",
        )
    require_memory(2 * count * len(values), f"The {count:,} new columns take", "Split fewer rows.")
    if ordered:
        places = (np.where(lengths > place, starts + place, -1) for place in range(count))
        return {
            str(n): nominal_at(in_use(nominal_at(parts, at)), rows)
            for n, at in enumerate(places, 1)
        }
    owners, codes = np.repeat(np.arange(len(lengths)), lengths), parts.cat.codes.to_numpy()
    return {
        name: nominal_at(
            truths(pd.Series(np.bincount(owners[codes == code], minlength=len(lengths)) > 0)), rows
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
