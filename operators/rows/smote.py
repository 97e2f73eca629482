from __future__ import annotations

from portwire.operators.contract import (
    ORIGINAL,
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Notes,
    Schemas,
    Values,
)
from portwire.operators.parameters import parameter
from portwire.operators.rows.seeded import Seeded
from portwire.ports.errors import PortwireError
from portwire.ports.schema import require_role


class Smote(Seeded):
    """Adds made-up rows to a rare class, each between one of its rows and a near neighbour.

    Use it inside a validation, on the training rows: made-up rows among the test rows flatter a
    model. A new row has no id, and takes texts and dates from the row that it starts from.
    """

    key = "smote"
    title = "SMOTE Upsampling"
    example = "Beside 900 'no' rows, 100 'yes' rows get 800 made-up ones."
    keywords = ("oversample", "balance", "imbalanced", "synthetic", "minority")
    inputs = (WHOLE_TABLE_IN,)
    outputs = (TABLE_OUT, ORIGINAL)
    in_model = "skipped"

    minority_class: str = parameter("", "Left empty, the rarest.", label="Class")
    equalize_classes: bool = parameter(True, label="Fill it up to the commonest class")
    upsampling_size: int = parameter(1000, label="New rows", when={"equalize_classes": False}, ge=0)
    number_of_neighbours: int = parameter(5, label="Neighbours", ge=1)
    normalize: bool = parameter(
        True, "Neighbours are found with each number scaled to its range.", rare=True
    )
    nominal_change_rate: float = parameter(
        0.5, "How often a nominal value is the neighbour's.", rare=True, ge=0, le=1
    )

    @property
    def is_fitted(self) -> bool:
        return True

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if not (label := require_role(inputs["exa"], "label")).type.is_string:
            raise PortwireError(
                f"Wrong type: the label '{label.name}' has no classes. Make it nominal with "
                "Change Type."
            )
        return dict.fromkeys(("exa", "ori"), inputs["exa"])

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.rows.upsampling import upsampled

        return {"exa": upsampled(inputs["exa"], self, context), "ori": inputs["exa"]}
