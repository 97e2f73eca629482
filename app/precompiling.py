"""Compiles the common kernels before anyone waits for them, by running small jobs.

`python -m portwire.precompiling` uses up to four cores. The editor starts it in the background.
"""

import os
import sys
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import psutil

from portwire.engine.installation import installation
from portwire.examples import FOLDER
from portwire.operators.compiling import compiling
from portwire.operators.kernel_cache import KernelCache

# What people meet first comes first. None of them writes or downloads.
EXAMPLES = (
    "task-similarity",
    "question-tagging",
    "topics",
    "text-classifier",
    "task-similarity-text",
    "find-duplicates",
    "keywords",
    "survey",
    "similar-tools",
)
TITLES = FOLDER / "made-up-titles.csv"


def run_example(name: str) -> None:
    from portwire import api

    api.run(api.load(FOLDER / f"{name}.portwire"), cache=False)


def find_nearest() -> None:
    """In the ways that no example takes."""
    from portwire import op

    words = op.process_documents(op.retrieve(TITLES))
    embeddings = op.generate_data(number_of_attributes=64)
    for table, measure in product((words, embeddings), ("Cosine", "InnerProduct")):
        settings: dict[str, Any] = {"numerical_measure": f"{measure}Similarity"}
        len(op.data_to_similarity_data(table, only_top_k=True, **settings))


def learn() -> None:
    """With the learners that no example has."""
    from portwire import op

    titles = op.set_role(op.retrieve(TITLES), attribute_name="category", target_role="label")
    words = op.process_documents(titles)
    for learner in (op.linear_svm, op.k_nn, op.decision_tree, op.svm):
        op.apply_model(words, learner(words))
    op.apply_model(words, op.gradient_boosted_trees(words, number_of_trees=2))


def quote() -> None:
    """As writing much text to a CSV file does."""
    import pyarrow as pa

    from portwire.operators.access.csv_quoting import quoted_fields

    quoted_fields(pa.array(["a"], pa.large_string()), ",")


def _do(job: Callable[[], None]) -> None:
    compiling.announce = lambda has_started: None
    with warnings.catch_warnings(action="ignore"):
        job()


def main(in_background: bool) -> None:
    if in_background:
        psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
    # It lies where the kernels do, so that it goes when they go.
    stamp = Path(KernelCache(main).cache_path, "precompiled.txt")
    versions = str(installation()).encode()
    if stamp.exists() and stamp.read_bytes() == versions:
        return
    jobs: list[Callable[[], None]] = [partial(run_example, name) for name in EXAMPLES]
    jobs += [find_nearest, learn, quote]
    if in_background:
        for job in jobs:
            _do(job)
    else:
        with ProcessPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
            list(pool.map(_do, jobs))
    with suppress(OSError):
        stamp.write_bytes(versions)


if __name__ == "__main__":
    main(in_background="--background" in sys.argv)
