"""Compiled kernels on disk, in the folder that numba chooses.

Numba's own cache overlooks a change in a kernel that is called from another module, can mix up
signatures that two processes save at once, and fails on a damaged file or a full disk.
"""

import hashlib
import pickle
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys


class KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file = _FilePerSignature(self.cache_path, self._impl.filename_base, function)

    def load_overload(self, signature: Any, target: Any) -> Any:
        # Numba would first import its whole compiler, in a quarter of a second.
        rtsys.initialize(target)
        return self._load_overload(signature, target)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # it is compiled again next time
            super().save_overload(signature, compiled)


class _FilePerSignature(IndexDataCacheFile):  # type: ignore[misc]
    """Each file is replaced in one step and says what it holds, so there is no index to share."""

    def __init__(self, folder: str, name: str, function: Any) -> None:
        super().__init__(folder, name, _digest(function.__code__.co_filename))
        self._name, self._function = name, function

    def save(self, key: Any, compiled: Any) -> None:
        data = self._dump((key, compiled))
        self._save_data(self._file(key), (self._stamp(), zlib.crc32(data), data))

    def load(self, key: Any) -> Any:
        with suppress(Exception):  # absent or damaged: it is compiled again
            stamp, checksum, data = self._load_data(self._file(key))
            if (stamp, checksum) == (self._stamp(), zlib.crc32(data)):
                saved_key, compiled = pickle.loads(data)
                return compiled if saved_key == key else None
        return None

    def _file(self, key: Any) -> str:
        return f"{self._name}.{zlib.crc32(repr(key).encode()):08x}.nbc"

    def _stamp(self) -> set[str]:
        """What goes into the machine code: the functions reached, and the numbers they name."""
        stamp, reached = {numba.__version__}, [self._function]
        for function in reached:
            stamp.add(_digest(function.__code__.co_filename))
            for name in function.__code__.co_names:
                value = function.__globals__.get(name)
                if isinstance(value, int | float):
                    stamp.add(f"{name} = {value}")
                elif (called := getattr(value, "__wrapped__", None)) and called not in reached:
                    reached.append(called)
        return stamp


@cache
def _digest(source: str) -> str:
    """As it was when it was imported, even if an upgrade has replaced it since."""
    return hashlib.sha256(Path(source).read_bytes()).hexdigest()
