"""Any operator in a process that gives it all that it needs."""

import io
import sqlite3
import zipfile
from contextlib import closing

from contract_cases import TASKS, gathered
from making import chain

from portwire.ports import codec
from portwire.ports.any_table import AnyTable
from portwire.ports.port import PortType
from portwire.process.model import ROOT, End, Process

SETTINGS, AROUND = gathered("SETTINGS"), gathered("AROUND")
ROLES = [{"column": "Project", "role": "label"}, {"column": "Category", "role": "prediction"}]


def lay_out_things_to_read(folder):
    """The subjects look for them in the working directory."""
    (folder / "documents").mkdir()
    (folder / "documents" / "a.txt").write_text("A made-up note.")
    with closing(sqlite3.connect(folder / "in.sqlite")) as database:
        database.execute("create table tasks as select 1 as id, 'made up' as title")


def around(kind, path=TASKS):
    """A process in which the operator, called Subject, has all that it needs."""
    subject = ("Subject", kind.key, SETTINGS.get(kind.key, {}))
    texts = [{"column": "Title", "type": "text"}, {"column": "ID", "type": "integer"}]
    read = ("Read", "retrieve", {"file": str(path), "columns": ROLES + texts})
    if kind.key in AROUND:
        return AROUND[kind.key](read, subject)
    if not kind.inputs:
        return chain(Process(), ROOT, [subject])
    if kind.inputs[0].type is PortType.DOCUMENTS:
        process = chain(Process(), ROOT, [read, ("Words", "process_documents", {})])
        return chain(process, "Words", [("Split", "tokenize", {}), subject], End("", "doc"))
    process = chain(Process(), ROOT, [read, subject])
    if kind.inner_sinks:
        return chain(process, "Subject", [("Split", "tokenize", {})], End("", "doc"))
    return process


def outputs(kind):
    return [f"Subject:{port.name}{' 1' * port.many}" for port in kind.outputs]


def stored(value):
    stream = io.BytesIO()
    codec.write(value.whole() if isinstance(value, AnyTable) else value, stream)
    with zipfile.ZipFile(stream) as archive:
        return [archive.read(name) for name in archive.namelist()]
