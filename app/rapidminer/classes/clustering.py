"""Clusters and components."""

import math
from typing import Any

from portwire.process.model import End
from portwire.rapidminer.entry import Entry, Only, Read, Rule, Step, Take, Unused
from portwire.rapidminer.our_settings import AS_LABEL, renaming
from portwire.rapidminer.parameter_groups import MEASURE, SEED
from portwire.rapidminer.settings import Settings
from portwire.rapidminer.site import Site, Unsupported
from portwire.rapidminer.translating import our_parameters, settings_of

AS_THEY_ARE = {"standardise": False, "words_alone": False}
MEASURE_KEYS = {
    "MixedMeasures": "mixed_measure",
    "NominalMeasures": "nominal_measure",
    "NumericalMeasures": "numerical_measure",
    "BregmanDivergences": "divergence",
}
OUR_MEASURES = {
    "MixedEuclideanDistance": "Euclidean",
    "EuclideanDistance": "Euclidean",
    "SquaredEuclideanDistance": "Euclidean",
    "CosineSimilarity": "cosine",
}
ROWS = (
    "No id column is added. A missing number counts as the mean, and two different nominal values "
    "lie √2 apart rather than 1."
)
OTHER_STARTS = "The starts are other random ones, and cluster_0 is the largest cluster."
LINKS = ("SingleLink", "CompleteLink", "AverageLink")
CRITERIA = {
    "Avg. within centroid distance": "within_centroid_distance",
    "Davies Bouldin": "davies_bouldin",
}


def _measures(measure_type: str, divergence: str = "GeneralizedIDivergence") -> dict[str, Rule]:
    defaults = {"measure_types": measure_type, "divergence": divergence}
    return {
        key: Read(defaults.get(key, rule.default), choices=rule.choices, when=rule.when)
        for key, rule in MEASURE.items()
    }


def _their_measure(settings: Settings) -> str:
    key = MEASURE_KEYS[settings.choice("measure_types", tuple(MEASURE_KEYS))]
    return settings.choice(key, tuple(OUR_MEASURES))


def _measure(settings: Settings) -> dict[str, Any]:
    return {"measure": OUR_MEASURES[_their_measure(settings)], **AS_THEY_ARE}


def _epsilon(settings: Settings) -> dict[str, Any]:
    """RapidMiner's distance for the cosine is the angle."""
    match _their_measure(settings):
        case "CosineSimilarity":
            return {"epsilon": 1 - math.cos(min(settings.number("epsilon"), math.pi))}
        case "SquaredEuclideanDistance":
            return {"epsilon": math.sqrt(abs(settings.number("epsilon")))}
    return {"epsilon": settings.text("epsilon")}


def _as_label(settings: Settings) -> list[Step]:
    if not settings.switch("add_as_label"):
        return []
    return [Step("rename", renaming({"cluster": "label"})), Step("set_role", AS_LABEL)]


def _clustered(site: Site) -> None:
    site.standard()
    if not site.settings.switch("add_cluster_attribute", True):
        site.give("clustered set", site.input("example set"))


def _clusterer(classes: str, operator: str, rules: dict[str, Rule], **more: Any) -> Entry:
    more = {"adjust": [_measure], "differs": OTHER_STARTS} | more
    return Entry(
        classes,
        operator,
        rules,
        harmless=["remove_unlabeled", "clustering_algorithm"],
        after=_as_label,
        build=_clustered,
        remark=ROWS,
        **more,
    )


def _flattened(site: Site) -> None:
    """Ours merges and cuts in one box."""
    merging = site.feeder("hierarchical")
    if not merging or merging[0].class_name != AGGLOMERATIVE.classes:
        raise Unsupported("It needs an Agglomerative Clustering wired straight to it.")
    site.input("hierarchical")
    site.chain(
        our_parameters(AGGLOMERATIVE, settings_of(merging[0], AGGLOMERATIVE)) | site.parameters()
    )


def _distance_performance(site: Site) -> None:
    parameters = site.parameters()
    if not site.settings.switch("main_criterion_only"):
        parameters |= dict.fromkeys(CRITERIA.values(), True)
    fed = {"unl": site.input("example set"), "mod": site.input("cluster model")}
    inputs = {"lab": End(site.add("apply_model", {}, fed), "lab"), "per": site.input("performance")}
    site.give("performance", End(site.add("performance", parameters, inputs, is_main=True), "per"))
    site.hand_on()


