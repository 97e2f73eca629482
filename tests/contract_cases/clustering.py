from making import built, wired

from portwire.process.model import ROOT, Process


def _with_weights(read, subject):
    process = built(Process(), ROOT, [read, ("Weigh", "weight_columns", {}), subject])
    wires = ("Read:out > Weigh:exa", "Weigh:exa > Subject:exa", "Weigh:wei > Subject:wei")
    return wired(process, *wires, "Subject:exa > res 1")


SETTINGS = {
    "compare_results": {"columns": "Project", "value": "ID"},
    "select_by_weights": {"k": 1},
}
AROUND = {"select_by_weights": _with_weights}
