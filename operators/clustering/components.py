"""The exact leading singular vectors of a matrix, and rows in their terms."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import eigh
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, aslinearoperator, eigsh
from sklearn.utils.extmath import row_norms

from portwire.operators.clustering.decomposition import component_columns
from portwire.operators.clustering.space import points_of
from portwire.operators.fits import fit_name
from portwire.operators.matrices import Matrix, dense, is_sparse
from portwire.operators.threads import one_blas_thread
from portwire.ports.block import Block
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.memory import require_memory
from portwire.ports.table import Array, Table

SMALL_SIDE = 500
MOST_SIDE = 12_000
"""Finding all singular values takes time by the cube of the shorter side: minutes, here."""
FEWER = "Ask for a smaller fixed number, or prune the words."


def decomposed(
    points: Matrix, centres: bool, most: int | None, share: float | None
) -> dict[str, Any]:
    """The fewest that reach the number or the share: of the variance if centred, else of values."""
    mean = dense(points.mean(axis=0)) if centres else np.zeros(points.shape[1])
    power = 2 if centres else 1
    with one_blas_thread:
        if is_sparse(points):
            total = float(row_norms(points, squared=True).sum() - points.shape[0] * mean @ mean)
            values, axes = _of_sparse(points, mean, total, most, share, power)
        else:
            require_memory(3 * points.nbytes, "Decomposing the rows", "Use a Sample of them.")
            _, values, turned = np.linalg.svd(np.linalg.qr(points - mean, "r"), False)
            total = float(values @ values)
            count = _count(values[values > 1e-12 * values[0]], most, share, power)
            values, axes = values[:count], turned[:count].T
    heaviest = axes[np.abs(axes).round(12).argmax(axis=0), np.arange(len(values))]
    axes = np.ascontiguousarray(axes * np.sign(heaviest))
    offsets = np.einsum("i,ij->j", mean, axes)
    return {"singular values": values, "axes": axes, "offsets": offsets, "sum of squares": total}


def projected(table: Table, fitted: Mapping[str, Any], prefix: str) -> Table:
    used, width = sources_of(fitted), len(fitted["offsets"])
    require_memory(40 * len(table) * width, f"{width:,} components of all rows", FEWER)
    with one_blas_thread:
        scores = points_of(table, fitted["space"]) @ fitted["axes"] - fitted["offsets"]
    encoding = fitted["space"]["encoding"]
    kept = {
        column: cells
        for column, cells in table.cells().items()
        if column.name not in used - encoding["words"].keys()
    }
    blocks = [block for block in table.blocks if block.name not in (*encoding["words"], prefix)]
    fit = fit_name(fitted)
    if count := fitted["columns"]:
        columns = component_columns(prefix, count, [column.name for column in kept])
        columns = [replace(column, fit=fit) for column in columns]
        padded = np.pad(scores.T, ((0, count - width), (0, 0)))
        return Table.of(kept | dict(zip(columns, padded, strict=True)), len(table), blocks)
    block = Block(prefix, component_names(prefix, width), csr_array(scores), fit)
    return Table.of(kept, len(table), [*blocks, block])


def component_names(prefix: str, count: int) -> pd.Index[str]:
    return pd.Index([column.name for column in component_columns(prefix, count, [])], dtype="str")


def sources_of(fitted: Mapping[str, Any]) -> set[str]:
    """The columns and blocks that the components are made of."""
    encoding = fitted["space"]["encoding"]
    return {*(c.name for c in encoding["numeric"]), *encoding["nominal"], *encoding["words"]}


def _of_sparse(
    points: Matrix, mean: Array, total: float, most: int | None, share: float | None, power: int
) -> tuple[Array, Array]:
    """From the eigenvectors of the products along the shorter side. Centring is only implied."""
    rows, width = points.shape
    side, is_wide = min(rows, width), width > rows
    noise = 1e-12 * (total + rows * mean @ mean)
    if total <= noise:
        raise _no_variance()
    moved: Any = aslinearoperator(points)
    if mean.any():
        moved = moved - aslinearoperator(np.ones((rows, 1))) @ aslinearoperator(mean[None])
    if most and side > max(SMALL_SIDE, 6 * most):
        require_memory(32 * most * (rows + width), f"{most:,} components", FEWER)
        products: LinearOperator[Any] = moved @ moved.T if is_wide else moved.T @ moved
        squares, vectors = eigsh(products, most, tol=1e-10, rng=np.random.default_rng(0))
    else:
        squares, vectors = eigh(_products(points, mean, is_wide), overwrite_a=True, driver="evd")
    order = np.argsort(-squares, kind="stable")
    values = np.sqrt(squares[order][squares[order] > noise])
    whole = None if len(squares) == side else total if power == 2 else np.inf
    count = _count(values, most, share, power, whole)
    require_memory(32 * count * width, f"{count:,} components", FEWER)
    values, vectors = values[:count], vectors[:, order[:count]]
    return values, moved.T @ vectors / values if is_wide else vectors


def _products(points: Matrix, mean: Array, is_wide: bool) -> Array:
    rows, side = points.shape[0], min(points.shape)
    if side > MOST_SIDE:
        raise PortwireError(
            f"Too large: that takes all {side:,} singular values, and the most are {MOST_SIDE:,}. "
            + FEWER,
            "dimensionality_reduction",
            [Fix("Keep the usual number", {"dimensionality_reduction": "automatic"})],
        )
    require_memory(32 * side**2, f"All {side:,} singular values", FEWER)
    if not is_wide:
        return dense(points.T @ points - rows * np.outer(mean, mean))
    along = points @ mean
    return np.asarray(dense(points @ points.T) - along - along[:, None] + mean @ mean)


def _count(
    values: Array, most: int | None, share: float | None, power: int, whole: float | None = None
) -> int:
    """`whole` is the sum of all values' powers, if these are only the largest."""
    if not len(values):
        raise _no_variance()
    sums = np.cumsum(values[:most] ** power)
    needed = share * (whole or (values**power).sum()) * (1 - 1e-12) if share else np.inf
    return min(int(np.searchsorted(sums, needed)) + 1, len(sums))


def _no_variance() -> PortwireError:
    return PortwireError("The rows are all alike, so they have no components. Use more rows.")
