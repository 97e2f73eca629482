from __future__ import annotations

import re
import sys
from pathlib import Path, PureWindowsPath
from typing import Any

from portwire.operators.addresses import is_url
from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType

THROUGH = Port("thr", PortType.TABLE, "through")
# There, `a:b.csv` is a hidden part of the file `a`, and `nul.csv` a device.
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*]|^(con|prn|aux|nul|com[1-9]|lpt[1-9]) *(\.|$)', re.I)


class Writer(Operator):
    """Writes its input somewhere, and hands it on. Only Run runs it, never a look at a port."""

    writes = True
    in_model = "skipped"
    inputs = (Port("inp", PortType.TABLE, "input", streams=True),)
    outputs = (THROUGH,)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        self.require_target()
        return {"thr": inputs["inp"]}

    def run(self, inputs: Values, context: Context) -> Values:
        self.write(inputs["inp"], context)
        return {"thr": inputs["inp"]}

    def require_target(self) -> None:
        raise NotImplementedError

    def write(self, value: Any, context: Context) -> None:
        raise NotImplementedError


def require_output_file(file: str) -> None:
    if not file:
        raise PortwireError("No file is chosen. Name the file to write.", "file")
    if is_url(file) or "\0" in file or Path(file).is_dir():
        raise PortwireError(f"'{file}' cannot be written. Name a file on this computer.", "file")
    if sys.platform == "win32" and _NOT_ON_WINDOWS.search(name := PureWindowsPath(file).name):
        raise PortwireError(f"Windows allows no file called '{name}'. Choose another name.", "file")
