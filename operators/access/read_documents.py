from __future__ import annotations

from fnmatch import fnmatch
from itertools import chain
from pathlib import Path

from portwire.operators.access.files import ENCODINGS, decode, files_in
from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.operators.parameters import Folder, parameter
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Column, ColumnType, Schema

SUFFIXES = (".txt", ".text", ".md", ".rst", ".html", ".htm", ".xhtml", ".pdf", ".docx", ".doc", "")
CHUNK_FILES = 16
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
        return {"out": self._schema(self._checked_files(notes))}

    def _schema(self, files: list[Path]) -> Schema:
        depth = len(Path(self.folder).parts) + 1
        return Schema(COLUMNS[: 2 + any(len(path.parts) > depth for path in files)])

    def _checked_files(self, notes: Notes) -> list[Path]:
        if not self.folder or not Path(self.folder).is_dir():
            cause = f"Folder not found: '{self.folder}'" if self.folder else "No folder is chosen"
            raise PortwireError(f"{cause}. Choose one.", "folder")
        if self.encoding:  # a wrong name is no fault of any one file
            decode(b"", self.encoding, notes)
        found = {path: self._is_wanted(path) for path in files_in(self.folder)}
        if not (files := [path for path, is_wanted in found.items() if is_wanted]):
            raise PortwireError(
                f"No documents in '{self.folder}'. Check the folder and the pattern.", "folder"
            )
        others = [path.name for path, is_wanted in found.items() if not is_wanted]
        if others and not self.file_pattern:
            notes.warn(
                f"Files of other kinds are left out: {quoted(others, 3)}. "
                "To choose the files yourself, set a pattern.",
                "file_pattern",
            )
        return files

    def run(self, inputs: Values, context: Context) -> Values:
        import pandas as pd

        from portwire.operators.access.document_text import texts_of
        from portwire.ports.table import Table, nominal

        files, depth = self._checked_files(context), len(Path(self.folder).parts)
        chunks = [files[at : at + CHUNK_FILES] for at in range(0, len(files), CHUNK_FILES)]
        read = context.here.map(texts_of, chunks, self.encoding)
        texts, faults = zip(*chain.from_iterable(read), strict=True)
        names = ["/".join(path.parts[depth:]) for path in files]
        for fault in dict.fromkeys(filter(None, faults)):
            faulty = (name for name, own in zip(names, faults, strict=True) if own == fault)
            context.warn(f"{quoted(faulty)}: {fault}")
        labels = [name.partition("/")[0] if "/" in name else None for name in names]
        cells = nominal(names), pd.array(texts, dtype="str"), nominal(labels)
        return {"out": Table.of(dict(zip(self._schema(files).columns, cells, strict=False)))}

    def _is_wanted(self, path: Path) -> bool:
        if self.file_pattern:
            return fnmatch(path.name.lower(), self.file_pattern.lower())
        return path.suffix.lower() in SUFFIXES or path.suffix[1:].isdigit()
