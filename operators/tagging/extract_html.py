from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from portwire.operators.parameters import ColumnName, parameter
from portwire.operators.table_step import RowWiseStep
from portwire.ports.errors import PortwireError
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType, Schema, unused_name

if TYPE_CHECKING:
    from portwire.ports.any_table import Uses
    from portwire.ports.table import Table


class ExtractHtml(RowWiseStep):
    """Turns a column of HTML into its prose, and puts the code into a column of its own.

    Entities are decoded, each paragraph gets a line, and scripts, styles and comments are dropped.
    Code keeps its spacing. Broken markup is read as a browser reads it. A cell without markup,
    such as 'a < b' or `List<String>`, only has its entities decoded.
    """

    key = "extract_html"
    title = "Extract HTML"
    example = "`<p>Use <code>ls</code> here</p>` gives 'Use here' in Body, and 'ls' in Body_code."
    keywords = ("strip tags", "markup", "extract content", "unescape", "entities", "code", "web")

    attribute: ColumnName = parameter("", label="Column")
    code: Literal["all", "blocks", "none"] = parameter(
        "all",
        "What moves to the column of code. With blocks, code inside a sentence stays there.",
        label="Set code apart",
    )
    code_column: str = parameter(
        "",
        "Left empty, the column's name with _code.",
        when={"code": ("all", "blocks")},
        rare=True,
    )

    def uses(self, schema: Schema) -> Uses:
        from portwire.ports.any_table import Uses

        code = self.code_column or f"{self.attribute}_code"
        rivals = (name for name in schema.names if name.startswith(code))  # for the new name
        return Uses({self.attribute, *rivals}, {self.attribute})

    def apply(self, table: Table, runner: Runner) -> Table:
        from portwire.operators.tables.conversion import as_strings, from_arrow
        from portwire.operators.tagging.html_columns import prose_and_code

        column = table.schema.require(self.attribute, "attribute")
        if not column.type.is_string:
            raise PortwireError(
                f"Wrong type: '{column.name}' is {column.type}. Choose a column of text.",
                "attribute",
            )
        tags = {"all": ("pre", "code"), "blocks": ("pre",), "none": ()}[self.code]
        prose, code = prose_and_code(as_strings(table.series(column.name)), tags, runner)
        table = table.with_column(
            Column(column.name, ColumnType.TEXT, column.role), from_arrow(prose)
        )
        if not tags:
            return table
        name = unused_name(self.code_column or f"{column.name}_code", table.schema.names)
        return table.with_column(Column(name, ColumnType.TEXT), from_arrow(code))
