import math

from making import table
from rapidminer.case import Case, Refusal
from rapidminer.writing import op

STEPS = [place / 20 for place in range(20)]
APART = table(
    {"x:real": STEPS + [5 + x for x in STEPS], "y:nominal:label": ["low"] * 20 + ["high"] * 20}
)
NEW = table({"x:real": [0.5, 5.5]})
SLOPE = table({"x:real": [0, 1, 2, 3], "y:real:label": [1, 3, 5, 7]})
FEW = table({"x:real": [0, 2, 4, 6], "y:nominal:label": list("aabb")})
ONE = table({"x:real": [2.5]})


def applied(model, rows):
    return op("apply_model", {}, {"model": model, "unlabelled data": rows})["labelled data"]


def predicted(kind, parameters=None, training=APART, rows=NEW):
    return applied(op(kind, parameters, {"training set": training})["model"], rows)


def separates(classes, /, **parameters):
    return Case(
        classes, predicted(classes.split()[0], parameters), {"prediction(y)": ["low", "high"]}
    )


def grouped():
    model = op("k_nn", {"k": 1}, {"training set": FEW})["model"]
    return applied(op("group_models", {}, {"models in 1": model})["model out"], ONE)


def ring(kind, **parameters):
    """No straight line parts the middle from the ends."""
    rows = table({"x:real": [-3, -2.9, -0.1, 0, 0.1, 2.9, 3], "y:nominal:label": list("eemmmee")})
    return Case(
        kind,
        predicted(kind, parameters, rows, table({"x:real": [-3, 0, 3]})),
        {"prediction(y)": list("eme")},
    )


CASES = [
    # Both classes have the variance 2, and their means are 1.5 and 2.5 away.
    Case(
        "naive_bayes naive_bayes_kernel",
        predicted("naive_bayes", {}, FEW, ONE),
        {"confidence(a)": [1 / (1 + math.exp((1.5**2 - 2.5**2) / 4))]},
    ),
    # The distances are 0.5 (a), 1.5 (b) and 2.5 (a); each votes (1 - d / 4.5) / 2.
    Case(
        "k_nn",
        predicted("k_nn", {"k": 3}, FEW, ONE),
        {"confidence(b)": [1 / 3], "prediction(y)": ["a"]},
    ),
    Case(
        "apply_model",
        predicted("k_nn", {"k": 4, "weighted_vote": False}, FEW, ONE),
        {"confidence(b)": [0.5]},
    ),
    Refusal(
        predicted("k_nn", {"measure_types": 2, "numerical_measure": 9, "kernel_type": "anova"}),
        "anova",
    ),
    Case("group_models", grouped(), {"prediction(y)": ["a"]}),
    separates("concurrency:parallel_decision_tree parallel_decision_tree", criterion="accuracy"),
    separates("decision_tree", no_pruning=True, maximal_depth=-1),
    separates("decision_stump id3"),
    separates("auto_mlp"),
    separates("concurrency:parallel_random_forest parallel_random_forest", number_of_trees=5),
    separates("random_forest", guess_subset_ratio=False, subset_ratio=1.0),
    separates("random_tree"),
    separates("weka:W-RandomForest", I=5.0),
    separates("weka:W-SimpleCart"),
    separates("h2o:gradient_boosted_trees", number_of_trees=10, min_rows=2.0),
    separates("h2o:logistic_regression"),
    Refusal(predicted("h2o:logistic_regression", {"add_intercept": False}), "add_intercept"),
    separates("logistic_regression"),
    separates("h2o:generalized_linear_model"),
    separates("h2o:generalized_linear_model", family="binomial"),
    Case(
        "h2o:generalized_linear_model",
        predicted(
            "h2o:generalized_linear_model",
            {"family": "gaussian", "use_regularization": False},
            SLOPE,
        ),
        {"prediction(y)": [2.0, 12.0]},
    ),
    Case(
        "linear_regression",
        predicted("linear_regression", {}, SLOPE),
        {"prediction(y)": [2.0, 12.0]},
    ),
    separates("support_vector_machine support_vector_machine_linear"),
    ring("support_vector_machine", kernel_type="radial", C=10),
    ring("support_vector_machine", kernel_type="polynomial", C=10),
    ring("support_vector_machine_libsvm", gamma=1.0, C=10),
    separates("fast_large_margin"),
    separates("neural_net", hidden_layers=[("first", -1), ("second", 8)]),
    separates("h2o:deep_learning", hidden_layer_sizes=[10, 10]),
]
