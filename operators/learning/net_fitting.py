"""Training the neural net."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.neural_network import MLPClassifier, MLPRegressor

from portwire.operators.contract import Context
from portwire.operators.learning.adapter import SEEDS, trained
from portwire.operators.learning.features import features_of
from portwire.operators.learning.learner import warn_unsettled
from portwire.operators.learning.training import Training
from portwire.operators.matrices import is_sparse
from portwire.ports.memory import require_memory

if TYPE_CHECKING:
    from portwire.operators.learning.neural_net import NeuralNet

BATCH_ROWS = 200
PATIENT_STEPS = 50
"""It stops when its error has not fallen for so many steps, and for at least two passes."""
FEW_ROWS = 100
BYTES_A_WEIGHT = 48


def fit(settings: NeuralNet, training: Training, context: Context) -> dict[str, Any]:
    encoding, matrix = features_of(training.table, settings.standardise)
    widths = [matrix.shape[1], *settings.sizes, max(training.classes, 1)]
    needed = BYTES_A_WEIGHT * sum((a + BATCH_ROWS) * b for a, b in pairwise(widths))
    require_memory(needed, "The net would take", "Use smaller layers, or fewer words.")
    target, mean, spread = training.standard_target()
    model = (MLPClassifier if training.classes else MLPRegressor)(
        hidden_layer_sizes=settings.sizes,
        alpha=settings.alpha,
        learning_rate_init=settings.learning_rate,
        max_iter=settings.training_cycles,
        tol=1e-3 if training.classes else 1e-4,
        # Noise in numbers is soon learned by heart, so rows are held out to tell when to stop.
        early_stopping=not training.classes and len(target) >= FEW_ROWS,
        n_iter_no_change=min(20, max(2, PATIENT_STEPS * BATCH_ROWS // len(target))),
        random_state=settings.seed(context) % SEEDS,
    )
    with np.errstate(over="ignore"):
        # Row after row in memory, since each step gathers rows.
        single = matrix.astype("f4") if is_sparse(matrix) else np.ascontiguousarray(matrix, "f4")
        trained(model, single, target, training.relative_weights())
    warn_unsettled(model.n_iter_, settings.training_cycles, "training_cycles", context)
    *weights, last = (layer.astype(np.float64) for layer in model.coefs_)
    *biases, bias = (layer.astype(np.float64) for layer in model.intercepts_)
    sides = [-0.5, 0.5] if training.classes == 2 else [spread]
    return {
        "encoding": encoding,
        "weights": (*weights, last * sides),
        "biases": (*biases, bias * sides + mean),
    }
