"""Values as files, without pickle: a zip of one JSON tree and the arrays that it points to."""

from __future__ import annotations

import json
import os
import zipfile
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.ipc

from portwire.ports.any_table import AnyTable
from portwire.ports.block import Block
from portwire.ports.chart import Chart, Panel, Trace
from portwire.ports.collection import Collection
from portwire.ports.documents import Documents, Field
from portwire.ports.errors import PortwireError
from portwire.ports.model import FittedStep, Model
from portwire.ports.on_demand import itself
from portwire.ports.pair_table import Carried, Comparison, Layout, Noted, PairTable, Part
from portwire.ports.pairs import ListedPairs, Pairs
from portwire.ports.performance import Confusion, Performance
from portwire.ports.plain_arrow import read_column
from portwire.ports.runner import INLINE, Runner
from portwire.ports.schema import Column, ColumnType, Schema
from portwire.ports.soundness import is_sound
from portwire.ports.stacking import stacked
from portwire.ports.table import Table
from portwire.ports.weights import Weights
from portwire.ports.word_list import WordList

VERSION = 1
_RECORDS = (
    Block,
    Carried,
    Chart,
    Panel,
    Trace,
    Collection,
    Column,
    Comparison,
    Confusion,
    Documents,
    Field,
    FittedStep,
    Model,
    Layout,
    Noted,
    Part,
    Performance,
    Schema,
    Weights,
    WordList,
)


def can_write(value: object) -> bool:
    """False for an on-demand table, unless all its rows are at hand."""
    if isinstance(value, PairTable):
        selection = value.selection
        return isinstance(selection.source, ListedPairs) or len(selection.kept) == len(value.sizes)
    if isinstance(value, Collection):
        return all(map(can_write, value.items))
    return isinstance(value, Table) or not isinstance(value, AnyTable)


def write(value: object, stream: IO[bytes], runner: Runner = INLINE) -> None:
    """Write a value, or plain data that holds values."""
    with zipfile.ZipFile(stream, "w") as archive:
        tree = _Writer(archive, runner).tree(value)
        archive.writestr("value.json", json.dumps({"version": VERSION, "value": tree}))


def read(stream: IO[bytes]) -> Any:
    with zipfile.ZipFile(stream) as archive:
        if any(member.compress_type != zipfile.ZIP_STORED for member in archive.filelist):
            raise ValueError("it is compressed")  # ours never are, so none can be a bomb
        if sum(member.file_size for member in archive.filelist) > stream.seek(0, os.SEEK_END):
            raise ValueError("its parts overlap")
        record = json.loads(archive.read("value.json"))
        if record["version"] > VERSION:
            raise PortwireError("It was stored by a newer Portwire. Update Portwire.", "file")
        return _read(record["value"], archive, {})


