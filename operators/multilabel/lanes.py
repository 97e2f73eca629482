"""Two vector instructions for kernels, on rows of 64 single-precision numbers.

Numba has no prefetch, and keeps a running sum of 64 numbers in memory, not in registers. With
these, a pass of the descent is about twice as fast.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from portwire.ports.table import Array

LANES = 64
CACHE_LINE = 64
_INTEGER = ir.IntType(32)
_ROW = ir.VectorType(ir.FloatType(), LANES)
_ROWS = types.Array(types.float32, 2, "C")


def zero_rows(count: int) -> Array:
    """Each row starts at a cache line, so it takes four of them and not five."""
    numbers = np.zeros(count * LANES + CACHE_LINE, np.float32)
    start = -numbers.ctypes.data % CACHE_LINE // numbers.itemsize
    return numbers[start : start + count * LANES].reshape(count, LANES)


def _address(context: Any, builder: Any, rows: Any, place: Any) -> Any:
    first = context.make_array(_ROWS)(context, builder, rows).data
    return builder.gep(builder.bitcast(first, _ROW.as_pointer()), [place], source_etype=_ROW)


def _add_row(typing: Any, target: Any, at: Any, source: Any, place: Any, factor: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        sums = _address(context, builder, *arguments[:2])
        added = builder.load(_address(context, builder, *arguments[2:4]), typ=_ROW, align=4)
        zeros, first_lane = _ROW(None), ir.VectorType(_INTEGER, LANES)(None)
        factors = builder.insert_element(zeros, arguments[4], _INTEGER(0))
        scaled = builder.fmul(builder.shuffle_vector(factors, zeros, first_lane), added)
        builder.store(builder.fadd(builder.load(sums, typ=_ROW, align=4), scaled), sums, align=4)

    return types.void(_ROWS, types.intp, _ROWS, types.intp, types.float32), generate


def _prefetch_row(typing: Any, rows: Any, place: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start = builder.bitcast(_address(context, builder, *arguments), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[_INTEGER] * 3])
        prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, into_all_caches, as_data = map(_INTEGER, (0, 3, 1))
        for offset in range(0, 4 * LANES, CACHE_LINE):
            line = builder.gep(start, [_INTEGER(offset)])
            builder.call(prefetch, [line, for_reading, into_all_caches, as_data])

    return types.void(_ROWS, types.intp), generate


add_row: Any = intrinsic(_add_row)
"""`add_row(target, i, source, j, factor)` is `target[i] += factor * source[j]`."""
prefetch_row: Any = intrinsic(_prefetch_row)
"""`prefetch_row(rows, i)` starts to load `rows[i]` from memory."""
