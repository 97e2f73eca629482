import csv
import io

import numpy as np
import pytest
from making import apply, cells, table
from scipy.stats import ttest_1samp

from portwire.engine.context import RunContext
from portwire.operators.evaluation.comparison import Cell, grid_of, is_comparison
from portwire.operators.evaluation.grid_text import as_text
from portwire.ports.errors import PortwireError


def measured(by_method, value="accuracy"):
    lines = [(name, at, v) for name, own in by_method.items() for at, v in enumerate(own)]
    names = ("method:nominal:metadata", "run:integer:metadata", f"{value}:real")
    return table(dict(zip(names, zip(*lines, strict=True), strict=True)))


def compare(source, context=None, **parameters):
    settings = {"columns": "method", "repetition": "run"} | parameters
    return apply("compare_results", settings, context, exa=source)["exa"]


@pytest.mark.parametrize("seed", range(5))
def test_figures_equal_scipys_in_any_order_of_rows(seed):
    random = np.random.default_rng(seed)
    values = random.normal(0.8, 0.02, (4, 3, 8)) + np.array([0, 0.01, 0.04])[:, None]
    values[random.random(values.shape) < 0.1] = np.nan
    order = random.permutation(values.size)
    size, method, run = (side.ravel()[order] for side in np.indices(values.shape))
    columns = {"size:integer": size, "method:integer": method, "run:integer": run}
    found = compare(table(columns | {"accuracy:real": values.ravel()[order]}), rows="size")
    assert len(found) == 12 and is_comparison(found.schema)
    for size, method, mean, deviation, p, best, like_best in found.frame.itertuples(index=False):
        own, winner = values[size, method], np.nanmean(values[size], axis=1).argmax()
        assert (mean, deviation) == pytest.approx((np.nanmean(own), np.nanstd(own, ddof=1)))
        if method == winner:
            assert np.isnan(p) and (best, like_best) == ("true", "false")
        else:
            test = ttest_1samp(own - values[size, winner], 0, nan_policy="omit")
            assert p == pytest.approx(test.pvalue)
            assert (best, like_best) == ("false", str(test.pvalue >= 0.05).lower())


def test_ties_are_all_best_and_a_constant_gap_is_certain():
    found = compare(measured({"a": [0.3, 0.5], "b": [0.1 + 0.2, 0.5], "c": [0.05, 0.25]}))
    assert cells(found, "best") == ["true", "true", "false"]
    assert cells(found, "p") == [None, None, 0]


def test_a_cell_that_equals_the_best_wherever_both_were_measured_is_like_it():
    found = compare(measured({"a": [1, 2, 9], "b": [1, 2]}))
    assert (cells(found, "p"), cells(found, "like best")) == ([None, 1], ["false", "true"])


def test_one_repetition_gives_no_test_and_says_so():
    context = RunContext()
    found = compare(measured({"a": [0.9], "b": [0.8], "c": [None]}), context)
    assert cells(found, "p") == cells(found, "deviation") == [None] * 3
    assert grid_of(found).cells == ((Cell("0.900", bold=True), Cell("0.800"), Cell()),)
    assert "Not tested: 2 cells" in str(context.warnings)


def test_duplicates_count_as_their_mean():
    context = RunContext()
    source = table({"method:nominal": ["a"] * 3, "run:integer": [1, 1, 2], "x:real": [1, 3, 6]})
    assert cells(compare(source, context), "mean") == [4]
    assert "several rows" in str(context.warnings)
    assert cells(compare(source, repetition="", value="x"), "mean") == [pytest.approx(10 / 3)]


@pytest.mark.parametrize(
    ("value", "better", "best"),
    [("squared_error", "automatic", 0), ("AUC", "automatic", 1), ("seconds", "lower", 0)],
)
def test_which_way_is_better(value, better, best):
    found = compare(measured({"a": [1, 2], "b": [3, 5]}, value), better=better)
    assert cells(found, "best").index("true") == best


def test_the_figures_keep_their_names():
    found = compare(table({"p:real": [0.5, 2], "x:real": [1, 2]}), columns="p", repetition="")
    assert found.schema.names == ["p (2)", "mean", "deviation", "p", "best", "like best"]
    assert grid_of(found).column_titles == ("0.5", "2")


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"rows": "method"}, "twice"),
        ({"columns": "run", "repetition": "", "value": "method"}, "no number"),
    ],
)
def test_wrong_choices(parameters, message):
    with pytest.raises(PortwireError, match=message):
        compare(measured({"a": [1]}), **parameters)


def test_as_text_keeps_users_text_as_text():
    grid = grid_of(compare(measured({"=a|b": [0.8, 0.9], "5%_\n<é>": [0.81, 0.87]})))
    assert as_text(grid, "Markdown").splitlines() == [
        r"| method | =a\|b | 5%\_ \<é\> |",
        "|:--|--:|--:|",
        "|  | **0.850 ± 0.071** | <ins>0.840 ± 0.042</ins> |",
    ]
    latex = as_text(grid, "LaTeX")
    assert r"=a\textbar{}b & 5\%\_ \textless{}é\textgreater{} \\" in latex
    assert r"\textbf{0.850 $\pm$ 0.071} & \underline{0.840 $\pm$ 0.042} \\" in latex
    assert list(csv.reader(io.StringIO(as_text(grid, "CSV")))) == [
        ["method", "'=a|b", "5%_\n<é>"],
        ["", "0.850 ± 0.071 **", "0.840 ± 0.042 *"],
    ]
