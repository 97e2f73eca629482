"""Growing trees with scikit-learn, and keeping them as plain arrays."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from sklearn import ensemble
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from portwire.operators.contract import Context
from portwire.operators.learning.adapter import SEEDS, trained
from portwire.operators.learning.features import MEANS, Encoding, feature_names
from portwire.operators.learning.label_means import FEWEST_MARKED, training_features
from portwire.operators.learning.training import Training
from portwire.operators.learning.tree_walking import Nodes, fill_inner_values
from portwire.operators.matrices import Matrix, is_sparse, with_narrow_indices
from portwire.ports.errors import PortwireError
from portwire.ports.memory import require_memory
from portwire.ports.table import Array

if TYPE_CHECKING:
    from portwire.operators.learning.trees import (
        DecisionTree,
        GradientBoostedTrees,
        PlainTrees,
        RandomForest,
    )

MOST_CHANCE_GAIN = 0.015
FEW_CELLS = 200_000
"""Below this, boosting's threads mostly wait for each other."""
BOOSTED_WORD_SHARE = 0.1
"""Each question of a boosted tree picks from so many of the words, drawn anew."""


class Tree(NamedTuple):
    nodes: Nodes
    gains: Array
    """What each node's question achieved."""


def one_tree(settings: DecisionTree, training: Training) -> dict[str, Any]:
    encoding, matrix = _single_precision(*training_features(training))
    target, mean, spread = training.standard_target()
    least_gain = settings.minimal_gain
    if settings.pruning == "automatic":  # what chance gains falls with the number of rows
        of_classes = 4 if MEANS in encoding else 2  # means offer far more places to cut
        least_gain = min(MOST_CHANCE_GAIN, (of_classes if training.classes else 10) / len(target))
    least_gain *= _impurity(settings, training, target)
    kind = DecisionTreeClassifier if training.classes else DecisionTreeRegressor
    model = kind(min_impurity_decrease=least_gain, random_state=0, **_options(settings, training))
    grown = trained(model, matrix, target, training.weights).tree_
    fitted = _joined(encoding, [_plain(grown, spread, mean)], training)
    return fitted | {"rows": grown.n_node_samples.copy()}


