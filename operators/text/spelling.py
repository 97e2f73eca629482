"""Showing stems as the words that they were most often made from."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.text.n_grams import JOINT
from portwire.ports.documents import Spellings, Strings


def spelled(tokens: Strings, tallies: Sequence[Spellings]) -> Strings:
    """A distinct name for each token. The stems in a run of terms are spelled one by one."""
    if not tallies:
        return tokens
    names = ["stem", "word", "count"]
    counted = pa.concat_tables(pa.table(list(tally), names) for tally in tallies).drop_null()
    summed = counted.group_by(names[:2]).aggregate([("count", "sum")])
    ranked = summed.sort_by([("count_sum", "descending"), ("word", "ascending")])
    stems, words = (ranked[name].combine_chunks() for name in names[:2])

    def commonest(own: Strings) -> Strings:
        return words.take(pc.index_in(own, stems))  # the first of each stem

    parts = pc.split_pattern(tokens, JOINT)
    pieces = pa.ListArray.from_arrays(
        parts.offsets, pc.coalesce(commonest(parts.values), parts.values)
    )
    shown = pc.coalesce(commonest(tokens), pc.binary_join(pieces, pa.scalar(JOINT, tokens.type)))
    # Another branch may hold the word itself beside its stem.
    while (clashes := np.asarray(pd.Series(pd.array(shown, dtype="str")).duplicated(False))).any():
        shown = pc.if_else(clashes, tokens, shown)
    return shown
