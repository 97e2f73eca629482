from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from portwire.operators.access.files import files_in
from portwire.operators.addresses import is_url
from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.operators.parameters import Folder, parameter
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.port import Port, PortType
from portwire.ports.schema import METADATA, Column, ColumnType, Schema

if TYPE_CHECKING:
    from portwire.operators.access.file_tree import FileTree

SHED_FILE = ".shed.yml"
SEPARATOR = "|"
MOST_WARNINGS = 20
COLUMNS = (
    Column("id", ColumnType.NOMINAL, "id"),
    Column("name", ColumnType.TEXT),
    Column("description", ColumnType.TEXT),
    Column("help", ColumnType.TEXT),
    Column("input_formats", ColumnType.LABEL_SET, separator=SEPARATOR),
    Column("output_formats", ColumnType.LABEL_SET, separator=SEPARATOR),
    Column("path", ColumnType.NOMINAL, METADATA),
    Column("shed_dir", ColumnType.NOMINAL, METADATA),
    Column("categories", ColumnType.LABEL_SET, METADATA, separator=SEPARATOR),
)


class ReadGalaxyTools(Operator):
    """Reads the XML wrappers of Galaxy tools, and gives a row for each tool.

    Macros and tokens are expanded. The nearest .shed.yml at or above a wrapper gives its
    categories and its shed_dir, which the tools of one suite share; without one, shed_dir is the
    wrapper's folder. A broken wrapper is left out and named in a warning.

    Nothing outside the folder or archive is read, whatever a wrapper imports. An archive at a URL
    is fetched anew on each run.
    """

    key = "read_galaxy_tools"
    title = "Read Galaxy Tools"
    example = (
        "A repository of tools gives each tool's id, name, description and help, and the formats "
        "that it reads and writes."
    )
    keywords = ("wrappers", "xml", "tool shed", "bioinformatics", "github", "macros")
    outputs = (Port("out", PortType.TABLE, "output"),)

    folder: Folder = parameter(
        "", "Or the path or URL of a zip or tar archive.", label="Folder or archive"
    )

    @property
    def is_volatile(self) -> bool:
        return is_url(self.folder)

    def files(self) -> list[Path]:
        if not self.folder or is_url(self.folder):
            return []
        if not Path(self.folder).is_dir():
            return [Path(self.folder)]
        found = files_in(self.folder, shown=[SHED_FILE])
        return [path for path in found if path.name.endswith((".xml", SHED_FILE))]

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if not self.folder or not (is_url(self.folder) or Path(self.folder).exists()):
            cause = f"Not found: '{self.folder}'" if self.folder else "No folder is chosen"
            raise PortwireError(f"{cause}. Choose a folder, or name an archive.", "folder")
        return {"out": Schema(COLUMNS)}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.access.galaxy_wrappers import Wrappers
        from portwire.operators.access.string_rows import table_of_strings

        wrappers = Wrappers(self._tree())
        paths = [path for path in wrappers.tree if path.endswith(".xml")]
        rows = []
        for done, path in enumerate(paths):
            context.progress(done / len(paths))
            if row := wrappers.row(path):
                rows.append(row)
        faults = [f"'{path}' is left out. {fault}" for path, fault in wrappers.faults.items()]
        if not rows:
            remedy = faults[0] if faults else "Choose one with XML files whose root is <tool>."
            raise PortwireError(f"No tool was read from '{self.folder}'. {remedy}", "folder")
        for fault in faults[:MOST_WARNINGS]:
            context.warn(fault)
        if further := list(wrappers.faults)[MOST_WARNINGS:]:
            context.warn(f"Also left out: {quoted(further, 100)}.")
        return {"out": table_of_strings(COLUMNS, rows)}

    def _tree(self) -> FileTree:
        from portwire.operators.access.file_tree import archive_tree, folder_tree

        if not is_url(self.folder) and Path(self.folder).is_dir():
            return folder_tree(Path(self.folder), self.files())
        try:
            return archive_tree(self.folder)
        except PortwireError as error:
            raise PortwireError(str(error), "folder") from None
