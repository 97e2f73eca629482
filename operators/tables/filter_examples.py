from typing import Literal

from portwire.operators.contract import (
    ORIGINAL,
    TABLE_IN,
    TABLE_OUT,
    Context,
    Notes,
    Operator,
    Schemas,
    Values,
)
from portwire.operators.expressions.vocabulary import is_volatile, needs_all_rows
from portwire.operators.parameters import CellValue, ColumnName, Expression, Parameters, parameter
from portwire.ports.port import Port, PortType


class Condition(Parameters):
    column: ColumnName = parameter("")
    comparator: Literal[
        "eq",
        "ne",
        "lt",
        "le",
        "gt",
        "ge",
        "contains",
        "does_not_contain",
        "starts_with",
        "ends_with",
        "matches",
        "is_in",
        "is_not_in",
        "is_missing",
        "is_not_missing",
    ] = parameter("eq")
    value: CellValue = parameter("")


class FilterExamples(Operator):
    """Keeps the rows that meet your conditions. The others come out at unm.

    'matches' takes a regular expression for the whole value, and 'is in' a list joined by
    semicolons. Write dates as 2024-12-31. A missing number passes only ≠; a missing nominal value
    is compared as '?'. On a pair table, a lower bound on SIMILARITY lets the measure skip the
    pairs that cannot pass.

    On a label set, list whole labels: 'contains' asks for all of them, 'is in' for any, and = for
    exactly those. So = with no value finds the rows without labels.
    """

    key = "filter_examples"
    title = "Filter Examples"
    example = "SIMILARITY ≥ 0.5 keeps the pairs that are at least half alike."
    keywords = ("rows", "where", "threshold", "condition", "select", "subset", "query")
    in_model = "skipped"
    binds_macros = ("parameter_expression",)
    inputs = (TABLE_IN,)
    outputs = (TABLE_OUT, ORIGINAL, Port("unm", PortType.TABLE, "unmatched example set"))

    condition_class: Literal[
        "custom_filters",
        "expression",
        "attribute_value_filter",
        "all",
        "correct_predictions",
        "wrong_predictions",
        "no_missing_attributes",
        "missing_attributes",
        "no_missing_labels",
        "missing_labels",
    ] = parameter("custom_filters", "Which rows to keep.", label="Keep")
    filters_list: list[Condition] = parameter(
        [], label="Conditions", when={"condition_class": "custom_filters"}
    )
    filters_logic_and: bool = parameter(
        True,
        "Off: one condition is enough.",
        label="All conditions must hold",
        when={"condition_class": "custom_filters"},
    )
    parameter_string: str = parameter(
        "",
        "Such as 'age >= 18 && city = Lyon'. Terms are joined by && or by ||.",
        label="Condition",
        when={"condition_class": "attribute_value_filter"},
    )
    parameter_expression: Expression = parameter(
        "", label="Expression", when={"condition_class": "expression"}
    )
    invert_filter: bool = parameter(False, "Swap the kept rows and the unmatched ones.")

    @property
    def is_volatile(self) -> bool:
        return is_volatile(self.parameter_expression, self.macros)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        from portwire.operators.tables.row_filters import row_filter

        row_filter(self, inputs["exa"])
        return dict.fromkeys(("exa", "ori", "unm"), inputs["exa"])

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.tables.row_filters import Not, row_filter
        from portwire.ports.table import SetAside, Table

        table = inputs["exa"]
        wanted = row_filter(self, table.schema)
        if isinstance(table, Table):
            passed = wanted.mask(table) != self.invert_filter
            kept, unmatched = table.take(passed.nonzero()[0], context), SetAside(table, ~passed)
        elif needs_all_rows(self.parameter_expression, self.macros):
            names = wanted.columns()
            read = table if names is None else table.with_schema(table.schema.only(names))
            passed = wanted.mask(read.whole(context)) != self.invert_filter
            kept, unmatched = (table.picked(own.nonzero()[0], context) for own in (passed, ~passed))
        else:
            kept, unmatched = table.where(wanted), table.where(Not(wanted))
            if self.invert_filter:
                kept, unmatched = unmatched, kept
        if kept.known_rows == 0 and table.known_rows:
            context.warn("No row meets the conditions, so exa is empty. Check their values.")
        return {"exa": kept, "ori": table, "unm": unmatched}
