"""The common shapes of the operators that take one table and give one."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from portwire.operators.contract import (
    ORIGINAL,
    TABLE_IN,
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Notes,
    Operator,
    Schemas,
    Values,
)
from portwire.operators.parameters import parameter
from portwire.operators.tables.selection import ChoosesFittingColumns, SelectsColumns, has_type
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.port import Port, PortType
from portwire.ports.runner import INLINE, Runner
from portwire.ports.schema import Column, ColumnType, Schema, unused_name

if TYPE_CHECKING:
    from portwire.ports import model
    from portwire.ports.any_table import AnyTable, Uses
    from portwire.ports.table import Series, Table

STRETCH = 250_000
"""The rows of a text column that one thread changes at a time."""


class TableStep(Operator):
    """Its schema is foretold by running it on a table without rows."""

    inputs = (WHOLE_TABLE_IN,)
    outputs: ClassVar[tuple[Port, ...]] = (TABLE_OUT, ORIGINAL)
    columns_follow_values: ClassVar[bool] = False
    """Only the rows tell which columns come out."""

    def apply(self, table: Table, runner: Runner) -> Table:
        raise NotImplementedError

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        from portwire.ports.table import Table

        schema = self.apply(Table.outline(inputs["exa"]), INLINE).schema
        return {"exa": replace(schema, partial=self.columns_follow_values), "ori": inputs["exa"]}

    def run(self, inputs: Values, context: Context) -> Values:
        return {"exa": self.apply(inputs["exa"], context), "ori": inputs["exa"]}


class RowWiseStep(TableStep):
    """Treats each row by itself, so an on-demand table stays one."""

    inputs = (TABLE_IN,)
    in_model = "replayed"

    def uses(self, schema: Schema) -> Uses | None:
        """The columns that it reads and changes, if it can tell."""
        return None

    def run(self, inputs: Values, context: Context) -> Values:
        table = inputs["exa"]
        if isinstance(self, SelectsColumns) and self.depends_on_values:
            table = table.whole(context)
        rows = row_wise(table, self.apply, context, self.uses(table.schema))
        return {"exa": rows, "ori": inputs["exa"]}


def row_wise(
    table: AnyTable,
    step: Callable[[Table, Context], Table],
    context: Context,
    uses: Uses | None = None,
) -> AnyTable:
    """The batches of an on-demand table outlive the run, so their steps do not get its context."""
    from portwire.ports.table import Table

    if isinstance(table, Table):
        return step(table, context)
    return table.mapped(partial(_with_context, step, context.detached()), uses)


def _with_context(step: Callable[[Table, Context], Table], context: Context, table: Table) -> Table:
    return step(table, context)


class StringStep(RowWiseStep, ChoosesFittingColumns):
    """Changes each value of some nominal or text columns."""

    def changed(self, values: Series) -> Series:
        """From text to text."""
        raise NotImplementedError

    def apply(self, table: Table, runner: Runner) -> Table:
        import pandas as pd

        from portwire.operators.tables.conversion import mapped_labels, mapped_strings

        changed = {}
        for column in self.fitting(table, "nominal"):
            values = table.series(column.name)
            if column.type is ColumnType.LABEL_SET:
                values = mapped_labels(column, values, self.changed)
            elif column.type is ColumnType.TEXT and len(values) > STRETCH:
                parts = [values.iloc[at : at + STRETCH] for at in range(0, len(values), STRETCH)]
                values = pd.concat(runner.here.map(mapped_strings, parts, self.changed))
            else:
                values = mapped_strings(values, self.changed)
            changed[column] = values
        return table.with_changed(changed)


class FittedStep(TableStep, ChoosesFittingColumns):
    """Learns something from each column. Its model does the same to other rows."""

    outputs = (TABLE_OUT, ORIGINAL, Port("mod", PortType.MODEL, "preprocessing model"))
    in_model = "replayed"
    takes: ClassVar[str] = "any"

    @property
    def is_fitted(self) -> bool:
        return True

    def fit(self, column: Column, table: Table) -> dict[str, Any]:
        raise NotImplementedError

    def transformed(
        self, column: Column, table: Table, fitted: dict[str, Any]
    ) -> dict[Column, Any]:
        """The columns that take this one's place."""
        raise NotImplementedError

    def apply(self, table: Table, runner: Runner) -> Table:
        return self.apply_fitted(table, self.fit_all(table, runner), runner)

    def run(self, inputs: Values, context: Context) -> Values:
        fitted = self.fit_all(inputs["exa"], context)
        return {
            "exa": self.apply_fitted(inputs["exa"], fitted, context),
            "ori": inputs["exa"],
            "mod": self.as_model(fitted),
        }

    def replay(self, value: Table, step: model.FittedStep, context: Context) -> Table:
        return self.apply_fitted(value, step.fitted, context)

    def apply_fitted(self, table: Table, fitted: Mapping[str, Any], runner: Runner) -> Table:
        from portwire.ports.table import for_columns

        table = table.lifted(fitted)
        columns = [table.schema.require(name) for name in fitted]
        if misfits := [column.name for column in columns if not has_type(column, self.takes)]:
            raise PortwireError(
                f"Wrong type: the model needs {quoted(misfits)} to be {self.takes}. "
                "Use Change Type first."
            )
        job = self, table, fitted
        outcomes = for_columns(runner, len(table)).map(_transformed, columns, job)
        replaced = dict(zip(fitted, outcomes, strict=True))
        values: dict[Column, Any] = {}
        taken = set(table.schema.names) - set(fitted)
        for old, cells in table.arrays().items():
            if old.name not in replaced:
                values[old] = cells
            for new, own in replaced.get(old.name, {}).items():
                taken.add(name := unused_name(new.name, taken))
                values[new if name == new.name else replace(new, name=name)] = own
        return table.with_cells(values)

    def fit_all(self, table: Table, runner: Runner) -> dict[str, dict[str, Any]]:
        from portwire.ports.table import for_columns

        columns = self.fitting(table, self.takes)
        names = [column.name for column in columns]
        figures = for_columns(runner, len(table)).map(_fit, columns, (self, table.lifted(names)))
        return dict(zip(names, figures, strict=True))


class NumericStep(FittedStep):
    """One for numbers, which takes word columns only if they are named or asked for."""

    takes = "numeric"

    include_words: bool = parameter(
        False, "They become ordinary columns, which take far more room.", rare=True
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schemas = super().predict(inputs, notes)
        if self.include_words and inputs["exa"].blocks:
            schemas["exa"] = replace(schemas["exa"], partial=True)
        return schemas

    def fit_all(self, table: Table, runner: Runner) -> dict[str, dict[str, Any]]:
        return super().fit_all(self.prepared(table), runner)

    def apply_fitted(self, table: Table, fitted: Mapping[str, Any], runner: Runner) -> Table:
        return super().apply_fitted(self.prepared(table), fitted, runner)

    def prepared(self, table: Table) -> Table:
        return self.with_words_lifted(table) if self.include_words else table


def _fit(column: Column, job: tuple[FittedStep, Table]) -> dict[str, Any]:
    return job[0].fit(column, job[1])


def _transformed(
    column: Column, job: tuple[FittedStep, Table, Mapping[str, Any]]
) -> dict[Column, Any]:
    step, table, fitted = job
    return step.transformed(column, table, fitted[column.name])