def forest(settings: RandomForest, training: Training, context: Context) -> dict[str, Any]:
    encoding, matrix = _single_precision(*training_features(training))
    width = math.isqrt(matrix.shape[1])
    if not training.classes and not encoding["sparse"]:
        width = max(width, (len(encoding["numeric"]) + len(encoding["nominal"])) // 3)
    options = _options(settings, training) | {"max_features": settings.subset_ratio or width}
    count, random = settings.number_of_trees, np.random.RandomState(settings.seed(context) % SEEDS)
    seeds = random.randint(np.iinfo(np.int32).max, size=count).tolist()
    trees: list[Tree] = []
    for grown in context.map(_of_forest, seeds, (options, matrix, training)):
        if not trees:  # all trees, once apart and once joined
            needed = 2 * count * sum(part.nbytes for part in (*grown.nodes, grown.gains))
            require_memory(needed, "The forest would take", "Use fewer trees, or larger leaves.")
        trees.append(grown)
    return _joined(encoding, trees, training) | {"divisor": count}


def _of_forest(seed: int, job: tuple[dict[str, Any], Matrix, Training]) -> Tree:
    """As in scikit-learn's forest, whose own loop upsets the warnings of other threads."""
    options, matrix, training = job
    rows, weights = matrix.shape[0], training.weights
    shares = None if weights is None else weights / weights.sum()
    draws = np.bincount(np.random.RandomState(seed).choice(rows, rows, p=shares), minlength=rows)
    kind = DecisionTreeClassifier if training.classes else DecisionTreeRegressor
    target, mean, spread = training.standard_target()
    model = trained(kind(random_state=seed, **options), matrix, target, draws, check_input=False)
    return _plain(model.tree_, spread, mean)


def boosted(settings: GradientBoostedTrees, training: Training, context: Context) -> dict[str, Any]:
    """Boosting by histograms is far faster, but would make words dense."""
    encoding, matrix = training_features(training, FEWEST_MARKED)  # so that it stays dense
    target, mean, spread = training.standard_target()
    options = {
        "learning_rate": settings.learning_rate,
        "max_depth": settings.maximal_depth,
        "min_samples_leaf": max(1, min(settings.min_rows, len(target) // 10)),
        "random_state": settings.seed(context) % SEEDS,
    }
    if is_sparse(matrix):
        _, matrix = _single_precision(encoding, matrix)
        kinds = ensemble.GradientBoostingRegressor, ensemble.GradientBoostingClassifier
        options |= {"n_estimators": settings.number_of_trees}
        if encoding["words"] or encoding["sparse"]:
            options |= {"max_features": BOOSTED_WORD_SHARE}
        model = trained(kinds[bool(training.classes)](**options), matrix, target, training.weights)
        start = model._raw_predict_init(matrix[:1])[0]
        grown = [member.tree_ for member in model.estimators_.flat]
        trees = [_plain(own, settings.learning_rate * spread) for own in grown]
        sizes = [own.weighted_n_node_samples for own in grown]
    else:
        kinds = ensemble.HistGradientBoostingRegressor, ensemble.HistGradientBoostingClassifier
        options |= {"max_iter": settings.number_of_trees, "early_stopping": False}
        if training.classes:  # else a leaf of a rare class takes a huge step, and never recovers
            options["l2_regularization"] = training.all_weights().mean()
        model = kinds[bool(training.classes)](max_leaf_nodes=None, **options)
        threads = context.cores if matrix.size > FEW_CELLS else 1
        trained(model, matrix, target, training.weights, threads)
        start = model._baseline_prediction[0]
        grown = [member.nodes for members in model._predictors for member in members]
        trees = [_of_histograms(own, spread) for own in grown]
        sizes = [own["count"].astype(float) for own in grown]
    for tree, own in zip(trees, sizes, strict=True):  # boosting sets only the leaves
        fill_inner_values(tree.nodes, np.ascontiguousarray(own))
    return _joined(encoding, trees, training) | {
        "start": start * spread + mean,
        "outputs": np.arange(len(trees)) % len(start),
        "single precision": is_sparse(matrix),
    }


@np.errstate(over="ignore")
def _single_precision(encoding: Encoding, matrix: Matrix) -> tuple[Encoding, Matrix]:
    """In the form that scikit-learn's trees want, so that they do not each convert it."""
    matrix = (matrix.tocsc() if is_sparse(matrix) else matrix).astype(np.float32)
    if np.isinf(matrix.data if is_sparse(matrix) else matrix).any():
        name = feature_names(encoding)[(abs(matrix) == np.inf).nonzero()[1][0]]
        raise PortwireError(f"The values of '{name}' are too large for a tree. Scale them down.")
    return encoding, with_narrow_indices(matrix)


def _options(settings: DecisionTree | RandomForest, training: Training) -> dict[str, Any]:
    criterion = "gini" if settings.criterion == "gini index" else "entropy"
    return {
        "criterion": criterion if training.classes else "squared_error",
        "max_depth": settings.maximal_depth or None,
        "min_samples_leaf": settings.minimal_leaf_size,
    }


def _impurity(settings: PlainTrees, training: Training, target: Array) -> float:
    if not training.classes:
        return float(np.cov(target, aweights=training.weights, ddof=0))
    shares = training.totals() / training.totals().sum()
    return float(shares @ (1 - shares if settings.criterion == "gini index" else -np.log2(shares)))


def _plain(grown: Any, scale: float, shift: float = 0.0) -> Tree:
    children = np.column_stack([grown.children_left, grown.children_right]).clip(0)
    impurities = grown.impurity * grown.weighted_n_node_samples
    gains = impurities - impurities[children[:, 0]] - impurities[children[:, 1]]
    features, values = grown.feature.astype(np.int32), grown.value[:, 0] * scale + shift
    return Tree(Nodes(children.astype(np.int32), features, grown.threshold.copy(), values), gains)


def _of_histograms(grown: Array, scale: float) -> Tree:
    children = np.column_stack([grown["left"], grown["right"]]).astype(np.int32)
    features, values = grown["feature_idx"].astype(np.int32), grown["value"][:, None] * scale
    return Tree(Nodes(children, features, grown["num_threshold"].copy(), values), grown["gain"])


def _joined(encoding: Encoding, trees: Sequence[Tree], training: Training) -> dict[str, Any]:
    nodes = Nodes(*map(np.concatenate, zip(*(tree.nodes for tree in trees), strict=True)))
    inner = np.flatnonzero(nodes.children[:, 0])
    features, width = nodes.features[inner], len(feature_names(encoding))
    gains = np.bincount(features, np.concatenate([tree.gains for tree in trees])[inner], width)
    is_asked = np.bincount(features, minlength=width) > 0
    nodes.features[inner] = (np.cumsum(is_asked) - 1)[features]
    return {
        "encoding": encoding,
        **nodes._asdict(),
        "asked": np.flatnonzero(is_asked),
        "roots": np.cumsum([0, *(len(tree.gains) for tree in trees[:-1])]),
        "outputs": np.zeros(len(trees), int),
        "start": np.zeros(max(training.classes, 1)),
        "divisor": 1,
        "single precision": True,
        "importances": gains / (gains.sum() or 1),
    }
