"""Whole columns spelled for JSON, XML and ARFF, and put together as lines."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.access.codes import bytes_of
from portwire.operators.tables.conversion import as_strings
from portwire.ports.documents import Strings
from portwire.ports.table import Series


def spelled_cells(
    values: Series, spell_text: Callable[[Strings], Strings], quote: str = ""
) -> Strings:
    """Null where one is missing. `quote` goes around dates and infinity."""
    if values.dtype == "category" and len(values.cat.categories) < len(values):
        used = pc.dictionary_encode(pa.array(codes := values.cat.codes.to_numpy(), mask=codes < 0))
        entries = values.cat.categories.take(used.dictionary.to_numpy()).to_series()
        return spelled_cells(entries, spell_text).take(used.indices)
    if values.dtype.kind == "M":
        dates = pc.replace_substring(pa.array(values).cast(pa.large_string()), ".000000", "")
        return joined([quote, pc.replace_substring(dates, " ", "T"), quote])
    texts = as_strings(values).combine_chunks()
    if values.dtype.kind == "f":
        return _as_reals(texts, values, quote)
    return texts if values.dtype.kind == "i" else spell_text(texts)


def _as_reals(texts: Strings, values: Series, quote: str) -> Strings:
    """A whole one keeps its point, or it would be read back as an integer."""
    numbers = values.to_numpy()
    if (is_whole := numbers == np.floor(numbers)).any():
        lacks_point = pc.and_not(is_whole, pc.match_substring(texts, "e"))
        texts = pc.if_else(lacks_point, joined([texts, ".0"]), texts)
    for number, word in ((np.inf, "Infinity"), (-np.inf, "-Infinity")):
        if (is_infinite := numbers == number).any():
            texts = pc.if_else(is_infinite, quote + word + quote, texts)
    return texts


def control_characters(texts: Strings) -> set[str]:
    """Those below the space that occur."""
    data, edges = bytes_of(texts)
    own = data[edges[0] : edges[-1]]
    return set(map(chr, np.flatnonzero(np.bincount(own[own < ord(" ")])).tolist()))


def escaped(texts: Strings, escapes: Mapping[str, str]) -> Strings:
    """In their order. Each is of one ASCII character."""
    data, edges = bytes_of(texts)
    own = data[edges[0] : edges[-1]].tobytes()
    for mark, escape in escapes.items():
        if mark.encode() in own:
            texts = pc.replace_substring(texts, mark, escape)
    return texts


def joined(parts: Sequence[Strings | str], between: str = "", gap: str | None = None) -> Strings:
    """Row by row. A null counts as `gap`; without one, it makes its row null."""
    own = (pa.scalar(p, pa.large_string()) if isinstance(p, str) else p for p in (*parts, between))
    handling = "emit_null" if gap is None else "replace"
    return pc.binary_join_element_wise(*own, null_handling=handling, null_replacement=gap or "")


def end_to_end(texts: Strings) -> bytes:
    """Of texts without nulls."""
    data, edges = bytes_of(texts)
    return data[edges[0] : edges[-1]].tobytes()
