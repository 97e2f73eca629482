from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from portwire.operators.access.files import files_in
from portwire.operators.contract import Context, Forecasts, Holder, Notes, Round, Schemas, Values
from portwire.operators.control.ports import INPUTS, OUTPUTS, at_ports
from portwire.operators.control.value_lists import (
    VALUES_HELP,
    Varied,
    grid_of,
    grid_round,
    listed,
    require_few,
    size_of,
)
from portwire.operators.parameters import ColumnName, ColumnNames, Folder, parameter
from portwire.ports.errors import PortwireError, counted
from portwire.ports.port import PortType
from portwire.ports.schema import Column, ColumnType, Schema

if TYPE_CHECKING:
    from portwire.ports.table import Array, Series, Table


def _over(*kinds: str) -> dict[str, tuple[str, ...]]:
    return {"over": kinds}


BY_ROWS = ("values of a column", "columns", "items")


class Loop(Holder):
    """Runs the boxes inside it once for each number, value, column or file.

    Inside, the round's value is in a macro. Tables and performances come out as one table, with
    a column that names the round; other results as a collection. Over a count, each round draws
    its own random numbers.

    Rounds run in parallel, and what does not change between them is computed once. They run in
    turn if they write, or change a macro that already has a value.
    """

    key = "loop"
    title = "Loop"
    example = "Over the values 10, 20, 30, a Sample of %{value} rows is drawn three times."
    keywords = ("repeat", "for each", "iterate", "repetitions", "batch", "group")
    presets = {
        "Loop Values": {"over": "values of a column", "macro": "value"},
        "Loop Parameters": {"over": "parameters"},
        "Loop Attributes": {"over": "columns", "macro": "column"},
        "Loop Files": {"over": "files", "macro": "file"},
        "Loop Collection": {"over": "items"},
    }
    inputs = inner_sources = (INPUTS,)
    outputs = inner_sinks = (OUTPUTS,)

    over: Literal[
        "count", "values", "values of a column", "parameters", "columns", "files", "items"
    ] = parameter(
        "count", "Columns and their values are those at inp 1; items, those of a collection there."
    )
    number_of_iterations: int = parameter(5, label="Rounds", when=_over("count"), ge=1)
    values: str = parameter("", VALUES_HELP, when=_over("values"))
    attribute: ColumnName = parameter("", label="Column", when=_over("values of a column"))
    only_matching_rows: bool = parameter(
        True,
        "Off: each round gets the whole table.",
        label="Give each round its own rows",
        when=_over("values of a column"),
    )
    parameters: list[Varied] = parameter([], "Every combination is run.", when=_over("parameters"))
    attributes: ColumnNames = parameter(
        [], "With none ticked: all regular ones.", label="Columns", when=_over("columns")
    )
    folder: Folder = parameter("", when=_over("files"))
    file_pattern: str = parameter("*", "Such as *.csv.", when=_over("files"), min_length=1)
    recursive: bool = parameter(False, label="Look in sub-folders", when=_over("files"))
    macro: str = parameter(
        "iteration",
        "Holds the round's value. For a file, its path; the same name with _name holds the last "
        "part.",
        when=_over("count", "values", "files", *BY_ROWS),
        min_length=1,
    )
    results: Literal["one table", "collection", "handed to the next round"] = parameter(
        "one table",
        "Handed on, out 1 enters the next round at inp 1, and the last one's leaves.",
        rare=True,
    )

    @property
    def round_macros(self) -> Sequence[str]:
        if self.over == "parameters":
            return [row.name for row in self.parameters if "." not in row.name]
        return [self.macro, *[f"{self.macro}_name"] * (self.over == "files")]

    @property
    def round_parameters(self) -> Sequence[str]:
        return [row.name for row in self.parameters if "." in row.name]

    @property
    def carries_results(self) -> bool:
        return self.results == "handed to the next round"

    def files(self) -> list[Path]:
        found = files_in(self.folder, self.recursive)
        return [path for path in found if fnmatch(path.name.lower(), self.file_pattern.lower())]

    def foreseen_rounds(self, inputs: Schemas) -> Sequence[Round] | None:
        if self.over in BY_ROWS and "inp 1" not in inputs:
            raise PortwireError(f"inp 1 is not wired. Wire to it what has the {self.over}.")
        match self.over:
            case "count":
                require_few(self.number_of_iterations, "number_of_iterations")
                numbers = self._rounds(map(str, range(1, self.number_of_iterations + 1)))
                return [replace(round, draws_anew=True) for round in numbers]
            case "values":
                return self._rounds(listed(self.values, "values"))
            case "parameters":
                require_few(size_of(grid := grid_of(self.parameters)), "parameters")
                return [grid_round(grid, index) for index in range(size_of(grid))]
            case "files":
                return self._file_rounds()
            case "columns" if not inputs["inp 1"].partial:
                chosen = [inputs["inp 1"].require(name, "attributes") for name in self.attributes]
                return self._rounds(column.name for column in chosen or inputs["inp 1"].regular)
            case "values of a column":
                inputs["inp 1"].require(self.attribute, "attribute")
        return None

    def rounds(self, inputs: Values, context: Context) -> Sequence[Round]:
        from portwire.ports.collection import Collection

        if self.over == "items":
            return self._rounds(
                first.names if isinstance(first := inputs["inp 1"], Collection) else ["1"]
            )
        if self.over != "values of a column":
            return super().rounds(inputs, context)
        groups = self._groups(inputs, context)[1]
        if groups.hasnans:
            lacking = counted(int(groups.isna().sum()), "row")
            context.warn(f"No round for the {lacking} without a value in '{self.attribute}'.")
        require_few(len(groups.cat.categories), "attribute")
        return self._rounds(groups.cat.categories)

    def sources(self, round: Round, inputs: Values, context: Context) -> Values:
        if self.over == "items":
            return {
                **inputs,
                "inp 1": getattr(inputs["inp 1"], "items", [inputs["inp 1"]])[round.index],
            }
        if self.over != "values of a column" or not self.only_matching_rows:
            return inputs
        table, _, rows = self._groups(inputs, context)
        return {**inputs, "inp 1": table.take(rows[round.index])}

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        self.foreseen_rounds(inputs)
        return {}

    def gathered(self, sinks: Forecasts) -> Forecasts:
        if self.carries_results:
            return sinks
        return {port: self._gathered(*sink) for port, sink in sinks.items()}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.control.gathering import one_table
        from portwire.ports.collection import Collection
        from portwire.ports.values import port_type_of

        if not (rounds := self.rounds(inputs, context)) and self.carries_results:
            return at_ports(OUTPUTS, inputs)
        if not rounds:
            raise PortwireError(f"Nothing to loop over: its input has no rows, or no {self.over}.")
        if self.carries_results:
            return deque(context.inner.results(rounds), maxlen=1)[0]
        results = list(context.inner.results(rounds))
        outputs: Values = {}
        for port in dict.fromkeys(port for result in results for port in result):
            own, values = zip(
                *((r, v[port]) for r, v in zip(rounds, results, strict=True) if port in v),
                strict=True,
            )
            if all(self._gathered(port_type_of(v), Schema())[0] is PortType.TABLE for v in values):
                outputs[port] = one_table(values, list(map(self._settings, own)), context)
            else:
                outputs[port] = Collection(tuple(round.title for round in own), values)
        return outputs

    def _gathered(self, kind: PortType, schema: Schema) -> tuple[PortType, Schema]:
        if self.results == "collection" or not PortType.TABLE.accepts(kind):
            return PortType.COLLECTION, Schema()
        columns = schema.columns * (kind is not PortType.PERFORMANCE)
        return PortType.TABLE, Schema(columns, schema.blocks, partial=True)

    def _settings(self, round: Round) -> Mapping[str, str]:
        if self.over == "files":
            return {self.macro: round.title}
        return {**round.macros, **round.parameters}

    def _rounds(self, values: Iterable[str]) -> list[Round]:
        return [
            Round(f"{self.macro} = {value}", index, {self.macro: value})
            for index, value in enumerate(values)
        ]

    def _file_rounds(self) -> list[Round]:
        if not self.folder or "\0" in self.folder or not Path(self.folder).is_dir():
            cause = f"Folder not found: '{self.folder}'" if self.folder else "No folder is chosen"
            raise PortwireError(f"{cause}. Choose one.", "folder")
        if not (files := self.files()):
            raise PortwireError(
                f"No file in '{self.folder}' fits the pattern. Check both.", "file_pattern"
            )
        return [
            Round(
                path.relative_to(self.folder).as_posix(),
                index,
                dict(zip(self.round_macros, (str(path), path.name), strict=True)),
            )
            for index, path in enumerate(files)
        ]

    def _groups(self, inputs: Values, context: Context) -> tuple[Table, Series, list[Array]]:
        """The table, its column with only the values in use, and the rows of each."""
        import numpy as np

        from portwire.operators.tables.conversion import convert, in_use
        from portwire.ports.values import as_table

        def find() -> tuple[Table, Series, list[Array]]:
            table = as_table(inputs["inp 1"]).whole(context)
            groups = in_use(
                convert(table.series(self.attribute), Column(self.attribute, ColumnType.NOMINAL))
            )
            codes = groups.cat.codes.to_numpy(np.int64)
            edges = np.cumsum(np.bincount(codes + 1))
            return table, groups, np.split(np.argsort(codes, kind="stable"), edges)[1:]

        return context.memo(("groups", self.attribute), find, owner=inputs["inp 1"])
