from making import built, chain, wired

from contract_cases import learning
from portwire.process.model import ROOT, Process


def _after_sets(read, subject):
    return chain(Process(), ROOT, [read, ("Sets", "fp_growth", {}), subject])


def _after_a_learner(read, *boxes):
    process = built(
        Process(), ROOT, [read, ("Learn", "naive_bayes", {}), ("Apply", "apply_model", {}), *boxes]
    )
    return wired(process, "Read:out > Learn:tra", "Learn:mod > Apply:mod", "Learn:exa > Apply:unl")


def _threshold(read, subject):
    return wired(_after_a_learner(read, subject), "Apply:lab > Subject:lab", "Subject:lab > res 1")


def _curves(read, subject):
    process = _after_a_learner(read, ("Judge", "performance", {}), subject)
    return wired(
        process, "Apply:lab > Judge:lab", "Judge:per > Subject:per 1", "Subject:cha > res 1"
    )


def _around_a_learner(read, subject):
    process, boxes = chain(Process(), ROOT, [read, subject]), [("Learn", "naive_bayes", {})]
    return built(process, "Subject", boxes, "tra > Learn:tra", "Learn:mod > mod 1")


def _after_trees(read, subject):
    return chain(Process(), ROOT, [read, ("Learn", "decision_tree", {}), subject])


def _around_a_figure(read, subject):
    process = chain(Process(), ROOT, [read, subject])
    boxes = [("Count", "extract_performance", {"figure": "regular columns"})]
    return built(process, "Subject", boxes, "exa > Count:exa", "Count:per > per")


SETTINGS = {
    "extract_performance": {"attribute": "ID"},
    "replace_patterns": {"replacements": [{"pattern": "e+", "by": "e"}]},
    "create_document": {"text": "A made-up note."},
    "cut_text": {"attribute": "Title", "regular_expression": r"\w+"},
    "ensemble": {"method": "bagging", "iterations": 3},
    "threshold": {"positive_class": "Library"},
}
AROUND = {
    "model_weights": _after_trees,
    "optimize_selection": _around_a_figure,
    "polynomial_regression": learning.AROUND["linear_regression"],
    "create_association_rules": _after_sets,
    "threshold": _threshold,
    "compare_curves": _curves,
    "ensemble": _around_a_learner,
}
