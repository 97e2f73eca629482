import math
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from making import apply, cells, result, table
from scipy.sparse import random_array
from texts import custom, miner, random_texts

from portwire import api
from portwire.examples import FOLDER
from portwire.operators.text.keywords import best
from portwire.ports.errors import PortwireError

mine = pytest.fixture(miner, name="mine")


def example(**macros):
    outcome = api.run(api.load(FOLDER / "keywords.portwire", macros=macros), cache=False)
    assert not outcome.problems
    return outcome.results


def test_the_example_gives_the_studys_figures(shared, tmp_path):
    articles = pd.read_csv(shared / "data" / "wikipedia_articles" / "articles.csv.gz")
    articles[articles["is_data_structure"].astype(bool)].to_csv(tmp_path / "eight.csv", index=False)
    results = example(data=str(tmp_path / "eight.csv"))
    best = results["res 1"].frame
    assert (
        list(best) == ["title", "rank", "word", "score"]
        and best["rank"].tolist() == [1, 2, 3, 4, 5] * 8
    )
    own = best[best["title"] == "Hash table"]
    assert own["word"].tolist() == ["hash", "table", "hashing", "load", "bucket"]
    assert own["score"].round(6).tolist() == [0.005503, 0.004734, 0.004402, 0.003111, 0.002976]
    refined = results["res 3"].frame
    assert not any(
        re.match("hash|table", word) for word in refined[refined["title"] == "Hash table"]["word"]
    )


def test_the_example_runs_as_shipped():
    results = example()
    assert cells(results["res 3"], "word")[:2] == ["chain", "pedals"]
    bars, clouds = results["res 4"], results["res 5"]
    assert bars.panels[0].title == "Bicycle" and bars.panels[0].labels[:2] == ("chain", "pedals")
    assert len(clouds.panels) == 8


@pytest.mark.parametrize("among", [0, 6])
@pytest.mark.parametrize("without_title", [False, True])
def test_keywords_equal_a_plain_calculation(mine, among, without_title):
    texts = [
        f"all all {text} {'most ' * 3 * bool(row)}" for row, text in enumerate(random_texts(4, 30))
    ]
    titles = [" ".join(text.upper().split()[2:4]) for text in texts]
    process = mine(
        texts,
        columns={"title": titles},
        **custom("count", "log10(D/(1+df))"),
        select_attributes_and_weights=True,
        specify_weights=[{"column": "text"}],
    )
    in_documents = Counter(word for text in texts for word in set(text.split()))
    expected = []
    for text, title in zip(texts, titles, strict=True):
        counts = Counter(
            sorted(w for w in text.split() if not (without_title and w.upper() in title.split()))
        )
        scores = {
            w: n * math.log10(30 / (1 + in_documents[w]))
            for w, n in counts.most_common(among or None)
        }
        expected += sorted(scores.items(), key=lambda own: (-round(own[1], 12), own[0]))[:5]
    settings = {
        "title_column": "title",
        "among_most_frequent": among,
        "without_title_words": without_title,
    }
    found = apply(
        "extract_keywords", settings, exa=result(process), mod=result(process, "Words:mod")
    )["key"]
    assert cells(found, "word") == [word for word, _ in expected]
    assert cells(found, "score") == pytest.approx([score for _, score in expected])


def test_without_a_model_the_weights_alone_decide(mine):
    rows = result(mine(["b a b c", None, "c"], vector_creation="Term Occurrences"))
    found = apply("extract_keywords", {"k": 2}, exa=rows)["key"]
    assert found.frame.to_numpy().tolist() == [[1, 1, "b", 2], [1, 2, "a", 1], [3, 1, "c", 1]]
    with pytest.raises(PortwireError, match="Wire the mod"):
        apply("extract_keywords", {"among_most_frequent": 3}, exa=rows)
    with pytest.raises(PortwireError, match="Wrong model"):
        apply("extract_keywords", exa=rows, mod=result(mine(["other"]), "Words:mod"))
    with pytest.raises(PortwireError, match="No word vectors"):
        apply("extract_keywords", exa=table({"text:text": ["a"]}))


@pytest.mark.parametrize("most", [1, 3, 50])
def test_each_rows_greatest_are_those_of_a_stable_sort(most):
    matrix = random_array((40, 30), density=0.2, format="csr", rng=most)
    matrix.data = np.round(4 * matrix.data) - 1
    expected = [
        entry
        for first, end in zip(matrix.indptr, matrix.indptr[1:], strict=False)
        for entry in sorted(range(first, end), key=lambda entry: -matrix.data[entry])[:most]
    ]
    assert best(matrix, most)[2].tolist() == expected