class _Writer:
    """Turns each object into `[tag, *parts]`, and each array into a member of the archive."""

    def __init__(self, archive: zipfile.ZipFile, runner: Runner) -> None:
        self.archive, self.runner = archive, runner
        self.indexes: dict[int, tuple[object, str]] = {}
        """By identity, with the index itself so that no other object can get its id."""

    def tree(self, value: Any) -> Any:
        match value:
            case ColumnType():
                return ["type", value.value]
            case np.number() | np.bool_():
                return value.item()
            case None | str() | int() | float():
                return value
            case pd.Timestamp():
                return ["date", value.isoformat()]
            case tuple() | list():
                return self.tagged("tuple", *value)
            case Mapping():
                return self.tagged("dict", *value.items())
            case np.ndarray() if value.ndim > 1:
                return self.tagged("shaped", value.ravel(), value.shape)
            case np.ndarray():
                return ["array", self.member(pa.table({"values": value}))]
            case pa.Array():
                return ["strings", self.member(pa.table({"values": value}))]
            case pd.Series() if value.dtype == "float64":  # pandas' own way is slow to start
                return ["reals", self.member(pa.table({"values": value.to_numpy()}))]
            case pd.Series():
                return ["series", self.column(value.array)]
            case pd.api.extensions.ExtensionArray():
                return ["series", self.column(value)]
            case pd.Index():  # many inner models may hold the same words
                if id(value) not in self.indexes:
                    self.indexes[id(value)] = value, self.column(value.array)
                return ["index", self.indexes[id(value)][1]]
            case Table():
                cells = {  # a Series takes longer to make than a short column to read
                    column: value.numbers(column.name) if own.dtype.kind == "f" else own
                    for column, own in value.arrays().items()
                }
                return self.tagged("table", cells, len(value), value.blocks)
            case PairTable():
                pairs = Pairs.joined([value.selection.batch(i) for i in range(len(value.sizes))])
                return self.tagged("pairs", value.comparison, pairs, value.layout.noted(pairs))
            case AnyTable():
                return ["stacked", *map(self.tree, value.map_batches(itself, None, self.runner))]
            case _ if is_dataclass(value):
                named = {field.name: getattr(value, field.name) for field in fields(value)}
                return self.tagged(type(value).__name__, named)
        return self.tagged("sparse", value.data, value.indices, value.indptr, value.shape)

    def tagged(self, tag: str, *parts: Any) -> list[Any]:
        return [tag, *map(self.tree, parts)]

    def column(self, values: Any) -> str:
        return self.member(pa.Table.from_pandas(pd.DataFrame({"values": values})))

    def member(self, table: pa.Table) -> str:
        name = f"{len(self.archive.filelist)}.arrow"
        with (
            self.archive.open(name, "w", force_zip64=True) as stream,
            pa.ipc.new_stream(stream, table.schema) as writer,
        ):
            if len(table):
                writer.write_table(table)
            else:  # `write_table` would write no batch, and so no dictionary
                empty = next(iter(table[0].chunks), pa.nulls(0, table[0].type))
                writer.write_batch(pa.record_batch([empty], table.schema))
        return name


def _read(tree: Any, archive: zipfile.ZipFile, members: dict[str, Any]) -> Any:
    """`members` has those that were read: each serves once, unless it is an index."""
    if not isinstance(tree, list):
        return tree
    tag, *parts = (_read(part, archive, members) for part in tree)
    if not is_sound(value := _built(tag, parts, archive, members)):
        raise ValueError("its parts do not fit each other")
    return value


def _built(tag: str, parts: list[Any], archive: zipfile.ZipFile, members: dict[str, Any]) -> Any:
    match tag:
        case "type":
            return ColumnType(parts[0])
        case "date":
            return pd.Timestamp(parts[0])
        case "tuple":
            return tuple(parts)
        case "dict":
            return dict(parts)
        case "array" | "strings" | "reals" | "series" | "index" if parts[0] in members:
            if tag != "index" or members[parts[0]] is None:
                raise ValueError("its parts overlap")
            return members[parts[0]]
        case "array" | "strings":
            members[parts[0]] = None
            values = read_column(archive.read(parts[0]))["values"].combine_chunks()
            return (
                values.to_numpy(zero_copy_only=False, writable=True) if tag == "array" else values
            )
        case "reals":
            return pd.Series(_built("array", parts, archive, members), dtype="float64", copy=False)
        case "series" | "index":
            series = read_column(archive.read(parts[0])).to_pandas()["values"]
            if isinstance(series.dtype, pd.CategoricalDtype):  # an empty dictionary loses its type
                series = series.cat.rename_categories(series.cat.categories.astype("str"))
            members[parts[0]] = pd.Index(series.array) if tag == "index" else None
            return series if tag == "series" else members[parts[0]]
        case "shaped":
            return parts[0].reshape(parts[1])
        case "table":
            return Table.of(*parts)
        case "stacked":
            return stacked(parts)
        case "pairs":
            comparison, pairs, layout = parts
            return PairTable(comparison, ListedPairs(Pairs(*pairs)), layout)
        case "sparse":
            from scipy.sparse import csr_array

            return csr_array((parts[0], parts[1], parts[2]), shape=parts[3])
    return {record.__name__: record for record in _RECORDS}[tag](**parts[0])
