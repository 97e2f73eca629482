from making import built

from portwire.process.model import ROOT, Process

SETTINGS = {}


def _with_itself(read, subject):
    source, name = f"{read[0]}:out", subject[0]
    wires = f"{source} > {name}:lef", f"{source} > {name}:rig", f"{name}:mer > res 1"
    return built(Process(), ROOT, [read, subject], *wires)


AROUND = {"merge_attributes": _with_itself}
