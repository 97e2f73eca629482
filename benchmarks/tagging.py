"""Tagging questions: quality, training time beside two peers, and a million questions.

python benchmarks/tagging.py [quality carry_over study methods training]
python benchmarks/tagging.py [tenth million million_with_pairs]
"""

import json
import re
import subprocess
import sys
import threading
import time
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import pandas as pd
import psutil
from corpora import DATA, SCRATCH, raw_questions, saved
from reporting import best_of, main, report, report_ratio
from scipy.sparse import csr_matrix

from portwire import api
from portwire.engine.context import RunContext
from portwire.engine.parallel import thread_count
from portwire.engine.status import Stopped
from portwire.examples import FOLDER
from portwire.operators.multilabel.linear_tagger import LinearTagger
from portwire.operators.multilabel.ml_knn import MlKnn
from portwire.operators.replaying import Asked, applied
from portwire.operators.similarity.choice import COSINE
from portwire.operators.tagging.performance_tags import PerformanceTags
from portwire.ports.block import Block
from portwire.ports.label_sets import label_matrix

QUESTIONS = DATA / "stackexchange_questions" / "questions.parquet"
OURS, STUDY = FOLDER / "question-tagging.portwire", FOLDER / "question-tagging-study.portwire"


def results(example, data=QUESTIONS, ports=(), parameters=None, tags=500):
    process = api.load(example, macros={"data": data, "top_tags": tags}, parameters=parameters)
    outcome = api.run(process, ports=ports, cache=False)
    assert not outcome.failed, outcome.problems
    return list(outcome.results.values())


def show(work, example, data=QUESTIONS, parameters=None, tags=500, least=0.0):
    seconds, (performance, _) = best_of(1, results, example, data, (), parameters, tags)
    micro, macro, mean = (performance.criteria[f"{k}_f1"] for k in ("micro", "macro", "example"))
    verdict = f"  (at least {least}){'  MISSED' * (micro < least)}" if least else ""
    print(
        f"{work:<44} {seconds:5.1f} s  macro {macro:.3f}  mean {mean:.3f}  micro F1 {micro:.4f}"
        + verdict,
        flush=True,
    )


def quality():
    show("the example, 500 tags", OURS, least=0.56)
    show("  without the second stage", OURS, parameters={"Linear Tagger.stacking": False})


def carry_over():
    raw = raw_questions()
    parts = {site: raw[raw["Site"] == site] for site in ("crypto", "robotics", "beer")}
    for name, frame in (parts | {"titles alone": raw.assign(Body="")}).items():
        data = saved(frame, "part")
        show(f"{name}, {len(frame):,} rows", OURS, data)
        show("  without the second stage", OURS, data, {"Linear Tagger.stacking": False})


def study():
    show("the study's recipe", STUDY)


def methods():
    """On one site, with 100 tags and the study's words."""
    raw = raw_questions()
    data = saved(raw[raw["Site"] == "crypto"], "crypto")
    for method in ("binary relevance", "classifier chain", "label powerset"):
        own = {"One SGD a tag.method": method, "One SGD a tag.threshold": "tuned for F1"}
        own |= {"SGD.penalty": "L2", "SGD.alpha": 2e-5}
        show(f"{method}, SGD", STUDY, data, own, 100)
    trained, tested = _vectors(STUDY, data, 100)
    for tagger in (MlKnn(**COSINE), LinearTagger()):
        seconds, model = best_of(1, _trained, tagger, trained)
        print(f"{tagger.title:<44} {seconds:5.1f} s  micro F1 {_f1(model, tested):.4f}")


def training():
    """Each side gets the study's word vectors and all cores."""
    from napkinxc.models import PLT
    from sklearn.linear_model import SGDClassifier
    from sklearn.metrics import f1_score
    from sklearn.multiclass import OneVsRestClassifier

    trained, tested = _vectors(STUDY)
    tags, marks = label_matrix(trained.frame["Tags"], " ")
    truth = Block("", *label_matrix(tested.frame["Tags"], " ")).widened(tags).matrix
    words, test_words = (csr_matrix(own.blocks[0].matrix) for own in (trained, tested))
    peers = {}

    sgd = SGDClassifier("log_loss", penalty="l1", alpha=1e-5, random_state=0)
    seconds, peer = best_of(1, OneVsRestClassifier(sgd, n_jobs=-1).fit, words, csr_matrix(marks))
    peers["scikit-learn's SGD"] = (
        seconds,
        f1_score(truth, peer.predict(test_words), average="micro"),
    )

    peer = PLT(mkdtemp(dir=SCRATCH.name), threads=thread_count(), seed=0)
    seconds, _ = best_of(3, peer.fit, words.astype(np.float32), marks.tolil().rows.tolist())
    likeliest = peer.predict_proba(test_words.astype(np.float32), top_k=15)
    ranked = sorted((-p, row, tag) for row, own in enumerate(likeliest) for tag, p in own)
    right = np.cumsum(truth[[row for _, row, _ in ranked], [tag for *_, tag in ranked]])
    # In its favour, napkinXC gets the threshold that is best on the test rows.
    peers["napkinXC"] = seconds, (2 * right / (truth.nnz + 1 + np.arange(len(right)))).max()

    for stages, stacking in (("one stage", False), ("two stages, the default", True)):
        seconds, model = best_of(4, _trained, LinearTagger(stacking=stacking), trained)
        print(f"{stages}: micro F1 {_f1(model, tested):.4f}")
        for (name, (peer_seconds, f1)), target in zip(peers.items(), (20, 2), strict=True):
            report_ratio(f"  beside {name} (micro F1 {f1:.4f})", seconds, peer_seconds, target)


