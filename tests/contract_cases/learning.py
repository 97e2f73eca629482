from making import chain

from portwire.process.model import ROOT, Process


def _with_a_number_as_label(read, subject):
    role = ("Role", "set_role", {"attribute_name": "ID", "target_role": "label"})
    return chain(Process(), ROOT, [read, role, subject])


AROUND = {"linear_regression": _with_a_number_as_label}
