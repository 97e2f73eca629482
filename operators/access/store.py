from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

from portwire.operators.access.formats import STORED_SUFFIX
from portwire.operators.access.writer import THROUGH, Writer, require_output_file
from portwire.operators.contract import Context
from portwire.operators.parameters import OutputFile, parameter
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.port import Port, PortType


class Store(Writer):
    """Keeps any value in a file, from which Retrieve brings it back whole.

    A table keeps its types, roles and word vectors. Word lists, models, performances and charts
    can be stored too. The file holds only data, so opening one runs no code.
    """

    key = "store"
    title = "Store"
    example = "Store a word list as words.pwdata, and next month's process can use the same words."
    keywords = ("save", "keep", "repository", "write model")
    inputs = (Port("inp", PortType.ANY, "input", streams=True),)
    outputs = (replace(THROUGH, type=PortType.ANY),)

    file: OutputFile = parameter("", f"Its name ends in {STORED_SUFFIX}.")

    def require_target(self) -> None:
        require_output_file(self.file)
        if not self.file.lower().endswith(STORED_SUFFIX):
            fix = Fix(f"Add {STORED_SUFFIX}", {"file": self.file + STORED_SUFFIX})
            raise PortwireError(
                f"Wrong name: it must end in {STORED_SUFFIX}, by which Retrieve knows it.",
                "file",
                [fix],
            )

    def write(self, value: Any, context: Context) -> None:
        from portwire.operators.access.atomic import replacing
        from portwire.ports import codec

        whole = (
            value
            if codec.can_write(value) or getattr(value, "is_from_file", False)
            else value.whole(context)
        )
        with replacing(Path(self.file), make_folder=True) as stream:
            codec.write(whole, stream, context)
