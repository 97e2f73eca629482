"""Limiting the threads of BLAS and OpenMP, whose sums differ in their last digits with them."""

import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from functools import lru_cache
from typing import Any

from threadpoolctl import ThreadpoolController


class ProcessWideSetting:
    """A `with` block that threads may be in at once. The last to leave undoes the setting."""

    def __init__(self, setting: Callable[[], AbstractContextManager[Any]]) -> None:
        self._setting, self._lock, self._undoing = setting, threading.Lock(), ExitStack()
        self._inside = self._modules = 0

    def __enter__(self) -> None:
        with self._lock:
            # A library that was imported meanwhile does not have the setting yet.
            if not self._inside or self._modules != len(sys.modules):
                self._undoing.enter_context(self._setting())
                self._modules = len(sys.modules)
            self._inside += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._undoing.close()


def openmp_threads(count: int) -> Any:
    """For a `with` block. Unlike that of BLAS, this limit holds for the calling thread alone."""
    return _libraries("openmp", len(sys.modules)).limit(limits=count)


@lru_cache(maxsize=2)
def _libraries(kind: str, modules: int) -> Any:
    """Finding them takes milliseconds, so that is repeated only after an import."""
    return ThreadpoolController().select(user_api=kind)


one_blas_thread = ProcessWideSetting(lambda: _libraries("blas", len(sys.modules)).limit(limits=1))
