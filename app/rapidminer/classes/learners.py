"""Learners and models."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from portwire.rapidminer.entry import Entry, Only, Read, Rule, Take, Unused
from portwire.rapidminer.parameter_groups import MEASURE, SEED
from portwire.rapidminer.settings import Settings
from portwire.rapidminer.site import Site

CRITERIA = ("gain_ratio", "information_gain", "gini_index", "accuracy", "least_square")
SVM_KERNELS = (
    *("dot", "radial", "polynomial", "neural", "anova", "epachnenikov"),
    *("gaussian_combination", "multiquadric"),
)
FAMILIES = ("AUTO", "gaussian", "binomial", "multinomial", "poisson", "gamma", "tweedie")
H2O_HARMLESS = ("reproducible*", "maximum_number_of_threads", "compute_*")
TREES = (
    "Portwire's trees ask only yes-or-no questions, choose them by Gini index or information gain, "
    "and are pruned in another way, so predictions may differ."
)
NETS = "Portwire's net has rectified units and another way of training, so predictions differ."
SVMS = "Portwire's SVM has another solver and other confidences, and takes C = 0 for 1."
NO_PENALTY = 10_000.0
"""A value of C at which the penalty only keeps the weights finite."""


def _unused(**defaults: Any) -> dict[str, Rule]:
    return {key: Unused(default) for key, default in defaults.items()}


def _questions(depth: str) -> int:
    """RapidMiner's depth counts the leaf too, and -1 is no limit."""
    if int(depth) == 1:
        raise ValueError("A tree of ours asks at least one question.")
    return max(int(depth) - 1, 0)


def _or_else(default: float) -> Callable[[str], float]:
    return lambda text: float(text) if float(text) > 0 else default


CRITERION = Take(
    "gain_ratio",
    choices=CRITERIA,
    values={name: "information gain" if "gain" in name else "gini index" for name in CRITERIA},
)


def _tree(depth: int, gain: float, confidence: float) -> dict[str, Rule]:
    return {
        "criterion": CRITERION,
        "maximal_depth": Take(depth, convert=_questions, is_close=True),
        "minimal_leaf_size": Read(2),
        **_unused(confidence=confidence, minimal_gain=gain, minimal_size_for_split=4),
        "number_of_prepruning_alternatives": Unused(3),
    }


def _is_on(settings: Settings, key: str, negation: str, default: bool) -> bool:
    """Older classes have the opposite switch."""
    return not settings.switch(negation) and settings.switch(key, default)


def _leaf_size(is_usual: bool) -> Callable[[Settings], dict[str, Any]]:
    def leaf_size(settings: Settings) -> dict[str, Any]:
        size = settings.text("minimal_leaf_size")
        is_limited = _is_on(settings, "apply_prepruning", "no_pre_pruning", is_usual)
        return {
            "minimal_leaf_size": (int(size) if size.isdecimal() and len(size) < 10 else size)
            if is_limited
            else 1
        }

    return leaf_size


def _pruning(settings: Settings) -> dict[str, Any]:
    is_pruned = _is_on(settings, "apply_pruning", "no_pruning", True)
    return {"pruning": "automatic" if is_pruned else "by minimal gain", "minimal_gain": 0.0}


SUBSET: dict[str, Rule] = {
    "guess_subset_ratio": Read(True),
    "subset_ratio": Take(0.2, when={"guess_subset_ratio": False}),
    **SEED,
}


def _subset(settings: Settings) -> dict[str, Any]:
    return {"subset_ratio": 0.0} if settings.switch("guess_subset_ratio") else {}


def _forest(classes: str, rules: dict[str, Rule], is_prepruned: bool, **more: Any) -> Entry:
    unused = _unused(apply_pruning=False, no_pruning=False, random_splits=False)
    return Entry(
        classes,
        "random_forest",
        {**rules, **SUBSET, **unused, "voting_strategy": Unused("confidence vote")},
        differs=f"{TREES} Those of a forest grow on resampled rows, and are not pruned.",
        adjust=[_leaf_size(is_prepruned), _subset],
        **more,
    )


def _svm_kernel(settings: Settings) -> dict[str, Any]:
    return {"gamma": 1.0, "offset": 1.0} if settings.text("kernel_type") == "polynomial" else {}


def _for_kernel(rule: Rule, *kernels: str) -> Rule:
    return replace(rule, when={"kernel_type": kernels})


