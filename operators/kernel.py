"""Compiling hot loops."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compiled on first use and kept on disk. Runs without the GIL, and divides as numpy does."""
    return cast(
        Function,
        numba.njit(nogil=True, cache=True, error_model="numpy", no_cfunc_wrapper=True)(function),
    )


def inner_kernel(function: Function) -> Function:
    """For a kernel that others call in their loops, and that makes no arrays.

    It skips numba's reference counting, which threads that share arrays would fight over.
    """
    options = {"nogil": True, "cache": True, "error_model": "numpy", "_nrt": False}
    return cast(Function, numba.njit(**options, no_cfunc_wrapper=True)(function))


def vector_kernel(function: Function) -> Function:
    """As `kernel`, but it may add in any order, which lets a sum use vectors."""
    options = {"nogil": True, "cache": True, "error_model": "numpy"}
    return cast(Function, numba.njit(**options, fastmath={"reassoc", "contract"})(function))