def _all_components(share: str, mode: str) -> Any:
    def adjust(settings: Settings) -> dict[str, Any]:
        is_all = settings.text("dimensionality_reduction") == "none"
        return {"dimensionality_reduction": mode, share: 1.0} if is_all else {}

    return adjust


MEANS = {
    "max_runs": Take(10),
    "max_optimization_steps": Take(100),
    "determine_good_start_values": Unused(True),
    **SEED,
}
AGGLOMERATIVE = Entry(
    "agglomerative_clustering",
    "agglomerative_clustering",
    {"mode": Take("SingleLink", choices=LINKS), **_measures("MixedMeasures")},
    adjust=[_measure],
    passes={"example set": "example set"},
    differs="The model holds five clusters, not the whole tree. Flatten Clustering cuts anew.",
)
FIXED_NUMBER = {"dimensionality_reduction": "fixed number"}

ENTRIES = (
    _clusterer(
        "concurrency:k_means k_means",
        "k_means",
        {"k": Take(5), **MEANS, **_measures("BregmanDivergences", "SquaredEuclideanDistance")},
    ),
    _clusterer(
        "fast_k_means", "k_means", {"k": Take(5), **MEANS, **_measures("NumericalMeasures")}
    ),
    _clusterer(
        "k_medoids",
        "k_means",
        {"k": Take(5), **MEANS, **_measures("MixedMeasures")},
        fixed={"centres": "medoids"},
    ),
    _clusterer(
        "x_means",
        "k_means",
        {"k_min": Take(2, to="k"), "k_max": Take(60), **MEANS, **_measures("NumericalMeasures")},
        fixed={"find_k": True},
        differs=f"Each k is tried anew, instead of splitting clusters. {OTHER_STARTS}",
    ),
    _clusterer(
        "dbscan",
        "dbscan",
        {"epsilon": Read(1.0), "min_points": Take(5), **_measures("MixedMeasures")},
        adjust=[_measure, _epsilon],
        differs="Noise is called noise, and cluster_0 is the largest cluster. A row at exactly "
        "epsilon is a neighbour, and a row at the edge joins its nearest core row.",
    ),
    AGGLOMERATIVE,
    Entry(
        "flatten_clustering",
        "agglomerative_clustering",
        {"number_of_clusters": Take(3)},
        harmless=["remove_unlabeled"],
        outputs={"flat": "mod"},
        after=_as_label,
        build=_flattened,
        remark=f"cluster_0 is the largest cluster. {ROWS}",
    ),
    Entry(
        "cluster_distance_performance",
        "performance",
        {
            "main_criterion": Take(next(iter(CRITERIA)), choices=tuple(CRITERIA), values=CRITERIA),
            "normalize": Only(False),
            "maximize": Unused(False),
        },
        fixed={"task": "clusters", "usual_criteria": False, "measure": "Euclidean", **AS_THEY_ARE},
        passes={"example set": "example set", "cluster model": "cluster model"},
        build=_distance_performance,
        differs="Both criteria are positive, and a search looks for the smallest. Distances are to "
        "the means of these rows' clusters, and are not listed for each cluster.",
    ),
    Entry(
        "principal_component_analysis",
        "pca",
        {
            "dimensionality_reduction": Take(
                "keep variance",
                choices=("none", "keep variance", "fixed number"),
                values={"none": "keep variance"},
            ),
            "variance_threshold": Take(0.95, when={"dimensionality_reduction": "keep variance"}),
            "number_of_components": Take(1, when=FIXED_NUMBER),
        },
        fixed=AS_THEY_ARE,
        adjust=[_all_components("variance_threshold", "keep variance")],
        remark="A component may have the opposite sign. Those without variance are left out.",
    ),
    Entry(
        "singular_value_decomposition",
        "svd",
        {
            "dimensionality_reduction": Take(
                "fixed number",
                choices=("none", "keep percentage", "fixed number"),
                values={"none": "keep percentage"},
            ),
            "percentage_threshold": Take(
                0.95, when={"dimensionality_reduction": "keep percentage"}
            ),
            "dimensions": Take(1, when=FIXED_NUMBER),
        },
        fixed={"words_alone": False},
        adjust=[_all_components("percentage_threshold", "keep percentage")],
        differs="Components are scaled by their singular values, and may have the opposite sign.",
    ),
)
