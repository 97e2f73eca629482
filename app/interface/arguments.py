"""From the keyword arguments of a call to parameters, as a process file would hold them."""

import os
import warnings
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from portwire.interface.session import PortwireWarning
from portwire.interface.signatures import condition_of
from portwire.operators.contract import Operator
from portwire.operators.parameters import Kind, Spec, applies, specs, spelled, typed
from portwire.ports.errors import PortwireError

_NUMBERS = (Kind.SWITCH, Kind.INTEGER, Kind.NUMBER)


def as_typed(spec: Spec, value: Any) -> Any:
    """Paths, NumPy's values, tuples and short forms of rows become plain data."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, str):
        if "%{" not in value:  # a macro may yet turn out to be a list
            value = typed(spec, value)
            return [_row(spec, value)] if spec.kind is Kind.ROWS and type(value) is str else value
        return value
    is_several = isinstance(value, Iterable)
    if spec.kind is Kind.ROWS and is_several:
        if isinstance(value, Mapping):
            is_one = len(spec.fields) != 2 or value.keys() == {own.name for own in spec.fields}
            value = [value] if is_one else value.items()
        return [_row(spec, row) for row in value]
    if spec.kind in (Kind.COLUMNS, Kind.WORDS):
        items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        return list(map(str, items if is_several else [value]))
    if is_several and spec.name == "values":
        return "".join(f"{item};" for item in value)
    if is_several or value is None or spec.kind in _NUMBERS:
        return value
    return spelled(value)


def _row(spec: Spec, row: Any) -> dict[str, Any]:
    fields = {field.name: field for field in spec.fields}
    if not isinstance(row, Mapping):
        cells = row if isinstance(row, tuple | list) else (row,)
        if len(cells) > len(fields):
            raise PortwireError(
                f"A row of {spec.name} has {', '.join(fields)}, so {cells!r} is too long."
            )
        row = dict(zip(fields, cells, strict=False))
    return {name: as_typed(fields[name], v) if name in fields else v for name, v in row.items()}


def with_switches(
    kind: type[Operator], given: Mapping[str, Any], varied: Collection[str]
) -> dict[str, Any]:
    """A parameter that counts only with some setting brings that setting with it.

    `varied` are the parameters that a search or a loop will set.
    """
    known, values = specs(kind), dict(given)

    def switch_on(spec: Spec, cause: str) -> None:
        for name, choices in spec.conditions.items():
            value = values.get(name, known[name].default)
            if name in varied or "%{" in str(value):
                continue
            if value not in choices and name in values:
                message = f"{kind.title}: {cause} counts only if {condition_of(spec)}."
                warnings.warn(message, PortwireWarning, stacklevel=2)
                return
            if value not in choices and len(choices) > 1:
                raise PortwireError(
                    f"{kind.title}: {cause} counts only if {condition_of(spec)}. Set that too."
                )
            if not applies(spec, values, known):
                values[name] = value if value in choices else choices[0]
                switch_on(known[name], cause)

    for name in given:
        switch_on(known[name], name)
    return values


def varied_by(spec: Spec, rows: Any) -> list[str]:
    """The macros and inner parameters that a loop's or a search's parameter lists."""
    names = [field.name for field in spec.fields if field.kind is Kind.INNER_PARAMETER]
    rows = rows if isinstance(rows, list) else []
    return [str(row.get(name)) for name in names for row in rows if isinstance(row, dict)]
