from functools import partial

from making import at_least, built

from portwire.operators.similarity.choice import JACCARD
from portwire.process.model import ROOT, Process

SETTINGS = {
    "combine_similarities": {"method": "gradient descent", "scale_rows": True, "only_top_k": True},
    "performance_ranking": {"matches": "shared categories"},
}
SETS = [
    ("Select", "select_attributes", {"attributes": ["Title", "Project", "Category"]}),
    ("Compare", "data_to_similarity_data", JACCARD),
]
COMPARING = ("Read:out > Select:exa", "Select:exa > Compare:exa")


def _after(boxes, wires, read, subject):
    return built(Process(), ROOT, [read, *boxes, subject], *wires)


AROUND = {
    "cross_distances": partial(
        _after, [], ["Read:out > Subject:req", "Read:out > Subject:ref", "Subject:sim > res 1"]
    ),
    "combine_similarities": partial(
        _after,
        SETS,
        [
            *COMPARING,
            "Compare:sim > Subject:sim 1",
            "Compare:sim > Subject:sim 2",
            "Subject:sim > res 1",
        ],
    ),
    "performance_ranking": partial(
        _after, SETS, [*COMPARING, "Compare:sim > Subject:sim", "Subject:per > res 1"]
    ),
    "group_duplicates": partial(
        _after,
        [*SETS, at_least(0.5)],
        [*COMPARING, "Compare:sim > Filter:exa", "Filter:exa > Subject:sim", "Subject:exa > res 1"],
    ),
}
