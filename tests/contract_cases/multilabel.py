from making import built, chain

from portwire.process.model import ROOT, Process


def _with_tags(read, subject):
    sets = "Sets", "change_type", {"attributes": ["Project"], "target_type": "label_set"}
    return chain(Process(), ROOT, [read, sets, subject])


def _around_a_learner(read, subject):
    boxes = [("Learn", "naive_bayes", {})]
    return built(_with_tags(read, subject), "Subject", boxes, "tra > Learn:tra", "Learn:mod > mod")


AROUND = {"linear_tagger": _with_tags, "ml_knn": _with_tags, "multi_label": _around_a_learner}
