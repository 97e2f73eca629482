"""The kernel study on Cora, and the examples that go with it."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from kernel_script import accuracies, splits
from making import apply, cells
from scipy.stats import ttest_1samp
from sklearn.datasets import load_svmlight_file

from portwire import api
from portwire.engine.check import check
from portwire.examples import FOLDER
from portwire.operators.learning import svm_kernels


@pytest.fixture(scope="module")
def path(shared):
    return shared / "data" / "cora" / "networking_vs_ml.csv.gz"


@pytest.fixture(scope="module")
def papers(path):
    return pd.read_csv(path)


def study(path, repetitions=1, shares="10", name="kernel-comparison"):
    macros = {"data": path, "text": "title_stemmed", "label": "label", "repetitions": repetitions}
    return api.load(
        FOLDER / f"{name}.portwire", macros=macros, parameters={"Training shares.values": shares}
    )


def results(process, **more):
    outcome = api.run(process, cache=False, **more)
    assert not outcome.problems
    return list(outcome.results.values())


@pytest.fixture(scope="module")
def matrices(path):
    """A and C of the second repetition at 20%, as they reach the SVM."""
    ports, rounds = ["Scale A:out 1", "Scale C:lab"], {"Repetitions": 2, "Training shares": 2}
    return results(study(path, 2, "10, 20"), ports=ports, rounds=rounds)


def words_of(title):
    return re.findall(r"[^\W\d_]+", title)


def test_the_table_is_that_of_a_scikit_learn_script(path, papers):
    grid, trials = results(study(path, 3))
    expected = accuracies(papers["title_stemmed"], papers["label"], 3, shares=[10])[:, 0]
    assert cells(trials, "accuracy") == pytest.approx(expected.ravel().tolist(), abs=1e-12)
    assert cells(grid, "mean") == pytest.approx(expected.mean(axis=0).tolist())
    assert cells(grid, "deviation") == pytest.approx(expected.std(axis=0, ddof=1).tolist())
    assert cells(grid, "best") == ["false", "false", "true"]
    p = ttest_1samp(expected[:, :2] - expected[:, 2:], 0).pvalue
    assert cells(grid, "p")[:2] == pytest.approx(p.tolist())


def test_distances_are_computed_once_a_split(path, monkeypatch):
    measured, among_a = svm_kernels.measured, []

    def counting(left, right, distances):
        among_a.extend([left.shape[0]] * (left is right))
        return measured(left, right, distances)

    monkeypatch.setattr(svm_kernels, "measured", counting)
    results(study(path, 2))
    assert among_a == [330, 330]


def test_the_splits_are_stratified(matrices, papers):
    for part, rows, share in zip(
        matrices, splits(papers["label"], 1, 20), (0.2, 0.6), strict=False
    ):
        assert cells(part, "id") == (rows + 1).tolist()
        for label, count in Counter(cells(part, "label")).items():
            assert abs(count - share * (papers["label"] == label).sum()) <= 1


def test_verify110_a_word_has_a_value_exactly_where_the_title_has_it(matrices, papers):
    for part in matrices:
        block = part.blocks[0]
        for number, row in zip(cells(part, "id"), block.matrix.tolil().rows, strict=True):
            assert set(block.columns[row]) == set(words_of(papers["title_stemmed"][number - 1]))


def test_verify120_each_divisor_is_the_count_in_a_plus_1(matrices, papers):
    titles = papers["title_stemmed"]
    in_a = Counter(word for n in cells(matrices[0], "id") for word in words_of(titles[n - 1]))
    for part in matrices:
        block = part.blocks[0]
        rows, words = block.matrix.tolil(), block.columns.tolist()
        for number, places, values in zip(cells(part, "id"), rows.rows, rows.data, strict=True):
            counts = Counter(words_of(titles[number - 1]))
            divided = np.array([counts[words[at]] / (in_a[words[at]] + 1) for at in places])
            assert np.allclose(values, divided / np.linalg.norm(divided), rtol=1e-12)


def test_verify130_each_paper_keeps_its_category(matrices, papers):
    for part in matrices:
        assert cells(part, "label") == [papers["label"][n - 1] for n in cells(part, "id")]


def test_the_matrix_can_be_written_as_svmlight(matrices, tmp_path):
    apply("write_table", {"file": str(tmp_path / "a.svm")}, inp=matrices[0])
    matrix = matrices[0].blocks[0].matrix
    read, labels = load_svmlight_file(
        tmp_path / "a.svm", n_features=matrix.shape[1], zero_based=False
    )
    assert abs(read - matrix).max() < 1e-12
    assert len(set(zip(labels, cells(matrices[0], "label"), strict=True))) == 2


def test_both_better_recipes_beat_the_study(path):
    grid, _ = results(study(path, 2, "20", "better-recipes"))
    by_recipe = dict(zip(cells(grid, "recipe"), cells(grid, "mean"), strict=True))
    assert 0.85 < by_recipe["words of A"] < by_recipe["TF-IDF"] > 0.93


@pytest.mark.parametrize("name", ["kernel-comparison", "better-recipes", "text-classifier"])
def test_the_check_finds_nothing_in_the_examples(name):
    assert not check(api.load(FOLDER / f"{name}.portwire")).problems


def test_the_three_raw_layouts_are_joined():
    papers, major, _ = results(api.load(FOLDER / "cora-files.portwire"))
    lines = (FOLDER / "made-up-cora" / "papers").read_text().splitlines()
    titles = {line.split()[0]: line.split("<title> ")[1].split(". </title>")[0] for line in lines}
    assert dict(zip(cells(papers, "id"), cells(papers, "title"), strict=True)) == titles
    assert len(papers) == len(titles) == 22
    paths = zip(cells(papers, "major"), cells(papers, "minor"), strict=True)
    assert [f"/{a}/{b}/" for a, b in paths] == cells(papers, "classification")
    bars = dict(zip(major.panels[0].labels, major.panels[0].traces[0].y, strict=True))
    assert bars == Counter(cells(papers, "major"))
