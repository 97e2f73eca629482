"""Training the Linear Tagger: without each held-out fold, and then on all rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array, hstack

from portwire.operators.contract import Context
from portwire.operators.lanes import LANES
from portwire.operators.learning.features import feature_names
from portwire.operators.multilabel.choosing import Candidates, Trial, in_own_row
from portwire.operators.multilabel.descent import Problem, Solution, solved
from portwire.operators.multilabel.evidence import (
    Evidence,
    company_of,
    evidence_of,
    name_counts,
    naming_words,
)
from portwire.operators.multilabel.linear_model import batches, plain_candidates
from portwire.operators.multilabel.margins import best_margins
from portwire.operators.multilabel.reranking import reranker_of
from portwire.operators.multilabel.shuffling import shuffled_matrix
from portwire.operators.multilabel.tagger import Fit
from portwire.operators.multilabel.training import MOST_HELD_OUT, TUNING_ROWS, Training
from portwire.ports.memory import require_memory
from portwire.ports.table import Array, Table

if TYPE_CHECKING:
    from portwire.operators.multilabel.linear_tagger import LinearTagger

MOST_WEIGHTS = 40_000_000
FIRST_STAGE = 0.8
"""Its usual share of the time."""
RERANKING_ROWS = 12_000
"""More held-out rows would add little to the second stage, and each fold is a training."""
FEWEST_TO_RERANK = 50
"""With fewer true tags, or fewer false candidates, the second stage learns mostly noise."""


@dataclass
class _Pulse:
    """Lets a long chunk of `map` hear Stop."""

    report: Callable[[float], None]
    share: float = 0.0

    def __call__(self) -> None:
        self.report(self.share)


def fit(settings: LinearTagger, table: Table, training: Training, context: Context) -> Fit:
    table = training.of(table)
    encoding, matrix, scale = shuffled_matrix(table, training.shuffled, context)
    marks = training.marks[training.shuffled]
    _require_room(matrix, training, context)
    false_candidates = marks.shape[0] * training.candidates - marks.nnz
    stacks = settings.stacking and min(marks.nnz, false_candidates) >= FEWEST_TO_RERANK
    folds = training.folds(RERANKING_ROWS if stacks else TUNING_ROWS * settings.is_tuned)
    names = naming_words(training.tags, feature_names(encoding)) if stacks else {}
    pulse = _Pulse(context.progress)
    problem = Problem(
        matrix,
        marks.tocsc(),
        (0.5 / (settings.C * training.weights[training.shuffled]))
        .clip(max=1e30)
        .astype(np.float32),
        settings.tolerance,
        settings.least_weight,
        MOST_WEIGHTS * LANES // len(training.tags),
        settings.seed(context),
        pulse,
    )
    with context.stage(0, FIRST_STAGE if stacks else 1):
        solutions = _solutions(problem, folds, pulse, context)
        judged: list[Any] = []
        for fold in folds:
            solution, held_out = next(solutions), matrix[fold]
            known = names | company_of(training.marks[training.parted(fold)[0]]) if stacks else {}
            job = held_out, *solution, training.candidates, known
            with context.stage(pulse.share, pulse.share):
                judged += context.here.map(_judged, batches(held_out), job)
            del solution, job
        ((weights, intercepts),) = solutions
    fitted = {"encoding": encoding, "scale": scale, "weights": weights, "intercepts": intercepts}
    if not folds:
        return Fit(fitted, None)
    truth = marks[: folds[-1].stop]
    if not stacks:
        return Fit(fitted, Trial(Candidates.stacked(judged), truth))
    joined = Evidence(*map(np.concatenate, zip(*judged, strict=True)))
    right = in_own_row(truth, joined.tags)
    further = slice(folds[-1].stop, folds[-1].stop + MOST_HELD_OUT)
    counts = name_counts(matrix[further], marks[further], names)
    with context.stage(FIRST_STAGE, 1):
        reranker, candidates = reranker_of(joined, right, counts, problem.seed, context)
    fitted["second stage"] = names | company_of(marks) | reranker
    return Fit(fitted, Trial(candidates, truth))


def _judged(
    rows: slice, job: tuple[csr_array[Any], csr_array[Any], Array, int, dict[str, Any]]
) -> Evidence | Candidates:
    """Held-out rows, with the evidence if a second stage is to learn from them."""
    matrix, weights, intercepts, count, known = job
    if known:
        return evidence_of(matrix[rows], weights, intercepts, count, known)
    return plain_candidates(best_margins(matrix[rows], weights, intercepts, count))


def _solutions(
    problem: Problem, folds: list[slice], pulse: _Pulse, context: Context
) -> Iterator[tuple[csr_array[Any], Array]]:
    """The weights and intercepts without each fold, and last those from all rows.

    One `map` does it all, so that the progress runs once from start to end.
    """
    firsts = range(0, problem.marks.shape[1], LANES)
    fits = [*([fold] for fold in folds[:-1]), [*folds[-1:], slice(0)]]
    jobs = [(stages, first) for stages in fits for first in firsts]
    parts: list[list[Solution]] = []
    for done, part in enumerate(context.map(solved, jobs, problem), 1):
        pulse.share = done / len(jobs)
        parts.append(part)
        if len(parts) == len(firsts):
            while part:
                yield _joined([own.pop(0) for own in parts])
            parts = []


def _joined(parts: list[Solution]) -> tuple[csr_array[Any], Array]:
    weights = csr_array(hstack([part.weights for part in parts], format="csc"))
    return weights, np.concatenate([part.intercepts for part in parts])


def _require_room(matrix: csr_array[Any], training: Training, context: Context) -> None:
    rows, features = matrix.shape
    blocks = -(-len(training.tags) // LANES)
    working = min(context.cores, 6 * blocks) * (rows + features) * LANES * 4
    kept = min(MOST_WEIGHTS, features * len(training.tags))
    require_memory(
        working + 32 * kept,
        "Its training would take",
        "Prune rare words in Process Documents, or keep fewer tags.",
    )
