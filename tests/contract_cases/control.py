from functools import partial

from making import built, chain, wired

from portwire.examples import FOLDER
from portwire.process.model import ROOT, Process

SETTINGS = {
    "execute_process": {"file": str(FOLDER / "task-similarity-text.portwire")},
    "log": {"entries": [{"column": "n", "value": "1"}]},
    "cross_validation": {"number_of_folds": 2},
    "optimize_parameters": {"parameters": [{"name": "Learn.C", "values": "1, 10"}]},
}
MEASURE = [("Apply", "apply_model", {}), ("Measure", "performance", {})]
SCORING = ("Learn:mod > Apply:mod", "Apply:lab > Measure:lab", "Learn:mod > mod")


def _holding(boxes, wires, read, subject):
    return built(chain(Process(), ROOT, [read, subject]), "Subject", boxes, *wires)


def _with_model(wires, read, subject):
    process = built(Process(), ROOT, [read, ("Fit", "normalize", {}), subject])
    return wired(process, "Read:out > Fit:exa", *wires)


def _trying(*wires):
    return partial(_holding, [("Learn", "svm", {}), *MEASURE], (*SCORING, *wires))


_validating = _trying(
    "tra > Learn:tra", "tes > Apply:unl", "Measure:per > per 1", "Apply:lab > tes"
)
AROUND = {
    "apply_model": partial(
        _with_model, ["Fit:exa > Subject:unl", "Fit:mod > Subject:mod", "Subject:lab > res 1"]
    ),
    "group_models": partial(_with_model, ["Fit:mod > Subject:mod 1", "Subject:mod > res 1"]),
    "subprocess": partial(_holding, [], ["inp 1 > out 1"]),
    "loop": partial(_holding, [], ["inp 1 > out 1"]),
    "select_subprocess": partial(_holding, [], ["inp 1 > opt 1"]),
    "recall": lambda read, subject: chain(
        Process(), ROOT, [read, ("Keep", "remember", {}), subject]
    ),
    "branch": partial(_holding, [], ["the 1 > the 1"]),
    "cross_validation": _validating,
    "split_validation": _validating,
    "optimize_parameters": _trying(
        "inp 1 > Learn:tra", "inp 1 > Apply:unl", "Measure:per > per", "Apply:lab > out 1"
    ),
}
