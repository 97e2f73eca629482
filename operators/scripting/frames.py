"""Tables as a script gets them, and as it returns them. Columns are known again by their names."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import hstack

from portwire.operators.access.from_pandas import block_of, table_of_frame
from portwire.operators.access.to_pandas import frame_of, is_full
from portwire.operators.contract import Notes
from portwire.operators.tables.change_type import retyped
from portwire.operators.tables.conversion import as_label_set, as_text, convert
from portwire.ports.block import Block
from portwire.ports.errors import PortwireError, suggestion
from portwire.ports.schema import REGULAR, Column, ColumnType, with_unique_roles
from portwire.ports.table import Series, Table

ATTRIBUTE = "attribute"
"""RapidMiner's name for the regular role."""
_INHERITED = "_inherited_metadata"
TYPES = {
    **{name: name for name in (*ColumnType, "binominal")},
    **dict.fromkeys(("polynominal", "polynomial", "file_path", "string"), "nominal"),
    **dict.fromkeys(("date", "time"), "date_time"),
    "binomial": "binominal",
    "numeric": "real",
}


class Frames:
    def __init__(self, tables: Sequence[Table]) -> None:
        self._tables = tables
        # Any frame has `rm_metadata`, also one that the script derives. This process is its own.
        metadata = cached_property(self._metadata)
        metadata.__set_name__(pd.DataFrame, "rm_metadata")
        for name, member in (("rm_metadata", metadata), ("__finalize__", _inheriting)):
            setattr(pd.DataFrame, name, member)

    def given(self) -> list[pd.DataFrame]:
        frames = list(map(_plain_frame, self._tables))
        for frame, table in zip(frames, self._tables, strict=True):
            vars(frame)["rm_metadata"] = {c.name: _described(c) for c in table.schema.columns}
        return frames

    def taken(self, returned: object, notes: Notes) -> list[Table | None]:
        results = returned if isinstance(returned, tuple | list) else [returned]
        return [
            None if result is None else self._table(_as_frame(result, number), notes)
            for number, result in enumerate(results, 1)
        ]

    def _metadata(self, frame: pd.DataFrame) -> dict[str, tuple[str, str]]:
        known = _columns_of(self._sources(frame))
        stated = {name: _described(column) for name, (column, _) in known.items()}
        stated |= vars(frame).get(_INHERITED, {})
        return {n: pair for n, pair in stated.items() if n in frame or n in frame.index.names}

    def _sources(self, frame: pd.DataFrame) -> list[Table]:
        """The inputs, with the one that it is most likely made from first."""
        own, names = vars(frame).get("rm_metadata"), set(frame.columns)

        def likeness(table: Table) -> tuple[int, int]:
            columns = [column for column in table.schema.columns if column.name in names]
            alike = (isinstance(own, dict) and own.get(c.name) == _described(c) for c in columns)
            return len(columns), sum(alike)

        return sorted(self._tables, key=likeness, reverse=True)

    def _table(self, frame: pd.DataFrame, notes: Notes) -> Table:
        stated, sources = frame.rm_metadata, self._sources(frame)
        if not isinstance(stated, Mapping):
            raise PortwireError("Wrong rm_metadata: it must be a dict of (type, role) by column.")
        frame, full = _without_full_blocks(_with_index(frame), sources)
        known = _columns_of(sources)
        table = _as_table(frame, (n for n, (c, _) in known.items() if c.type.is_string), notes)
        table = table.lifted(name for name in stated if name in frame and name not in known)
        cells, chosen = {}, []
        for column, values in table.cells().items():
            before = known.get(column.name)
            kind, role = _type_and_role(column.name, stated.get(column.name))
            kind_before, role_before = _described(before[0]) if before else (None, None)
            if before and kind in (None, kind_before):
                column, values = _as_before(column, values, *before)
            elif kind:
                column, values = _as_type(column, values, kind)
            column = replace(column, role=REGULAR if role == ATTRIBUTE else role)
            cells[column] = values
            chosen += [column] * (role not in (role_before, ATTRIBUTE))
        schema = replace(table.schema, columns=with_unique_roles(cells))
        for column in chosen:  # a role that the script gives is taken from whichever had it
            schema = schema.assigning(column.name, column.role)
        blocks = _regrouped([*table.blocks, *full], sources)
        return Table.of(dict(zip(schema.columns, cells.values(), strict=True)), len(frame), blocks)


def _inheriting(frame: pd.DataFrame, source: object, *more: Any, **named: Any) -> Any:
    """pandas calls it on each frame that it derives from another, or from several."""
    inherited: dict[str, Any] = {}
    for parent in reversed(getattr(source, "__dict__", {}).get("input_objs", [source])):
        own = getattr(parent, "__dict__", {})
        if isinstance(stated := own.get("rm_metadata", own.get(_INHERITED)), dict):
            inherited |= stated
    vars(frame)[_INHERITED] = inherited
    base: Any = super(pd.DataFrame, frame)
    return base.__finalize__(source, *more, **named)


def _plain_frame(table: Table) -> pd.DataFrame:
    """With the types that `read_csv` would give, since a category takes no new value."""
    frame = frame_of(table)
    frame.attrs = {}
    for column, values in table.cells().items():
        if column.type is ColumnType.NOMINAL:
            frame[column.name] = as_text(values)
        elif column.type is ColumnType.INTEGER and not values.hasnans:
            frame[column.name] = values.to_numpy(np.int64, copy=True)
    return frame


