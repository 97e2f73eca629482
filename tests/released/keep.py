"""Saves what this version writes, for later ones to open: python tests/released/keep.py

Run it once for each release. What it has saved for an earlier one never changes.
"""

import contextlib
import io
import json
import sys
import tempfile
import zipfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

from subjects import around, lay_out_things_to_read, outputs

from portwire import api
from portwire.engine.context import RunContext
from portwire.engine.export import summary
from portwire.examples import FOLDER
from portwire.operators.catalogue import built_in
from portwire.operators.replaying import replayed
from portwire.ports import codec
from portwire.ports.collection import Collection
from portwire.ports.errors import PortwireError
from portwire.ports.model import Model
from portwire.ports.table import Table
from portwire.ports.values import as_table
from portwire.version import VERSION

FEEDS = ("Subject:exa input", "Subject:tra", "Subject:inp 1")


def stored_values():
    """Each operator's model with some rows and what it made of them, and each other kind once."""
    kinds = set()
    for key, kind in built_in().items():
        if key == "embed_documents":  # its model names a folder of this machine
            continue
        process = around(kind)
        values = api.run(process, ports=outputs(kind), cache=False, allow_scripts=True).results
        for value in values.values():
            if isinstance(value, Model) and (rows := fed(process)) is not None:
                with contextlib.suppress(PortwireError):
                    made = replayed(value, rows, RunContext())
                    yield f"models/{key}", Collection(("model", "in", "out"), (value, rows, made))
                    break
        for value in values.values():
            if (name := kind_of(value)) not in kinds:
                kinds.add(name)
                yield f"values/{name}", value


def fed(process):
    for port in FEEDS:
        with contextlib.suppress(PortwireError):
            for value in api.run(process, ports=[port], cache=False).results.values():
                return as_table(value).page(0, 6)
    return None


def kind_of(value):
    name = "Table" if isinstance(value, Table) else type(value).__name__
    blocks = value.schema.blocks if isinstance(value, Table) else ()
    return "-".join((name, *blocks))


if __name__ == "__main__":
    path = Path(__file__).resolve().with_name(f"{VERSION}.zip")
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_LZMA) as archive,
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
    ):
        lay_out_things_to_read(Path(folder))
        for example in sorted(FOLDER.glob("*.portwire")):
            archive.write(example, f"processes/{example.name}")
        for name, value in stored_values():
            codec.write(value, stream := io.BytesIO())
            archive.writestr(f"{name}.pwdata", stream.getvalue())
            if name.startswith("values"):
                archive.writestr(f"{name}.json", json.dumps(summary(value)))
