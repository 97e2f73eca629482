from __future__ import annotations

from fnmatch import fnmatch
from pathlib import Path

from portwire.operators.access.files import ENCODINGS, decode, files_in
from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.operators.parameters import Folder, parameter
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Column, ColumnType, Schema

SUFFIXES = (".txt", ".text", ".md", ".rst", ".html", ".htm", ".xhtml", ".pdf", ".docx", ".doc", "")
COLUMNS = (
    Column("file", ColumnType.NOMINAL, "id"),
    Column("text", ColumnType.TEXT),
    Column("label", ColumnType.NOMINAL, "label"),
)


class ReadDocuments(Operator):
    """Reads a folder of text, HTML, PDF and Word files, and gives a row for each.

    The sub-folder in which a file lies is its label. A file that cannot be read keeps its row,
    without a text, and is named in a warning.
    """

    key = "read_documents"
    title = "Read Documents"
    example = "A folder with the sub-folders spam and ham gives texts labelled spam and ham."
    keywords = ("folder", "files", "corpus", "pdf", "word", "docx", "html", "directory")
    outputs = (Port("out", PortType.TABLE, "output"),)

    folder: Folder = parameter("")
    file_pattern: str = parameter("", "Such as *.pdf. Left empty: all kinds that can be read.")
    encoding: str = parameter(
        "",
        "Of text and HTML files. Left empty, it is found from each.",
        suggestions=ENCODINGS,
        rare=True,
    )

    def files(self) -> list[Path]:
        return [path for path in files_in(self.folder) if self._is_wanted(path)]

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if not self.folder or not Path(self.folder).is_dir():
            cause = f"Folder not found: '{self.folder}'" if self.folder else "No folder is chosen"
            raise PortwireError(f"{cause}. Choose one.", "folder")
        if self.encoding:  # a wrong name is no fault of any one file
            decode(b"", self.encoding, notes)
        if not (files := self.files()):
            raise PortwireError(
                f"No documents in '{self.folder}'. Check the folder and the pattern.", "folder"
            )
        others = [path.name for path in files_in(self.folder) if not self._is_wanted(path)]
        if others and not self.file_pattern:
            notes.warn(
                f"Files of other kinds are left out: {quoted(others, 3)}. "
                "To choose the files yourself, set a pattern.",
                "file_pattern",
            )
        return {
            "out": Schema(COLUMNS[: 2 + any(path.parent != Path(self.folder) for path in files)])
        }

    def run(self, inputs: Values, context: Context) -> Values:
        import pandas as pd

        from portwire.operators.access.document_text import text_of
        from portwire.ports.table import Table, nominal

        schema, files = self.predict(inputs, context)["out"], self.files()
        texts, faults = zip(*context.map(text_of, files, self.encoding), strict=True)
        names = [path.relative_to(self.folder) for path in files]
        for fault in dict.fromkeys(filter(None, faults)):
            faulty = (name for name, own in zip(names, faults, strict=True) if own == fault)
            context.warn(f"{quoted(name.as_posix() for name in faulty)}: {fault}")
        labels = [name.parts[0] if len(name.parts) > 1 else None for name in names]
        cells = (
            nominal([name.as_posix() for name in names]),
            pd.array(texts, dtype="str"),
            nominal(labels),
        )
        return {"out": Table.of(dict(zip(schema.columns, cells, strict=False)))}

    def _is_wanted(self, path: Path) -> bool:
        if self.file_pattern:
            return fnmatch(path.name.lower(), self.file_pattern.lower())
        return path.suffix.lower() in SUFFIXES or path.suffix[1:].isdigit()
