"""Compiling hot loops."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, cast

import numba
from numba.core import event

from portwire.operators.compiling import compiling
from portwire.operators.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compiled on first use and kept on disk. Runs without the GIL, and divides as numpy does.

    Keep to loops: inside a kernel, numpy's sorts and array expressions take seconds to compile.
    """
    return _compiled(function)


def inner_kernel(function: Function) -> Function:
    """For a kernel that others call in their loops, and that makes no arrays.

    It skips numba's reference counting, which threads that share arrays would fight over.
    """
    return _compiled(function, _nrt=False)


def vector_kernel(function: Function) -> Function:
    """As `kernel`, but it may add in any order, which lets a sum use vectors."""
    return _compiled(function, fastmath={"reassoc", "contract"})


def _compiled(function: Function, **options: object) -> Function:
    # Machine code is linked by name, and two processes may give two closures the same one.
    for cell in function.__closure__ or ():
        function.__qualname__ += f"_{cell.cell_contents}"
    made = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
        made._cache = KernelCache(function)
    return cast(Function, made)


class _Listener(event.Listener):  # type: ignore[misc]
    def on_start(self, news: event.Event) -> None:
        if _is_ours(news):
            compiling.start()

    def on_end(self, news: event.Event) -> None:
        if _is_ours(news):
            compiling.end()


def _is_ours(news: event.Event) -> bool:
    return str(news.data["dispatcher"].__module__).startswith("portwire.")


event.register("numba:compile", _Listener())
