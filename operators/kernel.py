"""Compiling hot loops."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compiled on first use and kept on disk. Runs without the GIL, and divides as numpy does."""
    return cast(Function, numba.njit(nogil=True, cache=True, error_model="numpy")(function))
