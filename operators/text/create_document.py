from __future__ import annotations

from pathlib import Path
from typing import Literal

from portwire.operators.access.files import ENCODINGS, read_bytes
from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.operators.parameters import InputFile, Lines, parameter
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Column, ColumnType, Schema


class CreateDocument(Operator):
    """Makes a table of one row from what you type, or from a text, HTML, PDF or Word file."""

    key = "create_document"
    title = "Create Document"
    example = "Type a complaint and wire it to Apply Model, to see what the model makes of it."
    keywords = ("type", "paste", "try", "single text", "query", "file")
    presets = {"Read Document": {"source": "file"}}
    outputs = (Port("out", PortType.TABLE, "output"),)

    source: Literal["typed", "file"] = parameter("typed", label="Text from")
    text: Lines = parameter("", when={"source": "typed"})
    file: InputFile = parameter("", when={"source": "file"})
    encoding: str = parameter(
        "", "Left empty, it is found from the file.", suggestions=ENCODINGS, when={"source": "file"}
    )
    column: str = parameter("text", "The name that a model expects.", min_length=1)
    label: str = parameter("", "Left empty, the row has none.", rare=True)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if self.source == "file":
            read_bytes(self.file, 1)
        elif not self.text:
            notes.warn("The text is empty. Type one.", "text")
        if self.label and self.column == "label":
            raise PortwireError("The label's column has that name. Choose another.", "column")
        label = (Column("label", ColumnType.NOMINAL, "label"),) * bool(self.label)
        return {"out": Schema((Column(self.column, ColumnType.TEXT), *label))}

    def run(self, inputs: Values, context: Context) -> Values:
        import pandas as pd

        from portwire.operators.access.document_text import text_of
        from portwire.ports.table import Table, nominal

        text: str | None = self.text
        if self.source == "file":
            text, fault = text_of(Path(self.file), self.encoding)
            if fault and text is None:
                raise PortwireError(f"'{Path(self.file).name}': {fault}", "file")
            if fault:
                context.warn(fault, "file")
        cells = pd.array([text], dtype="str"), nominal([self.label])
        columns = self.predict(inputs, context)["out"].columns
        return {"out": Table.of(dict(zip(columns, cells, strict=False)))}
