"""The kernel study against GridSearchCV on all cores. The argument is the repetitions, or 20."""

import sys

import numpy as np
import pandas as pd
import processes  # noqa: F401 (it makes the tests' modules importable)
from corpora import DATA
from joblib import parallel_config
from kernel_script import accuracies
from reporting import best_of, report_ratio

import portwire
from portwire.examples import FOLDER

PAPERS = DATA / "cora" / "networking_vs_ml.csv.gz"


def study(name, repetitions):
    macros = {"data": PAPERS, "text": "title_stemmed", "label": "label", "repetitions": repetitions}
    outcome = portwire.run(portwire.load(FOLDER / name, macros=macros), cache=False)
    return [table.frame for table in outcome.results.values()]


if __name__ == "__main__":
    repetitions = int(sys.argv[1]) if sys.argv[1:] else 20
    papers = pd.read_csv(PAPERS)
    study("kernel-comparison.portwire", 1)
    seconds, (means, trials) = best_of(1, study, "kernel-comparison.portwire", repetitions)
    # Its usual worker processes idle a third of the time, so it is timed in threads too.
    for backend in ("loky", "threading"):
        with parallel_config(backend):
            peer_seconds, expected = best_of(
                1,
                lambda: accuracies(papers["title_stemmed"], papers["label"], repetitions, jobs=-1),
            )
        report_ratio(f"{repetitions} repetitions; the peer on {backend}", seconds, peer_seconds, 2)
    gaps = trials["accuracy"].to_numpy().reshape(expected.shape) - expected
    print(f"equal accuracies: {(np.abs(gaps) < 1e-12).sum()} of {gaps.size}")
    print(
        f"largest gap: {np.abs(gaps).max():.5f}; of a mean: {np.abs(gaps.mean(axis=0)).max():.5f}"
    )
    print(means, study("better-recipes.portwire", repetitions)[0], sep="\n")