def _described(column: Column) -> tuple[str, str]:
    nominal = "binominal" if column.two_valued else "polynominal"
    kind = nominal if column.type is ColumnType.NOMINAL else column.type.value
    return kind, ATTRIBUTE if column.role == REGULAR else column.role


def _columns_of(tables: Sequence[Table]) -> dict[str, tuple[Column, Series]]:
    return {c.name: (c, cells) for table in tables[::-1] for c, cells in table.cells().items()}


def _as_frame(result: object, number: int) -> pd.DataFrame:
    if isinstance(result, pd.Series):
        return result.to_frame("value" if result.name is None else result.name)
    if isinstance(result, pd.DataFrame):
        return result
    raise PortwireError(
        f"No table for out {number}: rm_main returns a value of type {type(result).__name__} "
        "there. Return a pandas DataFrame."
    )


def _as_table(frame: pd.DataFrame, known: Iterable[str], notes: Notes) -> Table:
    """Strings that came in as strings need no guess at their type, which would take longest."""
    names = [name for name in known if frame.columns.is_unique and name in frame]
    texts = [name for name in names if getattr(frame[name], "dtype", None) == "str"]
    others = frame.copy(deep=False)
    for name in texts:
        others[name] = 0.0
    table = table_of_frame(others, notes)
    cells = (
        (Column(column.name, ColumnType.TEXT), frame[column.name].reset_index(drop=True))
        if column.name in texts
        else (column, values)
        for column, values in table.cells().items()
    )
    return table.with_cells(dict(cells))


def _with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """An index that holds more than row numbers, as after `groupby`, becomes columns."""
    names = frame.index.names
    if names == [None] and (frame.index.dtype.kind in "iu" or frame.index.empty):
        return frame
    kept = [
        level
        for level, name in enumerate(names)
        if name not in frame or not np.array_equal(frame.index.get_level_values(level), frame[name])
    ]
    return frame.reset_index(kept, allow_duplicates=True) if kept else frame


def _type_and_role(name: str, stated: Any) -> tuple[str | None, str]:
    pair = (None, None) if stated is None else stated
    is_pair = isinstance(pair, tuple | list) and len(pair) == 2
    if not (is_pair and all(isinstance(part, str | None) for part in pair)):
        raise PortwireError(
            f"Wrong rm_metadata for '{name}': it must be a pair such as ('real', 'label'). Either "
            "part may be None."
        )
    kind, role = pair
    if kind and kind not in TYPES:
        raise PortwireError(
            f"Wrong rm_metadata for '{name}': there is no type '{kind}'. {suggestion(kind, TYPES)}"
        )
    return kind, role or ATTRIBUTE


def _as_type(column: Column, values: Series, kind: str) -> tuple[Column, Series]:
    if TYPES[kind] == ColumnType.LABEL_SET:
        return as_label_set(column, values)
    column = retyped(column, TYPES[kind])
    return column, convert(values, column)


def _as_before(
    column: Column, values: Series, before: Column, old: Series
) -> tuple[Column, Series]:
    """Of the type that it came with, as far as its values still are."""
    if not ((column.type.is_string and before.type.is_string) or values.isna().all()):
        return column, values
    if not before.type.is_string:
        return before, old.iloc[:0].reindex(range(len(values)))
    if before.type is not ColumnType.NOMINAL:
        return before, convert(as_text(values), before)
    values = convert(as_text(values), replace(before, two_valued=False))
    known, found = old.cat.categories, values.cat.categories
    if not found.isin(known).all():
        known = known[known.isin(found)].append(found[~found.isin(known)])
    two_valued = before.two_valued and len(known) <= 2
    return replace(before, two_valued=two_valued), values.cat.set_categories(known)


def _without_full_blocks(
    frame: pd.DataFrame, sources: Sequence[Table]
) -> tuple[pd.DataFrame, list[Block]]:
    """A block such as embeddings went in as dense columns. Those that are still numbers are one."""
    blocks, ordinary = [], list(_columns_of(sources))
    for names, block in _blocks_of(sources):
        if is_full(block.matrix):
            own = frame.columns.isin(names) & ~frame.columns.isin(ordinary)
            own &= ~frame.columns.duplicated() & (frame.dtypes.map(_is_real)).to_numpy(bool)
            own[own] = np.isfinite(frame.loc[:, own].to_numpy(float)).all(axis=0)
            if own.any():
                blocks.append(block_of(frame.loc[:, own].to_numpy(), list(frame.columns[own])))
                frame = frame.loc[:, ~own]
    return frame, blocks


def _is_real(dtype: object) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind == "f"


def _blocks_of(tables: Sequence[Table]) -> Iterator[tuple["pd.Index[str]", Block]]:
    return ((table.block_names(block), block) for table in tables for block in table.blocks)


def _regrouped(found: Sequence[Block], sources: Sequence[Table]) -> list[Block]:
    """Each column in the block that it came from, under its name there. New ones are words."""
    if not found:
        return []
    matrix = hstack([block.matrix for block in found], format="csr")
    shown = found[0].columns.append([block.columns for block in found[1:]])
    names, owners = shown.to_numpy(object, copy=True), np.full(len(shown), found[0].name, object)
    for came_as, block in reversed(list(_blocks_of(sources))):
        places = came_as.get_indexer(shown)
        names[places >= 0], owners[places >= 0] = block.columns[places[places >= 0]], block.name
    order = dict.fromkeys([*(block.name for _, block in _blocks_of(sources)), found[0].name])
    return [
        block_of(matrix[:, own], names[own].tolist(), name)
        for name in order
        if len(own := np.flatnonzero(owners == name))
    ]
