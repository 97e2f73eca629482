from making import chain

from portwire.process.model import ROOT, Process

SETTINGS = {"extract_html": {"attribute": "Title"}, "select_labels": {"number_of_labels": 2}}


def _with_label_sets(read, subject):
    sets = {"attributes": ["Project", "Category"], "target_type": "label_set"}
    return chain(Process(), ROOT, [read, ("Sets", "change_type", sets), subject])


AROUND = dict.fromkeys(
    ("count_labels", "spread_labels", "select_labels", "performance_tags"), _with_label_sets
)
