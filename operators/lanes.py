"""Vector instructions for kernels, on rows of 64 single-precision numbers or 128 fractions.

Numba has no prefetch, and keeps a running sum of a whole row in memory, not in registers.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from portwire.ports.table import Array

LANES = 64
FRACTION_LANES = 128
"""A fraction is a 16-bit count of 65,536ths."""
CACHE_LINE = 64
_INTEGER = ir.IntType(32)
_ROW = ir.VectorType(ir.FloatType(), LANES)
_ROWS = types.Array(types.float32, 2, "C")
_FRACTION_ROW = ir.VectorType(ir.IntType(16), FRACTION_LANES)
_FRACTION_ROWS = types.Array(types.uint16, 2, "C")


def zero_rows(count: int) -> Array:
    """Each row starts at a cache line, so it takes four of them and not five."""
    numbers = np.zeros(count * LANES + CACHE_LINE, np.float32)
    start = -numbers.ctypes.data % CACHE_LINE // numbers.itemsize
    return numbers[start : start + count * LANES].reshape(count, LANES)


def zero_fraction_rows(count: int) -> Array:
    return zero_rows(count).view(np.uint16)


def _address(context: Any, builder: Any, rows: Any, place: Any, row: Any = _ROW) -> Any:
    kind = _ROWS if row is _ROW else _FRACTION_ROWS
    first = context.make_array(kind)(context, builder, rows).data
    return builder.gep(builder.bitcast(first, row.as_pointer()), [place], source_etype=row)


def _in_all_lanes(builder: Any, value: Any, row: Any) -> Any:
    first = builder.insert_element(row(None), value, _INTEGER(0))
    return builder.shuffle_vector(first, row(None), ir.VectorType(_INTEGER, row.count)(None))


def _add_row(typing: Any, target: Any, at: Any, source: Any, place: Any, factor: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        sums = _address(context, builder, *arguments[:2])
        added = builder.load(_address(context, builder, *arguments[2:4]), typ=_ROW, align=4)
        scaled = builder.fmul(_in_all_lanes(builder, arguments[4], _ROW), added)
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


def _add_fractions(typing: Any, target: Any, at: Any, rows: Any, places: Any, factors: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        row, wide = _FRACTION_ROW, ir.VectorType(_INTEGER, FRACTION_LANES)
        kind, name = ir.FunctionType(row, [row, row]), f"llvm.uadd.sat.v{FRACTION_LANES}i16"
        add_without_overflow = cgutils.get_or_insert_function(builder.module, kind, name)
        all_places = context.make_array(places)(context, builder, arguments[3])
        all_factors = context.make_array(factors)(context, builder, arguments[4])
        sums = _address(context, builder, arguments[0], arguments[1], row)
        total = cgutils.alloca_once_value(builder, builder.load(sums, typ=row, align=2))
        with cgutils.for_range(builder, all_places.nitems) as loop:
            place = builder.load(builder.gep(all_places.data, [loop.index]))
            factor = builder.load(builder.gep(all_factors.data, [loop.index]))
            source = _address(context, builder, arguments[2], place, row)
            own = builder.load(source, typ=row, align=2)
            # Processors round a product down, so x·f rounded up is taken as x − x·(1 − f).
            rest = _in_all_lanes(builder, builder.neg(factor), row)
            product = builder.mul(builder.zext(own, wide), builder.zext(rest, wide))
            taken = builder.trunc(builder.lshr(product, wide([16] * wide.count)), row)
            added = builder.sub(own, taken)
            builder.store(builder.call(add_without_overflow, [builder.load(total), added]), total)
        builder.store(builder.load(total), sums, align=2)

    return types.void(_FRACTION_ROWS, types.intp, _FRACTION_ROWS, places, factors), generate


add_row: Any = intrinsic(_add_row)
"""`add_row(target, i, source, j, factor)` is `target[i] += factor * source[j]`."""
prefetch_row: Any = intrinsic(_prefetch_row)
"""`prefetch_row(rows, i)` starts to load `rows[i]` from memory."""
add_fractions: Any = intrinsic(_add_fractions)
"""`add_fractions(target, i, source, places, factors)` is `target[i] += factors @ source[places]`.

No factor may be 0. Each product is rounded up, and a sum stops at the largest fraction.
"""