OTHER_KERNELS = {
    f"kernel_{name}": _for_kernel(Only(default), *SVM_KERNELS[4:])
    for name, default in (("sigma1", 1), ("sigma2", 0), ("sigma3", 2), ("shift", 1))
}
SVM_HARMLESS = ("kernel_cache", "calculate_weights", "return_optimization_performance")
SVM: dict[str, Rule] = {
    "C": Take(0.0, convert=_or_else(1.0), is_close=True),
    **_unused(convergence_epsilon=0.001, max_iterations=100_000),
    "scale": Take(True, to="standardise"),
}
COSTS: dict[str, Rule] = {
    "epsilon": Take(0.0),
    "balance_cost": Take(False, to="balance_classes"),
    **{key: Only(1) for key in ("L_pos", "L_neg")},
    **_unused(
        epsilon_plus=0.0, epsilon_minus=0.0, quadratic_loss_pos=False, quadratic_loss_neg=False
    ),
}
GLM: dict[str, Rule] = {
    "standardize": Take(True, to="standardise"),
    "add_intercept": Only(True),
    "non-negative_coefficients": Only(False),
    "missing_values_handling": Only("MeanImputation"),
    **_unused(solver="AUTO", lambda_search=False, number_of_lambdas=0, lambda_min_ratio=0.0),
    **_unused(early_stopping=True, stopping_rounds=3, stopping_tolerance=0.001),
    **_unused(max_iterations=0, max_runtime_seconds=0),
    "lambda": Unused(when={"use_regularization": True}),
    "alpha": Unused(when={"use_regularization": True}),
}
STOPPING = _unused(
    early_stopping=False,
    stopping_rounds=1,
    stopping_metric="AUTO",
    stopping_tolerance=0.001,
    max_runtime_seconds=0,
    expert_parameters="",
)


def _penalty(settings: Settings) -> dict[str, Any]:
    return {} if settings.switch("use_regularization") else {"C": NO_PENALTY}


def _linear_model(site: Site) -> None:
    """With the family AUTO only the label can tell, and SGD takes both kinds."""
    settings = site.settings
    family, is_free = settings.choice("family", FAMILIES), not settings.switch("use_regularization")
    if family in FAMILIES[4:]:
        settings.refuse("family")
    by_family: dict[str, tuple[str, dict[str, Any]]] = {
        "AUTO": ("sgd", {"loss": "logistic"}),
        "gaussian": ("linear_regression", {"penalty": "ridge", "ridge": 0.0 if is_free else 1.0}),
    }
    operator, parameters = by_family.get(family, ("logistic_regression", _penalty(settings)))
    site.entry = replace(site.entry, operator=operator, fixed=parameters)
    site.standard()


def _selection_caveat(settings: Settings) -> dict[str, Any]:
    drops = settings.switch("eliminate_colinear_features")
    if settings.text("feature_selection") != "none" or drops:
        settings.caveats.append(
            "Portwire's Linear Regression keeps every column, where RapidMiner drops weak and "
            "collinear ones, so the coefficients may differ."
        )
    return {}


def _layers(key: str, default: str) -> Callable[[Settings], dict[str, Any]]:
    def layers(settings: Settings) -> dict[str, Any]:
        sizes = [default if size == "-1" else size for size in settings.items(key)]
        return {"hidden_layers": ", ".join(sizes) or default}

    return layers


