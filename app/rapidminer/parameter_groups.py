"""The rules for groups of parameters that many classes have: seed, sampling and measure."""

from portwire.rapidminer.entry import Only, Rule, Take

SEED: dict[str, Rule] = {
    "use_local_random_seed": Take(False),
    "local_random_seed": Take(1992, when={"use_local_random_seed": True}),
}
SAMPLING_TYPES = ("linear sampling", "shuffled sampling", "stratified sampling", "automatic")

MEASURE_TYPES = ("MixedMeasures", "NominalMeasures", "NumericalMeasures", "BregmanDivergences")
NOMINAL_MEASURES = (
    *("NominalDistance", "DiceSimilarity", "JaccardSimilarity", "KulczynskiSimilarity"),
    *("RogersTanimotoSimilarity", "RussellRaoSimilarity", "SimpleMatchingSimilarity"),
)
NUMERICAL_MEASURES = (
    *("EuclideanDistance", "CamberraDistance", "ChebychevDistance", "CorrelationSimilarity"),
    *("CosineSimilarity", "DiceSimilarity", "DynamicTimeWarpingDistance", "InnerProductSimilarity"),
    *("JaccardSimilarity", "KernelEuclideanDistance", "ManhattanDistance", "MaxProductSimilarity"),
    "OverlapSimilarity",
)
DIVERGENCES = (
    *("GeneralizedIDivergence", "ItakuraSaitoDistance", "KLDivergence", "LogarithmicLoss"),
    *("LogisticLoss", "MahalanobisDistance", "SquaredEuclideanDistance", "SquaredLoss"),
)
KERNELS = (
    *("dot", "radial", "polynomial", "sigmoid", "anova", "epachnenikov"),
    *("gaussian_combination", "multiquadric"),
)


def _measure(options: tuple[str, ...], measure_type: str) -> Take:
    return Take(options[0], choices=options, when={"measure_types": measure_type})


MEASURE: dict[str, Rule] = {
    "measure_types": Take("MixedMeasures", choices=MEASURE_TYPES),
    "mixed_measure": _measure(("MixedEuclideanDistance",), "MixedMeasures"),
    "nominal_measure": _measure(NOMINAL_MEASURES, "NominalMeasures"),
    "numerical_measure": _measure(NUMERICAL_MEASURES, "NumericalMeasures"),
    "divergence": _measure(DIVERGENCES, "BregmanDivergences"),
    "kernel_type": Take(
        "radial", choices=KERNELS, when={"numerical_measure": "KernelEuclideanDistance"}
    ),
    "kernel_gamma": Take(1.0, when={"kernel_type": "radial"}),
    "kernel_degree": Take(3.0, when={"kernel_type": "polynomial"}),
    "kernel_a": Take(1.0, when={"kernel_type": "sigmoid"}),
    "kernel_b": Take(0.0, when={"kernel_type": "sigmoid"}),
    **{
        f"kernel_{name}": Only(default, when={"kernel_type": KERNELS[5:]})
        for name, default in (("sigma1", 1), ("sigma2", 0), ("sigma3", 2), ("shift", 1))
    },
}
"""For an operator of ours that is a `ChoosesMeasure`."""