def tenth():
    _large(100_000, STUDY)


def million():
    _large(1_000_000, STUDY)


def million_with_pairs():
    """On the first example's words and pairs, which take far more time and memory."""
    _large(1_000_000, OURS)


def _vectors(example, data=QUESTIONS, tags=500):
    ports = ["Words:out 1", "Words:mod", "Same tags for the test:lab"]
    trained, steps, tested = results(example, data, ports, tags=tags)
    return trained, applied(steps, Asked(), tested, RunContext())


def _trained(tagger, table, context=None):
    return tagger.run({"tra": table}, context or RunContext())["mod"]


def _f1(model, table):
    tagged = applied(model, Asked(), table, RunContext())
    return PerformanceTags().run({"lab": tagged}, RunContext())["per"].criteria["micro_f1"]


def _generated(rows):
    """Each is one real question's title with the body of another that has the same first tag.

    Half are in a dialect, with tags and long words of its own. Some lack their tags or their body.
    """
    raw, random = raw_questions(), np.random.default_rng(0)
    dialect = raw.assign(
        Tags=raw["Tags"].str.replace(r"(\S+)", r"\1-2", regex=True),
        **{
            c: [re.sub(r"\b([a-z]{7,})", r"x\1", text) for text in raw[c]]
            for c in ("Title", "Body")
        },
    )
    pool = pd.concat([raw, dialect]).sort_values("Tags", ignore_index=True)
    groups = pool["Tags"].str.partition(" ")[0].factorize()[0]
    titles = random.integers(len(pool), size=rows)
    members, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)
    bodies = members[
        (np.cumsum(sizes) - sizes)[groups[titles]] + random.integers(sizes[groups[titles]])
    ]
    frame = pool.loc[titles, ["Title", "Tags"]].reset_index(drop=True)
    frame["Body"] = pool["Body"].array.take(bodies)
    frame.loc[::101, "Tags"] = ""
    frame.loc[::103, "Body"] = ""
    return saved(frame, "generated")


def _large(rows, example):
    """From the file, through an example's text steps, to a model; in a process of its own."""
    command = [sys.executable, __file__, "--measure", str(_generated(rows)), str(example)]
    found = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    print(
        f"{found['rows']:,} questions, {found['tags']:,} tags, {found['words']:,} word columns: "
        f"text {found['text']:.0f} s, training {found['training']:.0f} s "
        f"({found['cpu']:.0f} s of CPU), a model of {found['model'] / 1e6:.0f} MB"
    )
    report("  peak memory", found["peak"] / 1e9, "GB", 8)
    report("  longest time without a sign of progress, or an ear for Stop", found["gap"], "s", 5)
    report("  from Stop to the end of the training", found["stop"], "s", 1)


def _measure(data, example):
    all_rows = {"Every fifth row.partitions": [{"ratio": 1}, {"ratio": 0}]}
    # A run holds on to all its results, so this does too.
    ports = ["Words:out 1", "Retrieve:out", "Top tags:exa", "Extract HTML:exa"]
    memory = [0]
    threading.Thread(target=_watch, args=[memory], daemon=True).start()
    text, (table, *_held) = best_of(1, results, example, Path(data), ports, all_rows, 5000)
    signs, cpu = [time.perf_counter()], time.process_time()
    context = RunContext(on_progress=lambda _: signs.append(time.perf_counter()))
    seconds, model = best_of(1, _trained, LinearTagger(), table, context)
    found = {
        "rows": len(table),
        "words": sum(len(block.columns) for block in table.blocks),
        "tags": len(model.steps[0].fitted["tags"]),
        "text": text,
        "training": seconds,
        "cpu": time.process_time() - cpu,
        "model": model.nbytes,
        "gap": np.diff([*signs, time.perf_counter()]).max(),
        "peak": memory[0],
    }
    context, wait = RunContext(), min(seconds / 5, 20)
    threading.Timer(wait, context.stop.set).start()
    started = time.perf_counter()
    try:
        _trained(LinearTagger(), table, context)
    except Stopped:
        print(json.dumps(found | {"stop": time.perf_counter() - started - wait}))


def _watch(peak):
    while True:
        peak[0] = max(peak[0], psutil.Process().memory_info().rss)
        time.sleep(0.02)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        _measure(*sys.argv[2:])
    else:
        main(quality, carry_over, study, methods, training, tenth, million, million_with_pairs)