ENTRIES = (
    Entry("apply_model", "apply_model"),
    Entry("group_models", "group_models"),
    Entry(
        "naive_bayes",
        "naive_bayes",
        {"laplace_correction": Take(True)},
        fixed={"distribution": "gaussian"},
    ),
    Entry(
        "naive_bayes_kernel",
        "naive_bayes",
        {
            "laplace_correction": Take(True),
            **_unused(estimation_mode="greedy", bandwidth_selection="heuristic", bandwidth=0.1),
            **_unused(minimum_bandwidth=0.1, number_of_kernels=10),
        },
        fixed={"distribution": "gaussian"},
        harmless=["*application_grid*"],
        differs="Portwire fits one bell curve to each column and class, where RapidMiner adds up "
        "several, so predictions from numbers may differ.",
    ),
    Entry(
        "k_nn",
        "k_nn",
        {"k": Take(5), "weighted_vote": Take(True), **MEASURE},
        fixed={"standardise": False},
    ),
    Entry(
        "concurrency:parallel_decision_tree parallel_decision_tree",
        "decision_tree",
        _tree(10, 0.01, 0.1),
        differs=TREES,
        adjust=[_leaf_size(True), _pruning],
    ),
    Entry(
        "decision_tree",
        "decision_tree",
        _tree(20, 0.1, 0.25),
        differs=TREES,
        adjust=[_leaf_size(True), _pruning],
    ),
    Entry(
        "decision_stump",
        "decision_tree",
        {"criterion": CRITERION, "minimal_leaf_size": Take(1)},
        fixed={"maximal_depth": 1, "pruning": "by minimal gain", "minimal_gain": 0.0},
        differs=TREES,
    ),
    Entry(
        "id3",
        "decision_tree",
        {
            "criterion": CRITERION,
            "minimal_leaf_size": Take(2),
            **_unused(minimal_size_for_split=4, minimal_gain=0.01),
        },
        fixed={"pruning": "by minimal gain", "minimal_gain": 0.0},
        differs=TREES,
    ),
    _forest(
        "concurrency:parallel_random_forest parallel_random_forest",
        {**_tree(10, 0.01, 0.1), "number_of_trees": Take(100)},
        False,
    ),
    _forest("random_forest", {**_tree(20, 0.1, 0.25), "number_of_trees": Take(10)}, True),
    _forest("random_tree", _tree(20, 0.1, 0.25), True, fixed={"number_of_trees": 1}),
    Entry(
        "weka:W-RandomForest",
        "random_forest",
        {
            "I": Take(10, to="number_of_trees"),
            "depth": Take(0, to="maximal_depth", convert=lambda text: int(text or 0)),
            **_unused(K=0, S=1),
        },
        harmless=["D"],
        fixed={"criterion": "information gain"},
        differs=TREES,
    ),
    Entry(
        "weka:W-SimpleCart",
        "decision_tree",
        {"M": Take(2, to="minimal_leaf_size"), **_unused(S=1, N=5, U=False, H=False, A=False, C=1)},
        harmless=["D"],
        differs=TREES,
    ),
    Entry(
        "h2o:gradient_boosted_trees",
        "gradient_boosted_trees",
        {
            "number_of_trees": Take(50),
            "maximal_depth": Take(5),
            "min_rows": Take(10),
            "learning_rate": Take(0.01),
            "distribution": Only("AUTO", at=("AUTO", "bernoulli", "multinomial", "gaussian")),
            **_unused(min_split_improvement=1e-5, number_of_bins=20, sample_rate=1.0),
            **STOPPING,
            **SEED,
        },
        harmless=H2O_HARMLESS,
        differs="Portwire's boosting bins and splits in another way than H2O's, and gives every "
        "tree all rows, so predictions may differ.",
    ),
    Entry(
        "linear_regression",
        "linear_regression",
        {
            "feature_selection": Read(
                "M5 prime", choices=("none", "M5 prime", "greedy", "T-Test", "Iterative T-Test")
            ),
            "eliminate_colinear_features": Read(True),
            **_unused(alpha=0.05, max_iterations=10, forward_alpha=0.05, backward_alpha=0.05),
            "min_tolerance": Unused(0.05),
            "use_bias": Only(True),
            "ridge": Take(1e-8),
        },
        fixed={"penalty": "ridge", "standardise": False},
        remark="It selects no columns, and is approximate unless that is turned off.",
        adjust=[_selection_caveat],
    ),
    Entry(
        "h2o:logistic_regression",
        "logistic_regression",
        {"use_regularization": Read(False), **GLM},
        harmless=[*H2O_HARMLESS, "remove_collinear_columns"],
        differs="Portwire's Logistic Regression always has a ridge penalty, set by C, and predicts "
        "the likelier class where H2O tunes a threshold, so predictions may differ.",
        adjust=[_penalty],
    ),
    Entry(
        "h2o:generalized_linear_model",
        "sgd",
        {
            "use_regularization": Read(True),
            "link": Only("family_default"),
            "specify_beta_constraints": Only(False),
            "beta_constraints": Only(when={"specify_beta_constraints": True}),
            "expert_parameters": Unused(),
            **GLM,
        },
        harmless=[*H2O_HARMLESS, "remove_collinear_columns"],
        differs="Portwire fits a linear or logistic model with a ridge penalty of its own, where "
        "H2O uses an elastic net, so predictions may differ.",
        remark="With a family named, it becomes Linear or Logistic Regression.",
        build=_linear_model,
    ),
    Entry(
        "logistic_regression",
        "logistic_regression",
        {
            **SVM,
            "C": Take(1.0, convert=_or_else(1.0), is_close=True),
            "kernel_type": Only("dot", choices=SVM_KERNELS),
        },
        harmless=[*SVM_HARMLESS, "kernel_[gsdab]*"],
        differs="Portwire's Logistic Regression has another solver, so predictions may differ.",
    ),
    Entry(
        "support_vector_machine",
        "svm",
        {
            "kernel_type": Take("dot", choices=SVM_KERNELS, values={"neural": "sigmoid"}),
            "kernel_gamma": _for_kernel(Take(1.0, to="gamma"), "radial"),
            "kernel_degree": _for_kernel(Take(2, to="degree"), "polynomial"),
            "kernel_a": _for_kernel(Take(1.0, to="gamma"), "neural"),
            "kernel_b": _for_kernel(Take(0.0, to="offset"), "neural"),
            **OTHER_KERNELS,
            **SVM,
            **COSTS,
        },
        harmless=[*SVM_HARMLESS, "estimate_performance"],
        differs=SVMS,
        adjust=[_svm_kernel],
    ),
    Entry(
        "support_vector_machine_linear",
        "svm",
        {**SVM, **COSTS},
        harmless=[*SVM_HARMLESS, "estimate_performance"],
        fixed={"kernel_type": "dot"},
        differs=SVMS,
    ),
    Entry(
        "support_vector_machine_libsvm",
        "svm",
        {
            "svm_type": Only(
                "C-SVC",
                at=("C-SVC", "epsilon-SVR"),
                choices=("C-SVC", "nu-SVC", "one-class", "epsilon-SVR", "nu-SVR"),
            ),
            "kernel_type": Take(
                "rbf",
                choices=("linear", "poly", "rbf", "sigmoid", "precomputed"),
                values={"linear": "dot", "poly": "polynomial", "rbf": "radial"},
            ),
            "degree": _for_kernel(Take(3), "poly"),
            "gamma": _for_kernel(Take(0.0), "poly", "rbf", "sigmoid"),
            "coef0": _for_kernel(Take(0.0, to="offset"), "poly", "sigmoid"),
            "C": SVM["C"],
            "p": Take(0.1, to="epsilon"),
            **_unused(epsilon=0.001, calculate_confidences=False, confidence_for_multiclass=True),
        },
        harmless=["cache_size", "shrinking", "nu"],
        fixed={"standardise": False},
        differs=f"{SVMS} With gamma = 0, it follows the spread of the values.",
    ),
    Entry(
        "fast_large_margin",
        "linear_svm",
        {"C": Take(1.0), "use_bias": Only(True), **_unused(solver="L2 SVM Dual", epsilon=0.01)},
        fixed={"standardise": False},
        differs="Portwire's Linear SVM has another solver and other confidences.",
    ),
    Entry(
        "neural_net",
        "neural_net",
        {
            "training_cycles": Take(200),
            "normalize": Take(True, to="standardise"),
            **_unused(
                learning_rate=0.01, momentum=0.9, decay=False, shuffle=True, error_epsilon=1e-4
            ),
            **SEED,
        },
        differs=f"{NETS} A layer of automatic size has 16 units.",
        adjust=[_layers("hidden_layers", "16")],
    ),
    Entry(
        "auto_mlp",
        "neural_net",
        _unused(training_cycles=10, number_of_generations=10, number_of_esemble_mlps=4),
        differs=f"{NETS} It trains one net of 64 units, and searches for no better size.",
    ),
    Entry(
        "h2o:deep_learning",
        "neural_net",
        {
            "standardize": Take(True, to="standardise"),
            "missing_values_handling": Only("MeanImputation"),
            **_unused(activation="Rectifier", epochs=10.0, train_samples_per_iteration=-2),
            **_unused(adaptive_rate=True, epsilon=1e-8, rho=0.99, learning_rate=0.005),
            **_unused(learning_rate_annealing=1e-6, learning_rate_decay=1.0, momentum_start=0.0),
            **_unused(momentum_ramp=1e6, momentum_stable=0.0, nesterov_accelerated_gradient=True),
            **_unused(
                L1=1e-5, L2=0.0, max_w2=10.0, hidden_dropout_ratios="", expert_parameters_=""
            ),
            **_unused(loss_function="Automatic", distribution_function="AUTO"),
            **STOPPING,
            **SEED,
        },
        harmless=H2O_HARMLESS,
        differs=NETS,
        adjust=[_layers("hidden_layer_sizes", "50, 50")],
    ),
)
