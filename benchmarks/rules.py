"""Frequent item sets and rules against mlxtend, with equal outputs.

Usage: python benchmarks/rules.py [baskets] [survey]

`baskets` has few of many items in each row, and `survey` many of few. Both are made up. mlxtend
gets a table of booleans, and uses its Apriori, which is far faster here than its FP-Growth.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from mlxtend.frequent_patterns import apriori, association_rules
from reporting import best_of, main, report_ratio
from scipy.sparse import csr_array

from portwire.engine.context import RunContext
from portwire.engine.preparing import prepare
from portwire.ports.block import Block
from portwire.ports.table import Table
from portwire.process import edits

TARGET = 2
CONFIDENCE = 0.6


def run(key, parameters, inputs):
    return prepare(edits.new_node(key, key, parameters), {}, Path.cwd()).run(inputs, RunContext())


def made_up(rows, shares):
    """Each row is of one of 20 kinds, which prefer different items."""
    random = np.random.default_rng(0)
    tastes = random.lognormal(-0.5, 1, (20, len(shares))) * shares
    return random.random((rows, len(shares)), np.float32) < tastes[random.integers(20, size=rows)]


def compare(work, marks, support):
    names = pd.Index([f"item{place}" for place in range(marks.shape[1])], dtype="str")
    table = Table.of({}, len(marks), [Block("word", names, csr_array(marks, dtype=float))])
    frame = pd.DataFrame(marks, columns=names)
    seconds, sets = best_of(
        3, lambda: run("fp_growth", {"min_support": support}, {"exa": table})["fre"]
    )
    peer_seconds, peer_sets = best_of(1, lambda: apriori(frame, support, True, low_memory=True))
    found = {frozenset(cell.split(", ")) for cell in sets.frame["items"]}
    assert found == set(peer_sets["itemsets"])
    report_ratio(f"{work}: {len(sets):,} sets", seconds, peer_seconds, TARGET)
    asked = {"min_confidence": CONFIDENCE}
    seconds, rules = best_of(
        3, lambda: run("create_association_rules", asked, {"ite": sets})["rul"]
    )
    peer_seconds, peer_rules = best_of(
        1, lambda: association_rules(peer_sets, len(frame), min_threshold=CONFIDENCE - 1e-12)
    )
    assert np.allclose(rules.frame["confidence"], np.sort(peer_rules["confidence"])[::-1])
    report_ratio(f"{work}: {len(rules):,} rules", seconds, peer_seconds, TARGET)


def baskets():
    marks = made_up(100_000, 0.6 / np.arange(1, 1001) ** 0.8)
    compare("100,000 baskets of 1,000 items", marks, 0.001)


def survey():
    compare("10,000 rows of 40 answers", made_up(10_000, np.full(40, 0.3)), 0.01)


if __name__ == "__main__":
    main(baskets, survey)
