"""A small neural net that tells yes from no, trained by Adam on cases that are drawn unevenly.

scikit-learn's cannot draw its cases, and spends most of a small step on checks.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.special import expit

from portwire.operators.contract import Context
from portwire.operators.threads import one_blas_thread
from portwire.ports.table import Array

HIDDEN = (48, 24)
BATCH = 512
STEPS = 1000
FIRST_RATE = 0.01
"""It falls evenly to 0."""
PENALTY = 50
"""On half the squared weights, beside the summed log loss of all cases."""
SLOPE_MEMORY, SQUARE_MEMORY = 0.9, 0.99

Layers = Sequence[tuple[Array, Array]]
"""Weights and biases."""


def outputs_of(layers: Layers, inputs: Array) -> list[Array]:
    """The inputs, and what each layer makes of them. The last is the log odds of yes."""
    outputs = [inputs]
    for weights, biases in layers[:-1]:
        outputs.append(np.maximum(outputs[-1] @ weights + biases, 0))
    return [*outputs, outputs[-1] @ layers[-1][0] + layers[-1][1]]


def trained_layers(
    cases: Array, answers: Array, chances: Array, seed: int, context: Context
) -> Layers:
    """A case is drawn in proportion to its chance, and weighted so that all count the same."""
    random = np.random.default_rng(seed)
    layers = tuple(
        (random.normal(0, a**-0.5, (a, b)).astype(np.float32), np.zeros(b, np.float32))
        for a, b in pairwise((cases.shape[1], *HIDDEN, 1))
    )
    chances = chances / chances.sum(dtype=np.float64)
    evenly = (np.arange(STEPS * BATCH) + 0.5) / (STEPS * BATCH)
    batches = random.permutation(chances.cumsum().searchsorted(evenly)).reshape(STEPS, BATCH)
    shares = (1 / (chances * len(cases) * BATCH)).astype(np.float32)
    answers, penalty = answers.astype(np.float32), PENALTY / len(cases)
    parts = [(own, np.zeros_like(own), np.zeros_like(own)) for layer in layers for own in layer]
    with one_blas_thread:
        for step, batch in enumerate(batches, 1):
            context.progress(step / STEPS)
            slopes = _slopes(layers, cases.take(batch, 0), answers[batch], shares[batch], penalty)
            rate = FIRST_RATE * (1 - step / STEPS)
            rate *= (1 - SQUARE_MEMORY**step) ** 0.5 / (1 - SLOPE_MEMORY**step)
            for (values, mean, square), slope in zip(parts, slopes, strict=True):
                mean += (1 - SLOPE_MEMORY) * (slope - mean)
                square += (1 - SQUARE_MEMORY) * (slope * slope - square)
                values -= rate * mean / (np.sqrt(square) + 1e-8)
                values[np.abs(values) < 1e-15] = 0  # many processors are slow on tiny numbers
    return layers


def _slopes(
    layers: Layers, cases: Array, answers: Array, shares: Array, penalty: float
) -> list[Array]:
    """Of the loss, by each layer's weights and biases in turn."""
    *inputs, odds = outputs_of(layers, cases)
    errors = (expit(odds) - answers[:, None]) * shares[:, None]
    slopes: list[Array] = []
    for (weights, _), own in zip(layers[::-1], inputs[::-1], strict=True):
        slopes[:0] = own.T @ errors + penalty * weights, errors.sum(axis=0)
        if own is not cases:
            errors = (errors @ weights.T) * (own > 0)
    return slopes
