from __future__ import annotations

from typing import TYPE_CHECKING

from portwire.operators.contract import (
    MODEL,
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Notes,
    Schemas,
    Values,
)
from portwire.operators.evaluation.chart import MakeChart
from portwire.operators.parameters import ColumnName, parameter
from portwire.operators.rows.seeded import Seeded
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import METADATA, Column, ColumnType, Schema, unused_name

if TYPE_CHECKING:
    from portwire.ports.chart import Chart
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Table


class MapDocuments(Seeded):
    """Places the rows on a plane so that similar ones lie together, and draws that map.

    It compares words or embeddings by cosine, or else the numeric columns, and adds the columns x
    and y. A row without words gets no place. Only nearness means something: the axes, the size
    of a group and the gaps between groups do not.

    The method is t-SNE. On a large table it lays out a sample, and the other rows are put beside
    their nearest ones in it, as new rows are by its model.
    """

    key = "map_documents"
    title = "Map Documents"
    example = "After Process Documents, tickets about invoices form one island, logins another."
    keywords = ("t-sne", "tsne", "umap", "projection", "2d", "scatter", "visualize", "landscape")
    inputs = (WHOLE_TABLE_IN,)
    outputs = (TABLE_OUT, Port("cha", PortType.CHART, "chart"), MODEL)
    in_model = "replayed"

    colour: ColumnName = parameter(
        "", "Left empty: the cluster, or else a nominal label.", label="Colour by"
    )
    perplexity: float = parameter(
        30.0, "About how many neighbours each row keeps near.", rare=True, ge=1, le=200
    )
    most_rows: int = parameter(
        2000, "More show finer groups, and take longer.", label="Sample", rare=True, ge=10
    )

    @property
    def is_fitted(self) -> bool:
        return True

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schema = inputs["exa"]
        if not schema.blocks and not any(column.type.is_number for column in schema.regular):
            raise PortwireError(
                "Nothing to compare: the table has no words, embeddings or numbers. Put Process "
                "Documents or Embed Documents before it."
            )
        if self.colour:
            schema.require(self.colour, "colour")
        return {"exa": schema.extended(_axes(schema))}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.embedding.mapping import laid_out

        table = inputs["exa"]
        model = self.as_model(laid_out(table, self, self.seed(context), context))
        placed = self.replay(table, model.steps[0], context)
        return {"exa": placed, "cha": self._chart(placed, context), "mod": model}

    def replay(self, value: Table, step: FittedStep, context: Context) -> Table:
        from portwire.operators.embedding.mapping import places

        found = places(value, step.fitted, context)
        return value.with_columns(dict(zip(_axes(value.schema), found.T, strict=True)))

    def _chart(self, placed: Table, context: Context) -> Chart:
        from portwire.operators.evaluation.chart_data import chart_of

        marked = map(placed.schema.with_role, ("cluster", "label"))
        usual = next((c.name for c in marked if c and c.type is ColumnType.NOMINAL), "")
        colour, (x, y) = self.colour or usual, placed.schema.names[-2:]
        heading = f"Map by {colour}" if colour else "Map"
        settings = MakeChart(chart_type="scatter", x=x, y=[y], series=colour, heading=heading)
        return chart_of(placed, settings, context)


def _axes(schema: Schema) -> list[Column]:
    return [Column(unused_name(name, schema.names), ColumnType.REAL, METADATA) for name in "xy"]
