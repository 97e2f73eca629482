"""Why a row got its prediction, worked out when someone opens that row."""

from contextlib import suppress

from portwire.engine.context import RunContext
from portwire.operators.replaying import Asked, applied
from portwire.ports.errors import PortwireError
from portwire.ports.model import Model
from portwire.ports.table import Table

WORDS = 5


def with_reasons(row: Table, model: object) -> Table:
    """With the deciding words after the prediction, if the model still predicts the same."""
    if not isinstance(model, Model) or not (prediction := row.schema.with_role("prediction")):
        return row
    with suppress(PortwireError):
        again = applied(model, Asked(deciding_words=WORDS), row, RunContext(wanted=()))
        added = [
            c for c in again.schema.columns if not row.schema.find(c.name) and c.type == "text"
        ]
        if added and again.series(prediction.name).tolist() == row.series(prediction.name).tolist():
            cells = list(row.cells().items())
            place = row.schema.columns.index(prediction) + 1
            cells[place:place] = [(column, again.frame[column.name]) for column in added]
            return row.with_cells(dict(cells))
    return row
