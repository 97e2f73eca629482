from typing import Literal

from portwire.operators.contract import TABLE_IN, Context, Notes, Operator, Schemas, Values
from portwire.operators.parameters import ColumnName, ColumnNames, parameter
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import ColumnType

AGGREGATING = ("bar", "line", "heat map", "word cloud")


class MakeChart(Operator):
    """Draws a table as a histogram, bars, lines, a scatter plot, boxes, a heat map or a word cloud.

    Several value columns, or a column to split by, give several series. Bars and word clouds
    without a column show the heaviest words of the word vectors. A heat map has a row for each
    series. With a label set, a row counts once for each of its labels.
    """

    key = "chart"
    title = "Chart"
    example = "A bar chart with X = Category and no values counts the rows of each category."
    version = 2
    keywords = ("plot", "graph", "histogram", "bar", "scatter", "word cloud", "heat map", "figure")
    inputs = (TABLE_IN,)
    outputs = (Port("cha", PortType.CHART, "chart"),)

    chart_type: Literal["histogram", "bar", "line", "scatter", "box", "heat map", "word cloud"] = (
        parameter("histogram", label="Type")
    )
    x: ColumnName = parameter("", "What is counted, or what runs along the axis.", label="X")
    y: ColumnNames = parameter(
        [],
        "With none, rows are counted.",
        label="Values",
        when={"chart_type": (*AGGREGATING, "scatter", "box")},
    )
    aggregation: Literal["mean", "sum"] = parameter(
        "mean",
        "Of the values that share an X.",
        label="Combine by",
        when={"chart_type": AGGREGATING},
    )
    series: ColumnName = parameter(
        "",
        "A series for each of its values.",
        label="Series by",
        when={"chart_type": ("histogram", "bar", "line", "scatter", "box", "heat map")},
    )
    panels: ColumnName = parameter("", "A panel for each of its values.", label="Panels by")
    heading: str = parameter("", label="Title", rare=True)
    bins: int = parameter(30, when={"chart_type": "histogram"}, ge=1, le=1000, rare=True)
    most: int = parameter(
        20,
        "Only the largest are drawn. A word cloud takes five times as many.",
        label="Most categories",
        ge=1,
        le=200,
        rare=True,
    )
    logarithmic: bool = parameter(False, label="Logarithmic values", rare=True)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schema, kind = inputs["exa"], self.chart_type
        of_words = schema.blocks and kind in ("bar", "word cloud", "heat map")
        if self.x or not (of_words or kind == "box"):
            x = schema.require(self.x, "x")
            is_scale = x.type.is_number or x.type is ColumnType.DATE_TIME
            if kind in ("histogram", "scatter") and not is_scale:
                message = (
                    f"A {kind} chart needs numbers or dates, and '{x.name}' is {x.type}. Try bars."
                )
                raise PortwireError(message, "x")
        for name in self.y:
            if not schema.require(name, "y").type.is_number:
                raise PortwireError(f"'{name}' holds no numbers. Choose another column.", "y")
        if kind in ("scatter", "box") and not self.y:
            raise PortwireError(f"A {kind} chart needs values. Tick a numeric column.", "y")
        for name in ("series", "panels"):
            if getattr(self, name):
                schema.require(getattr(self, name), name)
        return {}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.evaluation.chart_data import chart_of

        return {"cha": chart_of(inputs["exa"], self, context)}
