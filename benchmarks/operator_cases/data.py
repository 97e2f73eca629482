"""Inputs that are made on demand, at any scale and from any seed."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np
import pandas as pd
from corpora import SCRATCH
from making import apply
from scipy.sparse import csr_array

from portwire.ports.block import Block
from portwire.ports.schema import ColumnType
from portwire.ports.table import Table, column_for

ROLES = {"id": "id", "label": "label", "prediction(label)": "prediction"}


class Draw(NamedTuple):
    seed: int
    scale: float


class Words(NamedTuple):
    """Word vectors, and the columns beside them."""

    matrix: Any
    names: Any
    frame: pd.DataFrame = pd.DataFrame()


class Both(NamedTuple):
    """An input that Portwire and the peer take in different forms."""

    ours: Any
    theirs: Any


@dataclass(frozen=True)
class Data:
    make: Callable
    size: int = 0
    """Of the large input: its rows, or whatever else grows."""
    source: "Data | None" = None

    def at(self, size):
        return replace(self, size=size, source=self.source and self.source.at(size))

    def derive(self, make):
        return Data(make, self.size, self)

    def size_in(self, draw):
        return max(1, round(self.size * draw.scale))


def data(size):
    """For a function of a size and a random generator."""
    return lambda make: Data(make, size)


def count(size):
    """A parameter that grows."""
    return Data(lambda size, random: size, size)


@cache
def made(data, draw):
    if data.source:
        return data.make(made(data.source, draw))
    random = np.random.default_rng([draw.seed, zlib.crc32(data.make.__name__.encode())])
    return data.make(data.size_in(draw), random)


def plain(data, draw):
    """As the peer takes it."""
    value = made(data, draw)
    return value.theirs if isinstance(value, Both) else value


@cache
def stored(data, draw):
    """The file from which Retrieve reads it."""
    value, path = made(data, draw), new_path(".pwdata")
    apply("store", {"file": path}, inp=value.ours if isinstance(value, Both) else as_table(value))
    return path


def new_path(suffix=""):
    return str(Path(SCRATCH.name) / f"{uuid4().hex}{suffix}")


def as_table(value):
    """Roles go by the columns' names, and so does the type of the label sets, `tags`."""
    if isinstance(value, Words):
        matrix = csr_array(value.matrix, dtype=float).sorted_indices()
        block = Block("word", pd.Index(value.names, dtype="str"), matrix)
        return Table.of(as_table(value.frame).cells(), matrix.shape[0], [block])
    return Table.of(dict(_column(name, values) for name, values in value.items()), len(value))


def _column(name, values):
    values = values.astype("Int64") if values.dtype.kind == "i" else values.copy()
    role = ROLES.get(name.replace("tags", "label"), "regular")
    column = replace(column_for(name, values), role=role)
    return replace(column, type=ColumnType.LABEL_SET) if "tags" in name else column, values
