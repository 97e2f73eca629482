"""How the arguments and results of `map` travel between machines."""

from __future__ import annotations

import io
import pickle
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
import pandas as pd
import pyarrow as pa

from portwire.engine.news_collector import NewsCollector
from portwire.ports.runner import StaysHere
from portwire.ports.table import Array, Table


def packed(value: object, known: Sequence[object] = ()) -> Array:
    """The objects in `known` are at the other end already, and go as their places in it."""
    stream = io.BytesIO()
    _Packer(stream, known).dump(value)
    return np.frombuffer(stream.getbuffer(), np.uint8)  # Dask sends an array without a copy


def packed_shared(value: object) -> tuple[Array, list[object]]:
    """With its tables, word lists and news collectors, which both ends will then know."""
    stream = io.BytesIO()
    packer = _Packer(stream, ())
    packer.dump(value)
    packer.dump(known := packer.met.copy())
    return np.frombuffer(stream.getbuffer(), np.uint8), known


def unpacked(data: Array, known: Sequence[object], stop: threading.Event) -> Any:
    return _Unpacker(data, known, stop).load()


def unpacked_shared(data: Array, stop: threading.Event) -> tuple[Any, list[object]]:
    unpacker = _Unpacker(data, (), stop)
    return unpacker.load(), unpacker.load()


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, stream: io.BytesIO, known: Sequence[object]) -> None:
        super().__init__(stream, pickle.HIGHEST_PROTOCOL)
        self._places = {id(value): place for place, value in enumerate(known)}
        self.met: list[object] = []

    def reducer_override(self, value: Any) -> Any:
        if id(value) in self._places:
            return _known, (self._places[id(value)],)
        if isinstance(value, Table | pd.Index | NewsCollector):
            self.met.append(value)
        elif isinstance(value, threading.Event):
            return _stop, ()
        elif isinstance(value, Path):  # on the other machine it would name another file, or none
            raise StaysHere
        elif isinstance(value, pa.Array) and value.get_total_buffer_size() > 2 * value.nbytes:
            return pa.concat_arrays([value]).__reduce__()  # a slice would take all its source
        elif type(value).__name__ == "CPUDispatcher":  # by name, or numba would compile it anew
            return _kernel(value)
        return super().reducer_override(value)


def _kernel(compiled: Any) -> Any:
    return NotImplemented if "<locals>" in compiled.__qualname__ else compiled.__qualname__


class _Unpacker(pickle.Unpickler):
    def __init__(self, data: Array, known: Sequence[object], stop: threading.Event) -> None:
        super().__init__(pa.BufferReader(pa.py_buffer(data)))
        self._own: dict[str, Callable[..., object]] = {
            _known.__name__: known.__getitem__,
            _stop.__name__: lambda: stop,
        }

    def find_class(self, module: str, name: str) -> Any:
        return self._own[name] if module == __name__ else super().find_class(module, name)


def _known(place: int) -> None:
    """In a pickle, it stands for an object that the receiver has."""


def _stop() -> None:
    """In a pickle, it stands for the receiver's signal to stop."""
