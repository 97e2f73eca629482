import numpy as np
import pytest
from making import apply, cells, table
from scipy.stats import chi2_contingency

from portwire.ports.errors import PortwireError
from portwire.ports.schema import Column, ColumnType

COUNTS = np.array([[3, 0, 1], [1, 0, 1], [0, 2, 1], [0, 4, 0], [0, 0, 0], [9, 9, 9]])
GROUPS = ["a", "a", "b", "b", "b", None]


def compared(counts=COUNTS, groups=GROUPS, kind="nominal", **parameters):
    rows = table({f"by:{kind}": groups}, counts)
    return apply("compare_words", {"attribute": "by", **parameters}, exa=rows)


def test_rows_without_a_group_or_words_are_left_out():
    found = compared()["exa"].frame
    assert found.iloc[:3, :6].to_numpy().tolist() == [
        ["a", "w0", 2, 0, 1.0, 0.0],
        ["a", "w2", 2, 1, 1.0, 0.5],
        ["a", "w1", 0, 2, 0.0, 1.0],
    ]
    assert found["log ratio"][:3].tolist() == [2, 1, -2]


@pytest.mark.parametrize("count", ["rows", "occurrences"])
def test_the_figures_are_those_of_a_g_test(count):
    random = np.random.default_rng(0)
    counts, groups = random.poisson(random.random(25) ** 3, (90, 25)), random.integers(3, size=90)
    found = compared(counts, groups, "integer", count=count)["exa"].frame
    uses = counts if count == "occurrences" else counts > 0
    lengths = counts.sum(axis=1) if count == "occurrences" else counts.any(axis=1)
    assert len(found) > 45
    for group, word, own, other, _, _, signed, ratio in found.itertuples(index=False):
        sides = groups == int(group), groups != int(group)
        used = np.array([uses[side, int(word[1:])].sum() for side in sides])
        sizes = np.array([lengths[side].sum() for side in sides])
        test = chi2_contingency([used, sizes - used], correction=False, lambda_="log-likelihood")
        rates = used / sizes
        assert [own, other] == used.tolist()
        assert signed == pytest.approx(np.sign(rates[0] - rates[1]) * test.statistic, abs=1e-9)
        if used.all():
            assert ratio == pytest.approx(np.log2(rates[0] / rates[1]))
    assert all(own.is_monotonic_decreasing for _, own in found.groupby("group")["log-likelihood"])


def test_rows_are_counted_alike_from_weights_and_occurrences_are_refused():
    assert compared(COUNTS * 0.31)["exa"].frame.equals(compared()["exa"].frame)
    with pytest.raises(PortwireError, match="Term Occurrences") as error:
        compared(COUNTS * 0.31, count="occurrences")
    assert error.value.fixes[0].parameters == {"count": "rows"}


@pytest.mark.parametrize(
    ("kind", "groups", "names"),
    [
        (
            "date_time",
            ["2031-02-01", "2031-02-20", *["2031-01-05"] * 3, None],
            ["2031-01", "2031-02"],
        ),
        ("integer", [10, 10, 9, 9, 9, None], ["9", "10"]),
        ("text", GROUPS, ["a", "b"]),
    ],
)
def test_any_column_can_hold_the_groups(kind, groups, names):
    assert cells(compared(groups=groups, kind=kind)["exa"], "group") == sorted(
        names * 3, key=names.index
    )


def test_a_row_counts_for_each_of_its_labels():
    rows = table({"by:text": ["a all", "a b all", "b all", "all", "", None]}, COUNTS)
    rows = rows.with_column(Column("by", ColumnType.LABEL_SET, "label"), rows.frame["by"])
    found = apply("compare_words", exa=rows)["exa"]
    counts = found.frame.set_index(["group", "word"])[["rows", "rows elsewhere"]]
    assert set(cells(found, "group")) == {"a", "b"}
    assert counts.loc["b", "w0"].tolist() == [1, 1]


def test_the_chart_shows_what_each_group_uses_more():
    panels = compared()["cha"].panels
    assert [(panel.title, panel.labels) for panel in panels] == [
        ("a", ("w0", "w2")),
        ("b", ("w1",)),
    ]


def test_the_label_is_the_usual_grouping():
    assert len(apply("compare_words", exa=table({"by:nominal:label": GROUPS}, COUNTS))["exa"]) == 6
    with pytest.raises(PortwireError, match="No groups") as error:
        apply("compare_words", exa=table({"by:nominal": GROUPS}, COUNTS))
    assert error.value.fixes[0].parameters == {"attribute": "by"}


@pytest.mark.parametrize(
    ("counts", "groups"), [(COUNTS, ["a"] * 6), (COUNTS, [None] * 6), (COUNTS * 0, GROUPS)]
)
def test_it_takes_two_groups_with_words(counts, groups):
    with pytest.raises(PortwireError, match="Nothing to compare"):
        compared(counts, groups)
