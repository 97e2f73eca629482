"""Similarity."""

from portwire.rapidminer.entry import Entry, Read, Step, Take
from portwire.rapidminer.formulas import formulas
from portwire.rapidminer.our_settings import renaming
from portwire.rapidminer.parameter_groups import MEASURE
from portwire.rapidminer.settings import Settings, has_macro

MEASURE_KEYS = {"NominalMeasures": "nominal_measure", "NumericalMeasures": "numerical_measure"}
ALL_COLUMNS = {"words_alone": False}
MEASURE_REMARK = (
    "Two rows of zeros have the cosine 0, not 1. Scores are rounded to 12 decimals. The kernel "
    "distance has the kernels dot, radial, polynomial and sigmoid."
)


def _as_distances(settings: Settings) -> list[Step]:
    """RapidMiner's columns, its sign and its order, from our pairs."""
    key = MEASURE_KEYS.get(settings.text("measure_types"), "measure_types")
    if has_macro(measure := settings.text(key)):
        settings.refuse(key)
    wants_similarities = settings.switch("compute_similarities")
    score = "SIMILARITY" if measure.endswith("Similarity") else "DISTANCE"
    names = {"FIRST_ID": "request", "SECOND_ID": "document", score: "distance"}
    steps = [Step("rename", renaming(names))]
    if wants_similarities != (score == "SIMILARITY"):
        special = {
            "CosineSimilarity": "acos(distance)",
            "DynamicTimeWarpingDistance": "1 / (1 + distance)",
        }
        other_form = formulas([("distance", special.get(measure, "-distance"))])
        steps.append(Step("generate_attributes", other_form))
    wants_largest = settings.choice("search_for", ("nearest", "farthest")) == "farthest"
    if settings.switch("only_top_k"):
        if wants_largest != wants_similarities:  # the least alike
            settings.refuse("search_for")
        order = {"column": "distance", "direction": "descending" if wants_largest else "ascending"}
        steps.append(Step("sort", {"sort_by": [order]}))
    return steps


ENTRIES = (
    Entry(
        "data_to_similarity_data",
        "data_to_similarity_data",
        MEASURE,
        fixed=ALL_COLUMNS,
        remark=f"Later operators see the last pair too. {MEASURE_REMARK}",
    ),
    Entry(
        "data_to_similarity",
        "data_to_similarity_data",
        MEASURE,
        fixed=ALL_COLUMNS,
        passes={"example set": "example set"},
        remark="The similarity is a table of pairs.",
    ),
    Entry(
        "cross_distances",
        "cross_distances",
        {**MEASURE, "only_top_k": Take(False), "k": Take(10), "compute_similarities": Read(False)},
        fixed=ALL_COLUMNS,
        outputs={"result set": "sim"},
        passes={"request set": "request set", "reference set": "reference set"},
        remark="Nominal values are compared by their text, not by their positions. Other columns "
        "on the two sides are an error. It cannot keep the k least alike.",
        after=_as_distances,
    ),
)
