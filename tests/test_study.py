"""The task-similarity study, from its author's file and from our examples."""

import json

import pytest
from command import portwire

from portwire.examples import EXAMPLES, FOLDER


def run_study(study, *options, dataset="dataset8Translations.txt"):
    bindings = [
        "--bind",
        f"dataset={study / dataset}",
        "--bind",
        f"stopwords.txt={study / 'stopwords.txt'}",
    ]
    done = portwire("run", study / "process.xml", *bindings, "--json", *options)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def test_the_authors_file(study):
    ports = [
        "Data to Similarity Data:similarity example set",
        "Filter Examples:exa",
        "Performance (2):performance",
    ]
    report = run_study(study, *(f"--port={port}" for port in ports))
    pairs, kept, performance = report["results"]
    assert (pairs["rows"], kept["rows"], len(pairs["head"])) == (625, 89, 100)
    assert [column["name"] for column in pairs["columns"]] == [
        "FIRST_ID",
        "SECOND_ID",
        "SIMILARITY",
    ]
    criteria = performance["criteria"]
    assert criteria["accuracy"] == 71 / 89 and criteria["cross-entropy"] is None
    assert (
        round(criteria["weighted_mean_precision"], 4)
        == round(criteria["weighted_mean_recall"], 4)
        == 0.7302
    )
    assert [(p["operator"], p["severity"]) for p in report["problems"]] == [
        ("Process Documents from Data", "warning")
    ]


def test_the_larger_data_set(study):
    options = ["--port", "Data to Similarity Data:sim", "--port", "result 1"]
    pairs, performance = run_study(study, *options, dataset="dataset8Translations2.txt")["results"]
    assert (pairs["rows"], performance["rows"]) == (15_625, 2_225)
    assert performance["criteria"]["accuracy"] == 1_775 / 2_225


def test_without_self_pairs(study):
    criteria = run_study(study, "--set", "Data to Similarity Data.self_pairs=false")["results"][0][
        "criteria"
    ]
    assert (
        criteria["accuracy"] == 46 / 64 and round(criteria["weighted_mean_precision"], 4) == 0.2056
    )


def test_our_example_gives_the_studys_figure_on_its_data(study, monkeypatch):
    monkeypatch.chdir(study)
    done = portwire(
        "run", FOLDER / "task-similarity.portwire", "--macro", "data=dataset8Translations.txt"
    )
    assert "79.78%" in done.stdout


def test_the_text_example_equals_a_plain_script(study):
    import re

    import numpy as np
    import pandas as pd
    import Stemmer
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.metrics.pairwise import cosine_similarity
    from stopwords import get_stopwords

    path = study / "dataset8Translations.txt"
    tasks = pd.read_csv(path, sep="\t", encoding="mac_roman", lineterminator="\r").fillna("")
    stop, stem = (
        set(re.split("[ ']", " ".join(get_stopwords("en")))),
        Stemmer.Stemmer("english").stemWords,
    )
    counter = CountVectorizer(
        analyzer=lambda text: stem(
            [w for w in re.findall(r"[^\W\d_]+", text.lower()) if w not in stop]
        )
    )
    counts = counter.fit_transform(tasks["Title"] + " " + tasks["Description"]).toarray()
    kept = (cosine_similarity(counts * np.log(25 / (counts > 0).sum(axis=0))) >= 0.15) & ~np.eye(
        25, dtype=bool
    )
    same = np.equal.outer(*[tasks["Stack Overflow"].to_numpy()] * 2)
    done = portwire(
        "run", FOLDER / "task-similarity-text.portwire", "--macro", f"data={path}", "--json"
    )
    performance = json.loads(done.stdout)["results"][0]
    assert performance["rows"] == kept.sum() > 0
    assert performance["criteria"]["accuracy"] == pytest.approx(same[kept].mean())


def test_every_example_is_on_the_start_page():
    assert {name for name, _, _ in EXAMPLES} == {path.name for path in FOLDER.glob("*.portwire")}
