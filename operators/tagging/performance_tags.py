from typing import Literal, get_args

from portwire.operators.contract import TABLE_OUT, Context, Notes, Operator, Schemas, Values
from portwire.operators.parameters import parameter
from portwire.operators.tagging.choice import require_label_set
from portwire.ports.errors import counted
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Column, ColumnType, Schema, require_role
from portwire.ports.table_forms import PERFORMANCE_SCHEMA

Criterion = Literal[
    "micro_f1", "macro_f1", "example_f1", "micro_precision", "micro_recall", "hamming_loss",
    "subset_accuracy", "precision_at_k",
]  # fmt: skip
PER_TAG_SCHEMA = Schema(
    (
        Column("tag", ColumnType.NOMINAL),
        *(Column(name, ColumnType.INTEGER) for name in ("true", "predicted", "right")),
        *(Column(name, ColumnType.REAL) for name in ("precision", "recall", "f1")),
    )
)


class PerformanceTags(Operator):
    """Compares predicted label sets with the true ones, in all and for each tag.

    Micro figures count all pairs of a row and a tag together. Macro F1 is the mean over tags, and
    example F1 the mean over rows. Macro F1 and the Hamming loss run over the tags that are true or
    predicted in at least one of these rows. Subset accuracy is the share of rows that are right in
    every tag.

    Every row counts, also one without true tags; a missing cell has none. A share of nothing is 0,
    so a row with neither true nor predicted tags has an F1 of 0, though its subset is right.
    """

    key = "performance_tags"
    title = "Performance (Tags)"
    example = "For the true tags 'c linux', the prediction 'c gcc make' has an F1 of 0.4."
    keywords = ("multi-label", "label set", "micro f1", "macro f1", "hamming loss", "evaluate")
    inputs = (Port("lab", PortType.TABLE, "labelled data", streams=True),)
    outputs = (
        Port("per", PortType.PERFORMANCE, "performance"),
        TABLE_OUT,
        Port("tag", PortType.TABLE, "figures for each tag"),
    )

    k: int = parameter(
        3,
        "The share of true tags among each row's k most confident. Without confidences, the "
        "first k of the prediction count.",
        label="Precision at",
        ge=1,
    )
    main_criterion: Criterion = parameter("micro_f1", "It is listed first.", rare=True)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        _compared(inputs["lab"])
        return {"per": PERFORMANCE_SCHEMA, "exa": inputs["lab"], "tag": PER_TAG_SCHEMA}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.tagging.scores import Scores, scores_of
        from portwire.ports.performance import Performance

        table = inputs["lab"]
        label, prediction = _compared(table.schema)
        job = label, prediction, self.k
        scores = Scores.united(list(table.map_rows(scores_of, job, context)))
        if unknown := scores.unknown_rows:
            context.warn(
                f"'{label.name}' is missing in {counted(unknown, 'row')}, which counts as no tags. "
                "If their tags are only unknown, filter those rows out."
            )
        criteria: dict[str, float | None] = dict.fromkeys(
            (self.main_criterion, *get_args(Criterion))
        )
        if rows := len(scores.row_f1):
            criteria |= scores.criteria(self.k)
        per_tag = scores.per_tag()
        performance = Performance(criteria, None, rows, findings={"Tags": per_tag})
        return {"per": performance, "exa": table, "tag": per_tag}


def _compared(schema: Schema) -> list[Column]:
    return [require_label_set(require_role(schema, role)) for role in ("label", "prediction")]
