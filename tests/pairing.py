"""Short ways to make pair tables and to read them."""

import numpy as np
from making import apply


def numerical(name):
    return {"measure_types": "NumericalMeasures", "numerical_measure": name}


def pairs(data, measure, **more):
    return apply("data_to_similarity_data", measure | more, exa=data)["sim"]


def crossed(requests, references, measure, context=None, **more):
    return apply("cross_distances", measure | more, context, req=requests, ref=references)["sim"]


def combined(sims, parameters=None, **inputs):
    wired = {f"sim {number}": sim for number, sim in enumerate(sims, 1)}
    return apply("combine_similarities", parameters, **wired, **inputs)


def rows(sim):
    return sim.whole().frame.iloc[:, :3].to_numpy(float)


def filtered(sim, *conditions, **more):
    listed = [dict(zip(("column", "comparator", "value"), c, strict=True)) for c in conditions]
    return apply("filter_examples", {"filters_list": listed, **more}, exa=sim)


def nearest_by_sorting(sim, k):
    sign, everything = -1 if "SIMILARITY" in sim.schema.names else 1, rows(sim)
    everything = everything[~np.isnan(everything[:, 2])]
    by_row = np.split(everything, np.flatnonzero(np.diff(everything[:, 0])) + 1)
    return np.concatenate([own[np.argsort(sign * own[:, 2], kind="stable")[:k]] for own in by_row])


def word_vectors(seed, count=600, signed=False):
    """Zipf-like, with repeated, scaled and empty rows."""
    rng = np.random.default_rng(seed)
    data = (rng.random((count, 300)) < 0.7 / np.arange(1, 301) ** 0.9) * rng.integers(
        1, 4, (count, 300)
    )
    data = data * rng.random(300) * (rng.choice([-1, 1], data.shape) if signed else 1)
    data[::17], data[5::31], data[7::41] = data[3], 3 * data[4], 0
    data[9::50] = np.eye(300)[-1 - np.arange(len(data[9::50]))]
    return data


def embeddings(seed, count):
    """With repeated and empty rows, and some that 32 bits cannot tell apart."""
    rng = np.random.default_rng(seed)
    data = rng.normal(size=(count, 24))
    data[::9] = data[1] + 1e-5 * rng.normal(size=data[::9].shape)
    data[4::13], data[7::41] = data[2], 0
    return data
