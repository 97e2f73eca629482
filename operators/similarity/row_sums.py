"""Each row's sums over the whole of a measure, from one pass that keeps no scores."""

from typing import NamedTuple

import numpy as np

from portwire.operators.kernel import kernel
from portwire.operators.similarity.nearest import over_rows
from portwire.operators.similarity.picking import TIE
from portwire.operators.similarity.scorer import Scorer
from portwire.operators.threads import one_blas_thread
from portwire.ports.runner import Runner
from portwire.ports.table import Array

LANES = 64


class RowSums(NamedTuple):
    """Of the scores above 0."""

    others: Array
    others_squared: Array
    itself: Array


def row_sums(source: Scorer, is_one_table: bool, runner: Runner) -> RowSums:
    with one_blas_thread:  # its last bits depend on its threads
        sums = over_rows(_sums, source, (source, is_one_table), runner)
    return RowSums(*np.concatenate(sums).T)


def _sums(rows: range, job: tuple[Scorer, bool]) -> Array:
    source, is_one_table = job
    sums = np.zeros((len(rows), 3))
    for block in source.blocks(rows):
        scores, errors = source.rough(block, fine=True)
        own = sums[block.start - rows.start : block.stop - rows.start]
        if is_one_table:
            diagonal = np.arange(len(block)), np.asarray(block)
            own[:, 2] = np.fmax(scores[diagonal], 0)
            scores[diagonal] = 0
        _add_up(scores, errors + TIE, own)
    return sums


@kernel
def _add_up(scores: Array, errors: Array, out: Array) -> None:
    """In lanes, for vector instructions. What is within its error of 0 may be 0, and is skipped."""
    sums, squares = np.empty(LANES), np.empty(LANES)
    for row in range(len(scores)):
        sums[:], squares[:], floor = 0, 0, errors[row]
        for start in range(0, scores.shape[1], LANES):
            run = scores[row, start : start + LANES]
            for lane in range(len(run)):
                score = run[lane] if run[lane] > floor else 0.0
                sums[lane] += score
                squares[lane] += score * score
        out[row, 0], out[row, 1] = sums.sum(), squares.sum()
