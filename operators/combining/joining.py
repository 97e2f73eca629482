"""Matching the rows of two tables."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from portwire.operators.combining.grouping import group_codes
from portwire.operators.tables.conversion import common_type, widened
from portwire.ports.block import Block
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.memory import require_memory
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, Schema, unused_name, with_unique_roles
from portwire.ports.sorting import stable_order
from portwire.ports.stacking import united
from portwire.ports.table import Array, Table

if TYPE_CHECKING:
    from portwire.operators.combining.join import Join


def joined(left: Table, right: Table, settings: Join, runner: Runner) -> Table:
    how = settings.join_type
    pairs = [] if how == "every pair" else _key_columns(left.schema, right.schema, settings)
    both = []  # each key's values on the left, then on the right
    for one, other in pairs:
        key = common_type([one, other])
        both.append((key, united([widened(left, one.name, key), widened(right, other.name, key)])))
    keys = [values for _, values in both]
    codes = group_codes(keys, runner) if keys else np.zeros(len(left) + len(right), np.int64)
    if codes.max(initial=0) > len(codes):
        codes = pd.factorize(codes)[0] + 1
    for _, values in both:
        if values.hasnans:
            codes = np.where(values.isna(), -1, codes)
    own, others = np.split(codes, [len(left)])
    if how in ("with a match", "without a match"):
        has_match = np.isin(own, others[others >= 0])
        return left.take(np.flatnonzero(has_match == (how == "with a match")), runner)
    row_bytes = 32 + left.nbytes / max(len(left), 1) + right.nbytes / max(len(right), 1)
    left_rows: Array | None
    if how == "right":
        right_rows, left_rows = _matches(others, own, "left", row_bytes)
    else:
        left_rows, right_rows = _matches(own, others, how if pairs else "inner", row_bytes)
    dropped = {other.name for _, other in pairs if not settings.keep_both_join_attributes} | set(
        left.schema.names * settings.remove_double_attributes
    )
    rest = right.with_cells(
        {c: cells for c, cells in right.arrays().items() if c.name not in dropped}
    )
    result, added = (
        left if left_rows is None else left.take(left_rows, runner),
        rest if right_rows is None else rest.take(right_rows, runner),
    )
    if how in ("right", "outer"):
        assert left_rows is not None
        of_right = np.arange(len(right)) if right_rows is None else right_rows
        for key, values in both:
            result = result.with_column(
                key, values.array.take(np.where(left_rows < 0, of_right + len(left), left_rows))
            )
    names, columns = set(result.schema.names), list(result.schema.columns)
    for column in added.schema.columns:
        name = column.name + settings.right_suffix * (column.name in names)
        names.add(name := unused_name(name, names))
        columns.append(replace(column, name=name))
    cells = [*result.arrays().values(), *added.arrays().values()]
    blocks = _merged(result, added, settings)
    return Table.of(dict(zip(with_unique_roles(columns), cells, strict=True)), len(result), blocks)


def _key_columns(left: Schema, right: Schema, settings: Join) -> list[tuple[Column, Column]]:
    names = [(pair.left, pair.right) for pair in settings.key_attributes]
    if not names and (one := left.with_role("id")) and (other := right.with_role("id")):
        names = [(one.name, other.name)]
    if not names:
        shared = [name for name in left.names if right.find(name)]
        fixes = [
            Fix(f"Join on '{n}'", {"key_attributes": [{"left": n, "right": n}]}) for n in shared[:3]
        ]
        raise PortwireError(
            "No key is chosen, and not both tables have an id. Add a key.", "key_attributes", fixes
        )
    pairs = [
        (
            Schema(left.columns).require(a, "key_attributes"),
            Schema(right.columns).require(b, "key_attributes"),
        )
        for a, b in names
    ]
    for one, other in pairs:
        if (one.type.is_number, one.type.is_string) != (other.type.is_number, other.type.is_string):
            raise PortwireError(
                f"Keys of different types: '{one.name}' is {one.type}, and '{other.name}' on "
                f"the right is {other.type}. Use Change Type on one.",
                "key_attributes",
            )
    return pairs


def _matches(own: Array, others: Array, how: str, row_bytes: float) -> tuple[Array | None, Array]:
    """Positions on both sides, in the first side's order; -1 for no row, None for all in turn."""
    size = int(max(own.max(initial=0), others.max(initial=0))) + 2  # code -1 reads the empty last
    known = np.flatnonzero(others >= 0)
    counts = np.bincount(others[known], minlength=size)
    by_code = np.append(known[stable_order(others[known])], -1)
    starts = np.where(counts, np.cumsum(counts) - counts, len(known))
    rows: Array | None = None
    if counts.max() <= 1:
        found = by_code[starts].take(own)
        if how == "inner" and found.min(initial=0) < 0:
            found = found[rows := np.flatnonzero(found >= 0)]
    else:
        repeats = counts[own] if how == "inner" else np.maximum(counts[own], 1)
        total = int(repeats.sum())
        require_memory(
            total * row_bytes,
            f"The keys repeat, and give {total:,} rows",
            "Choose keys that differ more.",
        )
        rows = np.repeat(np.arange(len(own)), repeats)
        found = by_code[
            np.repeat(starts[own] - (np.cumsum(repeats) - repeats), repeats) + np.arange(total)
        ]
    if how != "outer":
        return rows, found
    unmatched = np.flatnonzero(np.bincount(found[found >= 0], minlength=len(others)) == 0)
    rows = np.arange(len(own)) if rows is None else rows
    return np.append(rows, np.full(len(unmatched), -1)), np.append(found, unmatched)


def _merged(left: Table, right: Table, settings: Join) -> list[Block]:
    merged: dict[str, Block] = {}
    for table, prefix, weight in (
        (left, settings.left_prefix, settings.left_weight),
        (right, settings.right_prefix, settings.right_weight),
    ):
        for block in table.blocks:
            matrix = block.matrix if weight == 1 else block.matrix * weight
            block = replace(block, columns=prefix + block.columns, matrix=matrix)
            if earlier := merged.get(block.name):
                block = _added_up(earlier, block)
            merged[block.name] = block
    return list(merged.values())


def _added_up(left: Block, right: Block) -> Block:
    words, fits = left.columns.union(right.columns), dict.fromkeys([left.fit, right.fit])
    if all(fits) and len(fits) > 1 and len(words) < len(left.columns) + len(right.columns):
        raise PortwireError(
            f"Fitted apart: '{left.name}' means something else on each side, so the two cannot be "
            "added up. Give one side a prefix.",
            "right_prefix",
        )
    matrix = left.widened(words).matrix + right.widened(words).matrix
    return Block(left.name, words, matrix, "".join(fits))
