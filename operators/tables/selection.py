"""The parameters with which several operators choose their columns."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from portwire.operators.contract import Operator
from portwire.operators.parameters import ColumnName, ColumnNames, parameter
from portwire.operators.patterns import compiled
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.schema import REGULAR, Column, ColumnType, Schema

if TYPE_CHECKING:
    from portwire.ports.block import Block
    from portwire.ports.table import Array, Table

ValueType: TypeAlias = Literal[
    "any",
    "numeric",
    "integer",
    "real",
    "nominal",
    "polynominal",
    "binominal",
    "text",
    "date_time",
    "label_set",
]


FilterType: TypeAlias = Literal[
    "subset",
    "single",
    "all",
    "regular_expression",
    "value_type",
    "no_missing_values",
    "numeric_value_filter",
]


def choose_by(default: FilterType) -> Any:
    return parameter(default, "How the columns are chosen.", label="Choose by")


def has_type(column: Column, value_type: str) -> bool:
    """`nominal` covers its three kinds: polynominal, binominal and text."""
    match value_type:
        case "any":
            return True
        case "numeric":
            return column.type.is_number
        case "nominal":
            return column.type.is_string
        case "binominal" | "polynominal":
            wanted = value_type == "binominal"
            return column.type is ColumnType.NOMINAL and column.two_valued == wanted
    return column.type == value_type


def _mode(*modes: str) -> dict[str, tuple[str, ...]]:
    return {"attribute_filter_type": modes}


class SelectsColumns(Operator):
    attribute_filter_type: FilterType = choose_by("subset")
    attributes: ColumnNames = parameter([], label="Columns", when=_mode("subset"))
    attribute: ColumnName = parameter("", label="Column", when=_mode("single"))
    regular_expression: str = parameter(
        ".*", "Must match the whole name.", when=_mode("regular_expression")
    )
    except_regular_expression: str = parameter(
        "", "Names that match this are left out.", label="Except", when=_mode("regular_expression")
    )
    value_type: ValueType = parameter(
        "numeric", "Nominal includes text.", label="Type", when=_mode("value_type")
    )
    except_value_type: Literal["none", ValueType] = parameter(
        "none", "Columns of this type are left out.", label="Except", when=_mode("value_type")
    )
    numeric_condition: str = parameter(
        "> 0",
        "Such as '> 0 && < 10'. Chooses the numeric columns whose values all meet it, and all "
        "other columns.",
        when=_mode("numeric_value_filter"),
    )
    invert_selection: bool = parameter(False, "Take the other columns instead.")
    include_special_attributes: bool = parameter(
        False,
        "Treat columns with a role, such as id and label, like all others.",
        label="Include special columns",
        rare=True,
    )

    @property
    def depends_on_values(self) -> bool:
        return self.attribute_filter_type in ("no_missing_values", "numeric_value_filter")

    @property
    def named(self) -> tuple[list[str], str]:
        """The columns that are chosen by name, and the parameter that holds them."""
        if self.attribute_filter_type == "single":
            return [self.attribute], "attribute"
        return self.attributes if self.attribute_filter_type == "subset" else [], "attributes"

    def is_tested(self, column: Column) -> bool:
        return column.role == REGULAR or self.include_special_attributes

    def require_choice(self) -> None:
        names, parameter_name = self.named
        by_name = self.attribute_filter_type in ("single", "subset")
        if by_name and not any(names) and not self.invert_selection:
            raise PortwireError("No column is chosen. Choose at least one.", parameter_name)

    def chosen(self, schema: Schema, table: Table | None = None) -> list[Column]:
        """Without the table, a test on values is taken to choose every column."""
        tested = [column for column in schema.columns if self.is_tested(column)]
        if self.depends_on_values and table is None:
            return tested
        test = self._test(table)
        return [column for column in tested if test(column) != self.invert_selection]

    def chosen_in_block(self, table: Table, block: Block) -> Array:
        import numpy as np

        if self.attribute_filter_type == "numeric_value_filter":
            from portwire.operators.tables.conditions import block_meets

            passed = block_meets(block, self.numeric_condition)
        else:
            test = self._test(None)
            names = table.block_names(block).tolist()
            passed = np.array([test(Column(name, ColumnType.REAL)) for name in names], bool)
        return np.logical_xor(passed, self.invert_selection)

    def with_words_lifted(self, table: Table) -> Table:
        """With the chosen columns of its blocks as ordinary ones, which are not sparse."""
        from portwire.ports.memory import require_memory

        cells, blocks = table.arrays(), []
        for block in table.blocks:
            mask = self.chosen_in_block(table, block)
            names = table.block_names(block)[mask]
            require_memory(
                24 * len(names) * len(table),
                f"{len(names):,} word columns take",
                "Prune the words.",
            )
            columns = (Column(name, ColumnType.REAL) for name in names)
            cells |= zip(columns, block.dense_columns(mask), strict=True)
            blocks.append(block.select(~mask))
        return table.with_cells(cells).with_blocks(blocks) if blocks else table

    def _test(self, table: Table | None) -> Callable[[Column], bool]:
        match self.attribute_filter_type:
            case "single" | "subset":
                names = set(self.named[0])
                return lambda column: column.name in names
            case "regular_expression":
                wanted = compiled(self.regular_expression, "regular_expression").fullmatch
                unwanted = compiled(self.except_regular_expression, "except_regular_expression")
                return lambda column: bool(
                    wanted(column.name) and not unwanted.fullmatch(column.name)
                )
            case "value_type":
                return lambda column: (
                    has_type(column, self.value_type)
                    and not has_type(column, self.except_value_type)
                )
            case "no_missing_values" if table is not None:
                return lambda column: not table.array(column.name).isna().any()
            case "numeric_value_filter" if table is not None:
                from portwire.operators.tables.conditions import numbers_meet

                return lambda column: (
                    not column.type.is_number
                    or bool(numbers_meet(table.frame[column.name], self.numeric_condition).all())
                )
        return lambda _: True


class ChoosesFittingColumns(SelectsColumns):
    """Of the chosen columns it takes those of some types. Naming one of another is an error."""

    skip_unfit: bool = parameter(
        False,
        "Chosen columns of another type, or with a role that is not included, stay as they are.",
        label="Pass over unfit columns",
        rare=True,
    )

    def require_choice(self) -> None:
        if not (self.skip_unfit and self.attribute_filter_type == "subset"):
            super().require_choice()

    def fitting(self, table: Table, wanted: str) -> list[Column]:
        """`wanted` is a value type, such as `numeric`."""
        self.require_choice()
        names, parameter = self.named
        chosen, named = self.chosen(table.schema.lifted(names, parameter), table), set(names)
        misfits = [c.name for c in chosen if not has_type(c, wanted) and c.name in named]
        if misfits and not self.skip_unfit:
            raise PortwireError(
                f"Wrong type: {self.title} takes {wanted} columns, not {quoted(misfits)}. "
                "Leave those out, or use Change Type first.",
                parameter,
            )
        return [column for column in chosen if has_type(column, wanted)]

    def is_tested(self, column: Column) -> bool:
        return super().is_tested(column) or (
            column.name in self.named[0] and not (self.invert_selection or self.skip_unfit)
        )
