"""Cutting rows into chunks, for `map` or to bound the memory of a step."""

from typing import Any, TypeVar

Rows = TypeVar("Rows", bound=Any)


def slices(count: int, size: int) -> list[slice]:
    """Each holds at least one row, so `size` may be a quotient that is rounded down to 0."""
    size = max(size, 1)
    return [slice(start, start + size) for start in range(0, count, size)]


def chunked(rows: Rows, size: int) -> list[Rows]:
    """Of a list, a range, or an array of numpy or Arrow."""
    return [rows[some] for some in slices(len(rows), size)]
