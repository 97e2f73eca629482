import numpy as np
import pytest
from making import apply, table

from portwire.engine.drawing import draw
from portwire.engine.views import Canvas
from portwire.ports.errors import PortwireError

SALES = table(
    {
        "shop:nominal": ["$a_1$", "b", "b", "b", None, "$a_1$"],
        "year:integer": [2020, 2020, 2021, 2021, 2021, 2020],
        "sold:real": [1, 2, 3, 7, np.nan, np.inf],
        "day:date_time": [
            "2020-01-01",
            "2020-02-01",
            None,
            "2021-01-01",
            "2021-05-01",
            "2020-01-01",
        ],
        "note:text": ["the red pear", "Red plum", None, "red", "", "pear"],
    },
    words=np.array([[1, 0], [0, 2], [0, 3], [0, 0], [1, 1], [0, 0]]),
)


def chart(kind, **parameters):
    return apply("chart", {"chart_type": kind, **parameters}, exa=SALES)["cha"]


def heights(panel):
    return {
        t.name: dict(zip(panel.labels, np.nan_to_num(t.y).tolist(), strict=True))
        for t in panel.traces
    }


def test_the_numbers_behind_each_kind():
    assert heights(chart("bar", x="shop").panels[0]) == {"": {"b": 3, "$a_1$": 2, "(missing)": 1}}
    by_year = chart("heat map", x="shop", y=["sold"], series="year", aggregation="sum").panels[0]
    assert heights(by_year) == {"2020": {"b": 2, "$a_1$": 1}, "2021": {"b": 10, "$a_1$": 0}}
    assert heights(chart("word cloud").panels[0]) == {"": {"w1": 6, "w0": 2}}
    assert heights(chart("word cloud", x="note").panels[0]) == {
        "": {"red": 3, "pear": 2, "plum": 1}
    }
    assert chart("histogram", x="sold", bins=2).panels[0].traces[0].y.tolist() == [3, 1]
    assert chart("line", x="year", y=["sold"]).panels[0].traces[0].y.tolist() == [1.5, 5]
    assert (
        chart("box", y=["sold"]).panels[0].traces[0].y.tolist()
        == np.quantile([1, 2, 3, 7], [0, 0.25, 0.5, 0.75, 1]).tolist()
    )
    assert [panel.title for panel in chart("bar", x="shop", panels="year").panels] == [
        "2020",
        "2021",
    ]
    assert chart("bar", x="shop", most=1).note == "The 1 largest of 3 values of shop."


@pytest.mark.parametrize(
    "grouping", [{}, {"series": "year", "panels": "shop", "logarithmic": True}]
)
@pytest.mark.parametrize(
    ("kind", "x"),
    [
        ("histogram", "day"),
        ("bar", "shop"),
        ("line", "day"),
        ("scatter", "day"),
        ("box", "shop"),
        ("heat map", "shop"),
        ("word cloud", "shop"),
    ],
)
def test_every_kind_is_drawn(kind, x, grouping):
    made = chart(kind, x=x, y=["sold"], heading=r"$\broken{", **grouping)
    assert draw(made, Canvas(500, 300, 1)).startswith(b"\x89PNG")
    assert b"<svg" in draw(made, Canvas(500, 300, 1, "svg"))


@pytest.mark.parametrize(
    ("kind", "parameters", "message"),
    [
        ("histogram", {"x": "shop"}, "needs numbers"),
        ("box", {}, "needs values"),
        ("bar", {"x": "shop", "y": ["note"]}, "no numbers"),
    ],
)
def test_columns_that_do_not_fit(kind, parameters, message):
    with pytest.raises(PortwireError, match=message):
        chart(kind, **parameters)
